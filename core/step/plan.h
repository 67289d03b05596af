/* The callbacks of a run, in the order that they are called. */
#ifndef CORE_STEP_PLAN_H
#define CORE_STEP_PLAN_H

#include "plugin/instance.h"

#include <shoal/driver.h>
#include <shoal/launch.h>

typedef struct {
    shoal_instance *owner; /* NULL for the core's own calls */
    const char *symbol;
    const char *group;
    shoal_tile_callback *per_tile;
    shoal_tile_callback *launch;     /* NULL unless it is placed on the device */
    shoal_windows_callback *windows; /* NULL unless it borrows only those from the device */
    shoal_once_callback *once;
    const bool *grids; /* by grid: whether it runs there; NULL for all */
    field_list reads, writes;
    field_list ghosts; /* whose ghost cells must be fresh for it */
    int listed_reads;  /* the first are the manifest's; `create` declared the others for all the instance's callbacks */
    int every;         /* `once` is called in steps whose index is a multiple of this */
    bool per_grid;     /* `once` is called for the nests too */
    bool in_passes;    /* `once` runs passes of its own... */
    bool offloaded;    /* ...and those go to the device */
    bool exchanges;    /* it is the core's, and fills the ghost cells of just the fields that it writes */
    bool lasts;        /* in `force`, it acts throughout the run */
    bool stays_near;   /* it leaves its scratch 0 in the cells of tiles that could sleep */
    bool serial, neighbours, ghosts_only, keeps_rest, adds;
} call;

static inline bool call_runs_on(const call *entry, const grid *mesh)
{
    return !entry->grids || entry->grids[mesh->shown.index];
}

/* The calls from `first` up to, but not including, `stop`. */
typedef struct {
    int first, stop;
} call_range;

typedef struct {
    call *calls;
    int count;
    call_range setup; /* with `refine`, `survey`, `merge` and `prepare` */
    call_range survey, merge;
    call_range before; /* the groups before `solve`, which run before the step's length is chosen */
    call_range solve;  /* each grid's group `solve` in turn, and `force` */
    call_range force;
    call_range follow;             /* in place of `before` and `solve`, for a nest that is not computed */
    call_range after;              /* the other groups */
    call_range measure;            /* the `limit` callbacks, which follow the step's last change to a field */
    call_range departure, arrival; /* of a tile that migrates */
    bool halo_lasts;               /* the groups before `solve` fill the ghost cells, and then change no cell */
    bool may_sleep;
    shoal_service driver, nesting;
} plan;

shoal_status plan_build(shoal_model *model);

/* Set-up, and then the lone component's other callbacks, in its manifest's order. */
shoal_status plan_build_alone(shoal_model *model);

/* The calls that follow a group's last, to the end of the step. */
call_range plan_after_group(const shoal_model *model, const char *group);

/* ---- call.c ---- */

shoal_status call_read(shoal_instance *self, const shoal_value *callback, call *entry);

/* ---- plan_checks.c ---- */

/* Before any call is added. `order` and `driver` are the settings, or NULL. */
shoal_status plan_check_groups(shoal_model *model, const shoal_value *order, const shoal_value *driver);

/* Of an instance, and its `name` in a group. */
shoal_status plan_check_follows(const shoal_instance *self, const shoal_value *name);
shoal_status plan_check_is_used(shoal_instance *self, const shoal_value *name);

/* Of the whole plan. */
shoal_status plan_check_reads(shoal_model *model);

/* ---- settle.c ---- */

/* Drops the skipped calls, and notes which fields change and whether tiles may sleep. */
void plan_settle(shoal_model *model);

/* ---- invoke.c ---- */

/* `piece` is NULL for a callback that runs once. */
shoal_status call_invoke(shoal_model *model, const call *entry, grid *mesh, tile *piece);
/* Whether it writes cells of a field that has ghosts. */
bool call_changes_state(const call *entry);
bool call_is_solvers(const call *entry, const grid *mesh);
/* What it reads in every step. A `limit` callback is not taken to need the fields that `create` declared. */
field_list call_regular_reads(const call *entry);
shoal_instance *call_owner(shoal_model *model, const call *entry);

/* ---- terms.c ---- */

/* The core's call that follows those which add terms. */
shoal_tile_callback terms_add;

/* Lets a call that adds terms write its instance's. */
shoal_status terms_declare(shoal_instance *self, call *entry);

/* If the plan so far ends with such calls, appends the core's. */
void terms_close(shoal_model *model);

/* ---- watch.c: the core's own per-tile calls ---- */

shoal_tile_callback watch_initial_state; /* ends set-up */
shoal_tile_callback watch_forget_limit;  /* comes before the `limit` callbacks */
shoal_tile_callback watch_borders;       /* notes whom the wave has reached */
shoal_tile_callback watch_result;        /* follows them */

#endif
