#ifndef BOUNDARY_BOUNDARY_H
#define BOUNDARY_BOUNDARY_H

#include "tide.h"

#include <shoal/water.h>

typedef enum { OPEN, WALL, OUTFLOW, PERIODIC, WAVE, TIDE, KINDS } side_kind;

static const char *const SIDE_NAMES[SHOAL_SIDES] = {"west", "east", "south", "north"};

typedef struct {
    const shoal_water *water;
    side_kind kinds[SHOAL_SIDES];
    const shoal_value *options[SHOAL_SIDES];
    level_record records[SHOAL_SIDES];
    tide tides[SHOAL_SIDES];
    shoal_service air;               /* its table is NULL in a run without one */
    outer_sea *outside[SHOAL_SIDES]; /* by cell, or NULL where it does not vary along the side */
    double *scratch[SHOAL_SIDES];
} boundary;

static inline bool is_open(side_kind kind)
{
    return kind == OPEN || kind == WAVE || kind == TIDE;
}

shoal_status outside_create(shoal_instance *self, boundary *state);

#endif
