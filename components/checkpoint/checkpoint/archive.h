/* What a checkpoint holds: a netCDF-4 file of every stored field on the whole grid, so that it does not depend on the
 * tiles, and of the core's snapshot. It names no component's data. */
#ifndef CHECKPOINT_ARCHIVE_H
#define CHECKPOINT_ARCHIVE_H

#include "lib/grid_file.h"

/* Lets one checkpoint take unchanged chunks from the one before. */
typedef struct {
    shoal_instance *self;
    chunk_memory *memories;                  /* by field */
    char last[sizeof((grid_file *)0)->path]; /* the file that they describe, or "" */
} archive;

archive archive_new(shoal_instance *self);

/* Writes, seals and publishes one. */
shoal_status archive_write(archive *store, const char *path, double time, const char *snapshot);

/* The seconds that one would take now; and what one at the end will cost, for `shoal check`. */
double archive_estimate(const archive *store);
void archive_forecast(const archive *store);

/* From a file whose seal holds. The caller frees the snapshot. */
shoal_status archive_read_snapshot(const archive *store, const char *path, char **snapshot);
shoal_status archive_read_fields(archive *store, const char *path);

#endif
