/* Stacks the files in each cell. Later ones lie on top, and what one leaves of a cell, beyond its edge or in its holes,
 * is taken from those beneath. */
#include "bathymetry.h"

#include <shoal/mask.h>
#include <shoal/water.h>
#include <stdlib.h>

SHOAL_EXPORT shoal_tile_callback bathymetry_apply;

static void add_share(shoal_sample *cell, double share, double elevation)
{
    share = fmin(share, 1 - cell->valid);
    if (share > 1e-9) {
        cell->sum += share * elevation;
        cell->valid += share;
    }
}

/* `number` is the layer's, from 1. */
static void add_beneath(stack *cell, const layer *sheet, int number, shoal_sample sample, double weight)
{
    cell->all.missing += sample.missing;
    if (!(sample.valid > 0)) {
        return;
    }
    const double elevation = layer_elevation(sheet, sample);
    const double share = fmin(sample.valid, 1 - cell->all.valid);
    add_share(&cell->all, weight * share, elevation);
    add_share(&cell->spare, (1 - weight) * share, elevation);
    if (sample.valid > 0.5 && !cell->owner) {
        *cell = (stack){cell->all, cell->spare, number, elevation, NAN};
    } else if (sample.valid > 0.5 && isnan(cell->beneath)) {
        cell->beneath = elevation;
    }
}

/* A tile's cells and, where there may be seams, their neighbours. */
typedef struct {
    shoal_window window;
    stack *cells;
    shoal_sample *samples; /* of one layer */
    double *weights;
} workspace;

static shoal_status stack_layers(const bathymetry *state, const shoal_grid *grid, const workspace *work)
{
    for (int k = shoal_value_count(state->files) - 1; k >= 0; k--) {
        const layer *sheet = &state->layers[k];
        bool touched = false;
        SHOAL_TRY(
            shoal_resampler_sample(sheet->source, shoal_lattice_of(grid, 1), work->window, 0, work->samples, &touched));
        if (touched && sheet->blend > 0) {
            SHOAL_TRY(blend_weights(sheet, grid, work->window, work->weights));
        }
        for (int64_t at = 0; touched && at < work->window.nx * work->window.ny; at++) {
            add_beneath(&work->cells[at], sheet, k + 1, work->samples[at], sheet->blend > 0 ? work->weights[at] : 1);
        }
    }
    return SHOAL_OK;
}

static shoal_sample sum_of(const bathymetry *state, const stack *layers)
{
    shoal_sample cell = layers->all;
    if (layers->spare.valid > 0) {
        add_share(&cell, layers->spare.valid, layers->spare.sum / layers->spare.valid);
    }
    if (!isnan(state->outside) && cell.valid < 1 - (cell.missing > 0 ? 0 : GAP_ALLOWED)) {
        add_share(&cell, 1, state->outside);
    }
    return cell;
}

/* Under a mask, the relief may end within a cell. */
static void check_cover(bathymetry *state, const shoal_grid *grid, shoal_window place, shoal_sample cell, bool masked)
{
    if (masked && cell.valid > 0) {
        return;
    }
    if (cell.missing > 0 && cell.valid < 1 - 1e-8) {
        cell_tally_add(&state->holes, grid, place.i, place.j);
    } else if (cell.valid < 1 - GAP_ALLOWED) {
        cell_tally_add(&state->gaps, grid, place.i, place.j);
    }
}

static shoal_status fill_bed(shoal_instance *self, const shoal_tile *tile, const workspace *work)
{
    bathymetry *state = shoal_instance_state(self);
    const shoal_window window = work->window;
    SHOAL_TRY(stack_layers(state, tile->grid, work));
    float *bed = shoal_tile_write(tile, shoal_water_find(self)->bed);
    const shoal_service mask = shoal_service_find(self, "mask");
    uint8_t active[SHOAL_WIDEST_TILE];
    for (int j = 0; j < tile->ny; j++) {
        const shoal_window row = {tile->i, tile->j + j, tile->nx, 1};
        if (mask.table) {
            ((const shoal_mask_service *)mask.table)
                ->sample(mask.provider, shoal_lattice_of(tile->grid, 1), row, active);
        }
        for (int i = 0; i < tile->nx; i++) {
            const shoal_sample cell =
                sum_of(state, &work->cells[(row.j - window.j) * window.nx + row.i + i - window.i]);
            if (mask.table && !active[i]) {
                bed[j * tile->stride + i] = SHOAL_INACTIVE_BED;
                continue;
            }
            check_cover(state, tile->grid, shoal_window_part(row, i, 0, 1, 1), cell, mask.table);
            bed[j * tile->stride + i] = cell.valid > 0 ? (float)(cell.sum / cell.valid) : 0;
        }
    }
    if (shoal_value_count(state->files) > 1) {
        pthread_mutex_lock(&state->lock);
        seams_survey(state->layers, tile, window, work->cells);
        pthread_mutex_unlock(&state->lock);
    }
    return SHOAL_OK;
}

static shoal_window with_neighbours(const shoal_tile *tile)
{
    const int west = tile->i > 0;
    const int south = tile->j > 0;
    return shoal_window_part(shoal_grid_cells(tile->grid), tile->i - west, tile->j - south, west + tile->nx + 1,
                             south + tile->ny + 1);
}

static bool allocate(workspace *work, shoal_window window)
{
    const size_t count = (size_t)(window.nx * window.ny);
    *work = (workspace){window, calloc(count, sizeof(stack)), calloc(count, sizeof(shoal_sample)),
                        calloc(count, sizeof(double))};
    return work->cells && work->samples && work->weights;
}

static shoal_status release(const workspace *work, shoal_status status)
{
    free(work->cells);
    free(work->samples);
    free(work->weights);
    return status;
}

shoal_status bathymetry_apply(shoal_instance *self, const shoal_tile *tile, const shoal_step *step)
{
    (void)step;
    const bathymetry *state = shoal_instance_state(self);
    const shoal_window window = shoal_value_count(state->files) > 1 ? with_neighbours(tile) : shoal_tile_cells(tile);
    workspace work;
    return release(&work, allocate(&work, window) ? fill_bed(self, tile, &work) : shoal_fail(self, "out of memory"));
}

static shoal_status fill_heights(shoal_instance *self, shoal_lattice lattice, const workspace *work, float *heights)
{
    shoal_grid cells = *shoal_grid_at(self, 0);
    cells.x = lattice.x;
    cells.y = lattice.y;
    SHOAL_TRY(stack_layers(shoal_instance_state(self), &cells, work));
    for (int64_t at = 0; at < work->window.nx * work->window.ny; at++) {
        const shoal_sample cell = sum_of(shoal_instance_state(self), &work->cells[at]);
        heights[at] = cell.valid > 0 ? (float)(cell.sum / cell.valid) : NAN;
    }
    return SHOAL_OK;
}

shoal_status stack_sample(shoal_instance *self, shoal_lattice lattice, shoal_window cells, float *heights)
{
    workspace work;
    return release(&work, allocate(&work, cells) ? fill_heights(self, lattice, &work, heights)
                                                 : shoal_fail(self, "out of memory"));
}
