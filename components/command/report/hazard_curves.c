/* An ensemble's stations: a table of their levels, and their hazard curves. */
#include "chart.h"
#include "ensemble.h"

#include <string.h>

enum { MOST_PLOTS = 40, MOST_COLUMNS = 8, WIDTH = 780, HEIGHT = 240 };

typedef struct {
    const char *const *names, *const *quantities;
    int64_t count;
    int64_t points; /* of each curve */
    const double *levels, *shares, *lower, *upper, *moved_by, *unknown;
} station_list;

/* A variable of levels at the stations, with its statuses. */
typedef struct {
    const double *axis, *levels, *statuses;
    int64_t count;
} level_columns;

static level_columns columns_of(const report *sheet, int64_t stations, const char *dimension, const char *name)
{
    level_columns found = {.count = 1};
    found.axis = dimension ? shoal_result_numbers(sheet->maxima, dimension, &found.count) : NULL;
    found.levels = numbers_of(sheet, name, found.count * stations);
    found.statuses = numbers_of(sheet, shoal_instance_format(sheet->self, "%s_status", name), found.count * stations);
    found.count = !found.levels || !found.statuses ? 0 : found.count < MOST_COLUMNS ? found.count : MOST_COLUMNS;
    return found;
}

/* The members support a return period at all stations or at none. */
static bool is_supported(const level_columns *columns, int64_t stations, int64_t column)
{
    return columns->statuses[column * stations] != STATUS_UNSUPPORTED;
}

static void put_levels(FILE *out, const level_columns *columns, int64_t stations, int64_t station, const char *dry)
{
    for (int64_t k = 0; k < columns->count; k++) {
        const double level = columns->levels[k * stations + station];
        const bool is_dry = columns->statuses[k * stations + station] == STATUS_DRY;
        if (is_supported(columns, stations, k)) {
            fprintf(out, "<td>%s</td>", !isnan(level) ? page_figure(level).text : is_dry ? dry : "<b>unknown</b>");
        }
    }
}

static bool is_coast(const station_list *all, int64_t station)
{
    return strcmp(all->quantities[station], "amplitude at the coast") == 0;
}

static void put_coast_note(FILE *out, const station_list *all)
{
    for (int64_t station = 0; station < all->count; station++) {
        if (is_coast(all, station)) {
            fputs(
                "<p class='note'>A forecast point has two rows. The first is the level offshore. That <b>at the "
                "coast</b> is the amplitude above the still level by Green's law, which is good to a factor of two on "
                "an open coast.</p>\n",
                out);
            return;
        }
    }
}

static void put_table(const report *sheet, const station_list *all)
{
    FILE *out = sheet->out;
    const level_columns kinds[] = {columns_of(sheet, all->count, "percentile", "station_percentile_level"),
                                   columns_of(sheet, all->count, "return_period", "station_return_level"),
                                   columns_of(sheet, all->count, NULL, "station_worst_level")};
    fputs("<div class='places'><table class='levels'><tr><th>Highest water (m)</th>", out);
    for (int kind = 0; kind < 2; kind++) {
        for (int64_t k = 0; k < kinds[kind].count; k++) {
            if (is_supported(&kinds[kind], all->count, k)) {
                fprintf(out, "<th>%.10g%s</th>", kinds[kind].axis[k], kind ? " years" : "%");
            }
        }
    }
    fputs("<th>Worst</th><th>Earliest arrival</th></tr>\n", out);
    const json_t *entries = json_object_get(sheet->run, "stations");
    size_t listed = 0;
    for (int64_t station = 0; station < all->count && station < MOST_LISTED; station++) {
        listed += !is_coast(all, station);
        const json_t *entry = json_array_get(entries, listed - 1);
        const char *dry = json_is_true(json_object_get(entry, "is_coarse")) ? "not resolved" : "dry";
        fprintf(out, "<tr data-x='%.12g' data-y='%.12g'><td>", number_in(entry, "x"), number_in(entry, "y"));
        page_text(out, all->names[station]);
        if (all->moved_by[station] > 0) {
            fprintf(out, "<br><span class='note'>up to %.3g\u00a0km off</span>", all->moved_by[station] / 1000);
        }
        fputs("</td>", out);
        for (int kind = 0; kind < 3; kind++) {
            put_levels(out, &kinds[kind], all->count, station, dry);
        }
        fprintf(out, "<td>%s</td></tr>\n", report_clock(sheet, report_arrival(sheet, entry)).text);
    }
    fputs("</table></div>\n", out);
    put_coast_note(out, all);
}

