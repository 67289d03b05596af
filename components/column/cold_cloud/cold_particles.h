/* The sizes of particles, and their collisions. */
#ifndef COLD_PARTICLES_H
#define COLD_PARTICLES_H

#include "cold_scheme.h"
#include "column/lib/warm.h"

#define TINY 1e-30F /* in place of a divisor of 0 */

/* All are 0 in a lane without the species. */
typedef struct {
    vreal scale;
    vreal scale_power; /* s^b */
    vreal speed;       /* weighted by mass */
} sizes;

/* The mean mass of a particle at this scale, for a mass_power of 2 or 3. */
SHOAL_INLINE float mean_mass(particle_kind kind, float scale)
{
    const float square = (kind.shape + 1) * (kind.shape + 2) * scale * scale;
    return kind.mass_factor * (kind.mass_power == 2 ? square : square * (kind.shape + 3) * scale);
}

/* Resets the number, so that the mean diameter is in range. */
SHOAL_INLINE void bound_number(vreal *q, int species)
{
    const particle_kind kind = kind_of(species);
    const float fewest = 1 / mean_mass(kind, kind.most / (kind.shape + 1));
    const float most = 1 / mean_mass(kind, kind.least / (kind.shape + 1));
    q[species + 1] = vmin(vmax(q[species + 1], fewest * q[species]), most * q[species]);
}

SHOAL_INLINE void tidy(vreal *q, int species)
{
    evaporate_trace(q, species);
    bound_number(q, species);
}

/* Of a species that is tidy. */
SHOAL_INLINE sizes measure_frozen(const vreal *q, int frozen, SHOAL_GLOBAL const cold_air *cold)
{
    const int species = species_of(frozen);
    const particle_kind kind = kind_of(species);
    const vmask present = is_positive(q[species]);
    if (!vbits(present)) {
        return (sizes){vsplat(0), vsplat(0), vsplat(0)};
    }
    const vreal mass = q[species] / vmax(q[species + 1], vsplat(TINY));
    const vreal log_scale = vlog2(vmax(mass * (1 / mean_mass(kind, 1)), vsplat(TINY))) * (1 / kind.mass_power);
    const vreal power = vwhere(present, vexp2(kind.speed_power * log_scale));
    return (sizes){vwhere(present, vexp2(log_scale)), power, cold->rates[frozen].speeds[BY_MASS] * power};
}

SHOAL_INLINE sizes measure_rain(const vreal *q, const column_scheme *scheme, level_air air)
{
    const drop_sizes drops = measure_drops(q);
    return (sizes){1 / drops.slope, vsplat(0), air.thinness * mean_drop_speed(scheme, &drops, BY_MASS)};
}

/* The sum of D f over the particles in a kg of air, where f is their ventilation. */
SHOAL_INLINE vreal ventilated_length(const vreal *q, int frozen, sizes of, SHOAL_GLOBAL const cold_air *cold)
{
    const int species = species_of(frozen);
    const vreal gain = cold->rates[frozen].ventilation * vsqrt(of.scale * of.scale_power);
    return q[species + 1] * of.scale * (STILL_VENTILATION * (kind_of(species).shape + 1) + gain);
}

/* A gamma distribution, weighted by number or by mass. Weighting by D^d adds d to its shape. */
typedef struct {
    float shape;
    vreal scale;
} spread;

SHOAL_INLINE spread spread_of(int species, sizes of, int weight)
{
    return (spread){kind_of(species).shape + (weight == BY_MASS ? kind_of(species).mass_power : 0), of.scale};
}

/* <(Dx + Dy)^2> */
SHOAL_INLINE vreal mean_square(spread x, spread y)
{
    const vreal sum = (x.shape + 1) * x.scale + (y.shape + 1) * y.scale;
    return sum * sum + (x.shape + 1) * x.scale * x.scale + (y.shape + 1) * y.scale * y.scale;
}

/* Times mean_square and one species' number, it gives the collisions of each particle of the other in the step. */
SHOAL_INLINE vreal sweep_between(sizes x, sizes y, level_air air, float dt)
{
    const vreal closing = vmax(vabs(x.speed - y.speed), 0.25F * vmax(x.speed, y.speed));
    return (0.78539816F * air.density * dt) * closing;
}

SHOAL_INLINE vreal share_of(vreal amount, vreal share)
{
    return amount * vmin(share, vsplat(1));
}

/* The share of what is wanted that can be had. */
SHOAL_INLINE vreal share_within(vreal wanted, vreal most)
{
    return vmin(wanted, most) / vmax(wanted, vsplat(TINY));
}

#endif
