#include "series.h"

#include <shoal/kit/schedule.h>
#include <shoal/kit/text.h>
#include <shoal/ranks.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_TIMES = 10000000 };
static const char REAL_CALENDARS[] = "standard gregorian proleptic_gregorian julian";

/* Among several files a variable that the user names is only looked for, since each file may hold another. */
static shoal_status begin(const series *all, const listed_file *file, shoal_resampler **source)
{
    const series_subject *subject = &all->subject;
    const bool sought = subject->named && all->files->count > 1;
    const shoal_raster_request request = {.file = file->path,
                                          .variable = sought ? NULL : subject->named,
                                          .plain = true,
                                          .names = sought ? shoal_value_text(subject->named, NULL) : subject->names,
                                          .height = subject->height};
    SHOAL_TRY(shoal_resampler_begin(all->self, &request, source));
    const bool screens = subject->screen.apply && !shoal_resampler_raster(*source)->lacking;
    return screens && !notes_of(*source).interpolated ? shoal_resampler_translate(*source, subject->screen) : SHOAL_OK;
}

shoal_status series_find(shoal_instance *self, const file_list *files, series_subject subject, bool *found)
{
    const series all = {.self = self, .subject = subject, .files = files};
    *found = false;
    for (int k = 0; k < files->count && !*found; k++) {
        shoal_resampler *source = NULL;
        const shoal_status status = begin(&all, &files->items[k], &source);
        *found = status == SHOAL_OK && !shoal_resampler_raster(source)->lacking;
        shoal_resampler_close(source);
        SHOAL_TRY(status);
    }
    return SHOAL_OK;
}

static bool is_same_axis(shoal_axis one, shoal_axis other)
{
    return one.cells == other.cells &&
           fabs(one.origin - other.origin) + fabs(shoal_axis_end(one) - shoal_axis_end(other)) < 0.02 * one.spacing;
}

static shoal_status check_fit(const series *all, const shoal_resampler *source)
{
    const shoal_raster *first = shoal_resampler_raster(all->first);
    const shoal_raster *raster = shoal_resampler_raster(source);
    const char *path = shoal_value_text(shoal_resampler_file(source), NULL);
    if (raster->frames < 1 || all->count + raster->frames > MOST_TIMES) {
        return shoal_refuse(all->self, shoal_resampler_file(source),
                            "%s has its %s at %s; give a file with 2 to %d times", path, all->subject.noun,
                            raster->frames ? "too many times" : "no time", MOST_TIMES);
    }
    const char *calendars[] = {notes_of(all->first).calendar, notes_of(source).calendar};
    if (calendars[0] && calendars[1] && strcmp(calendars[0], calendars[1]) != 0 &&
        !(shoal_word_is_among(calendars[0], REAL_CALENDARS) && shoal_word_is_among(calendars[1], REAL_CALENDARS))) {
        return shoal_refuse(all->self, shoal_resampler_file(source),
                            "%s is in the calendar %s, and %s in %s; give files that are alike", path, calendars[1],
                            shoal_value_text(shoal_resampler_file(all->first), NULL), calendars[0]);
    }
    const bool same_cells = is_same_axis(first->x, raster->x) && is_same_axis(first->y, raster->y);
    if (!same_cells || (all->subject.is_vector && notes_of(source).along != notes_of(all->first).along)) {
        return shoal_refuse(all->self, shoal_resampler_file(source), "%s has %s than %s; give files that are alike",
                            path, same_cells ? "its wind along other axes" : "other cells",
                            shoal_value_text(shoal_resampler_file(all->first), NULL));
    }
    return SHOAL_OK;
}

static void add_frames(series *all, const shoal_resampler *source, const series_part *part)
{
    const shoal_coverage survey = shoal_resampler_coverage(source);
    const double *periods = notes_of(source).periods;
    for (int64_t k = 0; k < shoal_resampler_raster(source)->frames; k++) {
        const bool is_empty = shoal_resampler_valid(source, k) == 0;
        all->frames[all->count++] =
            (series_frame){shoal_resampler_raster(source)->times[k],
                           part,
                           k,
                           is_empty,
                           .highest = part->scale * shoal_resampler_highest(source, k) + part->offset,
                           .period = {periods ? periods[2 * k] : NAN, periods ? periods[2 * k + 1] : NAN}};
        all->survey.values += is_empty ? 0 : survey.values / shoal_resampler_raster(source)->frames;
    }
    all->survey.spanned = survey.spanned;
    all->survey.valid += survey.valid;
    all->survey.lowest = fmin(all->survey.lowest, part->scale * survey.lowest + part->offset);
    all->survey.highest = fmax(all->survey.highest, part->scale * survey.highest + part->offset);
}

