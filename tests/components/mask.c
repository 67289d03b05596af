#include "support.h"

#include <stdlib.h>

SUITE(mask);

#define SOLVERS 2
static const char *const SOLVER[SOLVERS] = {"fwave", "subgrid"};

/* Runs case.cfg, and returns what that printed. */
static const char *run(int status, const char *solver, const char *out, const char *more)
{
    return shoal(status, "run case.cfg --threads 1 --fresh --out %s --set 'groups.solve.[0]=%s' %s", out, solver, more);
}

static void write_case(const char *grid, double end, const char *formula, const char *mask, const char *rest)
{
    write_file("case.cfg", format("grid = { %s }; time = { end = %g; }; formula = { %s }; mask = { %s };"
                                  "groups = { setup = [\"formula\", \"mask\"]; solve = [\"fwave\", \"friction\"];"
                                  "output = [\"netcdf_out\", \"maxima\"]; }; boundary = { all = \"wall\"; };"
                                  "friction = { manning = 0.03; };"
                                  "netcdf_out = { fields = [\"eta\", \"h\", \"hu\", \"hv\"]; }; %s",
                                  grid, end, formula, mask, rest));
}

static double last(const char *out, const char *name, size_t i, size_t j)
{
    const values frame = read_frame(format("%s/fields.nc", out), name, -1);
    return frame.at[j * frame.nx + i];
}

static size_t count_values(values all)
{
    size_t count = 0;
    for (size_t k = 0; k < all.count; k++) {
        count += isnan(all.at[k]) ? 0 : 1;
    }
    return count;
}

static void assert_balanced(const char *out)
{
    assert_near(summary_number(out, "volume.error"), 0, 2e-6 * summary_number(out, "volume.final"));
}

Test(mask, a_closed_edge_keeps_the_water_and_inactive_cells_are_missing)
{
    write_case("x = [0, 400]; y = [0, 400]; cell_size = 10; tile = 8;", 60,
               "bed = \"-3 + sin(x / 9) * cos(y / 7)\"; eta = \"0.5 * exp(-((x - 200)^2 + (y - 150)^2) / 900)\";",
               "polygons = { x = [200, 301, 200, 99]; y = [49, 150, 251, 150]; };"
               "exclude = { x = [180, 220, 220, 180]; y = [190, 190, 210, 210]; };",
               "inflow = { rain = { rate = \"3600 mm/h\"; }; };"
               "stations = { every = 30; points = { name = \"out\"; x = 195; y = 195; }; };");
    const size_t active = 2 * 10 * 11 - 8;
    for (int k = 0; k < SOLVERS; k++) {
        run(0, SOLVER[k], "out",
            format("--set 'groups.solve=[\"%s\", \"friction\", \"inflow\"]' --set 'groups.stations=[\"stations\"]'",
                   SOLVER[k]));
        assert_near(summary_number("out", "volume.inflow"), 0.06 * 100 * (double)active, 0.1);
        assert_balanced("out");
        cr_assert_eq(count_values(read_frame("out/fields.nc", "hu", -1)), active);
        cr_assert_eq(count_values(read_variable("out/maxima.nc", "h_max")), active);
        cr_assert_eq(count_values(read_variable("out/maxima.nc", "bed")), active);
        cr_assert_eq(count_values(read_column("out/stations/out.csv", 2)), 0);
        /* No more than ten of the 25 tiles have an active cell. */
        cr_assert_leq(summary_number("out", "cell_updates"), 10 * 64 * summary_number("out", "steps"));
    }
}

