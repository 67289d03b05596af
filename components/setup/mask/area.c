#include "area.h"

#include "shapes.h"

#include <math.h>
#include <shoal/kit/array.h>
#include <string.h>

static bool append(area *list, run added)
{
    run *runs = shoal_array_grow(list->runs, (size_t)list->count, sizeof *runs);
    if (runs) {
        list->runs = runs;
        runs[list->count++] = added;
    }
    return runs;
}

static int compare_runs(const void *one, const void *other)
{
    const run *a = one;
    const run *b = other;
    return a->j != b->j ? (a->j > b->j) - (a->j < b->j) : (a->first > b->first) - (a->first < b->first);
}

static void sort(area *list)
{
    if (list->count) {
        qsort(list->runs, (size_t)list->count, sizeof *list->runs, compare_runs);
    }
}

/* The first cell whose centre is not before a place, from 0 to their count. */
static int64_t first_from(shoal_axis axis, double place)
{
    return (int64_t)fmin(fmax(ceil((place - axis.origin) / axis.spacing - 0.5), 0), (double)axis.cells);
}

/* Lists the cells before which a ring, moved east by `shift`, crosses the rows. */
static bool cross_rows(const shoal_path *path, double shift, area *crossings)
{
    const shoal_grid *grid = crossings->grid;
    for (int64_t k = 1; k < path->count; k++) {
        const int64_t first = first_from(grid->y, fmin(path->y[k - 1], path->y[k]));
        const int64_t last = first_from(grid->y, fmax(path->y[k - 1], path->y[k]));
        for (int64_t j = first - (first > 0); j <= last && j < grid->y.cells; j++) {
            const double x = path_crossing(path, k, shoal_axis_centre(grid->y, j));
            if (!isnan(x) && !append(crossings, (run){j, first_from(grid->x, x + shift), 0})) {
                return false;
            }
        }
    }
    return true;
}

static bool scan_polygon(const shoal_feature *polygon, double shift, area *cover)
{
    area crossings = {cover->grid, NULL, 0};
    bool has_room = true;
    for (int k = 0; k < polygon->path_count && has_room; k++) {
        has_room = cross_rows(&polygon->paths[k], shift, &crossings);
    }
    sort(&crossings);
    for (int64_t k = 0; k + 1 < crossings.count && has_room; k += 2) {
        const run inside = {crossings.runs[k].j, crossings.runs[k].first, crossings.runs[k + 1].first};
        has_room = inside.first == inside.stop || append(cover, inside);
    }
    free(crossings.runs);
    return has_room;
}

/* The runs of different polygons may overlap. */
static shoal_status scan(shoal_instance *self, const char *key, area *cover)
{
    const shape_list *shapes = NULL;
    SHOAL_TRY(shapes_read(self, shoal_value_member(shoal_instance_options(self), key), true, &shapes));
    for (; shapes; shapes = shapes->next) {
        for (int turn = -cover->grid->spherical; turn <= cover->grid->spherical; turn++) {
            if (!scan_polygon(shapes->feature, 360 * turn, cover)) {
                return shoal_fail(self, "out of memory");
            }
        }
    }
    sort(cover);
    return SHOAL_OK;
}

static void paint(const area *cover, int64_t j, uint8_t value, int64_t *next, uint8_t *row)
{
    for (; *next < cover->count && cover->runs[*next].j == j; ++*next) {
        memset(row + cover->runs[*next].first, value, (size_t)(cover->runs[*next].stop - cover->runs[*next].first));
    }
}

/* The row ends with one more cell, which is inactive. */
static bool append_row(area *active, int64_t j, const uint8_t *row)
{
    const uint8_t *end = row + active->grid->x.cells + 1;
    for (const uint8_t *first = row, *stop = row; (first = memchr(stop, 1, (size_t)(end - stop)));) {
        stop = memchr(first, 0, (size_t)(end - first));
        if (!append(active, (run){j, first - row, stop - row})) {
            return false;
        }
    }
    return true;
}

