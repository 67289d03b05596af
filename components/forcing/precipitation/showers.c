#include "showers.h"

#include <shoal/kit/schedule.h>
#include <stdlib.h>

static const double HEAVIEST_RAIN = 0.01; /* m/s */

static const series_frame *frame_of(const series *all, const shower *one)
{
    return &all->frames[one->frame];
}

/* A frame's rain since a start. The earlier frame, unless that is -1, holds the first part of that. */
static shower shower_since(const series *all, int64_t frame, int64_t earlier, double begins)
{
    const double end = all->frames[frame].time;
    const double start = earlier < 0 ? begins : all->frames[earlier].time;
    const bool is_rate = all->frames[frame].part->is_rate;
    return (shower){start,
                    end,
                    NAN,
                    frame,
                    earlier,
                    (is_rate ? end - begins : 1) / (end - start),
                    (is_rate ? start - begins : 1) / (end - start),
                    false};
}

static void from_instants(const series *all, shower_list *list)
{
    const series_frame *frames = all->frames;
    for (int64_t k = 0; k < all->count; k++) {
        list->items[list->count++] = (shower){
            frames[k - (k > 0)].time, frames[k + (k + 1 < all->count)].time, frames[k].time, k, -1, .weight = 1};
    }
}

/* The first interval is as long as the next. One that follows a gap is as long as usual. */
static shoal_status from_intervals(const series *all, shower_list *list)
{
    double *usual = calloc((size_t)all->count, sizeof *usual);
    if (!usual) {
        return shoal_fail(all->self, "out of memory");
    }
    series_usual_steps(all, usual);
    for (int64_t k = 0; k < all->count; k++) {
        const int64_t before = k ? k - 1 : 0;
        const double step = all->frames[before + 1].time - all->frames[before].time;
        const bool follows = k > 0 && step <= 1.5 * usual[before];
        const double start = follows ? all->frames[before].time : all->frames[k].time - fmin(step, usual[before]);
        if (!all->frames[k].is_empty) {
            list->items[list->count++] = shower_since(all, k, -1, start);
        }
    }
    free(usual);
    return SHOAL_OK;
}

/* The last frame with values before this one: of the same period's start, or else of the same file. A file's first
 * total goes on from the last of another file, unless that has this time too. -1 if there is none. */
static int64_t find_earlier(const series *all, int64_t frame, rain_kind kind)
{
    const series_frame *own = &all->frames[frame];
    int64_t other = -1;
    for (int64_t k = frame - 1; k >= 0; k--) {
        const series_frame *one = &all->frames[k];
        const bool is_kin = kind == PERIODS ? one->period[0] == own->period[0] : one->part == own->part;
        if (!one->is_empty && is_kin && one->time < own->time) {
            return k;
        }
        other = other < 0 && !one->is_empty ? k : other;
        if (kind == PERIODS ? one->time <= own->period[0] : other >= 0 && own->index == 0) {
            break;
        }
    }
    return kind == PERIODS || other < 0 || all->frames[other].time == own->time ? -1 : other;
}

/* Of those that end together: whether the second is shorter, or else from a later forecast. */
static bool is_better(const series *all, const shower *one, const shower *other, double reached)
{
    const series_frame *a = frame_of(all, one);
    const series_frame *b = frame_of(all, other);
    if (one->start != other->start) {
        return isfinite(reached) && fmax(one->start, other->start) > reached ? other->start < one->start
                                                                             : other->start > one->start;
    }
    return b->period[0] > a->period[0] || !(b->period[0] < a->period[0]);
}

static shoal_status check_distinct(const series *all, int64_t frame)
{
    const series_frame *own = &all->frames[frame];
    for (const series_frame *one = own; one-- > all->frames && one->time == own->time;) {
        if (!one->is_empty && !own->is_empty && one->part != own->part && one->part->begins == own->part->begins &&
            !(one->period[0] < own->period[0] || one->period[0] > own->period[0])) {
            return shoal_refuse(all->self, own->part->file->path, "%s and %s both have rain for %s; leave one out",
                                shoal_value_text(one->part->file->path, NULL),
                                shoal_value_text(own->part->file->path, NULL),
                                shoal_describe_time(all->self, own->time));
        }
    }
    return SHOAL_OK;
}

/* Where periods overlap, each time gets the rain of one. */
static shoal_status from_totals(const series *all, rain_kind kind, shower_list *list)
{
    for (int64_t k = 0; k < all->count; k++) {
        const series_frame *own = &all->frames[k];
        const int64_t earlier = find_earlier(all, k, kind);
        SHOAL_TRY(check_distinct(all, k));
        if (own->is_empty || (kind == PERIODS ? own->period[0] >= own->time : earlier < 0)) {
            continue;
        }
        shower found = shower_since(all, k, earlier, own->period[0]);
        found.may_reset = kind == CUMULATIVE;
        shower *last = list->items + list->count - (list->count > 0);
        if (!list->count || last->end < found.end) {
            list->items[list->count++] = found;
        } else if (is_better(all, last, &found, list->count > 1 ? last[-1].end : -INFINITY)) {
            *last = found;
        }
    }
    for (int64_t k = 1; k < list->count; k++) {
        list->items[k].start = fmax(list->items[k].start, list->items[k - 1].end);
    }
    return SHOAL_OK;
}

