#ifndef BOUNDARY_BOUNDARY_H
#define BOUNDARY_BOUNDARY_H

#include "discharge.h"
#include "supply.h"
#include "tide.h"

#include <shoal/crests.h>

typedef struct {
    shoal_service service; /* "water" */
    const shoal_water *water;
    shoal_crests crests;
    side_kind kinds[SHOAL_SIDES];
    const shoal_value *options[SHOAL_SIDES];
    shoal_series *records[SHOAL_SIDES];
    tide tides[SHOAL_SIDES];
    supply supplies[SHOAL_SIDES];
    discharge_side discharges[SHOAL_SIDES];
    shoal_service air; /* its table is NULL in a run without one */
    shoal_array outside[SHOAL_SIDES];
    shoal_array currents[SHOAL_SIDES];
    double *scratch[SHOAL_SIDES];
    double highest[SHOAL_SIDES]; /* the level that a side will bring */
    shoal_array ground[SHOAL_SIDES];
    double spread[SHOAL_SIDES]; /* s, over which a wave side smooths its record; 0 without dispersion */
    double lead;                /* the sea outside is sampled this long after a step's start */
    bool surveyed;              /* the ground */
    bool is_subgrid;            /* the root's solver */
} boundary;

static inline shoal_window cells_along(const shoal_grid *grid, int side)
{
    const shoal_window all = shoal_grid_cells(grid);
    const shoal_window sides[SHOAL_SIDES] = {
        {0, 0, 1, all.ny}, {all.nx - 1, 0, 1, all.ny}, {0, 0, all.nx, 1}, {0, all.ny - 1, all.nx, 1}};
    return sides[side];
}

static inline void expect_height(const boundary *state, double metres)
{
    ((const shoal_water_service *)state->service.table)->expect(state->service.provider, metres);
}

/* ---- side_keys.c ---- */

shoal_status side_check_keys(shoal_instance *self, const shoal_value *options, side_kind kind);

/* ---- outside.c ---- */

shoal_status outside_create(shoal_instance *self, boundary *state);

/* ---- tide_handover.c ---- */

/* [open, restore] Has each frame store the corrections, and the tide that they go with. */
void tide_offer(shoal_instance *self, tide *own, int side);

/* [verify] Takes those of the frame that the run starts from, and checks that the tide goes on from that frame's. */
shoal_status tide_take_over(shoal_instance *self, boundary *state, int side, inner_sea inside);

/* ---- discharge.c: the hooks' parts for the sides of that type ---- */

shoal_status discharge_create(shoal_instance *self, boundary *state);
void discharge_tell(shoal_instance *self, const boundary *state, int side);
shoal_status discharge_verify(shoal_instance *self, const boundary *state, int side);
shoal_status discharge_start(shoal_instance *self, boundary *state, int side);
void discharge_save(const boundary *state, int side, shoal_record *record);
shoal_status discharge_restore(boundary *state, int side, shoal_record *record);

/* ---- ground.c ---- */

/* [verify] Refuses driven sides of which none reaches any water. */
shoal_status ground_check_driven(shoal_instance *self, const boundary *state);

shoal_status ground_survey(shoal_instance *self, boundary *state);
void ground_save(const boundary *state, shoal_record *record);
shoal_status ground_restore(shoal_instance *self, boundary *state, shoal_record *record);

#endif
