/* Interpolation among the points of a raster. */
#ifndef SHOAL_LIB_BILINEAR_H
#define SHOAL_LIB_BILINEAR_H

#include <math.h>
#include <shoal/raster.h>

/* `values` are those of the window `held`, within which (u, v) lies; a point's own place is whole. Next to a hole the
 * result is NaN, unless it `skirts_holes`: then the points with values share all the weight. */
static inline double bilinear(const double *values, shoal_window held, double u, double v, bool skirts_holes)
{
    const double s = u - floor(u);
    const double t = v - floor(v);
    const double *at = values + ((int64_t)floor(v) - held.j) * held.nx + (int64_t)floor(u) - held.i;
    const double *above = t > 0 ? at + held.nx : at;
    const double plain = (1 - t) * ((1 - s) * at[0] + s * at[s > 0]) + t * ((1 - s) * above[0] + s * above[s > 0]);
    if (!skirts_holes || !isnan(plain)) {
        return plain;
    }
    double sum = 0;
    double weights = 0;
    for (int k = 0; k < 4; k++) {
        const double value = (k / 2 ? above : at)[k % 2 && s > 0];
        const double weight = (k % 2 ? s : 1 - s) * (k / 2 ? t : 1 - t);
        sum += isnan(value) ? 0 : weight * value;
        weights += isnan(value) ? 0 : weight;
    }
    return weights > 0 ? sum / weights : NAN;
}

static inline double interpolate(const double *values, shoal_window held, double u, double v, shoal_interpolation how)
{
    return how == SHOAL_NEAREST ? bilinear(values, held, floor(u + 0.5), floor(v + 0.5), false)
                                : bilinear(values, held, u, v, how == SHOAL_SKIRTING_HOLES);
}

#endif
