/* `shoal greens`: from a case to its stored functions. */
#include "greens.h"
#include "command/lib/greens/results.h"

#include <unistd.h>

static const char USAGE[] =
    "  shoal greens CASE.cfg... [OPTION]...   store the waves of unit sources at the stations, in DIR/greens.nc\n"
    "\n"
    "  --out DIR   (default: out/CASE_greens)\n"
    "  --fresh     start over, where the same command would go on\n"
    "  --set, --unset, --threads and --components are as for `shoal run`; `shoal components greens` lists the options";

static void list_stations(greens_job *job)
{
    const linear_case *given = &job->given;
    greens_functions *all = &job->functions;
    all->station_count = given->terms->count(given->stations);
    all->stations = shoal_instance_allocate(given->self, (size_t)all->station_count, sizeof *all->stations);
    job->terms = shoal_instance_allocate(given->self, (size_t)all->station_count, sizeof *job->terms);
    for (int k = 0; k < all->station_count; k++) {
        stored_station *one = &all->stations[k];
        job->terms[k] = given->terms->level(given->stations, k);
        one->is_point = given->terms->point(given->stations, k, &one->place);
        one->min_depth = fmax(given->terms->listed(given->stations, k).min_depth, 0);
        if (!one->is_point) {
            one->place.read_x = one->place.read_y = one->place.moved_by = one->place.depth = NAN;
        }
    }
}

static shoal_status plan_samples(greens_job *job)
{
    shoal_instance *self = job->given.self;
    const shoal_value *every = shoal_value_member(shoal_instance_options(self), "every");
    greens_functions *all = &job->functions;
    all->end = shoal_clock_end(job->given.handle);
    job->stride = (int)fmin(fmax(shoal_value_number(every, NULL) / job->sea.step.seconds, 1), 1e9);
    all->interval = job->stride * job->sea.step.seconds;
    if (job->stride > 1 && all->interval * TIME_NODES > all->end) {
        return shoal_refuse(self, every, "this leaves too few levels to interpolate; lower it");
    }
    const double samples = floor(all->end / all->interval) + 2;
    const double count = samples * functions_count(all) * all->station_count;
    if (count > MOST_LEVELS) {
        return shoal_refuse(
            self, every,
            "the functions would hold %.3g levels, and the limit is %.3g; take fewer sources or stations, "
            "or set greens.every to more than %.3g s",
            count, (double)MOST_LEVELS, all->interval);
    }
    all->samples = (int)samples;
    all->levels = calloc((size_t)count, sizeof *all->levels);
    return all->levels ? SHOAL_OK : shoal_fail(self, "out of memory");
}

static void choose_method(greens_job *job)
{
    const shoal_value *method = shoal_value_member(shoal_instance_options(job->given.self), "method");
    const char *inexact = linearity_find_asymmetry(job);
    greens_functions *all = &job->functions;
    const bool would_save = shoal_value_is(method, NULL, "fewest") && all->station_count < functions_count(all);
    job->is_reciprocal = shoal_value_is(method, NULL, "reciprocal") || (would_save && !inexact);
    if (inexact && job->is_reciprocal) {
        shoal_warn(job->given.self, method, "%s is only roughly reciprocal; \"forward\" is exact", inexact);
    } else if (inexact && would_save) {
        printf("%s is only roughly reciprocal, so the runs are forward ones; greens.method = \"reciprocal\" "
               "takes %d\n",
               inexact, all->station_count);
    }
    job->runs = job->is_reciprocal ? all->station_count : functions_count(all);
    all->method = job->is_reciprocal ? "reciprocal" : "forward";
}

static shoal_status prepare(greens_job *job)
{
    SHOAL_TRY(linearity_check_case(&job->given));
    SHOAL_TRY(sources_choose(job));
    SHOAL_TRY(linear_case_open_sea(&job->given, SHOAL_VERIFIED));
    SHOAL_TRY(basin_survey(job->given.handle, &job->sea));
    job->functions.identity = job->given.identity;
    sources_map(job);
    list_stations(job);
    choose_method(job);
    return plan_samples(job);
}

/* A station that reads no water needs no run. */
static bool leave_empty(greens_job *job, int station)
{
    const greens_functions *all = &job->functions;
    for (int k = 0; job->terms[station].count == 0 && k < functions_count(all); k++) {
        for (int sample = 0; sample < all->samples; sample++) {
            functions_series(all, k, station)[sample] = NAN;
        }
    }
    return job->terms[station].count == 0;
}

static shoal_status take_runs(greens_job *job)
{
    const greens_functions *all = &job->functions;
    bool *done = shoal_instance_allocate(job->given.self, (size_t)job->runs, sizeof *done);
    int left = 0;
    for (int k = 0; k < job->runs; k++) {
        done[k] = (job->is_reciprocal && leave_empty(job, k)) || progress_recall(job, k);
        left += !done[k];
    }
    printf("%d unit source%s%s, to %d station%s: %d of %d %s runs to take, with the wall at a depth of %.3g m\n",
           all->sources.count, all->sources.count == 1 ? "" : "s", all->directions == 2 ? " with two rakes" : "",
           all->station_count, all->station_count == 1 ? "" : "s", left, job->runs, all->method, job->sea.wall);
    fflush(stdout);
    return job->is_reciprocal ? reciprocal_runs(job, done) : forward_runs(job, done);
}

static shoal_status make_functions(greens_job *job, int *lock)
{
    const char *folder = NULL;
    bool is_complete = false;
    SHOAL_TRY(prepare(job));
    SHOAL_TRY(results_open_folder(&job->given, &folder, lock));
    SHOAL_TRY(progress_begin(job, folder, &is_complete));
    if (is_complete) {
        printf("%s already holds these functions: it is done. --fresh repeats it.\n", job->functions.path);
        return SHOAL_OK;
    }
    SHOAL_TRY(take_runs(job));
    SHOAL_TRY(functions_write(job->given.self, &job->functions));
    progress_end(job);
    printf("functions: %s\n", job->functions.path);
    return SHOAL_OK;
}

static shoal_status run(shoal_instance *self, int count, char *const *words)
{
    const command_form form = {"greens", "a run file", USAGE, "set unset threads out fresh", NULL};
    case_words asked;
    SHOAL_TRY(case_words_read(self, &form, count, words, &asked));
    if (asked.helped) {
        return SHOAL_OK;
    }
    greens_job job = {0};
    int lock = -1;
    shoal_status status = linear_case_open(self, &asked, &job.given);
    if (status == SHOAL_OK) {
        status = make_functions(&job, &lock);
    }
    if (lock >= 0) {
        close(lock);
    }
    basin_free(&job.sea);
    functions_free(&job.functions);
    linear_case_close(&job.given);
    return status;
}

SHOAL_EXPORT const shoal_command_service greens_command = {sizeof greens_command, run};
