/* What the two halves of the survey of the sides share. */
#ifndef BOUNDARY_GROUND_H
#define BOUNDARY_GROUND_H

#include "boundary.h"

enum { BESIDE = 4 }; /* cells from a side. Slopes are taken over as many */

/* A side's cells, by their place along it. There are none on a wall or a periodic side. */
typedef struct {
    int64_t count;
    double *bed, *eta, *q;
    double *inner_bed, *inner_eta; /* BESIDE cells further in */
    double *sills;                 /* of the crest before each cell, or 0 */
    outer_ground *ground;
} side_cells;

static inline bool is_wet(const shoal_water *water, side_cells cells, int64_t k)
{
    return cells.eta[k] - cells.bed[k] > water->dry_depth;
}

static inline int64_t cells_across(const shoal_grid *grid, int side)
{
    return (side < SHOAL_SOUTH ? grid->x : grid->y).cells;
}

/* The cells so many in from a side, or those of the opposite one. */
static inline shoal_window cells_within(const shoal_grid *grid, int side, int64_t inward)
{
    shoal_window cells = cells_along(grid, side);
    const int64_t most = cells_across(grid, side) - 1;
    *(side < SHOAL_SOUTH ? &cells.i : &cells.j) += (side % 2 ? -1 : 1) * (inward < most ? inward : most);
    return cells;
}

/* upstream.c: closes the open and outflow sides where they lie upstream of a river, and says so. */
shoal_status upstream_close(shoal_instance *self, const boundary *state, const side_cells sides[SHOAL_SIDES]);

#endif
