/* The service "gis": coordinate systems, GeoTIFF and vector files. Ask for it with shoal_service_demand, since it is
 * slow to load. A system is "EPSG:32654", a PROJ string, or WKT. x is always east, and y north. */
#ifndef SHOAL_GIS_H
#define SHOAL_GIS_H

#include <shoal/component.h>

typedef struct {
    const char *wkt;
    bool degrees;
    double metres; /* in one of its units, if it is projected */
    double height; /* the metres up in one of its vertical units, or 0 if it has none */
} shoal_crs;

typedef struct shoal_projection shoal_projection;

typedef struct {
    shoal_axis x, y;
    const char *crs; /* or NULL */
    const char *name, *unit;
    /* Fills a window of whole rows, with NaN where there is no value. */
    shoal_status (*read)(void *context, shoal_window window, float *values);
    void *context;
} shoal_image;

typedef struct {
    size_t size;
    /* [main] Messages point to `option`. */
    shoal_status (*describe)(shoal_instance *provider, const shoal_value *option, const char *crs, shoal_crs *found);
    shoal_status (*connect)(shoal_instance *provider, const shoal_value *option, const char *from, const char *to,
                            shoal_projection **projection);
    /* [any] In place. A point that has no image becomes NaN. */
    void (*project)(shoal_instance *provider, shoal_projection *projection, int count, double *x, double *y);
    /* [main] Writes the draft of `path`, and publishes it. */
    shoal_status (*write_image)(shoal_instance *provider, const char *path, const shoal_image *image);
    /* [main] Translates a vector file into GeoJSON, whose `crs` names the file's system. `layer` may be NULL. The
     * caller frees the text, even after a failure. */
    shoal_status (*translate)(shoal_instance *provider, const shoal_value *file, const shoal_value *layer, char **text);
} shoal_gis_service;

#endif
