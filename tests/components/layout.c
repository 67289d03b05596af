/* Nests that are laid out from grid.targets. */
#include "support.h"

#include <stdio.h>

SUITE(layout);

/* Cells of 1 km. The shore is at x = 80 km, and the sea is 200 m deep at 60 km. */
#define BEACH "(x - 80e3) / 100"
#define PORT "{ name = \"port\"; x = [78.2e3, 80.3e3]; y = [29.1e3, 30.6e3]; cell_size = 50; }"

static void write_case(const char *grid, const char *bed)
{
    write_file("case.cfg",
               format("grid = { x = [0, 100e3]; y = [0, 60e3]; cell_size = 1000;\n%s };\ntime = { end = 1; };\n"
                      "groups = { setup = \"formula\"; };\n"
                      "formula = { bed = \"%s\"; eta = \"0.5 * exp(-((x - 76e3) / 2e3)^2)\"; };",
                      grid, bed));
}

static const char *lay_out(const char *targets, const char *bed, const char *options)
{
    write_case(format("targets = (%s);", targets), bed);
    return shoal(0, "run case.cfg --out out --fresh %s", options);
}

static double nest(int index, const char *key)
{
    return summary_number("out", format("nests.%d.%s", index, key));
}

static int count_nests(void)
{
    return count_in(read_file("out/case.cfg"), "ratio = ");
}

Test(layout, a_chain_has_ratios_of_2_to_5_and_margins_and_covers_its_target)
{
    static const int sizes[][2] = {{900, 2}, {250, 4}, {143, 8}, {50, 20}, {21, 48}, {8, 125}};
    for (size_t k = 0; k < COUNT(sizes); k++) {
        lay_out(PORT, BEACH, format("--set 'grid.targets.[0].cell_size=%d'", sizes[k][0]));
        const int last = count_nests() - 1;
        double size = 1000;
        for (int n = 0; n <= last; n++) {
            cr_assert(nest(n, "ratio") >= 2 && nest(n, "ratio") <= 5);
            cr_assert(!n || nest(n, "west") >= nest(n - 1, "west") + 4 * size);
            cr_assert(!n || nest(n, "north") <= nest(n - 1, "north") - 4 * size);
            size /= nest(n, "ratio");
        }
        assert_near(1000 / size, sizes[k][1], 1e-9);
        cr_assert(nest(last, "west") <= 78.2e3 - 5 * size && nest(last, "east") >= 80.3e3 + 5 * size);
        cr_assert(nest(last, "south") <= 29.1e3 - 5 * size && nest(last, "north") >= 30.6e3 + 5 * size);
        cr_assert(exists("out/maxima_port.nc"));
    }
}

Test(layout, the_printed_nests_give_the_same_run_when_pasted)
{
    write_case("nests = { name = \"own\"; ratio = 3; x = [10e3, 20e3]; y = [10e3, 20e3]; }; targets = (" PORT
               ", { name = \"bay\"; x = [79e3, 80e3]; y = [33e3, 34e3]; cell_size = 37; });",
               BEACH);
    shoal(0, "run case.cfg --out laid --set time.end=60 --threads 2");
    assert_holds(shoal(0, "check case.cfg --json"), "\"text\": \"nests = (\\n  { name = \\\"own\\\";");
    const char *printed = strstr(shoal(0, "check case.cfg"), "nests = (");
    cr_assert(printed && strstr(printed, ");\n"));
    write_case(format("%.*s);", (int)(strstr(printed, ");\n") - printed), printed), BEACH);
    shoal(0, "run case.cfg --out pasted --set time.end=60 --threads 1");
    cr_assert_str_eq(read_file("laid/case.cfg"), read_file("pasted/case.cfg"));
    assert_same_results("laid", "pasted");
    assert_holds(shoal(0, "run case.cfg --out laid --set time.end=60"), "it is done");
}

