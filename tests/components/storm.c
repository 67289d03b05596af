/* The vortex, against Holland's (1980) formulas and its own track; and its shelter, blend and rain. */
#include "support.h"

SUITE(storm);

static const double KNOT = 1852.0 / 3600;
static const double RADIANS = M_PI / 180;
static const double DEGREE = 6371000 * M_PI / 180;
enum { MIDDLE = 100 };

/* Of 100 knots, 950 hPa and 20 nautical miles, with the centre on the cell MIDDLE at the start. */
static shoal_rig *storm_at(int latitude, const char *next, const char *radii, const char *options)
{
    write_file("track.dat", format("AL, 01, 2030090100, , BEST, 0, %d%c, 600W, 100, 950, HU, %s, 1010, 200, 20\n"
                                   "AL, 01, 2030090106, , BEST, 0, %s, 100, 950, HU, %s, 1010, 200, 20\n",
                                   10 * abs(latitude), latitude < 0 ? 'S' : 'N', radii, next, radii));
    shoal_rig *rig =
        rig_of("storm", format("grid = { coordinates = \"spherical\"; x = [-65.025, -54.975]; y = [%g, %g];"
                               "  cell_size = 0.05; radius = 6371000; };"
                               "time = { start = \"2030-09-01\"; end = \"6 h\"; };"
                               "storm = { track = \"track.dat\"; %s };",
                               latitude - 5.025, latitude + 5.025, options));
    shoal_rig_fill(rig, "bed", -20);
    call(rig, "setup", 0);
    return rig;
}

#define NO_RADII "0, , 0, 0, 0, 0"

static double speed_at(shoal_rig *rig, int east, int north)
{
    return hypot(shoal_rig_view(rig, "wind_u", MIDDLE + east, MIDDLE + north),
                 shoal_rig_view(rig, "wind_v", MIDDLE + east, MIDDLE + north));
}

Test(storm, a_standing_one_has_hollands_profiles_and_turns_inward)
{
    for (int isa = 0; use_isa(isa); isa++) {
        shoal_rig *rig = storm_at(20, "200N, 600W", NO_RADII, "ramp = 0; vortex = \"holland\";");
        const double aloft = 100 * KNOT / 0.9;
        const double shape = 1.15 * M_E * aloft * aloft / 6300;
        for (int north = 1; north < 90; north += 4) {
            const double r = 0.05 * north * DEGREE;
            const double x = pow(20 * 1852 / r, shape);
            const double spin = r * 7.2921e-5 * sin(20 * RADIANS);
            const double wind = 0.9 * 0.8928 * (sqrt(aloft * aloft * x * exp(1 - x) + spin * spin) - spin);
            assert_near(shoal_rig_view(rig, "pressure", MIDDLE, MIDDLE + north), 95000 + 6300 * exp(-x), 0.5);
            assert_near(shoal_rig_view(rig, "wind_u", MIDDLE, MIDDLE + north), -wind * cos(22.6 * RADIANS), 0.01);
            assert_near(shoal_rig_view(rig, "wind_v", MIDDLE, MIDDLE + north), -wind * sin(22.6 * RADIANS), 0.01);
        }
        shoal_rig_close(rig);
    }
}

/* Floats are 1.5e-5 degrees apart there, and the cells 1e-6. */
Test(storm, fine_cells_far_from_the_origin_have_the_winds_direction)
{
    write_file("track.dat", "AL, 01, 2030090100, , BEST, 0, 600N, 1799W, 100, 950, HU\n"
                            "AL, 01, 2030090106, , BEST, 0, 600N, 1799W, 100, 950, HU\n");
    shoal_rig *rig =
        rig_of("storm", "grid = { coordinates = \"spherical\"; x = [180.0999, 180.1001];"
                        "  y = [60.2, 60.200004]; cell_size = 1e-6; };"
                        "time = { start = \"2030-09-01\"; end = \"6 h\"; };"
                        "storm = { track = \"track.dat\"; ramp = 0; inflow_angle = 0; vortex = \"holland\"; };");
    shoal_rig_fill(rig, "bed", -20);
    call(rig, "setup", 0);
    for (int i = 0; i < 200; i++) {
        const double slant = (i - 99.5) * 1e-6 * cos(60 * RADIANS) * RADIANS / sin(0.2000005 * RADIANS);
        assert_near(-shoal_rig_view(rig, "wind_v", i, 0) / shoal_rig_view(rig, "wind_u", i, 0) / slant, 1, 1e-5);
    }
    shoal_rig_close(rig);
}

