#include "meaning.h"

#include <shoal/kit/schedule.h>
#include <shoal/kit/text.h>
#include <stdlib.h>
#include <string.h>

static const char NAMES[] =
    "tp precipitation precip pr prcp apcp APCP_surface rainfall rain prate PRATE_surface tprate avg_tprate mtpr "
    "rainrate rain_rate precipitation_rate precipitationCal prectot prectotcorr precipitation_amount "
    "lwe_thickness_of_precipitation_amount thickness_of_rainfall_amount rainfall_amount precipitation_flux "
    "lwe_precipitation_rate rainfall_rate rainfall_flux";

static const char CHOICES[] = "set kind = \"interval\" if each is the rain since the time before, as in ERA5, or "
                              "\"cumulative\" for running totals, as in ERA5-Land and forecasts";

static const shoal_value *option(const series *all, const char *key)
{
    return shoal_value_member(shoal_instance_options(all->self), key);
}

/* Packing leaves values just below 0, and radars mark their holes by -1 or less. */
static shoal_status screen(const void *context, double *values, int64_t count)
{
    (void)context;
    for (int64_t k = 0; k < count; k++) {
        values[k] = values[k] < -0.5 ? NAN : values[k] < 0 ? 0 : values[k];
    }
    return SHOAL_OK;
}

static shoal_status find_unit(const series *all, const shoal_resampler *source, series_part *part)
{
    static const struct {
        const char *unit;
        double metres;
        bool is_rate;
    } FORMS[] = {{"m", 1, false}, {"kg m-2", 1e-3, false}, {"m s-1", 1, true}, {"kg m-2 s-1", 1e-3, true}};
    const shoal_value *stated = option(all, "unit");
    const char *unit = stated ? shoal_value_text(stated, NULL) : shoal_resampler_raster(source)->unit;
    const char *spelt = !unit ? "" : strcmp(unit, "m of water equivalent") == 0 ? "m" : unit;
    for (size_t k = 0; *spelt && k < sizeof FORMS / sizeof *FORMS; k++) {
        double zero = 0;
        part->scale = 1;
        if (shoal_unit_convert(all->self, spelt, FORMS[k].unit, &part->scale) &&
            shoal_unit_convert(all->self, spelt, FORMS[k].unit, &zero) && zero == 0 && part->scale > 0) {
            part->scale *= FORMS[k].metres;
            part->is_rate = FORMS[k].is_rate;
            return SHOAL_OK;
        }
    }
    const shoal_value *file = shoal_resampler_file(source);
    return shoal_refuse(all->self, stated ? stated : file,
                        "the unit \"%s\" of %s is no depth or rate of rain; set `unit`, as to \"mm\" or \"mm/h\"",
                        spelt, shoal_value_text(file, NULL));
}

static const series_frame *first_with_values(const series *all)
{
    const series_frame *first = all->frames;
    while (first->is_empty) {
        first++;
    }
    return first;
}

bool meaning_is_rate(const series *all)
{
    return first_with_values(all)->part->is_rate;
}

static const char *path_of(const series_frame *frame)
{
    return shoal_value_text(frame->part->file->path, NULL);
}

static shoal_status check_alike(const series *all)
{
    const series_frame *first = first_with_values(all);
    for (const series_frame *one = first; one < all->frames + all->count; one++) {
        const bool lacks_period = !option(all, "kind") && isnan(one->period[0]) != isnan(first->period[0]);
        if (!one->is_empty && (one->part->is_rate != first->part->is_rate || lacks_period)) {
            return shoal_refuse(all->self, one->part->file->path,
                                "%s has another kind of rain than %s; set `variable` to one that they share, or leave "
                                "one out",
                                path_of(one), path_of(first));
        }
    }
    return SHOAL_OK;
}

static int by_time(const void *left, const void *right)
{
    const series_frame *a = left;
    const series_frame *b = right;
    const double order = a->time != b->time                   ? a->time - b->time
                         : a->part->begins != b->part->begins ? a->part->begins - b->part->begins
                         : a->part != b->part                 ? (double)(a->part->file - b->part->file)
                                                              : (double)(a->index - b->index);
    return (order > 0) - (order < 0);
}

/* How the highest value changes from each time to the next. */
typedef struct {
    int64_t steps, rises, falls;
    bool falls_twice; /* running, which no running total does */
} trend;

static trend trend_of(const series *all)
{
    trend found = {0};
    bool fell = false;
    const series_frame *last = first_with_values(all);
    for (const series_frame *one = last; one < all->frames + all->count; one++) {
        if (one->is_empty || one->time == last->time) {
            last = one->is_empty ? last : one;
            continue;
        }
        const bool falls = one->highest < 0.98 * last->highest - TOTAL_NOISE / 10;
        found.falls_twice |= fell && falls;
        found.falls += fell = falls;
        found.rises += one->highest > last->highest;
        found.steps++;
        last = one;
    }
    return found;
}

static bool is_hourly(const series *all)
{
    bool found = false;
    for (int64_t k = 1; k < all->count; k++) {
        found |= all->frames[k].time - all->frames[k - 1].time == 3600;
    }
    return found;
}

static shoal_status ask(const series *all, const char *doubt, const char *remedy)
{
    return shoal_refuse(all->self, all->files->option, "%s %s; %s", all->files->name, doubt, remedy);
}

