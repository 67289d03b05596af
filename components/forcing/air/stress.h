#ifndef AIR_STRESS_H
#define AIR_STRESS_H

#include <shoal/air.h>
#include <shoal/kernel.h>
#include <shoal/water.h>

typedef struct {
    const shoal_water *water;
    float least, base, growth, most; /* the drag coefficient is base + growth * speed, within least and most */
    float air_density, water_density;
    float shallow;
} stress_law;

/* `cells` are the block's, and lie in the tile. */
typedef void stress_kernel(const stress_law *law, const shoal_tile *tile, shoal_window cells,
                           const shoal_air_block *air, float dt);
SHOAL_DECLARE_KERNEL(stress_kernel, accelerate);

#endif
