/* Shows a file in other coordinates as a raster in the grid's. That lies on the grid's cells, cut as finely as the
 * file's, and is interpolated bilinearly from them. */
#ifndef RASTER_WARP_H
#define RASTER_WARP_H

#include <shoal/kit/crs.h>
#include <shoal/raster.h>

typedef struct {
    shoal_service format;
    shoal_raster *raster;
    shoal_projector to_file;
    bool degrees; /* of the file */
    shoal_interpolation how;
    int64_t period;             /* its columns in 360 degrees if it spans them, else 0 */
    shoal_raster_lookup lookup; /* or zeros */
} warp;

/* A window of the file's own cells. */
shoal_status warp_fetch(const warp *source, int64_t frame, shoal_window window, double *values);

/* Sets the axes of `shown`. A file that is in the grid's system after all is left as it is. */
shoal_status warp_plan(shoal_instance *self, const shoal_value *file, const char *crs, bool degrees, warp *source,
                       shoal_raster *shown);

shoal_status warp_read(shoal_instance *self, const warp *source, const shoal_raster *shown, int64_t frame,
                       shoal_window window, double *values);

#endif
