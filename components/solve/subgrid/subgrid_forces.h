/* The terms of the momentum equation. docs/subgrid.md has the method. */
#ifndef SUBGRID_FORCES_H
#define SUBGRID_FORCES_H

#include "subgrid_edge.h"

#define CRITICAL 0.544F /* (2/3)^(3/2): a broad-crested weir passes this times sqrt(g) head^(3/2) */

/* What a cell's discharge has gained since the solver set it. */
SHOAL_INLINE vreal push_on(const edge_planes *on, ptrdiff_t at)
{
    return vload(on->centred + at) - 0.5F * (vload(on->q + at) + vload(on->q + at + on->after));
}

/* Other components, such as the wind, push the discharges at the centres. Their momentum goes to the edges here, but
 * no faster than a dam would break. */
SHOAL_INLINE void take_pushes(const edge_planes *on, edge_flow *edge)
{
    const vreal before = push_on(on, edge->at - on->after);
    const vreal after = push_on(on, edge->at);
    const vreal push = vselect(edge->outer, 2 * vselect(edge->first, after, before), before + after);
    if (!vbits(vnot(vequal(push, vsplat(0))))) {
        return;
    }
    const vreal height = edge->before.height + edge->after.height;
    const vreal carried = 2 * vabs(vload(on->q + edge->at)) / (vabs(edge->u) + TINY);
    const vreal gain = push / (vmax(edge->before.depth + edge->after.depth, carried) + TINY);
    const vreal most = vabs(push) / (height + TINY) + vsqrt(2 * on->gravity * height);
    edge->u += vmax(-most, vmin(gain, most));
}

/* Adds what flows in from the edge at an offset, in m/s, and the same times the difference of velocity that it brings.
 */
SHOAL_INLINE void add_inflow(const edge_planes *on, const edge_flow *edge, ptrdiff_t offset, vreal inward, vreal *sums)
{
    SHOAL_GLOBAL const float *superficial = on->u + SUPERFICIAL * on->level + edge->at;
    const vreal other = vload(superficial + offset);
    const vreal rate = vwhere(vnot(vequal(other, vsplat(0))), vmax(inward, vsplat(0)));
    sums[0] += rate;
    sums[1] = vfma(rate, other - vload(superficial), sums[1]);
}

/* The change over some seconds by upwind advection, in the form that conserves momentum (Stelling and Duinmeijer
 * 2003). It is that of flat cells as deep as these, with the same discharges. So it fades in a narrow channel, whose
 * bends are not the edges'; and water regains no more head on leaving one than it has spent to enter. */
SHOAL_INLINE vreal advection(const edge_planes *on, const edge_flow *edge, vreal seconds)
{
    const ptrdiff_t at = edge->at;
    vreal sums[] = {vsplat(0), vsplat(0)};
    add_inflow(on, edge, -on->after, (vload(on->q + at - on->after) + vload(on->q + at)) * on->per_across, sums);
    add_inflow(on, edge, on->after, (vload(on->q + at) + vload(on->q + at + on->after)) * -on->per_across, sums);
    if (on->p) {
        SHOAL_GLOBAL const float *far = on->p + at + on->beside;
        add_inflow(on, edge, -on->beside, (vload(on->p + at - on->after) + vload(on->p + at)) * on->per_beside, sums);
        add_inflow(on, edge, on->beside, (vload(far - on->after) + vload(far)) * -on->per_beside, sums);
    }
    return seconds * sums[1] / (vmax(edge->before.height + edge->after.height, seconds * sums[0]) + TINY);
}

/* The step's part of the equation. */
typedef struct {
    vreal u;       /* before friction */
    vreal seconds; /* for which that acts */
    vreal untaken; /* the share of the change that the velocity does not keep, though the discharge has all of it */
} edge_kick;

/* Of a section of unit depth, the wet share that a cell must have for this to be stable. */
SHOAL_INLINE float stiffness_of(const edge_planes *on, float seconds, float other_seconds)
{
    return on->gravity * seconds * other_seconds / MOST_SQUARED_COURANT *
           (on->per_across * on->per_across + on->per_beside * on->per_beside);
}

/* `per_gap` is 1 over the distance between the two levels. */
SHOAL_INLINE vreal kicked(const edge_planes *on, const edge_flow *edge, vreal seconds, float per_gap)
{
    const vreal turning = on->curvature * edge->v * (on->along_y ? -edge->v : edge->u);
    const vreal force = vfma(edge->fall, vsplat(on->gravity * per_gap), turning);
    return vfma(seconds, force, edge->u) + advection(on, edge, seconds);
}

/* A small wet area would fill and empty faster than the step can follow. Its edges then take a shorter one, which gives
 * them more inertia, and leaves steady flow as it is. */
