/* Finds the regular grid that points lie on, in any order and with their coordinates rounded. */
#include "text_grid.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_CELLS_A_POINT = 50, MOST_CELLS = 1 << 29 };
static const double SLACK = 0.2; /* of a cell */

static int ascending(const void *first, const void *second)
{
    return (*(const double *)first > *(const double *)second) - (*(const double *)first < *(const double *)second);
}

/* Sorts the values. The cells are 0 if there is no such axis. */
static shoal_axis axis_through(double *values, size_t count, double *gaps)
{
    qsort(values, count, sizeof *values, ascending);
    const double span = values[count - 1] - values[0];
    size_t distinct = 0;
    for (size_t k = 1; k < count; k++) {
        gaps[distinct] = values[k] - values[k - 1];
        distinct += gaps[distinct] > 1e-9 * span;
    }
    if (distinct == 0) {
        return (shoal_axis){0};
    }
    qsort(gaps, distinct, sizeof *gaps, ascending);
    double steps = 0;
    for (size_t k = 0; k < distinct; k++) {
        steps += round(gaps[k] / gaps[(distinct - 1) / 2]);
    }
    return steps < MOST_CELLS ? (shoal_axis){(int64_t)steps + 1, values[0] - span / steps / 2, span / steps}
                              : (shoal_axis){0};
}

static bool find_axes(point_list points, shoal_raster *shown)
{
    double *values = malloc(2 * points.count * sizeof *values);
    for (int axis = 0; values && axis < 2; axis++) {
        for (size_t k = 0; k < points.count; k++) {
            values[k] = axis ? points.items[k].y : points.items[k].x;
        }
        *(axis ? &shown->y : &shown->x) = axis_through(values, points.count, values + points.count);
    }
    free(values);
    const double cells = (double)shown->x.cells * (double)shown->y.cells;
    return cells > 0 && cells <= fmin(MOST_CELLS_A_POINT * (double)points.count, MOST_CELLS);
}

/* Longitudes on both sides of the date line, and none near Greenwich, make one run. */
static void unwrap(point_list points)
{
    for (size_t k = 0; k < points.count; k++) {
        if (!(fabs(points.items[k].x) > 20 && fabs(points.items[k].x) <= 180)) {
            return;
        }
    }
    for (size_t k = 0; k < points.count; k++) {
        points.items[k].x += points.items[k].x * points.items[0].x < 0 ? copysign(360, points.items[0].x) : 0;
    }
}

shoal_status points_to_grid(const text_file *file, point_list points, text_grid *grid)
{
    static const char remedy[] = "Shoal reads gridded XYZ, so interpolate scattered points onto a grid first";
    shoal_raster *shown = &grid->shown;
    if (shown->units == SHOAL_UNITS_DEGREES || shoal_grid_at(file->self, 0)->spherical) {
        unwrap(points);
    }
    if (!find_axes(points, shown)) {
        return shoal_refuse(file->self, file->option, "%s: its points fill no regular grid of at least 2 by 2; %s",
                            file->path, remedy);
    }
    shown->format = "gridded XYZ";
    SHOAL_TRY(text_grid_allocate(file->self, grid));
    for (const point *one = points.items; one < points.items + points.count; one++) {
        const double i = (one->x - shown->x.origin) / shown->x.spacing - 0.5;
        const double j = (one->y - shown->y.origin) / shown->y.spacing - 0.5;
        float *cell = grid->values + (int64_t)round(j) * shown->x.cells + (int64_t)round(i);
        if (fabs(i - round(i)) > SLACK || fabs(j - round(j)) > SLACK || (!isnan(*cell) && *cell != (float)one->z)) {
            return shoal_refuse(
                file->self, file->option,
                "%s: the point x = %.10g, y = %.10g is off the grid of the others, or has two values; %s", file->path,
                one->x, one->y, remedy);
        }
        *cell = (float)one->z;
    }
    return SHOAL_OK;
}
