/* The kernel that restricts the water, for each instruction set. */
#ifndef NESTING_RESTRICT_WATER_H
#define NESTING_RESTRICT_WATER_H

#include <shoal/kernel.h>
#include <shoal/water.h>

typedef struct {
    shoal_water water;
    shoal_remainder low;      /* of eta */
    const shoal_field *proxy; /* `subgrid`'s, or NULL */
    shoal_window within;
    int ratio;
    shoal_array weights;   /* for a device: floats, by the nest's row */
    shoal_other_grid nest; /* likewise */
} restriction;

#ifndef SHOAL_DEVICE
/* Sets eta, hu and hv in `under`, a segment of a row of the parent's tile, from the nest. */
typedef void water_restriction(const restriction *given, const shoal_grid *nest, const shoal_tile *tile,
                               shoal_window under);

SHOAL_DECLARE_KERNEL(water_restriction, restrict_water);
#endif

#endif
