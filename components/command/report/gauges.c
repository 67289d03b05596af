/* The stations, each against its record; the cross-sections; and the links of structures. */
#include "chart.h"
#include "report.h"

#include <shoal/kit/array.h>
#include <shoal/kit/timeseries.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PLOTS = 40, WIDTH = 780, HEIGHT = 190, LONGEST_ROW = 256 };

typedef struct {
    sample *rows;
    size_t count;
} series;

/* A file as the stations write it, of which the time and the first field count. A row that a kill has cut short is left
 * out. */
static bool read_series(const char *path, series *into)
{
    char line[LONGEST_ROW];
    FILE *file = path ? fopen(path, "rbe") : NULL;
    bool room = true;
    while (file && room && fgets(line, sizeof line, file)) {
        char *rest = NULL;
        char *end = NULL;
        const double time = strtod(line, &rest);
        if (rest == line || *rest != ',' || !strchr(line, '\n')) {
            continue;
        }
        const double level = strtod(rest + 1, &end);
        sample *rows = shoal_array_grow(into->rows, into->count, sizeof *rows);
        room = rows;
        if (rows) {
            into->rows = rows;
            rows[into->count++] = (sample){time, end == rest + 1 ? NAN : level};
        }
    }
    if (file) {
        fclose(file);
    }
    return room;
}

typedef struct {
    sample peak;
    double least;
} extremes;

static extremes extremes_of(series rows, double from, double until)
{
    extremes found = {{NAN, NAN}, NAN};
    for (size_t k = 0; k < rows.count; k++) {
        const sample row = rows.rows[k];
        if (row.time >= from && row.time <= until && !isnan(row.level)) {
            found.peak = row.level <= found.peak.level ? found.peak : row;
            found.least = fmin(found.least, row.level);
        }
    }
    return found;
}

/* At the record's times, between which the model is interpolated. */
static double rms_error(series model, series observed, double from)
{
    double sum = 0;
    double count = 0;
    size_t at = 0;
    for (size_t k = 0; k < observed.count && model.count > 1; k++) {
        const sample seen = observed.rows[k];
        while (at + 2 < model.count && model.rows[at + 1].time < seen.time) {
            at++;
        }
        const sample *pair = model.rows + at;
        const double share = (seen.time - pair[0].time) / (pair[1].time - pair[0].time);
        const double error = pair[0].level + share * (pair[1].level - pair[0].level) - seen.level;
        if (seen.time >= from && share >= 0 && share <= 1 && !isnan(error)) {
            sum += error * error;
            count++;
        }
    }
    return count > 0 ? sqrt(sum / count) : NAN;
}

static void put_cell(FILE *out, double value, int digits)
{
    if (isnan(value)) {
        fputs("<td>–</td>", out);
    } else {
        fprintf(out, "<td>%.*g</td>", digits, value);
    }
}

static void put_time(const report *sheet, double time)
{
    if (isnan(sheet->origin + time)) {
        put_cell(sheet->out, time, 7);
    } else {
        fprintf(sheet->out, "<td>%s</td>", page_date(sheet->origin + time, DATE_MOMENT).text);
    }
}

typedef struct {
    const json_t *entry;
    series model, observed;
    double end; /* of the model's rows */
} gauge;

/* Unless the user says, from half the time that the model's wave takes to arrive: a buoy first records the shaking. */
static double compared_from(const gauge *one)
{
    const double given = number_in(one->entry, "compare_from");
    const extremes all = extremes_of(one->model, 0, one->end);
    for (size_t k = 0; isnan(given) && one->observed.count && k < one->model.count; k++) {
        if (fabs(one->model.rows[k].level - one->model.rows->level) > 0.1 * (all.peak.level - all.least)) {
            return one->model.rows[k].time / 2;
        }
    }
    return fmax(given, 0);
}

static bool has_final_peak(const report *sheet, const json_t *entry)
{
    const char *status = text_in(sheet->run, "status");
    return json_object_get(entry, "peak") && (strcmp(status, "finished") == 0 || strcmp(status, "stopped") == 0);
}

/* run.json has the peak of every step. The rows have a later one if the run was killed, and some runs have only rows.
 */
static sample peak_of(const report *sheet, const gauge *one)
{
    const sample of_steps = {number_in(one->entry, "peak_time"), number_in(one->entry, "peak")};
    const sample of_rows = extremes_of(one->model, 0, one->end).peak;
    if (has_final_peak(sheet, one->entry)) {
        return of_steps;
    }
    return isnan(of_steps.level) || of_rows.level > of_steps.level ? of_rows : of_steps;
}

