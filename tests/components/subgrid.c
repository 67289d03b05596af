#include "support.h"

#include <stdio.h>

SUITE(subgrid);

#define FIELDS "out/fields.nc"
#define WALLS "boundary = { all = \"wall\"; };"
#define FRICTIONLESS "friction = { manning = 0; };"
#define ROUGH "sin(x / 7) * cos(y / 5) + 2 * sin(x / 61 + y / 47)"

static const char *run_with(int status, const char *text, const char *options)
{
    write_file("groups.cfg",
               "groups = { setup = [\"formula\"]; solve = [\"subgrid\", \"friction\"]; checkpoint = [];"
               "output = [\"netcdf_out\"]; }; netcdf_out = { fields = [\"eta\", \"h\", \"hu\", \"hv\", \"speed\"]; };");
    write_file("case.cfg", text);
    return shoal(status, "run groups.cfg case.cfg --out out --fresh --threads 1 %s", options);
}

static const char *run_case(const char *text)
{
    return run_with(0, text, "");
}

/* Of the cells that are not missing, in the last frame. */
static double mean_of_column(const char *name, size_t column)
{
    const values all = read_frame(FIELDS, name, -1);
    double sum = 0;
    double count = 0;
    for (size_t k = column; k < all.count; k += all.nx) {
        sum += isnan(all.at[k]) ? 0 : all.at[k];
        count += !isnan(all.at[k]);
    }
    return sum / count;
}

static void assert_volume_is_kept(double share)
{
    assert_near(summary_number("out", "volume.error") / summary_number("out", "volume.final"), 0, share);
    cr_assert_null(strstr(read_file("out/run.json"), "do not trust"));
}

Test(subgrid, a_lake_on_rough_ground_stays_exactly_at_rest_at_any_height)
{
    const double levels[] = {0.5, 3000.5};
    for (size_t k = 0; k < COUNT(levels); k++) {
        run_case(
            format("grid = { x = [0, 600]; y = [0, 400]; cell_size = 25; sleep = false;"
                   "nests = { name = \"n\"; ratio = 2; x = [200, 400]; y = [100, 300]; }; }; time = { end = 200; };"
                   "formula = { bed = \"%g + " ROUGH "\"; eta = \"%g\"; };" WALLS,
                   levels[k] - 0.5, levels[k]));
        const values eta = read_frame(FIELDS, "eta", -1);
        for (size_t at = 0; at < eta.count; at++) {
            cr_assert(isnan(eta.at[at]) || eta.at[at] == levels[k]);
        }
        assert_near(largest(read_frame(FIELDS, "speed", -1)), 0, 0);
        assert_near(largest(read_frame("out/fields_n.nc", "speed", -1)), 0, 0);
    }
}

/* Pits of two depths, a sixteenth of a cell each, in land over which the cells' means would be dry. */
Test(subgrid, holds_the_volume_of_the_relief_within_its_cells)
{
    run_case("grid = { x = [0, 240]; y = [0, 160]; cell_size = 80; }; time = { end = 1; };"
             "formula = { bed = \"abs(y - 30) < 10 && abs(x - 120) < 20 ? (x < 120 ? -1 : -3) : 2\"; };" WALLS);
    assert_near(summary_number("out", "volume.initial"), 400 * (1 + 3), 0.01);
}

/* Merian's period, over twenty of them. Frames that fit no step, and a second writer's, must feed no short waves. */
Test(subgrid, a_seiche_keeps_its_period_and_its_height_whatever_the_frames)
{
    const double end = 20 * 8000 / sqrt(G * 10);
    const char *basin =
        format("grid = { x = [0, 4000]; y = [0, 800]; cell_size = 100; }; time = { end = %.9g; };"
               "formula = { bed = -10; eta = \"0.01 * cos(pi * x / 4000) + 1e-4 * sin(x * y)\"; };" WALLS FRICTIONLESS,
               end);
    run_case(basin);
    assert_near(mean_of_column("eta", 0), 0.01, 3e-4);
    write_file("more.cfg", "groups = { output = [\"netcdf_out\", \"other\"]; }; netcdf_out = { every = 370; };"
                           "other = { component = \"netcdf_out\"; file = \"b.nc\"; fields = [\"eta\"]; x = [0, 100];"
                           "every = 37.1; };");
    run_with(0, basin, "more.cfg");
    assert_near(mean_of_column("eta", 0), 0.01, 6e-4);
    cr_assert_lt(largest(read_frame(FIELDS, "eta", -1)), 0.0102);
}

