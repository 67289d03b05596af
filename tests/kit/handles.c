/* Each handle of the kit, from a component that is built outside the tree. */
#include "users/users.h"

SUITE(handles);

/* Checks a case in which the component reads this text as in.txt, and returns what is printed. */
static const char *read_with(int status, const char *component, const char *options, const char *text)
{
    write_file("in.txt", text);
    write_file(
        "case.cfg",
        format("grid = { x = [0, 8]; cells = 8; }; time = { end = 1; }; formula = { bed = \"-1\"; eta = \"x / 99\"; };"
               "groups = { setup = [\"formula\", \"%s\"]; }; %s = { file = \"in.txt\"; %s };",
               component, component, options));
    return shoal(status, "run case.cfg --out out --fresh");
}

Test(handles, a_table_gives_names_angles_and_units)
{
    static const char marks[] = "High-water marks\nsite;Latitude (deg S);lon;lon_min;Height (ft);grade\n"
                                "\"pier; north\";12,5;-70;30;10;1\nslip;13;71;15;NA;2\n";
    build_user("census", "shoal-kit");
    const char *said = read_with(0, "census", "of = \"marks\";", marks);
    assert_holds(said, "pier; north at -70.5 -12.5 is 3.048 m");
    assert_holds(said, "slip at 71.25 -13 is nan m");
    assert_holds(read_with(0, "census", "of = \"marks\"; column = \"grade\";", marks), "slip at 71.25 -13 is 2 m");
    assert_holds(read_with(2, "census", "of = \"marks\"; column = \"depth\";", marks), "give one of 1 (site), 2 (Lat");
    assert_holds(read_with(2, "census", "of = \"marks\";", "site,x,lat\na,1,2\n"), "head the one of the longitudes");
}

Test(handles, a_bad_table_is_refused_by_its_line)
{
    build_user("census", "shoal-kit");
    assert_holds(read_with(0, "census", "", "x crest\n0 1.5\n# mended\n10 2.25\n"), "the crests add up to 3.75");
    assert_holds(read_with(2, "census", "", "x,crest\n0,1.5\n5,2\n10,high\n"),
                 "in.txt:4: \"high\" in column 2 is no number; write");
    assert_holds(read_with(2, "census", "", "x,crest\n0,1.5\n5,2\n10,\n"),
                 "in.txt:4: column 2 has no value; fill it in");
    assert_holds(read_with(2, "census", "", "x,top\n0,1.5\n"), "in.txt:2: a column is missing");
    shell(0, "rm in.txt");
    assert_holds(shoal(2, "check case.cfg"), "in.txt: No such file");
    assert_holds(shoal(2, "check case.cfg --unset census.file"), "no file is named");
}

Test(handles, a_table_with_its_header_first_may_hold_only_words)
{
    static const char members[] = "of = \"members\";";
    build_user("census", "shoal-kit");
    const char *said =
        read_with(0, "census", members,
                  "# Storms\nname,storm.file,groups.solve\nike,al09 2008.dat,\"[roe, storm]\"\ncalm,,roe\n");
    assert_holds(said, "ike: storm.file = al09 2008.dat.");
    assert_holds(said, "ike: groups.solve = [roe, storm].");
    assert_holds(said, "calm: storm.file = .");
    assert_holds(read_with(2, "census", members, "name,rate\na,1,2\n"), "in.txt:2: this row has 3 fields");
    assert_holds(read_with(2, "census", members, "1,2\n3,4\n"), "in.txt:1: this is no header");
    assert_holds(read_with(2, "census", members, "# Nothing\n"), "in.txt is empty");
}

Test(handles, a_text_is_read_line_by_line)
{
    build_user("census", "shoal-kit");
    const char *said = read_with(0, "census", "of = \"cards\";",
                                 "\xEF\xBB\xBF"
                                 "dip = 1.5D1\r\n\r\n# rake = 3\r\nslip=2,5");
    assert_holds(said, "line 1 sets dip to 15");
    assert_holds(said, "line 4 sets slip to 2.5");
    cr_assert_eq(count_in(said, " sets "), 2);
    assert_holds(read_with(2, "census", "of = \"cards\";", "dip = 1\nname = \"a\n"), "in.txt:2: this row has a quote");
}

static const char *shapes_in(int status, const char *json)
{
    return read_with(status, "census", "of = \"shapes\";", as_json(json));
}

