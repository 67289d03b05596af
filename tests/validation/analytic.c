/* Both solvers against solutions that theory gives. */
#include "support.h"

SUITE(analytic);

#define FIELDS "out/fields.nc"

static const char *const SOLVERS[] = {"fwave", "roe"};

static void run_with(const char *solver, const char *text)
{
    write_file("case.cfg", format("groups = { setup = [\"formula\"]; solve = [\"%s\"]; checkpoint = [];"
                                  "output = [\"maxima\", \"netcdf_out\"]; }; %s",
                                  solver, text));
    shoal(0, "run case.cfg --out out --fresh");
}

static double riemann_error(const char *solver, flow left, flow right)
{
    run_with(solver, format("grid = { x = [-50, 50]; cells = [1000]; }; time = { end = 2; };"
                            "formula = { bed = 0; eta = \"x < 0 ? %g : %g\"; hu = \"eta * (x < 0 ? %g : %g)\"; };"
                            "boundary = { all = \"outflow\"; };",
                            left.h, right.h, left.u, right.u));
    const values h = read_frame(FIELDS, "h", -1);
    const values x = read_variable(FIELDS, "x");
    double error = 0;
    double total = 0;
    for (size_t i = 0; i < h.count; i++) {
        const double exact = exact_riemann(left, right, x.at[i] / 2).h;
        error += fabs(h.at[i] - exact);
        total += exact;
    }
    return error / total;
}

/* A shock is caught in about a cell, which alone costs 1e-3 of its height. */
Test(analytic, riemann_problems)
{
    static const flow problems[][2] = {
        {{10, 0}, {2, 0}},   /* a dam break */
        {{0.2, 0}, {10, 0}}, /* through a sonic point, leftward */
        {{10, 0}, {0, 0}},   /* onto a dry bed */
        {{3, 8}, {3, -8}},   /* two strong shocks */
        {{5, -6}, {5, 6}},   /* two rarefactions */
        {{1, -9}, {1, 9}},   /* which leave a dry bed */
        {{2, 12}, {1, 10}},  /* all supersonic */
    };
    for (size_t k = 0; k < 2 * COUNT(problems); k++) {
        const double error = riemann_error(SOLVERS[k % 2], problems[k / 2][0], problems[k / 2][1]);
        cr_expect_lt(error, 4e-3, "%s, problem %zu: L1 error %g", SOLVERS[k % 2], k / 2, error);
    }
}

/* Thacker (1981): a plane surface circles in a paraboloid, and the water moves as one body, at 0.7 m/s. */
Test(analytic, thackers_bowl_after_one_period)
{
    const double omega = sqrt(2 * G * 0.1);
    for (size_t s = 0; s < COUNT(SOLVERS); s++) {
        run_with(SOLVERS[s], format("grid = { x = [-2, 2]; y = [-2, 2]; cells = [200, 200]; }; time = { end = %.17g; };"
                                    "water = { dry_depth = 1e-4; sea_level = -1; }; maxima = { min_depth = 0; };"
                                    "formula = { bed = \"0.1 * (x^2 + y^2 - 1)\"; eta = \"0.1 * x - 0.025\";"
                                    "hv = \"%.17g * (eta - bed)\"; };",
                                    2 * M_PI / omega, omega / 2));
        const values first = read_frame(FIELDS, "h", 0);
        const values last = read_frame(FIELDS, "h", -1);
        double error = 0;
        double total = 0;
        for (size_t k = 0; k < first.count; k++) {
            error += fabs(last.at[k] - first.at[k]);
            total += first.at[k];
        }
        assert_near(error / total, 0, 0.03);
        assert_near(summary_number("out", "volume.error") / summary_number("out", "volume.initial"), 0, 1e-5);
        cr_assert_lt(largest(read_variable("out/maxima.nc", "speed_max")), omega);
    }
}

/* Synolakis (1987), as NTHMP benchmark 1 sets it. */
Test(analytic, a_solitary_wave_climbs_a_beach)
{
    for (size_t s = 0; s < COUNT(SOLVERS); s++) {
        run_with(SOLVERS[s],
                 "grid = { x = [-5, 75]; cell_size = 0.025; }; time = { end = 22; }; water = { dry_depth = 1e-4; };"
                 "formula = { bed = \"max(-x / 19.85, -1)\"; eta = \"0.019 / cosh(0.119373 * (x - 38.0976))^2\";"
                 "hu = \"-sqrt(9.81) * eta * (eta - bed)\"; };");
        assert_near(largest(read_variable("out/maxima.nc", "eta_max")) / 0.0909, 1, 0.03);
    }
}