Test(subgrid, a_dam_break_has_stokers_plateau_and_bore)
{
    run_case("grid = { x = [0, 2000]; cell_size = 5; }; time = { end = 60; };"
             "formula = { bed = -1; eta = \"x < 1000 ? 9 : 0\"; };" WALLS FRICTIONLESS);
    const flow plateau = exact_riemann((flow){10, 0}, (flow){1, 0}, 5);
    const size_t front = (size_t)((1000 + 60 * plateau.h * plateau.u / (plateau.h - 1)) / 5);
    const values h = read_frame(FIELDS, "h", -1);
    assert_near(h.at[260], plateau.h, 0.02);
    cr_assert(h.at[front - 3] > 3.5 && h.at[front + 3] < 1.1);
}

#define BEACH                                                                                                          \
    "grid = { x = [0, 6000]; cell_size = 50; }; time = { end = 900; }; groups = { output = [\"maxima\"]; };"           \
    "formula = { bed = \"(x - 3500) / 150\"; eta = \"x < 3000 ? 3 * exp(-((x - 1000) / 700)^2) : 0\"; };" WALLS        \
        FRICTIONLESS

static double greatest_of(const char *name)
{
    const values all = read_variable("out/maxima.nc", name);
    double most = 0;
    for (size_t k = 0; k < all.count; k++) {
        most = fmax(most, all.at[k]);
    }
    return most;
}

/* The water runs up by R, and down by less. */
Test(subgrid, backwash_is_no_faster_than_its_fall_makes_it)
{
    write_file("hummocks.cfg", "grid = { y = [0, 4000]; cell_size = 100; }; subgrid = { pixels = 4; };"
                               "formula = { bed = \"(x - 3500) / 150 + 1.5 * sin(y / 300) * sin(x / 200)\"; };");
    run_with(0, BEACH, "hummocks.cfg");
    cr_assert_lt(greatest_of("speed_max"), sqrt(2 * 9.81 * 2 * greatest_of("eta_max")));
}

/* The film is a centimetre deep, and the wave a hundred times that. */
Test(subgrid, a_film_of_rain_does_not_hold_a_wave_back)
{
    run_case(BEACH);
    const double dry = read_variable("out/maxima.nc", "h_max").at[79];
    run_with(0, BEACH "inflow = { rain = ({ rate = \"200 mm/h\"; }); };",
             "--set 'groups.solve=[\"subgrid\", \"friction\", \"inflow\"]'");
    assert_near(read_variable("out/maxima.nc", "h_max").at[79], dry, 0.1 * dry);
}

/* A channel of 20 m along y = 130 + x tilt + bend sin(x / 111), with a river of 20 m3/s. Gives the discharge over that
 * by Manning's law at its depth. */
static double channel_over_manning(double tilt, double bend, const char *more, const char *options)
{
    const double slope = 5e-4;
    double sinuosity = 0;
    for (int k = 0; k < 100; k++) {
        sinuosity += hypot(1, tilt + bend / 111 * cos(2 * M_PI * k / 100)) / 100;
    }
    run_with(
        0,
        format("grid = { x = [0, 3000]; y = [0, %g]; cell_size = 60; %s }; time = { end = 12000; };"
               "subgrid = { pixels = 12; }; water = { sea_level = -100; }; friction = { manning = 0.03; };"
               "formula = { bed = \"-%g * x + 5 * (abs(y - 130 - %g * x - %g * sin(x / 111)) >"
               "10 * sqrt(1 + (%g + %g * cos(x / 111))^2))\"; };"
               "boundary = { all = \"wall\"; west = { type = \"discharge\"; discharge = 20; }; east = \"outflow\"; };",
               60 * ceil(5 + 50 * tilt), more, slope, tilt, bend, tilt, bend / 111),
        options);
    double depth = 0;
    for (size_t i = 8; i < 20; i++) {
        depth += (mean_of_column("eta", i) + slope * 60 * ((double)i + 0.5)) / 12;
    }
    assert_volume_is_kept(1e-5);
    return 20 / (20 * pow(depth, 5.0 / 3) * sqrt(slope / sinuosity) / 0.03);
}