place report_place(const report *sheet, const json_t *entry, sample peak)
{
    if (!text_in(entry, "quantity") || strcmp(text_in(entry, "quantity"), "water level") != 0) {
        return PLACE_WATER;
    }
    return scene_place_of_station(&sheet->flood, entry, peak.level);
}

static const char *place_words(const report *sheet, const json_t *entry, place at)
{
    if (at == PLACE_WATER || at == PLACE_UNKNOWN) {
        return at == PLACE_WATER ? "" : " (not computed)";
    }
    if (json_is_true(json_object_get(entry, "is_coarse"))) {
        return " (on land, not resolved)";
    }
    return at == PLACE_FLOODED ? "" : is_partial(sheet) ? " (dry so far)" : " (stayed dry)";
}

void report_station_name(const report *sheet, const json_t *entry, sample peak)
{
    const double moved_by = number_in(entry, "moved_by");
    fputs("<td>", sheet->out);
    page_text(sheet->out, text_in(entry, "name"));
    if (json_is_null(json_object_get(entry, "moved_by"))) {
        fputs(" (unserved)", sheet->out);
    } else if (moved_by > 0) {
        fprintf(sheet->out, " (moved %.3g %s%s)", moved_by < 1000 ? moved_by : moved_by / 1000,
                moved_by < 1000 ? "m" : "km", number_in(entry, "crossed_land") > 0 ? ", across land" : "");
    } else if (!isnan(peak.level) || !(number_in(entry, "depth") > 0)) { /* or else its rows are missing */
        fputs(place_words(sheet, entry, report_place(sheet, entry, peak)), sheet->out);
    }
    fputs("</td>", sheet->out);
}

static void put_row(const report *sheet, const gauge *one)
{
    const double from = compared_from(one);
    const sample peak = peak_of(sheet, one);
    const extremes observed = extremes_of(one->observed, from, one->end);
    fputs("<tr>", sheet->out);
    report_station_name(sheet, one->entry, peak);
    put_cell(sheet->out, peak.level, level_digits(peak.level));
    put_time(sheet, peak.time);
    put_cell(sheet->out, observed.peak.level, level_digits(observed.peak.level));
    put_time(sheet, observed.peak.time);
    put_cell(sheet->out, rms_error(one->model, one->observed, from), 3);
    put_time(sheet, one->observed.count ? from : NAN);
    put_time(sheet, number_in(one->entry, "arrival_time"));
    fputs("</tr>\n", sheet->out);
}

static void draw_series(const chart *plot, series rows, const char *style)
{
    pen line = pen_down(plot, style);
    for (size_t k = 0; k < rows.count; k++) {
        pen_to(&line, rows.rows[k].time, rows.rows[k].level);
    }
    pen_up(&line);
}

static const char *field_words(const json_t *entry, const char *key)
{
    return text_in(entry, key) ? text_in(entry, key) : "";
}

static void put_plot(const report *sheet, const gauge *one)
{
    const char *name = text_in(one->entry, "name");
    const extremes model = extremes_of(one->model, 0, one->end);
    const extremes observed = extremes_of(one->observed, 0, one->end);
    const time_unit unit = time_unit_for(one->end);
    const bool dated = !isnan(sheet->origin);
    const chart plot = {
        sheet->out,
        {0, fmax(one->end, 1e-6),
         dated ? shoal_instance_format(sheet->self, "UTC, from %s", page_date(sheet->origin, DATE_FULL).text)
               : shoal_instance_format(sheet->self, "time (%s)", unit.name),
         unit.seconds, sheet->origin, .dated = dated},
        scale_around(fmin(model.least, observed.least), fmax(model.peak.level, observed.peak.level),
                     shoal_instance_format(sheet->self, "%s (%s)", field_words(one->entry, "quantity"),
                                           field_words(one->entry, "unit")),
                     1),
        WIDTH,
        HEIGHT};
    if (isnan(model.least) && isnan(observed.least)) {
        return;
    }
    fputs("<figure><h3>", sheet->out);
    page_text(sheet->out, text_in(one->entry, "text"));
    fputs("</h3>", sheet->out);
    chart_begin(&plot, name, true);
    if (one->observed.count) {
        draw_series(&plot, one->observed, "observed");
        chart_key(&plot, 0, "model", "model");
        chart_key(&plot, 1, "observed", "observed");
    }
    draw_series(&plot, one->model, "model");
    chart_end(&plot);
    fputs("</figure>\n", sheet->out);
}

/* The part of a netCDF file of stations that was last read. */
typedef struct {
    const char *file;
    shoal_timeseries_block block;
} shelf;

