/* The mean of the water in a nest's cells, for each of its parent's.
 *
 * Where only part of a cell is wet, the mean depth on the mean bed would stand above the sea, and set it moving. So the
 * level is the mean of the wet part, though no higher than the mean depth allows. The water itself is counted in the
 * nest. */
#include "nesting.h"

#include <shoal/vector.h>
#include <string.h>

enum { WET, LEVEL, TOP, DEPTH, EAST, NORTH, SUMS };

typedef float sum_rows[SUMS][SEGMENT + 2 * SHOAL_ALIGNMENT];

/* Adds the cells of one row that lie in a tile to their columns' sums. Levels count from the sea's, so that rest gives
 * exact zeros. */
static void add_row(const shoal_water *water, const shoal_tile *tile, shoal_window row, float weight, sum_rows sums,
                    int64_t column)
{
    const ptrdiff_t first = place_in(tile, row);
    const float *bed = (const float *)shoal_tile_read(tile, water->bed) + first;
    const float *eta = (const float *)shoal_tile_read(tile, water->eta) + first;
    const float *hu = (const float *)shoal_tile_read(tile, water->hu) + first;
    const float *hv = (const float *)shoal_tile_read(tile, water->hv) + first;
    const vreal zero = vsplat(0);
    const vreal sea = vsplat(water->sea_level);
    for (int i = 0; i < row.nx; i += VLANES) {
        const vmask inside = vfirst(row.nx - i < VLANES ? (int)row.nx - i : VLANES);
        const vreal h = vload(eta + i) - vload(bed + i);
        const vmask wet = vand(inside, vless(zero, h));
        const vreal terms[SUMS] = {[WET] = vselect(wet, vsplat(1), zero),
                                   [LEVEL] = vselect(wet, vload(eta + i) - sea, zero),
                                   [TOP] = vselect(inside, vmax(vload(eta + i), vload(bed + i)) - sea, zero),
                                   [DEPTH] = vselect(wet, h, zero),
                                   [EAST] = vselect(wet, vload(hu + i), zero),
                                   [NORTH] = vselect(wet, vload(hv + i), zero)};
#pragma GCC unroll 6
        for (int k = 0; k < SUMS; k++) {
            vstore(sums[k] + column + i, vload(sums[k] + column + i) + weight * terms[k]);
        }
    }
}

static void sum_columns(const shoal_water *water, const shoal_grid *nest, shoal_window under, sum_rows sums)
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
            add_row(water, tile, part, (float)weight_of(nest, row.j, under.j), sums, i);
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

/* The ratios that leave the most cells get loops of their own. */
static void take_means(const shoal_water *water, const shoal_grid *nest, shoal_window under, sum_rows means)
{
    sum_rows columns;
    sum_columns(water, nest, under, columns);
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

void SHOAL_KERNEL(merge_water)(const nesting *state, const shoal_grid *nest, const shoal_tile *tile, shoal_window under)
{
    const shoal_water *water = state->water;
    const ptrdiff_t first = place_in(tile, under);
    const float *beds = (const float *)shoal_tile_read(tile, water->bed) + first;
    float *etas = (float *)shoal_tile_write(tile, water->eta) + first;
    float *hu = (float *)shoal_tile_write(tile, water->hu) + first;
    float *hv = (float *)shoal_tile_write(tile, water->hv) + first;
    const vreal zero = vsplat(0);
    const vreal sea = vsplat(water->sea_level);
    sum_rows means;
    take_means(water, nest, under, means);
    for (int i = 0; i < under.nx; i += VLANES) {
        const vreal bed = vload(beds + i);
        const vreal wet = vload(means[WET] + i);
        const vreal level = vload(means[LEVEL] + i) / wet;
        const vreal top = vload(means[TOP] + i);
        const vreal depth = vload(means[DEPTH] + i);
        const vreal surface = sea + vselect(vor(vless(level, top), vless(vsplat(0.9999F), wet)), level, top);
        /* Dry cells have one form, which is at rest if it can be. */
        const vreal eta = vselect(vand(vless(zero, wet), vless(bed, surface)), surface,
                                  vselect(vless(bed, sea), bed - (float)water->shore_is_wall, sea));
        const vmask moves = vless(vsplat(water->dry_depth), eta - bed);
        const vreal kept = vmin((eta - bed) / depth, vsplat(1));
        vstore_first(etas + i, eta, (int)under.nx - i);
        vstore_first(hu + i, vselect(moves, kept * vload(means[EAST] + i), zero), (int)under.nx - i);
        vstore_first(hv + i, vselect(moves, kept * vload(means[NORTH] + i), zero), (int)under.nx - i);
    }
}
