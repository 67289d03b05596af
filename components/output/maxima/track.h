/* The records that `maxima` brings up to date at every step. Each has a value at rest that a tile at rest
 * leaves alone, so sleeping tiles store none; the views in maxima.c give the values their meaning. */
#ifndef MAXIMA_TRACK_H
#define MAXIMA_TRACK_H

#include <shoal/kernel.h>
#include <shoal/water.h>

typedef struct {
    const shoal_water *water;
    const shoal_field *eta_max, *time_of_max;
    const shoal_field *speed_max;    /* holds the square; NULL if not wanted */
    const shoal_field *arrival_time; /* infinite until then; NULL if not wanted */
    const shoal_field *eta_start;
    float arrival_threshold, min_depth;
} records;

typedef void track_kernel(const records *kept, const shoal_tile *tile, float time);
SHOAL_DECLARE_KERNEL(track_kernel, track);

#endif
