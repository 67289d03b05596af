#include "remesh.h"

#include "input/lib/bilinear.h"

#include <shoal/kit/crs.h>
#include <stdlib.h>
#include <string.h>

/* A file's cell spans PARTS of those shown, unless these would then be more than MOST_CELLS, or than MOST_PER_POINT for
 * each of its own. */
enum { PARTS = 3, MOST_PER_POINT = 64, MOST_CELLS = 100000000, PROBES = 256, PATCH = 256 };
static const double DEGREE = M_PI / 180;
static const double EARTH_RADIUS = 6371000;

/* In the grid's coordinates. */
typedef struct {
    double low[2], high[2];
    double finest[2]; /* the least size of a cell, among those near the grid */
} outline;

static double distance(direction a, direction b)
{
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) + (a.z - b.z) * (a.z - b.z));
}

static void add_point(const shoal_grid *grid, const mesh *cells, int64_t i, int64_t j, const double place[2],
                      outline *all)
{
    const direction *point = cells->points + j * cells->nx + i;
    const double across = distance(*point, point[i ? -1 : 1]);
    const double up = distance(*point, point[j ? -cells->nx : cells->nx]);
    const double scales[] = {grid->spherical ? 1 / DEGREE / fmax(cos(place[1] * DEGREE), 1e-3) : EARTH_RADIUS,
                             grid->spherical ? 1 / DEGREE : EARTH_RADIUS};
    const shoal_axis axes[] = {grid->x, grid->y};
    const double margin = (across + up) * ceil((double)(cells->nx > cells->ny ? cells->nx : cells->ny) / PROBES);
    for (int k = 0; k < 2; k++) {
        if (!(place[k] + margin * scales[k] > axes[k].origin &&
              place[k] - margin * scales[k] < shoal_axis_end(axes[k]))) {
            return;
        }
    }
    for (int k = 0; k < 2 && across > 0 && up > 0; k++) {
        all->low[k] = fmin(all->low[k], fmax(place[k] - margin * scales[k], axes[k].origin));
        all->high[k] = fmax(all->high[k], fmin(place[k] + margin * scales[k], shoal_axis_end(axes[k])));
        all->finest[k] = fmin(all->finest[k], fmin(across, up) * scales[k]);
    }
}

static outline outline_of(const shoal_grid *grid, const mesh *cells, const shoal_raster_notes *notes,
                          shoal_projector to_grid)
{
    outline all = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}, {INFINITY, INFINITY}};
    const int64_t columns = cells->nx < PROBES ? cells->nx : PROBES;
    const int64_t rows = cells->ny < PROBES ? cells->ny : PROBES;
    for (int64_t k = 0; k < columns * rows; k++) {
        const int64_t i = k % columns * (cells->nx - 1) / (columns - 1);
        const int64_t j = k / columns * (cells->ny - 1) / (rows - 1);
        double place[] = {notes->longitudes[j * cells->nx + i], notes->latitudes[j * cells->nx + i]};
        shoal_projector_apply(to_grid, 1, &place[0], &place[1]);
        place[0] -= shoal_longitude_shift(grid, place[0]);
        add_point(grid, cells, i, j, place, &all);
    }
    return all;
}

/* The outer cells have their centres on the outline. */
static void lay_axes(const shoal_grid *grid, outline all, remesh *plan)
{
    shoal_axis *axes[] = {&plan->x, &plan->y};
    double steps[2];
    plan->x = (shoal_axis){1, grid->x.origin, grid->x.spacing};
    plan->y = (shoal_axis){1, grid->y.origin, grid->y.spacing};
    if (!(all.low[0] < all.high[0] && all.low[1] < all.high[1])) {
        return;
    }
    for (int k = 0; k < 2; k++) {
        steps[k] = ceil(PARTS * (all.high[k] - all.low[k]) / all.finest[k]);
    }
    const double most = fmin(MOST_PER_POINT * (double)(plan->grid.nx * plan->grid.ny), MOST_CELLS);
    const double thinning = fmax(sqrt(steps[0] * steps[1] / most), 1);
    for (int k = 0; k < 2; k++) {
        const double count = fmin(ceil(steps[k] / thinning), most);
        const double spacing = (all.high[k] - all.low[k]) / count;
        *axes[k] = (shoal_axis){(int64_t)count + 1, all.low[k] - spacing / 2, spacing};
    }
}

static void place_cells(remesh *plan, shoal_projector to_degrees)
{
    mesh_place place = {0};
    for (int64_t k = 0; k < plan->x.cells * plan->y.cells; k++) {
        double x = shoal_axis_centre(plan->x, k % plan->x.cells);
        double y = shoal_axis_centre(plan->y, k / plan->x.cells);
        shoal_projector_apply(to_degrees, 1, &x, &y);
        place = mesh_locate(&plan->grid, x, y, place);
        plan->places[k][0] = place.inside ? (float)fmin(fmax(place.u, 0), (double)plan->grid.nx - 1) : NAN;
        plan->places[k][1] = place.inside ? (float)fmin(fmax(place.v, 0), (double)plan->grid.ny - 1) : NAN;
    }
}

