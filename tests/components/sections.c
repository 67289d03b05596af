#include "support.h"

SUITE(sections);

enum { DISCHARGE = 1, VOLUME };

static double last_of(const char *folder, const char *name, int column)
{
    const values rows = read_column(format("%s/sections/%s.csv", folder, name), column);
    return rows.at[rows.count - 1];
}

/* 100 m3/s come down a valley, pass a weir at x = 500, and fall into the sea. */
static void write_river(void)
{
    write_file("case.cfg",
               "grid = { x = [0, 1000]; y = [0, 160]; cell_size = 20; }; time = { end = 7200; };"
               "groups = { setup = [\"formula\"]; solve = [\"fwave\", \"friction\"]; output = [\"sections\"]; };"
               "formula = { bed = \"2 - x / 1000 + (abs(x - 500) < 20 ? 1.5 : 0) - max(x - 800, 0) / 20"
               " + abs(y - 80) / 80\"; }; friction = { manning = 0.03; };"
               "boundary = { all = \"wall\"; west = { type = \"discharge\"; discharge = 100; }; east = \"open\"; };"
               "sections = { every = 600; lines = ("
               "{ name = \"square\"; x = [200, 200]; y = [160, 0]; },"
               "{ name = \"oblique\"; x = [100, 377]; y = [200, -50]; },"
               "{ name = \"weir\"; x = [520, 520]; y = [160, 0]; },"
               "{ name = \"fall\"; x = [820, 820]; y = [0, 160]; } ); };");
}

Test(sections, a_steady_river_has_its_discharge_at_every_line)
{
    write_river();
    for (int k = 0; k < 2; k++) {
        shoal(0, "run case.cfg --out out --fresh --set 'groups.solve=[\"%s\", \"friction\"]'", k ? "subgrid" : "fwave");
        assert_near(last_of("out", "square", DISCHARGE), 100, 0.1);
        assert_near(last_of("out", "oblique", DISCHARGE), 100, 0.1);
        assert_near(last_of("out", "weir", DISCHARGE), 100, 0.1);
        assert_near(last_of("out", "fall", DISCHARGE), -100, 0.1);
        assert_near(summary_number("out", "sections.3.volume"), last_of("out", "fall", VOLUME), 0.01);
        cr_assert_leq(summary_number("out", "sections.3.peak"), last_of("out", "fall", DISCHARGE) + 1e-6);
    }
}

/* Ritter's dam break on a dry bed passes 8/27 of sqrt(g h^3) at the dam. */
Test(sections, in_one_dimension_a_section_is_a_place)
{
    write_file("case.cfg", "grid = { x = [0, 400]; cell_size = 1; }; time = { end = 20; };"
                           "groups = { setup = [\"formula\"]; output = [\"sections\"]; };"
                           "formula = { bed = \"0\"; eta = \"x < 200 ? 2 : 0\"; };"
                           "sections = { every = 5; lines = { name = \"dam\"; x = 200; }; };");
    const double discharge = 8.0 / 27 * sqrt(G * 8);
    shoal(0, "run case.cfg --out out");
    assert_near(last_of("out", "dam", DISCHARGE), discharge, 0.01 * discharge);
    shoal(0, "run case.cfg --out nested --set 'grid.nests={ name = \"n\"; ratio = 3; x = [150, 250]; }'");
    assert_near(last_of("nested", "dam", VOLUME), 20 * discharge, 0.2 * discharge);
}

/* A hump of water spreads through a ring that is drawn anticlockwise, in cells of a grid of 40 x 30. */
static const double RING[][2] = {{12.1, 4.1}, {31.2, 9.05}, {25.3, 27.1}, {14.1, 20.2}, {12.1, 4.1}};

typedef struct {
    const char *solver;
    double west, south, cell; /* in degrees if `cell` is below 1 */
} basin;

