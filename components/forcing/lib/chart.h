/* Where the grids' places lie in a file's coordinates. */
#ifndef FORCING_CHART_H
#define FORCING_CHART_H

#include "places.h"

/* [open, restore] One for each grid: for a file in the grid's coordinates, in longitudes and latitudes, or in a
 * system. */
chart *charts_of_grids(shoal_instance *self);
shoal_status charts_of_degrees(shoal_instance *self, const shoal_value *file, chart **made);
shoal_status charts_of_system(shoal_instance *self, const shoal_value *crs, chart **made);

/* [any] The `k`th of (steps + 1)^2 cells across the root. */
chart_point chart_survey(const shoal_instance *self, const chart *root, int k, int steps);

#endif
