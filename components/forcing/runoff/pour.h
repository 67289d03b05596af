#ifndef RUNOFF_POUR_H
#define RUNOFF_POUR_H

#include <shoal/kernel.h>
#include <shoal/runoff.h>

typedef struct {
    shoal_water water;
    shoal_remainder low;       /* of eta */
    const shoal_field *detail; /* of the bed */
    shoal_rain rain;
} pouring;

SHOAL_DECLARE_CELL_KERNEL(pour, pouring);

#endif
