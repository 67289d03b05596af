/* `shoal ensemble`, from its words to its exit status. */
#include "runner.h"

#include <limits.h>
#include <shoal/ranks.h>
#include <stdlib.h>

enum { MOST_NAMED = 20 };

static const char USAGE[] =
    "  shoal ensemble CASE.cfg... --members TABLE [OPTION]...   run the case for each row of a table\n"
    "\n"
    "  --members TABLE  CSV with the columns name, rate or weight, and keys as --set takes them\n"
    "  --out DIR        (default: out/CASE_ensemble). The same command goes on where it stopped\n"
    "  --share K/N      run only every Nth row, from the Kth; without it, run the rest and gather all\n"
    "  --fresh          run all members anew\n"
    "  --set, --unset, --threads, --device and --components are as for `shoal run`";

static shoal_status read_share(shoal_instance *self, const char *text, runner *job)
{
    char *rest = NULL;
    const long share = strtol(text, &rest, 10);
    const long shares = *rest == '/' ? strtol(rest + 1, &rest, 10) : 0;
    if (*rest || share < 1 || share > shares || shares > INT_MAX) {
        return shoal_refuse(self, NULL, "--share takes K/N, with K from 1 to N, as in 3/10; not %s", text);
    }
    job->share = (int)share - 1;
    job->shares = (int)shares;
    return job->asked->fresh ? shoal_refuse(self, NULL,
                                            "a share cannot start the others over; leave out --fresh, and remove the "
                                            "folder or choose another with --out")
                             : SHOAL_OK;
}

static shoal_status check_workers(const runner *job)
{
    shoal_instance *self = job->self;
    const shoal_value *ranks = shoal_value_member(job->all.options, "ranks");
    const shoal_value *workers = shoal_value_member(job->all.options, "workers");
    const int all = shoal_ranks_count(self);
    if (all % (int)shoal_value_number(ranks, NULL) != 0) {
        return shoal_refuse(self, ranks,
                            "%d rank%s cannot be split into groups of %g; start a multiple of that with mpirun", all,
                            all == 1 ? "" : "s", shoal_value_number(ranks, NULL));
    }
    if (workers && all > 1) {
        return shoal_refuse(self, workers, "under mpirun each group of ensemble.ranks is a worker; leave this out");
    }
    return workers && job->asked->device && shoal_value_number(workers, NULL) > 1
               ? shoal_refuse(self, workers, "a device takes one member at a time; leave this out")
               : SHOAL_OK;
}

static shoal_status tell_of_failures(const runner *job)
{
    const member_table *table = &job->all.table;
    const int count = account_count(job, FAILED);
    const char *names = "";
    for (int row = 0, named = 0; row < table->count && named < MOST_NAMED; row++) {
        if (job->all.failures[row]) {
            names = shoal_instance_format(job->self, "%s%s%s", names, named++ ? ", " : "", table->rows[row].name);
        }
    }
    return shoal_fail(job->self, "%d of %d members failed: %s%s. %sMend them, and run the same command again", count,
                      table->count, names, count > MOST_NAMED ? " and others" : "",
                      job->shares || count == table->count ? "" : "The products count each as passing every level. ");
}

static shoal_status conclude(runner *job, bool has_stopped)
{
    const bool has_failed = account_count(job, FAILED) > 0;
    const bool gathers = !job->shares && !has_stopped && account_count(job, FINISHED) > 0;
    const shoal_status gathered = gathers ? products_write(job->self, &job->all) : SHOAL_OK;
    if (!job->shares) {
        SHOAL_TRY(account_write(job, has_stopped                          ? "stopped"
                                     : has_failed || gathered != SHOAL_OK ? "failed"
                                                                          : "finished"));
    }
    SHOAL_TRY(gathered);
    if (has_stopped) {
        account_say(job, SHOAL_NOTE, "stopped with %d of %d members finished; the same command goes on%s",
                    account_count(job, FINISHED), job->all.table.count, job->asked->fresh ? " without --fresh" : "");
        return SHOAL_STOPPED;
    }
    account_say(job, SHOAL_NOTE, "results: %s%s", job->all.folder,
                job->shares ? "/members; the same command without --share gathers them" : "");
    return has_failed ? tell_of_failures(job) : SHOAL_OK;
}

