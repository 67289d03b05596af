#include "warp.h"

#include "input/lib/bilinear.h"

#include <math.h>
#include <stdlib.h>

/* Points are projected on a lattice of STRIDE cells, and interpolated between; the file is read for a PATCH at a time.
 * Both count from the raster's corner, so no value depends on the window asked for. */
enum { STRIDE = 8, PATCH = 128, KNOTS = PATCH / STRIDE + 1, PROBES = 33, FINEST = 4096, LARGEST_READ = 1 << 26 };

typedef struct {
    double west, east, south, north;
} box;

static double turned_towards(double longitude, double near)
{
    return longitude - 360 * round((longitude - near) / 360);
}

static double middle_of(shoal_axis axis)
{
    return (axis.origin + shoal_axis_end(axis)) / 2;
}

/* The bounds of a box's image. Longitudes are turned towards `meridian`, unless that is NaN. */
static box project_box(shoal_projector way, box from, double meridian)
{
    box to = {INFINITY, -INFINITY, INFINITY, -INFINITY};
    for (int k = 0; k < PROBES * PROBES; k++) {
        const int row = k / PROBES;
        double x = from.west + (from.east - from.west) * (k % PROBES) / (PROBES - 1);
        double y = from.south + (from.north - from.south) * row / (PROBES - 1);
        shoal_projector_apply(way, 1, &x, &y);
        x = isnan(meridian) ? x : turned_towards(x, meridian);
        to = (box){fmin(to.west, x), fmax(to.east, x), fmin(to.south, y), fmax(to.north, y)};
    }
    return to;
}

/* The cells of the grid's axis from `low` to `high` and one more, each cut into `parts`. */
static shoal_axis refine(shoal_axis axis, double low, double high, double parts)
{
    const double cells = (double)axis.cells;
    const double first = fmin(fmax(floor((low - axis.origin) / axis.spacing) - 1, 0), cells - 1);
    const double stop = fmax(fmin(ceil((high - axis.origin) / axis.spacing) + 1, cells), first + 1);
    return (shoal_axis){(int64_t)((stop - first) * parts), axis.origin + first * axis.spacing, axis.spacing / parts};
}

/* How many of the file's cells span one of the grid's, at a place; 0 if the projection moves nothing. */
static double count_parts(const warp *source, const shoal_grid *grid, double x, double y)
{
    double xs[] = {x, x + grid->x.spacing, x};
    double ys[] = {y, y, y + grid->y.spacing};
    shoal_projector_apply(source->to_file, 3, xs, ys);
    if (hypot(xs[0] - x, ys[0] - y) + fabs(xs[1] - x - grid->x.spacing) < 1e-6 * grid->x.spacing) {
        return 0;
    }
    double parts = 1;
    for (int k = 1; k < 3; k++) {
        const double across = source->degrees ? turned_towards(xs[k] - xs[0], 0) : xs[k] - xs[0];
        parts = fmax(parts, hypot(across / source->raster->x.spacing, (ys[k] - ys[0]) / source->raster->y.spacing));
    }
    return fmin(ceil(parts - 0.05), FINEST);
}

