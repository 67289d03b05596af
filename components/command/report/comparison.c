/* Two runs of a case, or two ensembles, side by side: their maps, settings, findings and places. */
#include "ensemble.h"
#include "map.h"
#include "survey.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_SETTINGS = 200 };

static bool is_same_axis(shoal_axis a, shoal_axis b)
{
    return a.cells == b.cells && fabs(a.origin - b.origin) < 1e-3 * a.spacing &&
           fabs(shoal_axis_end(a) - shoal_axis_end(b)) < 1e-3 * a.spacing;
}

static bool is_comparable(const report *sheet, const char *field)
{
    const grid_maps own = report_files(sheet);
    const grid_maps other = report_files(sheet->other);
    const shoal_result_layout *a = shoal_result_describe(grid_finest(&own));
    const shoal_result_layout *b = shoal_result_describe(grid_finest(&other));
    return grid_holder(&other, field) && is_same_axis(a->x, b->x) && is_same_axis(a->y, b->y);
}

/* Land that only one floods is 0 deep in the other. */
static float difference_of(float own, float other, bool is_flood)
{
    if (isinf(own) || isinf(other)) {
        return INFINITY;
    }
    return is_flood && isnan(own) != isnan(other) ? fmaxf(own, 0) - fmaxf(other, 0) : own - other;
}

shoal_status map_show_difference(const report *sheet, layer shown, counterpart taken, thumbnail *picture,
                                 const thumbnail *bed)
{
    if (!is_comparable(sheet, taken.field)) {
        atlas_warn(sheet, shoal_instance_format(sheet->self,
                                                "The other lacks maps on the same cells as the grid %s, so its "
                                                "differences are left out, or come from a coarser grid.",
                                                sheet->nest ? sheet->nest : "root"));
        return SHOAL_OK;
    }
    report other = *sheet->other;
    other.maps = sheet->maps;
    thumbnail theirs = {0};
    const bool is_flood = shown.kind == LAYER_FLOOD;
    const shoal_status status = atlas_read(&other, taken.flood, taken.field, taken.level, taken.keep, &theirs);
    for (size_t k = 0; status == SHOAL_OK && k < thumbnail_size(picture); k++) {
        picture->values[k] = difference_of(picture->values[k], theirs.values[k], is_flood);
    }
    free(theirs.values);
    SHOAL_TRY(status);
    const layer difference = {shoal_instance_format(sheet->self, "%s: difference", shown.title),
                              shown.unit,
                              is_flood ? "This less the other. Dry land counts as 0."
                                       : "This less the other, where both have a value. Land that only one floods is "
                                         "blank here; see the difference of depth.",
                              LAYER_DIFFERENCE,
                              RAMP_SIGNED,
                              shown.button && shown.kind == LAYER_LEVEL ? "Difference" : NULL,
                              shown.is_on_land};
    return map_show(sheet, difference, picture, bed);
}

static void begin_table(const report *sheet, const char *first, const char *last)
{
    fprintf(sheet->out, "<table class='pairs'><tr><th>%s</th><th>This %s</th><th>The other</th>%s</tr>\n", first,
            sheet->is_ensemble ? "ensemble" : "run", last);
}

static json_t *part_of_case(const report *sheet, const char *part)
{
    return json_object_get(json_object_get(sheet->run, "case"), part);
}

/* A file is told by its fingerprint. */
static const char *setting_of(const report *sheet, const char *key)
{
    const char *fingerprint = text_in(part_of_case(sheet, "inputs"), key);
    const char *value = text_in(part_of_case(sheet, "settings"), key);
    return fingerprint ? shoal_instance_format(sheet->self, "the file %s", fingerprint) : value ? value : "not set";
}

static void put_settings(const report *sheet)
{
    json_t *keys = json_object();
    json_object_update(keys, part_of_case(sheet, "settings"));
    json_object_update(keys, part_of_case(sheet->other, "settings"));
    const char *key = NULL;
    json_t *unused = NULL;
    int count = 0;
    json_object_foreach (keys, key, unused) {
        if (strcmp(setting_of(sheet, key), setting_of(sheet->other, key)) == 0 || count++ >= MOST_SETTINGS) {
            continue;
        }
        if (count == 1) {
            begin_table(sheet, "Setting", "");
        }
        fputs("<tr>", sheet->out);
        report_text_cell(sheet, key);
        report_text_cell(sheet, setting_of(sheet, key));
        report_text_cell(sheet, setting_of(sheet->other, key));
        fputs("</tr>\n", sheet->out);
    }
    json_decref(keys);
    fputs(count ? "</table>\n" : "<p>No setting differs that tells one case from another.</p>\n", sheet->out);
    if (count > MOST_SETTINGS) {
        fprintf(sheet->out, "<p class='note'>%d more differ.</p>\n", count - MOST_SETTINGS);
    }
}

