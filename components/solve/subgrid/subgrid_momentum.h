/* The momentum equation, on the edges. docs/subgrid.md has the method. "Before" and "after" are along the axis that
 * crosses an edge, and "beside" is along the edge. */
#ifndef SUBGRID_MOMENTUM_H
#define SUBGRID_MOMENTUM_H

#include "subgrid_scheme.h"

#define CRITICAL 0.544F /* (2/3)^(3/2): a broad-crested weir passes this times sqrt(g) head^(3/2) */

/* A tile's planes, as the edges across one axis see them. */
typedef struct {
    water_planes water;
    SHOAL_GLOBAL const float *section, *manning;
    SHOAL_GLOBAL const float *fullness; /* NULL unless the parent has this solver too */
    SHOAL_GLOBAL const float *u, *q, *centred;
    SHOAL_GLOBAL const float *v, *p; /* on the other axis's edges; NULL in 1D */
    ptrdiff_t after, beside, level;  /* steps between elements */
    float per_across, per_beside;    /* 1/m */
    float curvature;                 /* of the edge's latitude */
    float dt, full_step, parents_step, ratio;
    float gravity, dry_depth;
    bool shore_is_wall, along_y, is_root;
} edge_planes;

typedef struct {
    vreal height, depth, wet;
    vreal below; /* from its bed up to the higher of the two */
} edge_side;

/* A vector of edges. */
typedef struct {
    ptrdiff_t at;
    vmask outer, first; /* those at a side of the grid, and those of them whose ghost cell lies before them */
    edge_side before, after;
    vreal sill, fall; /* of the surface across it */
    vreal u, v;
    vmask forward;
    /* Under the upwind surface: */
    vreal head;            /* above the sill */
    vreal area, conveying; /* as in the table */
    vreal breadth;         /* area / head: 1 if the section is flat */
    vreal depth;           /* of the flow: the discharge over u */
} edge_flow;

SHOAL_INLINE vreal upwind(const edge_flow *edge, vreal before, vreal after)
{
    return vselect(edge->forward, before, after);
}

SHOAL_INLINE vreal head_of(edge_side side, vreal sill)
{
    return (side.height - side.below) - sill;
}

SHOAL_INLINE edge_side side_of(const edge_planes *on, ptrdiff_t at, water_column cell, vreal base)
{
    const shoal_holding held = shoal_storage_hold(on->water.storage, at, cell.height);
    return (edge_side){cell.height, held.depth, held.wet, base - cell.bed};
}

/* From the four edges around. In an oblique channel their plain mean counts the banks, and their mean by discharge
 * counts the same water twice, so it takes half of each. */
SHOAL_INLINE vreal velocity_beside(const edge_planes *on, ptrdiff_t at)
{
    vreal plain = vsplat(0);
    vreal weighted = vsplat(0);
    vreal weights = vsplat(TINY);
    SHOAL_UNROLL
    for (int k = 0; k < 4; k++) {
        const ptrdiff_t other = at - k % 2 * on->after + k / 2 * on->beside;
        const vreal weight = vabs(vload(on->p + other));
        plain += vload(on->v + other);
        weighted = vfma(weight, vload(on->v + other), weighted);
        weights += weight;
    }
    return 0.125F * plain + 0.5F * weighted / weights;
}

/* Gives the edges that water stands over, and stops early if there are none. */
SHOAL_INLINE vmask read_edges(const edge_planes *on, vmask lanes, edge_flow *edge)
{
    const ptrdiff_t at = edge->at;
    const water_column before = column_at(&on->water, at - on->after);
    const water_column after = column_at(&on->water, at);
    const vreal base = vmax(before.bed, after.bed);
    edge->sill = vload(on->section + at);
    edge->fall = (before.surface - after.surface) + (before.low - after.low);
    const vreal highest = vmax(before.height - (base - before.bed), after.height - (base - after.bed));
    lanes = vand(lanes, vless(vsplat(on->dry_depth), highest - edge->sill));
    if (on->shore_is_wall) {
        lanes = vand(lanes, vnot(vor(vless(vload(on->water.eta + at - on->after), before.bed),
                                     vless(vload(on->water.eta + at), after.bed))));
    }
    if (vbits(lanes)) {
        edge->before = side_of(on, at - on->after, before, base);
        edge->after = side_of(on, at, after, base);
        edge->u = vload(on->u + at);
        edge->v = on->v ? velocity_beside(on, at) : vsplat(0);
    }
    return lanes;
}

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

/* Looks up the section under the upwind surface. On a slope a cell's level surface is a false pool, which stands
 * too deep at its lower edge and to one side of it; so the depth goes over to that of a sheet. The pool behind a
 * crest is a true one, and passes over it no thinner than is critical. */
