/* Restriction of the water: the mean over a nest's cells, for each of its parent's.
 *
 * Where only part of a cell is wet, the mean depth on the mean bed would stand above the sea, and set it moving. So the
 * level is the mean of the wet part, though no higher than the mean depth allows. The water itself is counted in the
 * nest. */
#include "restrict_water.h"

#include <math.h>
#include <shoal/detail/levels.h>

enum { WET, LEVEL, TOP, DEPTH, EAST, NORTH, SUMS };

/* A vector of the nest's cells. */
typedef struct {
    vreal bed, eta, low, hu, hv;
} fine_cells;

/* The datum from which the levels over a parent's cell are summed. Usually that is the sea level, so that rest gives
 * exact zeros. High above or below 0, where sums of floats would lose a film, it is the cell's surface. */
SHOAL_INLINE float datum_of(const restriction *given, float eta, float bed)
{
    const float surface = eta > bed ? eta : bed;
    return fabsf(surface) < given->low.from ? given->water.sea_level : surface;
}

SHOAL_INLINE void find_terms(fine_cells cells, vreal datum, vmask inside, vreal terms[SUMS])
{
    const vreal h = (cells.eta - cells.bed) + cells.low;
    const vreal level = (cells.eta - datum) + cells.low;
    const vmask wet = vand(inside, vless(vsplat(0), h));
    terms[WET] = vwhere(wet, vsplat(1));
    terms[LEVEL] = vwhere(wet, level);
    terms[TOP] = vwhere(inside, vmax(level, cells.bed - datum));
    terms[DEPTH] = vwhere(wet, h);
    terms[EAST] = vwhere(wet, cells.hu);
    terms[NORTH] = vwhere(wet, cells.hv);
}

/* A row of the parent's cells, from `first` in its tile. */
typedef struct {
    const shoal_tile *tile;
    ptrdiff_t first;
    SHOAL_GLOBAL const float *bed;
    SHOAL_GLOBAL float *eta, *hu, *hv;
} coarse_row;

SHOAL_INLINE coarse_row row_from(const shoal_water *water, const shoal_tile *tile, ptrdiff_t first)
{
    return (coarse_row){tile,
                        first,
                        (SHOAL_GLOBAL const float *)shoal_tile_read(tile, water->bed) + first,
                        (SHOAL_GLOBAL float *)shoal_tile_write(tile, water->eta) + first,
                        (SHOAL_GLOBAL float *)shoal_tile_write(tile, water->hu) + first,
                        (SHOAL_GLOBAL float *)shoal_tile_write(tile, water->hv) + first};
}

/* A dry cell's eta is the sea level if that is below its bed, so that its tile can sleep. */
SHOAL_INLINE vreal dry_level(const shoal_water *water, vreal bed)
{
    const vreal sea = vsplat(water->sea_level);
    return vselect(vless(bed, sea), bed - (float)water->shore_is_wall, sea);
}

/* Of `count` cells from i on, or of a vector's worth. */
SHOAL_INLINE void set_means(const restriction *given, const coarse_row *row, int i, int count, vreal datum,
                            const vreal means[SUMS])
{
    const vreal zero = vsplat(0);
    const vreal bed = vload(row->bed + i);
    const vreal level = means[LEVEL] / means[WET];
    const vreal height = vselect(vor(vless(level, means[TOP]), vless(vsplat(0.9999F), means[WET])), level, means[TOP]);
    const vreal surface = datum + height;
    const vmask is_high = vnot(vless(vmin(vabs(surface), vabs(datum)), vsplat(given->low.from)));
    const vreal left_over = vwhere(is_high, height - (surface - datum));
    const vreal h = (surface - bed) + left_over;
    const vmask holds_water = vand(vless(zero, means[WET]), vless(zero, h));
    const vmask moves = vand(holds_water, vless(vsplat(given->water.dry_depth), h));
    const vreal kept = vmin(h / means[DEPTH], vsplat(1));
    vstore_first(row->eta + i, vselect(holds_water, surface, dry_level(&given->water, bed)), count);
    shoal_store_remainder(given->low.field, row->tile, row->first + i, vwhere(holds_water, left_over), count);
    vstore_first(row->hu + i, vwhere(moves, kept * means[EAST]), count);
    vstore_first(row->hv + i, vwhere(moves, kept * means[NORTH]), count);
}

/* Under `subgrid`, a cell that a crest parts takes the level of one of the nest's. This counts which, row by row; or
 * gives -1. */
SHOAL_INLINE int proxy_of(const restriction *given, const coarse_row *row, int i)
{
    return (int)((SHOAL_GLOBAL const float *)shoal_tile_read(row->tile, given->proxy))[row->first + i] - 1;
}

