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

#define DTOPO "grid = { x = [0, 3]; cells = [3]; }; time = { end = 99; }; displacement = { file = \"a.tt3\"; %s };"

Test(displacement, follows_the_times_of_a_dtopo_file_or_takes_its_last)
{
    write_file("a.tt3", "2 mx\n1 my\n3 mt\n0.5 xlower\n0 ylower\n10 t0\n1 dx\n1 dy\n4 dt\n1 0\n3 0\n2 -1\n");
    static const double steps[][2] = {{9, 0}, {2, 1.5}, {5, 2.5}, {30, 2}};
    shoal_rig *rig = rig_of("displacement", format(DTOPO, ""));
    shoal_rig_fill(rig, "bed", -10);
    for (size_t k = 0; k < COUNT(steps); k++) {
        call(rig, "force", steps[k][0]);
        assert_near(shoal_rig_get(rig, "eta", 0, 0), steps[k][1], 0);
        assert_near(shoal_rig_get(rig, "bed", 0, 0), steps[k][1] - 10, 0);
    }
    shoal_rig_close(rig);
    rig = rig_of("displacement", format(DTOPO, "rupture = \"instant\";"));
    shoal_rig_fill(rig, "bed", -10);
    call(rig, "setup", 0);
    assert_near(shoal_rig_get(rig, "eta", 1, 0), -1, 0);
    assert_holds(shoal_rig_messages(rig), "raising 2 and lowering 1 m3 of sea");
    shoal_rig_close(rig);
}
