/* A file's axis of time. */
#include "axes.h"
#include "calendar.h"

#include <math.h>
#include <netcdf.h>
#include <shoal/date.h>
#include <shoal/kit/text.h>
#include <string.h>

enum { MOST_TIMES = 1000000, LONGEST_DATE = 63, DAY = 86400 };

/* The variable of this name, if it has this rank and starts with the dimension; else -1. */
static int find_along(const open_file *file, const char *name, int rank, int dimension)
{
    int variable = -1;
    int found = -1;
    int dimensions[NC_MAX_VAR_DIMS];
    if (nc_inq_varid(file->id, name, &variable) == NC_NOERR) {
        nc_inq_var(file->id, variable, NULL, NULL, &found, dimensions, NULL);
    }
    return found == rank && (rank == 0 || dimensions[0] == dimension) ? variable : -1;
}

/* WRF spells its dates out, and a forecast's steps have theirs in another variable. */
static int find_times(const open_file *file, int dimension)
{
    const int choices[] = {
        find_along(file, "Times", 2, dimension), find_along(file, "valid_time", dimension >= 0, dimension),
        dimension < 0 ? find_along(file, "time", 0, -1) : axis_find_coordinates(file->id, dimension)};
    return choices[0] >= 0 ? choices[0] : choices[1] >= 0 ? choices[1] : choices[2];
}

static bool is_spelt(const open_file *file, int variable)
{
    nc_type type = NC_NAT;
    int rank = 0;
    nc_inq_var(file->id, variable, NULL, &type, &rank, NULL, NULL);
    return type == NC_CHAR && rank == 2;
}

/* UDUNITS takes other words for "since", and in any letter case. */
static const char *unit_of(const open_file *file, int variable)
{
    static const char *const words[] = {" since ", " after ", " from ", " ref ", " @ "};
    const char *unit = attribute_text(file, variable, "units");
    for (size_t k = 0; k < sizeof words / sizeof *words; k++) {
        const char *at = strcasestr(unit, words[k]);
        if (at) {
            return shoal_instance_format(file->self, "%.*s since %s", (int)(at - unit), unit, at + strlen(words[k]));
        }
    }
    return unit;
}

bool axis_is_time(const open_file *file, int dimension)
{
    char name[NC_MAX_NAME + 1] = "";
    const int variable = find_times(file, dimension);
    nc_inq_dimname(file->id, dimension, name);
    return variable >= 0 && (shoal_word_is_among(name, "time t valid_time") || is_spelt(file, variable) ||
                             strstr(unit_of(file, variable), " since "));
}

static shoal_status read_spelt(const open_file *file, int variable, double *values, size_t count)
{
    int dimensions[2];
    size_t width = 0;
    nc_inq_vardimid(file->id, variable, dimensions);
    nc_inq_dimlen(file->id, dimensions[1], &width);
    for (size_t k = 0; k < count; k++) {
        char text[LONGEST_DATE + 1] = "";
        nc_get_vara_text(file->id, variable, (size_t[]){k, 0},
                         (size_t[]){1, width < LONGEST_DATE ? width : LONGEST_DATE}, text);
        if (text[strlen("YYYY-MM-DD")] == '_') {
            text[strlen("YYYY-MM-DD")] = 'T';
        }
        if (!shoal_date_read(text, &values[k])) {
            return shoal_refuse(file->self, file->option,
                                "%s has no date as its time %zu; give it one such as 2012-10-28_06:00:00", file->path,
                                k + 1);
        }
        values[k] -= shoal_clock_origin(file->self);
    }
    return SHOAL_OK;
}

/* The run's time at a date of a calendar that UDUNITS lacks; it still reads the time of day and the zone. In a model's
 * own calendar, the run starts on the day that has the name of its first. */
static double time_of(const open_file *file, calendar_kind calendar, const char *date)
{
    const char *clock = NULL;
    const char *run_clock = NULL;
    const double days = calendar_day(calendar, date + strspn(date, " "), &clock) -
                        calendar_day(calendar == CALENDAR_JULIAN ? CALENDAR_PROLEPTIC : calendar,
                                     shoal_clock_date(file->self), &run_clock);
    double seconds = 0;
    return shoal_unit_convert(file->self, shoal_instance_format(file->self, "s since 2000-01-01%s", clock),
                              shoal_instance_format(file->self, "s since 2000-01-01%s", run_clock), &seconds)
               ? DAY * days + seconds
               : NAN;
}

