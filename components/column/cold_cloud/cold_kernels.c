/* Cold microphysics: the order of the processes on a level. */
#include "cold_processes.h"

enum { FIELDS = COLD_FIELDS };

SHOAL_INLINE void tidy_all(vreal *q)
{
    SHOAL_UNROLL
    for (int species = RAIN_MASS; species < FIELDS; species += 2) {
        tidy(q, species);
    }
}

/* Frozen particles are measured once, when the new ones have formed. */
SHOAL_INLINE void change_below_freezing(vreal *q, surroundings at)
{
    nucleate(q, at);
    if (at.cold->celsius < ALL_FREEZES) {
        freeze_all(q, at);
    } else {
        freeze_rain(q, at);
    }
    tidy_all(q);
    if (!any_positive(q[ICE_MASS] + q[SNOW_MASS] + q[GRAUPEL_MASS])) {
        return;
    }
    const sizes of[] = {measure_frozen(q, ICE, at.cold), measure_frozen(q, SNOW, at.cold),
                        measure_frozen(q, GRAUPEL, at.cold)};
    deposit(q, of, at);
    rime(q, of, at);
    aggregate(q, of[ICE], of[SNOW], at);
    collect_rain(q, of, at);
    make_snow(q, of[ICE], at);
}

SHOAL_INLINE void change_level(vreal *q, vreal *falling, const column_scheme *scheme, level_air air,
                               SHOAL_GLOBAL const cold_air *cold_airs, int level)
{
    const surroundings at = {scheme, air, cold_airs + level, scheme->dt};
    evaporate_trace(q, CLOUD_MASS);
    collect_cloud(q, scheme);
    catch_falling(q, falling, RAIN_MASS, air);
    bound_number(q, RAIN_MASS);
    let_rain(q, falling, scheme, air);
    tidy_all(q);
    if (at.cold->celsius < 0) {
        change_below_freezing(q, at);
    } else {
        melt(q, at);
    }
    SHOAL_UNROLL
    for (int k = 0; k < FROZEN_SPECIES; k++) {
        sediment(q, falling, k, at);
    }
    tidy_all(q);
}

#include "column/lib/march.h"
