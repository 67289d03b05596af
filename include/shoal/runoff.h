/* The service "runoff": rain on its way to the water.
 *
 * In the group `solve`, each source adds the step's rain to two fields. In `force`, infiltration takes its share of
 * what is pending, and then the provider pours the rest. What a level is too coarse to take stays pending, so no film
 * is lost to rounding.
 *
 * A source's callback writes both fields. It keeps rest, and the source keeps awake the tiles that it rains on. */
#ifndef SHOAL_RUNOFF_H
#define SHOAL_RUNOFF_H

#include <shoal/doubles.h>
#include <shoal/vector.h>
#include <shoal/water.h>

/* Mean depths over each cell. */
typedef struct {
    const shoal_field *fallen;  /* rain_depth, of doubles: all the rain so far */
    const shoal_field *pending; /* pending_depth: what the water has yet to gain, or to lose */
} shoal_rain;

/* A vector's worth of depths that add up over many steps, and so are kept in doubles. */
#if VLANES == 1
SHOAL_INLINE vreal shoal_depths_load(SHOAL_GLOBAL const double *from)
{
    return shoal_narrow(*from);
}

SHOAL_INLINE void shoal_depths_add(SHOAL_GLOBAL double *to, vreal more)
{
    *to = more == 0 ? *to : shoal_plus(*to, shoal_widen(more));
}
#else
typedef double shoal_depths __attribute__((vector_size(8 * VLANES), aligned(8), may_alias));

SHOAL_INLINE vreal shoal_depths_load(const double *from)
{
    return __builtin_convertvector(*(const shoal_depths *)from, vreal);
}

SHOAL_INLINE void shoal_depths_add(double *to, vreal more)
{
    *(shoal_depths *)to += __builtin_convertvector(more, shoal_depths);
}
#endif

/* [a source's kernel] Lets rain fall on a vector of cells, given their places in the two fields. It must be 0 in the
 * lanes beyond the tile. */
SHOAL_INLINE void shoal_rain_add(SHOAL_GLOBAL double *fallen, SHOAL_GLOBAL float *pending, vreal depth)
{
    shoal_depths_add(fallen, depth);
    vstore(pending, vload(pending) + depth);
}

#ifndef SHOAL_DEVICE

typedef struct {
    size_t size;
    /* [any] */
    const shoal_rain *(*describe)(const shoal_instance *provider);
    /* [create] A source joins, and gets the same. [after every `create`] Whether one has. */
    const shoal_rain *(*join)(shoal_instance *provider);
    bool (*rains)(const shoal_instance *provider);
    /* [main, up to `start`] A source gives its heaviest rain in m/s, which bounds the step on its grids. */
    void (*expect)(shoal_instance *provider, const shoal_instance *source, double rate);
    /* [the tile's callback] As shoal_rain_add for a row, in a source that has no kernel. */
    void (*add_row)(const shoal_instance *provider, const shoal_tile *tile, int j, const double *depth);
} shoal_runoff_service;

/* [any] Dry land sets no limit on the step. This is the time in which a wave on that step's own water crosses a cell,
 * given gravity times the rate of the pour. */
static inline double shoal_pour_crossing(const shoal_grid *grid, double gravity_rate)
{
    const double width = 1 / fmaxf(fmaxf(grid->per_width[0], grid->per_width[grid->y.cells - 1]),
                                   grid->dimensions == 2 ? grid->per_height : 0);
    return cbrt(width * width / gravity_rate);
}

#endif

#endif
