/* The warm processes, on one level of a column in each lane. `q` holds that level's fields, and `falling` what enters
 * it from above and then what leaves it, by square metre and over the step.
 *
 * Cloud forms and goes by saturation adjustment. It turns to rain by the autoconversion and accretion of Khairoutdinov
 * and Kogan (2000). Rain has a gamma distribution; it falls, collects itself, and evaporates outside cloud.
 *
 * A process is skipped where no lane needs it, so it must leave the bits of a lane that does not. */
#ifndef COLUMN_WARM_H
#define COLUMN_WARM_H

#include "scheme.h"

#include <shoal/vector.h>

#define TRACE 1e-14F /* kg/kg: less of a species than this becomes vapour */

SHOAL_INLINE vmask is_positive(vreal amount)
{
    return vless(vsplat(0), amount);
}

SHOAL_INLINE bool any_positive(vreal amount)
{
    return vbits(is_positive(amount));
}

SHOAL_INLINE vreal power_of_two(vreal exponent)
{
    return vexp2(vmax(exponent, vsplat(-100)));
}

SHOAL_INLINE void transfer(vreal *q, int from, int to, vreal amount)
{
    q[from] -= amount;
    q[to] += amount;
}

/* ---- Any species ---- */

SHOAL_INLINE void evaporate_trace(vreal *q, int species)
{
    const vmask stays = vless(vsplat(TRACE), q[species]);
    transfer(q, species, VAPOUR, vselect(stays, vsplat(0), q[species]));
    q[species + 1] = vwhere(stays, q[species + 1]);
}

/* Number goes in proportion. */
SHOAL_INLINE void evaporate(vreal *q, int species, vreal mass)
{
    q[species + 1] *= 1 - mass / vmax(q[species], vsplat(TRACE));
    transfer(q, species, VAPOUR, mass);
}

SHOAL_INLINE void catch_falling(vreal *q, vreal *falling, int species, level_air air)
{
    SHOAL_UNROLL
    for (int field = species; field < species + 2; field++) {
        q[field] += falling[field] * (1 / air.mass);
        falling[field] = vsplat(0);
    }
    evaporate_trace(q, species);
}

/* The fall through so many levels in a step is implicit, and so stable at any step. */
SHOAL_INLINE void let_fall(vreal *q, vreal *falling, int field, vreal levels, level_air air)
{
    const vreal leaving = q[field] * (levels / (1 + levels));
    q[field] -= leaving;
    falling[field] = leaving * air.mass;
}

/* ---- Cloud ---- */

SHOAL_INLINE void condense(vreal *q, level_air air)
{
    transfer(q, VAPOUR, CLOUD_MASS, vmax(q[VAPOUR] - air.saturation, -q[CLOUD_MASS]));
}

/* New drops are 50 micrometres across. */
SHOAL_INLINE void collect_cloud(vreal *q, const column_scheme *scheme)
{
    const float drops_a_kilogram = 1.5278875e10F;
    if (!any_positive(q[CLOUD_MASS])) {
        return;
    }
    const vreal log_cloud = vlog2(vmax(q[CLOUD_MASS], vsplat(TRACE)));
    const vreal log_rain = vlog2(vmax(q[RAIN_MASS], vsplat(TRACE)));
    const vreal converted =
        vmin(scheme->dt * power_of_two(scheme->log_autoconversion + 2.47F * log_cloud), q[CLOUD_MASS]);
    const vreal accreted = (scheme->dt * 67) * power_of_two(1.15F * (log_cloud + log_rain));
    transfer(q, CLOUD_MASS, RAIN_MASS, vmin(converted + accreted, q[CLOUD_MASS]));
    q[RAIN_NUMBER] += drops_a_kilogram * converted;
}

/* ---- Rain ---- */

typedef struct {
    vreal slope, log_slope;
    vreal log_widened[2]; /* of the slope plus each decay of the fall speed */
} drop_sizes;

/* The slope is kept to drops of about 0.01 to 5 mm. */
SHOAL_INLINE drop_sizes measure_drops(const vreal *q)
{
    const float decays[] = {FALL_DECAYS};
    const float moments = DROP_MASS * (RAIN_SHAPE + 1) * (RAIN_SHAPE + 2) * (RAIN_SHAPE + 3);
    const vreal cube = moments * q[RAIN_NUMBER] / vmax(q[RAIN_MASS], vsplat(TRACE));
    const vreal log_slope = vlog2(vmin(vmax(cube, vsplat(7e8F)), vsplat(9e16F))) * (1.0F / 3);
    const vreal slope = vexp2(log_slope);
    return (drop_sizes){slope, log_slope, {vlog2(slope + decays[0]), vlog2(slope + decays[1])}};
}

/* In air of no thinness. */
SHOAL_INLINE vreal mean_drop_speed(const column_scheme *scheme, const drop_sizes *drops, int weight)
{
    const float powers[] = {FALL_POWERS};
    vreal speeds[2];
    SHOAL_UNROLL
    for (int k = 0; k < 2; k++) {
        const fall_mean mean = scheme->falls[weight][k];
        speeds[k] = power_of_two(mean.log_factor + mean.power * (drops->log_slope - drops->log_widened[k]) -
                                 powers[k] * drops->log_widened[k]);
    }
    return vmax(speeds[0] - speeds[1], vsplat(0));
}

/* The mean of D f, where the ventilation f has only the first term of the fall speed. */
SHOAL_INLINE vreal ventilated_drop(const drop_sizes *drops, level_air air)
{
    const float factors[] = {FALL_FACTORS};
    const float decays[] = {FALL_DECAYS};
    const float gain =
        WIND_VENTILATION * (RAIN_SHAPE + 1) * (RAIN_SHAPE + 2) * sqrtf(factors[0] / AIR_VISCOSITY * air.thinness);
    const vreal log_widened = vlog2(drops->slope + decays[0] / 2);
    return STILL_VENTILATION * (RAIN_SHAPE + 1) / drops->slope +
           gain * power_of_two((RAIN_SHAPE + 1) * drops->log_slope - (RAIN_SHAPE + 3) * log_widened);
}

/* After catch_falling. */
SHOAL_INLINE void let_rain(vreal *q, vreal *falling, const column_scheme *scheme, level_air air)
{
    const vreal zero = vsplat(0);
    if (!any_positive(q[RAIN_MASS])) {
        return;
    }
    const drop_sizes drops = measure_drops(q);
    const float reach = air.thinness * scheme->dt / scheme->spacing;
    let_fall(q, falling, RAIN_NUMBER, reach * mean_drop_speed(scheme, &drops, BY_NUMBER), air);
    let_fall(q, falling, RAIN_MASS, reach * mean_drop_speed(scheme, &drops, BY_MASS), air);
    q[RAIN_NUMBER] /= 1 + (4 * air.density * scheme->dt) * q[RAIN_MASS];

    const vreal lack = vselect(is_positive(q[CLOUD_MASS]), zero, vmax(air.saturation - q[VAPOUR], zero));
    if (any_positive(lack)) {
        const vreal rate = (scheme->dt * air.evaporation / air.saturation) * lack * q[RAIN_NUMBER];
        evaporate(q, RAIN_MASS, vmin(vmin(rate * ventilated_drop(&drops, air), lack), q[RAIN_MASS]));
    }
}

#endif