/* What takes the file's times to the run's: the first, and each unit more. */
static shoal_status find_scale(const open_file *file, int variable, double *start, double *seconds)
{
    shoal_instance *self = file->self;
    const char *unit = unit_of(file, variable);
    const char *name = attribute_text(file, variable, "calendar");
    const char *since = strstr(unit, " since ");
    const calendar_kind calendar = since ? calendar_named(name) : CALENDAR_STANDARD;
    const char *step = since ? shoal_instance_format(self, "%.*s", (int)(since - unit), unit) : unit;
    bool known = calendar != CALENDAR_UNKNOWN && shoal_unit_convert(self, step, "s", seconds);
    if (known && calendar >= CALENDAR_NO_LEAP && isnan(calendar_day(calendar, shoal_clock_date(self), &step))) {
        return shoal_refuse(self, file->option, "%s is in the calendar %s, which has no %.10s; move time.start",
                            file->path, name, shoal_clock_date(self));
    }
    if (known && calendar == CALENDAR_STANDARD) {
        known = shoal_unit_convert(
            self, unit, since ? shoal_instance_format(self, "seconds since %s", shoal_clock_date(self)) : "s", start);
    } else if (known) {
        *start = *start * *seconds + time_of(file, calendar, since + strlen(" since "));
        known = !isnan(*start) && *seconds <= 7 * DAY; /* months and years have no one length */
    }
    return known ? SHOAL_OK
                 : shoal_refuse(self, file->option,
                                "%s has its times in \"%s\"%s%s; give them units such as \"hours since 2012-10-28\", "
                                "in one of CF's calendars",
                                file->path, unit, *name ? ", in the calendar " : "", name);
}

static shoal_status refuse_order(const open_file *file)
{
    return shoal_refuse(file->self, file->option, "%s does not have 1 to %d times that ascend; sort them", file->path,
                        MOST_TIMES);
}

typedef struct {
    double first;   /* the first time, in the file's unit */
    double start;   /* the same in the run's seconds */
    double seconds; /* in that unit */
} time_scale;

/* CF's bounds, which are in the unit of their times. NULL if there are none that make sense. */
static const double *read_bounds(const open_file *file, int variable, size_t count, time_scale line)
{
    int bounds = -1;
    int rank = 0;
    int dimensions[NC_MAX_VAR_DIMS];
    size_t size = 1;
    if (nc_inq_varid(file->id, attribute_text(file, variable, "bounds"), &bounds) != NC_NOERR) {
        return NULL;
    }
    nc_inq_var(file->id, bounds, NULL, NULL, &rank, dimensions, NULL);
    size_t length = 0;
    for (int k = 0; k < rank && rank <= 2; k++) {
        nc_inq_dimlen(file->id, dimensions[k], &length);
        size *= length;
    }
    double *periods = shoal_instance_allocate(file->self, 2 * count, sizeof *periods);
    bool sound = length == 2 && size == 2 * count && nc_get_var_double(file->id, bounds, periods) == NC_NOERR;
    const double scale = attribute_number(file, bounds, "scale_factor", 1);
    const double offset = attribute_number(file, bounds, "add_offset", 0);
    for (size_t k = 0; sound && k < 2 * count; k++) {
        periods[k] = round(1e3 * (line.start + line.seconds * (scale * periods[k] + offset - line.first))) / 1e3;
        sound = fabs(periods[k]) < 1e12 && (k % 2 == 0 || periods[k] >= periods[k - 1]);
    }
    return sound ? periods : NULL;
}

static shoal_status read_numbers(const open_file *file, int variable, double *values, size_t count,
                                 const double **periods)
{
    if (nc_get_var_double(file->id, variable, values) != NC_NOERR || !(fabs(*values) < 1e20)) {
        return refuse_order(file);
    }
    const double scale = attribute_number(file, variable, "scale_factor", 1);
    const double first = *values;
    const double unpacked = scale * first + attribute_number(file, variable, "add_offset", 0);
    double start = unpacked;
    double seconds = 1;
    SHOAL_TRY(find_scale(file, variable, &start, &seconds));
    for (size_t k = 0; k < count; k++) {
        values[k] = round(1e3 * (start + seconds * scale * (values[k] - first))) / 1e3;
    }
    *periods = read_bounds(file, variable, count, (time_scale){unpacked, start, seconds});
    return SHOAL_OK;
}

shoal_status axis_read_times(const open_file *file, int dimension, shoal_raster *raster, shoal_raster_notes *notes)
{
    const int variable = find_times(file, dimension);
    size_t count = 1;
    if (variable < 0) {
        return SHOAL_OK;
    }
    const bool spelt = is_spelt(file, variable);
    const bool dated = spelt || strstr(unit_of(file, variable), " since ");
    if (dimension < 0 && !(dated && shoal_clock_date(file->self))) {
        return SHOAL_OK;
    }
    if (dated && !shoal_clock_date(file->self)) {
        return shoal_refuse(file->self, file->option,
                            "%s has dates, and the run has none; set time.start, as in \"2012-10-28T00:00Z\"",
                            file->path);
    }
    if (dimension >= 0) {
        nc_inq_dimlen(file->id, dimension, &count);
    }
    if (count < 1 || count > MOST_TIMES) {
        return refuse_order(file);
    }
    double *values = shoal_instance_allocate(file->self, count, sizeof *values);
    SHOAL_TRY(spelt ? read_spelt(file, variable, values, count)
                    : read_numbers(file, variable, values, count, &notes->periods));
    for (size_t k = 0; k < count; k++) {
        if (!(fabs(values[k]) < 1e12 && (k == 0 || values[k] > values[k - 1]))) {
            return refuse_order(file);
        }
    }
    const char *name = attribute_text(file, variable, "calendar");
    notes->calendar = !dated ? NULL : *name ? name : "standard";
    raster->times = values;
    raster->frames = (int64_t)count;
    return SHOAL_OK;
}
