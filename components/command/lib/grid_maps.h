/* One grid's maps in the results of a run or an ensemble. Its pixels are those of its relief if subgrid wrote them, and
 * else its cells. */
#ifndef COMMAND_LIB_GRID_MAPS_H
#define COMMAND_LIB_GRID_MAPS_H

#include "command/lib/measures.h"

#include <shoal/kit/result.h>

enum { COARSE_PIXEL = 250, COARSE_CELL = 1000 }; /* m */
enum { MOST_COVERS = 3 };                        /* by one box, since longitude is modulo 360 */

typedef struct {
    const shoal_result *cells, *pixels; /* either may be NULL */
    const shoal_window *covered;        /* the pixels that finer grids take, wholly or in part */
    int covered_count;
} grid_maps;

static inline const shoal_result *grid_finest(const grid_maps *grid)
{
    return grid->pixels ? grid->pixels : grid->cells;
}

/* The file that holds a field, on pixels if it can. NULL if none does, or the field is NULL. */
const shoal_result *grid_holder(const grid_maps *grid, const char *field);

/* A window of pixels, without what a focus left incomplete. All are NaN if no file holds the field. */
shoal_status grid_read(shoal_instance *self, const grid_maps *grid, const char *field, int64_t level,
                       shoal_window window, float *values);

/* Gives the windows of some pixels that a box touches, and their number. */
int grid_cover(shoal_lattice pixels, bool spherical, box finer, shoal_window covers[MOST_COVERS]);

/* The longer side of a file's cells. On the sphere, their width counts at the latitude where it is greatest. */
double cell_metres(const shoal_result *file);

/* Whether flooding on cells and pixels of so many metres is no finding. */
static inline bool is_too_coarse(double cell, double pixel)
{
    const double rounding = 1.001; /* of the files' coordinates */
    return pixel > rounding * COARSE_PIXEL || cell > rounding * COARSE_CELL;
}

#endif
