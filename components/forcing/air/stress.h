/* The air's kernels on the host. */
#ifndef AIR_STRESS_H
#define AIR_STRESS_H

#include "lib/air_task.h"

typedef void stress_kernel(const shoal_stress_law *law, const shoal_tile *tile, shoal_window cells,
                           const shoal_air_block *air, float dt);
SHOAL_DECLARE_KERNEL(stress_kernel, accelerate);

typedef void shelter_kernel(shoal_shelter shelter, const shoal_water *water, const shoal_tile *tile, shoal_window cells,
                            bool on_land_too, shoal_air_block *block);
SHOAL_DECLARE_KERNEL(shelter_kernel, slow_wind);

/* Leaves off the dry rims of a window in a tile. If all is dry, no row is left. */
typedef shoal_window trim_kernel(const shoal_water *water, const shoal_tile *tile, shoal_window cells);
SHOAL_DECLARE_KERNEL(trim_kernel, trim_land);

/* As air_mix. */
typedef void mix_kernel(shoal_air_block *sum, const shoal_air_block *term, const shoal_air_cover *cover, air_mixing how,
                        shoal_window cells);
SHOAL_DECLARE_KERNEL(mix_kernel, mix);

#endif
