/* Snapshots: a model's state apart from its fields, as JSON text. */
#ifndef SHOAL_SNAPSHOT_H
#define SHOAL_SNAPSHOT_H

#include "run/plan.h"

/* Loads the newest checkpoint, if the run has a component for that and it finds one. model->snapshot is then
 * set, and the clock stands where the snapshot was taken. */
shoal_status snapshot_find(shoal_model *model);

/* Runs the `restore` hooks, and gives the calls that remained of the snapshot's step. */
shoal_status snapshot_restore(shoal_model *model, call_range *remaining);

/* The run file that a snapshot holds, or NULL if the text is no snapshot. */
const char *snapshot_case(arena *memory, const char *text);

#endif