static void write_basin(basin shape)
{
    const char *lists[] = {"", ""};
    for (size_t k = 0; k < 2 * COUNT(RING); k++) {
        lists[k % 2] = format("%s%s%.9g", lists[k % 2], k > 1 ? ", " : "",
                              (k % 2 ? shape.south : shape.west) + shape.cell * RING[k / 2][k % 2]);
    }
    const char *i = format("((x - %g) / %g)", shape.west, shape.cell);
    const char *j = format("((y - %g) / %g)", shape.south, shape.cell);
    write_file("case.cfg",
               format("grid = { coordinates = \"%s\"; x = [%g, %g]; y = [%g, %g]; cells = [40, 30]; };"
                      "time = { end = 300; }; boundary = { all = \"wall\"; };"
                      "groups = { setup = [\"formula\"]; solve = [%s]; output = [\"netcdf_out\", "
                      "\"sections\"]; }; netcdf_out = { every = 50; fields = [\"h\"]; };"
                      "formula = { bed = \"-30 + %s / 4 + sin(3 * %s)\";"
                      "eta = \"0.3 * exp(-((%s - 10)^2 + (%s - 14)^2) / 9)\"; };"
                      "sections = { every = 50; lines = { name = \"ring\"; x = [%s]; y = [%s]; }; };",
                      shape.cell < 1 ? "spherical" : "cartesian", shape.west, shape.west + 40 * shape.cell, shape.south,
                      shape.south + 30 * shape.cell, shape.solver, i, j, i, j, lists[0], lists[1]));
}

static bool is_in_ring(double x, double y)
{
    bool inside = true;
    for (size_t k = 0; k + 1 < COUNT(RING); k++) {
        inside &= (RING[k + 1][0] - RING[k][0]) * (y - RING[k][1]) > (RING[k + 1][1] - RING[k][1]) * (x - RING[k][0]);
    }
    return inside;
}

/* That of the cells whose centres lie in the ring. */
static double volume_in_ring(basin shape, int frame)
{
    const values h = read_frame("out/fields.nc", "h", frame);
    const double side = shape.cell * M_PI / 180;
    double volume = 0;
    for (int j = 0; j < 30; j++) {
        const double south = shape.south * M_PI / 180 + j * side;
        const double area =
            shape.cell < 1 ? 6371e3 * 6371e3 * side * (sin(south + side) - sin(south)) : shape.cell * shape.cell;
        for (int i = 0; i < 40; i++) {
            volume += is_in_ring(i + 0.5, j + 0.5) ? area * h.at[j * 40 + i] : 0;
        }
    }
    return volume;
}

Test(sections, a_ring_passes_what_the_water_within_it_gains)
{
    static const basin shapes[] = {{"\"fwave\"", 0, 0, 100},    {"\"roe\"", 179.96, 55, 0.002},
                                   {"\"subgrid\"", 0, 0, 100},  {"\"subgrid\"", 179.96, 55, 0.002},
                                   {"\"longwave\"", 0, 0, 100}, {"\"longwave\", \"coriolis\"", 179.96, 55, 0.002}};
    for (size_t k = 0; k < COUNT(shapes); k++) {
        write_basin(shapes[k]);
        shoal(0, "run case.cfg --out out --fresh --set time.end=100");
        shoal(0, "resume out --set time.end=300");
        const values passed = read_column("out/sections/ring.csv", VOLUME);
        cr_assert_eq(passed.count, 7);
        cr_assert_gt(largest(passed), 1e4);
        for (int frame = 0; frame < 7; frame++) { /* to the rounding of depths that are floats */
            assert_near(passed.at[frame], volume_in_ring(shapes[k], frame) - volume_in_ring(shapes[k], 0), 2);
        }
    }
}

#define NESTS                                                                                                          \
    "--set 'grid.nests=({ name = \"a\"; ratio = 3; x = [140, 240]; y = [40, 120]; %s },"                               \
    "{ name = \"b\"; ratio = 2; x = [260, 320]; y = [40, 100]; },"                                                     \
    "{ name = \"c\"; parent = \"a\"; ratio = 2; x = [180, 220]; y = [60, 100]; })' "

/* The river runs under the sea level here, so that a nest may follow its parent. */
Test(sections, no_water_slips_between_the_parts_on_nests)
{
    write_river();
    for (int follows = 0; follows < 2; follows++) {
        shoal(0,
              "run case.cfg --out out --fresh --set 'groups.solve=[\"subgrid\", \"friction\"]' --set formula.bed=-2 "
              "--set time.end=1500 --set sections.every=100 " NESTS,
              follows ? "from = 9000;" : "");
        assert_near(last_of("out", "square", DISCHARGE), 100, 0.2);
        assert_near(last_of("out", "oblique", DISCHARGE), 100, 0.2);
    }
}

