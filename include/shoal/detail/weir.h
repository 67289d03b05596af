/* An edge with a crest on it, which is thinner than a cell: a levee, a breakwater or a wall. See shoal/crests.h.
 *
 * It is a wall to both cells until one stands higher than the crest. It then passes the least of three discharges:
 *
 *   a broad-crested weir's, p (2/3)^(3/2) sqrt(g) E^(3/2), with the total head E and the crest's share p of the edge;
 *   a drowned one's, for which the levels at the edge differ by the loss of Borda and Carnot;
 *   the most that the upper cell can give.
 *
 * Each level at the edge is the cell's, moved by the wave (q - flux) / c. So small waves cross a drowned crest as they
 * do open water, and the step need not shrink as the drop does.
 */
#ifndef SHOAL_DETAIL_WEIR_H
#define SHOAL_DETAIL_WEIR_H

#include <shoal/edge.h>

typedef struct {
    vreal sill, share;
} shoal_weir;

/* A cell, with its discharge and velocity in the direction of the flow over the crest. */
typedef struct {
    vreal h, q, u;
    vreal over; /* its surface above the crest */
    vreal c;    /* its celerity, or that on the crest if greater */
} shoal_pool;

SHOAL_INLINE shoal_pool shoal_pool_pick(vmask rightward, shoal_pool one, shoal_pool other)
{
    return (shoal_pool){vselect(rightward, one.h, other.h), vselect(rightward, one.q, -other.q),
                        vselect(rightward, one.u, -other.u), vselect(rightward, one.over, other.over),
                        vselect(rightward, one.c, other.c)};
}

/* The total head. The velocity of approach is that of the weir's own discharge, since a cell beside an oblique crest
 * does not tell it from a current along the crest. Only supercritical water brings more. */
SHOAL_INLINE vreal shoal_weir_head(shoal_pool upper, vreal gravity)
{
    const vreal ratio = upper.over / upper.h;
    vreal gain = vsplat(1);
    for (int k = 0; k < 3; k++) {
        gain = vfma((4.0F / 27) * ratio * ratio, gain * gain * gain, vsplat(1));
    }
    return upper.over * vmax(gain, 1 + vmax(upper.u, vsplat(0)) * upper.u / (2 * gravity * upper.h));
}

/* Solves loss q^2 + (1 / c_upper + 1 / c_lower) q = drive. `depth` is that on the crest. */
SHOAL_INLINE vreal shoal_weir_drowned(shoal_pool upper, shoal_pool lower, vreal drive, vreal depth, vreal share,
                                      vreal gravity)
{
    const vreal per_below = 1 / vmax(lower.h, depth);
    const vreal widening = 1 / depth - per_below;
    const vreal squares = widening * widening + per_below * per_below - 1 / (upper.h * upper.h);
    const vreal loss = vmax(squares, vsplat(0)) / (2 * gravity * share * share);
    const vreal yield = 1 / upper.c + 1 / lower.c;
    return 2 * drive / (yield + vsqrt(yield * yield + 4 * loss * drive));
}

/* The flux at the sonic point of the cell's rarefaction, or its own if it is supercritical. */
SHOAL_INLINE vreal shoal_weir_supply(shoal_pool upper, vreal gravity)
{
    const vreal sonic = vmax(upper.u + 2 * upper.c, vsplat(0)) * (1.0F / 3);
    return vselect(vless(upper.c, upper.u), upper.q, sonic * sonic * sonic / gravity);
}

/* The momentum fluctuation in the lower cell. Its own water backs up against the crest, unless the jet from there has
 * the greater momentum flux, and sweeps it away. */
SHOAL_INLINE vreal shoal_weir_tail(shoal_pool upper, shoal_pool lower, vreal mass, vreal depth, vreal gravity)
{
    const vreal c = vsqrt(gravity * lower.h);
    const vreal backed_up = vmax(c, lower.u) * (lower.q - mass) + mass * vmax(lower.u - c, vsplat(0));
    const vreal u = vmax(mass / depth, upper.u);
    const vreal h = vmin(mass / u, depth);
    return vmin(backed_up, lower.q * lower.u - mass * u + 0.5F * gravity * (lower.h - h) * (lower.h + h));
}

