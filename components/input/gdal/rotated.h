/* Shows a grid whose rows do not run along x on cells that do. */
#ifndef GDAL_ROTATED_H
#define GDAL_ROTATED_H

#include <shoal/raster.h>

typedef struct {
    int64_t cells[2];  /* the file's columns and rows */
    double inverse[6]; /* from x and y to those, as GDAL orders an affine map */
    shoal_status (*read)(shoal_instance *self, const shoal_raster *raster, shoal_window stored, double *values);
    shoal_interpolation how;
} rotation;

/* Sets `inverse`, and axes that span the file in cells as fine as its own. False if the map is absurd. */
bool rotation_plan(rotation *turn, double affine[6], shoal_raster *shown);

/* Values are infinite beyond the file's edge. */
shoal_status rotation_read(shoal_instance *self, const rotation *turn, const shoal_raster *shown, shoal_window window,
                           double *values);

#endif
