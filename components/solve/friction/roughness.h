/* Manning's n where it varies: from a raster of n or of land cover, and else by whether a cell starts as land or sea.
 */
#ifndef FRICTION_ROUGHNESS_H
#define FRICTION_ROUGHNESS_H

#include "lib/ground_map.h"

#include <shoal/water.h>

typedef struct {
    const shoal_water *water;
    const shoal_field *field;
    const shoal_value *options; /* NULL if it does not vary */
    double land, sea;
    ground_map cover;
} roughness;

void roughness_create(shoal_instance *self, roughness *map, bool varies);

#endif
