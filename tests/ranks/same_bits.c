/* Neither the ranks nor where the tiles lie changes a bit. */
#include "../components/columns.h"

SUITE(same_bits);

#define CASE "'" SOURCE_DIR "/tests/runs/island.cfg' "
#define NESTS "'" SOURCE_DIR "/tests/runs/island_nests.cfg' "

static void assert_ranks_are_unseen(int ranks, const char *words, const char *division)
{
    shoal(0, "run %s --out alone --fresh --threads 1", words);
    const char *printed = on_ranks(ranks, 0, "run %s --out spread --fresh %s", words, division);
    cr_assert_eq(count_in(printed, "finished at"), 1, "%s", printed);
    assert_near(summary_number("spread", "ranks"), ranks, 0);
    assert_same_results("alone", "spread");
    assert_near(summary_number("spread", "volume.inflow"), summary_number("alone", "volume.inflow"), 0);
}

Test(same_bits, on_one_rank_and_on_eight)
{
    assert_ranks_are_unseen(1, CASE, "");
    assert_ranks_are_unseen(8, CASE, "");
}

Test(same_bits, with_more_ranks_than_tiles)
{
    assert_ranks_are_unseen(3, "'" SOURCE_DIR "/configs/dam_break.cfg'", "--set grid.tile=300");
}

Test(same_bits, with_nests_threads_and_tiles_dealt_like_cards)
{
    add_probe("cards",
              "provides = ({ service = \"balancer\"; symbol = \"probe_rotating_balancer\"; several = true; });");
    assert_ranks_are_unseen(3, CASE NESTS, "--threads 2 --set 'grid.tile=[9,7]' --set mpi.balancer=cards");
}

Test(same_bits, with_columns_of_air)
{
    shoal(0, "run " STORM_IN_COLUMNS "--out alone --threads 1");
    on_ranks(2, 0, "run " STORM_IN_COLUMNS "--out spread --set grid.tile=4");
    assert_same_results("alone", "spread");
}

Test(same_bits, with_subgrid)
{
    assert_ranks_are_unseen(3, VALLEY ON_SUBGRID "--set time.end=200", "--set 'grid.tile=[9,7]'");
}

Test(same_bits, with_longwave)
{
    assert_ranks_are_unseen(3, CASE "--set 'groups.solve.[0]=longwave' --set coriolis.enabled=false",
                            "--set 'grid.tile=[19,7]'");
}

Test(same_bits, with_dispersion_and_loading)
{
    assert_ranks_are_unseen(3, CASE "'" SOURCE_DIR "/tests/runs/dispersive.cfg' " NESTS "--set time.end=20",
                            "--set 'grid.tile=[19,17]'");
    assert_ranks_are_unseen(2, "'" SOURCE_DIR "/tests/runs/ocean.cfg'", "--set 'grid.tile=[19,17]'");
}

Test(same_bits, with_periodic_sides_and_a_fixed_split)
{
    assert_ranks_are_unseen(2, CASE "--unset boundary.west --set boundary.all=periodic", "--set mpi.balance=false");
    assert_near(summary_number("spread", "migrations"), 0, 0);
}

Test(same_bits, with_a_bed_that_moves)
{
    write_forced_island();
    assert_ranks_are_unseen(2, CASE "more.cfg --set okada.faults.rise_time=10", "--set grid.tile=16");
}

Test(same_bits, down_a_valley_at_any_height)
{
    add_probe("cards",
              "provides = ({ service = \"balancer\"; symbol = \"probe_rotating_balancer\"; several = true; });");
    assert_ranks_are_unseen(2, VALLEY, "--set 'grid.tile=[9,7]' --set mpi.balancer=cards");
    assert_ranks_are_unseen(3, HIGH_VALLEY, "--set grid.tile=12");
}

Test(same_bits, with_weather_rivers_and_tides)
{
    write_stormy_case();
    assert_ranks_are_unseen(3, "case.cfg", "--set grid.tile=12");
}

Test(same_bits, with_gridded_rain_and_infiltration)
{
    write_rainy_case();
    assert_ranks_are_unseen(2, "case.cfg", "--set grid.tile=12");
}

Test(same_bits, with_real_relief_and_only_the_connected_sea_filled)
{
    assert_ranks_are_unseen(4, "'" SOURCE_DIR "/configs/quake.cfg' --set time.end=600", "");
}

Test(same_bits, with_longwave_among_shoals_and_ponds)
{
    write_file("rough.cfg", "formula = { bed = \"max(-40, x / 100 - 45) + 14 * sin(x / 130) * cos(x * y / 4e5)\";"
                            "            eta = \"bed > 0 ? 0 : 5 * exp(-((x - 900)^2 + (y - 1700)^2) / 600^2)\"; };");
    assert_ranks_are_unseen(3, CASE "rough.cfg --set 'groups.solve.[0]=longwave' --set coriolis.enabled=false",
                            "--set 'grid.tile=[19,7]'");
    static const char *const figures[] = {"longwave.cells_walled", "enclosed_water.0.cells", "enclosed_water.1.x",
                                          "stations.1.moved_by"};
    for (size_t k = 0; k < COUNT(figures); k++) {
        cr_assert_gt(summary_number("alone", figures[k]), 0, "%s", figures[k]);
        assert_near(summary_number("spread", figures[k]), summary_number("alone", figures[k]), 0);
    }
}

Test(same_bits, when_a_checkpoint_resumes_on_any_number_of_ranks)
{
    shoal(0, "run " CASE NESTS "--out whole");
    on_ranks(3, 0, "run " CASE NESTS "--out broken --set time.end=60");
    on_ranks(4, 0, "resume broken --set time.end=120 --set mpi.readers=2 --set grid.tile=11");
    shoal(0, "resume broken --set time.end=180");
    on_ranks(2, 0, "run " CASE NESTS "--out broken");
    assert_near(summary_number("broken", "resumed_from"), 180, 0);
    assert_same_results("whole", "broken");
}
