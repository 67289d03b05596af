/* The service "water": what other components ask of it, and tell it. */
#include "state.h"

#include <math.h>
#include <string.h>

static shoal_rim_flows rim_flows(shoal_instance *self, const shoal_grid *grid, shoal_side side)
{
    return state_of(self)->volume.grids[grid->index].sides[side];
}

static void add_inflow(shoal_instance *self, const shoal_tile *tile, shoal_side side, int index, double volume)
{
    rim_flows(self, tile->grid, side).own[(side < SHOAL_SOUTH ? tile->j : tile->i) + index] += volume;
}

static void use_roughness(shoal_instance *self, const shoal_field *manning)
{
    state_of(self)->roughness = manning;
}

static const shoal_field *roughness(const shoal_instance *self)
{
    return state_of(self)->roughness;
}

static shoal_friction *friction(shoal_instance *self)
{
    return &state_of(self)->friction;
}

static void add_inlet(shoal_instance *self, int64_t i, int64_t j)
{
    water_state *state = state_of(self);
    const size_t count = (size_t)state->inlet_count++;
    if ((count & (count - 1)) == 0) { /* the room doubles */
        shoal_window *more = shoal_instance_allocate(self, 2 * count + 1, sizeof *more);
        state->inlets = count ? memcpy(more, state->inlets, count * sizeof *more) : more;
    }
    state->inlets[count] = (shoal_window){i, j, 1, 1};
}

static const shoal_window *inlet_at(const shoal_instance *self, int index)
{
    return index < state_of(self)->inlet_count ? &state_of(self)->inlets[index] : NULL;
}

static void will_pour(shoal_instance *self)
{
    water_resolve_films(self);
    watch_expect(&state_of(self)->watching, 0);
}

static void expect(shoal_instance *self, double metres)
{
    watch_expect(&state_of(self)->watching, metres);
}

static void note_inflow_level(shoal_instance *self, double level)
{
    watch_note_poured(&state_of(self)->watching, (float)level);
}

static void add_debts(shoal_instance *self, const double *tally, int64_t count)
{
    balance_add_mismatch(self, &state_of(self)->volume, tally, count);
}

static void add_gauge(shoal_instance *self, const shoal_field *depth, int sign, const char *key)
{
    gauges_add(self, &state_of(self)->volume.gauges, (gauge){.depth = depth, .sign = sign, .key = key});
}

/* What the solver moves is no leak. */
static void note_solve(shoal_instance *self, const shoal_tile *tile, bool done)
{
    trace_tile(&state_of(self)->watching.leaks, water_of(self), tile, done ? -1 : 1);
}

static void note_far_field(shoal_instance *self, double metres)
{
    water_state *state = state_of(self);
    state->far_field = state->has_far_field ? fmin(state->far_field, metres) : metres;
    state->has_far_field = true;
}

static double quiet_height(const shoal_instance *self)
{
    const water_state *state = state_of(self);
    return state->watching.has_sources || state->inlet_count ? 0 : state->far_field;
}

static int64_t *interpolated(shoal_instance *self, const shoal_grid *grid)
{
    return state_of(self)->volume.grids[grid->index].interpolated;
}

static int64_t *poured(shoal_instance *self, const shoal_grid *grid)
{
    return state_of(self)->volume.grids[grid->index].poured;
}

static struct shoal_meters *meters(shoal_instance *self, const shoal_grid *grid)
{
    return state_of(self)->volume.grids[grid->index].meters;
}

static void note_rise(shoal_instance *self, const shoal_tile *tile, const float *rise, ptrdiff_t stride)
{
    advice_add_rise(&state_of(self)->scales, water_of(self), tile, rise, stride, 0);
}

static void note_frequency(shoal_instance *self, double frequency)
{
    state_of(self)->scales.frequency = fmax(state_of(self)->scales.frequency, frequency);
}

static void add_sills(shoal_instance *self, const shoal_field *along_x, const shoal_field *along_y)
{
    sill_fields *added = shoal_instance_allocate(self, 1, sizeof *added);
    *added = (sill_fields){{along_x, along_y}, state_of(self)->sills};
    state_of(self)->sills = added;
    shoal_field_declare_read(self, along_x);
    shoal_field_declare_read(self, along_y);
}

SHOAL_EXPORT const shoal_water_service water_service = {.size = sizeof water_service,
                                                        .describe = water_of,
                                                        .add_inflow = add_inflow,
                                                        .lift_row = water_lift_row,
                                                        .pour_row = water_pour_row,
                                                        .pour_cells = water_pour_cells,
                                                        .move_row = water_move_row,
                                                        .rim_flows = rim_flows,
                                                        .meters = meters,
                                                        .use_roughness = use_roughness,
                                                        .roughness = roughness,
                                                        .friction = friction,
                                                        .add_inlet = add_inlet,
                                                        .inlet_at = inlet_at,
                                                        .will_pour = will_pour,
                                                        .expect = expect,
                                                        .add_debts = add_debts,
                                                        .add_gauge = add_gauge,
                                                        .note_solve = note_solve,
                                                        .note_far_field = note_far_field,
                                                        .quiet_height = quiet_height,
                                                        .interpolated = interpolated,
                                                        .poured = poured,
                                                        .note_inflow_level = note_inflow_level,
                                                        .note_rise = note_rise,
                                                        .note_frequency = note_frequency,
                                                        .add_sills = add_sills};
