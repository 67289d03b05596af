/* Refluxing (Berger and Colella 1989). Through each edge of the coarse-fine interface, the nest's steps and its
 * parent's pass different volumes, which the flux registers hold. The parent's cell outside is corrected by the
 * mismatch, so that the nest's flux holds for both. What that cell cannot give, as at a flooding front, is taken from
 * the nest's own cells at that edge in their next step. Where two nests touch, the parent's flux cancels, and the cells
 * of both share the mismatch. */
#include "cells.h"
#include "state.h"

#include <math.h>
#include <shoal/storage.h>

SHOAL_EXPORT shoal_tile_callback nesting_reflux, nesting_reflux_fine;
SHOAL_EXPORT shoal_windows_callback nesting_outer_cells, nesting_owing_cells;

/* Takes m3 from a cell, or gives them if they are negative, and returns what it could not. */
static double withdraw(const shoal_water *water, const shoal_tile *tile, shoal_window cell, double volume)
{
    const ptrdiff_t at = place_in(tile, cell);
    const float bed = ((const float *)shoal_tile_read(tile, water->bed))[at];
    float *eta = (float *)shoal_tile_write(tile, water->eta) + at;
    const double area = tile->grid->area[cell.j];
    const double level = shoal_remainder_join(water->eta->remainder, tile, at, *eta);
    const double before = level > bed ? level - bed : 0;
    if (volume == 0 || (before == 0 && (volume > 0 || water->shore_is_wall))) {
        return volume;
    }
    const shoal_storage storage = shoal_storage_of(water->bed->detail, tile);
    const double held = shoal_storage_depth(storage, at, before);
    const double rise = shoal_storage_rise(storage, at, before, -volume / area);
    const double after = before + rise;
    const float kept = after <= water->dry_depth ? 0 : after < before ? (float)((held - volume / area) / held) : 1;
    shoal_remainder_split(water->eta->remainder, tile, at, eta, after > 0 ? (before > 0 ? level : bed) + rise : bed);
    for (int k = 0; k < 2; k++) {
        float *discharge = (float *)shoal_tile_write(tile, k ? water->hv : water->hu) + at;
        *discharge = kept > 0 ? kept * *discharge : 0;
    }
    return after > 0 ? 0 : volume - held * area;
}

/* The flux registers and the mismatch of one coarse edge of a nest. */
typedef struct {
    double *parents, *coarse_mismatch;
    double *own, *fine_mismatch; /* by the nest's cells along the edge */
    int64_t parts;
} edge_registers;

/* The edge is that of a cell of the parent, just inside or outside the side. */
static edge_registers registers_of(const nesting *state, const shoal_grid *nest, int side, shoal_window cell)
{
    const nest_side *link = &state->interfaces[nest->index].sides[side];
    const shoal_rim_flows flows =
        ((const shoal_water_service *)state->balance.table)->rim_flows(state->balance.provider, nest, (shoal_side)side);
    const int64_t parts = nest->dimensions == 2 ? nest->ratio : 1;
    const int64_t m = side < SHOAL_SOUTH ? cell.j - nest->within.j : cell.i - nest->within.i;
    return (edge_registers){flows.parents + m, link->coarse_mismatch + m, flows.own + m * parts,
                            link->fine_mismatch + m * parts, parts};
}

/* Corrects `cell` of the tile `outside`, unless that is NULL, and shares the rest of the mismatch among the fine cells
 * by their flows. If they had none, it stays with the coarse edge. `edges` are one, or two where nests touch. */
static void reflux_edge(const nesting *state, const edge_registers *edges, int count, const shoal_tile *outside,
                        shoal_window cell)
{
    double mismatch = 0;
    double gross_flow = 0;
    for (const edge_registers *edge = edges; edge < edges + count; edge++) {
        mismatch += *edge->coarse_mismatch - *edge->parents;
        *edge->coarse_mismatch = *edge->parents = 0;
        for (int64_t k = 0; k < edge->parts; k++) {
            mismatch += edge->own[k];
            gross_flow += fabs(edge->own[k]);
        }
    }
    mismatch = outside ? withdraw(state->water, outside, cell, mismatch) : mismatch;
    *edges->coarse_mismatch = gross_flow > 0 ? 0 : mismatch;
    for (const edge_registers *edge = edges; edge < edges + count; edge++) {
        for (int64_t k = 0; k < edge->parts; k++) {
            edge->fine_mismatch[k] += gross_flow > 0 && mismatch != 0 ? mismatch * fabs(edge->own[k]) / gross_flow : 0;
            edge->own[k] = 0;
        }
    }
}