SHOAL_INLINE edge_kick kick_inside(const edge_planes *on, const edge_flow *edge)
{
    const vreal wet = vmin(edge->before.wet, edge->after.wet);
    const vreal seconds =
        on->full_step * (wet / vmax(wet, stiffness_of(on, on->full_step, on->full_step) * edge->depth));
    return (edge_kick){kicked(on, edge, seconds, on->per_across), seconds, vsplat(1 - on->dt / on->full_step)};
}

/* The share of its velocity that the flow loses in some seconds, for each m/s of its speed. */
SHOAL_INLINE vreal drag_of(const edge_planes *on, const edge_flow *edge, vreal seconds)
{
    if (on->friction.law == SHOAL_QUADRATIC_LAW) {
        const vreal ratio = edge->area / edge->conveying;
        return seconds * on->friction.coefficient * ratio * ratio * ratio / edge->depth;
    }
    const vreal n = 0.5F * (vload(on->manning + edge->at - on->after) + vload(on->manning + edge->at));
    const vreal root = vinverse_cube_root(edge->conveying * edge->depth * edge->area * edge->area);
    const vreal cube = root * root * root * edge->area * edge->area; /* 1 / (conveying depth) */
    const vreal ratio = edge->area * edge->depth * cube;             /* area / conveying */
    return seconds * on->gravity * n * n * ratio * ratio * (cube * edge->area) * (root * edge->area);
}

/* Friction, taken at the new velocity, so that it balances a slope at any step. */
SHOAL_INLINE vreal resist(const edge_planes *on, const edge_flow *edge, edge_kick kick)
{
    if (on->friction.law == SHOAL_LINEAR_LAW) {
        const vreal k = kick.seconds * on->friction.coefficient;
        return kick.u - kick.u * (k / (1 + k));
    }
    const vreal drag = drag_of(on, edge, kick.seconds);
    const vreal v = edge->v * vfma(drag, vsqrt(vfma(edge->u, edge->u, edge->v * edge->v)), vsplat(1));
    return 2 * kick.u / (1 + vsqrt(vfma(4 * drag, vsqrt(vfma(kick.u, kick.u, v * v)), vsplat(1))));
}

/* The velocity toward an edge at the one upwind, or 0. */
SHOAL_INLINE vreal approach_to(const edge_planes *on, const edge_flow *edge)
{
    return vmax(upwind(edge, vload(on->u + edge->at - on->after), -vload(on->u + edge->at + on->after)), vsplat(0));
}

/* Advection brings a fast film too little momentum to tell on its edge, so two bounds do. It gains no more speed than
 * by its fall from the edge upwind, or by a dam break of its depth. And water that stands higher than its sequent depth
 * drowns it, and takes up its momentum. */
SHOAL_INLINE vreal bound_film(const edge_planes *on, const edge_flow *edge, vreal u)
{
    const vreal dam_break = 4 * on->gravity * edge->head;
    const vmask is_fast = vand(vnot(edge->outer), vless(dam_break, upwind(edge, u, -u) * vabs(u)));
    if (!vbits(is_fast)) {
        return u;
    }
    const vreal approach = approach_to(on, edge);
    const vreal fall = upwind(edge, edge->fall, -edge->fall);
    const vreal energy = vfma(approach, approach, 2 * on->gravity * fall);
    const vreal kept = vmax(vabs(edge->u), vsqrt(vmax(energy, dam_break)));
    const vmask is_drowned = vand(vless(fall, vsplat(0)), vless(2 * edge->head * u * u, on->gravity * fall * fall));
    const vreal most = vselect(is_drowned, vabs(u) * edge->head / (edge->head + vabs(fall)), kept);
    return vselect(is_fast, vmax(-most, vmin(u, most)), u);
}

/* Over a crest or a brink, and through a section much smaller than the cell behind it, the flow is at most critical. */
SHOAL_INLINE vreal choke(const edge_planes *on, const edge_flow *edge, vreal u)
{
    const vreal zero = vsplat(0);
    const vreal length = vload(on->section + edge->at + WEIR * on->level);
    const vmask is_crest = vless(zero, length);
    const vmask is_brink = vless(1.1F * edge->head, upwind(edge, edge->fall, -edge->fall));
    const vmask controls =
        vor(vor(is_crest, is_brink), vless(edge->area, 0.7F * upwind(edge, edge->before.depth, edge->after.depth)));
    const vreal opening = CRITICAL * vselect(is_crest, length, vsplat(1)) * edge->breadth;
    const vreal approach = approach_to(on, edge);
    const vreal energy = vfma(approach * approach, vsplat(0.5F / on->gravity), edge->head);
    const vreal most_squared = on->gravity * energy * (opening * energy) * (opening * energy);
    const vmask chokes = vand(controls, vless(most_squared, (u * edge->depth) * (u * edge->depth)));
    if (!vbits(chokes)) {
        return u;
    }
    const vreal most = vsqrt(most_squared) / edge->depth;
    return vselect(chokes, vmax(-most, vmin(u, most)), u);
}

#endif
