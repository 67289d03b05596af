/* What a tile costs the run: its cell that limits the step, and its weight among ranks. */
#include "state.h"

#include <math.h>
#include <shoal/balancer.h>
#include <shoal/pace.h>

static shoal_window locate(const shoal_instance *self, const shoal_tile *tile)
{
    const shoal_water *shared = water_of(self);
    const shoal_grid *grid = tile->grid;
    shoal_window cell = {tile->i, tile->j, 1, 1};
    double fastest = 0;
    for (int j = 0; j < tile->ny; j++) {
        for (int i = 0; i < tile->nx; i++) {
            const double h = *cells_from(tile, shared->eta, i, j) - *cells_from(tile, shared->bed, i, j);
            const double c = sqrt(shared->gravity * fmax(h, 0));
            const double rate =
                fmax((fabsf(*cells_from(tile, shared->hu, i, j)) / h + c) * grid->per_width[tile->j + j],
                     (fabsf(*cells_from(tile, shared->hv, i, j)) / h + c) * grid->per_height * (grid->dimensions - 1));
            if (h > shared->dry_depth && rate > fastest) {
                fastest = rate;
                cell = (shoal_window){tile->i + i, tile->j + j, 1, 1};
            }
        }
    }
    return cell;
}

SHOAL_EXPORT const shoal_pace_service water_pace = {sizeof water_pace, locate};

/* The sea is busy, low land may flood, and high land will sleep. */
static double weigh(const shoal_instance *self, const shoal_tile *tile)
{
    static const float low_land = 20; /* m above the sea */
    const shoal_water *shared = water_of(self);
    float lowest = INFINITY;
    for (int j = 0; j < tile->ny; j++) {
        const float *bed = cells_from(tile, shared->bed, 0, j);
#pragma omp simd reduction(min : lowest)
        for (int i = 0; i < tile->nx; i++) {
            lowest = bed[i] < lowest ? bed[i] : lowest;
        }
    }
    return (lowest < shared->sea_level ? 1 : lowest < shared->sea_level + low_land ? 0.5 : 0.1) * tile->nx * tile->ny;
}

SHOAL_EXPORT const shoal_tile_cost_service water_tile_cost = {sizeof water_tile_cost, weigh};
