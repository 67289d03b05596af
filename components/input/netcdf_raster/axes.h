/* What a netCDF file says of its axes and units. */
#ifndef NETCDF_RASTER_AXES_H
#define NETCDF_RASTER_AXES_H

#include "input/lib/netcdf_file.h"

#include <shoal/raster.h>

typedef struct {
    shoal_axis cells; /* ascending */
    bool descends;    /* in the file */
    shoal_axis_units units;
    enum { AXIS_UNKNOWN, AXIS_X, AXIS_Y } role;
    double scale;   /* takes the file's coordinates to metres */
    int64_t points; /* the file's own if they are uneven, and `cells` are interpolated from them; else 0 */
    /* Of longitudes that were sorted across a seam, the file's points, counted upward, that are shown first and that
     * follow its last; else 0. */
    int64_t first, after_seam;
} file_axis;

/* The variable that holds a dimension's coordinates, or -1. */
int axis_find_coordinates(int id, int dimension);

/* Whether a dimension's coordinates are times. */
bool axis_is_time(const open_file *file, int dimension);

/* Sets the raster's times, in the run's seconds, and the notes' calendar and periods. The model owns them. With -1
 * for the dimension, it looks for a lone date. */
shoal_status axis_read_times(const open_file *file, int dimension, shoal_raster *raster, shoal_raster_notes *notes);

typedef struct {
    size_t first, count; /* a value comes from the first of them that has it */
} layer_range;

shoal_status axis_choose_layers(const open_file *file, int dimension, double height, layer_range *layers);

/* Only an uneven axis gets `places`: for each of its cells, where that lies among the file's points, counted
 * upward. They are from malloc. */
shoal_status axis_read(const open_file *file, int variable, file_axis *axis, double **places);

#endif