Test(sections, a_line_may_cross_the_seam_of_a_globe)
{
    write_file("case.cfg", "grid = { coordinates = \"spherical\"; x = [0, 360]; y = [-30, 30]; cell_size = 5; };"
                           "groups = { setup = [\"formula\"]; solve = [\"longwave\"]; output = [\"sections\"]; };"
                           "formula = { bed = \"-4000\"; eta = \"exp(-y^2 / 99 - 30 * sin(x * pi / 180)^2)\"; };"
                           "time = { end = 20000; }; sections = { every = 5000; lines = ("
                           "{ name = \"seam\"; x = [349, 12, 0, 0, 349]; y = [-11, -9, 3, 14, -11]; },"
                           "{ name = \"far\"; x = [169, -168, 180, 180, 169]; y = [-11, -9, 3, 14, -11]; } ); };");
    shoal(0, "run case.cfg --out out");
    cr_assert_lt(last_of("out", "far", VOLUME), -1e11);
    assert_near(last_of("out", "seam", VOLUME) / last_of("out", "far", VOLUME), 1, 1e-5);
}

static void write_lines(const char *properties, const char *geometry)
{
    write_file("lines.geojson",
               format("{\"type\": \"FeatureCollection\", \"features\": ["
                      "{\"type\": \"Feature\", \"properties\": {%s}, \"geometry\": {%s}},"
                      "{\"type\": \"Feature\", \"properties\": {}, \"geometry\": {\"type\": \"MultiLineString\","
                      "\"coordinates\": [[[200, 160], [200, 80]], [[200, 80], [200, 0]]]}}]}",
                      properties, geometry));
}

#define FROM_FILE "run case.cfg --unset sections.lines --set sections.file=lines.geojson "
#define SQUARE "\"type\": \"LineString\", \"coordinates\": [[200, 160], [200, 0]]"

Test(sections, lines_of_a_file_keep_their_names_and_outlast_it)
{
    write_river();
    write_lines("\"Name\": \"../<b>=Elbe\"", SQUARE);
    write_file("frames.cfg", "groups = { output = [\"netcdf_out\", \"sections\"]; }; netcdf_out = { every = 600; };"
                             "time = { start = \"2030-01-01\"; };");
    shoal(0, FROM_FILE "frames.cfg --out whole --set time.end=1200");
    shoal(0, FROM_FILE "frames.cfg --out parts --set time.end=600 --set grid.tile=7");
    shell(0, "rm lines.geojson && echo 700,1,1 >>parts/sections/2.csv");
    shoal(0, "resume parts --set time.end=1200");
    assert_same_results("whole", "parts");
    const char *rows = read_file("whole/sections/2.csv");
    assert_holds(rows, "time,discharge,volume,date\n");
    assert_holds(rows, "2030-01-01T00:20");
    cr_assert_str_eq(read_file("whole/sections/%2E.%2F<b>=Elbe.csv"), rows);
    shoal(0, "report whole");
    assert_holds(read_file("whole/report.html"), "<h2>Cross-sections</h2>");
    cr_assert_eq(count_in(read_file("whole/report.html"), "<b>=Elbe"), 0);
}

Test(sections, bad_lines_are_refused)
{
    static const char *const cases[][2] = {{"x = [5000, 5000]; y = [0, 160];", "passes between no two cells"},
                                           {"x = [201, 203]; y = [1, 4];", "longer than a cell"},
                                           {"x = [0, 0]; y = [0, 160];", "a cell inward"},
                                           {"x = [100, 333, 100]; y = [0, 160, 0];", "comes back"},
                                           {"x = [100, 200, 300]; y = [0, 160];", "x has 3 numbers and y has 2"}};
    write_river();
    for (size_t k = 0; k < COUNT(cases); k++) {
        assert_holds(shoal(2, "check case.cfg --set 'sections.lines={ name = \"a\"; %s }'", cases[k][0]), cases[k][1]);
    }
    write_lines("\"name\": 2", SQUARE);
    assert_holds(shoal(2, FROM_FILE), "two sections are called \"2\"");
    assert_holds(shoal(2, FROM_FILE "--set sections.property=river"), "lacks this property");
    write_lines("", "\"type\": \"Point\", \"coordinates\": [200, 160]");
    assert_holds(shoal(2, FROM_FILE), "is a point");
}