Test(layout, a_run_goes_on_from_its_file_and_resumes_without_its_relief)
{
    write_rough_relief("relief.nc", (relief_form){.side = 64});
    write_file("case.cfg", "grid = { x = [0, 640]; y = [0, 640]; cell_size = 20;"
                           "targets = ({ name = \"t\"; x = [300, 340]; y = [300, 340]; cell_size = 5; }); };"
                           "time = { end = 1; }; groups = { setup = [\"bathymetry\", \"formula\"]; };"
                           "bathymetry = { files = \"relief.nc\"; }; formula = { eta = \"x / 1000\"; };");
    assert_holds(shoal(2, "check case.cfg --set 'grid.targets.[0].cell_size=0.9'"),
                 "cells of 10, and the limit is 10; use 1 or more");
    shoal(0, "run case.cfg --out out");
    assert_holds(shoal(0, "run case.cfg --out out --set time.end=2"), "resuming from 1 s");
    remove("relief.nc");
    assert_holds(shoal(0, "resume out --set time.end=3"), "resuming from 2 s");
}

Test(layout, near_targets_share_an_outer_nest_and_far_ones_do_not)
{
    lay_out(PORT ", { name = \"near\"; x = [78.2e3, 80e3]; y = [31e3, 32e3]; cell_size = 50; },"
                 "{ name = \"far\"; x = [78.2e3, 80e3]; y = [50e3, 51e3]; cell_size = 50; }",
            BEACH, "");
    const char *text = read_file("out/case.cfg");
    cr_assert_eq(count_nests(), 5);
    assert_holds(text, "name = \"port\"; parent = \"port_1\"");
    assert_holds(text, "name = \"near\"; parent = \"port_1\"");
    assert_holds(text, "name = \"far\"; parent = \"far_1\"");
}

Test(layout, a_chain_grows_within_a_coarser_target_or_a_typed_nest)
{
    lay_out(PORT ", { name = \"coast\"; x = [75e3, 82e3]; y = [20e3, 40e3]; cell_size = 250; }", BEACH, "");
    assert_holds(read_file("out/case.cfg"), "name = \"port\"; parent = \"coast\"");
    write_case("nests = { name = \"own\"; ratio = 4; x = [70e3, 90e3]; y = [20e3, 40e3]; }; targets = " PORT ";",
               BEACH);
    shoal(0, "run case.cfg --out out --fresh");
    assert_holds(read_file("out/case.cfg"), "name = \"port\"; parent = \"own\"");
    cr_assert_eq(nest(1, "ratio"), 5);
}

/* On an even bed the west side lies 10 cells from the box, at 48 km. */
Test(layout, a_rim_moves_off_a_shore_and_a_step_and_out_of_deep_water)
{
    const char *box = "{ name = \"t\"; x = [50e3, 60e3]; y = [20e3, 40e3]; cell_size = 200; }";
    lay_out(box, "-50", "");
    cr_assert_eq(nest(0, "west"), 48e3);
    lay_out(box, "x < 48e3 ? 5 : -50", "");
    cr_assert_leq(nest(0, "west"), 46e3);
    lay_out(box, "x < 48e3 ? -10 : -50", "");
    cr_assert_leq(nest(0, "west"), 46e3);
    lay_out(box, "x < 49e3 ? -4000 : -50", "");
    cr_assert_eq(nest(0, "west"), 49e3);
}

Test(layout, deep_water_in_a_box_is_covered_and_told_of)
{
    cr_assert_null(strstr(lay_out(PORT, BEACH, ""), "warning"));
    assert_holds(lay_out(PORT, "x < 78.4e3 ? -800 : -20", ""), "so its nest takes 4.0 times the steps");
    cr_assert_leq(nest(1, "west"), 78.2e3);
}

Test(layout, under_a_staggered_solver_the_outer_rim_lies_off_the_shelf)
{
    const char *options = "--set 'groups.solve=[\"longwave\",\"coriolis\"]' --set coriolis.latitude=30 "
                          "--set 'grid.targets.[0].from=0.5'";
    lay_out(PORT, BEACH, "");
    cr_assert_gt(nest(0, "west"), 70e3);
    cr_assert_null(strstr(lay_out(PORT, BEACH, options), "part of the rim"));
    cr_assert(nest(0, "west") <= 60e3 && nest(0, "west") >= 55e3);
    assert_holds(read_file("out/case.cfg"), "solve = [\"fwave\", \"coriolis\", \"friction\"];");
    assert_holds(read_file("out/case.cfg"), "from = 0.5;");
    assert_holds(lay_out(PORT, "(x - 80e3) / 1000", options), "the rim of port_1 lies in less than 200 m");
}

