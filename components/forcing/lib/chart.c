#include "chart.h"

#include <shoal/kit/crs.h>

enum { POINTS = CHART_SIDE * CHART_SIDE };

/* A chart's points in the file's coordinates, and how to get there. */
typedef struct {
    double x[POINTS], y[POINTS];
    shoal_projector projector;
    bool in_degrees;
} projection;

chart *charts_of_grids(shoal_instance *self)
{
    chart *all = shoal_instance_allocate(self, (size_t)shoal_grid_count(self), sizeof *all);
    for (int g = 0; g < shoal_grid_count(self); g++) {
        const shoal_grid *grid = shoal_grid_at(self, g);
        all[g] = (chart){.x = (grid->x.origin + shoal_axis_end(grid->x)) / 2,
                         .y = (grid->y.origin + shoal_axis_end(grid->y)) / 2,
                         .pace_x = (float)grid->x.spacing,
                         .pace_y = (float)grid->y.spacing};
    }
    return all;
}

/* False if a point lies beyond the file's system. */
static bool project_points(const shoal_grid *grid, projection *to)
{
    for (int k = 0; k < POINTS; k++) {
        const int row = k / CHART_SIDE;
        to->x[k] = grid->x.origin + (shoal_axis_end(grid->x) - grid->x.origin) * (k % CHART_SIDE) / CHART_STEPS;
        to->y[k] = grid->y.origin + (shoal_axis_end(grid->y) - grid->y.origin) * row / CHART_STEPS;
        shoal_projector_apply(to->projector, 1, &to->x[k], &to->y[k]);
        if (!isfinite(to->x[k] + to->y[k])) {
            return false;
        }
        to->x[k] = to->in_degrees ? to->x[0] + remainder(to->x[k] - to->x[0], 360) : to->x[k];
    }
    return true;
}

/* The angle is from the way that the grid's x runs in the file. */
static chart chart_of(shoal_instance *self, const shoal_grid *grid, const projection *from)
{
    chart_point *points = shoal_instance_allocate(self, POINTS, sizeof *points);
    const chart made = {{points, POINTS * sizeof *points, 0},
                        from->x[POINTS / 2],
                        from->y[POINTS / 2],
                        (float)(CHART_STEPS / (double)grid->x.cells),
                        (float)(CHART_STEPS / (double)grid->y.cells)};
    for (int k = 0; k < POINTS; k++) {
        const int west = k - (k % CHART_SIDE > 0);
        const int east = k + (k % CHART_SIDE < CHART_STEPS);
        const double along = (from->x[east] - from->x[west]) * (from->in_degrees ? cos(from->y[k] * M_PI / 180) : 1);
        const double angle = -atan2(from->y[east] - from->y[west], along);
        points[k] = (chart_point){(float)(from->x[k] - made.x), (float)(from->y[k] - made.y), (float)cos(angle),
                                  (float)sin(angle)};
    }
    return made;
}

static shoal_status project(shoal_instance *self, const shoal_value *option, const char *to, bool in_degrees,
                            chart **made)
{
    const char *from = NULL;
    SHOAL_TRY(shoal_crs_of_grid(self, &from));
    if (!from) {
        return shoal_refuse(self, option,
                            "the file is in %s, and the grid is a plane with no system; set grid.crs, as to "
                            "\"EPSG:32615\", or use a spherical grid",
                            in_degrees ? "longitudes and latitudes" : "this system");
    }
    projection *points = shoal_instance_allocate(self, 1, sizeof *points);
    points->in_degrees = in_degrees;
    SHOAL_TRY(shoal_projector_new(self, option, from, to, &points->projector));
    *made = charts_of_grids(self);
    for (int g = 0; g < shoal_grid_count(self); g++) {
        if (!project_points(shoal_grid_at(self, g), points)) {
            return shoal_refuse(self, option,
                                "the grid reaches beyond the file's coordinate system; check both systems");
        }
        (*made)[g] = chart_of(self, shoal_grid_at(self, g), points);
    }
    return SHOAL_OK;
}

shoal_status charts_of_degrees(shoal_instance *self, const shoal_value *file, chart **made)
{
    if (!shoal_grid_at(self, 0)->spherical) {
        return project(self, file, shoal_crs_degrees(), true, made);
    }
    *made = charts_of_grids(self);
    return SHOAL_OK;
}

shoal_status charts_of_system(shoal_instance *self, const shoal_value *crs, chart **made)
{
    return project(self, crs, shoal_value_text(crs, NULL), false, made);
}

chart_point chart_survey(const shoal_instance *self, const chart *root, int k, int steps)
{
    const shoal_tile any = {.grid = shoal_grid_at(self, 0)};
    const shoal_window cell = {k % (steps + 1) * (any.grid->x.cells - 1) / steps,
                               k / (steps + 1) * (any.grid->y.cells - 1) / steps, 1, 1};
    chart_point place;
    chart_row(root, &any, cell, &place);
    return place;
}
