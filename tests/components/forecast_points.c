#include "support.h"

SUITE(forecast_points);

enum { AT_COAST = 4 }; /* a column */

static double of_station(const char *folder, int index, const char *key)
{
    return summary_number(folder, format("stations.%d.%s", index, key));
}

/* A pulse of 2 cm runs east in 480 m of water, and up a slope of 400 km. The depth falls as
 * x^(4/3), on which Green's law is exact. */
static void write_shoal(void)
{
    write_file("case.cfg",
               "grid = { x = [-500000, -50000]; cell_size = 100; }; time = { end = 12000; start = \"2030-01-01\"; };"
               "groups = { setup = [\"formula\"]; stations = [\"stations\"]; };"
               "formula = { bed = \"-400 * (-x / 400000)^(4/3)\"; eta = \"0.04 * exp(-((x + 460000) / 12000)^2)\"; };"
               "stations = { every = 600; coast_depth = 50; reach = 400000; points = ("
               "{ name = \"shelf\"; x = -60000; min_depth = 50; }, { name = \"buoy\"; x = -400000; },"
               "{ name = \"sea, \\\"deep\\\"\"; x = -60000; min_depth = 400; } ); };");
}

Test(forecast_points, on_a_slow_shoal_every_depth_gives_the_same_height)
{
    write_shoal();
    const double start = 400 * pow(460.0 / 400, 4.0 / 3);
    const double height = 0.02 * pow(start / 50, 0.25);
    for (const char *const *solver = (const char *[]){"fwave", "longwave", NULL}; *solver; solver++) {
        assert_holds(shoal(0, "run case.cfg --out out --fresh --set groups.solve=%s", *solver), "read 340 km away");
        assert_near(of_station("out", 0, "coast_amplitude"), height, 0.015 * height);
        assert_near(of_station("out", 2, "coast_amplitude"), height, 0.015 * height);
        assert_near(of_station("out", 2, "amplitude"), height / pow(8, 0.25), 0.015 * height);
        assert_near(of_station("out", 2, "crest_time"), 3 * 400000 / sqrt(G * 400) * (cbrt(460.0 / 400) - 1), 5);
    }
    const char *table = read_file("out/forecast.csv");
    assert_holds(table, "until\n\"sea, \"\"deep\"\"\",reached,");
    assert_holds(table, ",2030-01-01T00:15:1");
    cr_assert(!strstr(table, "buoy"));
}

/* A wave of 0.3 m comes to a shelf of 16 m, with a lagoon behind a bar. */
static void write_shelf(void)
{
    write_file("case.cfg", "grid = { x = [0, 40000]; y = [0, 1500]; cell_size = 250; }; time = { end = 900; };"
                           "groups = { setup = [\"formula\"]; stations = [\"stations\"]; };"
                           "boundary = { all = \"wall\"; };"
                           "formula = { bed = \"x < 36000 ? -16 : x < 39000 ? 5 : -2\";"
                           "            eta = \"0.6 * exp(-((x - 5000) / 2000)^2)\"; };"
                           "stations = { every = 300; min_depth = 10; reach = 2000; coast_depth = 1;"
                           "             file = \"places.csv\"; };");
    write_file("places.csv", "name,x,y\nlagoon,39500,700\nfar,36400,700\nflank,17600,700\n<near>,12100,700\n");
}

Test(forecast_points, none_is_shown_as_calm)
{
    write_shelf();
    assert_holds(shoal(0, "run case.cfg --out out"), "it has no forecast");
    const char *table = read_file("out/forecast.csv");
    assert_holds(table, "until\n\"<near>\",reached,");
    assert_holds(table, "\n\"flank\",rising,");
    assert_holds(table, "\n\"far\",not_reached,,,,,,,,,16,1,36400,700,35875,625,530.33,0,900\n"
                        "\"lagoon\",no_water,,,,,,,,,,1,39500,700,,,,0,900\n");
    assert_near(of_station("out", 3, "coast_amplitude"), 0.6, 0.02);
    shoal(0, "report out");
    const char *page = read_file("out/report.html");
    assert_holds(page, "<tr><td>&#60;near&#62;</td><td>0:0");
    assert_holds(page, "</b> so far");
    assert_holds(page, "not reached in this run");
    assert_holds(page, "no water deep enough");

    shoal(0, "run case.cfg --out out --fresh --set 'formula.eta=\"-0.6 * exp(-((x - 5000) / 2000)^2)\"'");
    assert_holds(read_file("out/forecast.csv"), "\n\"flank\",rising,");
    cr_assert(isnan(read_column("out/forecast.csv", AT_COAST).at[1]));
}

