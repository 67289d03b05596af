/* A spiderweb on one grid at one time, as its kernel takes it. */
#ifndef SPIDERWEB_RINGS_H
#define SPIDERWEB_RINGS_H

#ifdef SHOAL_DEVICE /* where all components lie in one folder */
#include "air_task.h"
#include "places.h"
#else
#include "forcing/lib/places.h"
#include "lib/air_task.h"
#endif

enum { SPEED, DIRECTION, DROP, RAIN, QUANTITIES };
enum { WIDEST = FRAME_WIDTH + VLANES }; /* places at a time, and room for a last vector */

typedef struct {
    air_task task;
    chart places;
    shoal_array held[2]; /* quads: see web_form */
    float weights[2];
    int32_t spokes, rings;
    float per_radius, per_taper;
    float east, north;  /* of the chart's middle from the eye */
    float degree;       /* in m along a meridian; 0 for a file in metres */
    float cosine, sine; /* of the latitude halfway between those two */
    float strength;     /* by the ramps */
} web;

/* The wind along the file's axes, the pressure and the rain; and the shares that it covers, with room for WIDEST.
 * `on` is any tile of the grid. */
void web_sample(const web *now, const shoal_tile *on, const chart_point *places, int count, air_point *values,
                float *shares);

/* Returns false, and writes nothing, if it covers none of the cells. With no `cover` it has no background, so its
 * share scales its stress and its pressure. */
bool web_fill(const web *now, const shoal_tile *on, shoal_window cells, shoal_air_block *block, shoal_air_cover *cover);

#endif
