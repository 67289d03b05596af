/* A device for each rank. */
#include "device.h"

DEVICE_SUITE(device_ranks);

Test(device_ranks, give_the_bits_of_one_host_while_tiles_migrate)
{
    const char *run = "run " ISLAND "--set grid.tile=16 --set time.end=120 "
                      "--set 'groups.solve=[\"fwave\", \"inflow\", \"coriolis\", \"friction\"]' "
                      "--set 'inflow.rain={ rate = 1e-4; }'";
    shoal(0, "%s --out host", run);
    on_ranks(3, 0, "%s --out device --device opencl", run);
    assert_same_results("host", "device");
    cr_assert_gt(summary_number("device", "migrations"), 0);
    assert_near(summary_number("device", "volume.inflow"), summary_number("host", "volume.inflow"), 1e-3);
}

Test(device_ranks, take_nests_and_columns)
{
    static const char *const runs[] = {ISLAND "'" SOURCE_DIR
                                              "/tests/runs/island_nests.cfg' --set time.end=20 --set grid.tile=32",
                                       COLUMNS UNEQUAL "--set grid.tile=8 --set time.end=1200"};
    for (size_t k = 0; k < COUNT(runs); k++) {
        shoal(0, "run %s --fresh --out host", runs[k]);
        on_ranks(2, 0, "run %s --fresh --out device --device opencl", runs[k]);
        assert_same_results("host", "device");
    }
}

Test(device_ranks, say_once_that_there_is_none)
{
    cr_assert_eq(count_in(on_ranks(2, 2, "run " ISLAND "--out out --device abacus"), "no device called"), 1);
}
