/* The rules that compare one way of running a case with the plain way: one thread, one tile, no sleep and no stop.
 * Each has a process of its own, so one that fails need not close its models. */
#include "contract.h"

static const char PLAIN[] = "grid = { tile = 4096; sleep = false; };";
static const char TILED[] = "grid = { tile = [16, 8]; sleep = false; };";

static shoal_status begin(trial *one, const subject *tried, const char *label, const char *settings, int threads)
{
    trial_new(one, tried, label);
    SHOAL_TRY(trial_compose(one, settings));
    return trial_open(one, threads);
}

static shoal_status expect_plain_results(const subject *tried, const char *label, const char *when, const char *mend)
{
    const char *difference = compare_trials(tried, "plain", label);
    return difference ? breach("%s differs %s; %s", difference, when, mend) : SHOAL_OK;
}

shoal_status runs_plainly(const subject *tried)
{
    trial one;
    const shoal_status status = begin(&one, tried, "plain", PLAIN, 1);
    if (status != SHOAL_OK && status != SHOAL_BAD_INPUT) {
        return status;
    }
    if (status == SHOAL_BAD_INPUT || !shoal_model_uses(one.model, tried->name)) {
        return breach("%sif it needs settings or other components, put them in %s/%s.trial.cfg",
                      status == SHOAL_OK ? "nothing in the case uses it; " : "", tried->folder, tried->name);
    }
    return trial_complete(&one);
}

shoal_status runs_within_its_fields(const subject *tried)
{
    trial one;
    trial_new(&one, tried, "audited");
    shoal_model_audit(one.model);
    SHOAL_TRY(trial_compose(&one, TILED));
    SHOAL_TRY(trial_open(&one, 1));
    return trial_complete(&one);
}

/* It goes on by turns as `shoal resume` does, without the inputs, and as the same command does. */
shoal_status runs_across_restarts(const subject *tried)
{
    static const int64_t stops[] = {2, 23, 60, 0};
    shoal_status status = SHOAL_STOPPED;
    for (int leg = 0; status == SHOAL_STOPPED; leg++) {
        trial one;
        trial_new(&one, tried, "stopped");
        SHOAL_TRY(leg % 2 ? shoal_model_add_checkpoint(one.model, trial_folder(tried, one.label))
                          : trial_compose(&one, PLAIN));
        SHOAL_TRY(trial_open(&one, 1));
        one.stop_at = stops[leg];
        status = trial_complete(&one);
        if (leg == 0 && status == SHOAL_OK) {
            return breach("the case ends before it can be stopped; give it a later time.end");
        }
    }
    SHOAL_TRY(status);
    return expect_plain_results(tried, "stopped", "after a stop and a restart",
                                "let the hooks `save` and `restore` carry all state that is not a field");
}

shoal_status runs_on_any_tiles(const subject *tried)
{
    static const struct {
        const char *label, *settings;
        int threads;
        const char *when, *mend;
    } ways[] = {
        {"tiled", TILED, 1, "with tiles of 16 x 8 cells",
         "let a cell's result depend on its place in the grid, not in its tile"},
        {"odd", "grid = { tile = [7, 5]; sleep = false; };", 1, "with tiles of 7 x 5 cells",
         "treat the last cells of a row as the others"},
        {"threaded", TILED, 4, "on four threads", "let a tile's callback change nothing but its tile"},
        {"asleep", "grid = { tile = [16, 8]; sleep = true; };", 1, "when tiles at rest sleep",
         "declare keeps_rest only for a callback that does nothing to such a tile"},
    };
    for (size_t k = 0; k < sizeof ways / sizeof *ways; k++) {
        trial one;
        SHOAL_TRY(begin(&one, tried, ways[k].label, ways[k].settings, ways[k].threads));
        SHOAL_TRY(trial_complete(&one));
        SHOAL_TRY(expect_plain_results(tried, ways[k].label, ways[k].when, ways[k].mend));
    }
    return SHOAL_OK;
}

/* The other model has other tiles, takes two steps to its one, is created later, and is closed earlier. */
shoal_status runs_beside_another(const subject *tried)
{
    enum { TURNS = 90 };
    trial pair[2];
    SHOAL_TRY(begin(&pair[0], tried, "first", PLAIN, 1));
    SHOAL_TRY(begin(&pair[1], tried, "second", "grid = { tile = [16, 8]; }; time = { cfl = 0.4; };", 1));
    for (int turn = 0; turn < TURNS; turn++) {
        shoal_model *model = pair[turn % 3 > 0].model;
        SHOAL_TRY(shoal_model_progress(model)->running ? shoal_model_step(model) : SHOAL_OK);
    }
    shoal_model_close(pair[1].model);
    SHOAL_TRY(trial_complete(&pair[0]));
    return expect_plain_results(
        tried, "first", "while another instance runs in the process",
        "keep all state in the instance, and none in globals or in a library's, such as rand()'s");
}
