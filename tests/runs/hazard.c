/* The products of an ensemble: against its members' own files, and against sums that can be done by hand. */
#include "support.h"

#include <stdlib.h>

SUITE(hazard);

#define STUDY "ensemble case.cfg --members members.csv --out out "

enum { WET, DRY, UNKNOWN, UNSUPPORTED };
enum { MEMBERS = 9 };

static values product(const char *name)
{
    return read_variable("out/ensemble.nc", name);
}

static void assert_values(const char *name, size_t count, const double *wanted)
{
    const values found = product(name);
    cr_assert_eq(found.count, count, "%s has %zu values", name, found.count);
    for (size_t k = 0; k < count; k++) {
        cr_assert(isnan(wanted[k]) ? isnan(found.at[k]) : fabs(found.at[k] - wanted[k]) <= 1e-6 * fabs(wanted[k]),
                  "%s[%zu] is %.9g, not %.9g", name, k, found.at[k], wanted[k]);
    }
}

#define assert_product(name, ...) assert_values(name, COUNT(((double[]){__VA_ARGS__})), (double[]){__VA_ARGS__})

/* The highest value that members with so great a share reach together. NaN is lowest. */
static double reached_by(const values *members, const double *shares, size_t cell, double share)
{
    double highest = NAN;
    for (int m = 0; m < MEMBERS; m++) {
        double sum = 0;
        for (int other = 0; other < MEMBERS; other++) {
            sum += members[other].at[cell] >= members[m].at[cell] ? shares[other] : 0;
        }
        highest = sum >= share ? fmax(highest, members[m].at[cell]) : highest;
    }
    return highest;
}

static bool are_same(double one, double other)
{
    return one == other || (isnan(one) && isnan(other));
}

static void assert_follow_members(const char *suffix, const double *rates, double total)
{
    const char *path = format("out/ensemble%s.nc", suffix);
    values levels[MEMBERS];
    values depths[MEMBERS];
    values beds[MEMBERS];
    for (int m = 0; m < MEMBERS; m++) {
        levels[m] = read_variable(format("out/members/m%d/maxima%s.nc", m, suffix), "eta_max");
        depths[m] = read_variable(format("out/members/m%d/maxima%s.nc", m, suffix), "flood_depth");
        beds[m] = read_variable(format("out/members/m%d/maxima%s.nc", m, suffix), "bed");
    }
    for (size_t k = 0; k < beds->count; k++) { /* what starts wet is flooded, unless it does so in all */
        bool is_land = false;
        for (int m = 0; m < MEMBERS; m++) {
            is_land |= !isnan(depths[m].at[k]) || isnan(levels[m].at[k]);
        }
        for (int m = 0; m < MEMBERS; m++) {
            if (isnan(depths[m].at[k]) && !isnan(levels[m].at[k])) {
                depths[m].at[k] = is_land ? (float)(levels[m].at[k] - beds[m].at[k]) : INFINITY;
            }
        }
    }
    const values exceedance = read_frame(path, "exceedance_rate", 1);
    const values flooding = read_frame(path, "flood_exceedance_rate", 0);
    const values rare = read_frame(path, "return_level", 0);
    const values status = read_frame(path, "return_level_status", 0);
    const values rare_depth = read_frame(path, "return_flood_depth", 0);
    const values median = read_frame(path, "percentile_level", 0);
    const values worst = read_variable(path, "worst_level");
    const values worst_member = read_variable(path, "worst_level_member");
    int wrong = 0;
    for (size_t k = 0; k < worst.count; k++) {
        double passing = 0;
        double flooded = 0;
        bool is_sea = true;
        for (int m = 0; m < MEMBERS; m++) {
            passing += levels[m].at[k] > 0.3 ? rates[m] : 0;
            flooded += depths[m].at[k] > 0 ? rates[m] : 0;
            is_sea &= depths[m].at[k] == INFINITY;
        }
        const double depth = fmax(reached_by(depths, rates, k, 0.01), 0);
        wrong += fabs(exceedance.at[k] - passing) > 1e-7 * passing || isnan(exceedance.at[k]);
        wrong += isnan(flooding.at[k]) ? !is_sea : is_sea || fabs(flooding.at[k] - flooded) > 1e-7 * flooded;
        wrong += !are_same(rare.at[k], reached_by(levels, rates, k, 0.01));
        wrong += status.at[k] != (isnan(rare.at[k]) ? DRY : WET);
        wrong += !are_same(rare_depth.at[k], isinf(depth) ? NAN : depth);
        wrong += !are_same(median.at[k], reached_by(levels, rates, k, total / 2));
        wrong += !are_same(worst.at[k], reached_by(levels, rates, k, 0));
        wrong += !isnan(worst_member.at[k]) && levels[(int)worst_member.at[k]].at[k] != worst.at[k];
    }
    cr_assert_eq(wrong, 0, "%d figures of %s are wrong", wrong, path);
    cr_assert(largest(flooding) > 0 && largest(status) == DRY && largest(worst_member) > 0, "%s", path);
}

