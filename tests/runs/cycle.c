/* Runs that start from a frame of another, against that run unbroken. */
#include "support.h"

SUITE(cycle);

#define FROM(folder, date)                                                                                             \
    "--set 'groups.setup=[\"formula\",\"initial\"]' --set initial.file=" folder "/fields.nc "                          \
    "--set 'time.start=\"2030-09-" date "Z\"' "
#define STORMY "--unset storm.from "

/* A tide from the second of the month, and from the third a storm that floods a rough shore within a nest. */
static void write_case(void)
{
    write_file("track.dat", "AL, 99, 2030090300, , BEST, 0, 270N, 880W, 90, 960, HU, 34, NEQ, 150, 120, 90, 120\n"
                            "AL, 99, 2030090406, , BEST, 0, 305N, 895W, 90, 960, HU, 34, NEQ, 150, 120, 90, 120\n");
    write_file(
        "case.cfg",
        "grid = { coordinates = \"spherical\"; x = [-91, -87]; y = [28, 31]; cell_size = 0.25;"
        "  nests = ( { name = \"bay\"; ratio = 3; x = [-89.5, -88.5]; y = [29.5, 30.5]; } ); };"
        "time = { start = \"2030-09-02\"; end = \"2030-09-04T02:00Z\"; };"
        "groups = { setup = [\"formula\"]; solve = [\"fwave\", \"storm\"]; output = [\"netcdf_out\"]; };"
        "formula = { bed = \"(y < 30 ? 25 : 8) * (y - 30) + sin(9 * x) * cos(13 * y)\"; };"
        "netcdf_out = { every = \"2 h\"; }; storm = { track = \"track.dat\"; from = \"2030-09-03\"; };"
        "boundary = { south = { type = \"tide\"; constituents = ( { name = \"M2\"; amplitude = 0.6; phase = 15; },"
        "  { name = \"K1\"; amplitude = 0.2; phase = 141; } ); }; };");
}

static const char *run(const char *out, const char *settings)
{
    return shoal(0, "run case.cfg --threads 1 --fresh --out %s %s", out, settings);
}

/* In the depth, over all the later run's frames of the root and the nest. */
static double departure(const char *later)
{
    double most = 0;
    for (int nest = 0; nest < 2; nest++) {
        const char *file = nest ? "fields_bay.nc" : "fields.nc";
        const values whole = read_variable(format("whole/%s", file), "h");
        const values part = read_variable(format("%s/%s", later, file), "h");
        for (size_t k = 0; k < part.count; k++) {
            most = fmax(most, fabs(part.at[k] - whole.at[whole.count - part.count + k]));
        }
    }
    return most;
}

Test(cycle, each_run_goes_on_from_the_last_as_the_unbroken_one_does)
{
    write_case();
    for (int solver = 0; solver < 2; solver++) {
        const char *own = solver ? ON_SUBGRID : "";
        run("whole", own);
        run("rising", format(FROM("whole", "02T04:00") "%s", own));
        assert_near(departure("rising"), 0, 0.05);
        run("calm", format(FROM("rising", "03T00:00") "%s", own));
        assert_near(departure("calm"), 0, 0.05);
        run("growing", format(FROM("calm", "03T04:00") STORMY "%s", own));
        assert_near(departure("growing"), 0, 0.05);
        assert_holds(run("ashore", format(FROM("growing", "03T22:00") STORMY "%s", own)), "the nest bay starts from");
        assert_near(departure("ashore"), 0, 0.05);
    }
}

Test(cycle, what_was_handed_over_survives_a_stop_and_a_forcing_that_is_dropped_is_told_of)
{
    write_case();
    run("first", "--set 'time.start=\"2030-09-03\"' --set 'time.end=\"2030-09-03T04:00Z\"'");
    run("whole", FROM("first", "03T04:00") STORMY "--set time.end=28800");
    assert_holds(run("open", FROM("first", "03T04:00") STORMY "--set time.end=60 --unset boundary.south"),
                 "was driven by boundary.south, which this run lacks");
    assert_holds(run("renamed", FROM("first", "03T04:00") STORMY "--set time.end=60 --set 'grid.nests.[0].name=cove'"),
                 "so it starts from its parent's");
    run("parts", FROM("first", "03T04:00") STORMY "--set time.end=7200 --set grid.tile=[16,7]");
    shell(0, "rm -r first");
    shoal(0, "resume parts --threads 1 --set time.end=28800");
    assert_same_results("whole", "parts");
}

/* A dike parts the sea from a polder. By the frame, a side has raised the sea by a metre, and a river has poured into
 * the polder. */
