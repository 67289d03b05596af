/* What the parts of `shoal ensemble` share. */
#ifndef ENSEMBLE_RUNNER_H
#define ENSEMBLE_RUNNER_H

#include "command/lib/case_words.h"
#include "study.h"

#include <jansson.h>
#include <shoal/batch.h>
#include <shoal/host.h>

/* An empty file in a member's folder, from --fresh until its run has been replaced. */
#define OUTDATED "outdated"

typedef enum { WAITING, FINISHED, FAILED } member_state;

/* What the lead knows of a member. */
typedef struct {
    member_state state;
    bool starts_over; /* its folder holds a run that it cannot go on from */
    int kind;         /* members of one kind have the same components */
    double cost;      /* at first in steps of some length, and then in seconds */
} standing;

typedef struct {
    shoal_instance *self;
    const case_words *asked;
    study all;
    shoal_batch *batch;
    int share, shares; /* this process runs the rows whose index leaves `share` when divided by `shares`; or 0 and 0 */
    double began;      /* on the wall clock */

    /* The rest is the lead's. */
    int folder_lock; /* or -1 */
    standing *members;
    double memory; /* the bytes that one needs */
    json_t *warnings, *workers;
} runner;

/* ---- tasks.c: what a worker does with a member. Each replies with a JSON object, which has the `status`, any `error`,
 * `folder_is_taken`, the `warnings`, and the `worker` and the `seconds` that it took. ---- */

/* A task is a row's index, times two, plus one to start over. It gives `loop_seconds`. */
shoal_batch_task task_run;

/* A task is a row's index. The first gives what checks.c compares, and the second, which sets the member up as `shoal
 * check` does, its `loop_seconds` and `peak_memory`. Priming does the second for row 0, if one rank can. */
shoal_batch_task task_inspect, task_rehearse, task_prime;

/* ---- checks.c ---- */

/* On all ranks. Checks every row, and finds each member's state and cost. */
shoal_status checks_run(runner *job);

/* ---- members.c ---- */

/* On all ranks. Runs the members that wait, the longest first. */
shoal_status members_run(runner *job);

/* ---- account.c, on the lead ---- */

void account_say(const runner *job, shoal_severity severity, const char *format, ...) SHOAL_PRINTF(3, 4);

/* They are as in run.json. It passes on those that are new. Those of a rehearsal count for no member. */
void account_warnings(runner *job, int row, const json_t *warnings, bool rehearsed);

int account_count(const runner *job, member_state state);

/* Writes ensemble.json. */
shoal_status account_write(const runner *job, const char *status);

/* ---- folder.c, on the lead ---- */

/* Makes the folder, locks it, and refuses one that holds anything else of Shoal's. */
shoal_status folder_take(runner *job);

/* Removes the products and the account, which the members that run would outdate. */
shoal_status folder_clear(const runner *job);

/* Removes the folder again if it is empty. */
void folder_release(const runner *job);

static inline bool is_due(const runner *job, int row)
{
    return job->members[row].state == WAITING && (!job->shares || row % job->shares == job->share);
}

#endif
