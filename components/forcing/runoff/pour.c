/* Changes each cell's water by its pending depth. */
#include "pour.h"

#include <shoal/detail/levels.h>

typedef struct {
    SHOAL_GLOBAL const float *bed;
    SHOAL_GLOBAL float *eta, *hu, *hv, *pending;
    SHOAL_GLOBAL float *low; /* NULL while the tile stores none */
    SHOAL_GLOBAL double *fallen;
} planes;

/* Returns the new remainder. */
SHOAL_INLINE vreal pour_vector(const pouring *given, const planes *cells, shoal_storage storage, ptrdiff_t at,
                               vreal pending)
{
    const vreal bed = vload(cells->bed + at);
    const shoal_level stored = {vload(cells->eta + at), cells->low ? vload(cells->low + at) : vsplat(0)};
    const vreal shed = vwhere(shoal_sheds(&given->water, bed, stored.eta), pending);
    const shoal_poured poured = shoal_pour(storage, at, bed, stored, pending - shed, given->low.from);
    shoal_keep_share(cells->hu + at, cells->hv + at, poured.kept);
    if (vbits(shoal_is_not_zero(shed))) {
        shoal_depths_add(cells->fallen + at, -shed);
    }
    vstore(cells->pending + at, (vload(cells->pending + at) - shed) - poured.gain);
    vstore(cells->eta + at, poured.level.eta);
    return poured.level.low;
}

SHOAL_INLINE void pour_tile(const pouring *given, const shoal_tile *tile, shoal_storage storage)
{
    const shoal_water *water = &given->water;
    const bool has_low = shoal_tile_stores(tile, given->low.field);
    planes cells = {shoal_tile_read(tile, water->bed),
                    shoal_tile_write(tile, water->eta),
                    shoal_tile_write(tile, water->hu),
                    shoal_tile_write(tile, water->hv),
                    shoal_tile_write(tile, given->rain.pending),
                    has_low ? (SHOAL_GLOBAL float *)shoal_tile_write(tile, given->low.field) : NULL,
                    shoal_tile_write(tile, given->rain.fallen)};
    for (int j = 0; j < tile->ny; j++) {
        for (int i = 0; i < tile->nx; i += VLANES) {
            const ptrdiff_t at = j * tile->stride + i;
            const vreal pending = vwhere(vfirst(tile->nx - i), vload(cells.pending + at));
            if (!vbits(shoal_is_not_zero(pending))) {
                continue;
            }
            const vreal low = pour_vector(given, &cells, storage, at, pending);
            if (SHOAL_STORES_ON_DEMAND && !cells.low && vbits(shoal_is_not_zero(low))) {
                cells.low = shoal_tile_write(tile, given->low.field);
            }
            if (cells.low) {
                vstore(cells.low + at, low);
            }
        }
    }
}

SHOAL_CELL_KERNEL(pour, pouring)
{
    (void)step;
    const pouring own = *given;
    const shoal_storage storage = shoal_storage_of(given->detail, tile);
    const shoal_storage flat = {NULL, 0};
    if (storage.table) {
        pour_tile(&own, tile, storage);
    } else {
        pour_tile(&own, tile, flat);
    }
}

#ifdef SHOAL_DEVICE
SHOAL_DEVICE_KERNEL(limit_step, double)
{
    shoal_tile_limit_step(tile, *given);
}
#endif
