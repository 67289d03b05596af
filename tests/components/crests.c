/* Crests on the edges of fwave's and roe's cells, and what else must heed them. */
#include "support.h"

#include <stdio.h>

SUITE(crests);

#define FIELDS "out/fields.nc"
#define WALLS "boundary = { all = \"wall\"; };"
#define NESTS                                                                                                          \
    "nests = ({ name = \"n\"; ratio = 3; x = [80, 160]; y = [60, 170]; },"                                             \
    "{ name = \"m\"; ratio = 2; x = [160, 210]; y = [90, 200]; });"

static void write_case(const char *solve, const char *text)
{
    write_file("case.cfg", format("groups = { setup = [\"formula\", \"structures\"]; solve = [%s];"
                                  "output = [\"netcdf_out\"]; checkpoint = []; }; %s",
                                  solve, text));
}

static const char *run_case(const char *solve, const char *text)
{
    write_case(solve, text);
    return shoal(0, "run case.cfg --out out --fresh --threads 1");
}

static double mean_of_column(const char *name, size_t column)
{
    const values all = read_frame(FIELDS, name, -1);
    double sum = 0;
    for (size_t k = column; k < all.count; k += all.nx) {
        sum += all.at[k];
    }
    return sum * (double)all.nx / (double)all.count;
}

/* A channel of 100 m, which is fed with a discharge that has this head. */
Test(crests, a_levee_at_any_angle_passes_a_broad_crested_weirs_discharge)
{
    const double angles[] = {0, 25, 45, 65};
    const double heads[] = {0.1, 1};
    for (size_t k = 0; k < 2 * COUNT(angles); k++) {
        const double angle = angles[k / 2] * M_PI / 180;
        const double head = heads[k % 2];
        const double discharge = 1.705 * pow(head, 1.5) * 100 / cos(angle);
        run_case(k % 3 ? "\"fwave\"" : "\"roe\"",
                 format("grid = { x = [0, 400]; y = [0, 100]; cell_size = 12.5; }; time = { end = 900; };"
                        "formula = { bed = -6; eta = \"x < 99 + y * %.9f ? %g : -5\"; };"
                        "structures = { levees = { x = [99, %.9f]; y = [0, 100]; crest = 3; }; };"
                        "boundary = { all = \"wall\"; east = \"outflow\";"
                        "west = { type = \"discharge\"; discharge = %g; }; };",
                        tan(angle), 3 + head, 99 + 100 * tan(angle), discharge));
        const double total = mean_of_column("eta", 3) - 3 + pow(discharge / 100 / (9 + head), 2) / (2 * G);
        assert_near(pow(head / total, 1.5), 1, 0.05);
    }
}

/* Bernoulli's law up to the crest, and the momentum balance of a sudden widening behind it. */
static double drowned_drop(double q, double depth, double sill)
{
    double on_crest = depth - sill;
    for (int k = 0; k < 50; k++) {
        on_crest = sqrt(depth * depth + 2 * q * q / G * (1 / depth - 1 / on_crest)) - sill;
    }
    return pow(q / on_crest - q / depth, 2) / (2 * G);
}

Test(crests, a_drowned_weir_loses_the_head_of_borda_and_carnot)
{
    write_file("level.txt", "0 0\n9000 0\n");
    run_case("\"fwave\"", "grid = { x = [0, 200]; cell_size = 10; }; time = { end = 6000; };"
                          "formula = { bed = -4; hu = 1; }; structures = { levees = { x = 100; crest = -1; }; };"
                          "boundary = { west = { type = \"discharge\"; discharge = 1; };"
                          "east = { type = \"level\"; file = \"level.txt\"; }; };");
    assert_near((mean_of_column("eta", 5) - mean_of_column("eta", 15)) / drowned_drop(1, 4, 3), 1, 0.15);
}

static const char *const PULSE =
    "time = { end = 100; }; formula = { bed = -10; eta = \"(x < 900) * 0.1 * exp(-(x - 500)^2 / 1e4)\";"
    "hu = \"sqrt(98.1) * eta\"; };";

static values after_pulse(double length, double place, double crest)
{
    run_case("\"fwave\"", format("grid = { x = [0, %g]; cell_size = 5; }; %s" WALLS
                                 "structures = { levees = { x = %g; crest = %g; }; };",
                                 length, PULSE, place, crest));
    return read_frame(FIELDS, "eta", -1);
}

static double greatest_difference(values one, values other, size_t count)
{
    double most = 0;
    for (size_t k = 0; k < count; k++) {
        most = fmax(most, fabs(one.at[k] - other.at[k]));
    }
    return most;
}