shoal_status warp_plan(shoal_instance *self, const shoal_value *file, const char *crs, bool degrees, warp *source,
                       shoal_raster *shown)
{
    const shoal_grid *grid = shoal_grid_at(self, 0);
    const shoal_raster *raster = source->raster;
    const char *target = NULL;
    shoal_projector to_grid;
    SHOAL_TRY(shoal_crs_of_grid(self, &target));
    SHOAL_TRY(shoal_projector_new(self, file, target, crs, &source->to_file));
    SHOAL_TRY(shoal_projector_new(self, file, crs, target, &to_grid));
    const double period = round(360 / raster->x.spacing);
    source->degrees = degrees;
    source->period = degrees && period <= (double)raster->x.cells ? (int64_t)period : 0;

    box shared = {grid->x.origin, shoal_axis_end(grid->x), grid->y.origin, shoal_axis_end(grid->y)};
    if (!source->period) {
        const box wanted = project_box(source->to_file, shared, degrees ? middle_of(raster->x) : NAN);
        const box held = {fmax(wanted.west, raster->x.origin), fmin(wanted.east, shoal_axis_end(raster->x)),
                          fmax(wanted.south, raster->y.origin), fmin(wanted.north, shoal_axis_end(raster->y))};
        const bool apart = held.west > held.east || held.south > held.north;
        shared = apart ? (box){shared.west, shared.west, shared.south, shared.south}
                       : project_box(to_grid, held, grid->spherical ? middle_of(grid->x) : NAN);
    }
    const double parts = count_parts(source, grid, (shared.west + shared.east) / 2, (shared.south + shared.north) / 2);
    if (parts == 0) {
        source->to_file.projection = NULL;
        return SHOAL_OK;
    }
    shown->x = refine(grid->x, shared.west, shared.east, parts);
    shown->y = refine(grid->y, shared.south, shared.north, parts);
    shown->units = grid->spherical ? SHOAL_UNITS_DEGREES : SHOAL_UNITS_LENGTH;
    shown->crs = target;
    shown->format = shoal_instance_format(
        self, "%s over x = %.8g to %.8g, y = %.8g to %.8g in cells of %.6g, projected", raster->format,
        raster->x.origin, shoal_axis_end(raster->x), raster->y.origin, shoal_axis_end(raster->y), raster->x.spacing);
    return SHOAL_OK;
}

typedef struct {
    const warp *source;
    double u[KNOTS * KNOTS], v[KNOTS * KNOTS]; /* the knots' places, in the file's cells from the first's centre */
    shoal_window held;                         /* columns count on past the seam of a global file */
    double *values;
} patch;

static void place_knots(patch *part, const shoal_raster *shown, int64_t i, int64_t j)
{
    const shoal_raster *raster = part->source->raster;
    for (int64_t k = 0; k < (int64_t)KNOTS * KNOTS; k++) {
        part->u[k] = shoal_axis_centre(shown->x, i + k % KNOTS * STRIDE);
        part->v[k] = shoal_axis_centre(shown->y, j + k / KNOTS * STRIDE);
    }
    shoal_projector_apply(part->source->to_file, KNOTS * KNOTS, part->u, part->v);
    const double meridian = turned_towards(part->u[0], middle_of(raster->x));
    for (int k = 0; k < KNOTS * KNOTS; k++) {
        const double x = !part->source->degrees ? part->u[k]
                         : part->source->period ? turned_towards(part->u[k], meridian)
                                                : turned_towards(part->u[k], middle_of(raster->x));
        part->u[k] = (x - raster->x.origin) / raster->x.spacing - 0.5;
        part->v[k] = (part->v[k] - raster->y.origin) / raster->y.spacing - 0.5;
    }
}

static double between_knots(const double *knots, int64_t i, int64_t j)
{
    const double *at = knots + j / STRIDE * KNOTS + i / STRIDE;
    const double s = (double)(i % STRIDE) / STRIDE;
    const double t = (double)(j % STRIDE) / STRIDE;
    return (1 - t) * ((1 - s) * at[0] + s * at[1]) + t * ((1 - s) * at[KNOTS] + s * at[KNOTS + 1]);
}

/* The file's cells that some of the patch's draw on. */
static shoal_window cells_under(const patch *part, shoal_window cells)
{
    const shoal_raster *raster = part->source->raster;
    box span = {INFINITY, -INFINITY, INFINITY, -INFINITY};
    for (int64_t j = cells.j / STRIDE; j <= (cells.j + cells.ny - 1) / STRIDE + 1; j++) {
        for (int64_t i = cells.i / STRIDE; i <= (cells.i + cells.nx - 1) / STRIDE + 1; i++) {
            const double u = part->u[j * KNOTS + i];
            const double v = part->v[j * KNOTS + i];
            span = (box){fmin(span.west, u), fmax(span.east, u), fmin(span.south, v), fmax(span.north, v)};
        }
    }
    const double beyond = (double)part->source->period;
    const double west = fmax(floor(span.west) - 1, -beyond);
    const double south = fmax(floor(span.south) - 1, 0);
    const double nx = fmin(span.east + 3, (double)raster->x.cells + beyond) - west;
    const double ny = fmin(span.north + 3, (double)raster->y.cells) - south;
    return nx >= 1 && ny >= 1 ? (shoal_window){(int64_t)west, (int64_t)south, (int64_t)nx, (int64_t)ny}
                              : (shoal_window){0};
}

