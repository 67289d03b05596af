/* How the work is divided changes no bit. */
#include "support.h"

SUITE(same_bits);

#define ISLAND "run '" SOURCE_DIR "/tests/runs/island.cfg' --fresh --set 'groups.checkpoint=[]'"

static void assert_division_is_unseen(const char *settings)
{
    static const char *const divisions[] = {"--threads 3 --set 'grid.tile=[16,8]'", "--set 'grid.tile=[5,41]'",
                                            "--set grid.tile=33 --set grid.sleep=false"};
    shoal(0, ISLAND " --out plain --threads 1 --set grid.tile=200 %s", settings);
    for (size_t k = 0; k < COUNT(divisions); k++) {
        shoal(0, ISLAND " --out divided %s %s", divisions[k], settings);
        assert_same_results("plain", "divided");
        assert_near(summary_number("divided", "volume.inflow"), summary_number("plain", "volume.inflow"), 0);
    }
}

Test(same_bits, on_each_instruction_set)
{
    for (int isa = 0; use_isa(isa); isa++) {
        assert_division_is_unseen("");
    }
}

Test(same_bits, with_roe_at_first_order_and_walls_at_the_shore)
{
    assert_division_is_unseen("--set 'groups.solve.[0]=roe' --set roe.order=1 --set water.shore=wall");
}

Test(same_bits, with_roe_and_periodic_sides)
{
    assert_division_is_unseen("--set 'groups.solve.[0]=roe' --unset boundary.west --set boundary.all=periodic");
}

Test(same_bits, with_subgrid_also_across_a_restart)
{
    assert_division_is_unseen(ON_SUBGRID "--unset boundary.west --set boundary.all=periodic --set time.end=60");
    for (int isa = 0; use_isa(isa); isa++) {
        shoal(0,
              "run " HIGH_VALLEY ON_SUBGRID "--fresh --out plain --threads 1 --set grid.tile=200 --set time.end=200");
        shoal(0, "run " HIGH_VALLEY ON_SUBGRID
                 "--fresh --out divided --threads 3 --set 'grid.tile=[7,5]' --set time.end=100");
        shoal(0, "resume divided --set time.end=200");
        assert_same_results("plain", "divided");
    }
}

Test(same_bits, on_a_sphere_with_real_relief)
{
    const char *tohoku = "run '" SOURCE_DIR "/configs/tohoku.cfg' --set time.end=1200 --set grid.cell_size=0.2";
    shoal(0, "%s --out plain --threads 1", tohoku);
    shoal(0, "%s --out divided --threads 3 --set 'grid.tile=[19,7]'", tohoku);
    assert_same_results("plain", "divided");
}

Test(same_bits, down_a_valley_at_any_height_also_across_a_restart)
{
    static const char *const valleys[] = {VALLEY, HIGH_VALLEY};
    for (int isa = 0; use_isa(isa); isa++) {
        for (size_t k = 0; k < COUNT(valleys); k++) {
            shoal(0, "run %s --fresh --out plain --threads 1 --set grid.tile=200", valleys[k]);
            shoal(0, "run %s --fresh --out divided --threads 2 --set 'grid.tile=[7,5]' --set time.end=200", valleys[k]);
            shoal(0, "resume divided --set 'grid.tile=[18,9]' --set time.end=400");
            assert_same_results("plain", "divided");
            cr_assert_gt(summary_number("plain", "stations.1.peak") - summary_number("plain", "water.sea_level"), 16);
        }
    }
}

Test(same_bits, with_longwave_in_a_high_lake)
{
    assert_division_is_unseen(
        "--set 'groups.solve.[0]=longwave' --set coriolis.enabled=false --set water.sea_level=900 "
        "--set 'formula.bed=\"860 + x / 200\"' --set 'formula.eta=\"900 + (x + y < 900)\"'");
}

Test(same_bits, sleeping_saves_work)
{
    shoal(0, ISLAND " --out out --set grid.tile=8 --set time.end=20");
    cr_assert_lt(summary_number("out", "cell_updates"),
                 0.3 * summary_number("out", "cells") * summary_number("out", "steps"));
}

Test(same_bits, instruction_sets_agree_to_rounding)
{
    for (int isa = 0; use_isa(isa); isa++) {
        shoal(0, ISLAND " --out isa%d --set time.end=60", isa);
        const values level = read_column(format("isa%d/stations/front.csv", isa), 1);
        cr_assert_gt(largest(level), 1);
        assert_near(largest(level), largest(read_column("isa0/stations/front.csv", 1)), 1e-4);
    }
}
