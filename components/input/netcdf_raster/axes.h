/* What a netCDF file says of its axes and units. */
#ifndef NETCDF_RASTER_AXES_H
#define NETCDF_RASTER_AXES_H

#include <shoal/raster.h>

typedef struct {
    shoal_instance *self;
    const shoal_value *option; /* that named it */
    const char *path;
    int id;
    int64_t bytes;
} open_file;

typedef struct {
    shoal_axis cells; /* ascending */
    bool descends;    /* in the file */
    shoal_axis_units units;
    enum { AXIS_UNKNOWN, AXIS_X, AXIS_Y } role;
} file_axis;

/* The variable that holds a dimension's coordinates, or -1. */
int axis_find_coordinates(int id, int dimension);

/* Whether a dimension's coordinates are times. */
bool axis_is_time(const open_file *file, int dimension);

/* In the run's seconds. The model owns them. */
shoal_status axis_read_times(const open_file *file, int dimension, const double **times, int64_t *count);

typedef struct {
    size_t first, count; /* a value comes from the first of them that has it */
} layer_range;

shoal_status axis_choose_layers(const open_file *file, int dimension, double height, layer_range *layers);

shoal_status axis_read(const open_file *file, int variable, file_axis *axis);

/* "" if there is no such attribute. */
const char *attribute_text(const open_file *file, int variable, const char *name);

#endif