Test(crests, a_wave_reflects_from_a_high_crest_and_passes_a_deep_one)
{
    const values reflected = after_pulse(1000, 20, -20);
    const values passed = after_pulse(2000, 1000, -20);
    const values held = after_pulse(2000, 1000, 1);
    cr_expect_lt(greatest_difference(held, reflected, 200), 0.002);
    cr_expect_eq(largest((values){held.at + 200, 200, 200}), 0);
    cr_expect_lt(greatest_difference(after_pulse(2000, 1000, -5), passed, 400), 0.002);
    cr_expect_lt(greatest_difference(after_pulse(2000, 1000, -9.9), passed, 400), 0.0001);
}

/* A line through (121, 118), with waves on the side where this is negative. */
static const char *across(double angle)
{
    return format("((x - 121) * %.12f + (y - 118) * %.12f)", cos(angle), sin(angle));
}

static const char *basin(double angle, const char *grid, double datum, double behind, double crest)
{
    return format("grid = { x = [0, 240]; y = [0, 240]; cell_size = 10; %s }; time = { end = 60; };"
                  "water = { sea_level = %g; }; formula = { bed = \"%g + sin(x / 23) * cos(y / 17)\";"
                  "eta = \"%g + (%s < 0 ? (%s < -20) * 0.7 * exp(-(%s + 60)^2 / 900) * sin(x / 30)^2 : %g)\"; };"
                  "structures = { levees = { x = [%.12g, %.12g]; y = [%.12g, %.12g]; crest = %g; }; };" WALLS,
                  grid, datum, datum - 5, datum, across(angle), across(angle), across(angle), behind,
                  121 + 400 * sin(angle), 121 - 400 * sin(angle), 118 - 400 * cos(angle), 118 + 400 * cos(angle),
                  datum + crest);
}

/* Of the cells that lie further behind the line than a margin. */
static void assert_still_behind(const char *path, double angle, double margin)
{
    const values x = read_variable(path, "x");
    const values y = read_variable(path, "y");
    const values first = read_frame(path, "h", 0);
    const values last = read_frame(path, "h", -1);
    const values discharge = read_frame(path, "hu", -1);
    for (size_t k = 0; k < first.count; k++) {
        if ((x.at[k % x.count] - 121) * cos(angle) + (y.at[k / x.count] - 118) * sin(angle) > margin) {
            cr_assert(last.at[k] == first.at[k] && !(fabs(discharge.at[k]) > 0), "%s, at %g rad: cell %zu", path, angle,
                      k);
        }
    }
}

/* A parent's cells under a nest mix the two sides. */
Test(crests, nothing_stirs_behind_a_levee_at_any_angle_even_across_rims)
{
    static const char *const solves[] = {"\"fwave\"", "\"roe\", \"friction\"", "\"fwave\", \"dispersion\"",
                                         "\"fwave\", \"viscosity\""};
    for (int k = 0; k < 12; k++) {
        const double angle = k < 2 ? k * M_PI / 2 : 0.55 * k;
        const bool nested = k % 4 != 2 && k != 3;
        const double behind = !nested ? 1.5 : k % 3 ? 0 : -9;
        run_case(solves[k % 4], basin(angle, nested ? NESTS : "tile = 7;", k % 5 ? 0 : 900, behind, 3));
        assert_still_behind(FIELDS, angle, nested ? 8 : 0);
        for (int n = 0; nested && n < 2; n++) {
            assert_still_behind(n ? "out/fields_m.nc" : "out/fields_n.nc", angle, 0);
        }
        cr_expect_lt(fabs(summary_number("out", "volume.inflow")), 1e-4);
    }
}

Test(crests, overflow_has_the_same_bits_on_any_tiles_and_ranks, .init = enter_with_leaks)
{
    run_case("\"fwave\", \"viscosity\", \"friction\"", basin(0.6, NESTS, 0, -9, 0.1));
    cr_assert_gt(largest(read_frame(FIELDS, "h", -1)), 0);
    on_ranks(2, 0, "run case.cfg --out other --threads 1 --set grid.tile=5");
    assert_same_results("out", "other");
}

/* The sea is the water at (5, 5). */
static double wet_cells(const char *flags, double crest)
{
    write_case("\"fwave\"",
               format("grid = { x = [0, 240]; y = [0, 240]; cell_size = 10; }; time = { end = 20; };"
                      "formula = { bed = -2; }; boundary = { all = \"periodic\"; };"
                      "water = { fill = \"connected\"; sea = { x = 5; y = 5; }; }; structures = { levees = {"
                      "x = [100, 240, 240, 100, 100]; y = [40, 40, 140, 140, 40]; crest = %g; }; };",
                      crest));
    shoal(0, "run case.cfg --out out --fresh --threads 1 %s", flags);
    return summary_number("out", "volume.final") / 200;
}

Test(crests, a_polder_behind_a_levee_starts_dry_and_stays_so)
{
    write_file("nests.cfg", "grid = { tile = 4;" NESTS "};");
    assert_near(wet_cells("", 1), 576 - 140, 1e-3);
    assert_near(wet_cells("--set grid.tile=5", 1), 576 - 140, 1e-3);
    assert_near(wet_cells("nests.cfg", 1), 576 - 140, 1e-3);
    assert_near(wet_cells("nests.cfg", -0.5), 576, 1e-3);
}

