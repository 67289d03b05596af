/* Meters: the volume that a solver passes through chosen edges between cells, as those of a cross-section.
 *
 * The service "water" holds each grid's meters. One component places them, and reads and empties them after each step.
 * A solver that serves them adds to them as it moves the water. */
#ifndef SHOAL_METERS_H
#define SHOAL_METERS_H

#include <shoal/launch.h>
#include <shoal/water.h>

/* The west (axis 0) or the south (1) edge of a cell, as in a field on edges. None lies on a side of the root, unless
 * that is periodic. */
typedef struct {
    int32_t axis, j, i;
} shoal_meter;

typedef struct shoal_meters {
    shoal_array places;  /* in the order of shoal_meter_compare; empty in most runs */
    shoal_array volumes; /* doubles: m3 eastward or northward */
    bool are_served;     /* the grid's solver sets this in `create` */
} shoal_meters;

SHOAL_INLINE int shoal_meter_compare(shoal_meter a, shoal_meter b)
{
    return a.axis != b.axis ? a.axis - b.axis : a.j != b.j ? a.j - b.j : a.i - b.i;
}

/* The index of the first meter from `low` on that is not before a place. */
SHOAL_INLINE int shoal_meter_search(SHOAL_GLOBAL const shoal_meter *places, int low, int high, shoal_meter place)
{
    while (low < high) {
        const int middle = low + (high - low) / 2;
        if (shoal_meter_compare(places[middle], place) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* The edges across an axis whose meters only this tile may add to. */
SHOAL_INLINE shoal_window shoal_meter_window(const shoal_tile *tile, int axis)
{
    const int edges = shoal_tile_edges(tile, axis);
    const shoal_window own = {tile->i, tile->j, axis ? tile->nx : edges, axis ? edges : tile->ny};
    return own;
}

/* [the tile's callback, on a device too] The index of the next meter in a window of edges, or -1. Start with `last` at
 * -1. */
SHOAL_INLINE int shoal_meter_next(const shoal_meters *meters, const shoal_tile *tile, int axis, shoal_window edges,
                                  int last)
{
    SHOAL_GLOBAL const shoal_meter *places = shoal_array_at(tile, meters->places);
    const int count = (int)(meters->places.size / sizeof *places);
    const int32_t west = (int32_t)edges.i;
    int k = last < 0 ? shoal_meter_search(places, 0, count, (shoal_meter){axis, (int32_t)edges.j, west}) : last + 1;
    while (k < count && places[k].axis == axis && places[k].j < edges.j + edges.ny) {
        if (places[k].i >= west && places[k].i < edges.i + edges.nx) {
            return k;
        }
        k = shoal_meter_search(places, k + 1, count, (shoal_meter){axis, places[k].j + (places[k].i >= west), west});
    }
    return -1;
}

#ifndef SHOAL_DEVICE

/* [any] For a component whose manifest requires "water", in version 2. */
static inline shoal_meters *shoal_meters_of(const shoal_instance *self, const shoal_grid *grid)
{
    const shoal_service water = shoal_service_find(self, "water");
    return ((const shoal_water_service *)water.table)->meters(water.provider, grid);
}

/* [launch] Copies them to the device, unless that has been done. They are then read there. */
static inline shoal_status shoal_meters_send(shoal_instance *self, shoal_meters *meters)
{
    if (meters->places.place || !meters->places.size) {
        return SHOAL_OK;
    }
    SHOAL_TRY(shoal_device_send(self, &meters->volumes));
    return shoal_device_send(self, &meters->places);
}

#endif

#endif
