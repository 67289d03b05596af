/* The exposure of a nest, and of its parent under it. */
#include "exposure.h"

#include <math.h>

/* An inactive cell keeps its NaN. */
static void set_exposure(float *exposure, float value)
{
    *exposure = isnan(*exposure) ? NAN : value;
}

/* A parent's cell gets the mean exposure of the nest's water in it, as it gets the mean level. Under `subgrid` one of
 * the nest's cells may stand for them all. */
static void restrict_block(const coast *nest, const shoal_field *proxies, shoal_window block)
{
    const int64_t cell = coast_parents_index(nest->grid, block.i, block.j);
    const shoal_grid *parent = nest->grid->parent;
    double proxy = 0;
    if (proxies) {
        shoal_field_get(parent, proxies, 0, (shoal_window){cell % parent->x.cells, cell / parent->x.cells, 1, 1},
                        &proxy);
    }
    if (proxy > 0) {
        block = shoal_window_part(block, (int64_t)(proxy - 1) % block.nx, (int64_t)(proxy - 1) / block.nx, 1, 1);
    }
    double sum = 0;
    double count = 0;
    for (int64_t k = 0; k < block.nx * block.ny; k++) {
        const int64_t at = coast_index(nest->grid, block.i + k % block.nx, block.j + k / block.nx);
        sum += nest->depth[at] > 0 ? nest->exposure[at] : 0;
        count += nest->depth[at] > 0;
    }
    set_exposure(&nest->parent->exposure[cell], (float)(sum / fmax(count, 1)));
}

static float least_in(const coast *map, shoal_window cells)
{
    float least = NAN;
    for (int64_t k = 0; k < cells.nx * cells.ny; k++) {
        least = fminf(least, map->exposure[coast_index(map->grid, cells.i + k % cells.nx, cells.j + k / cells.nx)]);
    }
    return least;
}

static void fill(const coast *map, shoal_window cells, float value)
{
    for (int64_t k = 0; k < cells.nx * cells.ny; k++) {
        set_exposure(&map->exposure[coast_index(map->grid, cells.i + k % cells.nx, cells.j + k / cells.nx)], value);
    }
}

/* At the rim, a parent's cell has one exposure with the nest's cells in it, and with its neighbours outside. */
static void level_block(const coast *nest, shoal_window block)
{
    const shoal_grid *grid = nest->grid;
    const int up = grid->dimensions == 2;
    const int west = block.i == 0;
    const int south = up && block.j == 0;
    const shoal_window band = {grid->within.i + block.i / block.nx - west, grid->within.j + block.j / block.ny - south,
                               1 + west + (block.i + block.nx == grid->x.cells),
                               1 + south + (up && block.j + block.ny == grid->y.cells)};
    if (band.nx * band.ny > 1) {
        const float least = fminf(least_in(nest, block), least_in(nest->parent, band));
        fill(nest, block, least);
        fill(nest->parent, band, least);
    }
}

void coast_join(const shoal_instance *self, const coast *nest)
{
    const shoal_field *proxies = shoal_field_find(self, "subgrid_proxy");
    const shoal_grid *grid = nest->grid;
    const int64_t rows = grid->dimensions == 2 ? grid->ratio : 1;
    for (int64_t j = 0; j < grid->y.cells; j += rows) {
        for (int64_t i = 0; i < grid->x.cells; i += grid->ratio) {
            restrict_block(nest, proxies, (shoal_window){i, j, grid->ratio, rows});
            level_block(nest, (shoal_window){i, j, grid->ratio, rows});
        }
    }
}
