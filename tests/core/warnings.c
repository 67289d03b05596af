/* Warnings reach the console, run.json and the report, and many alike become one. */
#include "support.h"

SUITE(warnings);

#define LAKE                                                                                                           \
    "grid = { x = [0, 1000]; cells = 100; tile = 10; sleep = false; }; time = { end = 10; };"                          \
    "formula = { bed = \"x / 100 - 5\"; eta = \"x < 100 ? 0.1 : 0\"; };"

static void write_dry_stations(int count)
{
    const char *points = "";
    for (int k = 0; k < count; k++) {
        points = format("%s{ name = \"<i>%c%c\"; x = %d; },\n", points, 'a' + k % 26, 'a' + k / 26, 600 + k);
    }
    write_file("case.cfg", format(LAKE "groups = { setup = \"formula\"; stations = \"stations\"; };"
                                       "stations = { every = 5; points = (%s); };",
                                  points));
}

static void write_nagging_case(void)
{
    add_probe("nag", "ranks = \"each\"; hooks = { finish = \"probe_warn_last\"; };"
                     "callbacks = { group = \"solve\"; symbol = \"probe_warn\"; };");
    write_file("case.cfg", LAKE "groups = { setup = \"formula\"; solve = [\"fwave\", \"nag\"]; };");
}

Test(warnings, a_few_alike_are_each_printed_and_many_become_one)
{
    write_dry_stations(2);
    cr_assert_eq(count_in(shoal(0, "run case.cfg --out few"), "starts dry"), 2);
    write_dry_stations(40);
    const char *printed = shoal(0, "run case.cfg --out many");
    cr_assert_eq(count_in(printed, "starts dry"), 1);
    assert_holds(printed, "(and 39 more like it)");
    assert_near(summary_number("many", "warnings.0.count"), 40, 0);
    cr_assert_eq(count_in(read_file("many/run.json"), "warning: "), 40);
}

Test(warnings, the_report_shows_them_first_and_as_text)
{
    write_dry_stations(5);
    shoal(0, "run case.cfg --out out");
    shoal(0, "report out");
    const char *page = read_file("out/report.html");
    assert_holds(page, "</h1>\n<details class='warning'><summary>The station");
    assert_holds(page, "<li>case.cfg:1: warning: ");
    assert_holds(page, "and 4 more like it");
    assert_holds(page, "the station &#34;&#60;i&#62;ea&#34;");
    cr_assert_null(strstr(page, "<i>"));
}

Test(warnings, those_of_set_up_outlast_a_resume_and_count_once)
{
    write_dry_stations(5);
    shoal(0, "run case.cfg --out out --set maxima.from=100");
    shoal(0, "run case.cfg --out out --set maxima.from=100 --set time.end=20");
    assert_near(summary_number("out", "warnings.1.count"), 5, 0);
    shell(0, "rm out/run.json");
    shoal(0, "resume out --set time.end=30");
    assert_near(summary_number("out", "warnings.0.count"), 1, 0);
    assert_near(summary_number("out", "warnings.1.count"), 5, 0);
    shoal(0, "run case.cfg --out out --fresh --set stations.enabled=false");
    assert_holds(read_file("out/run.json"), "\"warnings\": []");
}

Test(warnings, those_of_all_threads_and_steps_are_counted_across_a_resume)
{
    write_nagging_case();
    const char *printed = shoal(0, "run case.cfg --out out --threads 3");
    cr_assert_eq(count_in(printed, "odd"), 2, "%s", printed);
    assert_holds(printed, format("(and %.0f more like it)", 10 * summary_number("out", "steps") - 11));
    shoal(0, "resume out --set time.end=20");
    assert_near(summary_number("out", "warnings.0.count"), 10 * summary_number("out", "steps"), 0);
    assert_holds(read_file("out/run.json"), "the last rank ends at 10 s");
    assert_holds(read_file("out/run.json"), "the last rank ends at 20 s");
}

Test(warnings, so_are_those_of_all_ranks)
{
    if (!exists(BUILD_DIR "/.libs/shoal-components/mpi.so")) {
        cr_skip_test("mpi is not built");
    }
    write_nagging_case();
    assert_holds(on_ranks(4, 0, "run case.cfg --out out"), "the last rank ends");
    assert_near(summary_number("out", "warnings.0.count"), 10 * summary_number("out", "steps"), 0);
    assert_holds(read_file("out/run.json"), "the last rank ends at 10 s");
}
