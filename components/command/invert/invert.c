/* `shoal invert`: from records to an earthquake, and its waves at all stations. */
#include "invert.h"
#include "lib/whole_file.h"

#include <unistd.h>

static const char USAGE[] =
    "  shoal invert CASE.cfg... --greens DIR [OPTION]...   fit slip to the stations' records, and predict the others\n"
    "\n"
    "  --greens DIR  the folder that `shoal greens` wrote\n"
    "  --out DIR     (default: out/CASE_invert)\n"
    "  --set, --unset, --threads and --components are as for `shoal run`; `shoal components invert` lists the options";

static const char *const FILES[] = {FAULT_FILE, PAGE_FILE, WAVEFORMS_FILE, PEAKS_FILE, FORECAST_FILE, NULL};

static shoal_status give_up(const inversion *job, const char *folder, const char *reason)
{
    SHOAL_TRY(results_summarise(&job->given, folder, FILES,
                                json_pack("{ss ss}", "status", "unconstrained", "reason", reason)));
    return shoal_fail(job->given.self, "the records do not constrain the source: %s", reason);
}

static shoal_status print_fault(FILE *out, void *context)
{
    const inversion *job = context;
    const uplift_rules rules = job->functions.rules;
    subfaults_print(out, &job->fault,
                    shoal_instance_format(job->given.self, "Mw %.2f, fitted by shoal invert%s%s",
                                          magnitude_of(job->moment), rules.kajiura ? "; run it with okada.kajiura" : "",
                                          rules.horizontal ? "; run it with okada.horizontal" : ""));
    return SHOAL_OK;
}

static shoal_status sum_waves(inversion *job)
{
    slip_term *terms = shoal_instance_allocate(job->given.self, (size_t)job->unknowns, sizeof *terms);
    for (int k = 0; k < job->unknowns; k++) {
        terms[k] = (slip_term){job->heard[k], .slip = job->slips[job->heard[k]]};
    }
    SHOAL_TRY(waveforms_new(&job->given, &job->functions, &job->waves));
    return waveforms_sum(&job->waves, terms, job->unknowns);
}

static shoal_status write_all(inversion *job, const char *folder)
{
    shoal_instance *self = job->given.self;
    SHOAL_TRY(account_make_fault(job));
    SHOAL_TRY(sum_waves(job));
    account_tell(job);
    warn_of_fit(job);
    SHOAL_TRY(whole_file_print(self, shoal_instance_format(self, "%s/" FAULT_FILE, folder), print_fault, job));
    SHOAL_TRY(results_write(&job->waves, folder));
    SHOAL_TRY(whole_file_print(self, shoal_instance_format(self, "%s/" PAGE_FILE, folder), sheet_print, job));
    printf("results: %s\n", folder);
    return results_summarise(&job->given, folder, FILES, account_facts(job));
}

static shoal_status invert(inversion *job, const char *stored, int *lock)
{
    const char *folder = NULL;
    SHOAL_TRY(linear_case_load(&job->given, stored, &job->functions));
    SHOAL_TRY(linear_case_check_rules(job->given.quake, &job->functions));
    SHOAL_TRY(records_choose(job));
    SHOAL_TRY(heard_find(job));
    SHOAL_TRY(results_open_folder(&job->given, &folder, lock));
    SHOAL_TRY(results_clear(&job->given, folder, FILES));
    if (job->unknowns == 0) {
        return give_up(job, folder,
                       job->fitted
                           ? "no unit source's wave has reached a buoy yet; fit again with later readings"
                           : "none has a reading after the shaking; fit again with later ones, or check their times");
    }
    SHOAL_TRY(fit_slips(job));
    SHOAL_TRY(doubt_fit(job));
    return job->explained < LEAST_EXPLAINED ? give_up(job, folder, warn_why_unexplained(job)) : write_all(job, folder);
}

static shoal_status run(shoal_instance *self, int count, char *const *words)
{
    const char *stored = NULL;
    const command_form form = {"invert", "a run file", USAGE, "set unset threads out",
                               (command_flag[]){{"greens", &stored, false}, {0}}};
    case_words asked;
    SHOAL_TRY(case_words_read(self, &form, count, words, &asked));
    if (asked.helped) {
        return SHOAL_OK;
    }
    if (!stored) {
        return shoal_refuse(self, NULL, "--greens is missing; name the folder that `shoal greens` has written");
    }
    inversion job = {0};
    int lock = -1;
    shoal_status status = linear_case_open(self, &asked, &job.given);
    if (status == SHOAL_OK) {
        status = invert(&job, stored, &lock);
    }
    if (lock >= 0) {
        close(lock);
    }
    subfaults_free(&job.fault);
    waveforms_free(&job.waves);
    functions_free(&job.functions);
    linear_case_close(&job.given);
    return status;
}

SHOAL_EXPORT const shoal_command_service invert_command = {sizeof invert_command, run};
