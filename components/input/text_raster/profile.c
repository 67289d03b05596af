/* A profile along x, which is the same for every y of the grid. */
#include "text_grid.h"

#include <math.h>

enum { PARTS = 8, MOST_CELLS = 1 << 24 }; /* an uneven profile is sampled this often in each of the grid's cells */

static void reverse(point_list points)
{
    for (size_t k = 0; k < points.count / 2; k++) {
        const point kept = points.items[k];
        points.items[k] = points.items[points.count - 1 - k];
        points.items[points.count - 1 - k] = kept;
    }
}

static void interpolate(point_list points, text_grid *grid)
{
    const point *at = points.items;
    for (int64_t i = 0; i < grid->shown.x.cells; i++) {
        const double x = shoal_axis_centre(grid->shown.x, i);
        while (at + 2 < points.items + points.count && at[1].x <= x) {
            at++;
        }
        grid->values[i] = (float)(at->z + (at[1].z - at->z) * fmin((x - at->x) / (at[1].x - at->x), 1));
    }
}

shoal_status profile_to_grid(const shoal_text *file, point_list points, text_grid *grid)
{
    const shoal_grid *model = shoal_grid_at(shoal_text_owner(file), 0);
    if (points.items[0].x > points.items[points.count - 1].x) {
        reverse(points);
    }
    const double first = points.items[0].x;
    const double length = points.items[points.count - 1].x - first;
    const double spacing = length / fmax((double)points.count - 1, 1);
    bool even = true;
    for (size_t k = 0; k < points.count; k++) {
        if (!(length > 0 && length < 1e12) || (k && points.items[k].x < points.items[k - 1].x)) {
            return shoal_text_refuse_file(
                file, ": the distances turn back at %.10g, or span nothing; list a profile's points in order",
                points.items[k].x);
        }
        even &= fabs(points.items[k].x - first - (double)k * spacing) < 0.01 * spacing;
    }
    const double cells = fmin(ceil(PARTS * length / model->x.spacing), MOST_CELLS);
    grid->shown.x = even ? (shoal_axis){(int64_t)points.count, first - spacing / 2, spacing}
                         : (shoal_axis){(int64_t)cells, first, length / cells};
    grid->shown.y = (shoal_axis){1, model->y.origin, shoal_axis_end(model->y) - model->y.origin};
    grid->shown.format = "a profile";
    grid->notes.interpolated = !even;
    SHOAL_TRY(text_grid_allocate(shoal_text_owner(file), grid));
    for (size_t k = 0; even && k < points.count; k++) {
        grid->values[k] = (float)points.items[k].z;
    }
    if (!even) {
        interpolate(points, grid);
    }
    return SHOAL_OK;
}
