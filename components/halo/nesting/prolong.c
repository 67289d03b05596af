/* Prolongation. A nest's outermost ghost cells are interpolated in space from the old and the new coarse data, which
 * are the parent's cells before and after its step, and then in time at each step of the nest.
 *
 * It is the surface that is interpolated, not the depth, so a sea at rest stays so. In open water the slopes are
 * limited as the solvers' waves are. Near a shore a ghost cell is a copy of the parent's, bed and all, so it offers the
 * nest no more water than the parent has. In a sheet on a slope, that copy is tilted with the ground. */
#include "prolong.h"

#include "cells.h"
#include "lib/lesser.h"

#include <math.h>
#include <shoal/ranks.h>
#include <string.h>

enum { DEEP = 3, AROUND = 2 }; /* the parent's cells that a side draws on: across it, and beyond each of its ends */

_Static_assert(AROUND <= (int)SHOAL_NEST_MARGIN && DEEP - 1 <= (int)SHOAL_NEST_MARGIN, "they lie in the parent");

SHOAL_EXPORT shoal_tile_callback nesting_prolong;
SHOAL_EXPORT shoal_windows_callback nesting_ghost_cells;

/* West and east have the corners, and so one more of the parent's cells at each end. */
static int64_t corners_of(const shoal_grid *nest, int side)
{
    return side < SHOAL_SOUTH && nest->dimensions == 2;
}

static shoal_window parents_cells(const shoal_grid *nest, int side)
{
    const int64_t around = nest->dimensions == 2 ? AROUND : 0;
    const int64_t length = cells_along(nest->within, side) + 2 * around;
    const shoal_window corner = cell_beside(nest->within, side, -around, side % 2 ? 0 : DEEP - 1);
    return side < SHOAL_SOUTH ? (shoal_window){corner.i, corner.j, DEEP, length}
                              : (shoal_window){corner.i, corner.j, length, DEEP};
}

int64_t prolong_numbers(const nesting *state, const shoal_grid *nest, int side)
{
    return state->field_count * (cells_along(nest->within, side) + 2 * corners_of(nest, side)) *
           (int64_t)(sizeof(linear_fit) / sizeof(double));
}

void prolong_allocate(shoal_instance *self, const shoal_grid *nest, int side, nest_side *link)
{
    const nesting *state = shoal_instance_state(self);
    const int64_t numbers = prolong_numbers(state, nest, side);
    const shoal_window source = parents_cells(nest, side);
    link->old_data.fits = shoal_instance_allocate(self, (size_t)numbers, sizeof(double));
    link->new_data.fits = shoal_instance_allocate(self, (size_t)numbers, sizeof(double));
    link->held = shoal_tally_new(self, nest, numbers);
    link->scratch =
        shoal_instance_allocate(self, (size_t)((state->field_count + 4) * source.nx * source.ny), sizeof(double));
    if (is_one_way(state, nest)) {
        link->staggered = shoal_instance_allocate(self, (size_t)(COARSE_PLANES * source.nx * source.ny), sizeof(float));
    }
}

/* One of the parent's cells just outside the nest, in the scratch. */
typedef struct {
    const double *at;
    ptrdiff_t field, outward, along; /* steps; `along` is 0 in 1D */
} outer_cell;

static double depth_at(outer_cell cell, ptrdiff_t offset)
{
    return cell.at[ETA * cell.field + offset] - cell.at[BED * cell.field + offset];
}

/* The cell and its four neighbours are wet, and differ little beside their depths. */
static bool is_open_water(outer_cell cell, double dry_depth)
{
    const ptrdiff_t offsets[] = {cell.outward, -cell.outward, cell.along, -cell.along};
    const double h = depth_at(cell, 0);
    const double *bed = cell.at + BED * cell.field;
    const double *eta = cell.at + ETA * cell.field;
    bool open = h > dry_depth;
    for (size_t k = 0; open && k < 4; k++) {
        const double other = depth_at(cell, offsets[k]);
        open = other > dry_depth && fabs(bed[offsets[k]] - *bed) + 2 * fabs(eta[offsets[k]] - *eta) < 0.5 * (h + other);
    }
    return open;
}

