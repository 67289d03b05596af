/* The solver's steps. One that the model cuts short ends on the parabola through three states: a full step ago, now,
 * and a full step on. The next one first undoes it, so frames leave the solution as it would have been. What other
 * components have added meanwhile is carried back with it. */
#include "longwave.h"
#include "stagger.h"

#include <math.h>
#include <shoal/flux_register.h>
#include <shoal/held_sides.h>

SHOAL_EXPORT shoal_once_callback longwave_begin;
SHOAL_EXPORT shoal_tile_callback longwave_end, longwave_launch_end, longwave_limit, longwave_launch_limit;

/* A little less than the core finds stable, so that rounding splits no step. */
void step_choose(shoal_instance *self, longwave *state)
{
    state->clock.full_step =
        (float)((1 - 1e-5) * shoal_clock_cfl(self) * longwave_stable_step(&state->scheme, state->shore.fastest));
}

void step_land(shoal_instance *self, const longwave *state)
{
    shoal_clock_land_on(self, state->clock.start + state->clock.full_step);
}

/* Past a Courant number of 0.72, the exact 12 would leave a checkerboard at the very limit of stability, in water of
 * some depth. 11.9 gives it a margin, for a 120th of leapfrog's error. */
double step_time_correction(const shoal_instance *self, const longwave *state)
{
    const double step = state->clock.full_step;
    return state->scheme.water.gravity * step * step / (shoal_clock_cfl(self) < 0.68 ? 12 : 11.9);
}

static void update_scheme(const shoal_instance *self, longwave *state)
{
    longwave_scheme *scheme = &state->scheme;
    const shoal_remainder low = scheme->water.eta->remainder;
    shoal_held_sides_service levels;
    shoal_table_read(&levels, sizeof levels, state->levels.table);
    for (int side = 0; side < SHOAL_SIDES; side++) {
        const shoal_instance *provider = state->levels.provider;
        scheme->sides[side] = (side_traits){levels.is_wall && !levels.is_wall(provider, (shoal_side)side),
                                            levels.is_held && levels.is_held(provider, (shoal_side)side),
                                            levels.is_supplied && levels.is_supplied(provider, (shoal_side)side)};
    }
    scheme->low = fabsf(scheme->water.sea_level) > SHOAL_NEARLY_HIGH * low.from ? low : (shoal_remainder){0};
    scheme->wall = state->shore.walls.depth;
    scheme->full_step = (float)state->clock.full_step;
    scheme->time_correction = (float)step_time_correction(self, state);
    scheme->bed_moves = shoal_field_changes(scheme->water.bed);
}

static shoal_status send_arrays(shoal_instance *self, longwave_scheme *scheme)
{
    if (scheme->closed.place) {
        return SHOAL_OK;
    }
    SHOAL_TRY(shoal_device_send(self, &scheme->rates));
    SHOAL_TRY(shoal_registers_send(self, &scheme->registers));
    return shoal_device_tally(self, &scheme->closed);
}

/* The drift has one part, or with the Coriolis force two: along y, and then along x. The adjoint of a product
 * has its factors in the opposite order. */
static longwave_scheme drift_part(const longwave *state, bool is_last, double seconds)
{
    longwave_scheme part = state->scheme;
    part.drift = (float)seconds;
    part.along[state->is_adjoint] = is_last;
    part.along[!state->is_adjoint] = !is_last || !part.rates.host;
    part.ends_drift = is_last;
    return part;
}

/* The discharge that drifts in the first of two parts, or in the last. */
static const shoal_field *drifting(const longwave *state, bool is_last)
{
    return is_last == state->is_adjoint ? state->scheme.water.hv : state->scheme.water.hu;
}

static shoal_status undo_drift(shoal_instance *self, const longwave *state)
{
    const shoal_water *water = &state->scheme.water;
    const longwave_scheme last = drift_part(state, true, -state->clock.taken);
    const longwave_scheme first = drift_part(state, false, -state->clock.taken);
    SHOAL_TRY(SHOAL_PASS_PICKED(self, drift, last));
    if (last.rates.host) {
        SHOAL_TRY(shoal_halo_exchange_inner(self, (const shoal_field *[]){drifting(state, false)}, 1));
        SHOAL_TRY(SHOAL_PASS_PICKED(self, drift, first));
    }
    return shoal_halo_exchange_inner(self, &water->eta, 1);
}

