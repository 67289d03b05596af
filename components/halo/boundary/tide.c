/* A tide at a side. Tables and gauges give the whole level, which is that of the wave that comes in plus that of the
 * one that leaves. A side that imposed the level would reflect every wave, and one that sent it in would double it in a
 * bay.
 *
 * So the side stays open to still water at the tide's level, which is right where little flows through it, and sends in
 * a correction. For each species that is a sinusoid, whose amplitude c follows the level's error at that frequency:
 *
 *     dc/dt = (2 error exp(-i w t) - LEAK c + SPREAD^2 c'') / SETTLING.
 *
 * The level settles within two days, and shorter waves leave. Without the last two terms, errors that no wave can mend,
 * as at a corner or a shelf's edge, would drive ever stronger currents. */
#include "tide.h"

#include "astronomy.h"
#include "lib/schedule.h"

#include <stdio.h>

enum { KEY_SIZE = 32 };
static const double SETTLING = 6 * 3600; /* twice that for the diurnal tides */
static const double LEAK = 0.005;
static const double SPREAD = 10; /* cells along the side */
static const double LONGEST_GAP = 3 * 3600;

/* Where the values lie along the side: at `at`, or else evenly from end to end. */
static double place_of(const shoal_value *places, shoal_axis along, int index, int count)
{
    return places ? shoal_value_number(shoal_value_item(places, index), NULL)
                  : along.origin + (shoal_axis_end(along) - along.origin) * index / fmax(count - 1, 1);
}

static double value_at(const shoal_value *list, int index)
{
    return shoal_value_number(shoal_value_item(list, shoal_value_count(list) > 1 ? index : 0), NULL);
}

/* Phases go the shorter way round. */
static void spread(const shoal_value *entry, const shoal_value *places, shoal_axis along, int count, constituent *one)
{
    const shoal_value *amplitudes = shoal_value_member(entry, "amplitude");
    const shoal_value *phases = shoal_value_member(entry, "phase");
    int low = 0;
    for (int64_t k = 0; k < along.cells; k++) {
        const double place = shoal_axis_centre(along, k);
        while (low + 2 < count && place_of(places, along, low + 1, count) < place) {
            low++;
        }
        const int high = low + (count > 1);
        const double from = place_of(places, along, low, count);
        const double share =
            count > 1 ? fmin(fmax((place - from) / (place_of(places, along, high, count) - from), 0), 1) : 0;
        const double phase =
            value_at(phases, low) + share * remainder(value_at(phases, high) - value_at(phases, low), 360);
        one->amplitudes[k] =
            (value_at(amplitudes, low) + share * (value_at(amplitudes, high) - value_at(amplitudes, low))) *
            cexp(-I * phase * M_PI / 180);
    }
}

static shoal_status refuse_name(shoal_instance *self, const shoal_value *name)
{
    const char *known = "";
    for (int k = 0; constituent_name(k); k++) {
        known = shoal_instance_format(self, "%s %s", known, constituent_name(k));
    }
    return shoal_refuse(self, name, "\"%s\" is no known constituent; leave it out, or give one of%s",
                        shoal_value_text(name, NULL), known);
}

static shoal_status add_constituent(shoal_instance *self, const shoal_value *entry, const shoal_value *places,
                                    shoal_axis along, tide *side)
{
    constituent *one = &side->constituents[side->count];
    const int amplitudes = shoal_value_count(shoal_value_member(entry, "amplitude"));
    const int phases = shoal_value_count(shoal_value_member(entry, "phase"));
    const int count = places ? shoal_value_count(places) : amplitudes > phases ? amplitudes : phases;
    one->index = constituent_find(shoal_value_text(entry, "name"));
    if (one->index < 0) {
        return refuse_name(self, shoal_value_member(entry, "name"));
    }
    for (int k = 0; k < side->count; k++) {
        if (side->constituents[k].index == one->index) {
            return shoal_refuse(self, entry, "%s is listed twice; keep one", shoal_value_text(entry, "name"));
        }
    }
    if ((amplitudes > 1 && amplitudes != count) || (phases > 1 && phases != count)) {
        return shoal_refuse(self, entry,
                            "this has %d amplitudes and %d phases for %d places; give one, or one for each", amplitudes,
                            phases, count);
    }
    one->amplitudes = shoal_instance_allocate(self, (size_t)along.cells, sizeof *one->amplitudes);
    spread(entry, places, along, count, one);
    side->count++;
    return SHOAL_OK;
}

