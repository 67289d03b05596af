#define SOLVER "roe"
#include "solver.h"

/* The flux of water between two cells, from one first-order step. */
static double flux_between(flow left, flow right)
{
    const double dt = 0.05;
    shoal_rig *rig = solver_on("grid = { x = [0, 2]; cells = [2]; };", "order = 1;");
    shoal_rig_fill(rig, "bed", 0);
    for (int i = 0; i < 2; i++) {
        const flow side = i ? right : left;
        shoal_rig_set(rig, "eta", i, 0, side.h);
        shoal_rig_set(rig, "hu", i, 0, side.h * side.u);
    }
    call(rig, "solve", dt);
    const double flux = left.h * left.u + (left.h - shoal_rig_get(rig, "eta", 0, 0)) / dt;
    shoal_rig_close(rig);
    return flux;
}

Test(solver, the_flux_is_that_of_roes_average)
{
    const flow left = {4, 2};
    const flow right = {3, -1};
    const double u = (2 * sqrt(4) - sqrt(3)) / (sqrt(4) + sqrt(3));
    const double c = sqrt(G * 3.5);
    const double alpha = ((u + c) * (3 - 4) - (-3 - 8)) / (2 * c);
    assert_near(flux_between(left, right), 8 + (u - c) * alpha, 2e-5);
}

/* A standing shock, taken backwards, meets the jump conditions too. Without a fix, its flux would stay q. */
Test(solver, the_entropy_fix_opens_an_expansion_shock)
{
    const double q = 1.2 * sqrt(G);
    const double deep = 0.5 * (sqrt(1 + 8 * 1.2 * 1.2) - 1);
    const flow fan = exact_riemann((flow){deep, q / deep}, (flow){1, q}, 0);
    const double excess = fan.h * fan.u - q;
    cr_assert_gt(excess, 0.01);
    /* Harten and Hyman take the fan for one state between two jumps, which doubles the excess of a weak one. */
    assert_near(flux_between((flow){deep, q / deep}, (flow){1, q}) - q, 2 * excess, 0.2 * excess);
}
