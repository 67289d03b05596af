#include "support.h"

SUITE(marks);

enum { GROUND = 7, DISTANCE }; /* columns */

/* A lake stands at 1 m on a beach of 1 in 100, whose shore is then at x = 600. */
static void write_lake(const char *marks)
{
    write_file("case.cfg", "grid = { x = [0, 1000]; y = [0, 400]; cell_size = 40; }; time = { end = 10; };"
                           "groups = { setup = [\"formula\"]; }; boundary = { all = \"wall\"; };"
                           "formula = { bed = \"x < 900 ? x / 100 - 5 : 1.5\"; eta = \"1\"; };"
                           "marks = { file = \"marks.txt\"; };");
    write_file("marks.txt", marks);
}

static double score(const char *key)
{
    return summary_number("out", format("marks.0.%s", key));
}

static double of_mark(int row, int column)
{
    return read_column("out/marks.csv", column).at[row];
}

Test(marks, each_is_scored_or_counted_with_its_reason)
{
    write_lake("name;x;y;Run-up (cm)\nlake;100;100;130\nshore;630;100;60\n\nhill;800;100;200\npolder;980;100;250\n"
               "beyond;1100;100;100\nlost;;;100\nblank;100;100;\n");
    assert_holds(shoal(0, "run case.cfg --out out"), "2 where the model stayed dry, 1 without a height");
    assert_near(score("compared"), 2, 0);
    assert_near(score("bias"), 0.05, 1e-6);
    assert_near(score("rms"), sqrt(0.125), 1e-6);
    assert_near(score("aida_k"), sqrt(1.3 * 0.6), 1e-6);
    assert_near(score("farthest"), 50, 1e-6);
    assert_near(score("missed"), 1, 0);
    assert_near(score("rms_with_missed"), sqrt(1.25 / 3), 1e-6);
    assert_near(score("outside") + score("no_place") + score("no_height"), 3, 0);
    assert_holds(read_file("out/marks.csv"), "6,\"polder\",980,100,2.5,,-1,1.5,,root,dry\n");
    shoal(0, "report out");
    assert_holds(read_file("out/report.html"), "RMS error (m)</td><td>0.354");
    assert_holds(read_file("out/report.html"), "class='mark dry' d='M");

    shoal(0, "run case.cfg --out out --fresh --set marks.reach=49 --set marks.offset=-0.5");
    assert_near(score("dry"), 3, 0);
    assert_near(score("bias"), 0.2, 1e-6);
    shoal(0, "run case.cfg --out out --fresh --set marks.reach=200 --set marks.against=sea");
    assert_near(of_mark(1, DISTANCE), 170, 1e-6);
    assert_near(score("far"), 2, 0);
}

/* 1 cm of rain falls. A pond lies on a hill, and the last mark just under the lake's bed. */
Test(marks, rain_on_the_ground_is_no_flood)
{
    write_lake("name,x,y,height\nshore,610,100,0.6\nslope,780,100,2\nhill,940,100,3\nlake,500,100,-0.2\n");
    write_file(
        "rain.cfg",
        "groups = { solve = [\"fwave\", \"inflow\", \"friction\"]; output = [\"maxima\", \"netcdf_out\"]; };"
        "formula = { bed = \"x < 880 ? x / 100 - 5 : abs(x - 940) < 20 ? 30 : 32\"; eta = \"x < 880 ? 1 : 31\"; };"
        "inflow = { rain = { rate = 0.001; }; }; netcdf_out = { every = 5; };");
    shoal(0, "run case.cfg rain.cfg --out out");
    assert_near(score("compared"), 2, 0);
    assert_near(score("bias"), 0.81, 0.002);
    assert_near(of_mark(0, DISTANCE), 70, 1e-6);
    shoal(0, "report out");
    assert_holds(read_file("out/report.html"), "Highest water</h2><b>1.01 m");
    assert_holds(read_file("out/report.html"), "No land was flooded");
    shoal(0, "run case.cfg rain.cfg --out out --fresh --set water.film_depth=0");
    assert_near(score("compared"), 4, 0);
}

Test(marks, the_finest_grid_or_the_pixel_counts)
{
    write_lake("605 105 1\n595 105 1\n");
    shoal(0, "run case.cfg --out out --set marks.reach=30 --set "
             "'grid.nests={name=\"beach\";ratio=4;x=[600,760];y=[80,320];}'");
    assert_near(of_mark(0, GROUND), 1.05, 1e-6);
    assert_near(of_mark(0, DISTANCE), hypot(25, 5), 1e-5); /* to the root's cell beyond the rim */
    shoal(0, "run case.cfg --out out --fresh --set groups.solve=subgrid --set subgrid.pixels=4");
    assert_near(of_mark(0, DISTANCE), 10, 1e-6);
    assert_near(of_mark(1, DISTANCE), 0, 0);
    assert_near(of_mark(1, GROUND), 0.95, 1e-6);
}

