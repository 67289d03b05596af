/* A run from top to bottom: it is assembled, started, stepped and finished. */
#include "session/case.h"
#include "session/checksums.h"
#include "session/companions.h"
#include "session/session.h"
#include "session/setup.h"
#include "session/start.h"
#include "session/summary.h"
#include "step/driver.h"
#include "step/loop.h"

#include <math.h>

static const double SUMMARY_SECONDS = 5; /* between updates of run.json */

shoal_status model_begin_open(shoal_model *model, const char *folder)
{
    SHOAL_TRY(model_check_new(model));
    model->session->opened = true;
    return folder_name(model, folder);
}

shoal_status model_assemble(shoal_model *model, const char *folder)
{
    SHOAL_TRY(model_begin_open(model, folder));
    SHOAL_TRY(case_resolve(model));
    SHOAL_TRY(session_reach(model, STAGE_RESOLVED));
    SHOAL_TRY(instances_create(model));
    SHOAL_TRY(session_reach(model, STAGE_CREATED));
    SHOAL_TRY(plan_build(model));
    SHOAL_TRY(setup_tiles(model));
    return session_reach(model, STAGE_TILED);
}

shoal_status model_between_steps(shoal_model *model)
{
    if (model->stepper->step.last) {
        return SHOAL_OK;
    }
    if (!model->session->launch.transport && driver_ranks(model, 1) > 1) {
        context_report(&model->ctx, SHOAL_WARNING, NULL,
                       "the run goes on with its ranks, since no launcher started it; use mpirun");
    }
    return session_reach(model, STAGE_BETWEEN_STEPS);
}

shoal_status model_step(shoal_model *model)
{
    SHOAL_TRY(loop_step(model));
    return model_between_steps(model);
}

static shoal_status finish(shoal_model *model)
{
    SHOAL_TRY(session_reach(model, STAGE_FINISHING));
    SHOAL_TRY(model->stepper->backend.await_tallies(model, NULL));
    SHOAL_TRY(model->stepper->backend.pool_tallies(model, NULL));
    SHOAL_TRY(hook_call_all(model, HOOK_FINISH));
    if (model_leads(model)) {
        checksums_forget_written(model);
        deadline_warn_if_missed(model);
        SHOAL_TRY(model->stepper->step.final ? folder_drop_unkept(model) : SHOAL_OK);
    }
    SHOAL_TRY(model->stepper->backend.fetch_status(model));
    return session_reach(model, STAGE_FINISHED);
}

/* Ends the run if that is due, or if it has failed. */
static shoal_status conclude(shoal_model *model, shoal_status status)
{
    if (!model->progress.running) {
        return status;
    }
    const shoal_status caught_up =
        session_reach(model, model->stepper->step.last || status != SHOAL_OK ? STAGE_FLUSH : STAGE_RETURNING);
    status = status == SHOAL_OK ? caught_up : status;
    if (status == SHOAL_OK && model->stepper->step.last) {
        status = finish(model);
    }
    if (status == SHOAL_OK &&
        (model->stepper->step.last || shoal_clock_wall() - model->session->summarised > SUMMARY_SECONDS)) {
        status = summary_write(model, model->stepper->step.final  ? "finished"
                                      : model->stepper->step.last ? "stopped"
                                                                  : "running");
    }
    model->progress.running = status == SHOAL_OK && !model->stepper->step.last && !model->session->launch.idle;
    context_tell_warnings(&model->ctx, !model->progress.running);
    if (status != SHOAL_OK) {
        summary_write(model, "failed");
        return status;
    }
    return model->stepper->step.last && !model->stepper->step.final ? SHOAL_STOPPED : SHOAL_OK;
}

static shoal_status open_run(shoal_model *model, const char *folder, bool fresh)
{
    if (!fresh) {
        SHOAL_TRY(companions_follow_folder(model, folder));
    }
    SHOAL_TRY(model_assemble(model, folder));
    SHOAL_TRY(driver_check_ranks(model, model->stepper->backend.count_ranks(model)));
    model->progress.resumable = shoal_service_find(&model->handle, "checkpoint").table != NULL;
    if (isfinite(model->stepper->wall.limit) && !model->progress.resumable) {
        context_report(
            &model->ctx, SHOAL_WARNING, model_setting(model, "time", "wall_limit"),
            "a run that stops here cannot go on, since it takes no checkpoint; list one in groups.checkpoint");
    }
    const shoal_status status = conclude(model, start_run(model, fresh));
    model->stepper->start_seconds = shoal_clock_wall() - model->stepper->born;
    model->session->ready = status == SHOAL_OK && !model->progress.already_done;
    return status;
}

