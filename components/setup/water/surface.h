#ifndef WATER_SURFACE_H
#define WATER_SURFACE_H

#include <math.h>
#include <shoal/remainder.h>
#include <shoal/water.h>

/* What the views need, on a device too. */
typedef struct {
    shoal_water water;
    shoal_remainder low;                     /* of eta */
    const shoal_field *storage, *flow_depth; /* NULL without `subgrid` */
} water_fields;

/* What turns a discharge into a velocity: 1 / h, and NaN where it is dry. In a film that would magnify rounding, so
 * there it falls smoothly, as 2 h / (h^2 + film^2) (Kurganov and Petrova 2007). */
SHOAL_INLINE double water_per_depth(double h, float dry_depth)
{
    const double film = 5.0 * dry_depth;
    return h >= film ? 1 / h : (float)h > dry_depth ? 2 * h / (h * h + film * film) : NAN;
}

SHOAL_INLINE double water_speed(double u, double v)
{
    return sqrt(u * u + v * v);
}

#endif
