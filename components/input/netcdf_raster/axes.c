#include "axes.h"

#include <float.h>
#include <math.h>
#include <netcdf.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_AXIS = 10000000, MOST_STRETCH = 100 };

/* The dimension's namesake, or else the only variable that lies along it alone. */
int axis_find_coordinates(int id, int dimension)
{
    char wanted[NC_MAX_NAME + 1];
    int variables = 0;
    int found = -1;
    int candidates = 0;
    nc_inq_dimname(id, dimension, wanted);
    nc_inq_nvars(id, &variables);
    for (int variable = 0; variable < variables; variable++) {
        char name[NC_MAX_NAME + 1];
        int rank = 0;
        int dimensions[NC_MAX_VAR_DIMS];
        nc_inq_var(id, variable, name, NULL, &rank, dimensions, NULL);
        if (rank == 1 && dimensions[0] == dimension) {
            if (strcmp(name, wanted) == 0) {
                return variable;
            }
            found = variable;
            candidates++;
        }
    }
    return candidates == 1 ? found : -1;
}

static bool starts_with(const char *text, const char *start)
{
    return strncasecmp(text, start, strlen(start)) == 0;
}

/* By CF's attributes if it has them, and otherwise by its name. */
static void classify(const open_file *file, int variable, const char *name, const char *unit, file_axis *axis)
{
    static const char *const words[][2] = {{"x", "y"},
                                           {"lon", "lat"},
                                           {"east", "north"},
                                           {"projection_x", "projection_y"},
                                           {"degrees_e", "degrees_n"},
                                           {"degree_e", "degree_n"}};
    const char *clues[] = {attribute_text(file, variable, "axis"), attribute_text(file, variable, "standard_name"),
                           starts_with(unit, "deg") ? unit : "", name};
    for (size_t k = 0; k < sizeof clues / sizeof *clues && axis->role == AXIS_UNKNOWN; k++) {
        for (size_t w = 0; w < sizeof words / sizeof *words; w++) {
            axis->role = starts_with(clues[k], words[w][0])   ? AXIS_X
                         : starts_with(clues[k], words[w][1]) ? AXIS_Y
                                                              : axis->role;
        }
    }
}

/* A tenth of a cell, or what a float can hold of the coordinates if that is worse. */
static bool is_even(const double *values, size_t count, double spacing)
{
    const double slack = fmax(0.1 * fabs(spacing), FLT_EPSILON * fmax(fabs(values[0]), fabs(values[count - 1])));
    bool even = isfinite(spacing) && spacing != 0;
    for (size_t k = 0; k < count && even; k++) {
        even = fabs(values[k] - values[0] - (double)k * spacing) <= slack;
    }
    return even;
}

/* Longitudes may jump by 360 at the date line. */
static void unwrap(double *values, size_t count)
{
    for (size_t k = 1; k < count; k++) {
        values[k] -= 360 * round((values[k] - values[k - 1]) / 360);
    }
}

/* A region across the date line whose longitudes were sorted has its two halves swapped, and may have both -180 and
 * 180. If they are even once swapped back, this sets the cells. */
static bool join_halves(const double *values, size_t count, file_axis *axis)
{
    const bool descends = values[count - 1] < values[0];
    const double *lowest = descends ? values + count - 1 : values;
    const ptrdiff_t up = descends ? -1 : 1;
    const int64_t last = (int64_t)count - 1;
    int64_t first = 1;
    for (int64_t k = 2; k <= last; k++) {
        first = lowest[k * up] - lowest[(k - 1) * up] > lowest[first * up] - lowest[(first - 1) * up] ? k : first;
    }
    const double gap = lowest[first * up] - lowest[(first - 1) * up];
    const int64_t repeated = fabs(lowest[0] + 360 - lowest[last * up]) < 1e-6;
    const int64_t cells = (int64_t)count - repeated;
    const double spacing = (360 - gap) / (double)(cells - 1);
    double *joined = cells > 2 && spacing > 0 && gap > 1.5 * spacing ? malloc(count * sizeof *joined) : NULL;
    for (int64_t k = 0; joined && k < cells; k++) {
        joined[k] = first + k <= last ? lowest[(first + k) * up] : 360 + lowest[(first + k - last - 1 + repeated) * up];
    }
    const bool is_joined = joined && is_even(joined, (size_t)cells, spacing);
    free(joined);
    if (is_joined) {
        axis->cells = (shoal_axis){cells, lowest[first * up] - spacing / 2, spacing};
        axis->descends = descends;
        axis->first = first;
        axis->after_seam = repeated;
    }
    return is_joined;
}

