/* The edge of the active cells, as closed loops of their sides. A loop runs with the active cells on its left. */
#ifndef MASK_OUTLINE_H
#define MASK_OUTLINE_H

#include "area.h"

enum { CLOSED = -1 };

/* A side of an active cell, with none beyond it. */
typedef struct {
    int64_t i, j;
    int side;
    int64_t next;    /* along its loop */
    bool turns_in;   /* the loop then turns right, round a corner of an inactive cell */
    bool is_on_side; /* of the grid */
    double class;    /* the raster's */
    int stretch;     /* or CLOSED */
} border;

typedef struct {
    border *items; /* from malloc; in the grid's order */
    int64_t count;
} outline;

/* [open] The raster may be NULL. */
shoal_status outline_trace(shoal_instance *self, const area *active, const shoal_resampler *raster, outline *edge);

/* Along an axis, the step from a cell through one of its sides. */
static inline int step_out(int side, int axis)
{
    return side / 2 != axis ? 0 : side % 2 ? 1 : -1;
}

/* The side towards which a loop runs along this one. */
static inline int side_ahead(int side)
{
    return side < SHOAL_SOUTH ? side + 2 : (side - 2) ^ 1;
}

static inline void middle_of_side(const shoal_grid *grid, int64_t i, int64_t j, int side, double place[2])
{
    place[0] = shoal_axis_centre(grid->x, i) + step_out(side, 0) * grid->x.spacing / 2;
    place[1] = shoal_axis_centre(grid->y, j) + step_out(side, 1) * grid->y.spacing / 2;
}

/* In metres, of a cell in row j. */
static inline double length_of_side(const shoal_grid *grid, int64_t j, int side)
{
    return grid->area[j] *
           (side < SHOAL_SOUTH ? grid->per_width[j] : grid->per_area[j] * grid->south_edge[j + side % 2]);
}

#endif
