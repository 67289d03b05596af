/* What a tide's record holds: a tide, which is ramped up; an event, which is not; or waves too quick to be held. */
#include "tide.h"

#include <shoal/kit/schedule.h>

static const double LONGEST_GAP = 3 * 3600;
static const double SHORTEST_TIDE = 6 * 3600;
static const double MOST_BEND = 0.06; /* of a record's range: see bends_at */
static const double MOST_BLIP = 0.2;
enum { HALF_HOUR = 1800 };

static const shoal_reading *end_of(const shoal_series *record)
{
    return shoal_series_readings(record) + shoal_series_count(record);
}

static double last_time(const shoal_series *record)
{
    return end_of(record)[-1].time;
}

/* The time in which a record would pass through its range, at its steepest over half an hour. For M2 that is 4 hours.
 */
static double rise_time(const shoal_series *record, double range)
{
    double steepest = 0;
    for (const shoal_reading *one = shoal_series_readings(record); one < end_of(record); one++) {
        steepest = fmax(steepest, fabs(shoal_series_at(record, one->time + HALF_HOUR) - one->value));
    }
    return fmin(HALF_HOUR * range / steepest, last_time(record) / 4);
}

/* A reading, or the nearer of its neighbours if it alone stands a little apart from both. */
static double without_blip(const shoal_series *record, int64_t k, double range)
{
    const shoal_reading *one = shoal_series_readings(record) + k;
    if (k == 0 || k == shoal_series_count(record) - 1 || one[1].time - one[-1].time > 4 * HALF_HOUR) {
        return one->value;
    }
    const double between =
        one[-1].value + (one[1].value - one[-1].value) * (one->time - one[-1].time) / (one[1].time - one[-1].time);
    return fabs(one->value - between) < MOST_BLIP * range ? between : one->value;
}

/* Over half an hour each way, a tide departs from its chord by under 2% of its range, and by 4% if it is hourly. The
 * other span sees waves whose period divides the first. */
static bool bends_at(const shoal_series *record, double time, double level, double range)
{
    static const double spans[] = {HALF_HOUR, 700};
    const double room = fmin(time - shoal_series_readings(record)->time, last_time(record) - time);
    bool bends = false;
    for (size_t k = 0; k < sizeof spans / sizeof *spans; k++) {
        const double span = fmin(spans[k], room);
        bends |= fabs(level - (shoal_series_at(record, time - span) + shoal_series_at(record, time + span)) / 2) >
                 MOST_BEND * range;
    }
    return bends;
}

/* It is judged on a copy without blips, and from time 0 on. A record of a few hours is quick if it is no level one. */
static shoal_status is_quick(shoal_instance *self, const shoal_series *record, double range, bool *quick)
{
    const int64_t count = shoal_series_count(record);
    shoal_reading *all = shoal_instance_allocate(self, (size_t)count, sizeof *all);
    for (int64_t k = 0; k < count; k++) {
        all[k] = (shoal_reading){shoal_series_readings(record)[k].time, without_blip(record, k, range)};
    }
    shoal_series *smooth = NULL;
    const shoal_status status = shoal_series_new(self, all, count, &smooth);
    *quick = range > 0 && all[count - 1].time - all->time < SHORTEST_TIDE;
    for (const shoal_reading *one = all; status == SHOAL_OK && one < all + count; one++) {
        *quick |= one->time >= 0 && bends_at(smooth, one->time, one->value, range);
    }
    shoal_series_free(smooth);
    return status;
}

/* An event, which a ramp would cut: it rises from rest and does not ebb, or is at its greatest early on. */
static bool is_event(const shoal_series *record, shoal_range levels, double ramp)
{
    const double range = levels.highest - levels.lowest;
    double greatest[2] = {0, 0}; /* during the ramp, and after it */
    for (const shoal_reading *one = shoal_series_readings(record); one < end_of(record); one++) {
        greatest[one->time > ramp] = fmax(greatest[one->time > ramp], one->time < 0 ? 0 : fabs(one->value));
    }
    return (fabs(shoal_series_at(record, 0)) < 0.15 * range && levels.lowest > -0.25 * range) ||
           (greatest[0] > 1.5 * greatest[1] && last_time(record) > 1.5 * ramp);
}

/* A tide swings between the lowest and the highest third of its range, at least twice a day. A surge does so once. A
 * record of under a day tells only by where it starts. */
static bool ebbs_and_flows(const shoal_series *record, shoal_range levels, double ramp)
{
    const double third = (levels.highest - levels.lowest) / 3;
    const double days = (last_time(record) - shoal_series_readings(record)->time) / 86400;
    int64_t swings = -1;
    int last = 0;
    for (const shoal_reading *one = shoal_series_readings(record); one < end_of(record); one++) {
        const int now = one->value > levels.highest - third ? 1 : one->value < levels.lowest + third ? -1 : last;
        swings += now != last;
        last = now;
    }
    return swings >= 3 ? (double)swings >= fmin(days, 8) : swings == 2 && days < 1 && !is_event(record, levels, ramp);
}

shoal_status tide_take_record(shoal_instance *self, const shoal_value *options, const shoal_series *record, tide *side)
{
    const shoal_value *file = shoal_value_member(options, "file");
    const shoal_reading *all = shoal_series_readings(record);
    const shoal_range levels = shoal_series_range(record);
    double gap = 0;
    for (int64_t k = 1; k < shoal_series_count(record); k++) {
        gap =
            all[k].time > 0 && all[k - 1].time < shoal_clock_end(self) ? fmax(gap, all[k].time - all[k - 1].time) : gap;
    }
    side->range = (levels.highest - levels.lowest) / 2;
    if (all->time > 0 || last_time(record) < shoal_clock_end(self)) {
        return shoal_refuse(
            self, file,
            "%s runs from %s, which does not cover the run's %s; move time.start or time.end, or give a "
            "longer record",
            shoal_value_text(file, NULL), shoal_describe_span(self, all->time, last_time(record)),
            shoal_describe_span(self, 0, shoal_clock_end(self)));
    }
    const double range = 2 * side->range;
    side->is_quick = false;
    if (side->holds) {
        SHOAL_TRY(is_quick(self, record, range, &side->is_quick));
    }
    side->clamped = side->is_quick || shoal_value_is(options, "level", "imposed");
    const bool has_ramp = shoal_value_member(options, "ramp");
    side->is_event = side->is_quick || (!has_ramp && is_event(record, levels, side->onset.ramp));
    if (side->is_event && !has_ramp) {
        side->onset.ramp = fmin(side->onset.ramp, rise_time(record, range));
    }
    if (!side->is_quick && levels.lowest > -side->range / 2 && side->range > 0.1 &&
        ebbs_and_flows(record, levels, side->onset.ramp)) {
        shoal_warn(self, file,
                   "%s runs from %.3g to %.3g m, and is added to water.sea_level; if its datum is a low water such as "
                   "MLLW, set `offset` to about %.2g",
                   shoal_value_text(file, NULL), levels.lowest, levels.highest,
                   shoal_value_number(options, "offset") - (levels.lowest + levels.highest) / 2);
    }
    if (gap > LONGEST_GAP) {
        shoal_warn(self, file,
                   "%s has a gap of %.3g hours, which a straight line bridges; give hourly levels or closer ones",
                   shoal_value_text(file, NULL), gap / 3600);
    }
    return SHOAL_OK;
}
