/* Bottom friction: Manning's, dq/dt = -g n^2 |q| q / h^(7/3), or quadratic, dq/dt = -Cd |q| q / h^2. With the depth
 * held over the step, and k = -(dt / q) dq/dt at its start,
 *
 *     q <- q / (1 + k)
 *
 * is its exact solution. After a sweep, which has pushed the water down the slope that friction holds up (see
 * shoal/detail/friction_slope.h), it is taken at the new discharge instead, so that the two balance at any step:
 *
 *     q <- 2 q / (1 + sqrt(1 + 4 k)).
 *
 * Linear friction, dq/dt = -r q, has q exp(-k) and q / (1 + k) in their places. However thin the water, all of them
 * slow it and never turn it.
 */
#include <math.h>
#include <shoal/friction.h>
#include <shoal/kernel.h>
#include <shoal/remainder.h>
#include <shoal/vector.h>

typedef struct {
    shoal_water water;
    shoal_remainder low; /* of eta; only its field is used */
    const shoal_field *manning;
    float manning_at_rest;
    shoal_friction friction;
    float lost;     /* the share that linear friction takes in this step */
    float strength; /* of the other laws: the step, times gravity or Cd */
    bool implicit;
} friction_law;

/* In deep water the divisor rounds to 1, in every lane: `pull` over h^(7/3) is below 2^-26. Cubes need no root. */
SHOAL_INLINE bool changes_nothing(vreal pull, vreal h)
{
    const vreal scaled = 0x1p26F * pull;
    const vreal cube = h * h * h;
    return !vbits(vnot(vless(scaled * scaled * scaled, cube * cube * h)));
}

SHOAL_INLINE void slow_linearly(const friction_law *given, const shoal_tile *tile)
{
    SHOAL_GLOBAL float *hu = shoal_tile_write(tile, given->water.hu);
    SHOAL_GLOBAL float *hv = shoal_tile_write(tile, given->water.hv);
    const vreal lost = vsplat(given->lost);
    const int nx = tile->nx;
    for (int j = 0; j < tile->ny; j++) {
        for (int i = 0; i < nx; i += VLANES) {
            const ptrdiff_t at = j * tile->stride + i;
            vstore_first(hu + at, vload(hu + at) - lost * vload(hu + at), nx - i);
            vstore_first(hv + at, vload(hv + at) - lost * vload(hv + at), nx - i);
        }
    }
}

SHOAL_INLINE vreal mannings_loss(vreal pull, vreal h)
{
    const vreal root = vinverse_cube_root(h);
    const vreal cube = root * root * root;
    return pull * root * cube * cube;
}

/* `by_manning` is a constant, so that each law has a loop of its own. */
SHOAL_INLINE void slow_quadratically(const friction_law *given, const shoal_tile *tile, bool by_manning)
{
    const shoal_water *water = &given->water;
    const float strength = given->strength;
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
            if (by_manning && changes_nothing(strength * n * n * (vabs(east) + vabs(north)), h)) {
                continue;
            }
            const vreal flow = vsqrt(east * east + north * north);
            const vreal k = by_manning ? mannings_loss(strength * n * n * flow, h) : strength * flow / (h * h);
            const vreal kept = implicit ? 2 / (1 + vsqrt(vfma(vsplat(4), k, vsplat(1)))) : 1 / (1 + k);
            vstore_first(hu + at, east * kept, (int)cells.nx - i);
            vstore_first(hv + at, north * kept, (int)cells.nx - i);
        }
    }
}

SHOAL_CELL_KERNEL(slow_down, friction_law)
{
    (void)step;
    if (given->friction.law == SHOAL_MANNINGS_LAW) {
        slow_quadratically(given, tile, true);
    } else if (given->friction.law == SHOAL_QUADRATIC_LAW) {
        slow_quadratically(given, tile, false);
    } else {
        slow_linearly(given, tile);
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

static shoal_status choose_law(shoal_instance *self, shoal_friction *chosen)
{
    const shoal_value *options = shoal_instance_options(self);
    const shoal_value *quadratic = shoal_value_member(options, "quadratic");
    const shoal_value *linear = shoal_value_member(options, "linear");
    if (!quadratic && !linear) {
        return SHOAL_OK;
    }
    if (quadratic && linear) {
        return shoal_refuse(self, linear, "friction follows one law, and quadratic is set too; remove one of them");
    }
    *chosen = (shoal_friction){linear ? SHOAL_LINEAR_LAW : SHOAL_QUADRATIC_LAW,
                               (float)shoal_value_number(linear ? linear : quadratic, NULL)};
    return shoal_refuse_idle(self, shoal_value_member(options, "manning"),
                             linear ? "friction is linear" : "friction is quadratic");
}

shoal_status friction_create(shoal_instance *self)
{
    const shoal_service service = shoal_service_find(self, "water");
    const shoal_water_service *water = service.table;
    friction *state = shoal_instance_new_state(self, sizeof *state);
    SHOAL_TRY(choose_law(self, water->friction(service.provider)));
    roughness_create(self, &state->map);
    state->acts_on = shoal_instance_allocate(self, (size_t)shoal_grid_count(self), sizeof(bool));
    for (int g = 0; g < shoal_grid_count(self); g++) {
        state->acts_on[g] = !shoal_subgrid_find(self, shoal_grid_at(self, g)).table;
    }
    state->slow_down = SHOAL_PICK_KERNEL(self, slow_down);
    state->law = (friction_law){.water = *state->map.water,
                                .low = state->map.water->eta->remainder,
                                .manning = state->map.field,
                                .manning_at_rest = (float)state->map.field->rest,
                                .friction = shoal_friction_find(self),
                                .implicit = water->roughness(service.provider) != NULL};
    return SHOAL_OK;
}

static friction_law law_over(const friction *state, const shoal_step *step)
{
    friction_law law = state->law;
    law.strength =
        (float)(step->dt * (law.friction.law == SHOAL_MANNINGS_LAW ? law.water.gravity : law.friction.coefficient));
    if (law.friction.law == SHOAL_LINEAR_LAW) {
        const double k = law.friction.coefficient * step->dt;
        law.lost = (float)(law.implicit ? k / (1 + k) : -expm1(-k));
    }
    return law;
}

shoal_status friction_step(shoal_instance *self, const shoal_tile *tile, const shoal_step *step)
{
    const friction *state = shoal_instance_state(self);
    if (state->acts_on[tile->grid->index]) {
        const friction_law law = law_over(state, step);
        state->slow_down(&law, tile, step);
    }
    return roughness_refuse_unused(self, &state->map, tile);
}

shoal_status friction_launch(shoal_instance *self, const shoal_tile *largest, const shoal_step *step)
{
    const friction *state = shoal_instance_state(self);
    const friction_law law = law_over(state, step);
    return state->acts_on[largest->grid->index] ? SHOAL_LAUNCH_CELLS(self, slow_down, law) : SHOAL_OK;
}

#endif
