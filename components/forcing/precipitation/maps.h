/* A shower's rates over one grid. Along each axis they lie on the file's cells or on the grid's, whichever are wider.
 */
#ifndef PRECIPITATION_MAPS_H
#define PRECIPITATION_MAPS_H

#include "fall.h"
#include "showers.h"

typedef struct {
    const shoal_grid *grid;
    shoal_lattice cells;
    map_layout layout;
} map_plan;

void map_plan_make(const series *all, const shoal_grid *grid, map_plan *plan);

/* Fills one map for each grid, or makes it with malloc if it is empty. All ranks call this together. */
shoal_status maps_read(series *all, const map_plan *plans, const shower *one, shoal_array *maps);

/* Keeps awake this rank's tiles that a map rains on. */
shoal_status map_wake(const map_plan *plan, const shoal_array *map);

#endif
