/* Harbours that take their sides from a saved ocean run, against the same harbour as a nest. */
#include "support.h"

#include <netcdf.h>

SUITE(replay);

/* A hump at sea sends a wave at a slant up a shelf, to a bay in the east. */
#define COMMON                                                                                                         \
    "groups = { setup = [\"formula\"]; output = [\"netcdf_out\"]; stations = [\"stations\"]; };"                       \
    "stations = { every = 10; points = { name = \"bay\"; x = 52100; y = 20100; }; };"                                  \
    "formula = { bed = \"-200 + 230 / (1 + exp((50000 + 2500 * exp(-((y - 20000) / 3000)^2) - x) / 2000))\";"
#define HARBOUR_BOX "x = [40000, 60000]; y = [12000, 28000];"

static void write_cases(void)
{
    write_file("ocean.cfg",
               COMMON "eta = \"0.5 * exp(-((x - 15000)^2 + (y - 12000)^2) / 5000^2)\"; };"
                      "grid = { x = [0, 60000]; y = [0, 40000]; cell_size = 500; }; time = { end = 1600; };"
                      "netcdf_out = { every = 30; };");
    write_file("harbour.cfg", COMMON "}; grid = { " HARBOUR_BOX " cell_size = 250; }; time = { end = 1600; };"
                                     "boundary = { all = { type = \"sea\"; file = \"ocean/fields.nc\"; }; };");
    write_file("nest.cfg",
               "grid = { nests = { name = \"bay\"; ratio = 2; x = [40000, 58000]; y = [12000, 28000]; }; };");
    write_file("named.cfg",
               "groups = { halo = [\"halo_swap\", \"boundary\", \"replay\"]; };"
               "replay = { file = \"ocean/fields.nc\"; }; boundary = { all = { source = \"replay\"; }; };");
}

#define RUN "run --threads 1 --fresh "
#define NAMED "harbour.cfg named.cfg --unset boundary.all.file "

/* The L2 norm of the difference at the station, over that of the second run's, which starts `skipped` rows earlier. */
static double misfit(const char *folder, const char *right, size_t skipped)
{
    const values found = read_column(format("%s/stations/bay.csv", folder), 1);
    const values wanted = read_column(format("%s/stations/bay.csv", right), 1);
    double sums[2] = {0};
    cr_assert_eq(found.count + skipped, wanted.count);
    for (size_t k = 0; k < found.count; k++) {
        sums[0] += pow(found.at[k] - wanted.at[k + skipped], 2);
        sums[1] += pow(wanted.at[k + skipped], 2);
    }
    cr_assert_gt(largest(wanted), 0.05);
    return sqrt(sums[0] / sums[1]);
}

static void assert_quiet(const char *printed)
{
    cr_assert_eq(count_in(printed, "warning"), 0, "%s", printed);
}

Test(replay, a_harbour_follows_the_same_harbour_as_a_nest)
{
    static const char *const saved[] = {
        "ocean.cfg", "ocean.cfg --set 'netcdf_out.x=[39000,60000]' --set 'netcdf_out.y=[11000,29000]'",
        "ocean.cfg --set 'groups.output=[\"coarse_avg\",\"netcdf_out\"]' --set coarse_avg.k=2 "
        "--set netcdf_out.source=coarse_avg"};
    write_cases();
    shoal(0, RUN "ocean.cfg nest.cfg --out nested");
    for (size_t k = 0; k < COUNT(saved); k++) {
        shoal(0, RUN "%s --out ocean", saved[k]);
        assert_quiet(shoal(0, RUN "harbour.cfg --out harbour"));
        cr_assert_lt(misfit("harbour", "nested", 0), 0.05, "%s: %g", saved[k], misfit("harbour", "nested", 0));
    }
}

Test(replay, a_harbour_follows_the_same_harbour_as_a_nest_in_a_linear_ocean)
{
    write_cases();
    write_file("linear.cfg", "groups = { solve = [\"longwave\"]; };");
    write_file("fed.cfg", "grid = { nests = { name = \"bay\"; ratio = 2; x = [40000, 58000]; y = [12000, 28000];"
                          "solve = [\"fwave\"]; }; };");
    shoal(0, RUN "ocean.cfg linear.cfg fed.cfg --out nested");
    shoal(0, RUN "ocean.cfg linear.cfg --out ocean");
    assert_quiet(shoal(0, RUN "harbour.cfg --out harbour"));
    cr_assert_lt(misfit("harbour", "nested", 0), 0.1, "%g", misfit("harbour", "nested", 0));
}

