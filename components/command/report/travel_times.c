/* The map of travel times, with its isochrones, and the stations' times against their arrivals. */
#include "map.h"

#include <stdlib.h>

enum { MOST_PIXELS = 500, MOST_SEGMENTS = 4000, MOST_ISOCHRONES = 24 };
enum { MOST_AVOIDED = 30 }; /* stations, whose names no label covers */
enum { LABEL_WIDTH = 50, LABEL_HEIGHT = 18 };

static name_box label_at(double x, double y)
{
    return (name_box){x - LABEL_WIDTH / 2.0, x + LABEL_WIDTH / 2.0, y + 4};
}

/* The stations' names come later, and matter more. */
static bool has_room(const map *figure, double x, double y)
{
    const chart *plot = &figure->plot;
    const json_t *stations = json_object_get(figure->sheet->run, "stations");
    bool room = map_has_room(figure, label_at(x, y));
    for (size_t k = 0; k < json_array_size(stations) && k < MOST_AVOIDED; k++) {
        const json_t *station = json_array_get(stations, k);
        room &= fabs(x - chart_x(plot, map_longitude(figure, number_in(station, "x")))) > 2 * LABEL_WIDTH ||
                fabs(y - chart_y(plot, number_in(station, "y"))) > 1.5 * LABEL_HEIGHT;
    }
    return room;
}

/* In the deepest water that has room, where isochrones lie furthest apart. Says whether there is any. */
static bool place_label(const map *figure, const thumbnail *times, double level, name_box *label)
{
    const int64_t nx = times->x.cells;
    double deepest = INFINITY;
    for (int64_t at = 0; at + nx + 1 < (int64_t)thumbnail_size(times); at++) {
        const double here = times->values[at] - level;
        if (figure->bed->values[at] < deepest &&
            (here * (times->values[at + 1] - level) <= 0 || here * (times->values[at + nx] - level) <= 0)) {
            const double x = chart_x(&figure->plot, shoal_axis_centre(times->x, at % nx));
            const double y = chart_y(&figure->plot, shoal_axis_centre(times->y, at / nx));
            if (has_room(figure, x, y)) {
                deepest = figure->bed->values[at];
                *label = label_at(x, y);
            }
        }
    }
    return isfinite(deepest);
}

static void draw_isochrones(map *figure, const thumbnail *times, time_unit unit)
{
    FILE *out = figure->plot.out;
    const double interval = figure->shades.band;
    const int count = (int)fmin(round(figure->shades.values.high / interval), MOST_ISOCHRONES);
    fputs("<path class='isochrone' d='", out);
    for (int k = 1; k <= count; k++) {
        if (map_trace(figure, times, k * interval, NULL) <= MOST_SEGMENTS) {
            map_trace(figure, times, k * interval, out);
        }
    }
    fputs("'/>\n", out);
    for (int k = 1; k <= count; k++) {
        name_box label = {0};
        if (place_label(figure, times, k * interval, &label)) {
            figure->names[figure->name_count++] = label;
            fprintf(out, "<text class='name' x='%.1f' y='%.1f' text-anchor='middle'>%g %s</text>\n",
                    (label.left + label.right) / 2, label.y, k * interval / unit.seconds, unit.name);
        }
    }
}

static shoal_status draw(const report *sheet, const thumbnail *times, const thumbnail *bed)
{
    value_range range = range_of(times, 1, 0);
    range.least = range.low = 0;
    range.high = fmax(range.high, 1e-3);
    const time_unit unit = time_unit_for(range.high);
    const char *label = shoal_instance_format(sheet->self, "travel time (%s)", unit.name);
    map figure = {.sheet = sheet, .bed = bed, .shades = colouring_of(RAMP_TIME, range, label, unit.seconds)};
    fputs("<figure>", sheet->out);
    map_begin(&figure, sheet->maxima, times, range, "Travel times");
    SHOAL_TRY(map_draw(&figure, times));
    if (!figure.flat) {
        draw_isochrones(&figure, times, unit);
    }
    SHOAL_TRY(map_end(&figure));
    fputs("<figcaption>When the front of a long wave comes. ", sheet->out);
    page_text(sheet->out, shoal_result_attribute(sheet->maxima, NULL, "comment"));
    fputs(" Smaller movements around an earthquake stir the sea sooner, and the highest wave may come hours "
          "later.</figcaption></figure>\n",
          sheet->out);
    return SHOAL_OK;
}

/* The file stands in for the sheet's maxima, by which a map knows its coordinates. */
static shoal_status show_map(report sheet, const char *path)
{
    thumbnail times = {0};
    thumbnail bed = {0};
    sheet.share = 1;
    shoal_status status = shoal_result_open(sheet.self, NULL, path, &sheet.maxima);
    const shoal_result_layout *layout = shoal_result_describe(sheet.maxima);
    if (status == SHOAL_OK) {
        const cutout all = cutout_within((shoal_window){0, 0, layout->x.cells, layout->y.cells}, MOST_PIXELS);
        status = thumbnail_read(sheet.self, sheet.maxima, "travel_time", 0, all, KEEP_LEAST, &times);
        status = status == SHOAL_OK ? thumbnail_read(sheet.self, sheet.maxima, "bed", 0, all, KEEP_MEAN, &bed) : status;
    }
    if (status == SHOAL_OK && !isnan(range_of(&times, 1, NAN).greatest)) {
        status = draw(&sheet, &times, &bed);
    }
    free(times.values);
    free(bed.values);
    shoal_result_close(sheet.maxima);
    return status;
}

/* Forecast points have a table of their own. */
static void list_stations(const report *sheet)
{
    const json_t *stations = json_object_get(sheet->run, "stations");
    int listed = 0;
    for (size_t k = 0; k < json_array_size(stations) && listed < MOST_LISTED; k++) {
        const json_t *station = json_array_get(stations, k);
        if (!isnan(number_in(station, "coast_depth"))) {
            continue;
        }
        fputs(listed++ ? "<tr><td>" : "<table><tr><th>Station</th><th>Travel time</th><th>Arrival</th></tr>\n<tr><td>",
              sheet->out);
        page_text(sheet->out, text_in(station, "name"));
        fputs("</td>", sheet->out);
        report_moment(sheet, number_in(station, "travel_time"));
        report_moment(sheet, number_in(station, "arrival_time"));
        fputs("</tr>\n", sheet->out);
    }
    fputs(listed ? "</table>\n" : "", sheet->out);
}

shoal_status report_travel_times(const report *sheet)
{
    const char *path = report_path(sheet, "travel_times.nc");
    if (!path || !json_object_get(sheet->run, "travel_times")) {
        return SHOAL_OK;
    }
    report_heading(sheet, "Travel times");
    SHOAL_TRY(show_map(*sheet, path));
    list_stations(sheet);
    return SHOAL_OK;
}
