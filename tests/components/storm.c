/* The vortex, against Holland's (1980) formulas. */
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
        shoal_rig *rig = storm_at(20, "200N, 600W", NO_RADII, "ramp = 0;");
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

/* The radius of maximum wind is 7 cells east or west. */
Test(storm, a_moving_one_has_the_tracks_wind_on_its_right_in_the_north_and_its_left_in_the_south)
{
    for (int sign = -1; sign <= 1; sign += 2) {
        shoal_rig *rig = storm_at(20 * sign, sign > 0 ? "212N, 600W" : "188S, 600W", NO_RADII,
                                  "ramp = 0; inflow_angle = 0; ten_minute = 1;");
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
    const double pull = 1.15 * (0.75 + 0.067 * speed) * 1e-3 * speed;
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
