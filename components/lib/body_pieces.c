/* Each row's cells form runs, and runs that share an edge are joined into pieces. */
#include "lib/body_pieces.h"

#include <shoal/kit/array.h>
#include <shoal/storage.h>

typedef struct {
    shoal_window cells;
    body sums;
} run;

typedef struct {
    run *runs;       /* by row, then eastward */
    int64_t *pieces; /* of each run */
    int64_t count;
    int64_t piece_count;
    const shoal_tile *tile;
    shoal_storage storage;
    uint8_t *shut; /* by cell, a bit for each side whose sill is not under its water; NULL without sills */
} labels;

static bool is_shut(const labels *found, int64_t i, int64_t j, int side)
{
    return found->shut && found->shut[(j - found->tile->j) * found->tile->nx + i - found->tile->i] >> side & 1;
}

/* The sills on one side of a row's cells. */
static void read_sills(const shoal_grid *grid, const shoal_field *field, shoal_window row, int side, float *sills)
{
    row.i += side == SHOAL_EAST;
    row.j += side == SHOAL_NORTH;
    row.j = grid->periodic[1] && row.j == grid->y.cells ? 0 : row.j;
    if (grid->periodic[0] && row.i + row.nx > grid->x.cells) {
        shoal_field_get_elements(grid, field, 0, (shoal_window){0, row.j, 1, 1}, sills + --row.nx, 1);
    }
    if (row.nx > 0) {
        shoal_field_get_elements(grid, field, 0, row, sills, row.nx);
    }
}

/* On a rim, the nest's sills hold for its parent too. */
static bool faces_nest(const shoal_grid *grid, int64_t i, int64_t j, int side)
{
    const int step = side % 2 ? 1 : -1;
    return shoal_grid_nest_at(grid, i + (side < SHOAL_SOUTH ? step : 0), j + (side < SHOAL_SOUTH ? 0 : step));
}

static void shut_row(const bodies *search, shoal_window row, const float *depths, labels *found)
{
    const shoal_grid *grid = found->tile->grid;
    for (const sill_fields *fields = search->sills; fields; fields = fields->next) {
        for (int side = 0; side < 2 * grid->dimensions; side++) {
            uint8_t *shut = found->shut + (row.j - found->tile->j) * row.nx;
            float sills[SHOAL_WIDEST_TILE];
            read_sills(grid, fields->along[side / 2], row, side, sills);
            for (int64_t k = 0; k < row.nx; k++) {
                if (depths[k] > 0 && depths[k] <= sills[k] &&
                    (search->root_only || !faces_nest(grid, row.i + k, row.j, side))) {
                    shut[k] |= 1U << side;
                }
            }
        }
    }
}

static int64_t edge_of(shoal_window cells, int side)
{
    const int64_t edges[] = {cells.i, cells.i + cells.nx, cells.j, cells.j + cells.ny};
    return edges[side];
}

/* The next stretch of a run's cells, from `from` on, that no sill shuts on one of its sides. It has none past the last.
 */
static shoal_window next_opening(const labels *found, shoal_window cells, int side, int64_t from)
{
    const int64_t stop = side == SHOAL_WEST ? cells.i + 1 : cells.i + cells.nx;
    int64_t i = side == SHOAL_EAST && from < stop ? stop - 1 : from;
    while (i < stop && is_shut(found, i, cells.j, side)) {
        i++;
    }
    int64_t end = found->shut || i >= stop ? i : stop;
    while (end < stop && !is_shut(found, end, cells.j, side)) {
        end++;
    }
    return (shoal_window){i, cells.j, end - i, 1};
}

static bool reaches_side(const labels *found, shoal_window cells)
{
    const shoal_grid *grid = found->tile->grid;
    bool reaches = false;
    for (int side = 0; side < 2 * grid->dimensions && !grid->parent; side++) {
        reaches |= !grid->periodic[side / 2] && edge_of(cells, side) == edge_of(shoal_grid_cells(grid), side) &&
                   next_opening(found, cells, side, cells.i).nx > 0;
    }
    return reaches;
}

int body_compare_places(const body *one, const body *other)
{
    const int64_t differences[] = {one->grid - other->grid, one->j - other->j, one->i - other->i};
    for (int k = 0; k < 3; k++) {
        if (differences[k]) {
            return differences[k] > 0 ? 1 : -1;
        }
    }
    return 0;
}

void body_absorb(body *whole, const body *part)
{
    if (part->depth > whole->depth || (part->depth == whole->depth && body_compare_places(part, whole) < 0)) {
        whole->depth = part->depth;
        whole->grid = part->grid;
        whole->i = part->i;
        whole->j = part->j;
    }
    whole->cells += part->cells;
    whole->area += part->area;
    whole->volume += part->volume;
    whole->marks |= part->marks;
}