/* The radius of maximum wind is 7 cells east or west. */
Test(storm, a_moving_one_has_the_tracks_wind_on_its_right_in_the_north_and_its_left_in_the_south)
{
    for (int sign = -1; sign <= 1; sign += 2) {
        shoal_rig *rig = storm_at(20 * sign, sign > 0 ? "212N, 600W" : "188S, 600W", NO_RADII,
                                  "ramp = 0; inflow_angle = 0; ten_minute = 1; vortex = \"holland\";");
        const double forward = 1.2 * DEGREE / (6 * 3600);
        assert_near(speed_at(rig, 7 * sign, 0) / (100 * KNOT), 1, 0.02);
        assert_near(speed_at(rig, -7 * sign, 0) / (100 * KNOT - 2 * forward), 1, 0.02);
        shoal_rig_close(rig);
    }
}

Test(storm, the_asymmetric_vortex_has_each_quadrants_wind_at_its_radius)
{
    static const int cells[][2] = {{40, 40}, {30, -30}, {-15, -15}, {-25, 25}};
    const char *radii = "34, NEQ";
    for (size_t k = 0; k < COUNT(cells); k++) {
        radii = format("%s, %.0f", radii, 0.05 * abs(cells[k][0]) * M_SQRT2 * DEGREE / 1852);
    }
    shoal_rig *rig = storm_at(3, "30N, 600W", radii, "ramp = 0; vortex = \"asymmetric\"; ten_minute = 1;");
    for (size_t k = 0; k < COUNT(cells); k++) {
        assert_near(speed_at(rig, cells[k][0], cells[k][1]) / KNOT, 34, 0.5);
    }
    shoal_rig_close(rig);
}

Test(storm, it_ramps_up_after_from_and_fades_after_the_track)
{
    static const double shares[] = {0, 0.5, 1, 1, 1, 1, 0.5, 0};
    shoal_rig *rig =
        storm_at(20, "200N, 600W", NO_RADII, "from = \"2030-09-01T01:00Z\"; ramp = \"2 h\"; fade = \"2 h\";");
    for (size_t hour = 0; hour < COUNT(shares); hour++) {
        call(rig, "solve", 3600);
        assert_near(shoal_rig_view(rig, "pressure", MIDDLE, MIDDLE), 101300 - 6300 * shares[hour], 0.1);
    }
    shoal_rig_close(rig);
}

Test(storm, the_water_gains_the_stress_and_the_pressures_force_unless_it_is_thin)
{
    enum { J = MIDDLE + 20 };
    shoal_rig *rig = storm_at(20, "200N, 600W", NO_RADII, "ramp = 0;");
    shoal_rig_set(rig, "bed", MIDDLE + 1, J, -0.02);
    shoal_rig_set(rig, "bed", MIDDLE + 2, J, 3);
    call(rig, "solve", 10);
    const double speed = speed_at(rig, 0, 20);
    const double pull = 1.15 * fmin(0.75 + 0.067 * speed, 2.5) * 1e-3 * speed;
    const double slope =
        (shoal_rig_view(rig, "pressure", MIDDLE, J + 1) - shoal_rig_view(rig, "pressure", MIDDLE, J - 1)) /
        (0.1 * DEGREE);
    assert_near(shoal_rig_get(rig, "hu", MIDDLE, J), 10 * pull * shoal_rig_view(rig, "wind_u", MIDDLE, J) / 1025, 1e-6);
    assert_near(shoal_rig_get(rig, "hv", MIDDLE, J),
                10 * (pull * shoal_rig_view(rig, "wind_v", MIDDLE, J) - 20 * slope) / 1025, 2e-5);
    assert_near(shoal_rig_get(rig, "hu", MIDDLE + 1, J) / shoal_rig_get(rig, "hu", MIDDLE, J), 0, 0.01);
    assert_near(shoal_rig_get(rig, "hu", MIDDLE + 2, J), 0, 0);
    shoal_rig_close(rig);
}

/* ---- The default vortex ---- */

/* Near the equator, where the rotation hardly counts. Each line of `fix` ends an ATCF line, from
 * the wind on. The storm moves north by so many tenths of a degree in 6 hours. */
