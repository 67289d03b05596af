#include "balance.h"

#include <math.h>
#include <shoal/driver.h>
#include <shoal/mask.h>
#include <shoal/meters.h>
#include <shoal/ranks.h>
#include <shoal/stop.h>
#include <stdio.h>

static const char *const KEYS[SHOAL_SIDES] = {"inflow_west", "inflow_east", "inflow_south", "inflow_north"};

static int64_t side_length(const shoal_grid *grid, int side)
{
    return side < SHOAL_SOUTH ? grid->y.cells : grid->dimensions == 2 ? grid->x.cells : 0;
}

typedef struct {
    const shoal_grid *grid;
    const shoal_field *depth;
    double *rows;
    int rank;
} census;

static shoal_status measure_row(void *job, int64_t j)
{
    const census *count = job;
    const shoal_grid *grid = count->grid;
    const shoal_window row = {0, j, grid->x.cells, 1};
    double depths[SHOAL_WIDEST_TILE];
    double sum = 0;
    for (int64_t i = 0; i < row.nx; i += shoal_grid_tile_at(grid, i, j)->nx) {
        const shoal_tile *tile = shoal_grid_tile_at(grid, i, j);
        const shoal_window part = shoal_window_part(row, i, 0, tile->nx, 1);
        if (tile->rank != count->rank || shoal_window_is_inactive(grid, part)) {
            continue;
        }
        shoal_field_view(grid, count->depth, 0, part, depths);
        for (int n = 0; n < grid->nest_count; n++) {
            const shoal_window covered = shoal_window_overlap(part, grid->nests[n]->within);
            for (int64_t k = 0; covered.ny > 0 && k < covered.nx; k++) {
                depths[covered.i - i + k] = 0;
            }
        }
        for (int k = 0; k < part.nx; k++) {
            sum += isnan(depths[k]) ? 0 : depths[k];
        }
    }
    count->rows[j] = sum * grid->area[j];
    return SHOAL_OK;
}

static double sum_of(const double *values, int64_t count)
{
    double sum = 0;
    for (int64_t k = 0; k < count; k++) {
        sum += values[k];
    }
    return sum;
}

shoal_status balance_measure(shoal_instance *self, const balance *volume, double *total)
{
    *total = 0;
    for (int g = 0; g < shoal_grid_count(self); g++) {
        const shoal_grid *grid = shoal_grid_at(self, g);
        census count = {grid, shoal_field_find(self, "h"), volume->grids[g].rows, shoal_ranks_own(self)};
        SHOAL_TRY(shoal_parallel_for(self, grid->y.cells, measure_row, &count));
        *total += sum_of(count.rows, grid->y.cells);
    }
    return shoal_ranks_reduce(self, SHOAL_SUM, total, 1);
}

void balance_create(shoal_instance *self, balance *volume)
{
    volume->grids = shoal_instance_allocate(self, (size_t)shoal_grid_count(self), sizeof *volume->grids);
    for (int g = 0; g < shoal_grid_count(self); g++) {
        const shoal_grid *grid = shoal_grid_at(self, g);
        ledger *book = &volume->grids[g];
        book->meters = shoal_instance_allocate(self, 1, sizeof *book->meters);
        book->poured = shoal_tally_new(self, grid, grid->y.cells);
        book->interpolated = shoal_tally_new(self, grid, grid->y.cells);
        book->rows = shoal_instance_allocate(self, (size_t)grid->y.cells, sizeof *book->rows);
        for (int side = 0; side < SHOAL_SIDES; side++) {
            const int64_t length = side_length(grid, side);
            book->sides[side] =
                (shoal_rim_flows){shoal_tally_new(self, grid, length), shoal_tally_new(self, grid, g ? length : 0)};
        }
    }
}

shoal_status balance_start(shoal_instance *self, balance *volume)
{
    if (!volume->begun) {
        volume->begun = true;
        SHOAL_TRY(balance_measure(self, volume, &volume->initial));
        SHOAL_TRY(gauges_start(self, volume->gauges));
    }
    shoal_summary_put(self, "volume", "initial", volume->initial);
    return SHOAL_OK;
}

/* Saves or restores an entry. One that is optional is saved only if it is not all zeros. */
static shoal_status keep(shoal_record *record, bool saving, const char *key, double *values, int64_t count,
                         bool optional)
{
    bool is_needed = !optional || (!saving && shoal_record_has(record, key));
    for (int64_t k = 0; saving && k < count; k++) {
        is_needed |= values[k] != 0;
    }
    if (is_needed && saving) {
        shoal_record_put(record, key, values, count);
    }
    return is_needed && !saving ? shoal_record_get(record, key, values, count) : SHOAL_OK;
}