/* The least step of values that ascend, halved unless all steps are multiples of it. 0 if they do not ascend. */
static double common_step(const double *values, size_t count)
{
    double least = INFINITY;
    for (size_t k = 1; k < count; k++) {
        const double step = values[k] - values[k - 1];
        least = step > 0 && isfinite(step) ? fmin(least, step) : 0;
    }
    for (size_t k = 1; k < count && least > 0; k++) {
        if (fabs(remainder(values[k] - values[k - 1], least)) > 0.01 * least) {
            return least / 2;
        }
    }
    return least;
}

/* Lays even cells over uneven points, as far as halfway to where another point would be. */
static bool lay_cells(double *values, size_t count, file_axis *axis, double **places)
{
    for (size_t k = 0; axis->descends && k < count / 2; k++) {
        const double other = values[count - 1 - k];
        values[count - 1 - k] = values[k];
        values[k] = other;
    }
    const double span = values[count - 1] - values[0];
    const double steps = round(span / common_step(values, count));
    if (!(steps >= 1 && steps <= fmin(MOST_STRETCH * (double)count, LONGEST_AXIS))) {
        return false;
    }
    const double step = span / steps;
    const double before = ceil((values[1] - values[0]) / step / 2 - 0.51);
    const double after = ceil((values[count - 1] - values[count - 2]) / step / 2 - 0.51);
    const shoal_axis cells = {(int64_t)(before + steps + after) + 1, values[0] - (before + 0.5) * step, step};
    *places = malloc((size_t)cells.cells * sizeof **places);
    for (int64_t k = 0, low = 0; *places && k < cells.cells; k++) {
        const double at = shoal_axis_centre(cells, k);
        while ((size_t)low + 2 < count && values[low + 1] <= at) {
            low++;
        }
        const double share = (at - values[low]) / (values[low + 1] - values[low]);
        (*places)[k] = (double)low + (share < 1e-6 ? 0 : share > 1 - 1e-6 ? 1 : share);
    }
    axis->points = (int64_t)count;
    axis->cells = (shoal_axis){cells.cells, axis->scale * cells.origin, axis->scale * step};
    return *places != NULL;
}

shoal_status axis_read(const open_file *file, int variable, file_axis *axis, double **places)
{
    char name[NC_MAX_NAME + 1];
    int dimension = 0;
    size_t count = 0;
    nc_inq_var(file->id, variable, name, NULL, NULL, &dimension, NULL);
    nc_inq_dimlen(file->id, dimension, &count);
    if (count < 2 || count > LONGEST_AXIS) {
        return shoal_refuse(file->self, file->option, "%s has %zu values along %s; give a file with 2 to %d",
                            file->path, count, name, LONGEST_AXIS);
    }
    const char *unit = attribute_text(file, variable, "units");
    double scale = 1;
    *axis = (file_axis){.units = starts_with(unit, "deg")                                     ? SHOAL_UNITS_DEGREES
                                 : *unit && shoal_unit_convert(file->self, unit, "m", &scale) ? SHOAL_UNITS_LENGTH
                                                                                              : SHOAL_UNITS_UNKNOWN};
    axis->scale = scale;
    classify(file, variable, name, unit, axis);

    double *values = malloc(count * sizeof *values);
    bool sound = values && nc_get_var_double(file->id, variable, values) == NC_NOERR;
    const bool is_longitude = axis->role == AXIS_X && (axis->units == SHOAL_UNITS_DEGREES || starts_with(name, "lon"));
    if (sound && !(is_longitude && axis->units != SHOAL_UNITS_LENGTH && join_halves(values, count, axis))) {
        if (is_longitude) {
            unwrap(values, count);
        }
        const double spacing = (values[count - 1] - values[0]) / (double)(count - 1);
        axis->descends = spacing < 0;
        axis->cells = (shoal_axis){(int64_t)count, scale * (fmin(values[0], values[count - 1]) - 0.5 * fabs(spacing)),
                                   scale * fabs(spacing)};
        sound = is_even(values, count, spacing) || lay_cells(values, count, axis, places);
    }
    free(values);
    return sound ? SHOAL_OK
                 : shoal_refuse(file->self, file->option,
                                "the axis %s of %s does not only rise or only fall, or has a step below a %dth of "
                                "the mean; sort the file, or resample it onto a regular grid",
                                name, file->path, MOST_STRETCH / 2);
}
