/* Collects the storms of a file, and picks the one that the run means. */
#include "lib/growth.h"
#include "lib/schedule.h"
#include "track.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_MEBIBYTES = 512, MOST_FIXES = 20000, LOOK_BACK = 64, MOST_TITLE_LINES = 10, MOST_SHOWN = 12 };
static const double NEAR = 120 * 86400.0;

struct listed_fix {
    size_t storm, order;
    fix one;
};

bool catalogue_is_near(const catalogue *all, double time)
{
    return fabs(time - all->from) < NEAR;
}

static bool is_same_storm(const storm_entry *a, const storm_entry *b)
{
    return strcmp(a->id, b->id) == 0 && a->ten_minute == b->ten_minute &&
           (a->issued == b->issued || (isnan(a->issued) && isnan(b->issued)));
}

/* Names come from the file, and go into messages and run.json. */
static void copy_plainly(char *to, const char *from)
{
    for (; *from; from++) {
        *to++ = (char)(*from >= ' ' && *from <= '~' ? *from : '?');
    }
    *to = 0;
}

static storm_entry *enter_storm(catalogue *all, const storm_entry *storm)
{
    storm_entry plain = {
        .issued = storm->issued, .first = INFINITY, .last = -INFINITY, .ten_minute = storm->ten_minute};
    copy_plainly(plain.id, storm->id);
    for (size_t back = 1; back <= all->storm_count && back <= LOOK_BACK; back++) {
        if (is_same_storm(&all->storms[all->storm_count - back], &plain)) {
            return &all->storms[all->storm_count - back];
        }
    }
    storm_entry *more = with_room(all->storms, all->storm_count, sizeof *more);
    if (!more) {
        return NULL;
    }
    all->storms = more;
    more[all->storm_count] = plain;
    return &more[all->storm_count++];
}

static const char *check_values(fix *one)
{
    double *values[3 + ISOTACHS * QUADRANTS] = {&one->wind, &one->pressure, &one->radius};
    bool sound = true;
    for (size_t k = 0; k < sizeof values / sizeof *values; k++) {
        values[k] = k < 3 ? values[k] : &one->extents[(k - 3) / QUADRANTS][(k - 3) % QUADRANTS];
        *values[k] = *values[k] > 0 && *values[k] != 9999 ? *values[k] : NAN;
        sound &= !(*values[k] > 2000);
    }
    return !(fabs(one->latitude) < 90 && fabs(one->longitude) <= 360 && fabs(one->time) < 1e12)
               ? "the place or the time is missing or absurd; correct it, or remove the fix"
           : one->wind > 250 ? "the wind is over 250 knots; correct it, or leave it empty"
           : one->pressure < 800 || one->pressure > 1060
               ? "the pressure is not 800 to 1060 hPa; correct it, or leave it empty"
           : !sound || one->radius < 1 ? "a radius is not 1 to 2000 nautical miles; correct it, or leave it empty"
                                       : NULL;
}

const char *catalogue_add(catalogue *all, const storm_entry *storm, fix one)
{
    static const char *const full = "there is no memory for more; cut out the storm that is needed";
    const char *asked = shoal_value_text(shoal_instance_options(all->self), "name");
    const bool near = catalogue_is_near(all, one.time);
    const char *fault = near || isnan(one.time) ? check_values(&one) : NULL;
    storm_entry *entry = fault ? NULL : enter_storm(all, storm);
    if (!entry) {
        return fault ? fault : full;
    }
    if (*storm->name) {
        copy_plainly(entry->name, storm->name);
    }
    entry->asked_for |= !asked || strcasecmp(asked, storm->id) == 0 || strcasecmp(asked, storm->other_id) == 0 ||
                        strcasecmp(asked, storm->name) == 0;
    entry->first = fmin(entry->first, one.time);
    entry->last = fmax(entry->last, one.time);
    if (near) {
        struct listed_fix *more = with_room(all->fixes, all->fix_count, sizeof *more);
        if (!more) {
            return full;
        }
        all->fixes = more;
        more[all->fix_count] = (struct listed_fix){(size_t)(entry - all->storms), all->fix_count, one};
        all->fix_count++;
    }
    return NULL;
}

