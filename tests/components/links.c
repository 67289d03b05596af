/* Breaches, culverts, gates and pumps. */
#include "support.h"

SUITE(links);

/* Two cells of so many metres, with a levee of 8 m between them, on a bed at -1 m. */
static const char *two_basins(double side, const char *links)
{
    return format("grid = { x = [0, %g]; y = [0, %g]; cell_size = %g; }; time = { start = \"2030-01-01\"; end = 1e6; };"
                  "structures = { levees = { x = [%g, %g]; y = [-1, 1e5]; crest = 8; }; %s };",
                  2 * side, side, side, side, side, links);
}

static shoal_rig *filled(double side, const char *links, double west, double east)
{
    shoal_rig *rig = rig_of("structures", two_basins(side, links));
    shoal_rig_fill(rig, "bed", -1);
    shoal_rig_set(rig, "eta", 0, 0, west);
    shoal_rig_set(rig, "eta", 1, 0, east);
    call(rig, "setup", 0);
    return rig;
}

/* The mean over so many seconds, in which the levels hardly change. */
static double discharge_in(double seconds, const char *links, double west, double east)
{
    shoal_rig *rig = filled(1000, links, west, east);
    call(rig, "force", seconds);
    const double rise = shoal_rig_view(rig, "h", 1, 0) - (east + 1);
    shoal_rig_close(rig);
    return 1e6 * rise / seconds;
}

#define assert_discharge(links, west, east, wanted)                                                                    \
    assert_near(discharge_in(100, links, west, east), wanted, 0.005 * fabs(wanted))

#define BREACH(more) "breaches = { x = 1000; y = 400; width = 7; bottom = 1; " more " };"
#define ENDS "x = [990, 1010]; y = [400, 400]; "
#define CULVERT(more) "culverts = { " ENDS "invert = 0; " more " };"

Test(links, a_breach_is_a_weir_of_its_own_width)
{
    const double free = 7 * 1.705 * pow(1.5, 1.5);
    assert_discharge(BREACH(""), 2.5, -1, free);
    assert_discharge(BREACH(""), 2.5, 1.875, free);
    assert_discharge(BREACH(""), -1, 2.5, -free);
    assert_near(discharge_in(10, BREACH(""), 2.5, 2.25), 7 * 1.25 * sqrt(2 * G * 0.25), 0.02);
    assert_discharge(BREACH("loss = 4;"), 2.5, -1, free / 2);
    assert_discharge(BREACH(""), 9, -1, 7 * 1.705 * (pow(8, 1.5) - 1)); /* the solver passes the rest */
    assert_discharge(BREACH(""), 0.875, -1, 0.0);
    assert_discharge(BREACH("opens = 75;"), 2.5, -1, free / 4);
    assert_discharge(BREACH("open_above = 2.6;"), 2.5, -1, 0.0);
    assert_discharge(BREACH("open_above = 2.4; opens = 500;"), 2.5, -1, free);
    assert_discharge(BREACH("duration = 100;"), 6.5, -1, 3.5 * 1.705 * pow(2, 1.5)); /* half open, on average */
}

Test(links, a_culvert_is_a_weir_and_then_an_orifice)
{
    const double pipe = M_PI * 4 / 4;
    assert_discharge(CULVERT("width = 3; height = 2; loss = 1;"), 1.5, -1, 3 * 1.705 * pow(1.5, 1.5));
    assert_discharge(CULVERT("diameter = 2; loss = 2.687;"), 6, -1, 0.61 * pipe * sqrt(2 * G * 5));
    assert_discharge(CULVERT("diameter = 2; barrels = 3;"), 5, 3, 3 * pipe * sqrt(2 * G * 2 / 1.5));
    assert_discharge(CULVERT("diameter = 2;"), 3, 5, -pipe * sqrt(2 * G * 2 / 1.5));
    assert_discharge(CULVERT("diameter = 2; one_way = true;"), 3, 5, 0.0);
    assert_discharge(CULVERT("diameter = 2;"), -0.5, -1, 0.0);
    assert_discharge(CULVERT("diameter = 2; loss = 1;"), 1.25, 1, pipe / 2 * sqrt(2 * G * 0.25)); /* half full */
}

