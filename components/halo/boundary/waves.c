/* The records of the wave sides. Checkpoints keep them, since `shoal resume` reads no input. */
#include "boundary.h"

#include <stdlib.h>

SHOAL_EXPORT shoal_hook boundary_open, boundary_start, boundary_destroy;
SHOAL_EXPORT shoal_record_hook boundary_save, boundary_restore;

static bool sends_wave(shoal_instance *self, int side)
{
    return ((const boundary *)shoal_instance_state(self))->kinds[side] == WAVE &&
           side < 2 * shoal_grid_at(self, 0)->dimensions;
}

shoal_status boundary_open(shoal_instance *self)
{
    boundary *state = shoal_instance_state(self);
    for (int side = 0; side < SHOAL_SIDES; side++) {
        if (sends_wave(self, side)) {
            SHOAL_TRY(record_read(self, record_request_of(state->options[side]), &state->waves[side]));
            record_tell(self, record_request_of(state->options[side]), &state->waves[side]);
        }
    }
    return SHOAL_OK;
}

shoal_status boundary_start(shoal_instance *self)
{
    const shoal_grid *grid = shoal_grid_at(self, 0);
    const shoal_window all = shoal_grid_cells(grid);
    const shoal_window rims[SHOAL_SIDES] = {
        {0, 0, 1, all.ny}, {all.nx - 1, 0, 1, all.ny}, {0, 0, all.nx, 1}, {0, all.ny - 1, all.nx, 1}};
    for (int side = 0; side < SHOAL_SIDES; side++) {
        SHOAL_TRY(sends_wave(self, side) ? shoal_grid_keep_awake(grid, rims[side]) : SHOAL_OK);
    }
    return SHOAL_OK;
}

shoal_status boundary_save(shoal_instance *self, shoal_record *record)
{
    const boundary *state = shoal_instance_state(self);
    double counts[SHOAL_SIDES];
    for (int side = 0; side < SHOAL_SIDES; side++) {
        counts[side] = (double)state->waves[side].count;
        shoal_record_put(record, SIDE_NAMES[side], (const double *)state->waves[side].readings,
                         2 * state->waves[side].count);
    }
    shoal_record_put(record, "readings", counts, SHOAL_SIDES);
    return SHOAL_OK;
}

shoal_status boundary_restore(shoal_instance *self, shoal_record *record)
{
    boundary *state = shoal_instance_state(self);
    double counts[SHOAL_SIDES];
    SHOAL_TRY(shoal_record_get(record, "readings", counts, SHOAL_SIDES));
    for (int side = 0; side < SHOAL_SIDES; side++) {
        level_record *wave = &state->waves[side];
        record_free(wave);
        *wave = (level_record){calloc((size_t)counts[side] + 1, sizeof(reading)), (int64_t)counts[side]};
        SHOAL_TRY(wave->readings ? shoal_record_get(record, SIDE_NAMES[side], (double *)wave->readings, 2 * wave->count)
                                 : shoal_fail(self, "out of memory"));
    }
    return SHOAL_OK;
}

shoal_status boundary_destroy(shoal_instance *self)
{
    boundary *state = shoal_instance_state(self);
    for (int side = 0; side < SHOAL_SIDES; side++) {
        record_free(&state->waves[side]);
    }
    return SHOAL_OK;
}