Test(layout, it_works_in_1d_across_the_date_line_and_with_a_field_of_another_group)
{
    lay_out(PORT, BEACH,
            "--unset grid.y --unset 'grid.targets.[0].y' --set 'groups.solve=[\"fwave\", \"friction\"]' "
            "--set formula.manning=0.03");
    cr_assert(count_nests() == 2 && nest(1, "west") < 78.2e3 && nest(1, "east") > 80.3e3);
    write_file("case.cfg", "grid = { coordinates = \"spherical\"; x = [170, 190]; y = [-20, -10]; cell_size = 0.25;"
                           "targets = { name = \"t\"; x = [-180.2, -179.8]; y = [-16, -15.8]; cell_size = 0.05; }; };"
                           "time = { end = 1; }; groups = { setup = \"formula\"; }; formula = { bed = -100; };");
    shoal(0, "run case.cfg --out out --fresh");
    cr_assert(nest(0, "west") < 179.8 && nest(0, "east") > 180.2);
}

Test(layout, what_lies_far_from_a_target_or_came_from_another_run_changes_no_nest)
{
    lay_out(PORT, BEACH, "");
    const double west = nest(0, "west");
    write_file("hump.csv", "x,y,eta\n10e3,10e3,1\n20e3,10e3,1\n10e3,20e3,1\n20e3,20e3,1\n");
    write_file("more.cfg", "groups = { setup = [\"formula\", \"structures\", \"initial\"]; };"
                           "structures = { levees = { x = [5e3, 9e3]; y = [50e3, 55e3]; crest = 1; };"
                           "pumps = { x = [5e3, 9e3]; y = [5e3, 5e3]; capacity = 1; }; };"
                           "initial = { file = \"hump.csv\"; outside = \"keep\"; };");
    lay_out(PORT, BEACH, "more.cfg");
    assert_near(nest(0, "west"), west, 0);
}

Test(layout, bad_targets_are_refused_with_the_mend)
{
    static const char *const cases[][2] = {
        {"x=[120e3, 121e3]", "lies outside the grid, which must have 5 cells around a target; keep it from 5000 to"},
        {"y=[1e3, 2e3]", "is too near the side of the grid"},
        {"x=[80e3, 79e3]", "the edges do not ascend"},
        {"cell_size=1000", "is no finer than the cells of root, which are 1000 m; use 500 or less"},
        {"cell_size=0.1", "makes 3.15e+08 cells in port"},
        {"x=[92e3, 94e3]", "lies wholly on land, 120 m or more above the water"},
        {"name=\"a b\"", "goes into files' names"},
        {"name=\"root\"", "another grid is called"},
    };
    write_case("targets = (" PORT ");", BEACH);
    for (size_t k = 0; k < COUNT(cases); k++) {
        assert_holds(shoal(2, "check case.cfg --set 'grid.targets.[0].%s'", cases[k][0]), cases[k][1]);
    }
    assert_holds(shoal(2, "check case.cfg --unset 'grid.targets.[0].y'"), "case.cfg:2: grid.targets.[0]: y is missing");
}

Test(layout, targets_that_clash_are_refused)
{
    static const char *const cases[][2] = {
        {"targets = (" PORT ", { name = \"b\"; x = [79e3, 81e3]; y = [30e3, 31e3]; cell_size = 50; });",
         "port and b lie too close"},
        {"targets = (" PORT
         ", { name = \"b\"; x = [79e3, 81e3]; y = [32e3, 33e3]; cell_size = 50; solve = \"roe\"; });",
         "b shares its outer nest with port, but not its `solve`"},
        {"targets = (" PORT ", { name = \"b\"; x = [75e3, 82e3]; y = [20e3, 40e3]; cell_size = 250; until = 9; });",
         "until: can have no effect"},
        {"targets = " PORT "; nests = { name = \"own\"; ratio = 2; x = [70e3, 79e3]; y = [20e3, 40e3]; };",
         "the nests for port would overlap the nest own"},
    };
    for (size_t k = 0; k < COUNT(cases); k++) {
        write_case(cases[k][0], BEACH);
        assert_holds(shoal(2, "check case.cfg"), cases[k][1]);
    }
}
