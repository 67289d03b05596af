/* Wind and pressure on a device: gridded, blended, and in wind_max. */
#include "device.h"

DEVICE_SUITE(device_air);

#define FORCING SOURCE_DIR "/components/forcing/"
#define STORM "storm = { track = \"track.dat\"; ramp = \"1 h\"; };"
#define WEATHER "weather = { file = \"w.nc\"; };"
#define SPIDERWEB "spiderweb = { file = \"" FORCING "spiderweb/spiderweb.trial.spw\"; };"
#define OCEANWEATHER(kinds) "oceanweather = { file = \"" FORCING "oceanweather/oceanweather.trial." kinds "\"; };"
#define SPHERE                                                                                                         \
    "grid = { coordinates = \"spherical\"; x = [-61.5, -59]; y = [20, 22]; cell_size = 0.05; tile = 20; };"            \
    "formula = { bed = \"30 * (y - 21.5) + sin(9 * x)\"; };"
#define PLANE                                                                                                          \
    "grid = { crs = \"EPSG:32621\"; x = [1e5, 3e5]; y = [2.2e6, 2.4e6]; cell_size = 5000; };"                          \
    "formula = { bed = \"(y - 2.36e6) / 4000 + sin(x / 1e4)\"; };"

/* The weather of the stormy case has 12 x 12 points, and a time every hour. */
static void write_case(const char *sources, const char *blocks)
{
    write_stormy_case();
    write_file("air.cfg",
               format("time = { start = \"2030-09-01\"; end = \"130 min\"; }; boundary = { all = \"wall\"; };"
                      "groups = { setup = \"formula\"; solve = [\"fwave\", %s]; output = \"maxima\"; };"
                      "maxima = { fields = [\"eta_max\", \"speed_max\", \"wind_max\"]; }; %s",
                      sources, blocks));
}

static void assert_all_on_device(const char *sources, const char *blocks)
{
    write_case(sources, blocks);
    const char *said = assert_same_on_device("air.cfg");
    cr_assert_null(strstr(said, "on the host"), "%s", said);
    cr_assert_gt(largest(read_variable("device/maxima.nc", "wind_max")), 5);
}

/* Beyond the three reports of each step, between two times in minutes. */
static double moved_between(int early, int late)
{
    double bytes = 0;
    for (int k = 0; k < 2; k++) {
        shoal(0, "run air.cfg --fresh --out out --device opencl --set grid.sleep=false --set time.end=%d",
              60 * (k ? late : early));
        bytes = summary_number("out", "device_use.bytes_sent") + summary_number("out", "device_use.bytes_fetched") -
                48 * summary_number("out", "steps") - bytes;
    }
    return bytes;
}

Test(device_air, a_storm_in_weather_moves_only_each_new_time_of_the_file)
{
    assert_all_on_device("\"storm\", \"weather\"", SPHERE STORM WEATHER);
    cr_assert_leq(moved_between(70, 110), 0);
    const double snapshot = moved_between(119, 121);
    cr_assert_gt(snapshot, 0);
    cr_assert_leq(snapshot, sizeof(float) * 3 * 12 * 12);
}

Test(device_air, weather_is_turned_to_a_projected_plane_and_sheltered)
{
    assert_all_on_device("\"weather\"", PLANE WEATHER "air = { shelter = \"all\"; };");
}

Test(device_air, snapshots_have_the_hosts_bits_alone_and_all_together)
{
    assert_all_on_device("\"spiderweb\"", SPHERE SPIDERWEB);
    cr_assert_leq(moved_between(10, 20), 0);
    assert_all_on_device("\"oceanweather\", \"spiderweb\", \"weather\", \"storm\"",
                         PLANE OCEANWEATHER("[pw]??") SPIDERWEB WEATHER STORM);
}

Test(device_air, a_storm_keeps_the_part_that_its_background_lacks)
{
    assert_all_on_device("\"storm\", \"oceanweather\"", SPHERE STORM OCEANWEATHER("pre"));
    assert_all_on_device("\"storm\", \"oceanweather\"", SPHERE STORM OCEANWEATHER("win"));
}

Test(device_air, a_source_on_the_host_keeps_its_blend_and_wind_max_there)
{
    write_case("\"storm\", \"weather\"", SPHERE STORM WEATHER);
    assert_holds(assert_same_with("air.cfg", "--device opencl --set weather.device=false"),
                 "on the host, not the device: storm, weather, maxima");
}

Test(device_air, a_run_goes_on_there_from_a_checkpoint)
{
    write_case("\"storm\", \"weather\", \"spiderweb\"", SPHERE STORM WEATHER SPIDERWEB);
    shoal(0, "run air.cfg --out host --set 'time.end=70 min'");
    shell(0, "cp -r host device");
    shoal(0, "resume host --set 'time.end=130 min'");
    shoal(0, "resume device --set 'time.end=130 min' --device opencl");
    assert_same_results("host", "device");
}