Test(subgrid, a_channel_a_third_of_a_cell_wide_follows_mannings_law_out_of_the_grid)
{
    assert_near(channel_over_manning(0, 0, "", ""), 1, 0.03);
    assert_near(channel_over_manning(0.5, 0, "", ""), 1, 0.15);
    assert_near(channel_over_manning(0.2, 60, "", ""), 1, 0.15);
}

Test(subgrid, a_channel_loses_no_head_at_a_nests_rim)
{
    assert_near(
        channel_over_manning(0, 0, "nests = { name = \"n\"; ratio = 3; x = [1260, 1500]; y = [120, 180]; };", ""), 1,
        0.03);
}

/* The cell's mean n is 0.11. */
Test(subgrid, a_channel_has_the_roughness_of_its_own_pixels)
{
    FILE *file = fopen("n.asc", "w");
    cr_assert_not_null(file);
    fprintf(file, "ncols 600\nnrows 60\nxllcorner 0\nyllcorner 0\ncellsize 5\n");
    for (int k = 0; k < 600 * 60; k++) {
        fputs(k / 600 >= 32 && k / 600 < 36 ? "0.03\n" : "0.15\n", file);
    }
    fclose(file);
    assert_near(channel_over_manning(0, 0, "", "--set friction.manning=n.asc"), 1, 0.03);
}

/* At equilibrium the kinematic wave has q = rain x, at the depth of Manning's law. */
Test(subgrid, rain_runs_down_a_slope_as_a_sheet_far_above_the_datum)
{
    const double slopes[] = {0.002, 0.05};
    for (size_t k = 0; k < COUNT(slopes); k++) {
        run_with(0,
                 format("grid = { x = [0, 1000]; y = [0, 50]; cell_size = 25; }; time = { end = 15000; };"
                        "formula = { bed = \"2000 - %g * x\"; }; friction = { manning = 0.03; };"
                        "inflow = { rain = { rate = 2e-5; }; }; boundary = { all = \"wall\"; east = \"outflow\"; };",
                        slopes[k]),
                 "--set 'groups.solve=[\"subgrid\",\"inflow\",\"friction\"]'");
        const double q = 2e-5 * 762.5;
        assert_near(mean_of_column("hu", 30) / q, 1, 0.01);
        assert_near(mean_of_column("h", 30) / pow(q * 0.03 / sqrt(slopes[k]), 0.6), 1, 0.03);
        assert_volume_is_kept(1e-4);
    }
}

/* The ridge is a sixth of a cell wide. */
Test(subgrid, a_ridge_at_any_angle_holds_and_then_passes_a_weirs_discharge)
{
    const double angles[] = {0, 20, 40, 60};
    for (size_t k = 0; k < COUNT(angles); k++) {
        const double tilt = tan(angles[k] * M_PI / 180);
        const double length = 200 * hypot(1, tilt);
        const char *ground =
            format("grid = { x = [0, 700]; y = [0, 200]; cell_size = 25; }; subgrid = { pixels = 12; };"
                   "formula = { bed = \"abs(x - 207 - %g * y) < %g ? 3 : x < 207 + %g * y ? -2 : 0.1\"; };"
                   "friction = { manning = 0.01; }; time = { end = 3000; };",
                   tilt, 2.1 * length / 200, tilt);
        write_file("sea.txt", "0 0\n2400 2.6\n9000 2.6\n");
        run_case(
            format("%s boundary = { all = \"wall\"; west = { type = \"level\"; file = \"sea.txt\"; }; };", ground));
        assert_near(mean_of_column("h", 26), 0, 0);
        run_case(format("%s boundary = { all = \"wall\"; east = \"outflow\";"
                        "west = { type = \"discharge\"; discharge = %g; }; };",
                        ground, 1.705 * pow(0.4, 1.5) * length));
        assert_near(pow(0.4 / (mean_of_column("eta", 2) - 3), 1.5), 1, 0.1);
    }
}