/* The change over a cell, with the MC limiter. */
static inline double slope_of(const double *at, ptrdiff_t step)
{
    const double a = at[step] - *at;
    const double b = *at - at[-step];
    const double agree = copysign(1, a) + copysign(1, b);
    return agree * lesser(lesser(fabs(a), fabs(b)), fabs(a + b) / 4);
}

/* The slope that the surface and the bed share (their minmod), or 0 unless all three cells are wet. */
static double tilt_of(outer_cell cell, ptrdiff_t step, double dry_depth)
{
    const double surface = slope_of(cell.at + ETA * cell.field, step);
    const double bed = slope_of(cell.at + BED * cell.field, step);
    const bool wet = lesser(depth_at(cell, 0), lesser(depth_at(cell, step), depth_at(cell, -step))) > dry_depth;
    return wet ? greater(lesser(surface, bed), 0) + lesser(greater(surface, bed), 0) : 0;
}

static void fit_cell(const nesting *state, outer_cell cell, linear_fit *fits)
{
    const bool open = is_open_water(cell, state->water->dry_depth);
    for (int f = 0; f < state->field_count; f++) {
        const double *at = cell.at + f * cell.field;
        fits[f] = (linear_fit){*at, open ? slope_of(at, cell.outward) : 0, open ? slope_of(at, cell.along) : 0};
    }
    if (!open) {
        fits[ETA].outward = fits[BED].outward = tilt_of(cell, cell.outward, state->water->dry_depth);
        fits[ETA].along = fits[BED].along = tilt_of(cell, cell.along, state->water->dry_depth);
    }
}

static bool has_steps(const nesting *state)
{
    return state->crests.along[0] || state->heads.along[0];
}

/* What is positive on the x and the y edges that have a sill or a head. That follows the fields and a spare one in the
 * scratch. */
static void get_steps(const nesting *state, const shoal_grid *parent, shoal_window source, double *scratch)
{
    const ptrdiff_t size = source.nx * source.ny;
    double *values = scratch + (state->field_count + 3) * size;
    for (int axis = 0; axis < parent->dimensions && has_steps(state); axis++) {
        const shoal_field *const fields[] = {state->crests.along[axis], state->heads.along[axis]};
        double *steps = scratch + (state->field_count + 1 + axis) * size;
        memset(steps, 0, (size_t)size * sizeof *steps);
        for (int k = 0; k < 2; k++) {
            if (fields[k]) {
                shoal_field_get(parent, fields[k], 0, source, values);
                for (ptrdiff_t at = 0; at < size; at++) {
                    steps[at] += fabs(values[at]);
                }
            }
        }
    }
}

/* A slope would reach across a crest or a head, so a cell beside one is only copied. `north` is the step between rows.
 */
static void flatten_at_step(const nesting *state, outer_cell cell, ptrdiff_t north, linear_fit *fits)
{
    const double *west = cell.at + (state->field_count + 1) * cell.field;
    const double *south = west + cell.field;
    const bool is_stepped = has_steps(state) && west[0] + west[1] + south[0] + south[north] > 0;
    for (int f = 0; is_stepped && f < state->field_count; f++) {
        fits[f].outward = fits[f].along = 0;
    }
}

static double speed_in(outer_cell cell, const shoal_water *water)
{
    const double h = depth_at(cell, 0);
    const double east = fabs(cell.at[HU * cell.field]);
    const double north = fabs(cell.at[HV * cell.field]);
    return h > water->dry_depth ? greater(east, north) / h + sqrt(water->gravity * h) : 0;
}

/* Takes back the part of dispersion's push by which the parent is further ahead than the nest. It would carry water up
 * the surface's slope, and feed short waves at the rim. The head follows the fields in the scratch. */
