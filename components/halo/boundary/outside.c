/* Sets up, saves and restores the sea beyond the open sides: recorded waves, tides and what components supply.
 * Checkpoints keep the records, since `shoal resume` reads no input. */
#include "boundary.h"

#include <math.h>
#include <shoal/ranks.h>

SHOAL_EXPORT shoal_hook boundary_open, boundary_start, boundary_destroy;
SHOAL_EXPORT shoal_record_hook boundary_save, boundary_restore;

static void expect_levels(boundary *state, int side, double lowest, double highest)
{
    state->highest[side] = state->water->sea_level + highest;
    expect_height(state, fmax(highest, -lowest));
}

static void allocate_currents(shoal_instance *self, boundary *state, int side, int64_t cells)
{
    state->currents[side].size = (size_t)cells * sizeof(outer_current);
    state->currents[side].host = shoal_instance_allocate(self, state->currents[side].size, 1);
}

/* Makes ready what the form of a supplied sea needs, once that is known. */
static void take_traits(shoal_instance *self, boundary *state, int side)
{
    supply *sea = &state->supplies[side];
    sea->onset.ramp = sea->traits.ramp;
    expect_levels(state, side, sea->traits.lowest, sea->traits.highest);
    if (supply_has_flow(sea)) {
        allocate_currents(self, state, side, sea->places.count);
    } else if (sea->traits.form == SHOAL_SEA_TIDE) {
        tide_create_supplied(self, sea->places.count, &sea->traits, &state->tides[side]);
    }
}

/* Notes how far a side moves the level. It is called in `create`, and again once its files have been read. */
static shoal_status take_record(shoal_instance *self, boundary *state, int side)
{
    const shoal_series *record = state->records[side];
    shoal_range levels = record ? shoal_series_range(record) : (shoal_range){0, 0};
    if (state->kinds[side] == LEVEL && record) {
        expect_levels(state, side, levels.lowest - state->water->sea_level, levels.highest - state->water->sea_level);
    }
    if (state->kinds[side] != TIDE && state->kinds[side] != WAVE) {
        return SHOAL_OK;
    }
    if (state->kinds[side] == TIDE && record) {
        SHOAL_TRY(tide_take_record(self, state->options[side], record, &state->tides[side]));
    } else if (state->kinds[side] == TIDE) {
        const tide *given = &state->tides[side];
        levels = (shoal_range){given->offset - given->range, given->offset + given->range};
        if (given->currents && !state->currents[side].host) {
            allocate_currents(self, state, side, given->cells);
        }
    }
    expect_levels(state, side, levels.lowest, levels.highest);
    return SHOAL_OK;
}

/* Neither a line nor a linear solver has jets. */
static bool may_have_jets(const shoal_instance *self, side_kind kind)
{
    return kind == LEVEL && shoal_grid_at(self, 0)->dimensions == 2 && !shoal_service_find(self, "staggered").provider;
}

shoal_status outside_create(shoal_instance *self, boundary *state)
{
    const shoal_grid *grid = shoal_grid_at(self, 0);
    bool varies = false;
    state->air = shoal_service_find(self, "air");
    for (int side = 0; side < 2 * grid->dimensions; side++) {
        const shoal_axis along = side < SHOAL_SOUTH ? grid->y : grid->x;
        const side_kind kind = state->kinds[side];
        state->highest[side] = -ANY_LEVEL;
        SHOAL_TRY(side_check_keys(self, state->options[side], kind));
        if (kind == TIDE) {
            SHOAL_TRY(tide_create(self, state->options[side], along, &state->tides[side]));
            shoal_handover_onset(self, SIDE_NAMES[side], &state->tides[side].onset);
        }
        SHOAL_TRY(take_record(self, state, side));
        if (kind == SEA) {
            SHOAL_TRY(
                supply_create(self, (shoal_side)side, SIDE_NAMES[side], state->options[side], &state->supplies[side]));
        }
        if (kind == TIDE || kind == SEA || may_have_jets(self, kind) ||
            (is_open(kind) && kind != LEVEL && state->air.table)) {
            state->outside[side].size = (size_t)along.cells * sizeof(outer_sea);
            state->outside[side].host = shoal_instance_allocate(self, state->outside[side].size, 1);
            state->scratch[side] = shoal_instance_allocate(self, 3 * (size_t)along.cells, sizeof(double));
            varies = true;
        }
    }
    if (!varies) {
        shoal_instance_skip(self, "halo", "boundary_update_outside");
    }
    return SHOAL_OK;
}

static shoal_series_kind record_kind(side_kind kind)
{
    return kind == TIDE        ? SHOAL_SERIES_TIDE
           : kind == LEVEL     ? SHOAL_SERIES_ELEVATION
           : kind == DISCHARGE ? SHOAL_SERIES_DISCHARGE
                               : SHOAL_SERIES_LEVEL;
}

/* The kit warns of a record that misses the run altogether. */
static void check_span(shoal_instance *self, const boundary *state, int side)
{
    const shoal_reading *all = shoal_series_readings(state->records[side]);
    const double until = all[shoal_series_count(state->records[side]) - 1].time;
    const double end = shoal_clock_end(self);
    if ((all->time > 0 || !shoal_clock_reached(until, end)) && until > 0 && all->time < end) {
        shoal_warn(
            self, shoal_value_member(state->options[side], "file"),
            "it runs only from %.8g to %.8g s, and at other times the %s side %s; give a record of the whole run",
            all->time, until, SIDE_NAMES[side], state->kinds[side] == LEVEL ? "holds its nearest level" : "is a wall");
    }
}