static shoal_status keep_ledger(const ledger *book, const shoal_grid *grid, shoal_record *record, bool saving)
{
    char key[40];
    for (int k = 0; k < 2; k++) {
        int64_t *depths = k ? book->interpolated : book->poured;
        snprintf(key, sizeof key, "%s_%d", k ? "interpolated" : "poured", grid->index);
        for (int64_t j = 0; j < grid->y.cells; j++) {
            book->rows[j] = saving ? (double)depths[j] : 0;
        }
        SHOAL_TRY(keep(record, saving, key, book->rows, grid->y.cells, k));
        for (int64_t j = 0; !saving && j < grid->y.cells; j++) {
            depths[j] = (int64_t)book->rows[j];
        }
    }
    for (int side = 0; side < SHOAL_SIDES; side++) {
        snprintf(key, sizeof key, "parents_%d_%d", grid->index, side);
        SHOAL_TRY(keep(record, saving, grid->parent ? key : KEYS[side],
                       grid->parent ? book->sides[side].parents : book->sides[side].own, side_length(grid, side),
                       grid->parent));
    }
    return SHOAL_OK;
}

void balance_save(shoal_instance *self, const balance *volume, shoal_record *record)
{
    for (int g = 0; g < shoal_grid_count(self); g++) {
        keep_ledger(&volume->grids[g], shoal_grid_at(self, g), record, true);
    }
    gauges_save(volume->gauges, record);
    shoal_record_put(record, "initial_volume", &volume->initial, 1);
}

shoal_status balance_restore(shoal_instance *self, balance *volume, shoal_record *record)
{
    volume->begun = true;
    for (int g = 0; g < shoal_grid_count(self); g++) {
        SHOAL_TRY(keep_ledger(&volume->grids[g], shoal_grid_at(self, g), record, false));
    }
    SHOAL_TRY(gauges_restore(volume->gauges, record));
    return shoal_record_get(record, "initial_volume", &volume->initial, 1);
}

void balance_add_mismatch(shoal_instance *self, balance *volume, const double *tally, int64_t count)
{
    mismatch_list *added = shoal_instance_allocate(self, 1, sizeof *added);
    *added = (mismatch_list){tally, count, volume->mismatches};
    volume->mismatches = added;
}

static double interpolated_volume(const shoal_instance *self, const balance *volume)
{
    double sum = 0;
    for (int g = 0; g < shoal_grid_count(self); g++) {
        const shoal_grid *grid = shoal_grid_at(self, g);
        for (int64_t j = 0; j < grid->y.cells; j++) {
            sum += (double)volume->grids[g].interpolated[j] * SHOAL_DEPTH_UNIT * grid->area[j];
        }
    }
    return sum;
}

double balance_resolution(const shoal_instance *self, const balance *volume)
{
    double area = 0;
    for (int g = 1; g < shoal_grid_count(self); g++) {
        const shoal_grid *nest = shoal_grid_at(self, g);
        area += sum_of(nest->area, nest->y.cells) * (double)nest->x.cells;
    }
    return interpolated_volume(self, volume) != 0 ? SHOAL_DEPTH_UNIT * area : 0;
}

/* A nest that is behind has not yet taken in what its parent has given. */
double balance_mismatch(const shoal_instance *self, const balance *volume)
{
    double sum = interpolated_volume(self, volume);
    for (int g = 1; g < shoal_grid_count(self); g++) {
        for (int side = 0; side < SHOAL_SIDES; side++) {
            sum -= sum_of(volume->grids[g].sides[side].parents, side_length(shoal_grid_at(self, g), side));
        }
    }
    for (const mismatch_list *one = volume->mismatches; one; one = one->next) {
        sum += sum_of(one->tally, one->count);
    }
    return sum;
}

double balance_inflow(const shoal_instance *self, const balance *volume)
{
    /* A driver's solvers count it elsewhere, and nothing counts what passes the border of a stopped tile. */
    double inflow = shoal_driver_has_steps(self) || shoal_tiles_have_stopped(self) ? NAN : 0;
    for (int g = 0; g < shoal_grid_count(self); g++) {
        const shoal_grid *grid = shoal_grid_at(self, g);
        for (int64_t j = 0; j < grid->y.cells; j++) {
            inflow += (double)volume->grids[g].poured[j] * SHOAL_DEPTH_UNIT * grid->area[j];
        }
    }
    for (int side = 0; side < SHOAL_SIDES; side++) {
        inflow += sum_of(volume->grids->sides[side].own, side_length(shoal_grid_at(self, 0), side));
    }
    return inflow + gauges_inflow(volume->gauges);
}

shoal_status balance_report(shoal_instance *self, const balance *volume, bool *ever_wet)
{
    SHOAL_TRY(gauges_report(self, volume->gauges));
    const double inflow = balance_inflow(self, volume);
    const double interpolated = interpolated_volume(self, volume);
    double final = 0;
    SHOAL_TRY(balance_measure(self, volume, &final));
    shoal_summary_put(self, "volume", "inflow", inflow);
    shoal_summary_put(self, "volume", "final", shoal_tiles_have_stopped(self) ? NAN : final);
    shoal_summary_put(self, "volume", "error", final - volume->initial - inflow - interpolated);
    if (interpolated != 0) {
        shoal_summary_put(self, "volume", "interpolated", interpolated);
    }
    if (volume->mismatches) { /* the part of that error which refluxing will still correct */
        shoal_summary_put(self, "volume", "owed_at_rims",
                          isnan(inflow) ? NAN : balance_mismatch(self, volume) - interpolated);
    }
    *ever_wet = volume->initial > 0 || final > 0; /* water that has passed leaves a film */
    return SHOAL_OK;
}
