#ifndef WATER_STATE_H
#define WATER_STATE_H

#include "advice.h"
#include "balance.h"
#include "handover.h"
#include "lib/bodies.h"
#include "surface.h"
#include "watch.h"

#include <shoal/friction.h>

typedef struct {
    water_fields shared; /* first, for surface.c and guard.c */
    const shoal_field *roughness;
    shoal_friction friction;
    const sill_fields *sills;
    shoal_window *inlets;
    int inlet_count;
    double far_field; /* see note_far_field */
    bool has_far_field;
    bool has_rain;
    balance volume;
    watch watching;
    wave_scales scales;
    handover handed;
} water_state;

static inline water_state *state_of(const shoal_instance *self)
{
    return shoal_instance_state(self);
}

static inline const shoal_water *water_of(const shoal_instance *self)
{
    return &state_of(self)->shared.water;
}

static inline const float *cells_from(const shoal_tile *tile, const shoal_field *field, int i, int j)
{
    return (const float *)shoal_tile_read(tile, field) + j * tile->stride + i;
}

/* ---- water.c ---- */

/* Lowers the level from which eta keeps its remainder. */
void water_resolve_films(shoal_instance *self);

/* ---- currents.c ---- */

/* [create] Sets the views that need more than a cell's own fields. */
void currents_create(shoal_instance *self);

/* ---- sunk.c ---- */

/* [estimate] */
shoal_status sunk_crests_tell(shoal_instance *self);

/* ---- sources.c: the calls of the service that change cells ---- */

void water_lift_row(const shoal_instance *self, const shoal_tile *tile, int j, const double *uplift);
void water_move_row(const shoal_instance *self, const shoal_tile *tile, int j, const float *before, const float *after);
void water_pour_row(shoal_instance *self, const shoal_tile *tile, int j, const double *depth);
void water_pour_cells(shoal_instance *self, const shoal_tile *tile, int from, int j, int count, const double *depth);

#endif