/* A sine's is its total variation over the integral of its size. */
static void note_frequency(const boundary *state, const shoal_series *record)
{
    const shoal_reading *all = shoal_series_readings(record);
    double variation = 0;
    double size = 0;
    for (int64_t k = 1; k < (int64_t)shoal_series_count(record); k++) {
        variation += fabs(all[k].value - all[k - 1].value);
        size += (fabs(all[k].value) + fabs(all[k - 1].value)) / 2 * (all[k].time - all[k - 1].time);
    }
    if (size > 0) {
        ((const shoal_water_service *)state->service.table)->note_frequency(state->service.provider, variation / size);
    }
}

shoal_status boundary_open(shoal_instance *self)
{
    boundary *state = shoal_instance_state(self);
    for (int side = 0; side < 2 * shoal_grid_at(self, 0)->dimensions; side++) {
        const shoal_series_request request = {sizeof request, record_kind(state->kinds[side]),
                                              .options = state->options[side]};
        SHOAL_TRY(state->kinds[side] == SEA ? SHOAL_OK : shoal_series_read(self, &request, &state->records[side]));
        if (tide_source(state->options[side])) {
            SHOAL_TRY(tide_read(self, state->options[side], (shoal_side)side, &state->tides[side]));
            SHOAL_TRY(take_record(self, state, side));
        }
        if (state->records[side]) {
            SHOAL_TRY(take_record(self, state, side));
            shoal_series_report(self, state->records[side]);
        }
        if (state->records[side] && state->kinds[side] == WAVE) {
            note_frequency(state, state->records[side]);
        }
        if (state->records[side] && (state->kinds[side] == LEVEL || state->kinds[side] == DISCHARGE)) {
            check_span(self, state, side);
        }
        if (state->kinds[side] == DISCHARGE) {
            discharge_tell(self, state, side);
        }
        tide_tell(self, SIDE_NAMES[side], &state->tides[side]);
        if (state->supplies[side].provider) {
            SHOAL_TRY(supply_describe(self, &state->supplies[side]));
            take_traits(self, state, side);
        }
        tide_offer(self, &state->tides[side], side);
    }
    return SHOAL_OK;
}

shoal_status boundary_start(shoal_instance *self)
{
    boundary *state = shoal_instance_state(self);
    const shoal_grid *grid = shoal_grid_at(self, 0);
    if (!state->surveyed) {
        SHOAL_TRY(ground_survey(self, state));
    }
    for (int side = 0; side < 2 * grid->dimensions; side++) {
        if (state->kinds[side] == DISCHARGE) {
            SHOAL_TRY(discharge_start(self, state, side));
        }
        if (is_driven(state->kinds[side]) || state->kinds[side] == DISCHARGE) {
            SHOAL_TRY(shoal_grid_keep_awake(grid, cells_along(grid, side)));
        }
        if (state->scratch[side]) { /* once, so that ranks need not gather a fixed bed at every step */
            SHOAL_TRY(
                shoal_ranks_gather(self, grid, state->water->bed, 0, cells_along(grid, side), state->scratch[side]));
        }
    }
    return SHOAL_OK;
}

shoal_status boundary_save(shoal_instance *self, shoal_record *record)
{
    boundary *state = shoal_instance_state(self);
    for (int side = 0; side < SHOAL_SIDES; side++) {
        shoal_series_save(state->records[side], record, SIDE_NAMES[side]);
        if (state->supplies[side].provider) {
            supply_save(&state->supplies[side], record);
        }
        if (state->discharges[side].shares) {
            discharge_save(state, side, record);
        }
        if (tide_source(state->options[side])) {
            SHOAL_TRY(tide_save_constants(self, &state->tides[side], record, SIDE_NAMES[side]));
        }
        tide_save(&state->tides[side], record, SIDE_NAMES[side]);
    }
    ground_save(state, record);
    return SHOAL_OK;
}

shoal_status boundary_restore(shoal_instance *self, shoal_record *record)
{
    boundary *state = shoal_instance_state(self);
    for (int side = 0; side < SHOAL_SIDES; side++) {
        const bool taken = state->records[side] != NULL;
        SHOAL_TRY(shoal_series_restore(self, record, SIDE_NAMES[side], &state->records[side]));
        if (state->supplies[side].provider && !state->supplies[side].described) {
            SHOAL_TRY(supply_restore(&state->supplies[side], record));
            take_traits(self, state, side);
        }
        if (state->supplies[side].provider) {
            SHOAL_TRY(supply_restore_farthest(&state->supplies[side], record));
        }
        if (state->discharges[side].shares) {
            SHOAL_TRY(discharge_restore(state, side, record));
        }
        if (tide_source(state->options[side])) {
            SHOAL_TRY(tide_restore_constants(self, &state->tides[side], record, SIDE_NAMES[side]));
        }
        SHOAL_TRY(tide_restore(&state->tides[side], record, SIDE_NAMES[side]));
        tide_offer(self, &state->tides[side], side);
        if (!taken) {
            SHOAL_TRY(take_record(self, state, side));
        }
    }
    return ground_restore(self, state, record);
}

shoal_status boundary_destroy(shoal_instance *self)
{
    boundary *state = shoal_instance_state(self);
    for (int side = 0; side < SHOAL_SIDES; side++) {
        shoal_series_free(state->records[side]);
        state->records[side] = NULL;
    }
    return SHOAL_OK;
}
