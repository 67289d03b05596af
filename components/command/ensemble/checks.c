/* Before any member runs: every row is checked, and each kind of member is set up and timed once. */
#include "command/lib/json_facts.h"
#include "runner.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_FAULTS = 10, MOST_KINDS = 8 };

typedef struct {
    json_t *plan;
    int64_t row;  /* its first */
    double scale; /* from a member's cost to seconds; 0 until it is timed */
} member_kind;

typedef struct {
    runner *job;
    json_t *layout; /* of the first row */
    member_kind kinds[MOST_KINDS];
    int kind_count;
    int fault_count;
    int taken_count; /* the faults that are of a member's folder */
    shoal_status status;
} checking;

static void add_fault(checking *work, int64_t row, shoal_status status, const char *text)
{
    runner *job = work->job;
    const member *own = &job->all.table.rows[row];
    const char *place = shoal_instance_format(job->self, "%s:%d: ", job->all.table.path, own->line);
    const bool is_placed = strncmp(text, place, strlen(place)) == 0;
    job->all.failures[row] =
        shoal_instance_format(job->self, "%smember %s: %s", place, own->name, text + (is_placed ? strlen(place) : 0));
    work->fault_count++;
    work->status = work->status == SHOAL_BAD_INPUT ? SHOAL_BAD_INPUT : status;
}

/* NULL if the member is at fault, or was interrupted. */
static json_t *open_reply(checking *work, int64_t row, const char *text)
{
    json_t *reply = json_loads(text ? text : "", 0, NULL);
    int status = SHOAL_FAILED;
    const char *error = "out of memory";
    json_unpack(reply, "{si s?s}", "status", &status, "error", &error);
    if (status == SHOAL_OK) {
        return reply;
    }
    if (status == SHOAL_STOPPED) {
        work->status = work->status == SHOAL_OK ? SHOAL_STOPPED : work->status;
    } else {
        add_fault(work, row, (shoal_status)status, error);
        work->taken_count += json_is_true(json_object_get(reply, "folder_is_taken"));
    }
    json_decref(reply);
    return NULL;
}

static shoal_status tell_faults(const checking *work)
{
    const runner *job = work->job;
    const char *all = "";
    for (int row = 0, told = 0; row < job->all.table.count && told < MOST_FAULTS; row++) {
        if (job->all.failures[row]) {
            all = shoal_instance_format(job->self, "%s%s%s", all, told++ ? "\n" : "", job->all.failures[row]);
        }
    }
    if (*all && work->taken_count == work->fault_count) {
        shoal_instance_mark_folder_taken(job->self);
    }
    if (*all) {
        shoal_refuse(job->self, NULL, "%s%s", all, work->fault_count >= MOST_FAULTS ? "\nThere may be more." : "");
    }
    return work->status;
}

static void compare_layout(checking *work, int64_t row, json_t *layout)
{
    runner *job = work->job;
    work->layout = work->layout ? work->layout : json_incref(layout);
    const char *unlike = json_first_difference(layout, work->layout);
    if (unlike) {
        const char *remedy = ". If grid.targets lays out the nests, put in its place those that `shoal check` prints";
        add_fault(work, row, SHOAL_BAD_INPUT,
                  shoal_instance_format(job->self,
                                        "its %s is not that of %s; all members need the same grids and stations, so "
                                        "run these as separate ensembles%s",
                                        unlike, job->all.table.rows->name, strstr(unlike, "nests") ? remedy : ""));
    }
}

/* Those of too many kinds count as the first. */
static int find_kind(checking *work, int64_t row, json_t *plan)
{
    for (int k = 0; k < work->kind_count; k++) {
        if (json_equal(plan, work->kinds[k].plan)) {
            return k;
        }
    }
    if (work->kind_count == MOST_KINDS) {
        return 0;
    }
    work->kinds[work->kind_count] = (member_kind){json_incref(plan), row, 0};
    return work->kind_count++;
}