static void take_back_lead(const nesting *state, const shoal_grid *nest, int side, outer_cell cell, int64_t row,
                           linear_fit *fits)
{
    const shoal_dispersion_service *dispersion = state->dispersion.table;
    const double *head = cell.at + state->field_count * cell.field;
    const double impulse = dispersion->lead(state->dispersion.provider, nest) * state->water->gravity;
    const ptrdiff_t across = side % 2 ? cell.outward : -cell.outward;
    const double per_width[] = {nest->parent->per_width[row], nest->parent->per_height};
    for (int axis = 0; axis < (nest->dimensions == 2 ? 2 : 1); axis++) {
        const ptrdiff_t step = axis == side / 2 ? across : cell.along;
        const double depth = lesser(depth_at(cell, 0), lesser(depth_at(cell, step), depth_at(cell, -step)));
        fits[HU + axis].centre -= impulse * greater(depth, 0) * (head[step] - head[-step]) * per_width[axis] / 2;
    }
}

/* Sets the last field of the scratch to the cells' mean depths over their greatest. */
static void find_fullness(const nesting *state, const shoal_grid *parent, shoal_window source, double *scratch)
{
    const ptrdiff_t size = source.nx * source.ny;
    double *fullness = scratch + (state->field_count - 1) * size;
    shoal_field_view(parent, state->mean_depth, 0, source, fullness);
    for (ptrdiff_t at = 0; at < size; at++) {
        const double height = scratch[ETA * size + at] - scratch[BED * size + at];
        fullness[at] = height > 0 ? lesser(fullness[at] / height, 1) : 1;
    }
}

/* `subgrid` joins a nest's cells to those of its parent as they are, at the start of the parent's step. */
static void keep_whole(const nesting *state, linear_fit *fits)
{
    for (int f = 0; f < state->field_count; f++) {
        fits[f].outward = 0;
    }
    fits[state->field_count - 1].along = 0;
}

/* Shows a staggered root's cells in the scratch as any other parent's. */
static void centre_cells(const nesting *state, const shoal_grid *nest, shoal_window source, const nest_side *link)
{
    const ptrdiff_t size = source.nx * source.ny;
    double *scratch = link->scratch;
    double *still_depth = scratch + state->field_count * size;
    shoal_field_get(nest->parent, state->walls->field, 0, source, still_depth);
    for (int f = 0; f < COARSE_PLANES; f++) {
        for (ptrdiff_t at = 0; at < size; at++) {
            link->staggered[f * size + at] =
                coarse_float(state->water, f, f < OTHERS ? scratch[f * size + at] : still_depth[at]);
        }
    }
    const coarse_cells window = {link->staggered, nest->parent, source, staggering_of(state, nest)};
    for (ptrdiff_t at = 0; at < size; at++) {
        const coarse_cell cell = coarse_cell_at(&window, at % source.nx, at / source.nx);
        if (cell.eta != coarse_value(&window, ETA, at)) {
            scratch[ETA * size + at] = greater((double)state->water->sea_level + cell.eta, scratch[BED * size + at]);
        }
        scratch[HU * size + at] = cell.hu;
        scratch[HV * size + at] = cell.hv;
    }
}

typedef struct {
    const nesting *state;
    const shoal_grid *nest;
    bool is_new; /* the data from after the parent's step */
} strip_job;

