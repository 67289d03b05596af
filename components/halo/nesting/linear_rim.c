/* Checks that a linear root can feed its nests: its waves must reach their rims, and still be linear there. */
#include "cells.h"
#include "state.h"

#include <shoal/ranks.h>

SHOAL_EXPORT shoal_hook nesting_verify;

/* At the wall the waves are as high as the water is deep. At so many times its depth they are a seventh of it. */
enum { LINEAR_WALLS = 5 };

typedef struct {
    int64_t sea, open, deep;
} rim_counts;

static shoal_status count_side(shoal_instance *self, const shoal_grid *nest, int side, rim_counts *counts)
{
    const nesting *state = shoal_instance_state(self);
    const int64_t length = cells_along(nest->within, side);
    const shoal_window cells = line_beside(nest->within, side, 1);
    double *bed = shoal_instance_allocate(self, (size_t)length, sizeof *bed);
    double *still = shoal_instance_allocate(self, (size_t)length, sizeof *still);
    SHOAL_TRY(shoal_ranks_gather(self, nest->parent, state->water->bed, 0, cells, bed));
    SHOAL_TRY(shoal_ranks_gather(self, nest->parent, state->walls->field, 0, cells, still));
    for (int64_t k = 0; k < length; k++) {
        counts->sea += bed[k] < state->water->sea_level;
        counts->open += still[k] > state->walls->depth;
        counts->deep += still[k] > LINEAR_WALLS * state->walls->depth;
    }
    return SHOAL_OK;
}

shoal_status nesting_verify(shoal_instance *self)
{
    const nesting *state = shoal_instance_state(self);
    const shoal_grid *root = shoal_grid_at(self, 0);
    for (int k = 0; state->staggered.table && k < root->nest_count; k++) {
        const shoal_grid *nest = root->nests[k];
        const char *solver = shoal_instance_name(state->staggered.provider);
        rim_counts counts = {0};
        for (int side = 0; side < 2 * nest->dimensions; side++) {
            SHOAL_TRY(count_side(self, nest, side, &counts));
        }
        if (counts.sea > 0 && counts.open == 0) {
            return shoal_refuse(
                self, shoal_nest_settings(nest),
                "no wave could enter the nest %s: all around it, the sea is behind the wall of %s, which "
                "is at a depth of %.3g m; widen the nest into deep water, or let grid.targets lay it out",
                nest->name, solver, state->walls->depth);
        }
        if (3 * counts.deep < counts.sea) {
            shoal_warn(
                self, shoal_nest_settings(nest),
                "most of the sea around the nest %s is less than %.3g m deep, where the waves of %s are too high "
                "to be right; widen the nest into deep water, or let grid.targets lay it out",
                nest->name, LINEAR_WALLS * state->walls->depth, solver);
        }
    }
    return SHOAL_OK;
}