shoal_status warp_fetch(const warp *source, int64_t frame, shoal_window window, double *values)
{
    const shoal_raster_service *format = source->format.table;
    SHOAL_TRY(format->read(source->format.provider, source->raster, frame, window, values));
    return source->lookup.apply ? source->lookup.apply(source->lookup.context, values, window.nx * window.ny)
                                : SHOAL_OK;
}

static shoal_status fetch(const patch *part, int64_t frame)
{
    const warp *source = part->source;
    const shoal_window held = part->held;
    const int64_t period = source->period;
    if (!period || (held.i >= 0 && held.i + held.nx <= period)) {
        return warp_fetch(source, frame, held, part->values);
    }
    for (int64_t j = 0; j < held.ny; j++) {
        for (int64_t i = 0, count = 0; i < held.nx; i += count) {
            const int64_t column = (held.i + i + period) % period;
            count = held.nx - i < period - column ? held.nx - i : period - column;
            SHOAL_TRY(warp_fetch(source, frame, (shoal_window){column, held.j + j, count, 1},
                                 part->values + j * held.nx + i));
        }
    }
    return SHOAL_OK;
}

static double sample(const patch *part, double u, double v)
{
    const double last_u = (double)part->source->raster->x.cells - 1;
    const double last_v = (double)part->source->raster->y.cells - 1;
    if (!(v >= -0.5 && v <= last_v + 0.5 && (part->source->period ? isfinite(u) : u >= -0.5 && u <= last_u + 0.5))) {
        return INFINITY;
    }
    u = part->source->period ? u : fmin(fmax(u, 0), last_u);
    v = fmin(fmax(v, 0), last_v);
    return interpolate(part->values, part->held, u, v, part->source->how);
}

/* `cells` count from the patch's corner. */
static shoal_status fill(shoal_instance *self, patch *part, int64_t frame, shoal_window cells, double *values,
                         int64_t stride)
{
    part->held = cells_under(part, cells);
    const int64_t count = part->held.nx * part->held.ny;
    if (count > LARGEST_READ) {
        return shoal_refuse(self, NULL, "a file is far too fine to project onto this grid; average it first");
    }
    part->values = malloc((size_t)(count + 1) * sizeof *part->values);
    const shoal_status status = !part->values ? shoal_fail(self, "out of memory")
                                : count       ? fetch(part, frame)
                                              : SHOAL_OK;
    for (int64_t j = 0; j < cells.ny && part->values && status == SHOAL_OK; j++) {
        for (int64_t i = 0; i < cells.nx; i++) {
            values[j * stride + i] = count ? sample(part, between_knots(part->u, cells.i + i, cells.j + j),
                                                    between_knots(part->v, cells.i + i, cells.j + j))
                                           : INFINITY;
        }
    }
    free(part->values);
    return status;
}

shoal_status warp_read(shoal_instance *self, const warp *source, const shoal_raster *shown, int64_t frame,
                       shoal_window window, double *values)
{
    patch part = {.source = source};
    for (int64_t j = 0; j < window.ny; j += PATCH - (window.j + j) % PATCH) {
        for (int64_t i = 0; i < window.nx; i += PATCH - (window.i + i) % PATCH) {
            const int64_t di = (window.i + i) % PATCH;
            const int64_t dj = (window.j + j) % PATCH;
            const shoal_window cells = shoal_window_part(window, i, j, PATCH - di, PATCH - dj);
            place_knots(&part, shown, cells.i - di, cells.j - dj);
            SHOAL_TRY(fill(self, &part, frame, (shoal_window){di, dj, cells.nx, cells.ny}, values + j * window.nx + i,
                           window.nx));
        }
    }
    return SHOAL_OK;
}
