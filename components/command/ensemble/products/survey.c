#include "survey.h"

#include "command/lib/flooding.h"
#include "command/lib/result_names.h"

#include <stdio.h>
#include <string.h>

static const char COAST_QUANTITY[] = "amplitude at the coast";

static const double LATE = 0.95; /* of a run. A peak after that may not be the highest */
static const double MANY = 0.05; /* of the members, by number or by share */

member_path survey_path(const study *done, int member_index, const char *file)
{
    member_path path;
    snprintf(path.text, sizeof path.text, "%s/members/%s/%s", done->folder, done->table.rows[member_index].name, file);
    return path;
}

shoal_status survey_refuse(const plan *asked, int member_index, const char *file)
{
    return shoal_refuse(asked->self, NULL,
                        "%s is missing, damaged, or not as Shoal wrote it; remove that member's folder, and run the "
                        "same command again",
                        survey_path(asked->asked, member_index, file).text);
}

static scene scene_of(member_traits traits)
{
    return (scene){.film = traits.film, .root_has_wall = traits.root_is_walled, .shore_is_wall = traits.shore_is_wall};
}

bool survey_omits_land(member_traits traits, bool is_root)
{
    const scene flood = scene_of(traits);
    return scene_omits_land(&flood, is_root);
}

static json_t *load(const study *done, int member_index)
{
    return json_read_file(survey_path(done, member_index, "run.json").text);
}

static int first_finished(const study *done)
{
    int first = 0;
    while (done->failures[first] && first + 1 < done->table.count) {
        first++;
    }
    return first;
}

double survey_sea_level(const study *done)
{
    json_t *run = load(done, first_finished(done));
    const double level = json_number_value(json_object_get(json_object_get(run, "water"), "sea_level"));
    json_decref(run);
    return level;
}

typedef struct {
    const plan *asked;
    survey *found;
    json_t *files;   /* as keys */
    json_t *numbers; /* of the sites, by key_of */
    float *rows;     /* one for each sheet */
    bool has_warned;
    bool lacks_crest; /* some member does, at some coast */
} surveyor;

typedef struct {
    char text[1024];
} station_key;

static const char *or_empty(const char *text)
{
    return text ? text : "";
}

/* A station is the same in two members if all this is. */
static station_key key_of(const json_t *station)
{
    station_key key;
    snprintf(key.text, sizeof key.text, "%a %a %s %s %s", number_in(station, "x"), number_in(station, "y"),
             or_empty(text_in(station, "instance")), or_empty(text_in(station, "quantity")),
             or_empty(text_in(station, "name")));
    return key;
}

static bool is_forecast_point(const json_t *station)
{
    return !isnan(number_in(station, "coast_depth"));
}

static station_site site_of(shoal_instance *self, const json_t *station, bool is_coast)
{
    return (station_site){.name = shoal_instance_format(self, "%s%s", or_empty(text_in(station, "name")),
                                                        is_coast ? " at the coast" : ""),
                          .grid = shoal_instance_format(self, "%s", or_empty(text_in(station, "grid"))),
                          .quantity = is_coast
                                          ? COAST_QUANTITY
                                          : shoal_instance_format(self, "%s", or_empty(text_in(station, "quantity"))),
                          .x = number_in(station, "x"),
                          .y = number_in(station, "y")};
}

static shoal_status list_sites(surveyor *work, const json_t *stations)
{
    shoal_instance *self = work->asked->self;
    survey *found = work->found;
    if (json_array_size(stations) == 0) {
        return SHOAL_OK;
    }
    found->sites = shoal_instance_allocate(self, 2 * json_array_size(stations), sizeof *found->sites);
    for (size_t k = 0; k < json_array_size(stations); k++) {
        const json_t *station = json_array_get(stations, k);
        json_object_set_new_nocheck(work->numbers, key_of(station).text, json_integer(found->site_count));
        found->sites[found->site_count++] = site_of(self, station, false);
        if (is_forecast_point(station)) {
            found->sites[found->site_count++] = site_of(self, station, true);
        }
    }
    work->rows = shoal_instance_allocate(self, (size_t)found->site_count, STATION_SHEETS * sizeof *work->rows);
    return spool_open(work->asked, STATION_SHEETS, found->site_count, -1, &found->stations);
}