static shoal_status run_study(runner *job, const char *table)
{
    shoal_instance *self = job->self;
    const bool leads = shoal_ranks_own(self) == 0;
    SHOAL_TRY(check_workers(job));
    SHOAL_TRY(members_read(self, table, &job->all.table));
    job->all.failures = shoal_instance_allocate(self, (size_t)job->all.table.count, sizeof(char *));
    SHOAL_TRY(products_check(self, &job->all));
    SHOAL_TRY(leads ? folder_take(job) : SHOAL_OK);
    SHOAL_TRY(shoal_batch_open(self, (int)shoal_value_number(job->all.options, "ranks"), &job->batch));
    const shoal_status checked = checks_run(job);
    if (checked == SHOAL_STOPPED) {
        account_say(job, SHOAL_NOTE, "stopped during the checks; nothing was written");
    }
    SHOAL_TRY(checked);
    SHOAL_TRY(leads ? folder_clear(job) : SHOAL_OK);
    SHOAL_TRY(leads && !job->shares ? account_write(job, "running") : SHOAL_OK);
    const shoal_status status = members_run(job);
    return leads && (status == SHOAL_OK || status == SHOAL_STOPPED) ? conclude(job, status == SHOAL_STOPPED) : status;
}

/* Gives a model the case, and has it serve this component with the case's block. */
static shoal_status serve(shoal_model *model, const case_words *asked, shoal_instance **self)
{
    shoal_service own;
    SHOAL_TRY(case_words_apply(asked, model));
    shoal_model_set_device(model, NULL);
    SHOAL_TRY(shoal_model_serve(model, "command_ensemble", &own));
    *self = own.provider;
    return SHOAL_OK;
}

/* Messages go through the model that has joined the ranks, so that only the lead speaks. */
static shoal_status run_joined(shoal_model *model, int count, char *const *words)
{
    shoal_instance *handle = shoal_model_handle(model);
    const char *table = NULL;
    const char *share = NULL;
    const command_form form = {"ensemble", "a run file", USAGE, "set unset threads device out fresh",
                               (command_flag[]){{"members", &table, false}, {"share", &share, false}, {0}}};
    case_words asked;
    runner job = {.asked = &asked, .began = shoal_clock_wall(), .folder_lock = -1};
    SHOAL_TRY(case_words_read(handle, &form, count, words, &asked));
    if (asked.helped || !table) {
        return asked.helped ? SHOAL_OK
                            : shoal_refuse(handle, NULL, "name a table with --members; `shoal members` can write one");
    }
    SHOAL_TRY(share ? read_share(handle, share, &job) : SHOAL_OK);
    SHOAL_TRY(serve(model, &asked, &job.self));
    job.all.options = shoal_instance_options(job.self);
    job.all.folder =
        asked.out ? asked.out : shoal_instance_format(handle, "out/%s_ensemble", case_words_name(handle, &asked));
    job.warnings = json_object();
    job.workers = json_array();
    const shoal_status status = run_study(&job, table);
    shoal_batch_close(job.batch);
    folder_release(&job);
    json_decref(job.warnings);
    json_decref(job.workers);
    return status;
}

static shoal_status run(shoal_instance *self, int count, char *const *words)
{
    shoal_model *model = shoal_model_new_like(self, shoal_instance_host(self));
    shoal_status status = shoal_model_join(model, NULL);
    status = shoal_model_leave(model, status == SHOAL_OK ? run_joined(model, count, words) : status);
    if (shoal_model_folder_is_taken(model)) {
        shoal_instance_mark_folder_taken(self);
    }
    shoal_model_close(model);
    return status;
}

SHOAL_EXPORT const shoal_command_service ensemble_command = {sizeof ensemble_command, run};
