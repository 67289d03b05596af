/* The momentum equation, over a tile's edges. */
#ifndef SUBGRID_MOMENTUM_H
#define SUBGRID_MOMENTUM_H

#include "subgrid_outer.h"

/* Whether the cell that a flow in this direction leaves has water over the sill. */
SHOAL_INLINE vmask is_fed(const edge_planes *on, const edge_flow *edge, vmask forward)
{
    return vless(vsplat(on->dry_depth),
                 vselect(forward, head_of(edge->before, edge->sill), head_of(edge->after, edge->sill)));
}

/* An edge that starts from a frame has a discharge, and no velocity yet. */
SHOAL_INLINE void take_first_velocity(const edge_planes *on, edge_flow *edge)
{
    const vreal q = vload(on->q + edge->at);
    const vmask lacks = vand(vequal(edge->u, vsplat(0)), vnot(vequal(q, vsplat(0))));
    if (vbits(lacks)) {
        edge->forward = vless(vsplat(0), q);
        look_up(on, edge);
        const vreal most = vsqrt(2 * on->gravity * (edge->before.height + edge->after.height));
        edge->u = vselect(lacks, vmax(-most, vmin(q / (edge->depth + TINY), most)), edge->u);
    }
}

typedef struct {
    vreal u, superficial, q;
} edge_result;

SHOAL_INLINE edge_result solve_edges(const edge_planes *on, edge_flow edge, vmask lanes)
{
    const vreal zero = vsplat(0);
    const bool has_side = !on->fullness && vbits(edge.outer);
    riemann_side side = {zero, zero, zero, zero};
    vmask open = read_edges(on, lanes, &edge);
    if (!vbits(open)) {
        return (edge_result){zero, zero, zero};
    }
    take_first_velocity(on, &edge);
    take_pushes(on, &edge);
    edge.forward = vless(zero, vselect(vequal(edge.u, zero), edge.fall, edge.u));
    if (has_side) {
        open = vand(open, vnot(read_side(on, &edge, &side)));
    }
    open = vand(open, is_fed(on, &edge, edge.forward));
    if (!vbits(open)) {
        return (edge_result){zero, zero, zero};
    }
    look_up(on, &edge);
    edge_kick kick = kick_inside(on, &edge);
    const bool is_outer = vbits(vand(edge.outer, open));
    if (is_outer) {
        const edge_kick outer = on->fullness ? kick_at_rim(on, &edge) : kick_at_side(on, &edge, &side);
        kick = (edge_kick){vselect(edge.outer, outer.u, kick.u), vselect(edge.outer, outer.seconds, kick.seconds),
                           vselect(edge.outer, outer.untaken, kick.untaken)};
    }
    vreal u = choke(on, &edge, bound_film(on, &edge, on->manning ? resist(on, &edge, kick) : kick.u));
    if (is_outer) {
        u = on->fullness ? bound_at_rim(on, &edge, u) : bound_at_side(on, &edge, &side, u);
    }
    open = vand(open, is_fed(on, &edge, vless(zero, u)));
    const vreal kept = vfma(kick.untaken, edge.u - u, u);
    return (edge_result){vwhere(open, kept + 0), vwhere(open, kept * edge.breadth + 0),
                         vwhere(open, u * edge.depth + 0)};
}

SHOAL_INLINE edge_planes edge_planes_of(const subgrid_scheme *scheme, const shoal_tile *tile, int axis, float dt)
{
    const bool is_plane = tile->grid->dimensions == 2;
    const edge_planes planes = {.water = water_planes_of(scheme, tile),
                                .section = shoal_tile_read(tile, scheme->section[axis]),
                                .manning = scheme->manning ? shoal_tile_read(tile, scheme->manning) : NULL,
                                .heads = shoal_heads_read(scheme->heads, tile, axis),
                                .fullness = scheme->parents_step > 0 ? shoal_tile_read(tile, scheme->fullness) : NULL,
                                .u = shoal_tile_read(tile, scheme->velocity[axis]),
                                .q = shoal_tile_read(tile, scheme->discharge[axis]),
                                .centred = shoal_tile_read(tile, axis ? scheme->water.hv : scheme->water.hu),
                                .v = is_plane ? shoal_tile_read(tile, scheme->velocity[!axis]) : NULL,
                                .p = is_plane ? shoal_tile_read(tile, scheme->discharge[!axis]) : NULL,
                                .after = axis ? tile->stride : 1,
                                .beside = axis ? 1 : tile->stride,
                                .level = tile->level_stride,
                                .dt = dt,
                                .full_step = scheme->full_step,
                                .parents_step = scheme->parents_step,
                                .ratio = scheme->ratio,
                                .gravity = scheme->water.gravity,
                                .dry_depth = scheme->water.dry_depth,
                                .friction = scheme->friction,
                                .shore_is_wall = scheme->water.shore_is_wall,
                                .along_y = axis,
                                .is_root = tile->grid->index == 0};
    return planes;
}

SHOAL_INLINE void measure_row(edge_planes *on, const shoal_grid *grid, int64_t row)
{
    if (on->along_y) {
        on->per_across = grid->per_height;
        on->per_beside = 0.5F * (grid->per_width[row - 1] + grid->per_width[row]);
        on->curvature = 0.5F * (grid->curvature[row - 1] + grid->curvature[row]);
    } else {
        on->per_across = grid->per_width[row];
        on->per_beside = on->v ? grid->per_height : 0;
        on->curvature = grid->curvature[row];
    }
}

SHOAL_INLINE void accelerate_edges(const subgrid_scheme *scheme, const shoal_tile *tile, int axis, float dt)
{
    edge_planes on = edge_planes_of(scheme, tile, axis, dt);
    SHOAL_GLOBAL float *next_u = shoal_tile_write(tile, scheme->next_velocity[axis]);
    SHOAL_GLOBAL float *next_q = shoal_tile_write(tile, scheme->next_discharge[axis]);
    const int nx = axis ? tile->nx : shoal_tile_edges(tile, 0);
    const int ny = axis ? shoal_tile_edges(tile, 1) : tile->ny;
    for (int j = 0; j < ny; j++) {
        measure_row(&on, tile->grid, tile->j + j);
        for (int i = 0; i < nx; i += VLANES) {
            const ptrdiff_t at = j * tile->stride + i;
            edge_flow edge = {.at = at, .first = lanes_at(tile, axis, i, j, 0)};
            edge.outer = vor(edge.first, lanes_at(tile, axis, i, j, cells_along(tile, axis)));
            const edge_result solved = solve_edges(&on, edge, vfirst(nx - i));
            vstore_first(next_u + at, solved.u, nx - i);
            vstore_first(next_u + SUPERFICIAL * on.level + at, solved.superficial, nx - i);
            vstore_first(next_q + at, solved.q, nx - i);
        }
    }
}

#endif
