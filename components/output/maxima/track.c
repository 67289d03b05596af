#include "track.h"

#include <shoal/vector.h>

static float *plane_or_null(const shoal_tile *tile, const shoal_field *field)
{
    return field ? shoal_tile_write(tile, field) : NULL;
}

/* Whole vectors are stored: records have no ghost cells, so what lies past a row's end does not matter. */
void SHOAL_KERNEL(track)(const records *kept, const shoal_tile *tile, float time)
{
    const shoal_water *water = kept->water;
    const float *eta = shoal_tile_read(tile, water->eta);
    const float *bed = shoal_tile_read(tile, water->bed);
    const float *hu = shoal_tile_read(tile, water->hu);
    const float *hv = shoal_tile_read(tile, water->hv);
    const float *eta_start = shoal_tile_read(tile, kept->eta_start);
    float *eta_max = shoal_tile_write(tile, kept->eta_max);
    float *time_of_max = shoal_tile_write(tile, kept->time_of_max);
    float *speed_max = plane_or_null(tile, kept->speed_max);
    float *arrival_time = plane_or_null(tile, kept->arrival_time);
    const vreal now = vsplat(time);
    const vreal dry_depth = vsplat(water->dry_depth);
    const vreal min_depth = vsplat(kept->min_depth);
    const vreal threshold = vsplat(kept->arrival_threshold);
    const ptrdiff_t stride = tile->stride;
    const int nx = tile->nx;
    for (int j = 0; j < tile->ny; j++) {
        for (ptrdiff_t at = j * stride; at < j * stride + nx; at += VLANES) {
            const vreal level = vload(eta + at);
            const vreal h = level - vload(bed + at);
            const vmask wet = vless(dry_depth, h);
            const vmask higher = vand(wet, vless(vload(eta_max + at), level));
            vstore(eta_max + at, vselect(higher, level, vload(eta_max + at)));
            vstore(time_of_max + at, vselect(higher, now, vload(time_of_max + at)));
            if (speed_max) {
                const vreal square = (vload(hu + at) * vload(hu + at) + vload(hv + at) * vload(hv + at)) / (h * h);
                vstore(speed_max + at, vmax(vselect(vless(min_depth, h), square, vsplat(0)), vload(speed_max + at)));
            }
            if (arrival_time) {
                /* At sea, when the level departs from that just after the earthquake; on land, when it is first wet. */
                const vreal start = vload(eta_start + at);
                const vmask sea = vless(dry_depth, start - vload(bed + at));
                const vmask arrived = vor(vand(sea, vless(threshold, vabs(level - start))), vand(vnot(sea), wet));
                vstore(arrival_time + at, vmin(vselect(arrived, now, vsplat(INFINITY)), vload(arrival_time + at)));
            }
        }
    }
}
