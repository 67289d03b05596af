/* `shoal report`. */
#include "support.h"

SUITE(report);

#define ISLAND "run '" SOURCE_DIR "/tests/runs/island.cfg'"
#define HOSTILE "</svg><script>document.title = 'run'</script>"

static const char *page_of(const char *folder)
{
    shoal(0, "report %s", folder);
    return read_file(format("%s/report.html", folder));
}

static void run_island_with_a_hostile_name(void)
{
    write_file("more.cfg", "stations = { points = { name = \"" HOSTILE "\"; x = 2000; y = 1900; }; };");
    shoal(0, ISLAND " more.cfg --out out");
}

Test(report, has_every_section_needs_only_the_folder_and_keeps_names_as_text)
{
    static const char *const parts[] = {"<h2>Highest water",    "\"Arrival time\":", "\"Flood depth\":",
                                        "data-time='240 s'",    "class='coast'",     "data:image/png;base64,iVBOR",
                                        "Error of the balance", "<td>fwave</td>",    "latitude = 40",
                                        "&#60;/svg&#62;",       "\\u003c/svg>",      "Redistribution and use"};
    run_island_with_a_hostile_name();
    shell(0, "mv out moved && rm more.cfg");
    const char *page = page_of("moved");
    for (size_t k = 0; k < COUNT(parts); k++) {
        assert_holds(page, parts[k]);
    }
    cr_assert(!strstr(page, HOSTILE) && !strstr(page, "nan ") && !strstr(page, "sourceMappingURL"));
    assert_holds(page, "default-src 'none'; img-src data:;");
    shell(1, "grep -E '(src=|href=|url\\(|@import ).?(https?:)?//' moved/report.html | grep -v leafletjs.com");
}

/* Water 2 m high runs over all of a shelf of 10 by 8 cells, on which a nest has 4 by 4. */
static const char *page_of_shelf(int cell)
{
    write_file("case.cfg",
               format("grid = { x = [0, %d]; y = [0, %d]; cell_size = %d;"
                      "nests = ( { name = \"n\"; ratio = 2; x = [%d, %d]; y = [%d, %d]; } ); }; time = { end = %d; };"
                      "groups = { setup = [\"formula\"]; };  boundary = { all = \"wall\"; };"
                      "formula = { bed = \"x < %d ? -5 : 0.1\"; eta = \"x < %d ? 2 : 0\"; };",
                      20 * cell, 8 * cell, cell, 13 * cell, 17 * cell, 2 * cell, 6 * cell, 10 * cell, 10 * cell,
                      10 * cell));
    shoal(0, "run case.cfg --out out --fresh");
    return page_of("out");
}

Test(report, counts_flooded_land_once_and_only_on_fine_cells)
{
    assert_holds(page_of_shelf(100), "Land flooded</h2><b>0.8 km²");
    const char *nested = page_of_shelf(400);
    assert_holds(nested, "Land flooded</h2><b>2.56 km²");
    assert_holds(nested, "also reached land on cells of 400\u00a0m");
    const char *coarse = page_of_shelf(4000);
    assert_holds(coarse, "Land flooded</h2><b>Not resolved");
    cr_assert(!strstr(coarse, "Deepest on land") && !strstr(coarse, "\"Flood depth\":"));
}

/* Still water across the date line, at 1.5 m in `high` and 1 m in `low`. */
static const char *compare_still_seas(void)
{
    write_file("case.cfg", "grid = { coordinates = \"spherical\"; x = [170, 234]; y = [10, 30]; cell_size = 2; };"
                           "time = { start = \"2030-01-02T03:04:00Z\"; end = 600; }; formula = { bed = -100; };"
                           "groups = { setup = [\"formula\"]; stations = [\"stations\"]; };"
                           "stations = { every = 60; points = { name = \"<i>a\"; x = -158; y = 21; }; };");
    shoal(0, "run case.cfg --out high --set water.sea_level=1.5");
    shoal(0, "run case.cfg --out low --set water.sea_level=1");
    shoal(0, "report high --against low --title '<i>Sea'");
    return read_file("high/report.html");
}

Test(report, compares_two_runs_under_a_title)
{
    const char *page = compare_still_seas();
    assert_holds(page, "<h1>&#60;i&#62;Sea</h1>");
    assert_holds(page, "<td>water.sea_level</td><td>1.5");
    assert_holds(page, "<td>&#60;i&#62;a: peak (m)</td><td>1.50</td><td>1.00</td><td>+0.5</td>");
    assert_holds(page, "2 Jan 03:04\u00a0UTC</td>");
    cr_assert(!strstr(page, "<i>a") && !strstr(page, "<i>Sea") && !strstr(page, "<td>time.end"));
    assert_holds(shoal(2, "report high --against ."), "holds no run.json");
}