static float peak_of(const json_t *station, member_traits traits)
{
    const scene flood = scene_of(traits);
    const double peak = number_in(station, "peak");
    const place at = scene_place_of_station(&flood, station, peak);
    return at == PLACE_UNKNOWN ? UNKNOWN : at == PLACE_DRY ? DRY : (float)peak;
}

/* Only a crest that has passed tells the height at the coast. */
static float coast_amplitude_of(const json_t *station, double end)
{
    const double amplitude = number_in(station, "coast_amplitude");
    const bool has_passed = number_in(station, "crest_time") < end && !(number_in(station, "travel_time") > end);
    return has_passed && !isnan(amplitude) ? (float)amplitude : UNKNOWN;
}

/* No wave has come, or the water has only fallen since, or it was highest at about the end. */
static bool is_cut_short(const json_t *station, double end)
{
    const double peak_time = number_in(station, "peak_time");
    return strcmp(or_empty(text_in(station, "quantity")), "water level") == 0 &&
           (!(number_in(station, "arrival_time") <= peak_time) || peak_time >= LATE * end ||
            number_in(station, "travel_time") > end);
}

static float time_in(const json_t *station, const char *key, float peak)
{
    return isfinite(peak) && !isnan(number_in(station, key)) ? (float)number_in(station, key) : INFINITY;
}

static void warn_of_stranger(surveyor *work, int member_index, const json_t *station)
{
    const study *done = work->asked->asked;
    if (!work->has_warned) {
        shoal_warn(work->asked->self, NULL,
                   "the products leave out the station \"%s\" of the member %s, since %s lacks it or has it elsewhere; "
                   "give all members the same stations",
                   or_empty(text_in(station, "name")), done->table.rows[member_index].name,
                   done->table.rows[first_finished(done)].name);
    }
    work->has_warned = true;
}

static void note_site(surveyor *work, int member_index, int at, const json_t *station, double end)
{
    station_site *site = &work->found->sites[at];
    const ptrdiff_t count = work->found->site_count;
    const bool is_coast = site->quantity == COAST_QUANTITY;
    const float peak =
        is_coast ? coast_amplitude_of(station, end) : peak_of(station, work->found->traits[member_index]);
    work->rows[PEAKS * count + at] = peak;
    work->rows[PEAK_TIMES * count + at] = time_in(station, is_coast ? "crest_time" : "peak_time", peak);
    work->rows[ARRIVALS * count + at] = time_in(station, "arrival_time", peak);
    site->moved_by = fmax(site->moved_by, number_in(station, "moved_by"));
    if (isfinite(peak) && is_cut_short(station, end)) {
        site->cut_short++;
        site->cut_short_share += work->asked->shares[member_index];
    }
    if (is_coast && peak == UNKNOWN && !work->lacks_crest) {
        work->lacks_crest = true;
        shoal_warn(work->asked->self, NULL,
                   "no crest has passed \"%s\" in the member %s, and any such member counts there as passing every "
                   "level; make time.end later, or lower arrival_threshold",
                   site->name, work->asked->asked->table.rows[member_index].name);
    }
}

