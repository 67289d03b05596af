/* The kit: the grid's coordinate system, and places in others. Link with the package shoal-kit.
 *
 * These calls use the service "gis" of shoal/gis.h, and load GDAL only if the case needs it. They are [main] unless
 * marked, and the model owns what they return.
 */
#ifndef SHOAL_KIT_CRS_H
#define SHOAL_KIT_CRS_H

#include <math.h>
#include <shoal/gis.h>

/* [any] WGS 84 as WKT, which longitudes and latitudes are taken to be in where nothing says. */
SHOAL_EXPORT const char *shoal_crs_degrees(void);

/* The grid's system as WKT; NULL for a plane that has none. Refuses a grid.crs in another unit than the grid. */
SHOAL_EXPORT shoal_status shoal_crs_of_grid(shoal_instance *self, const char **wkt);

/* The service "gis", or a refusal at `option` if nothing provides it. `task` ends the sentence "GDAL is needed to". */
SHOAL_EXPORT shoal_status shoal_crs_demand(shoal_instance *self, const shoal_value *option, const char *task,
                                           shoal_service *gis);

/* Takes places from one system to another. It is passed by value, and one of zeros leaves places as they are. */
typedef struct {
    shoal_service gis;
    shoal_projection *projection;
} shoal_projector;

/* Between two systems, as shoal/gis.h writes them. Messages point to `option`. */
SHOAL_EXPORT shoal_status shoal_projector_new(shoal_instance *self, const shoal_value *option, const char *from,
                                              const char *to, shoal_projector *projector);

/* From the longitudes and latitudes in a file, which a path option names, to the grid. Refuses a plane that has no
 * system. */
SHOAL_EXPORT shoal_status shoal_projector_from_degrees(shoal_instance *self, const shoal_value *file,
                                                       shoal_projector *projector);

/* From the grid to longitudes and latitudes. Refuses a plane that has no system. */
SHOAL_EXPORT shoal_status shoal_projector_to_degrees(shoal_instance *self, shoal_projector *projector);

/* [any] In place. A point that has no image becomes NaN. */
SHOAL_EXPORT void shoal_projector_apply(shoal_projector projector, int count, double *x, double *y);

/* [any] The multiple of 360 degrees to subtract from x to bring it nearest to the grid's middle; 0 on a plane. The seam
 * of a grid that spans the globe goes to its west side. */
static inline double shoal_longitude_shift(const shoal_grid *grid, double x)
{
    const double middle = (grid->x.origin + shoal_axis_end(grid->x)) / 2;
    return grid->spherical ? 360 * floor((x - middle) / 360 + 0.5) : 0;
}

/* [any] Whether an axis in degrees goes once round the globe. */
static inline bool shoal_longitude_spans_globe(shoal_axis axis)
{
    return fabs((double)axis.cells * axis.spacing - 360) < 0.01 * axis.spacing;
}

#endif
