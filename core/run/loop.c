#include "run/loop.h"

#include "model.h"
#include "run/pace.h"

#include <math.h>

static shoal_status wake(void *job, int64_t index)
{
    return tile_wake(((tile **)job)[index]);
}

/* Wakes the tiles that the wave has reached. After a change from outside the steps, looks at all anew. */
static shoal_status wake_tiles(shoal_model *model)
{
    grid *root = &model->root;
    int known = root->awake.count;
    if (root->unsettled) {
        known = 0;
        grid_settle(root, model->schedule.may_sleep);
        SHOAL_TRY(pass_run_on(model, model->schedule.measure, root->tiles, false));
    }
    grid_rouse(root);
    return threads_run(model->threads, root->awake.count - known, wake, root->awake.items + known);
}

/* The next frame's time, the host's wish, or the end. Nothing else shortens a step. */
static double next_landing(const shoal_model *model)
{
    double landing = model->end;
    for (int k = 0; k <= model->instances.count; k++) {
        const double wanted = (k < model->instances.count ? model->instances.items[k] : &model->handle)->landing;
        if (!shoal_clock_reached(model->step.end, wanted) && !shoal_clock_reached(wanted, landing)) {
            landing = wanted;
        }
    }
    return landing;
}

static void set_step(shoal_model *model, double start, double end)
{
    shoal_step *step = &model->step;
    step->start = start;
    step->dt = end - start;
    step->end = end;
    step->final = end >= model->end;
    step->last = step->final || context_interrupted(&model->ctx) || deadline_is_near(model);
}

static double end_of_step(double start, double stable, double until)
{
    return shoal_clock_reached(start + stable, until) ? until : start + stable;
}

shoal_status shoal_model_next_step(shoal_model *model, double *dt)
{
    *dt = 0;
    if (model->progress.running) {
        SHOAL_TRY(wake_tiles(model));
        const double now = model->step.end;
        *dt = end_of_step(now, model->cfl * grid_slowest_tile(&model->root)->limit, next_landing(model)) - now;
    }
    return SHOAL_OK;
}

/* Runs the groups before `solve`, and chooses the step's length. */
static shoal_status open_step(shoal_model *model, double start, double until)
{
    const grid *root = &model->root;
    SHOAL_TRY(wake_tiles(model));
    model->step = (shoal_step){.index = model->step.index + 1, .start = start, .end = start};
    SHOAL_TRY(pass_run(model, model->schedule.before));

    const tile *slowest = grid_slowest_tile(root);
    for (int k = 0; k < root->tiles.count; k++) {
        tile *piece = root->tiles.items[k];
        piece->just_woken = false;
        model->cell_updates += piece->awake ? piece->shown.nx * piece->shown.ny : 0;
    }
    const double stable = model->cfl * slowest->limit;
    pace_note(model, stable);
    if (stable < 1e-12 * model->end) {
        return FAIL(&model->ctx,
                    "at %.8g s, the stable step has shrunk to %.3g s at %s, so the "
                    "run would never end; check the inputs there, or shorten time.end",
                    start, stable, model->progress.limiting);
    }
    set_step(model, start, end_of_step(start, stable, until));
    return SHOAL_OK;
}

static shoal_status drive(shoal_model *model, double start, double until)
{
    const shoal_service driver = model->schedule.driver;
    const int64_t index = model->step.index;
    const stopwatch watch = stopwatch_start(model);
    double end = start;
    const shoal_status status =
        ((const shoal_driver_service *)driver.table)->advance(driver.provider, start, until, &end);
    stopwatch_charge(watch, driver.provider);
    SHOAL_TRY(instance_checked(driver.provider, "advance", status));
    if (!(end > start && end <= until)) {
        return shoal_fail(driver.provider, "advanced from %g s to %g s; it must end later, and by %g s", start, end,
                          until);
    }
    model->step.index += model->step.index == index;
    set_step(model, start, end);
    return SHOAL_OK;
}

shoal_status loop_step(shoal_model *model)
{
    const plan *schedule = &model->schedule;
    const double start = model->step.end;
    const double until = next_landing(model);
    SHOAL_TRY(deadline_update(model));
    if (schedule->driver.table) {
        SHOAL_TRY(drive(model, start, until));
        return pass_run(model, schedule->after);
    }
    SHOAL_TRY(open_step(model, start, until));
    return pass_run(model, (call_range){schedule->solve.first, schedule->after.stop});
}

shoal_status shoal_driver_step(shoal_instance *self, double start, double until, double *end)
{
    shoal_model *model = self->model;
    SHOAL_TRY(open_step(model, start, until));
    SHOAL_TRY(pass_run(model, model->schedule.solve));
    *end = model->step.end;
    return pass_run(model, model->schedule.measure);
}

shoal_status loop_begin(shoal_model *model, call_range remaining)
{
    model->root.unsettled = true;
    model->step.final = model->step.last = model->step.end >= model->end;
    model->wall.looked = shoal_clock_wall();
    SHOAL_TRY(wake_tiles(model));
    if (model->root.awake.count == 0 && !model->step.last) {
        context_report(&model->ctx, SHOAL_WARNING, value_member(value_member(model->settings, "groups"), "setup"),
                       "all is at rest after set-up, and nothing disturbs it; list a source here, or check that it "
                       "lies on the grid");
    }
    return pass_run(model, remaining);
}
