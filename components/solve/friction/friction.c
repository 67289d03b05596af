/* Manning's bottom friction, dq/dt = -g n^2 |q| q / h^(7/3). With the depth held over the step, and
 * k = dt g n^2 |q| / h^(7/3),
 *
 *     q <- q / (1 + k)
 *
 * is its exact solution. After a sweep, which has pushed the water down the slope that friction holds up (see
 * shoal/detail/friction_slope.h), it is taken at the new discharge instead, so that the two balance at any step:
 *
 *     q <- 2 q / (1 + sqrt(1 + 4 k)).
 *
 * However thin the water, both slow it and never turn it.
 */
#include <math.h>
#include <shoal/kernel.h>
#include <shoal/remainder.h>
#include <shoal/vector.h>
#include <shoal/water.h>

typedef struct {
    shoal_water water;
    shoal_remainder low; /* of eta; only its field is used */
    const shoal_field *manning;
    float manning_at_rest;
    bool implicit;
} friction_law;

/* In deep water the divisor rounds to 1, in every lane: `pull` over h^(7/3) is below 2^-26. Cubes need no root. */
SHOAL_INLINE bool changes_nothing(vreal pull, vreal h)
{
    const vreal scaled = 0x1p26F * pull;
    const vreal cube = h * h * h;
    return !vbits(vnot(vless(scaled * scaled * scaled, cube * cube * h)));
}

SHOAL_CELL_KERNEL(slow_down, friction_law)
{
    const shoal_water *water = &given->water;
    const float strength = (float)(step->dt * water->gravity);
    const bool varies = shoal_tile_stores(tile, given->manning);
    SHOAL_GLOBAL const float *manning = shoal_tile_read(tile, given->manning);
    SHOAL_GLOBAL const float *eta = shoal_tile_read(tile, water->eta);
    SHOAL_GLOBAL const float *low = shoal_remainder_read(given->low, tile);
    SHOAL_GLOBAL const float *bed = shoal_tile_read(tile, water->bed);
    SHOAL_GLOBAL float *hu = shoal_tile_write(tile, water->hu);
    SHOAL_GLOBAL float *hv = shoal_tile_write(tile, water->hv);
    const vreal dry_depth = vsplat(water->dry_depth);
    const vreal at_rest = vsplat(given->manning_at_rest);
    const bool implicit = given->implicit;
    const shoal_window cells = {0, 0, tile->nx, tile->ny};
    const ptrdiff_t stride = tile->stride;
    for (int j = 0; j < cells.ny; j++) {
        for (int i = 0; i < cells.nx; i += VLANES) {
            const ptrdiff_t at = j * stride + i;
            const vreal east = vload(hu + at);
            const vreal north = vload(hv + at);
            const vreal depth = vload(eta + at) - vload(bed + at);
            const vreal h = vmax(low ? depth + vload(low + at) : depth, dry_depth);
            const vreal n = varies ? vload(manning + at) : at_rest;
            if (changes_nothing(strength * n * n * (vabs(east) + vabs(north)), h)) {
                continue;
            }
            const vreal root = vinverse_cube_root(h);
            const vreal cube = root * root * root;
            const vreal k = strength * n * n * vsqrt(east * east + north * north) * root * cube * cube;
            const vreal kept = implicit ? 2 / (1 + vsqrt(vfma(vsplat(4), k, vsplat(1)))) : 1 / (1 + k);
            vstore_first(hu + at, east * kept, (int)cells.nx - i);
            vstore_first(hv + at, north * kept, (int)cells.nx - i);
        }
    }
}

#ifdef SHOAL_FOR_BASELINE

#include "roughness.h"

#include <shoal/subgrid.h>

typedef struct {
    roughness map; /* first, for its callbacks */
    slow_down_kernel *slow_down;
    friction_law law;
    bool *acts_on; /* by grid: `subgrid` applies friction itself */
} friction;

SHOAL_EXPORT shoal_hook friction_create;
SHOAL_EXPORT shoal_tile_callback friction_step, friction_launch;

shoal_status friction_create(shoal_instance *self)
{
    const double manning = shoal_value_number(shoal_instance_options(self), "manning");
    const shoal_service water = shoal_service_find(self, "water");
    friction *state = shoal_instance_new_state(self, sizeof *state);
    roughness_create(self, &state->map, isnan(manning));
    state->acts_on = shoal_instance_allocate(self, (size_t)shoal_grid_count(self), sizeof(bool));
    for (int g = 0; g < shoal_grid_count(self); g++) {
        state->acts_on[g] = !shoal_subgrid_find(self, shoal_grid_at(self, g)).table;
    }
    state->slow_down = SHOAL_PICK_KERNEL(self, slow_down);
    state->law =
        (friction_law){.water = *state->map.water,
                       .low = state->map.water->eta->remainder,
                       .manning = state->map.field,
                       .manning_at_rest = (float)state->map.field->rest,
                       .implicit = ((const shoal_water_service *)water.table)->roughness(water.provider) != NULL};
    return SHOAL_OK;
}

shoal_status friction_step(shoal_instance *self, const shoal_tile *tile, const shoal_step *step)
{
    const friction *state = shoal_instance_state(self);
    if (state->acts_on[tile->grid->index]) {
        state->slow_down(&state->law, tile, step);
    }
    return SHOAL_OK;
}

shoal_status friction_launch(shoal_instance *self, const shoal_tile *largest, const shoal_step *step)
{
    (void)step;
    const friction *state = shoal_instance_state(self);
    return state->acts_on[largest->grid->index] ? SHOAL_LAUNCH_CELLS(self, slow_down, state->law) : SHOAL_OK;
}

#endif
