#include "exposure.h"
#include "lib/sills.h"

#include <math.h>
#include <shoal/held_sides.h>
#include <shoal/mask.h>
#include <shoal/water.h>
#include <stdlib.h>
#include <string.h>

static size_t cells_of(const coast *map)
{
    return (size_t)(map->grid->x.cells * map->grid->y.cells);
}

static int64_t wrap(int64_t index, int64_t cells, bool periodic)
{
    if (index >= 0 && index < cells) {
        return index;
    }
    return periodic ? (index % cells + cells) % cells : -1;
}

int64_t coast_index(const shoal_grid *grid, int64_t i, int64_t j)
{
    i = wrap(i, grid->x.cells, grid->periodic[0]);
    j = wrap(j, grid->y.cells, grid->periodic[1]);
    return i < 0 || j < 0 ? -1 : j * grid->x.cells + i;
}

int64_t coast_parents_index(const shoal_grid *nest, int64_t i, int64_t j)
{
    const int64_t row = nest->dimensions == 2 ? (nest->within.j * nest->ratio + j) / nest->ratio : 0;
    return row * nest->parent->x.cells + (nest->within.i * nest->ratio + i) / nest->ratio;
}

static int64_t wrap_or_clamp(int64_t index, int64_t cells, bool periodic)
{
    const int64_t wrapped = wrap(index, cells, periodic);
    return wrapped >= 0 ? wrapped : index < 0 ? 0 : cells - 1;
}

/* Takes in the cells a step to either side, or as far as the grid goes. */
static void filter_step(const coast *map, int axis, int64_t step, float sign)
{
    const shoal_grid *grid = map->grid;
    memcpy(map->spare, map->work, cells_of(map) * sizeof *map->work);
    for (int64_t j = 0, at = 0; j < grid->y.cells; j++) {
        for (int64_t i = 0; i < grid->x.cells; i++, at++) {
            for (int64_t by = -step; by <= step; by += 2 * step) {
                const int64_t other = axis ? wrap_or_clamp(j + by, grid->y.cells, grid->periodic[1]) * grid->x.cells + i
                                           : at - i + wrap_or_clamp(i + by, grid->x.cells, grid->periodic[0]);
                map->work[at] = sign * fminf(sign * map->work[at], sign * map->spare[other]);
            }
        }
    }
}

void coast_filter(const coast *map, int64_t along_x, int64_t along_y, float sign)
{
    for (int axis = 0; axis < map->grid->dimensions; axis++) {
        const int64_t radius = axis ? along_y : along_x;
        for (int64_t done = 0, step = 0; done < radius; done += step) {
            step = done + 1 < radius - done ? done + 1 : radius - done;
            filter_step(map, axis, step, sign);
        }
    }
}

/* ---- The depths ---- */

/* A cell is no deeper than the crest on its west or its south edge. `work` has the beds. */
static void lower_to_sills(const coast *map, const shoal_field *field, int axis, float sea_level)
{
    const shoal_grid *grid = map->grid;
    shoal_field_get_elements(grid, field, 0, shoal_grid_cells(grid), map->spare, grid->x.cells);
    for (int64_t j = 0, at = 0; j < grid->y.cells; j++) {
        for (int64_t i = 0; i < grid->x.cells; i++, at++) {
            const int64_t before = coast_index(grid, i - !axis, j - axis);
            if (map->spare[at] > 0 && before >= 0 && !isnan(map->depth[at] + map->depth[before])) {
                const float crest = fmaxf(map->work[at], map->work[before]) + map->spare[at];
                map->depth[at] = fmaxf(fminf(map->depth[at], sea_level - crest), 0);
            }
        }
    }
}

