/* What the user is told of the stations: in run.json, and on the console. */
#include "station.h"

#include <shoal/date.h>
#include <string.h>

enum { MOST_PEAKS_SHOWN = 40 };

const char *account_file(shoal_instance *self, const char *folder, const station *one)
{
    return shoal_instance_format(self, "%s/%s", folder, series_name(self, one->place->name));
}

const char *account_rows_file(shoal_instance *self, const station *one)
{
    const stations *state = shoal_instance_state(self);
    return state->writer ? shoal_instance_format(self, "%s.nc", shoal_instance_name(self))
                         : account_file(self, "stations", one);
}

static const char *describe_distance(shoal_instance *self, const station *one)
{
    const double metres = one->moved.distance;
    return metres < 999.5 ? shoal_instance_format(self, "%.3g m", metres)
                          : shoal_instance_format(self, "%.3g km", metres / 1000);
}

static const char *describe_way(shoal_instance *self, const station *one, const char *goal)
{
    return shoal_instance_format(self, "is moved %s to the nearest %s, at x = %.8g, y = %.8g",
                                 describe_distance(self, one), goal, one->moved.x, one->moved.y);
}

static const char *describe_deepening(shoal_instance *self, const station *one)
{
    const char *way =
        describe_way(self, one, shoal_instance_format(self, "cell with %g m of water", one->place->min_depth));
    return one->crossed_land ? shoal_instance_format(self,
                                                     "%s, which lies across land, in other water than its own; check "
                                                     "that this is meant, or lower its min_depth",
                                                     way)
                             : way;
}

static const char *describe_move(shoal_instance *self, const station *one)
{
    if (station_is_unserved(one)) {
        return shoal_instance_format(self,
                                     "is unserved: it lies behind the solver's wall, with no computed water within %d "
                                     "cells; move it to deeper water, or use fwave",
                                     REACH_OPEN);
    }
    return shoal_instance_format(self, "lies behind the solver's wall, and %s",
                                 describe_way(self, one, "computed water"));
}

static const char *describe_dry(shoal_instance *self, nearest_cell wet)
{
    const char *water =
        isnan(wet.x) ? shoal_instance_format(self, "no cell within %d is wet", REACH_WET)
                     : shoal_instance_format(self, "the nearest wet cell is at x = %.8g, y = %.8g", wet.x, wet.y);
    return shoal_instance_format(self, "starts dry, and its eta is empty until it floods; %s", water);
}

static const char *describe_depth(shoal_instance *self, const station *one, double level)
{
    if (one->ground > level) {
        return shoal_instance_format(self,
                                     "is on ground at %.4g m, and reads the water of its cell, which stands at %.4g m; "
                                     "the place itself is dry while eta is below that ground",
                                     one->ground, level);
    }
    return shoal_instance_format(self, "is in %.4g m of water", isnan(one->ground) ? one->depth : level - one->ground);
}

static const char *shoal_describe_time(shoal_instance *self, double time)
{
    const shoal_date date = shoal_date_write(shoal_clock_origin(self) + round(time));
    return shoal_instance_format(self, "%.7g s%s%s", time, *date.text ? ", which is " : "", date.text);
}

static const char *describe_travel(shoal_instance *self, const station *one)
{
    return isnan(one->travel_time) ? ""
                                   : shoal_instance_format(self, "; its travel time is %s",
                                                           shoal_describe_time(self, round(one->travel_time)));
}

/* NaN unless the station starts dry. */
static double land_under(const station *one, double level)
{
    if (!one->sensor.columns->of_water || !isnan(level)) {
        return NAN;
    }
    double beds[CELLS];
    gauge_view(&one->sensor, one->sensor.columns->water->bed, beds);
    return stencil_blend(&one->sensor.around, beds, beds);
}

/* From the fact `first` on. */
static void drop_nulls(shoal_fact *facts, const char *first)
{
    while (strcmp(facts->key, first) != 0) {
        facts++;
    }
    shoal_fact *kept = facts;
    for (; facts->key; facts++) {
        if (facts->text || !isnan(facts->number)) {
            *kept++ = *facts;
        }
    }
    kept->key = NULL;
}

