/* The first screen's answers: where it floods, how deep, when, and how fast the water runs. */
#include "lib/earth.h"
#include "survey.h"

#include <string.h>

enum { NEAR_CELLS = 100, FARTHEST = 30000 }; /* m: a station further off does not tell where a place is */

static const double LAST_MOMENTS = 0.99; /* of the run's time */

static page_label label_length(double metres)
{
    page_label label;
    snprintf(label.text, sizeof label.text, "%.*g\u00a0%s", metres < 9500 && metres >= 999.5 ? 2 : 3,
             metres < 999.5 ? metres : metres / 1000, metres < 999.5 ? "m" : "km");
    return label;
}

page_label label_area(const survey *found, double area)
{
    const double kilo = found->is_line ? 1e3 : 1e6;
    const double number = area < kilo / 10 ? area : area / kilo;
    page_label label;
    snprintf(label.text, sizeof label.text, number < 100 ? "%.3g %sm%s" : "%.0f %sm%s", number,
             area < kilo / 10 ? "" : "k", found->is_line ? "" : "²");
    return label;
}

static void put_nearest_station(const report *sheet, const survey *found, extreme at)
{
    const json_t *stations = json_object_get(sheet->run, "stations");
    const char *name = NULL;
    double least = fmin(NEAR_CELLS * at.cell, FARTHEST);
    for (size_t k = 0; k < json_array_size(stations); k++) {
        const json_t *station = json_array_get(stations, k);
        const double east = number_in(station, "x") - at.x;
        const double north = found->is_line ? 0 : number_in(station, "y") - at.y;
        const double distance = found->spherical
                                    ? EARTH_DEGREE * hypot(remainder(east, 360) * cos(at.y * M_PI / 180), north)
                                    : hypot(east, north);
        if (distance < least) {
            least = distance;
            name = text_in(station, "name");
        }
    }
    if (name) {
        fprintf(sheet->out, ", %s from ", label_length(least).text);
        page_text(sheet->out, name);
    }
}

/* The map goes there when it is clicked. */
static void put_place(const report *sheet, const survey *found, extreme at, const char *button)
{
    FILE *out = sheet->out;
    if (found->is_line) {
        fprintf(out, "x = %.7g m", at.x);
    } else {
        fprintf(out, "<a href='#atlas' data-x='%.12g' data-y='%.12g' data-layer='%s'>", at.x, at.y, button);
        if (found->spherical) {
            const int digits = at.is_coarse ? 2 : 4;
            fprintf(out, "%.*f°%c %.*f°%c</a>", digits, fabs(at.y), at.y < 0 ? 'S' : 'N', digits,
                    fabs(remainder(at.x, 360)), remainder(at.x, 360) < 0 ? 'W' : 'E');
        } else {
            fprintf(out, "x = %.8g, y = %.8g</a>", at.x, at.y);
        }
    }
    put_nearest_station(sheet, found, at);
}

/* Leaves the card open for its remarks. */
static void begin_card(const report *sheet, const char *title, const char *answer)
{
    fprintf(sheet->out, "<div><h2>%s</h2><b>%s</b><p>", title, answer);
}

static void put_card(const report *sheet, const survey *found, const char *title, extreme at, const char *unit,
                     const char *button)
{
    begin_card(sheet, title, shoal_instance_format(sheet->self, "%s %s", page_figure(at.value).text, unit));
    fputs("At ", sheet->out);
    put_place(sheet, found, at, button);
    fputc('.', sheet->out);
    if (at.is_coarse) {
        fprintf(sheet->out, " On cells of %s: a shore may see much more.", label_length(at.cell).text);
    }
    fputs("</p></div>\n", sheet->out);
}

static const char *proviso(const report *sheet)
{
    return is_partial(sheet) ? " so far" : "";
}

static void begin_unknown_card(const report *sheet, const char *title)
{
    begin_card(sheet, title, "Unknown");
    fputs("Too little of the results is complete to tell.", sheet->out);
}

static void begin_dry_card(const report *sheet, const survey *found)
{
    if (found->unknown_area > 0 && found->dry_area == 0) {
        begin_card(sheet, "Land flooded", "Not computed");
        fputs(sheet->flood.shore_is_wall || sheet->flood.root_has_wall ? "This run takes the shore for a wall." : "",
              sheet->out);
        return;
    }
    const bool is_whole = !found->has_coarse_land && found->unknown_area == 0;
    begin_card(sheet, "Land flooded", !is_whole ? "None found" : is_partial(sheet) ? "None so far" : "None");
    fprintf(sheet->out, "No land was flooded%s%s.",
            found->has_coarse_land ? " on the fine grids"
            : is_whole             ? ""
                                   : " where it was computed",
            proviso(sheet));
    fputs(sheet->is_ensemble || is_partial(sheet) ? "" : " Water may come after the run's end.", sheet->out);
}

static void put_area(const report *sheet, const survey *found)
{
    FILE *out = sheet->out;
    if (isnan(found->finest)) {
        begin_card(sheet, "Land flooded", "Not recorded");
        fputs("It needs flood_depth in maxima.fields.", out);
    } else if (!found->has_floods) {
        begin_card(sheet, "Land flooded", "Not resolved");
        fprintf(out, "Cells of %s cannot show what floods. That needs a nest with cells of %d m or much less.",
                label_length(found->finest).text, COARSE_PIXEL);
    } else if (found->flooded_grids) {
        begin_card(sheet, "Land flooded", label_area(found, found->all.area).text);
        fprintf(out, "Of land that started dry%s.", sheet->is_ensemble ? ", by any member" : proviso(sheet));
    } else if (found->is_incomplete) {
        begin_unknown_card(sheet, "Land flooded");
    } else {
        begin_dry_card(sheet, found);
    }
    if (found->has_floods && !isnan(found->coarse_cell)) {
        fprintf(out, " Water also reached land on cells of %s or more, too wide to count.",
                label_length(found->coarse_cell).text);
    }
    if (found->unknown_area > 0) {
        fprintf(out, " Nothing is known of %s.", label_area(found, found->unknown_area).text);
    }
    if (found->has_floods) {
        report_sieve(sheet, report_hills(sheet, NULL));
    }
    fputs("</p></div>\n", out);
}

