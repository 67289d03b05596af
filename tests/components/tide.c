/* The level that a tide side sends in, which the ghost cells hold over deep water at rest. */
#include "support.h"

SUITE(tide);

#define GRID "grid = { x = [0, 4]; y = [0, 4]; cell_size = 1; };"
#define SETTINGS GRID "time = { start = \"%s\"; end = \"2 h\"; }; boundary = { west = { type = \"tide\"; %s }; };"
#define SANDY "2012-10-29T03:00Z"

static double level_of(const char *side, double time, int j)
{
    shoal_rig *rig = rig_of("boundary", format(SETTINGS, SANDY, format("level = \"incoming\"; %s", side)));
    shoal_rig_fill(rig, "bed", -4000);
    call(rig, "halo", time);
    call(rig, "halo", 0);
    const double level = shoal_rig_get(rig, "eta", -1, j);
    shoal_rig_close(rig);
    return level;
}

static const char *one_constituent(const char *name, double phase)
{
    return format("constituents = { name = \"%s\"; amplitude = 1; phase = %g; };", name, phase);
}

/* The nodal factor f and the argument V + u at that date, from the Python package pytides. */
Test(tide, constituents_have_their_nodal_factors_and_arguments)
{
    static const struct {
        const char *name;
        double factor, argument;
    } all[] = {{"M2", 1.0206, 117.91}, {"S2", 1, 90},          {"N2", 1.0206, 338.35}, {"k1", 0.9476, 0.92},
               {"O1", 0.9143, 112.97}, {"K2", 0.8619, 181.21}, {"Q1", 0.9143, 333.41}, {"P1", 1, 97.15},
               {"M4", 1.0416, 235.81}, {"Mf", 0.8191, 71.96},  {"Mm", 1.0702, 139.56}};
    for (size_t k = 0; k < COUNT(all); k++) {
        for (int phase = 0; phase <= 90; phase += 90) {
            assert_near(level_of(format("ramp = 0; %s", one_constituent(all[k].name, phase)), 0, 0),
                        all[k].factor * cos((all[k].argument - phase) * M_PI / 180), 0.005);
        }
    }
}

Test(tide, it_ramps_up)
{
    assert_near(level_of(format("ramp = \"2 h\"; %s", one_constituent("S2", 120)), 3600, 0), 0.5, 1e-3);
    assert_near(level_of(one_constituent("S2", 90), 0, 0), 0, 0);
}

Test(tide, amplitudes_and_phases_vary_along_the_side_the_short_way_round)
{
    for (int j = 0; j < 4; j++) {
        const double share = (j + 0.5) / 4;
        assert_near(
            level_of("ramp = 0; constituents = { name = \"S2\"; amplitude = [1, 2]; phase = [340, 20]; };", 0, j),
            (1 + share) * sin((-20 + 40 * share) * M_PI / 180), 1e-3);
    }
    assert_near(
        level_of("ramp = 0; at = [1, 2]; constituents = { name = \"S2\"; amplitude = [1, 2]; phase = 90; };", 0, 3), 2,
        1e-3);
}

Test(tide, a_gauges_record_gives_its_predicted_level_unless_another_is_named)
{
    write_file("a.csv", "\"Date\",\"Time (GMT)\",\"Predicted (ft)\",\"Preliminary (ft)\",\"Verified (ft)\"\n"
                        "\"2012/10/29\",\"03:00\",\"1\",\"-\",\"3\"\n\"2012/10/29\",\"05:00\",\"2\",\"-\",\"5\"\n");
    assert_near(level_of("ramp = 0; file = \"a.csv\";", 3600, 0), 1.5 * 0.3048, 1e-3);
    assert_near(level_of("ramp = 0; file = \"a.csv\"; column = \"Verified\";", 3600, 0), 4 * 0.3048, 1e-3);
    assert_holds(refusal_of("boundary", format(SETTINGS, "2012-10-29T04:00Z", "file = \"a.csv\";")), "does not cover");
}

Test(tide, names_each_mistake)
{
    static const char *const mistakes[][2] = {
        {"constituents = { name = \"M22\"; amplitude = 1; phase = 0; };", "give one of M2 S2"},
        {"constituents = { name = \"M2\"; amplitude = [1, 2]; phase = [0, 1, 2]; };", "2 amplitudes and 3 phases"},
        {"at = [3, 1]; constituents = { name = \"M2\"; amplitude = 1; phase = 0; };", "do not ascend"},
        {"unit = \"ft\"; constituents = { name = \"M2\"; amplitude = 1; phase = 0; };", "only for a `file`"},
        {"", "either constituents or a file"},
    };
    for (size_t k = 0; k < COUNT(mistakes); k++) {
        assert_holds(refusal_of("boundary", format(SETTINGS, SANDY, mistakes[k][0])), mistakes[k][1]);
    }
    assert_holds(refusal_of("boundary",
                            format(GRID "boundary = { west = { type = \"tide\"; %s }; };", one_constituent("M2", 0))),
                 "set time.start");
}