static void put_point(const chart *plot, bool is_first, double level, double share)
{
    fprintf(plot->out, "%c%.1f %.1f", is_first ? 'M' : 'L', chart_x(plot, level),
            chart_y(plot, fmax(log10(share), plot->y.low)));
}

/* From the last level that all pass which ever do, to the last that a member with a peak passes. */
static void draw_curve(const report *sheet, const station_list *all, int64_t station)
{
    int64_t first = station * all->points;
    int64_t last = first;
    const double top = all->shares[first];
    for (int64_t k = first; k < (station + 1) * all->points; k++) {
        first = all->shares[k] == top ? k : first;
        last = all->shares[k] > all->unknown[station] * (1 + 1e-6) ? k : last;
    }
    report_heading(sheet, all->names[station]);
    if (first >= last) {
        fputs("<p>Too few members have different peaks here to make a curve.</p>\n", sheet->out);
        return;
    }
    const double ceiling = ceil(log10(all->upper[first]) - 1e-6);
    const double bottom = fmin(floor(log10(all->shares[last] / 2)), ceiling - 1);
    const chart plot = {sheet->out,
                        scale_around(all->levels[first], all->levels[last],
                                     is_coast(all, station) ? "amplitude at the coast (m)" : "level (m)", 1),
                        {bottom, ceiling, share_label(sheet), 1, .logarithmic = true},
                        WIDTH,
                        HEIGHT};
    fputs("<figure>", sheet->out);
    chart_begin(&plot, all->names[station], true);
    fputs("<path class='band' d='", sheet->out);
    for (int64_t k = first; k <= last; k++) {
        put_point(&plot, k == first, all->levels[k], all->upper[k]);
    }
    for (int64_t k = last; k >= first; k--) {
        put_point(&plot, false, all->levels[k], all->lower[k]);
    }
    fputs("Z'/><path class='model' d='", sheet->out);
    for (int64_t k = first; k <= last; k++) {
        put_point(&plot, k == first, all->levels[k], all->shares[k]);
    }
    fputs("'/>\n", sheet->out);
    chart_end(&plot);
    fputs("</figure>\n", sheet->out);
}

/* It has no names if there are no stations. */
static shoal_status read_stations(const report *sheet, station_list *all)
{
    all->names = shoal_result_texts(sheet->maxima, "station_name", &all->count);
    if (!all->names) {
        return SHOAL_OK;
    }
    int64_t quantities = 0;
    all->quantities = shoal_result_texts(sheet->maxima, "station_quantity", &quantities);
    int64_t values = 0;
    all->levels = shoal_result_numbers(sheet->maxima, "curve_level", &values);
    all->points = values / all->count;
    all->shares = numbers_of(sheet, share_name(sheet, "curve_"), values);
    all->lower = numbers_of(sheet, "curve_lower", values);
    all->upper = numbers_of(sheet, "curve_upper", values);
    all->moved_by = numbers_of(sheet, "station_moved_by", all->count);
    all->unknown = numbers_of(sheet, share_name(sheet, "station_unknown_"), all->count);
    if (quantities != all->count || !all->points || !all->shares || !all->lower || !all->upper || !all->moved_by ||
        !all->unknown) {
        return refuse_ensemble(sheet);
    }
    return SHOAL_OK;
}

