/* Part of the sweep: the edges that a Riemann solver is not asked about.
 *
 * At a shoreline or a strong jump, the flux is first-order HLL with Einfeldt's speeds, between the depths
 * that stand above the higher bed (hydrostatic reconstruction: Audusse, Bouchut, Bristeau, Klein and
 * Perthame 2004). Where no water stands above it, the edge is a wall.
 */
#ifndef SHOAL_SHORE_H
#define SHOAL_SHORE_H

#include <shoal/edge.h>

/* Replaces the waves in the given lanes. `land_reflects` makes a wall of every cell with eta below its bed. */
SHOAL_INLINE shoal_waves shoal_shore_solve(shoal_edge edge, vmask lanes, shoal_waves waves, vreal dry_depth,
                                           bool land_reflects)
{
    const shoal_cell left = edge.left;
    const shoal_cell right = edge.right;
    const vreal g = edge.gravity;
    const vreal zero = vsplat(0);
    const vreal rise = right.eta - left.eta;
    const vreal h_left = vmax(zero, vmin(left.h, right.h - rise));
    const vreal h_right = vmax(zero, vmin(right.h, left.h + rise));
    vmask open = vless(dry_depth, vmax(h_left, h_right));
    if (land_reflects) {
        open = vand(open, vnot(vless(vmin(left.h, right.h), zero)));
    }

    /* At a wall these are the cells' own celerities. */
    const vreal c_left = vsqrt(g * vselect(open, h_left, vmax(zero, left.h)));
    const vreal c_right = vsqrt(g * vselect(open, h_right, vmax(zero, right.h)));
    const vreal u = (left.u * c_left + right.u * c_right) / (c_left + c_right);
    const vreal c_squared = 0.5F * g * (h_left + h_right);
    const vreal c = vsqrt(c_squared);
    const vreal slowest = vmin(zero, vmin(u - c, vselect(vless(zero, h_left), left.u - c_left, u - c)));
    const vreal fastest = vmax(zero, vmax(u + c, vselect(vless(zero, h_right), right.u + c_right, u + c)));

    const vreal q_left = h_left * left.u;
    const vreal q_right = h_right * right.u;
    const vreal dq = q_right - q_left;
    const vreal dh = h_right - h_left;
    const vreal momentum_jump = q_right * right.u - q_left * left.u + c_squared * dh;
    const vreal share = slowest / (fastest - slowest);
    const vreal leftward = share * (fastest * dq - momentum_jump);
    const vreal mass = (fastest * q_left - slowest * q_right + fastest * slowest * dh) / (fastest - slowest);
    const vreal to_left = leftward + (q_left - left.q) * left.u;
    const vreal to_right = momentum_jump - leftward + (right.q - q_right) * right.u;

    waves.mass = vselect(lanes, vselect(open, mass, zero), waves.mass);
    waves.to_left = vselect(lanes, vselect(open, to_left, c_left * left.q), waves.to_left);
    waves.to_right = vselect(lanes, vselect(open, to_right, c_right * right.q), waves.to_right);
    for (int p = 0; p < 2; p++) {
        waves.speed[p] = vselect(lanes, zero, waves.speed[p]);
        waves.strength[p] = vselect(lanes, zero, waves.strength[p]);
    }
    return waves;
}

#endif
