/* The kernels of a scheme, whose source includes this last, having defined FIELDS and change_level.
 *
 * One march down a column does a whole step, with no scratch but what falls from the last level. Lanes, and a device's
 * work-items, are columns side by side, so each load takes neighbouring cells. */
#ifndef COLUMN_MARCH_H
#define COLUMN_MARCH_H

#include "warm.h"

/* Unrolled whole, so that arrays by field can lie in registers. */
#ifdef SHOAL_DEVICE
#define UNROLL_FIELDS SHOAL_UNROLL
#else
#define UNROLL_FIELDS _Pragma("GCC unroll 16")
#endif

/* Lanes past a row's end are cleared, since they could make a clear vector look cloudy. Terms and records have no
 * ghost cells, so whole vectors are stored. The lowest level's vapour is fixed. */
SHOAL_INLINE vreal march_down(const column_scheme *scheme, const shoal_tile *tile, SHOAL_GLOBAL const float **fields,
                              SHOAL_GLOBAL float **terms, ptrdiff_t ground, vmask inside)
{
    SHOAL_GLOBAL const level_air *airs = shoal_array_at(tile, scheme->air);
    vreal falling[FIELDS] = {0};
    for (int level = scheme->levels - 1; level >= 0; level--) {
        const ptrdiff_t at = level * tile->level_stride + ground;
        const level_air air = airs[level];
        vreal q[FIELDS];
        UNROLL_FIELDS
        for (int k = 0; k < FIELDS; k++) {
            q[k] = vwhere(inside, vload(fields[k] + at));
        }
        if (level > 0) {
            condense(q, air);
        }
        change_level(q, falling, scheme, air, shoal_array_at(tile, scheme->cold_air), level);
        q[CLOUD_NUMBER] = vwhere(is_positive(q[CLOUD_MASS]), vsplat(air.droplets));
        UNROLL_FIELDS
        for (int k = 0; k < FIELDS; k++) {
            vstore(terms[k] + at, q[k] - vload(fields[k] + at));
        }
    }
    vreal fallen = vsplat(0);
    UNROLL_FIELDS
    for (int species = RAIN_MASS; species < FIELDS; species += 2) {
        fallen += falling[species];
    }
    return fallen;
}

SHOAL_CELL_KERNEL(change_columns, column_scheme)
{
    (void)step;
    SHOAL_GLOBAL float *rainfall = shoal_tile_write(tile, given->rainfall);
    SHOAL_GLOBAL const float *fields[FIELDS];
    SHOAL_GLOBAL float *terms[FIELDS];
    UNROLL_FIELDS
    for (int k = 0; k < FIELDS; k++) {
        fields[k] = shoal_tile_read(tile, given->fields[k]);
        terms[k] = shoal_tile_write(tile, given->terms[k]);
    }
    for (int j = 0; j < tile->ny; j++) {
        for (int i = 0; i < tile->nx; i += VLANES) {
            const ptrdiff_t ground = j * tile->stride + i;
            const vreal fallen = march_down(given, tile, fields, terms, ground, vfirst(tile->nx - i));
            vstore(rainfall + ground, vload(rainfall + ground) + fallen);
        }
    }
}

/* The vapour pays first, and then all species alike. */
SHOAL_INLINE void make_good(vreal *q)
{
    const vreal zero = vsplat(0);
    vreal owed = zero;
    vreal condensed = zero;
    UNROLL_FIELDS
    for (int species = CLOUD_MASS; species < FIELDS; species += 2) {
        owed += vmin(q[species], zero);
        condensed += vmax(q[species], zero);
    }
    q[VAPOUR] += owed;
    const vreal kept = vmax(1 + vmin(q[VAPOUR], zero) / vmax(condensed, vsplat(TRACE)), zero);
    UNROLL_FIELDS
    for (int k = 0; k < FIELDS; k++) {
        q[k] = kept * vmax(zero, q[k]);
    }
}

SHOAL_INLINE void fill_holes_at(SHOAL_GLOBAL float **fields, ptrdiff_t at, int count)
{
    vreal q[FIELDS];
    vreal least = vsplat(0);
    UNROLL_FIELDS
    for (int k = 0; k < FIELDS; k++) {
        q[k] = vload(fields[k] + at);
        least = vmin(q[k], least);
    }
    if (any_positive(-least)) {
        make_good(q);
        UNROLL_FIELDS
        for (int k = 0; k < FIELDS; k++) {
            vstore_first(fields[k] + at, q[k], count);
        }
    }
}

SHOAL_CELL_KERNEL(fill_holes, column_scheme)
{
    (void)step;
    SHOAL_GLOBAL float *fields[FIELDS];
    UNROLL_FIELDS
    for (int k = 0; k < FIELDS; k++) {
        fields[k] = shoal_tile_write(tile, given->fields[k]);
    }
    for (int level = 0; level < given->levels; level++) {
        for (int j = 0; j < tile->ny; j++) {
            for (int i = 0; i < tile->nx; i += VLANES) {
                fill_holes_at(fields, level * tile->level_stride + j * tile->stride + i, tile->nx - i);
            }
        }
    }
}

#endif