static shoal_status check_places(shoal_instance *self, const shoal_value *places, shoal_axis along)
{
    const int count = shoal_value_count(places);
    for (int k = 1; k < count; k++) {
        if (!(value_at(places, k) > value_at(places, k - 1))) {
            return shoal_refuse(self, places, "the places do not ascend; sort them, and the values with them");
        }
    }
    return places && (value_at(places, 0) > shoal_axis_end(along) || value_at(places, count - 1) < along.origin)
               ? shoal_refuse(self, places, "these places miss the side; give some from %.10g to %.10g", along.origin,
                              shoal_axis_end(along))
               : SHOAL_OK;
}

/* Each species is held at the speed of its largest constituent. A record is taken to have the two usual ones. */
static void choose_speeds(shoal_instance *self, tide *side)
{
    double largest[SPECIES] = {0};
    for (const constituent *one = side->constituents; one < side->constituents + side->count; one++) {
        const int species = constituent_species(one->index);
        double most = 0;
        for (int64_t k = 0; k < side->cells; k++) {
            most = fmax(most, cabs(one->amplitudes[k]));
        }
        side->range += most;
        side->speeds[species] =
            species && most > largest[species] ? constituent_speed(one->index) : side->speeds[species];
        largest[species] = fmax(largest[species], most);
    }
    if (!side->count) {
        side->speeds[1] = constituent_speed(constituent_find("K1"));
        side->speeds[2] = constituent_speed(constituent_find("M2"));
    }
    for (int species = 1; species < SPECIES; species++) {
        side->corrections[species] = side->holds && side->speeds[species] > 0
                                         ? shoal_instance_allocate(self, (size_t)side->cells, sizeof(double complex))
                                         : NULL;
    }
}

shoal_status tide_create(shoal_instance *self, const shoal_value *options, shoal_axis along, tide *side)
{
    const shoal_value *entries = shoal_value_member(options, "constituents");
    const shoal_value *places = shoal_value_member(options, "at");
    const double ramp = shoal_value_number(options, "ramp");
    *side = (tide){along.cells,
                   shoal_clock_origin(self),
                   isnan(ramp) ? 12 * 3600 : ramp,
                   entries ? shoal_value_number(options, "offset") : 0,
                   shoal_instance_allocate(self, (size_t)shoal_value_count(entries) + 1, sizeof(constituent)),
                   .holds = !shoal_value_is(options, "level", "incoming")};
    if (!entries == !shoal_value_member(options, "file")) {
        return shoal_refuse(self, options, "a tide needs either constituents or a file; set one of the two");
    }
    if (entries && isnan(side->origin)) {
        return shoal_refuse(self, entries, "their phases need a date; set time.start, as in \"2012-10-26T00:00Z\"");
    }
    SHOAL_TRY(check_places(self, places, along));
    for (int k = 0; k < shoal_value_count(entries); k++) {
        SHOAL_TRY(add_constituent(self, shoal_value_item(entries, k), places, along, side));
    }
    choose_speeds(self, side);
    return SHOAL_OK;
}

shoal_status tide_take_record(shoal_instance *self, const shoal_value *options, const level_record *record, tide *side)
{
    const shoal_value *file = shoal_value_member(options, "file");
    const reading *all = record->readings;
    double lowest = all->level;
    double highest = all->level;
    double gap = 0;
    for (int64_t k = 1; k < record->count; k++) {
        lowest = fmin(lowest, all[k].level);
        highest = fmax(highest, all[k].level);
        gap =
            all[k].time > 0 && all[k - 1].time < shoal_clock_end(self) ? fmax(gap, all[k].time - all[k - 1].time) : gap;
    }
    side->range = (highest - lowest) / 2;
    if (all->time > 0 || all[record->count - 1].time < shoal_clock_end(self)) {
        return shoal_refuse(
            self, file,
            "%s runs from %s, which does not cover the run's %s; move time.start or time.end, or give a "
            "longer record",
            shoal_value_text(file, NULL), describe_span(self, all->time, all[record->count - 1].time),
            describe_span(self, 0, shoal_clock_end(self)));
    }
    if (gap > LONGEST_GAP) {
        shoal_warn(self, file,
                   "%s has a gap of %.3g hours, which a straight line bridges; give hourly levels or closer ones",
                   shoal_value_text(file, NULL), gap / 3600);
    }
    return SHOAL_OK;
}

