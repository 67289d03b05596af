/* A parent's `solve`, and the shorter steps in which its nests catch up with it. shoal/nesting.h gives the order. */
#include "step/loop.h"
#include "step/stepper.h"

#include <math.h>
#include <shoal/nesting.h>

shoal_status subcycle_collect(shoal_model *model, const shoal_grid *parent)
{
    for (int k = 0; k < parent->nest_count; k++) {
        grid *nest = grid_of(parent->nests[k]);
        *nest->has_woken += nest->awake.count && !*nest->has_woken;
        SHOAL_TRY(model->stepper->backend.update_halo(nest, HALO_OVER_PARENT));
    }
    SHOAL_TRY(model->stepper->backend.await_tallies(model, parent));
    SHOAL_TRY(model->stepper->backend.pool_tallies(model, parent));
    for (int k = 0; k < parent->nest_count; k++) {
        const shoal_grid *nest = parent->nests[k];
        SHOAL_TRY(*grid_of(nest)->has_woken ? shoal_grid_keep_awake(parent, shoal_nest_around(nest, 1)) : SHOAL_OK);
    }
    return SHOAL_OK;
}

/* Calls `depart`, which keeps the coarse data at the start of the parent's step; or, given a crossing, `arrive`, which
 * takes them at its end. */
static shoal_status take_coarse_data(shoal_model *model, grid *nest, const shoal_step *outer, double *crossing)
{
    const shoal_service nesting = model->stepper->schedule.nesting;
    const shoal_nesting_service *table = nesting.table;
    SHOAL_TRY(model->stepper->backend.update_halo(nest, HALO_AROUND_NEST));
    if (nest->rim_is_elsewhere) {
        return SHOAL_OK;
    }
    const stopwatch watch = stopwatch_start(model);
    SHOAL_TRY(model->stepper->backend.borrow_rim(nest));
    model->domain.in_pass = true;
    const shoal_status status = crossing ? table->arrive(nesting.provider, &nest->shown, outer, crossing)
                                         : table->depart(nesting.provider, &nest->shown, outer);
    model->domain.in_pass = false;
    model->stepper->backend.return_rim(nest);
    stopwatch_charge(watch, nesting.provider);
    return status;
}

/* Nests do not count their steps: the count would depend on when they woke. The index must still alternate from one of
 * the parent's steps to the next, as the solvers' splitting needs. So with an odd number of substeps, the first has the
 * parity of the parent's step. */
static int64_t first_index(const shoal_step *outer, double steps)
{
    return 2 + (fmod(steps, 2) == 1 ? outer->index % 2 : 0);
}

/* Sets *behind if the nest can leave this step of its parent to a later, longer one of its own. */
static shoal_status decide_to_fall_behind(shoal_model *model, grid *nest, const shoal_step *outer, double crossing,
                                          bool *behind)
{
    *behind = nest_may_fall_behind(model, nest, outer);
    if (*behind) {
        SHOAL_TRY(nest->unsettled ? wake_tiles(model, nest) : SHOAL_OK);
        step_limits limits = {model->stepper->cfl * fmin(crossing, grid_limit(nest)), INFINITY, false};
        SHOAL_TRY(clock_agree(model, nest, &limits));
        *behind = nest_can_span_more(nest, outer, limits.stable);
    }
    return SHOAL_OK;
}

/* Brings a nest to the end of its parent's step, in as few even steps as are stable. */
static shoal_status catch_up(shoal_model *model, grid *nest, const shoal_step *outer)
{
    const bool was_behind = nest->clock.state == SHOAL_NEST_BEHIND;
    double crossing = INFINITY;
    bool behind = false;
    nest->clock.reached = was_behind ? nest->clock.reached : outer->start;
    SHOAL_TRY(take_coarse_data(model, nest, outer, &crossing));
    SHOAL_TRY(decide_to_fall_behind(model, nest, outer, crossing, &behind));
    nest->clock.state = behind ? SHOAL_NEST_BEHIND : SHOAL_NEST_COMPUTED;
    shoal_step *step = (shoal_step *)nest->step;
    int64_t index = was_behind ? 2 + nest->clock.parity : 0;
    step->end = nest->clock.reached;
    while (!behind && step->end < outer->end) {
        const double now = step->end;
        step_limits limits = {model->stepper->cfl * crossing, INFINITY, false};
        *step = (shoal_step){.index = outer->index, .start = now, .end = now, .grid = &nest->shown};
        SHOAL_TRY(loop_prepare(model, nest, &limits));
        const double steps = fmax(ceil((outer->end - now) / limits.stable), 1);
        index = index ? index + 1 : first_index(outer, steps);
        step->index = index;
        nest->clock.parity = (int)(index % 2);
        step->end = steps > 1 ? now + (outer->end - now) / steps : outer->end;
        step->dt = step->end - now;
        step->final = outer->final && steps == 1;
        step->last = outer->last && steps == 1;
        SHOAL_TRY(loop_complete(model, nest));
    }
    return SHOAL_OK;
}

/* A nest that is not computed takes its parent's values, and so do those within it. Its bed still moves. */
static shoal_status follow(shoal_model *model, grid *nest, const shoal_step *outer)
{
    const plan *schedule = &model->stepper->schedule;
    shoal_step *step = (shoal_step *)nest->step;
    *step = *outer;
    step->index = model->stepper->step.index;
    step->grid = &nest->shown;
    nest->clock.state = SHOAL_NEST_FOLLOWING;
    SHOAL_TRY(wake_tiles(model, nest));
    SHOAL_TRY(pass_run(model, nest, schedule->force));
    SHOAL_TRY(pass_run(model, nest, schedule->follow));
    for (int k = 0; k < nest->shown.nest_count; k++) {
        SHOAL_TRY(follow(model, grid_of(nest->shown.nests[k]), step));
    }
    return pass_run(model, nest, schedule->after);
}

shoal_status subcycle_solve(shoal_model *model, grid *parent)
{
    const shoal_grid *shown = &parent->shown;
    bool computed[MOST_GRIDS] = {0};
    SHOAL_TRY(model->stepper->backend.pool_tallies(model, shown));
    for (int k = 0; k < shown->nest_count; k++) {
        computed[k] = nest_is_computed(grid_of(shown->nests[k]), parent->step);
        SHOAL_TRY(computed[k] ? take_coarse_data(model, grid_of(shown->nests[k]), parent->step, NULL) : SHOAL_OK);
    }
    SHOAL_TRY(pass_run(model, parent, model->stepper->schedule.solve));
    for (int k = 0; k < shown->nest_count; k++) {
        SHOAL_TRY((computed[k] ? catch_up : follow)(model, grid_of(shown->nests[k]), parent->step));
    }
    return subcycle_collect(model, shown);
}
