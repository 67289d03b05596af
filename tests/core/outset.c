/* What a host writes before the first step is the run's initial state. */
#include "support.h"

SUITE(outset);

enum { CELLS = 100 };

static shoal_model *open_case(const char *folder, const char *layer)
{
    shoal_model *model = shoal_model_new(NULL);
    shoal_model_add_text(model, "case",
                         "grid = { x = [0, 1000]; cells = 100; tile = 10; }; time = { end = 60; };"
                         "groups = { setup = \"formula\"; solve = [\"fwave\", \"friction\"];"
                         "  output = [\"maxima\", \"netcdf_out\"]; stations = \"stations\"; };"
                         "formula = { bed = \"-10\"; }; friction = { manning = { land = 0.1; sea = 0.02; }; };"
                         "netcdf_out = { every = 0.5; until = 2; };"
                         "stations = { every = 5; points = { name = \"a\"; x = 305; }; };");
    shoal_model_add_text(model, "layer", layer);
    cr_assert_eq(shoal_model_open(model, folder, true), SHOAL_OK, "%s", shoal_model_error(model));
    return model;
}

static void run_to_end(shoal_model *model)
{
    cr_assert_eq(shoal_model_advance(model, 60), SHOAL_OK, "%s", shoal_model_error(model));
    shoal_model_close(model);
}

static void assert_as_if_set_up(const char *solve)
{
    double bed[CELLS];
    double eta[CELLS];
    double dt = 0;
    for (int i = 0; i < CELLS; i++) {
        bed[i] = i < 60 ? -5 : 0.125;
        eta[i] = i >= 20 && i < 40 ? 1 : 0;
    }
    run_to_end(open_case("formula", format("%s formula = { bed = \"x < 600 ? -5 : 0.125\";"
                                           "eta = \"x > 200 && x < 400 ? 1 : 0\"; };",
                                           solve)));
    shoal_model *model = open_case("written", solve);
    cr_assert_eq(shoal_model_next_step(model, &dt), SHOAL_OK);
    assert_near(dt, 0.5, 0);
    cr_assert_eq(shoal_model_write(model, "bed", 0, NULL, bed), SHOAL_OK);
    cr_assert_eq(shoal_model_next_step(model, &dt), SHOAL_OK);
    cr_assert_eq(shoal_model_write(model, "eta", 0, NULL, eta), SHOAL_OK);
    run_to_end(model);
    assert_same_results("formula", "written");
    assert_near(summary_number("written", "volume.initial"), 600 * 5 + 200, 1e-6);
    assert_near(read_frame("written/fields.nc", "eta", 0).at[30], 1, 0);
    assert_near(read_column("written/stations/a.csv", 1).at[0], 1, 0);
    cr_assert_null(strstr(read_file("written/run.json"), "all is at rest"));
}

Test(outset, a_written_state_gives_the_bits_of_one_that_was_set_up)
{
    assert_as_if_set_up("");
    cr_assert_gt(read_variable("written/maxima.nc", "flood_depth").at[61], 0.05);
}

Test(outset, so_it_does_for_long_waves)
{
    assert_as_if_set_up("groups = { solve = \"longwave\"; };");
}

Test(outset, a_run_that_takes_no_step_has_it_too_and_a_written_roughness_stays)
{
    double manning = 0.5;
    const shoal_window cell = {30, 0, 1, 1};
    shoal_model *model = open_case("out", "");
    cr_assert_eq(shoal_model_write(model, "manning", 0, &cell, &manning), SHOAL_OK);
    cr_assert_eq(shoal_model_write(model, "eta", 0, &cell, &(double){-2}), SHOAL_OK);
    cr_assert_eq(shoal_model_finish(model), SHOAL_OK);
    shoal_model_read(model, "manning", 0, &cell, &manning);
    shoal_model_close(model);
    assert_near(manning, 0.5, 0);
    assert_near(read_variable("out/maxima.nc", "eta_max").at[30], -2, 0);
    assert_near(summary_number("out", "volume.error"), 0, 0);
}

/* The hump lies under two nests, and its halves then run at sqrt(g d). */
Test(outset, a_write_reaches_the_nests_over_it)
{
    double eta[CELLS];
    for (int i = 0; i < CELLS; i++) {
        eta[i] = i >= 20 && i < 40 ? 0.02 : 0;
    }
    shoal_model *model = open_case("out", "grid = { nests = ( { name = \"n\"; ratio = 2; x = [100, 500]; },"
                                          "{ name = \"m\"; parent = \"n\"; ratio = 3; x = [250, 350]; } ); };");
    cr_assert_eq(shoal_model_write(model, "eta", 0, NULL, eta), SHOAL_OK);
    run_to_end(model);
    assert_near(summary_number("out", "volume.initial"), 10 * 1000 + 0.02 * 200, 1e-3);
    assert_near(read_frame("out/fields_m.nc", "eta", 0).at[30], 0.02, 1e-8);
    assert_near(read_variable("out/maxima.nc", "eta_max").at[70], 0.01, 2e-4);
}

#define BEACH "groups = { solve = \"longwave\"; }; formula = { bed = \"x / 10 - 99\"; "

Test(outset, the_long_waves_wall_follows_from_what_is_written)
{
    double eta[CELLS] = {[10] = 1, [11] = 1};
    run_to_end(open_case("formula", BEACH "eta = \"x > 100 && x < 120\"; };"));
    shoal_model *model = open_case("written", BEACH "};");
    cr_assert_eq(shoal_model_write(model, "eta", 0, NULL, eta), SHOAL_OK);
    run_to_end(model);
    assert_near(summary_number("written", "longwave.wall_depth"), pow(0.5, 0.8) * pow(88.5, 0.2), 1e-3);
    assert_same_results("formula", "written");
}

Test(outset, a_writer_gets_no_callback_before_its_start)
{
    write_file(
        "late.c",
        "#include <shoal/component.h>\n"
        "SHOAL_EXPORT shoal_status late_create(shoal_instance *self) { const char *path; "
        "shoal_instance_new_state(self, 1);"
        "  return shoal_output_claim(self, NULL, \"late.txt\", &path); }\n"
        "SHOAL_EXPORT shoal_status late_start(shoal_instance *self) { *(char *)shoal_instance_state(self) = 1; return "
        "SHOAL_OK; }\n"
        "SHOAL_EXPORT shoal_status late_limit(shoal_instance *self, const shoal_tile *tile, const shoal_step *step) {"
        "  return *(char *)shoal_instance_state(self) ? SHOAL_OK : shoal_fail(self, \"not started\"); }\n");
    write_file("late.cfg", "abi = 1; summary = \"\"; groups = [\"output\"];"
                           "hooks = { create = \"late_create\"; start = \"late_start\"; };"
                           "callbacks = ( { group = \"limit\"; symbol = \"late_limit\"; } );");
    use_this_build();
    shell(0, "$CC -shared -fPIC late.c $(pkg-config --cflags --libs shoal) -o late.so");
    assert_holds(
        shoal(0, "run '%s/configs/dam_break.cfg' --components . --set groups.output=late --out out", SOURCE_DIR),
        "finished at");
}

Test(outset, the_next_step_is_foretold_where_steps_are_even)
{
    shoal_model *model = open_case("even", "groups = { solve = [\"subgrid\", \"friction\"]; };"
                                           "netcdf_out = { every = 1.1; };");
    double dt = 0;
    cr_assert_eq(shoal_model_next_step(model, &dt), SHOAL_OK);
    assert_near(dt, 1.1 / 2, 1e-12);
    run_to_end(model);
}