Test(crests, a_side_does_not_flood_the_land_behind_a_levee_that_meets_it)
{
    write_file("level.txt", "0 0\n100 2\n900 2\n");
    run_case("\"fwave\"", "grid = { x = [0, 200]; y = [0, 100]; cell_size = 10; }; time = { end = 200; };"
                          "formula = { bed = \"x < 50 ? -3 : 0.5\"; };"
                          "structures = { levees = { x = [100, 100]; y = [0, 100]; crest = 4; }; };"
                          "boundary = { all = \"wall\"; south = { type = \"level\"; file = \"level.txt\"; }; };");
    cr_expect_gt(mean_of_column("h", 9), 1);
    cr_expect_eq(mean_of_column("h", 10), 0);
}

/* The crest ends at 0, and a pond of 100 m drains over it from a head of 0.5 m. */
Test(crests, a_crest_sinks_with_the_ground)
{
    write_file("sink.asc", "ncols 3\nnrows 3\nxllcorner -100\nyllcorner -100\ncellsize 200\n"
                           "-1 -1 -1\n-1 -1 -1\n-1 -1 -1\n");
    write_case("\"fwave\"",
               "grid = { x = [0, 200]; y = [0, 20]; cell_size = 10; }; time = { end = 300; };"
               "formula = { bed = -4; eta = \"x < 100 ? 1.5 : -9\"; }; displacement = { file = \"sink.asc\"; };"
               "structures = { levees = { x = [100, 100]; y = [0, 20]; crest = 1; }; };" WALLS);
    shoal(0, "run case.cfg --out out --set 'groups.setup=[\"formula\", \"displacement\", \"structures\"]'");
    assert_near(mean_of_column("eta", 5), pow(1 / sqrt(0.5) + 1.705 * 300 / 200, -2), 0.002);
}

Test(crests, longwave_allows_only_the_lines_within_its_nests)
{
    const char *text = "grid = { x = [0, 2000]; cell_size = 50; nests = { name = \"n\"; ratio = 2; x = [1000, 1500];"
                       "solve = [\"fwave\"]; }; }; time = { end = 10; }; formula = { bed = -300; };"
                       "structures = { levees = { x = 1200; crest = 1; }; };";
    run_case("\"longwave\"", text);
    assert_holds(shoal(2, "check case.cfg --set 'structures.levees={ x = 600; crest = 1; }'"),
                 "longwave knows no crests");
}

Test(crests, dispersion_allows_no_line_at_a_rim)
{
    write_case("\"fwave\", \"dispersion\"", basin(0.6, NESTS, 0, 0, 3));
    assert_holds(shoal(2, "check case.cfg"), "where dispersion is unstable");
}

/* A levee of 3 m and 10 m wide, on land at -1 m, in relief of 5 m. */
static const char *check_relief(const char *more)
{
    FILE *file = fopen("relief.asc", "w");
    cr_assert_not_null(file);
    fprintf(file, "ncols 160\nnrows 40\nxllcorner 0\nyllcorner 0\ncellsize 5\n");
    for (int k = 0; k < 160 * 40; k++) {
        fprintf(file, "%d ", k % 160 < 40 ? -5 : k % 160 / 2 == 41 ? 3 : -1);
    }
    fclose(file);
    write_file("case.cfg", "grid = { x = [0, 800]; y = [0, 200]; cell_size = 50; }; time = { end = 1; };"
                           "groups = { setup = [\"bathymetry\"]; }; bathymetry = { files = \"relief.asc\"; };");
    write_file("more.cfg", more);
    return shoal(0, "check case.cfg more.cfg --threads 1");
}

Test(crests, check_says_where_the_means_have_sunk_a_crest)
{
    const char *found = check_relief("");
    assert_holds(found, "near x = 475,");
    assert_holds(found, "out of 70000 m2 up to 3.00 m, but the cells let it in at -0.20 m");
    cr_expect_null(strstr(check_relief("grid = { cell_size = 25; };"), "sunk_crests"));
    write_file("surge.txt", "0 0\n1 2\n");
    assert_holds(check_relief("grid = { cell_size = 25; }; boundary = { west = { type = \"level\"; file = "
                              "\"surge.txt\"; }; };"),
                 "let it in at 0.60 m");
    cr_expect_null(strstr(check_relief("groups = { setup = [\"bathymetry\", \"structures\"]; };"
                                       "structures = { levees = { x = [415, 415]; y = [0, 200]; crest = 3; }; };"),
                          "sunk_crests"));
    cr_expect_null(strstr(check_relief("groups = { solve = [\"subgrid\"]; };"), "sunk_crests"));
}
