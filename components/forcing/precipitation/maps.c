#include "maps.h"

#include <shoal/ranks.h>
#include <stdlib.h>

enum { BAND = 128 }; /* rows that a thread samples at a time */

/* The file's cells, carried on as far as the grid goes. */
static shoal_axis cells_over(shoal_axis file, shoal_axis grid, bool turns)
{
    if (file.spacing < grid.spacing * (1 + 1e-6)) {
        return grid;
    }
    const double middles = grid.origin + shoal_axis_end(grid) - file.origin - shoal_axis_end(file);
    const double origin = file.origin + (turns ? 360 * round(middles / 720) : 0);
    const double first = floor((grid.origin - origin) / file.spacing + 1e-9);
    const double stop = fmax(ceil((shoal_axis_end(grid) - origin) / file.spacing - 1e-9), first + 1);
    return (shoal_axis){(int64_t)(stop - first), origin + first * file.spacing, file.spacing};
}

/* Edges that nearly meet do. */
static shoal_array overlaps_of(shoal_instance *self, shoal_axis map, shoal_axis grid)
{
    const double slack = 1e-6;
    overlap *all = shoal_instance_allocate(self, (size_t)grid.cells + PADDING, sizeof *all);
    for (int64_t k = 0; k < grid.cells + PADDING; k++) {
        const double low = (grid.origin - map.origin) + (double)(k < grid.cells ? k : grid.cells - 1) * grid.spacing;
        const double first = fmin(fmax(floor((low + slack * grid.spacing) / map.spacing), 0), (double)map.cells - 1);
        const double share = (low - (first + 1) * map.spacing) / grid.spacing + 1;
        all[k] = (overlap){(int32_t)first, share > slack && first + 1 < (double)map.cells ? (float)share : 0};
    }
    return (shoal_array){all, ((size_t)grid.cells + PADDING) * sizeof *all, 0};
}

void map_plan_make(const series *all, const shoal_grid *grid, map_plan *plan)
{
    const shoal_raster *file = shoal_resampler_raster(all->first);
    const shoal_lattice cells = {cells_over(file->x, grid->x, grid->spherical),
                                 grid->dimensions == 2 ? cells_over(file->y, grid->y, false) : grid->y,
                                 grid->dimensions};
    *plan = (map_plan){grid,
                       cells,
                       {overlaps_of(all->self, cells.x, grid->x), overlaps_of(all->self, cells.y, grid->y),
                        cells.x.cells, cells.x.spacing == grid->x.spacing && cells.y.spacing == grid->y.spacing}};
}

/* A map has one more row, of zeros. */
static size_t floats_in(const map_plan *plan)
{
    return (size_t)(plan->cells.x.cells * (plan->cells.y.cells + 1)) + PADDING;
}

typedef struct {
    const series *all;
    const shoal_resampler *source;
    const series_frame *frame;
    double weight;
    shoal_lattice cells;
    float *rates;
} sampling;

/* Holes, and what lies beyond the file, are dry. */
static shoal_status sample_band(void *given, int64_t band)
{
    const sampling *job = given;
    const shoal_window whole = {0, 0, job->cells.x.cells, job->cells.y.cells};
    const shoal_window rows = shoal_window_part(whole, 0, band * BAND, whole.nx, BAND);
    shoal_sample *samples = malloc((size_t)(rows.nx * rows.ny) * sizeof *samples);
    if (!samples) {
        return shoal_fail(job->all->self, "out of memory");
    }
    bool reached = false;
    const shoal_status status =
        shoal_resampler_sample(job->source, job->cells, rows, job->frame->index, samples, &reached);
    const double scale = job->weight * job->frame->part->scale;
    for (int64_t k = 0; status == SHOAL_OK && k < rows.nx * rows.ny; k++) {
        job->rates[rows.j * rows.nx + k] = reached && samples[k].sum > 0 ? (float)(scale * samples[k].sum) : 0;
    }
    free(samples);
    return status;
}

static shoal_status read_frame(series *all, const map_plan *plans, int64_t frame, double weight, shoal_array *maps)
{
    sampling job = {all, .frame = &all->frames[frame], .weight = weight};
    SHOAL_TRY(series_reach(all, frame, &job.source));
    for (int g = 0; g < shoal_grid_count(all->self); g++) {
        maps[g].size = floats_in(&plans[g]) * sizeof(float);
        maps[g].host = maps[g].host ? maps[g].host : calloc(maps[g].size, 1);
        if (!maps[g].host) {
            return shoal_fail(all->self, "out of memory");
        }
        job.cells = plans[g].cells;
        job.rates = maps[g].host;
        SHOAL_TRY(shoal_parallel_for(all->self, (job.cells.y.cells + BAND - 1) / BAND, sample_band, &job));
    }
    return SHOAL_OK;
}

/* A total has started anew if it has fallen anywhere by more than packing explains, or on the whole by half. */
static bool has_fallen(const shoal_array *now, const shoal_array *earlier, double noise)
{
    const float *after = now->host;
    const float *before = earlier->host;
    double excess = 0;
    for (size_t k = 0; k < earlier->size / sizeof *after; k++) {
        if (after[k] > 0 && after[k] < before[k] - noise) {
            return true;
        }
        excess += after[k] - 0.5 * before[k];
    }
    return excess < 0;
}

static void subtract(shoal_array *from, const shoal_array *earlier)
{
    float *rates = from->host;
    const float *less = earlier->host;
    for (size_t k = 0; k < earlier->size / sizeof *rates; k++) {
        rates[k] = rates[k] > less[k] ? rates[k] - less[k] : 0;
    }
}

shoal_status maps_read(series *all, const map_plan *plans, const shower *one, shoal_array *maps)
{
    if (one->earlier < 0) {
        return read_frame(all, plans, one->frame, one->weight, maps);
    }
    const int grids = shoal_grid_count(all->self);
    shoal_array *earlier = calloc((size_t)grids, sizeof *earlier);
    if (!earlier) {
        return shoal_fail(all->self, "out of memory");
    }
    shoal_status status = read_frame(all, plans, one->earlier, one->earlier_weight, earlier);
    status = status == SHOAL_OK ? read_frame(all, plans, one->frame, one->weight, maps) : status;
    const bool goes_on =
        status == SHOAL_OK && !(one->may_reset && has_fallen(maps, earlier, one->weight * TOTAL_NOISE));
    for (int g = 0; g < grids; g++) {
        if (goes_on) {
            subtract(&maps[g], &earlier[g]);
        }
        free(earlier[g].host);
    }
    free(earlier);
    return status;
}

static bool rains_on(const map_plan *plan, const float *rates, const shoal_tile *tile)
{
    const overlap *columns = (const overlap *)plan->layout.columns.host + tile->i;
    const overlap *rows = (const overlap *)plan->layout.rows.host + tile->j;
    const overlap east = columns[tile->nx - 1];
    const overlap north = rows[tile->ny - 1];
    for (int64_t j = rows->first; j <= north.first + (north.share > 0); j++) {
        for (int64_t i = columns->first; i <= east.first + (east.share > 0); i++) {
            if (rates[j * plan->layout.stride + i] > 0) {
                return true;
            }
        }
    }
    return false;
}

shoal_status map_wake(const map_plan *plan, const shoal_array *map)
{
    const shoal_tile *tile = NULL;
    for (int k = 0; (tile = shoal_grid_held(plan->grid, k)); k++) {
        if (rains_on(plan, map->host, tile)) {
            SHOAL_TRY(shoal_grid_keep_awake(plan->grid, shoal_tile_cells(tile)));
        }
    }
    return SHOAL_OK;
}