Test(handles, features_have_parts_holes_and_properties)
{
    build_user("census", "shoal-kit");
    const char *said = shapes_in(
        0,
        "\xEF\xBB\xBF{'features': ["
        "{'properties': {'Name': 'Polder', 'HEIGHT': '2,5'}, 'geometry': {'type': 'MultiPolygon', 'coordinates':"
        " [[[[0, -1], [4, -1], [4, 1], [0, -1]], [[2, -0.5], [3, -0.5], [3, 0]]]]}}, {'geometry': null},"
        "{'properties': {'height': null}, 'geometry': {'type': 'GeometryCollection', 'geometries': ["
        " {'type': 'Point', 'coordinates': [1, 0, 7]}, {'type': 'LineString', 'coordinates': [[5, 0], [6, 0]]}]}}]}");
    assert_holds(said, "feature 1 (\"Polder\") of in.txt: shape 2, 2 paths, 4 vertices from 2 -0.5 nan, height 2.5");
    assert_holds(said, "feature 2 of in.txt has no geometry");
    assert_holds(said, "feature 3 of in.txt: shape 0, 1 paths, 1 vertices from 1 0 7, height -1");
    assert_holds(said, "feature 3 of in.txt: shape 1, 1 paths, 2 vertices from 5 0 nan");
    assert_holds(shapes_in(2, "{'type': 'Point',\n'coordinates': [1, 0],}"), "in.txt:2: ");
    assert_holds(shapes_in(2, "{'type': 'LineString', 'coordinates': [[1, 0], ['2', 0]]}"), "vertex 2 of feature 1");
    assert_holds(shapes_in(2, "{'type': 'Point', 'coordinates': [12.7, 45.5]}"), "if those are degrees, set grid.crs");
    assert_holds(shapes_in(2, "{'features': []}"), "has no point, line or polygon");
}

/* The speed rises to 1 m/s in a minute, and to 2 m/s in two more, across a gap. */
Test(handles, a_series_may_be_of_any_quantity_and_offer_few_keys)
{
    static const char record[] = "time (min), direction, speed (cm/s)\n0, 10, 0\n1, 20, 100\n2, 30, NA\n3, 40, 200\n";
    build_user("meter", "shoal-kit");
    const char *said = read_with(0, "meter", "", record);
    assert_holds(said, "3 readings up to 2; 1.25 at 90 s, nan at 900 s; 210 m in all");
    cr_assert_null(strstr(said, "warning"), "%s", said);
    assert_holds(read_file("out/run.json"), "in.txt: 3 speeds from 0 to 180 s, of 0 to 2 m/s");
    assert_holds(read_with(0, "meter", "shift = -30;", record), "1.5 at 90 s");
    assert_holds(read_with(2, "meter", "", "time, speed\n0, 1\n60, 25\n"), "in.txt:3: 25 m/s at 60 s is no speed");
    assert_holds(shoal(0, "run case.cfg --out out --fresh --unset meter.file"), "0 readings up to -inf; nan at 90 s");
}

Test(handles, a_raster_is_sampled_on_pixels_tile_by_tile)
{
    build_user("crest", "shoal-kit");
    write_crest_case();
    shoal(0, "run crest.cfg --out out");
    const values highest = read_variable("out/fields.nc", "crest_height");
    cr_assert_eq(highest.count, 24L * 16);
    for (int k = 0; k < 24 * 16; k++) {
        const int i = k % 24;
        const int j = k / 24;
        assert_near(highest.at[k], i < 20 ? 2 * i + 1 + 100 * (2 * j + 1) : -99, 0);
    }
    assert_holds(read_file("out/run.json"), "it covers 83.3% of the grid, with 0 to 3139");
    shell(0, "sed -i 1s/0$/7/ relief.xyz");
    assert_holds(shoal(2, "run crest.cfg --out out --set time.end=2"), "crest.file");
    assert_holds(shoal(2, "check crest.cfg --unset crest.file"), "no raster is named");
    assert_holds(shoal(1, "check crest.cfg --unset grid.y"), "beyond its lattice"); /* it asks for rows of pixels */
}

Test(handles, writers_on_demand_and_without_time_take_nests_and_resume)
{
    build_user("album", "shoal-netcdf");
    shoal(0, NESTED_ISLAND WITH_ALBUM "--out whole --set time.end=120");
    cr_assert_eq(read_variable("whole/album_beach.nc", "time").count,
                 1 + (size_t)summary_number("whole", "steps") / 10);
    cr_assert_str_eq(read_attribute("whole/album.nc", NULL, "institution"), "Harbour board");
    const values last = read_variable("whole/last.nc", "hu");
    const values coarse = read_frame("whole/overview.nc", "hu", -1);
    cr_assert(last.count == coarse.count && largest(last) > 1);
    cr_assert_arr_eq(last.at, coarse.at, last.count * sizeof *last.at);

    shoal(0, NESTED_ISLAND WITH_ALBUM "--out parts --set time.end=60");
    shell(0, "mv parts/album_side.nc .");
    assert_holds(shoal(2, "resume parts --set time.end=120"), "album_side.nc should hold the run's first");
    shell(0, "mv album_side.nc parts");
    shoal(0, "resume parts --set time.end=120");
    assert_same_results("whole", "parts");
}