Test(subgrid, a_polder_stays_dry_where_its_levee_crosses_a_nests_rim)
{
    static const char *const roots[] = {"subgrid", "fwave"};
    uint64_t seed = 5;
    for (int k = 0; k < 9; k++) {
        const double south = draw(&seed, 300, 700);
        const double north = draw(&seed, 300, 700);
        const char *ridge = format("abs(x - %g - %g * y) < 15 ? 3 : ", south, (north - south) / 600);
        run_with(
            0,
            format("grid = { x = [0, 1000]; y = [0, 600]; cell_size = 50; nests = { name = \"n\"; ratio = %d;"
                   "x = [350, 650]; y = [200, 400]; solve = [\"subgrid\", \"friction\"]; }; }; time = { end = 200; };"
                   "groups = { setup = [\"formula\", \"structures\"]; solve = [\"%s\", \"friction\"]; };"
                   "structures = { enabled = %s; levees = { x = [%g, %g]; y = [0, 600]; crest = 3; }; };"
                   "formula = { bed = \"%s0.3 * sin(x / 3) * cos(y / 4) - 1\"; eta = \"exp(-x / 100)\"; };"
                   "water = { fill = \"connected\"; sea = { x = 10; y = 300; }; };" WALLS,
                   2 + k / 3, roots[k % 3 == 1], k % 3 == 2 ? "false" : "true", south, north, k % 3 == 2 ? ridge : ""),
            "");
        cr_assert_gt(mean_of_column("h", 2), 0.9);
        assert_near(mean_of_column("h", 15), 0, 0);
    }
}

static air_values steady_wind(double x, double y, double time)
{
    (void)x, (void)y, (void)time;
    return (air_values){20, 0, 101300};
}

/* A steady wind tilts the surface by its stress over the weight of the mean depth. The lowest pixels are half as deep
 * again. */
Test(subgrid, the_wind_sets_up_the_mean_depth)
{
    write_weather("w.nc", (weather_form){{"x", "m", -1000, 6000, 3},
                                         {"y", "m", -1000, 2000, 3},
                                         {"time", "s", 0, 1e5, 2},
                                         {"u10", "v10", "msl"},
                                         steady_wind,
                                         .packed = false});
    run_with(0,
             "grid = { x = [0, 10000]; y = [0, 500]; cell_size = 250; }; time = { end = 60000; };"
             "formula = { bed = \"-4 + 2 * sin(2 * pi * y / 250)\"; }; friction = { manning = 0.15; };"
             "weather = { file = \"w.nc\"; ramp = 20000; }; air = { drag = 0.002; };" WALLS,
             "--set 'groups.solve=[\"subgrid\",\"weather\",\"friction\"]'");
    const double slope = (mean_of_column("eta", 30) - mean_of_column("eta", 9)) / (21 * 250);
    assert_near(slope / (1.15 * 0.002 * 400 / (1025 * G * 4)), 1, 0.03);
}

/* Along a channel on the sphere, the Coriolis force tilts the surface by f u / g. */
Test(subgrid, a_current_on_the_sphere_is_geostrophic)
{
    run_with(0,
             "grid = { coordinates = \"spherical\"; x = [0, 0.2]; y = [49.9, 50.1]; cell_size = 0.01; };"
             "time = { end = 20000; }; formula = { bed = -40; hu = \"20\"; eta = \"-0.6331 * (y - 50)\"; };"
             "boundary = { all = \"wall\"; west = \"periodic\"; east = \"periodic\"; };" FRICTIONLESS,
             "--set 'groups.solve=[\"subgrid\",\"coriolis\",\"friction\"]' --set netcdf_out.every=250");
    const values eta = read_variable(FIELDS, "eta");
    const size_t cells = 20 * eta.nx;
    double tilt = 0; /* the mean over the frames, since the start sets off a seiche */
    for (size_t at = 0; at < eta.count; at += cells) {
        tilt += (eta.at[at] - eta.at[at + 19 * eta.nx]) * (double)cells / (double)eta.count;
    }
    const double f = 2 * 7.292e-5 * sin(50 * M_PI / 180);
    assert_near(tilt / (f * 0.5 / G * 0.19 * 111195), 1, 0.02);
}

