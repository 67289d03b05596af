/* The CFL condition: the least time in which a signal crosses a cell of a tile. */
#ifndef SHOAL_DETAIL_TIME_STEP_H
#define SHOAL_DETAIL_TIME_STEP_H

#include <shoal/detail/scheme.h>
#include <shoal/detail/work_group.h>
#include <shoal/doubles.h>

/* Whether a lane's signal is faster than `speed`, with no root or division: |q| + h sqrt(g h) > h speed. */
SHOAL_INLINE bool shoal_any_outruns(vreal h, vreal discharge, vreal speed, vreal gravity)
{
    const vreal room = vfma(speed, h, -discharge);
    return vbits(vless(room * vabs(room), gravity * h * (h * h)));
}

/* The cells that a signal crosses in a second, times the depth. Under friction, a sheet that is thin beside its cell's
 * width moves as a kinematic wave, whose front overshoots if it crosses more than a third of a cell in a step. That
 * limit holds in full where the depth is at most `thin` times the width, and fades in deeper water. */
SHOAL_INLINE vreal shoal_signal_rate(vreal h, vreal discharge, vreal wave, vreal per_spacing, float thin)
{
    return vmax((discharge + wave) * per_spacing,
                discharge * vmin(vfma(vsplat(2 * thin), 1 / h, per_spacing), 3 * per_spacing));
}

/* The least time that a signal, at |u| + sqrt(g h), takes across a cell; NaN if a cell is not finite. No edge
 * has a faster one, not even at a wetting front, so the bound holds from the first step. */
SHOAL_INLINE double shoal_crossing_time(const shoal_scheme *scheme, const shoal_tile *tile)
{
    const shoal_water *water = &scheme->water;
    SHOAL_GLOBAL const float *low = shoal_remainder_read(scheme->low, tile);
    SHOAL_GLOBAL const float *eta = shoal_tile_read(tile, water->eta);
    SHOAL_GLOBAL const float *hu = shoal_tile_read(tile, water->hu);
    SHOAL_GLOBAL const float *hv = shoal_tile_read(tile, water->hv);
    SHOAL_GLOBAL const float *bed = shoal_tile_read(tile, water->bed);
    const vreal zero = vsplat(0);
    const vreal gravity = vsplat(water->gravity);
    const vreal dry_depth = vsplat(water->dry_depth);
    const vreal per_height = vsplat(tile->grid->dimensions == 2 ? tile->grid->per_height : 0);
    const float thin = scheme->manning ? 0.03F : 0;
    const float most_gain = scheme->manning ? 3 : 1;
    vreal fastest = zero;
    vreal nan_check = zero; /* 0 times anything that is not finite is NaN */
    for (int j = 0; j < tile->ny; j++) {
        const vreal per_width = vsplat(tile->grid->per_width[tile->j + j]);
        const vreal surely_slower = 0.9999F * fastest / vmax(per_width, per_height); /* rounding is far less */
        for (int i = 0; i < tile->nx; i += VLANES) {
            const ptrdiff_t at = j * tile->stride + i;
            vreal h = vload(eta + at) - vload(bed + at);
            if (low) {
                h += vload(low + at);
            }
            vreal east = vabs(vload(hu + at));
            vreal north = vabs(vload(hv + at));
            if (tile->nx - i < VLANES) {
                h = vselect(vfirst(tile->nx - i), h, zero);
                east = vselect(vfirst(tile->nx - i), east, zero);
                north = vselect(vfirst(tile->nx - i), north, zero);
            }
            nan_check += (h + east + north) * zero;
            if (shoal_any_outruns(vmax(h, zero), most_gain * vmax(east, north), surely_slower, gravity)) {
                const vreal wave = h * vsqrt(gravity * h);
                const vreal rate = vmax(shoal_signal_rate(h, east, wave, per_width, thin),
                                        shoal_signal_rate(h, north, wave, per_height, thin)) /
                                   h;
                fastest = vmax(fastest, vselect(vless(dry_depth, h), rate, zero));
            }
        }
    }
    float rate = 0;
    float fault = 0;
    for (int lane = 0; lane < VLANES; lane++) {
        rate = vlane(fastest, lane) > rate ? vlane(fastest, lane) : rate;
        fault += vlane(nan_check, lane);
    }
    return shoal_reciprocal(isnan(fault) ? NAN : rate);
}

#ifdef SHOAL_DEVICE

/* A kernel cannot allocate the level's remainder, so it asks the host to, well before any cell needs one. */
SHOAL_INLINE void shoal_reserve_remainder(const shoal_scheme *scheme, const shoal_tile *column)
{
    __global const float *eta = shoal_tile_read(column, scheme->water.eta);
    for (int j = 0; j < column->ny && !shoal_tile_stores(column, scheme->low.field); j++) {
        if (fabs(eta[j * column->stride]) > SHOAL_NEARLY_HIGH * scheme->low.from) {
            shoal_tile_reserve(column);
        }
    }
}

SHOAL_LIMIT_KERNEL(shoal_limit, shoal_scheme)
{
    shoal_tile_limit_step(tile, shoal_crossing_time(given, tile));
    shoal_reserve_remainder(given, tile);
}

#endif

#endif
