/* From two cells to the flux through the edge between them.
 *
 * The second order adds to the solver's first-order flux, for each wave (LeVeque 2002, chapter 6),
 *
 *     (1/2) sign(s) (1 - |s| dt/dx) limit(b, b upwind) (1, s),
 *
 * and likewise corrects the velocity along the edge, which the water carries from upwind.
 *
 * Over a step in the bed, s is the speed in the cell upwind, and the step passes and reflects the correction as it does
 * any wave. A linear sweep then gains no energy on any bed, if the limited wave is at most the one upwind. Without
 * that, each sweep alone is stable over a rough bed, but the two in turn are not. Where the depths differ by less than
 * 22%, the cap relaxes to the limiter's own.
 *
 * Most of an ocean is calm: wet, slow, near the datum, and without strong jumps or heavy friction. Each function here
 * takes `calm` as a constant, to compile a short form for vectors whose lanes all are. Both forms give a calm lane the
 * same bits.
 */
#ifndef SHOAL_DETAIL_FLUX_H
#define SHOAL_DETAIL_FLUX_H

#include <shoal/detail/friction_slope.h>
#include <shoal/detail/shore.h>
#include <shoal/detail/weir.h>
#include <shoal/limiter.h>

typedef struct {
    vreal gravity, dry_depth;
    vreal ratio;               /* dt/dx */
    vreal high;                /* levels of this magnitude have a remainder */
    shoal_roughness roughness; /* where n is at rest */
    shoal_limiter limiter;
    bool land_reflects, has_friction;
} shoal_flux_rules;

typedef struct {
    vreal mass, to_left, to_right;
    vreal speed[2], strength[2], gap;
    vreal v;     /* upwind */
    vreal shear; /* the jump in v */
    vreal drift; /* sign(mass) - u dt/dx */
    shoal_bounds bounds;
} shoal_flux;

SHOAL_INLINE vmask shoal_edge_is_gentle(shoal_cell left, shoal_cell right, vreal dry_depth)
{
    const vreal jump = vabs(right.eta - left.eta);
    return vless(vfma(jump, vsplat(2), dry_depth), vmin(left.h, right.h));
}

SHOAL_INLINE vmask shoal_edge_is_slow(shoal_cell left, shoal_cell right, vreal gravity)
{
    return vless(left.u * left.u + right.u * right.u, 0.02F * gravity * vmin(left.h, right.h));
}

SHOAL_INLINE shoal_flux shoal_flux_of(shoal_edge edge, shoal_waves waves, vreal shear, shoal_bounds bounds,
                                      const shoal_flux_rules *rules)
{
    const vmask forward = vless(vsplat(0), waves.mass);
    const vreal sign = vselect(forward, vsplat(1), vsplat(-1));
    return (shoal_flux){.mass = waves.mass,
                        .to_left = waves.to_left,
                        .to_right = waves.to_right,
                        .speed = {waves.speed[0], waves.speed[1]},
                        .strength = {waves.strength[0], waves.strength[1]},
                        .gap = waves.gap,
                        .v = vselect(forward, edge.left.v, edge.right.v),
                        .shear = shear,
                        .drift = vfma(-0.5F * rules->ratio, edge.left.u + edge.right.u, sign),
                        .bounds = bounds};
}

/* The first-order flux in its short form, where every lane is calm. */
SHOAL_INLINE shoal_flux shoal_flux_calm(shoal_edge edge, const shoal_flux_rules *rules)
{
    return shoal_flux_of(edge, shoal_solve_edge(edge), edge.right.v - edge.left.v, shoal_bounds_none(), rules);
}

/* The first-order flux in its general form. `needed` has a bit for each lane whose result will be used. */
SHOAL_INLINE shoal_flux shoal_flux_general(shoal_edge edge, shoal_roughness rough, unsigned needed,
                                           const shoal_flux_rules *rules)
{
    const shoal_cell left = edge.left;
    const shoal_cell right = edge.right;
    vmask gentle = shoal_edge_is_gentle(left, right, rules->dry_depth);
    shoal_slope slope = {rules->has_friction ? shoal_slope_is_held(edge, rough, gentle, rules->dry_depth) : vnone(),
                         vsplat(0), vsplat(0)};
    const bool any_held = vbits(slope.held) & needed;
    shoal_bounds bounds = shoal_shore_bounds(edge, vand(vand(gentle, edge.slow), vnot(slope.held)), 1 / rules->ratio);
    if (any_held) {
        slope = shoal_slope_measure(edge, rough, slope.held);
        bounds.speed += rules->ratio * rules->gravity * vabs(slope.head);
        edge.right.eta += slope.head;
        gentle = shoal_edge_is_gentle(edge.left, edge.right, rules->dry_depth);
    }
    shoal_waves waves = shoal_solve_edge(edge);
    vreal shear = right.v - left.v;
    /* In fast water a solver has one depth for both cells, and would push a shallow one as if it were deep. */
    const vmask stepped = vless(3 * vmin(left.h, right.h), vmax(left.h, right.h));
    const vmask for_hll = vor(vnot(gentle), vand(vor(waves.declined, stepped), vnot(edge.slow)));
    const bool any_hll = vbits(for_hll) & needed;
    if (any_hll) {
        waves = shoal_shore_solve(edge, for_hll, waves, rules->dry_depth, rules->land_reflects);
        shear = vselect(for_hll, vsplat(0), shear);
    }
    if (any_held) {
        waves = shoal_slope_apply(edge, slope, waves);
    }
    if (any_hll) {
        const vreal gain = shoal_step_fall(edge, waves.mass, for_hll, rules->dry_depth);
        waves.to_left = vselect(vless(gain, vsplat(0)), vfma(gain, waves.mass, waves.to_left), waves.to_left);
        waves.to_right = vselect(vless(vsplat(0), gain), vfma(-gain, waves.mass, waves.to_right), waves.to_right);
        bounds.speed += vabs(gain);
    }
    return shoal_flux_of(edge, waves, shear, bounds, rules);
}