Test(hazard, maps_follow_from_the_members_on_every_grid_and_any_threads)
{
    uint64_t seed = 22;
    double rates[MEMBERS];
    double total = 0;
    const char *table = "name,rate,formula.eta\n";
    for (int m = 0; m < MEMBERS; m++) {
        total += rates[m] = m == 4 ? 0 : draw(&seed, 0.001, 0.01);
        table = format("%sm%d,%.17g,%g*exp(-((x-2350)^2+(y-%g)^2)/9000)\n", table, m, rates[m], draw(&seed, 1, 4),
                       draw(&seed, 0, 200));
    }
    write_file("members.csv", table);
    write_file("case.cfg", "grid = { x = [0, 2700]; y = [0, 200]; cell_size = 10;"
                           "  nests = { name = \"bay\"; ratio = 2; x = [2400, 2660]; y = [60, 140];"
                           "            solve = [\"subgrid\"]; }; };"
                           "time = { end = 25; }; groups = { setup = \"formula\"; output = \"maxima\"; };"
                           "formula = { bed = \"max(-9, (x - 2500) / 20) + sin(x * y / 70) / 3\"; };"
                           "subgrid = { pixels = 2; };"
                           "ensemble = { levels = [0.3, 0]; return_periods = [100]; };");
    shoal(0, STUDY "--threads 1");
    assert_follow_members("", rates, total);
    assert_follow_members("_bay", rates, total);
    assert_follow_members("_bay.fine", rates, total);
    shell(0, "mkdir one && cp out/*.nc one");
    shoal(0, STUDY "--threads 3");
    shell(0, "cd one && for file in *.nc; do cmp $file ../out/$file || exit 1; done");
}

/* Three cells: the sea, land at 2 m, and land at 20 m, with a station in each. A member's water stands still at a
 * level, or floods the land from there. */
static void write_steps(const char *table, const char *block)
{
    write_file("members.csv", table);
    write_file(
        "case.cfg",
        format("grid = { x = [0, 3000]; cell_size = 1000; }; time = { end = 1; };"
               "groups = { setup = \"formula\"; output = \"maxima\"; stations = \"stations\"; };"
               "formula = { bed = \"x < 1000 ? -10 : x < 2000 ? 2 : 20\"; }; boundary = { all = \"wall\"; };"
               "stations = { every = 1; points = ( { name = \"<b>sea\"; x = 500; }, { name = \"low\"; x = 1500; },"
               "                                   { name = \"high\"; x = 2500; } ); };"
               "ensemble = { %s };",
               block));
}

Test(hazard, a_return_period_is_never_extrapolated_and_dry_is_not_empty)
{
    write_steps("name,rate,water.sea_level,note.size,note.who\n"
                "a,0.006,1,7.5,<i>\nb,0.003,3,,2\nc,0.001,4,9,\nnever,0,5,9.5,\n",
                "levels = [3]; return_periods = [99, 100, 250, 1000, 1001]; percentiles = [60, 61, 100];");
    const char *printed = shoal(0, STUDY);
    assert_holds(printed, "99 years is left empty");
    assert_holds(printed, "1001 years is left empty");
    assert_product("exceedance_rate", 0.001, 0.001, 0);
    assert_product("return_level", NAN, NAN, NAN, 1, NAN, NAN, 3, 3, NAN, 4, 4, NAN, NAN, NAN, NAN);
    assert_product("return_level_status", UNSUPPORTED, UNSUPPORTED, UNSUPPORTED, WET, DRY, DRY, WET, WET, DRY, WET, WET,
                   DRY, UNSUPPORTED, UNSUPPORTED, UNSUPPORTED);
    assert_product("station_percentile_level", 1, NAN, NAN, 3, 3, NAN, 4, 4, NAN);
    assert_product("worst_level", 5, 5, NAN);
    assert_product("worst_flood_depth", NAN, 3, 0); /* the low land starts wet in all but one */
    assert_product("percentile_flood_depth", NAN, 0, 0, NAN, 1, 0, NAN, 2, 0);
    assert_product("worst_level_member", 3, 3, NAN);
    assert_product("peak", 1, NAN, NAN, 3, 3, NAN, 4, 4, NAN, 5, 5, NAN);
    assert_product("note_size", 7.5, NAN, 9, 9.5);
    assert_product("member_contribution", 0, 0, 1, 0);
    shoal(0, "report out");
    assert_holds(read_file("out/report.html"), "cannot support this return period");
    cr_assert(!strstr(read_file("out/report.html"), "<b>sea") && !strstr(read_file("out/report.html"), "<i>"));
}

