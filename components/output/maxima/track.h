/* The records that `maxima` brings up to date at every step. Each has a value at rest that a tile at rest
 * leaves alone, so sleeping tiles store none; the views in views.c give the values their meaning. */
#ifndef MAXIMA_TRACK_H
#define MAXIMA_TRACK_H

#ifdef SHOAL_DEVICE /* where all components lie in one folder */
#include "air_task.h"
#else
#include "lib/air_task.h"
#endif

typedef struct {
    shoal_water water;
    const shoal_field *eta_max, *time_of_max;
    const shoal_field *speed_max;          /* holds the square; NULL if not wanted */
    const shoal_field *arrival_time;       /* infinite until then; NULL if not wanted */
    const shoal_field *flux_max, *eta_min; /* NULL if not wanted */
    const shoal_field *discharge_max;      /* holds the square; NULL if not wanted */
    const shoal_field *flow_depth;         /* of `subgrid`, or NULL */
    const shoal_field *storage;            /* the bed's detail, or NULL */
    const shoal_field *wet_duration;       /* holds the time spent otherwise than at the start; NULL if not wanted */
    const shoal_field *wind_max;           /* holds the square; NULL if not wanted */
    const shoal_field *eta_start;          /* less the bed's rise until then, if the bed moves during the run */
    const shoal_field *depth_max;          /* see track_depth */
    double from, until;
    float arrival_threshold, min_depth;
    /* Set only for the kernel: */
    bool bed_moves;        /* during the run */
    bool restarts, counts; /* the step starts before `from`; it does not end before that */
} records;

/* How far a cell's bed has risen since before any earthquake. */
float records_rise(const records *kept, const shoal_tile *tile, ptrdiff_t at);

/* The greatest height of the water above a bed that moves, from a cell's records: see track_depth. */
typedef struct {
    float eta_max, time_of_max, eta_start, depth_max, bed, bed_initial;
} cell_records;

double records_height(cell_records cell);

/* Steps count whole if they end between `from` and `until`. */
SHOAL_DECLARE_CELL_KERNEL(track, records);

/* Keeps `depth_max`, for runs in which the highest level does not tell the greatest depth. It goes before `track`.
 * While that record is negative, the other records give the depth: the one at the start, or the highest level above the
 * bed if the level has risen and that is more. */
SHOAL_DECLARE_CELL_KERNEL(track_depth, records);

/* Keeps `wind_max` in a block's cells, which lie in the tile. Only over water, since land may sleep. */
typedef void track_wind_kernel(const records *kept, const shoal_tile *tile, shoal_window cells,
                               const shoal_air_block *air);
SHOAL_DECLARE_KERNEL(track_wind_kernel, track_wind);

#endif