#define GATE(more) "gates = { " ENDS "invert = 0; width = 4; height = 1; loss = 1; " more " };"

Test(links, a_gate_follows_its_times_and_its_levels)
{
    const double open = 4 * sqrt(2 * G);
    assert_discharge(GATE("closes = 30;"), 3, 2, 0.3 * open);
    assert_discharge(GATE("opens = [10, 60]; closes = 30;"), 3, 2, 0.6 * open);
    assert_discharge(GATE("closes = 30; duration = 40;"), 3, 2, 0.5 * open);
    assert_discharge(GATE("close_above = 2.9;"), 3, 2, 0.0);
    assert_discharge(GATE("close_above = 3.1; open_below = 1;"), 3, 2, open);
    assert_discharge(GATE("open_above = 2.9; opens = 50;"), 3, 2, open / 2);
}

/* The difference of two equal basins falls as sqrt(d) = sqrt(d0) - a sqrt(2 g) t / A. */
Test(links, a_drowned_pipe_levels_two_basins_in_torricellis_time)
{
    shoal_rig *rig =
        filled(100, "culverts = { x = [90, 110]; y = [50, 50]; invert = -1; width = 1; height = 1; loss = 1; };", 5, 1);
    for (int step = 1; step <= 500; step++) {
        call(rig, "force", 10);
        const double root = fmax(2 - sqrt(2 * G) * 10 * step / 1e4, 0);
        const double difference = shoal_rig_view(rig, "h", 0, 0) - shoal_rig_view(rig, "h", 1, 0);
        assert_near(difference, root * root, 0.005);
        cr_assert_geq(difference, -1e-9);
    }
    assert_near(shoal_rig_integral(rig, "h"), 8e4, 1e-6);
    shoal_rig_close(rig);
}

Test(links, no_step_is_so_long_that_levels_cross_or_a_cell_is_overdrawn)
{
    shoal_rig *rig = filled(10, "breaches = { x = 10; y = 5; width = 10; bottom = -1; };", 5, -1);
    call(rig, "force", 1e5);
    assert_near(shoal_rig_view(rig, "h", 1, 0), 3 - 1e-4, 1e-4);
    assert_near(shoal_rig_integral(rig, "h"), 600, 1e-6);
    shoal_rig_close(rig);
    rig = filled(10, "pumps = { x = [5, 15]; y = [5, 5]; capacity = 100; };", 0, 3);
    call(rig, "force", 1e5);
    assert_near(shoal_rig_view(rig, "h", 0, 0), 0, 0);
    assert_near(shoal_rig_view(rig, "h", 1, 0), 5, 1e-9);
    shoal_rig_close(rig);
}

/* Each step's share is a third of the level's last place. */
Test(links, a_pump_runs_between_its_levels_and_loses_no_trickle)
{
    shoal_rig *rig = filled(
        100, "pumps = { x = [5, 150]; y = [5, 5]; capacity = 1; start_above = 0.7; stop_below = 0.25; };", 0.75, 0.5);
    for (int step = 0; step < 300; step++) {
        call(rig, "force", 2e-4);
    }
    assert_near(shoal_rig_view(rig, "h", 1, 0), 1.5 + 6e-6, 6e-8);
    for (int step = 0; step < 100; step++) {
        call(rig, "force", 100);
    }
    assert_near(shoal_rig_view(rig, "eta", 0, 0), 0.245, 0.006);
    shoal_rig_set(rig, "eta", 0, 0, 0.625);
    call(rig, "force", 100);
    call(rig, "force", 100);
    assert_near(shoal_rig_view(rig, "eta", 0, 0), 0.625, 1e-6);
    shoal_rig_close(rig);
}

static const char *feature(const char *properties, const char *geometry)
{
    write_file("a.json", as_json(format("{'properties': {%s}, 'geometry': {%s}}", properties, geometry)));
    return "file = \"a.json\";";
}

#define ACROSS "'type': 'LineString', 'coordinates': [[990, 400], [1010, 400]]"