Test(subgrid, waves_leave_by_an_open_side_and_by_a_lakes_outflow)
{
    run_case("grid = { x = [0, 8000]; cell_size = 20; }; time = { end = 900; }; boundary = { east = \"outflow\"; };"
             "formula = { bed = -10; eta = \"0.1 * exp(-((x - 4000) / 400)^2)\"; };" FRICTIONLESS);
    const values eta = read_frame(FIELDS, "eta", -1);
    for (size_t k = 0; k < eta.count; k++) {
        assert_near(eta.at[k], 0, 0.02 * 0.05);
    }
}

/* The sea floor rises under a creek that is narrower than its cells, whose mean is land. */
Test(subgrid, an_uplift_lifts_the_water_in_a_creek)
{
    write_file("uplift.asc", "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 200\n0.5 0.5\n0.5 0.5\n");
    run_with(0,
             "grid = { x = [0, 400]; y = [0, 400]; cell_size = 100; }; time = { end = 50; };"
             "formula = { bed = \"abs(y - 150) < 13 ? -1 : 2\"; }; displacement = { file = \"uplift.asc\"; };" WALLS,
             "--set 'groups.setup=[\"formula\",\"displacement\"]'");
    assert_near(mean_of_column("eta", 1), 0.5, 1e-6);
    assert_near(summary_number("out", "volume.final"), 400 * 25, 1);
}

Test(subgrid, a_parents_map_keeps_a_polder_dry_under_its_nest)
{
    run_case("grid = { x = [0, 800]; y = [0, 400]; cell_size = 40;"
             "nests = { name = \"n\"; ratio = 2; x = [320, 560]; y = [120, 280]; }; }; time = { end = 20; };"
             "groups = { setup = [\"formula\", \"structures\"]; output = [\"maxima\"]; };"
             "structures = { levees = { x = [403, 443]; y = [0, 400]; crest = 3; }; };"
             "formula = { bed = \"x < 390 ? -2 : 1 - x / 1000\"; eta = \"x < 400 ? 2 : 0\"; };" WALLS);
    const values level = read_variable("out/maxima_fine.nc", "eta_max");
    for (size_t k = 0; k < level.count; k++) {
        const size_t row = k / level.nx;
        const double behind = 5 * ((double)(k % level.nx) + 0.5) - 403 - 0.5 * ((double)row + 0.5);
        cr_assert(behind < 5 || isnan(level.at[k]), "pixel %zu", k);
    }
    cr_assert_gt(largest(level), 1.9);
}

Test(subgrid, a_creek_joins_a_river_that_clips_a_corner_of_its_cell)
{
    run_case("grid = { x = [0, 600]; y = [0, 600]; cell_size = 100; }; time = { end = 1; }; subgrid = { pixels = 20; };"
             "formula = { bed = \"x + y > 680 ? -3 : abs(y - 220) < 10 && x > 50 ? -1 : 1\"; };"
             "water = { fill = \"connected\"; };" WALLS);
    assert_near(read_frame(FIELDS, "h", -1).at[2 * 6 + 1], 0.2, 1e-6);
}

Test(subgrid, tells_what_it_cannot_do)
{
    const char *grid = "time = { end = 1; }; formula = { bed = -1; eta = \"x / 1e4\"; };"
                       "grid = { x = [0, 400]; y = [0, 400]; cell_size = 20;";
    const char *nest = "{ name = \"n\"; ratio = 2; x = [100, 200]; y = [100, 200];";
    assert_holds(run_with(2, format("%s nests = %s solve = [\"fwave\"]; }; };", grid, nest), ""),
                 "cannot have another solver");
    assert_holds(run_with(2,
                          format("%s nests = (%s }, { name = \"m\"; ratio = 2; x = [200, 300]; y = [100, 200]; }); };",
                                 grid, nest),
                          ""),
                 "the nests n and m touch");
    assert_holds(run_with(2, format("%s };", grid), "--set 'groups.solve=[\"subgrid\",\"dispersion\"]'"),
                 "cannot be followed by dispersion");
    write_file("bed.asc", "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 200\n-1 -2\n-3 -4\n");
    assert_holds(run_with(0, format("%s }; bathymetry = { files = \"bed.asc\"; };", grid),
                          "--unset formula.bed --set 'groups.setup=[\"bathymetry\",\"formula\"]'"),
                 "the relief is no finer than the cells");
}
