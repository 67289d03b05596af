/* The table of places, in the order in which the wave reaches them. */
#include "report.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    size_t index;
    double arrival;
} row;

static int by_arrival(const void *first, const void *second)
{
    const row *a = first;
    const row *b = second;
    return a->arrival != b->arrival ? (a->arrival > b->arrival) - (a->arrival < b->arrival)
                                    : (a->index > b->index) - (a->index < b->index);
}

double report_arrival(const report *sheet, const json_t *entry)
{
    return sheet->flood.film > 0 && !isnan(number_in(entry, "land")) ? NAN : number_in(entry, "arrival_time");
}

static shoal_status put_place(const report *sheet, size_t index)
{
    const json_t *entry = json_array_get(json_object_get(sheet->run, "stations"), index);
    FILE *out = sheet->out;
    sample peak;
    SHOAL_TRY(report_peak(sheet, index, &peak));
    fprintf(out, "<tr data-x='%.12g' data-y='%.12g'>", number_in(entry, "x"), number_in(entry, "y"));
    report_station_name(sheet, entry, peak);
    const place at = report_place(sheet, entry, peak);
    if (at == PLACE_DRY) {
        fputs("<td>–</td><td>–</td><td>–</td></tr>\n", out);
        return SHOAL_OK;
    }
    fprintf(out, "<td>%s</td><td><b>%s ", report_clock(sheet, report_arrival(sheet, entry)).text,
            page_figure(peak.level).text);
    page_text(out, isnan(peak.level) ? "" : text_in(entry, "unit"));
    fputs("</b>", out);
    const double pixel = number_in(entry, "ground");
    const double depth = peak.level - (isnan(pixel) ? number_in(entry, "land") : pixel);
    if (at == PLACE_FLOODED && depth >= 0 && !json_is_true(json_object_get(entry, "is_coarse"))) {
        fprintf(out, "<br><span class='note'>%s\u00a0m\u00a0deep</span>", page_figure(depth).text);
    }
    fprintf(out, "</td><td>%s</td></tr>\n", report_clock(sheet, peak.time).text);
    return SHOAL_OK;
}

/* Forecast points have a table of their own. */
shoal_status report_places(const report *sheet)
{
    const json_t *stations = json_object_get(sheet->run, "stations");
    row *places = shoal_instance_allocate(sheet->self, json_array_size(stations) + 1, sizeof *places);
    size_t count = 0;
    for (size_t k = 0; k < json_array_size(stations); k++) {
        if (isnan(number_in(json_array_get(stations, k), "coast_depth"))) {
            places[count++] = (row){k, fmin(report_arrival(sheet, json_array_get(stations, k)), INFINITY)};
        }
    }
    if (count == 0) {
        return SHOAL_OK;
    }
    qsort(places, count, sizeof *places, by_arrival);
    fputs(
        "<h2>Places</h2>\n<div class='places'><table><tr><th>Place</th><th>Arrival</th><th>Peak</th><th>at</th></tr>\n",
        sheet->out);
    for (size_t k = 0; k < count && k < MOST_LISTED; k++) {
        SHOAL_TRY(put_place(sheet, places[k].index));
    }
    fprintf(sheet->out,
            "</table></div><p class='note'>Levels are above the relief's datum. Arrival is the first "
            "slight change of level, or on land the first wetting.%s%s",
            sheet->flood.film > 0 ? " Land that is rained on has none." : "",
            isnan(report_start(sheet)) ? " Times count from the start, since the run has no time.start." : "");
    if (count > MOST_LISTED) {
        fprintf(sheet->out, " These are the first %d of %zu.", MOST_LISTED, count);
    }
    fputs("</p>\n", sheet->out);
    return SHOAL_OK;
}
