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
        shoal_rig *rig =
            after_a_wave("fields = [\"momentum_flux_max\", \"eta_min\", \"wet_duration\", \"flood_depth\"];");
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

Test(maxima, the_thresholds_can_be_set)
{
    shoal_rig *rig = after_a_wave("arrival_threshold = \"1 mm\"; min_depth = 0.01;");
    assert_near(written(rig, "arrival_time", SEA), 10, 0);
    assert_near(written(rig, "speed_max", BEACH), 60 * 32, 1e-3);
    shoal_rig_close(rig);
}
