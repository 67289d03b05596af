/* Dates, as seconds since 1970 in UTC, without leap seconds. All calls are [any]. */
#ifndef SHOAL_DATE_H
#define SHOAL_DATE_H

#include <shoal/base.h>

/* Reads "2008-09-13T07:00:00Z". The seconds, the time and the zone may be left out, and the minutes before a Z; a blank
 * may stand for the T, and slashes for the hyphens; and the zone may be UTC, GMT or an offset. False if the whole text
 * is no such date. */
SHOAL_EXPORT bool shoal_date_read(const char *text, double *seconds);

typedef struct {
    char text[24];
} shoal_date;

/* In that first form, to the nearest second. It is empty for NaN, and outside the years 1020 to 9890. */
SHOAL_EXPORT shoal_date shoal_date_write(double seconds);

/* The date of the run's time 0, or NaN if time.start is not set. */
SHOAL_EXPORT double shoal_clock_origin(const shoal_instance *self);

#endif
