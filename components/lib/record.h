/* A water level in time, from a table: a gauge's record, or the wave that a side sends in. */
#ifndef SHOAL_LIB_RECORD_H
#define SHOAL_LIB_RECORD_H

#include <shoal/component.h>

typedef struct {
    double time, level;
} reading;

/* Times ascend strictly. The readings are from malloc. */
typedef struct {
    reading *readings;
    int64_t count;
} level_record;

typedef struct {
    const shoal_value *option; /* the path option that led to it */
    const char *path;
    const shoal_value *column, *unit; /* or NULL */
    double shift, offset;
    int64_t serial; /* tells apart the records that one option leads to */
} record_request;

/* From a group with `file`, `column`, `unit`, `shift` and `offset`. For NULL, it has no path. */
record_request record_request_of(const shoal_value *options);

/* Free the record even if this fails. */
shoal_status record_read(shoal_instance *self, record_request request, level_record *record);
void record_free(level_record *record);

/* Linear between readings, and NaN outside them. */
double record_level(const level_record *record, double time);

/* Lists it among the run's inputs. */
void record_tell(shoal_instance *self, record_request request, const level_record *record);

#endif
