/* All that a step leaves to the place where it runs. On one process that is next to nothing: backend.c. The layers
 * for ranks and for a device replace entries, so this layer names neither. */
#ifndef CORE_STEP_BACKEND_H
#define CORE_STEP_BACKEND_H

#include "base/combiner.h"
#include "step/pass.h"

typedef struct {
    double stable, until;
    bool stop;
} step_limits;

typedef struct {
    /* Bracket a hook, for which `entry` is NULL, or a callback that runs once. The first says whether to call it. */
    bool (*enter)(shoal_instance *self);
    shoal_status (*leave)(shoal_instance *self, const call *entry, shoal_status status);

    /* Whether a call must begin a new pass, though it could join this one. */
    bool (*separates)(const pass *trip, const call *next);
    shoal_status (*prepare)(const pass *trip);
    shoal_status (*run)(pass *trip);

    /* Waits for the passes so far. Then the grid's limit is known, and with `by_tile` that of each tile. */
    shoal_status (*await)(grid *mesh, bool by_tile);

    /* Waits for what the passes so far add to the tallies of the nests in `parent`, or for NULL to all. */
    shoal_status (*await_tallies)(shoal_model *model, const shoal_grid *parent);

    /* Bracket a call that reads only the parent's cells along a nest's interface. */
    shoal_status (*borrow_rim)(grid *nest);
    void (*return_rim)(grid *nest);

    shoal_status (*update_halo)(grid *mesh, halo_kind kind);
    shoal_status (*pool_tallies)(shoal_model *model, const shoal_grid *parent);

    /* Makes the limits those of the whole run, and counts what is awake in the grid. */
    shoal_status (*agree)(grid *mesh, step_limits *limits);
    shoal_status (*reduce)(shoal_model *model, void *values, size_t size, combiner *combine);
    shoal_status (*broadcast)(shoal_model *model, arena *memory, const char **text); /* the lead's; it may be NULL */
    int (*count_ranks)(const shoal_model *model);

    /* Fails if cells could not be fetched for a call that returns no status, such as shoal_field_get. */
    shoal_status (*fetch_status)(const shoal_model *model);

    /* Decides where a call runs that the core has just made, on behalf of one in the plan. */
    void (*place)(shoal_model *model, call *made, const call *entry);

    /* The plan has lost a call. */
    void (*replan)(shoal_model *model);
} backend;

extern const backend ONE_PROCESS;

#endif