/* All the bed sinks by 1 m, and the sea with it, before the wave comes; and the datum lies 100 m below the sea. */
Test(forecast_points, neither_the_datum_nor_a_sinking_bed_is_a_wave)
{
    write_shelf();
    shoal(0, "run case.cfg --out level");
    write_file("sink.tt3", "2 mx\n2 my\n2 mt\n-1000 xlower\n-1000 ylower\n0 t0\n50000 dx\n50000 dy\n60 dt\n"
                           "0 0\n0 0\n-1 -1\n-1 -1\n");
    write_file("high.cfg", "groups = { setup = [\"formula\", \"displacement\"]; }; water = { sea_level = 100; };"
                           "displacement = { file = \"sink.tt3\"; };"
                           "formula = { bed = \"x < 36000 ? 84 : x < 39000 ? 105 : 98\";"
                           "            eta = \"100 + 0.6 * exp(-((x - 5000) / 2000)^2)\"; };");
    for (const char *const *when = (const char *[]){"instant", "timed", NULL}; *when; when++) {
        shoal(0, "run case.cfg high.cfg --out out --fresh --set displacement.rupture=%s", *when);
        assert_near(of_station("out", 3, "coast_amplitude"), of_station("level", 3, "coast_amplitude"), 0.003);
        assert_near(of_station("out", 3, "crest_time"), of_station("level", 3, "crest_time"), 20);
    }
}

Test(forecast_points, a_resumed_run_writes_the_same_table)
{
    write_shelf();
    write_file("frames.cfg", "groups = { output = [\"netcdf_out\"]; }; netcdf_out = { every = 700; };");
    shoal(0, "run case.cfg frames.cfg --out whole --set groups.solve=longwave --set longwave.min_depth=1");
    shoal(
        0,
        "run case.cfg frames.cfg --out out --set groups.solve=longwave --set longwave.min_depth=1 --set time.end=700");
    remove("places.csv");
    shoal(0, "resume out --set time.end=900");
    cr_assert_str_eq(read_file("out/forecast.csv"), read_file("whole/forecast.csv"));
}

static double worst_error(const char *path, double (*exact)(double x, double y), bool is_sphere, double from)
{
    const values times = read_variable(path, "travel_time");
    const values x = read_variable(path, is_sphere ? "lon" : "x");
    const values y = read_variable(path, is_sphere ? "lat" : "y");
    double worst = 0;
    for (size_t k = 0; k < times.count; k++) {
        const double wanted = exact(x.at[k % times.nx], y.at[k / times.nx]);
        worst = isfinite(times.at[k]) ? worst : INFINITY;
        worst = wanted > from ? fmax(worst, fabs(times.at[k] / wanted - 1)) : worst;
    }
    return worst;
}

static const char *map_times(int status, const char *grid, const char *bed, const char *more)
{
    write_file("case.cfg", format("grid = { %s }; time = { end = 0.001; }; formula = { %s };"
                                  "groups = { setup = [\"formula\"]; output = []; }; travel_times = { };",
                                  grid, bed));
    return shoal(status, "run case.cfg --out out --fresh %s", more);
}

/* From 178.3 E, 38.2 N in 4 km of water; NaN where the great circle may leave the grid. */
static double on_the_sphere(double x, double y)
{
    const double r = M_PI / 180;
    const double angle = acos(sin(y * r) * sin(38.2 * r) + cos(y * r) * cos(38.2 * r) * cos((x - 178.3) * r));
    return y < 70 && cos((x - 178.3) * r) > -0.5 ? 6371e3 * angle / sqrt(G * 4000) : NAN;
}

Test(forecast_points, travel_times_follow_great_circles_across_the_date_line)
{
    map_times(0, "coordinates = \"spherical\"; x = [-180, 180]; y = [-80, 80]; cell_size = 1;", "bed = \"-4000\";",
              "--set 'travel_times.epicentre=[178.3, 38.2]'");
    assert_near(worst_error("out/travel_times.nc", on_the_sphere, true, 0), 0, 0.004);
}

