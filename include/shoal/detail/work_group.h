/* Kernels whose items work together, through a device's local memory. */
#ifndef SHOAL_DETAIL_WORK_GROUP_H
#define SHOAL_DETAIL_WORK_GROUP_H

#include <shoal/kernel.h>

enum {
    SHOAL_GROUP = 128,    /* the items of such a kernel's work-groups, whatever the device's option */
    SHOAL_LIMIT_ROWS = 16 /* the cells that an item of a limit's kernel takes */
};

/* How many parts of a size it takes to hold a count. */
SHOAL_INLINE int shoal_parts(int count, int size)
{
    return (count + size - 1) / size;
}

#ifdef SHOAL_DEVICE

#define SHOAL_GROUP_SIGNATURE(name, type, shared_type)                                                                 \
    SHOAL_INLINE void name##_group(const type *given, const shoal_tile *tile, const shoal_step *step, int group,       \
                                   int item, __local shared_type *shared)

/* Heads the body of a kernel, as SHOAL_DEVICE_KERNEL does. It runs for every `item` of each `group` of each tile, past
 * the launch's count too, so that all reach its barriers. A group's items have `shared` in common. */
#define SHOAL_GROUP_KERNEL(name, type, shared_type)                                                                    \
    SHOAL_GROUP_SIGNATURE(name, type, shared_type);                                                                    \
    __attribute__((reqd_work_group_size(SHOAL_GROUP, 1, 1))) SHOAL_ENTRY(name)                                         \
    {                                                                                                                  \
        __local shared_type shared;                                                                                    \
        SHOAL_UNPACK(type, SHOAL_GROUP);                                                                               \
        name##_group(&given.typed, &tile.shown, &step, group, (int)get_local_id(0), &shared);                          \
    }                                                                                                                  \
    SHOAL_GROUP_SIGNATURE(name, type, shared_type)

typedef struct {
    int64_t hastes[SHOAL_GROUP];
} shoal_group_limits;

/* Reports the greatest of a group's hastes. */
SHOAL_INLINE void shoal_group_limit_step(const shoal_tile *tile, __local int64_t *hastes, int item, int64_t haste)
{
    enum { SECOND_ROUND = 8 };
    hastes[item] = haste;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < SECOND_ROUND) {
        for (int other = item + SECOND_ROUND; other < SHOAL_GROUP; other += SECOND_ROUND) {
            haste = max(haste, hastes[other]);
        }
        hastes[item] = haste;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item == 0) {
        for (int other = 1; other < SECOND_ROUND; other++) {
            haste = max(haste, hastes[other]);
        }
        shoal_tile_hasten(tile, haste);
    }
}

/* A SHOAL_CELL_KERNEL that calls shoal_tile_limit_step. An item gets some cells of a column as its tile, and only one
 * item of each group reports, or every cell would wait its turn at one atomic. */
#define SHOAL_LIMIT_KERNEL(name, type)                                                                                 \
    SHOAL_DECLARE_CELL_KERNEL(name, type);                                                                             \
    SHOAL_GROUP_KERNEL(name, type, shoal_group_limits)                                                                 \
    {                                                                                                                  \
        const uint columns = SHOAL_INSIDE(tile)->dispatch->item_columns;                                               \
        const int i = (group * SHOAL_GROUP + item) % columns;                                                          \
        const int j = (group * SHOAL_GROUP + item) / columns * SHOAL_LIMIT_ROWS;                                       \
        int64_t haste = 0;                                                                                             \
        if (i < tile->nx && j < tile->ny) {                                                                            \
            shoal_device_tile part = shoal_tile_part(tile, i, j, 1, min((int)SHOAL_LIMIT_ROWS, tile->ny - j));         \
            part.haste = &haste;                                                                                       \
            SHOAL_KERNEL(name)(given, &part.shown, step);                                                              \
        }                                                                                                              \
        shoal_group_limit_step(tile, shared->hastes, item, haste);                                                     \
    }                                                                                                                  \
    SHOAL_DECLARE_CELL_KERNEL(name, type)

#else

#define SHOAL_LIMIT_KERNEL SHOAL_CELL_KERNEL

/* [launch] Launches a SHOAL_LIMIT_KERNEL. The launch's counts of items are not used. */
static inline shoal_status shoal_launch_limit(shoal_instance *self, const shoal_tile *largest, shoal_launch launch)
{
    launch.columns = largest->nx;
    launch.rows = shoal_parts(largest->ny, SHOAL_LIMIT_ROWS);
    return shoal_device_launch(self, &launch, 1, 0);
}

#endif

#endif