static shoal_rig *isotach_storm(const char *const *fix, int north, const char *settings)
{
    const char *track = "";
    for (int hour = 0; hour <= 6; hour += 6) {
        for (const char *const *line = fix; *line; line++) {
            track =
                format("%sAL, 01, 203009010%d, , BEST, 0, %dN, 600W, %s\n", track, hour, 30 + north * hour / 6, *line);
        }
    }
    write_file("track.dat", track);
    shoal_rig *rig =
        rig_of("storm", format("grid = { coordinates = \"spherical\"; x = [-63.35, -56.65]; y = [-0.35, 6.35];"
                               "  cells = [201, 201]; radius = %.1f; };"
                               "time = { start = \"2030-09-01\"; end = \"6 h\"; };"
                               "storm = { track = \"track.dat\"; ramp = 0; ten_minute = 1; }; %s",
                               1852 * 60 / RADIANS, settings));
    return rig;
}

/* Cells are two nautical miles wide. */
static double knots_in(shoal_rig *rig, int quadrant, double miles)
{
    const int cells = (int)round(miles / 2 / M_SQRT2);
    return speed_at(rig, quadrant < 2 ? cells : -cells, quadrant % 3 == 0 ? cells : -cells) / KNOT;
}

static double highest_knots(shoal_rig *rig)
{
    double most = 0;
    for (int k = 0; k < 101 * 101; k++) {
        most = fmax(most, speed_at(rig, k % 101 - 50, k / 101 - 50) / KNOT);
    }
    return most;
}

static shoal_rig *at_sea(shoal_rig *rig)
{
    shoal_rig_fill(rig, "bed", -20);
    call(rig, "setup", 0);
    return rig;
}

/* These radii lie on the cells' diagonals. */
Test(storm, the_default_meets_the_highest_wind_and_every_isotach)
{
    static const double radii[][5] = {{34, 198, 170, 99, 141}, {50, 99, 85, 57, 71}, {64, 57, 48, 34, 0}};
    for (int isa = 0; use_isa(isa); isa++) {
        const char *lines[4] = {0};
        for (int k = 0; k < 3; k++) {
            const double *r = radii[k];
            lines[k] = format("105, 950, HU, %g, NEQ, %g, %g, %g, %g, 1010, 200, 20", r[0], r[1], r[2], r[3], r[4]);
        }
        shoal_rig *rig = at_sea(isotach_storm(lines, 12, ""));
        assert_near(highest_knots(rig), 105, 0.5);
        for (int k = 0; k < 11; k++) {
            assert_near(knots_in(rig, k % 4, radii[k / 4][1 + k % 4]), radii[k / 4][0], 0.5);
        }
        for (int miles = 0; miles < 100; miles += 2) {
            cr_assert_lt(knots_in(rig, 3, miles), 64);
        }
        assert_near(shoal_rig_view(rig, "pressure", MIDDLE, MIDDLE), 95000, 0.1);
        shoal_rig_close(rig);
    }
}

Test(storm, without_radii_the_default_has_the_highest_wind_and_falls_as_hollands)
{
    shoal_rig *rig =
        at_sea(isotach_storm((const char *[]){"100, 950, HU, 0, , 0, 0, 0, 0, 1010, 200, 20", NULL}, 0, ""));
    const double aloft = 100 * KNOT / 0.9;
    const double shape = 1.15 * M_E * aloft * aloft / 6300;
    assert_near(highest_knots(rig), 100, 0.5);
    for (int cells = 5; cells < 60; cells += 3) {
        const double x = pow(20.0 / (2 * cells), shape);
        assert_near(speed_at(rig, 0, cells) / KNOT, 100 * sqrt(x * exp(1 - x)), 1.5);
    }
    assert_holds(shoal_rig_messages(rig), "falls off as Holland's does");
    shoal_rig_close(rig);
}

Test(storm, radii_that_contradict_each_other_are_mended_and_said)
{
    shoal_rig *rig = at_sea(isotach_storm((const char *[]){"60, 980, TS, 34, NEQ, 141, 40, 141, 141, 1010, 200, 40",
                                                           "60, 980, TS, 50, NEQ, 85, 85, 28, 85, 1010, 200, 40",
                                                           "60, 980, TS, 64, NEQ, 20, 0, 0, 0, 1010, 200, 40", NULL},
                                          0, ""));
    assert_holds(shoal_rig_messages(rig), "above its highest wind");
    assert_holds(shoal_rig_messages(rig), "a slower wind end nearer");
    assert_holds(shoal_rig_messages(rig), "within its radius of maximum wind");
    assert_near(highest_knots(rig), 60, 0.5);
    assert_near(knots_in(rig, 1, 85), 50, 0.5);
    assert_near(knots_in(rig, 2, 28), 50, 1);
    assert_near(knots_in(rig, 2, 141), 34, 0.5);
    shoal_rig_close(rig);
}