static void shelf_clear(shelf *held)
{
    free(held->block.times);
    free(held->block.values);
    *held = (shelf){0};
}

/* A file's stations follow each other in run.json, in its order. */
static int place_in_file(const json_t *stations, size_t index)
{
    const json_t *file = json_object_get(json_array_get(stations, index), "file");
    size_t first = index;
    while (first > 0 && json_equal(json_object_get(json_array_get(stations, first - 1), "file"), file)) {
        first--;
    }
    return (int)(index - first);
}

static shoal_status read_model(const report *sheet, shelf *held, size_t index, series *into)
{
    const json_t *stations = json_object_get(sheet->run, "stations");
    const char *file = text_in(json_array_get(stations, index), "file");
    const char *path = report_path(sheet, file);
    const char *suffix = path ? strrchr(path, '.') : NULL;
    if (!suffix || strcmp(suffix, ".nc") != 0) {
        return read_series(path, into) ? SHOAL_OK : shoal_fail(sheet->self, "out of memory");
    }
    const int column = place_in_file(stations, index);
    const shoal_timeseries_block *block = &held->block;
    if (!held->file || strcmp(held->file, file) != 0 || column < block->first ||
        column >= block->first + block->count) {
        shelf_clear(held);
        held->file = file;
        SHOAL_TRY(shoal_timeseries_read(sheet->self, path, column, &held->block));
    }
    into->rows = calloc((size_t)block->rows + 1, sizeof *into->rows);
    for (int64_t k = 0; into->rows && k < block->rows; k++) {
        into->rows[into->count++] = (sample){block->times[k], block->values[k * block->count + column - block->first]};
    }
    return into->rows ? SHOAL_OK : shoal_fail(sheet->self, "out of memory");
}

static shoal_status show(const report *sheet, shelf *held, size_t index,
                         void (*put)(const report *sheet, const gauge *one))
{
    gauge one = {.entry = json_array_get(json_object_get(sheet->run, "stations"), index)};
    shoal_status status = read_model(sheet, held, index, &one.model);
    if (status == SHOAL_OK && !read_series(report_path(sheet, text_in(one.entry, "observed")), &one.observed)) {
        status = shoal_fail(sheet->self, "out of memory");
    }
    one.end = one.model.count ? one.model.rows[one.model.count - 1].time : 0;
    if (status == SHOAL_OK) {
        put(sheet, &one);
    }
    free(one.model.rows);
    free(one.observed.rows);
    return status;
}

shoal_status report_peak(const report *sheet, size_t station, sample *peak)
{
    gauge one = {.entry = json_array_get(json_object_get(sheet->run, "stations"), station), .end = INFINITY};
    shelf held = {0};
    const shoal_status status =
        has_final_peak(sheet, one.entry) ? SHOAL_OK : read_model(sheet, &held, station, &one.model);
    *peak = peak_of(sheet, &one);
    free(one.model.rows);
    shelf_clear(&held);
    return status;
}

static void put_headings(const report *sheet, const char *unit)
{
    static const char *const columns[] = {"Peak", "at", "Observed peak", "at", "RMS error", "from", "Arrival"};
    static const bool is_time[] = {false, true, false, true, false, true, true};
    const char *units[] = {unit, isnan(sheet->origin) ? "s" : "UTC"};
    fputs("<tr><th>Station</th>", sheet->out);
    for (size_t k = 0; k < sizeof columns / sizeof *columns; k++) {
        fprintf(sheet->out, "<th>%s (", columns[k]);
        page_text(sheet->out, units[is_time[k]]);
        fputs(")</th>", sheet->out);
    }
    fputs("</tr>\n", sheet->out);
}

static shoal_status put_all(const report *sheet, shelf *held)
{
    const json_t *stations = json_object_get(sheet->run, "stations");
    const size_t count = json_array_size(stations);
    if (count == 0) {
        return SHOAL_OK;
    }
    fputs("<h2>Stations</h2>\n<table>", sheet->out);
    const char *unit = NULL;
    for (size_t k = 0; k < count && k < MOST_LISTED; k++) {
        const char *own = field_words(json_array_get(stations, k), "unit");
        if (!unit || strcmp(unit, own) != 0) { /* as where current meters follow tide gauges */
            unit = own;
            put_headings(sheet, unit);
        }
        SHOAL_TRY(show(sheet, held, k, put_row));
    }
    bool compared = false;
    for (size_t k = 0; k < count; k++) {
        compared |= text_in(json_array_get(stations, k), "observed") != NULL;
    }
    fputs("</table><p class='note'>", sheet->out);
    if (json_object_get(json_array_get(stations, 0), "peak")) {
        fputs("The peak is taken at every step, so it may lie above the rows that are drawn. ", sheet->out);
    }
    fputs(!compared ? ""
                    : "A record is compared from its setting <i>from</i>, or else from half the time that "
                      "the model's wave takes to arrive, which leaves out the earthquake's shaking.",
          sheet->out);
    if (count > MOST_PLOTS) {
        fprintf(sheet->out, " Of %zu stations, at most %d are listed and %d drawn, those with records first.", count,
                MOST_LISTED, MOST_PLOTS);
    }
    fputs("</p>\n", sheet->out);
    int plots = 0;
    for (size_t k = 0; k < 2 * count && plots < MOST_PLOTS; k++) {
        const json_t *entry = json_array_get(stations, k % count);
        if ((text_in(entry, "observed") != NULL) == (k < count)) {
            SHOAL_TRY(show(sheet, held, k % count, put_plot));
            plots++;
        }
    }
    return SHOAL_OK;
}

