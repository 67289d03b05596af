/* Drives the sea by the wave of wave.h, and wakes the tiles that it reaches. */
#include "forcing/air/front.h"
#include "wave.h"

#include <shoal/kit/crs.h>
#include <shoal/ranks.h>

enum { FEWEST_STEPS = 20 }; /* while the crest passes. Over shallow water, the solver's own step could leap it */

typedef struct {
    shoal_service air;
    pulse_kernel *press;
    wave given;
    pulse *pulses;     /* by grid */
    bool is_staggered; /* the root's solver */
} pressure_wave;

SHOAL_EXPORT shoal_hook pressure_wave_create, pressure_wave_verify, pressure_wave_start;
SHOAL_EXPORT shoal_once_callback pressure_wave_wake;
SHOAL_EXPORT shoal_tile_callback pressure_wave_step, pressure_wave_launch, pressure_wave_limit,
    pressure_wave_launch_limit;

static pulse pulse_at(const pressure_wave *state, const shoal_grid *grid, double time, bool for_solver)
{
    pulse now = state->pulses[grid->index];
    pulse_move(&now, &state->given, grid, time);
    now.is_staggered = for_solver && state->is_staggered && !grid->parent;
    return now;
}

static bool fill_block(const pressure_wave *state, const shoal_grid *grid, shoal_window cells, double time,
                       bool for_solver, shoal_air_block *block)
{
    if (!wave_touches(&state->given, grid, cells, time)) {
        return false;
    }
    const pulse now = pulse_at(state, grid, time, for_solver);
    state->press(&now, shoal_grid_tile_at(grid, 0, 0), cells, block);
    return true;
}

static bool sample(const shoal_instance *self, const shoal_grid *grid, shoal_window cells, double time,
                   shoal_air_block *block)
{
    return fill_block(shoal_instance_state(self), grid, cells, time, false, block);
}

/* The slopes lie where the solver keeps its discharges. */
static bool sample_for_solver(const shoal_instance *self, const shoal_grid *grid, shoal_window cells, double time,
                              shoal_air_block *block)
{
    return fill_block(shoal_instance_state(self), grid, cells, time, true, block);
}

shoal_status pressure_wave_create(shoal_instance *self)
{
    pressure_wave *state = shoal_instance_new_state(self, sizeof *state);
    *state = (pressure_wave){.air = shoal_service_find(self, "air"),
                             .press = SHOAL_PICK_KERNEL(self, press),
                             .pulses = shoal_instance_allocate(self, (size_t)shoal_grid_count(self), sizeof(pulse)),
                             .is_staggered = shoal_service_find(self, "staggered").provider != NULL};
    SHOAL_TRY(wave_read(self, &state->given));
    const shoal_air *air = ((const shoal_air_service *)state->air.table)->describe(state->air.provider);
    for (int g = 0; g < shoal_grid_count(self); g++) {
        state->pulses[g] = pulse_prepare(self, &state->given, shoal_grid_at(self, g));
        state->pulses[g].stress = air->stress;
        state->pulses[g].detail = air->stress.water.bed->detail;
    }
    if (shoal_grid_count(self) == 1) {
        shoal_instance_skip(self, "limit", "pressure_wave_limit");
    }
    const shoal_service front = shoal_service_find(self, "air_front");
    ((const air_front_service *)front.table)->join(front.provider, self, sample);
    return SHOAL_OK;
}

shoal_status pressure_wave_verify(shoal_instance *self)
{
    wave_tell(self, &((const pressure_wave *)shoal_instance_state(self))->given);
    return SHOAL_OK;
}

/* A tile that sleeps has no other water. */
static bool has_sea(const shoal_water *water, const shoal_tile *tile)
{
    float bed[SHOAL_WIDEST_TILE];
    for (int j = 0; j < tile->ny; j++) {
        const shoal_window row = {tile->i, tile->j + j, tile->nx, 1};
        shoal_field_get_elements(tile->grid, water->bed, 0, row, bed, row.nx);
        for (int i = 0; i < tile->nx; i++) {
            if (bed[i] < water->sea_level) {
                return true;
            }
        }
    }
    return false;
}

