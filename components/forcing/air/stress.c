#include "stress.h"

void SHOAL_KERNEL(accelerate)(const shoal_stress_law *law, const shoal_tile *tile, shoal_window cells,
                              const shoal_air_block *air, float dt)
{
    shoal_stress_apply_over(law, law->water.bed->detail, tile, cells, air, dt);
}

void SHOAL_KERNEL(slow_wind)(shoal_shelter shelter, const shoal_water *water, const shoal_tile *tile,
                             shoal_window cells, bool on_land_too, shoal_air_block *block)
{
    shoal_shelter_apply(shelter, water, tile, cells, on_land_too, block);
}

static bool is_dry(const float *eta, const float *bed, ptrdiff_t stride, shoal_window cells)
{
    for (int64_t j = cells.j; j < cells.j + cells.ny; j++) {
        for (int64_t i = 0; i < cells.nx; i += VLANES) {
            const ptrdiff_t at = j * stride + cells.i + i;
            if (vbits(vand(vless(vload(bed + at), vload(eta + at)), vfirst((int)(cells.nx - i))))) {
                return false;
            }
        }
    }
    return true;
}

/* Columns go in whole vectors. */
shoal_window SHOAL_KERNEL(trim_land)(const shoal_water *water, const shoal_tile *tile, shoal_window cells)
{
    const float *eta = shoal_tile_read(tile, water->eta);
    const float *bed = shoal_tile_read(tile, water->bed);
    shoal_window wet = {cells.i - tile->i, cells.j - tile->j, cells.nx, cells.ny};
    while (wet.ny > 0 && is_dry(eta, bed, tile->stride, shoal_window_part(wet, 0, wet.ny - 1, wet.nx, 1))) {
        wet.ny--;
    }
    while (wet.ny > 0 && is_dry(eta, bed, tile->stride, shoal_window_part(wet, 0, 0, wet.nx, 1))) {
        wet = shoal_window_part(wet, 0, 1, wet.nx, wet.ny);
    }
    while (wet.ny > 0 && is_dry(eta, bed, tile->stride, shoal_window_part(wet, 0, 0, VLANES, wet.ny))) {
        wet = shoal_window_part(wet, VLANES, 0, wet.nx, wet.ny);
    }
    for (int64_t last = (wet.nx - 1) / VLANES * VLANES;
         wet.ny > 0 && is_dry(eta, bed, tile->stride, shoal_window_part(wet, last, 0, VLANES, wet.ny));
         last -= VLANES) {
        wet.nx = last;
    }
    return (shoal_window){tile->i + wet.i, tile->j + wet.j, wet.nx, wet.ny};
}

void SHOAL_KERNEL(mix)(shoal_air_block *sum, const shoal_air_block *term, const shoal_air_cover *cover, air_mixing how,
                       shoal_window cells)
{
    air_mix(sum, term, cover, how, cells);
}
