/* A file's axis of time. */
#include "axes.h"
#include "lib/text.h"

#include <math.h>
#include <netcdf.h>
#include <string.h>

enum { MOST_TIMES = 1000000 };

/* A forecast's steps have their dates in another variable. */
static int find_times(const open_file *file, int dimension)
{
    int variable = -1;
    int rank = 0;
    int along = -1;
    return nc_inq_varid(file->id, "valid_time", &variable) == NC_NOERR &&
                   nc_inq_varndims(file->id, variable, &rank) == NC_NOERR && rank == 1 &&
                   nc_inq_vardimid(file->id, variable, &along) == NC_NOERR && along == dimension
               ? variable
               : axis_find_coordinates(file->id, dimension);
}

bool axis_is_time(const open_file *file, int dimension)
{
    char name[NC_MAX_NAME + 1] = "";
    const int variable = find_times(file, dimension);
    nc_inq_dimname(file->id, dimension, name);
    return variable >= 0 &&
           (text_is_among(name, "time t valid_time") || strstr(attribute_text(file, variable, "units"), " since "));
}

/* What takes the file's times to the run's: the first, and each unit more. */
static shoal_status find_scale(const open_file *file, int variable, double first, double *start, double *seconds)
{
    const char *unit = attribute_text(file, variable, "units");
    const char *calendar = attribute_text(file, variable, "calendar");
    const char *since = strstr(unit, " since ");
    if (since && !shoal_clock_date(file->self)) {
        return shoal_refuse(file->self, file->option,
                            "%s has dates, and the run has none; set time.start, as in \"2012-10-28T00:00Z\"",
                            file->path);
    }
    const char *step = since ? shoal_instance_format(file->self, "%.*s", (int)(since - unit), unit) : unit;
    *seconds = 1;
    *start = first;
    if ((*calendar && !text_is_among(calendar, "standard gregorian proleptic_gregorian")) ||
        !shoal_unit_convert(file->self, step, "s", seconds) ||
        !shoal_unit_convert(
            file->self, unit,
            since ? shoal_instance_format(file->self, "seconds since %s", shoal_clock_date(file->self)) : "s", start)) {
        return shoal_refuse(
            file->self, file->option,
            "%s has its times in \"%s\"%s%s; give them units such as \"hours since 2012-10-28\", in the "
            "standard calendar",
            file->path, unit, *calendar ? ", in the calendar " : "", calendar);
    }
    return SHOAL_OK;
}

shoal_status axis_read_times(const open_file *file, int dimension, const double **times, int64_t *count)
{
    const int variable = find_times(file, dimension);
    size_t length = 0;
    nc_inq_dimlen(file->id, dimension, &length);
    double *values =
        length && length <= MOST_TIMES ? shoal_instance_allocate(file->self, length, sizeof *values) : NULL;
    bool sound = values && nc_get_var_double(file->id, variable, values) == NC_NOERR && fabs(*values) < 1e20;
    const double first = sound ? *values : 0;
    double start = 0;
    double seconds = 1;
    SHOAL_TRY(find_scale(file, variable, first, &start, &seconds));
    for (size_t k = 0; sound && k < length; k++) {
        values[k] = round(1e3 * (start + seconds * (values[k] - first))) / 1e3;
        sound = fabs(values[k]) < 1e12 && (k == 0 || values[k] > values[k - 1]);
    }
    *times = values;
    *count = (int64_t)length;
    return sound ? SHOAL_OK
                 : shoal_refuse(file->self, file->option, "%s does not have 1 to %d times that ascend; sort them",
                                file->path, MOST_TIMES);
}
