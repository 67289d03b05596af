/* A priority flood, with a queue for each level. */
#include "spill.h"

#include <stdlib.h>

/* Points are linked by their index plus 1, so that zeroed memory stands for those that the water has not reached. */
enum { UNREACHED = 0, END = -1, LEVELS = 1 << 16 };

bool spill_allocate(spill_map *map, int64_t nx, int64_t ny, bool has_sides)
{
    const size_t count = (size_t)(nx * ny);
    *map = (spill_map){(int32_t)nx,
                       (int32_t)ny,
                       calloc(count, sizeof *map->levels),
                       has_sides ? calloc(count, 1) : NULL,
                       calloc(count, sizeof *map->next),
                       calloc(LEVELS, sizeof *map->queues)};
    return map->levels && (map->shut || !has_sides) && map->next && map->queues;
}

void spill_free(spill_map *map)
{
    free(map->levels);
    free(map->shut);
    free(map->next);
    free(map->queues);
}

void spill_seed(spill_map *map, int32_t point)
{
    if (map->next[point] == UNREACHED) {
        int32_t *queue = &map->queues[map->levels[point] - INT16_MIN];
        map->next[point] = *queue ? *queue : END;
        *queue = point + 1;
    }
}

int32_t spill_beyond(const spill_map *map, int32_t point, int side)
{
    const int32_t i = point % map->nx;
    const bool is_last[SHOAL_SIDES] = {i == 0, i == map->nx - 1, point < map->nx, point >= (map->ny - 1) * map->nx};
    const int32_t steps[SHOAL_SIDES] = {-1, 1, -map->nx, map->nx};
    return is_last[side] || (map->shut && map->shut[point] >> side & 1) ? -1 : point + steps[side];
}

void spill_flood(spill_map *map)
{
    for (int level = INT16_MIN; level < SPILL_NEVER; level++) {
        for (int32_t *queue = &map->queues[level - INT16_MIN]; *queue > 0;) {
            const int32_t point = *queue - 1;
            *queue = map->next[point];
            for (int side = 0; side < SHOAL_SIDES; side++) {
                const int32_t other = spill_beyond(map, point, side);
                if (other >= 0 && map->next[other] == UNREACHED) {
                    map->levels[other] = (int16_t)(map->levels[other] > level ? map->levels[other] : level);
                    spill_seed(map, other);
                }
            }
        }
    }
    for (int32_t point = 0; point < map->nx * map->ny; point++) {
        map->levels[point] = (int16_t)(map->next[point] == UNREACHED ? SPILL_NEVER : map->levels[point]);
    }
}