static bool take_inspection(void *context, int64_t row, const char *text)
{
    checking *work = context;
    json_t *reply = open_reply(work, row, text);
    if (reply) {
        const bool finished = json_is_true(json_object_get(reply, "finished"));
        compare_layout(work, row, json_object_get(reply, "layout"));
        work->job->members[row] = (standing){
            finished ? FINISHED : WAITING, json_is_true(json_object_get(reply, "starts_over")),
            find_kind(work, row, json_object_get(reply, "plan")), json_number_value(json_object_get(reply, "cost"))};
        work->job->all.films[row] = json_number_value(json_object_get(reply, "film_depth"));
        account_warnings(work->job, (int)row, json_object_get(reply, "warnings"), true);
        account_warnings(work->job, (int)row, finished ? json_object_get(reply, "earlier_warnings") : NULL, false);
    }
    json_decref(reply);
    return work->fault_count < MOST_FAULTS && work->status != SHOAL_STOPPED;
}

static void note_rehearsal(checking *work, int64_t row, const json_t *reply)
{
    runner *job = work->job;
    const standing *own = &job->members[row];
    account_warnings(job, (int)row, json_object_get(reply, "warnings"), true); /* only it opens the shared files */
    work->kinds[own->kind].scale = json_number_value(json_object_get(reply, "loop_seconds")) / own->cost;
    job->memory = fmax(job->memory, json_number_value(json_object_get(reply, "peak_memory")));
}

static bool take_rehearsal(void *context, int64_t row, const char *text)
{
    checking *work = context;
    json_t *reply = open_reply(work, row, text);
    note_rehearsal(work, row, reply);
    json_decref(reply);
    return work->status == SHOAL_OK;
}

/* The other ranks need neither the tasks nor their count. */
static shoal_status run_round(checking *work, shoal_batch_task *task, const int64_t *rows, int64_t count,
                              bool (*collect)(void *, int64_t, const char *))
{
    const runner *job = work->job;
    const shoal_batch_round round = {sizeof round, rows, count,  job->asked->device ? 1 : 0, job->memory, work->job,
                                     task,         work, collect};
    const shoal_status status = shoal_batch_run(job->batch, &round, &(int){0});
    return work->status == SHOAL_OK ? status : tell_faults(work);
}

/* The first row goes alone, since the others are compared with it, and since a fault of the case would be all's. */
static shoal_status inspect_rows(checking *work, const json_t *rehearsal)
{
    runner *job = work->job;
    const int count = job->all.table.count;
    int64_t *rows = shoal_instance_allocate(job->self, (size_t)count, sizeof *rows);
    for (int row = 0; row < count; row++) {
        rows[row] = row;
    }
    job->memory = json_number_value(json_object_get(rehearsal, "peak_memory"));
    SHOAL_TRY(tell_faults(work));
    SHOAL_TRY(run_round(work, task_inspect, rows, 1, take_inspection));
    if (rehearsal) {
        note_rehearsal(work, 0, rehearsal);
    }
    return run_round(work, task_inspect, rows + 1, count - 1, take_inspection);
}

/* `shoal check` takes one rank, so members of several are ranked by their length alone. */
static shoal_status time_kinds(checking *work)
{
    runner *job = work->job;
    int64_t rows[MOST_KINDS];
    int count = 0;
    for (int k = 1; k < work->kind_count && work->kinds->scale > 0; k++) {
        rows[count++] = work->kinds[k].row;
    }
    SHOAL_TRY(run_round(work, task_rehearse, rows, count, take_rehearsal));
    for (int row = 0; row < job->all.table.count && work->kinds->scale > 0; row++) {
        job->members[row].cost *= work->kinds[job->members[row].kind].scale;
    }
    return SHOAL_OK;
}

shoal_status checks_run(runner *job)
{
    checking work = {job, .status = SHOAL_OK};
    char *primed = NULL;
    job->members = shoal_instance_allocate(job->self, (size_t)job->all.table.count, sizeof *job->members);
    job->all.films = shoal_instance_allocate(job->self, (size_t)job->all.table.count, sizeof *job->all.films);
    shoal_status status = shoal_batch_prime(job->batch, task_prime, job, &primed);
    json_t *rehearsal = primed ? open_reply(&work, 0, primed) : NULL;
    status = status == SHOAL_OK ? inspect_rows(&work, rehearsal) : status;
    status = status == SHOAL_OK ? time_kinds(&work) : status;
    free(primed);
    json_decref(rehearsal);
    json_decref(work.layout);
    for (int k = 0; k < work.kind_count; k++) {
        json_decref(work.kinds[k].plan);
    }
    return status;
}
