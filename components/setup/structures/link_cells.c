/* Finds the cells that links join. A cell's centre, or its water, may lie across a levee from a place within it. */
#include "structures.h"

#include <math.h>
#include <shoal/kit/array.h>
#include <shoal/subgrid.h>
#include <string.h>

enum { REACH = 2, AROUND = 2 * REACH + 1, CANDIDATES = AROUND * AROUND }; /* cells that are tried around a place */

enum { MOST_TOLD = 20 };

typedef struct {
    cell_place cell;
    double distance;
    int order;
} candidate;

static int64_t index_along(shoal_axis axis, double place)
{
    return (int64_t)fmax(fmin(floor((place - axis.origin) / axis.spacing), (double)axis.cells - 1), 0);
}

static cell_place finest_cell(const shoal_instance *self, vertex place)
{
    cell_place cell = {0};
    for (const shoal_grid *grid = shoal_grid_at(self, 0); grid; grid = shoal_grid_nest_at(grid, cell.i, cell.j)) {
        cell = (cell_place){grid->index, index_along(grid->y, place.y), index_along(grid->x, place.x)};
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
            *seen = !crossing_hides(self, pixels, eye, i, j);
        }
    }
    free(ground);
    return status;
}

static shoal_status sees(shoal_instance *self, vertex eye, cell_place cell, bool *seen)
{
    const shoal_grid *grid = shoal_grid_at(self, (int)cell.grid);
    const shoal_service subgrid = shoal_subgrid_find(self, grid);
    *seen = !subgrid.table && !crossing_hides(self, shoal_lattice_of(grid, 1), eye, cell.i, cell.j);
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

static shoal_status place_ends(shoal_instance *self, link_set *links, const link_origin *origin)
{
    cell_pair pair = {0};
    for (int end = 0; end < 2; end++) {
        const vertex place = origin->places[end];
        SHOAL_TRY(cell_seen_from(self, place, place, &pair.cells[end]));
        if (pair.cells[end].grid < 0 || cell_bed(self, pair.cells[end]) >= SHOAL_WALL_CREST) {
            return shoal_refuse(
                self, origin->option,
                "%s ends at (%.10g, %.10g), where lines or inactive cells leave no cell for it; move that "
                "end, or use smaller cells",
                origin->label, place.x, place.y);
        }
    }
    if (memcmp(&pair.cells[0], &pair.cells[1], sizeof pair.cells[0]) == 0) {
        return shoal_refuse(self, origin->option,
                            "%s has both ends in one cell's water, so it would do nothing; draw the levee that it "
                            "passes, move its ends apart, or use smaller cells",
                            origin->label);
    }
    return links_add_pair(self, links, pair);
}

static void tell(shoal_instance *self, const link_set *links, const link_state *one, const link_origin *origin)
{
    const cell_pair *middle = &links->pairs[one->first_pair + one->pair_count / 2];
    const char *where =
        shoal_instance_format(self, "%s: %s %s", shoal_instance_name(self), link_kind_name(one->kind), origin->name);
    const double beds[] = {cell_bed(self, middle->cells[0]), cell_bed(self, middle->cells[1])};
    shoal_summary_add(self, "links",
                      one - links->items >= MOST_TOLD
                          ? NULL
                          : shoal_instance_format(self, "%s joins %lld pair%s of cells, with beds at %.6g and %.6g m",
                                                  where, (long long)one->pair_count, one->pair_count == 1 ? "" : "s",
                                                  beds[0], beds[1]),
                      (const shoal_fact[]){{"name", 0, origin->name},
                                           {"structure", 0, link_kind_name(one->kind)},
                                           {"x", origin->places[0].x, NULL},
                                           {"y", origin->places[0].y, NULL},
                                           {0}});
}

shoal_status links_place(shoal_instance *self, link_set *links)
{
    for (int64_t k = 0; k < links->count; k++) {
        link_state *one = &links->items[k];
        one->first_pair = links->pair_count;
        SHOAL_TRY(one->kind == BREACH ? breach_place(self, links, one, &links->origins[k])
                                      : place_ends(self, links, &links->origins[k]));
        one->pair_count = links->pair_count - one->first_pair;
        for (int64_t end = 0; end < 2 * one->pair_count; end++) {
            const int64_t grid = links->pairs[one->first_pair + end / 2].cells[end % 2].grid;
            one->grid = grid > one->grid ? grid : one->grid;
        }
        tell(self, links, one, &links->origins[k]);
    }
    return SHOAL_OK;
}
