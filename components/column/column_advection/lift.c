/* Vertical advection, dq/dt = -w dq/dz, by Lax and Wendroff's scheme with the MC limiter. A level takes both of its
 * faces at its own Courant number, so it gets no new extreme however w varies. */
#include "lift.h"

#include <shoal/limiter.h>

typedef struct {
    vreal value, half_slope;
} level_line;

SHOAL_INLINE level_line line_through(vreal below, vreal value, vreal above)
{
    return (level_line){value, shoal_limit_half(above - value, value - below, SHOAL_MC)};
}

SHOAL_INLINE vreal value_at_face(level_line below, level_line above, vreal courant)
{
    return vselect(vless(vsplat(0), courant), below.value + (1 - courant) * below.half_slope,
                   above.value - (1 + courant) * above.half_slope);
}

/* With w from halfway along the air's path, which second order needs. */
SHOAL_INLINE vreal courant_of(level_lift shape, vreal reach)
{
    return shape.seconds * reach * (1 - shape.half_shear * reach);
}

/* A term has no ghost cells, so whole vectors are stored. */
SHOAL_INLINE void lift_column(const lifting *given, SHOAL_GLOBAL const level_lift *shape,
                              SHOAL_GLOBAL const float *field, SHOAL_GLOBAL float *term, ptrdiff_t up, vreal reach)
{
    const int top = given->levels - 1;
    level_line below = {given->is_held ? vload(field) : vsplat(0), vsplat(0)};
    vreal next = vload(field + up);
    level_line here = line_through(below.value, vload(field), next);
    for (int level = 0; level <= top; level++) {
        const vreal beyond = vload(field + (level + 2 < top ? level + 2 : top) * up);
        const level_line above = line_through(here.value, next, beyond);
        const vreal courant = shape ? courant_of(shape[level], reach) : reach;
        const vreal change = courant * (value_at_face(below, here, courant) - value_at_face(here, above, courant));
        vstore(term + level * up, level == 0 && given->is_held ? vsplat(0) : change);
        below = here;
        here = above;
        next = beyond;
    }
}

SHOAL_CELL_KERNEL(lift, lifting)
{
    (void)step;
    SHOAL_GLOBAL const float *updraught = shoal_tile_read(tile, given->updraught);
    SHOAL_GLOBAL const float *field = shoal_tile_read(tile, given->field);
    SHOAL_GLOBAL float *term = shoal_tile_write(tile, given->term);
    for (int j = 0; j < tile->ny; j++) {
        for (ptrdiff_t at = j * tile->stride; at < j * tile->stride + tile->nx; at += VLANES) {
            lift_column(given, shoal_array_at(tile, given->shape), field + at, term + at, tile->level_stride,
                        given->reach * vload(updraught + at));
        }
    }
}
