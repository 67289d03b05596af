/* A source of air whose files are read as the run goes. Its manifest names the hooks and callbacks of air_files.c, and
 * its state starts with this. */
#ifndef FORCING_AIR_FILES_H
#define FORCING_AIR_FILES_H

#include "files.h"
#include "lib/air_task.h"

#include <shoal/handover.h>

/* What differs by format. */
typedef struct {
    shoal_air_source *sample;
    shoal_air_vortex *inset; /* NULL for a background */
    air_giver *give;
    shoal_hook *read; /* surveys the files, and fingerprints them. It may bring `until` forward */
    shoal_hook *tell; /* what a new run says of them */
    shoal_status (*hold)(shoal_instance *self, double time); /* the values around a time */
    void (*close)(shoal_instance *self);
    const char *advice; /* more on files that have changed, or NULL */
} air_format;

typedef struct {
    const air_format *format;
    shoal_service air, device;
    shoal_onset onset;
    file_list files;
    double digest;
    double end; /* the `until` that the files have set, or infinity */
    bool is_open, is_resumed;
} air_files;

/* [create] It reads the options `from`, `ramp`, and `until` unless that is NULL. */
shoal_status air_files_join(shoal_instance *self, const air_format *format, const shoal_value *until);

/* Of a source that grows and dies out over its `ramp`. */
static inline double air_files_strength(const air_files *source, double time)
{
    return shoal_onset_strength(&source->onset, time) * shoal_ramp(source->onset.until - time, source->onset.ramp);
}

static inline double air_files_ambient(const air_files *source)
{
    return ((const shoal_air_service *)source->air.table)->describe(source->air.provider)->ambient_pressure;
}

#endif
