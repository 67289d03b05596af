/* What tile callbacks add up: see shoal_tally_new. */
#ifndef CORE_STEP_TALLY_H
#define CORE_STEP_TALLY_H

#include <shoal/launch.h>

typedef struct {
    const shoal_grid *grid;
    uint64_t *entries;
    uint64_t *pooled; /* as they were when last pooled */
    size_t count;
    shoal_array on_device; /* what kernels have added since */
    bool is_whole;         /* those are int64_t, not doubles */
} tally;

typedef struct {
    tally *items;
    int count;
} tally_list;

/* Whether it belongs to a nest in `parent`. NULL stands for all grids. */
static inline bool tally_is_within(const tally *one, const shoal_grid *parent)
{
    return !parent || one->grid->parent == parent;
}

#endif
