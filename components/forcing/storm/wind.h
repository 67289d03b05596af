/* The vortex on one grid at one time, as its kernels take it. */
#ifndef STORM_WIND_H
#define STORM_WIND_H

#include <shoal/air.h>
#include <shoal/kernel.h>

typedef struct {
    double sine, cosine;
} half_angle;

typedef struct {
    float shape, log_power;                 /* B, and B log2 R */
    float mean, by_east, by_north, by_both; /* the same for the wind, which goes with the direction */
    float wind_square, half_f, deficit;
    float around, inward, east, north; /* the ten-minute wind for each m/s aloft */
    float per_fade;
} profile;

typedef struct {
    shoal_stress_law stress;
    shoal_array columns, rows; /* on a sphere: the half_angle of each one's longitude or latitude */
    double x, y;               /* of the centre */
    half_angle longitude, latitude;
    profile shape;
    const shoal_field *detail; /* of the bed */
} gale;

/* `on` is any tile of the grid. */
typedef void wind_kernel(const gale *now, const shoal_tile *on, shoal_window cells, shoal_air_block *block);
SHOAL_DECLARE_KERNEL(wind_kernel, blow);

/* Of the round vortex, without its taper, at a distance along a unit vector from its centre. */
double wind_speed_at(profile storm, float distance, float east, float north);

#endif