/* A channel 200 m wide and 2 km long, whose axis leaves (150, 150) at an angle, with a slope of 1 in 2000. */
static void write_channel(double degrees, const char *inlet, const char *outlet)
{
    const double c = cos(degrees * M_PI / 180);
    const double s = sin(degrees * M_PI / 180);
    const double x[] = {150 - 100 * s, 150 + 100 * s, 150 + 100 * s + 2000 * c, 150 - 100 * s + 2000 * c};
    const double y[] = {150 + 100 * c, 150 - 100 * c, 150 - 100 * c + 2000 * s, 150 + 100 * c + 2000 * s};
    write_case(format("x = [0, 2250]; y = [0, %g]; cell_size = 25;", 25 * ceil(y[3] / 25 + 1)), 5000,
               format("bed = \"-((x - 150) * %.9f + (y - 150) * %.9f) / 2000\";", c, s),
               format("polygons = { x = [%f, %f, %f, %f]; y = [%f, %f, %f, %f]; };"
                      "edges = ( { %s along = { x = [%f, %f]; y = [%f, %f]; }; reach = 15; },"
                      "{ %s along = { x = [%f, %f]; y = [%f, %f]; }; reach = 15; } );",
                      x[0], x[1], x[2], x[3], y[0], y[1], y[2], y[3], inlet, x[0], x[1], y[0], y[1], outlet, x[2], x[3],
                      y[2], y[3]),
               "water = { sea_level = -5; };");
}

/* The depth of 1 m carries 200 sqrt(0.0005) / 0.03 m3/s. */
static const double NORMAL_FLOW = 149.07;

Test(mask, a_river_from_a_discharge_to_a_level_has_mannings_depth)
{
    write_channel(0, format("type = \"discharge\"; discharge = %g;", NORMAL_FLOW),
                  "type = \"level\"; level = 0.00625;");
    for (int k = 0; k < SOLVERS; k++) {
        run(0, SOLVER[k], "out", "");
        for (size_t i = 9; i < 85; i += 25) {
            assert_near(last("out", "h", i, 5), 1, 0.02);
            assert_near(last("out", "hu", i, 5), NORMAL_FLOW / 200, 0.01);
        }
        assert_balanced("out");
    }
}

Test(mask, two_levels_drive_mannings_discharge)
{
    write_channel(0, "type = \"level\"; level = 0.99375;", "type = \"level\"; level = 0.00625;");
    for (int k = 0; k < SOLVERS; k++) {
        run(0, SOLVER[k], "out", "");
        assert_near(last("out", "hu", 45, 5), NORMAL_FLOW / 200, 0.02);
    }
}

Test(mask, an_outflow_lets_a_river_leave_at_an_angle)
{
    write_channel(30, format("type = \"discharge\"; discharge = %g;", NORMAL_FLOW), "type = \"outflow\";");
    for (int k = 0; k < SOLVERS; k++) {
        run(0, SOLVER[k], "out", "");
        assert_near(summary_number("out", "volume.final"), 200 * 2000, 0.15 * 200 * 2000);
        assert_balanced("out");
    }
}

Test(mask, a_hydrograph_gives_the_area_under_it)
{
    write_file("q.csv", "time (min),discharge (ft3/s)\n1,0\n3,100\n8,0\n");
    write_case("x = [0, 300]; y = [0, 300]; cell_size = 20;", 600, "bed = \"2 + x / 500 + sin(y / 11) / 4\";",
               "polygons = { x = [10, 290, 150]; y = [10, 40, 290]; };"
               "edges = { type = \"discharge\"; file = \"q.csv\"; x = [170, 300]; y = [100, 300]; };",
               "");
    for (int k = 0; k < SOLVERS; k++) {
        run(0, SOLVER[k], "out", "");
        assert_near(summary_number("out", "volume.final"), 100 * pow(0.3048, 3) * 210, 2e-3);
    }
}

/* A basin, whose first five columns the raster leaves out, with the value 2 along the sixth and in the first row. */
static void write_raster_case(const char *edges)
{
    const char *rows = "";
    for (int j = 9; j >= 0; j--) {
        rows = format("%s0 0 0 0 -9 2 %s\n", rows, j ? "1 1 1 1 1 1 1 1 1 1" : "2 2 2 2 2 2 2 2 2 2");
    }
    write_file("mask.asc",
               format("ncols 16\nnrows 10\nxllcorner 0\nyllcorner 100\ncellsize 100\nNODATA_value -9\n%s", rows));
    write_file("sea.bnd", "400 1050\n1550 0\n");
    write_file("sea.bzs", "0 0 0\n1 0.1 0.29\n1000 0.1 0.29\n");
    write_case("x = [0, 1700]; y = [0, 1200]; cell_size = 100;", 2, "bed = \"-2\";",
               format("raster = \"mask.asc\"; edges = %s;", edges), "");
}

