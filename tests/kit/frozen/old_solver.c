/* Rusanov's Riemann solver: the mean of two cells' fluxes, less as much diffusion as the fastest wave needs.
 *
 * This one function is the whole solver. Shoal's sweep inlines it and adds the shoreline, the second order and the
 * sphere. A `vreal` holds many edges at once: use + - * / as on floats, and shoal/vector.h for the rest, such as
 * vselect in place of `if`. shoal/edge.h describes what comes in and what goes out.
 */
#include <shoal/solver.h>

SHOAL_INLINE shoal_waves shoal_solve_edge(shoal_edge edge)
{
    const shoal_cell left = edge.left;
    const shoal_cell right = edge.right;
    const vreal fastest = vmax(vabs(left.u), vabs(right.u)) + vsqrt(edge.gravity * vmax(left.h, right.h));

    /* Half of each jump. They are in the surface, not the depth, so a lake at rest makes no wave on any bed. */
    const vreal rise = 0.5F * (right.eta - left.eta);
    const vreal dq = 0.5F * (right.q - left.q);
    const vreal depth = 0.5F * (left.h + right.h);
    const vreal force = edge.gravity * depth * rise + 0.5F * (right.q * right.u - left.q * left.u);

    return (shoal_waves){
        .mass = 0.5F * (left.q + right.q) - fastest * rise,
        .to_left = force - fastest * dq,
        .to_right = force + fastest * dq,
        .speed = {-fastest, fastest},
        .strength = {dq - fastest * rise, dq + fastest * rise},
        .declined = vnone(),
    };
}

SHOAL_SOLVER(old_solver)
