/* Gives each cell the mean of a map over its area. */
#include "fall.h"

SHOAL_INLINE float between_rows(SHOAL_GLOBAL const float *south, int64_t stride, float share)
{
    return *south + share * (south[stride] - *south);
}

/* Most vectors lie within one cell of a coarse map. */
SHOAL_INLINE vreal mean_of(SHOAL_GLOBAL const float *south, int64_t stride, float share,
                           SHOAL_GLOBAL const overlap *columns)
{
    if (columns[0].first == columns[VLANES - 1].first && columns[VLANES - 1].share == 0) {
        return vsplat(between_rows(south + columns[0].first, stride, share));
    }
    float means[VLANES];
    for (int k = 0; k < VLANES; k++) {
        const float west = between_rows(south + columns[k].first, stride, share);
        means[k] = columns[k].share == 0
                       ? west
                       : west + columns[k].share * (between_rows(south + columns[k].first + 1, stride, share) - west);
    }
    return vload(means);
}

SHOAL_CELL_KERNEL(fall, downpour)
{
    (void)step;
    const downpour now = *given;
    SHOAL_GLOBAL const float *rates = shoal_array_at(tile, now.rates);
    SHOAL_GLOBAL const overlap *columns = shoal_array_at(tile, now.layout.columns);
    SHOAL_GLOBAL const overlap *rows = shoal_array_at(tile, now.layout.rows);
    SHOAL_GLOBAL double *fallen = shoal_tile_write(tile, now.rain.fallen);
    SHOAL_GLOBAL float *pending = shoal_tile_write(tile, now.rain.pending);
    for (int j = 0; j < tile->ny; j++) {
        const overlap row = rows[tile->j + j];
        SHOAL_GLOBAL const float *south = rates + row.first * now.layout.stride;
        for (int i = 0; i < tile->nx; i += VLANES) {
            const ptrdiff_t at = j * tile->stride + i;
            const vreal rate = now.layout.is_on_cells
                                   ? vload(south + tile->i + i)
                                   : mean_of(south, now.layout.stride, row.share, columns + tile->i + i);
            shoal_rain_add(fallen + at, pending + at, vwhere(vfirst(tile->nx - i), now.seconds * rate));
        }
    }
}