/* The first order in the lanes that are overtopped. `fall` is the left surface's excess over the right. */
SHOAL_INLINE shoal_waves shoal_weir_overflow(shoal_pool left, shoal_pool right, vreal fall, vreal share, vmask lanes,
                                             shoal_waves waves, vreal gravity, vreal dry_depth)
{
    const vreal drive = fall + (left.q / left.c + right.q / right.c);
    const vmask rightward = vless(vsplat(0), drive);
    const shoal_pool upper = shoal_pool_pick(rightward, left, right);
    const shoal_pool lower = shoal_pool_pick(rightward, right, left);
    const vreal critical = (2.0F / 3) * shoal_weir_head(upper, gravity);
    const vreal depth = vmax(critical, lower.over);
    const vreal mass = vmin(vmin(share * critical * vsqrt(gravity * critical), shoal_weir_supply(upper, gravity)),
                            shoal_weir_drowned(upper, lower, vabs(drive), depth, share, gravity));
    const vmask flows = vand(vand(lanes, vless(dry_depth, upper.over)), vless(vsplat(0), mass));
    const vreal to_upper = vmax(upper.c, -upper.u) * (upper.q - mass);
    const vreal to_lower = shoal_weir_tail(upper, lower, mass, depth, gravity);
    waves.mass = vwhere(flows, vselect(rightward, mass, -mass));
    waves.to_left = vselect(flows, vselect(rightward, to_upper, -to_lower), waves.to_left);
    waves.to_right = vselect(flows, vselect(rightward, to_lower, -to_upper), waves.to_right);
    return waves;
}

/* The first order of a crest that stands well above the bed. `above` is each surface's height over the higher bed. */
SHOAL_INLINE shoal_waves shoal_weir_solve(shoal_edge edge, shoal_weir weir, vreal left_above, vreal right_above,
                                          vmask overtopped, vreal dry_depth)
{
    const vreal zero = vsplat(0);
    const vreal g = edge.gravity;
    const vreal h_left = vmax(edge.left.h, zero);
    const vreal h_right = vmax(edge.right.h, zero);
    const vreal c_left = vsqrt(g * h_left);
    const vreal c_right = vsqrt(g * h_right);
    const shoal_waves wall = {.to_left = vmax(c_left, -edge.left.u) * edge.left.q,
                              .to_right = vmax(c_right, edge.right.u) * edge.right.q};
    if (!vbits(overtopped)) {
        return wall;
    }
    const vreal c_crest = vsqrt((2.0F / 3) * g * (vmax(left_above, right_above) - weir.sill));
    const shoal_pool left = {h_left, edge.left.q, edge.left.u, left_above - weir.sill, vmax(c_left, c_crest)};
    const shoal_pool right = {h_right, edge.right.q, edge.right.u, right_above - weir.sill, vmax(c_right, c_crest)};
    const vreal fall = (edge.left.eta - edge.right.eta) + ((h_left - edge.left.h) - (h_right - edge.right.h));
    return shoal_weir_overflow(left, right, fall, vabs(weir.share), overtopped, wall, g, dry_depth);
}

/* The weight of the crest's flux against that of open water. It fades below a quarter of the depth over the bed. */
SHOAL_INLINE vreal shoal_weir_weight(vreal sill, vreal above)
{
    return vwhere(vless(vsplat(0), sill), 4 * sill / vmax(above, 4 * sill));
}

SHOAL_INLINE vreal shoal_weir_blend(vreal open, vreal crested, vreal weight)
{
    const vreal between = vselect(vless(weight, vsplat(1)), vfma(weight, crested - open, open), crested);
    return vselect(vless(vsplat(0), weight), between, open);
}

#endif
