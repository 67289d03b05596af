#include "balance.h"

enum { SEGMENT = 1024 };

static const char *const KEYS[SHOAL_SIDES] = {"inflow_west", "inflow_east", "inflow_south", "inflow_north"};

static int64_t side_length(const shoal_instance *self, int side)
{
    const shoal_grid *grid = shoal_grid_at(self, 0);
    return side < SHOAL_SOUTH ? grid->y.cells : grid->dimensions == 2 ? grid->x.cells : 0;
}

typedef struct {
    const shoal_grid *grid;
    const shoal_field *depth;
    double *rows;
} census;

static shoal_status measure_row(void *job, int64_t j)
{
    const census *count = job;
    const shoal_window row = {0, j, count->grid->x.cells, 1};
    double depths[SEGMENT];
    double sum = 0;
    for (int64_t i = 0; i < row.nx; i += SEGMENT) {
        const shoal_window part = shoal_window_part(row, i, 0, SEGMENT, 1);
        shoal_field_view(count->grid, count->depth, 0, part, depths);
        for (int k = 0; k < part.nx; k++) {
            sum += depths[k];
        }
    }
    count->rows[j] = sum * count->grid->area[j];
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

static shoal_status measure(shoal_instance *self, const balance *volume, double *total)
{
    const shoal_grid *grid = shoal_grid_at(self, 0);
    census count = {grid, shoal_field_find(self, "h"), volume->rows};
    SHOAL_TRY(shoal_parallel_for(self, grid->y.cells, measure_row, &count));
    *total = sum_of(count.rows, grid->y.cells);
    return SHOAL_OK;
}

static void allocate(shoal_instance *self, balance *volume)
{
    const size_t rows = (size_t)side_length(self, SHOAL_WEST);
    volume->poured = shoal_instance_allocate(self, rows, sizeof *volume->poured);
    volume->rows = shoal_instance_allocate(self, rows, sizeof *volume->rows);
    for (int side = 0; side < SHOAL_SIDES; side++) {
        volume->inflow[side] = shoal_instance_allocate(self, (size_t)side_length(self, side), sizeof(double));
    }
}

shoal_status balance_start(shoal_instance *self, balance *volume)
{
    if (!volume->poured) {
        allocate(self, volume);
        SHOAL_TRY(measure(self, volume, &volume->initial));
        if (volume->initial == 0) {
            shoal_warn(self, NULL, "no cell starts wet; a bed under the sea is below sea_level, so check its sign");
        }
    }
    shoal_summary_put(self, "volume", "initial", volume->initial);
    return SHOAL_OK;
}

void balance_save(shoal_instance *self, const balance *volume, shoal_record *record)
{
    const int64_t rows = side_length(self, SHOAL_WEST);
    for (int64_t j = 0; j < rows; j++) {
        volume->rows[j] = (double)volume->poured[j];
    }
    shoal_record_put(record, "poured", volume->rows, rows);
    shoal_record_put(record, "initial_volume", &volume->initial, 1);
    for (int side = 0; side < SHOAL_SIDES; side++) {
        shoal_record_put(record, KEYS[side], volume->inflow[side], side_length(self, side));
    }
}

shoal_status balance_restore(shoal_instance *self, balance *volume, shoal_record *record)
{
    const int64_t rows = side_length(self, SHOAL_WEST);
    allocate(self, volume);
    SHOAL_TRY(shoal_record_get(record, "poured", volume->rows, rows));
    for (int64_t j = 0; j < rows; j++) {
        volume->poured[j] = (int64_t)volume->rows[j];
    }
    for (int side = 0; side < SHOAL_SIDES; side++) {
        SHOAL_TRY(shoal_record_get(record, KEYS[side], volume->inflow[side], side_length(self, side)));
    }
    return shoal_record_get(record, "initial_volume", &volume->initial, 1);
}

shoal_status balance_report(shoal_instance *self, const balance *volume)
{
    double final = 0;
    double inflow = 0;
    SHOAL_TRY(measure(self, volume, &final));
    for (int64_t j = 0; j < side_length(self, SHOAL_WEST); j++) {
        inflow += (double)volume->poured[j] * POURED_UNIT * shoal_grid_at(self, 0)->area[j];
    }
    for (int side = 0; side < SHOAL_SIDES; side++) {
        inflow += sum_of(volume->inflow[side], side_length(self, side));
    }
    shoal_summary_put(self, "volume", "inflow", inflow);
    shoal_summary_put(self, "volume", "final", final);
    shoal_summary_put(self, "volume", "error", final - volume->initial - inflow);
    return SHOAL_OK;
}
