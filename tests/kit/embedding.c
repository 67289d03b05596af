/* libshoal in a program, and the manual's two examples. */
#include "support.h"

SUITE(embedding);

static shoal_model *open_lake(const char *folder)
{
    shoal_model *model = shoal_model_new(NULL);
    shoal_model_add_text(model, "lake",
                         "grid = { x = [0, 2000]; cells = 1000; tile = 50; }; time = { end = 60; };"
                         "groups = { setup = \"formula\"; }; formula = { bed = \"-10\"; };");
    cr_assert_eq(shoal_model_open(model, folder, false), SHOAL_OK, "%s", shoal_model_error(model));
    return model;
}

Test(embedding, a_hump_written_into_a_sleeping_lake_splits_as_theory_says_and_leaves_another_alone)
{
    shoal_model *stirred = open_lake("stirred");
    shoal_model *calm = open_lake("calm");
    double eta[1000];
    for (int i = 0; i < 200; i++) {
        eta[i] = 0.01 * pow(sin(M_PI * (i + 0.5) / 200), 2);
    }
    cr_assert_eq(shoal_model_advance(stirred, 10), SHOAL_OK);
    cr_assert_eq(shoal_model_write(stirred, "eta", 0, &(shoal_window){400, 0, 200, 1}, eta), SHOAL_OK);
    cr_assert_eq(shoal_model_advance(calm, 30), SHOAL_OK);
    cr_assert_eq(shoal_model_advance(stirred, 50), SHOAL_OK);
    assert_near(shoal_model_progress(stirred)->time, 50, 0);
    shoal_model_read(stirred, "eta", 0, NULL, eta);
    assert_near(eta[(int)(500 + 40 * sqrt(G * 10) / 2)], 0.005, 2e-5);
    shoal_model_read(calm, "eta", 0, NULL, eta);
    assert_near(largest((values){eta, 1000, 1000}), 0, 0);
    shoal_model_close(stirred);
    shoal_model_close(calm);
    assert_near(largest(read_variable("stirred/maxima.nc", "eta_max")), 0.01, 1e-4);
}

Test(embedding, misuse_is_an_error_with_a_reason)
{
    shoal_model *model = shoal_model_new(NULL);
    double value = NAN;
    cr_assert_neq(shoal_model_step(model), SHOAL_OK);
    cr_assert_neq(shoal_model_read(model, "eta", 0, NULL, &value), SHOAL_OK);
    assert_holds(shoal_model_error(model), "open it first");
    shoal_model_close(model);
    model = open_lake("out");
    cr_assert_neq(shoal_model_write(model, "eta", 0, &(shoal_window){0, 0, 1, 1}, &value), SHOAL_OK);
    assert_holds(shoal_model_error(model), "give finite ones");
    cr_assert_neq(shoal_model_read(model, "eta", 0, &(shoal_window){1000, 0, 1, 1}, &value), SHOAL_OK);
    assert_holds(shoal_model_error(model), "1000 x 1 cells");
    cr_assert_neq(shoal_model_advance(model, 61), SHOAL_OK);
    cr_assert_neq(shoal_model_open(model, "out", true), SHOAL_OK);
    cr_assert_eq(shoal_model_advance(model, 60), SHOAL_OK);
    shoal_model_close(model);
}

Test(embedding, the_c_example_runs_and_the_library_prints_nothing)
{
    use_this_build();
    shell(0, "$CC '%s/docs/examples/embed.c' $(pkg-config --cflags --libs shoal) $LDFLAGS -o embed", SOURCE_DIR);
    const char *printed = shell(0, "./embed '%s/configs/tohoku.cfg' >lines && cut -d: -f1 lines", SOURCE_DIR);
    cr_assert_str_eq(printed, "out/smooth at 1800 s\nout/rough at 1800 s\nout/smooth at 3600 s\nout/rough at 3600 s\n");
    assert_near(largest(read_column("out/smooth/stations/21418.csv", 1)), 1.73, 0.1);
    cr_assert_gt(largest(read_variable("out/smooth/maxima.nc", "speed_max")),
                 largest(read_variable("out/rough/maxima.nc", "speed_max")));
    assert_holds(shell(2, "./embed absent.cfg"), "absent.cfg: No such file");
}

Test(embedding, a_program_in_cpp_links)
{
    use_this_build();
    write_file("host.cpp",
               "#include <shoal/bmi.h>\n#include <shoal/command.h>\n#include <shoal/test.h>\n#include <shoal/water.h>\n"
               "int main() { Bmi table; shoal_rig_close(nullptr); puts(shoal_version()); return "
               "!register_bmi_shoal(&table); }");
    cr_assert_str_eq(
        shell(0,
              "c++ -Wall -Wpedantic host.cpp $(pkg-config --cflags --libs shoal-bmi shoal-test) $LDFLAGS && ./a.out"),
        PACKAGE_VERSION "\n");
}

/* No wave has reached a side by then, so the mean level is that of the dam, plus the rain. */
Test(embedding, the_python_example_runs)
{
    const char *sanitiser =
        "ASAN_OPTIONS=detect_leaks=0 LD_PRELOAD=$(ldd \"$library\" | awk '/libasan|libstdc/ { printf \"%s \", $3 }')";
    cr_assert_str_eq(shell(0,
                           "library='%s/.libs/libshoal-bmi.so' here='%s/docs/examples' &&"
                           "%s python3 \"$here/couple.py\" \"$library\" \"$here/../../configs/dam_break.cfg\"",
                           BUILD_DIR, SOURCE_DIR, sanitiser),
                     "mean level at 0.1 s: 7.500 m\nmean level at 0.2 s: 7.510 m\nmean level at 0.3 s: 7.520 m\n");
}
