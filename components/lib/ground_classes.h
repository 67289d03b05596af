/* The table of a map of classes. */
#ifndef SHOAL_LIB_GROUND_CLASSES_H
#define SHOAL_LIB_GROUND_CLASSES_H

#include "ground_map.h"

/* From the options `legend`, `table` and `classes`, of which each overrides those before. It may stay empty. */
shoal_status ground_classes_read(ground_map *map);

/* A shoal_raster_lookup, whose context is the map. */
shoal_status ground_classes_look_up(const void *context, double *values, int64_t count);

/* Sets the factor from a unit that a file gives, or that the option `unit` gives in its place, to the property's. */
shoal_status ground_scale(const ground_map *map, const shoal_value *file, const char *unit, double *scale);

#endif
