/* What the component keeps of each coarse-fine interface: the outline of a nest in its parent. */
#ifndef NESTING_STATE_H
#define NESTING_STATE_H

#include "coarse_cells.h"
#include "restrict_water.h"

#include <shoal/crests.h>
#include <shoal/detail/depth_tally.h>
#include <shoal/dispersion.h>
#include <shoal/heads.h>
#include <shoal/nesting.h>
#include <shoal/staggered.h>
#include <shoal/walls.h>

/* A field's linear reconstruction in one of the parent's cells: its value, and its changes over the cell's width. */
typedef struct {
    double centre, outward, along;
} linear_fit;

/* The coarse data outside one side of a nest, at one time. */
typedef struct {
    linear_fit *fits; /* by cell along the side, then by field */
    double crossing;  /* the least time that the signals of these cells take across a cell of the nest */
    bool resting;     /* the parent was at rest there */
} coarse_strip;

typedef struct {
    coarse_strip old_data, new_data; /* at the start and at the end of the parent's step */
    linear_fit *held;                /* a tally: the old data, which one rank keeps for a nest that falls behind */
    double *scratch;                 /* for the parent's cells that the strips are fitted to */
    float *staggered;                /* the same, as coarse_cells, if the parent is */
    /* The flux mismatch that refluxing has not yet corrected: the m3 that the nest has taken in beyond what its parent
     * gave. One part waits by the parent's cells along the side, and the other by the nest's. */
    double *coarse_mismatch, *fine_mismatch;
} nest_side;

typedef struct {
    double start, end; /* of the coarse data */
    bool is_late;      /* the user has been told that the wave came before its `from` */
    bool in_subgrid;   /* that solves its parent */
    nest_side sides[SHOAL_SIDES];
    shoal_array weights; /* for a device: of a cell in each row, in its parent's mean */

    /* While it follows: see follow_cells.h. */
    double *gathered; /* a field of the parent's cells */
    shoal_array coarse, sea, seen;
    bool sea_is_on_device;
    shoal_depth_tally gains;
} nest_interface;

typedef struct {
    water_restriction *restrict_water;
    const shoal_water *water;
    shoal_service balance;      /* the service "water" */
    const shoal_field **fields; /* all that have ghost cells */
    int field_count;
    const shoal_field *fullness; /* the last of those, if the run has `subgrid`: see find_fullness */
    const shoal_field *mean_depth, *proxy;
    shoal_service staggered;  /* the root's solver, if it is */
    const shoal_walls *walls; /* likewise */
    shoal_service dispersion; /* its table may be NULL */
    shoal_heads heads;
    shoal_crests crests;
    bool has_begun;
    double quiet_height;        /* a nest that waits is woken by a higher wave */
    nest_interface *interfaces; /* by grid */
    shoal_window *windows;      /* room for any callback's */
} nesting;

/* A staggered solver neither is refluxed nor takes the nest's means. */
static inline bool is_one_way(const nesting *state, const shoal_grid *nest)
{
    return state->staggered.table && !nest->parent->parent;
}

/* Whether the parent takes what the nest has computed in this step. */
static inline bool feeds_back(const nesting *state, const shoal_grid *nest)
{
    return shoal_nest_state_of(nest) == SHOAL_NEST_COMPUTED && !is_one_way(state, nest);
}

static inline staggering staggering_of(const nesting *state, const shoal_grid *nest)
{
    if (!is_one_way(state, nest)) {
        return (staggering){0};
    }
    const double lag = ((const shoal_staggered_service *)state->staggered.table)->lag(state->staggered.provider);
    return (staggering){true, (float)(state->water->gravity * lag), (float)state->walls->depth};
}

#endif