/* ---- Shelter, weather and rain ---- */

static const char *const HURRICANE[] = {"100, 950, HU, 34, NEQ, 80, 80, 80, 80, 1010, 200, 20", NULL};

/* Simiu and Scanlan's ratio, over a sea of 3 mm. */
static double sheltered(double length)
{
    return pow(length / 0.003, 0.0706) * log(10 / length) / log(10 / 0.003);
}

static double coast_in_the_north(double x, double y)
{
    (void)x;
    return y > 3.01 ? 5 : -20;
}

/* The wind is from the north on the storm's west, and from the south on its east. */
Test(storm, land_shelters_the_wind_that_has_crossed_it_until_it_drowns)
{
    shoal_rig *open = at_sea(isotach_storm(HURRICANE, 0, ""));
    const double unsheltered[] = {speed_at(open, -20, 0), speed_at(open, -20, -5), speed_at(open, 20, 0),
                                  speed_at(open, 0, 20)};
    shoal_rig_close(open);
    shoal_rig *rig = isotach_storm(HURRICANE, 0, "air = { land_roughness = 0.3; };");
    shoal_rig_shape(rig, "bed", coast_in_the_north);
    call(rig, "setup", 0);
    const double offshore = speed_at(rig, -20, 0) / unsheltered[0];
    cr_assert(offshore > sheltered(0.2) && offshore < sheltered(0.1), "%g", offshore); /* about half of it is land */
    assert_near(speed_at(rig, -20, -5) / unsheltered[1], 1, 0);
    assert_near(speed_at(rig, 20, 0) / unsheltered[2], 1, 0);
    assert_near(speed_at(rig, 0, 20) / unsheltered[3], sheltered(0.303), 1e-4);
    shoal_rig_set(rig, "eta", MIDDLE, MIDDLE + 20, 11);
    const double speed = speed_at(rig, 0, 20);
    assert_near(speed / unsheltered[3], sheltered(0.103), 1e-4);
    call(rig, "solve", 10);
    assert_near(shoal_rig_get(rig, "hu", MIDDLE, MIDDLE + 20),
                10 * 1.15e-3 * fmin(0.75 + 0.067 * speed, 2.5) * speed *
                    shoal_rig_view(rig, "wind_u", MIDDLE, MIDDLE + 20) / 1025,
                1e-6);
    shoal_rig_close(rig);
}

static air_values trade_wind(double x, double y, double hours)
{
    (void)y, (void)hours;
    return (air_values){-12, 3, 101800 + 100 * (x + 60)};
}

Test(storm, weather_with_no_wind_or_no_pressure_leaves_the_storms_alone)
{
    static const char *const fields[] = {"wind_u", "pressure"};
    static const double weathers[] = {-12, 101800};
    for (int lacking = 0; lacking < 2; lacking++) {
        shoal_rig *alone = at_sea(isotach_storm(HURRICANE, 0, ""));
        const double own = shoal_rig_view(alone, fields[lacking], MIDDLE, MIDDLE + 85);
        shoal_rig_close(alone);
        write_weather("w.nc", (weather_form){{"lon", "degrees_east", -65, 1, 11},
                                             {"lat", "degrees_north", -2, 1, 11},
                                             {"time", "hours since 2030-09-01", 0, 6, 2},
                                             {lacking ? "u10" : NULL, lacking ? "v10" : NULL, lacking ? NULL : "msl"},
                                             .air = trade_wind});
        shoal_rig *rig = at_sea(isotach_storm(HURRICANE, 0, "weather = { file = \"w.nc\"; };"));
        call(rig, "solve", 1);
        assert_near(shoal_rig_view(rig, fields[lacking], MIDDLE, MIDDLE + 85), own, 0);
        assert_near(shoal_rig_view(rig, fields[!lacking], MIDDLE, MIDDLE + 85), weathers[!lacking], 0.01);
        shoal_rig_close(rig);
    }
}

