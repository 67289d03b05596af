/* Restriction by area-weighted means. The water has its own rule, in restrict_water.c. */
#include "cells.h"
#include "state.h"

#include <math.h>
#include <shoal/subgrid.h>
#include <string.h>

SHOAL_EXPORT shoal_tile_callback nesting_restrict_initial, nesting_restrict_others, nesting_restrict,
    nesting_launch_restrict;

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

static restriction restriction_of(const nesting *state, const shoal_grid *nest)
{
    return (restriction){*state->water, state->water->eta->remainder,           state->proxy, nest->within,
                         nest->ratio,   state->interfaces[nest->index].weights, {0}};
}

static void restrict_water_segment(const nesting *state, const shoal_grid *nest, const shoal_tile *tile,
                                   shoal_window under)
{
    const restriction given = restriction_of(state, nest);
    state->restrict_water(&given, nest, tile, under);
}

static void restrict_others_segment(const nesting *state, const shoal_grid *nest, const shoal_tile *tile,
                                    shoal_window under)
{
    const ptrdiff_t first = place_in(tile, under);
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

/* Where both grids are at rest, the means would be at rest too. */
static bool needs_means(const shoal_grid *nest, const shoal_tile *tile)
{
    const shoal_window under = shoal_window_overlap(nest->within, shoal_tile_cells(tile));
    return under.nx > 0 && under.ny > 0 &&
           !(shoal_grid_at_rest(tile->grid, under) && shoal_grid_at_rest(nest, cells_over(nest, under)));
}

/* After set-up, and after a host's write to a nest. The bed of a grid that `subgrid` solves is no mean. */
shoal_status nesting_restrict_initial(shoal_instance *self, const shoal_tile *tile, const shoal_step *step)
{
    (void)step;
    const nesting *state = shoal_instance_state(self);
    for (int k = 0; k < tile->grid->nest_count; k++) {
        const shoal_grid *nest = tile->grid->nests[k];
        if (state->has_begun && !feeds_back(state, nest)) {
            continue;
        }
        if (!shoal_subgrid_find(self, tile->grid).table && !shoal_subgrid_find(self, nest).table) {
            restrict_segments(state, nest, tile, restrict_bed_segment);
        }
        if (needs_means(nest, tile)) {
            restrict_segments(state, nest, tile, restrict_water_segment);
            restrict_segments(state, nest, tile, restrict_others_segment);
        }
    }
    return SHOAL_OK;
}

static void restrict_nests(const nesting *state, const shoal_tile *tile, segment_restriction *apply)
{
    for (int k = 0; k < tile->grid->nest_count; k++) {
        if (feeds_back(state, tile->grid->nests[k]) && needs_means(tile->grid->nests[k], tile)) {
            restrict_segments(state, tile->grid->nests[k], tile, apply);
        }
    }
}

shoal_status nesting_restrict_others(shoal_instance *self, const shoal_tile *tile, const shoal_step *step)
{
    (void)step;
    restrict_nests(shoal_instance_state(self), tile, restrict_others_segment);
    return SHOAL_OK;
}

shoal_status nesting_restrict(shoal_instance *self, const shoal_tile *tile, const shoal_step *step)
{
    (void)step;
    restrict_nests(shoal_instance_state(self), tile, restrict_water_segment);
    return SHOAL_OK;
}

static shoal_status send_weights(shoal_instance *self, const shoal_grid *nest, shoal_array *array)
{
    float *weights = shoal_instance_allocate(self, (size_t)nest->y.cells, sizeof *weights);
    for (int64_t j = 0; j < nest->y.cells; j++) {
        weights[j] = (float)weight_of(nest, j, nest->within.j + j / nest->ratio);
    }
    *array = (shoal_array){weights, (size_t)nest->y.cells * sizeof *weights, 0};
    return shoal_device_send(self, array);
}

static shoal_status launch_restriction(shoal_instance *self, const shoal_grid *nest)
{
    const nesting *state = shoal_instance_state(self);
    shoal_array *weights = &state->interfaces[nest->index].weights;
    if (!weights->place) {
        SHOAL_TRY(send_weights(self, nest, weights));
    }
    restriction given = restriction_of(state, nest);
    SHOAL_TRY(shoal_device_reach(self, nest, shoal_grid_cells(nest), &given.nest, &(bool){false}));
    const shoal_launch launch = {"restrict_water",     &given, sizeof given, (int)nest->within.nx,
                                 (int)nest->within.ny, NULL};
    return shoal_device_launch_once(self, nest->parent, &launch);
}

shoal_status nesting_launch_restrict(shoal_instance *self, const shoal_tile *largest, const shoal_step *step)
{
    (void)step;
    for (int k = 0; k < largest->grid->nest_count; k++) {
        if (feeds_back(shoal_instance_state(self), largest->grid->nests[k])) {
            SHOAL_TRY(launch_restriction(self, largest->grid->nests[k]));
        }
    }
    return SHOAL_OK;
}