Test(replay, takes_a_nests_file_out_to_its_very_edge)
{
    write_cases();
    shoal(0, RUN "ocean.cfg nest.cfg --out ocean");
    shoal(0, RUN "harbour.cfg --out harbour --set 'grid.x=[40000,58000]' --set boundary.all.file=ocean/fields_bay.nc");
    cr_assert_lt(misfit("harbour", "ocean", 0), 0.05, "%g", misfit("harbour", "ocean", 0));
}

Test(replay, a_named_source_and_a_mix_of_both_forms_give_the_same_bits)
{
    write_cases();
    shoal(0, RUN "ocean.cfg --out ocean");
    shoal(0, RUN "harbour.cfg --out short");
    shoal(0, RUN NAMED "--out named");
    write_file("west.cfg", "boundary = { west = { type = \"sea\"; file = \"ocean/fields.nc\"; }; };");
    shoal(0, RUN NAMED "west.cfg --out mixed");
    assert_same_results("short", "named");
    assert_same_results("short", "mixed");
}

Test(replay, a_harbour_skips_the_quiet_start_by_a_shift_or_by_its_date)
{
    write_cases();
    shoal(0, RUN "ocean.cfg --out ocean");
    shoal(0, RUN "harbour.cfg --out whole");
    shoal(0, RUN "ocean.cfg --out ocean --set netcdf_out.from=150");
    assert_holds(shoal(2, "check harbour.cfg"), "set shift = -150");
    assert_quiet(shoal(0, RUN "harbour.cfg --out late --set boundary.all.shift=-150 --set time.end=1450"));
    cr_assert_lt(misfit("late", "whole", 15), 0.01);

    shoal(0, RUN "ocean.cfg --out ocean --set netcdf_out.from=150 --set time.start=2011-03-11T06:00Z");
    assert_holds(shoal(2, "check harbour.cfg"), "set time.start");
    shoal(0, RUN "harbour.cfg --out dated --set time.start=2011-03-11T06:02:30Z --set time.end=1450");
    cr_assert_eq(misfit("dated", "late", 0), 0);
    assert_holds(shoal(0, "check harbour.cfg --set time.start=2011-03-11T06:10Z --set time.end=900"),
                 "run in as a wave");
}

Test(replay, another_sea_level_is_told_of_and_the_sea_stays_at_rest)
{
    write_cases();
    shoal(0, RUN "ocean.cfg --out ocean --set formula.eta=0.7 --set water.sea_level=0.7 --set time.end=300");
    assert_holds(shoal(0, RUN "harbour.cfg --out high --set water.sea_level=2 --set time.end=300"),
                 "whose sea level was 0.7 m, and this run's is 2 m");
    const values levels = read_column("high/stations/bay.csv", 1);
    for (size_t k = 0; k < levels.count; k++) {
        assert_near(levels.at[k], 2, 1e-6);
    }
    assert_quiet(shoal(0, "check " NAMED "--set water.sea_level=2 --set time.end=300 --set replay.sea_level=0.7"));
    assert_holds(shoal(0, "check " NAMED "--set time.end=300 --set replay.sea_level=0"), "always stays 0.7 m or more");
}

Test(replay, tells_of_frames_too_far_apart_and_of_levels_alone)
{
    write_cases();
    shoal(0, RUN "ocean.cfg --out ocean --set netcdf_out.every=150");
    assert_holds(shoal(0, "check harbour.cfg"), "are 150 s apart, too far for its waves");
    shoal(0, RUN "ocean.cfg --out ocean --unset netcdf_out.every");
    assert_holds(shoal(0, "check harbour.cfg"), "too few frames");
    shoal(0, RUN "ocean.cfg --out ocean --set 'netcdf_out.fields=[\"eta\"]'");
    const char *printed = shoal(0, "check harbour.cfg");
    assert_holds(printed, "so its level is imposed");
    assert_holds(printed, "a level that it imposes");
    assert_quiet(shoal(0, "check " NAMED "--set replay.use=incoming"));
    assert_holds(shoal(2, "check " NAMED "--set replay.use=flow"), "has no flow along x");
}

