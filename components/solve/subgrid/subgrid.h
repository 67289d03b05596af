#ifndef SUBGRID_SUBGRID_H
#define SUBGRID_SUBGRID_H

#include "subgrid_scheme.h"

#include <shoal/subgrid.h>

typedef struct {
    subgrid_scheme *schemes;     /* by grid */
    double *pixels, *full_steps; /* likewise */
    shoal_service water;
} subgrid;

static inline subgrid *state_of(const shoal_instance *self)
{
    return shoal_instance_state(self);
}

/* ---- lay.c: calls of the service ---- */

shoal_status subgrid_lay(shoal_instance *self, const shoal_subgrid_map *map);
shoal_status subgrid_cell_at(shoal_instance *self, const shoal_grid *grid, double x, double y, shoal_window *cell);
shoal_status subgrid_anchor(shoal_instance *self, const shoal_grid *grid, int64_t i, int64_t j, shoal_window *pixel);

#endif
