#include "writer/region.h"

#include "options/options.h"

#include <math.h>
#include <shoal/kit/crs.h>
#include <string.h>

static shoal_status check_names(shoal_instance *self, const shoal_value *names)
{
    for (int k = 0; k < shoal_value_count(names); k++) {
        const char *all = "";
        bool known = false;
        for (int g = 0; g < shoal_grid_count(self); g++) {
            known |= shoal_value_is(shoal_value_item(names, k), NULL, shoal_grid_at(self, g)->name);
            all = shoal_instance_format(self, "%s%s%s", all, g ? ", " : "", shoal_grid_at(self, g)->name);
        }
        if (!known) {
            return shoal_refuse(self, shoal_value_item(names, k), "there is no such grid; give one of %s", all);
        }
    }
    return SHOAL_OK;
}

static bool is_listed(const shoal_value *names, const shoal_grid *grid)
{
    bool listed = !names;
    for (int k = 0; k < shoal_value_count(names); k++) {
        listed |= shoal_value_is(shoal_value_item(names, k), NULL, grid->name);
    }
    return listed;
}

/* The cells that an extent touches, moved back by `shift`. They may go on to `most`, past the axis's end. */
static void clip(shoal_axis axis, const shoal_value *extent, double shift, int64_t most, int64_t *first, int64_t *count)
{
    double low = shoal_value_number(shoal_value_item(extent, 0), NULL);
    double high = shoal_value_number(shoal_value_item(extent, 1), NULL);
    low = fmin(fmax(floor((low - shift - axis.origin) / axis.spacing + 0.01), 0), (double)axis.cells);
    high = fmax(fmin(ceil((high - shift - axis.origin) / axis.spacing - 0.01), (double)most), low);
    *first = (int64_t)low;
    *count = (int64_t)(high - low);
}

/* A window of longitudes may cross the seam of a grid that spans the globe. */
static void clip_x(grid_file *file, const shoal_value *extent)
{
    const shoal_axis axis = grid_file_axis(file, 0);
    const double low = shoal_value_number(shoal_value_item(extent, 0), NULL);
    const double high = shoal_value_number(shoal_value_item(extent, 1), NULL);
    shoal_window *cells = &file->window;
    if (!file->grid->spherical || !(high - low < 360)) {
        clip(axis, file->grid->spherical ? NULL : extent, 0, axis.cells, &cells->i, &cells->nx);
    } else if (shoal_longitude_spans_globe(axis)) {
        clip(axis, extent, shoal_longitude_shift(file->grid, low + 0.01 * axis.spacing), 2 * axis.cells, &cells->i,
             &cells->nx);
        cells->nx = cells->nx < axis.cells ? cells->nx : axis.cells;
    } else {
        const double shift = shoal_longitude_shift(file->grid, (low + high) / 2);
        clip(axis, extent, shift, axis.cells, &cells->i, &cells->nx);
        if (low - shift + 360 < shoal_axis_end(file->grid->x) - 0.01 * axis.spacing ||
            high - shift - 360 > axis.origin + 0.01 * axis.spacing) {
            shoal_warn(file->self, extent,
                       "this takes in both ends of the grid %s, whose cells or blocks do not meet round the globe, so "
                       "only one is written; give each end its own writer, or leave x out",
                       file->grid->name);
        }
    }
}

/* The metres on the Earth between two of the grid's places, near each other. */
static double true_distance(shoal_projector way, double x, double y, double east, double north)
{
    static const double degree = 111195; /* m, on the mean sphere */
    double xs[] = {x, x + east};
    double ys[] = {y, y + north};
    shoal_projector_apply(way, 2, xs, ys);
    return degree * hypot(remainder(xs[1] - xs[0], 360) * cos(ys[0] * M_PI / 180), ys[1] - ys[0]);
}

/* Warns of a projection that stretches the grid, as the web's Mercator does. */
static shoal_status check_scale(shoal_instance *self, const char *wkt)
{
    static const double step = 100;
    const shoal_grid *grid = shoal_grid_at(self, 0);
    shoal_projector way = {0};
    if (!wkt || grid->spherical) {
        return SHOAL_OK;
    }
    SHOAL_TRY(shoal_projector_to_degrees(self, &way));
    const double x = (grid->x.origin + shoal_axis_end(grid->x)) / 2;
    const double y = (grid->y.origin + shoal_axis_end(grid->y)) / 2;
    const double scales[] = {true_distance(way, x, y, step, 0) / step, true_distance(way, x, y, 0, step) / step};
    const double worst = scales[fabs(scales[1] - 1) > fabs(scales[0] - 1)];
    if (fabs(worst - 1) > 0.03 && shoal_ranks_own(self) == 0) {
        shoal_warn(self, grid->crs,
                   "at the grid's middle a metre of this system is %.2f m on the ground, but is taken as true, so "
                   "slopes and travel times are off by as much; choose a local one, such as the UTM zone",
                   worst);
    }
    return SHOAL_OK;
}

shoal_status region_read(const shoal_value *options, grid_file like, const shoal_value *named_at, const char *name,
                         region *taken)
{
    shoal_instance *self = like.self;
    const shoal_value *grids = option_find(options, "grids");
    const char *suffix = strrchr(name, '.') && !strchr(strrchr(name, '.'), '/') ? strrchr(name, '.') : strchr(name, 0);
    *taken = (region){shoal_instance_allocate(self, (size_t)shoal_grid_count(self), sizeof *taken->parts), 0,
                      option_number(options, "from", 0), option_number(options, "until", INFINITY)};
    if (taken->until < taken->from) {
        return shoal_refuse(self, option_find(options, "until"), "this is before `from`; swap the two");
    }
    if (taken->from > shoal_clock_end(self)) {
        shoal_warn(self, option_find(options, "from"), "this is after time.end, so nothing is recorded; lower it");
    }
    SHOAL_TRY(check_names(self, grids));
    SHOAL_TRY(shoal_crs_of_grid(self, &like.crs));
    SHOAL_TRY(check_scale(self, like.crs));
    for (int g = 0; g < shoal_grid_count(self); g++) {
        const shoal_grid *grid = like.grid = shoal_grid_at(self, g);
        region_part *part = &taken->parts[taken->count];
        shoal_window *cells = &part->file.window;
        part->file = like;
        clip_x(&part->file, option_find(options, "x"));
        clip(grid_file_axis(&like, 1), option_find(options, "y"), 0, grid_file_axis(&like, 1).cells, &cells->j,
             &cells->ny);
        const bool has_cells = grid_file_axis(&like, 0).cells && grid_file_axis(&like, 1).cells;
        if (is_listed(grids, grid) && (!has_cells || (grids && !(cells->nx && cells->ny)))) {
            shoal_warn(self, grids, "%s no cell of the grid %s, so it gets no file; %s",
                       has_cells ? "x and y take" : "the source leaves", grid->name,
                       has_cells ? "widen them" : "make that finer");
        }
        if (is_listed(grids, grid) && cells->nx && cells->ny) {
            SHOAL_TRY(shoal_output_claim(
                self, named_at,
                g ? shoal_instance_format(self, "%.*s_%s%s", (int)(suffix - name), name, grid->name, suffix) : name,
                &part->path));
            taken->count++;
        }
    }
    return taken->count
               ? SHOAL_OK
               : shoal_refuse(self, NULL,
                              "the options take no cell of the grids; give x and y ascending edges that lie on them");
}
