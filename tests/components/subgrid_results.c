/* Maxima and stations on a grid that `subgrid` solves. */
#include "support.h"

SUITE(subgrid_results);

/* The sea rises slowly by 1 m, on a beach of 1 in 200 that meets it at x = 230. From x = 510 to 530 there is a levee,
 * and behind it a polder at 0.2 m. The pixels are 10 m wide. */
static void write_beach(void)
{
    write_file("sea.txt", "0 0\n6000 1\n9000 1\n");
    write_file("case.cfg",
               "grid = { x = [0, 800]; y = [0, 600]; cell_size = 100; }; time = { end = 8000; };"
               "groups = { setup = [\"formula\"]; solve = [\"subgrid\", \"friction\"]; stations = [\"stations\"]; };"
               "formula = { bed = \"x < 510 ? min((x - 230) / 200, 0.8) : x < 530 ? 3 : 0.2\"; };"
               "subgrid = { pixels = 10; }; friction = { manning = 0.03; };"
               "boundary = { all = \"wall\"; west = { type = \"level\"; file = \"sea.txt\"; }; };"
               "stations = { every = 1000; points = ( { name = \"shore\"; x = 275; y = 120; },"
               "{ name = \"outside\"; x = 505; y = 120; }, { name = \"inside\"; x = 535; y = 120; } ); };");
}

static double ground_at(double x)
{
    return x < 510 ? fmin((x - 230) / 200, 0.8) : x < 530 ? 3 : 0.2;
}

static void assert_beach_is_flooded(const char *path, double west)
{
    const values bed = read_variable(path, "bed");
    const values level = read_variable(path, "eta_max");
    const values flood = read_variable(path, "flood_depth");
    for (size_t k = 0; k < bed.count; k++) {
        const double x = west + 10 * (double)(k % bed.nx) + 5;
        assert_near(bed.at[k], ground_at(x), 1e-4);
        cr_assert_eq(isnan(level.at[k]), x > 510, "at x = %g", x);
        cr_assert_eq(isnan(flood.at[k]), x > 510 || x < 230, "at x = %g", x);
        if (!isnan(flood.at[k])) {
            assert_near(level.at[k], 1, 0.05);
            assert_near(flood.at[k], level.at[k] - bed.at[k], 1e-4);
        }
    }
}

Test(subgrid_results, the_maxima_are_laid_on_the_pixels)
{
    write_beach();
    shoal(0, "run case.cfg --out out");
    cr_assert_eq(read_variable("out/maxima_fine.nc", "bed").count, 80UL * 60);
    assert_beach_is_flooded("out/maxima_fine.nc", 0);
    shoal(0, "report out");
    assert_holds(read_file("out/report.html"), "0.168 km²"); /* 280 m by 600 m */

    shoal(0, "run case.cfg --out part --set maxima.x=[220,590] --set maxima.y=[100,200] --set time.end=3000");
    shoal(0, "resume part --set time.end=8000");
    cr_assert_eq(read_variable("part/maxima_fine.nc", "bed").count, 40UL * 10);
    assert_beach_is_flooded("part/maxima_fine.nc", 200);
}

Test(subgrid_results, depths_are_means_and_a_station_keeps_to_its_side_of_a_levee)
{
    write_beach();
    shoal(0, "run case.cfg --out out --set time.end=3000");
    shoal(0, "resume out --set time.end=8000");
    const double level = read_variable("out/maxima.nc", "eta_max").at[2];
    assert_near(read_variable("out/maxima.nc", "h_max").at[2], level - ground_at(250), 1e-3);
    cr_assert(isnan(read_variable("out/maxima.nc", "flood_depth").at[2]));
    assert_near(read_variable("out/maxima.nc", "flood_depth").at[3], read_variable("out/maxima.nc", "h_max").at[3], 0);

    const values shore = read_column("out/stations/shore.csv", 1);
    assert_near(read_column("out/stations/shore.csv", 2).at[8], shore.at[8] - ground_at(250), 1e-3);
    assert_near(summary_number("out", "stations.0.ground"), ground_at(275), 1e-6);
    assert_near(read_column("out/stations/outside.csv", 1).at[8], 1, 0.05);
    cr_assert(isnan(read_column("out/stations/inside.csv", 1).at[8]));
}

/* A channel a fifth as wide as the cells carries 10 m3/s at Manning's depth. */
Test(subgrid_results, the_speed_is_that_in_the_channel)
{
    write_file(
        "case.cfg",
        "grid = { x = [0, 3000]; y = [0, 300]; cell_size = 100; }; time = { end = \"8 h\"; };"
        "groups = { setup = [\"formula\"]; solve = [\"subgrid\", \"friction\"]; }; subgrid = { pixels = 10; };"
        "formula = { bed = \"2.5 - x / 1000 + (abs(y - 150) < 10 ? 0 : 5)\"; }; friction = { manning = 0.03; };"
        "boundary = { all = \"wall\"; west = { type = \"discharge\"; discharge = 10; }; east = \"open\"; };"
        "maxima = { fields = [\"h_max\", \"speed_max\", \"depth_speed_max\"]; from = \"7 h\"; min_depth = 0.3; };");
    shoal(0, "run case.cfg --out out");
    const double depth = pow(0.5 * 0.03 / sqrt(0.001), 0.6);
    assert_near(read_variable("out/maxima.nc", "h_max").at[40], depth / 5, 0.03 * depth / 5);
    assert_near(read_variable("out/maxima.nc", "speed_max").at[40], 0.5 / depth, 0.03 * 0.5 / depth);
    assert_near(read_variable("out/maxima.nc", "depth_speed_max").at[40], 0.1, 1e-3);
}

#define NEST(name) "--set 'grid.nests={ name = \"" name "\"; ratio = 2; x = [200, 600]; y = [200, 400]; }' "

Test(subgrid_results, each_grid_has_a_file_whose_name_no_nest_can_take)
{
    write_beach();
    shoal(0, "run case.cfg --out a --set time.end=10 " NEST("bay"));
    cr_assert_eq(read_variable("a/maxima_fine.nc", "bed").nx, 80);
    cr_assert_eq(read_variable("a/maxima_bay.fine.nc", "bed").nx, 80);
    shoal(0, "run case.cfg --out b --set time.end=10 " NEST("fine"));
    cr_assert_eq(read_variable("b/maxima_fine.nc", "bed").nx, 8);
    cr_assert(exists("b/maxima_root.fine.nc") && exists("b/maxima_fine.fine.nc"));
    shoal(0, "run case.cfg --out c --set time.end=10 --set maxima.grids=bay " NEST("bay"));
    cr_assert(!exists("c/maxima_fine.nc") && exists("c/maxima_bay.fine.nc"));
    shoal(0, "run case.cfg --out d --set time.end=10 --set maxima.fine=false");
    cr_assert(!exists("d/maxima_fine.nc"));
    assert_holds(shoal(2, "check case.cfg --set maxima.fine=false --set groups.solve=fwave --unset subgrid "
                          "--unset friction"),
                 "has no effect");
}
