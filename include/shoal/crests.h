/* The crests of levees and walls on a grid's edges, which `structures` sets from its lines. A solver that solver.h
 * makes honours them, and a component that couples neighbouring cells should not reach across them.
 *
 * They are two sparse fields, on the x and the y edges. Level 0 is the sill: the crest's height above the higher of the
 * two beds, or 0 if there is none. Level 1 is the crest's share of the edge, as in barriers.h. A negative share counts
 * as its magnitude, and keeps that edge to the first order. */
#ifndef SHOAL_CRESTS_H
#define SHOAL_CRESTS_H

#include <shoal/component.h>

enum { SHOAL_SILL, SHOAL_SHARE, SHOAL_CREST_LEVELS };

typedef struct {
    const shoal_field *along[2]; /* x and y; NULL in a run without structures */
} shoal_crests;

#ifndef SHOAL_DEVICE

/* [create] Declares that the instance reads them. */
static inline shoal_crests shoal_crests_find(shoal_instance *self)
{
    const shoal_crests crests = {{shoal_field_find(self, "structures_x"), shoal_field_find(self, "structures_y")}};
    for (int axis = 0; axis < 2 && crests.along[axis]; axis++) {
        shoal_field_declare_read(self, crests.along[axis]);
    }
    return crests;
}

#endif

/* [the tile's callback, on a device too] The sills on the west (0) or the south edges (1) of a tile's cells. NULL if
 * there is none, among its ghosts either. */
SHOAL_INLINE SHOAL_GLOBAL const float *shoal_crests_sills(shoal_crests crests, const shoal_tile *tile, int axis)
{
    const shoal_field *field = crests.along[axis];
    return field && shoal_tile_stores(tile, field) ? (SHOAL_GLOBAL const float *)shoal_tile_read(tile, field) : NULL;
}

#endif
