#include "expression.h"

#include <math.h>
#include <string.h>

enum { LONGEST = 4000 };

muParserHandle_t expression_new(void)
{
    muParserHandle_t parser = mupCreate(muBASETYPE_FLOAT);
    mupDefineConst(parser, "pi", M_PI);
    return parser;
}

/* muparser would take a lone = as an assignment. */
static bool assigns(const char *text)
{
    for (const char *at = strchr(text, '='); at; at = strchr(at + 1, '=')) {
        if (at[1] != '=' && (at == text || !strchr("<>=!", at[-1]))) {
            return true;
        }
    }
    return false;
}

/* muparser would compare the 0 or 1 of the first comparison in a < x < b with b. */
static bool chains_comparisons(const char *text)
{
    bool compared[LONGEST + 1] = {false}; /* by depth of brackets */
    int depth = 0;
    for (const char *at = text; *at; at++) {
        if (*at == '<' || *at == '>') {
            if (compared[depth]) {
                return true;
            }
            compared[depth] = true;
        }
        depth += (*at == '(') - (*at == ')' && depth > 0);
        compared[depth] &= !strchr("(?:,&|=", *at) || (*at == '=' && at > text && strchr("<>", at[-1]));
    }
    return false;
}

shoal_status expression_check(const shoal_instance *self, const shoal_value *option, muParserHandle_t parser,
                              const char *names)
{
    const char *text = shoal_value_text(option, NULL);
    if (strlen(text) > LONGEST) {
        return shoal_refuse(self, option, "is longer than %d characters, the limit; read such detail from a file",
                            LONGEST);
    }
    if (assigns(text)) {
        return shoal_refuse(self, option, "holds a lone =; give only the expression, and compare with ==");
    }
    if (chains_comparisons(text)) {
        return shoal_refuse(self, option, "chains two comparisons; write a < x < b as a < x && x < b");
    }
    int results = 0;
    mupEvalMulti(parser, &results);
    if (mupError(parser)) {
        return shoal_refuse(self, option,
                            "%s; an expression takes %s, + - * / ^, c ? a : b, and functions such as sin and max",
                            mupGetErrorMsg(parser), names);
    }
    if (results != 1) {
        return shoal_refuse(self, option, "a comma splits this into %d expressions; write decimals with a point",
                            results);
    }
    return SHOAL_OK;
}
