/* From a vector file's coordinates to the grid's. */
#include "features/features.h"

#include <shoal/kit/crs.h>
#include <string.h>

typedef struct {
    double west, east, south, north;
} extent;

static const double FARTHEST = 1e9; /* of any coordinate */

static extent extent_of(const feature_path *paths, int64_t count)
{
    extent all = {INFINITY, -INFINITY, INFINITY, -INFINITY};
    for (const feature_path *path = paths; path < paths + count; path++) {
        for (int64_t k = 0; k < path->count; k++) {
            all = (extent){fmin(all.west, path->x[k]), fmax(all.east, path->x[k]), fmin(all.south, path->y[k]),
                           fmax(all.north, path->y[k])};
        }
    }
    return all;
}

static bool could_be_degrees(extent box)
{
    return box.west >= -720 && box.east <= 720 && box.south >= -90 && box.north <= 90;
}

static bool meets(extent box, const shoal_grid *grid)
{
    return box.west <= shoal_axis_end(grid->x) && box.east >= grid->x.origin && box.south <= shoal_axis_end(grid->y) &&
           box.north >= grid->y.origin;
}

/* Degrees that are taken for metres make a speck near the origin. */
static void warn_of_speck(const feature_file *file, extent box, const shoal_grid *grid)
{
    const double size = fmax(box.east - box.west, box.north - box.south);
    if (size > 0 && size < fmin(grid->x.spacing, (double)grid->x.cells * grid->x.spacing / 1000) &&
        grid->dimensions == 2) {
        shoal_warn(file->self, file->option,
                   "all of %s lies within %.3g m of (%.6g, %.6g); if those are degrees, set grid.crs to the grid's "
                   "projection, as in \"EPSG:32654\"",
                   file->path, size, box.west, box.south);
    }
}

/* A file that names no system is in the grid's. But RFC 7946 prescribes degrees, so on a map projection those are taken
 * if they put it on the grid, or if metres do not. */
static shoal_status guess_degrees(const feature_file *file, extent box, bool *degrees)
{
    const shoal_grid *grid = shoal_grid_at(file->self, 0);
    *degrees = grid->spherical;
    if (grid->spherical || !could_be_degrees(box)) {
        return SHOAL_OK;
    }
    if (!grid->crs && meets(box, grid)) {
        warn_of_speck(file, box, grid);
        return SHOAL_OK;
    }
    if (!grid->crs) {
        return shoal_refuse(file->self, file->option,
                            "%s lies outside the grid, at x = %.10g to %.10g and y = %.10g to %.10g; if those are "
                            "degrees, set grid.crs to the grid's projection, as in \"EPSG:32654\"; or else move it",
                            file->path, box.west, box.east, box.south, box.north);
    }
    shoal_projector way;
    SHOAL_TRY(shoal_projector_from_degrees(file->self, file->option, &way));
    double x[] = {box.west, box.east, box.east, box.west};
    double y[] = {box.south, box.south, box.north, box.north};
    shoal_projector_apply(way, 4, x, y);
    *degrees = !meets(box, grid) || meets(extent_of(&(feature_path){.count = 4, .x = x, .y = y}, 1), grid);
    return SHOAL_OK;
}

static const char *name_of(shoal_instance *self, const char *crs)
{
    const char *quote = strchr(crs, '"');
    return quote ? shoal_instance_format(self, "%.*s", (int)strcspn(quote + 1, "\""), quote + 1) : crs;
}