static void sound(const shoal_instance *self, const coast *map, float deepest)
{
    const shoal_water *water = shoal_water_find(self);
    shoal_field_get_elements(map->grid, water->bed, 0, shoal_grid_cells(map->grid), map->work, map->grid->x.cells);
    for (size_t at = 0; at < cells_of(map); at++) {
        const float bed = map->work[at];
        map->depth[at] = bed == SHOAL_INACTIVE_BED ? NAN : fmaxf(fminf(water->sea_level - bed, deepest), 0);
    }
    for (int k = 0; k < KINDS_OF_SILL * map->grid->dimensions; k++) {
        const shoal_field *sills = sill_field(self, k % KINDS_OF_SILL, k / KINDS_OF_SILL);
        if (sills) {
            lower_to_sills(map, sills, k / KINDS_OF_SILL, water->sea_level);
        }
    }
}

/* ---- The open sea ---- */

/* The cell `along` a side, and so many cells beyond it. */
static shoal_window side_cell(const shoal_grid *grid, int side, int64_t along, int64_t beyond)
{
    const int64_t across = side % 2 ? (side < SHOAL_SOUTH ? grid->x.cells : grid->y.cells) - 1 + beyond : -beyond;
    return side < SHOAL_SOUTH ? (shoal_window){across, along, 1, 1} : (shoal_window){along, across, 1, 1};
}

static bool is_wall(const shoal_instance *self, int side)
{
    const shoal_service sides = shoal_service_find(self, "boundary_levels");
    return !sides.table || ((const shoal_held_sides_service *)sides.table)->is_wall(sides.provider, (shoal_side)side);
}

/* Sets the exposure of the cells along a side that has the sea beyond it: to `outside`, or for NaN to the parent's
 * there. */
static void open_side(const shoal_instance *self, const coast *map, int side, float outside)
{
    const shoal_grid *grid = map->grid;
    const int64_t length = side < SHOAL_SOUTH ? grid->y.cells : grid->x.cells;
    bool is_open = false;
    for (int64_t k = 0; k < length; k++) {
        const shoal_window cell = side_cell(grid, side, k, 0);
        is_open |= map->depth[coast_index(grid, cell.i, cell.j)] > 0;
    }
    is_open = map->parent || (is_open && !grid->periodic[side / 2] && !is_wall(self, side));
    for (int64_t k = 0; is_open && k < length; k++) {
        const shoal_window cell = side_cell(grid, side, k, 0);
        const shoal_window next = side_cell(grid, side, k, 1);
        float *own = &map->exposure[coast_index(grid, cell.i, cell.j)];
        const float sea = isnan(outside) ? map->parent->exposure[coast_parents_index(grid, next.i, next.j)] : outside;
        *own = sea > *own ? sea : *own;
    }
}

/* Sets a map in the cells where a mask holds the sea's level. */
static void open_mask(const shoal_instance *self, const coast *map, float *values, float outside)
{
    const shoal_service mask = shoal_service_find(self, "mask");
    for (int64_t at = 0; mask.table && at < (int64_t)cells_of(map);) {
        const int64_t j = at / map->grid->x.cells;
        const shoal_tile *tile = shoal_grid_tile_at(map->grid, at % map->grid->x.cells, j);
        uint8_t is_sea[SHOAL_WIDEST_TILE] = {0};
        ((const shoal_mask_service *)mask.table)->mark_sea(mask.provider, tile, (int)(j - tile->j), 1, is_sea);
        for (int i = 0; i < tile->nx; i++, at++) {
            values[at] = is_sea[i] ? outside : values[at];
        }
    }
}

static void open_sides(const shoal_instance *self, const coast *map, float outside)
{
    for (int side = 0; side < 2 * map->grid->dimensions; side++) {
        open_side(self, map, side, outside);
    }
}

void coast_enclose(const shoal_instance *self, const coast *map, float deepest)
{
    enum { MASKS_REACH = 2 }; /* it holds a level by those of the cells further in */
    open_sides(self, map, deepest);
    if (shoal_service_find(self, "mask").table) {
        memset(map->work, 0, cells_of(map) * sizeof *map->work);
        open_mask(self, map, map->work, deepest);
        coast_filter(map, MASKS_REACH, MASKS_REACH, -1);
        for (size_t at = 0; at < cells_of(map); at++) {
            map->exposure[at] = map->work[at] > map->exposure[at] ? map->work[at] : map->exposure[at];
        }
    }
}