Test(links, a_features_properties_have_units_dates_and_short_names)
{
    assert_discharge(
        feature("'Structure': 'Pump', 'capacity': '36000 m3/h', 'starts': '2030-01-01 00:00:50', 'start_abov': '3 ft'",
                ACROSS),
        1, 0, 5.0);
    assert_discharge(feature("'structure': 'gate', 'invert': 0, 'width': '4', 'height': '100 cm', 'loss': 1, 'opens': "
                             "[10, '1 min'], 'closes': 30",
                             ACROSS),
                     3, 2, 0.6 * 4 * sqrt(2 * G));
    assert_discharge(
        feature("'structure': 'breach'", "'type': 'LineString', 'coordinates': [[1001, 400, 1], [1001, 407, 1]]"), 2,
        -1, 7 * 1.705);
}

/* A sea of 2 m, behind an oblique levee, and a polder of 200 x 200 m at 0 m. */
#define POLDER                                                                                                         \
    "grid = { x = [0, 500]; y = [0, 200]; cell_size = 20; }; time = { end = 3000; }; water = { sea_level = 2; };"      \
    "groups = { setup = [\"formula\", \"structures\"]; solve = [\"%s\", \"friction\"]; output = [\"netcdf_out\"]; };"  \
    "formula = { bed = \"%s\"; eta = \"x < 260 + 0.4 * y ? 2 : -9\"; }; boundary = { all = \"wall\"; west = "          \
    "\"open\"; };"                                                                                                     \
    "structures = { levees = { x = [260, 340]; y = [0, 200]; crest = 3; }; %s };"

/* The breach runs free, and then drowned. With s^2 = 1 - d / H, that is ds/dt = -c (1 - s^2) / 2, c = W sqrt(2 g H) /
 * A. */
Test(links, a_breach_fills_a_polder_at_the_weirs_pace_with_any_solver)
{
    static const char *const solvers[] = {"fwave", "roe", "subgrid"};
    const double free = 6 * 1.705 / 4e4;
    const double drowned_from = 100 + (1 + 2. / 3) / free;
    const double s = tanh(atanh(sqrt(1. / 3)) - 6 * sqrt(2 * G) / 4e4 / 2 * (7500 - drowned_from));
    for (size_t k = 0; k < COUNT(solvers); k++) {
        write_file("case.cfg", format(POLDER, solvers[k], "x < 260 + 0.4 * y ? -4 : 0",
                                      "breaches = { x = 300; y = 100; width = 6; bottom = 1; opens = 100; };"));
        shoal(0, "run case.cfg --out out --fresh --threads 1");
        assert_near(summary_number("out", "links.0.volume") / 4e4, 2900 * free, 0.03 * 2900 * free);
        assert_near(summary_number("out", "links.0.opened"), 100, 0);
        shoal(0, "resume out --set time.end=7500 --threads 1");
        assert_near(summary_number("out", "links.0.volume") / 4e4, 2 - s * s, 0.05);
        assert_near(summary_number("out", "volume.error"), 0, 0.05);
    }
}

/* The cells beside the line are above the sea. To fwave, those down the flank are sinks in open water, and lose head.
 */
Test(links, a_breach_cuts_a_levee_that_the_relief_holds_too)
{
    static const char bed[] = "max(x < 260 + 0.4 * y ? -4 : 0, 2.9 - abs(x - 260 - 0.4 * y) / 6)";
    for (int k = 0; k < 2; k++) {
        write_file("case.cfg", format(POLDER, k ? "subgrid" : "fwave", bed,
                                      "breaches = { x = 300; y = 100; width = 12; bottom = 1; };"));
        shoal(0, "run case.cfg --out out --fresh --threads 1 --set grid.cell_size=5 --set time.end=300");
        assert_near(summary_number("out", "links.0.volume"), 300 * 12 * 1.705, (k ? 0.03 : 0.15) * 300 * 12 * 1.705);
    }
}

