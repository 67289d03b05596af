/* The least level at which water from some seeds reaches each point of a raster, through the points' sides. */
#ifndef WATER_SPILL_H
#define WATER_SPILL_H

#include <shoal/grid.h>

enum { SPILL_NEVER = INT16_MAX };

typedef struct {
    int32_t nx, ny;
    int16_t *levels; /* row by row: the ground, and afterwards that level */
    uint8_t *shut;   /* a bit for each side of a point that nothing passes; or NULL */
    int32_t *next;   /* of each point in its queue */
    int32_t *queues; /* the first point of each level */
} spill_map;

/* False if memory is short. Free it in any case. */
bool spill_allocate(spill_map *map, int64_t nx, int64_t ny, bool has_sides);
void spill_free(spill_map *map);

/* Once the ground is set. */
void spill_seed(spill_map *map, int32_t point);
void spill_flood(spill_map *map);

/* The point beyond a side, or -1 if there is none, or the side is shut. */
int32_t spill_beyond(const spill_map *map, int32_t point, int side);

#endif
