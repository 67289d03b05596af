#ifndef LIB_AXIS_H
#define LIB_AXIS_H

#include <math.h>
#include <shoal/grid.h>

/* The cell that holds a place, or the nearest if that lies beyond the ends. */
static inline int64_t axis_cell_at(shoal_axis axis, double place)
{
    return (int64_t)fmax(fmin(floor((place - axis.origin) / axis.spacing), (double)axis.cells - 1), 0);
}

#endif
