/* A float field with a remainder has the value field + remainder, and is itself the float nearest to that. Small
 * changes to a large value then add up, as in Kahan's compensated summation, where they would be rounded away. Values
 * below `from` have no remainder, so tiles without large ones store none.
 *
 * Code that knows nothing of the remainder is off by no more than the float's last place. These calls are for
 * [the tile's callback], on a device too; `at` is a cell's index, and `cell` points to the field's own float there. */
#ifndef SHOAL_REMAINDER_H
#define SHOAL_REMAINDER_H

#include <math.h>
#include <shoal/component.h>
#include <shoal/doubles.h>

/* NULL while it is 0 in all the tile. */
SHOAL_INLINE SHOAL_GLOBAL const float *shoal_remainder_read(shoal_remainder remainder, const shoal_tile *tile)
{
    if (!shoal_tile_stores(tile, remainder.field)) {
        return NULL;
    }
    return (SHOAL_GLOBAL const float *)shoal_tile_read(tile, remainder.field);
}

SHOAL_INLINE double shoal_remainder_join(shoal_remainder remainder, const shoal_tile *tile, ptrdiff_t at, float cell)
{
    return fabsf(cell) < remainder.from
               ? shoal_widen(cell)
               : shoal_plus(shoal_widen(cell),
                            shoal_widen(((SHOAL_GLOBAL const float *)shoal_tile_read(tile, remainder.field))[at]));
}

/* What the nearest float leaves over of a value. */
SHOAL_INLINE float shoal_remainder_of(shoal_remainder remainder, double value)
{
    const float nearest = shoal_narrow(value);
    return fabsf(nearest) < remainder.from ? 0 : shoal_narrow(shoal_plus(value, shoal_widen(-nearest)));
}

SHOAL_INLINE void shoal_remainder_split(shoal_remainder remainder, const shoal_tile *tile, ptrdiff_t at,
                                        SHOAL_GLOBAL float *cell, double value)
{
    const bool was_large = !(fabsf(*cell) < remainder.from);
    *cell = shoal_narrow(value);
    const bool is_large = !(fabsf(*cell) < remainder.from);
    if ((is_large && SHOAL_STORES_ON_DEMAND) || ((was_large || is_large) && shoal_tile_stores(tile, remainder.field))) {
        ((SHOAL_GLOBAL float *)shoal_tile_write(tile, remainder.field))[at] = shoal_remainder_of(remainder, value);
    }
}

#endif
