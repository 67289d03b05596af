/* Puts the lines on the edges of the cells, in the fields of shoal/crests.h.
 *
 * A nest and its parent part a line's two sides at different places, so three more rules keep them apart:
 *
 *   Under a nest, the parent's means mix the two sides. There it has walls, on the line and around the cells that the
 *   line cuts. What overtops at the rim is the nest's flux, which refluxing hands on.
 *   A nest's ghost cell stands for the centre of a parent's cell. So the rim has a crest if a line comes between those.
 *   The sweep also runs along the ghost cells, whose crests repeat those of the outermost row. So that row has a wall
 *   where two of the parent's cells beside it are parted. */
#include "structures.h"

#include <math.h>
#include <shoal/held_sides.h>
#include <shoal/mask.h>
#include <shoal/nesting.h>
#include <shoal/subgrid.h>
#include <shoal/water.h>

enum { CHUNK = 256 }; /* edges along a row that are crossed at a time */
enum { IN_WALL = 3 }; /* edges of a side, each way from the end of a line, that count as its own */

static const shoal_crest WALL = {SHOAL_WALL_CREST, 1};

/* The edge before a cell, across x (0) or y (1). */
typedef struct {
    const shoal_grid *grid;
    int axis;
    int64_t cell[2];
} edge;

SHOAL_EXPORT shoal_tile_callback structures_set_crests;

static int64_t cells_along(const shoal_grid *grid, int axis)
{
    return axis ? grid->y.cells : grid->x.cells;
}

static edge moved(edge one, int axis, int64_t by)
{
    one.cell[axis] += by;
    return one;
}

static shoal_crest higher(shoal_crest one, shoal_crest other)
{
    return other.share > 0 && (one.share == 0 || other.level > one.level) ? other : one;
}

static shoal_crest crest_on(const shoal_instance *self, edge one)
{
    shoal_crest sides[2] = {{0}};
    const shoal_window cell = {one.cell[0], one.cell[1], 1, 1};
    crossing_find(self, shoal_lattice_of(one.grid, 1), cell, &sides[0], &sides[1]);
    return sides[one.axis];
}

static bool comes_near(const shoal_instance *self, const shoal_grid *grid, shoal_window cells)
{
    const shoal_window around = {cells.i - 1, cells.j - 1, cells.nx + 3, cells.ny + 3};
    return crossing_find(self, shoal_lattice_of(grid, 1), around, NULL, NULL);
}

/* The highest crest between any two cells of a window, which may reach beyond the grid. */
static shoal_crest highest_within(const shoal_instance *self, const shoal_grid *grid, shoal_window cells)
{
    shoal_crest highest = {0};
    const bool is_near = comes_near(self, grid, cells);
    for (int64_t j = 0; is_near && j < cells.ny; j++) {
        for (int64_t i = 0; i < cells.nx; i += CHUNK) {
            const shoal_window part = shoal_window_part(cells, i, j, CHUNK, 1);
            shoal_crest sides[2][CHUNK];
            const bool found = crossing_find(self, shoal_lattice_of(grid, 1), part, sides[0], sides[1]);
            for (int64_t k = 0; found && k < part.nx; k++) {
                highest = i + k > 0 ? higher(highest, sides[0][k]) : highest;
                highest = j > 0 ? higher(highest, sides[1][k]) : highest;
            }
        }
    }
    return highest;
}

/* ---- Under a nest ---- */

static const shoal_grid *nest_after(edge one)
{
    return shoal_grid_nest_at(one.grid, one.cell[0], one.cell[1]);
}

/* Whether a nest covers the cell after an edge, and a line parts its cells there. */
static bool is_cut(const shoal_instance *self, edge one)
{
    const shoal_grid *nest = nest_after(one);
    if (!nest) {
        return false;
    }
    const int64_t rows = nest->dimensions == 2 ? nest->ratio : 1;
    const shoal_window fine = {(one.cell[0] - nest->within.i) * nest->ratio, (one.cell[1] - nest->within.j) * rows,
                               nest->ratio, rows};
    return highest_within(self, nest, fine).share > 0;
}