Test(hazard, the_report_compares_two_ensembles)
{
    write_steps("name,rate,water.sea_level\na,0.009,1\nb,0.001,3\n", "return_periods = [100, 1000];");
    shoal(0, STUDY);
    shell(0, "mv out low");
    write_steps("name,rate,water.sea_level\na,0.009,1\nb,0.001,4.5\n", "return_periods = [1000];");
    shoal(0, STUDY);
    shoal(0, "report out --against low");
    assert_holds(read_file("out/report.html"), "once in 1000 years (m)</td><td>4.50</td><td>3.00</td><td>+1.5</td>");
    assert_holds(read_file("out/report.html"), "Water level once in 1000 years: difference");
    assert_holds(shoal(2, "report out --against low/members/a"), "two runs or two ensembles");
}

Test(hazard, a_member_that_failed_passes_every_level)
{
    write_steps("name,rate,water.sea_level,formula.eta\na,0.006,1,\nbroken,0.001,1,sqrt(x-1000)\nb,0.003,3,\n",
                "levels = [2, 30]; return_periods = [250, 1000];");
    shoal(1, STUDY);
    assert_product("exceedance_rate", 0.004, 0.004, 0.001, 0.001, 0.001, 0.001);
    assert_product("unknown_rate", 0.001, 0.001, 0.001);
    assert_product("return_level", 3, 3, NAN, NAN, NAN, NAN);
    assert_product("station_return_level_status", WET, WET, DRY, UNKNOWN, UNKNOWN, UNKNOWN);
    assert_product("worst_level_status", UNKNOWN, UNKNOWN, UNKNOWN);
    assert_product("earliest_arrival", NAN, NAN, NAN);
    cr_assert_str_eq(read_attribute("out/ensemble.nc", NULL, "failed_members"), "broken");
    shoal(0, "report out");
    assert_holds(read_file("out/report.html"), "</h1>\n<div class='warning'><b>1 of the 3 members failed, with 10%");
    assert_holds(read_file("out/report.html"), "Highest water</h2><b>Unknown");
}

Test(hazard, what_a_member_did_not_compute_is_not_calm)
{
    write_steps("name,weight,water.shore\nfloods,3,flood\nwalled,1,wall\n", "levels = [1];");
    shoal(0, STUDY);
    assert_product("exceedance_probability", 0, 0.25, 0.25);
    assert_product("station_unknown_probability", 0, 0.25, 0.25);
    assert_product("percentile_level_status", WET, DRY, DRY, WET, UNKNOWN, UNKNOWN);
    write_file("members.csv", "name,water.sea_level\na,0\nb,0.5\n");
    shoal(0, STUDY "--fresh --set 'groups.solve=[\"longwave\"]'");
    assert_product("exceedance_probability", 0, NAN, NAN);
    assert_product("worst_level_status", WET, UNKNOWN, UNKNOWN);
    write_file("mask.cfg", "grid = { y = [0, 1000]; }; groups = { setup = [\"formula\", \"mask\"]; };"
                           "stations = { points = ( { name = \"low\"; x = 1500; y = 500; },"
                           "                        { name = \"high\"; x = 2500; y = 500; } ); };"
                           "mask = { polygons = { x = [0, 2000, 2000, 0]; y = [0, 0, 1000, 1000]; }; };");
    shoal(0, STUDY "mask.cfg --fresh");
    assert_product("exceedance_probability", 0, 0, NAN);
    assert_product("worst_level_status", WET, DRY, UNKNOWN);
    assert_product("station_worst_level_status", DRY, UNKNOWN);
}

Test(hazard, rains_film_is_no_flood)
{
    write_steps("name,inflow.rain.rate\nshower,0.002\ndeluge,0.01\n", "levels = [1]; depths = [0];");
    write_file("rain.cfg", "groups = { solve = [\"fwave\", \"inflow\"]; }; inflow = { rain = { rate = 0.01; }; };"
                           "time = { end = 50; };");
    shoal(0, STUDY "rain.cfg");
    assert_product("exceedance_probability", 0, 0.5, 0.5);
    assert_product("station_exceedance_probability", 0, 0.5, 0.5);
    assert_product("flood_exceedance_probability", NAN, 0.5, 0.5);
}

/* A hump of 0.2 m parts into two of 0.1 m, which take 320 s to the station. From 100 m to 6.25 m Green's law doubles
 * them. */
static void write_channel(const char *table)
{
    write_file("members.csv", table);
    write_file("case.cfg", "grid = { x = [0, 40000]; cell_size = 20; }; time = { end = 500; };"
                           "groups = { setup = \"formula\"; output = \"maxima\"; stations = \"stations\"; };"
                           "formula = { bed = \"-100\"; eta = \"0.2 * exp(-((x - 20000) / 2000)^2)\"; };"
                           "stations = { every = 50; min_depth = 50; coast_depth = 6.25;"
                           "             points = { name = \"town\"; x = 30010; }; };"
                           "ensemble = { levels = [0.15, 1]; };");
}

