/* Many stations in one file, cross-sections, and maxima on pixels, on several ranks. */
#include "support.h"

TestSuite(stations, .init = enter_with_leaks, .fini = leave_scratch, .timeout = 300);

#define ISLAND                                                                                                         \
    "run '" SOURCE_DIR "/tests/runs/island.cfg' --fresh --set time.end=60 --set stations.format=netcdf "               \
    "--unset stations.points --set stations.file=many.csv "

Test(stations, ranks_change_no_byte_of_the_file)
{
    static const char *const cases[] = {"'" SOURCE_DIR "/tests/runs/island_nests.cfg'", "--set groups.solve=longwave"};
    shell(0, "seq 150 | awk 'BEGIN { print \"name,x,y\" } { print \"s\" $1 \",\" $1 * 40 \",\" $1 * 937 %% 4150 }' "
             ">many.csv");
    for (size_t k = 0; k < COUNT(cases); k++) {
        shoal(0, ISLAND "%s --out one", cases[k]);
        on_ranks(3, 0, ISLAND "%s --out three --threads 1 --set grid.tile=16", cases[k]);
        shell(0, "cmp one/stations.nc three/stations.nc");
    }
}

#define CROSSED_ISLAND                                                                                                 \
    "'" SOURCE_DIR "/tests/runs/island.cfg' --set time.end=60 --set groups.solve=subgrid --set subgrid.pixels=3 "      \
    "--set 'groups.output=[\"maxima\", \"sections\"]' "                                                                \
    "--set 'sections={ every = 7; lines = { name = \"a\"; x = [500, 3100]; y = [4000, 100]; }; }' "

Test(stations, ranks_change_no_bit_of_sections_or_pixels)
{
    shoal(0, "run " CROSSED_ISLAND "--out one");
    on_ranks(2, 0, "run " CROSSED_ISLAND "--out two --threads 1 --set grid.tile=8");
    cr_assert(exists("two/maxima_fine.nc") && summary_number("two", "sections.0.volume") != 0);
    assert_same_results("one", "two");
}
