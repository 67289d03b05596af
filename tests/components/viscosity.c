#include "support.h"

SUITE(viscosity);

#define FIELDS "out/fields.nc"
#define RING "boundary = { all = \"periodic\"; };"

static const char *run_case(const char *text, const char *more)
{
    write_file("case.cfg", format("groups = { setup = [\"formula\"]; solve = [\"fwave\", \"viscosity\"];"
                                  "output = [\"netcdf_out\"]; checkpoint = []; }; %s",
                                  text));
    return shoal(0, "run case.cfg --out out --fresh --threads 1 %s", more);
}

static double kept_of(const char *path, const char *field)
{
    return largest(read_frame(path, field, -1)) / largest(read_frame(path, field, 0));
}

/* The greater viscosity needs twelve substeps. */
Test(viscosity, a_shear_wave_decays_at_the_rate_of_theory_along_either_axis)
{
    const double k = 2 * M_PI / 640;
    for (int strong = 0; strong < 2; strong++) {
        const double nu = strong ? 500 : 10;
        const char *rest = format(RING "time = { end = %g; }; viscosity = { constant = %g; };", 1 / (nu * k * k), nu);
        run_case(format("grid = { x = [0, 640]; cell_size = 10; }; %s"
                        "formula = { bed = -30; hv = \"sin(2 * pi * x / 640)\"; };",
                        rest),
                 "");
        assert_near(kept_of(FIELDS, "hv") * M_E, 1, 0.003);
        run_case(format("grid = { x = [0, 40]; y = [0, 640]; cells = [2, 64]; }; %s"
                        "formula = { bed = -30; hu = \"sin(2 * pi * y / 640)\"; };",
                        rest),
                 "");
        assert_near(kept_of(FIELDS, "hu") * M_E, 1, 0.003);
    }
}

/* Without the parent's current at its rim, the nest would keep its own momentum. */
Test(viscosity, a_shear_wave_decays_alike_through_a_nest)
{
    run_case("grid = { x = [0, 640]; cell_size = 10; nests = { name = \"fine\"; ratio = 3; x = [80, 240]; }; };" RING
             "time = { end = 100; }; viscosity = { constant = 100; };"
             "formula = { bed = -30; hv = \"sin(2 * pi * x / 640)\"; };",
             "");
    assert_near(kept_of(FIELDS, "hv") / exp(-1e4 * pow(2 * M_PI / 640, 2)), 1, 0.02);
}

static double solid_rotation(double longitude, double latitude)
{
    (void)longitude;
    return cos(latitude * M_PI / 180);
}

static double tilted_eastward(double longitude, double latitude)
{
    return -sin(latitude * M_PI / 180) * cos(longitude * M_PI / 180);
}

static double tilted_northward(double longitude, double latitude)
{
    (void)latitude;
    return sin(longitude * M_PI / 180);
}

/* A rotation about any axis is an eigenvector of the sphere's vector Laplacian, with the eigenvalue -1 / radius^2. */
Test(viscosity, on_a_sphere_a_rotation_about_any_axis_decays_alike)
{
    for (int tilted = 0; tilted < 2; tilted++) {
        shoal_rig *rig = rig_of("viscosity", "grid = { coordinates = \"spherical\"; radius = 1000; x = [0, 120];"
                                             "y = [0, 80]; cell_size = 2; }; viscosity = { constant = 100; };");
        shoal_rig_fill(rig, "bed", -1);
        shoal_rig_shape(rig, "hu", tilted ? tilted_eastward : solid_rotation);
        if (tilted) {
            shoal_rig_shape(rig, "hv", tilted_northward);
        }
        const double before[] = {shoal_rig_get(rig, "hu", 20, 20), shoal_rig_get(rig, "hv", 20, 20)};
        call(rig, "solve", 10);
        assert_near(shoal_rig_get(rig, "hu", 20, 20) - before[0], -1e-3 * before[0], 1e-5);
        assert_near(shoal_rig_get(rig, "hv", 20, 20) - before[1], -1e-3 * before[1], 1e-5);
        shoal_rig_close(rig);
    }
}

static double parabola(double x, double y)
{
    return pow(0.6 * x + 0.8 * y, 2) / 1000;
}

static double parabola_eastward(double x, double y)
{
    return -0.8 * parabola(x, y);
}

static double parabola_northward(double x, double y)
{
    return 0.6 * parabola(x, y);
}

/* A parallel flow w = a s^2 has |S| = 2 a s, so that it gains d/ds (C^2 dx dy (2 a s)^2) = 8 C^2 dx dy a^2 s. */
Test(viscosity, smagorinskys_stress_is_that_of_a_mixing_length_at_any_angle)
{
    shoal_rig *rig = rig_of("viscosity", "grid = { x = [0, 40]; y = [0, 60]; cells = [20, 20]; };");
    shoal_rig_fill(rig, "bed", -1);
    shoal_rig_shape(rig, "hu", parabola_eastward);
    shoal_rig_shape(rig, "hv", parabola_northward);
    call(rig, "solve", 10);
    const double gain = 10 * 8 * 0.2 * 0.2 * 6 * 1e-6 * (0.6 * 21 + 0.8 * 31.5);
    assert_near((shoal_rig_get(rig, "hu", 10, 10) - parabola_eastward(21, 31.5)) / gain, -0.8, 0.002);
    assert_near((shoal_rig_get(rig, "hv", 10, 10) - parabola_northward(21, 31.5)) / gain, 0.6, 0.002);
    shoal_rig_close(rig);
}

