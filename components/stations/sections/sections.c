/* The discharge through cross-sections: the component's hooks, and the callbacks that stand in for a solver's meters.
 */
#include "sections.h"
#include "metering.h"

#include <math.h>
#include <shoal/driver.h>
#include <shoal/nesting.h>
#include <shoal/ranks.h>
#include <shoal/subgrid.h>

SHOAL_EXPORT shoal_hook sections_create, sections_open, sections_verify, sections_estimate, sections_start,
    sections_finish;
SHOAL_EXPORT shoal_tile_callback sections_from_edges, sections_launch_edges, sections_from_centres,
    sections_launch_centres;

shoal_status sections_create(shoal_instance *self)
{
    sections *state = shoal_instance_new_state(self, sizeof *state);
    const shoal_service subgrid = shoal_service_find(self, "subgrid");
    state->every = shoal_value_number(shoal_instance_options(self), "every");
    for (int axis = 0; subgrid.table && axis < 2; axis++) {
        state->on_edges[axis] = ((const shoal_subgrid_service *)subgrid.table)->discharge(subgrid.provider, axis);
        shoal_field_declare_read(self, state->on_edges[axis]);
    }
    if (shoal_driver_has_steps(self)) {
        return shoal_refuse(self, NULL,
                            "cannot see the water that passes within a driver's steps; leave out time.driver");
    }
    return series_check_every(self, state->every);
}

static void skip_unless_used(shoal_instance *self, const sections *state, meter_source source, const char *callback)
{
    bool is_used = false;
    for (int g = 0; g < shoal_grid_count(self); g++) {
        is_used |= state->grids[g].count && state->grids[g].source == source;
    }
    if (!is_used) {
        shoal_instance_skip(self, "output", callback);
    }
}

shoal_status sections_place(shoal_instance *self, sections *state)
{
    static const series_columns columns = {2, .names = {"discharge", "volume"}};
    state->figures = shoal_instance_allocate(self, (size_t)state->count, sizeof *state->figures);
    state->grids = shoal_instance_allocate(self, (size_t)shoal_grid_count(self), sizeof *state->grids);
    for (int g = 0; g < shoal_grid_count(self); g++) {
        const shoal_grid *grid = shoal_grid_at(self, g);
        grid_parts *on = &state->grids[g];
        on->meters = shoal_meters_of(self, grid);
        on->source = on->meters->are_served                 ? BY_SOLVER
                     : shoal_subgrid_find(self, grid).table ? FROM_EDGES
                                                            : FROM_CENTRES;
    }
    SHOAL_TRY(terms_make(self, state));
    skip_unless_used(self, state, FROM_EDGES, "sections_from_edges");
    skip_unless_used(self, state, FROM_CENTRES, "sections_from_centres");
    for (section *line = state->items; line < state->items + state->count; line++) {
        line->peak_time = NAN;
        line->file.columns = &columns;
        SHOAL_TRY(shoal_output_claim(self, line->option, account_file(self, line), &line->file.path));
    }
    return SHOAL_OK;
}

shoal_status sections_open(shoal_instance *self)
{
    sections *state = shoal_instance_state(self);
    SHOAL_TRY(lines_read(self, state));
    return sections_place(self, state);
}

shoal_status sections_verify(shoal_instance *self)
{
    account_introduce(self, shoal_instance_state(self));
    return SHOAL_OK;
}

shoal_status sections_estimate(shoal_instance *self)
{
    const sections *state = shoal_instance_state(self);
    series_estimate(self, state->count, state->every);
    return SHOAL_OK;
}

shoal_status sections_start(shoal_instance *self)
{
    sections *state = shoal_instance_state(self);
    state->stamp.time = NAN;
    for (int k = 0; shoal_ranks_own(self) == 0 && k < state->count; k++) {
        SHOAL_TRY(series_begin(self, &state->items[k].file, 4 * (size_t)SERIES_BUFFER));
    }
    return SHOAL_OK;
}

shoal_status sections_finish(shoal_instance *self)
{
    sections *state = shoal_instance_state(self);
    SHOAL_TRY(sections_flush(self, state, true));
    if (shoal_ranks_own(self) == 0) {
        account_conclude(self, state);
    }
    return SHOAL_OK;
}

static shoal_status fill(shoal_instance *self, const shoal_tile *tile, const shoal_step *step, meter_source source,
                         bool on_device)
{
    const sections *state = shoal_instance_state(self);
    const grid_parts *on = &state->grids[tile->grid->index];
    if (!on->count || on->source != source || step->dt == 0 ||
        shoal_nest_state_of(tile->grid) == SHOAL_NEST_FOLLOWING) {
        return SHOAL_OK;
    }
    SHOAL_TRY(on_device ? shoal_meters_send(self, on->meters) : SHOAL_OK);
    const shoal_water *water = shoal_water_find(self);
    const metering given = source == FROM_EDGES
                               ? (metering){*on->meters, {state->on_edges[0], state->on_edges[1]}, true}
                               : (metering){*on->meters, {water->hu, water->hv}, false};
    if (on_device) {
        return SHOAL_LAUNCH_CELLS(self, fill_meters, given);
    }
    SHOAL_KERNEL(fill_meters)(&given, tile, step);
    return SHOAL_OK;
}

shoal_status sections_from_edges(shoal_instance *self, const shoal_tile *tile, const shoal_step *step)
{
    return fill(self, tile, step, FROM_EDGES, false);
}

shoal_status sections_launch_edges(shoal_instance *self, const shoal_tile *largest, const shoal_step *step)
{
    return fill(self, largest, step, FROM_EDGES, true);
}

shoal_status sections_from_centres(shoal_instance *self, const shoal_tile *tile, const shoal_step *step)
{
    return fill(self, tile, step, FROM_CENTRES, false);
}

shoal_status sections_launch_centres(shoal_instance *self, const shoal_tile *largest, const shoal_step *step)
{
    return fill(self, largest, step, FROM_CENTRES, true);
}