/* Puts crests on some edges of a flux in its general form. A crest sends no wave to the second order. */
SHOAL_INLINE shoal_flux shoal_flux_crested(shoal_flux flux, shoal_edge edge, shoal_weir weir,
                                           const shoal_flux_rules *rules)
{
    const vreal zero = vsplat(0);
    const vreal rise = edge.right.eta - edge.left.eta;
    const vreal left_above = shoal_shore_depth(edge.left, edge.right, rise);
    const vreal right_above = shoal_shore_depth(edge.right, edge.left, -rise);
    const vreal above = vmax(left_above, right_above);
    const vmask crested = vless(zero, weir.sill);
    vmask overtopped = vand(crested, vless(rules->dry_depth, above - weir.sill));
    if (rules->land_reflects) {
        overtopped = vand(overtopped, vnot(vless(vmin(edge.left.h, edge.right.h), zero)));
    }
    const shoal_waves waves = shoal_weir_solve(edge, weir, left_above, right_above, overtopped, rules->dry_depth);
    const vreal weight = shoal_weir_weight(weir.sill, above);
    const vreal flattened = vselect(vless(weir.share, zero), vsplat(1), weight);
    const shoal_waves blended = {.speed = {flux.speed[0], flux.speed[1]},
                                 .strength = {shoal_weir_blend(flux.strength[0], zero, flattened),
                                              shoal_weir_blend(flux.strength[1], zero, flattened)},
                                 .mass = shoal_weir_blend(flux.mass, waves.mass, weight),
                                 .to_left = shoal_weir_blend(flux.to_left, waves.to_left, weight),
                                 .to_right = shoal_weir_blend(flux.to_right, waves.to_right, weight),
                                 .gap = flux.gap};
    const shoal_bounds tight = shoal_shore_bounds(edge, vnot(crested), 1 / rules->ratio);
    const vmask unbounded = vnot(vless(flux.bounds.speed, vsplat(INFINITY)));
    const shoal_bounds bounds = {vmin(flux.bounds.most, tight.most), vmax(flux.bounds.least, tight.least),
                                 vselect(unbounded, tight.speed, flux.bounds.speed)};
    return shoal_flux_of(edge, blended, shoal_weir_blend(flux.shear, zero, flattened), bounds, rules);
}

/* Superbee steepens smooth waves, and in 2D without bound. So calm lanes use MC in its place. */
SHOAL_INLINE vreal shoal_flux_limit(vreal jump, vreal upwind, vreal most, vmask general, shoal_limiter limiter)
{
    const vreal limited = shoal_limit_half_within(jump, upwind, most, limiter);
    return limiter == SHOAL_SUPERBEE ? vselect(general, limited, shoal_limit_half_within(jump, upwind, most, SHOAL_MC))
                                     : limited;
}

/* Adds the second order to `flux`, from the edges before and after it. With the gap r, the waves' spread W = s2 - s1
 * and their corrections m1 and m2, the flux of water gains (m2 + m1) + r (m2 - m1), and the cells' momentum
 *
 *     (s1 + s2 - r W) (m2 + m1) / 2 + (1 -+ r)^2 W (m2 - m1) / 2. */
SHOAL_INLINE shoal_flux shoal_flux_second_order(shoal_flux before, shoal_flux flux, shoal_flux after, bool calm,
                                                const shoal_flux_rules *rules)
{
    const vreal zero = vsplat(0);
    const vmask general = calm ? vnone() : vless(flux.bounds.speed, vsplat(INFINITY));
    const vreal spread = flux.speed[1] - flux.speed[0];
    const vreal shift = flux.gap * spread; /* a wave's speed, less that in the cell upwind */
    const vreal cap = vmax(vsplat(0.5F), vfma(vabs(flux.gap), vsplat(-10), vsplat(1)));
    vreal mass[2];
    for (int p = 0; p < 2; p++) {
        vreal upwind = p ? before.strength[p] : after.strength[p];
        vreal sign = vsplat(p ? 1 : -1);
        if (!calm) {
            const vmask reversed = vand(vless(sign * flux.speed[p], zero), general);
            upwind = vselect(reversed, p ? after.strength[p] : before.strength[p], upwind);
            sign = vselect(reversed, -sign, sign);
        }
        mass[p] = vfma(-rules->ratio, flux.speed[p] - shift, sign) *
                  shoal_flux_limit(flux.strength[p], upwind, cap * upwind, general, rules->limiter);
    }
    const vreal sum = mass[1] + mass[0];
    const vreal difference = mass[1] - mass[0];
    const vreal shared = vfma(vfma(shift, flux.gap, spread), difference, (flux.speed[0] + flux.speed[1] - shift) * sum);
    const vreal shear_upwind = vselect(vless(zero, flux.drift), before.shear, after.shear);
    flux.mass += vfma(flux.gap, difference, sum);
    flux.to_left = vfma(vsplat(0.5F), shared, vfma(-shift, difference, flux.to_left));
    flux.to_right = vfma(vsplat(-0.5F), shared, vfma(-shift, difference, flux.to_right));
    flux.v =
        vfma(flux.drift, shoal_flux_limit(flux.shear, shear_upwind, shear_upwind, general, rules->limiter), flux.v);
    return flux;
}

#endif
