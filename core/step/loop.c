/* The time loop. */
#include "step/loop.h"

#include "step/driver.h"
#include "step/stepper.h"

#include <math.h>

shoal_status loop_prepare(shoal_model *model, grid *mesh, step_limits *limits)
{
    SHOAL_TRY(wake_tiles(model, mesh));
    SHOAL_TRY(pass_run(model, mesh, model->stepper->schedule.before));
    for (int k = 0; k < mesh->awake.count; k++) {
        mesh->awake.items[k]->just_woken = false;
    }
    mesh->ghosts_fresh = model->stepper->schedule.halo_lasts;
    return clock_limit(model, mesh, limits);
}

shoal_status loop_open(shoal_model *model, double start, double until)
{
    step_limits limits = {INFINITY, until, false};
    model->stepper->step = (shoal_step){
        .index = model->stepper->step.index + 1, .start = start, .end = start, .grid = &model->domain.root.shown};
    SHOAL_TRY(loop_prepare(model, &model->domain.root, &limits));
    limits = clock_even_out(model, start, limits);
    clock_set_step(model, start, clock_end_of_step(start, limits.stable, limits.until));
    model->stepper->lands = model->stepper->step.end >= limits.until;
    return SHOAL_OK;
}

/* Without nests, `solve` and the later groups share their trips through the tiles. */
shoal_status loop_complete(shoal_model *model, grid *mesh)
{
    const plan *schedule = &model->stepper->schedule;
    if (mesh->shown.nest_count == 0) {
        return pass_run(model, mesh, (call_range){schedule->solve.first, schedule->after.stop});
    }
    SHOAL_TRY(subcycle_solve(model, mesh));
    return pass_run(model, mesh, schedule->after);
}

shoal_status loop_step(shoal_model *model)
{
    const plan *schedule = &model->stepper->schedule;
    grid *root = &model->domain.root;
    const double start = model->stepper->step.end;
    const double until = clock_next_landing(model);
    model->workers.stepping = true;
    SHOAL_TRY(deadline_update(model));
    if (schedule->driver.table) {
        SHOAL_TRY(driver_advance(model, start, until));
        return pass_run(model, root, schedule->after);
    }
    SHOAL_TRY(loop_open(model, start, until));
    return loop_complete(model, root);
}