void account_introduce(shoal_instance *self, station *one)
{
    const station_place *place = one->place;
    const column_set *columns = one->sensor.columns;
    gauge_sample sample;
    double values[COLUMNS];
    gauge_read(&one->sensor, &sample);
    gauge_blend(&one->sensor, sample.views, CELLS, values);
    one->depth = columns->of_water ? values[COLUMN_H] : NAN;
    nearest_cell wet = {.x = NAN, .y = NAN};
    const char *trouble = NULL;
    if (one->is_walled) {
        trouble = describe_move(self, one);
    } else if (one->crossed_land) {
        trouble = describe_deepening(self, one);
    } else if (columns->of_water && isnan(values[COLUMN_H])) {
        trouble = "lies in an inactive cell, so all its values are empty; move it, or widen the mask";
    } else if (columns->of_water && isnan(values[COLUMN_ETA])) {
        wet = nearest_wet(&one->own, place);
        trouble = describe_dry(self, wet);
    }
    if (trouble) {
        shoal_warn(self, place->option, "the station \"%s\" %s", place->name, trouble);
    }
    const char *usual = station_is_moved(one) ? describe_deepening(self, one)
                        : columns->of_water   ? describe_depth(self, one, values[COLUMN_ETA])
                                              : shoal_instance_format(self, "records %s", columns->fields[0]->name);
    const stations *state = shoal_instance_state(self);
    shoal_fact facts[] = {{"name", 0, place->name},
                          {"grid", 0, one->sensor.grid->name},
                          {"x", place->x, NULL},
                          {"y", place->y, NULL},
                          {"depth", one->depth, NULL},
                          {"quantity", 0, columns->of_water ? "water level" : columns->fields[0]->name},
                          {"unit", 0, columns->fields[0]->unit},
                          {"nearest_wet_x", wet.x, NULL},
                          {"nearest_wet_y", wet.y, NULL},
                          {"file", 0, account_rows_file(self, one)},
                          {"observed", NAN, one->copy ? account_file(self, "observed", one) : NULL},
                          {"compare_from", place->compare_from, NULL},
                          {"ground", one->ground, NULL},
                          {"travel_time", one->travel_time, NULL},
                          {"land", land_under(one, values[COLUMN_ETA]), NULL},
                          {"min_depth", place->min_depth, NULL},
                          {"crossed_land", place->min_depth > 0 ? (double)one->crossed_land : NAN, NULL},
                          {0}};
    drop_nulls(facts, state->together ? "name" : "ground");
    shoal_summary_add(self, "stations",
                      shoal_instance_format(self, "%s, at x = %.8g, y = %.8g, %s%s", place->name, place->x, place->y,
                                            trouble ? trouble : usual, describe_travel(self, one)),
                      facts);
}

void account_move(shoal_instance *self, const station *one, double time)
{
    shoal_warn(self, one->place->option, "from %.6g s on, the station \"%s\" %s", time, one->place->name,
               describe_move(self, one));
}

/* ---- The figures. Those of a station that is no longer served would be of a part of the run, so it has none. ---- */

static double peak_of(const station *one)
{
    return station_is_unserved(one) ? NAN : one->seen.peak;
}

static double peak_time_of(const station *one)
{
    return isnan(peak_of(one)) ? NAN : one->seen.peak_time;
}

static double arrival_of(const station *one)
{
    return station_is_unserved(one) || one->seen.arrival == ARRIVAL_UNKNOWN ? NAN : one->seen.arrival;
}

static double moved_by(const station *one)
{
    return station_is_moved(one) ? one->moved.distance : 0;
}

static double read_x(const station *one)
{
    return station_is_moved(one) ? one->moved.x : one->place->x;
}

static double read_y(const station *one)
{
    return station_is_moved(one) ? one->moved.y : one->place->y;
}

static double depth_of(const station *one)
{
    return one->depth;
}

enum { DEPTH, PEAK, PEAK_TIME, ARRIVAL, MOVED_BY, READ_X, READ_Y, FIGURES }; /* from MOVED_BY on, if any may move */

static const struct {
    shoal_timeseries_fact fact;
    double (*of)(const station *one);
} FIGURE[FIGURES] = {
    {{"depth", "water depth at the start", "m"}, depth_of},
    {{"peak", "greatest value of the first field", NULL}, peak_of},
    {{"peak_time", "time of the peak", NULL}, peak_time_of},
    {{"arrival_time", "time of the wave's arrival", NULL}, arrival_of},
    {{"moved_by", "distance to the cell that is read", "m"}, moved_by},
    {{"read_x", "x or longitude of the place that is read", "m"}, read_x},
    {{"read_y", "y or latitude of the place that is read", "m"}, read_y},
};

