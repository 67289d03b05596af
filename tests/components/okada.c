#include "support.h"

SUITE(okada);

/* A fault as in Okada (1985): its bottom edge runs along x from 0 to `length`, at `depth`. */
typedef struct {
    double x, y, depth, dip, length, width;
} table_case;

/* The uplift at the case's point, for unit slip. The bed starts at 0, where floats are finest. */
static double uplift_of(const char *reference, const char *fault, double x, double y)
{
    shoal_rig *rig = rig_of("okada", format("grid = { x = [%.17g, %.17g]; y = [%.17g, %.17g]; cells = [1, 1]; };"
                                            "okada = { reference = \"%s\"; cutoff = 0; faults = ({ %s slip = 1; }); };",
                                            x - 0.5, x + 0.5, y - 0.5, y + 0.5, reference, fault));
    shoal_rig_fill(rig, "bed", 0);
    call(rig, "setup", 0);
    const double uplift = shoal_rig_get(rig, "bed", 0, 0);
    shoal_rig_close(rig);
    return uplift;
}

static double uplift_in(table_case at, double rake)
{
    return uplift_of("sift",
                     format("x = %.17g; y = 0; depth = %.17g; strike = 90; dip = %.17g; rake = %g; length = %g; "
                            "width = %g;",
                            at.length / 2, at.depth - at.width * sin(at.dip * M_PI / 180), at.dip, rake, at.length,
                            at.width),
                     at.x, at.y);
}

/* Table 2 of the paper, to its four digits. */
Test(okada, matches_the_papers_check_list)
{
    const table_case second = {2, 3, 4, 70, 3, 2};
    const table_case third = {0, 0, 4, 90, 3, 2};
    assert_near(uplift_in(second, 0), -2.747e-3, 0.5e-6);
    assert_near(uplift_in(second, 90), -3.564e-2, 0.5e-5);
    assert_near(uplift_in(third, 0), 0, 1e-9);
    assert_near(uplift_in(third, 90), 0, 1e-9);
}

Test(okada, is_continuous_up_to_a_vertical_fault)
{
    for (int rake = 0; rake <= 90; rake += 90) {
        const double vertical = uplift_in((table_case){1, 3, 4, 90, 3, 2}, rake);
        cr_assert_gt(fabs(vertical), 1e-3);
        for (int digits = 1; digits < 10; digits++) {
            const double gap = pow(10, -digits);
            assert_near(uplift_in((table_case){1, 3, 4, 90 - gap, 3, 2}, rake), vertical, 0.01 * gap + 1e-7);
        }
    }
}

Test(okada, is_finite_on_the_trace_and_corner_of_a_fault_that_breaks_the_surface)
{
    for (int x = -1; x <= 4; x++) {
        cr_assert_leq(fabs(uplift_in((table_case){x, 0, 2, 90, 3, 2}, 45)), 1);
    }
}

Test(okada, the_three_references_describe_one_fault)
{
    /* It strikes north and dips east at 30 degrees, so it spans 2 sqrt(3) across and 2 down. */
    const char *shape = "y = 0; strike = 0; dip = 30; rake = 70; length = 6; width = 4;";
    const double top = uplift_of("top_center", format("x = 0; depth = 1; %s", shape), 1, 2);
    cr_assert_gt(top, 0.1);
    assert_near(uplift_of("centroid", format("x = %.17g; depth = 2; %s", sqrt(3), shape), 1, 2), top, 1e-7);
    assert_near(uplift_of("sift", format("x = %.17g; depth = 1; %s", 2 * sqrt(3), shape), 1, 2), top, 1e-7);
}

#define THRUST                                                                                                         \
    "okada = { reference = \"centroid\"; faults = ({ x = %s; y = 0; depth = \"15 km\"; strike = 30; dip = 20; "        \
    "rake = 90; length = \"100 km\"; width = \"50 km\"; slip = 5; }); };"

Test(okada, a_sphere_agrees_with_a_plane_at_the_equator_across_the_date_line)
{
    const double degree = 6371e3 * M_PI / 180;
    shoal_rig *sphere =
        rig_of("okada",
               format("grid = { coordinates = \"spherical\"; x = [179, 181]; y = [-1, 1]; cells = [20, 20]; };" THRUST,
                      "-180"));
    shoal_rig *flat = rig_of("okada", format("grid = { x = [%f, %f]; y = [%f, %f]; cells = [20, 20]; };" THRUST,
                                             -degree, degree, -degree, degree, "0"));
    shoal_rig_fill(sphere, "bed", -4000);
    shoal_rig_fill(flat, "bed", -4000);
    call(sphere, "setup", 0);
    call(flat, "setup", 0);
    cr_assert_gt(shoal_rig_get(flat, "eta", 8, 10), 1);
    for (int k = 0; k < 400; k++) {
        assert_near(shoal_rig_get(sphere, "eta", k % 20, k / 20), shoal_rig_get(flat, "eta", k % 20, k / 20), 1e-3);
    }
    assert_holds(shoal_rig_messages(flat), "Mw 7.93"); /* 4e10 Pa * 5e9 m2 * 5 m = 1e21 N m */
    shoal_rig_close(sphere);
    shoal_rig_close(flat);
}

Test(okada, the_far_field_is_exactly_at_rest)
{
    shoal_rig *rig = rig_of("okada", format("grid = { x = [5e6, 6e6]; cells = [4]; };" THRUST, "0"));
    shoal_rig_fill(rig, "bed", -4000);
    call(rig, "setup", 0);
    assert_near(shoal_rig_get(rig, "eta", 0, 0), 0, 0);
    assert_holds(shoal_rig_messages(rig), "the faults move nothing");
    shoal_rig_close(rig);
}

Test(okada, refuses_a_fault_in_the_air_and_a_missing_reference)
{
    const char *faults = "faults = ({ x = 0; y = 0; depth = 15; strike = 0; dip = 20; rake = 90; length = 1e5; "
                         "width = 5e4; slip = 5; });";
    const char *grid = "grid = { x = [0, 1]; cells = [1]; };";
    assert_holds(refusal_of("okada", format("%s okada = { reference = \"centroid\"; %s };", grid, faults)),
                 "above the ground");
    assert_holds(refusal_of("okada", format("%s okada = { %s };", grid, faults)), "reference is missing");
}
