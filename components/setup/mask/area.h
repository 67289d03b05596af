/* The root's active cells, as runs along its rows. They take memory by the edge's length, and every rank has them. */
#ifndef MASK_AREA_H
#define MASK_AREA_H

#include "classes.h"

typedef struct {
    int64_t j, first, stop;
} run;

typedef struct {
    const shoal_grid *grid;
    run *runs; /* from malloc; in the grid's order, and none touch */
    int64_t count;
} area;

/* [open] From a raster, which may be NULL, and the options `polygons` and `exclude`. */
shoal_status area_find(shoal_instance *self, const shoal_resampler *raster, area *active);

/* A cell beyond a periodic side wraps round, and one beyond any other is inactive. */
bool area_has(const area *active, int64_t i, int64_t j);

/* As `sample` in shoal/mask.h. */
void area_sample(const area *active, shoal_lattice lattice, shoal_window cells, uint8_t *values);

/* Whether any of a window of a grid's cells is active. */
bool area_meets(const area *active, const shoal_grid *grid, shoal_window cells);

#endif