/* No way starts deeper than its first cell, whose depth is in `work`. In a closed basin they start at the deepest. */
static void seed(const shoal_instance *self, const coast *map, float deepest)
{
    size_t best = 0;
    bool any = map->parent;
    open_sides(self, map, map->parent ? NAN : deepest);
    open_mask(self, map, map->exposure, deepest);
    for (size_t at = 0; at < cells_of(map); at++) {
        map->exposure[at] = fminf(map->exposure[at], map->work[at]);
        best = map->work[at] > map->work[best] ? at : best;
        any |= map->exposure[at] > 0;
    }
    for (size_t at = 0; !any && at < cells_of(map); at++) {
        map->exposure[at] = map->work[at] == map->work[best] ? map->work[at] : 0;
    }
}

/* Carries the exposure through the cells, forward or backward, and says whether it raised any. */
static bool sweep(const coast *map, int way)
{
    const shoal_grid *grid = map->grid;
    bool has_raised = false;
    for (int64_t row = 0; row < grid->y.cells; row++) {
        const int64_t j = way > 0 ? row : grid->y.cells - 1 - row;
        for (int64_t column = 0; column < grid->x.cells; column++) {
            const int64_t i = way > 0 ? column : grid->x.cells - 1 - column;
            const int64_t at = j * grid->x.cells + i;
            for (int axis = 0; axis < grid->dimensions && map->exposure[at] < map->work[at]; axis++) {
                const int64_t from = coast_index(grid, i - (axis ? 0 : way), j - (axis ? way : 0));
                if (from >= 0 && map->exposure[from] > map->exposure[at]) {
                    map->exposure[at] = fminf(map->exposure[from], map->work[at]);
                    has_raised = true;
                }
            }
        }
    }
    return has_raised;
}

static int64_t cells_within(double metres, float per_cell, int64_t cells)
{
    return (int64_t)fmax(fmin(metres * per_cell, (double)cells), 1);
}

/* Land is widened by half an entrance for the search, and then takes all but a cell of that back. */
static void expose(const shoal_instance *self, const coast *map, float deepest)
{
    const shoal_grid *grid = map->grid;
    const size_t bytes = cells_of(map) * sizeof *map->work;
    const double half = shoal_value_number(shoal_instance_options(self), "entrance") / 2;
    const int64_t along_x = cells_within(half, grid->per_width[grid->y.cells / 2], grid->x.cells);
    const int64_t along_y = cells_within(half, grid->per_height, grid->y.cells);
    memcpy(map->work, map->depth, bytes);
    coast_filter(map, along_x, along_y, 1);
    for (size_t at = 0; at < cells_of(map); at++) {
        map->work[at] = isnan(map->depth[at]) ? 0 : map->work[at];
    }
    seed(self, map, deepest);
    for (bool has_raised = true; has_raised;) {
        has_raised = sweep(map, 1);
        has_raised |= sweep(map, -1);
    }
    memcpy(map->work, map->exposure, bytes);
    coast_filter(map, along_x - 1, along_y - 1, -1);
    memcpy(map->exposure, map->work, bytes);
}

shoal_status coast_survey(shoal_instance *self, coast *map, float deepest)
{
    map->depth = calloc(4 * cells_of(map), sizeof *map->depth);
    if (!map->depth) {
        return shoal_fail(self, "out of memory");
    }
    map->exposure = map->depth + cells_of(map);
    map->work = map->exposure + cells_of(map);
    map->spare = map->work + cells_of(map);
    sound(self, map, deepest);
    expose(self, map, deepest);
    for (size_t at = 0; at < cells_of(map); at++) {
        map->exposure[at] = isnan(map->depth[at]) ? NAN : map->exposure[at];
    }
    return SHOAL_OK;
}

void coast_free(coast *map)
{
    free(map->depth);
    map->depth = NULL;
}