/* The hump lies in the first frame, and has left through the sides long before the middle one. */
Test(report, an_animation_opens_on_the_wave)
{
    write_file("case.cfg",
               "grid = { x = [0, 1000]; cells = [100]; }; time = { end = 400; }; netcdf_out = { every = 40; };"
               "groups = { setup = [\"formula\"]; output = [\"netcdf_out\"]; };"
               "formula = { bed = -10; eta = \"0.1 * exp(-((x - 500) / 50)^2)\"; };");
    shoal(0, "run case.cfg --out out");
    assert_holds(page_of("out"), "<g data-time='40 s' display='inline'>");
}

Test(report, animates_the_fields_of_a_run_without_water)
{
    shoal(0, "run '%s/configs/warm_rain.cfg' --out out --set time.end=600", SOURCE_DIR);
    const char *page = page_of("out");
    assert_holds(page, "liquid_water_path (kg m-2)");
    assert_holds(page, "<h2>rainfall</h2>");
    cr_assert_eq(count_in(page, "<figure class='animation'>"), 2);
    cr_assert(!strstr(page, "Volume") && !strstr(page, "maxima"));
}

/* The level stays at 1 m, so the errors are 0.3 and 0.4 m after the shaking, and sqrt(0.125) in the mean square. */
Test(report, compares_a_station_with_its_record)
{
    write_file("a.txt", "1 9\n4 1.3\n6.5 0.6\n50 7\n");
    write_file(
        "case.cfg",
        "grid = { x = [0, 9]; cells = [9]; }; time = { end = 10; }; water = { sea_level = 1; };"
        "groups = { setup = [\"formula\"]; stations = [\"stations\"]; }; formula = { bed = -1; };"
        "stations = { every = 1; points = { name = \"a\"; x = 3; observed = { file = \"a.txt\"; from = 2; }; }; };");
    shoal(0, "run case.cfg --out out");
    assert_holds(page_of("out"), "<td>a</td><td>1</td><td>0</td><td>1.3</td><td>4</td><td>0.354</td>");
}

Test(report, draws_1d_stopped_and_killed_runs)
{
    shoal(0, "run '%s/configs/dam_break.cfg' --out line", SOURCE_DIR);
    assert_holds(page_of("line"), "<path class='model' d='M");
    shoal(75, ISLAND " --out stopped --set time.wall_limit=1e-9");
    assert_holds(page_of("stopped"), "was stopped");
    shell(0, "rm stopped/maxima.nc && sed -i 's/\"stopped\"/\"running\"/' stopped/run.json && printf '7,0.' "
             ">>stopped/stations/lee.csv");
    assert_holds(page_of("stopped"), "or was killed");
}

Test(report, a_large_grid_of_noise_in_many_frames_stays_small)
{
    write_file("case.cfg",
               "grid = { x = [0, 820]; y = [0, 790]; cell_size = 1; }; time = { end = 0.07; }; fwave = { order = 1; };"
               "groups = { setup = [\"formula\"]; output = [\"maxima\", \"netcdf_out\"]; checkpoint = []; };"
               "formula = { bed = \"sin(1e5 * sin(x * y)) - 0.9\"; eta = \"0.1 * sin(1e5 * sin(x + x * y))\"; };"
               "netcdf_out = { every = 0.001; fields = [\"eta\"]; compression = 0; };");
    shoal(0, "run case.cfg --out out");
    cr_assert_lt(strlen(page_of("out")), 12000000);
}

Test(report, refuses_what_is_no_run)
{
    assert_holds(shoal(2, "report ."), "holds no run.json");
    assert_holds(shoal(2, "report"), "name one folder");
    shoal(0, ISLAND " --out out");
    shell(0, "truncate -s 5000 out/maxima.nc");
    assert_holds(shoal(2, "report out"), "maxima.nc is damaged");
    shell(0, "echo { >out/run.json");
    assert_holds(shoal(2, "report out"), "run.json is damaged");
}

/* Runs the body of an async function in the page, and gives a text that holds what it returned. `until` waits for a
 * condition. Chromium's virtual time does not wait for rasters to be unpacked, so waiting takes no timer. */
static const char *in_chromium(const char *page, const char *script)
{
    if (!*shell(0, "command -v chromium || true")) {
        cr_skip_test("chromium is not installed");
    }
    write_file(
        "page.html",
        format("%s<script>const one = (selector) => document.querySelector(selector);"
               "const until = async (holds) => { while (!holds()) await new Blob(['.']).text(); };"
               "(async () => { %s })().catch(String).then((text) => document.body.replaceChildren(text));</script>",
               page, script));
    return shell(0, "HOME=$PWD chromium --headless --no-sandbox --disable-gpu --disable-background-networking "
                    "--host-resolver-rules='MAP * ~NOTFOUND' --virtual-time-budget=3000 --dump-dom "
                    "file://$PWD/page.html | tail -c 2000");
}

