/* The kit: time series, such as a gauge's record, a hydrograph or a hyetograph. Link with the package shoal-kit.
 * (A shoal_record is something else: what an instance keeps in a checkpoint.)
 *
 *     open     shoal_series_read(self, &request, &state->rain), and then shoal_series_report
 *     a step   shoal_series_at or shoal_series_integral, on any thread
 *     save     shoal_series_save, since `shoal resume` skips `open` and needs no input file
 *     restore  shoal_series_restore
 *     destroy  shoal_series_free
 *
 * The manual's page "Records" lists the files that are read. Times become the run's seconds, and values SI. A series
 * never changes. NULL is one without readings, which every call accepts.
 */
#ifndef SHOAL_KIT_SERIES_H
#define SHOAL_KIT_SERIES_H

#include <shoal/component.h>

typedef struct shoal_series shoal_series;

typedef struct {
    double time, value;
} shoal_reading;

typedef struct {
    double lowest, highest;
} shoal_range;

typedef enum {
    SHOAL_SERIES_LEVEL,     /* m */
    SHOAL_SERIES_TIDE,      /* m; of a predicted and a measured level, it takes the predicted one */
    SHOAL_SERIES_DISCHARGE, /* m3/s */
    SHOAL_SERIES_RAIN,      /* m/s */
    SHOAL_SERIES_OTHER,     /* as the request's `quantity` says */
    SHOAL_SERIES_ELEVATION, /* m; a level that may lie far from the datum, as a lake's does */
    SHOAL_SERIES_SPEED,     /* m/s; of a current. A table may give it in any form: see `components` and `direction` */
    SHOAL_SERIES_EASTWARD,  /* m/s; its components */
    SHOAL_SERIES_NORTHWARD
} shoal_series_kind;

/* Lists are of words in lower case, with blanks between them. */
typedef struct {
    const char *word;   /* for messages, as in "speed" */
    const char *unit;   /* what values are converted to, as UDUNITS writes it */
    const char *names;  /* of its column, the likeliest first */
    const char *others; /* words in the heading of a column that holds something else; or "" */
    double least, most; /* values must lie strictly between these */
} shoal_series_quantity;

/* `options` is a group of the run file. Of these keys, a manifest declares those that it wants to offer:
 *
 *   file       path     the table
 *   column     string   of the values, by name or number
 *   unit       string   of the values
 *   time_unit  string   of times that are no dates
 *   zone       string   of dates
 *   missing    list     of numbers that mark a gap
 *   shift      number   in s, added to the times
 *   offset     number   added to the values
 *   detide     boolean  removes the mean and the tide, for a level, a tide or a current
 *
 * and for a current:
 *
 *   components list     of two strings: the eastward and the northward column
 *   direction  string   the column of the bearing towards which it flows. `column` is then the speed's
 */
typedef struct {
    size_t size;
    shoal_series_kind kind;
    const shoal_value *options;            /* or NULL */
    const shoal_series_quantity *quantity; /* for SHOAL_SERIES_OTHER. It must outlive the series */
    const shoal_value *file;               /* a path option in place of the group's `file` */
    int64_t serial;                        /* from 0: tells apart the series that one such option leads to */
    const double *longitude;               /* of the gauge, for the zone of daily values that name none; or NULL */
    const char *path;                      /* another file than the option's own, such as one that it lists */
    const shoal_value *column;             /* a string option in place of the group's `column` */
    int place, places; /* for a table with a column of values for each of so many places: that of one, from 0 */
} shoal_series_request;

/* [create] Refuses the keys above in a group that sets no `file`. */
SHOAL_EXPORT shoal_status shoal_series_check_options(shoal_instance *self, const shoal_value *options);

/* [open] Reads at least two readings, and adds them to the case's fingerprint. If no file is set, *series is NULL. The
 * caller frees it, even if this fails. */
SHOAL_EXPORT shoal_status shoal_series_read(shoal_instance *self, const shoal_series_request *request,
                                            shoal_series **series);

/* [open] Lists a series that was read among the inputs in run.json, and warns if it misses the run's times. */
SHOAL_EXPORT void shoal_series_report(shoal_instance *self, const shoal_series *series);

/* [main] A series of a copy of these readings, whose times must ascend strictly. The caller frees it. */
SHOAL_EXPORT shoal_status shoal_series_new(shoal_instance *self, const shoal_reading *readings, int64_t count,
                                           shoal_series **series);

/* [main] */
SHOAL_EXPORT void shoal_series_free(shoal_series *series);

/* [any] Times ascend strictly, and gaps are left out. The series owns the readings. */
SHOAL_EXPORT int64_t shoal_series_count(const shoal_series *series);
SHOAL_EXPORT const shoal_reading *shoal_series_readings(const shoal_series *series);

/* [any] Of its values. With none, it is from infinity to minus infinity. */
SHOAL_EXPORT shoal_range shoal_series_range(const shoal_series *series);

/* [any] Linear between readings, and NaN outside their times. */
SHOAL_EXPORT double shoal_series_at(const shoal_series *series, double time);

/* [any] The integral of that from the first reading, with nothing outside their times. The difference over a step gives
 * a source the same total whatever the steps are. */
SHOAL_EXPORT double shoal_series_integral(const shoal_series *series, double time);

/* [save] It takes the entries KEY and KEY_count. */
SHOAL_EXPORT void shoal_series_save(const shoal_series *series, shoal_record *record, const char *key);

/* [restore] Frees *series, which `open` may or may not have read, and puts the saved one there. */
SHOAL_EXPORT shoal_status shoal_series_restore(shoal_instance *self, shoal_record *record, const char *key,
                                               shoal_series **series);

#endif
