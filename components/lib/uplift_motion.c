#include "lib/uplift.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static size_t cells_of(const motion *bed)
{
    const shoal_grid *grid = shoal_grid_at(bed->self, 0);
    return (size_t)(grid->x.cells * grid->y.cells);
}

bool motion_is_over(const motion *bed, double time)
{
    return time >= bed->times[bed->stages - 1];
}

void motion_free(motion *bed)
{
    float **arrays[] = {&bed->older, &bed->newer, &bed->before, &bed->after, &bed->final};
    for (size_t k = 0; k < sizeof arrays / sizeof *arrays; k++) {
        free(*arrays[k]);
        *arrays[k] = NULL;
    }
}

typedef struct {
    const motion *bed;
    double share; /* of the newer stage */
} blend;

static shoal_status blend_row(void *job, int64_t j)
{
    const blend *mix = job;
    const motion *bed = mix->bed;
    const int64_t nx = shoal_grid_at(bed->self, 0)->x.cells;
    for (int64_t at = j * nx; at < (j + 1) * nx; at++) {
        bed->after[at] =
            (float)uplift_taper((1 - mix->share) * bed->older[at] + mix->share * bed->newer[at], bed->cutoff);
    }
    return SHOAL_OK;
}

/* Fills `after`. Stages are taken one by one from the first, so a resumed run finds the same bits. */
static shoal_status reach(motion *bed, double time)
{
    if (time < bed->times[0]) {
        return SHOAL_OK;
    }
    while (bed->reached < 0 || (bed->reached + 1 < bed->stages && bed->times[bed->reached] < time)) {
        memcpy(bed->older, bed->newer, cells_of(bed) * sizeof *bed->older);
        SHOAL_TRY(bed->source(bed->self, bed->reached, bed->reached + 1, bed->newer));
        bed->reached++;
    }
    const double *until = bed->times + bed->reached;
    blend mix = {bed, time >= *until ? 1 : (time - until[-1]) / (*until - until[-1])};
    return shoal_parallel_for(bed->self, shoal_grid_at(bed->self, 0)->y.cells, blend_row, &mix);
}

static bool differ(const float *one, const float *other, const shoal_tile *tile)
{
    for (int64_t j = tile->j; j < tile->j + tile->ny; j++) {
        const int64_t first = j * tile->grid->x.cells + tile->i;
        if (memcmp((const void *)(one + first), other + first, (size_t)tile->nx * sizeof *one) != 0) {
            return true;
        }
    }
    return false;
}

static shoal_status wake_where_they_differ(const motion *bed, const float *one, const float *other)
{
    const shoal_grid *grid = shoal_grid_at(bed->self, 0);
    for (int64_t j = 0; j < grid->y.cells; j += shoal_grid_tile_at(grid, 0, j)->ny) {
        for (int64_t i = 0; i < grid->x.cells; i += shoal_grid_tile_at(grid, i, j)->nx) {
            const shoal_tile *tile = shoal_grid_tile_at(grid, i, j);
            SHOAL_TRY(differ(one, other, tile) ? shoal_grid_keep_awake(grid, shoal_tile_cells(tile)) : SHOAL_OK);
        }
    }
    return SHOAL_OK;
}

static shoal_status allocate(motion *bed, bool with_final)
{
    bed->reached = -1;
    bed->older = calloc(cells_of(bed), sizeof(float));
    bed->newer = calloc(cells_of(bed), sizeof(float));
    bed->before = calloc(cells_of(bed), sizeof(float));
    bed->after = calloc(cells_of(bed), sizeof(float));
    bed->final = with_final ? calloc(cells_of(bed), sizeof(float)) : NULL;
    if (bed->older && bed->newer && bed->before && bed->after && (bed->final || !with_final)) {
        return SHOAL_OK;
    }
    shoal_fail(bed->self, "out of memory: this source takes 20 bytes for each cell of the grid; make it instant and "
                          "unfiltered, or use a smaller grid");
    return SHOAL_FAILED;
}

static shoal_status set_up(motion *bed)
{
    const bool lasts = !motion_is_over(bed, 0);
    SHOAL_TRY(allocate(bed, lasts));
    SHOAL_TRY(lasts ? bed->source(bed->self, -1, bed->stages - 1, bed->final) : SHOAL_OK);
    for (size_t k = 0; lasts && k < cells_of(bed); k++) {
        bed->final[k] = (float)uplift_taper(bed->final[k], bed->cutoff);
    }
    return reach(bed, 0);
}

shoal_status motion_stage(motion *bed, const shoal_step *step)
{
    bed->moving = step->index == 0 || !motion_is_over(bed, step->start);
    if (!bed->moving) {
        motion_free(bed);
        return SHOAL_OK;
    }
    if (step->index == 0) {
        return set_up(bed);
    }
    if (!bed->after) {
        SHOAL_TRY(allocate(bed, false));
        SHOAL_TRY(reach(bed, step->start));
    }
    memcpy(bed->before, bed->after, cells_of(bed) * sizeof *bed->before);
    SHOAL_TRY(reach(bed, step->end));
    return wake_where_they_differ(bed, bed->before, bed->after);
}

void motion_move(const motion *bed, const shoal_tile *tile, uplift_tally *tally)
{
    const shoal_service water = shoal_service_find(bed->self, "water");
    const shoal_water_service *table = water.table;
    for (int j = 0; bed->moving && j < tile->ny; j++) {
        const int64_t first = (tile->j + j) * tile->grid->x.cells + tile->i;
        if (tally) {
            double whole[SHOAL_WIDEST_TILE];
            for (int i = 0; i < tile->nx; i++) {
                whole[i] = (bed->final ? bed->final : bed->after)[first + i];
            }
            uplift_tally_add(tally, table->describe(water.provider), tile, j, whole);
        }
        table->move_row(water.provider, tile, j, bed->before + first, bed->after + first);
    }
}

shoal_status motion_settle(motion *bed)
{
    if (!bed->final) {
        motion_free(bed);
        return SHOAL_OK;
    }
    const shoal_status status = wake_where_they_differ(bed, bed->after, bed->final);
    free(bed->final);
    bed->final = NULL;
    return status;
}

shoal_status motion_estimate(motion *bed)
{
    enum { SAMPLED = 4 };
    const double start = shoal_clock_wall();
    double due = 0;
    for (int k = 0; bed->before && k < bed->stages; k++) {
        due += bed->times[k] < shoal_clock_end(bed->self);
    }
    for (int k = 0; due > 0 && k < SAMPLED; k++) { /* into what the next step overwrites */
        const int stage = (int)((k + 0.5) * due / SAMPLED);
        SHOAL_TRY(bed->source(bed->self, stage - 1, stage, bed->before));
    }
    shoal_cost_add(bed->self, 0, 0, (shoal_clock_wall() - start) * due / SAMPLED);
    return SHOAL_OK;
}