static shoal_status combine(shoal_instance *self, const shoal_resampler *raster, area covers[2], uint8_t *row,
                            area *active)
{
    const bool has_polygons = shoal_value_member(shoal_instance_options(self), "polygons");
    int64_t next[2] = {0};
    SHOAL_TRY(scan(self, "polygons", &covers[0]));
    SHOAL_TRY(scan(self, "exclude", &covers[1]));
    if (!covers[1].count && shoal_value_member(shoal_instance_options(self), "exclude")) {
        shoal_warn(self, shoal_value_member(shoal_instance_options(self), "exclude"),
                   "holds no cell's centre, and so has no effect; check its coordinates");
    }
    for (int64_t j = 0; j < active->grid->y.cells; j++) {
        memset(row, !has_polygons, (size_t)active->grid->x.cells);
        paint(&covers[0], j, 1, &next[0], row);
        paint(&covers[1], j, 0, &next[1], row);
        if (raster) {
            SHOAL_TRY(classes_clear_row(self, raster, j, row));
        }
        if (!append_row(active, j, row)) {
            return shoal_fail(self, "out of memory");
        }
    }
    return SHOAL_OK;
}

shoal_status area_find(shoal_instance *self, const shoal_resampler *raster, area *active)
{
    area covers[] = {{active->grid, NULL, 0}, {active->grid, NULL, 0}};
    uint8_t *row = calloc((size_t)active->grid->x.cells + 1, 1);
    const shoal_status status = row ? combine(self, raster, covers, row, active) : shoal_fail(self, "out of memory");
    free(row);
    free(covers[0].runs);
    free(covers[1].runs);
    return status;
}

/* The index of the first run that ends after cell (i, j). */
static int64_t run_from(const area *active, int64_t i, int64_t j)
{
    int64_t low = 0;
    for (int64_t high = active->count; low < high;) {
        const int64_t middle = (low + high) / 2;
        if (active->runs[middle].j < j || (active->runs[middle].j == j && active->runs[middle].stop <= i)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static bool has_any(const area *active, int64_t first, int64_t last, int64_t j)
{
    const int64_t k = run_from(active, first, j);
    return k < active->count && active->runs[k].j == j && active->runs[k].first <= last;
}

bool area_has(const area *active, int64_t i, int64_t j)
{
    const shoal_grid *grid = active->grid;
    i = grid->periodic[0] ? (i + grid->x.cells) % grid->x.cells : i;
    return has_any(active, i, i, grid->periodic[1] ? (j + grid->y.cells) % grid->y.cells : j);
}

/* The cell of one axis that holds the centre of another's. */
static int64_t cell_under(shoal_axis axis, shoal_axis other, int64_t cell)
{
    return (int64_t)floor((shoal_axis_centre(other, cell) - axis.origin) / axis.spacing);
}

void area_sample(const area *active, shoal_lattice lattice, shoal_window cells, uint8_t *values)
{
    const shoal_grid *grid = active->grid;
    memset(values, 0, (size_t)(cells.nx * cells.ny));
    for (int64_t row = 0; row < cells.ny; row++) {
        const int64_t j = grid->dimensions == 2 ? cell_under(grid->y, lattice.y, cells.j + row) : 0;
        for (int64_t k = run_from(active, cell_under(grid->x, lattice.x, cells.i), j);
             k < active->count && active->runs[k].j == j; k++) {
            const int64_t first =
                first_from(lattice.x, grid->x.origin + (double)active->runs[k].first * grid->x.spacing);
            const int64_t stop = first_from(lattice.x, grid->x.origin + (double)active->runs[k].stop * grid->x.spacing);
            const shoal_window part = shoal_window_overlap(cells, (shoal_window){first, cells.j, stop - first, 1});
            if (part.nx > 0) {
                memset(values + row * cells.nx + part.i - cells.i, 1, (size_t)part.nx);
            }
        }
    }
}

bool area_meets(const area *active, const shoal_grid *grid, shoal_window cells)
{
    const shoal_grid *root = active->grid;
    const int64_t west = cell_under(root->x, grid->x, cells.i);
    const int64_t east = cell_under(root->x, grid->x, cells.i + cells.nx - 1);
    const int64_t north = cell_under(root->y, grid->y, cells.j + cells.ny - 1);
    bool meets = false;
    for (int64_t j = cell_under(root->y, grid->y, cells.j); j <= north && !meets; j++) {
        meets = has_any(active, west, east, j);
    }
    return meets;
}