Test(hazard, a_forecast_point_has_the_hazard_at_its_coast)
{
    write_channel("name,time.end\na,\n");
    cr_assert_not(strstr(shoal(0, STUDY), "time.end later"));
    assert_near(product("peak").at[0], 0.1, 0.002);
    assert_near(product("peak").at[1], 0.2, 0.004);
    assert_product("station_exceedance_probability", 0, 1, 0, 0);
    assert_holds(read_file("out/hazard_curves.csv"), "\"town at the coast\",0.15,1,");
    shoal(0, "report out");
    assert_holds(read_file("out/report.html"), "by Green's law");
}

Test(hazard, members_that_end_before_the_crest_are_told_and_are_not_calm_at_the_coast)
{
    write_channel("name,time.end\nwhole,\nunreached,50\nrising,280\nwhole_too,\n");
    const char *printed = shoal(0, STUDY);
    assert_holds(printed, "may be too low: 2 of the 4 members");
    assert_holds(printed, "no crest has passed \"town at the coast\" in the member unreached");
    assert_product("station_cut_short_probability", 0.5, 0);
    assert_product("station_exceedance_probability", 0, 1, 0, 0.5);
    shoal(0, "report out");
    assert_holds(read_file("out/report.html"), "may be too low");
}

static double on_curve(double level, int column)
{
    const values levels = read_column("out/hazard_curves.csv", 1);
    size_t row = 0;
    while (row + 1 < levels.count && levels.at[row] != level) {
        row++;
    }
    return read_column("out/hazard_curves.csv", column).at[row];
}

/* Wilson's interval for 3 of 10 is 0.1078 to 0.6032. Strata of 4 and 6 members, of which 1 and 2 pass, have the
 * variance R^2 p (1 - p) / (n - 1) each. */
Test(hazard, curves_have_the_sampling_error_of_their_strata)
{
    static const double levels[] = {0.1, 0.2, 0.3, 1.5, 0.4, 0.5, 0.6, 0.7, 1.6, 1.7};
    const char *plain = "name,water.sea_level\n";
    const char *stratified = "name,water.sea_level,stratum,rate\n";
    for (size_t m = 0; m < COUNT(levels); m++) {
        plain = format("%sm%zu,%g\n", plain, m, levels[m]);
        stratified = format("%sm%zu,%g,%s\n", stratified, m, levels[m], m < 4 ? "small,0.1" : "large,0.01");
    }
    write_steps(plain, "levels = [1];");
    shoal(0, STUDY);
    assert_near(on_curve(1, 2), 0.3, 1e-6);
    assert_near(on_curve(1, 3), sqrt(0.3 * 0.7 / 9), 1e-6);
    assert_near(on_curve(1, 4), 0.1078, 5e-5);
    assert_near(on_curve(1, 5), 0.6032, 5e-5);
    assert_holds(shoal(2, STUDY "--set ensemble.return_periods=[100]"), "needs each member's rate");
    assert_holds(shoal(2, STUDY "--set ensemble.levels=[1,1]"), "lists 1 twice");
    write_file("members.csv", stratified);
    shoal(0, STUDY);
    assert_near(on_curve(1, 2), 0.12, 1e-6);
    assert_near(on_curve(1, 3), sqrt(0.4 * 0.4 * 3 / 16 / 3 + 0.06 * 0.06 * 2 / 9 / 5), 1e-6);
}

Test(hazard, stale_reports_and_exports_go_but_not_the_users_files, .init = enter_with_leaks)
{
    if (!exists(BUILD_DIR "/.libs/shoal-components/gdal.so")) {
        cr_skip_test("gdal is not built");
    }
    write_file("members.csv", "name,formula.eta\ngood,1\nbroken,sqrt(x-20)\n");
    write_file("case.cfg", "grid = { x = [0, 40]; y = [0, 30]; cell_size = 10; }; time = { end = 1; };"
                           "groups = { setup = \"formula\"; output = \"maxima\"; }; formula = { bed = \"-5\"; };"
                           "ensemble = { levels = [0.5]; };");
    shoal(1, STUDY);
    shoal(0, "report out");
    const char *printed = shoal(0, "export out");
    assert_holds(printed, "1 of the 2 members failed");
    assert_holds(printed, "export/exceedance_probability_0.5m.tif");
    shell(0, "cd out && echo mine >ensemble_notes.nc && echo mine >export/mine.tif");
    shoal(1, STUDY);
    cr_assert_str_eq(shell(0, "ls out/export"), "mine.tif\n");
    cr_assert(!exists("out/report.html") && exists("out/ensemble_notes.nc"));
}