/* The depths and marks start at the run's first cell. */
static run measure(const labels *found, shoal_window cells, const float *depths, const uint8_t *marks)
{
    const shoal_grid *grid = found->tile->grid;
    double sum = 0;
    float greatest = 0;
    unsigned all_marks = 0;
#pragma omp simd reduction(+ : sum) reduction(max : greatest) reduction(| : all_marks)
    for (int64_t k = 0; k < cells.nx; k++) {
        sum += depths[k];
        greatest = depths[k] > greatest ? depths[k] : greatest;
        all_marks |= marks[k];
    }
    const ptrdiff_t first = (cells.j - found->tile->j) * found->tile->stride + cells.i - found->tile->i;
    for (int64_t k = 0; found->storage.table && k < cells.nx; k++) {
        sum += shoal_storage_depth(found->storage, first + k, depths[k]) - depths[k];
    }
    int64_t deepest = 0;
    while (depths[deepest] < greatest) {
        deepest++;
    }
    if (reaches_side(found, cells)) {
        all_marks |= BODY_AT_SIDE;
    }
    const double area = grid->area[cells.j];
    return (run){
        cells,
        {cells.nx, (double)cells.nx * area, sum * area, grid->index, cells.i + deepest, cells.j, greatest, all_marks}};
}

static bool add_run(labels *found, run added)
{
    run *runs = shoal_array_grow(found->runs, (size_t)found->count, sizeof *runs);
    if (!runs) {
        return false;
    }
    found->runs = runs;
    int64_t *pieces = shoal_array_grow(found->pieces, (size_t)found->count, sizeof *pieces);
    if (!pieces) {
        return false;
    }
    found->pieces = pieces;
    runs[found->count] = added;
    pieces[found->count] = found->count;
    found->count++;
    return true;
}

static bool add_row(const bodies *search, const shoal_tile *tile, int j, labels *found)
{
    const shoal_grid *grid = tile->grid;
    const shoal_window row = {tile->i, tile->j + j, tile->nx, 1};
    float depths[SHOAL_WIDEST_TILE];
    uint8_t marks[SHOAL_WIDEST_TILE];
    search->sound(search->job, tile, j, depths, marks);
    for (int n = 0; n < grid->nest_count && !search->root_only; n++) {
        const shoal_window covered = shoal_window_overlap(row, grid->nests[n]->within);
        for (int64_t k = 0; covered.ny > 0 && k < covered.nx; k++) {
            depths[covered.i - row.i + k] = 0;
        }
    }
    shut_row(search, row, depths, found);
    for (int i = 0; i < tile->nx; i++) {
        const int first = i;
        if (!(depths[i] > 0)) {
            continue;
        }
        while (i + 1 < tile->nx && depths[i + 1] > 0 && !is_shut(found, row.i + i, row.j, SHOAL_EAST) &&
               !is_shut(found, row.i + i + 1, row.j, SHOAL_WEST)) {
            i++;
        }
        const shoal_window cells = {row.i + first, row.j, i + 1 - first, 1};
        if (!add_run(found, measure(found, cells, depths + first, marks + first))) {
            return false;
        }
    }
    return true;
}

/* Whether a run and one in the next row share an edge that no sill shuts. */
static bool touch(const labels *found, shoal_window below, shoal_window above)
{
    const shoal_window shared = shoal_window_overlap(below, above);
    for (int64_t i = shared.i; i < shared.i + shared.nx; i++) {
        if (!is_shut(found, i, below.j, SHOAL_NORTH) && !is_shut(found, i, above.j, SHOAL_SOUTH)) {
            return true;
        }
    }
    return false;
}

/* Joins the runs from `lower` up to `upper` with those that they touch from there on. */
static void join_rows(labels *found, int64_t lower, int64_t upper)
{
    for (const int64_t lower_stop = upper; lower < lower_stop && upper < found->count;) {
        const shoal_window below = found->runs[lower].cells;
        const shoal_window above = found->runs[upper].cells;
        if (touch(found, below, above)) {
            sets_join(found->pieces, lower, upper);
        }
        if (below.i + below.nx < above.i + above.nx) {
            lower++;
        } else {
            upper++;
        }
    }
}

