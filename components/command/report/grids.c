/* Finds each grid's files, and shares the page out among the grids. */
#include "atlas.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_DRAWN = 41, MOST_MAPPED = 201 }; /* grids */

/* In bytes: what the page may have reached before the stations, and the most that a grid's figures take. */
static const double ROOM = 16e6;
static const double HARMONICS = 2e6;
static const double ANIMATION = 9e6;

/* Where a file belongs: its grid's maxima or harmonics, or of the files with frames of eta the one with the most. */
static shoal_result **place_of(report *sheet, const char *name, shoal_result **file)
{
    const shoal_result_layout *layout = shoal_result_describe(*file);
    if (!layout->nest != !sheet->nest || (layout->nest && strcmp(layout->nest, sheet->nest) != 0)) {
        return file;
    }
    const char *stem = sheet->is_ensemble ? "ensemble" : "maxima";
    if (strncmp(name, stem, strlen(stem)) == 0 && layout->frames == 0 && layout->dimensions) {
        return shoal_result_attribute(*file, NULL, "pixels") ? &sheet->fine : &sheet->maxima;
    }
    if (strncmp(name, "harmonics", strlen("harmonics")) == 0 && layout->frames == 0) {
        return &sheet->harmonics;
    }
    const bool shows = shoal_result_has(*file, "eta") || !sheet->has_water;
    return layout->frames > shoal_result_describe(sheet->frames)->frames && shows ? &sheet->frames : file;
}

static bool holds_stations(const report *sheet, const char *name)
{
    const json_t *stations = json_object_get(sheet->run, "stations");
    for (size_t k = 0; k < json_array_size(stations); k++) {
        const char *file = text_in(json_array_get(stations, k), "file");
        if (file && strcmp(file, name) == 0) {
            return true;
        }
    }
    return false;
}

static shoal_status open_result(report *sheet, const char *name)
{
    const char *path = report_path(sheet, name);
    if (!path || !strrchr(name, '.') || strcmp(strrchr(name, '.'), ".nc") != 0 ||
        (sheet->nest && !strstr(name, sheet->nest)) || holds_stations(sheet, name)) {
        return SHOAL_OK;
    }
    shoal_result *file = NULL;
    const shoal_status status = shoal_result_open(sheet->self, NULL, path, &file);
    shoal_result **slot = status == SHOAL_OK ? place_of(sheet, name, &file) : &file;
    shoal_result_close(*slot);
    *slot = file;
    return status;
}

static shoal_status open_results(report *sheet)
{
    const json_t *files = json_object_get(sheet->run, "files");
    for (size_t k = 0; k < json_array_size(files); k++) {
        SHOAL_TRY(open_result(sheet, json_string_value(json_array_get(files, k))));
    }
    return SHOAL_OK;
}

/* The highest level of floods on ground below a ceiling; NaN if there are none, or no film to tell them from. */
static shoal_status find_highest(const report *sheet, double ceiling, double *level)
{
    const shoal_result *file = sheet->fine ? sheet->fine : sheet->maxima;
    if (!file) {
        return SHOAL_OK;
    }
    cutout all = cutout_of(file, 1);
    all.floods = sieve_of(file, "eta_max", sheet->flood.film);
    all.floods.ceiling = ceiling;
    thumbnail highest = {0};
    const shoal_status status =
        all.floods.level ? thumbnail_read(sheet->self, file, "eta_max", 0, all, KEEP_GREATEST, &highest) : SHOAL_OK;
    *level = range_of(&highest, 1, NAN).greatest;
    free(highest.values);
    return status;
}

/* The levels of floods on hills would hide a surge, so the maps of levels keep to the ground that it may have reached.
 * It climbs higher over the lowland than it stood at sea. */
static shoal_status find_surge(report *sheet)
{
    double at_sea = NAN;
    sheet->surge = INFINITY;
    SHOAL_TRY(find_highest(sheet, sheet->flood.sea_level, &at_sea));
    return at_sea > sheet->flood.sea_level + sheet->flood.film ? find_highest(sheet, at_sea, &sheet->surge) : SHOAL_OK;
}