/* The corner cuts 29 m from the 2,000 m of sides between the points. */
Test(mask, levels_are_linear_along_the_edge_between_their_points)
{
    static const char *const edges[] = {
        "{ type = \"level\"; places = \"sea.bnd\"; file = \"sea.bzs\"; }",
        ("{ type = \"level\"; file = \"sea.bzs\"; points = ( { x = 1550; y = 0; column = 3; }, "
         "{ x = 400; y = 1050; level = 0.1; } ); }")};
    for (size_t k = 0; k < COUNT(edges); k++) {
        write_raster_case(edges[k]);
        run(0, "fwave", "out", "");
        assert_near(last("out", "eta", 5, 10), 0.1, 1e-6);
        assert_near(last("out", "eta", 5, 5), 0.1 + 0.19 * 500 / 1970.7, 1e-5);
        assert_near(last("out", "eta", 12, 1), 0.29 - 0.19 * 300 / 1970.7, 1e-5);
        cr_assert_eq(count_values(read_frame("out/fields.nc", "h", -1)), 110);
    }
}

Test(mask, no_eddy_grows_along_a_ragged_level)
{
    write_case("x = [0, 2000]; y = [0, 1500]; cell_size = 50;", 6000,
               "bed = \"-5 + sin(x / 70) * cos(y / 53) / 2\"; eta = \"0.3 * sin(x / 200) * cos(y / 130)\";",
               "polygons = { x = [60, 900, 1950, 1800, 1000, 100]; y = [300, 40, 500, 1450, 1100, 1400]; };"
               "edges = { type = \"level\"; level = 0; };",
               "");
    for (int k = 0; k < SOLVERS; k++) {
        run(0, SOLVER[k], "out", "");
        cr_assert_lt(largest(read_frame("out/fields.nc", "hu", -1)), 0.05);
    }
}

/* A trough 0.1 m deep meets the edge head-on, after which the water is still or it is on its way back. */
Test(mask, a_level_reflects_a_wave_unless_it_absorbs)
{
    write_case(
        "x = [0, 4000]; cell_size = 10;", 250,
        "bed = \"-10\"; eta = \"-0.1 * exp(-((x - 2000) / 200)^2)\"; hu = \"-9.9045 * eta\";",
        "polygons = { x = [500, 5000, 5000, 500]; y = [-1, -1, 1, 1]; }; edges = { type = \"level\"; level = 0; };",
        "");
    for (int k = 0; k < SOLVERS; k++) {
        run(0, SOLVER[k], "out", "");
        assert_near(largest(read_frame("out/fields.nc", "hu", -1)), 0.99, 0.08);
        run(0, SOLVER[k], "out", "--set 'mask.edges.absorb=1000'");
        cr_assert_lt(largest(read_frame("out/fields.nc", "hu", -1)), 0.08);
    }
}

Test(mask, the_sea_is_what_its_levels_reach)
{
    write_case("x = [0, 1000]; y = [0, 300]; cell_size = 50;", 1, "bed = \"abs(x - 500) < 60 ? 2 : -1\";",
               "polygons = { x = [50, 950, 950, 50]; y = [50, 50, 250, 250]; };"
               "edges = { type = \"level\"; level = 0; x = [0, 50]; };",
               "water = { fill = \"connected\"; };");
    run(0, "fwave", "out", "");
    assert_near(summary_number("out", "volume.final"), 400 * 200, 1e-6);
}