static void put_arrival(const report *sheet, const survey *found)
{
    const json_t *stations = json_object_get(sheet->run, "stations");
    const json_t *first = NULL;
    for (size_t k = 0; k < json_array_size(stations); k++) {
        const json_t *station = json_array_get(stations, k);
        if (report_arrival(sheet, station) < (first ? report_arrival(sheet, first) : INFINITY)) {
            first = station;
        }
    }
    const extreme on_land = found->all.arrival;
    if (!isnan(on_land.value)) {
        begin_card(sheet, "First on land", report_clock(sheet, on_land.value).text);
        fputs("At ", sheet->out);
        put_place(sheet, found, on_land, "Arrival");
        fprintf(sheet->out, ".%s</p></div>\n",
                found->has_pixels ? " Land in cells that started partly wet may flood sooner." : "");
    } else if (first) {
        begin_card(sheet, "First arrival", report_clock(sheet, report_arrival(sheet, first)).text);
        fputs("At ", sheet->out);
        page_text(sheet->out, text_in(first, "name"));
        fputs(", the first of the places listed. Other coasts may be reached sooner.</p></div>\n", sheet->out);
    }
}

/* A run that has not finished has a graver warning. */
static void warn_of_rise(const report *sheet, const survey *found)
{
    if (!is_partial(sheet) && found->last_peak.value >= LAST_MOMENTS * number_in(sheet->run, "time")) {
        fputs("<p class='warning'><b>Water was still rising on land when the run ended</b>, as at ", sheet->out);
        put_place(sheet, found, found->last_peak, "Depth");
        fputs(". The flood may grow beyond these figures; a later time.end will tell.</p>\n", sheet->out);
    }
}

static void put_findings(const report *sheet, const survey *found)
{
    if (!found->has_maxima) {
        return;
    }
    warn_of_rise(sheet, found);
    if (sheet->is_ensemble || found->is_incomplete) {
        fprintf(sheet->out, "<p class='note'>%s%s:</p>",
                sheet->is_ensemble ? "The worst of any member, however rare" : "Only where the results are complete",
                sheet->is_ensemble && found->is_incomplete ? ", and only where all computed it" : "");
    }
    fputs("<div class='findings'>\n", sheet->out);
    put_area(sheet, found);
    if (found->flooded_grids) {
        put_card(sheet, found, "Deepest on land", found->all.depth, "m", "Depth");
    }
    put_arrival(sheet, found);
    if (!isnan(found->height.value)) {
        put_card(sheet, found, "Highest water", found->height, "m", "Height");
    } else if (found->is_incomplete) {
        begin_unknown_card(sheet, "Highest water");
        fputs("</p></div>\n", sheet->out);
    } else if (found->has_levels) {
        begin_card(sheet, "Highest water", "None");
        fprintf(sheet->out, "No cell was ever wet%s.</p></div>\n", proviso(sheet));
    }
    if (!isnan(found->speed.value)) {
        put_card(sheet, found, "Fastest current", found->speed, "m/s", "Speed");
    } else if (!found->has_speeds) {
        begin_card(sheet, "Fastest current", "Not recorded");
        fprintf(sheet->out, "%s</p></div>\n",
                sheet->is_ensemble ? "An ensemble's maps have no currents. A run of one member gives them."
                                   : "It needs speed_max in maxima.fields.");
    }
    fputs("</div>\n", sheet->out);
}

static void put_floods(const report *sheet, const survey *found)
{
    FILE *out = sheet->out;
    if (found->flooded_grids < 2) {
        return;
    }
    fputs("<h2>Where it floods</h2>\n<table><tr><th>Grid</th><th>Flooded</th><th>Deepest</th><th>From</th></tr>\n",
          out);
    for (const flooding *grid = found->grids; grid < found->grids + found->flooded_grids; grid++) {
        fprintf(out, "<tr><td><a href='#atlas' data-x='%.12g' data-y='%.12g' data-layer='Depth'>", grid->depth.x,
                grid->depth.y);
        page_text(out, grid->depth.nest ? grid->depth.nest : "outside the nests");
        fprintf(out, "</a><br><span class='note'>resolved to %s</span></td><td>%s</td><td>%s m</td><td>%s</td></tr>\n",
                label_length(grid->depth.cell).text, label_area(found, grid->area).text,
                page_figure(grid->depth.value).text, report_clock(sheet, grid->arrival.value).text);
    }
    fputs("</table><p class='note'>Each place counts once, on its finest grid.</p>\n", out);
}

shoal_status report_overview(const report *sheet, const survey *found, grid_visitor add_layers,
                             shoal_status (*put_places)(const report *sheet))
{
    put_findings(sheet, found);
    fputs("<div class='overview'><div>\n", sheet->out);
    SHOAL_TRY(report_map(sheet, add_layers));
    fputs("</div><aside>\n", sheet->out);
    SHOAL_TRY(put_places(sheet));
    put_floods(sheet, found);
    fputs("</aside></div>\n", sheet->out);
    return SHOAL_OK;
}