/* A member that failed has no run. */
static shoal_status note_stations(surveyor *work, int member_index, const json_t *run)
{
    const json_t *stations = json_object_get(run, "stations");
    survey *found = work->found;
    const ptrdiff_t count = found->site_count;
    for (ptrdiff_t k = 0; k < STATION_SHEETS * count; k++) {
        work->rows[k] = UNKNOWN;
    }
    for (size_t k = 0; k < json_array_size(stations); k++) {
        const json_t *station = json_array_get(stations, k);
        const json_t *number = json_object_get(work->numbers, key_of(station).text);
        if (!number) {
            warn_of_stranger(work, member_index, station);
            continue;
        }
        const int at = (int)json_integer_value(number);
        note_site(work, member_index, at, station, number_in(run, "time"));
        if (at + 1 < count && found->sites[at + 1].quantity == COAST_QUANTITY) {
            note_site(work, member_index, at + 1, station, number_in(run, "time"));
        }
    }
    for (int sheet = 0; count && sheet < STATION_SHEETS; sheet++) {
        SHOAL_TRY(spool_put(&found->stations, sheet, member_index, work->rows + sheet * count));
    }
    return SHOAL_OK;
}

static shoal_status note_member(surveyor *work, int member_index, const json_t *run)
{
    const json_t *water = json_object_get(run, "water");
    const json_t *files = json_object_get(run, "files");
    work->found->traits[member_index] =
        (member_traits){(float)work->asked->asked->films[member_index], json_object_get(run, "longwave") != NULL,
                        json_object_get(water, "shore_is_wall") != NULL, json_object_get(water, "has_mask") != NULL};
    for (size_t k = 0; k < json_array_size(files); k++) {
        const char *name = or_empty(json_string_value(json_array_get(files, k)));
        if (result_suffix(name, "maxima")) {
            json_object_set_new(work->files, name, json_true());
        }
    }
    return note_stations(work, member_index, run);
}

static shoal_status visit_members(surveyor *work)
{
    const study *done = work->asked->asked;
    json_t *run = load(done, first_finished(done));
    shoal_status status = list_sites(work, json_object_get(run, "stations"));
    json_decref(run);
    for (int k = 0; k < done->table.count && status == SHOAL_OK; k++) {
        run = done->failures[k] ? NULL : load(done, k);
        status = done->failures[k] || json_object_get(run, "files") ? note_member(work, k, run)
                                                                    : survey_refuse(work->asked, k, "run.json");
        json_decref(run);
    }
    return status;
}

static double part_cut_short(const plan *asked, const station_site *site)
{
    return fmax((double)site->cut_short / asked->members, site->cut_short_share / asked->total);
}

static const char *tell_cut_short(const plan *asked, const survey *found)
{
    const station_site *worst = found->sites;
    for (int k = 1; k < found->site_count; k++) {
        worst = part_cut_short(asked, &found->sites[k]) > part_cut_short(asked, worst) ? &found->sites[k] : worst;
    }
    if (!worst || part_cut_short(asked, worst) < MANY) {
        return NULL;
    }
    return shoal_instance_format(asked->self,
                                 "The hazard may be too low: %d of the %d members, with %.3g%% of the %s, ended before "
                                 "a crest had clearly passed the station \"%s\"; make time.end later",
                                 worst->cut_short, asked->members, 100 * worst->cut_short_share / asked->total,
                                 plan_measure(asked), worst->name);
}

shoal_status survey_take(const plan *asked, survey *found)
{
    shoal_instance *self = asked->self;
    *found = (survey){.traits = shoal_instance_allocate(self, (size_t)asked->members, sizeof *found->traits)};
    surveyor work = {asked, found, json_object(), json_object(), NULL, false, false};
    const shoal_status status = work.files && work.numbers ? visit_members(&work) : shoal_fail(self, "out of memory");
    const char **next = found->maxima = shoal_instance_allocate(self, json_object_size(work.files) + 1, sizeof *next);
    for (void *at = json_object_iter(work.files); at; at = json_object_iter_next(work.files, at)) {
        *next++ = shoal_instance_format(self, "%s", json_object_iter_key(at));
    }
    found->cut_short = tell_cut_short(asked, found);
    json_decref(work.files);
    json_decref(work.numbers);
    return status;
}
