#include "reel.h"

#include <shoal/kit/array.h>

enum { MOST_SNAPSHOTS = 1000000 };

shoal_status reel_add(shoal_instance *self, reel *all, snapshot one)
{
    if (all->count == MOST_SNAPSHOTS) {
        return shoal_refuse(self, one.file->path, "%s has more than %d times; cut out those of the run",
                            shoal_value_text(one.file->path, NULL), MOST_SNAPSHOTS);
    }
    snapshot *more = shoal_array_grow(all->snapshots, (size_t)all->count, sizeof *more);
    if (!more) {
        return shoal_fail(self, "out of memory");
    }
    all->snapshots = more;
    more[all->count++] = one;
    return SHOAL_OK;
}

void reel_close(reel *all)
{
    free(all->snapshots);
    free(all->held[0]);
    free(all->held[1]);
    *all = (reel){0};
}

shoal_status snapshot_make_room(shoal_instance *self, const snapshot *one, air_point **points)
{
    free(*points);
    *points = calloc((size_t)(one->x.cells * one->y.cells), sizeof **points);
    if (!*points) {
        shoal_fail(self, "out of memory");
        return SHOAL_FAILED;
    }
    return SHOAL_OK;
}

void snapshot_fingerprint(const snapshot *one, int64_t serial, const air_point *points)
{
    const double place[] = {one->time,     one->x.origin,  one->x.spacing,
                            one->y.origin, one->y.spacing, (double)one->x.cells};
    shoal_input_fingerprint(one->file->option, -1 - serial, place, sizeof place, 1);
    shoal_input_fingerprint(one->file->option, serial * MOST_SNAPSHOT_POINTS, points, sizeof *points,
                            (size_t)(one->x.cells * one->y.cells));
}

static shoal_status hold(shoal_instance *self, reel *all, int which)
{
    const snapshot *one = &all->snapshots[all->first + which];
    SHOAL_TRY(files_check_unchanged(self, one->file));
    SHOAL_TRY(snapshot_make_room(self, one, &all->held[which]));
    return all->load(self, all, one, all->held[which]);
}

shoal_status reel_advance(shoal_instance *self, reel *all, double time)
{
    int64_t first = all->snapshots[all->first].time < time ? all->first : 0;
    while (first + 2 < all->count && all->snapshots[first + 1].time < time) {
        first++;
    }
    if (all->held[1] && first == all->first) {
        return SHOAL_OK;
    }
    const bool is_next = all->held[1] && first == all->first + 1;
    air_point *spare = all->held[0];
    all->held[0] = all->held[1];
    all->held[1] = spare;
    all->first = first;
    if (!is_next) {
        SHOAL_TRY(hold(self, all, 0));
    }
    return hold(self, all, 1);
}

static size_t bytes_of(const snapshot *one)
{
    return (size_t)(one->x.cells * one->y.cells) * sizeof(air_point);
}

shoal_array reel_points(const reel *all, int which)
{
    const int64_t index = all->first + which;
    return (shoal_array){all->held[which], bytes_of(&all->snapshots[index]),
                         all->room.place + index % 2 * (int64_t)all->room.size / 2};
}

static shoal_status reserve_room(shoal_instance *self, reel *all)
{
    size_t largest = sizeof(air_point);
    for (const snapshot *one = all->snapshots; one < all->snapshots + all->count; one++) {
        largest = bytes_of(one) > largest ? bytes_of(one) : largest;
    }
    all->room = (shoal_array){calloc(2, largest), 2 * largest, 0};
    const shoal_status status =
        all->room.host ? shoal_device_send(self, &all->room) : shoal_fail(self, "out of memory");
    free(all->room.host);
    all->room.host = NULL;
    return status;
}

shoal_status reel_send(shoal_instance *self, reel *all)
{
    if (all->held[1] && !all->room.place) {
        SHOAL_TRY(reserve_room(self, all));
    }
    for (int which = 0; all->held[1] && which < 2; which++) {
        const int64_t index = all->first + which;
        shoal_array points = reel_points(all, which);
        if (all->sent[index % 2] != index + 1) {
            SHOAL_TRY(shoal_device_send(self, &points));
        }
        all->sent[index % 2] = index + 1;
    }
    return SHOAL_OK;
}
