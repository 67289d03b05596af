/* For a program that works on a model's fields: between steps, or as a component's callback. */
#ifndef SHOAL_HOST_H
#define SHOAL_HOST_H

#include <shoal/model.h>

/* At any time: a field's entry in its component's manifest, or NULL if it has none. */
SHOAL_EXPORT const shoal_value *shoal_field_declaration(const shoal_field *which);

/* ---- Between steps, and after the last. All ranks of a run make these calls together. So that they stay the same
 * ranks, give shoal_model_join NULL for its arguments: `shoal resize` is then refused. ---- */

/* As shoal_model_read, on the grid with this index, as for shoal_grid_at. Every rank gets the values. After
 * shoal_model_step a nest may be a few steps behind the root; after shoal_model_advance none is. */
SHOAL_EXPORT shoal_status shoal_model_read_grid(shoal_model *model, int index, const char *name, int level,
                                                const shoal_window *window, double *values);

/* As shoal_model_write, on any grid, with rank 0's values. The nests within it change by as much, the grids around it
 * take its means as after a step, and what the write adds or takes enters the volume balance. */
SHOAL_EXPORT shoal_status shoal_model_write_grid(shoal_model *model, int index, const char *name, int level,
                                                 const shoal_window *window, const double *values);

/* Returns once no rank needs another's cells. Call it before the program's own ranks wait for each other, since a rank
 * answers the others only within Shoal's calls. */
SHOAL_EXPORT shoal_status shoal_model_barrier(shoal_model *model);

/* [main] For values that are about to be stored in a window of level 0: gives a mask's inactive cells those that they
 * hold now. A host's writes do so. */
SHOAL_EXPORT void shoal_field_spare_inactive(const shoal_grid *mesh, const shoal_field *which, shoal_window window,
                                             double *values);

/* ---- The service "host_callback", which a program lends (shoal_model_lend) to the component `callback` ---- */

typedef struct {
    const char *instance, *group;
    const shoal_step *step; /* and so the grid */
    /* The fields that the instance writes come first, and then those that it only reads. */
    int count, written;
    const shoal_field *const *fields;
    double *const *values; /* by field, all the grid's cells as shoal_model_read gives them */
} shoal_callback_arguments;

typedef struct {
    size_t size;
    /* [create] Whether the program has a function for the instance of this name. */
    bool (*has)(shoal_instance *provider, const char *instance);
    /* [main, on rank 0] May change the values of the fields that are written. Any status but SHOAL_OK fails the run.
     * The arguments last until it returns, and it must not call the model. */
    shoal_status (*call)(shoal_instance *provider, const shoal_callback_arguments *arguments);
} shoal_host_callback_service;

/* After SHOAL_BAD_INPUT from shoal_model_open or a command: whether the folder was refused, and not the case. It holds
 * results that this case cannot go on from, or is being written to. */
SHOAL_EXPORT bool shoal_model_folder_is_taken(const shoal_model *model);

/* A command says so itself, of the instance's model. */
SHOAL_EXPORT void shoal_instance_mark_folder_taken(const shoal_instance *self);

#endif
