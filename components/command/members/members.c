/* `shoal members`: has every generator that has a block add its rows to one table. */
#include "command/lib/case_words.h"
#include "rows.h"

#include <string.h>

static const char USAGE[] =
    "  shoal members CASE.cfg... --out TABLE.csv [OPTION]...   draw the members of an ensemble, by the case's "
    "generators\n"
    "\n"
    "  --out TABLE.csv  the table, for `shoal ensemble`. The members' own files go into the folder TABLE_files\n"
    "  --fresh          replace a table or files that have been edited, or that this command did not write\n"
    "  --set, --unset and --components are as for `shoal run`";

static const char SERVICE[] = "member_generator";

static void relay_message(void *context, shoal_severity severity, const char *text)
{
    if (severity == SHOAL_NOTE) {
        shoal_say(context, "%s", text);
    } else if (severity == SHOAL_WARNING) {
        const char *mark = strstr(text, "warning: "); /* which it is about to get again */
        shoal_warn(context, NULL, "%.*s%s", mark ? (int)(mark - text) : 0, text,
                   mark ? mark + strlen("warning: ") : text);
    }
}

static shoal_status generate(const case_words *asked, shoal_model *model, member_folder *folder)
{
    SHOAL_TRY(case_words_relay(folder->self, model, case_words_apply(asked, model)));
    SHOAL_TRY(case_words_relay(folder->self, model, shoal_model_serve_blocks(model, SERVICE)));
    shoal_instance *handle = shoal_model_handle(model);
    if (!shoal_service_find(handle, SERVICE).table) {
        return shoal_refuse(folder->self, NULL,
                            "the run files have no generator of members; add a block such as earthquakes, whose keys "
                            "`shoal components earthquakes` lists");
    }
    SHOAL_TRY(folder_begin(folder));
    member_rows rows = rows_begin(model, folder);
    shoal_service generator;
    for (int k = 0; (generator = shoal_service_at(handle, SERVICE, k)).table; k++) {
        rows.generator = generator.provider;
        const shoal_generator_service *table = generator.table;
        SHOAL_TRY(case_words_relay(folder->self, model, table->generate(generator.provider, &rows.calls)));
    }
    SHOAL_TRY(rows_write(&rows));
    SHOAL_TRY(folder_publish(folder));
    shoal_say(folder->self, "%s has %d member%s", folder->table, rows.count, rows.count == 1 ? "" : "s");
    return SHOAL_OK;
}

static shoal_status run(shoal_instance *self, int count, char *const *words)
{
    static const command_form form = {"members", "a run file", USAGE, "set unset out fresh", NULL};
    case_words asked;
    SHOAL_TRY(case_words_read(self, &form, count, words, &asked));
    if (asked.helped) {
        return SHOAL_OK;
    }
    if (!asked.out) {
        return shoal_refuse(self, NULL, "the table has no name; add --out TABLE.csv");
    }
    member_folder folder;
    SHOAL_TRY(folder_name(self, asked.out, asked.fresh, &folder));
    shoal_model *model = shoal_model_new_like(self, &(shoal_host){sizeof(shoal_host), self, relay_message, NULL});
    const shoal_status status = generate(&asked, model, &folder);
    folder_end(&folder);
    shoal_model_close(model);
    return status;
}

SHOAL_EXPORT const shoal_command_service members_command = {sizeof members_command, run};