Test(links, tiles_nests_and_resuming_change_no_bit)
{
    write_file("case.cfg",
               format(POLDER, "fwave", "x < 260 + 0.4 * y ? -4 : 0",
                      "breaches = { x = 300; y = 100; width = 110; bottom = 1; open_above = 1; duration = 90; };"
                      "culverts = { x = [260, 450]; y = [100, 10]; invert = 0; diameter = 2; };"
                      "pumps = { x = [320, 50]; y = [100, 50]; capacity = 3; start_above = 0.1; };"));
    const char *run =
        "run case.cfg --set netcdf_out.every=60 --set 'grid.nests={name=\"n\";ratio=2;x=[240,360];y=[60,140];}'";
    shoal(0, "%s --out whole --set time.end=120 --threads 1", run);
    shoal(0, "%s --out parts --set time.end=60 --threads 2 --set grid.tile=8", run);
    shoal(0, "resume parts --set time.end=120");
    assert_same_results("whole", "parts");
    for (int k = 0; k < 3; k++) {
        const char *key = format("links.%d.volume", k);
        cr_assert_gt(summary_number("whole", key), 100);
        assert_near(summary_number("parts", key), summary_number("whole", key), 0);
    }
    assert_near(summary_number("whole", "volume.error"), summary_number("whole", "volume.owed_at_rims"), 0.02);
}

/* The western cell is flat, and also owns the berm at the levee's foot, which lies in the eastern one. */
Test(links, a_pump_keeps_the_volume_of_a_cell_with_a_berm)
{
    write_file("case.cfg", "grid = { x = [0, 200]; y = [0, 100]; cell_size = 100; }; time = { end = 100; };"
                           "groups = { setup = [\"formula\", \"structures\"]; solve = [\"subgrid\"]; };"
                           "formula = { bed = \"x < 100 ? -2 : x < 130 ? -1 : x < 150 ? 5 : -2\"; };"
                           "subgrid = { pixels = 10; }; boundary = { all = \"wall\"; };"
                           "structures = { pumps = { x = [50, 180]; y = [50, 50]; capacity = 10; }; };");
    shoal(0, "run case.cfg --out out --threads 1");
    assert_near(summary_number("out", "links.0.volume"), 1000, 1e-6);
    assert_near(summary_number("out", "volume.error"), 0, 0.01);
}

static const char *refusal(const char *links)
{
    write_file("case.cfg",
               format("%s formula = { bed = \"-1\"; }; groups = { setup = [\"formula\", \"structures\"]; };",
                      two_basins(1000, links)));
    return shoal(2, "check case.cfg");
}

Test(links, names_each_mistake)
{
    static const char *const mistakes[][2] = {
        {"breaches = { x = 1000; y = 3; width = 7; bottom = 1; };", "reaches beyond the grid"},
        {"breaches = { x = 1000; y = 400; width = 7; bottom = 8; };", "the crest there is 8 m; lower it"},
        {"breaches = { x = 3000; y = 400; width = 7; bottom = 1; };", "is outside the grid"},
        {"pumps = { x = [10, 990]; y = [5, 5]; capacity = 1; };", "both ends in one cell"},
        {"pumps = { " ENDS "capacity = 1; start_above = 0; stop_below = 1; };", "has stop_below above start_above"},
        {CULVERT("width = 1; diameter = 1;"), "has no size, or two"},
        {GATE(""), "never moves"},
        {GATE("opens = [1, 2];"), "do not take turns"},
        {GATE("open_above = 1; close_above = 2;"), "both ways of working"},
    };
    for (size_t k = 0; k < COUNT(mistakes); k++) {
        assert_holds(refusal(mistakes[k][0]), mistakes[k][1]);
    }
    assert_holds(refusal(feature("'structure': 'culvert', 'diameter': 1", ACROSS)),
                 "feature 1 of a.json has no invert");
    assert_holds(refusal(feature("'structure': 'pump', 'capacity': '3 m'", ACROSS)),
                 "has capacity = \"3 m\"; give a number");
    assert_holds(refusal(feature("'structure': 'culvert', 'closes': 5", ACROSS)), "or make this a gate");
    assert_holds(refusal(feature("'structure': 'sluice'", ACROSS)), "is the structure \"sluice\"");
}
