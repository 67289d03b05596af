/* A property of the ground, such as its roughness, from a raster of its values or of land-cover classes. A table turns
 * each class into its value before anything is averaged or interpolated.
 *
 * The group of options has `file`, `variable`, `columns`, `table`, `column` and `classes`; and `legend` and `unit` if
 * the property has such. */
#ifndef SHOAL_LIB_GROUND_MAP_H
#define SHOAL_LIB_GROUND_MAP_H

#include <shoal/kit/resampler.h>

typedef struct {
    double code;
    double value; /* NaN for a class that marks a hole */
} cover_class;

typedef struct {
    const char *name;
    const cover_class *classes;
    size_t count;
} cover_legend;

typedef struct {
    const char *name;     /* in messages */
    const char *headings; /* of its column in a table, parted by blanks */
    const char *unit;     /* or NULL */
    double least, most;
    const cover_legend *legends; /* ends with a NULL name; or NULL */
} ground_property;

typedef struct {
    shoal_instance *self;
    const ground_property *property;
    const shoal_value *options;
    shoal_resampler *source; /* NULL without a file */
    double scale;            /* from the raster's values to the property's unit */
    cover_class *classes;    /* from malloc, in order of their codes */
    size_t count;
} ground_map;

/* [open] The map must not move until it is closed. Close it even if this fails. */
shoal_status ground_map_open(shoal_instance *self, const shoal_value *options, const ground_property *property,
                             ground_map *map);

/* [any] Lays the map over a window of values, row by row. Those remain where it has none. */
shoal_status ground_map_lay(const ground_map *map, shoal_lattice lattice, shoal_window cells, double *values);

void ground_map_close(ground_map *map);

#endif
