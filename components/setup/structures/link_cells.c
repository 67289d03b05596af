/* Finds the cells that links join. A cell's centre, or its water, may lie across a levee from a place within it. */
#include "lib/axis.h"
#include "structures.h"

#include <math.h>
#include <shoal/kit/array.h>
#include <shoal/subgrid.h>

enum { REACH = 2, AROUND = 2 * REACH + 1, CANDIDATES = AROUND * AROUND }; /* cells that are tried around a place */

typedef struct {
    cell_place cell;
    double distance;
    int order;
} candidate;

static cell_place finest_cell(const shoal_instance *self, vertex place)
{
    cell_place cell = {0};
    for (const shoal_grid *grid = shoal_grid_at(self, 0); grid; grid = shoal_grid_nest_at(grid, cell.i, cell.j)) {
        cell = (cell_place){grid->index, axis_cell_at(grid->y, place.y), axis_cell_at(grid->x, place.x)};
    }
    return cell;
}

/* Lays a film on the cell's lowest pixels, and looks for the nearest of them. */
static shoal_status sees_pixels(shoal_instance *self, shoal_service subgrid, vertex eye, cell_place cell, bool *seen)
{
    const shoal_subgrid_service *table = subgrid.table;
    const shoal_grid *grid = shoal_grid_at(self, (int)cell.grid);
    const int along = table->pixels(subgrid.provider, grid);
    const int rows = grid->dimensions == 2 ? along : 1;
    const shoal_lattice pixels = shoal_lattice_of(grid, along);
    const shoal_window own = {cell.i, cell.j, 1, 1};
    const shoal_window around = shoal_subgrid_around(grid, own);
    const double beds[9] = {0};
    double film[9];
    for (int64_t k = 0; k < around.nx * around.ny; k++) {
        const bool is_own = around.i + k % around.nx == cell.i && around.j + k / around.nx == cell.j;
        film[k] = is_own ? 2 * shoal_water_find(self)->dry_depth : NAN;
    }
    float *ground = malloc(2 * (size_t)(along * rows) * sizeof *ground);
    if (!ground) {
        return shoal_fail(self, "out of memory");
    }
    float *laid = ground + (ptrdiff_t)along * rows;
    const shoal_subgrid_map map = {sizeof map, grid, own, 1, beds, (const double *const[]){film}, ground, &laid};
    const shoal_status status = table->lay(subgrid.provider, &map);
    double nearest = INFINITY;
    for (int k = 0; status == SHOAL_OK && k < along * rows; k++) {
        const int64_t i = cell.i * along + k % along;
        const int64_t j = cell.j * rows + k / along;
        const vertex pixel = {shoal_axis_centre(pixels.x, i), shoal_axis_centre(pixels.y, j), 0};
        if (!isnan(laid[k]) && metres_between(grid, eye, pixel) < nearest) {
            nearest = metres_between(grid, eye, pixel);
            *seen = !crossing_hides(self, pixels, eye.x, eye.y, i, j);
        }
    }
    free(ground);
    return status;
}

static shoal_status sees(shoal_instance *self, vertex eye, cell_place cell, bool *seen)
{
    const shoal_grid *grid = shoal_grid_at(self, (int)cell.grid);
    const shoal_service subgrid = shoal_subgrid_find(self, grid);
    *seen = !subgrid.table && !crossing_hides(self, shoal_lattice_of(grid, 1), eye.x, eye.y, cell.i, cell.j);
    return subgrid.table ? sees_pixels(self, subgrid, eye, cell, seen) : SHOAL_OK;
}

static int compare_candidates(const void *one, const void *other)
{
    const candidate *a = one;
    const candidate *b = other;
    return a->distance != b->distance ? (a->distance > b->distance) - (a->distance < b->distance) : a->order - b->order;
}

/* The first is the cell whose water stands at the place, and the others follow by their distance. */
static shoal_status list_candidates(shoal_instance *self, vertex place, candidate *list)
{
    list[0] = (candidate){finest_cell(self, place), -1, 0};
    const shoal_grid *grid = shoal_grid_at(self, (int)list[0].cell.grid);
    const shoal_service subgrid = shoal_subgrid_find(self, grid);
    shoal_window owner = {list[0].cell.i, list[0].cell.j, 1, 1};
    if (subgrid.table) {
        SHOAL_TRY(
            ((const shoal_subgrid_service *)subgrid.table)->cell_at(subgrid.provider, grid, place.x, place.y, &owner));
    }
    if (!shoal_grid_nest_at(grid, owner.i, owner.j)) {
        list[0].cell = (cell_place){grid->index, owner.j, owner.i};
    }
    for (int k = 0; k < CANDIDATES; k++) {
        const int steps[] = {k % AROUND - REACH, k / AROUND - REACH};
        const cell_place cell =
            finest_cell(self, (vertex){place.x + steps[0] * grid->x.spacing, place.y + steps[1] * grid->y.spacing, 0});
        const shoal_grid *own = shoal_grid_at(self, (int)cell.grid);
        const vertex centre = {shoal_axis_centre(own->x, cell.i), shoal_axis_centre(own->y, cell.j), 0};
        list[1 + k] = (candidate){cell, metres_between(grid, place, centre), k};
    }
    qsort(list + 1, CANDIDATES, sizeof *list, compare_candidates);
    return SHOAL_OK;
}

shoal_status cell_seen_from(shoal_instance *self, vertex eye, vertex target, cell_place *cell)
{
    candidate list[1 + CANDIDATES];
    SHOAL_TRY(list_candidates(self, target, list));
    bool seen = false;
    for (int k = 0; k <= CANDIDATES && !seen; k++) {
        *cell = list[k].cell;
        SHOAL_TRY(sees(self, eye, *cell, &seen));
    }
    cell->grid = seen ? cell->grid : -1;
    return SHOAL_OK;
}

double cell_bed(const shoal_instance *self, cell_place cell)
{
    double bed = 0;
    shoal_field_get(shoal_grid_at(self, (int)cell.grid), shoal_water_find(self)->bed, 0,
                    (shoal_window){cell.i, cell.j, 1, 1}, &bed);
    return bed;
}

shoal_status links_add_pair(const shoal_instance *self, link_set *links, cell_pair pair)
{
    cell_pair *pairs = shoal_array_grow(links->pairs, (size_t)links->pair_count, sizeof *pairs);
    if (!pairs) {
        return shoal_fail(self, "out of memory");
    }
    links->pairs = pairs;
    pairs[links->pair_count++] = pair;
    return SHOAL_OK;
}