Test(marks, the_search_crosses_the_date_line)
{
    write_lake("lat,lon,height\n61,179.5,1\n61,180.5W,1\n");
    shoal(0, "run case.cfg --out out --unset boundary --set 'formula.bed=\"x > 170 ? 9 : -9\"' --unset grid "
             "--set 'grid={coordinates=\"spherical\";x=[-180,180];y=[50,70];cell_size=2;}'");
    assert_near(of_mark(0, DISTANCE), 1.5 * 111195 * cos(61 * M_PI / 180), 100);
    assert_near(of_mark(1, DISTANCE), of_mark(0, DISTANCE), 0);
}

static void write_survey(void)
{
    write_lake("latitude,longitude,hwmQualityName,verticalDatumName,hwm_id,latitude_dd,longitude_dd,elev_ft,"
               "height_above_gnd,hwm_environment\n"
               "9,9,Good: +/- 0.10 ft,NAVD88,1,0.5,0.5,10,2,Coastal\n"
               "9,9,VP: > 0.40 ft,NAVD 88,2,0.5,0.5,5,2,\n"
               "9,9,Excellent: +/- 0.05 ft,NAVD88,3,0.5,0.5,20,2,Riverine\n"
               ",,,,,,,,,\n"
               "9,9,Fair: +/- 0.20 ft,NGVD29,4,0.5,0.5,10,2,Coastal\n"
               "9,9,Poor: +/- 0.40 ft,Above Ground Level,5,0.5,0.5,2,2,Coastal\n");
    write_file("case.cfg", "grid = { coordinates = \"spherical\"; x = [0, 1]; y = [0, 1]; cell_size = 0.2; };"
                           "time = { end = 1; }; groups = { setup = [\"formula\"]; }; formula = { bed = \"-9\"; };"
                           "marks = { file = \"marks.txt\"; };");
}

Test(marks, datums_are_mixed_only_with_their_offsets)
{
    write_survey();
    assert_holds(shoal(0, "check case.cfg"), "1 on NGVD29, 1 on Above Ground Level");
    assert_holds(shoal(2, "check case.cfg --set 'marks.datums=[\"NAVD88\",\"NGVD29\"]'"), "give each datum its");
    assert_holds(shoal(2, "check case.cfg --set marks.datums=MSL"), "3 on NAVD88");
    assert_holds(shoal(2, "check case.cfg --set marks.quality=good "
                          "--set 'marks.datums=({name=\"NAVD88\";offset=0;},{name=\"MSL\";offset=0;})'"),
                 "take it out of the list");
    shoal(0, "run case.cfg --out out --set marks.environment=coastal --set marks.offset=0.25");
    assert_near(score("bias"), -7.5 * 0.3048 - 0.25, 1e-6);
    assert_near(score("offset"), 0.25, 0);
    assert_near(score("other_datum"), 2, 0);
    shoal(0, "run case.cfg --out out --fresh --set marks.quality=fair "
             "--set 'marks.datums=({name=\"navd88\";offset=0;},{name=\"NGVD29\";offset=-0.3;})'");
    assert_near(score("bias"), -(40 * 0.3048 - 0.3) / 3, 1e-6);
    assert_near(score("low_quality"), 2, 0);
}

Test(marks, the_unit_may_have_a_column_or_follow_a_datum)
{
    static const char *const files[] = {"x,y,elev,units\n1,1,10,FT\n1,1,,\n1,1,304.8,cm\n",
                                        "x,y,Elevation (NAVD88 ft),unit\n1,1,10,feet\n1,1,10,\n",
                                        "x,y,ElevFt\n1,1,10\n", "x;y;Elevation (NAVD 88) [ft]\n1;1;10\n"};
    for (size_t k = 0; k < COUNT(files); k++) {
        write_lake(files[k]);
        shoal(0, "run case.cfg --out out --fresh");
        assert_near(score("bias"), -2.048, 1e-6);
    }
}

Test(marks, bad_input_is_refused)
{
    static const char *const cases[][3] = {
        {"x,y,height\n1,1,2\n1,1,-9999\n", "", "marks.txt:3: -9999 in column 3 looks like a marker"},
        {"x,y,height\n1,1,2-3\n", "", "marks.txt:2: \"2-3\" in column 3 is no number"},
        {"x,y,height,runup\n1,1,2,3\n", "", "several may be the marks' heights"},
        {"x,y,height,unit\n1,1,2,ft\n1,1,2,\n", "", "marks.txt:3: column 4 gives no unit"},
        {"x,y,height,unit\n1,1,2,kg\n", "", "no unit of length"},
        {"x,y,height (m),unit\n1,1,2,ft\n", "", "make them agree"},
        {"x,y,flow depth\n1,1,2\n", "", "set `column`"},
        {"x,y,height\n-1,1,2\n", "", "no mark can be compared; left out: 1 outside"},
        {"x,y,height,quality\n1,1,2,A\n", "--set marks.quality=good", "no quality that is known"},
        {"x,y,height\n1,1,2\n", "--set marks.environment=coastal", "has no effect"},
        {"x,y,height\n1,1,2\n", "--set marks.grids=coast", "no grid is called"},
        {"x,y,height\n1,1,2\n", "--set groups.output=netcdf_out", "list maxima"},
    };
    for (size_t k = 0; k < COUNT(cases); k++) {
        write_lake(cases[k][0]);
        assert_holds(shoal(2, "check case.cfg %s", cases[k][1]), cases[k][2]);
    }
}

