#include "support.h"

SUITE(slide);

static const double DEGREE = M_PI / 180;

#define LINE "grid = { x = [0, 8000]; cells = [1600]; tile = 300; }; time = { end = 999; };"
#define MOUND "x = 1000; heading = 90; slope_angle = 10; length = 800; thickness = 20;"

static shoal_rig *set_up(const char *grid, const char *slide, double bed)
{
    shoal_rig *rig = rig_of("slide", format("%s slide = { %s };", grid, slide));
    shoal_rig_fill(rig, "bed", bed);
    call(rig, "setup", 0);
    return rig;
}

/* On LINE, from the first moment of the sea that MOUND has moved, and the area of its section. */
static double distance_run(shoal_rig *rig)
{
    const double rim = acosh(1 / 0.717);
    const double section = 800 * 20 * (acos(0.717) / rim - 0.717) / (1 - 0.717);
    double moment = 0;
    for (int i = 0; i < 1600; i++) {
        moment += 5 * (5 * i + 2.5 - 1000) * shoal_rig_get(rig, "eta", i, 0);
    }
    return moment / section / cos(10 * DEGREE);
}

/* (gamma + Cm) s'' = (gamma - 1) g (sin - tan(psi) cos) - 2 Cd s'^2 / (pi b), by the midpoint rule. */
Test(slide, a_slide_obeys_its_balance_of_forces)
{
    shoal_rig *rig = set_up(
        LINE,
        MOUND "distance = 6000; onset = 5; specific_density = 2; added_mass = 0.8; drag = 1.5; friction_angle = 3;",
        -70);
    const double pull = G * (sin(10 * DEGREE) - tan(3 * DEGREE) * cos(10 * DEGREE));
    const double drag = 2 * 1.5 / (M_PI * 800);
    const double dt = 0.01;
    double distance = 0;
    double speed = 0;
    call(rig, "force", 5);
    assert_near(distance_run(rig), 0, 0);
    for (int k = 0; k < 4; k++) {
        for (int n = 0; n < 3000; n++) {
            const double midway = speed + dt / 2 * (pull - drag * speed * speed) / 2.8;
            distance += dt * midway;
            speed += dt * (pull - drag * midway * midway) / 2.8;
        }
        call(rig, "force", 30);
        assert_near(distance_run(rig), distance, 0.01);
    }
    shoal_rig_close(rig);
}

/* It reaches 1,600 m at 10 m/s after 160 + 10 ln 2 s, and then takes 80 s for 400 m. */
Test(slide, a_slide_brakes_evenly_to_rest)
{
    shoal_rig *rig = set_up(LINE, MOUND "distance = 2000; acceleration = 1; terminal_speed = 10;", -70);
    call(rig, "force", 160 + 10 * M_LN2 + 40);
    assert_near(distance_run(rig), 1900, 0.01);
    call(rig, "force", 100);
    assert_near(distance_run(rig), 2000, 0.01);
    assert_holds(shoal_rig_messages(rig), "runs 2000 m from 0 to 246.9 s, at up to 10 m/s");
    shoal_rig_close(rig);
}

Test(slide, a_slump_takes_half_the_period_of_a_pendulum_under_water)
{
    shoal_rig *rig = set_up(LINE, MOUND "law = \"slump\"; distance = 400;", -70);
    const double period = 2 * M_PI * sqrt(4000 / (G * 0.85 / 2.85));
    static const double sixths[] = {100, 300, 400, 400};
    for (size_t k = 0; k < COUNT(sixths); k++) {
        call(rig, "force", period / 6);
        assert_near(distance_run(rig), sixths[k], 0.01);
    }
    shoal_rig_close(rig);
}

Test(slide, a_table_of_even_acceleration_is_followed_exactly_between_its_rows)
{
    write_file("motion.txt", "t (s)\ts61\ts80\r0\t0\t7\r10\t1\t57\r30\t2\t457\r40\t3\t807\r70\t4\t2457\r");
    shoal_rig *rig = set_up(LINE, MOUND "file = \"motion.txt\"; column = \"s80\"; offset = -7;", -70);
    for (int time = 7; time < 90; time += 7) {
        call(rig, "force", 7);
        assert_near(distance_run(rig), pow(fmin(time, 70), 2) / 2, 0.01);
    }
    shoal_rig_close(rig);
    rig = set_up(
        LINE, MOUND "file = \"motion.txt\"; column = \"s80\"; offset = -7; distance = 900; braking = 0.5; shift = 10;",
        -70);
    call(rig, "force", 55); /* 15 s after it brakes from 30 m/s, at 1 m/s2 */
    assert_near(distance_run(rig), 900 - 112.5, 0.01);
    shoal_rig_close(rig);
}