/* False if memory is short. */
static bool label(const bodies *search, const shoal_tile *tile, labels *found)
{
    found->tile = tile;
    found->storage = shoal_storage_of(search->detail, tile);
    found->shut = search->sills ? calloc((size_t)tile->nx, (size_t)tile->ny) : NULL;
    if (search->sills && !found->shut) {
        return false;
    }
    int64_t lower = 0;
    for (int j = 0; j < tile->ny; j++) {
        const int64_t upper = found->count;
        if (!add_row(search, tile, j, found)) {
            return false;
        }
        join_rows(found, lower, upper);
        lower = upper;
    }
    found->piece_count = sets_number(found->pieces, found->count);
    return true;
}

/* Where the edge before a cell lies. Grids that share an edge find the same bits for it. */
static double place_in_root(const shoal_grid *grid, int axis, int64_t index)
{
    double place = (double)index;
    for (; grid->parent && axis < grid->dimensions; grid = grid->parent) {
        place = (double)(axis ? grid->within.j : grid->within.i) + place / grid->ratio;
    }
    return place;
}

/* Whether a run's side is on the tile's, or faces a nest. */
static bool is_border(const shoal_tile *tile, shoal_window cells, int side)
{
    bool found = edge_of(cells, side) == edge_of(shoal_tile_cells(tile), side);
    for (int n = 0; n < tile->grid->nest_count && !found; n++) {
        found = edge_of(cells, side) == edge_of(tile->grid->nests[n]->within, side ^ 1);
    }
    return found;
}

static body_border border_of(const shoal_grid *grid, shoal_window cells, int side, int64_t piece)
{
    const int axis = side / 2;
    const bool wraps =
        !grid->parent && grid->periodic[axis] && edge_of(cells, side) == edge_of(shoal_grid_cells(grid), side);
    return (body_border){wraps ? 0 : place_in_root(grid, axis, edge_of(cells, side)),
                         place_in_root(grid, !axis, edge_of(cells, 2 * !axis)),
                         place_in_root(grid, !axis, edge_of(cells, 2 * !axis + 1)), side, piece};
}

/* One that goes on from the last is made part of it. */
static bool add_border(tile_pieces *found, body_border added)
{
    body_border *last = found->border_count ? &found->borders[found->border_count - 1] : NULL;
    if (last && last->side == added.side && last->line == added.line && last->piece == added.piece &&
        last->to == added.from) {
        last->to = added.to;
        return true;
    }
    body_border *borders = shoal_array_grow(found->borders, (size_t)found->border_count, sizeof *borders);
    if (!borders) {
        return false;
    }
    found->borders = borders;
    borders[found->border_count++] = added;
    return true;
}

static bool add_borders(const labels *labelled, int64_t index, int side, tile_pieces *found)
{
    const shoal_window cells = labelled->runs[index].cells;
    bool added = true;
    for (shoal_window open = next_opening(labelled, cells, side, cells.i); added && open.nx > 0;
         open = next_opening(labelled, cells, side, open.i + open.nx)) {
        added = add_border(found, border_of(found->tile->grid, open, side, labelled->pieces[index]));
    }
    return added;
}

static bool summarise(const labels *labelled, tile_pieces *found)
{
    const shoal_tile *tile = found->tile;
    found->pieces = calloc((size_t)labelled->piece_count + 1, sizeof *found->pieces);
    if (!found->pieces) {
        return false;
    }
    found->count = labelled->piece_count;
    for (int64_t k = 0; k < labelled->count; k++) {
        body_absorb(&found->pieces[labelled->pieces[k]], &labelled->runs[k].sums);
    }
    for (int side = 0; side < 2 * tile->grid->dimensions; side++) {
        for (int64_t k = 0; k < labelled->count; k++) {
            if (is_border(tile, labelled->runs[k].cells, side) && !add_borders(labelled, k, side, found)) {
                return false;
            }
        }
    }
    return true;
}

static void free_labels(labels *labelled)
{
    free(labelled->runs);
    free(labelled->pieces);
    free(labelled->shut);
}

shoal_status pieces_find(const bodies *search, tile_pieces *found)
{
    labels labelled = {0};
    const bool done = label(search, found->tile, &labelled) && summarise(&labelled, found);
    free_labels(&labelled);
    return done ? SHOAL_OK : shoal_fail(search->self, "out of memory");
}

shoal_status pieces_visit(const bodies *search, const tile_pieces *found, body_visitor *visit)
{
    labels labelled = {0};
    shoal_status status = label(search, found->tile, &labelled) ? SHOAL_OK : shoal_fail(search->self, "out of memory");
    for (int64_t k = 0; k < labelled.count && status == SHOAL_OK; k++) {
        status = visit(search->job, found->tile->grid, labelled.runs[k].cells, &found->pieces[labelled.pieces[k]]);
    }
    free_labels(&labelled);
    return status;
}