/* Converting a file often gives running totals the periods of single steps. */
static shoal_status check_periods(const series *all)
{
    const trend seen = trend_of(all);
    bool abut = true;
    for (int64_t k = 1; k < all->count; k++) {
        abut &= all->frames[k].period[0] >= all->frames[k - 1].period[1];
    }
    return abut && !meaning_is_rate(all) && seen.steps >= 20 && !seen.falls_twice && 10 * seen.falls < seen.steps &&
                   2 * seen.rises > seen.steps
               ? ask(all, "gives each depth a period of its own, but they grow as running totals do", CHOICES)
               : SHOAL_OK;
}

static shoal_status infer_kind(const series *all, rain_kind *kind)
{
    const shoal_raster_notes notes = notes_of(all->first);
    const bool is_era5 = notes.variable && shoal_word_is_among(notes.variable, "tp mtpr avg_tprate");
    *kind = !isnan(first_with_values(all)->period[0]) ? PERIODS
            : meaning_is_rate(all) && !notes.is_mean  ? INSTANT
                                                      : INTERVAL;
    if (*kind == PERIODS) {
        return check_periods(all);
    }
    if (meaning_is_rate(all)) {
        *kind = is_era5 && is_hourly(all) ? INTERVAL : *kind;
        return notes.is_mean && !(is_era5 && is_hourly(all))
                   ? ask(all, "holds mean rates, and does not say over which periods",
                         "set kind = \"interval\" if each is the mean since the time before, with `shift` if it is "
                         "stamped earlier")
                   : SHOAL_OK;
    }
    if (!trend_of(all).falls_twice) {
        return ask(all, "holds depths, and does not say since when", CHOICES);
    }
    return is_era5 && !is_hourly(all)
               ? ask(all, "does not have every hour, and ERA5's tp holds only the last hour's rain",
                     "set kind = \"interval\" if each value is all the rain since the time before, or else unit = "
                     "\"m/h\"")
               : SHOAL_OK;
}

/* A frame at a reset has the total that ends there. */
static void lay_resets(series *all, double every)
{
    const double origin = shoal_clock_date(all->self) ? shoal_clock_origin(all->self) : 0;
    for (series_frame *one = all->frames; one < all->frames + all->count; one++) {
        one->period[0] = every * (ceil((origin + one->time) / every - 1e-12) - 1) - origin;
        one->period[1] = one->time;
    }
}

static shoal_status take_kind(series *all, rain_kind *kind)
{
    const shoal_value *stated = option(all, "kind");
    *kind = shoal_value_is(stated, NULL, "instant")    ? INSTANT
            : shoal_value_is(stated, NULL, "interval") ? INTERVAL
                                                       : CUMULATIVE;
    if (*kind != INTERVAL && meaning_is_rate(all) != (*kind == INSTANT)) {
        return shoal_refuse(all->self, stated, "this needs %s, and %s holds %s; correct it, or set `unit`",
                            *kind == INSTANT ? "rates" : "depths", all->files->name,
                            *kind == INSTANT ? "depths" : "rates");
    }
    if (option(all, "reset")) {
        lay_resets(all, shoal_value_number(option(all, "reset"), NULL));
        *kind = PERIODS;
    }
    return SHOAL_OK;
}

static shoal_status check_found(const series *all)
{
    if (!all->parts) {
        return shoal_refuse(all->self, all->files->option,
                            "%s has no rain under a name that Shoal knows; set `variable` to one of these: %s",
                            all->files->name, all->variables);
    }
    return shoal_value_is(option(all, "kind"), NULL, "cumulative")
               ? SHOAL_OK
               : shoal_refuse_idle(all->self, option(all, "reset"), "kind is not \"cumulative\"");
}

shoal_status meaning_read(shoal_instance *self, const file_list *files, series *all, rain_kind *kind)
{
    const shoal_value *options = shoal_instance_options(self);
    const series_subject subject = {.noun = "rain",
                                    .names = NAMES,
                                    .height = SHOAL_HEIGHT_OF_RAIN,
                                    .named = shoal_value_member(options, "variable"),
                                    .long_step = 12 * 3600,
                                    .screen = {screen, NULL},
                                    .understand = find_unit};
    SHOAL_TRY(series_open(self, files, subject, all));
    SHOAL_TRY(check_found(all));
    if (!all->survey.valid) {
        return SHOAL_OK;
    }
    SHOAL_TRY(check_alike(all));
    for (series_frame *one = all->frames; one < all->frames + all->count; one++) {
        one->time = isnan(one->period[1]) || shoal_value_is(options, "kind", "instant") ? one->time : one->period[1];
    }
    qsort(all->frames, (size_t)all->count, sizeof *all->frames, by_time);
    SHOAL_TRY(option(all, "kind") ? take_kind(all, kind) : infer_kind(all, kind));
    const double shift = shoal_value_number(options, "shift");
    for (series_frame *one = all->frames; one < all->frames + all->count; one++) {
        one->time += shift;
        one->period[0] += shift;
        one->period[1] += shift;
    }
    return SHOAL_OK;
}

void meaning_tell(const series *all, rain_kind kind)
{
    static const char *const words[] = {"at each time", "since the time before", "as a running total",
                                        "over each time's period"};
    const bool is_rate = meaning_is_rate(all);
    series_report(all, is_rate ? 3.6e6 : 1e3,
                  shoal_instance_format(all->self, " %s of rain %s", is_rate ? "mm/h" : "mm", words[kind]));
}
