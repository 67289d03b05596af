/* Roe's solver (Roe 1981), with the entropy fix of Harten and Hyman (1983). It splits the jump in the state
 * into eigenvectors of the Jacobian at Roe's average,
 *
 *     (d(eta), d(q)) = a1 (1, s1) + a2 (1, s2),     s1 = u - cL,  s2 = u + cR,
 *     u = (uL sqrt(hL) + uR sqrt(hR)) / (sqrt(hL) + sqrt(hR)),
 *
 * and wave p carries the flux s_p a_p (1, s_p). With d(eta) in place of d(h), the bed's slope leaves over
 * only u^2 d(bed), which is upwinded along the same eigenvectors.
 */
#include <shoal/solver.h>

/* A wave whose characteristic speed rises through zero, from `before` to `after`, is a fan that reaches
 * both cells. Returns the speed at which part of it goes left, less what upwinding has sent there. */
SHOAL_INLINE vreal leftward_excess(vreal before, vreal speed, vreal after)
{
    const vreal zero = vsplat(0);
    const vreal excess = before * (after - speed) / (after - before) - vmin(speed, zero);
    return vselect(vand(vless(before, zero), vless(zero, after)), excess, zero);
}

SHOAL_INLINE shoal_waves fix_entropy(shoal_edge edge, shoal_waves waves, vreal a1, vreal a2)
{
    const shoal_cell left = edge.left;
    const shoal_cell right = edge.right;
    /* The state between the waves, as each side sees it over its own bed. */
    const vreal h_after = left.h + a1;
    const vreal h_before = right.h - a2;
    const vreal q_middle = 0.5F * ((left.q + a1 * waves.speed[0]) + (right.q - a2 * waves.speed[1]));

    const vreal first = a1 * leftward_excess(left.u - vsqrt(edge.gravity * left.h), waves.speed[0],
                                             q_middle / h_after - vsqrt(edge.gravity * h_after));
    const vreal second = a2 * leftward_excess(q_middle / h_before + vsqrt(edge.gravity * h_before), waves.speed[1],
                                              right.u + vsqrt(edge.gravity * right.h));
    const vreal momentum = first * waves.speed[0] + second * waves.speed[1];
    waves.mass = vselect(edge.slow, waves.mass, waves.mass + (first + second));
    waves.to_left = vselect(edge.slow, waves.to_left, waves.to_left + momentum);
    waves.to_right = vselect(edge.slow, waves.to_right, waves.to_right - momentum);
    /* No linearisation holds where the sides part so fast that it leaves no water between them. */
    waves.declined = vnot(vless(vsplat(0), vmin(h_after, h_before)));
    return waves;
}

SHOAL_INLINE shoal_waves shoal_solve_edge(shoal_edge edge)
{
    const shoal_cell left = edge.left;
    const shoal_cell right = edge.right;
    vreal c_left;
    vreal c_right;
    shoal_edge_celerities(edge, &c_left, &c_right);
    const vreal root_left = vsqrt(left.h);
    const vreal root_right = vsqrt(right.h);
    const vreal u = (left.u * root_left + right.u * root_right) / (root_left + root_right);
    const vreal s1 = u - c_left;
    const vreal s2 = u + c_right;

    const vreal per_gap = 1 / (c_left + c_right);
    const vreal rise = right.eta - left.eta;
    const vreal dq = right.q - left.q;
    const vreal a1 = (s2 * rise - dq) * per_gap;
    const vreal a2 = (dq - s1 * rise) * per_gap;
    const vreal source = u * u * (rise - (right.h - left.h)) * per_gap;

    const shoal_waves split = {.speed = {s1, s2},
                               .strength = {s1 * a1 - source, s2 * a2 + source},
                               .gap = shoal_celerity_gap(c_left, c_right)};
    const shoal_waves waves = shoal_waves_upwind(edge, split);
    return edge.calm ? waves : fix_entropy(edge, waves, a1, a2);
}

SHOAL_SOLVER(roe)