shoal_status shoal_model_open(shoal_model *model, const char *folder, bool fresh)
{
    model_enter(model);
    return model_leave(model, open_run(model, folder, fresh));
}

/* Afterwards this rank may no longer be running. */
static shoal_status close_initial_state(shoal_model *model)
{
    if (!model->session->initial_state.is_open || !model->progress.running) {
        return SHOAL_OK;
    }
    context_enter(&model->ctx);
    const double start = shoal_clock_wall();
    const shoal_status status = initial_state_close(model);
    model->stepper->start_seconds += shoal_clock_wall() - start;
    return context_leave(&model->ctx, conclude(model, status));
}

shoal_status shoal_model_step(shoal_model *model)
{
    if (!model->progress.running) {
        return FAIL(&model->ctx, "no step is due; step only an open model, while it is running");
    }
    SHOAL_TRY(close_initial_state(model));
    if (!model->progress.running) {
        return SHOAL_OK;
    }
    context_enter(&model->ctx);
    const double start = shoal_clock_wall();
    const int64_t updates = model->stepper->cell_updates;
    const shoal_status status = model_step(model);
    model->progress.loop_seconds += shoal_clock_wall() - start;
    model->progress.cell_updates += model->stepper->cell_updates - updates;
    return context_leave(&model->ctx, conclude(model, status));
}

shoal_status shoal_model_advance(shoal_model *model, double time)
{
    if (model->progress.already_done) {
        return FAIL(&model->ctx, "%s holds this run, finished; to repeat it, open the model with `fresh`",
                    model->session->folder.name);
    }
    if (!model->session->ready || !shoal_clock_reached(time, model->stepper->step.end) ||
        !shoal_clock_reached(model->stepper->end, time)) {
        return FAIL(&model->ctx,
                    "cannot advance to %g s; open the model, and name a time from the present, %g s, to "
                    "time.end, %g s",
                    time, model->stepper->step.end, model->stepper->end);
    }
    shoal_status status = SHOAL_OK;
    model->handle.landing = time;
    while (status == SHOAL_OK && !shoal_clock_reached(model->stepper->step.end, time)) {
        status = shoal_model_step(model);
    }
    model->handle.landing = INFINITY;
    return status;
}

shoal_status shoal_model_finish(shoal_model *model)
{
    SHOAL_TRY(close_initial_state(model));
    context_enter(&model->ctx);
    model->stepper->step.last = true;
    const shoal_status status = conclude(model, SHOAL_OK);
    return context_leave(&model->ctx, status == SHOAL_STOPPED ? SHOAL_OK : status);
}

const shoal_progress *shoal_model_progress(shoal_model *model)
{
    model->progress.time = model->stepper->step.end;
    model->progress.end = model->stepper->end;
    model->progress.ranks = model->stepper->backend.count_ranks(model);
    model->progress.steps = model->stepper->step.index;
    return &model->progress;
}

double shoal_model_crossing_time(const shoal_model *model)
{
    return model->domain.root.tiles.count ? grid_limit(&model->domain.root) : NAN;
}

shoal_status shoal_model_next_step(shoal_model *model, double *dt)
{
    *dt = 0;
    if (model->progress.running) {
        context_enter(&model->ctx);
        const shoal_status status = initial_state_refresh(model);
        SHOAL_TRY(context_leave(&model->ctx, status == SHOAL_OK ? wake_tiles(model, &model->domain.root) : status));
        const double now = model->stepper->step.end;
        const step_limits limits =
            clock_even_out(model, now, (step_limits){driver_usual_step(model), clock_next_landing(model), false});
        *dt = clock_end_of_step(now, limits.stable, limits.until) - now;
    }
    return SHOAL_OK;
}