/* The gales end at 80 miles. */
Test(storm, it_is_blended_into_the_weather_and_one_stress_acts)
{
    shoal_rig *alone = at_sea(isotach_storm(HURRICANE, 0, ""));
    const double core = shoal_rig_view(alone, "wind_u", MIDDLE, MIDDLE + 30);
    const double between = shoal_rig_view(alone, "wind_u", MIDDLE, MIDDLE + 60);
    shoal_rig_close(alone);
    write_weather("w.nc", (weather_form){{"lon", "degrees_east", -65, 1, 11},
                                         {"lat", "degrees_north", -2, 1, 11},
                                         {"time", "hours since 2030-09-01", 0, 6, 2},
                                         {"u10", "v10", "msl"},
                                         .air = trade_wind});
    shoal_rig *rig = at_sea(isotach_storm(HURRICANE, 0, "weather = { file = \"w.nc\"; };"));
    call(rig, "solve", 1);
    assert_near(shoal_rig_view(rig, "wind_u", MIDDLE, MIDDLE + 30), core, 1e-4);
    assert_near(shoal_rig_view(rig, "wind_u", MIDDLE, MIDDLE + 60), (between - 12) / 2, 0.05);
    assert_near(shoal_rig_view(rig, "wind_u", MIDDLE, MIDDLE + 85), -12, 1e-4);
    assert_near(shoal_rig_view(rig, "pressure", MIDDLE, MIDDLE), 95000, 0.1);
    assert_near(shoal_rig_view(rig, "pressure", MIDDLE, MIDDLE + 85), 101800, 0.1);
    shoal_rig_close(rig);

    for (int order = 0; order < 2; order++) {
        write_file(
            "case.cfg",
            format("grid = { coordinates = \"spherical\"; x = [-60.05, -59.95]; y = [3, 6]; cells = [3, 90]; };"
                   "time = { start = \"2030-09-01\"; end = 1; }; formula = { bed = -20; };"
                   "groups = { setup = \"formula\"; solve = [\"fwave\", %s]; output = \"netcdf_out\"; };"
                   "storm = { track = \"track.dat\"; ramp = 0; }; weather = { file = \"w.nc\"; };"
                   "friction = { enabled = false; }; coriolis = { enabled = false; }; boundary = { all = \"wall\"; };"
                   "netcdf_out = { fields = [\"hv\", \"wind_u\", \"wind_v\", \"pressure\"]; };",
                   order ? "\"storm\", \"weather\"" : "\"weather\", \"storm\""));
        shoal(0, "run case.cfg --out out --fresh");
        const double *u = read_variable("out/fields.nc", "wind_u").at + 270;
        const double *v = read_variable("out/fields.nc", "wind_v").at + 270;
        const double *pressure = read_variable("out/fields.nc", "pressure").at + 270;
        const double *hv = read_variable("out/fields.nc", "hv").at + 270;
        for (int at = 3 * 25 + 1; at < 3 * 88; at += 3) {
            const double speed = hypot(u[at], v[at]);
            const double slope = (pressure[at + 3] - pressure[at - 3]) / (DEGREE / 15);
            assert_near(hv[at], (1.15e-3 * fmin(0.75 + 0.067 * speed, 2.5) * speed * v[at] - 20 * slope) / 1025, 2e-6);
        }
    }
}

/* Tuleya, DeMaria and Kuligowski's rates for 101 knots: 10.78 and 12.8 inches a day, 25.5 km and 102 km. */
Test(storm, its_rain_is_that_of_r_cliper)
{
    write_file("track.dat", "AL, 01, 2030090100, , BEST, 0, 30N, 600W, 101, 950, HU\n"
                            "AL, 01, 2030090106, , BEST, 0, 30N, 600W, 101, 950, HU\n");
    write_file("case.cfg",
               "grid = { coordinates = \"spherical\"; x = [-60.15, -59.85]; y = [2.95, 8.95]; cell_size = 0.1;"
               "  radius = 6371000; };"
               "time = { start = \"2030-09-01\"; end = \"2 h\"; }; formula = { bed = 5; };"
               "groups = { setup = \"formula\"; solve = [\"fwave\", \"storm\", \"storm_rain\"];"
               "  output = \"netcdf_out\"; }; boundary = { all = \"wall\"; };"
               "storm = { track = \"track.dat\"; ramp = 0; }; netcdf_out = { fields = \"rain_depth\"; };");
    shoal(0, "run case.cfg --out out");
    const double *fallen = read_variable("out/fields.nc", "rain_depth").at + 180;
    for (int j = 0; j < 60; j++) {
        const double km = 0.1 * j * DEGREE / 1000;
        const double inches = km < 25.5 ? 10.78 + 2.02 * km / 25.5 : 12.8 * exp((25.5 - km) / 102);
        assert_near(fallen[3 * j + 1], km > 600 ? 0 : 0.0254 * inches / 12, km < 500 ? 1e-5 : 3e-4);
    }
    assert_near(summary_number("out", "volume.final") / summary_number("out", "volume.rain"), 1, 1e-4);
}