Test(slide, a_table_with_a_sudden_stop_does_not_overshoot)
{
    write_file("motion.csv", "time (min),distance (km)\n0,0\n1,0\n1.1,0.5\n5,0.5\n");
    shoal_rig *rig = set_up(LINE, MOUND "file = \"motion.csv\";", -70);
    for (int time = 10; time < 200; time += 10) {
        call(rig, "force", 10);
        assert_near(distance_run(rig), time <= 60 ? 0 : 500, 0.01);
    }
    shoal_rig_close(rig);
}

#define BLOCK "length = 0.395; width = 0.68; thickness = 0.082; mass = \"on_relief\"; slope_angle = 15; distance = 1;"

/* NTHMP's landslide workshop gives Enet and Grilli's block as 0.3508 length * width * thickness. */
Test(slide, cells_of_any_size_keep_its_volume_at_any_heading)
{
    static const int cells[] = {1, 3, 16, 120};
    for (size_t k = 0; k < 2 * COUNT(cells); k++) {
        shoal_rig *rig = set_up(format("grid = { x = [-2, 2]; y = [-2, 2]; cells = [%d, %d]; }; time = { end = 9; };",
                                       cells[k / 2], cells[k / 2]),
                                format(BLOCK "x = 0.1; y = -0.2; heading = %d;", k % 2 ? 307 : 90), -0.125);
        const double volume = shoal_rig_integral(rig, "bed") + 16 * 0.125;
        assert_near(volume / (0.395 * 0.68 * 0.082), 0.3508, 1e-4);
        assert_near(shoal_rig_integral(rig, "eta"), 0, 0);
        for (int n = 0; n < 3; n++) {
            call(rig, "force", 0.7);
            assert_near(shoal_rig_integral(rig, "bed") + 16 * 0.125, volume, 1e-4 * volume);
        }
        shoal_rig_close(rig);
    }
}

#define BASIN "grid = { x = [-2005, 2005]; y = [-2005, 2005]; cell_size = 10; }; time = { end = 999; };"
#define OBLIQUE "heading = 36.869898; slope_angle = 0; length = 600; width = 1000; thickness = 20; law = \"slump\";"

Test(slide, it_leaves_a_scar_or_the_bare_relief_and_has_its_shape_at_the_end)
{
    for (int laid = 0; laid < 2; laid++) {
        shoal_rig *rig = set_up(
            BASIN, format(OBLIQUE "x = 0; y = 0; distance = 1000; mass = \"%s_relief\";", laid ? "on" : "in"), -50);
        assert_near(shoal_rig_get(rig, "bed", 200, 200), laid ? -30 : -50, 0.01);
        assert_near(shoal_rig_get(rig, "eta", 200, 200), 0, 0);
        call(rig, "force", 300);
        assert_near(shoal_rig_get(rig, "bed", 200, 200), laid ? -50 : -70, 0.01);
        assert_near(shoal_rig_get(rig, "eta", 200, 200), -20, 0.01);
        assert_near(shoal_rig_view(rig, "bed_initial", 200, 200), laid ? -30 : -50, 0.01);
        const double rim = acosh(1 / 0.717);
        const double ahead_and_aside = 20 * (1 / (cosh(rim * 100 / 300) * cosh(rim * 250 / 500)) - 0.717) / 0.283;
        assert_near(shoal_rig_get(rig, "eta", 260 + 6 + 20, 280 + 8 - 15), ahead_and_aside, 0.01);
        assert_near(shoal_rig_get(rig, "eta", 260 + 20, 280 + 26), 0, 0);
        shoal_rig_close(rig);
    }
}