static shoal_status wake_under_pulse(const shoal_instance *self, const shoal_grid *grid, double time)
{
    const pressure_wave *state = shoal_instance_state(self);
    const shoal_water *water = shoal_water_find(self);
    const shoal_tile *tile = NULL;
    for (int k = 0; (tile = shoal_grid_held(grid, k)); k++) {
        if (wave_touches(&state->given, grid, shoal_tile_cells(tile), time) && has_sea(water, tile)) {
            SHOAL_TRY(shoal_grid_keep_awake(grid, shoal_tile_cells(tile)));
        }
    }
    return SHOAL_OK;
}

static double longest_step(const shoal_instance *self)
{
    return ((const pressure_wave *)shoal_instance_state(self))->given.duration / FEWEST_STEPS;
}

static int64_t nearest_cell(shoal_axis axis, double place)
{
    return (int64_t)fmin(fmax((place - axis.origin) / axis.spacing, 0), (double)axis.cells - 1);
}

/* A run in which no tile is awake would be told that nothing disturbs it. And the root's open sides feel the pressure
 * before the first push. */
shoal_status pressure_wave_start(shoal_instance *self)
{
    const wave *given = &((const pressure_wave *)shoal_instance_state(self))->given;
    const shoal_grid *root = shoal_grid_at(self, 0);
    const double x = given->x - shoal_longitude_shift(root, given->x);
    const shoal_window first = {nearest_cell(root->x, x), nearest_cell(root->y, given->y), 1, 1};
    SHOAL_TRY(shoal_grid_keep_awake(root, first));
    shoal_clock_land_on(self, shoal_clock_now(self) + longest_step(self));
    return wake_under_pulse(self, root, shoal_clock_now(self));
}

shoal_status pressure_wave_wake(shoal_instance *self, const shoal_step *step)
{
    if (!step->grid->parent) {
        shoal_clock_land_on(self, step->end + longest_step(self));
    }
    return wake_under_pulse(self, step->grid, step->end);
}

shoal_status pressure_wave_step(shoal_instance *self, const shoal_tile *tile, const shoal_step *step)
{
    const shoal_service air = ((const pressure_wave *)shoal_instance_state(self))->air;
    ((const shoal_air_service *)air.table)->push(air.provider, self, sample_for_solver, tile, step);
    return SHOAL_OK;
}

shoal_status pressure_wave_launch(shoal_instance *self, const shoal_tile *largest, const shoal_step *step)
{
    const pressure_wave *state = shoal_instance_state(self);
    const shoal_grid *grid = largest->grid;
    if (!wave_touches(&state->given, grid, shoal_grid_cells(grid), step->end)) {
        return SHOAL_OK;
    }
    pulse *tables = &state->pulses[grid->index];
    if (!tables->rows.place) {
        SHOAL_TRY(shoal_device_send(self, &tables->columns));
        SHOAL_TRY(shoal_device_send(self, &tables->rows));
    }
    const pulse now = pulse_at(state, grid, step->end, true);
    return SHOAL_LAUNCH_CELLS(self, push_water, now);
}

/* A nest may take one step for several of the root's. */
shoal_status pressure_wave_limit(shoal_instance *self, const shoal_tile *tile, const shoal_step *step)
{
    (void)step;
    if (tile->grid->parent) {
        shoal_tile_limit_step(tile, longest_step(self));
    }
    return SHOAL_OK;
}

shoal_status pressure_wave_launch_limit(shoal_instance *self, const shoal_tile *largest, const shoal_step *step)
{
    (void)step;
    const double seconds = largest->grid->parent ? longest_step(self) : INFINITY;
    return shoal_device_launch(self, &(shoal_launch){"limit_step", &seconds, sizeof seconds, 1, 1, NULL}, 1, 0);
}
