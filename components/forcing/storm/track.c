/* From a file in any format to the chosen storm's fixes. */
#include "catalogue.h"

#include <shoal/date.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_MEBIBYTES = 512, MOST_FIXES = 20000, MOST_TITLE_LINES = 10 };

static shoal_status refuse_forecast_keys(const catalogue *all)
{
    const shoal_value *options = shoal_instance_options(all->self);
    const char *reason = "only an ATCF file has models, and only that and advisories have forecasts";
    SHOAL_TRY(shoal_refuse_idle(all->self, shoal_value_member(options, "model"), reason));
    return shoal_refuse_idle(all->self, shoal_value_member(options, "issued"), reason);
}

static shoal_status read_lines(catalogue *all, const file_list *files, shoal_text *file)
{
    shoal_row *row = shoal_row_new(all->self);
    shoal_text_place start = shoal_text_tell(file);
    for (int k = 0; k < MOST_TITLE_LINES && rows_next(file, row); k++, start = shoal_text_tell(file)) {
        if (is_atcf(row) || is_hurdat(row) || is_ibtracs(row)) {
            shoal_text_seek(file, start);
            SHOAL_TRY(is_atcf(row) ? SHOAL_OK : refuse_forecast_keys(all));
            return (is_atcf(row) ? atcf_read : is_hurdat(row) ? hurdat_read : ibtracs_read_table)(all, file, row);
        }
    }
    if (is_advisory(file)) {
        return advisories_read(all, files);
    }
    shoal_text_seek(file, (shoal_text_place){0});
    return shoal_text_refuse(file, "this is no track that Shoal reads; give ATCF, HURDAT2, IBTrACS or "
                                   "NHC's forecast/advisory as it is published");
}

static shoal_status read_files(catalogue *all, const file_list *files)
{
    if (files->count > 1) {
        return advisories_read(all, files);
    }
    bool is_netcdf = false;
    SHOAL_TRY(files_detect_netcdf(all->self, files->items, &is_netcdf));
    if (is_netcdf) {
        SHOAL_TRY(refuse_forecast_keys(all));
        return ibtracs_read_netcdf(all);
    }
    shoal_text *file = NULL;
    shoal_status status = shoal_text_open(all->self, all->option, all->path, MOST_MEBIBYTES, &file);
    status = status == SHOAL_OK ? read_lines(all, files, file) : status;
    shoal_text_close(file);
    return status;
}

static int by_time(const void *first, const void *second)
{
    const listed_fix *a = first;
    const listed_fix *b = second;
    return a->one.time != b->one.time ? (a->one.time > b->one.time) - (a->one.time < b->one.time)
                                      : (a->order > b->order) - (a->order < b->order);
}

/* Of the lines of one time, the first that has a value gives it. */
static void merge(fix *into, const fix *from)
{
    into->borrowed = isnan(into->wind) ? from->borrowed : into->borrowed;
    into->wind = isnan(into->wind) ? from->wind : into->wind;
    into->pressure = isnan(into->pressure) ? from->pressure : into->pressure;
    into->radius = isnan(into->radius) ? from->radius : into->radius;
    for (int k = 0; k < ISOTACHS * QUADRANTS; k++) {
        double *extent = &into->extents[k / QUADRANTS][k % QUADRANTS];
        *extent = isnan(*extent) ? from->extents[k / QUADRANTS][k % QUADRANTS] : *extent;
    }
}

/* A fix with no time may be any. */
static bool serves(const storm_entry *owner, double time, const storm_entry *storm)
{
    return owner == storm ||
           (strcmp(owner->id, storm->id) == 0 && !isnan(storm->issued) &&
            (owner->role == HISTORY ? !(time >= storm->issued) : owner->role == ANALYSES && time == storm->issued));
}

/* Leaves only the storm's fixes; and for a forecast those of its history, and its analysis, which is put last. */
static shoal_status keep_fixes_of(catalogue *all, const storm_entry *storm, bool *analysed)
{
    size_t count = 0;
    for (size_t k = 0; k < all->fix_count; k++) {
        listed_fix next = all->fixes[k];
        const storm_entry *owner = &all->storms[next.storm];
        if (serves(owner, next.one.time, storm)) {
            SHOAL_TRY(next.fault ? catalogue_refuse(all, &next) : SHOAL_OK);
            next.order += owner->role == ANALYSES ? all->fix_count : 0;
            *analysed |= owner->role == ANALYSES;
            all->fixes[count++] = next;
        }
    }
    all->fix_count = count;
    return SHOAL_OK;
}

static shoal_status take_track(catalogue *all, track *chosen)
{
    size_t storm = 0;
    bool analysed = false;
    SHOAL_TRY(catalogue_choose(all, &storm));
    SHOAL_TRY(keep_fixes_of(all, &all->storms[storm], &analysed));
    const size_t count = all->fix_count;
    if (count == 0 || count > MOST_FIXES) {
        return shoal_refuse(all->self, all->option, "%s has %zu lines of this storm within 120 days; give 2 to %d",
                            all->path, count, MOST_FIXES);
    }
    qsort(all->fixes, count, sizeof *all->fixes, by_time);
    *chosen = (track){catalogue_title(all, &all->storms[storm]),
                      all->path,
                      all->format,
                      all->columns,
                      analysed,
                      shoal_instance_allocate(all->self, count, sizeof(fix)),
                      0,
                      all->storms[storm].issued};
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

/* The caller frees the storms and the fixes, even if this fails. */
static shoal_status read_catalogue(shoal_instance *self, file_list *files, catalogue *all)
{
    const shoal_value *options = shoal_instance_options(self);
    SHOAL_TRY(files_list_of(self, shoal_value_member(options, "track"), files));
    *all = (catalogue){self, files->option, files->name, .origin = shoal_clock_origin(self),
                       .from = shoal_value_number(options, "from")};
    return read_files(all, files);
}

shoal_status track_first_time(shoal_instance *self, double *time, const char **tracks)
{
    file_list files;
    catalogue all = {0};
    shoal_status status = read_catalogue(self, &files, &all);
    status = status == SHOAL_OK ? catalogue_first_time(&all, time, tracks) : status;
    free(all.storms);
    free(all.fixes);
    return status;
}

shoal_status track_read(shoal_instance *self, track *chosen)
{
    file_list files;
    catalogue all = {0};
    shoal_status status = read_catalogue(self, &files, &all);
    status = status == SHOAL_OK ? take_track(&all, chosen) : status;
    for (int k = 0; status == SHOAL_OK && shoal_value_count(files.option) && k < chosen->count; k++) {
        files_fingerprint(&files, k, &chosen->fixes[k], offsetof(fix, borrowed), 1); /* `storm` sees to a lone path */
    }
    free(all.storms);
    free(all.fixes);
    return status;
}
