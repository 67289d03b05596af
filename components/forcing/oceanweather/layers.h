/* Oceanweather's domains on one grid at one time, as their kernel takes them. */
#ifndef OCEANWEATHER_LAYERS_H
#define OCEANWEATHER_LAYERS_H

#ifdef SHOAL_DEVICE /* where all components lie in one folder */
#include "air_task.h"
#include "places.h"
#else
#include "forcing/lib/places.h"
#include "lib/air_task.h"
#endif

/* A number of spacings between points. The whole part is kept apart, so that the rest has a float's digits. */
typedef struct {
    int32_t whole;
    float rest;
} spacings;

typedef struct {
    int32_t points;
    spacings middle; /* of the chart, from the first point */
    float per_degree;
} mesh_axis;

/* A snapshot's points. */
typedef struct {
    mesh_axis x, y;
    spacings turn; /* of the globe along x. Longitudes are taken nearest to the middle of the points */
    bool goes_round;
} mesh;

/* From the first point; and the spacings by which that is within the edge. */
typedef struct {
    spacings column, row;
    float margin;
} position;

/* Its rest is from 0 to 1. */
SHOAL_INLINE spacings spacings_of(int32_t whole, float more)
{
    const int32_t floored = (int32_t)more - (more < (float)(int32_t)more);
    return (spacings){whole + floored, more - (float)floored};
}

SHOAL_INLINE float margin_along(mesh_axis axis, spacings at)
{
    const float from_first = (float)at.whole + at.rest;
    const float to_last = (float)(axis.points - 1 - at.whole) - at.rest;
    return from_first < to_last ? from_first : to_last;
}

/* With the margin along y. */
SHOAL_INLINE position locate_row(const mesh *on, float y)
{
    const spacings row = spacings_of(on->y.middle.whole, on->y.middle.rest + y * on->y.per_degree);
    return (position){.row = row, .margin = margin_along(on->y, row)};
}

SHOAL_INLINE position locate_in_row(const mesh *on, position at, float x)
{
    const float east = on->x.middle.rest + x * on->x.per_degree;
    const float half_turn = 0.5F * ((float)on->turn.whole + on->turn.rest);
    const float across = (float)on->x.middle.whole - 0.5F * (float)(on->x.points - 1) + east;
    at.column = spacings_of(on->x.middle.whole, east);
    if (fabsf(across) > half_turn) {
        const int32_t turns = across > 0 ? 1 : -1;
        at.column = spacings_of(on->x.middle.whole - turns * on->turn.whole, east - (float)turns * on->turn.rest);
    }
    const float margin = margin_along(on->x, at.column);
    at.margin = on->goes_round || at.margin < margin ? at.margin : margin;
    return at;
}

/* A domain's two snapshots, on the points of one. If theirs differ, it has a layer for each. */
typedef struct {
    shoal_array held[2]; /* quads */
    mesh points;
    float weights[2];
    bool has_wind, has_pressure, is_lowest;
    bool is_second; /* of its domain */
} layer;

typedef struct {
    air_task task;
    chart places;
    shoal_array layers; /* from the lowest up */
    int count;
    float strength, wind; /* the factors on the pressure and on the wind */
} layered_air;

/* `on` is any tile of the grid. It covers nothing. */
void layers_fill(const layered_air *now, const shoal_tile *on, shoal_window cells, shoal_air_block *block,
                 shoal_air_cover *cover);

#endif