Test(mask, relief_may_be_missing_only_where_cells_are_inactive)
{
    write_file("bed.asc",
               "ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 10\nNODATA_value -9\n-9 -1 -1\n-1 -1 -1\n");
    write_file("case.cfg", "grid = { x = [0, 50]; y = [0, 20]; cell_size = 10; }; time = { end = 1; };"
                           "groups = { setup = [\"bathymetry\", \"mask\"]; }; bathymetry = { files = \"bed.asc\"; };"
                           "mask = { raster = \"mask.asc\"; };");
    shell(0, "sed 's/-1/1/g' bed.asc >mask.asc");
    run(0, "fwave", "out", "");
    assert_near(summary_number("out", "volume.final"), 500, 1e-6);
    shell(0, "sed -i '$!s/^-9/1/' mask.asc");
    assert_holds(run(2, "fwave", "out", ""), "or make those cells inactive");
}

Test(mask, tiles_ranks_and_a_restart_change_no_bit_under_a_nest)
{
    write_file("sea.csv", "time,west,east\n0,0,0\n100,0.5,0.3\n400,-0.2,0\n");
    write_case("x = [0, 1200]; y = [0, 800]; cell_size = 40;"
               "nests = { name = \"bay\"; ratio = 3; x = [80, 480]; y = [80, 400]; };",
               200, "bed = \"y / 200 - 3 + sin(x / 50) / 3\";",
               "polygons = { x = [100, 700, 800, 150]; y = [150, 50, 750, 700]; }; edges = ("
               "{ type = \"level\"; y = [0, 300]; file = \"sea.csv\"; absorb = 20;"
               "  points = ( { x = 100; y = 150; }, { x = 700; y = 50; } ); },"
               "{ type = \"discharge\"; discharge = 30; x = [300, 500]; y = [600, 800]; },"
               "{ type = \"outflow\"; x = [600, 900]; y = [650, 800]; } );",
               "");
    for (int k = 0; k < SOLVERS; k++) {
        run(0, SOLVER[k], "whole", "--set netcdf_out.every=100");
        assert_near(summary_number("whole", "volume.error"), summary_number("whole", "volume.owed_at_rims"), 0.5);
        run(0, SOLVER[k], "parts", "--set netcdf_out.every=100 --set grid.tile=5 --set time.end=100");
        shell(0, "mv sea.csv away.csv");
        on_ranks(2, 0, "resume parts --threads 1 --set time.end=200");
        shell(0, "mv away.csv sea.csv");
        assert_same_results("whole", "parts");
    }
}

Test(mask, bad_input_is_refused_with_the_mend)
{
    static const char *const cases[][2] = {
        {"\"outflow\"", "no open edge for this outflow, since no cell along its edge has the value 3; mark them"},
        {"{ type = \"level\"; level = 0; x = [0, 300]; }", "no open edge for this level, since none of its edge lies"},
        {"\"level\"", "needs either level or file"},
        {"{ type = \"outflow\"; discharge = 1; }", "has no effect"},
        {"{ type = \"level\"; file = \"sea.bzs\"; points = { x = 1; y = 2; }; }", "2 columns of values for 1 point"},
        {"{ type = \"level\"; points = { x = 3e5; y = 5e6; level = 0; }; }", "give the points in the grid's"},
    };
    for (size_t k = 0; k < COUNT(cases); k++) {
        write_raster_case(cases[k][0]);
        assert_holds(run(2, "fwave", "out", ""), cases[k][1]);
    }
    write_raster_case("{ type = \"level\"; level = 0; }");
    assert_holds(run(2, "longwave", "out", "--set 'groups.solve=[\"longwave\"]' --unset friction"),
                 "longwave cannot open");
    assert_holds(run(2, "fwave", "out", "--set 'grid.x=[5000, 6000]'"), "no cell is active");
    assert_holds(run(2, "fwave", "out", "--set 'groups.setup=[\"mask\", \"formula\"]'"), "mask must follow formula");
    assert_holds(run(0, "fwave", "out", "--unset mask.edges"), "has the value 2 within");
}