Test(replay, refuses_what_does_not_fit)
{
    static const char *const faults[][2] = {
        {"harbour.cfg --set time.end=1700", "lower time.end to 1600 s"},
        {"harbour.cfg --set 'grid.y=[12000,41000]'", "does not cover the west side at (40000, 40125)"},
        {"harbour.cfg --set 'grid.x=[58500,60000]' --set formula.bed=-5 --set stations.enabled=false",
         "has only land near the water of the west"},
        {"harbour.cfg --set boundary.all.unit=ft", "a sea's file is no table"},
        {"harbour.cfg --set boundary.all.file=nowhere.nc", "nowhere.nc"},
        {"harbour.cfg named.cfg", "set one of the two"},
        {NAMED "--unset replay.file", "set replay.file"},
        {NAMED "--set replay.variable=height", "no grid of this name"},
        {NAMED "--set replay.variable=bed", "at two times or more"},
        {NAMED "--set replay.flow_x=h", "neither a velocity nor a discharge"},
        {NAMED "--set replay.flow_x=hv", "not the two parts of one flow"},
        {NAMED "--set replay.use=level --set replay.flow_axes=file", "only the level is used"},
        {NAMED "--set replay.includes_air=true", "no storm or weather"},
        {"harbour.cfg named.cfg --unset boundary.all.source", "no side names this"},
        {"ocean.cfg --set 'groups.setup=[\"bathymetry\"]' --unset formula "
         "--set 'bathymetry.files=({file=\"ocean/fields.nc\";variable=\"eta\";})'",
         "shoal_resampler_begin"}};
    write_cases();
    shoal(0, RUN "ocean.cfg --out ocean");
    for (size_t k = 0; k < COUNT(faults); k++) {
        assert_holds(shoal(2, "check %s", faults[k][0]), faults[k][1]);
    }
    assert_holds(shoal(2, RUN "%s --out out", faults[1][0]), faults[1][1]);
}

#define WITH_NEST                                                                                                      \
    "--set netcdf_out.every=100 --set 'grid.nests={name=\"head\";ratio=2;x=[50000,54000];y=[18000,22000];}' "

Test(replay, resumes_with_the_same_bits_and_notices_a_changed_file)
{
    write_cases();
    shoal(0, RUN "ocean.cfg --out ocean");
    shoal(0, RUN "harbour.cfg " WITH_NEST "--out whole");
    shoal(0, RUN "harbour.cfg " WITH_NEST "--out parts --set time.end=700");
    shoal(0, "resume parts --threads 1 --set time.end=1000");
    shoal(0, "run harbour.cfg " WITH_NEST "--out parts --threads 1");
    assert_same_results("whole", "parts");

    shoal(0, RUN "harbour.cfg --out parts --set time.end=700");
    assert_holds(shoal(2, "resume parts --set time.end=1700"), "does not cover the run's");
    shoal(0, RUN "ocean.cfg --out ocean --set fwave.order=1");
    assert_holds(shoal(2, "resume parts --set time.end=1600"), "has changed");
    assert_holds(shoal(2, "run harbour.cfg --out parts"), "boundary.all.file");
}

static double offset_of(const char *path, const char *name, const char *attribute)
{
    int file = 0;
    int variable = 0;
    double offset = 0;
    cr_assert_eq(nc_open(path, NC_NOWRITE, &file), NC_NOERR);
    cr_assert_eq(nc_inq_varid(file, name, &variable), NC_NOERR);
    nc_get_att_double(file, variable, attribute, &offset);
    nc_close(file);
    return offset;
}

Test(replay, frames_say_where_a_staggered_solver_has_its_discharges)
{
    write_cases();
    shoal(0, RUN "ocean.cfg --out centres --set time.end=30");
    shoal(0, RUN "ocean.cfg --out edges --set time.end=30 --set 'groups.solve=[\"longwave\"]'");
    cr_assert_eq(offset_of("centres/fields.nc", "hu", "x_offset"), 0);
    cr_assert_eq(offset_of("edges/fields.nc", "hu", "x_offset"), 250);
    cr_assert_eq(offset_of("edges/fields.nc", "hu", "y_offset"), 0);
    cr_assert_eq(offset_of("edges/fields.nc", "hv", "y_offset"), 250);
}
