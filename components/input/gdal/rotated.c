/* GDAL's warper would not tell a hole from what lies beyond the edge, so the cells are mapped here. */
#include "rotated.h"

#include "input/lib/bilinear.h"

#include <gdal.h>
#include <math.h>
#include <stdlib.h>

enum { PATCH = 128, MOST_GROWTH = 1000, SMALL = 1 << 24 }; /* in cells; the growth is from the file's to those shown */

bool rotation_plan(rotation *turn, double affine[6], shoal_raster *shown)
{
    const double spacing = fmin(hypot(affine[1], affine[4]), hypot(affine[2], affine[5]));
    double area = 1;
    for (size_t k = 0; k < 2; k++) {
        const double along = affine[3 * k + 1] * (double)turn->cells[0];
        const double down = affine[3 * k + 2] * (double)turn->cells[1];
        const double length = fabs(along) + fabs(down);
        const double cells = ceil(length / spacing - 1e-6);
        if (!(cells >= 1 && cells < INT32_MAX)) {
            return false;
        }
        area *= cells;
        *(k ? &shown->y : &shown->x) =
            (shoal_axis){(int64_t)cells, affine[3 * k] + fmin(along, 0) + fmin(down, 0), length / cells};
    }
    return area <= fmax(MOST_GROWTH * (double)turn->cells[0] * (double)turn->cells[1], SMALL) &&
           GDALInvGeoTransform(affine, turn->inverse);
}

/* A shown cell's column or row in the file, counted from the first one's centre. */
static double place_of(const rotation *turn, const shoal_raster *shown, size_t axis, int64_t i, int64_t j)
{
    const double *map = turn->inverse + 3 * axis;
    const double place =
        map[0] + map[1] * shoal_axis_centre(shown->x, i) + map[2] * shoal_axis_centre(shown->y, j) - 0.5;
    return fabs(place - round(place)) < 1e-6 ? round(place) : place;
}

static double within(double place, int64_t cells)
{
    return fmin(fmax(place, 0), (double)cells - 1);
}

static shoal_window cells_under(const rotation *turn, const shoal_raster *shown, shoal_window part)
{
    double low[] = {INFINITY, INFINITY};
    double high[] = {0, 0};
    for (int corner = 0; corner < 4; corner++) {
        for (size_t k = 0; k < 2; k++) {
            const double place =
                place_of(turn, shown, k, part.i + corner % 2 * (part.nx - 1), part.j + corner / 2 * (part.ny - 1));
            low[k] = fmin(low[k], within(floor(place) - 1, turn->cells[k]));
            high[k] = fmax(high[k], within(ceil(place) + 1, turn->cells[k]));
        }
    }
    return (shoal_window){(int64_t)low[0], (int64_t)low[1], (int64_t)(high[0] - low[0]) + 1,
                          (int64_t)(high[1] - low[1]) + 1};
}

static double sample(const rotation *turn, shoal_window held, const double *stored, double u, double v)
{
    const double column = within(u, turn->cells[0]);
    const double row = within(v, turn->cells[1]);
    if (!(fabs(u - column) <= 0.5 && fabs(v - row) <= 0.5)) {
        return INFINITY;
    }
    return interpolate(stored, held, column, row, turn->how);
}

static shoal_status fill(shoal_instance *self, const rotation *turn, const shoal_raster *shown, shoal_window part,
                         double *values, int64_t stride)
{
    const shoal_window held = cells_under(turn, shown, part);
    double *stored = malloc((size_t)(held.nx * held.ny) * sizeof *stored);
    const shoal_status status = stored ? turn->read(self, shown, held, stored) : shoal_fail(self, "out of memory");
    for (int64_t j = 0; stored && status == SHOAL_OK && j < part.ny; j++) {
        for (int64_t i = 0; i < part.nx; i++) {
            values[j * stride + i] = sample(turn, held, stored, place_of(turn, shown, 0, part.i + i, part.j + j),
                                            place_of(turn, shown, 1, part.i + i, part.j + j));
        }
    }
    free(stored);
    return status;
}

shoal_status rotation_read(shoal_instance *self, const rotation *turn, const shoal_raster *shown, shoal_window window,
                           double *values)
{
    for (int64_t j = 0; j < window.ny; j += PATCH) {
        for (int64_t i = 0; i < window.nx; i += PATCH) {
            SHOAL_TRY(fill(self, turn, shown, shoal_window_part(window, i, j, PATCH, PATCH), values + j * window.nx + i,
                           window.nx));
        }
    }
    return SHOAL_OK;
}