Test(report, plays_in_chromium)
{
    run_island_with_a_hostile_name();
    assert_holds(
        in_chromium(page_of("out"),
                    "await until(() => one('.labels span'));"
                    "const images = [...document.querySelectorAll('image')];"
                    "await Promise.all(images.map((image) => new Promise((onload) =>"
                    "  Object.assign(new Image(), { onload, src: image.getAttribute('href') }))));"
                    "one('.controls input').value = 2; one('.controls button').click();"
                    "await new Promise((done) => setTimeout(done, 500));"
                    "return `${document.title}: ${images.length} images, at ` + one('g[display=inline]').dataset.time"
                    "  + `; ${one('#legend b').textContent}; ${one('.labels').childElementCount > 3}`;"),
        "Shoal: 6 images, at 240 s; Flood depth (m); true");
}

Test(report, the_map_switches_layers_and_reads_out_a_place_in_chromium)
{
    const char *seen = in_chromium(
        compare_still_seas(), "await until(() => one('.labels span')); one('.places tr[data-x]').click();"
                              "await until(() => one('#readout b')); const height = one('#readout').textContent;"
                              "[...one('#layers').children].find((b) => b.textContent == 'Difference').click();"
                              "await until(() => one('#legend b').textContent.includes('difference'));"
                              "return [height, one('#readout').textContent, one('.labels').textContent].join('|');");
    assert_holds(seen, "1.50 m at 21°N 158°W. Ground -100.00 m");
    assert_holds(seen, "|0.50 m at 21°N 158°W");
    assert_holds(seen, "|&lt;i&gt;a");
}

/* A dam of 1 m breaks onto dry land at x = 100. At 2 sqrt(g h) = 6.3 m/s, its front needs 14 s to reach the school. */
Test(report, does_not_pass_off_a_flood_that_is_cut_short_as_whole)
{
    write_file("case.cfg", "grid = { x = [0, 200]; cells = [100]; }; time = { end = 8; };"
                           "groups = { setup = [\"formula\"]; stations = [\"stations\"]; };"
                           "boundary = { west = \"wall\"; east = \"outflow\"; };"
                           "formula = { bed = 0; eta = \"x < 100 ? 1 : 0\"; };"
                           "stations = { every = 1; points = { name = \"school\"; x = 190; }; };");
    shoal(0, "run case.cfg --out short");
    assert_holds(page_of("short"), "Water was still rising on land");
    shell(0, "sed -i 's/\"finished\"/\"stopped\"/' short/run.json");
    assert_holds(page_of("short"), "school (dry so far)");
    shoal(0, "run case.cfg --out drained --set time.end=300");
    cr_assert(!strstr(page_of("drained"), "still rising"));
}

/* A dry cliff behind still water, with a station on it. */
static const char *page_of_cliff(int cell, const char *more)
{
    write_file("case.cfg", format("grid = { x = [0, %d]; y = [0, %d]; cell_size = %d; }; time = { end = 1; };"
                                  "groups = { setup = [\"formula\"]; stations = [\"stations\"]; };"
                                  "formula = { bed = \"x < %d ? -50 : 9\"; };"
                                  "stations = { every = 1; points = { name = \"school\"; x = %d; y = %d; }; };",
                                  20 * cell, 8 * cell, cell, 10 * cell, 15 * cell, 4 * cell));
    shoal(0, "run case.cfg --out out --fresh %s", more);
    return page_of("out");
}

Test(report, calls_only_computed_and_resolved_land_dry)
{
    const char *fine = page_of_cliff(100, "");
    assert_holds(fine, "school (stayed dry)");
    assert_holds(fine, "<summary>The station &#34;school&#34; starts dry");
    assert_holds(fine, "<li>case.cfg:1: warning: stations.points");
    assert_holds(page_of_cliff(400, ""), "school (on land, not resolved)");
    const char *walled = page_of_cliff(100, "--set water.shore=wall");
    assert_holds(walled, "school (not computed)");
    assert_holds(walled, "Land flooded</h2><b>Not computed");
    assert_holds(in_chromium(walled, "await until(() => one('.labels span')); one('.places tr[data-x]').click();"
                                     "await until(() => one('#readout b'));"
                                     "return `${one('#readout b').textContent}, ${one('#hatched').hidden}`;"),
                 "Unknown, false");
}
