/* Tests the component alone, on a rig: see shoal/test.h. */
#include <criterion/criterion.h>
#include <math.h>
#include <shoal/test.h>

static shoal_rig *open_rig(const char *settings)
{
    shoal_rig *rig = shoal_rig_new("NAME");
    shoal_model_add_components(shoal_rig_model(rig), ".");
    cr_assert_eq(shoal_rig_open(rig, "%s", settings), SHOAL_OK, "%s", shoal_rig_messages(rig));
    return rig;
}

static void call(shoal_rig *rig, const char *group, double dt)
{
    cr_assert_eq(shoal_rig_call(rig, group, dt), SHOAL_OK, "%s", shoal_rig_messages(rig));
}

static double island(double x, double y)
{
    return 3 - hypot(x - 10, y - 10);
}

static double dam(double x, double y)
{
    (void)y;
    return x < 50 ? 10 : 5;
}

Test(NAME_alone, a_lake_stays_at_rest)
{
    shoal_rig *rig = open_rig("grid = { x = [0, 20]; y = [0, 20]; cell_size = 1; };");
    shoal_rig_shape(rig, "bed", island);
    call(rig, "solve", 0.05);
    for (int i = 0; i < 20; i++) {
        cr_assert_eq(shoal_rig_get(rig, "eta", i, 9), 0);
        cr_assert_eq(shoal_rig_get(rig, "hu", i, 9), 0);
    }
    shoal_rig_close(rig);
}

/* Stoker's exact solution has 7.269 m of water between the two waves. */
Test(NAME_alone, a_dam_break_reaches_the_exact_depth_and_keeps_its_water)
{
    shoal_rig *rig = open_rig("grid = { x = [0, 100]; cell_size = 0.5; };");
    shoal_rig_fill(rig, "bed", 0);
    shoal_rig_shape(rig, "eta", dam);
    for (int step = 0; step < 80; step++) {
        call(rig, "solve", 0.9 * shoal_rig_limit(rig));
    }
    cr_assert_float_eq(shoal_rig_get(rig, "h", 110, 0), 7.269, 0.01);
    cr_assert_float_eq(shoal_rig_integral(rig, "h"), 750, 1e-3);
    shoal_rig_close(rig);
}