static shoal_crest under_nests(const shoal_instance *self, edge one, shoal_crest crest)
{
    const edge before = moved(one, one.axis, -1);
    if (!nest_after(one) && !nest_after(before)) {
        return crest;
    }
    return crest.share > 0 || is_cut(self, one) || is_cut(self, before) ? WALL : crest;
}

/* ---- On a nest's rim ---- */

/* -1 or 1 if an edge lies on the first or the last side across its axis, and otherwise 0. */
static int side_of(edge one)
{
    return one.cell[one.axis] == 0 ? -1 : one.cell[one.axis] == cells_along(one.grid, one.axis);
}

/* The same place in the parent: the edge before its cell that holds the cell after this one. That may be a ghost. */
static edge in_parent(edge one)
{
    const shoal_grid *nest = one.grid;
    return (edge){nest->parent,
                  one.axis,
                  {nest->within.i - 1 + (one.cell[0] + nest->ratio) / nest->ratio,
                   nest->within.j - 1 + (one.cell[1] + nest->ratio) / nest->ratio}};
}

/* The highest crest between the cell inside the rim and the centre of the parent's outside. The nest's cells all around
 * that centre count, since a line through it may fall on either side of it in the two grids. */
static shoal_crest across_rim(const shoal_instance *self, edge one)
{
    const shoal_grid *nest = one.grid;
    const edge inside = moved(one, one.axis, side_of(one) > 0 ? -1 : 0);
    const edge ghost = moved(inside, one.axis, side_of(one));
    if (is_cut(self, in_parent(ghost))) {
        return WALL;
    }
    int64_t first[2] = {0, 0};
    int64_t count[2] = {1, 1};
    for (int axis = 0; axis < nest->dimensions; axis++) {
        const int64_t corner = ((ghost.cell[axis] + nest->ratio) / nest->ratio - 1) * nest->ratio;
        first[axis] = corner + nest->ratio / 2 - 1;
        count[axis] = 2 + nest->ratio % 2;
    }
    const shoal_window centre = {first[0], first[1], count[0], count[1]};
    return highest_within(self, nest, shoal_window_span(centre, (shoal_window){inside.cell[0], inside.cell[1], 1, 1}));
}

/* Whether an edge of the outermost row meets the rim between two of the parent's cells that are parted. */
static bool parts_ghosts(const shoal_instance *self, edge one)
{
    const int other = !one.axis;
    if (one.grid->dimensions == 1 || one.cell[one.axis] % one.grid->ratio != 0) {
        return false;
    }
    bool parts = false;
    for (int outward = -1; outward <= 1; outward += 2) {
        const edge ghost = moved(one, other, outward);
        if (ghost.cell[other] < 0 || ghost.cell[other] == cells_along(one.grid, other)) {
            parts |= under_nests(self, in_parent(ghost), crest_on(self, in_parent(ghost))).share > 0;
        }
    }
    return parts;
}

/* ---- On the root's sides ---- */

/* A wall passes nothing if its ghost cells mirror those inside, but the crests among them only repeat the outermost.
 * The first order does not reach the difference. */
static bool needs_first_order(const shoal_instance *self, edge one)
{
    const shoal_grid *grid = one.grid;
    if (grid->parent || grid->periodic[one.axis] || !side_of(one)) {
        return false;
    }
    const int64_t across = side_of(one) < 0 ? 0 : one.cell[one.axis] - 2;
    const int64_t last = cells_along(grid, !one.axis) - 1;
    const int64_t place = one.cell[!one.axis];
    const int64_t along = (place == 0 ? 1 : place == last ? last - 1 : place) - 2;
    const shoal_window cells = grid->dimensions == 1 ? (shoal_window){across, 0, 2, 1}
                               : one.axis            ? (shoal_window){along, across, 5, 2}
                                                     : (shoal_window){across, along, 2, 5};
    return highest_within(self, grid, cells).share > 0;
}

