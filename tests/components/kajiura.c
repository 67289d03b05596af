/* Kajiura's filter, as the sources share it. tests/components/okada.c holds it to theory in 2D. */
#include "support.h"

SUITE(kajiura);

enum { CELLS = 400 };
#define LINE "grid = { x = [0, 4e4]; cells = [400]; tile = 90; }; time = { end = 999; };"

static double amplitude(shoal_rig *rig, double number)
{
    double real = 0;
    double imaginary = 0;
    for (int i = 0; i < CELLS; i++) {
        real += shoal_rig_get(rig, "eta", i, 0) * cos(100 * number * i);
        imaginary += shoal_rig_get(rig, "eta", i, 0) * sin(100 * number * i);
    }
    return hypot(real, imaginary);
}

/* Under 1 km of water, after two steps of 30 s if the bed moves. */
static void assert_filtered(const char *component, const char *options, bool moves)
{
    shoal_rig *rigs[2];
    for (int k = 0; k < 2; k++) {
        rigs[k] =
            rig_of(component, format(LINE "%s = { kajiura = %s; %s };", component, k ? "true" : "false", options));
        shoal_rig_fill(rigs[k], "bed", -1000);
        call(rigs[k], "setup", 0);
        for (int n = 0; moves && n < 2; n++) {
            call(rigs[k], "force", 30);
        }
    }
    assert_near(shoal_rig_integral(rigs[1], "eta"), shoal_rig_integral(rigs[0], "eta"), 0.01);
    for (int k = 1; k <= 6; k++) {
        assert_near(amplitude(rigs[1], k / 2000.0) / amplitude(rigs[0], k / 2000.0), 1 / cosh(k / 2.0), 0.02);
    }
    shoal_rig_close(rigs[0]);
    shoal_rig_close(rigs[1]);
}

Test(kajiura, a_file_of_uplift_is_filtered_as_theory_says_at_once_or_in_time)
{
    write_file("a.tt3", "3 mx\n1 my\n3 mt\n2e4 xlower\n0 ylower\n0 t0\n300 dx\n1 dy\n40 dt\n0 0 0\n0 1 0\n0 2 1\n");
    assert_filtered("displacement", "file = \"a.tt3\"; rupture = \"instant\";", false);
    assert_filtered("displacement", "file = \"a.tt3\";", true);
}

Test(kajiura, a_slide_is_filtered_as_theory_says)
{
    assert_filtered("slide", "x = 2e4; heading = 90; slope_angle = 10; length = 1500; thickness = 5; distance = 2000;",
                    true);
}

#define SOURCES                                                                                                        \
    "grid = { coordinates = \"spherical\"; x = [0, 0.3]; y = [50, 50.15]; cells = [31, 23];"                           \
    "  nests = { name = \"a\"; ratio = 2; x = [0.1, 0.2]; y = [50.05, 50.1]; }; }; time = { end = 12; };"              \
    "groups = { setup = [\"formula\", \"okada\", \"displacement\", \"slide\"]; output = \"netcdf_out\"; };"            \
    "formula = { bed = \"200 - 6000 * x\"; }; netcdf_out = { every = 6; };"                                            \
    "okada = { kajiura = true; horizontal = true; quake = { magnitude = 6.5; x = 0.1; y = 50.07; strike = 10;"         \
    "  dip = 20; rake = 90; }; }; displacement = { kajiura = true; file = \"a.tt3\"; };"                               \
    "slide = { kajiura = true; x = 0.15; y = 50.07; heading = 90; slope_angle = 5; length = 3000; width = 3000;"       \
    "  thickness = 40; distance = 2000; };"

static void write_sources(void)
{
    write_file("a.tt3", "2 mx\n2 my\n3 mt\n0.15 xlower\n50.06 ylower\n0 t0\n0.03 dx\n0.03 dy\n5 dt\n"
                        "0 0 0 0\n1 0 0 1\n2 1 -1 1\n");
    write_file("case.cfg", SOURCES);
}

Test(kajiura, tiles_ranks_and_a_restart_change_no_bit)
{
    write_sources();
    shoal(0, "run case.cfg --out whole --threads 1");
    on_ranks(3, 0, "run case.cfg --out broken --threads 1 --set grid.tile=8 --set time.end=6");
    on_ranks(2, 0, "resume broken --threads 1 --set time.end=12");
    assert_same_results("whole", "broken");
}

Test(kajiura, with_dispersion_it_is_refused_only_for_a_bed_that_moves_during_the_steps)
{
    write_sources();
    write_file("more.cfg", "groups = { solve = [\"fwave\", \"dispersion\"]; };");
    const char *run = "run case.cfg more.cfg --out out --threads 1";
    assert_holds(shoal(2, "%s --set slide.kajiura=false", run), "displacement.kajiura: this bed moves");
    assert_holds(shoal(2, "%s --set displacement.kajiura=false", run), "slide.kajiura: this bed moves");
    shoal(0, "%s --set slide.kajiura=false --set displacement.rupture=instant", run);
    write_file("case.cfg",
               "grid = { x = [0, 9]; cells = [9]; }; time = { end = 9; }; formula = { bed = -1; };"
               "groups = { setup = [\"formula\", \"okada\"]; };"
               "okada = { kajiura = true; rupture = \"timed\"; reference = \"top_center\"; faults = { x = 4;"
               "y = 0; depth = 1; strike = 0; dip = 9; rake = 90; length = 9; width = 2; slip = 0.1;"
               "rise_time = 3; }; };");
    assert_holds(shoal(2, "%s --fresh", run), "count twice");
}