/* A plane without a system takes any projection in metres for its own. */
static shoal_status connect_named(const feature_file *file, shoal_crs *found, shoal_projector *way)
{
    shoal_instance *self = file->self;
    const char *target = NULL;
    shoal_service gis;
    SHOAL_TRY(shoal_crs_of_grid(self, &target));
    SHOAL_TRY(target ? shoal_crs_demand(self, file->option, "project this file", &gis)
                     : shoal_service_demand(self, "gis", 0, &gis));
    if (!gis.table) {
        return SHOAL_OK;
    }
    SHOAL_TRY(((const shoal_gis_service *)gis.table)->describe(gis.provider, file->option, file->crs, found));
    if (target) {
        return shoal_projector_new(self, file->option, file->crs, target, way);
    }
    return found->degrees || found->metres != 1
               ? shoal_refuse(self, file->option,
                              "%s is in %s, whose unit is not the grid's metre; set grid.crs to the grid's projection, "
                              "as in \"EPSG:32654\"",
                              file->path, name_of(self, file->crs))
               : SHOAL_OK;
}

/* An edge of over 270 degrees goes the short way round, but a polygon's may span the globe or circle a pole. */
static double turn_between(const feature_path *path, double from, double to)
{
    const double span = fabs(to - from);
    return span > 270 && (span != 360 || path->shape == SHOAL_LINE) ? 360 * round((to - from) / 360) : 0;
}

static void bring_near(const shoal_grid *grid, const feature_path *path)
{
    double turned = 0;
    for (int64_t k = 1; path->shape == SHOAL_POLYGON && k < path->count; k++) {
        turned += turn_between(path, path->x[k - 1], path->x[k]);
    }
    const bool circles_pole = turned != 0;
    double before = path->x[0];
    for (int64_t k = 1; !circles_pole && k < path->count; k++) {
        turned += turn_between(path, before, path->x[k]);
        before = path->x[k];
        path->x[k] -= turned;
    }
    const extent box = extent_of(path, 1);
    const double shift = shoal_longitude_shift(grid, (box.west + box.east) / 2);
    for (int64_t k = 0; k < path->count; k++) {
        path->x[k] -= shift;
    }
}

static shoal_status place_path(const feature_file *file, const feature_path *path, shoal_projector way, double height)
{
    const shoal_grid *grid = shoal_grid_at(file->self, 0);
    shoal_projector_apply(way, (int)path->count, path->x, path->y);
    for (int64_t k = 0; k < path->count; k++) {
        if (!(fabs(path->x[k]) < FARTHEST && fabs(path->y[k]) < FARTHEST)) {
            return shoal_refuse(file->self, file->option,
                                "vertex %lld of %s has no place in the grid's coordinates; correct it or the file's "
                                "system, or clip the file to the grid's region",
                                (long long)k + 1, path->label);
        }
        path->z[k] *= height != 0 ? height : 1;
    }
    path->shown->first_x = path->x[0];
    if (grid->spherical) {
        bring_near(grid, path);
    }
    return SHOAL_OK;
}

shoal_status features_place(const feature_file *file, shoal_features *features, const char **system)
{
    const extent box = extent_of(file->paths, file->path_count);
    shoal_crs found = {.degrees = file->degrees};
    shoal_projector way = {0};
    if (!file->crs) {
        SHOAL_TRY(guess_degrees(file, box, &found.degrees));
    }
    const bool is_named = file->crs && !file->degrees;
    if (is_named) {
        SHOAL_TRY(connect_named(file, &found, &way));
    }
    if (found.degrees && !could_be_degrees(box)) {
        return shoal_refuse(file->self, file->option,
                            "%s should be in longitudes and latitudes, but has x = %.10g to %.10g and y = %.10g to "
                            "%.10g; save it with its true coordinate system, and with x first",
                            file->path, box.west, box.east, box.south, box.north);
    }
    if (found.degrees && !is_named) {
        SHOAL_TRY(shoal_projector_from_degrees(file->self, file->option, &way));
    }
    for (int64_t k = 0; k < file->path_count; k++) {
        SHOAL_TRY(place_path(file, &file->paths[k], way, found.height));
    }
    features->horizontal_unit = found.degrees ? 0 : found.metres;
    features->vertical_unit = found.height;
    *system = is_named ? name_of(file->self, file->crs) : found.degrees ? "degrees" : "the grid's coordinates";
    return SHOAL_OK;
}
