/* One file of frames.
 *
 * A kill while appending to a netCDF-4 file can destroy its earlier frames, and a reader's lock would stop the run. So
 * the published file is never written to. Frames go to a draft that starts as a copy of it, and then replaces it.
 */
#ifndef NETCDF_OUT_STREAM_H
#define NETCDF_OUT_STREAM_H

#include "lib/field_choice.h"
#include "lib/region.h"

typedef struct {
    region_part *part;
    field_choice fields, constants;
    chunk_memory *memories; /* by field */
    double copy_seconds;    /* what the draft took to begin */
} stream;

/* Errors show in the file's status. */
void stream_create(stream *out);

/* Begins a draft if there is none, and gives it this many frames. */
void stream_resize(stream *out, int64_t frames);
void stream_write(stream *out, int64_t frame, double time);

/* Refuses a published file whose first frames do not have this checksum. */
shoal_status stream_check(stream *out, int64_t frames, double sum);

#endif
