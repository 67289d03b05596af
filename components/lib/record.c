#include "lib/record.h"

#include "lib/growth.h"
#include "lib/table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_MEBIBYTES = 64 };

typedef struct {
    record_request request;
    level_record *record;
    int time, level; /* columns */
    double seconds, metres;
    int64_t first_disorder; /* its line, or 0 */
} record_job;

static shoal_status choose_columns(table *from, record_job *job)
{
    const shoal_value *column = job->request.column;
    job->time = table_find(from, "time t seconds minutes hours elapsed");
    for (int k = 0; job->time < 0 && from->named && k < from->count; k++) {
        job->time = strstr(from->columns[k].name, "time") ? k : -1;
    }
    if (job->time < 0 && from->named && !*from->columns->typed) {
        return shoal_refuse(from->file.self, from->file.option,
                            "%s has the columns %s; name the one of the times \"time\"", from->file.path,
                            table_list(from));
    }
    job->time = job->time < 0 ? 0 : job->time;
    job->level = from->count == 2 ? 1 - job->time : table_find(from, "eta level waterlevel residual surface");
    SHOAL_TRY(column ? table_choose(from, column, &job->level) : SHOAL_OK);
    if (job->level < 0 || job->level == job->time) {
        return shoal_refuse(from->file.self, column ? column : from->file.option,
                            "%s has the time in column %d, and which holds the level is not clear; set `column` to "
                            "one of %s",
                            from->file.path, job->time + 1, table_list(from));
    }
    SHOAL_TRY(table_scale(from, job->time, NULL, "s", &job->seconds));
    return table_scale(from, job->level, job->request.unit, "m", &job->metres);
}

static shoal_status add_reading(table *from, record_job *job)
{
    level_record *record = job->record;
    reading one;
    SHOAL_TRY(table_need(from, job->time, &one.time));
    SHOAL_TRY(table_number(from, job->level, &one.level));
    if (isnan(one.level)) {
        return SHOAL_OK;
    }
    const bool marker = one.level == -99.9 || fabs(one.level) == 99.99 || fabs(one.level) == 99.999;
    one = (reading){one.time * job->seconds + job->request.shift, one.level * job->metres + job->request.offset};
    if ((marker && job->metres == 1) || !(fabs(one.level) < 999 && fabs(one.time) < 1e12)) {
        return text_refuse(&from->file, "%g m at %g s is no water level; leave a missing one empty, or check the unit",
                           one.level, one.time);
    }
    if (record->count && one.time <= record->readings[record->count - 1].time && !job->first_disorder) {
        job->first_disorder = from->file.place.line;
    }
    reading *more = with_room(record->readings, (size_t)record->count, sizeof *more);
    if (!more) {
        return shoal_fail(from->file.self, "out of memory");
    }
    record->readings = more;
    record->readings[record->count++] = one;
    return SHOAL_OK;
}

static int by_time_and_level(const void *first, const void *second)
{
    const reading *a = first;
    const reading *b = second;
    return a->time != b->time ? (a->time > b->time) - (a->time < b->time)
                              : (a->level > b->level) - (a->level < b->level);
}

/* A time that repeats takes the median of its levels, which a spike does not move. */
static void put_in_order(level_record *record)
{
    reading *all = record->readings;
    int64_t kept = 0;
    qsort(all, (size_t)record->count, sizeof *all, by_time_and_level);
    for (int64_t first = 0, stop = 0; first < record->count; first = stop) {
        while (stop < record->count && all[stop].time == all[first].time) {
            stop++;
        }
        all[kept++] =
            (reading){all[first].time, (all[(first + stop - 1) / 2].level + all[(first + stop) / 2].level) / 2};
    }
    record->count = kept;
}

static shoal_status read_rows(table *from, void *context)
{
    record_job *job = context;
    shoal_status status = choose_columns(from, job);
    while (table_next(from, &status)) {
        status = add_reading(from, job);
    }
    SHOAL_TRY(status);
    if (job->first_disorder) {
        put_in_order(job->record);
        shoal_warn(
            from->file.self, from->file.option,
            "%s:%lld: the times run backwards or repeat; they were sorted, and each has the median of its levels",
            from->file.path, (long long)job->first_disorder);
    }
    return job->record->count < 2 ? text_refuse(&from->file, "there are fewer than two levels; give a longer record")
                                  : SHOAL_OK;
}

record_request record_request_of(const shoal_value *options)
{
    return (record_request){.option = shoal_value_member(options, "file"),
                            .path = shoal_value_text(options, "file"),
                            .column = shoal_value_member(options, "column"),
                            .unit = shoal_value_member(options, "unit"),
                            .shift = shoal_value_number(options, "shift"),
                            .offset = shoal_value_number(options, "offset")};
}

shoal_status record_read(shoal_instance *self, record_request request, level_record *record)
{
    *record = (level_record){0};
    SHOAL_TRY(table_read(self, (table_request){request.option, request.path, MOST_MEBIBYTES, 2}, read_rows,
                         &(record_job){.request = request, .record = record, .seconds = 1, .metres = 1}));
    shoal_input_fingerprint(request.option, request.serial << 32, record->readings, sizeof *record->readings,
                            (size_t)record->count);
    return SHOAL_OK;
}

void record_free(level_record *record)
{
    free(record->readings);
    *record = (level_record){0};
}

double record_level(const level_record *record, double time)
{
    const reading *all = record->readings;
    int64_t low = 0;
    int64_t high = record->count - 1;
    if (high < 1 || !(time >= all[low].time && time <= all[high].time)) {
        return NAN;
    }
    while (high - low > 1) {
        const int64_t middle = (low + high) / 2;
        *(all[middle].time <= time ? &low : &high) = middle;
    }
    return all[low].level +
           (all[high].level - all[low].level) * (time - all[low].time) / (all[high].time - all[low].time);
}

void record_tell(shoal_instance *self, record_request request, const level_record *record)
{
    const char *path = request.path;
    const double from = record->readings[0].time;
    const double until = record->readings[record->count - 1].time;
    double lowest = INFINITY;
    double highest = -INFINITY;
    for (int64_t k = 0; k < record->count; k++) {
        lowest = fmin(lowest, record->readings[k].level);
        highest = fmax(highest, record->readings[k].level);
    }
    shoal_summary_add(self, "inputs",
                      shoal_instance_format(self, "%s: %lld levels from %g to %g s, of %.4g to %.4g m", path,
                                            (long long)record->count, from, until, lowest, highest),
                      (const shoal_fact[]){{"file", 0, path},
                                           {"from", from, NULL},
                                           {"until", until, NULL},
                                           {"lowest", lowest, NULL},
                                           {"highest", highest, NULL},
                                           {0}});
    if (until <= 0 || from >= shoal_clock_end(self)) {
        shoal_warn(self, request.option,
                   "%s runs from %g to %g s, and the run from 0 to %g s; set `shift` to bring its times into the run",
                   path, from, until, shoal_clock_end(self));
    }
}