Test(marks, a_resumed_run_needs_no_file_of_them)
{
    write_lake("name,x,y,height\n\"a \"\"b\"\", c\",590,100,1.5\nd,700,300,\ne,700,300,3\n");
    shoal(0, "run case.cfg --out whole");
    shoal(0, "run case.cfg --out out --set time.end=2");
    shell(0, "rm marks.txt");
    shoal(0, "resume out --set time.end=10");
    cr_assert_str_eq(read_file("out/marks.csv"), read_file("whole/marks.csv"));
    assert_near(score("no_height"), 1, 0);
    assert_holds(read_file("out/marks.csv"), "2,\"a \"\"b\"\", c\",590,100,1.5,");
}

/* ---- Stations that move to a depth ---- */

/* The sea deepens westward by 1 in 50 from x = 400. Behind a barrier lies a lagoon of 1 m, with a hole of 6 m in its
 * far end, and behind that a pond. */
static void write_lagoon(void)
{
    write_file("case.cfg", "grid = { x = [0, 2000]; y = [0, 200]; cell_size = 20; }; time = { end = 40; };"
                           "groups = { setup = [\"formula\"]; stations = [\"stations\"]; };"
                           "formula = { bed = \"x < 500 ? (x - 400) / 50 : x < 1500 ? (x < 1400 ? -1 : -6) :"
                           " abs(x - 1700) < 40 ? -1 : 2\"; eta = \"x < 100 ? 0.1 : 0\"; };"
                           "stations = { every = 5; min_depth = 3; file = \"list.csv\"; };");
    write_file("list.csv", "name,x,y,min_depth (cm)\nbeach,420,110,\nlagoon,530,110,\npond,1690,110,\n"
                           "deep,55,100,\nstreet,450,110,0\nshore,420,110,50\nabyss,420,110,90000\n");
}

static double of_station(int index, const char *key)
{
    return summary_number("out", format("stations.%d.%s", index, key));
}

Test(marks, a_station_moves_to_a_depth_within_its_own_water)
{
    write_lagoon();
    const char *said = shoal(0, "check case.cfg");
    assert_holds(said, "lagoon, at x = 530, y = 110, is moved 880 m to the nearest cell with 3 m of water");
    assert_holds(said, "\"pond\" is moved 200 m");
    assert_holds(said, "\"abyss\" stays where it is");
    shoal(0, "run case.cfg --out out");
    const double moves[] = {170, 880, 200, 0, 0, 50, 0};
    for (int k = 0; k < (int)COUNT(moves); k++) {
        assert_near(of_station(k, "moved_by"), moves[k], 1e-9);
    }
    assert_near(of_station(0, "depth"), 3, 1e-6);
    assert_near(of_station(1, "crossed_land"), 0, 0);
    assert_near(of_station(2, "crossed_land"), 1, 0);
    shoal(0, "report out");
    assert_holds(read_file("out/report.html"), "pond (moved 200 m, across land)");
}

Test(marks, a_station_passes_a_levee_only_with_a_warning)
{
    write_lagoon();
    for (int k = 0; k < 2; k++) {
        shoal(0,
              "run case.cfg --out out --fresh --set 'groups.setup=[\"formula\",\"structures\"]' --set groups.solve=%s "
              "--set 'structures.levees={x=[900,1000];y=[-9,209];crest=1;}'",
              k ? "subgrid" : "fwave");
        assert_near(of_station(1, "crossed_land"), 1, 0);
        assert_near(of_station(0, "crossed_land"), 0, 0);
    }
}

Test(marks, a_station_moves_between_grids_and_stays_there_on_resuming)
{
    static const char settings[] = "--set stations.format=netcdf --set 'groups.output=[\"netcdf_out\"]' --set "
                                   "netcdf_out.every=20 --set 'grid.nests=({name=\"shore\";ratio=2;x=[360,600];"
                                   "y=[40,160];},{name=\"hole\";ratio=4;x=[1300,1560];y=[40,160];})'";
    write_lagoon();
    shoal(0, "run case.cfg --out whole %s", settings);
    shoal(0, "run case.cfg --out out %s --set time.end=20", settings);
    shell(0, "rm list.csv");
    shoal(0, "resume out --set time.end=40");
    assert_same_results("whole", "out");
    assert_near(of_station(0, "read_x"), 250, 0);
    assert_near(of_station(1, "read_x"), 1402.5, 0);
    cr_assert_gt(of_station(0, "peak"), 0.01);
}