static double area_of(const survey *found)
{
    return found->has_floods ? found->all.area / (found->is_line ? 1 : 1e6) : NAN;
}

static void put_findings(const report *sheet, const survey *own, const survey *other)
{
    report_pair(sheet, "Land flooded", area_of(own), area_of(other), own->is_line ? "m" : "km²");
    report_pair(sheet, "Deepest on land", own->all.depth.value, other->all.depth.value, "m");
    report_pair(sheet, "First on land", own->all.arrival.value, other->all.arrival.value, NULL);
    report_pair(sheet, "Highest water", own->height.value, other->height.value, "m");
    report_pair(sheet, "Fastest current", own->speed.value, other->speed.value, "m/s");
}

/* The index of the station that has the same name and quantity, or one beyond the last. */
static size_t find_station(const json_t *stations, const json_t *entry)
{
    size_t at = 0;
    while (at < json_array_size(stations) &&
           !(json_equal(json_object_get(json_array_get(stations, at), "name"), json_object_get(entry, "name")) &&
             json_equal(json_object_get(json_array_get(stations, at), "unit"), json_object_get(entry, "unit")))) {
        at++;
    }
    return at;
}

static shoal_status put_station(const report *sheet, const json_t *entry)
{
    const report *runs[] = {sheet, sheet->other};
    sample peaks[] = {{NAN, NAN}, {NAN, NAN}};
    double arrivals[2];
    for (int k = 0; k < 2; k++) {
        const json_t *stations = json_object_get(runs[k]->run, "stations");
        const size_t at = find_station(stations, entry);
        if (!sheet->is_ensemble && at < json_array_size(stations)) {
            SHOAL_TRY(report_peak(runs[k], at, &peaks[k]));
        }
        arrivals[k] = report_arrival(runs[k], json_array_get(stations, at));
    }
    const char *name = text_in(entry, "name");
    report_pair(sheet, shoal_instance_format(sheet->self, "%s: peak", name), peaks[0].level, peaks[1].level,
                text_in(entry, "unit"));
    report_pair(sheet, shoal_instance_format(sheet->self, "%s: arrival", name), arrivals[0], arrivals[1], NULL);
    return SHOAL_OK;
}

static shoal_status put_stations(const report *sheet)
{
    const json_t *own = json_object_get(sheet->run, "stations");
    const json_t *others = json_object_get(sheet->other->run, "stations");
    for (size_t k = 0; k < json_array_size(own) + json_array_size(others) && k < MOST_LISTED; k++) {
        const bool is_own = k < json_array_size(own);
        const json_t *entry = is_own ? json_array_get(own, k) : json_array_get(others, k - json_array_size(own));
        if (text_in(entry, "name") && text_in(entry, "unit") &&
            (is_own || find_station(own, entry) == json_array_size(own))) {
            SHOAL_TRY(put_station(sheet, entry));
        }
    }
    return SHOAL_OK;
}

void report_against(const report *sheet)
{
    report_heading(sheet, shoal_instance_format(sheet->self, "Against %s", strrchr(sheet->other->folder, '/') + 1));
}

shoal_status report_compare_figures(const report *sheet, const survey *found)
{
    survey others;
    SHOAL_TRY(survey_take(sheet->other, &others));
    begin_table(sheet, "Figure", "<th>This less the other</th>");
    put_findings(sheet, found, &others);
    if (sheet->is_ensemble) {
        SHOAL_TRY(report_compare_levels(sheet));
    }
    SHOAL_TRY(put_stations(sheet));
    fputs("</table>\n", sheet->out);
    return SHOAL_OK;
}

shoal_status report_compare_runs(const report *sheet, const survey *found)
{
    report other = *sheet->other;
    other.out = sheet->out;
    report_against(sheet);
    if (number_in(other.run, "time") != number_in(sheet->run, "time")) {
        fprintf(sheet->out, "<p class='warning'>This run covers %.7g s, and the other %.7g s.</p>\n",
                number_in(sheet->run, "time"), number_in(other.run, "time"));
    }
    if (json_array_size(json_object_get(other.run, "warnings")) > 0) {
        fputs("<details><summary>The other run's warnings</summary>", sheet->out);
        report_warnings(&other);
        fputs("</details>\n", sheet->out);
    }
    put_settings(sheet);
    return report_compare_figures(sheet, found);
}
