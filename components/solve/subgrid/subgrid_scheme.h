/* What the kernels are given, and the layout of an edge's table. */
#ifndef SUBGRID_SCHEME_H
#define SUBGRID_SCHEME_H

#include <shoal/detail/work_group.h>
#include <shoal/flux_register.h>
#include <shoal/friction.h>
#include <shoal/heads.h>
#include <shoal/pass.h>
#include <shoal/remainder.h>
#include <shoal/storage.h>

/* The levels of an edge's table. Over the knots k, whose heights are above the higher of the two beds,
 *
 *     area = sum of AREA_k max(height - KNOT_k, 0)
 *
 * is the cross-section over the edge's length, and the same sum with CONVEYING_k is the depth of a flat section that
 * conveys as much. The first knot is the sill. Both first slopes are stored less 1, so that zeros are a flat section.
 * WEIR is the length of a crest between the cells over the edge's, or 0 if there is none. */
enum { KNOT = 0, AREA = SHOAL_KNOTS, CONVEYING = 2 * SHOAL_KNOTS, WEIR = 3 * SHOAL_KNOTS, SECTION_LEVELS };

/* The levels of the velocities: that of the water, and the same times the share of its edge that is open. */
enum { ACTUAL, SUPERFICIAL, VELOCITY_LEVELS };

#define TINY 1e-12F /* keeps a divisor from 0 */

/* The most that the square of a gravity wave's Courant number may be. The scheme is stable up to 1. */
#define MOST_SQUARED_COURANT 0.8F

/* Pairs are by axis. */
typedef struct {
    shoal_water water;
    shoal_remainder low; /* of eta */
    const shoal_field *storage, *section[2], *fullness, *flow_depth;
    const shoal_field *manning; /* NULL without friction */
    shoal_friction friction;
    shoal_heads heads;
    const shoal_field *velocity[2], *discharge[2];
    /* Scratch: those two after the momentum equation, and the mean depth that the discharges may draw on. */
    const shoal_field *next_velocity[2], *next_discharge[2], *available;
    shoal_array registers;
    float full_step;    /* of the momentum equation: see step.c */
    float parents_step; /* the same of a nest's parent, or 0 if that has another solver */
    float ratio;
} subgrid_scheme;

#ifndef SHOAL_DEVICE
SHOAL_DECLARE_CELL_KERNEL(accelerate, subgrid_scheme);
SHOAL_DECLARE_PASS_KERNEL(accelerate);
SHOAL_DECLARE_CELL_KERNEL(transport, subgrid_scheme);
SHOAL_DECLARE_CELL_KERNEL(limit_step, subgrid_scheme);
#endif

/* A tile's water. */
typedef struct {
    SHOAL_GLOBAL const float *eta, *bed;
    SHOAL_GLOBAL const float *low; /* or NULL */
    float high;                    /* a level from which `low` counts */
    shoal_storage storage;
} water_planes;

SHOAL_INLINE water_planes water_planes_of(const subgrid_scheme *scheme, const shoal_tile *tile)
{
    const water_planes planes = {shoal_tile_read(tile, scheme->water.eta), shoal_tile_read(tile, scheme->water.bed),
                                 shoal_remainder_read(scheme->low, tile), scheme->low.from,
                                 shoal_storage_of(scheme->storage, tile)};
    return planes;
}

/* A vector of cells. Where they are dry, the surface is the bed. */
typedef struct {
    vreal bed, surface, low, height;
} water_column;

SHOAL_INLINE water_column column_at(const water_planes *planes, ptrdiff_t at)
{
    water_column cell = {.bed = vload(planes->bed + at), .low = vsplat(0)};
    const vreal eta = vload(planes->eta + at);
    if (planes->low) {
        cell.low =
            vwhere(vnot(vor(vless(vabs(eta), vsplat(planes->high)), vless(eta, cell.bed))), vload(planes->low + at));
    }
    cell.surface = vmax(cell.bed, eta);
    cell.height = vmax(vsplat(0), (cell.surface - cell.bed) + cell.low);
    return cell;
}

/* The lanes from cell (i, j) of a tile eastward whose index along an axis is the grid's `index`. None if that axis is
 * periodic. */
SHOAL_INLINE vmask lanes_at(const shoal_tile *tile, int axis, int i, int j, int64_t index)
{
    const int64_t lane = index - (axis ? tile->j + j : tile->i + i);
    if (tile->grid->periodic[axis] || lane < 0 || lane >= (axis ? 1 : VLANES)) {
        return vnone();
    }
    return axis ? vnot(vnone()) : vand(vfirst((int)lane + 1), vnot(vfirst((int)lane)));
}

SHOAL_INLINE int64_t cells_along(const shoal_tile *tile, int axis)
{
    return axis ? tile->grid->y.cells : tile->grid->x.cells;
}

/* A row's edges over its cells' area, in 1/m. */
typedef struct {
    float west, south, north;
} row_metric;

SHOAL_INLINE row_metric metric_of(const shoal_grid *grid, int64_t row)
{
    const float per_area = grid->dimensions == 2 ? grid->per_area[row] : 0;
    const row_metric metric = {grid->per_width[row], grid->south_edge[row] * per_area,
                               grid->south_edge[row + 1] * per_area};
    return metric;
}

#endif
