/* What holds for every solver built on the sweep, on each instruction set. The includer defines SOLVER. */
#ifndef TESTS_SOLVER_H
#define TESTS_SOLVER_H

#include "support.h"

SUITE(solver);

#define PLANE "grid = { x = [0, 37]; y = [0, 23]; cell_size = 1; tile = [20, 9]; };"
#define SPHERE "grid = { coordinates = \"spherical\"; x = [0, 37]; y = [40, 63]; cell_size = 1; };"

static shoal_rig *solver_on(const char *grid, const char *options)
{
    return rig_of(SOLVER, format("%s " SOLVER " = { %s };", grid, options));
}

static void advance(shoal_rig *rig, int steps)
{
    for (int k = 0; k < steps; k++) {
        call(rig, "solve", 0.9 * shoal_rig_limit(rig));
    }
}

/* Cliffs, shoals and islands, from one cell to the next. */
static double rugged(double x, double y)
{
    return -3 + 4 * sin(2.1 * x + y * y) * cos(1.3 * y - x);
}

static double column(double x, double y)
{
    return hypot(x - 18.5, fmod(y, 40) - 11.5) < 3 ? 4 : 0;
}

Test(solver, a_lake_stays_exactly_at_rest)
{
    for (int isa = 0; use_isa(isa); isa++) {
        shoal_rig *rig =
            solver_on(isa % 2 ? PLANE "water = { sea_level = 0.3; };" : SPHERE "water = { sea_level = 0.3; };", "");
        shoal_rig_shape(rig, "bed", rugged);
        advance(rig, 4);
        for (int k = 0; k < 37 * 23; k++) {
            assert_near(shoal_rig_get(rig, "eta", k % 37, k / 37), 0.3F, 0);
            assert_near(hypot(shoal_rig_get(rig, "hu", k % 37, k / 37), shoal_rig_get(rig, "hv", k % 37, k / 37)), 0,
                        0);
        }
        shoal_rig_close(rig);
    }
}

Test(solver, the_step_is_limited_by_the_fastest_signal)
{
    shoal_rig *rig = solver_on("grid = { x = [0, 74]; y = [0, 230]; cells = [37, 23]; };", "");
    shoal_rig_fill(rig, "bed", -10);
    shoal_rig_set(rig, "hu", 36, 22, -30);
    assert_near(shoal_rig_limit(rig), 2 / (3 + sqrt(G * 10)), 1e-7);
    shoal_rig_close(rig);
}

Test(solver, flooding_keeps_the_volume_and_no_water_outruns_its_fall)
{
    static const char *const schemes[] = {"order = 1;", "", "limiter = \"minmod\";", "limiter = \"superbee\";",
                                          "limiter = \"van_leer\";"};
    for (int isa = 0; use_isa(isa); isa++) {
        for (size_t k = 0; k < 2 * COUNT(schemes); k++) {
            shoal_rig *rig = solver_on(k % 2 ? SPHERE : PLANE, schemes[k / 2]);
            shoal_rig_shape(rig, "bed", rugged);
            shoal_rig_shape(rig, "eta", column);
            const double volume = shoal_rig_integral(rig, "h");
            const double first_limit = shoal_rig_limit(rig);
            advance(rig, 4); /* too few for the wave to reach the rim */
            cr_assert_lt(shoal_rig_get(rig, "eta", 18, 11), 3.9);
            assert_near(shoal_rig_integral(rig, "h") / volume, 1, 2e-7);
            cr_assert_gt(shoal_rig_limit(rig), first_limit / 2);
            shoal_rig_close(rig);
        }
    }
}

Test(solver, a_mirrored_flow_has_the_mirrored_result)
{
    for (int isa = 0; use_isa(isa); isa++) {
        shoal_rig *rig = solver_on(PLANE, "");
        shoal_rig_fill(rig, "bed", -1);
        shoal_rig_shape(rig, "eta", column);
        advance(rig, 8);
        cr_assert_gt(shoal_rig_get(rig, "hu", 23, 11), 1);
        for (int k = 0; k < 37 * 23; k++) {
            assert_near(shoal_rig_get(rig, "hu", k % 37, k / 37), -shoal_rig_get(rig, "hu", 36 - k % 37, 22 - k / 37),
                        1e-4);
        }
        shoal_rig_close(rig);
    }
}

static double step_down(double x, double y)
{
    (void)y;
    return x < 20 ? -100 : -25;
}

static double approaching(double x, double y)
{
    (void)y;
    return x < 20 ? 1e-3 : 0;
}

/* Linear theory: 2 cL / (cL + cR) of an incoming wave's height goes on, and half of a step in eta comes in. */
Test(solver, a_bed_step_transmits_as_linear_theory_says)
{
    shoal_rig *rig = solver_on("grid = { x = [0, 40]; cells = [400]; };", "");
    shoal_rig_shape(rig, "bed", step_down);
    shoal_rig_shape(rig, "eta", approaching);
    advance(rig, 100);
    assert_near(shoal_rig_get(rig, "eta", 215, 0), 0.5e-3 * 4 / 3, 1e-7);
    shoal_rig_close(rig);
}

static double quay(double x, double y)
{
    (void)y;
    return x < 20 ? -2 : 0.1;
}

/* The wall's shock is that of two colliding streams. */
Test(solver, a_shore_that_is_a_wall_reflects_and_stays_dry)
{
    shoal_rig *rig = solver_on("grid = { x = [0, 40]; cells = [400]; }; water = { shore = \"wall\"; };", "");
    shoal_rig_shape(rig, "bed", quay);
    shoal_rig_fill(rig, "hu", 2);
    advance(rig, 100);
    assert_near(shoal_rig_view(rig, "h", 180, 0), exact_riemann((flow){2, 1}, (flow){2, -1}, 0).h, 2e-3);
    assert_near(shoal_rig_view(rig, "h", 200, 0), 0, 0);
    shoal_rig_close(rig);
}

#endif