static shoal_status open_grid(report *grid, const char *nest)
{
    grid->nest = nest;
    grid->maxima = grid->fine = grid->harmonics = grid->frames = NULL;
    SHOAL_TRY(open_results(grid));
    return find_surge(grid);
}

static void close_grid(const report *grid)
{
    shoal_result_close(grid->maxima);
    shoal_result_close(grid->fine);
    shoal_result_close(grid->harmonics);
    shoal_result_close(grid->frames);
}

static shoal_status visit_grid(report grid, const char *nest, grid_visitor visit, void *context)
{
    report other = grid.other ? *grid.other : (report){0};
    shoal_status status = open_grid(&grid, nest);
    if (status == SHOAL_OK && grid.other) {
        grid.other = &other;
        status = open_grid(&other, nest);
    }
    status = status == SHOAL_OK ? visit(&grid, context) : status;
    close_grid(&grid);
    close_grid(&other);
    return status;
}

shoal_status report_each_grid(const report *sheet, size_t most, grid_visitor visit, void *context)
{
    const json_t *nests = json_object_get(sheet->run, "nests");
    const size_t count = json_array_size(nests) < most ? json_array_size(nests) + 1 : most;
    report grid = *sheet;
    for (size_t k = 0; k < count; k++) {
        const char *nest = k ? text_in(json_array_get(nests, k - 1), "name") : NULL;
        grid.grids_left = k == 0 && count > 3 ? 3 : count - k;
        SHOAL_TRY(k == 0 || nest ? visit_grid(grid, nest, visit, context) : SHOAL_OK);
    }
    return SHOAL_OK;
}

void report_span(const report *sheet)
{
    const char *span = shoal_result_attribute(sheet->maxima, NULL, "span");
    if (span) {
        atlas_warn(sheet, shoal_instance_format(sheet->self, "The maxima of the grid %s cover only the time from %s.",
                                                sheet->nest ? sheet->nest : "root", span));
    }
}

shoal_status report_map(const report *sheet, grid_visitor add)
{
    const json_t *nests = json_object_get(sheet->run, "nests");
    if (json_array_size(nests) >= MOST_MAPPED) {
        atlas_warn(sheet, shoal_instance_format(sheet->self, "The map has only the first %d nests.", MOST_MAPPED - 1));
    }
    for (const char **caveat = flood_caveats(sheet->self, sheet->run); *caveat; caveat++) {
        atlas_warn(sheet, shoal_instance_format(sheet->self, "%s.", *caveat));
    }
    SHOAL_TRY(report_each_grid(sheet, MOST_MAPPED, add, NULL));
    atlas_put_warnings(sheet);
    return atlas_put(sheet);
}

/* It may take its part of the room that is left. */
static shoal_status show_grid(const report *grid, void *unused)
{
    (void)unused;
    report sheet = *grid;
    const bool has_frames = shoal_result_describe(sheet.frames)->frames > 0;
    const double room = (ROOM - (double)ftell(sheet.out)) / (double)sheet.grids_left;
    sheet.share = fmax(fmin(room / (1 + (sheet.harmonics ? HARMONICS : 0) + (has_frames ? ANIMATION : 0)), 1), 0.002);
    if (sheet.nest && !has_frames && !sheet.harmonics) {
        return SHOAL_OK;
    }
    if (sheet.nest) {
        fputs("<details class='fold'><summary>The nest ", sheet.out);
        page_text(sheet.out, sheet.nest);
        fputs("</summary>\n", sheet.out);
    }
    SHOAL_TRY(report_cotidal_maps(&sheet));
    SHOAL_TRY(report_animation(&sheet));
    fputs(sheet.nest ? "</details>\n" : "", sheet.out);
    return SHOAL_OK;
}

shoal_status report_grids(const report *sheet)
{
    return report_each_grid(sheet, MOST_DRAWN, show_grid, NULL);
}