/* A power of two, so that a series of many files is seldom moved. */
static size_t room_for(int64_t count)
{
    return (size_t)exp2(ceil(log2((double)count)));
}

static shoal_status add_part(series *all, const listed_file *file, shoal_resampler *source)
{
    shoal_instance *self = all->self;
    const int64_t frames = shoal_resampler_raster(source)->frames;
    SHOAL_TRY(check_fit(all, source));
    series_part *part = shoal_instance_allocate(self, 1, sizeof *part);
    *part = (series_part){file, .scale = 1, .begins = shoal_resampler_raster(source)->times[0]};
    all->first_part = all->parts ? all->first_part : part;
    const int64_t place = ((int64_t)all->subject.index << 56) + ((int64_t)all->parts++ << 42);
    SHOAL_TRY(shoal_resampler_survey(source, file->option, place));
    if (shoal_resampler_coverage(source).valid) {
        SHOAL_TRY(all->subject.understand(all, source, part));
    }
    series_frame *grown = realloc(all->frames, room_for(all->count + frames) * sizeof *grown);
    if (!grown) {
        return shoal_fail(self, "out of memory");
    }
    all->frames = grown;
    add_frames(all, source, part);
    return SHOAL_OK;
}

/* Of the frames at one time, the last is the one to use: it has values, and is in the file that begins last. */
static int compare_frames(const void *left, const void *right)
{
    const series_frame *a = left;
    const series_frame *b = right;
    const double order = a->time != b->time                   ? a->time - b->time
                         : a->is_empty != b->is_empty         ? b->is_empty - a->is_empty
                         : a->part->begins != b->part->begins ? a->part->begins - b->part->begins
                                                              : (double)(a->part->file - b->part->file);
    return (order > 0) - (order < 0);
}

shoal_status series_sort(series *all)
{
    shoal_instance *self = all->self;
    qsort(all->frames, (size_t)all->count, sizeof *all->frames, compare_frames);
    int64_t kept = 0;
    for (const series_frame *at = all->frames, *end = at + all->count; at < end; at++) {
        if (at + 1 == end || at[1].time != at->time) {
            all->frames[kept++] = *at;
        } else if (!at->is_empty && at[1].part->begins == at->part->begins) {
            return shoal_refuse(self, at[1].part->file->path, "%s and %s both have a %s from %s on; leave one out",
                                shoal_value_text(at->part->file->path, NULL),
                                shoal_value_text(at[1].part->file->path, NULL), all->subject.noun,
                                shoal_describe_time(self, at->time));
        } else {
            all->repeated += !at->is_empty;
        }
    }
    all->count = kept;
    return kept >= 2 ? SHOAL_OK
                     : shoal_refuse(self, all->files->option,
                                    "%s does not have its %s at two times or more; give a longer file, or several",
                                    all->files->name, all->subject.noun);
}

shoal_status series_open(shoal_instance *self, const file_list *files, series_subject subject, series *all)
{
    *all = (series){
        .self = self, .subject = subject, .files = files, .survey = {.lowest = INFINITY, .highest = -INFINITY}};
    for (int k = 0; k < files->count; k++) {
        shoal_resampler **slot = all->parts ? &all->other : &all->first;
        SHOAL_TRY(begin(all, &files->items[k], slot));
        shoal_resampler *source = *slot;
        const bool lacking = shoal_resampler_raster(source)->lacking;
        if (!lacking) {
            SHOAL_TRY(add_part(all, &files->items[k], source));
            files->items[k].is_used = true;
        } else if (k == 0) {
            all->variables = shoal_instance_format(
                self, "%s", shoal_resampler_raster(source)->variables ? shoal_resampler_raster(source)->variables : "");
        }
        if (lacking || slot == &all->other) {
            shoal_resampler_close(source);
            *slot = NULL;
        }
    }
    const shoal_value *named = subject.named;
    if (!all->parts && named) {
        return shoal_refuse(self, named, "%s holds no grid of this name; the first file has %s", files->name,
                            all->variables);
    }
    return SHOAL_OK;
}

void series_close(series *all)
{
    shoal_resampler_close(all->first);
    shoal_resampler_close(all->other);
    free(all->frames);
}

void series_usual_steps(const series *all, double *usual)
{
    double least = INFINITY;
    for (int64_t k = 0; k + 1 < all->count; k++) {
        usual[k] = k ? least : 0;
        least = fmin(least, all->frames[k + 1].time - all->frames[k].time);
    }
    least = INFINITY;
    for (int64_t k = all->count - 2; k >= 0; k--) {
        usual[k] = all->count == 2 ? INFINITY : fmax(usual[k], k == all->count - 2 ? 0 : least);
        least = fmin(least, all->frames[k + 1].time - all->frames[k].time);
    }
}

