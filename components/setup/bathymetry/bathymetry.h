#ifndef BATHYMETRY_BATHYMETRY_H
#define BATHYMETRY_BATHYMETRY_H

#include "layer.h"
#include "setup/lib/cell_tally.h"

#include <pthread.h>

/* The share of a cell that may stay uncovered, as an extent may be off by a hundredth of a cell. */
static const double GAP_ALLOWED = 0.02;

typedef struct {
    const shoal_value *files;
    layer *layers;
    double outside; /* the elevation of what no file covers, or NaN */
    cell_tally gaps, holes;
    pthread_mutex_t lock; /* on the layers' seams */
    bool kept;            /* the files stay open after set-up */
} bathymetry;

/* ---- stack.c ---- */

/* The call `sample` of shoal/relief.h. */
shoal_status stack_sample(shoal_instance *self, shoal_lattice lattice, shoal_window cells, float *heights);

/* ---- cover.c ---- */

/* [verify] Refuses gaps and holes, and warns of a file that is not used or far too coarse. */
shoal_status cover_check(shoal_instance *self, bathymetry *state);

#endif
