/* The vortex on one grid at one time, as its kernels take it. */
#ifndef STORM_WIND_H
#define STORM_WIND_H

#include "eye.h"

#ifdef SHOAL_DEVICE /* where all components lie in one folder */
#include "air_task.h"
#else
#include "lib/air_task.h"
#endif

enum { ISOTACHS = 3, QUADRANTS = 4 }; /* 34, 50 and 64 knots; north-east, south-east, south-west and north-west */
enum { KNOTS = ISOTACHS + 1 };

/* Of isotachs.h. log2 x is base - B log2 r, and each turn times the greater of log2 r and its knot. */
typedef struct {
    float peak; /* of ten minutes, times sqrt(e) */
    float base, knots[KNOTS], turns[KNOTS];
} quadrant_profile;

typedef struct {
    float shape, log_power;                 /* B, and B log2 R */
    float mean, by_east, by_north, by_both; /* the same for the wind, which goes with the direction */
    float wind_square, half_f, deficit;
    float around, inward, east, north; /* the ten-minute wind for each m/s aloft; with quadrants, only its direction */
    float per_fade;
    float per_core, cover; /* 1 over the radius within which it replaces the weather, and to what share */
    bool has_quadrants;
    float least_radius; /* of their peaks */
    quadrant_profile quadrants[QUADRANTS];
} profile;

typedef struct {
    air_task task;
    eye centre;
    profile shape;
} gale;

/* `on` is any tile of the grid. `cover` may be NULL. */
typedef void wind_kernel(const gale *now, const shoal_tile *on, shoal_window cells, shoal_air_block *block,
                         shoal_air_cover *cover);
SHOAL_DECLARE_KERNEL(wind_kernel, blow);

/* Of the round vortex, without its taper, at a distance along a unit vector from its centre. */
double wind_speed_at(const profile *round, float distance, float east, float north);

#endif
