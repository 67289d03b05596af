/* The open faces on each grid. A nest's are the root's, cut as finely as its cells. */
#include "mask.h"

#include <math.h>
#include <shoal/ranks.h>
#include <shoal/remainder.h>
#include <shoal/storage.h>
#include <shoal/subgrid.h>
#include <stdlib.h>
#include <string.h>

enum { NEAR = 4 }; /* cells: pieces of a level that lie no further apart count as one */

/* A grid's cells in one of the root's, and where it would have the root's first. */
static shoal_window root_cell_on(const shoal_grid *grid)
{
    if (!grid->parent) {
        return (shoal_window){0, 0, 1, 1};
    }
    const shoal_window outer = root_cell_on(grid->parent);
    const int64_t rows = grid->dimensions == 2 ? grid->ratio : 1;
    return (shoal_window){(outer.i - grid->within.i) * grid->ratio, (outer.j - grid->within.j) * rows,
                          outer.nx * grid->ratio, outer.ny * rows};
}

static bool is_on(const shoal_grid *grid, int64_t i, int64_t j)
{
    return i >= 0 && i < grid->x.cells && j >= 0 && j < grid->y.cells;
}

static void move_by(const shoal_grid *grid, int east, int north, int64_t *i, int64_t *j)
{
    *i = grid->periodic[0] ? (*i + east + 2 * grid->x.cells) % grid->x.cells : *i + east;
    *j = grid->periodic[1] ? (*j + north + 2 * grid->y.cells) % grid->y.cells : *j + north;
}

/* Without room for them, it only counts. */
static void add(const shoal_grid *grid, grid_faces *all, face one)
{
    if (!one.whole || is_on(grid, one.i, one.j)) {
        if (all->faces) {
            all->faces[all->count] = one;
        }
        all->count++;
    }
}

/* The sweep along one axis disturbs a cell beside a wall before the other sweep reads it. So the cell in the corner of
 * a step holds the level too, and no free cell meets a disturbed one. */
static void cut_face(const mask *state, const shoal_grid *grid, const root_face *whole, grid_faces *all)
{
    const stretch_kind kind = state->stretches[(int)whole->stretch].kind;
    const shoal_window unit = root_cell_on(grid);
    const int side = (int)whole->side;
    const int ahead = side_ahead(side);
    const int64_t parts = side < SHOAL_SOUTH ? unit.ny : unit.nx;
    face one = {unit.i + (int64_t)whole->i * unit.nx + (side == SHOAL_EAST || ahead == SHOAL_WEST) * (unit.nx - 1),
                unit.j + (int64_t)whole->j * unit.ny + (side == SHOAL_NORTH || ahead == SHOAL_SOUTH) * (unit.ny - 1),
                side, .whole = whole};
    one.is_first = whole->is_first != 0 &&
                   (whole == state->faces || fabs(whole->i - whole[-1].i) + fabs(whole->j - whole[-1].j) > NEAR);
    if (kind == DISCHARGE && whole->is_first != 0) {
        add(grid, all, (face){.side = NO_SIDE});
    }
    for (int64_t k = 0; k < parts; k++) {
        one.share = fmin(fmax(whole->share + whole->slope * (((double)k + 0.5) / (double)parts - 0.5), 0), 1);
        add(grid, all, one);
        one.is_first = false;
        move_by(grid, step_out(ahead, 0), step_out(ahead, 1), &one.i, &one.j);
    }
    if (kind == LEVEL && whole->turns_in != 0) {
        one.side = NO_SIDE;
        add(grid, all, one);
    }
}

static void cut_all(const mask *state, const shoal_grid *grid, grid_faces *all)
{
    all->count = 0;
    for (int s = 0, k = 0; s < state->stretch_count; s++) {
        all->openings[s].first = all->count;
        for (; k < state->face_count && state->faces[k].stretch == s; k++) {
            cut_face(state, grid, &state->faces[k], all);
        }
        all->openings[s].count = all->count - all->openings[s].first;
    }
}

static int compare_places(const void *one, const void *other)
{
    const face *a = *(const face *const *)one;
    const face *b = *(const face *const *)other;
    const int64_t apart = a->j != b->j ? a->j - b->j : a->i != b->i ? a->i - b->i : a - b;
    return (apart > 0) - (apart < 0);
}