static shoal_status make_plan(shoal_instance *self, const shoal_value *file, const shoal_raster_notes *notes,
                              remesh *plan)
{
    const shoal_grid *grid = shoal_grid_at(self, 0);
    const int64_t count = plan->grid.nx * plan->grid.ny;
    shoal_projector to_grid;
    shoal_projector to_degrees;
    SHOAL_TRY(shoal_projector_from_degrees(self, file, &to_grid));
    SHOAL_TRY(shoal_projector_to_degrees(self, &to_degrees));
    plan->grid.points = calloc((size_t)count, sizeof *plan->grid.points);
    if (!plan->grid.points) {
        return shoal_fail(self, "out of memory");
    }
    for (int64_t k = 0; k < count; k++) {
        plan->grid.points[k] = direction_of(notes->longitudes[k], notes->latitudes[k]);
    }
    lay_axes(grid, outline_of(grid, &plan->grid, notes, to_grid), plan);
    plan->places = malloc((size_t)(plan->x.cells * plan->y.cells) * sizeof *plan->places);
    if (!plan->places) {
        return shoal_fail(self, "out of memory");
    }
    place_cells(plan, to_degrees);
    return SHOAL_OK;
}

static uint64_t hash_of(uint64_t hash, const double *values, int64_t count)
{
    for (int64_t k = 0; k < count; k++) {
        uint64_t bits = 0;
        memcpy(&bits, &values[k], sizeof bits);
        hash = (hash ^ bits ^ hash >> 29) * 0x9e3779b97f4a7c15U;
    }
    return hash;
}

shoal_status remesh_plan(shoal_instance *self, const shoal_value *file, const shoal_raster_notes *notes, remesh **known,
                         const remesh **plan, shoal_raster *shown)
{
    const mesh cells = {shown->x.cells, shown->y.cells, NULL};
    const int64_t count = cells.nx * cells.ny;
    if (cells.nx < 2 || cells.ny < 2) {
        return shoal_refuse(self, file, "%s has a curvilinear grid of one row or less; give a wider file",
                            shoal_value_text(file, NULL));
    }
    const uint64_t key = hash_of(hash_of((uint64_t)cells.nx, notes->longitudes, count), notes->latitudes, count);
    remesh *found = *known;
    while (found && !(found->key == key && found->places)) {
        found = found->next;
    }
    if (!found) {
        found = shoal_instance_allocate(self, 1, sizeof *found);
        *found = (remesh){.grid = cells, .key = key, .next = *known};
        *known = found;
        SHOAL_TRY(make_plan(self, file, notes, found));
    }
    *plan = found;
    shown->format = shoal_instance_format(self, "%s on a curvilinear grid of %lld x %lld points, interpolated",
                                          shown->format, (long long)cells.nx, (long long)cells.ny);
    shown->x = found->x;
    shown->y = found->y;
    shown->units = shoal_grid_at(self, 0)->spherical ? SHOAL_UNITS_DEGREES : SHOAL_UNITS_LENGTH;
    return shoal_crs_of_grid(self, &shown->crs);
}

/* The file's points that some of the shown cells draw on. */
static shoal_window points_under(const remesh *plan, shoal_window cells)
{
    float low[] = {INFINITY, INFINITY};
    float high[] = {-INFINITY, -INFINITY};
    for (int64_t j = cells.j; j < cells.j + cells.ny; j++) {
        for (int64_t i = cells.i; i < cells.i + cells.nx; i++) {
            const float *place = plan->places[j * plan->x.cells + i];
            for (int k = 0; k < 2; k++) {
                low[k] = place[k] < low[k] ? place[k] : low[k];
                high[k] = place[k] > high[k] ? place[k] : high[k];
            }
        }
    }
    return low[0] > high[0]
               ? (shoal_window){0}
               : (shoal_window){(int64_t)low[0], (int64_t)low[1], (int64_t)ceilf(high[0]) - (int64_t)low[0] + 1,
                                (int64_t)ceilf(high[1]) - (int64_t)low[1] + 1};
}

static shoal_status read_patch(shoal_instance *self, const remesh *plan, const warp *source, int64_t frame,
                               shoal_window cells, double *values, int64_t stride)
{
    const shoal_window held = points_under(plan, cells);
    double *points = calloc((size_t)(held.nx * held.ny + 1), sizeof *points);
    if (!points) {
        return shoal_fail(self, "out of memory");
    }
    const shoal_status status = held.nx ? warp_fetch(source, frame, held, points) : SHOAL_OK;
    for (int64_t j = 0; j < cells.ny && status == SHOAL_OK; j++) {
        for (int64_t i = 0; i < cells.nx; i++) {
            const float *place = plan->places[(cells.j + j) * plan->x.cells + cells.i + i];
            values[j * stride + i] =
                isnan(place[0]) ? INFINITY : interpolate(points, held, place[0], place[1], source->how);
        }
    }
    free(points);
    return status;
}

shoal_status remesh_read(shoal_instance *self, const remesh *plan, const warp *source, int64_t frame,
                         shoal_window window, double *values)
{
    for (int64_t j = 0; j < window.ny; j += PATCH) {
        for (int64_t i = 0; i < window.nx; i += PATCH) {
            SHOAL_TRY(read_patch(self, plan, source, frame, shoal_window_part(window, i, j, PATCH, PATCH),
                                 values + j * window.nx + i, window.nx));
        }
    }
    return SHOAL_OK;
}

void remesh_free_all(remesh *first)
{
    for (; first; first = first->next) {
        free(first->grid.points);
        free(first->places);
    }
}