typedef struct {
    int64_t count;
    double from, until; /* of the longest */
} gaps;

static gaps drop_empty_frames(series *all, const double *usual, double from, double until)
{
    gaps found = {0};
    int64_t kept = 0;
    for (int64_t k = 0, last = -1; k < all->count; k++) {
        if (all->frames[k].is_empty) {
            continue;
        }
        const double end = all->frames[k].time;
        const double start = kept ? all->frames[kept - 1].time : end;
        if (kept && (k > last + 1 || end - start > 1.5 * usual[last]) && end > from && start < until) {
            found = end - start > found.until - found.from ? (gaps){found.count, start, end} : found;
            found.count++;
        }
        all->frames[kept++] = all->frames[last = k];
    }
    all->count = kept;
    return found;
}

shoal_status series_bridge(series *all, double from, double until, bool tells)
{
    shoal_instance *self = all->self;
    double *usual = calloc((size_t)all->count, sizeof *usual);
    if (!usual) {
        return shoal_fail(self, "out of memory");
    }
    series_usual_steps(all, usual);
    const gaps found = drop_empty_frames(all, usual, from, until);
    free(usual);
    const char *lack = shoal_instance_format(self, "%s has no %s within %s", all->files->name, all->subject.noun,
                                             shoal_describe_span(self, found.from, found.until));
    if (found.until - found.from > shoal_value_number(shoal_instance_options(self), "longest_gap")) {
        return shoal_refuse(self, all->files->option,
                            "%s; add the missing times, or raise longest_gap to %g s to interpolate across them", lack,
                            found.until - found.from);
    }
    for (int64_t k = 1; tells && !found.count && k < all->count; k++) {
        const double span[] = {all->frames[k - 1].time, all->frames[k].time};
        if (span[1] - span[0] > all->subject.long_step && span[1] > from && span[0] < until) {
            shoal_warn(self, all->files->option,
                       "%s has no %s within %s, which a straight line bridges; add times between", all->files->name,
                       all->subject.noun, shoal_describe_span(self, span[0], span[1]));
            break;
        }
    }
    if (found.count && tells) {
        shoal_warn(self, all->files->option, "%s%s, so it is interpolated in time; add the missing times", lack,
                   found.count > 1 ? shoal_instance_format(self, ", nor in %lld more gaps", (long long)found.count - 1)
                                   : "");
    }
    return SHOAL_OK;
}

void series_report(const series *all, double scale, const char *suffix)
{
    const shoal_raster_use use = {sizeof use,
                                  .scale = scale,
                                  .suffix = suffix,
                                  .files = all->parts,
                                  .coverage = all->survey,
                                  .frames = all->count,
                                  .first_time = all->frames[0].time,
                                  .last_time = all->frames[all->count - 1].time};
    shoal_resampler_report(all->first, &use);
}

shoal_status series_check_span(const series *all, const double held[2], double from, double until)
{
    shoal_instance *self = all->self;
    if (held[0] <= from && held[1] >= until && held[1] > held[0]) {
        return SHOAL_OK;
    }
    return shoal_refuse(self, all->files->option,
                        "%s runs from %s, which does not cover the run's %s; move time.start or time.end, set `from` "
                        "or `until`, or give a longer file",
                        all->files->name, shoal_describe_span(self, held[0], held[1]),
                        shoal_describe_span(self, from, until));
}

/* What is open depends only on the last frame, so a rank that has joined since takes the same turns. */
shoal_status series_reach(series *all, int64_t frame, const shoal_resampler **source)
{
    shoal_instance *self = all->self;
    const series_part *part = all->frames[frame].part;
    *source = part == all->first_part ? all->first : all->other;
    if (part == (all->other_part ? all->other_part : all->first_part)) {
        return SHOAL_OK;
    }
    SHOAL_TRY(shoal_ranks_reduce(self, SHOAL_SUM, &(double){0}, 1)); /* no rank still asks for the former file */
    shoal_resampler_close(all->other);
    all->other = NULL;
    all->other_part = NULL;
    if (part == all->first_part) {
        return SHOAL_OK;
    }
    SHOAL_TRY(files_check_unchanged(self, part->file));
    SHOAL_TRY(begin(all, part->file, &all->other));
    all->other_part = part;
    *source = all->other;
    return SHOAL_OK;
}