static shoal_status read_lines(catalogue *all, text_file *file)
{
    table_row *row = shoal_instance_allocate(all->self, 1, sizeof *row);
    shoal_status status = SHOAL_OK;
    text_place start = file->place;
    for (int k = 0; k < MOST_TITLE_LINES && rows_next(file, row, &status); k++, start = file->place) {
        if (is_atcf(row) || is_hurdat(row) || is_ibtracs(row)) {
            file->place = start;
            return (is_atcf(row) ? atcf_read : is_hurdat(row) ? hurdat_read : ibtracs_read_table)(all, file, row);
        }
    }
    SHOAL_TRY(status);
    file->place.line = 0;
    return text_refuse(file, "this is no track that Shoal reads; give ATCF, HURDAT2 or IBTrACS as it is published");
}

static shoal_status read_file(catalogue *all)
{
    char head[5] = "";
    SHOAL_TRY(file_size_of(all->self, all->option, all->path, &(int64_t){0}));
    FILE *stream = fopen(all->path, "rbe");
    if (stream) {
        head[fread(head, 1, sizeof head - 1, stream)] = 0;
        fclose(stream);
    }
    if ((strncmp(head, "CDF", 3) == 0 && head[3] <= 5) || strcmp(head, "\211HDF") == 0) {
        return ibtracs_read_netcdf(all);
    }
    text_file file;
    shoal_status status = text_open(all->self, all->option, all->path, MOST_MEBIBYTES, &file);
    status = status == SHOAL_OK ? read_lines(all, &file) : status;
    text_close(&file);
    return status;
}

static const char *title_of(const catalogue *all, const storm_entry *storm)
{
    const bool both = *storm->name && *storm->id;
    const char *title =
        shoal_instance_format(all->self, "%s%s%s%s", *storm->name || *storm->id ? storm->name : "a storm",
                              both ? " (" : "", storm->id, both ? ")" : "");
    return isnan(storm->issued) ? title
                                : shoal_instance_format(all->self, "%s as forecast at %s", title,
                                                        describe_time(all->self, storm->issued));
}

typedef enum { ANY, ASKED_FOR, UNDER_WAY } degree;

static bool qualifies(const catalogue *all, const storm_entry *storm, degree least)
{
    const double issued = shoal_value_number(shoal_instance_options(all->self), "issued");
    bool named = storm->asked_for;
    /* A forecast's lines seldom have the name that another's of the same storm do. */
    for (size_t k = 0; !named && !isnan(storm->issued) && k < all->storm_count; k++) {
        named = all->storms[k].asked_for && strcmp(all->storms[k].id, storm->id) == 0;
    }
    return !storm->ten_minute &&
           (least == ANY || (named && (isnan(issued) || storm->issued == issued) &&
                             (least == ASKED_FOR || (storm->first <= all->from && all->from < storm->last))));
}

/* Those nearest to the run's start, with their dates. "" if there are none. */
static const char *list_storms(const catalogue *all, degree least)
{
    const char *list = "";
    double passed = -1;
    for (int shown = 0; shown <= MOST_SHOWN; shown++) {
        const storm_entry *next = NULL;
        double nearest = INFINITY;
        for (size_t k = 0; all->storms && k < all->storm_count; k++) {
            const double distance = fabs(all->storms[k].first - all->from) + 1e-3 * (double)(k % 1000);
            if (distance > passed && distance < nearest && qualifies(all, &all->storms[k], least)) {
                next = &all->storms[k];
                nearest = distance;
            }
        }
        if (!next || shown == MOST_SHOWN) {
            return shoal_instance_format(all->self, "%s%s", list, next ? ", and more" : "");
        }
        passed = nearest;
        list = shoal_instance_format(all->self, "%s%s%s, from %s", list, shown ? ", " : "", title_of(all, next),
                                     describe_span(all->self, next->first, next->last));
    }
    return list;
}

static shoal_status refuse_none(const catalogue *all)
{
    const shoal_value *options = shoal_instance_options(all->self);
    const shoal_value *asked = shoal_value_member(options, shoal_value_member(options, "issued") ? "issued" : "name");
    if (!all->storm_count) {
        return shoal_refuse(all->self, all->option, "%s has no fixes; fetch it again", all->path);
    }
    if (!*list_storms(all, ASKED_FOR)) {
        return shoal_refuse(all->self, asked, "%s has no such track; choose one that it has: %s", all->path,
                            list_storms(all, ANY));
    }
    return shoal_refuse(all->self, all->option,
                        "%s does not cover %s, when the storm is to start; move time.start, or set `from`, to within "
                        "what it has: %s",
                        all->path, describe_time(all->self, all->from), list_storms(all, ASKED_FOR));
}