static shoal_status move_to_edges(shoal_instance *self, const longwave *state)
{
    bool lacks_memory = false;
    const staggering job = {&state->scheme, &lacks_memory};
    SHOAL_TRY(shoal_pass_run(self, stagger, &(shoal_launch){.given = &job, .size = sizeof job}));
    return lacks_memory ? shoal_fail(self, "out of memory") : SHOAL_OK;
}

/* All but the last part of the drift, which shares its trip through the tiles with what follows. */
shoal_status longwave_begin(shoal_instance *self, const shoal_step *step)
{
    longwave *state = shoal_instance_state(self);
    longwave_scheme *scheme = &state->scheme;
    even_clock *clock = &state->clock;
    if (!(fabs(clock->start + clock->taken - step->start) <= 1e-6 * clock->full_step)) { /* a driver has set the time */
        clock->start = step->start - clock->taken;
    }
    scheme->starts_step = clock->taken == 0;
    if (scheme->starts_step) {
        SHOAL_TRY(shallows_advance(self, (int64_t)clock->count + 1, &state->shore));
    }
    update_scheme(self, state);
    shoal_meters *meters = shoal_meters_of(self, step->grid);
    SHOAL_TRY(shoal_pass_is_on_device(self) ? shoal_meters_send(self, meters) : SHOAL_OK);
    scheme->meters = *meters;
    SHOAL_TRY(shoal_pass_is_on_device(self) ? send_arrays(self, scheme) : SHOAL_OK);
    if (!scheme->starts_step) {
        SHOAL_TRY(undo_drift(self, state));
    }
    if (clock->is_staggered == 0) { /* the sides are noted while the cells still match their ghost cells */
        SHOAL_TRY(SHOAL_PASS_PICKED(self, read_sides, *scheme));
        scheme->starts_step = false;
        SHOAL_TRY(move_to_edges(self, state));
        clock->is_staggered = 1;
    }
    state->ends_step = shoal_clock_reached(step->end, clock->start + clock->full_step);
    clock->taken = state->ends_step ? clock->full_step : step->end - clock->start;
    scheme->kick = (float)(clock->taken / 2 - clock->kicked);
    clock->kicked = clock->taken / 2;
    SHOAL_TRY(SHOAL_PASS_PICKED(self, kick, *scheme));
    SHOAL_TRY(shoal_halo_exchange_inner(self, (const shoal_field *[]){drifting(state, false), drifting(state, true)},
                                        scheme->rates.host ? 1 : 2));
    if (scheme->rates.host) {
        const longwave_scheme first = drift_part(state, false, clock->taken);
        SHOAL_TRY(SHOAL_PASS_PICKED(self, drift, first));
        SHOAL_TRY(shoal_halo_exchange_inner(self, (const shoal_field *[]){drifting(state, true)}, 1));
    }
    *scheme = drift_part(state, true, clock->taken);
    if (state->ends_step) {
        *clock = (even_clock){
            clock->full_step, clock->start + clock->full_step, 0, -clock->full_step / 2, clock->count + 1, 1};
    }
    step_land(self, state);
    return SHOAL_OK;
}

shoal_status longwave_end(shoal_instance *self, const shoal_tile *tile, const shoal_step *step)
{
    const longwave *state = shoal_instance_state(self);
    SHOAL_PICK_KERNEL(self, drift_pass)(&state->scheme, tile, step);
    if (state->ends_step) {
        SHOAL_PICK_KERNEL(self, close_shallows)(&state->scheme, tile, step);
    }
    return SHOAL_OK;
}

shoal_status longwave_launch_end(shoal_instance *self, const shoal_tile *largest, const shoal_step *step)
{
    (void)largest, (void)step;
    const longwave *state = shoal_instance_state(self);
    SHOAL_TRY(SHOAL_LAUNCH_CELLS(self, drift, state->scheme));
    return state->ends_step ? SHOAL_LAUNCH_CELLS(self, close_shallows, state->scheme) : SHOAL_OK;
}

shoal_status longwave_limit(shoal_instance *self, const shoal_tile *tile, const shoal_step *step)
{
    SHOAL_PICK_KERNEL(self, limit_step)(&((const longwave *)shoal_instance_state(self))->scheme, tile, step);
    return SHOAL_OK;
}

shoal_status longwave_launch_limit(shoal_instance *self, const shoal_tile *largest, const shoal_step *step)
{
    (void)step;
    const longwave_scheme *scheme = &((const longwave *)shoal_instance_state(self))->scheme;
    return shoal_launch_limit(self, largest, (shoal_launch){"limit_step", scheme, sizeof *scheme, 0, 0, NULL});
}
