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

SHOAL_INLINE position locate(const mesh *on, chart_point place)
{
    const float east = on->x.middle.rest + place.x * on->x.per_degree;
    const float twice_across = (float)(2 * on->x.middle.whole - (on->x.points - 1)) + 2 * east;
    const float turn = (float)on->turn.whole + on->turn.rest;
    const int32_t turns = (twice_across > turn) - (twice_across < -turn);
    const spacings column =
        spacings_of(on->x.middle.whole - turns * on->turn.whole, east - (float)turns * on->turn.rest);
    const spacings row = spacings_of(on->y.middle.whole, on->y.middle.rest + place.y * on->y.per_degree);
    const float margin = margin_along(on->y, row);
    const float across = margin_along(on->x, column);
    return (position){column, row, on->goes_round || margin < across ? margin : across};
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