Test(slide, a_sphere_agrees_with_a_plane_far_north_across_the_date_line)
{
    const double degree = 6371e3 * DEGREE;
    shoal_rig *flat = set_up("grid = { x = [-2e3, 2e3]; y = [-2e3, 2e3]; cells = [40, 40]; }; time = { end = 999; };",
                             OBLIQUE "x = 0; y = 0; distance = 1000;", -50);
    shoal_rig *sphere = set_up(
        format("grid = { coordinates = \"spherical\"; x = [%.12f, %.12f]; y = [%.12f, %.12f]; cells = [40, 40]; };"
               "time = { end = 999; };",
               180 - 4e3 / degree, 180 + 4e3 / degree, 60 - 2e3 / degree, 60 + 2e3 / degree),
        OBLIQUE "x = -180; y = 60; distance = 1000;", -50);
    call(flat, "force", 60);
    call(sphere, "force", 60);
    cr_assert_lt(shoal_rig_get(sphere, "eta", 20, 20), -15);
    for (int k = 0; k < 1600; k++) {
        assert_near(shoal_rig_get(sphere, "eta", k % 40, k / 40), shoal_rig_get(flat, "eta", k % 40, k / 40), 0.04);
    }
    shoal_rig_close(flat);
    shoal_rig_close(sphere);
}

/* A bed zeta(x - U t) that starts at once raises, by linear theory, F^2 / (F^2 - 1) zeta above it, and sends
 * F / (2 (1 - F)) zeta ahead and -F / (2 (1 + F)) zeta back. Here F = U / c = 0.5. */
Test(slide, its_waves_are_those_of_linear_theory)
{
    write_file("motion.txt", "0 0\n200 10000\n");
    write_file("case.cfg",
               "grid = { x = [-3e4, 3e4]; cell_size = 50; }; time = { end = 180; }; water = { gravity = 10; };"
               "groups = { setup = [\"formula\", \"slide\"]; output = \"netcdf_out\"; checkpoint = []; };"
               "formula = { bed = -1000; }; netcdf_out = { every = 180; };"
               "slide = { x = 25; heading = 270; slope_angle = 0; length = 6000; thickness = 1;"
               "  file = \"motion.txt\"; };");
    shoal(0, "run case.cfg --out out --threads 1");
    const values eta = read_frame("out/fields.nc", "eta", -1);
    assert_near(eta.at[600 - 180], -1.0 / 3, 0.005);
    assert_near(eta.at[600 - 360], 0.5, 0.005);
    assert_near(eta.at[600 + 360], -1.0 / 6, 0.005);
}

/* The Fourier transform of a slide of unit thickness, 3 km long. */
static double transform(double number)
{
    double sum = 0;
    for (int k = 0; k < 150; k++) {
        const double x = 10 * k + 5;
        sum += 20 * cos(number * x) * (1 / cosh(acosh(1 / 0.717) * x / 1500) - 0.717) / 0.283;
    }
    return sum;
}

/* By linear potential theory, each wave number k rises by cos(omega (t - tau)) / cosh(k H) times what the bed's rose by
 * at the time tau. The slide speeds up by 1 m/s2 for 60 s, under 1 km of water. */
Test(slide, with_dispersion_its_waves_are_those_of_potential_theory)
{
    write_file("motion.txt", "0 0\n40 800\n80 3200\n");
    write_file(
        "case.cfg",
        "grid = { x = [-1e4, 1e4]; cell_size = 50; }; time = { end = 60; cfl = 0.2; }; formula = { bed = -1000; };"
        "groups = { setup = [\"formula\", \"slide\"]; solve = [\"fwave\", \"dispersion\"];"
        "  output = \"netcdf_out\"; checkpoint = []; }; netcdf_out = { every = 60; };"
        "slide = { x = 0; heading = 90; slope_angle = 0; length = 3000; thickness = 1; file = \"motion.txt\"; };");
    shoal(0, "run case.cfg --out out --threads 1");
    const values eta = read_frame("out/fields.nc", "eta", -1);
    for (int i = 100; i < 340; i += 8) {
        double wanted = 0;
        for (int n = 0; n < 200; n++) {
            const double k = 4e-5 * (n + 0.5);
            const double omega = sqrt(G * k * tanh(1000 * k));
            double sum = 0;
            for (int m = 0; m < 120; m++) {
                const double tau = (m + 0.5) / 2;
                sum += cos(omega * (60 - tau)) * k * tau * sin(k * (50 * i + 25 - 1e4 - tau * tau / 2)) / 2;
            }
            wanted += 4e-5 / M_PI * transform(k) * sum / cosh(1000 * k);
        }
        assert_near(eta.at[i], wanted, 0.015);
    }
}

#define SHELF                                                                                                          \
    "grid = { x = [0, 8000]; y = [0, 6000]; cell_size = 200;"                                                          \
    "  nests = { name = \"a\"; ratio = 3; x = [3000, 5000]; y = [2000, 4000]; }; }; time = { end = 60; };"             \
    "groups = { setup = [\"formula\", \"slide\"]; output = [\"maxima\", \"netcdf_out\"]; };"                           \
    "formula = { bed = \"50 - x / 10\"; }; netcdf_out = { every = 20; }; boundary = { all = \"wall\"; };"              \
    "slide = { x = 2000; y = 2500; heading = 80; slope_angle = 6; length = 1600; width = 1400; thickness = 30;"        \
    "  mass = \"on_relief\"; file = \"motion.txt\"; };"

