/* A nest's rim joins its cells to the parent's, and a crest may run through one of those. The rim then gets that
 * crest's height wherever it lies behind it, or the water would leak round the crest's end. */
#ifndef SUBGRID_RIM_H
#define SUBGRID_RIM_H

#include <shoal/component.h>

/* Along the sides of a nest that a tile lies on. */
typedef struct {
    const shoal_grid *nest;
    int pixels;                 /* of the parent, along one of its cells */
    int64_t first[SHOAL_SIDES]; /* the parent's cell, counted along the nest, at which each side starts */
    float *sills[SHOAL_SIDES];  /* by the parent's pixels; NULL if the tile does not lie on that side */
    float *beds[SHOAL_SIDES];   /* likewise, of their cells */
} rim_sills;

/* [the tile's callback] Free it even if this fails. */
shoal_status rim_survey(shoal_instance *self, const shoal_tile *tile, rim_sills *rim);
void rim_free(const rim_sills *rim);

/* Raises the face of a nest's cell, of so many pixels, by its index along a side; and the bed that its table
 * is relative to. */
void rim_raise(const rim_sills *rim, int side, int64_t cell, int pixels, float *face, float *base);

#endif