shoal_status report_gauges(const report *sheet)
{
    shelf held = {0};
    const shoal_status status = put_all(sheet, &held);
    shelf_clear(&held);
    return status;
}

static void list_sections(const report *sheet, const json_t *sections)
{
    fprintf(sheet->out,
            "<h2>Cross-sections</h2>\n<table><tr><th>Section</th><th>Peak (m³/s)</th><th>at (%s)</th>"
            "<th>Volume (m³)</th></tr>\n",
            isnan(sheet->origin) ? "s" : "UTC");
    for (size_t k = 0; k < json_array_size(sections) && k < MOST_LISTED; k++) {
        const json_t *entry = json_array_get(sections, k);
        fputs("<tr><td>", sheet->out);
        page_text(sheet->out, text_in(entry, "name"));
        fputs("</td>", sheet->out);
        put_cell(sheet->out, number_in(entry, "peak"), 5);
        put_time(sheet, number_in(entry, "peak_time"));
        put_cell(sheet->out, number_in(entry, "volume"), 5);
        fputs("</tr>\n", sheet->out);
    }
    fputs("</table><p class='note'>A discharge is positive to the left of its line, as seen from the line's start, "
          "which has the name on the maps. The peak is the greatest in either direction.",
          sheet->out);
    if (json_array_size(sections) > MOST_PLOTS) {
        fprintf(sheet->out, " The first %d are drawn.", MOST_PLOTS);
    }
    fputs("</p>\n", sheet->out);
}

shoal_status report_sections(const report *sheet)
{
    const json_t *sections = json_object_get(sheet->run, "sections");
    if (json_array_size(sections) > 0) {
        list_sections(sheet, sections);
    }
    for (size_t k = 0; k < json_array_size(sections) && k < MOST_PLOTS; k++) {
        gauge one = {.entry = json_array_get(sections, k)};
        const bool room = read_series(report_path(sheet, text_in(one.entry, "file")), &one.model);
        if (room && one.model.count) {
            one.end = one.model.rows[one.model.count - 1].time;
            put_plot(sheet, &one);
        }
        free(one.model.rows);
        SHOAL_TRY(room ? SHOAL_OK : shoal_fail(sheet->self, "out of memory"));
    }
    return SHOAL_OK;
}

void report_links(const report *sheet)
{
    const json_t *links = json_object_get(sheet->run, "links");
    if (json_array_size(links) == 0) {
        return;
    }
    fprintf(sheet->out,
            "<h2>Structures</h2>\n<table><tr><th>Name</th><th>Kind</th><th>Opened (%s)</th><th>Open for (s)</th>"
            "<th>Peak (m³/s)</th><th>Volume (m³)</th><th>Back (m³)</th></tr>\n",
            isnan(sheet->origin) ? "s" : "UTC");
    for (size_t k = 0; k < json_array_size(links) && k < MOST_LISTED; k++) {
        const json_t *link = json_array_get(links, k);
        fputs("<tr><td>", sheet->out);
        page_text(sheet->out, text_in(link, "name"));
        fputs("</td><td>", sheet->out);
        page_text(sheet->out, text_in(link, "structure"));
        fputs("</td>", sheet->out);
        put_time(sheet, number_in(link, "opened"));
        put_cell(sheet->out, number_in(link, "seconds_open"), 7);
        put_cell(sheet->out, number_in(link, "peak_discharge"), 5);
        put_cell(sheet->out, number_in(link, "volume"), 5);
        put_cell(sheet->out, number_in(link, "volume_back"), 5);
        fputs("</tr>\n", sheet->out);
    }
    fputs("</table><p class='note'>On the maps these are yellow marks, and levees are brown lines.</p>\n", sheet->out);
}