Test(cycle, flooded_land_stays_land_and_keeps_its_water)
{
    write_file("level.txt", "0 0\n600 1\n9000 1\n");
    write_file("case.cfg",
               "grid = { x = [0, 1000]; y = [0, 250]; cell_size = 50; }; time = { end = 1800; };"
               "groups = { setup = \"formula\"; solve = [\"fwave\", \"inflow\", \"friction\"];"
               "  output = [\"netcdf_out\", \"maxima\"]; stations = \"stations\"; };"
               "formula = { bed = \"x < 500 ? x / 100 - 4 : x < 600 || x > 950 || abs(y - 125) > 75 ? 3 : -1\"; };"
               "water = { fill = \"connected\"; }; friction = { manning = { land = 0.1; sea = 0.02; }; };"
               "boundary = { all = \"wall\"; west = { type = \"level\"; file = \"level.txt\"; }; };"
               "inflow = { rivers = { x = 775; y = 125; discharge = 10; }; }; maxima = { fields = \"flood_depth\"; };"
               "netcdf_out = { fields = [\"eta\", \"hu\", \"hv\", \"h\", \"bed\", \"manning\"]; };"
               "stations = { every = 1; min_depth = 1; points = { name = \"a\"; x = 375; y = 125; }; };");
    for (int solver = 0; solver < 2; solver++) {
        const char *own = solver ? ON_SUBGRID : "";
        run("first", own);
        run("next", format("--set 'groups.setup=[\"formula\",\"initial\"]' --set initial.file=first/fields.nc "
                           "--set time.end=1 %s",
                           own));
        enum { ROW = 40, SEA = ROW + 2, BEACH = ROW + 8, POLDER = ROW + 17 };
        const double *manning = read_variable("next/fields.nc", "manning").at;
        const double *flood = read_variable("next/maxima.nc", "flood_depth").at;
        assert_near(manning[SEA], 0.02, 1e-6);
        assert_near(manning[BEACH], 0.1, 1e-6);
        assert_near(manning[POLDER], 0.1, 1e-6);
        cr_assert(isnan(flood[SEA]));
        assert_near(flood[BEACH], 0.75, 0.25);
        assert_near(flood[POLDER], 18000.0 / (350 * 150), 0.03);
        assert_near(summary_number("next", "stations.0.moved_by"), 100, 1e-6);
    }
}

#define INLET                                                                                                          \
    "grid = { coordinates = \"spherical\"; x = [179, 181]; y = [0, 2]; cell_size = 0.5; }; formula = { bed = -20; };"  \
    "groups = { setup = [\"formula\"]; output = [\"netcdf_out\"]; }; netcdf_out = { every = \"2 h\"; };"

Test(cycle, a_tide_that_does_not_go_on_from_the_frame_is_told_of)
{
    write_file("case.cfg",
               INLET "time = { start = \"2030-09-02\"; end = \"4 h\"; }; boundary = { all = { type = "
                     "\"tide\"; ramp = 0; constituents = { name = \"M2\"; amplitude = 0.5; phase = 0; }; }; };");
    run("first", "");
    const char *said = run("other", FROM("first", "02T04:00") "--set initial.time=2030-09-02T02:00Z");
    assert_holds(said, "its water is out of step with boundary.");
    assert_holds(said, "out of phase with the frame that the run starts from, by 0.49 m"); /* 2 f A sin(29 degrees) */
    run("whole", FROM("first", "02T04:00"));
    cr_assert_null(strstr(run("turned", FROM("first", "02T04:00") "--set 'grid.x=[-181,-179]'"), "warning"));
    assert_near(read_frame("turned/fields.nc", "eta", -1).at[1], read_frame("whole/fields.nc", "eta", -1).at[1], 1e-6);
    run("imposed", "--set boundary.all.level=imposed");
    assert_holds(run("held", FROM("imposed", "02T04:00")), "held its level otherwise");
}

Test(cycle, a_record_without_dates_must_not_start_over)
{
    const char *later =
        "check case.cfg --set 'groups.setup=[\"formula\",\"initial\"]' --set initial.file=first/fields.nc";
    write_file("level.txt", "0 0\n10000 0.3\n20000 0.1\n30000 -0.2\n");
    write_file("case.cfg",
               INLET "time = { end = 7200; }; boundary = { west = { type = \"tide\"; file = \"level.txt\"; }; };");
    run("first", "");
    assert_holds(shoal(2, "%s", later), "set its `shift` to -7200");
    cr_assert_null(strstr(shoal(0, "%s --set boundary.west.shift=-7200", later), "out of phase"));
}
