/* The water that a cell holds, where the relief within it is known: on a grid that `subgrid` solves. There the bed is
 * the cell's lowest point, and the height eta - bed is more than the mean depth, which is the volume over the area.
 *
 * The bed's detail, water->bed->detail, is then a field of tables, and otherwise NULL. A kernel must be given it.
 * The wet share of a cell grows in steps at a few heights, the knots. A table of zeros is that of a flat cell.
 *
 * These calls are for [the tile's callback] that declares the bed, on a device too, and work on any grid. `at` is a
 * cell's index, and no height is negative. */
#ifndef SHOAL_STORAGE_H
#define SHOAL_STORAGE_H

#include <shoal/component.h>
#include <shoal/vector.h>

/* The field's levels. Level 0 has the wet share at the bed, less 1. For the other knots k, level k has the share that
 * is gained there, and level SHOAL_KNOTS - 1 + k its height. */
enum { SHOAL_KNOTS = 4, SHOAL_STORAGE_LEVELS = 2 * SHOAL_KNOTS - 1 };

typedef struct {
    SHOAL_GLOBAL const float *table; /* NULL if all the tile's cells are flat */
    ptrdiff_t level_stride;
} shoal_storage;

SHOAL_INLINE shoal_storage shoal_storage_of(const shoal_field *detail, const shoal_tile *tile)
{
    const bool stored = detail && shoal_tile_stores(tile, detail);
    const shoal_storage storage = {stored ? (SHOAL_GLOBAL const float *)shoal_tile_read(tile, detail) : NULL,
                                   tile->level_stride};
    return storage;
}

#ifndef SHOAL_NO_DOUBLES
SHOAL_INLINE double shoal_storage_knot(shoal_storage storage, ptrdiff_t at, int k)
{
    return k ? storage.table[(SHOAL_KNOTS - 1 + k) * storage.level_stride + at] : 0;
}

SHOAL_INLINE double shoal_storage_share(shoal_storage storage, ptrdiff_t at, int k)
{
    return k ? storage.table[k * storage.level_stride + at] : 1 + storage.table[at];
}

/* The mean depth under a surface at this height above the bed. */
SHOAL_INLINE double shoal_storage_depth(shoal_storage storage, ptrdiff_t at, double height)
{
    double depth = storage.table ? 0 : height;
    for (int k = 0; storage.table && k < SHOAL_KNOTS; k++) {
        const double above = height - shoal_storage_knot(storage, at, k);
        depth += above > 0 ? shoal_storage_share(storage, at, k) * above : 0;
    }
    return depth;
}

/* The mean depth that a cell gains if its surface rises from a height by so much, to no lower than the bed. No two
 * depths are subtracted, so a flat cell gains the same bits whether or not its tile has tables. */
SHOAL_INLINE double shoal_storage_gain(shoal_storage storage, ptrdiff_t at, double height, double rise)
{
    double gain = storage.table ? 0 : rise;
    for (int k = 0; storage.table && k < SHOAL_KNOTS; k++) {
        const double above = height - shoal_storage_knot(storage, at, k);
        const double covered = above > 0 ? (rise > -above ? rise : -above) : above + rise > 0 ? above + rise : 0;
        gain += shoal_storage_share(storage, at, k) * covered;
    }
    return gain;
}

/* The reverse: how far the surface rises if the cell gains a mean depth. A loss of more than it has ends below the bed.
 */
SHOAL_INLINE double shoal_storage_rise(shoal_storage storage, ptrdiff_t at, double height, double gain)
{
    if (!storage.table || gain == 0) {
        return gain;
    }
    double gap = shoal_storage_depth(storage, at, height); /* by which the depth is above a piece's straight line */
    double wet = 0;
    double rise = INFINITY;
    for (int k = 0; k < SHOAL_KNOTS; k++) {
        wet += shoal_storage_share(storage, at, k);
        gap -= shoal_storage_share(storage, at, k) * (height - shoal_storage_knot(storage, at, k));
        rise = (gap + gain) / wet < rise ? (gap + gain) / wet : rise;
    }
    return rise;
}
#endif

typedef struct {
    vreal depth; /* the mean */
    vreal wet;   /* the share of the area */
} shoal_holding;

/* What a vector of cells holds under surfaces at these heights. */
SHOAL_INLINE shoal_holding shoal_storage_hold(shoal_storage storage, ptrdiff_t at, vreal height)
{
    shoal_holding held = {height, vsplat(1)};
    if (!storage.table) {
        return held;
    }
    held.wet = 1 + vload(storage.table + at);
    held.depth = held.wet * height;
    SHOAL_UNROLL
    for (int k = 1; k < SHOAL_KNOTS; k++) {
        const vreal above = height - vload(storage.table + (SHOAL_KNOTS - 1 + k) * storage.level_stride + at);
        const vreal share = vwhere(vless(vsplat(0), above), vload(storage.table + k * storage.level_stride + at));
        held.depth = vfma(share, above, held.depth);
        held.wet += share;
    }
    return held;
}

#endif
