#include "support.h"

SUITE(water);

#define GRID "grid = { x = [0, 40]; y = [0, 20]; cells = [4, 2]; };"

static double slope(double x, double y)
{
    (void)y;
    return x / 10 - 2; /* -1.5, -0.5, 0.5, 1.5 */
}

Test(water, still_water_stands_at_the_sea_level)
{
    shoal_rig *rig = rig_of("water", GRID "water = { sea_level = \"100 cm\"; };");
    shoal_rig_shape(rig, "bed", slope);
    call(rig, "setup", 0);
    assert_near(shoal_rig_view(rig, "eta", 0, 0), 1, 0);
    assert_near(shoal_rig_view(rig, "h", 2, 1), 0.5, 0);
    assert_near(shoal_rig_view(rig, "h", 3, 1), 0, 0);
    cr_assert(isnan(shoal_rig_view(rig, "eta", 3, 1)));
    assert_near(shoal_rig_integral(rig, "h"), (2.5 + 1.5 + 0.5) * 200, 0);
    shoal_rig_close(rig);
}

Test(water, dry_land_is_put_at_rest)
{
    shoal_rig *rig = rig_of("water", GRID);
    shoal_rig_shape(rig, "bed", slope);
    shoal_rig_fill(rig, "eta", 0.25);
    shoal_rig_fill(rig, "hu", 3);
    call(rig, "setup", 0);
    assert_near(shoal_rig_get(rig, "hu", 1, 0), 3, 0);
    assert_near(shoal_rig_get(rig, "hu", 2, 0), 0, 0);
    assert_near(shoal_rig_get(rig, "eta", 2, 0), 0, 0);
    shoal_rig_close(rig);
}

Test(water, a_drained_basin_below_the_sea_level_stays_dry)
{
    shoal_rig *rig = rig_of("water", GRID);
    shoal_rig_shape(rig, "bed", slope);
    shoal_rig_fill(rig, "eta", -1);
    call(rig, "setup", 0);
    assert_near(shoal_rig_integral(rig, "h"), 0.5 * 200, 0);
    shoal_rig_close(rig);
}

Test(water, the_cells_of_a_whole_sphere_add_up_to_its_area)
{
    shoal_rig *rig =
        rig_of("water", "grid = { coordinates = \"spherical\"; x = [0, 360]; y = [-90, 90]; cell_size = 10; };");
    shoal_rig_fill(rig, "bed", -1);
    assert_near(shoal_rig_integral(rig, "h") / (4 * M_PI * 6371e3 * 6371e3), 1, 1e-12);
    shoal_rig_close(rig);
}

/* ~ is below sea level. The pond touches the sea only at a corner, and the bay is reached round a bend. */
static const char *const COAST[] = {"~~~~~#~", "~#~#~#~", "~##~###", "~######"};

static double coast(double x, double y)
{
    return COAST[(int)y][(int)x] == '~' ? -2 : 1;
}

Test(water, connected_leaves_dry_what_the_sea_does_not_reach)
{
    for (int named = 0; named < 2; named++) {
        shoal_rig *rig = rig_of(
            "water",
            format("grid = { x = [0, 7]; y = [0, 4]; cell_size = 1; tile = 2; }; water = { fill = \"connected\"; %s };",
                   named ? "sea = { x = 0.5; y = 3.5; };" : ""));
        shoal_rig_shape(rig, "bed", coast);
        call(rig, "setup", 0);
        assert_near(shoal_rig_view(rig, "h", 4, 1), 2, 0);
        assert_near(shoal_rig_view(rig, "h", 3, 2), 0, 0);
        assert_near(shoal_rig_view(rig, "h", 6, 0), named ? 0 : 2, 0);
        shoal_rig_close(rig);
    }
}
