/* The cold processes, in the manner of column/lib/warm.h. None takes more than there is. */
#ifndef COLD_PROCESSES_H
#define COLD_PROCESSES_H

#include "cold_particles.h"

/* A level, as its processes see it. */
typedef struct {
    const column_scheme *scheme;
    level_air air;
    SHOAL_GLOBAL const cold_air *cold;
    float dt;
} surroundings;

/* Moves so much of one species' mass and number to another. */
SHOAL_INLINE void convert(vreal *q, int from, int to, vreal mass_share, vreal number_share)
{
    transfer(q, from, to, share_of(q[from], mass_share));
    transfer(q, from + 1, to + 1, share_of(q[from + 1], number_share));
}

/* Mass may go faster than number, and none of that outlasts it. */
SHOAL_INLINE void take(vreal *q, int from, int to, vreal mass_share, vreal number)
{
    transfer(q, from, to, share_of(q[from], mass_share));
    q[from + 1] = vwhere(is_positive(q[from]), q[from + 1] - number);
}

/* Cooper (1986). Snow and graupel have used up nuclei too. */
SHOAL_INLINE void nucleate(vreal *q, surroundings at)
{
    const vmask in_cloud = at.cold->celsius < CLOUD_NUCLEATES ? is_positive(q[CLOUD_MASS]) : vnone();
    const vmask acts = vor(in_cloud, vless(vsplat(1.08F * at.cold->saturation), q[VAPOUR]));
    const vreal lacking = vmax(at.cold->nuclei - (q[ICE_NUMBER] + q[SNOW_NUMBER] + q[GRAUPEL_NUMBER]), vsplat(0));
    const vreal mass = vwhere(acts, vmin(CRYSTAL_MASS * lacking, q[VAPOUR]));
    transfer(q, VAPOUR, ICE_MASS, mass);
    q[ICE_NUMBER] += mass * (1 / CRYSTAL_MASS);
}

SHOAL_INLINE void freeze_all(vreal *q, surroundings at)
{
    convert(q, RAIN_MASS, GRAUPEL_MASS, vsplat(1), vsplat(1));
    q[ICE_NUMBER] = vmax(q[ICE_NUMBER], vwhere(is_positive(q[CLOUD_MASS]), vsplat(at.air.droplets)));
    transfer(q, CLOUD_MASS, ICE_MASS, q[CLOUD_MASS]);
}

/* Bigg (1953). Large drops freeze first, so mass goes faster than number by <D^6> / <D^3>^2. */
SHOAL_INLINE void freeze_rain(vreal *q, surroundings at)
{
    const float skew = (RAIN_SHAPE + 4) * (RAIN_SHAPE + 5) * (RAIN_SHAPE + 6) /
                       ((RAIN_SHAPE + 1) * (RAIN_SHAPE + 2) * (RAIN_SHAPE + 3));
    if (any_positive(q[RAIN_MASS])) {
        const vreal share = (at.dt * at.cold->freezing) * (q[RAIN_MASS] / vmax(q[RAIN_NUMBER], vsplat(TINY)));
        convert(q, RAIN_MASS, GRAUPEL_MASS, skew * share, share);
    }
}

/* Deposition and sublimation (Rutledge and Hobbs 1983), which together stop at saturation. */
SHOAL_INLINE void deposit(vreal *q, const sizes *of, surroundings at)
{
    const vreal excess = q[VAPOUR] - at.cold->saturation;
    const vmask grows = is_positive(excess);
    const vreal drive = (at.dt * at.cold->sublimation / at.cold->saturation) * vabs(excess);
    vreal wanted[FROZEN_SPECIES];
    SHOAL_UNROLL
    for (int k = 0; k < FROZEN_SPECIES; k++) {
        const vreal mass = any_positive(of[k].scale) ? drive * ventilated_length(q, k, of[k], at.cold) : vsplat(0);
        wanted[k] = vselect(grows, mass, vmin(mass, q[species_of(k)]));
    }
    const vreal share = share_within(wanted[ICE] + wanted[SNOW] + wanted[GRAUPEL], vabs(excess));
    SHOAL_UNROLL
    for (int k = 0; k < FROZEN_SPECIES; k++) {
        transfer(q, VAPOUR, species_of(k), vwhere(grows, vmin(share * wanted[k], q[VAPOUR])));
        const vreal lost = vselect(grows, vsplat(0), share * wanted[k]);
        if (any_positive(lost)) {
            evaporate(q, species_of(k), lost);
        }
    }
}

/* Snow and graupel collect cloud (Rutledge and Hobbs 1983), and the rime splinters (Hallett and Mossop 1974). */
SHOAL_INLINE void rime(vreal *q, const sizes *of, surroundings at)
{
    if (!any_positive(q[CLOUD_MASS])) {
        return;
    }
    vreal shares[FROZEN_SPECIES];
    SHOAL_UNROLL
    for (int k = SNOW; k <= GRAUPEL; k++) {
        const vreal swept = of[k].scale * of[k].scale * of[k].scale_power * q[species_of(k) + 1];
        shares[k] = (at.dt * at.cold->rates[k].riming) * swept;
    }
    const vreal cloud = q[CLOUD_MASS] / vmax(shares[SNOW] + shares[GRAUPEL], vsplat(1));
    const vreal frozen = share_of(q[CLOUD_MASS], shares[SNOW] + shares[GRAUPEL]);
    const float shed = at.cold->splinters * CRYSTAL_MASS;
    q[CLOUD_MASS] -= frozen;
    q[SNOW_MASS] += (1 - shed) * cloud * shares[SNOW];
    q[GRAUPEL_MASS] += (1 - shed) * cloud * shares[GRAUPEL];
    q[ICE_MASS] += shed * frozen;
    q[ICE_NUMBER] += at.cold->splinters * frozen;
}

