#include "support.h"

SUITE(friction);

Test(friction, follows_mannings_law_at_any_depth_and_step)
{
    uint64_t seed = 2;
    for (int isa = 0; use_isa(isa); isa++) {
        shoal_rig *rig = rig_of("friction", "grid = { x = [0, 21]; cells = [21]; }; friction = { manning = 0.05; };");
        double depths[21];
        for (int i = 0; i < 21; i++) {
            depths[i] = pow(10, draw(&seed, -2.5, 4));
            shoal_rig_set(rig, "bed", i, 0, -depths[i]);
            shoal_rig_set(rig, "hu", i, 0, 3 * depths[i]);
            shoal_rig_set(rig, "hv", i, 0, -4 * depths[i]);
        }
        call(rig, "solve", 10);
        call(rig, "solve", 90);
        for (int i = 0; i < 21; i++) {
            const double kept = depths[i] / (1 + G * 0.05 * 0.05 * 5 * 100 / pow(depths[i], 4.0 / 3));
            assert_near(shoal_rig_get(rig, "hu", i, 0) / kept, 3, 1e-5);
            assert_near(shoal_rig_get(rig, "hv", i, 0) / kept, -4, 1e-5);
        }
        shoal_rig_close(rig);
    }
}

Test(friction, leaves_dry_land_alone)
{
    shoal_rig *rig = rig_of("friction", "grid = { x = [0, 2]; cells = [2]; };");
    shoal_rig_fill(rig, "bed", 5);
    call(rig, "solve", 10);
    assert_near(shoal_rig_get(rig, "hu", 0, 0), 0, 0);
    shoal_rig_close(rig);
}