/* The real part of a product, without the checks for infinities that C's has. */
static double real_product(double complex a, double complex b)
{
    return creal(a) * creal(b) - cimag(a) * cimag(b);
}

static void add_levels(const tide *side, const level_record *record, double time, outer_sea *outside)
{
    const double ramp = ramp_at(time, side->ramp);
    const double level = ramp * (side->count ? side->offset : record_level(record, time));
    for (int64_t k = 0; k < side->cells; k++) {
        *(side->count || side->holds ? &outside[k].still : &outside[k].wave) += level;
    }
    for (const constituent *one = side->constituents; one < side->constituents + side->count; one++) {
        const double complex phasor = ramp * constituent_phasor(one->index, side->origin + time);
        for (int64_t k = 0; k < side->cells; k++) {
            *(side->holds ? &outside[k].still : &outside[k].wave) += real_product(one->amplitudes[k], phasor);
        }
    }
}

/* The level cannot be held where the ebb may bare the bed. */
static bool is_held(const tide *side, inner_sea inside, int64_t k)
{
    return k >= 0 && k < side->cells && inside.sea_level - inside.bed[k] > 2 * side->range;
}

static void correct(const tide *side, int species, double dt, inner_sea inside, outer_sea *outside)
{
    const double share = fmin(dt / SETTLING, 0.05) / (species == 1 ? 2 : 1);
    const double mixing = fmin(share * SPREAD * SPREAD, 0.25);
    const double complex phasor = cexp(I * side->speeds[species] * side->time);
    double complex *corrections = side->corrections[species];
    double complex before = 0;
    for (int64_t k = 0; k < side->cells; k++) {
        const double complex own = corrections[k];
        if (is_held(side, inside, k)) {
            const double error = inside.sea_level + outside[k].still - inside.eta[k];
            const double complex bend = (is_held(side, inside, k - 1) ? before - own : 0) +
                                        (is_held(side, inside, k + 1) ? corrections[k + 1] - own : 0);
            corrections[k] += share * (2 * error * conj(phasor) - LEAK * own) + mixing * bend;
            outside[k].wave += real_product(corrections[k], phasor);
        }
        before = own;
    }
}

void tide_advance(tide *side, const level_record *record, double time, inner_sea inside, outer_sea *outside)
{
    const double dt = time - side->time;
    side->time = time;
    add_levels(side, record, time, outside);
    for (int species = 1; species < SPECIES; species++) {
        if (side->corrections[species]) {
            correct(side, species, dt, inside, outside);
        }
    }
}

/* The species 0 has no corrections, and stands for the time. */
static double *kept_of(tide *side, const char *name, int species, char key[KEY_SIZE], int64_t *count)
{
    snprintf(key, KEY_SIZE, "%s_tide_%d", name, species);
    *count = species ? 2 * side->cells : 1;
    return species ? (double *)side->corrections[species] : &side->time;
}

void tide_save(tide *side, shoal_record *record, const char *name)
{
    for (int species = 0; side->cells && species < SPECIES; species++) {
        char key[KEY_SIZE];
        int64_t count = 0;
        const double *values = kept_of(side, name, species, key, &count);
        if (values) {
            shoal_record_put(record, key, values, count);
        }
    }
}

shoal_status tide_restore(tide *side, shoal_record *record, const char *name)
{
    for (int species = 0; side->cells && species < SPECIES; species++) {
        char key[KEY_SIZE];
        int64_t count = 0;
        double *values = kept_of(side, name, species, key, &count);
        SHOAL_TRY(values ? shoal_record_get(record, key, values, count) : SHOAL_OK);
    }
    return SHOAL_OK;
}
