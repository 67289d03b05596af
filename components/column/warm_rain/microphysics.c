/* Warm microphysics: cloud and rain. */
#include "column/lib/warm.h"

enum { FIELDS = WARM_FIELDS };

SHOAL_INLINE void change_level(vreal *q, vreal *falling, const column_scheme *scheme, level_air air,
                               SHOAL_GLOBAL const void *cold_airs, int level)
{
    (void)cold_airs;
    (void)level;
    collect_cloud(q, scheme);
    catch_falling(q, falling, RAIN_MASS, air);
    let_rain(q, falling, scheme, air);
}

#include "column/lib/march.h"