static int count_figures(const stations *state)
{
    return state->columns.walls || state->list.has_depths ? FIGURES : MOVED_BY;
}

const shoal_timeseries_fact *account_facts(shoal_instance *self, const stations *state, int *count)
{
    shoal_timeseries_fact *facts = shoal_instance_allocate(self, FIGURES, sizeof *facts);
    for (int k = 0; k < FIGURES; k++) {
        facts[k] = FIGURE[k].fact;
    }
    facts[PEAK].unit = state->columns.fields[0]->unit;
    if (shoal_grid_at(self, 0)->spherical) {
        facts[READ_X].unit = facts[READ_Y].unit = "degree";
    }
    *count = count_figures(state);
    return facts;
}

static void publish_forecasts(shoal_instance *self, const stations *state)
{
    static const char *const keys[] = {"coast_depth", "amplitude", "crest_time", "coast_amplitude"};
    const forecast_table table = coast_table(self, state);
    for (size_t key = 0; key < sizeof keys / sizeof *keys; key++) {
        for (int k = 0; k < state->list.count; k++) {
            const forecast_point point = coast_point_of(&state->items[k]);
            const forecast_point shown = forecast_shown(&table, &point);
            const double figures[] = {table.coast_depth, shown.amplitude, shown.crest_time,
                                      forecast_at_coast(&table, &point)};
            state->figures[k] = state->items[k].coast.is_point ? figures[key] : NAN;
        }
        shoal_summary_put_each(self, "stations", keys[key], state->figures, state->list.count);
    }
}

void account_publish(shoal_instance *self, const stations *state)
{
    if (state->forecast_path) {
        publish_forecasts(self, state);
    }
    for (int figure = 0; figure < count_figures(state); figure++) {
        for (int k = 0; k < state->list.count; k++) {
            state->figures[k] = FIGURE[figure].of(&state->items[k]);
        }
        if (figure != DEPTH) { /* which run.json has from the start */
            shoal_summary_put_each(self, "stations", FIGURE[figure].fact.name, state->figures, state->list.count);
        }
        if (state->together) {
            state->writer->put_fact(state->together, figure, state->figures);
        }
    }
}

static const char *describe_arrival(shoal_instance *self, const station *one)
{
    const watch_rules *rules = &one->sensor.columns->rules;
    if (rules->level == NO_COLUMN || one->seen.arrival == ARRIVAL_UNKNOWN) {
        return "";
    }
    return isnan(one->seen.arrival) ? shoal_instance_format(self, "; no wave of %g m arrived", rules->threshold)
                                    : shoal_instance_format(self, "; the wave arrived at %.7g s", one->seen.arrival);
}

static void tell_peak(shoal_instance *self, const station *one)
{
    const char *name = one->place->name;
    const char *unit = one->sensor.columns->fields[0]->unit;
    if (station_is_unserved(one)) {
        shoal_say(self, "%s is unserved, behind the solver's wall", name);
    } else if (isnan(one->seen.peak)) {
        shoal_say(self, "%s stayed dry", name);
    } else {
        shoal_say(self, "%s peaked at %.4g%s, at %s%s%s%s", name, one->seen.peak,
                  strcmp(unit, "1") == 0 ? "" : shoal_instance_format(self, " %s", unit),
                  shoal_describe_time(self, one->seen.peak_time), describe_arrival(self, one),
                  station_is_moved(one)
                      ? shoal_instance_format(self, "; it was read %s away", describe_distance(self, one))
                      : "",
                  coast_describe(self, shoal_instance_state(self), one));
    }
}

void account_conclude(shoal_instance *self, const stations *state)
{
    const station *highest = state->items;
    for (const station *one = state->items; one < state->items + state->list.count; one++) {
        if (state->list.count <= MOST_PEAKS_SHOWN) {
            tell_peak(self, one);
        }
        if (peak_of(one) > peak_of(highest) || isnan(peak_of(highest))) {
            highest = one;
        }
    }
    if (state->list.count > MOST_PEAKS_SHOWN) {
        shoal_say(self, "run.json has the peaks of all %d; this is the highest:", state->list.count);
        tell_peak(self, highest);
    }
}
