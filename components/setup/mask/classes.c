#include "classes.h"

#include <math.h>
#include <stdlib.h>

static shoal_status check_values(shoal_instance *self, const shoal_resampler *raster)
{
    const shoal_value *file = shoal_resampler_file(raster);
    const shoal_raster *shown = shoal_resampler_raster(raster);
    const shoal_coverage found = shoal_resampler_coverage(raster);
    if (shown->frames || shoal_raster_notes_of(shoal_resampler_reader(raster), shown).interpolated) {
        return shoal_refuse(self, file, "%s %s; give one evenly spaced grid", shoal_value_text(file, NULL),
                            shown->frames ? "changes in time"
                                          : "is unevenly spaced, and classes cannot be interpolated");
    }
    if (found.valid &&
        (found.lowest < 0 || found.lowest != floor(found.lowest) || found.highest != floor(found.highest))) {
        return shoal_refuse(
            self, file,
            "%s holds values from %g to %g, but a mask has 0 and whole numbers above it; give the mask's "
            "file, or declare in it the value that marks missing ones",
            shoal_value_text(file, NULL), found.lowest, found.highest);
    }
    return SHOAL_OK;
}

shoal_status classes_open(shoal_instance *self, const shoal_value *options, shoal_resampler **raster)
{
    if (!options) {
        return SHOAL_OK;
    }
    const shoal_raster_request request = {.file = shoal_value_member(options, "file"),
                                          .variable = shoal_value_member(options, "variable"),
                                          .plain = true};
    SHOAL_TRY(shoal_resampler_begin(self, &request, raster));
    shoal_raster_interpolate(shoal_resampler_reader(*raster), shoal_resampler_raster(*raster), SHOAL_NEAREST);
    SHOAL_TRY(shoal_resampler_survey(*raster, request.file, 0));
    shoal_resampler_report(*raster, NULL);
    return check_values(self, *raster);
}

/* The pixel at a place along an axis: -1 before the first, and their count after the last. */
static int64_t pixel_at(shoal_axis axis, double place)
{
    return (int64_t)fmin(fmax(floor((place - axis.origin) / axis.spacing + 1e-6), -1), (double)axis.cells);
}

/* Of the turn of longitude in which the raster has a place. */
static double shift_to(const shoal_grid *grid, shoal_axis x, double place)
{
    return grid->spherical ? 360 * floor((place - x.origin) / 360) : 0;
}

static shoal_status read_pixels(const shoal_resampler *raster, shoal_window pixels, double *values)
{
    const shoal_service reader = shoal_resampler_reader(raster);
    return ((const shoal_raster_service *)reader.table)
        ->read(reader.provider, shoal_resampler_raster(raster), 0, pixels, values);
}

static bool is_active(double class)
{
    return class > 0 && isfinite(class);
}

static int64_t column_of(const shoal_grid *grid, shoal_axis x, int64_t i)
{
    const double centre = shoal_axis_centre(grid->x, i);
    return pixel_at(x, centre - shift_to(grid, x, centre));
}

shoal_status classes_clear_row(shoal_instance *self, const shoal_resampler *raster, int64_t j, uint8_t *active)
{
    const shoal_grid *grid = shoal_grid_at(self, 0);
    const shoal_raster *shown = shoal_resampler_raster(raster);
    const int64_t west = column_of(grid, shown->x, 0);
    const int64_t east = column_of(grid, shown->x, grid->x.cells - 1);
    const bool wraps = shift_to(grid, shown->x, shoal_axis_centre(grid->x, 0)) !=
                       shift_to(grid, shown->x, shoal_axis_centre(grid->x, grid->x.cells - 1));
    const shoal_window row =
        shoal_window_overlap((shoal_window){wraps ? 0 : west, pixel_at(shown->y, shoal_axis_centre(grid->y, j)),
                                            wraps ? shown->x.cells : east + 1 - west, 1},
                             (shoal_window){0, 0, shown->x.cells, shown->y.cells});
    const int64_t count = row.nx > 0 && row.ny > 0 ? row.nx : 0;
    double *values = calloc((size_t)count + 1, sizeof *values);
    if (!values) {
        return shoal_fail(self, "out of memory");
    }
    const shoal_status status = count ? read_pixels(raster, row, values) : SHOAL_OK;
    for (int64_t i = 0; i < grid->x.cells; i++) {
        const int64_t k = column_of(grid, shown->x, i) - row.i;
        active[i] &= k >= 0 && k < count && is_active(values[k]);
    }
    free(values);
    return status;
}

shoal_status classes_at_side(const shoal_resampler *raster, const shoal_grid *grid, shoal_window cell, int side,
                             double *class)
{
    const shoal_raster *shown = shoal_resampler_raster(raster);
    const shoal_axis axes[] = {shown->x, shown->y};
    const double x = shoal_axis_centre(grid->x, cell.i);
    const double centre[] = {x - shift_to(grid, shown->x, x), shoal_axis_centre(grid->y, cell.j)};
    const int axis = side / 2;
    const int outward = side % 2 ? 1 : -1;
    int64_t at[] = {pixel_at(axes[0], centre[0]), pixel_at(axes[1], centre[1])};
    const int64_t last = pixel_at(axes[axis], centre[axis] + outward * (axis ? grid->y : grid->x).spacing);
    for (; (last - at[axis]) * outward >= 0 && at[axis] >= 0 && at[axis] < axes[axis].cells; at[axis] += outward) {
        double value = 0;
        SHOAL_TRY(read_pixels(raster, (shoal_window){at[0], at[1], 1, 1}, &value));
        if (!is_active(value)) {
            break;
        }
        *class = value;
    }
    return SHOAL_OK;
}
