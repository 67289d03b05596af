#include "rasters.h"

SUITE(displacement);

static shoal_rig *moved(const char *x, const char *file)
{
    shoal_rig *rig = rig_with_rasters(
        "displacement",
        format("grid = { x = %s; y = [0, 10]; cell_size = 1; }; displacement = { file = \"%s\"; };", x, file));
    shoal_rig_fill(rig, "bed", -100);
    return rig;
}

Test(displacement, moves_bed_and_water_together_and_nothing_outside_its_file)
{
    shoal_rig *rig = moved("[0, 30]", "stripes");
    call(rig, "setup", 0);
    assert_near(shoal_rig_get(rig, "eta", 1, 0), -10, 0);
    assert_near(shoal_rig_get(rig, "bed", 1, 0), -110, 0);
    assert_near(shoal_rig_view(rig, "bed_initial", 1, 0), -100, 0);
    assert_near(shoal_rig_get(rig, "eta", 20, 0), 0, 0);
    assert_near(shoal_rig_integral(rig, "h"), 100 * 300, 0);
    shoal_rig_close(rig);
}

Test(displacement, land_that_sinks_below_the_sea_level_starts_dry)
{
    shoal_rig *rig = moved("[0, 30]", "stripes");
    shoal_rig_fill(rig, "bed", 20);
    call(rig, "setup", 0);
    assert_near(shoal_rig_get(rig, "bed", 0, 0), -10, 0);
    assert_near(shoal_rig_integral(rig, "h"), 0, 0);
    shoal_rig_close(rig);
}

Test(displacement, warns_if_it_misses_the_grid)
{
    shoal_rig *rig = moved("[100, 130]", "stripes");
    call(rig, "setup", 0);
    assert_holds(shoal_rig_messages(rig), "moves nothing");
    shoal_rig_close(rig);
}

Test(displacement, refuses_holes)
{
    shoal_rig *rig = moved("[0, 30]", "holed");
    cr_assert_eq(shoal_rig_call(rig, "setup", 0), SHOAL_BAD_INPUT);
    assert_holds(shoal_rig_messages(rig), "has holes");
    shoal_rig_close(rig);
}
