/* A storm, gridded weather, a tide and inflow at once, on nests. */
#include "support.h"

SUITE(storms);

static air_values front(double x, double y, double hours)
{
    return (air_values){5 * sin(x + hours), 3 * cos(y), 101300 + 200 * sin(3 * x - hours)};
}

static void write_case(void)
{
    write_file("track.dat", "AL, 01, 2030090100, , BEST, 0, 200N, 600W, 90, 960, HU\n"
                            "AL, 01, 2030090106, , BEST, 0, 215N, 605W, 110, 945, HU\n");
    write_file("flow.csv", "date,discharge\n2030-09-01T00:00Z,0\n2030-09-01T06:00Z,9000\n");
    write_weather("w.nc", (weather_form){{"lon", "degrees_east", 297, 0.5, 12},
                                         {"lat", "degrees_north", 24, -0.5, 12},
                                         {"time", "hours since 2030-09-01", 0, 1, 7},
                                         {"u10", "v10", "msl"},
                                         front,
                                         .packed = true});
    write_file("case.cfg",
               "grid = { coordinates = \"spherical\"; x = [-61.5, -59]; y = [20, 23]; cell_size = 0.05;"
               "  nests = { name = \"bay\"; ratio = 3; x = [-60.5, -60]; y = [21.1, 21.6]; }; };"
               "time = { start = \"2030-09-01\"; end = \"2030-09-01T06:00Z\"; };"
               "groups = { setup = [\"formula\"]; stations = [\"stations\"]; output = [\"maxima\", \"netcdf_out\"];"
               "  solve = [\"fwave\", \"storm\", \"weather\", \"inflow\", \"coriolis\", \"friction\"]; };"
               "formula = { bed = \"30 * (y - 21.5) + sin(9 * x)\"; };"
               "storm = { track = \"track.dat\"; from = \"1 h\"; ramp = \"1 h\"; }; weather = { file = \"w.nc\"; };"
               "inflow = { rivers = { x = -60.2; y = 21.52; file = \"flow.csv\"; };"
               "  rain = { x = [-60.8, -60.33]; y = [21.3, 21.7]; rate = \"40 mm/h\"; }; };"
               "boundary = { south = { type = \"tide\"; ramp = \"2 h\";"
               "  constituents = { name = \"M2\"; amplitude = [0.5, 0.8]; phase = 30; }; }; };"
               "netcdf_out = { every = \"1 h\"; fields = [\"eta\", \"wind_u\", \"wind_v\", \"pressure\"]; };"
               "maxima = { fields = [\"eta_max\", \"wind_max\"]; };"
               "stations = { every = \"30 min\"; points = { name = \"a\"; x = -60.2; y = 21.3; }; };");
}

Test(storms, threads_tiles_and_sleeping_change_no_bit)
{
    write_case();
    shoal(0, "run case.cfg --out plain --threads 1 --set grid.tile=200 --set grid.sleep=false");
    shoal(0, "run case.cfg --out divided --threads 3 --set 'grid.tile=[9,7]'");
    assert_same_results("plain", "divided");
    assert_near(summary_number("plain", "volume.error") / summary_number("plain", "volume.initial"), 0, 1e-6);
}

Test(storms, resuming_needs_only_the_weather)
{
    write_case();
    shoal(0, "run case.cfg --out whole");
    shoal(0, "run case.cfg --out broken --set time.end=2030-09-01T03:00Z");
    shell(0, "rm track.dat flow.csv && mv w.nc kept");
    assert_holds(shoal(2, "resume broken --set 'time.end=6 h'"), "w.nc");
    shell(0, "mv kept w.nc");
    shoal(0, "resume broken --set 'time.end=6 h'");
    assert_same_results("whole", "broken");
}

Test(storms, results_carry_dates_the_wind_and_the_track)
{
    write_case();
    shoal(0, "run case.cfg --out out");
    assert_holds(read_attribute("out/fields.nc", "time", "units"), "seconds since 2030-09-01");
    assert_holds(read_file("out/stations/a.csv"), ",date\n");
    assert_holds(read_file("out/stations/a.csv"), ",2030-09-01T05:30:00Z\n");
    assert_near(largest(read_variable("out/maxima.nc", "wind_max")), 0.8928 * 110 * 1852 / 3600, 7);
    shoal(0, "report out");
    assert_holds(read_file("out/report.html"), "AL012030");
}

/* The sea covers half of the grid. */
Test(storms, dry_tiles_sleep_under_the_storm)
{
    write_case();
    shoal(0, "run case.cfg --out out --set grid.tile=5 --unset grid.nests --set inflow.enabled=false");
    assert_near(summary_number("out", "cell_updates") / summary_number("out", "steps") / 3000, 0.6, 0.1);
}

Test(storms, inflow_enters_the_volume_balance)
{
    write_file("case.cfg",
               "grid = { x = [0, 2000]; y = [0, 1000]; cell_size = 50; }; time = { end = \"1 h\"; };"
               "groups = { setup = [\"formula\"]; solve = [\"fwave\", \"inflow\", \"friction\"]; };"
               "formula = { bed = \"(x - 1000) / 200\"; }; boundary = { all = \"wall\"; };"
               "inflow = { rivers = { x = 1800; y = 500; discharge = 20; }; rain = { rate = \"50 mm/h\"; }; };");
    shoal(0, "run case.cfg --out out");
    assert_near((summary_number("out", "volume.final") - summary_number("out", "volume.initial")) / 172000, 1, 2e-3);
    assert_near(summary_number("out", "volume.error"), 0, 5);
}