/* Over the depth x / 25, rays are cycloids: x = a (1 - cos p), and y and the time grow as a (p - sin p) and
 * p sqrt(2 a / (g / 25)). This is the one from (60100, 50100) whose deepest point is not passed, by bisection on a. */
static double up_the_slope(double x, double y)
{
    double low = 60100 / 2.0;
    double high = 1e12;
    double time = NAN;
    double along = 0;
    for (int k = 0; x < 45000 && k < 60; k++) {
        const double a = sqrt(low * high);
        const double p[] = {2 * asin(sqrt(x / 2 / a)), 2 * asin(sqrt(60100 / 2.0 / a))};
        along = a * (p[1] - sin(p[1]) - p[0] + sin(p[0]));
        time = (p[1] - p[0]) * sqrt(2 * a / (G / 25));
        *(along > fabs(y - 50100) ? &low : &high) = a;
    }
    return fabs(along - fabs(y - 50100)) < 1 ? time : NAN;
}

Test(forecast_points, travel_times_bend_on_a_slope_and_pass_through_nests)
{
    const char *plane = "x = [0, 100000]; y = [0, 100000]; cell_size = 1000;";
    const char *point = "--set 'travel_times.epicentre=[60100, 50100]'";
    map_times(0, plane, "bed = \"-x / 25\";", point);
    assert_near(worst_error("out/travel_times.nc", up_the_slope, false, 0), 0, 0.003);
    map_times(0, format("%s nests = { name = \"a\"; ratio = 3; x = [10000, 30000]; y = [40000, 80000]; };", plane),
              "bed = \"-x / 25\";", point);
    assert_near(worst_error("out/travel_times.nc", up_the_slope, false, 0), 0, 0.01);
    assert_near(worst_error("out/travel_times_a.nc", up_the_slope, false, 0), 0, 0.01);
}

Test(forecast_points, no_travel_time_leaks_through_a_diagonal_or_a_levee)
{
    const char *plane = "x = [0, 2000]; y = [0, 2000]; cell_size = 100;";
    const char *point = "--set 'travel_times.epicentre=[1150, 950]'";
    map_times(0, plane, "bed = \"abs(x - y) < 1 ? 5 : -10\";", point);
    assert_near(summary_number("out", "travel_times.0.cut_off"), 190, 0);
    for (int crest = -1; crest <= 1; crest += 2) {
        map_times(0, plane, "bed = \"-10\";",
                  format("%s --set 'groups.setup=[\"formula\", \"structures\"]' "
                         "--set 'structures.levees={x=[1000,1000];y=[-100,2100];crest=%d;}'",
                         point, crest));
        assert_near(summary_number("out", "travel_times.0.cut_off"), crest > 0 ? 200 : 0, 0);
    }
    assert_holds(map_times(0, plane, "bed = \"x - 500\";", point), "nearest wet cell, 0.7 km away");
    assert_holds(map_times(2, plane, "bed = \"-10\";", ""), "there is no source");
    assert_holds(map_times(2, plane, "bed = \"-10\";", "--set 'travel_times.epicentre=[0, 3000]'"), "outside the grid");
}

/* The hump has a twentieth of its height out to x = 8375, the centre of a cell. */
Test(forecast_points, stations_get_their_travel_times_from_the_source)
{
    write_shelf();
    shoal(0, "run case.cfg --out out --set 'travel_times={}' --set time.end=600");
    shoal(0, "resume out --set time.end=900");
    assert_near(of_station("out", 1, "travel_time"), (35875 - 8375) / sqrt(G * 16), 0.5);
    assert_holds(read_file("out/forecast.csv"), "\"far\",not_reached,,,,,,219");
    shoal(0, "report out");
    assert_holds(read_file("out/report.html"), "class='isochrone' d='M");
}

Test(forecast_points, they_need_a_depth_and_the_level)
{
    write_shelf();
    assert_holds(shoal(2, "check case.cfg --unset stations.min_depth"), "no station has a min_depth");
    assert_holds(shoal(2, "check case.cfg --set 'stations.fields=[\"speed\"]'"), "make eta the first");
    assert_holds(shoal(0, "check case.cfg --set formula.eta=1"), "starts +1 m from the still level");
}