static shoal_status fill_strip(void *job, int64_t index)
{
    const strip_job *asked = job;
    const nesting *state = asked->state;
    const shoal_grid *nest = asked->nest;
    const int side = (int)index;
    nest_side *link = &state->interfaces[nest->index].sides[side];
    coarse_strip *strip = asked->is_new ? &link->new_data : &link->old_data;
    const shoal_window source = parents_cells(nest, side);
    const bool rested = strip->resting && !shoal_field_changes(state->water->bed);
    strip->resting = shoal_grid_at_rest(nest->parent, source);
    if (rested && strip->resting) {
        return SHOAL_OK;
    }
    double *scratch = link->scratch;
    const ptrdiff_t size = source.nx * source.ny;
    for (int f = 0; f < state->field_count; f++) {
        shoal_field_get(nest->parent, state->fields[f], 0, source, scratch + f * size);
    }
    const bool in_subgrid = state->interfaces[nest->index].in_subgrid;
    if (in_subgrid) {
        find_fullness(state, nest->parent, source, scratch);
    }
    if (is_one_way(state, nest)) {
        centre_cells(state, nest, source, link);
    }
    const shoal_dispersion_service *dispersion = is_one_way(state, nest) ? NULL : state->dispersion.table;
    if (dispersion) {
        shoal_field_get(nest->parent, dispersion->head(state->dispersion.provider), 0, source,
                        scratch + state->field_count * size);
    }
    get_steps(state, nest->parent, source, scratch);
    const ptrdiff_t across = side < SHOAL_SOUTH ? 1 : source.nx;
    const ptrdiff_t along = nest->dimensions == 1 ? 0 : side < SHOAL_SOUTH ? DEEP : 1;
    const int64_t corners = corners_of(nest, side);
    double fastest = 0;
    for (int64_t m = -corners; m < cells_along(nest->within, side) + corners; m++) {
        const outer_cell cell = {scratch + across + (m + AROUND) * along, size, side % 2 ? across : -across, along};
        const double speed = speed_in(cell, state->water);
        fit_cell(state, cell, strip->fits + (m + corners) * state->field_count);
        flatten_at_step(state, cell, (nest->dimensions - 1) * source.nx,
                        strip->fits + (m + corners) * state->field_count);
        if (in_subgrid) {
            keep_whole(state, strip->fits + (m + corners) * state->field_count);
        }
        if (dispersion) {
            take_back_lead(state, nest, side, cell, source.j + (cell.at - scratch) / source.nx,
                           strip->fits + (m + corners) * state->field_count);
        }
        fastest = greater(speed, fastest);
    }
    const float per_width = fmaxf(nest->per_width[0], nest->per_width[nest->y.cells - 1]);
    strip->crossing = 1 / (fastest * (side < SHOAL_SOUTH ? per_width : nest->per_height));
    return SHOAL_OK;
}

/* A nest that is behind needs the old data of the time that it has reached. They outlast migrations and checkpoints. */
shoal_status prolong_take_old(shoal_instance *self, const shoal_grid *nest, const shoal_step *step)
{
    const nesting *state = shoal_instance_state(self);
    nest_interface *link = &state->interfaces[nest->index];
    const bool is_behind = shoal_nest_state_of(nest) == SHOAL_NEST_BEHIND;
    link->start = is_behind ? shoal_nest_time(nest) : step->start;
    if (!is_behind) {
        SHOAL_TRY(
            shoal_parallel_for(self, 2 * (int64_t)nest->dimensions, fill_strip, &(strip_job){state, nest, false}));
    }
    for (int side = 0; side < 2 * nest->dimensions; side++) {
        nest_side *strips = &link->sides[side];
        const size_t size = (size_t)prolong_numbers(state, nest, side) * sizeof(double);
        if (is_behind) {
            memcpy(strips->old_data.fits, strips->held, size);
            strips->old_data = (coarse_strip){strips->old_data.fits, INFINITY, false};
        } else if (shoal_grid_tile_at(nest, 0, 0)->rank == shoal_ranks_own(self)) {
            memcpy(strips->held, strips->old_data.fits, size);
        }
    }
    return SHOAL_OK;
}

shoal_status prolong_take_new(shoal_instance *self, const shoal_grid *nest, const shoal_step *step, double *crossing)
{
    const nesting *state = shoal_instance_state(self);
    const shoal_window all = shoal_grid_cells(nest);
    nest_interface *link = &state->interfaces[nest->index];
    link->end = step->end;
    SHOAL_TRY(shoal_parallel_for(self, 2 * (int64_t)nest->dimensions, fill_strip, &(strip_job){state, nest, true}));
    for (int side = 0; side < 2 * nest->dimensions; side++) {
        nest_side *strips = &link->sides[side];
        *crossing = fmin(*crossing, fmin(strips->old_data.crossing, strips->new_data.crossing));
        if ((!strips->old_data.resting && shoal_nest_state_of(nest) != SHOAL_NEST_BEHIND) ||
            !strips->new_data.resting) {
            SHOAL_TRY(shoal_grid_keep_awake(nest, line_beside(all, side, 0)));
        }
    }
    return SHOAL_OK;
}

/* A side's ghost cells in a tile. Their indices along the side start at the first fine cell of the coarse strips. */
typedef struct {
    const nest_side *link;
    double share; /* of the new data */
    int64_t first, stop;
    int64_t parts;                   /* of one of the parent's cells along the side */
    ptrdiff_t place, along, outward; /* of the inner one at `first` in the tile, and the steps from there */
} ghost_band;