/* An oblique line ends on edges that lie in a wall, and pass nothing. Their length of crest goes to the line's last
 * edge inside, whose share grows by this. */
static float share_in_walls(const shoal_instance *self, edge one)
{
    const shoal_grid *grid = one.grid;
    const shoal_service sides = shoal_service_find(self, "boundary_levels");
    const int other = !one.axis;
    const float aspect = grid->per_height / grid->per_width[one.cell[1]];
    float share = 0;
    for (int end = 0; end < 2 && sides.table && !grid->parent && grid->dimensions == 2; end++) {
        const edge beside = moved((edge){grid, other, {one.cell[0], one.cell[1]}}, other, end);
        if (side_of(beside) == 2 * end - 1 &&
            ((const shoal_held_sides_service *)sides.table)->is_wall(sides.provider, (shoal_side)(2 * other + end))) {
            for (int k = -IN_WALL; k < IN_WALL; k++) {
                share += crest_on(self, moved(beside, one.axis, k)).share;
            }
        }
    }
    return one.axis ? share / aspect : share * aspect;
}

/* ---- The fields ---- */

/* The higher of an edge's beds before any earthquake. Only those within the grid count, so on a rim a crest errs high.
 */
static double ground_under(const shoal_instance *self, edge one)
{
    const int64_t count = cells_along(one.grid, one.axis);
    double highest = -INFINITY;
    for (int back = 0; back < 2; back++) {
        edge at = moved(one, one.axis, -back);
        at.cell[one.axis] += one.grid->periodic[one.axis] && at.cell[one.axis] < 0 ? count : 0;
        double bed = -INFINITY;
        if (at.cell[one.axis] >= 0 && at.cell[one.axis] < count) {
            const shoal_window cell = {at.cell[0], at.cell[1], 1, 1};
            shoal_field_view(one.grid, shoal_water_find(self)->bed_initial, 0, cell, &bed);
        }
        highest = fmax(highest, isnan(bed) ? SHOAL_INACTIVE_BED : bed);
    }
    return highest;
}

static void set_edge(const shoal_instance *self, const shoal_tile *tile, edge one, shoal_crest crest)
{
    crest = under_nests(self, one, crest);
    if (one.grid->parent) {
        crest = side_of(one) ? higher(crest, across_rim(self, one)) : crest;
        crest = parts_ghosts(self, one) ? WALL : crest;
    }
    const float sill = crest.share > 0 ? (float)fmax(crest.level - ground_under(self, one), 0) : 0;
    const float share = sill > 0 ? crest.share + share_in_walls(self, one) : 1;
    const bool is_first_order = needs_first_order(self, one);
    if (sill > 0 || is_first_order) {
        const structures *state = shoal_instance_state(self);
        float *at = (float *)shoal_tile_write(tile, state->crests.along[one.axis]) +
                    (one.cell[1] - tile->j) * tile->stride + (one.cell[0] - tile->i);
        at[SHOAL_SILL * tile->level_stride] = sill;
        at[SHOAL_SHARE * tile->level_stride] = is_first_order ? -share : share;
    }
}

/* A staggered solver takes no crests, and so allows only those that lie within its nests. */
static shoal_status refuse_if_crossed(shoal_instance *self, edge one, shoal_crest crest)
{
    if (crest.share == 0 || (nest_after(one) && nest_after(moved(one, one.axis, -1)))) {
        return SHOAL_OK;
    }
    return shoal_refuse(self, NULL,
                        "a line lies at x = %.8g, y = %.8g, but %s knows no crests; use fwave, or hold all the lines "
                        "in nests that have their own `solve`",
                        shoal_axis_centre(one.grid->x, one.cell[0]), shoal_axis_centre(one.grid->y, one.cell[1]),
                        shoal_instance_name(shoal_service_find(self, "staggered").provider));
}

