/* The services "mask" and "relief". The second is that of the provider before it, with no pixels in inactive cells. */
#include "mask.h"

#include <math.h>
#include <shoal/mask.h>
#include <shoal/relief.h>
#include <stdlib.h>

static void sample_cells(const shoal_instance *self, shoal_lattice lattice, shoal_window cells, uint8_t *active)
{
    area_sample(&((const mask *)shoal_instance_state(self))->active, lattice, cells, active);
}

static void mark_sea(const shoal_instance *self, const shoal_tile *tile, int j, uint8_t mark, uint8_t *marks)
{
    const mask *state = shoal_instance_state(self);
    const grid_faces *all = &state->grids[tile->grid->index];
    const int64_t stop = faces_from(all, tile->i + tile->nx, tile->j + j);
    for (int64_t k = faces_from(all, tile->i, tile->j + j); k < stop; k++) {
        const face *one = all->by_place[k];
        marks[one->i - tile->i] |= state->stretches[(int)one->whole->stretch].kind == LEVEL ? mark : 0;
    }
}

static double highest_level(const shoal_instance *self)
{
    const mask *state = shoal_instance_state(self);
    double highest = -INFINITY;
    for (const stretch *one = state->stretches; one < state->stretches + state->stretch_count; one++) {
        for (int k = 0; one->kind == LEVEL && k < one->source_count; k++) {
            highest = fmax(highest, one->sources[k].highest);
        }
    }
    return highest;
}

SHOAL_EXPORT const shoal_mask_service mask_service = {sizeof mask_service, sample_cells, mark_sea, highest_level};

/* Gives the provider, or NULL, and its calls. */
static shoal_instance *find_beneath(const shoal_instance *self, shoal_relief_service *calls)
{
    shoal_service last = {0};
    shoal_service one;
    for (int k = 0; (one = shoal_service_at(self, "relief", k)).table; k++) {
        last = one.provider != self && ((const shoal_relief_service *)one.table)->sets_bed(one.provider) ? one : last;
    }
    shoal_table_read(calls, sizeof *calls, last.table);
    return last.provider;
}

static bool sets_bed(const shoal_instance *self)
{
    return find_beneath(self, &(shoal_relief_service){0});
}

static shoal_status sample_relief(shoal_instance *self, shoal_lattice lattice, shoal_window cells, float *heights)
{
    shoal_relief_service calls;
    shoal_instance *beneath = find_beneath(self, &calls);
    SHOAL_TRY(calls.sample(beneath, lattice, cells, heights));
    uint8_t *active = malloc((size_t)(cells.nx * cells.ny + 1));
    if (!active) {
        return shoal_fail(self, "out of memory");
    }
    sample_cells(self, lattice, cells, active);
    for (int64_t k = 0; k < cells.nx * cells.ny; k++) {
        heights[k] = active[k] ? heights[k] : NAN;
    }
    free(active);
    return SHOAL_OK;
}

static shoal_status count_samples(shoal_instance *self, const shoal_grid *grid, double *samples)
{
    shoal_relief_service calls;
    shoal_instance *beneath = find_beneath(self, &calls);
    *samples = NAN;
    return calls.detail ? calls.detail(beneath, grid, samples) : SHOAL_OK;
}

static void keep_files(shoal_instance *self)
{
    shoal_relief_service calls;
    shoal_instance *beneath = find_beneath(self, &calls);
    if (calls.keep) {
        calls.keep(beneath);
    }
}

static shoal_status reopen_files(shoal_instance *self)
{
    shoal_relief_service calls;
    shoal_instance *beneath = find_beneath(self, &calls);
    return calls.reopen ? calls.reopen(beneath) : SHOAL_OK;
}

SHOAL_EXPORT const shoal_relief_service mask_relief = {sizeof mask_relief, sets_bed,   sample_relief,
                                                       count_samples,      keep_files, reopen_files};