/* It is the first of `cells`. */
SHOAL_INLINE void take_proxy(const restriction *given, const coarse_row *row, int i, fine_cells cells)
{
    const vreal bed = vsplat(row->bed[i]);
    const vmask is_wet = vand(vless(vsplat(given->water.dry_depth), (cells.eta - cells.bed) + cells.low),
                              vless(vsplat(0), (cells.eta - bed) + cells.low));
    vstore_first(row->eta + i, vselect(is_wet, cells.eta, dry_level(&given->water, bed)), 1);
    shoal_store_remainder(given->low.field, row->tile, row->first + i, vwhere(is_wet, cells.low), 1);
    if (!(vbits(is_wet) & 1)) {
        row->hu[i] = row->hv[i] = 0;
    }
}

/* Both the device and the host sum each of the nest's columns first, and then across them. */
#ifdef SHOAL_DEVICE

SHOAL_INLINE fine_cells fine_cell_at(const restriction *given, const shoal_tile *tile, int i, int j)
{
    return (fine_cells){shoal_other_float(tile, given->nest, given->water.bed, i, j),
                        shoal_other_float(tile, given->nest, given->water.eta, i, j),
                        shoal_other_float(tile, given->nest, given->low.field, i, j),
                        shoal_other_float(tile, given->nest, given->water.hu, i, j),
                        shoal_other_float(tile, given->nest, given->water.hv, i, j)};
}

/* An item is one of the parent's cells under the nest. */
SHOAL_DEVICE_KERNEL(restrict_water, restriction)
{
    const shoal_device_tile cell = shoal_awake_cell(tile, given->within.i + i, given->within.j + j);
    if (!cell.shown.nx) {
        return;
    }
    __global const float *weights = shoal_array_at(tile, given->weights);
    const coarse_row row = row_from(&given->water, &cell.shown, 0);
    const float datum = datum_of(given, *row.eta, *row.bed);
    const int rows = tile->grid->dimensions == 2 ? given->ratio : 1;
    float means[SUMS] = {0};
    for (int column = i * given->ratio; column < (i + 1) * given->ratio; column++) {
        float sums[SUMS] = {0};
        for (int fine_row = j * rows; fine_row < (j + 1) * rows; fine_row++) {
            float terms[SUMS];
            find_terms(fine_cell_at(given, tile, column, fine_row), datum, true, terms);
            SHOAL_UNROLL
            for (int k = 0; k < SUMS; k++) {
                sums[k] += weights[fine_row] * terms[k];
            }
        }
        SHOAL_UNROLL
        for (int k = 0; k < SUMS; k++) {
            means[k] += sums[k];
        }
    }
    set_means(given, &row, 0, 1, datum, means);
    const int proxy = given->proxy && shoal_tile_stores(tile, given->proxy) ? proxy_of(given, &row, 0) : -1;
    if (proxy >= 0) {
        take_proxy(given, &row, 0,
                   fine_cell_at(given, tile, i * given->ratio + proxy % given->ratio, j * rows + proxy / given->ratio));
    }
}

#else

#include "cells.h"

#include <string.h>

typedef float sum_rows[SUMS][SEGMENT + 2 * SHOAL_ALIGNMENT];

/* Those of a segment. */
typedef struct {
    float parents[SEGMENT + 2 * SHOAL_ALIGNMENT];
    float columns[SEGMENT + 2 * SHOAL_ALIGNMENT]; /* the same, by the nest's cells */
    bool high;                                    /* some are not the sea level */
} datums;

static void choose_datums(const restriction *given, const coarse_row *row, int count, datums *from)
{
    const int ratio = given->ratio;
    from->high = false;
    for (int i = 0; i < count; i++) {
        from->parents[i] = datum_of(given, row->eta[i], row->bed[i]);
        from->high |= from->parents[i] != given->water.sea_level;
    }
    vstore(from->parents + count, vsplat(0));
    for (int i = 0; from->high && i < count; i++) {
        for (int k = 0; k < ratio; k++) {
            from->columns[i * ratio + k] = from->parents[i];
        }
    }
    vstore(from->columns + (ptrdiff_t)count * ratio, vsplat(0));
}

/* The nest's cells from a place in one of its tiles. */
typedef struct {
    const float *bed, *eta, *low, *hu, *hv;
} fine_row;

SHOAL_INLINE fine_row fine_row_from(const shoal_water *water, const shoal_tile *tile, shoal_window cells)
{
    const ptrdiff_t first = place_in(tile, cells);
    const float *low = shoal_remainder_read(water->eta->remainder, tile);
    return (fine_row){(const float *)shoal_tile_read(tile, water->bed) + first,
                      (const float *)shoal_tile_read(tile, water->eta) + first, low ? low + first : NULL,
                      (const float *)shoal_tile_read(tile, water->hu) + first,
                      (const float *)shoal_tile_read(tile, water->hv) + first};
}