static shoal_status choose_storm(const catalogue *all, size_t *chosen)
{
    const storm_entry *found = NULL;
    for (const storm_entry *storm = all->storms; all->storms && storm < all->storms + all->storm_count; storm++) {
        if (!qualifies(all, storm, UNDER_WAY)) {
            continue;
        }
        if (found && strcmp(found->id, storm->id) != 0) {
            return shoal_refuse(all->self, all->option, "%s has several storms at %s; set `name` to one of %s",
                                all->path, describe_time(all->self, all->from), list_storms(all, UNDER_WAY));
        }
        found = !found || (storm->issued > found->issued && storm->issued <= all->from) ? storm : found;
    }
    *chosen = found ? (size_t)(found - all->storms) : 0;
    return found ? SHOAL_OK : refuse_none(all);
}

static bool has_wind(const catalogue *all, size_t storm)
{
    bool found = false;
    for (size_t k = 0; k < all->fix_count; k++) {
        found |= all->fixes[k].storm == storm && !isnan(all->fixes[k].one.wind);
    }
    return found;
}

static int by_time(const void *first, const void *second)
{
    const struct listed_fix *a = first;
    const struct listed_fix *b = second;
    return a->one.time != b->one.time ? (a->one.time > b->one.time) - (a->one.time < b->one.time)
                                      : (a->order > b->order) - (a->order < b->order);
}

/* Of the lines of one time, the first that has a value gives it. */
static void merge(fix *into, const fix *from)
{
    into->wind = isnan(into->wind) ? from->wind : into->wind;
    into->pressure = isnan(into->pressure) ? from->pressure : into->pressure;
    into->radius = isnan(into->radius) ? from->radius : into->radius;
    for (int k = 0; k < ISOTACHS * QUADRANTS; k++) {
        double *extent = &into->extents[k / QUADRANTS][k % QUADRANTS];
        *extent = isnan(*extent) ? from->extents[k / QUADRANTS][k % QUADRANTS] : *extent;
    }
}

static shoal_status take_track(catalogue *all, track *chosen)
{
    size_t storm = 0;
    size_t count = 0;
    SHOAL_TRY(choose_storm(all, &storm));
    storm += storm + 1 < all->storm_count && all->storms[storm + 1].ten_minute && !has_wind(all, storm);
    for (size_t k = 0; k < all->fix_count; k++) {
        if (all->fixes[k].storm == storm) {
            all->fixes[count++] = all->fixes[k];
        }
    }
    if (count == 0 || count > MOST_FIXES) {
        return shoal_refuse(all->self, all->option, "%s has %zu lines of this storm within 120 days; give 2 to %d",
                            all->path, count, MOST_FIXES);
    }
    qsort(all->fixes, count, sizeof *all->fixes, by_time);
    *chosen = (track){title_of(all, &all->storms[storm]), all->format,
                      shoal_instance_allocate(all->self, count, sizeof(fix)), 0, all->storms[storm].ten_minute};
    for (size_t k = 0; k < count; k++) {
        if (k && all->fixes[k].one.time == all->fixes[k - 1].one.time) {
            merge(&chosen->fixes[chosen->count - 1], &all->fixes[k].one);
        } else {
            chosen->fixes[chosen->count++] = all->fixes[k].one;
        }
    }
    return chosen->count > 1
               ? SHOAL_OK
               : shoal_refuse(all->self, all->option, "%s has one fix near the run; give more", all->path);
}

shoal_status track_read(shoal_instance *self, track *chosen)
{
    const shoal_value *options = shoal_instance_options(self);
    catalogue all = {self, shoal_value_member(options, "track"), shoal_value_text(options, "track"),
                     .origin = shoal_clock_origin(self), .from = shoal_value_number(options, "from")};
    shoal_status status = read_file(&all);
    status = status == SHOAL_OK ? take_track(&all, chosen) : status;
    free(all.storms);
    free(all.fixes);
    return status;
}
