/* `shoal sum`: the case's earthquake, or each member's, from stored functions. */
#include "sum.h"
#include "command/ensemble/products/curves.h"

#include <unistd.h>

static const char USAGE[] = "  shoal sum CASE.cfg... --greens DIR [OPTION]...   sum an earthquake's waves from the "
                            "functions of `shoal greens`\n"
                            "\n"
                            "  --greens DIR      the folder that `shoal greens` wrote\n"
                            "  --members TABLE   do so for each row of a table, as `shoal ensemble` takes it\n"
                            "  --out DIR         (default: out/CASE_sum)\n"
                            "  --set, --unset, --threads and --components are as for `shoal run`";

static const char *const FILES[] = {WAVEFORMS_FILE, MEMBERS_FILE, PEAKS_FILE, FORECAST_FILE, CURVES_FILE, NULL};

typedef struct {
    const char *stored, *members;
    linear_case given;
    greens_functions functions;
    waveforms waves;
    int lock;
} sum_job;

static shoal_status sum_all(sum_job *job)
{
    linear_case *given = &job->given;
    member_table table = {.count = 1};
    const char *folder = NULL;
    SHOAL_TRY(linear_case_load(given, job->stored, &job->functions));
    SHOAL_TRY(waveforms_new(given, &job->functions, &job->waves));
    if (job->members) {
        SHOAL_TRY(members_read(given->self, job->members, &table));
        SHOAL_TRY(many_check(given, &table));
    } else {
        SHOAL_TRY(scenario_sum(&job->waves, given->quake, NULL));
        results_tell(&job->waves);
        const char *warning = results_cut_short(&job->waves);
        if (warning) {
            shoal_warn(given->self, NULL, "%s", warning);
        }
    }
    SHOAL_TRY(results_open_folder(given, &folder, &job->lock));
    SHOAL_TRY(results_clear(given, folder, FILES));
    SHOAL_TRY(job->members ? many_sum(&job->waves, &table, folder) : results_write(&job->waves, folder));
    printf("%d scenario%s at %d station%s: %s\n", table.count, table.count == 1 ? "" : "s",
           job->functions.station_count, job->functions.station_count == 1 ? "" : "s", folder);
    return results_summarise(given, folder, FILES,
                             json_pack("{ss si}", "status", "finished", "scenarios", table.count));
}

static shoal_status run(shoal_instance *self, int count, char *const *words)
{
    sum_job job = {.lock = -1};
    const command_form form = {"sum", "a run file", USAGE, "set unset threads out",
                               (command_flag[]){{"greens", &job.stored, false}, {"members", &job.members, false}, {0}}};
    case_words asked;
    SHOAL_TRY(case_words_read(self, &form, count, words, &asked));
    if (asked.helped) {
        return SHOAL_OK;
    }
    if (!job.stored) {
        return shoal_refuse(self, NULL, "--greens is missing; name the folder that `shoal greens` has written");
    }
    shoal_status status = linear_case_open(self, &asked, &job.given);
    if (status == SHOAL_OK) {
        status = sum_all(&job);
    }
    if (job.lock >= 0) {
        close(job.lock);
    }
    waveforms_free(&job.waves);
    functions_free(&job.functions);
    linear_case_close(&job.given);
    return status;
}

SHOAL_EXPORT const shoal_command_service sum_command = {sizeof sum_command, run};
