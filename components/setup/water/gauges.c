#include "gauges.h"

#include <shoal/mask.h>
#include <shoal/ranks.h>
#include <shoal/sum.h>

void gauges_add(shoal_instance *self, gauge **first, gauge added)
{
    added.next = *first;
    *first = shoal_instance_allocate(self, 1, sizeof added);
    **first = added;
    shoal_field_declare_read(self, added.depth);
}

typedef struct {
    const shoal_grid *grid;
    const shoal_field *depth;
    shoal_sum *volume;
} reading;

/* Each place counts on the finest grid that has it. */
static shoal_status read_tile(void *given, int64_t index)
{
    const reading *job = given;
    const shoal_tile *tile = shoal_grid_held(job->grid, (int)index);
    if (shoal_window_is_inactive(job->grid, shoal_tile_cells(tile))) {
        return SHOAL_OK;
    }
    double depths[SHOAL_WIDEST_TILE];
    shoal_sum volume = {0};
    for (int64_t j = tile->j; j < tile->j + tile->ny; j++) {
        shoal_field_get(job->grid, job->depth, 0, (shoal_window){tile->i, j, tile->nx, 1}, depths);
        for (int i = 0; i < tile->nx; i++) {
            if (depths[i] != 0 && !shoal_grid_nest_at(job->grid, tile->i + i, j)) {
                shoal_sum_add(&volume, depths[i] * job->grid->area[j]);
            }
        }
    }
    shoal_sum_merge(job->volume, &volume);
    return SHOAL_OK;
}

shoal_status gauges_read(shoal_instance *self, gauge *first)
{
    for (gauge *one = first; one; one = one->next) {
        shoal_sum volume = {0};
        for (int g = 0; g < shoal_grid_count(self); g++) {
            reading job = {shoal_grid_at(self, g), one->depth, &volume};
            int count = 0;
            while (shoal_grid_held(job.grid, count)) {
                count++;
            }
            SHOAL_TRY(shoal_parallel_for(self, count, read_tile, &job));
        }
        SHOAL_TRY(shoal_ranks_sum(self, &volume, 1));
        one->total = shoal_sum_value(&volume) - one->initial;
    }
    return SHOAL_OK;
}

shoal_status gauges_start(shoal_instance *self, gauge *first)
{
    SHOAL_TRY(gauges_read(self, first));
    for (gauge *one = first; one; one = one->next) {
        one->initial = one->total;
        one->total = 0;
    }
    return SHOAL_OK;
}

shoal_status gauges_report(shoal_instance *self, gauge *first)
{
    SHOAL_TRY(gauges_read(self, first));
    for (const gauge *one = first; one; one = one->next) {
        shoal_summary_put(self, "volume", one->key, one->total);
    }
    return SHOAL_OK;
}

double gauges_inflow(const gauge *first)
{
    double inflow = 0;
    for (const gauge *one = first; one; one = one->next) {
        inflow += one->sign * one->total;
    }
    return inflow;
}

void gauges_save(const gauge *first, shoal_record *record)
{
    for (const gauge *one = first; one; one = one->next) {
        shoal_record_put(record, one->key, &one->initial, 1);
    }
}

shoal_status gauges_restore(gauge *first, shoal_record *record)
{
    for (gauge *one = first; one; one = one->next) {
        SHOAL_TRY(shoal_record_get(record, one->key, &one->initial, 1));
    }
    return SHOAL_OK;
}