/* Where the parent takes nothing back, the mismatch only enters the volume balance. */
static void write_off(const nesting *state, const edge_registers *edge, const shoal_grid *parent, shoal_window cell)
{
    const shoal_water_service *balance = state->balance.table;
    double mismatch = -*edge->parents;
    *edge->parents = 0;
    for (int64_t k = 0; k < edge->parts; k++) {
        mismatch += edge->own[k];
        edge->own[k] = 0;
    }
    __atomic_fetch_add(balance->interpolated(state->balance.provider, parent) + cell.j,
                       llround(mismatch / (parent->area[cell.j] * SHOAL_DEPTH_UNIT)), __ATOMIC_RELAXED);
}

/* Corrects the cells of a parent's tile that lie beside a nest, and empties the flux registers there. */
static void reflux(const nesting *state, const shoal_grid *nest, const shoal_tile *tile)
{
    for (int side = 0; side < 2 * nest->dimensions; side++) {
        const side_span span = span_within(nest->within, side, 1, shoal_tile_cells(tile));
        for (int64_t m = span.first; m < span.stop; m++) {
            const shoal_window cell = cell_beside(nest->within, side, m, 1);
            const shoal_grid *other = shoal_grid_nest_at(tile->grid, cell.i, cell.j);
            const edge_registers own = registers_of(state, nest, side, cell);
            if (!feeds_back(state, nest) || (other && !feeds_back(state, other))) {
                write_off(state, &own, tile->grid, cell);
            } else if (!other) {
                reflux_edge(state, &own, 1, tile, cell);
            } else if (side % 2) { /* for both */
                reflux_edge(state, (edge_registers[]){own, registers_of(state, other, side - 1, cell)}, 2, NULL, cell);
            }
        }
    }
}

shoal_status nesting_reflux(shoal_instance *self, const shoal_tile *tile, const shoal_step *step)
{
    (void)step;
    for (int k = 0; k < tile->grid->nest_count; k++) {
        if (shoal_nest_state_of(tile->grid->nests[k]) != SHOAL_NEST_BEHIND) {
            reflux(shoal_instance_state(self), tile->grid->nests[k], tile);
        }
    }
    return SHOAL_OK;
}

/* Restriction comes next, and its kernel needs room for the parent's remainder if a nest has one. */
int nesting_outer_cells(shoal_instance *self, const shoal_step *step, const shoal_window **windows)
{
    const nesting *state = shoal_instance_state(self);
    const shoal_field *remainder = state->water->eta->remainder.field;
    int count = 0;
    for (int k = 0; k < step->grid->nest_count; k++) {
        const shoal_grid *nest = step->grid->nests[k];
        for (int side = 0; shoal_nest_state_of(nest) != SHOAL_NEST_BEHIND && side < 2 * nest->dimensions; side++) {
            state->windows[count++] = line_beside(nest->within, side, 1);
        }
        if (feeds_back(state, nest) && shoal_field_in_use(nest, remainder)) {
            shoal_field_reserve(step->grid, remainder);
        }
    }
    *windows = state->windows;
    return count;
}

/* On each side, from the first cell with a mismatch to the last. Most steps have none. */
int nesting_owing_cells(shoal_instance *self, const shoal_step *step, const shoal_window **windows)
{
    const nesting *state = shoal_instance_state(self);
    const shoal_window all = shoal_grid_cells(step->grid);
    int count = 0;
    for (int side = 0; step->grid->parent && side < 2 * step->grid->dimensions; side++) {
        const double *fine_mismatch = state->interfaces[step->grid->index].sides[side].fine_mismatch;
        side_span span = {0, 0};
        for (int64_t k = 0; k < cells_along(all, side); k++) {
            span = fine_mismatch[k] == 0 ? span : (side_span){span.stop ? span.first : k, k + 1};
        }
        if (span.stop) {
            state->windows[count++] =
                shoal_window_span(cell_beside(all, side, span.first, 0), cell_beside(all, side, span.stop - 1, 0));
        }
    }
    *windows = state->windows;
    return count;
}

/* Takes from a nest's own cells the mismatch that its parent's could not give. */
shoal_status nesting_reflux_fine(shoal_instance *self, const shoal_tile *tile, const shoal_step *step)
{
    (void)step;
    const nesting *state = shoal_instance_state(self);
    const shoal_window all = shoal_grid_cells(tile->grid);
    for (int side = 0; tile->grid->parent && side < 2 * tile->grid->dimensions; side++) {
        double *fine_mismatch = state->interfaces[tile->grid->index].sides[side].fine_mismatch;
        const side_span span = span_within(all, side, 0, shoal_tile_cells(tile));
        for (int64_t k = span.first; k < span.stop; k++) {
            fine_mismatch[k] = fine_mismatch[k] == 0
                                   ? 0
                                   : withdraw(state->water, tile, cell_beside(all, side, k, 0), fine_mismatch[k]);
        }
    }
    return SHOAL_OK;
}
