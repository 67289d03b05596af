/* The service "checkpoint", which the core asks for when a run resumes, and the calls that it is built on.
 *
 * A model's state is its stored fields and a snapshot: text that holds the case, the clock and every
 * instance's record. A provider keeps both, and need not look into either.
 */
#ifndef SHOAL_CHECKPOINT_H
#define SHOAL_CHECKPOINT_H

#include <shoal/component.h>

typedef struct {
    size_t size;
    /* [main, after `create`] Sets *snapshot to that of the newest sound checkpoint, or NULL if there is no checkpoint.
     * The model may have no grid yet. The caller frees it. */
    shoal_status (*peek)(shoal_instance *provider, char **snapshot);
    /* [main, before `restore`] Loads the newest sound checkpoint, with shoal_snapshot_load and then shoal_field_put.
     * If there is no checkpoint, does nothing. */
    shoal_status (*load)(shoal_instance *provider);
} shoal_checkpoint_service;

/* [a callback that runs once, in a group after `solve`] Runs every `save` hook. A run that resumes from
 * this snapshot goes on with the next group of the same step. The caller frees it. */
SHOAL_EXPORT shoal_status shoal_snapshot_take(shoal_instance *self, char **snapshot);

/* [load] Puts every field at rest, and keeps the snapshot for the `restore` hooks. */
SHOAL_EXPORT shoal_status shoal_snapshot_load(shoal_instance *self, const char *snapshot);

#endif
