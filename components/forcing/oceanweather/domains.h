/* Oceanweather's domains: regular grids of longitudes and latitudes, which lie one over another. */
#ifndef OCEANWEATHER_DOMAINS_H
#define OCEANWEATHER_DOMAINS_H

#include "forcing/lib/snapshots.h"
#include "layers.h"

/* A domain is a reel. A point holds the wind toward the east and the north, the pressure, and 1; or zeros in a hole. */
typedef struct {
    const char *name;
    bool has_wind, has_pressure;
    bool moves;        /* its values go with its points between two times */
    bool is_lowest;    /* of those with its quantity */
    double rank;       /* a higher one lies over a lower one */
    const char *group; /* in netCDF; NULL for text */
    double ambient;
    double strongest, lowest; /* of the wind, and of the pressure */
    int64_t holes;
} domain;

static inline domain *domain_of(const reel *one)
{
    return one->format;
}

typedef struct {
    snapshot_source source; /* first, for its hooks */
    int64_t surveyed;       /* snapshots */
    shoal_array layers;     /* room for them on a device */
} oceanweather;

static inline bool is_same_axis(shoal_axis a, shoal_axis b)
{
    return a.cells == b.cells && a.origin == b.origin && a.spacing == b.spacing;
}

static inline bool have_same_points(const snapshot *a, const snapshot *b)
{
    return is_same_axis(a->x, b->x) && is_same_axis(a->y, b->y);
}

/* ---- domains.c ---- */

shoal_hook domains_read;

/* ---- domain.c ---- */

/* Adds a reel, whose format is a copy of the domain. */
shoal_status domain_add(shoal_instance *self, const listed_file *file, snapshot_loader *load, domain given,
                        reel **added);

/* NULL, or what is wrong with a snapshot's grid. */
const char *domain_check_grid(const snapshot *one);

/* Turns values in m/s and Pa, with NaN in holes, into points. Returns NULL, or what is wrong with them. */
const char *domain_take_values(domain *own, const snapshot *one, air_point *points);

/* Fingerprints a snapshot whose points the reel holds first, and adds it. */
shoal_status domain_add_snapshot(shoal_instance *self, reel *own, snapshot one);

/* A snapshot's points, as a chart's places find them. */
mesh mesh_of(const snapshot *one, const chart *places);

/* ---- account.c ---- */

shoal_hook domains_tell;

/* ---- win_pre.c and groups.c: each adds a file's domains, with their snapshots in order of time ---- */

shoal_status win_pre_read(shoal_instance *self, const listed_file *file);
shoal_status groups_read(shoal_instance *self, const listed_file *file);

#endif
