/* The Coriolis force, d(hu)/dt = f hv and d(hv)/dt = -f hu with f = 2 Omega sin(latitude).
 * Over a step it is a rotation by f dt, which is applied exactly, and so does no work. */
#include <math.h>
#include <shoal/kernel.h>
#include <shoal/vector.h>
#include <shoal/water.h>

typedef struct {
    shoal_water water;
    shoal_array rates; /* floats: f, by row of one grid */
} turning;

/* The cosine itself would round to a steady gain or loss. */
typedef struct {
    float cosine_less_one, sine;
} rotation;

/* By series, and then doubling, since a device's own sine would differ in the last bit. */
SHOAL_INLINE rotation rotation_by(float angle)
{
    int halvings = 0;
    for (; fabsf(angle) > 0.25F && halvings < 64; halvings++) {
        angle *= 0.5F;
    }
    const float square = angle * angle;
    rotation by = {-square * (0.5F - square * (1.0F / 24 - square * (1.0F / 720))),
                   angle - angle * square * (1.0F / 6 - square * (1.0F / 120 - square * (1.0F / 5040)))};
    for (; halvings > 0; halvings--) {
        by = (rotation){-2 * by.sine * by.sine, 2 * (by.sine + by.sine * by.cosine_less_one)};
    }
    return by;
}

SHOAL_CELL_KERNEL(turn_currents, turning)
{
    SHOAL_GLOBAL const float *rates = shoal_array_at(tile, given->rates);
    SHOAL_GLOBAL float *hu = shoal_tile_write(tile, given->water.hu);
    SHOAL_GLOBAL float *hv = shoal_tile_write(tile, given->water.hv);
    const float dt = shoal_narrow(step->dt);
    const int nx = tile->nx;
    for (int j = 0; j < tile->ny; j++) {
        const rotation by = rotation_by(rates[tile->j + j] * dt);
        for (int i = 0; i < nx; i += VLANES) {
            const ptrdiff_t at = j * tile->stride + i;
            const vreal east = vload(hu + at);
            const vreal north = vload(hv + at);
            vstore_first(hu + at, east + (by.cosine_less_one * east + by.sine * north), nx - i);
            vstore_first(hv + at, north + (by.cosine_less_one * north - by.sine * east), nx - i);
        }
    }
}

#ifdef SHOAL_FOR_BASELINE

#include <shoal/kit/crs.h>
#include <shoal/nesting.h>
#include <shoal/staggered.h>

typedef struct {
    turn_currents_kernel *turn;
    turning *grids;
    shoal_projector to_degrees;
} coriolis;

SHOAL_EXPORT shoal_hook coriolis_create, coriolis_open;
SHOAL_EXPORT shoal_tile_callback coriolis_step, coriolis_launch;

/* From a plane to degrees, unless its latitude is given. */
static shoal_status find_projector(shoal_instance *self, shoal_projector *to_degrees)
{
    const shoal_grid *root = shoal_grid_at(self, 0);
    const shoal_value *latitude = shoal_value_member(shoal_instance_options(self), "latitude");
    if (root->spherical && latitude) {
        return shoal_refuse(self, latitude, "a spherical grid has its own latitudes; remove this");
    }
    if (!root->spherical && !root->crs && !latitude) {
        return shoal_refuse(self, NULL, "a cartesian grid has no latitude; set coriolis.latitude, or grid.crs");
    }
    return latitude ? SHOAL_OK : shoal_projector_to_degrees(self, to_degrees);
}

/* f at the middles of a grid's rows, `offset` cells north of their centres. */
static shoal_status find_rates(shoal_instance *self, const shoal_grid *grid, double offset, double **found)
{
    const coriolis *state = shoal_instance_state(self);
    const shoal_value *options = shoal_instance_options(self);
    const double given = shoal_value_number(options, "latitude");
    double *rates = *found = shoal_instance_allocate(self, (size_t)grid->y.cells, sizeof *rates);
    for (int64_t j = 0; j < grid->y.cells; j++) {
        double x = (grid->x.origin + shoal_axis_end(grid->x)) / 2;
        double y = shoal_axis_centre(grid->y, j) + offset * grid->y.spacing;
        shoal_projector_apply(state->to_degrees, 1, &x, &y);
        if (isnan(y)) {
            return shoal_refuse(self, shoal_grid_at(self, 0)->crs,
                                "the grid leaves this projection, and has no latitude there; correct grid.x and "
                                "grid.y, or set coriolis.latitude");
        }
        rates[j] = 2 * shoal_value_number(options, "rotation") * sin((isnan(given) ? y : given) * M_PI / 180);
    }
    return SHOAL_OK;
}

