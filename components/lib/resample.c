#include "lib/resample.h"

#include <math.h>
#include <stdlib.h>

enum { BLOCK_VALUES = 1 << 20 }; /* read at a time */

/* In raster cells. Coordinates stored as floats are off by this much. */
static const double SLACK = 0.01;

/* One axis of the grid, in units of the raster's cells from its edge. */
typedef struct {
    double origin, spacing;
    int64_t cells;  /* the raster's */
    int64_t period; /* its cells in 360 degrees if it spans them, else 0 */
} mapping;

/* The raster cells that one model cell draws on. Those between the first and the last weigh `inner`. */
typedef struct {
    int64_t first, last;
    double first_weight, inner, last_weight;
} stencil;

static mapping map_axis(shoal_axis model, shoal_axis raster, double shift, int64_t period)
{
    mapping map = {(model.origin - raster.origin - shift) / raster.spacing, model.spacing / raster.spacing,
                   raster.cells, period};
    const double end = map.origin + map.spacing * (double)model.cells;
    const double whole = round(map.spacing);
    if (whole >= 1 && fabs(map.origin - round(map.origin)) < SLACK &&
        fabs(end - round(map.origin) - whole * (double)model.cells) < SLACK) {
        map.origin = round(map.origin);
        map.spacing = whole;
    }
    return map;
}

static stencil stencil_of(const mapping *map, int64_t cell)
{
    const double from = map->origin + map->spacing * (double)cell;
    const double cells = (double)map->cells;
    const double low = map->period ? from : fmax(from, 0);
    const double high = map->period ? from + map->spacing : fmin(from + map->spacing, cells);
    if (high - low < 1e-6 * map->spacing) {
        return (stencil){0, -1, 0, 0, 0};
    }
    if (map->spacing >= 1 - 1e-6) {
        const double first = floor(low + 1e-7);
        const double last = fmax(ceil(high - 1e-7) - 1, first);
        return (stencil){(int64_t)first, (int64_t)last, (fmin(first + 1, high) - low) / map->spacing, 1 / map->spacing,
                         (high - last) / map->spacing};
    }
    const double covered = (high - low) / map->spacing;
    const double centre = from + 0.5 * map->spacing - 0.5;
    const double place = map->period ? centre : fmin(fmax(centre, 0), cells - 1);
    const double first = floor(place + 1e-7);
    const double past = place - first > 1e-7 ? place - first : 0;
    return (stencil){(int64_t)first, (int64_t)first + (past > 0), covered * (1 - past), 0, covered * past};
}

static double weight_of(const stencil *span, int64_t index)
{
    return index == span->first ? span->first_weight : index == span->last ? span->last_weight : span->inner;
}

/* Fills the stencils of `count` cells, and returns the one that spans them all. */
static stencil fill_stencils(const mapping *map, int64_t first, int count, stencil *spans)
{
    stencil all = {INT64_MAX, INT64_MIN, 0, 0, 0};
    for (int k = 0; k < count; k++) {
        spans[k] = stencil_of(map, first + k);
        if (spans[k].first <= spans[k].last) {
            all.first = spans[k].first < all.first ? spans[k].first : all.first;
            all.last = spans[k].last > all.last ? spans[k].last : all.last;
        }
    }
    return all;
}

/* The work on one tile. */
typedef struct {
    const raster_source *source;
    const shoal_tile *tile;
    stencil *columns, *rows;
    raster_sample *line; /* one raster row, on the tile's columns */
    raster_sample *samples;
} sampling;

/* Adds one raster row. `part` is its place, with columns counted on past the seam of a global raster. */
static void add_row(const sampling *work, shoal_window part, const double *values)
{
    const int nx = work->tile->nx;
    for (int i = 0; i < nx; i++) {
        const stencil *span = &work->columns[i];
        raster_sample sum = {0};
        for (int64_t k = span->first > part.i ? span->first : part.i; k <= span->last && k < part.i + part.nx; k++) {
            const double weight = weight_of(span, k);
            if (isfinite(values[k - part.i])) {
                sum.sum += weight * values[k - part.i];
                sum.valid += weight;
            } else {
                sum.missing += weight;
            }
        }
        work->line[i] = sum;
    }
    for (int j = 0; j < work->tile->ny; j++) {
        if (part.j < work->rows[j].first || part.j > work->rows[j].last) {
            continue;
        }
        const double weight = weight_of(&work->rows[j], part.j);
        raster_sample *out = work->samples + (ptrdiff_t)j * nx;
        for (int i = 0; i < nx; i++) {
            out[i].sum += weight * work->line[i].sum;
            out[i].valid += weight * work->line[i].valid;
            out[i].missing += weight * work->line[i].missing;
        }
    }
}

/* `first_column` is where the window starts in the file. */
static shoal_status add_window(const sampling *work, shoal_window window, int64_t first_column)
{
    const raster_source *source = work->source;
    const shoal_raster_service *reader = source->reader.table;
    const shoal_window largest = shoal_window_part(window, 0, 0, window.nx, BLOCK_VALUES / window.nx + 1);
    double *values = malloc((size_t)(largest.nx * largest.ny) * sizeof *values);
    shoal_status status = values ? SHOAL_OK : shoal_fail(source->user, "out of memory");
    for (int64_t j = 0; values && j < window.ny && status == SHOAL_OK; j += largest.ny) {
        const shoal_window block = shoal_window_part(window, 0, j, window.nx, largest.ny);
        status = reader->read(source->reader.provider, source->raster,
                              (shoal_window){first_column, block.j, block.nx, block.ny}, values);
        for (int64_t row = 0; row < block.ny && status == SHOAL_OK; row++) {
            add_row(work, (shoal_window){block.i, block.j + row, block.nx, 1}, values + row * block.nx);
        }
    }
    free(values);
    return status;
}

