/* The service "raster": reads windows of an elevation grid from a file. `open` and `close` are [main]. */
#ifndef SHOAL_RASTER_H
#define SHOAL_RASTER_H

#include <shoal/component.h>

typedef enum { SHOAL_UNITS_UNKNOWN, SHOAL_UNITS_LENGTH, SHOAL_UNITS_DEGREES } shoal_axis_units;

/* An open file. Both axes ascend, whatever their order in the file, and each value fills a cell around
 * its coordinates. */
typedef struct {
    shoal_axis x, y;
    shoal_axis_units units; /* lengths are in metres */
    bool positive_down;     /* the file says that it holds depths */
    void *reader;
} shoal_raster;

typedef struct {
    size_t size;
    /* `file` and `variable` are options, which messages point to. Without a variable, the file must hold
     * only one grid. */
    shoal_status (*open)(shoal_instance *provider, const shoal_value *file, const shoal_value *variable,
                         shoal_raster **raster);
    /* [any] Values are in metres, with the file's sign, and NaN where it marks them as missing. */
    shoal_status (*read)(shoal_instance *provider, shoal_raster *raster, shoal_window window, double *values);
    void (*close)(shoal_instance *provider, shoal_raster *raster);
} shoal_raster_service;

#endif