static double deepening(double x, double y)
{
    (void)y;
    return -(2 + x / 10);
}

static double sheared(double x, double y)
{
    return -deepening(x, y) * x / 100;
}

/* An even shear over a sloping bed gains nu (dh/dx) (dv/dx). */
Test(viscosity, the_stress_is_weighted_by_the_depth)
{
    shoal_rig *rig = rig_of("viscosity", "grid = { x = [0, 100]; cell_size = 5; }; viscosity = { constant = 2; };");
    shoal_rig_shape(rig, "bed", deepening);
    shoal_rig_shape(rig, "hv", sheared);
    call(rig, "solve", 1);
    assert_near(shoal_rig_get(rig, "hv", 10, 0) - sheared(52.5, 0), 2 * 0.1 * 0.01, 1e-6);
    shoal_rig_close(rig);
}

enum { NX = 19, NY = 11 };

typedef struct {
    double momentum[2], energy, fastest, on_land;
} totals;

static totals add_up(shoal_rig *rig)
{
    const shoal_grid *grid = shoal_grid_at(shoal_model_handle(shoal_rig_model(rig)), 0);
    totals sum = {0};
    for (int k = 0; k < NX * NY; k++) {
        const double h = -shoal_rig_get(rig, "bed", k % NX, k / NX);
        const double q[] = {shoal_rig_get(rig, "hu", k % NX, k / NX), shoal_rig_get(rig, "hv", k % NX, k / NX)};
        const double speed = h > 0 ? hypot(q[0], q[1]) / h : 0;
        sum.momentum[0] += q[0];
        sum.momentum[1] += q[1];
        sum.energy += grid->area[k / NX] * h * speed * speed;
        sum.fastest = fmax(sum.fastest, speed);
        sum.on_land += h > 0 ? 0 : hypot(q[0], q[1]);
    }
    return sum;
}

/* Land, films and water 100 m deep lie side by side. */
static void fill_at_random(shoal_rig *rig, uint64_t *seed)
{
    for (int k = 0; k < NX * NY; k++) {
        const double h = draw(seed, 0, 1) < 0.2 ? 0 : pow(10, draw(seed, -2.9, 2));
        shoal_rig_set(rig, "bed", k % NX, k / NX, h > 0 ? -h : 1);
        shoal_rig_set(rig, "hu", k % NX, k / NX, h * draw(seed, -3, 3));
        shoal_rig_set(rig, "hv", k % NX, k / NX, h * draw(seed, -3, 3));
    }
}

Test(viscosity, on_any_bed_and_at_any_step_it_keeps_momentum_and_only_loses_energy)
{
    static const char *const grids[] = {"x = [0, 190]; y = [0, 55];",
                                        "coordinates = \"spherical\"; radius = 500; x = [0, 95]; y = [35, 90];"};
    static const char *const laws[] = {"constant = 3;", "smagorinsky = 0.5;", "constant = 1; smagorinsky = 0.2;"};
    uint64_t seed = 19;
    for (int isa = 0; use_isa(isa); isa++) {
        for (size_t k = 0; k < COUNT(grids) * COUNT(laws); k++) {
            shoal_rig *rig =
                rig_of("viscosity", format("grid = { %s cells = [%d, %d]; tile = 8; }; viscosity = { %s };",
                                           grids[k % 2], NX, NY, laws[k / 2]));
            for (int power = -1; power <= 5; power += 2) {
                fill_at_random(rig, &seed);
                const totals before = add_up(rig);
                call(rig, "solve", pow(10, power));
                const totals after = add_up(rig);
                cr_assert_lt(after.energy, before.energy);
                assert_near(after.on_land, 0, 0);
                if (k % 2 == 0) {
                    cr_assert_leq(after.fastest, before.fastest);
                    assert_near(after.momentum[0], before.momentum[0], 2e-3);
                    assert_near(after.momentum[1], before.momentum[1], 2e-3);
                }
            }
            shoal_rig_close(rig);
        }
    }
}

Test(viscosity, tiles_sleep_and_change_no_bit_with_nests)
{
    const char *run = "run '" SOURCE_DIR "/tests/runs/island.cfg' '" SOURCE_DIR "/tests/runs/island_nests.cfg' "
                      "--set time.end=45 --set 'groups.solve.[1]=viscosity' --unset coriolis --threads 1 "
                      "--set viscosity.constant=300 --set viscosity.smagorinsky=0.2";
    shoal(0, "%s --out whole --set grid.sleep=false", run);
    shoal(0, "%s --out cut --set grid.tile=8", run);
    assert_same_results("whole", "cut");
    cr_assert_lt(summary_number("cut", "cell_updates"), 0.9 * summary_number("whole", "cell_updates"));
}

Test(viscosity, what_it_cannot_do_is_told)
{
    const char *pond = "grid = { x = [0, 100]; cell_size = 10; }; time = { end = 9; }; formula = { bed = -1; };";
    assert_holds(run_case(pond, "--set viscosity.constant=1e5"), "would need over 256 substeps");
    assert_holds(shoal(2, "check case.cfg --set viscosity.smagorinsky=0"), "nothing would be mixed");
    assert_holds(shoal(2, "check case.cfg --set 'groups.solve.[0]=longwave'"), "cannot follow longwave");
    assert_holds(shoal(2, "check case.cfg --set 'groups.solve.[0]=subgrid'"), "cannot follow subgrid");
}
