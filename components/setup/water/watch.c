#include "watch.h"

#include <math.h>
#include <shoal/driver.h>
#include <shoal/launch.h>
#include <shoal/ranks.h>
#include <shoal/stop.h>

/* The steps between looks double, from the manifest's `every` to the usual. A device must hand over its fields for
 * each. */
enum { USUAL_STEPS = 128, DEVICE_STEPS = 4096 };
enum { KEPT = 19 }; /* numbers in a checkpoint */

/* Shoaling, focusing and run-up together raise a tsunami about tenfold. */
static const double MOST_GAIN = 20;
static const double LEAST_HEIGHT = 2; /* m at sea: room for sources that have not said what they do */

static const char *const ADVICE = "do not trust the results from then on; check the inputs there, and any component "
                                  "or program of your own that changes the water";

void watch_create(watch *watching, double scale)
{
    *watching = (watch){.scale = scale, .poured = -INFINITY};
}

void watch_expect(watch *watching, double metres)
{
    watching->has_sources = true;
    watching->expected = fmax(watching->expected, fabs(metres));
}

void watch_note_poured(watch *watching, float level)
{
    float known = 0;
    __atomic_load(&watching->poured, &known, __ATOMIC_RELAXED);
    while (level > known &&
           !__atomic_compare_exchange(&watching->poured, &known, &level, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
}

static int steps_between(const shoal_instance *self)
{
    return shoal_device_holds_state(self) ? DEVICE_STEPS : USUAL_STEPS;
}

static const char *place_of(shoal_instance *self, extreme found)
{
    return shoal_grid_at(self, 0)->dimensions == 2 ? shoal_instance_format(self, "x = %.8g, y = %.8g", found.x, found.y)
                                                   : shoal_instance_format(self, "x = %.8g", found.x);
}

/* Whether stopped tiles have frozen or spoilt the water there. */
static bool is_incomplete(const shoal_instance *self, extreme found)
{
    const shoal_field *field = shoal_field_find(self, SHOAL_COMPLETE_UNTIL);
    const shoal_grid *root = shoal_grid_at(self, 0);
    double until = INFINITY;
    if (field && shoal_tiles_have_stopped(self)) {
        const shoal_window cell = {(int64_t)((found.x - root->x.origin) / root->x.spacing),
                                   (int64_t)((found.y - root->y.origin) / root->y.spacing), 1, 1};
        shoal_field_view(root, field, 0, cell, &until);
    }
    return until < shoal_clock_now(self);
}

static double error_of(const shoal_instance *self, const balance *volume, const survey *found)
{
    return found->volume - balance_inflow(self, volume) - balance_mismatch(self, volume);
}

/* The height of the first wave is its range of levels, or what its current would pile up. */
static void judge_level(shoal_instance *self, watch *watching, const shoal_water *water, const survey *found,
                        double poured)
{
    const survey *first = &watching->first;
    const double start = fmax(first->highest.value, water->sea_level);
    const double range = isfinite(first->lowest) ? fmax(first->highest.value, water->sea_level) - first->lowest : 0;
    const double height = fmax(fmax(range, first->pile), fmax(watching->expected, found->rise));
    const double bound = fmax(start, poured) + fmax(MOST_GAIN * height, LEAST_HEIGHT * watching->scale);
    if (!watching->told_level && found->highest.value > bound && !is_incomplete(self, found->highest)) {
        watching->told_level = true;
        shoal_warn(self, NULL, "at %.8g s the level is %.4g m at %s, and no source could raise it past %.4g m; %s",
                   shoal_clock_now(self), found->highest.value, place_of(self, found->highest), bound, ADVICE);
    }
}

/* No water outruns a dam break over all the levels that there have been. */
static void judge_speed(shoal_instance *self, watch *watching, const shoal_water *water, const survey *found)
{
    watching->lowest = fmin(watching->lowest, found->lowest);
    watching->highest = fmax(watching->highest, found->highest.value);
    const double fall = fmax(watching->highest - watching->lowest, 0) + 2 * watching->expected + found->rise;
    const double bound =
        watching->first.fastest.value + 2 * sqrt(water->gravity * fmax(fall, LEAST_HEIGHT * watching->scale));
    if (!watching->told_speed && found->fastest.value > bound && !is_incomplete(self, found->fastest)) {
        watching->told_speed = true;
        shoal_warn(self, NULL, "at %.8g s the speed is %.4g m/s at %s, and no source could give over %.4g m/s; %s",
                   shoal_clock_now(self), found->fastest.value, place_of(self, found->fastest), bound, ADVICE);
    }
}

/* `worst` is what the trace has found since, and has a place only if the error has gone on. Otherwise the water's crest
 * is the best clue. */
static void tell_of_volume(shoal_instance *self, watch *watching, extreme worst)
{
    const bool traced = fabs(worst.value) > 1e-6 * fabs(watching->error.volume);
    watching->told_volume = true;
    shoal_warn(self, NULL,
               "between %.8g and %.8g s the volume went off by %.3g m3, which is more than rounding, and %s at %s; %s",
               watching->error.after, watching->error.by, watching->error.volume,
               traced ? "it goes on doing so most" : "the water then stood highest",
               place_of(self, traced ? worst : watching->error.crest), ADVICE);
}

static void judge_volume(shoal_instance *self, watch *watching, const balance *volume, const survey *found)
{
    const double error = error_of(self, volume, found) - watching->offset;
    watching->rounding += found->rounding * steps_between(self) + balance_resolution(self, volume);
    const double allowed = watching->rounding + found->moved +
                           1e-6 * (fabs(found->volume) + fabs(balance_inflow(self, volume))) + 1e-12 * volume->initial;
    if (watching->error.volume == 0 && fabs(error) > allowed) {
        watching->error.volume = error;
        watching->error.after = watching->time;
        watching->error.by = shoal_clock_now(self);
        watching->error.crest = found->highest;
    }
}

/* The lead judges, since a rank that has joined knows nothing of the time before. */
static shoal_status look(shoal_instance *self, watch *watching, const balance *volume, bool last)
{
    const shoal_water *water = shoal_water_find(self);
    double poured = watching->poured;
    survey found;
    SHOAL_TRY(shoal_tally_pool(self));
    SHOAL_TRY(gauges_read(self, volume->gauges));
    SHOAL_TRY(survey_take(self, water, &found));
    SHOAL_TRY(shoal_ranks_reduce(self, SHOAL_GREATEST, &poured, 1));
    watching->poured = (float)poured;
    if (shoal_ranks_own(self) == 0) {
        judge_level(self, watching, water, &found, poured);
        judge_speed(self, watching, water, &found);
        judge_volume(self, watching, volume, &found);
    }
    watching->time = shoal_clock_now(self);

    const bool due = watching->error.volume != 0 && !watching->told_volume;
    const bool can_trace = !last && !shoal_device_holds_state(self);
    bool tracing[] = {watching->leaks.on, due && !watching->leaks.on && can_trace}; /* until now, and from now */
    extreme worst = {0};
    SHOAL_TRY(shoal_ranks_broadcast(self, tracing, sizeof tracing));
    if (tracing[0]) {
        SHOAL_TRY(trace_end(self, &watching->leaks, water, &worst));
    }
    if (tracing[1]) {
        trace_begin(self, &watching->leaks, water);
    } else if (due) {
        tell_of_volume(self, watching, worst);
    }
    return SHOAL_OK;
}

void watch_start(const shoal_instance *self, watch *watching, const balance *volume, const survey *found)
{
    if (!watching->restored) {
        watching->first = *found;
        watching->lowest = found->lowest;
        watching->highest = found->highest.value;
        watching->offset = error_of(self, volume, found);
        watching->time = shoal_clock_now(self);
    }
}

/* A checkpoint holds no infinities. */
static const double ENDLESS = 1e300;

/* Copies what the watch remembers to `kept`, or from there. */
static void exchange(watch *watching, double kept[KEPT], bool saves)
{
    double flags[] = {watching->poured, watching->told_volume, watching->told_level, watching->told_speed};
    double *const members[KEPT] = {&watching->first.highest.value,
                                   &watching->first.upland,
                                   &watching->first.lowest,
                                   &watching->first.pile,
                                   &watching->first.fastest.value,
                                   &watching->lowest,
                                   &watching->highest,
                                   &watching->offset,
                                   &watching->rounding,
                                   &watching->time,
                                   &watching->error.volume,
                                   &watching->error.after,
                                   &watching->error.by,
                                   &watching->error.crest.x,
                                   &watching->error.crest.y,
                                   &flags[0],
                                   &flags[1],
                                   &flags[2],
                                   &flags[3]};
    for (int k = 0; k < KEPT; k++) {
        if (saves) {
            kept[k] = fmax(fmin(*members[k], ENDLESS), -ENDLESS);
        } else {
            *members[k] = fabs(kept[k]) < ENDLESS ? kept[k] : kept[k] * INFINITY;
        }
    }
    watching->poured = (float)flags[0];
    watching->told_volume = flags[1] != 0;
    watching->told_level = flags[2] != 0;
    watching->told_speed = flags[3] != 0;
}

void watch_save(watch *watching, shoal_record *record)
{
    double kept[KEPT];
    exchange(watching, kept, true);
    shoal_record_put(record, "watch", kept, KEPT);
}

/* Without the entry, the watch starts from the checkpoint's state. */
shoal_status watch_restore(watch *watching, shoal_record *record)
{
    double kept[KEPT];
    watching->restored = shoal_record_has(record, "watch");
    if (watching->restored) {
        SHOAL_TRY(shoal_record_get(record, "watch", kept, KEPT));
        exchange(watching, kept, false);
    }
    return SHOAL_OK;
}

shoal_status watch_step(shoal_instance *self, watch *watching, const balance *volume, const shoal_step *step)
{
    const bool is_early = !shoal_device_holds_state(self) && (step->index & (step->index - 1)) == 0;
    return is_early || step->index % steps_between(self) == 0 ? look(self, watching, volume, false) : SHOAL_OK;
}

shoal_status watch_finish(shoal_instance *self, watch *watching, const balance *volume)
{
    return shoal_driver_has_steps(self) ? SHOAL_OK : look(self, watching, volume, true);
}
