#include "outline.h"

#include <shoal/kit/array.h>

static int compare_borders(const void *one, const void *other)
{
    const border *a = one;
    const border *b = other;
    const int64_t apart = a->j != b->j ? a->j - b->j : a->i != b->i ? a->i - b->i : a->side - b->side;
    return (apart > 0) - (apart < 0);
}

static bool append(outline *edge, const shoal_grid *grid, int64_t i, int64_t j, int side)
{
    border *items = shoal_array_grow(edge->items, (size_t)edge->count, sizeof *items);
    const int64_t beyond = (side < SHOAL_SOUTH ? i : j) + step_out(side, side / 2);
    if (items) {
        edge->items = items;
        items[edge->count] = (border){i, j, side, .next = edge->count, .stretch = CLOSED};
        items[edge->count++].is_on_side =
            !grid->periodic[side / 2] && (beyond < 0 || beyond == (side < SHOAL_SOUTH ? grid->x : grid->y).cells);
    }
    return items;
}

/* `beside` is room for two rows. */
static bool list_run(const area *active, run cells, uint8_t *beside, outline *edge)
{
    const shoal_grid *grid = active->grid;
    const int64_t count = cells.stop - cells.first;
    for (int north = 0; north < 2; north++) {
        const int64_t j = cells.j + 2L * north - 1;
        const shoal_window row = {cells.first, grid->periodic[1] ? (j + grid->y.cells) % grid->y.cells : j, count, 1};
        area_sample(active, shoal_lattice_of(grid, 1), row, beside + north * count);
    }
    bool has_room = area_has(active, cells.first - 1, cells.j) || append(edge, grid, cells.first, cells.j, SHOAL_WEST);
    for (int64_t k = 0; k < count && has_room; k++) {
        if (k + 1 == count && !area_has(active, cells.stop, cells.j)) {
            has_room = append(edge, grid, cells.first + k, cells.j, SHOAL_EAST);
        }
        for (int north = 0; north < 2 && has_room; north++) {
            has_room = beside[north * count + k] || append(edge, grid, cells.first + k, cells.j, SHOAL_SOUTH + north);
        }
    }
    return has_room;
}

static void move(const shoal_grid *grid, int side, border *cell)
{
    cell->i = (cell->i + step_out(side, 0) + grid->x.cells) % grid->x.cells;
    cell->j = (cell->j + step_out(side, 1) + grid->y.cells) % grid->y.cells;
}

static bool has_beyond(const area *active, border cell, int side)
{
    return area_has(active, cell.i + step_out(side, 0), cell.j + step_out(side, 1));
}

/* Cells that meet only at a corner pass no water, so the loop keeps to its own. */
static void link_border(const area *active, const outline *edge, border *one)
{
    const int ahead = side_ahead(one->side);
    border next = *one;
    if (!has_beyond(active, next, ahead)) {
        next.side = ahead;
    } else {
        move(active->grid, ahead, &next);
        one->turns_in = has_beyond(active, next, one->side);
    }
    if (one->turns_in) {
        move(active->grid, one->side, &next);
        next.side = ahead ^ 1;
    }
    one->next =
        (const border *)bsearch(&next, edge->items, (size_t)edge->count, sizeof next, compare_borders) - edge->items;
}

shoal_status outline_trace(shoal_instance *self, const area *active, const shoal_resampler *raster, outline *edge)
{
    const shoal_grid *grid = active->grid;
    uint8_t *beside = malloc(2 * (size_t)grid->x.cells);
    bool has_room = beside;
    for (int64_t k = 0; k < active->count && has_room; k++) {
        has_room = list_run(active, active->runs[k], beside, edge);
    }
    free(beside);
    if (!has_room) {
        return shoal_fail(self, "out of memory");
    }
    for (int64_t k = 0; k < edge->count; k++) {
        border *one = &edge->items[k];
        if (grid->dimensions == 2) {
            link_border(active, edge, one);
        }
        if (raster) {
            SHOAL_TRY(classes_at_side(raster, grid, (shoal_window){one->i, one->j, 1, 1}, one->side, &one->class));
        }
    }
    return SHOAL_OK;
}
