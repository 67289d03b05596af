/* The open water over which the wind raises waves. */
#include "exposure.h"

#include <math.h>

/* Beyond the root's sides, and in inactive cells, the sea goes on. */
void coast_measure_fetch(const coast *map, int bearing, float longest)
{
    const shoal_grid *grid = map->grid;
    const int east = BEARING[bearing][0];
    const int north = grid->dimensions == 2 ? BEARING[bearing][1] : 0;
    for (int64_t row = 0; row < grid->y.cells; row++) {
        const int64_t j = north > 0 ? grid->y.cells - 1 - row : row;
        const float step = hypotf((float)east / grid->per_width[j], north ? 1 / grid->per_height : 0);
        for (int64_t column = 0; column < grid->x.cells; column++) {
            const int64_t i = east > 0 ? grid->x.cells - 1 - column : column;
            const int64_t at = j * grid->x.cells + i;
            const bool is_inside =
                step > 0 && i + east >= 0 && i + east < grid->x.cells && j + north >= 0 && j + north < grid->y.cells;
            const float upwind = is_inside ? map->work[at + north * grid->x.cells + east]
                                 : map->parent && step > 0
                                     ? map->parent->work[coast_parents_index(grid, i + east, j + north)]
                                     : longest;
            map->work[at] = isnan(map->depth[at]) ? longest : map->depth[at] > 0 ? fminf(upwind + step, longest) : 0;
        }
    }
}