SHOAL_INLINE fine_cells load_fine(fine_row row, int i)
{
    return (fine_cells){vload(row.bed + i), vload(row.eta + i), row.low ? vload(row.low + i) : vsplat(0),
                        vload(row.hu + i), vload(row.hv + i)};
}

/* Adds the cells of one row that lie in a tile to their columns' sums. */
static void add_row(const shoal_water *water, const shoal_tile *tile, shoal_window row, float weight,
                    const datums *from, sum_rows sums, int64_t column)
{
    const fine_row cells = fine_row_from(water, tile, row);
    const vreal sea = vsplat(water->sea_level);
    for (int i = 0; i < row.nx; i += VLANES) {
        vreal terms[SUMS];
        find_terms(load_fine(cells, i), from->high ? vload(from->columns + column + i) : sea, vfirst((int)row.nx - i),
                   terms);
#pragma GCC unroll 6
        for (int k = 0; k < SUMS; k++) {
            vstore(sums[k] + column + i, vload(sums[k] + column + i) + weight * terms[k]);
        }
    }
}

static void sum_columns(const shoal_water *water, const shoal_grid *nest, shoal_window under, const datums *from,
                        sum_rows sums)
{
    const shoal_window fine = cells_over(nest, under);
    for (int k = 0; k < SUMS; k++) {
        memset(sums[k], 0, ((size_t)fine.nx + (size_t)2 * SHOAL_ALIGNMENT) * sizeof **sums);
    }
    for (int64_t j = 0; j < fine.ny; j++) {
        const shoal_window row = shoal_window_part(fine, 0, j, fine.nx, 1);
        for (int64_t i = 0; i < row.nx;) {
            const shoal_tile *tile = shoal_grid_tile_at(nest, row.i + i, row.j);
            const shoal_window part = shoal_window_overlap(row, shoal_tile_cells(tile));
            add_row(water, tile, part, (float)weight_of(nest, row.j, under.j), from, sums, i);
            i += part.nx;
        }
    }
}

SHOAL_INLINE void sum_across(const float *columns, int count, ptrdiff_t ratio, float *sums)
{
#pragma omp simd
    for (int i = 0; i < count; i++) {
        float sum = columns[i * ratio];
#pragma GCC unroll 4
        for (int k = 1; k < ratio; k++) {
            sum += columns[i * ratio + k];
        }
        sums[i] = sum;
    }
    vstore(sums + count, vsplat(0));
}

/* Ratios 2 and 3 have the most coarse cells to set, and are compiled as loops of their own. */
static void take_means(const shoal_water *water, const shoal_grid *nest, shoal_window under, const datums *from,
                       sum_rows means)
{
    sum_rows columns;
    sum_columns(water, nest, under, from, columns);
    for (int k = 0; k < SUMS; k++) {
        if (nest->ratio == 2) {
            sum_across(columns[k], (int)under.nx, 2, means[k]);
        } else if (nest->ratio == 3) {
            sum_across(columns[k], (int)under.nx, 3, means[k]);
        } else {
            sum_across(columns[k], (int)under.nx, nest->ratio, means[k]);
        }
    }
}

static void take_proxies(const restriction *given, const shoal_grid *nest, const coarse_row *row, shoal_window under)
{
    const shoal_window fine = cells_over(nest, under);
    for (int i = 0; i < under.nx; i++) {
        const int proxy = proxy_of(given, row, i);
        if (proxy >= 0) {
            const shoal_window cell = {fine.i + (int64_t)i * nest->ratio + proxy % nest->ratio,
                                       fine.j + proxy / nest->ratio, 1, 1};
            take_proxy(given, row, i,
                       load_fine(fine_row_from(&given->water, shoal_grid_tile_at(nest, cell.i, cell.j), cell), 0));
        }
    }
}

void SHOAL_KERNEL(restrict_water)(const restriction *given, const shoal_grid *nest, const shoal_tile *tile,
                                  shoal_window under)
{
    const restriction own = *given;
    const coarse_row row = row_from(&own.water, tile, place_in(tile, under));
    datums from;
    sum_rows means;
    choose_datums(&own, &row, (int)under.nx, &from);
    take_means(&given->water, nest, under, &from, means);
    for (int i = 0; i < under.nx; i += VLANES) {
        vreal cells[SUMS];
        SHOAL_UNROLL
        for (int k = 0; k < SUMS; k++) {
            cells[k] = vload(means[k] + i);
        }
        set_means(&own, &row, i, (int)under.nx - i, vload(from.parents + i), cells);
    }
    if (own.proxy && shoal_tile_stores(tile, own.proxy)) {
        take_proxies(given, nest, &row, under);
    }
}

#endif
