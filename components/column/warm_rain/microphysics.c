/* Warm microphysics, with a column in each lane.
 *
 * Cloud forms and goes by saturation adjustment. It turns to rain by the autoconversion and accretion of Khairoutdinov
 * and Kogan (2000). Rain has a gamma distribution; it collects itself, falls, and evaporates outside cloud. The fall is
 * implicit, so one march down a column does it all, at any step and with no scratch but what falls from the last level.
 */
#include "microphysics.h"

#include <shoal/vector.h>

#define TRACE 1e-14F /* kg/kg: less rain than this evaporates at once */

/* By square metre, over the step. */
typedef struct {
    vreal mass, number;
} shower;

SHOAL_INLINE vreal power_of_two(vreal exponent)
{
    return vexp2(vmax(exponent, vsplat(-100)));
}

SHOAL_INLINE void condense(vreal *q, level_air air)
{
    const vreal condensed = vmax(q[VAPOUR] - air.saturation, -q[CLOUD_MASS]);
    q[VAPOUR] -= condensed;
    q[CLOUD_MASS] += condensed;
}

/* New drops are 50 micrometres across. */
SHOAL_INLINE void collect_cloud(vreal *q, const rain_scheme *scheme, float dt)
{
    const float drops_a_kilogram = 1.5278875e10F;
    const vreal log_cloud = vlog2(vmax(q[CLOUD_MASS], vsplat(TRACE)));
    const vreal log_rain = vlog2(vmax(q[RAIN_MASS], vsplat(TRACE)));
    const vreal converted = vmin(dt * power_of_two(scheme->log_autoconversion + 2.47F * log_cloud), q[CLOUD_MASS]);
    const vreal accreted = (dt * 67) * power_of_two(1.15F * (log_cloud + log_rain));
    const vreal taken = vmin(converted + accreted, q[CLOUD_MASS]);
    q[CLOUD_MASS] -= taken;
    q[RAIN_MASS] += taken;
    q[RAIN_NUMBER] += drops_a_kilogram * converted;
}

/* Of the distribution's slope, which is kept to drops of about 0.01 to 5 mm. */
SHOAL_INLINE vreal log_slope_of(const vreal *q)
{
    const float moments = 523.59878F * (RAIN_SHAPE + 1) * (RAIN_SHAPE + 2) * (RAIN_SHAPE + 3); /* 1000 pi / 6 */
    const vreal cube = moments * q[RAIN_NUMBER] / vmax(q[RAIN_MASS], vsplat(TRACE));
    return vlog2(vmin(vmax(cube, vsplat(7e8F)), vsplat(9e16F))) * (1.0F / 3);
}

/* The share that leaves a level, of the rain's number or its mass. */
SHOAL_INLINE vreal share_falling(const fall_mean *means, vreal log_slope, const vreal *log_widened, float reach)
{
    const float powers[] = {FALL_POWERS};
    vreal speeds[2];
    for (int k = 0; k < 2; k++) {
        speeds[k] = power_of_two(means[k].log_factor + means[k].power * (log_slope - log_widened[k]) -
                                 powers[k] * log_widened[k]);
    }
    const vreal levels = reach * vmax(speeds[0] - speeds[1], vsplat(0));
    return levels / (1 + levels);
}

/* The mean of D f, where the ventilation f grows with the root of the first term of the fall speed. */
SHOAL_INLINE vreal ventilated_diameter(vreal log_slope, vreal slope, level_air air)
{
    const float schmidt_cube_root = 0.86050F; /* of AIR_VISCOSITY / AIR_DIFFUSIVITY */
    const float factors[] = {FALL_FACTORS};
    const float decays[] = {FALL_DECAYS};
    const float gain = 0.31F * schmidt_cube_root * (RAIN_SHAPE + 1) * (RAIN_SHAPE + 2) *
                       sqrtf(factors[0] / AIR_VISCOSITY * air.thinness);
    return 0.78F * (RAIN_SHAPE + 1) / slope +
           gain * power_of_two((RAIN_SHAPE + 1) * log_slope - (RAIN_SHAPE + 3) * vlog2(slope + decays[0] / 2));
}

