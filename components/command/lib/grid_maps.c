#include "command/lib/grid_maps.h"
#include "command/lib/complete.h"
#include "lib/earth.h"

static const double SLACK = 1e-3; /* of a pixel, for the rounding of the files' coordinates */

static bool holds(const shoal_result *file, const char *field)
{
    return field && (shoal_result_has(file, field) || shoal_result_levels(file, field));
}

const shoal_result *grid_holder(const grid_maps *grid, const char *field)
{
    return holds(grid->pixels, field) ? grid->pixels : holds(grid->cells, field) ? grid->cells : NULL;
}

/* Each pixel gets its cell's value. */
static shoal_status read_cells(shoal_instance *self, const grid_maps *grid, const char *field, int64_t level,
                               shoal_window window, float *values)
{
    const int64_t side =
        shoal_result_describe(grid_finest(grid))->x.cells / shoal_result_describe(grid->cells)->x.cells;
    if (side < 1) {
        return shoal_refuse(self, NULL, "%s is damaged; run the case again", shoal_result_describe(grid->pixels)->path);
    }
    shoal_window cells = {window.i / side, window.j / side, 0, 0};
    cells.nx = (window.i + window.nx - 1) / side - cells.i + 1;
    cells.ny = (window.j + window.ny - 1) / side - cells.j + 1;
    SHOAL_TRY(read_complete(self, grid->cells, field, level, cells, values));
    for (int64_t j = window.ny - 1; side > 1 && j >= 0; j--) { /* backward, since no cell lies after its pixels */
        const float *row = values + ((window.j + j) / side - cells.j) * cells.nx;
        for (int64_t i = window.nx - 1; i >= 0; i--) {
            values[j * window.nx + i] = row[(window.i + i) / side - cells.i];
        }
    }
    return SHOAL_OK;
}

shoal_status grid_read(shoal_instance *self, const grid_maps *grid, const char *field, int64_t level,
                       shoal_window window, float *values)
{
    const shoal_result *file = grid_holder(grid, field);
    if (!file) {
        for (int64_t k = 0; k < window.nx * window.ny; k++) {
            values[k] = NAN;
        }
        return SHOAL_OK;
    }
    return file == grid->pixels ? shoal_result_read(file, field, level, window, values)
                                : read_cells(self, grid, field, level, window, values);
}

/* The pixels of an axis that a span touches. */
static bool touch(shoal_axis axis, double low, double high, int64_t *first, int64_t *count)
{
    const double from = fmax(floor((low - axis.origin) / axis.spacing + SLACK), 0);
    const double to = fmin(ceil((high - axis.origin) / axis.spacing - SLACK), (double)axis.cells);
    if (to > from) {
        *first = (int64_t)from;
        *count = (int64_t)(to - from);
    }
    return to > from;
}

int grid_cover(shoal_lattice pixels, bool spherical, box finer, shoal_window covers[MOST_COVERS])
{
    int count = 0;
    for (int turn = -spherical; turn <= spherical; turn++) {
        shoal_window *part = covers + count;
        *part = (shoal_window){.ny = 1};
        count += touch(pixels.x, finer.west + 360 * turn, finer.east + 360 * turn, &part->i, &part->nx) &&
                 (pixels.dimensions == 1 || touch(pixels.y, finer.south, finer.north, &part->j, &part->ny));
    }
    return count;
}

double cell_metres(const shoal_result *file)
{
    const shoal_result_layout *layout = shoal_result_describe(file);
    const double height = layout->dimensions == 2 ? layout->y.spacing : 0;
    if (!layout->spherical) {
        return fmax(layout->x.spacing, height);
    }
    const double latitude = fmax(layout->y.origin, fmin(shoal_axis_end(layout->y), 0));
    return EARTH_DEGREE * fmax(layout->x.spacing * cos(latitude * M_PI / 180), height);
}
