/* Users' expressions, as muparser takes them. */
#ifndef LIB_EXPRESSION_H
#define LIB_EXPRESSION_H

#include <muParserDLL.h>
#include <shoal/component.h>

/* A parser that knows pi, for one thread at a time. mupRelease frees it. */
muParserHandle_t expression_new(void);

/* Refuses an option's text, which the parser has been given with its variables, if that fails or would be misread.
 * `names` lists what the text may use. */
shoal_status expression_check(const shoal_instance *self, const shoal_value *option, muParserHandle_t parser,
                              const char *names);

#endif
