/* A parent's cells under a nest take the means of the nest's.
 *
 * Where only part of a cell is wet, the mean depth on the mean bed would stand above the sea, and set it moving. So the
 * level is the mean of the wet part, though no higher than the mean depth allows. The water itself is counted in the
 * nest. */
#include "nesting.h"

#include <math.h>
#include <string.h>

enum { SEGMENT = 1024 }; /* the nest's cells along a row at a time; no fewer than the largest ratio */
enum { WET, LEVEL, TOP, DEPTH, EAST, NORTH, SUMS };

static shoal_window cells_over(const shoal_grid *nest, shoal_window under)
{
    const int64_t rows = nest->dimensions == 2 ? nest->ratio : 1;
    return (shoal_window){(under.i - nest->within.i) * nest->ratio, (under.j - nest->within.j) * rows,
                          under.nx * nest->ratio, under.ny * rows};
}

/* Of a cell in the nest's row j, in the mean over a cell of the parent's row. */
static double weight_of(const shoal_grid *nest, int64_t j, int64_t parents_row)
{
    return nest->area[j] / nest->parent->area[parents_row];
}

static ptrdiff_t place_in(const shoal_tile *tile, shoal_window under)
{
    return (under.j - tile->j) * tile->stride + under.i - tile->i;
}

/* Of a field as writers see it, in a segment of one of the parent's rows. They are taken about the first cell's value,
 * so that a uniform field keeps its bits. */
static void take_means(const shoal_grid *nest, const shoal_field *field, bool viewed, shoal_window under, double *means)
{
    const shoal_window fine = cells_over(nest, under);
    double values[SEGMENT];
    double first[SEGMENT] = {0};
    memset(means, 0, (size_t)under.nx * sizeof *means);
    for (int64_t j = 0; j < fine.ny; j++) {
        const double weight = weight_of(nest, fine.j + j, under.j);
        (viewed ? shoal_field_view : shoal_field_get)(nest, field, 0, (shoal_window){fine.i, fine.j + j, fine.nx, 1},
                                                      values);
        for (int64_t i = 0; i < under.nx; i++) {
            first[i] = j ? first[i] : values[i * nest->ratio];
            for (int k = 0; k < nest->ratio; k++) {
                means[i] += weight * (values[i * nest->ratio + k] - first[i]);
            }
        }
    }
    for (int64_t i = 0; i < under.nx; i++) {
        means[i] += first[i];
    }
}

static void merge_bed(const nesting *state, const shoal_grid *nest, const shoal_tile *tile, shoal_window under)
{
    float *bed = (float *)shoal_tile_write(tile, state->water->bed) + place_in(tile, under);
    float *bed_initial = (float *)shoal_tile_write(tile, state->water->bed_initial) + place_in(tile, under);
    double now[SEGMENT];
    double before[SEGMENT];
    take_means(nest, state->water->bed, true, under, now);
    take_means(nest, state->water->bed_initial, true, under, before);
    for (int64_t i = 0; i < under.nx; i++) {
        bed[i] = (float)now[i];
        bed_initial[i] = (float)before[i] == bed[i] ? NAN : (float)before[i];
    }
}

/* Down each of the nest's columns. Levels count from the sea's, so that rest gives exact zeros. */
static void sum_columns(const nesting *state, const shoal_grid *nest, shoal_window under, float sums[SUMS][SEGMENT])
{
    const shoal_window fine = cells_over(nest, under);
    const float sea = state->water->sea_level;
    float cells[OTHERS][SEGMENT];
    for (int k = 0; k < SUMS; k++) {
        memset(sums[k], 0, (size_t)fine.nx * sizeof **sums);
    }
    for (int64_t j = fine.j; j < fine.j + fine.ny; j++) {
        const float weight = (float)weight_of(nest, j, under.j);
        for (int f = 0; f < OTHERS; f++) {
            shoal_field_get_elements(nest, state->fields[f], 0, (shoal_window){fine.i, j, fine.nx, 1}, cells[f],
                                     SEGMENT);
        }
#pragma omp simd
        for (int64_t i = 0; i < fine.nx; i++) {
            const float h = cells[ETA][i] - cells[BED][i];
            const float level = cells[ETA][i] - sea;
            const float ground = cells[BED][i] - sea;
            const float wet = h > 0 ? weight : 0;
            sums[WET][i] += wet;
            sums[LEVEL][i] += wet * level;
            sums[TOP][i] += weight * (h > 0 ? level : ground);
            sums[DEPTH][i] += wet * h;
            sums[EAST][i] += wet * cells[HU][i];
            sums[NORTH][i] += wet * cells[HV][i];
        }
    }
}

