#include "support.h"

SUITE(maxima);

enum { SEA, BEACH, HILL };

/* At 10, 20 and 30 s, the sea goes from 1 to 1.005, 3 and 2. Only the highest water reaches the beach. */
static shoal_rig *after_a_wave(const char *options)
{
    static const double levels[] = {1, 1.005, 3, 2};
    shoal_rig *rig = rig_of("maxima", format("grid = { x = [0, 3]; cells = [3]; }; maxima = { %s };", options));
    shoal_rig_set(rig, "bed", SEA, 0, -9);
    shoal_rig_set(rig, "bed", BEACH, 0, 2.96875);
    shoal_rig_set(rig, "bed", HILL, 0, 20);
    for (size_t k = 0; k < COUNT(levels); k++) {
        shoal_rig_fill(rig, "eta", levels[k]);
        shoal_rig_fill(rig, "hu", k == 2 ? 36 : 1);
        shoal_rig_fill(rig, "hv", k == 2 ? -48 : 0);
        call(rig, "output", k ? 10 : 0);
    }
    call(rig, "finish", 0);
    return rig;
}

static double written(shoal_rig *rig, const char *name, int cell)
{
    return read_variable(shoal_rig_path(rig, "maxima.nc"), name).at[cell];
}

Test(maxima, keeps_the_extremes_and_their_times)
{
    for (int isa = 0; use_isa(isa); isa++) {
        shoal_rig *rig = after_a_wave("");
        assert_near(written(rig, "eta_max", SEA), 3, 0);
        assert_near(written(rig, "h_max", SEA), 12, 0);
        assert_near(written(rig, "speed_max", SEA), 5, 1e-6);
        assert_near(written(rig, "time_of_max", SEA), 20, 0);
        assert_near(written(rig, "arrival_time", SEA), 20, 0);
        assert_near(written(rig, "arrival_time", BEACH), 20, 0);
        assert_near(written(rig, "speed_max", BEACH), 0, 0); /* thinner than min_depth */
        assert_near(written(rig, "h_max", HILL), 0, 0);
        cr_assert(isnan(written(rig, "eta_max", HILL)) && isnan(written(rig, "arrival_time", HILL)));
        assert_near(written(rig, "bed_initial", HILL), 20, 0);
        shoal_rig_close(rig);
    }
}

Test(maxima, keeps_the_fields_that_are_not_kept_unasked)
{
    for (int isa = 0; use_isa(isa); isa++) {
        shoal_rig *rig = after_a_wave("fields = [\"momentum_flux_max\", \"eta_min\", \"wet_duration\", \"flood_depth\","
                                      "\"depth_speed_max\"];");
        assert_near(written(rig, "depth_speed_max", SEA), 60, 1e-5);
        cr_assert(isnan(written(rig, "depth_speed_max", HILL)));
        assert_near(written(rig, "momentum_flux_max", SEA), 12 * 25, 1e-4);
        assert_near(written(rig, "eta_min", SEA), 1, 0);
        assert_near(written(rig, "eta_min", BEACH), 2.96875, 0);
        assert_near(written(rig, "wet_duration", SEA), 30, 0);
        assert_near(written(rig, "wet_duration", BEACH), 10, 0);
        assert_near(written(rig, "wet_duration", HILL), 0, 0);
        assert_near(written(rig, "flood_depth", BEACH), 0.03125, 0);
        cr_assert(isnan(written(rig, "flood_depth", SEA)) && isnan(written(rig, "flood_depth", HILL)));
        shoal_rig_close(rig);
    }
}

Test(maxima, the_time_under_water_loses_no_short_step_to_rounding)
{
    shoal_rig *rig = rig_of("maxima", "grid = { x = [0, 1]; cells = [1]; }; maxima = { fields = \"wet_duration\"; };");
    shoal_rig_fill(rig, "bed", 1);
    call(rig, "output", 0);
    shoal_rig_fill(rig, "eta", 2);
    call(rig, "output", 1e6);
    for (int k = 0; k < 1000; k++) {
        call(rig, "output", 0.02);
    }
    call(rig, "finish", 0);
    assert_near(written(rig, "wet_duration", 0), 1e6 + 20, 0.1);
    shoal_rig_close(rig);
}

Test(maxima, the_thresholds_can_be_set)
{
    shoal_rig *rig = after_a_wave("arrival_threshold = \"1 mm\"; min_depth = 0.01;");
    assert_near(written(rig, "arrival_time", SEA), 10, 0);
    assert_near(written(rig, "speed_max", BEACH), 60 * 32, 1e-3);
    shoal_rig_close(rig);
}

/* A shelf sinks by 0.8 m between 10 and 20 s, with the water on it and the beach behind it, and is back at 40 s. */
static void write_sinking_shelf(void)
{
    write_file("sink.tt3", "2 mx\n2 my\n4 mt\n3000 xlower\n0 ylower\n10 t0\n3000 dx\n1000 dy\n10 dt\n"
                           "0 0\n0 0\n-0.8 -0.8\n-0.8 -0.8\n-0.8 -0.8\n-0.8 -0.8\n0 0\n0 0\n");
    write_file("case.cfg",
               "grid = { x = [0, 6000]; y = [0, 400]; cell_size = 50; }; time = { end = 60; };"
               "groups = { setup = [\"formula\", \"displacement\"]; output = [\"maxima\", \"netcdf_out\"]; };"
               "formula = { bed = \"x < 1500 ? -2 : x < 1700 ? 0.1 : x < 2200 ? -2 : x < 4000 ? -3 : 0.2\"; };"
               "displacement = { file = \"sink.tt3\"; }; netcdf_out = { every = 1; fields = \"h\"; };");
}

/* Frames come more often than steps would, so there is one at every step. */
Test(maxima, the_greatest_depth_is_taken_over_a_bed_that_moves)
{
    write_sinking_shelf();
    shoal(0, "run case.cfg --out out");
    shoal(0, "run case.cfg --out late --set maxima.from=25 --set maxima.until=35");
    const values h = read_variable("out/fields.nc", "h");
    const values whole = read_variable("out/maxima.nc", "h_max");
    const values late = read_variable("late/maxima.nc", "h_max");
    for (size_t k = 0; k < whole.count; k++) {
        double deepest[2] = {0};
        for (size_t frame = 0; frame <= 60; frame++) {
            const double depth = h.at[frame * whole.count + k];
            deepest[0] = fmax(deepest[0], depth);
            deepest[1] = frame >= 25 && frame <= 35 ? fmax(deepest[1], depth) : deepest[1];
        }
        assert_near(whole.at[k], deepest[0], 1e-3);
        assert_near(late.at[k], deepest[1], 1e-3);
    }
}

Test(maxima, tiles_sleeping_and_restarts_change_no_bit_over_a_bed_that_moves)
{
    write_sinking_shelf();
    shoal(0, "run case.cfg --out plain --set grid.sleep=false");
    shoal(0, "run case.cfg --out other --set grid.tile=4 --set time.end=15");
    shoal(0, "resume other --set time.end=60");
    assert_same_results("plain", "other");
}
