/* The wind W and the pressure p change the discharge q by
 *
 *     dq/dt = (air_density Cd |W| W - h grad p) / water_density.
 *
 * That fades in thin water, which the wind would otherwise blow up the hills.
 *
 * The service "air" applies this on the host. A source's kernel does so itself on a device. */
#ifndef SHOAL_STRESS_H
#define SHOAL_STRESS_H

#include <shoal/air.h>
#include <shoal/storage.h>

/* `cells` are the block's, and lie in the tile. `detail` is the bed's: the wind pulls at a cell's wet share, and the
 * pressure pushes its mean depth. */
SHOAL_INLINE void shoal_stress_apply_over(const shoal_stress_law *law, const shoal_field *detail,
                                          const shoal_tile *tile, shoal_window cells, const shoal_air_block *air,
                                          float dt)
{
    const shoal_water *water = &law->water;
    const ptrdiff_t first = (cells.j - tile->j) * tile->stride + cells.i - tile->i;
    SHOAL_GLOBAL const float *eta = (SHOAL_GLOBAL const float *)shoal_tile_read(tile, water->eta) + first;
    SHOAL_GLOBAL const float *bed = (SHOAL_GLOBAL const float *)shoal_tile_read(tile, water->bed) + first;
    SHOAL_GLOBAL float *hu = (SHOAL_GLOBAL float *)shoal_tile_write(tile, water->hu) + first;
    SHOAL_GLOBAL float *hv = (SHOAL_GLOBAL float *)shoal_tile_write(tile, water->hv) + first;
    const shoal_storage storage = shoal_storage_of(detail, tile);
    const shoal_stress_law rule = *law;
    const vreal dry_depth = vsplat(water->dry_depth);
    const float along_y = (float)(tile->grid->dimensions - 1);
    const ptrdiff_t stride = tile->stride;
    for (int j = 0; j < cells.ny; j++) {
        for (int i = 0; i < cells.nx; i += VLANES) {
            const ptrdiff_t at = j * stride + i;
            const vreal h = vload(eta + at) - vload(bed + at);
            const vreal u = vload(air->u[j] + i);
            const vreal v = vload(air->v[j] + i);
            const vreal speed = vsqrt(vfma(u, u, v * v));
            const vreal drag = vmin(vmax(rule.base + rule.growth * speed, vsplat(rule.least)), vsplat(rule.most));
            const shoal_holding held = shoal_storage_hold(storage, first + at, h);
            const vreal pull = rule.air_density * drag * speed * held.wet;
            const vreal deep =
                vmin(((storage.table ? held.depth / held.wet : h) - dry_depth) * (1 / rule.shallow), vsplat(1));
            const vreal gain = deep * deep * (3 - 2 * deep) * (dt / rule.water_density);
            const vreal east = vfma(gain, pull * u - held.depth * vload(air->slope_x[j] + i), vload(hu + at));
            const vreal north =
                vfma(gain * along_y, pull * v - held.depth * vload(air->slope_y[j] + i), vload(hv + at));
            vstore_first(hu + at, vselect(vless(dry_depth, h), east, vload(hu + at)), (int)cells.nx - i);
            vstore_first(hv + at, vselect(vless(dry_depth, h), north, vload(hv + at)), (int)cells.nx - i);
        }
    }
}

/* The same for flat cells. */
SHOAL_INLINE void shoal_stress_apply(const shoal_stress_law *law, const shoal_tile *tile, shoal_window cells,
                                     const shoal_air_block *air, float dt)
{
    shoal_stress_apply_over(law, NULL, tile, cells, air, dt);
}

#endif