static void merge_water(const nesting *state, const shoal_grid *nest, const shoal_tile *tile, shoal_window under)
{
    const shoal_water *water = state->water;
    const ptrdiff_t first = place_in(tile, under);
    const float *bed = (const float *)shoal_tile_read(tile, water->bed) + first;
    float *eta = (float *)shoal_tile_write(tile, water->eta) + first;
    float *hu = (float *)shoal_tile_write(tile, water->hu) + first;
    float *hv = (float *)shoal_tile_write(tile, water->hv) + first;
    float sums[SUMS][SEGMENT];
    sum_columns(state, nest, under, sums);
    for (int64_t i = 0; i < under.nx; i++) {
        float mean[SUMS] = {0};
        for (int64_t column = i * nest->ratio; column < (i + 1) * nest->ratio; column++) {
            for (int k = 0; k < SUMS; k++) {
                mean[k] += sums[k][column];
            }
        }
        const float level = mean[WET] > 0 ? mean[LEVEL] / mean[WET] : INFINITY;
        eta[i] = water->sea_level + (level < mean[TOP] || mean[WET] > 0.9999F ? level : mean[TOP]);
        if (mean[WET] == 0 || eta[i] <= bed[i]) { /* in the one form of dry cells */
            eta[i] = water->sea_level <= bed[i] ? water->sea_level : bed[i] - (float)water->shore_is_wall;
        }
        const float h = eta[i] - bed[i];
        const float kept = h <= water->dry_depth ? 0 : h < mean[DEPTH] ? h / mean[DEPTH] : 1;
        hu[i] = kept > 0 ? kept * mean[EAST] : 0;
        hv[i] = kept > 0 ? kept * mean[NORTH] : 0;
    }
    for (int f = OTHERS; f < state->field_count; f++) {
        double means[SEGMENT];
        take_means(nest, state->fields[f], false, under, means);
        for (int64_t i = 0; i < under.nx; i++) {
            shoal_field_set_element(state->fields[f], shoal_tile_write(tile, state->fields[f]), first + i, means[i]);
        }
    }
}

typedef void merger(const nesting *state, const shoal_grid *nest, const shoal_tile *tile, shoal_window under);

static void merge_all(const nesting *state, const shoal_grid *nest, const shoal_tile *tile, merger *merge)
{
    const shoal_window under = shoal_window_overlap(nest->within, shoal_tile_cells(tile));
    for (int64_t j = 0; j < under.ny; j++) {
        for (int64_t i = 0; i < under.nx; i += SEGMENT / nest->ratio) {
            merge(state, nest, tile, shoal_window_part(under, i, j, SEGMENT / nest->ratio, 1));
        }
    }
}

void means_of_bed(const nesting *state, const shoal_grid *nest, const shoal_tile *tile)
{
    merge_all(state, nest, tile, merge_bed);
}

/* The mean of rest is rest, so that is not worked out. */
void means_of_water(const nesting *state, const shoal_grid *nest, const shoal_tile *tile)
{
    const shoal_window under = shoal_window_overlap(nest->within, shoal_tile_cells(tile));
    if (under.nx > 0 && under.ny > 0 &&
        !(shoal_grid_at_rest(tile->grid, under) && shoal_grid_at_rest(nest, cells_over(nest, under)))) {
        merge_all(state, nest, tile, merge_water);
    }
}
