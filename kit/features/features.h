/* What the parts of the vector reader share. */
#ifndef KIT_FEATURES_H
#define KIT_FEATURES_H

#include <jansson.h>
#include <shoal/kit/features.h>

/* A path while its vertices may still be changed. */
typedef struct {
    int64_t count;
    double *x, *y, *z;
    shoal_shape shape;
    const char *label;
    shoal_path *shown;
} feature_path;

typedef struct {
    shoal_instance *self;
    const shoal_value *option;
    const char *path;
    const char *crs; /* as shoal/gis.h writes it, or NULL */
    bool degrees;    /* that is WGS 84's longitudes and latitudes */
    shoal_feature *items;
    int64_t count;
    feature_path *paths; /* of all the items */
    int64_t path_count;
} feature_file;

/* Fills in the system, and the two arrays, which the caller frees. */
shoal_status geojson_read(feature_file *file, json_t *root);

/* Brings the paths into the grid's coordinates and the heights into metres, and sets the units. `system` gets the name
 * of what they were in. */
shoal_status features_place(const feature_file *file, shoal_features *features, const char **system);

#endif