/* Returns what falls on. Lanes without rain have none of it, and keep their bits. */
SHOAL_INLINE shower let_rain(vreal *q, const rain_scheme *scheme, level_air air, float dt)
{
    const float decays[] = {FALL_DECAYS};
    const vreal zero = vsplat(0);
    const vreal log_slope = log_slope_of(q);
    const vreal slope = vexp2(log_slope);
    const vreal log_widened[] = {vlog2(slope + decays[0]), vlog2(slope + decays[1])};
    const float reach = air.thinness * dt / scheme->spacing;
    const vreal drops = q[RAIN_NUMBER] * share_falling(scheme->falls[0], log_slope, log_widened, reach);
    const vreal water = q[RAIN_MASS] * share_falling(scheme->falls[1], log_slope, log_widened, reach);
    q[RAIN_MASS] -= water;
    q[RAIN_NUMBER] = (q[RAIN_NUMBER] - drops) / (1 + (4 * air.density * dt) * q[RAIN_MASS]);

    const vreal lack = vselect(vless(zero, q[CLOUD_MASS]), zero, vmax(air.saturation - q[VAPOUR], zero));
    if (vbits(vless(zero, lack))) {
        const vreal rate = (dt * air.evaporation / air.saturation) * lack * q[RAIN_NUMBER];
        const vreal gone = vmin(vmin(rate * ventilated_diameter(log_slope, slope, air), lack), q[RAIN_MASS]);
        q[RAIN_NUMBER] *= 1 - gone / vmax(q[RAIN_MASS], vsplat(TRACE));
        q[RAIN_MASS] -= gone;
        q[VAPOUR] += gone;
    }
    return (shower){water * air.mass, drops * air.mass};
}

SHOAL_INLINE shower change_level(vreal *q, const rain_scheme *scheme, level_air air, shower above, float dt)
{
    const vreal zero = vsplat(0);
    if (vbits(vless(zero, q[CLOUD_MASS]))) {
        collect_cloud(q, scheme, dt);
    }
    q[CLOUD_NUMBER] = vselect(vless(zero, q[CLOUD_MASS]), vsplat(air.droplets), zero);
    const vreal rain = q[RAIN_MASS] + above.mass * (1 / air.mass);
    const vmask rains = vless(vsplat(TRACE), rain);
    q[VAPOUR] += vselect(rains, zero, rain);
    q[RAIN_MASS] = vselect(rains, rain, zero);
    q[RAIN_NUMBER] = vselect(rains, q[RAIN_NUMBER] + above.number * (1 / air.mass), zero);
    if (vbits(rains)) {
        return let_rain(q, scheme, air, dt);
    }
    return (shower){zero, zero};
}

/* Terms and records have no ghost cells, so whole vectors are stored. Lanes past a row's end are cleared, since they
 * could make a clear vector look rainy. */
SHOAL_CELL_KERNEL(rain_in_columns, rain_scheme)
{
    SHOAL_GLOBAL const level_air *airs = shoal_array_at(tile, given->air);
    SHOAL_GLOBAL float *rainfall = shoal_tile_write(tile, given->rainfall);
    SHOAL_GLOBAL const float *fields[SPECIES];
    SHOAL_GLOBAL float *terms[SPECIES];
    for (int s = 0; s < SPECIES; s++) {
        fields[s] = shoal_tile_read(tile, given->fields[s]);
        terms[s] = shoal_tile_write(tile, given->terms[s]);
    }
    for (int j = 0; j < tile->ny; j++) {
        for (int i = 0; i < tile->nx; i += VLANES) {
            const ptrdiff_t ground = j * tile->stride + i;
            const vmask inside = vfirst(tile->nx - i);
            shower falling = {vsplat(0), vsplat(0)};
            for (int level = given->levels - 1; level >= 0; level--) {
                const ptrdiff_t at = level * tile->level_stride + ground;
                vreal q[SPECIES];
                SHOAL_UNROLL
                for (int s = 0; s < SPECIES; s++) {
                    q[s] = vselect(inside, vload(fields[s] + at), vsplat(0));
                }
                if (level > 0) {
                    condense(q, airs[level]);
                }
                falling = change_level(q, given, airs[level], falling, shoal_narrow(step->dt));
                SHOAL_UNROLL
                for (int s = 0; s < SPECIES; s++) {
                    vstore(terms[s] + at, q[s] - vload(fields[s] + at));
                }
            }
            vstore(rainfall + ground, vload(rainfall + ground) + falling.mass);
        }
    }
}

SHOAL_CELL_KERNEL(fill_holes, rain_scheme)
{
    (void)step;
    const vreal zero = vsplat(0);
    SHOAL_GLOBAL float *fields[SPECIES];
    for (int s = 0; s < SPECIES; s++) {
        fields[s] = shoal_tile_write(tile, given->fields[s]);
    }
    for (int row = 0; row < given->levels * tile->ny; row++) {
        for (int i = 0; i < tile->nx; i += VLANES) {
            const ptrdiff_t at = row / tile->ny * tile->level_stride + row % tile->ny * tile->stride + i;
            const vreal owed = vmin(vload(fields[CLOUD_MASS] + at), zero) + vmin(vload(fields[RAIN_MASS] + at), zero);
            vstore_first(fields[VAPOUR] + at, vload(fields[VAPOUR] + at) + owed, tile->nx - i);
            SHOAL_UNROLL
            for (int s = 0; s < SPECIES; s++) {
                vstore_first(fields[s] + at, vmax(zero, vload(fields[s] + at)), tile->nx - i);
            }
        }
    }
}
