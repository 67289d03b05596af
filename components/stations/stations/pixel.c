/* Stations on a grid that `subgrid` solves. A levee may part any two cells there, so a station reads one alone: that
 * whose water reaches its pixel. */
#include "lib/axis.h"
#include "station.h"

#include <shoal/kit/crs.h>
#include <shoal/subgrid.h>
#include <stdlib.h>

SHOAL_EXPORT shoal_once_callback stations_survey;

static bool any_has_pixels(const shoal_instance *self, const stations *state)
{
    bool any = false;
    for (int k = 0; k < state->list.count; k++) {
        any |= shoal_subgrid_find(self, state->items[k].own.grid).table != NULL;
    }
    return any;
}

void pixels_prepare(shoal_instance *self, const stations *state)
{
    if (!any_has_pixels(self, state)) {
        shoal_instance_skip(self, "survey", "stations_survey");
    }
}

static void confine(station *one, shoal_window cell)
{
    gauge_confine(&one->own, cell);
    one->sensor = one->own;
}

static shoal_status find_ground(shoal_instance *self, shoal_service solver, station *one, double x)
{
    const shoal_subgrid_service *calls = solver.table;
    const shoal_grid *grid = one->own.grid;
    const int64_t side = calls->pixels(solver.provider, grid);
    const shoal_lattice lattice = shoal_lattice_of(grid, (int)side);
    const int64_t i = axis_cell_at(lattice.x, x);
    const int64_t j = axis_cell_at(lattice.y, one->place->y);
    const shoal_window cell = {i / side, j / side, 1, 1};
    double beds[3 * 3];
    shoal_field_get(grid, one->own.columns->water->bed, 0, shoal_subgrid_around(grid, cell), beds);
    float *ground = malloc((size_t)(side * side) * sizeof *ground);
    if (!ground) {
        return shoal_fail(self, "out of memory");
    }
    const shoal_subgrid_map map = {sizeof map, grid, cell, .bed = beds, .ground = ground};
    const shoal_status status = calls->lay(solver.provider, &map);
    one->ground = status == SHOAL_OK ? ground[j % side * side + i % side] : NAN;
    free(ground);
    return status;
}

shoal_status stations_survey(shoal_instance *self, const shoal_step *step)
{
    (void)step;
    const stations *state = shoal_instance_state(self);
    for (station *one = state->items; one < state->items + state->list.count; one++) {
        const shoal_grid *grid = one->own.grid;
        const shoal_service solver = shoal_subgrid_find(self, grid);
        if (solver.table) {
            const shoal_subgrid_service *calls = solver.table;
            const double x = one->place->x - shoal_longitude_shift(grid, one->place->x);
            shoal_window cell;
            SHOAL_TRY(calls->cell_at(solver.provider, grid, x, one->place->y, &cell));
            SHOAL_TRY(find_ground(self, solver, one, x));
            confine(one, cell);
        }
    }
    return SHOAL_OK;
}

/* Each station's first cell, by its index in the grid. */
void pixels_save(shoal_instance *self, const stations *state, shoal_record *record)
{
    for (int k = 0; k < state->list.count; k++) {
        const gauge *at = &state->items[k].own;
        state->figures[k] = (double)(at->cells.j * at->grid->x.cells + at->cells.i);
    }
    if (any_has_pixels(self, state)) {
        shoal_record_put(record, "cells", state->figures, state->list.count);
    }
}

shoal_status pixels_restore(shoal_instance *self, stations *state, shoal_record *record)
{
    if (!any_has_pixels(self, state)) {
        return SHOAL_OK;
    }
    SHOAL_TRY(shoal_record_get(record, "cells", state->figures, state->list.count));
    for (int k = 0; k < state->list.count; k++) {
        const shoal_grid *grid = state->items[k].own.grid;
        const int64_t index = (int64_t)state->figures[k];
        if (shoal_subgrid_find(self, grid).table) {
            confine(&state->items[k], (shoal_window){index % grid->x.cells, index / grid->x.cells, 1, 1});
        }
    }
    return SHOAL_OK;
}
