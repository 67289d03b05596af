/* A tide, from a side's options. */
#include "tide.h"

#include <shoal/kit/schedule.h>
#include <shoal/kit/tide.h>
#include <string.h>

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
    for (int k = 0; shoal_constituent_name(k); k++) {
        known = shoal_instance_format(self, "%s %s", known, shoal_constituent_name(k));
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
    one->index = shoal_constituent_find(shoal_value_text(entry, "name"));
    if (one->index < 0) {
        return refuse_name(self, shoal_value_member(entry, "name"));
    }
    if (!amplitudes || !phases) {
        return shoal_refuse(self, entry, "%s needs an `amplitude` and a `phase`; give both, or set `atlas`",
                            shoal_value_text(entry, "name"));
    }
    if ((amplitudes > 1 && amplitudes != count) || (phases > 1 && phases != count)) {
        return shoal_refuse(self, entry,
                            "this has %d amplitudes and %d phases for %d places; give one, or one for each", amplitudes,
                            phases, count);
    }
    one->amplitudes = shoal_instance_allocate(self, (size_t)along.cells, sizeof *one->amplitudes);
    one->speed = shoal_constituent_speed(one->index);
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

static void allocate_corrections(shoal_instance *self, tide *side)
{
    for (int species = 0; species < SPECIES; species++) {
        side->corrections[species] = side->holds && (species == 0 || side->speeds[species] > 0)
                                         ? shoal_instance_allocate(self, (size_t)side->cells, sizeof(double complex))
                                         : NULL;
        side->current_waves[species] = side->currents && side->corrections[species]
                                           ? shoal_instance_allocate(self, (size_t)side->cells, sizeof(double complex))
                                           : NULL;
    }
}

int tide_species_of(const constituent *one)
{
    const double lunar_day = 89428;
    return one->index < 0 ? (int)fmin(round(one->speed * lunar_day / (2 * M_PI)), SPECIES)
                          : shoal_constituent_species(one->index);
}

/* Each species is held at the speed of its largest constituent. A record is taken to have the two usual ones. */
void tide_choose_speeds(shoal_instance *self, tide *side)
{
    double largest[SPECIES] = {0};
    for (const constituent *one = side->constituents; one < side->constituents + side->count; one++) {
        const int species = tide_species_of(one) % SPECIES;
        double most = 0;
        for (int64_t k = 0; k < side->cells; k++) {
            most = fmax(most, cabs(one->amplitudes[k]));
        }
        side->range += most;
        side->speeds[species] = species && most > largest[species] ? one->speed : side->speeds[species];
        largest[species] = fmax(largest[species], most);
    }
    if (!side->count) {
        side->speeds[1] = shoal_constituent_speed(shoal_constituent_find("K1"));
        side->speeds[2] = shoal_constituent_speed(shoal_constituent_find("M2"));
    }
    allocate_corrections(self, side);
}

void tide_create_supplied(shoal_instance *self, int64_t cells, const shoal_sea_traits *traits, tide *side)
{
    *side = (tide){.cells = cells, .range = (traits->highest - traits->lowest) / 2, .holds = true};
    memcpy(side->speeds, traits->speeds, sizeof side->speeds);
    allocate_corrections(self, side);
}

const shoal_value *tide_source(const shoal_value *options)
{
    const shoal_value *atlas = shoal_value_member(options, "atlas");
    return atlas ? atlas : shoal_value_member(options, "fort15");
}

/* A tide is typed, or comes from a record, an atlas or a fort.15. */
static shoal_status check_source(shoal_instance *self, const shoal_value *options)
{
    const shoal_value *atlas = shoal_value_member(options, "atlas");
    const shoal_value *control = shoal_value_member(options, "fort15");
    const shoal_value *file = shoal_value_member(options, "file");
    const shoal_value *entries = shoal_value_member(options, "constituents");
    const shoal_value *places = shoal_value_member(options, "at");
    if (!file == !(entries || atlas || control) || (atlas && control)) {
        return shoal_refuse(self, options,
                            "a tide needs either constituents or a file, or an `atlas` or a `fort15`; set one of them");
    }
    if (!control) {
        SHOAL_TRY(shoal_refuse_idle(self, shoal_value_member(options, "fort14"), "the side has no `fort15`"));
        SHOAL_TRY(shoal_refuse_idle(self, shoal_value_member(options, "epoch"), "the side has no `fort15`"));
    }
    if (control && !places == !shoal_value_member(options, "fort14")) {
        return shoal_refuse(self, control,
                            "a fort.15 does not say where its nodes are; set either `fort14` to its mesh, or `at` to "
                            "their places along the side");
    }
    if (!file && !control && isnan(shoal_clock_origin(self))) {
        return shoal_refuse(self, atlas ? atlas : entries,
                            "their phases need a date; set time.start, as in \"2012-10-26T00:00Z\"");
    }
    if (places && (file || atlas)) {
        return shoal_refuse(self, places, "%s; remove this",
                            file ? "a record is the same all along the side" : "an atlas has its own places");
    }
    if (!atlas && !control) {
        SHOAL_TRY(shoal_refuse_idle(self, shoal_value_member(options, "reach"), "the side has no `atlas` or `fort15`"));
    }
    return shoal_series_check_options(self, options);
}

static shoal_status check_names(shoal_instance *self, const shoal_value *entries, bool only_names)
{
    for (int k = 0; k < shoal_value_count(entries); k++) {
        const shoal_value *entry = shoal_value_item(entries, k);
        const char *name = shoal_value_text(entry, "name");
        for (int before = 0; before < k; before++) {
            if (is_same_constituent(name, shoal_value_text(shoal_value_item(entries, before), "name"))) {
                return shoal_refuse(self, entry, "%s is listed twice; keep one", name);
            }
        }
        if (only_names && (shoal_value_member(entry, "amplitude") || shoal_value_member(entry, "phase"))) {
            return shoal_refuse(self, entry,
                                "the side's files give the values; list only names, as in [\"M2\", \"K1\"]");
        }
    }
    return SHOAL_OK;
}

shoal_status tide_create(shoal_instance *self, const shoal_value *options, shoal_axis along, tide *side)
{
    const shoal_value *entries = shoal_value_member(options, "constituents");
    const shoal_value *places = shoal_value_member(options, "at");
    const double ramp = shoal_value_number(options, "ramp");
    const double epoch = shoal_value_number(options, "epoch");
    *side = (tide){along.cells,
                   shoal_clock_origin(self),
                   isnan(epoch) ? 0 : -epoch,
                   {0, INFINITY, isnan(ramp) ? 12 * 3600 : ramp, 0},
                   shoal_value_member(options, "file") ? 0 : shoal_value_number(options, "offset"),
                   shoal_instance_allocate(self, MOST_CONSTITUENTS, sizeof(constituent)),
                   .holds = !shoal_value_is(options, "level", "incoming"),
                   .clamped = shoal_value_is(options, "level", "imposed")};
    side->levels = shoal_instance_allocate(self, (size_t)along.cells, sizeof *side->levels);
    SHOAL_TRY(check_source(self, options));
    SHOAL_TRY(check_names(self, entries, tide_source(options)));
    if (tide_source(options)) {
        side->depths = shoal_instance_allocate(self, (size_t)along.cells, sizeof *side->depths);
        return SHOAL_OK;
    }
    SHOAL_TRY(check_places(self, places, along));
    bool varies = false;
    for (int k = 0; k < shoal_value_count(entries); k++) {
        const shoal_value *entry = shoal_value_item(entries, k);
        SHOAL_TRY(add_constituent(self, entry, places, along, side));
        varies |= shoal_value_count(shoal_value_member(entry, "amplitude")) > 1 ||
                  shoal_value_count(shoal_value_member(entry, "phase")) > 1;
    }
    if (!varies) {
        SHOAL_TRY(shoal_refuse_idle(self, places, "each constituent has one amplitude and one phase"));
    }
    tide_choose_speeds(self, side);
    return SHOAL_OK;
}

void tide_tell(shoal_instance *self, const char *name, const tide *side)
{
    const char *names = side->read.found ? side->read.found : "";
    for (int k = 0; !side->depths && k < side->count; k++) {
        names = shoal_instance_format(self, "%s %s", names, shoal_constituent_name(side->constituents[k].index));
    }
    if (side->is_quick) {
        const char *sentence = shoal_instance_format(self,
                                                     "the %s side's record is quicker than a tide, so the side holds "
                                                     "that level exactly, and reflects waves from "
                                                     "inside; if it is only the incoming wave, set type = \"wave\"",
                                                     name);
        shoal_say(self, "%s", sentence);
        shoal_summary_add(self, "inputs", sentence, (const shoal_fact[]){{"side", 0, name}, {0}});
    }
    if (side->count) {
        shoal_summary_add(self, "inputs",
                          shoal_instance_format(
                              self, "the %s side has a tide of%s, with amplitudes that sum to %.3g m, in full at %s",
                              name, names, side->range, shoal_describe_time(self, shoal_onset_end(&side->onset))),
                          (const shoal_fact[]){{"side", 0, name}, {"amplitude", side->range, NULL}, {0}});
    }
}
