/* What a file's values are: their unit, and how they stand for time. */
#ifndef PRECIPITATION_MEANING_H
#define PRECIPITATION_MEANING_H

#include "forcing/lib/series.h"

typedef enum {
    INSTANT,    /* the rate at its time */
    INTERVAL,   /* the depth or mean rate since the time before */
    CUMULATIVE, /* a running total, which starts anew where it falls */
    PERIODS,    /* the depth or mean rate over each frame's own period */
} rain_kind;

/* Metres by which packing may make a running total fall. */
#define TOTAL_NOISE 2e-4

/* Leaves the frames in order of time, shifted, in m or m/s. With PERIODS, each has its period and is at the end of
 * that. A series with no value over the grid has no kind. Close it even if this fails. */
shoal_status meaning_read(shoal_instance *self, const file_list *files, series *all, rain_kind *kind);

bool meaning_is_rate(const series *all);

/* Lists the series among the inputs. */
void meaning_tell(const series *all, rain_kind kind);

#endif
