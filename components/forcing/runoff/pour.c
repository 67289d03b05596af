/* Changes each cell's water by its pending depth. Water arrives at rest, and leaves with its cell's velocity.
 *
 * A step's film may be thinner than a float resolves of the depth. So all that follows is in changes, and no two
 * depths are subtracted. */
#include "pour.h"

#include <shoal/mask.h>
#include <shoal/storage.h>

/* A vector of cells: the wet share that each knot adds, and the height of the surface above it. */
typedef struct {
    int count;
    vreal share[SHOAL_KNOTS], above[SHOAL_KNOTS];
} knots;

SHOAL_INLINE knots knots_of(shoal_storage storage, ptrdiff_t at, vreal height)
{
    knots all = {
        storage.table ? SHOAL_KNOTS : 1, {storage.table ? 1 + vload(storage.table + at) : vsplat(1)}, {height}};
    SHOAL_UNROLL
    for (int k = 1; k < all.count; k++) {
        all.share[k] = vload(storage.table + k * storage.level_stride + at);
        all.above[k] = height - vload(storage.table + (SHOAL_KNOTS - 1 + k) * storage.level_stride + at);
    }
    return all;
}

/* As shoal_storage_gain. */
SHOAL_INLINE vreal gain_of(const knots *all, vreal rise)
{
    vreal gain = vsplat(0);
    SHOAL_UNROLL
    for (int k = 0; k < all->count; k++) {
        const vreal above = all->above[k];
        gain += all->share[k] * vselect(vless(vsplat(0), above), vmax(rise, -above), vmax(above + rise, vsplat(0)));
    }
    return gain;
}

/* As shoal_storage_rise: the depth is convex in the level, so the least rise along any of its pieces is the true one.
 */
SHOAL_INLINE vreal rise_of(const knots *all, vreal gain)
{
    if (all->count == 1) {
        return gain;
    }
    vreal rise = vsplat(INFINITY);
    vreal wet = vsplat(0);
    SHOAL_UNROLL
    for (int k = 0; k < SHOAL_KNOTS; k++) {
        vreal gap = vsplat(0);
        SHOAL_UNROLL
        for (int m = 1; m < SHOAL_KNOTS; m++) {
            gap += all->share[m] * vmax(m <= k ? -all->above[m] : all->above[m], vsplat(0));
        }
        wet += all->share[k];
        rise = vmin((gap + gain) / wet, rise);
    }
    return rise;
}

typedef struct {
    vreal eta, low;
} level;

/* As shoal_remainder_split. */
SHOAL_INLINE level raise_level(level from, vreal rise, float remainder_from)
{
    const vreal change = from.low + rise;
    const vreal eta = from.eta + change;
    const level to = {eta, vwhere(vnot(vless(vabs(eta), vsplat(remainder_from))), change - (eta - from.eta))};
    return to;
}

SHOAL_INLINE vmask is_not_zero(vreal values)
{
    return vnot(vequal(values, vsplat(0)));
}

typedef struct {
    SHOAL_GLOBAL const float *bed;
    SHOAL_GLOBAL float *eta, *hu, *hv, *pending;
    SHOAL_GLOBAL float *low; /* NULL while the tile stores none */
    SHOAL_GLOBAL double *fallen;
} planes;

/* Returns the new remainder. */
SHOAL_INLINE vreal pour_vector(const pouring *given, const planes *cells, shoal_storage storage, ptrdiff_t at,
                               vreal pending)
{
    const vreal bed = vload(cells->bed + at);
    const level stored = {vload(cells->eta + at), cells->low ? vload(cells->low + at) : vsplat(0)};
    const vmask is_land = vless(stored.eta, bed);
    const vreal shed = vwhere(given->water.shore_is_wall ? is_land : vequal(bed, vsplat(SHOAL_INACTIVE_BED)), pending);
    const level before = {vselect(is_land, bed, stored.eta), vwhere(vnot(is_land), stored.low)};
    const vreal height = vmax((before.eta - bed) + before.low, vsplat(0));
    const knots all = knots_of(storage, at, height);
    const vreal wanted = rise_of(&all, pending - shed);
    const vmask keeps_water = vless(-height, wanted);
    const level raised = raise_level(before, wanted, given->low.from);
    const level after = {vselect(keeps_water, raised.eta, bed), vwhere(keeps_water, raised.low)};
    const vreal rise = (after.eta - before.eta) + (after.low - before.low);
    const vmask moves = vand(is_not_zero(pending - shed), is_not_zero(rise));
    const vreal gain = vwhere(moves, gain_of(&all, rise));
    const vmask loses = vless(gain, vsplat(0));
    if (vbits(loses)) {
        const vreal kept = vselect(loses, vmax(1 - gain / gain_of(&all, -height), vsplat(0)), vsplat(1));
        vstore(cells->hu + at, vload(cells->hu + at) * kept);
        vstore(cells->hv + at, vload(cells->hv + at) * kept);
    }
    if (vbits(is_not_zero(shed))) {
        shoal_depths_add(cells->fallen + at, -shed);
    }
    vstore(cells->pending + at, (vload(cells->pending + at) - shed) - gain);
    vstore(cells->eta + at, vselect(moves, after.eta, stored.eta));
    return vselect(moves, after.low, stored.low);
}

SHOAL_INLINE void pour_tile(const pouring *given, const shoal_tile *tile, shoal_storage storage)
{
    const shoal_water *water = &given->water;
    const bool has_low = shoal_tile_stores(tile, given->low.field);
    planes cells = {shoal_tile_read(tile, water->bed),
                    shoal_tile_write(tile, water->eta),
                    shoal_tile_write(tile, water->hu),
                    shoal_tile_write(tile, water->hv),
                    shoal_tile_write(tile, given->rain.pending),
                    has_low ? (SHOAL_GLOBAL float *)shoal_tile_write(tile, given->low.field) : NULL,
                    shoal_tile_write(tile, given->rain.fallen)};
    for (int j = 0; j < tile->ny; j++) {
        for (int i = 0; i < tile->nx; i += VLANES) {
            const ptrdiff_t at = j * tile->stride + i;
            const vreal pending = vwhere(vfirst(tile->nx - i), vload(cells.pending + at));
            if (!vbits(is_not_zero(pending))) {
                continue;
            }
            const vreal low = pour_vector(given, &cells, storage, at, pending);
            if (SHOAL_STORES_ON_DEMAND && !cells.low && vbits(is_not_zero(low))) {
                cells.low = shoal_tile_write(tile, given->low.field);
            }
            if (cells.low) {
                vstore(cells.low + at, low);
            }
        }
    }
}

SHOAL_CELL_KERNEL(pour, pouring)
{
    (void)step;
    const pouring own = *given;
    const shoal_storage storage = shoal_storage_of(given->detail, tile);
    const shoal_storage flat = {NULL, 0};
    if (storage.table) {
        pour_tile(&own, tile, storage);
    } else {
        pour_tile(&own, tile, flat);
    }
}

#ifdef SHOAL_DEVICE
SHOAL_DEVICE_KERNEL(limit_step, double)
{
    shoal_tile_limit_step(tile, *given);
}
#endif