static values basin(const char *solver, int cells, int order)
{
    run_with(solver, format("grid = { x = [0, 1e6]; y = [0, 1e6]; cells = [%d, %d]; }; time = { end = 1200; };"
                            "formula = { bed = \"-4000 + 1500 * sin(x / 9e4) * cos(y / 1.1e5)\";"
                            "eta = \"exp(-((x - 5e5)^2 + (y - 5e5)^2) / 1e10)\"; }; %s = { order = %d; };",
                            cells, cells, solver, order));
    return read_frame(FIELDS, "eta", -1);
}

static double distance(values coarse, values fine)
{
    double sum = 0;
    for (size_t k = 0; k < coarse.count; k++) {
        const double *block = fine.at + 2 * (k / coarse.nx * fine.nx + k % coarse.nx);
        sum += fabs(coarse.at[k] - (block[0] + block[1] + block[fine.nx] + block[fine.nx + 1]) / 4);
    }
    return sum / (double)coarse.count;
}

Test(analytic, the_order_over_a_wavy_bed_is_the_one_asked_for)
{
    for (int k = 0; k < 4; k++) {
        const int order = 1 + k / 2;
        const values middle = basin(SOLVERS[k % 2], 160, order);
        assert_near(log2(distance(basin(SOLVERS[k % 2], 80, order), middle) /
                         distance(middle, basin(SOLVERS[k % 2], 320, order))),
                    order, 0.25);
    }
}

/* The energy of small waves is the sum of g eta^2 + q^2 / h, and a closed basin has no source of it. */
Test(analytic, waves_do_not_grow_over_a_bed_that_changes_from_cell_to_cell)
{
    for (int k = 0; k < 8; k++) {
        run_with(SOLVERS[k % 2],
                 format("grid = { x = [0, 4000]; cells = [40]; }; time = { end = 50000; };"
                        "formula = { bed = \"-20 + 16 * sin(x / %d) * sin(x / 450)\";"
                        "eta = \"0.01 * exp(-((x - 1500) / 300)^2)\"; }; boundary = { all = \"wall\"; };",
                        50 + 25 * (k / 2)));
        double energy[2] = {0};
        for (int frame = 0; frame < 2; frame++) {
            const values eta = read_frame(FIELDS, "eta", frame);
            const values q = read_frame(FIELDS, "hu", frame);
            const values h = read_frame(FIELDS, "h", frame);
            for (size_t i = 0; i < h.count; i++) {
                energy[frame] += G * eta.at[i] * eta.at[i] + q.at[i] * q.at[i] / h.at[i];
            }
        }
        cr_assert_lt(energy[1], energy[0]);
    }
}

/* A spherical harmonic of degree 2 stands, at the frequency sqrt(6 g h) / R. After half a period it is upside down.
 * The poles are walls, which costs an order beside them, so this looks as far as 60 degrees. */
Test(analytic, a_standing_wave_on_the_whole_sphere)
{
    for (size_t s = 0; s < COUNT(SOLVERS); s++) {
        run_with(
            SOLVERS[s],
            format("grid = { coordinates = \"spherical\"; x = [0, 360]; y = [-90, 90]; cell_size = 2.5; };"
                   "time = { end = %.17g; }; boundary = { all = \"wall\"; west = \"periodic\"; east = \"periodic\"; };"
                   "formula = { bed = -4000; eta = \"sin(y * pi / 90) * cos(x * pi / 180)\"; };",
                   M_PI * 6371e3 / sqrt(6 * G * 4000)));
        const values first = read_frame(FIELDS, "eta", 0);
        const values last = read_frame(FIELDS, "eta", -1);
        for (size_t k = first.count / 6; k < 5 * first.count / 6; k++) {
            assert_near(last.at[k], -first.at[k], 0.01);
        }
    }
}

Test(analytic, a_wave_leaves_through_open_sides_and_the_balance_counts_it)
{
    run_with("fwave", "grid = { x = [0, 100]; cells = [500]; }; time = { end = 10; };"
                      "formula = { bed = -10; eta = \"0.1 * exp(-(x - 50)^2 / 25)\"; };");
    const values eta = read_frame(FIELDS, "eta", -1);
    for (size_t i = 0; i < eta.count; i++) {
        assert_near(eta.at[i], 0, 1e-4);
    }
    assert_near(summary_number("out", "volume.inflow"), -0.5 * sqrt(M_PI), 1e-3);
    assert_near(summary_number("out", "volume.error"), 0, 1e-5);
}
