/* The sea beyond the open sides in a step: its tide, what components supply, and its rise under low pressure. */
#include "boundary.h"
#include "lib/jets.h"

#include <math.h>
#include <shoal/air.h>
#include <shoal/ranks.h>
#include <string.h>

SHOAL_EXPORT shoal_once_callback boundary_update_outside;

/* Raises the still sea where the pressure is low. Land is left out, since the rise would flood tiles that sleep.
 * Returns the strongest wind. */
static double add_inverse_barometer(const boundary *state, const shoal_grid *grid, shoal_window row, double time,
                                    const double *bed, outer_sea *outside)
{
    const shoal_air_service *air = state->air.table;
    const double rise = air->describe(state->air.provider)->rise_per_pressure;
    shoal_air_block block;
    float strongest = 0; /* its square */
    for (int64_t k = 0; k < row.nx * row.ny;) {
        const shoal_window part = shoal_window_part(row, k % row.nx, k / row.nx, SHOAL_AIR_WIDTH, SHOAL_AIR_HEIGHT);
        bool sea = false;
        for (int64_t at = 0; at < part.nx * part.ny; at++) {
            sea |= bed[k + at] < state->water->sea_level;
        }
        if (sea) {
            air->sample(state->air.provider, grid, part, time, &block);
        }
        for (int64_t at = 0; at < part.nx * part.ny; at++, k++) {
            const int64_t i = part.ny > 1 ? 0 : at;
            const int64_t j = at - i;
            if (sea && bed[k] < state->water->sea_level) {
                outside[k].still = rise * block.pressure[j][i];
                const float square = block.u[j][i] * block.u[j][i] + block.v[j][i] * block.v[j][i];
                strongest = square > strongest ? square : strongest;
            }
        }
    }
    return sqrtf(strongest);
}

/* The sea outside holds the inverse barometer so far, which a provider's levels may include. */
static void add_supply(boundary *state, int side, double time, inner_sea inside)
{
    const supply *sea = &state->supplies[side];
    outer_sea *outside = state->outside[side].host;
    if (sea->traits.includes_air) {
        memset(outside, 0, state->outside[side].size);
    }
    supply_add(sea, state->water, inside.bed, outside, state->currents[side].host);
    if (sea->traits.form == SHOAL_SEA_TIDE) {
        tide_hold(&state->tides[side], time, inside, outside);
    }
}

typedef struct {
    boundary *state;
    const shoal_step *step;
} update_job;

/* Lowers the sea outside a level side where a jet enters. */
static void draw_down(const boundary *state, int side, int64_t count, outer_sea *outside)
{
    const double *bed = state->scratch[side];
    const double *eta = bed + count;
    const double *q = eta + count;
    const double inward = side % 2 ? -1 : 1;
    jet_gauge gauge = {0};
    for (int64_t k = 0; k < count; k++) {
        jets_count(state->water, &gauge, eta[k] - bed[k], inward * q[k]);
    }
    for (int64_t k = 0; k < count; k++) {
        outside[k].still = -jets_drawdown(state->water, gauge, eta[k] - bed[k], inward * q[k]);
    }
}

static shoal_status update_side(void *job, int64_t side)
{
    boundary *state = ((update_job *)job)->state;
    const shoal_step *step = ((update_job *)job)->step;
    const shoal_window row = cells_along(step->grid, (int)side);
    outer_sea *outside = state->outside[side].host;
    if (!outside) {
        return SHOAL_OK;
    }
    const double *bed = state->scratch[side];
    const double *eta = bed + row.nx * row.ny;
    memset(outside, 0, (size_t)(row.nx * row.ny) * sizeof *outside);
    if (state->kinds[side] == LEVEL) {
        draw_down(state, (int)side, row.nx * row.ny, outside);
        return SHOAL_OK;
    }
    const double wind =
        state->air.table ? add_inverse_barometer(state, step->grid, row, step->start + state->lead, bed, outside) : 0;
    if (state->supplies[side].provider) {
        add_supply(state, (int)side, step->start + state->lead, (inner_sea){eta, bed, state->water->sea_level, wind});
    }
    if (state->kinds[side] == TIDE) {
        tide_advance(&state->tides[side], state->records[side], step->start + state->lead,
                     (inner_sea){eta, bed, state->water->sea_level, wind}, outside);
    }
    if (state->tides[side].currents) {
        tide_set_currents(&state->tides[side], step->start + state->lead, state->water, bed, outside,
                          state->currents[side].host);
    }
    return SHOAL_OK;
}

shoal_status boundary_update_outside(shoal_instance *self, const shoal_step *step)
{
    boundary *state = shoal_instance_state(self);
    for (int side = 0; side < SHOAL_SIDES; side++) {
        const shoal_window row = cells_along(step->grid, side);
        double *bed = state->scratch[side];
        if (bed && (shoal_field_changes(state->water->bed) || shoal_ranks_count(self) == 1)) {
            SHOAL_TRY(shoal_ranks_gather(self, step->grid, state->water->bed, 0, row, bed));
        }
        if (state->supplies[side].provider) {
            SHOAL_TRY(supply_sample(self, &state->supplies[side], step->start + state->lead));
            expect_height(state, state->supplies[side].farthest); /* a source's own bounds may be too narrow */
        }
        if (bed && (state->tides[side].cells || state->kinds[side] == LEVEL)) {
            SHOAL_TRY(shoal_ranks_gather(self, step->grid, state->water->eta, 0, row, bed + row.nx * row.ny));
        }
        if (bed && state->kinds[side] == LEVEL) {
            const shoal_field *across = side < SHOAL_SOUTH ? state->water->hu : state->water->hv;
            SHOAL_TRY(shoal_ranks_gather(self, step->grid, across, 0, row, bed + 2 * row.nx * row.ny));
        }
    }
    return shoal_parallel_for(self, SHOAL_SIDES, update_side, &(update_job){state, step});
}
