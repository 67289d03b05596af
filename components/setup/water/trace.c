#include "trace.h"

#include "balance.h"

#include <math.h>
#include <shoal/ranks.h>
#include <shoal/remainder.h>
#include <shoal/storage.h>

/* Under a nest and beside it, the nest changes its parent's cells. */
static bool is_nests(const shoal_grid *grid, int64_t i, int64_t j)
{
    for (int k = 0; k < grid->nest_count; k++) {
        const shoal_window shared =
            shoal_window_overlap(shoal_nest_around(grid->nests[k], 1), (shoal_window){i, j, 1, 1});
        if (shared.nx > 0 && shared.ny > 0) {
            return true;
        }
    }
    return false;
}

void trace_cell(const trace *leaks, const shoal_tile *tile, int i, int j, double depth)
{
    if (leaks->on && !is_nests(tile->grid, tile->i + i, tile->j + j)) {
        const marginals *sums = &leaks->grids[tile->grid->index];
        const int64_t units = llrint(depth / SHOAL_DEPTH_UNIT);
        __atomic_fetch_add(&sums->rows[tile->j + j], units, __ATOMIC_RELAXED);
        __atomic_fetch_add(&sums->columns[tile->i + i], units, __ATOMIC_RELAXED);
    }
}

void trace_tile(const trace *leaks, const shoal_water *water, const shoal_tile *tile, int sign)
{
    if (!leaks->on) {
        return;
    }
    const float *eta = shoal_tile_read(tile, water->eta);
    const float *bed = shoal_tile_read(tile, water->bed);
    const shoal_storage storage = shoal_storage_of(water->bed->detail, tile);
    for (int j = 0; j < tile->ny; j++) {
        for (int i = 0; i < tile->nx; i++) {
            const ptrdiff_t at = j * tile->stride + i;
            const double level = shoal_remainder_join(water->eta->remainder, tile, at, eta[at]);
            trace_cell(leaks, tile, i, j, sign * shoal_storage_depth(storage, at, fmin(fmax(level - bed[at], 0), 1e6)));
        }
    }
}

static void trace_all(const shoal_instance *self, const trace *leaks, const shoal_water *water, int sign)
{
    for (int g = 0; g < shoal_grid_count(self); g++) {
        const shoal_tile *tile = NULL;
        for (int k = 0; (tile = shoal_grid_held(shoal_grid_at(self, g), k)); k++) {
            trace_tile(leaks, water, tile, sign);
        }
    }
}

static void allocate(shoal_instance *self, trace *leaks)
{
    leaks->grids = shoal_instance_allocate(self, (size_t)shoal_grid_count(self), sizeof *leaks->grids);
    for (int g = 0; g < shoal_grid_count(self); g++) {
        const shoal_grid *grid = shoal_grid_at(self, g);
        leaks->grids[g] = (marginals){shoal_instance_allocate(self, (size_t)grid->y.cells, sizeof(int64_t)),
                                      shoal_instance_allocate(self, (size_t)grid->x.cells, sizeof(int64_t))};
    }
}

void trace_begin(shoal_instance *self, trace *leaks, const shoal_water *water)
{
    allocate(self, leaks);
    leaks->on = true;
    trace_all(self, leaks, water, -1);
}

/* Gives the index of the largest sum over all ranks, and that sum in metres. */
static shoal_status find_largest(shoal_instance *self, const int64_t *units, int64_t count, int64_t *index, double *sum)
{
    double *sums = shoal_instance_allocate(self, (size_t)count, sizeof *sums);
    for (int64_t k = 0; k < count; k++) {
        sums[k] = (double)units[k] * SHOAL_DEPTH_UNIT;
    }
    SHOAL_TRY(shoal_ranks_reduce(self, SHOAL_SUM, sums, count));
    *index = 0;
    for (int64_t k = 0; k < count; k++) {
        *index = fabs(sums[k]) > fabs(sums[*index]) ? k : *index;
    }
    *sum = sums[*index];
    return SHOAL_OK;
}

shoal_status trace_end(shoal_instance *self, trace *leaks, const shoal_water *water, extreme *worst)
{
    if (!leaks->on) { /* this rank has joined since */
        allocate(self, leaks);
    }
    trace_all(self, leaks, water, 1);
    leaks->on = false;
    *worst = (extreme){0};
    for (int g = 0; g < shoal_grid_count(self); g++) {
        const shoal_grid *grid = shoal_grid_at(self, g);
        int64_t i = 0;
        int64_t j = 0;
        double depth = 0;
        SHOAL_TRY(find_largest(self, leaks->grids[g].columns, grid->x.cells, &i, &depth));
        SHOAL_TRY(find_largest(self, leaks->grids[g].rows, grid->y.cells, &j, &depth));
        if (fabs(depth * grid->area[j]) > fabs(worst->value)) {
            *worst = (extreme){depth * grid->area[j], shoal_axis_centre(grid->x, i), shoal_axis_centre(grid->y, j)};
        }
    }
    return SHOAL_OK;
}