/* Adds the raster as it lies when moved east by `shift`. */
static shoal_status add_shifted(const sampling *work, double shift, int64_t period)
{
    const shoal_tile *tile = work->tile;
    const shoal_raster *raster = work->source->raster;
    const mapping x = map_axis(tile->grid->x, raster->x, shift, period);
    mapping y = map_axis(tile->grid->y, raster->y, 0, 0);
    if (tile->grid->dimensions == 1) {
        /* The section along y = 0: a sliver of a raster cell, which is interpolated. */
        y.spacing = 1.0 / 1024;
        y.origin = -raster->y.origin / raster->y.spacing - y.spacing / 2;
    }
    const stencil columns = fill_stencils(&x, tile->i, tile->nx, work->columns);
    const stencil rows = fill_stencils(&y, tile->j, tile->ny, work->rows);
    for (int64_t i = columns.first; i <= columns.last && rows.first <= rows.last;) {
        const int64_t in_file = period ? (i % period + period) % period : i;
        const int64_t wanted = columns.last + 1 - i;
        const int64_t count = period && wanted > period - in_file ? period - in_file : wanted;
        SHOAL_TRY(add_window(work, (shoal_window){i, rows.first, count, rows.last + 1 - rows.first}, in_file));
        i += count;
    }
    return SHOAL_OK;
}

static shoal_status add_raster(const sampling *work)
{
    const shoal_axis model = work->tile->grid->x;
    const shoal_axis raster = work->source->raster->x;
    if (!work->tile->grid->spherical) {
        return add_shifted(work, 0, 0);
    }
    const double period = round(360 / raster.spacing);
    if (fabs(360 / raster.spacing - period) < 10 * SLACK && period >= 1 && period <= (double)raster.cells) {
        return add_shifted(work, 0, (int64_t)period);
    }
    /* A grid across the date line may meet both ends of a regional raster. */
    const double first = 360 * ceil((model.origin - shoal_axis_end(raster)) / 360);
    for (int turn = 0; turn < 3; turn++) {
        SHOAL_TRY(add_shifted(work, first + 360 * turn, 0));
    }
    return SHOAL_OK;
}

shoal_status raster_source_sample(const raster_source *source, const shoal_tile *tile, raster_sample *samples)
{
    const size_t nx = (size_t)tile->nx;
    const size_t ny = (size_t)tile->ny;
    const sampling work = {
        source, tile, malloc(nx * sizeof(stencil)), malloc(ny * sizeof(stencil)), malloc(nx * sizeof(raster_sample)),
        samples};
    for (size_t k = 0; k < nx * ny; k++) {
        samples[k] = (raster_sample){0};
    }
    const shoal_status status =
        work.columns && work.rows && work.line ? add_raster(&work) : shoal_fail(source->user, "out of memory");
    for (size_t j = 0; j < ny; j++) {
        shoal_input_fingerprint(source->file, (tile->j + (int64_t)j) * tile->grid->x.cells + tile->i, samples + j * nx,
                                sizeof *samples, nx);
    }
    free(work.columns);
    free(work.rows);
    free(work.line);
    return status;
}

shoal_status raster_source_open(shoal_instance *self, const shoal_value *options, raster_source *source)
{
    *source = (raster_source){self, shoal_value_member(options, "file"), shoal_service_find(self, "raster"), NULL};
    const shoal_raster_service *reader = source->reader.table;
    SHOAL_TRY(
        reader->open(source->reader.provider, source->file, shoal_value_member(options, "variable"), &source->raster));
    const shoal_raster *raster = source->raster;
    const bool spherical = shoal_grid_at(self, 0)->spherical;
    const bool beyond_degrees =
        fabs(shoal_axis_centre(raster->y, 0)) > 91 || fabs(shoal_axis_centre(raster->y, raster->y.cells - 1)) > 91;
    if (spherical ? raster->units == SHOAL_UNITS_LENGTH || beyond_degrees : raster->units == SHOAL_UNITS_DEGREES) {
        return shoal_refuse(self, source->file,
                            "%s has its axes in %s, but the grid is in %s; change grid.coordinates, or use "
                            "a file in the grid's coordinates",
                            shoal_value_text(source->file, NULL), spherical ? "metres" : "degrees",
                            spherical ? "degrees" : "metres");
    }
    const int64_t sign = raster->positive_down;
    shoal_input_fingerprint(source->file, -1, &sign, sizeof sign, 1);
    return SHOAL_OK;
}

void raster_source_close(raster_source *source)
{
    if (source->raster) {
        ((const shoal_raster_service *)source->reader.table)->close(source->reader.provider, source->raster);
        source->raster = NULL;
    }
}

const char *describe_extent(shoal_instance *self, shoal_axis x, shoal_axis y)
{
    return shoal_instance_format(self, "x = %.8g to %.8g, y = %.8g to %.8g", x.origin, shoal_axis_end(x), y.origin,
                                 shoal_axis_end(y));
}

void cell_tally_add(cell_tally *tally, const shoal_tile *tile, int i, int j)
{
    const double x = shoal_axis_centre(tile->grid->x, tile->i + i);
    const double y = shoal_axis_centre(tile->grid->y, tile->j + j);
    if (tally->count++ == 0 || y < tally->y || (y == tally->y && x < tally->x)) {
        tally->x = x;
        tally->y = y;
    }
}
