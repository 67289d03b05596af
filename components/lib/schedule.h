/* When a forcing acts, and spans of time in messages. */
#ifndef SHOAL_LIB_SCHEDULE_H
#define SHOAL_LIB_SCHEDULE_H

#include <math.h>
#include <shoal/component.h>
#include <shoal/date.h>

/* From 0 to 1 over `length`, with no slope at either end. */
static inline double ramp_at(double elapsed, double length)
{
    const double share = elapsed < 0 ? 0 : elapsed >= length ? 1 : elapsed / length;
    return share * share * (3 - 2 * share);
}

/* A time in the run, as a date if the run has them. */
static inline const char *describe_time(shoal_instance *self, double time)
{
    const shoal_date date = shoal_date_write(shoal_clock_origin(self) + time);
    return *date.text ? shoal_instance_format(self, "%s", date.text) : shoal_instance_format(self, "%g s", time);
}

static inline const char *describe_span(shoal_instance *self, double from, double until)
{
    return shoal_clock_date(self)
               ? shoal_instance_format(self, "%s to %s", describe_time(self, from), describe_time(self, until))
               : shoal_instance_format(self, "%g to %g s", from, until);
}

#endif