Test(slide, into_a_nest_it_keeps_the_water_and_its_bits_on_any_tiles_and_ranks_and_through_a_restart)
{
    write_file("motion.txt", "0 0\n5 0\n20 400\n40 1500\n50 1800\n");
    write_file("case.cfg", SHELF);
    shoal(0, "run case.cfg --out whole --threads 1");
    assert_near(summary_number("whole", "volume.error") - summary_number("whole", "volume.owed_at_rims"), 0,
                1e-4 * summary_number("whole", "sources.0.volume"));
    on_ranks(2, 0, "run case.cfg --out broken --threads 1 --set grid.tile=8 --set time.end=20");
    shell(0, "rm motion.txt");
    shoal(0, "resume broken --threads 2 --set time.end=60");
    assert_same_results("whole", "broken");
}

Test(slide, check_tells_of_it_and_warns_of_what_looks_wrong)
{
    write_file("motion.txt", "0 0\n50 300\n");
    write_file("case.cfg", SHELF);
    const char *said = shoal(0, "check case.cfg --threads 1 --set slide.heading=300 --set slide.width=500");
    assert_holds(said, "a rigid slide of 8.42e+06 m3, laid on the relief, runs 300 m");
    assert_holds(said, "runs uphill");
    assert_holds(said, "spans only 2.5 cells");
    assert_holds(shoal(0, "check case.cfg --threads 1 --set slide.x=6000"), "add dispersion");
}

Test(slide, one_that_leaves_the_water_or_the_grid_is_refused)
{
    write_file("motion.txt", "0 0\n50 1800\n");
    write_file("case.cfg", SHELF);
    static const char *const cases[][2] = {{"slide.x=1000", "starts out of the water at x = "},
                                           {"slide.thickness=200", "starts out of the water"},
                                           {"slide.y=5800", "does not start within the grid"},
                                           {"slide.x=6000", "leaves the grid after 12"},
                                           {"slide.heading=320", "leaves the water at x = "},
                                           {"'groups.setup=[\"slide\",\"formula\"]'", "before slide reads it"}};
    for (size_t k = 0; k < COUNT(cases); k++) {
        assert_holds(shoal(2, "run case.cfg --out out --threads 1 --set %s", cases[k][0]), cases[k][1]);
    }
}

Test(slide, options_that_are_missing_or_idle_are_refused)
{
    write_file("early.txt", "-5 0\n5 100\n");
    write_file("late.txt", "5 20\n9 100\n");
    write_file("back.txt", "0 0\n5 -100\n");
    write_file("short.txt", "0 0\n5 100\n");
    static const char *const cases[][2] = {{"", "distance is missing"},
                                           {"distance = 9; width = 5;", "section through"},
                                           {"distance = 9; friction_angle = 10;", "would not move"},
                                           {"distance = 9; radius = 900;", "only a slump"},
                                           {"distance = 5000; law = \"slump\";", "arc, 4000 m"},
                                           {"distance = 9; law = \"slump\"; drag = 2;", "a slump's law"},
                                           {"distance = 9; acceleration = 1; added_mass = 2;", "acceleration is set"},
                                           {"distance = 9; column = \"s\";", "only for a `file`"},
                                           {"file = \"short.txt\"; drag = 2;", "the file gives the motion"},
                                           {"file = \"short.txt\"; braking = 0.5;", "no distance is set"},
                                           {"file = \"short.txt\"; distance = 200;", "follow the file to 100 m"},
                                           {"file = \"late.txt\";", "set offset = -20"},
                                           {"file = \"early.txt\";", "set shift = 5"},
                                           {"file = \"back.txt\";", "never grow"}};
    for (size_t k = 0; k < COUNT(cases); k++) {
        assert_holds(refusal_of("slide", format(LINE "slide = { " MOUND "%s };", cases[k][0])), cases[k][1]);
    }
    assert_holds(refusal_of("slide", LINE "slide = { x = 9; " OBLIQUE "distance = 9; };"), "1D grid");
    assert_holds(refusal_of("slide", BASIN "slide = { " MOUND "y = 0; distance = 9; };"), "width is missing");
}
