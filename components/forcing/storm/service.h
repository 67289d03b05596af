/* The service "storm_track", of which a run may have several: where a storm is, and how strong. */
#ifndef STORM_SERVICE_H
#define STORM_SERVICE_H

#include <shoal/component.h>

typedef struct {
    double strength; /* from 0 to 1, as it ramps up and fades. At 0, the rest is not set */
    double x, y;     /* in the grid's units */
    double wind;     /* the highest of one minute at 10 m, in m/s */
} storm_fix;

typedef struct {
    size_t size;
    /* [any, after `open` or `restore`] */
    storm_fix (*locate)(const shoal_instance *provider, double time);
    /* [main, after `create`] Reads the file for the time at which its track begins, in the run's seconds. If it has
     * several tracks, that is NaN, and `tracks` lists them for the user. */
    shoal_status (*first_time)(shoal_instance *provider, double *time, const char **tracks);
} storm_track_service;

#endif
