#include "forcing/lib/waking.h"
#include "forcing/storm/service.h"
#include "rainfall.h"

static const double KNOT = 1852.0 / 3600;
static const double INCH_A_DAY = 0.0254 / 86400;
static const double STRONGEST = 160; /* knots: the law's radius of heaviest rain would vanish at 166 */
static const double SMALLEST = 10e3; /* m, of that radius */

typedef struct {
    shoal_service runoff;
    shoal_rain rain;
    rain_on_kernel *rain_on;
    double factor;
    eye *centres; /* by grid */
} storm_rain;

SHOAL_EXPORT shoal_hook storm_rain_create, storm_rain_start;
SHOAL_EXPORT shoal_tile_callback storm_rain_step, storm_rain_launch;

shoal_status storm_rain_create(shoal_instance *self)
{
    storm_rain *state = shoal_instance_new_state(self, sizeof *state);
    state->runoff = shoal_service_find(self, "runoff");
    state->rain = *((const shoal_runoff_service *)state->runoff.table)->join(state->runoff.provider);
    state->rain_on = SHOAL_PICK_KERNEL(self, rain_on);
    state->factor = shoal_value_number(shoal_instance_options(self), "factor");
    state->centres = shoal_instance_allocate(self, (size_t)shoal_grid_count(self), sizeof(eye));
    for (int g = 0; g < shoal_grid_count(self); g++) {
        state->centres[g] = eye_prepare(self, shoal_grid_at(self, g));
    }
    return SHOAL_OK;
}

/* With the coefficients that the National Hurricane Center adjusted for bias. `scale` is a time, or 1 for rates. */
static rainfall rainfall_of(double wind, double scale)
{
    const double strength = 1 + (fmin(wind / KNOT, STRONGEST) - 35) / 33;
    return (rainfall){.at_centre = (float)(scale * INCH_A_DAY * fmax(3.96 * strength - 1.10, 0)),
                      .heaviest = (float)(scale * INCH_A_DAY * fmax(4.80 * strength - 1.60, 0)),
                      .radius = (float)fmax(1000 * (64.5 - 13.0 * strength), SMALLEST),
                      .decay = (float)(1000 * (150 - 16.0 * strength))};
}

/* The rain is a thousand kilometres wide, so no tile sleeps. */
shoal_status storm_rain_start(shoal_instance *self)
{
    const storm_rain *state = shoal_instance_state(self);
    ((const shoal_runoff_service *)state->runoff.table)
        ->expect(state->runoff.provider, self, rainfall_of(KNOT * STRONGEST, state->factor).heaviest);
    return keep_all_awake(self);
}

/* At the middle of the step. False if no rain falls. */
static bool find_rainfall(const storm_rain *state, shoal_service storm, const shoal_grid *grid, const shoal_step *step,
                          rainfall *now)
{
    const storm_fix fix = ((const storm_track_service *)storm.table)->locate(storm.provider, step->end - step->dt / 2);
    *now = rainfall_of(fix.wind, state->factor * fix.strength * step->dt);
    now->rain = state->rain;
    now->centre = state->centres[grid->index];
    eye_move(&now->centre, grid, fix.x, fix.y);
    return fix.strength > 0;
}

shoal_status storm_rain_step(shoal_instance *self, const shoal_tile *tile, const shoal_step *step)
{
    const storm_rain *state = shoal_instance_state(self);
    shoal_service storm;
    for (int k = 0; (storm = shoal_service_at(self, "storm_track", k)).table; k++) {
        rainfall now;
        if (find_rainfall(state, storm, tile->grid, step, &now)) {
            state->rain_on(&now, tile, step);
        }
    }
    return SHOAL_OK;
}

shoal_status storm_rain_launch(shoal_instance *self, const shoal_tile *largest, const shoal_step *step)
{
    const storm_rain *state = shoal_instance_state(self);
    SHOAL_TRY(eye_send(self, &state->centres[largest->grid->index]));
    shoal_service storm;
    for (int k = 0; (storm = shoal_service_at(self, "storm_track", k)).table; k++) {
        rainfall now;
        if (find_rainfall(state, storm, largest->grid, step, &now)) {
            SHOAL_TRY(SHOAL_LAUNCH_CELLS(self, rain_on, now));
        }
    }
    return SHOAL_OK;
}
