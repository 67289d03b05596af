/* The sources of wind and pressure, and the air that they make together. */
#ifndef AIR_SOURCES_H
#define AIR_SOURCES_H

#include "stress.h"

typedef enum {
    APART, /* it has a stress of its own */
    BACKGROUND,
    VORTEX
} source_role;

typedef struct air_source {
    const shoal_instance *source;
    source_role role;
    shoal_air_source *sample;
    shoal_air_vortex *inset;
    bool lacks_wind, lacks_pressure;
    air_giver *give;       /* NULL if it has no kernel */
    shoal_instance *giver; /* the source, for that */
    struct air_source *next;
} air_source;

/* The kernels that make a sum on a device, with room for each source twice and one more. */
typedef struct {
    air_given *given;
    shoal_launch *launches;
    const shoal_instance **authors;
    int count;
    int parts; /* that are wanted */
    shoal_status status;
} air_batch;

typedef struct {
    shoal_air shared;
    shoal_shelter shelter;
    shelter_kernel *slow_wind;
    mix_kernel *mix;
    bool shelters_background;
    air_source *first; /* in the order joined */
    air_batch batch;
} air_sources;

/* Where and when the air is wanted. Land shelters it only if a tile is given, which holds the cells. */
typedef struct {
    const shoal_grid *grid;
    const shoal_tile *tile;
    shoal_window cells;
    double time;
    bool on_land_too;
    air_batch *batch; /* if not NULL, the sources add their kernels to this, and there are no cells or block */
} air_query;

air_sources *sources_of(const shoal_instance *self);
void sources_add(shoal_instance *self, air_sources *all, air_source added);
int sources_count(const air_sources *all, source_role role);

/* A nest with its own `solve` may lack some. */
bool source_acts(const air_source *one, source_role role, const shoal_grid *grid);

/* Whether the vortices and the background are one air, with one stress. */
bool sources_blend(const air_sources *all);

/* Whether one source is blended with others; and whether it then leaves the push on this grid to a later one. */
bool sources_blend_in(const air_sources *all, const shoal_instance *source);
bool sources_defer(const air_sources *all, const shoal_instance *source, const shoal_grid *grid);

/* NULL if it has not joined. */
air_source *sources_find(const air_sources *all, const shoal_instance *source);

/* These return false, and may write nothing, where the air is calm. */
bool sources_sample_one(const air_sources *all, const air_source *one, air_query where, shoal_air_block *block);
bool sources_sample_blend(const air_sources *all, air_query where, shoal_air_block *block);
bool sources_sample_all(const air_sources *all, air_query where, shoal_air_block *block);

#endif
