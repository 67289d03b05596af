/* Restriction by area-weighted means. The water has its own rule, in restrict_water.c. */
#include "restrict.h"

#include "cells.h"

#include <math.h>
#include <string.h>

/* The means of a field, as stored or as its view shows it, in a segment of one of the parent's rows. They sum the
 * differences from the first fine cell, so that a uniform field keeps its bits. */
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

static void restrict_bed_segment(const nesting *state, const shoal_grid *nest, const shoal_tile *tile,
                                 shoal_window under)
{
    float *bed = (float *)shoal_tile_write(tile, state->water->bed) + place_in(tile, under);
    float *bed_initial = (float *)shoal_tile_write(tile, state->water->bed_initial) + place_in(tile, under);
    double now[SEGMENT];
    double before[SEGMENT];
    take_means(nest, state->water->bed, true, under, now);
    take_means(nest, state->water->bed_initial, true, under, before);
    for (int64_t i = 0; i < under.nx; i++) {
        if (!isnan(now[i])) { /* or else it is inactive in both grids */
            bed[i] = (float)now[i];
            bed_initial[i] = (float)before[i] == bed[i] ? NAN : (float)before[i];
        }
    }
}

/* Under `subgrid`, a cell that a crest parts takes the level of one of the nest's. */
static void take_proxies(const nesting *state, const shoal_grid *nest, const shoal_tile *tile, shoal_window under)
{
    const shoal_water *water = state->water;
    const shoal_window fine = cells_over(nest, under);
    for (int64_t i = 0; i < under.nx; i++) {
        const ptrdiff_t at = place_in(tile, under) + i;
        const int proxy = (int)((const float *)shoal_tile_read(tile, state->proxy))[at] - 1;
        if (proxy < 0) {
            continue;
        }
        const shoal_window cell = {fine.i + i * nest->ratio + proxy % nest->ratio, fine.j + proxy / nest->ratio, 1, 1};
        const float bed = ((const float *)shoal_tile_read(tile, water->bed))[at];
        double level = 0;
        double ground = 0;
        shoal_field_get(nest, water->eta, 0, cell, &level);
        shoal_field_get(nest, water->bed, 0, cell, &ground);
        const bool is_wet = level - ground > water->dry_depth && level > bed;
        const double dry = bed < water->sea_level ? bed - (float)water->shore_is_wall : water->sea_level;
        set_cell(tile, water->eta, shoal_tile_write(tile, water->eta), at, is_wet ? level : dry);
        if (!is_wet) {
            ((float *)shoal_tile_write(tile, water->hu))[at] = ((float *)shoal_tile_write(tile, water->hv))[at] = 0;
        }
    }
}

static void restrict_evolving_segment(const nesting *state, const shoal_grid *nest, const shoal_tile *tile,
                                      shoal_window under)
{
    const ptrdiff_t first = place_in(tile, under);
    state->restrict_water(state->water, nest, tile, under);
    if (state->proxy && shoal_tile_stores(tile, state->proxy)) {
        take_proxies(state, nest, tile, under);
    }
    for (int f = OTHERS; f < state->field_count && state->fields[f] != state->fullness; f++) {
        double means[SEGMENT];
        take_means(nest, state->fields[f], false, under, means);
        for (int64_t i = 0; i < under.nx; i++) {
            set_cell(tile, state->fields[f], shoal_tile_write(tile, state->fields[f]), first + i, means[i]);
        }
    }
}

typedef void segment_restriction(const nesting *state, const shoal_grid *nest, const shoal_tile *tile,
                                 shoal_window under);

static void restrict_segments(const nesting *state, const shoal_grid *nest, const shoal_tile *tile,
                              segment_restriction *apply)
{
    const shoal_window under = shoal_window_overlap(nest->within, shoal_tile_cells(tile));
    for (int64_t j = 0; j < under.ny; j++) {
        for (int64_t i = 0; i < under.nx; i += SEGMENT / nest->ratio) {
            apply(state, nest, tile, shoal_window_part(under, i, j, SEGMENT / nest->ratio, 1));
        }
    }
}

void restrict_bed(const nesting *state, const shoal_grid *nest, const shoal_tile *tile)
{
    restrict_segments(state, nest, tile, restrict_bed_segment);
}

/* Skipped where both grids are at rest, since the means would be at rest too. */
void restrict_evolving(const nesting *state, const shoal_grid *nest, const shoal_tile *tile)
{
    const shoal_window under = shoal_window_overlap(nest->within, shoal_tile_cells(tile));
    if (under.nx > 0 && under.ny > 0 &&
        !(shoal_grid_at_rest(tile->grid, under) && shoal_grid_at_rest(nest, cells_over(nest, under)))) {
        restrict_segments(state, nest, tile, restrict_evolving_segment);
    }
}