shoal_status report_take_arrivals(const report *sheet)
{
    station_list all = {0};
    SHOAL_TRY(read_stations(sheet, &all));
    int64_t count = 0;
    const double *arrivals = shoal_result_numbers(sheet->maxima, "arrival_time", &count);
    const json_t *entries = json_object_get(sheet->run, "stations");
    size_t listed = 0;
    for (int64_t station = 0; station < all.count; station++) {
        double earliest = NAN;
        for (int64_t k = station; k < count && !(all.unknown[station] > 0); k += all.count) {
            earliest = fmin(earliest, arrivals[k]);
        }
        if (!is_coast(&all, station)) {
            json_object_set_new(json_array_get(entries, listed++), "arrival_time",
                                isfinite(earliest) ? json_real(earliest) : json_null());
        }
    }
    return SHOAL_OK;
}

shoal_status report_hazard_levels(const report *sheet)
{
    station_list all = {0};
    SHOAL_TRY(read_stations(sheet, &all));
    if (!all.names) {
        fputs("<p class='note'>There are no stations, so nothing shows whether the members ran long enough.</p>\n",
              sheet->out);
        return SHOAL_OK;
    }
    report_heading(sheet, "Places");
    put_table(sheet, &all);
    return SHOAL_OK;
}

/* The index of a name, or the count. */
static int64_t find_name(const station_list *all, const char *name)
{
    int64_t at = 0;
    while (at < all->count && strcmp(all->names[at], name) != 0) {
        at++;
    }
    return at;
}

/* Of a variable of levels, at a value of its axis if it has one; or NaN. */
static double level_at(const level_columns *columns, int64_t stations, int64_t station, double value)
{
    for (int64_t k = 0; station < stations && k < columns->count; k++) {
        if (!columns->axis || columns->axis[k] == value) {
            return columns->levels[k * stations + station];
        }
    }
    return NAN;
}

shoal_status report_compare_levels(const report *sheet)
{
    static const struct {
        const char *dimension, *name, *before, *after;
    } kinds[] = {{"return_period", "station_return_level", "once in ", " years"},
                 {"percentile", "station_percentile_level", "percentile ", ""},
                 {NULL, "station_worst_level", "worst", ""}};
    enum { KINDS = sizeof kinds / sizeof *kinds };
    station_list own = {0};
    station_list other = {0};
    SHOAL_TRY(read_stations(sheet, &own));
    SHOAL_TRY(read_stations(sheet->other, &other));
    level_columns ours[KINDS];
    level_columns theirs[KINDS];
    for (int kind = 0; kind < KINDS; kind++) {
        ours[kind] = columns_of(sheet, own.count, kinds[kind].dimension, kinds[kind].name);
        theirs[kind] = columns_of(sheet->other, other.count, kinds[kind].dimension, kinds[kind].name);
    }
    for (int64_t station = 0; station < own.count && station < MOST_LISTED; station++) {
        const int64_t match = find_name(&other, own.names[station]);
        for (int kind = 0; kind < KINDS; kind++) {
            for (int64_t k = 0; k < ours[kind].count; k++) {
                const double value = ours[kind].axis ? ours[kind].axis[k] : NAN;
                const char *number = isnan(value) ? "" : shoal_instance_format(sheet->self, "%.10g", value);
                report_pair(sheet,
                            shoal_instance_format(sheet->self, "%s: %s%s%s", own.names[station], kinds[kind].before,
                                                  number, kinds[kind].after),
                            ours[kind].levels[k * own.count + station],
                            level_at(&theirs[kind], other.count, match, value), "m");
            }
        }
    }
    return SHOAL_OK;
}

shoal_status report_hazard_curves(const report *sheet)
{
    station_list all = {0};
    SHOAL_TRY(read_stations(sheet, &all));
    if (!all.names) {
        return SHOAL_OK;
    }
    page_fold(sheet->out, "Hazard curves", false);
    fprintf(sheet->out,
            "<p class='note'>Each curve is the %s of a peak above the level. Its band is the 95%% confidence interval "
            "from the sampling of members, and holds no error of the model or of their rates.%s</p>\n",
            share_name(sheet, ""), all.count > MOST_PLOTS ? " hazard_curves.csv has all the stations." : "");
    report each = *sheet;
    each.nest = "";
    for (int64_t station = 0; station < all.count && station < MOST_PLOTS; station++) {
        draw_curve(&each, &all, station);
    }
    fputs("</details>\n", sheet->out);
    return SHOAL_OK;
}
