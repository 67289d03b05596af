/* A grid's outermost edges: the rim of a nest in a parent that has this solver too, and all other sides. */
#ifndef SUBGRID_OUTER_H
#define SUBGRID_OUTER_H

#include "subgrid_forces.h"

SHOAL_INLINE vreal inside_of(const edge_flow *edge, vreal before, vreal after)
{
    return vselect(edge->first, after, before);
}

SHOAL_INLINE vreal outside_of(const edge_flow *edge, vreal before, vreal after)
{
    return vselect(edge->first, before, after);
}

SHOAL_INLINE vreal fullness_of(const edge_planes *on, const edge_flow *edge)
{
    return outside_of(edge, vload(on->fullness + edge->at - on->after), vload(on->fullness + edge->at));
}

/* Advection from the parent's cell. Water that enters faster than it flows there must spend head to do so, or a jet
 * would feed itself. */
SHOAL_INLINE vreal entrance(const edge_planes *on, const edge_flow *edge, vreal seconds)
{
    const vreal zero = vsplat(0);
    const vreal inward = outside_of(edge, vsplat(1), vsplat(-1));
    const vreal depth = outside_of(edge, edge->before.height, edge->after.height) * fullness_of(on, edge);
    const vreal outer = outside_of(edge, vload(on->centred + edge->at - on->after), vload(on->centred + edge->at));
    const vreal speed = vmax(inward * edge->u, zero);
    const vreal excess = vmax(speed - vmax(inward * outer / (depth + TINY), zero), zero);
    return inward * excess * vmin(seconds * on->per_across * edge->breadth * speed, vsplat(1));
}

/* Around a nest in a grid that this solver has too, an edge joins a cell to the parent's, whose level stands still for
 * the parent's step. The discharge is that of a longer kick. With half of both steps, its mean would be the parent's
 * own scheme; but waves on deep, rough beds then grow slowly, and another half of the parent's step damps them. */
SHOAL_INLINE edge_kick kick_at_rim(const edge_planes *on, const edge_flow *edge)
{
    const float nearness = 2 / (on->ratio + 1);
    const float span = on->parents_step + 0.5F * on->full_step;
    const vreal stiffness =
        vmax(stiffness_of(on, span, on->full_step) / inside_of(edge, edge->before.wet, edge->after.wet),
             stiffness_of(on, 1.5F * on->parents_step, on->parents_step / on->ratio) / fullness_of(on, edge));
    const vreal seconds = span / vmax(vsplat(1), nearness * stiffness * edge->depth);
    return (edge_kick){kicked(on, edge, seconds, nearness * on->per_across) - entrance(on, edge, seconds * nearness),
                       seconds, vsplat(1 - on->dt / span)};
}

/* A parent's cell gives no more in its step than it has. */
SHOAL_INLINE vreal bound_at_rim(const edge_planes *on, const edge_flow *edge, vreal u)
{
    const vreal held =
        outside_of(edge, edge->before.height, edge->after.height) * vmin(on->ratio * fullness_of(on, edge), vsplat(1));
    const vreal most = held * (on->ratio / (on->per_across * on->parents_step)) / edge->depth;
    return vselect(edge->outer, outside_of(edge, vmin(u, most), vmax(u, -most)), u);
}

/* At any other side of a grid, the ghost cell holds the boundary condition for a Riemann problem. */
typedef struct {
    vreal celerity;
    vreal inside, jump; /* the discharge in the cell, and what the Riemann problem adds to it */
    vreal outer_speed;
} riemann_side;

/* The discharge in the cell at a side: the edge's own, and a part of what the cell gains, so that a steady flow which
 * bends in the cell loses no head. Along a line, half of it gives the mean of the two edges. A corner is stable only
 * with less. */
SHOAL_INLINE vreal discharge_inside(const edge_planes *on, const edge_flow *edge)
{
    const ptrdiff_t at = edge->at;
    const vreal own = vload(on->q + at);
    const vreal gain = inside_of(edge, vload(on->q + at - on->after), vload(on->q + at + on->after)) - own;
    if (!on->p) {
        return own + 0.5F * gain;
    }
    SHOAL_GLOBAL const float *before = on->p + at - on->after;
    const vreal from_beside =
        inside_of(edge, vload(before) - vload(before + on->beside), vload(on->p + at + on->beside) - vload(on->p + at));
    return own + 0.35F * (gain + on->per_beside / on->per_across * from_beside);
}

/* Returns the lanes whose ghost cell is a mirror image, as at a wall. Around a nest the ghost cell may be far deeper
 * than the cell inside, so only the water that faces that cell counts. */
SHOAL_INLINE vmask read_side(const edge_planes *on, edge_flow *edge, riemann_side *side)
{
    const vreal before = vload(on->centred + edge->at - on->after);
    const vreal after = vload(on->centred + edge->at);
    const vreal inner = inside_of(edge, edge->before.height, edge->after.height);
    const vreal outer = vmax(outside_of(edge, edge->before.height, edge->after.height), vsplat(TINY));
    const vreal facing = vmin(outer, vmax(inner, outer - outside_of(edge, edge->before.below, edge->after.below)));
    const vreal outside = outside_of(edge, before, after);
    side->outer_speed = vabs(outside) / vmax(outer, vsplat(on->dry_depth));
    side->celerity = vsqrt(0.5F * on->gravity * (inner + facing));
    side->inside = discharge_inside(on, edge);
    side->jump = 0.5F * ((outside * (facing / outer) - inside_of(edge, before, after)) + side->celerity * edge->fall);
    edge->forward =
        vor(vand(edge->outer, vless(vsplat(0), side->inside + side->jump)), vand(vnot(edge->outer), edge->forward));
    return vand(edge->outer, vand(vequal(before, -after), vequal(edge->fall, vsplat(0))));
}

/* The boundary condition takes the cell as flat, so only a share of its jump passes: no more than the edge is open, or
 * than the wet area can follow. Friction acts for as long as the surface's fall has pushed. */
SHOAL_INLINE edge_kick kick_at_side(const edge_planes *on, const edge_flow *edge, const riemann_side *side)
{
    const vreal wet = inside_of(edge, edge->before.wet, edge->after.wet);
    const vreal share =
        vmin(edge->breadth, (on->p ? 0.5F : 1) * wet / (side->celerity * (on->full_step * on->per_across) + TINY));
    return (edge_kick){vfma(share, side->jump, side->inside) / edge->depth,
                       share * side->celerity / (2 * on->gravity * on->per_across * edge->depth), vsplat(0)};
}

/* A film at a side is no faster than the water that it comes from, after a dam break or a fall. None comes up
 * from a ghost cell that an outflow side has lowered. */
SHOAL_INLINE vreal bound_at_side(const edge_planes *on, const edge_flow *edge, const riemann_side *side, vreal u)
{
    const vreal inner = inside_of(edge, vload(on->u + edge->at - on->after), vload(on->u + edge->at + on->after));
    const vmask leaves = vless(vsplat(0), inside_of(edge, u, -u));
    const vreal most = vmax(side->outer_speed, vwhere(leaves, vabs(inner))) +
                       vmax(2 * side->celerity, vsqrt(2 * on->gravity * vabs(edge->fall)));
    const vmask is_brink =
        on->is_root ? vless(vsplat(0), outside_of(edge, edge->before.below, edge->after.below)) : vnone();
    return vselect(edge->outer, vwhere(vor(leaves, vnot(is_brink)), vmax(-most, vmin(u, most))), u);
}

#endif
