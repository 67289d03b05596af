/* Snapshots in time, of which two are held. */
#ifndef FORCING_REEL_H
#define FORCING_REEL_H

#include "lines.h"
#include "places.h"

enum { MOST_SNAPSHOT_POINTS = 25000000 };

typedef struct {
    double time;
    const listed_file *file;
    line_place place; /* in text; or the offset is an index */
    shoal_axis x, y;  /* their origin is the first point */
    bool is_empty;
} snapshot;

typedef struct reel reel;

/* Fills a snapshot's points, row by row. */
typedef shoal_status snapshot_loader(shoal_instance *self, const reel *from, const snapshot *one, air_point *points);

struct reel {
    snapshot_loader *load;
    void *format;        /* for that */
    snapshot *snapshots; /* from malloc, and in order of time once it is open */
    int64_t count;
    int64_t first; /* of the two that are held, if any are */
    air_point *held[2];
    shoal_array room; /* on a device, for an even snapshot and an odd one */
    int64_t sent[2];  /* 1 more than the index of each that is there */
};

shoal_status reel_add(shoal_instance *self, reel *all, snapshot one);
void reel_close(reel *all);

/* Holds the two snapshots around a time, or the nearest two. It must have two. */
shoal_status reel_advance(shoal_instance *self, reel *all, double time);

/* The points of the earlier one for 0, and of the later for 1. */
shoal_array reel_points(const reel *all, int which);

/* [launch] Gives the device those that it lacks, if any are held. */
shoal_status reel_send(shoal_instance *self, reel *all);

/* The weight of the later one. */
static inline double reel_share(const reel *all, double time)
{
    const snapshot *pair = all->snapshots + all->first;
    const double share = (time - pair[0].time) / (pair[1].time - pair[0].time);
    return share < 0 ? 0 : share > 1 ? 1 : share;
}

static inline double reel_end(const reel *all)
{
    return all->snapshots[all->count - 1].time;
}

/* Zeroed room for a snapshot's points, from calloc, in place of that before. */
shoal_status snapshot_make_room(shoal_instance *self, const snapshot *one, air_point **points);

/* Counts it in the case's fingerprint, as the `serial`th that was read. */
void snapshot_fingerprint(const snapshot *one, int64_t serial, const air_point *points);

#endif
