/* The kernels, for each instruction set and for a device. */
#include "subgrid_continuity.h"
#include "subgrid_momentum.h"

SHOAL_PASS_KERNEL(accelerate, subgrid_scheme)
{
    accelerate_edges(given, tile, 0, shoal_narrow(step->dt));
    if (tile->grid->dimensions == 2) {
        accelerate_edges(given, tile, 1, shoal_narrow(step->dt));
    }
    const water_planes water = water_planes_of(given, tile);
    SHOAL_GLOBAL float *available = shoal_tile_write(tile, given->available);
    for (int j = 0; j < tile->ny; j++) {
        for (int i = 0; i < tile->nx; i += VLANES) {
            const ptrdiff_t at = j * tile->stride + i;
            vstore_first(available + at, shoal_storage_hold(water.storage, at, column_at(&water, at).height).depth,
                         tile->nx - i);
        }
    }
}

SHOAL_CELL_KERNEL(transport, subgrid_scheme)
{
    const outflows all = outflows_of(given, tile, shoal_narrow(step->dt));
    SHOAL_GLOBAL const shoal_flux_register *registers = shoal_array_at(tile, given->registers);
    move_water(given, &all);
    for (int k = 0; k < (int)(given->registers.size / sizeof *registers); k++) {
        if (registers[k].along_x) {
            add_to_register(&all, registers + k, 0);
        } else {
            add_to_register(&all, registers + k, 1);
        }
    }
}

/* A current times the height, in cells a second: that on the edge before the cells, or one that has been given them and
 * has not reached their edges yet. */
SHOAL_INLINE vreal crossing_flow(SHOAL_GLOBAL const float *u, SHOAL_GLOBAL const float *centred, vreal height,
                                 float per_spacing)
{
    return vmax(vabs(vload(u)) * height, vabs(vload(centred))) * per_spacing;
}

/* Gravity waves run at the celerity of the wet part's mean depth. */
SHOAL_LIMIT_KERNEL(limit_step, subgrid_scheme)
{
    (void)step;
    const water_planes water = water_planes_of(given, tile);
    SHOAL_GLOBAL const float *u = shoal_tile_read(tile, given->velocity[0]);
    SHOAL_GLOBAL const float *v = shoal_tile_read(tile, given->velocity[1]);
    SHOAL_GLOBAL const float *hu = shoal_tile_read(tile, given->water.hu);
    SHOAL_GLOBAL const float *hv = shoal_tile_read(tile, given->water.hv);
    const float per_height = tile->grid->dimensions == 2 ? tile->grid->per_height : 0;
    const vreal zero = vsplat(0);
    vreal fastest = zero;
    vreal nan_check = zero; /* 0 times anything that is not finite is NaN */
    for (int j = 0; j < tile->ny; j++) {
        const float per_width = tile->grid->per_width[tile->j + j];
        const float stiffness =
            given->water.gravity / MOST_SQUARED_COURANT * (per_width * per_width + per_height * per_height);
        for (int i = 0; i < tile->nx; i += VLANES) {
            const ptrdiff_t at = j * tile->stride + i;
            const vmask inside = vfirst(tile->nx - i);
            const vreal height = column_at(&water, at).height;
            const vreal flow =
                crossing_flow(u + at, hu + at, height, per_width) + crossing_flow(v + at, hv + at, height, per_height);
            nan_check += vwhere(inside, vload(water.eta + at) + vload(hu + at) + vload(hv + at) + vload(u + at) +
                                            vload(v + at)) *
                         zero;
            const vreal room = vfma(0.9999F * fastest, height, -flow); /* rounding is far less */
            const vmask may_be_faster = vand(vand(inside, vless(vsplat(given->water.dry_depth), height)),
                                             vless(room * vabs(room), stiffness * height * (height * height)));
            if (vbits(may_be_faster)) {
                const shoal_holding held = shoal_storage_hold(water.storage, at, height);
                const vreal rate = vsqrt(stiffness * held.depth / held.wet) + flow / height;
                fastest = vmax(fastest, vwhere(may_be_faster, rate));
            }
        }
    }
    float rate = 0;
    float fault = 0;
    for (int lane = 0; lane < VLANES; lane++) {
        rate = vlane(fastest, lane) > rate ? vlane(fastest, lane) : rate;
        fault += vlane(nan_check, lane);
    }
    shoal_tile_limit_step(tile, shoal_reciprocal(isnan(fault) ? NAN : rate));
#ifdef SHOAL_DEVICE
    if (!water.low && fabs(*water.eta) > SHOAL_NEARLY_HIGH * water.high) {
        shoal_tile_reserve(tile);
    }
#endif
}
