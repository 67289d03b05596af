/* The lines of `structures`, as the crests on a grid's edges show them. */
#include "support.h"

SUITE(structures);

enum { SIDE = 16 };

#define PLANE "grid = { x = [0, 160]; y = [0, 160]; cell_size = 10; tile = 5; };"
#define LINE(properties, vertices)                                                                                     \
    "{'properties': {" properties "}, 'geometry': {'type': 'LineString', 'coordinates': [" vertices "]}}"

/* On a bed at 0, so that a sill's height is its crest. */
static shoal_rig *with_lines(const char *grid, const char *options)
{
    shoal_rig *rig = rig_of("structures", format("%s structures = { %s };", grid, options));
    shoal_rig_fill(rig, "bed", 0);
    call(rig, "setup", 0);
    return rig;
}

static const char *in_file(const char *features)
{
    write_file("a.geojson", as_json(format("{'features': [%s]}", features)));
    return "file = \"a.geojson\";";
}

/* Whether a path from the north-west cell reaches this one without passing a crest. */
static bool is_reached(shoal_rig *rig, int goal_i, int goal_j)
{
    bool wet[SIDE][SIDE] = {[SIDE - 1] = {true}};
    bool open[2][SIDE][SIDE];
    for (int k = 0; k < 2 * SIDE * SIDE; k++) {
        const int j = k / SIDE % SIDE;
        open[k / SIDE / SIDE][j][k % SIDE] =
            shoal_rig_get(rig, k / SIDE / SIDE ? "structures_y" : "structures_x", k % SIDE, j) == 0;
    }
    for (int k = 0; k < 4 * SIDE * SIDE * SIDE; k++) {
        const int i = k % SIDE;
        const int j = k / SIDE % SIDE;
        if (i > 0 && open[0][j][i]) {
            wet[j][i] = wet[j][i - 1] = wet[j][i] || wet[j][i - 1];
        }
        if (j > 0 && open[1][j][i]) {
            wet[j][i] = wet[j - 1][i] = wet[j][i] || wet[j - 1][i];
        }
    }
    return wet[goal_j][goal_i];
}

/* Vertices at multiples of half a cell lie on centres, sides and corners, and their lines pass through many centres. */
Test(structures, no_ring_leaks_wherever_its_vertices_fall)
{
    uint64_t seed = 20;
    for (int ring = 0; ring < 24; ring++) {
        const char *vertices = "";
        for (int k = 0; k < 7; k++) {
            const double angle = 2 * M_PI * (k + draw(&seed, 0, 0.6)) / 7;
            const double radius = draw(&seed, 25, 60);
            const double unit = ring % 3 ? 5 : 1e-3;
            vertices =
                format("%s%s[%.3f, %.3f, 2]", vertices, k ? "," : "", unit * round((85 + radius * cos(angle)) / unit),
                       unit * round((85 + radius * sin(angle)) / unit));
        }
        shoal_rig *rig = with_lines(PLANE, in_file(format("{'type': 'Polygon', 'coordinates': [[%s]]}", vertices)));
        cr_assert(!is_reached(rig, 8, 8) && is_reached(rig, SIDE - 1, 0), "%s", vertices);
        shoal_rig_close(rig);
    }
}

/* The crest on the west side of a cell. */
static double crest_of(const char *grid, const char *options, int i, int j)
{
    shoal_rig *rig = with_lines(grid, options);
    const double crest = shoal_rig_get(rig, "structures_x", i, j);
    shoal_rig_close(rig);
    return crest;
}

#define FLAT "[52, 0], [52, 160]"

Test(structures, a_crest_comes_from_vertices_a_property_or_the_run_file)
{
    assert_near(crest_of(PLANE, in_file(LINE("", "[52, 0, 1], [52, 160, 17]")), 5, 3), 4.5, 1e-6);
    assert_near(crest_of(PLANE, in_file(LINE("'Crest': '2.5'", "[52, 0, 1], [52, 160, 17]")), 5, 3), 2.5, 0);
    assert_near(crest_of(PLANE, in_file(LINE("'crest': 2", FLAT) "," LINE("'crest': 3", "[48, 0], [48, 160]")), 5, 3),
                3, 0);
    assert_near(crest_of(PLANE, in_file(LINE("'structure': 'wall'", FLAT)), 5, 3), 1e5, 0);
    in_file(LINE("'TOP': 10", FLAT));
    assert_near(
        crest_of(PLANE, "file = { file = \"a.geojson\"; property = \"top\"; unit = \"ft\"; offset = 1; };", 5, 3),
        4.048, 1e-6);
    assert_near(crest_of(PLANE, "file = { file = \"a.geojson\"; crest = 6; };", 5, 3), 6, 0);
    assert_near(crest_of("grid = { x = [0, 160]; cell_size = 10; };", "levees = { x = 52; crest = 7; };", 5, 0), 7, 0);
}

