/* Features as a study combines them, on ranks and through stops. */
#include "../runs/ensemble.h"

TestSuite(together, .init = enter_with_leaks, .fini = leave_scratch, .timeout = 300);

#define IN_PAIRS "--out out --threads 1 --set ensemble.ranks=2 --set 'grid.tile=[9,7]' "

/* A linear ocean with dispersion, and a nest on subgrid. Only the greater wave opens the breach of its polder. */
static void write_polder_study(void)
{
    write_file("members.csv",
               "name,rate,formula.eta\nhigh,0.001,3*exp(-((x-4500)/900)^2)\nlow,0.01,0.2*exp(-((x-4500)/900)^2)\n");
    write_file("case.cfg",
               "grid = { x = [0, 9000]; y = [0, 4200]; cell_size = 300; nests = { name = \"bay\"; ratio = 2;"
               "         x = [5700, 8400]; y = [600, 3600]; solve = [\"subgrid\", \"friction\"]; }; };"
               "time = { end = 150; };"
               "groups = { setup = [\"formula\", \"structures\"]; solve = [\"longwave\", \"dispersion\"];"
               "           output = [\"maxima\", \"netcdf_out\"]; stations = [\"stations\"]; };"
               "formula = { bed = \"max(-250, min((x - 7000) / 5, -2)) + max(0, x - 7400) / 20 + sin(y / 70)\"; };"
               "water = { fill = \"connected\"; }; subgrid = { pixels = 3; };"
               "structures = { levees = { x = [7600, 7050, 7050, 7600]; y = [1500, 1500, 2700, 2700]; crest = 9; };"
               "  breaches = { x = 7050; y = 2100; width = 100; bottom = -1; open_above = 1; duration = 30; }; };"
               "netcdf_out = { every = 50; };"
               "stations = { every = 7; points = ( { name = \"sea\"; x = 6500; y = 2000; },"
               "                                   { name = \"polder\"; x = 7130; y = 2100; } ); };"
               "ensemble = { levels = [0.1, 1]; };");
}

Test(together, an_ensemble_of_an_ocean_and_a_polder_has_its_bits_on_ranks_and_after_a_kill)
{
    write_polder_study();
    shoal(0, STUDY "--out whole --threads 1");
    write_file("rank", "SABOTAGE=kill SABOTAGE_AT=1250 exec " PRELOAD("saboteur") BARE_SHOAL STUDY IN_PAIRS
               "--set checkpoint.every=1e-9");
    shell(128 + 9, MPIRUN "--oversubscribe -n 2 sh rank");
    on_ranks(2, 0, STUDY IN_PAIRS);
    cr_assert_gt(summary_number("out/members/high", "resumed_from"), 0);
    assert_same_results("whole/members/low", "out/members/low");
    assert_same_results("whole/members/high", "out/members/high");
    assert_same_products("whole", "out");
    cr_assert(isnan(summary_number("out/members/low", "stations.1.peak")));
    cr_assert_gt(summary_number("out/members/high", "stations.1.peak"), -3);
    assert_near(largest(read_frame("out/ensemble_bay.fine.nc", "exceedance_rate", 1)), 0.001, 1e-9);

    const double raised = 3 * 900 * sqrt(M_PI) * 4200;
    assert_near(summary_number("out/members/high", "volume.error") / raised, 0, 1e-6);
}

/* The watch pools the balance in step 16, which the other rank reaches while the lead is still saving step 15. */
Test(together, a_checkpoint_leaves_the_volume_balance_alone)
{
    write_file("case.cfg", "grid = { x = [0, 4000]; y = [0, 4000]; cell_size = 200; tile = [10, 5]; };"
                           "time = { end = 100; }; groups = { setup = [\"formula\"]; };"
                           "formula = { bed = -100; eta = \"exp(-((x - 2000)^2 + (y - 2000)^2) / 1e6)\"; };");
    shoal(0, "run case.cfg --out alone --threads 1");
    on_ranks(2, 0, "run case.cfg --out spread --threads 1 --set checkpoint.every=1e-9 --set mpi.balance=false");
    cr_assert_gt(summary_number("spread", "steps"), 16);
    assert_near(summary_number("spread", "volume.inflow"), summary_number("alone", "volume.inflow"), 0);
}

Test(together, the_tides_force_and_its_constants_have_their_bits_on_ranks_and_across_a_restart)
{
    write_file("case.cfg", "grid = { coordinates = \"spherical\"; x = [0, 40]; y = [10, 40]; cell_size = 2;"
                           "         nests = { name = \"shelf\"; ratio = 2; x = [26, 36]; y = [18, 30]; }; };"
                           "time = { start = \"2030-01-01\"; end = \"16 h\"; }; boundary = { all = \"wall\"; };"
                           "groups = { setup = [\"formula\"]; solve = [\"fwave\", \"loading\", \"tide_potential\"];"
                           "           output = [\"harmonics\", \"netcdf_out\"]; stations = [\"stations\"]; };"
                           "formula = { bed = \"max(-1000, 200 * (x - 35))\"; }; netcdf_out = { every = \"8 h\"; };"
                           "tide_potential = { constituents = [\"M2\"]; ramp = \"2 h\"; };"
                           "harmonics = { constituents = [\"M2\"]; from = \"2 h\"; currents = true; };"
                           "stations = { every = \"1 h\"; points = ( { name = \"sea\"; x = 10; y = 24; },"
                           "                                        { name = \"shelf\"; x = 31; y = 24; } ); };");
    shoal(0, "run case.cfg --out alone --threads 1");
    on_ranks(3, 0, "run case.cfg --out spread --threads 1 --set 'grid.tile=[5,7]' --set 'time.end=\"8 h\"'");
    on_ranks(2, 0, "resume spread --threads 1 --set 'time.end=\"16 h\"'");
    assert_same_results("alone", "spread");
    shell(0, "cmp alone/harmonics.csv spread/harmonics.csv");
    cr_assert_gt(largest(read_variable("spread/harmonics_shelf.nc", "eta_amplitude_M2")), 0.01);
}