static inline linear_fit fit_at(ghost_band band, int64_t cell, int f)
{
    linear_fit from = band.link->old_data.fits[cell + f];
    linear_fit to = band.link->new_data.fits[cell + f];
    if (f == ETA) { /* land that has never been wet has its eta anywhere below its bed, and floods from the bed up */
        const double beds[] = {band.link->old_data.fits[cell + BED].centre,
                               band.link->new_data.fits[cell + BED].centre};
        if ((from.centre < beds[0]) != (to.centre < beds[1])) {
            from.centre = greater(from.centre, beds[0]);
            to.centre = greater(to.centre, beds[1]);
        }
    }
    return (linear_fit){from.centre + band.share * (to.centre - from.centre),
                        from.outward + band.share * (to.outward - from.outward),
                        from.along + band.share * (to.along - from.along)};
}

static void fill_band(const nesting *state, const shoal_tile *tile, ghost_band band, int f)
{
    const shoal_field *field = state->fields[f];
    const double width = 1.0 / tile->grid->ratio;
    void *cells = shoal_tile_write(tile, field);
    ptrdiff_t at = band.place;
    for (int64_t m = band.first / band.parts, k = band.first; k < band.stop; m++) {
        const linear_fit now = fit_at(band, m * state->field_count, f);
        const double corner = now.centre + (now.outward + now.along) * (width - 1) / 2;
        for (; k < (m + 1) * band.parts && k < band.stop; k++, at += band.along) {
            const double inner = corner + now.along * width * (double)(k - m * band.parts);
            set_cell(tile, field, cells, at, inner);
            set_cell(tile, field, cells, at + band.outward, inner + now.outward * width);
        }
    }
}

int nesting_ghost_cells(shoal_instance *self, const shoal_step *step, const shoal_window **windows)
{
    const nesting *state = shoal_instance_state(self);
    const shoal_grid *nest = step->grid;
    const int count = nest->parent ? 2 * nest->dimensions : 0;
    for (int side = 0; side < count; side++) {
        const int64_t overhang = corners_of(nest, side) * SHOAL_GHOSTS;
        const shoal_window cells = {0, -overhang, nest->x.cells, nest->y.cells + 2 * overhang};
        state->windows[side] = shoal_window_span(line_beside(cells, side, 1), line_beside(cells, side, SHOAL_GHOSTS));
    }
    *windows = state->windows;
    return count;
}

shoal_status nesting_prolong(shoal_instance *self, const shoal_tile *tile, const shoal_step *step)
{
    _Static_assert(SHOAL_GHOSTS == 2, "fill_band sets two layers");
    const nesting *state = shoal_instance_state(self);
    const shoal_grid *nest = tile->grid;
    const nest_interface *link = &state->interfaces[nest->index];
    const int64_t up = nest->dimensions == 2 ? SHOAL_GHOSTS : 0;
    const shoal_window held = {tile->i - SHOAL_GHOSTS, tile->j - up, tile->nx + 2 * SHOAL_GHOSTS, tile->ny + 2 * up};
    for (int side = 0; nest->parent && side < 2 * nest->dimensions; side++) {
        const int64_t overhang = corners_of(nest, side) * nest->ratio;
        const shoal_window with_corners = {0, -overhang, nest->x.cells, nest->y.cells + 2 * overhang};
        const side_span span = span_within(with_corners, side, 1, held);
        const ptrdiff_t across = side < SHOAL_SOUTH ? 1 : tile->stride;
        const ghost_band band = {&link->sides[side],
                                 link->in_subgrid ? 0 : (step->start - link->start) / (link->end - link->start),
                                 span.first,
                                 span.stop,
                                 nest->dimensions == 2 ? nest->ratio : 1,
                                 place_in(tile, cell_beside(with_corners, side, span.first, 1)),
                                 side < SHOAL_SOUTH ? tile->stride : 1,
                                 side % 2 ? across : -across};
        for (int f = 0; span.first < span.stop && f < state->field_count; f++) {
            fill_band(state, tile, band, f);
        }
    }
    return SHOAL_OK;
}