static shoal_status check_gaps(const series *all, const shower_list *list, shower_request request)
{
    shoal_instance *self = all->self;
    double longest[2] = {0};
    for (const shower *one = list->items + 1; one < list->items + list->count; one++) {
        if (one->start - one[-1].end > longest[1] - longest[0] && one->start > request.from &&
            one[-1].end < request.until) {
            longest[0] = one[-1].end;
            longest[1] = one->start;
        }
    }
    const char *span = shoal_describe_span(self, longest[0], longest[1]);
    if (longest[1] - longest[0] > shoal_value_number(shoal_instance_options(self), "longest_gap")) {
        return shoal_refuse(self, all->files->option,
                            "%s has no values for %s; add the missing times, or raise longest_gap to %g s to take "
                            "them as dry",
                            all->files->name, span, longest[1] - longest[0]);
    }
    if (longest[1] > longest[0] && request.tells) {
        shoal_warn(self, all->files->option,
                   "%s has gaps, the longest %s, in which no rain falls; add the missing times", all->files->name,
                   span);
    }
    return SHOAL_OK;
}

/* Twice the envelope of the world's heaviest rains, after Jennings (1950). */
static double most_rain_in(double seconds)
{
    return 0.84 * pow(seconds / 3600, 0.475);
}

/* Files often claim metres for millimetres. A unit that the user states is believed as far as may be. */
static shoal_status check_likely(const series *all, const shower_list *list, bool tells)
{
    shoal_instance *self = all->self;
    for (const shower *one = list->items; one < list->items + list->count; one++) {
        const double earlier = one->earlier < 0 ? 0 : one->earlier_weight * all->frames[one->earlier].highest;
        const double rate = one->weight * frame_of(all, one)->highest - earlier; /* at least */
        const double seconds = isnan(one->peak) ? one->end - one->start : fmin(one->end - one->start, 3600);
        const bool is_stated = shoal_value_member(shoal_instance_options(self), "unit");
        if (rate * seconds <= most_rain_in(seconds) || (is_stated && !tells && rate <= HEAVIEST_RAIN)) {
            continue;
        }
        const shoal_value *file = frame_of(all, one)->part->file->path;
        const char *fault = shoal_instance_format(
            self,
            "%s has %.4g mm/h at %s, far more than has ever been measured; if its unit or its marker of holes is "
            "wrong, correct that, or set `unit`, as to \"mm\" or \"mm/h\"",
            shoal_value_text(file, NULL), 3.6e6 * rate, shoal_describe_time(self, frame_of(all, one)->time));
        if (!is_stated || rate > HEAVIEST_RAIN) {
            return shoal_refuse(self, file, "%s", fault);
        }
        shoal_warn(self, file, "%s", fault);
        tells = false;
    }
    return SHOAL_OK;
}

static void drop_dry(const series *all, shower_request request, shower_list *list)
{
    int64_t kept = 0;
    for (const shower *one = list->items; one < list->items + list->count; one++) {
        const double most = one->weight * frame_of(all, one)->highest;
        if (most > 0 && one->end > request.from && one->start < request.until) {
            list->heaviest = fmin(fmax(list->heaviest, most), HEAVIEST_RAIN);
            list->items[kept++] = *one;
        }
    }
    list->count = kept;
}

static shoal_status list_showers(series *all, rain_kind kind, shower_request run, shower_list *list)
{
    if (kind == CUMULATIVE || kind == PERIODS) {
        return from_totals(all, kind, list);
    }
    SHOAL_TRY(series_sort(all));
    if (kind == INTERVAL) {
        return from_intervals(all, list);
    }
    SHOAL_TRY(series_bridge(all, run.from, run.until, run.tells));
    from_instants(all, list);
    return SHOAL_OK;
}

shoal_status showers_find(series *all, rain_kind kind, shower_request request, shower_list *list)
{
    const shower_request run = {request.from, fmin(request.until, shoal_clock_end(all->self)), request.tells};
    *list = (shower_list){.items = calloc((size_t)all->count, sizeof *list->items)};
    if (!list->items) {
        return shoal_fail(all->self, "out of memory");
    }
    SHOAL_TRY(list_showers(all, kind, run, list));
    const double held[] = {list->count ? list->items[0].start : all->frames[0].time,
                           list->count ? list->items[list->count - 1].end : all->frames[0].time};
    SHOAL_TRY(check_likely(all, list, request.tells));
    SHOAL_TRY(series_check_span(all, held, run.from, run.until));
    SHOAL_TRY(check_gaps(all, list, run));
    drop_dry(all, request, list);
    return SHOAL_OK;
}

/* The integral over a span of a ramp from 0 at one time to 1 at another. */
static double under_ramp(double zero, double one, double from, double until)
{
    const double start = fmax(from, fmin(zero, one));
    const double end = fmin(until, fmax(zero, one));
    return end > start ? (end - start) * ((start + end) / 2 - zero) / (one - zero) : 0;
}

double shower_seconds(const shower *one, double from, double until)
{
    return isnan(one->peak)
               ? fmax(fmin(until, one->end) - fmax(from, one->start), 0)
               : under_ramp(one->start, one->peak, from, until) + under_ramp(one->end, one->peak, from, until);
}