int64_t faces_from(const grid_faces *all, int64_t i, int64_t j)
{
    int64_t low = 0;
    for (int64_t high = all->placed; low < high;) {
        const int64_t middle = (low + high) / 2;
        const face *one = all->by_place[middle];
        if (one->j < j || (one->j == j && one->i < i)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static bool is_free(const mask *state, const shoal_grid *grid, const face *from, int axis, int step)
{
    const grid_faces *all = &state->grids[grid->index];
    int64_t i = from->i;
    int64_t j = from->j;
    move_by(grid, step * !axis, step * axis, &i, &j);
    return is_on(grid, i, j) && faces_from(all, i, j) == faces_from(all, i + 1, j) &&
           area_meets(&state->active, grid, (shoal_window){i, j, 1, 1});
}

static void index_places(const mask *state, const shoal_grid *grid, grid_faces *all)
{
    for (face *one = all->faces; one < all->faces + all->count; one++) {
        if (one->whole) {
            all->by_place[all->placed++] = one;
        }
    }
    qsort(all->by_place, (size_t)all->placed, sizeof(face *), compare_places);
    for (int64_t k = 0; k < all->placed; k++) {
        face *one = all->by_place[k];
        for (int axis = 0; axis < 2 && state->stretches[(int)one->whole->stretch].kind == LEVEL; axis++) {
            one->leads[axis] = is_free(state, grid, one, axis, 1) - is_free(state, grid, one, axis, -1);
        }
    }
}

void faces_lay(shoal_instance *self, mask *state)
{
    state->grids = shoal_instance_allocate(self, (size_t)shoal_grid_count(self), sizeof *state->grids);
    for (int g = 0; g < shoal_grid_count(self); g++) {
        const shoal_grid *grid = shoal_grid_at(self, g);
        grid_faces *all = &state->grids[g];
        all->is_staggered = shoal_subgrid_find(self, grid).table;
        all->openings = shoal_instance_allocate(self, (size_t)state->stretch_count + 1, sizeof *all->openings);
        cut_all(state, grid, all);
        all->faces = shoal_instance_allocate(self, (size_t)all->count + 1, sizeof *all->faces);
        all->by_place = shoal_instance_allocate(self, (size_t)all->count + 1, sizeof(face *));
        all->soundings = shoal_instance_allocate(self, (size_t)all->count + 1, sizeof *all->soundings);
        all->lagged = shoal_instance_allocate(self, (size_t)all->count + 1, sizeof *all->lagged);
        all->scratch = shoal_instance_allocate(self, (size_t)all->count + 1, sizeof *all->scratch);
        cut_all(state, grid, all);
        index_places(state, grid, all);
    }
}

/* The planes of the tile that was read last. They are NULL if another rank holds it. */
typedef struct {
    const shoal_instance *self;
    const shoal_water *water;
    const shoal_tile *tile;
    const float *bed, *eta, *low, *q[2];
    shoal_storage storage;
} cursor;

/* Gives a cell's index in those planes. */
static ptrdiff_t seek(cursor *at, const shoal_grid *grid, int64_t i, int64_t j)
{
    const shoal_tile *tile = at->tile;
    if (!tile || i < tile->i || i >= tile->i + tile->nx || j < tile->j || j >= tile->j + tile->ny) {
        const shoal_water *water = at->water;
        tile = shoal_grid_tile_at(grid, i, j);
        *at = (cursor){at->self, water, .tile = tile};
        if (tile->rank == shoal_ranks_own(at->self)) {
            at->bed = shoal_tile_read(tile, water->bed);
            at->eta = shoal_tile_read(tile, water->eta);
            at->low = shoal_remainder_read(water->eta->remainder, tile);
            at->q[0] = shoal_tile_read(tile, water->hu);
            at->q[1] = shoal_tile_read(tile, water->hv);
            at->storage = shoal_storage_of(water->bed->detail, tile);
        }
    }
    return (j - tile->j) * tile->stride + i - tile->i;
}

/* Adding 0 drops a zero's sign, as the sum over ranks would. */
static water_column column_at(const cursor *at, ptrdiff_t cell)
{
    const double bed = at->bed[cell] + 0.0;
    const double level = greater((double)at->eta[cell] + (at->low ? at->low[cell] : 0), bed) + 0.0;
    return (water_column){bed, level, shoal_storage_depth(at->storage, cell, level - bed)};
}

static void sound_face(cursor *at, const shoal_grid *grid, const face *one, sounding *found)
{
    ptrdiff_t cell = seek(at, grid, one->i, one->j);
    if (at->bed) {
        found->own = column_at(at, cell);
    }
    for (int axis = 0; axis < 2; axis++) {
        int64_t i = one->i;
        int64_t j = one->j;
        move_by(grid, one->leads[axis] * !axis, one->leads[axis] * axis, &i, &j);
        cell = seek(at, grid, i, j);
        if (one->leads[axis] && at->bed) {
            found->inner[axis] = column_at(at, cell);
            found->inflow[axis] = one->leads[axis] * (double)at->q[axis][cell] + 0.0;
        }
    }
}

shoal_status faces_sound(shoal_instance *self, const shoal_grid *grid)
{
    const mask *state = shoal_instance_state(self);
    const grid_faces *all = &state->grids[grid->index];
    cursor at = {self, .water = state->water};
    memset(all->soundings, 0, (size_t)all->count * sizeof *all->soundings);
    for (int64_t k = 0; k < all->count; k++) {
        if (all->faces[k].whole) {
            sound_face(&at, grid, &all->faces[k], &all->soundings[k]);
        }
    }
    return shoal_ranks_reduce(self, SHOAL_SUM, (double *)all->soundings,
                              all->count * (int64_t)(sizeof(sounding) / sizeof(double)));
}

double face_level(const stretch *one, const face *at)
{
    const double from = one->sources[(int)at->whole->from].now;
    return from + at->share * (one->sources[(int)at->whole->to].now - from);
}
