/* Cases that several tests run. */
#include "support.h"

void write_forced_island(void)
{
    write_file("wave.txt", "0 0\n40 1\n200 0\n");
    write_file("bed.tt3",
               "2 mx\n2 my\n3 mt\n5000 xlower\n3000 ylower\n5 t0\n300 dx\n300 dy\n50 dt\n0 0 0 0\n1 0 0 1\n2 1 -1 1\n");
    write_file(
        "more.cfg",
        "groups = { setup = [\"formula\", \"okada\", \"displacement\"]; }; formula = { eta = 0; };"
        "boundary = { south = { type = \"wave\"; file = \"wave.txt\"; }; }; displacement = { file = \"bed.tt3\"; };"
        "friction = { manning = { land = 0.05; }; }; maxima = { fields = [\"eta_max\", \"h_max\", \"arrival_time\", "
        "\"eta_min\", \"wet_duration\"]; };"
        "netcdf_out = { fields = [\"eta\", \"wet_duration\"]; };"
        "okada = { reference = \"top_center\"; rupture = \"timed\"; kajiura = true; horizontal = true; cutoff = 0.05;"
        "  faults = { x = 2400; y = 2500; depth = 50; strike = 20; dip = 30; rake = 80; length = 500; width = 300; "
        "slip = 6; onset = 20; rise_time = 70; }; };");
}

static air_values front(double x, double y, double hours)
{
    return (air_values){5 * sin(x + hours), 3 * cos(y), 101300 + 200 * sin(3 * x - hours)};
}

void write_stormy_case(void)
{
    write_file("track.dat", "AL, 01, 2030090100, , BEST, 0, 200N, 600W, 90, 960, HU\n"
                            "AL, 01, 2030090106, , BEST, 0, 215N, 605W, 110, 945, HU\n");
    write_file("flow.csv", "date,discharge\n2030-09-01T00:00Z,0\n2030-09-01T06:00Z,9000\n");
    write_weather("w.nc", (weather_form){{"lon", "degrees_east", 297, 0.5, 12},
                                         {"lat", "degrees_north", 24, -0.5, 12},
                                         {"time", "hours since 2030-09-01", 0, 1, 7},
                                         {"u10", "v10", "msl"},
                                         front,
                                         .packed = true});
    write_file("case.cfg",
               "grid = { coordinates = \"spherical\"; x = [-61.5, -59]; y = [20, 23]; cell_size = 0.05;"
               "  nests = { name = \"bay\"; ratio = 3; x = [-60.5, -60]; y = [21.1, 21.6]; }; };"
               "time = { start = \"2030-09-01\"; end = \"2030-09-01T06:00Z\"; };"
               "groups = { setup = [\"formula\"]; stations = [\"stations\"]; output = [\"maxima\", \"netcdf_out\"];"
               "  solve = [\"fwave\", \"storm\", \"weather\", \"inflow\", \"coriolis\", \"friction\"]; };"
               "formula = { bed = \"30 * (y - 21.5) + sin(9 * x)\"; };"
               "storm = { track = \"track.dat\"; from = \"1 h\"; ramp = \"1 h\"; }; weather = { file = \"w.nc\"; };"
               "inflow = { rivers = { x = -60.2; y = 21.52; file = \"flow.csv\"; };"
               "  rain = { x = [-60.8, -60.33]; y = [21.3, 21.7]; rate = \"40 mm/h\"; }; };"
               "boundary = { south = { type = \"tide\"; ramp = \"2 h\";"
               "  constituents = { name = \"M2\"; amplitude = [0.5, 0.8]; phase = 30; }; }; };"
               "netcdf_out = { every = \"1 h\"; fields = [\"eta\", \"wind_u\", \"wind_v\", \"pressure\"]; };"
               "maxima = { fields = [\"eta_max\", \"wind_max\"]; };"
               "stations = { every = \"30 min\"; points = { name = \"a\"; x = -60.2; y = 21.3; }; };");
}

static air_values cloudburst(double x, double y, double minutes)
{
    return (air_values){.u = fmax(12 - hypot(x - 60 * minutes, y - 700) / 50, 0)};
}

void write_rainy_case(void)
{
    for (int k = 0; k < 2; k++) {
        write_weather(format("rain%d.nc", k), (weather_form){{"x", "m", 0, 130, 20},
                                                             {"y", "m", 0, 30, 60},
                                                             {"time", "min", 25 * k, 5, 5},
                                                             {"rain"},
                                                             .air = cloudburst});
    }
    write_file("case.cfg",
               "grid = { x = [0, 2400]; y = [0, 1600]; cell_size = 50;"
               "  nests = { name = \"town\"; ratio = 2; x = [1000, 1500]; y = [500, 900]; }; }; time = { end = 2400; };"
               "groups = { setup = \"formula\"; output = [\"maxima\", \"netcdf_out\"];"
               "  solve = [\"fwave\", \"precipitation\", \"infiltration\", \"friction\"]; };"
               "formula = { bed = \"x / 400 - 1.5 + 0.3 * sin(x / 90) * cos(y / 70)\"; };"
               "precipitation = { file = \"rain?.nc\"; unit = \"mm\"; kind = \"interval\"; };"
               "infiltration = { conductivity = \"10 mm/h\"; suction = 0.1; deficit = 0.2; };"
               "netcdf_out = { every = 1200; fields = [\"eta\", \"hu\", \"rain_depth\", \"infiltrated_depth\"]; };");
}
