#include "support.h"

SUITE(boundary);

#define GRID "grid = { x = [0, 4]; y = [0, 4]; cell_size = 1; };"

static double ramp(double x, double y)
{
    return x + 10 * y;
}

static shoal_rig *closed_by(const char *sides)
{
    shoal_rig *rig = rig_of("boundary", format(GRID "boundary = { %s };", sides));
    shoal_rig_fill(rig, "bed", -100);
    return rig;
}

Test(boundary, a_wall_mirrors_and_an_outflow_side_copies)
{
    shoal_rig *rig = closed_by("all = \"wall\"; east = { type = \"outflow\"; };");
    shoal_rig_shape(rig, "hu", ramp);
    shoal_rig_shape(rig, "hv", ramp);
    call(rig, "halo", 0);
    assert_near(shoal_rig_get(rig, "hu", -2, 0), -ramp(1.5, 0.5), 0);
    assert_near(shoal_rig_get(rig, "hv", -2, 0), ramp(1.5, 0.5), 0);
    assert_near(shoal_rig_get(rig, "hv", 1, 4), -ramp(1.5, 3.5), 0);
    assert_near(shoal_rig_get(rig, "hu", 5, 1), ramp(3.5, 1.5), 0);
    assert_near(shoal_rig_get(rig, "bed", -2, -2), -100, 0);
    shoal_rig_close(rig);
}

Test(boundary, an_open_side_joins_the_leaving_invariant_to_still_waters)
{
    shoal_rig *rig = closed_by("");
    shoal_rig_fill(rig, "eta", 2);
    shoal_rig_fill(rig, "hu", 51);
    call(rig, "halo", 0);
    const double h = shoal_rig_get(rig, "eta", 4, 1) + 100;
    const double u = shoal_rig_get(rig, "hu", 4, 1) / h;
    assert_near(u + 2 * sqrt(G * h), 0.5 + 2 * sqrt(G * 102), 1e-5);
    assert_near(u - 2 * sqrt(G * h), -2 * sqrt(G * 100), 1e-5);
    shoal_rig_close(rig);
}

Test(boundary, an_open_side_keeps_rest_exactly)
{
    shoal_rig *rig = closed_by("");
    call(rig, "halo", 0);
    assert_near(shoal_rig_get(rig, "eta", -1, 2), 0, 0);
    assert_near(shoal_rig_get(rig, "hv", 2, 5), 0, 0);
    shoal_rig_close(rig);
}

Test(boundary, refuses_sides_that_make_no_sense)
{
    assert_holds(refusal_of("boundary", GRID "boundary = { west = \"periodic\"; };"), "east is not");
    assert_holds(refusal_of("boundary", GRID "boundary = { all = \"wal\"; };"), "wall");
    assert_holds(refusal_of("boundary", "grid = { x = [0, 4]; cells = [4]; }; boundary = { north = \"wall\"; };"),
                 "no such side");
    assert_holds(refusal_of("boundary", "grid = { coordinates = \"spherical\"; x = [0, 360]; y = [0, 10]; "
                                        "cell_size = 5; }; boundary = { all = \"periodic\"; };"),
                 "latitude is not periodic");
}