static bool holds_cell_after(shoal_window cells, edge one)
{
    const shoal_window shared = shoal_window_overlap(cells, (shoal_window){one.cell[0], one.cell[1], 1, 1});
    return shared.nx > 0 && shared.ny > 0;
}

/* Waves would grow where the two meet. */
static shoal_status refuse_if_at_dispersive_rim(shoal_instance *self, edge one, shoal_crest crest)
{
    const shoal_instance *dispersion = shoal_service_find(self, "dispersion").provider;
    for (int k = 0; dispersion && k < one.grid->nest_count; k++) {
        const shoal_grid *nest = one.grid->nests[k];
        if (holds_cell_after(shoal_nest_around(nest, SHOAL_NEST_MARGIN), one) &&
            !holds_cell_after(shoal_nest_around(nest, -SHOAL_NEST_MARGIN), one) &&
            (shoal_instance_runs_on(dispersion, nest) || shoal_instance_runs_on(dispersion, one.grid)) &&
            under_nests(self, one, crest).share > 0) {
            return shoal_refuse(
                self, NULL,
                "a line lies at the rim of the nest %s, at x = %.8g, y = %.8g, where %s is unstable; "
                "keep the rim three of its parent's cells from the lines, or leave that out of both grids",
                nest->name, shoal_axis_centre(one.grid->x, one.cell[0]), shoal_axis_centre(one.grid->y, one.cell[1]),
                shoal_instance_name(dispersion));
        }
    }
    return SHOAL_OK;
}

static shoal_status set_part(shoal_instance *self, const shoal_tile *tile, int axis, shoal_window part)
{
    const bool is_staggered = !tile->grid->parent && shoal_service_find(self, "staggered").provider;
    shoal_crest sides[2][CHUNK] = {{{0}}};
    crossing_find(self, shoal_lattice_of(tile->grid, 1), part, sides[0], sides[1]);
    for (int64_t k = 0; k < part.nx; k++) {
        const edge one = {tile->grid, axis, {part.i + k, part.j}};
        SHOAL_TRY(refuse_if_at_dispersive_rim(self, one, sides[axis][k]));
        if (is_staggered) {
            SHOAL_TRY(refuse_if_crossed(self, one, sides[axis][k]));
        } else {
            set_edge(self, tile, one, sides[axis][k]);
        }
    }
    return SHOAL_OK;
}

shoal_status structures_set_crests(shoal_instance *self, const shoal_tile *tile, const shoal_step *step)
{
    (void)step;
    const shoal_grid *grid = tile->grid;
    const int64_t reach = 2 * (int64_t)grid->ratio;
    const shoal_window around = {tile->i - reach, tile->j - reach, tile->nx + 2 * reach, tile->ny + 2 * reach};
    if (shoal_subgrid_find(self, grid).table || !comes_near(self, grid, around)) {
        return SHOAL_OK;
    }
    for (int axis = 0; axis < grid->dimensions; axis++) {
        const shoal_window edges = {tile->i, tile->j, axis ? tile->nx : shoal_tile_edges(tile, 0),
                                    axis ? shoal_tile_edges(tile, 1) : tile->ny};
        for (int64_t j = 0; j < edges.ny; j++) {
            for (int64_t i = 0; i < edges.nx; i += CHUNK) {
                SHOAL_TRY(set_part(self, tile, axis, shoal_window_part(edges, i, j, CHUNK, 1)));
            }
        }
    }
    return SHOAL_OK;
}

void crests_create(shoal_instance *self, structures *state)
{
    const shoal_service water = shoal_service_find(self, "water");
    state->crests = shoal_crests_find(self);
    ((const shoal_water_service *)water.table)
        ->add_sills(water.provider, state->crests.along[0], state->crests.along[1]);
}
