/* Users' components on several ranks. */
#include "support.h"

SUITE(components);

#define ISLAND "run '" SOURCE_DIR "/tests/runs/island.cfg' "

Test(components, those_of_shoal_new_work_unchanged)
{
    static const char *const kinds[] = {"solver", "source", "output"};
    const char *run = ISLAND "--set time.end=60";
    for (size_t k = 0; k < COUNT(kinds); k++) {
        shoal(0, "new %s my_%s", kinds[k], kinds[k]);
        shell(0, "make -C my_%s CFLAGS=-O0", kinds[k]);
        run = format("%s --components my_%s", run, kinds[k]);
    }
    run = format(
        "%s --set 'groups.solve=[\"my_solver\", \"my_source\"]' --unset coriolis --set groups.output.[0]=my_output",
        run);
    shoal(0, "%s --out alone", run);
    on_ranks(3, 0, "%s --out spread", run);
    assert_same_results("alone", "spread");
    cr_assert_gt(largest(read_frame("spread/my_output.nc", "my_output_speed", -1)), 0.1);
    assert_near(summary_number("spread", "volume.inflow"), summary_number("alone", "volume.inflow"), 0);
}

Test(components, links_join_the_cells_of_different_ranks)
{
    shoal(0, ISLAND WITH_LINKS "--set time.end=60 --out alone");
    on_ranks(3, 0, ISLAND WITH_LINKS "--set time.end=60 --out spread --set grid.tile=16");
    assert_same_results("alone", "spread");
    cr_assert_gt(summary_number("spread", "links.1.volume"), 1e3);
}

Test(components, a_callback_that_runs_once_speaks_once)
{
    add_probe("crier", "callbacks = ({ group = \"output\"; symbol = \"probe_announce\"; runs = \"once\"; });");
    cr_assert_eq(count_in(on_ranks(3, 0, ISLAND "--out out --set groups.output.[0]=crier"), "step 7\n"), 1);
}

/* Its double-precision levels are brought to the lead, ghosts and all. */
Test(components, a_serial_callback_gets_every_tile)
{
    add_probe(
        "ring",
        "fields = { heat = { kind = \"evolving\"; type = \"double\"; levels = 2; unit = \"K\"; help = \"heat\"; }; };"
        "hooks = { create = \"probe_wrap\"; }; callbacks = ("
        "{ group = \"setup\"; symbol = \"probe_heat_setup\"; writes = [\"heat\"]; },"
        "{ group = \"solve\"; symbol = \"probe_heat_step\"; writes = [\"heat\"]; runs = \"per_tile_serially\"; },"
        "{ group = \"limit\"; symbol = \"probe_heat_limit\"; });");
    write_file("ring.cfg", "grid = { x = [0, 6.283185307179586]; cells = 64; tile = 8; }; time = { end = 0.1; };"
                           "groups = { setup = \"ring\"; halo = \"halo_swap\"; solve = \"ring\"; output = []; };");
    shoal(0, "run ring.cfg --out alone");
    on_ranks(3, 0, "run ring.cfg --out spread");
    const values heat = read_variable(shell(0, "printf %%s spread/checkpoints/*"), "heat");
    const values wanted = read_variable(shell(0, "printf %%s alone/checkpoints/*"), "heat");
    cr_assert_eq(heat.count, 128);
    for (size_t k = 0; k < heat.count; k++) {
        assert_near(heat.at[k], wanted.at[k], 0);
    }
    assert_near(heat.at[16], exp(-0.1) * cos(M_PI / 64), 1e-3);
}

/* The hints know nothing of the toil, so only its measured cost can spread it. */
Test(components, tiles_follow_the_work_and_their_components_hear_of_it)
{
    add_probe("guests", "hooks = { create = \"probe_guest_create\"; finish = \"probe_guest_finish\"; }; callbacks = ("
                        "{ group = \"setup\"; symbol = \"probe_guest_settle\"; },"
                        "{ group = \"output\"; symbol = \"probe_guest_check\"; },"
                        "{ group = \"output\"; symbol = \"probe_toil\"; },"
                        "{ group = \"about_to_migrate\"; symbol = \"probe_guest_leave\"; },"
                        "{ group = \"just_migrated\"; symbol = \"probe_guest_arrive\"; });");
    write_file("case.cfg", "grid = { x = [0, 128]; y = [0, 32]; cell_size = 1; tile = [16, 4]; sleep = false; };"
                           "time = { end = 10; }; formula = { bed = -10; eta = \"sin(x / 9) * cos(y / 5)\"; };"
                           "groups = { setup = [\"formula\", \"guests\"]; output = [\"guests\", \"maxima\"]; };");
    shoal(0, "run case.cfg --out alone");
    on_ranks(2, 0, "run case.cfg --out spread --set mpi.tile_costs=true");
    assert_same_results("alone", "spread");
    const double migrations = summary_number("spread", "migrations");
    cr_assert_gt(migrations, 0);
    assert_near(summary_number("spread", "probe.departures"), migrations, 0);
    assert_near(summary_number("spread", "probe.arrivals"), migrations, 0);
    assert_near(summary_number("spread", "tile_costs.columns"), 8, 0);
    shoal(0, "report spread");
    assert_holds(read_file("spread/report.html"), format("There were %.0f migrations", migrations));
    assert_holds(read_file("spread/report.html"), "Imbalance: the busiest rank over the mean");
}

Test(components, currents_viscosity_and_held_sides_have_the_same_bits)
{
    const char *run = ISLAND "--set time.end=30 --set grid.tile=16 --set 'groups.solve.[1]=viscosity' --unset coriolis "
                             "--set viscosity.constant=300 --set viscosity.smagorinsky=0.2 sides.cfg "
                             "--set 'netcdf_out.fields=[\"speed\", \"vorticity\"]' "
                             "--set 'stations.fields=[\"u\", \"vorticity\"]'";
    write_file("level.txt", "0 0\n30 1\n");
    write_file("sides.cfg", "boundary = { south = { type = \"discharge\"; discharge = 9e4; };"
                            "east = { type = \"level\"; file = \"level.txt\"; }; };");
    shoal(0, "%s --out alone", run);
    on_ranks(3, 0, "%s --out spread", run);
    assert_same_results("alone", "spread");
    assert_near(summary_number("spread", "volume.inflow"), summary_number("alone", "volume.inflow"), 0);
}