/* Between its waves, Stoker's solution has the level 7.269 m. */
Test(handles, a_command_reads_results_and_is_refused_what_they_lack)
{
    build_user("peek", "shoal-netcdf");
    shoal(0, "run '%s/configs/dam_break.cfg' --out out --set netcdf_out.every=0.5 --set time.start=2030-05-06T07:08Z",
          SOURCE_DIR);
    const char *said = shoal(0, "peek out/fields.nc eta 1 250");
    assert_near(strtod(said + strlen("eta is"), NULL), 7.269, 0.01);
    assert_holds(said, format("m at x = %g, 0.5 s after \"2030-05-06T07:08:00Z\"; frames: 4",
                              read_variable("out/fields.nc", "x").at[250]));
    assert_holds(shoal(0, "peek out/fields.nc bed 9 0"), "bed is 0 m");
    assert_holds(shoal(2, "peek out/fields.nc level 0 0"), "has no field level, only eta, h, hu");
    assert_holds(shoal(2, "peek out/fields.nc eta 4 0"), "has no frame 4; choose one from 0 to 3");
    assert_holds(shoal(2, "peek out/fields.nc eta 0 500"), "a window reaches beyond them");
    assert_holds(shoal(2, "peek out/run.json eta 0 0"), "is damaged, or not as Shoal wrote it");
    assert_holds(shoal(2, "peek out/none.nc eta 0 0"), "there is no file out/none.nc");
}

Test(handles, an_archive_lets_a_users_checkpoint_resume_with_the_same_bits)
{
    build_user("keeper", "shoal-netcdf");
    shoal(0, NESTED_ISLAND "--out whole --set time.end=120");
    shoal(0, NESTED_ISLAND "--set groups.checkpoint=keeper --out parts --set time.end=60");
    cr_assert(exists("parts/kept/state.nc") && !exists("parts/checkpoints"));
    shoal(0, NESTED_ISLAND "--set groups.checkpoint=keeper --out parts --set time.end=120");
    assert_near(summary_number("parts", "resumed_from"), 60, 0);
    assert_same_results("whole", "parts");
}

#define LIBS "'" BUILD_DIR "/.libs'"

Test(handles, the_libraries_export_what_their_headers_declare)
{
    shell(0, "nm -D --defined-only " LIBS "/libshoal-kit.so " LIBS
             "/libshoal-netcdf.so | grep -o ' shoal_[a-z0-9_]*' | tr -d ' ' | sort >exported");
    cr_assert_gt(strlen(read_file("exported")), 1000);
    shell(0,
          "grep -h '^SHOAL_EXPORT' '%s'/include/shoal/kit/*.h | grep -o 'shoal_[a-z0-9_]*(' | tr -d '(' | sort | diff "
          "- exported",
          SOURCE_DIR);
}

Test(handles, each_header_stands_alone)
{
    use_this_build();
    cr_assert_str_eq(shell(0,
                           "for header in '%s'/include/shoal/kit/*.h; do echo \"#include <shoal/kit/${header##*/}>\" |"
                           "$CC -Wall -Wextra -fsyntax-only $(pkg-config --cflags shoal-kit) -x c - || exit; done",
                           SOURCE_DIR),
                     "");
}

Test(handles, readers_of_text_load_no_netcdf)
{
    const char *loaded =
        shell(0, "cd " LIBS "/shoal-components && ldd ./inflow.so ./boundary.so ./text_raster.so ./bathymetry.so");
    assert_holds(loaded, "libshoal-kit");
    cr_assert(!strstr(loaded, "netcdf") && !strstr(loaded, "hdf5"), "%s", loaded);
}

/* tsort fails on a circle. */
Test(handles, no_files_call_each_other_in_a_circle)
{
    static const char *const parts[] = {"kit/*",
                                        "components/command/report",
                                        "components/input/text_raster",
                                        "components/setup/okada",
                                        "components/setup/structures",
                                        "components/stations/stations"};
    for (size_t k = 0; k < COUNT(parts); k++) {
        const char *order =
            shell(0,
                  "cd '%s' && nm -gA %s/.libs/*.o | awk '{ sub(/:.*/, \"\", $1) } $2 == \"U\" { uses[$1, $3] } "
                  "$2 ~ /[TDR]/ { home[$3] = $1 } END { for (use in uses) { split(use, pair, SUBSEP);"
                  "if (pair[2] in home) print pair[1], home[pair[2]] } }' | tsort",
                  BUILD_DIR, parts[k]);
        cr_assert_gt(count_in(order, ".o\n"), 4, "%s", parts[k]);
    }
}