/* Snow collects ice, and itself (Field et al. 2023). */
SHOAL_INLINE void aggregate(vreal *q, sizes ice, sizes snow, surroundings at)
{
    if (!any_positive(q[SNOW_MASS])) {
        return;
    }
    const spread flakes = spread_of(SNOW_MASS, snow, BY_NUMBER);
    const vreal sticky = at.cold->stickiness * q[SNOW_NUMBER];
    const vreal sweep = sticky * sweep_between(snow, ice, at.air, at.dt);
    take(q, ICE_MASS, SNOW_MASS, sweep * mean_square(flakes, spread_of(ICE_MASS, ice, BY_MASS)),
         share_of(q[ICE_NUMBER], sweep * mean_square(flakes, spread_of(ICE_MASS, ice, BY_NUMBER))));
    q[SNOW_NUMBER] -= share_of(q[SNOW_NUMBER],
                               0.5F * sticky * sweep_between(snow, snow, at.air, at.dt) * mean_square(flakes, flakes));
}

/* A drop and a frozen particle become one of graupel (after Ikawa and Saito 1991), which can then take more drops. */
SHOAL_INLINE void meet_rain(vreal *q, sizes rain, int species, sizes other, surroundings at)
{
    const spread drops = spread_of(RAIN_MASS, rain, BY_NUMBER);
    const spread particles = spread_of(species, other, BY_NUMBER);
    const vreal sweep = sweep_between(rain, other, at.air, at.dt);
    const vreal wanted = sweep * mean_square(drops, particles) * q[RAIN_NUMBER] * q[species + 1];
    const vreal most = species == GRAUPEL_MASS ? q[RAIN_NUMBER] : vmin(q[RAIN_NUMBER], q[species + 1]);
    const vreal pairs = vmin(wanted, most);
    const vreal met = sweep * share_within(wanted, most);
    const vreal rain_share = met * q[species + 1] * mean_square(spread_of(RAIN_MASS, rain, BY_MASS), particles);
    if (species != GRAUPEL_MASS) {
        const vreal share = met * q[RAIN_NUMBER] * mean_square(drops, spread_of(species, other, BY_MASS));
        take(q, species, GRAUPEL_MASS, share, pairs);
        q[GRAUPEL_NUMBER] += pairs;
    }
    take(q, RAIN_MASS, GRAUPEL_MASS, rain_share, pairs);
}

SHOAL_INLINE void collect_rain(vreal *q, const sizes *of, surroundings at)
{
    tidy(q, RAIN_MASS);
    if (any_positive(q[RAIN_MASS])) {
        const sizes rain = measure_rain(q, at.scheme, at.air);
        SHOAL_UNROLL
        for (int k = 0; k < FROZEN_SPECIES; k++) {
            if (any_positive(q[species_of(k)])) {
                meet_rain(q, rain, species_of(k), of[k], at);
            }
        }
    }
}

/* Crystals of over 50 micrometres in the mean become snow (after Field et al. 2023). */
SHOAL_INLINE void make_snow(vreal *q, sizes ice, surroundings at)
{
    const vreal ratio = ((kind_of(ICE_MASS).shape + 1) / 50e-6F) * ice.scale;
    const vreal share = (at.dt / 60) * vmax(ratio * ratio * ratio - 1, vsplat(0));
    convert(q, ICE_MASS, SNOW_MASS, share, share);
}

/* Rutledge and Hobbs (1984). */
SHOAL_INLINE void melt(vreal *q, surroundings at)
{
    transfer(q, ICE_MASS, CLOUD_MASS, q[ICE_MASS]);
    q[ICE_NUMBER] = vsplat(0);
    SHOAL_UNROLL
    for (int k = SNOW; k <= GRAUPEL; k++) {
        const int species = species_of(k);
        if (any_positive(q[species])) {
            const vreal length = ventilated_length(q, k, measure_frozen(q, k, at.cold), at.cold);
            const vreal share = (at.dt * at.cold->melting) * length / vmax(q[species], vsplat(TRACE));
            convert(q, species, RAIN_MASS, share, share);
        }
    }
}

SHOAL_INLINE void sediment(vreal *q, vreal *falling, int frozen, surroundings at)
{
    const int species = species_of(frozen);
    catch_falling(q, falling, species, at.air);
    if (any_positive(q[species])) {
        bound_number(q, species);
        const vreal reach = (at.dt / at.scheme->spacing) * measure_frozen(q, frozen, at.cold).scale_power;
        let_fall(q, falling, species, at.cold->rates[frozen].speeds[BY_MASS] * reach, at.air);
        let_fall(q, falling, species + 1, at.cold->rates[frozen].speeds[BY_NUMBER] * reach, at.air);
    }
}

#endif