SHOAL_INLINE void look_up(const edge_planes *on, edge_flow *edge)
{
    const vreal zero = vsplat(0);
    SHOAL_GLOBAL const float *table = on->section + edge->at;
    edge->head =
        vmax(upwind(edge, head_of(edge->before, edge->sill), head_of(edge->after, edge->sill)), vsplat(on->dry_depth));
    vreal width = 1 + vload(table + AREA * on->level);
    edge->area = width * edge->head;
    edge->conveying = (1 + vload(table + CONVEYING * on->level)) * edge->head;
    SHOAL_UNROLL
    for (int k = 1; k < SHOAL_KNOTS; k++) {
        const vreal above = vmax(edge->head - (vload(table + (KNOT + k) * on->level) - edge->sill), zero);
        const vreal slope = vload(table + (AREA + k) * on->level);
        width += vwhere(vless(zero, above), slope);
        edge->area = vfma(slope, above, edge->area);
        edge->conveying = vfma(vload(table + (CONVEYING + k) * on->level), above, edge->conveying);
    }
    edge->breadth = edge->area / edge->head;
    const vreal fall = upwind(edge, edge->fall, -edge->fall);
    const vreal dead =
        upwind(edge, shoal_storage_hold(on->water.storage, edge->at - on->after, edge->before.below + edge->sill).depth,
               shoal_storage_hold(on->water.storage, edge->at, edge->after.below + edge->sill).depth);
    const vreal sheet = upwind(edge, edge->before.depth, edge->after.depth) - dead;
    const vreal least = vwhere(vless(zero, vload(table + WEIR * on->level)), 2.0F / 3 * edge->area);
    edge->depth = vmax(vmin(edge->area, vmax(edge->area - 0.5F * width * fall, sheet)), vmax(least, vsplat(TINY)));
    if (on->v) {
        const vreal tilt = vabs(fall * edge->v) * on->per_across / (vabs(edge->u) * edge->head * on->per_beside + TINY);
        edge->conveying += (edge->area - edge->conveying) * vmin(tilt, vsplat(1));
    }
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
 * the parent's step. The discharge is that of a kick so long that its mean over that step is the parent's own scheme.
 * A tenth more damps the rim. */
SHOAL_INLINE edge_kick kick_at_rim(const edge_planes *on, const edge_flow *edge)
{
    const float nearness = 2 / (on->ratio + 1);
    const float span = 0.55F * on->parents_step + 0.5F * on->full_step;
    const vreal stiffness =
        vmax(stiffness_of(on, span, on->full_step) / inside_of(edge, edge->before.wet, edge->after.wet),
             stiffness_of(on, on->parents_step, on->parents_step / on->ratio) / fullness_of(on, edge));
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

/* Manning's law, taken at the new velocity, so that it balances a slope at any step. */
SHOAL_INLINE vreal resist(const edge_planes *on, const edge_flow *edge, edge_kick kick)
{
    const vreal n = 0.5F * (vload(on->manning + edge->at - on->after) + vload(on->manning + edge->at));
    const vreal root = vinverse_cube_root(edge->conveying * edge->depth * edge->area * edge->area);
    const vreal cube = root * root * root * edge->area * edge->area; /* 1 / (conveying depth) */
    const vreal ratio = edge->area * edge->depth * cube;             /* area / conveying */
    const vreal drag = kick.seconds * on->gravity * n * n * ratio * ratio * (cube * edge->area) * (root * edge->area);
    const vreal v = edge->v * vfma(drag, vsqrt(vfma(edge->u, edge->u, edge->v * edge->v)), vsplat(1));
    return 2 * kick.u / (1 + vsqrt(vfma(4 * drag, vsqrt(vfma(kick.u, kick.u, v * v)), vsplat(1))));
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
    const vreal approach =
        vmax(upwind(edge, vload(on->u + edge->at - on->after), -vload(on->u + edge->at + on->after)), zero);
    const vreal energy = vfma(approach * approach, vsplat(0.5F / on->gravity), edge->head);
    const vreal most_squared = on->gravity * energy * (opening * energy) * (opening * energy);
    const vmask chokes = vand(controls, vless(most_squared, (u * edge->depth) * (u * edge->depth)));
    if (!vbits(chokes)) {
        return u;
    }
    const vreal most = vsqrt(most_squared) / edge->depth;
    return vselect(chokes, vmax(-most, vmin(u, most)), u);
}

/* Whether the cell that a flow in this direction leaves has water over the sill. */
SHOAL_INLINE vmask is_fed(const edge_planes *on, const edge_flow *edge, vmask forward)
{
    return vless(vsplat(on->dry_depth),
                 vselect(forward, head_of(edge->before, edge->sill), head_of(edge->after, edge->sill)));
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
        const edge_kick outer = has_side ? kick_at_side(on, &edge, &side) : kick_at_rim(on, &edge);
        kick = (edge_kick){vselect(edge.outer, outer.u, kick.u), vselect(edge.outer, outer.seconds, kick.seconds),
                           vselect(edge.outer, outer.untaken, kick.untaken)};
    }
    vreal u = choke(on, &edge, on->manning ? resist(on, &edge, kick) : kick.u);
    if (is_outer) {
        u = has_side ? bound_at_side(on, &edge, &side, u) : bound_at_rim(on, &edge, u);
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