static shoal_status tabulate_rates(shoal_instance *self, const shoal_grid *grid, shoal_array *table)
{
    double *exact = NULL;
    SHOAL_TRY(find_rates(self, grid, 0, &exact));
    float *rates = shoal_instance_allocate(self, (size_t)grid->y.cells, sizeof *rates);
    for (int64_t j = 0; j < grid->y.cells; j++) {
        rates[j] = (float)exact[j];
    }
    *table = (shoal_array){rates, (size_t)grid->y.cells * sizeof *rates, 0};
    return SHOAL_OK;
}

/* Turning discharges that lie apart, between the solver's steps, would feed its short waves. */
static shoal_status leave_root_to_solver(shoal_instance *self, coriolis *state)
{
    const shoal_service staggered = shoal_service_find(self, "staggered");
    const shoal_grid *root = shoal_grid_at(self, 0);
    if (staggered.table && shoal_instance_runs_on(self, root)) {
        double *rates = NULL;
        SHOAL_TRY(find_rates(self, root, 0.5, &rates));
        ((const shoal_staggered_service *)staggered.table)->rotate(staggered.provider, rates);
        state->grids[0].rates = (shoal_array){0};
    }
    return SHOAL_OK;
}

shoal_status coriolis_create(shoal_instance *self)
{
    coriolis *state = shoal_instance_new_state(self, sizeof *state);
    state->turn = SHOAL_PICK_KERNEL(self, turn_currents);
    state->grids = shoal_instance_allocate(self, (size_t)shoal_grid_count(self), sizeof *state->grids);
    SHOAL_TRY(find_projector(self, &state->to_degrees));
    for (int g = 0; g < shoal_grid_count(self); g++) {
        state->grids[g].water = *shoal_water_find(self);
        SHOAL_TRY(tabulate_rates(self, shoal_grid_at(self, g), &state->grids[g].rates));
    }
    return leave_root_to_solver(self, state);
}

/* A projected plane has latitudes of its own, which the given one must be near. */
shoal_status coriolis_open(shoal_instance *self)
{
    enum { ACROSS = 5, POINTS = ACROSS * ACROSS };
    const double leeway = 2; /* degrees */
    const shoal_grid *root = shoal_grid_at(self, 0);
    const shoal_value *latitude = shoal_value_member(shoal_instance_options(self), "latitude");
    if (!latitude || !root->crs) {
        return SHOAL_OK;
    }
    shoal_projector to_degrees = {0};
    SHOAL_TRY(shoal_projector_to_degrees(self, &to_degrees));
    double x[POINTS];
    double y[POINTS];
    for (int k = 0; k < POINTS; k++) {
        const int row = k / ACROSS;
        x[k] = root->x.origin + (shoal_axis_end(root->x) - root->x.origin) * (k % ACROSS) / (ACROSS - 1);
        y[k] = root->y.origin + (shoal_axis_end(root->y) - root->y.origin) * row / (ACROSS - 1);
    }
    shoal_projector_apply(to_degrees, POINTS, x, y);
    double south = NAN;
    double north = NAN;
    for (int k = 0; k < POINTS; k++) {
        south = fmin(south, y[k]);
        north = fmax(north, y[k]);
    }
    const double given = shoal_value_number(latitude, NULL);
    return given < south - leeway || given > north + leeway
               ? shoal_refuse(
                     self, latitude,
                     "grid.crs puts the grid between the latitudes %.1f and %.1f; remove this, or set it to %.1f",
                     south, north, (south + north) / 2)
               : SHOAL_OK;
}

shoal_status coriolis_step(shoal_instance *self, const shoal_tile *tile, const shoal_step *step)
{
    const coriolis *state = shoal_instance_state(self);
    if (state->grids[tile->grid->index].rates.host) {
        state->turn(&state->grids[tile->grid->index], tile, step);
    }
    return SHOAL_OK;
}

shoal_status coriolis_launch(shoal_instance *self, const shoal_tile *largest, const shoal_step *step)
{
    (void)step;
    turning *given = &((const coriolis *)shoal_instance_state(self))->grids[largest->grid->index];
    if (!given->rates.host) {
        return SHOAL_OK;
    }
    if (!given->rates.place) {
        SHOAL_TRY(shoal_device_send(self, &given->rates));
    }
    return SHOAL_LAUNCH_CELLS(self, turn_currents, *given);
}

#endif
