#include "geometry.h"

#include <math.h>

metric metric_at(const shoal_grid *grid, double y)
{
    const double degree = grid->radius * M_PI / 180;
    return grid->spherical ? (metric){degree * fmax(cos(y * M_PI / 180), 1e-6), degree} : (metric){1, 1};
}

double metres_between(const shoal_grid *grid, vertex one, vertex other)
{
    const metric scale = metric_at(grid, (one.y + other.y) / 2);
    return hypot((other.x - one.x) * scale.x, (other.y - one.y) * scale.y);
}

vertex vertex_between(vertex from, vertex to, double along)
{
    return along == 1 ? to
                      : (vertex){from.x + along * (to.x - from.x), from.y + along * (to.y - from.y),
                                 from.crest + along * (to.crest - from.crest)};
}

double cell_size_at(const shoal_grid *root, vertex place)
{
    const metric scale = metric_at(root, place.y);
    double size = 0;
    for (const shoal_grid *grid = root; grid;) {
        size = fmin(grid->x.spacing * scale.x, grid->dimensions == 2 ? grid->y.spacing * scale.y : INFINITY);
        grid = shoal_grid_nest_at(grid, (int64_t)floor((place.x - grid->x.origin) / grid->x.spacing),
                                  (int64_t)floor((place.y - grid->y.origin) / grid->y.spacing));
    }
    return size;
}

double cells_per_metre(const shoal_grid *grid, double area, const double normal[2])
{
    const double height = grid->dimensions == 2 ? 1 / grid->per_height : 1;
    return fmax(fabs(normal[0]) / height, fabs(normal[1]) * height / area);
}

box box_around(const shoal_grid *grid, vertex place, double reach)
{
    const metric scale = metric_at(grid, place.y);
    return (box){place.x - reach / scale.x, place.x + reach / scale.x, place.y - reach / scale.y,
                 place.y + reach / scale.y};
}

bool is_within(const shoal_grid *grid, vertex place)
{
    return place.x >= grid->x.origin && place.x <= shoal_axis_end(grid->x) && place.y >= grid->y.origin &&
           place.y <= shoal_axis_end(grid->y);
}

const char *describe_outside(shoal_instance *self, const char *label, vertex place)
{
    const shoal_grid *grid = shoal_grid_at(self, 0);
    return shoal_instance_format(
        self, "%s, at (%.10g, %.10g), is outside the grid, which has x = %.10g to %.10g and y = %.10g to %.10g", label,
        place.x, place.y, grid->x.origin, shoal_axis_end(grid->x), grid->y.origin, shoal_axis_end(grid->y));
}

vertex vertex_of(const shoal_path *path, int64_t index)
{
    return (vertex){path->x[index], path->y[index], path->z[index]};
}

bool has_heights(const shoal_path *path)
{
    bool found = false;
    for (int64_t k = 0; k < path->count; k++) {
        found |= fabs(path->z[k]) > 0;
    }
    return found;
}

bool is_missing_level(double level)
{
    return level < -11000 || level > 9000 || level == -9999 || level == -999;
}