Test(structures, a_line_may_cross_the_date_line)
{
    shoal_rig *rig = with_lines("grid = { coordinates = \"spherical\"; x = [172, 188]; y = [0, 16]; cell_size = 1; };",
                                in_file(LINE("'crest': 1", "[176, -1], [-174, 17]")));
    cr_assert(!is_reached(rig, SIDE - 1, 0) && is_reached(rig, 8, 10) && !is_reached(rig, 9, 6));
    shoal_rig_close(rig);
}

/* Each gap holds a row of centres, so water would pass it. */
Test(structures, gaps_are_closed_or_told)
{
    static const char *const closed[] = {
        LINE("'crest': 1", "[52, 0], [52, 74.7]") "," LINE("'crest': 1", "[52, 75.2], [52, 160]"),
        LINE("'crest': 1", "[40, 0], [40, 74.6]") "," LINE("'crest': 1", "[17, 75.2], [100, 75.2], [100, 160]"),
        LINE("'crest': 1", "[40, 0], [40, 75]") "," LINE("'crest': 1", "[10, 65], [100, 95], [100, 160]")};
    for (size_t k = 0; k < COUNT(closed); k++) {
        shoal_rig *rig = with_lines(PLANE, in_file(closed[k]));
        cr_assert(!is_reached(rig, SIDE - 1, 0), "%zu", k);
        cr_assert_str_eq(shoal_rig_messages(rig), "");
        shoal_rig_close(rig);
    }
    for (int snaps = 0; snaps < 2; snaps++) {
        shoal_rig *rig = with_lines(
            PLANE, format("%s %s", in_file(LINE("'crest': 1", "[52, 6], [52, 160]")), snaps ? "snap = 7;" : ""));
        cr_assert_eq(is_reached(rig, SIDE - 1, 0), !snaps);
        cr_assert_eq(count_in(shoal_rig_messages(rig), "ends 6 m short of the grid's side, at (52, 6)"), !snaps);
        shoal_rig_close(rig);
    }
    shoal_rig *rig = with_lines(PLANE, in_file(LINE("'crest': 1", FLAT) "," LINE("'crest': 1", "[0, 80], [56, 80]")));
    cr_assert_str_eq(shoal_rig_messages(rig), "");
    shoal_rig_close(rig);
}

Test(structures, names_each_mistake)
{
    static const char *const mistakes[][2] = {
        {LINE("'name': 'North'", FLAT), "feature 1 (\"North\") of a.geojson has no crest at its vertex 1; give it"},
        {LINE("", "[52, 0, 0], [52, 160, 0]"), "has no crest"},
        {LINE("", "[52, 0, 3], [52, 160]"), "has no crest at its vertex 2"},
        {LINE("'crest': -9999", FLAT), "marks a missing value"},
        {LINE("'crest': 1", "[900, 0], [900, 160]"), "at (900, 0), is outside the grid, which has x = 0 to 160"},
        {LINE("'crest': 1", "[-74.1, 40.5], [-74, 40.6]"), "if those are degrees, set grid.crs"},
        {"{'type': 'Point', 'coordinates': [5, 5, 1]}", "is a point, and so no levee"},
    };
    for (size_t k = 0; k < COUNT(mistakes); k++) {
        assert_holds(refusal_of("structures", format(PLANE "structures = { %s };", in_file(mistakes[k][0]))),
                     mistakes[k][1]);
    }
    shoal_rig *rig = with_lines(PLANE, in_file(LINE("'crest': 1", "[12.7, 45.5], [12.75, 45.55]")));
    assert_holds(shoal_rig_messages(rig), "lies within 0.05 m of (12.7, 45.5); if those are degrees");
    shoal_rig_close(rig);
}
