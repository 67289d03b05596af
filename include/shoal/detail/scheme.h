/* The settings of the sweep, and the constants that they give for one line. */
#ifndef SHOAL_DETAIL_SCHEME_H
#define SHOAL_DETAIL_SCHEME_H

#include <shoal/detail/line_sweep.h>
#include <shoal/launch.h>
#include <shoal/meters.h>
#include <shoal/remainder.h>
#include <shoal/water.h>

/* For one grid. A solver's module hands it to the kernels of any later release, so a change to it raises
 * OLDEST_SWEEP_ABI in the loader. */
typedef struct {
    shoal_water water;
    shoal_remainder low;        /* of eta */
    const shoal_field *manning; /* NULL without friction */
    float manning_at_rest;
    shoal_friction friction;
    int order;
    shoal_limiter limiter;
    shoal_array registers;
    shoal_crests crests;
    shoal_heads heads;
    shoal_meters meters;
} shoal_scheme;

SHOAL_INLINE shoal_flux_rules shoal_scheme_rules(const shoal_scheme *scheme, const shoal_line *line, bool along_x,
                                                 shoal_limiter limiter)
{
    const float per_spacing = along_x ? line->grid->per_width[line->first_row] : line->grid->per_height;
    const float ratio = line->dt * per_spacing;
    /* The first order's error from friction does not shrink with the step. So friction is judged over no less than the
     * step that waves of 5 m/s, as in a river, would set. */
    const float river_step = scheme->manning && scheme->order == 1 ? 1 / (5 * per_spacing) : 0;
    const float stiffness = shoal_friction_stiffness(scheme->friction, scheme->water.gravity,
                                                     river_step > line->dt ? river_step : line->dt);
    const vreal square =
        vsplat(scheme->friction.law == SHOAL_MANNINGS_LAW ? scheme->manning_at_rest * scheme->manning_at_rest
                                                          : scheme->friction.coefficient / scheme->water.gravity);
    return (shoal_flux_rules){
        .gravity = vsplat(scheme->water.gravity),
        .dry_depth = vsplat(scheme->water.dry_depth),
        .ratio = vsplat(ratio),
        .high = vsplat(scheme->low.from),
        .roughness = {square, square, vsplat(1 / per_spacing), vsplat(stiffness), scheme->friction.law},
        .limiter = limiter,
        .land_reflects = scheme->water.shore_is_wall,
        .has_friction = scheme->manning != NULL};
}

/* NULL without friction, and where n is at rest in all the tile. */
SHOAL_INLINE SHOAL_GLOBAL const float *shoal_scheme_manning(const shoal_scheme *scheme, const shoal_tile *tile)
{
    if (!scheme->manning || !shoal_tile_stores(tile, scheme->manning)) {
        return NULL;
    }
    return (SHOAL_GLOBAL const float *)shoal_tile_read(tile, scheme->manning);
}

#endif
