/* The kernels, for each instruction set and for a device. */
#include "dispersion_bed.h"
#include "dispersion_push.h"
#include "dispersion_sweeps.h"

SHOAL_PASS_KERNEL(follow_bed, dispersion_scheme)
{
    (void)step;
    follow_tile(given, tile);
}

SHOAL_PASS_KERNEL(sweep_first, dispersion_scheme)
{
    (void)step;
    const dispersion_scheme scheme = *given;
    if (scheme.still_depth) {
        sweep_tile(&scheme, tile, true, true);
    } else {
        sweep_tile(&scheme, tile, true, false);
    }
}

SHOAL_PASS_KERNEL(sweep_again, dispersion_scheme)
{
    (void)step;
    const dispersion_scheme scheme = *given;
    if (scheme.still_depth) {
        sweep_tile(&scheme, tile, false, true);
    } else {
        sweep_tile(&scheme, tile, false, false);
    }
}

SHOAL_PASS_KERNEL(push, dispersion_scheme)
{
    (void)step;
    const dispersion_scheme scheme = *given;
    if (scheme.still_depth) {
        push_tile(&scheme, tile, true);
    } else {
        push_tile(&scheme, tile, false);
    }
}

#if defined(SHOAL_DEVICE) || defined(SHOAL_FOR_BASELINE)
SHOAL_INLINE void view_pressure(const dispersion_scheme *scheme, const shoal_tile *tile, int i, int j, int count,
                                double *values)
{
    SHOAL_GLOBAL const float *eta = shoal_tile_read(tile, scheme->water.eta);
    SHOAL_GLOBAL const float *bed = shoal_tile_read(tile, scheme->water.bed);
    SHOAL_GLOBAL const float *head = shoal_tile_read(tile, scheme->head);
    SHOAL_GLOBAL const float *air = air_of(scheme, tile);
    for (int k = 0; k < count; k++) {
        const ptrdiff_t at = j * tile->stride + i + k;
        const double level = shoal_remainder_join(scheme->low, tile, at, eta[at]);
        const double lowered = shoal_plus(level, shoal_scaled(shoal_widen(head[at]), -1.5F));
        const bool is_wet = shoal_narrow(shoal_plus(level, shoal_widen(-bed[at]))) > scheme->water.dry_depth;
        values[k] = is_wet ? shoal_plus(lowered, shoal_widen(air ? air[at] : 0)) : shoal_widen(NAN);
    }
}
#endif

#ifdef SHOAL_DEVICE
SHOAL_VIEW_KERNEL(show_pressure, view_pressure, dispersion_scheme)
#elif defined(SHOAL_FOR_BASELINE)
void dispersion_show_pressure(const dispersion_scheme *scheme, const shoal_tile *tile, int i, int j, int count,
                              double *values)
{
    view_pressure(scheme, tile, i, j, count, values);
}
#endif
