#ifndef BOUNDARY_BOUNDARY_H
#define BOUNDARY_BOUNDARY_H

#include "lib/record.h"

#include <shoal/water.h>

typedef enum { OPEN, WALL, OUTFLOW, PERIODIC, WAVE, KINDS } side_kind;

static const char *const SIDE_NAMES[SHOAL_SIDES] = {"west", "east", "south", "north"};

typedef struct {
    const shoal_water *water;
    side_kind kinds[SHOAL_SIDES];
    const shoal_value *options[SHOAL_SIDES];
    level_record waves[SHOAL_SIDES];
} boundary;

#endif
