#include "stress.h"

#include <shoal/stress.h>

void SHOAL_KERNEL(accelerate)(const shoal_stress_law *law, const shoal_tile *tile, shoal_window cells,
                              const shoal_air_block *air, float dt)
{
    shoal_stress_apply_over(law, law->water.bed->detail, tile, cells, air, dt);
}
