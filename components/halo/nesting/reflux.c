/* Keeps the volume. Through each edge of the rim, the nest's steps and its parent's pass different amounts of water.
 * The parent's cell outside makes good the difference, so that the nest's amount holds. What that cell cannot give, as
 * at a flooding front or under another nest, the nest's own cells at that edge pay in their next step. */
#include "nesting.h"

#include <math.h>

SHOAL_EXPORT shoal_tile_callback nesting_repay;

/* Takes m3 from a cell, or gives them if they are negative, and returns what it could not. Water is given to dry land
 * only where the flux that it stands for would have put it. */
static double take(const shoal_water *water, const shoal_tile *tile, shoal_window cell, double volume, bool floods)
{
    const ptrdiff_t at = (cell.j - tile->j) * tile->stride + cell.i - tile->i;
    const float bed = ((const float *)shoal_tile_read(tile, water->bed))[at];
    float *eta = (float *)shoal_tile_write(tile, water->eta) + at;
    const double area = tile->grid->area[cell.j];
    const double before = *eta > bed ? (double)*eta - bed : 0;
    if (volume == 0 || (before == 0 && (volume > 0 || !floods || water->shore_is_wall))) {
        return volume;
    }
    const double after = fmax(before - volume / area, 0);
    const float kept = after <= water->dry_depth ? 0 : after < before ? (float)(after / before) : 1;
    *eta = after > 0 ? (float)((before > 0 ? *eta : bed) - volume / area) : bed;
    for (int k = 0; k < 2; k++) {
        float *discharge = (float *)shoal_tile_write(tile, k ? water->hv : water->hu) + at;
        *discharge = kept > 0 ? kept * *discharge : 0;
    }
    return after > 0 ? 0 : volume - before * area;
}

void reflux(const nesting *state, const shoal_grid *nest, const shoal_tile *tile)
{
    const int64_t parts = nest->dimensions == 2 ? nest->ratio : 1;
    for (int side = 0; side < 2 * nest->dimensions; side++) {
        const nest_side *link = &state->links[nest->index].sides[side];
        const side_span span = span_within(nest->within, side, 1, shoal_tile_cells(tile));
        const shoal_rim_flows flows = ((const shoal_water_service *)state->balance.table)
                                          ->rim_flows(state->balance.provider, nest, (shoal_side)side);
        for (int64_t m = span.first; m < span.stop; m++) {
            const shoal_window cell = cell_beside(nest->within, side, m, 1);
            double surplus = link->owed[m] - flows.parents[m];
            double traffic = 0;
            for (int64_t k = m * parts; k < (m + 1) * parts; k++) {
                surplus += flows.own[k];
                traffic += fabs(flows.own[k]);
            }
            surplus = shoal_grid_nest_at(tile->grid, cell.i, cell.j) ? surplus
                                                                     : take(state->water, tile, cell, surplus, true);
            for (int64_t k = m * parts; k < (m + 1) * parts; k++) {
                link->due[k] += traffic > 0 ? surplus * fabs(flows.own[k]) / traffic : 0;
                flows.own[k] = 0;
            }
            link->owed[m] = traffic > 0 ? 0 : surplus;
            flows.parents[m] = 0;
        }
    }
}

shoal_status nesting_repay(shoal_instance *self, const shoal_tile *tile, const shoal_step *step)
{
    (void)step;
    const nesting *state = shoal_instance_state(self);
    const shoal_window all = shoal_grid_cells(tile->grid);
    for (int side = 0; tile->grid->parent && side < 2 * tile->grid->dimensions; side++) {
        double *due = state->links[tile->grid->index].sides[side].due;
        const side_span span = span_within(all, side, 0, shoal_tile_cells(tile));
        for (int64_t k = span.first; k < span.stop; k++) {
            due[k] = due[k] == 0 ? 0 : take(state->water, tile, cell_beside(all, side, k, 0), due[k], false);
        }
    }
    return SHOAL_OK;
}
