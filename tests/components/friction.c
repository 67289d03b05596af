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

static const char *with_cover(const char *keys)
{
    return format("grid = { x = [0, 40]; y = [0, 20]; cells = [4, 1]; };"
                  "friction = { manning = { file = \"cover.asc\"; land = 0.06; %s }; };",
                  keys);
}

static void write_cover(int columns, int size, const char *classes)
{
    write_file("cover.asc", format("ncols %d\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize %d\n%s\n%s\n", columns, size,
                                   classes, classes));
}

static void assert_roughness(const char *keys, const double wanted[4])
{
    shoal_rig *rig = rig_of("friction", with_cover(keys));
    shoal_rig_fill(rig, "bed", 1);
    call(rig, "setup", 0);
    for (int i = 0; i < 4; i++) {
        assert_near(shoal_rig_get(rig, "manning", i, 0), wanted[i], 1e-7);
    }
    shoal_rig_close(rig);
}

Test(friction, classes_become_n_before_they_are_interpolated)
{
    write_cover(2, 20, "21 23"); /* 22, between them, has 0.05 */
    assert_roughness("legend = \"nlcd\";", (const double[]){0.02, 0.04, 0.08, 0.1});
    write_cover(4, 10, "10 0 50 7");
    write_file("n.csv", "Our town\n\nID;Name;Manning's n\n50;Built-up, dense;0,2\n7;Pier;0,3\n");
    assert_roughness("legend = \"worldcover\"; table = \"n.csv\"; classes = ( { class = 7; value = 0.4; } );",
                     (const double[]){0.12, 0.06, 0.2, 0.4});
}

Test(friction, a_class_that_the_table_lacks_is_named)
{
    write_cover(4, 10, "10 11 50 7");
    assert_holds(refusal_of("friction", with_cover("legend = \"worldcover\";")),
                 "classes 11, 7, which the table lacks");
    write_file("n.csv", "10,0.1\n11,0.1\n10,0.2\n");
    assert_holds(refusal_of("friction", with_cover("table = \"n.csv\";")), "n.csv:3: class 10 is listed twice");
    write_file("n.csv", "10,0.1\n11,-999\n");
    assert_holds(refusal_of("friction", with_cover("table = \"n.csv\";")), "leave it empty");
    write_cover(2, 20, "21.5 23");
    assert_holds(refusal_of("friction", with_cover("legend = \"nlcd\";")), "nearest neighbour");
    write_file("cover.asc", "x,class\n0,21\n5,23\n40,21\n");
    assert_holds(refusal_of("friction", with_cover("legend = \"nlcd\";")), "unevenly spaced");
}
