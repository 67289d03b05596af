#include "support.h"

SUITE(coriolis);

#define SPHERE "grid = { coordinates = \"spherical\"; x = [0, 30]; y = [-45, 45]; cell_size = 30; };"
#define PLANE "grid = { x = [0, 1]; y = [0, 1]; cell_size = 1; };"

static const double INERTIAL_PERIOD = 2 * M_PI / 7.292115e-5; /* at 30 degrees */

static shoal_rig *eastward(const char *settings)
{
    shoal_rig *rig = rig_of("coriolis", settings);
    shoal_rig_fill(rig, "bed", -1);
    shoal_rig_fill(rig, "hu", 1);
    return rig;
}

Test(coriolis, turns_right_in_the_north_and_left_in_the_south)
{
    shoal_rig *rig = eastward(SPHERE);
    call(rig, "solve", INERTIAL_PERIOD / 4);
    for (int j = 0; j < 3; j++) {
        assert_near(shoal_rig_get(rig, "hu", 0, j), j == 1, 1e-6);
        assert_near(shoal_rig_get(rig, "hv", 0, j), 1 - j, 1e-6);
    }
    shoal_rig_close(rig);
}

/* Unbiased rounding adds up to about 1e-5 here. A cosine rounded to a float would lose 2e-4. */
Test(coriolis, many_short_steps_close_the_circle)
{
    shoal_rig *rig = eastward(PLANE "coriolis = { latitude = 30; };");
    for (int k = 0; k < 20000; k++) {
        call(rig, "solve", INERTIAL_PERIOD / 20000);
    }
    assert_near(shoal_rig_get(rig, "hu", 0, 0), 1, 4e-5);
    assert_near(shoal_rig_get(rig, "hv", 0, 0), 0, 4e-5);
    shoal_rig_close(rig);
}

/* f and the step are each rounded by up to 6e-8, which over 100 periods is 8e-5 radians. */
Test(coriolis, a_hundred_periods_keep_the_speed_and_the_phase_at_any_step)
{
    for (int steps = 10; steps <= 1000; steps *= 10) {
        shoal_rig *rig = eastward(PLANE "coriolis = { latitude = 30; };");
        for (int k = 0; k < 100 * steps; k++) {
            call(rig, "solve", INERTIAL_PERIOD / steps);
        }
        assert_near(shoal_rig_get(rig, "hu", 0, 0), 1, 5e-5);
        assert_near(shoal_rig_get(rig, "hv", 0, 0), 0, 1e-4);
        shoal_rig_close(rig);
    }
}

Test(coriolis, only_a_plane_takes_a_latitude_and_it_must)
{
    assert_holds(refusal_of("coriolis", PLANE), "set coriolis.latitude");
    assert_holds(refusal_of("coriolis", SPHERE "coriolis = { latitude = 30; };"), "its own latitudes");
}

Test(coriolis, the_latitude_must_be_near_a_projected_grid)
{
    if (!exists(BUILD_DIR "/.libs/shoal-components/gdal.so")) {
        cr_skip_test("built without GDAL");
    }
    const char *grid = "grid = { crs = \"+proj=aeqd +lat_0=30 +R=6371000\"; x = [0, 1]; y = [0, 1]; cell_size = 1; };";
    assert_holds(refusal_of("coriolis", format("%s coriolis = { latitude = -30; };", grid)), "set it to 30.0");
    shoal_rig_close(rig_of("coriolis", format("%s coriolis = { latitude = 31; };", grid)));
}
