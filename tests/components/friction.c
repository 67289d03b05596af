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

Test(friction, n_comes_from_a_raster_and_else_from_land_and_sea)
{
    write_file("n.csv", "x,n\n0.5,0.1\n1.5,0.2\n");
    shoal_rig *rig = rig_of("friction", "grid = { x = [0, 4]; cells = [4]; }; friction = { manning = { file = "
                                        "\"n.csv\"; land = 0.06; sea = 0.02; }; };");
    static const double wanted[] = {0.1, 0.2, 0.02, 0.06};
    shoal_rig_fill(rig, "bed", -1);
    shoal_rig_set(rig, "bed", 3, 0, 1);
    call(rig, "setup", 0);
    shoal_rig_set(rig, "eta", 3, 0, 2);
    shoal_rig_fill(rig, "hu", 1);
    call(rig, "solve", 10);
    for (int i = 0; i < 4; i++) {
        assert_near(shoal_rig_get(rig, "hu", i, 0), 1 / (1 + 10 * G * wanted[i] * wanted[i]), 1e-6);
    }
    shoal_rig_close(rig);
    write_file("n.csv", "x,class\n0.5,11\n1.5,42\n");
    assert_holds(refusal_of("friction", "grid = { x = [0, 4]; cells = [4]; }; friction = { manning = \"n.csv\"; };"),
                 "land cover");
}
