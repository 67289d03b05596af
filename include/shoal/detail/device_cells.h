/* The cells of a sweep on a device. An item holds a few in registers, and shows them to the line sweep as a line. The
 * first sweep of a step writes to the scratch and the second back, so that no item reads what another has written. */
#ifndef SHOAL_DETAIL_DEVICE_CELLS_H
#define SHOAL_DETAIL_DEVICE_CELLS_H

#include <shoal/detail/flux_register.h>
#include <shoal/detail/work_group.h>

/* What a sweep is given. */
typedef struct {
    shoal_scheme scheme;
    bool is_first;
} shoal_sweep_turn;

/* The fields of a cell. The sweep changes those before the bed. */
enum { SHOAL_ETA, SHOAL_HU, SHOAL_HV, SHOAL_LOW, SHOAL_BED, SHOAL_MANNING, SHOAL_CELL_FIELDS };

enum { SHOAL_SECTOR = 8 }; /* the floats that a GPU's memory moves as one */

#ifdef SHOAL_DEVICE

/* Cell (0, 0) of each field. */
typedef struct {
    __global float *from[SHOAL_CELL_FIELDS], *to[SHOAL_BED];
    __global const float *sills, *heads; /* or NULL */
    bool has_low, has_manning;
} shoal_planes;

SHOAL_INLINE shoal_planes shoal_planes_of(const shoal_sweep_turn *turn, const shoal_tile *tile, bool along_x)
{
    const shoal_scheme *scheme = &turn->scheme;
    const shoal_field *changed[] = {scheme->water.eta, scheme->water.hu, scheme->water.hv, scheme->low.field};
    __global float *scratch = (__global float *)shoal_tile_scratch(tile) + SHOAL_SECTOR +
                              (tile->grid->dimensions == 2 ? SHOAL_GHOSTS * tile->stride : 0);
    shoal_planes planes = {.sills = SHOAL_CRESTS ? shoal_crests_sills(scheme->crests, tile, !along_x) : NULL,
                           .heads = SHOAL_HEADS ? shoal_heads_read(scheme->heads, tile, !along_x) : NULL,
                           .has_low = shoal_tile_stores(tile, scheme->low.field)};
    SHOAL_UNROLL
    for (int f = 0; f < SHOAL_BED; f++) {
        __global float *own = f != SHOAL_LOW || planes.has_low ? shoal_tile_write(tile, changed[f]) : NULL;
        planes.from[f] = turn->is_first ? own : scratch + f * tile->level_stride;
        planes.to[f] = turn->is_first ? scratch + f * tile->level_stride : own;
    }
    planes.from[SHOAL_BED] = (__global float *)shoal_tile_read(tile, scheme->water.bed);
    planes.from[SHOAL_MANNING] = (__global float *)shoal_scheme_manning(scheme, tile);
    planes.has_manning = planes.from[SHOAL_MANNING] != NULL;
    return planes;
}

SHOAL_INLINE bool shoal_planes_have(const shoal_planes *planes, int field)
{
    return field == SHOAL_LOW ? planes->has_low : field != SHOAL_MANNING || planes->has_manning;
}

/* A cell and those after it, up to the foremost that its update needs; then one that is on its way from memory. Every
 * index into them is a constant, or they would not stay in registers. */
enum { SHOAL_AHEAD = SHOAL_GHOSTS + 1 };

typedef struct {
    float of[SHOAL_CELL_FIELDS][SHOAL_AHEAD + 1];
} shoal_stencil;

SHOAL_INLINE void shoal_stencil_load(shoal_stencil *cells, int slot, const shoal_planes *planes, int at)
{
    SHOAL_UNROLL
    for (int f = 0; f < SHOAL_CELL_FIELDS; f++) {
        cells->of[f][slot] = shoal_planes_have(planes, f) ? planes->from[f][at] : 0;
    }
}

SHOAL_INLINE void shoal_stencil_move(shoal_stencil *cells, int to, int from)
{
    SHOAL_UNROLL
    for (int f = 0; f < SHOAL_CELL_FIELDS; f++) {
        cells->of[f][to] = cells->of[f][from];
    }
}

/* Stores the first cell. */
SHOAL_INLINE void shoal_stencil_store(const shoal_stencil *cells, const shoal_planes *planes, int at)
{
    SHOAL_UNROLL
    for (int f = 0; f < SHOAL_BED; f++) {
        if (shoal_planes_have(planes, f)) {
            planes->to[f][at] = cells->of[f][0];
        }
    }
}

/* A line of one cell, which lies at `at` in the planes and in the tile's row `j`. */
SHOAL_INLINE shoal_line shoal_stencil_line(shoal_stencil *cells, const shoal_planes *planes, const shoal_tile *tile,
                                           float dt, int at, int j, bool along_x)
{
    return (shoal_line){.eta = cells->of[SHOAL_ETA],
                        .q = cells->of[along_x ? SHOAL_HU : SHOAL_HV],
                        .p = cells->of[along_x ? SHOAL_HV : SHOAL_HU],
                        .bed = cells->of[SHOAL_BED],
                        .low = cells->of[SHOAL_LOW],
                        .has_low = planes->has_low,
                        .sills = planes->sills ? planes->sills + at : NULL,
                        .heads = planes->heads ? planes->heads + at : NULL,
                        .has_edge_fields = planes->sills || planes->heads,
                        .sill_step = along_x ? 1 : tile->stride,
                        .sill_levels = tile->level_stride,
                        .stride = 1,
                        .length = 1,
                        .lanes = 1,
                        .dt = dt,
                        .grid = tile->grid,
                        .first_row = tile->j + j};
}

/* Gives the rules the roughness of the edge before a slot. A line's own pointer to it, which may be NULL, would keep
 * the cells out of registers. */
SHOAL_INLINE void shoal_stencil_roughen(const shoal_stencil *cells, int slot, const shoal_planes *planes,
                                        shoal_flux_rules *rules)
{
    if (planes->has_manning) {
        rules->roughness.left = cells->of[SHOAL_MANNING][slot - 1] * cells->of[SHOAL_MANNING][slot - 1];
        rules->roughness.right = cells->of[SHOAL_MANNING][slot] * cells->of[SHOAL_MANNING][slot];
    }
}

/* Adds what has passed the two edges of the cell (i, j) to the flux registers and the meters. */
SHOAL_INLINE void shoal_registers_add_cell(const shoal_scheme *scheme, const shoal_tile *tile, const shoal_line *line,
                                           int i, int j, bool along_x, float2 passed)
{
    const float fluxes[] = {passed.x, passed.y};
    const shoal_device_tile cell = shoal_tile_part(tile, i, j, 1, 1);
    if (shoal_registers_concern(scheme, &cell.shown, along_x)) {
        shoal_registers_add(scheme, &cell.shown, line, (shoal_sweep_kind){along_x, 1}, fluxes, 0, 0, 0);
    }
}

#endif

#endif
