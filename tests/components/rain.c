/* precipitation, infiltration and runoff, on level plots of 1,000 m by 800 m unless a test says otherwise. */
#include "support.h"

#include <netcdf.h>

SUITE(rain);

static const double AREA = 8e5;
static const double MM_H = 1e-3 / 3600;

static void write_plot(double ground, const char *solve, const char *more)
{
    write_file("case.cfg", format("grid = { x = [0, 1000]; y = [0, 800]; cells = [10, 4]; };"
                                  "time = { start = \"2030-01-01\"; end = \"4 h\"; }; boundary = { all = \"wall\"; };"
                                  "groups = { setup = \"formula\"; solve = [\"fwave\", %s]; output = \"netcdf_out\"; };"
                                  "formula = { bed = \"%.9g\"; }; %s",
                                  solve, ground, more));
}

static const char *run(int status, const char *settings)
{
    return shoal(status, "run case.cfg --out out --fresh --threads 1 %s", settings);
}

static double mean_of(const char *volume)
{
    return summary_number("out", format("volume.%s", volume)) / AREA;
}

/* The pattern has a mean of 1 over the plot, whose sides cut through the file's cells of 370 m. */
static air_values pattern(double x, double y, double value)
{
    (void)y;
    return (air_values){.u = value * (x < 300 ? 2 : x < 700 ? 0 : 1000.0 / 360 - 2 * 270.0 / 360)};
}

/* Each time has one of the values, times the pattern. */
static void write_rain(const char *path, const char *name, const char *unit, double first_hour, values all)
{
    write_weather(path, (weather_form){{"x", "m", 85, 370, 3},
                                       {"y", "m", 100, 700, 2},
                                       {"time", "hours since 2030-01-01", first_hour, 1, all.count},
                                       {name},
                                       .air = pattern});
    int file = 0;
    int variable = 0;
    cr_assert_eq(nc_open(path, NC_WRITE, &file), NC_NOERR);
    nc_inq_varid(file, name, &variable);
    for (size_t k = 0; k < 6 * all.count; k++) {
        const double value = pattern(85 + 370 * (double)(k % 3), 0, all.at[k / 6]).u;
        nc_put_var1_double(file, variable, (size_t[]){k / 6, k / 3 % 2, k % 3}, &value);
    }
    nc_close(file);
    set_text(path, name, "units", unit);
}

#define VALUES(...) ((values){(double[]){__VA_ARGS__}, COUNT(((double[]){__VA_ARGS__})), 0})

static void set_bounds(const char *path, values bounds)
{
    int file = 0;
    int variable = 0;
    int dimensions[2];
    set_text(path, "time", "bounds", "time_bnds");
    cr_assert_eq(nc_open(path, NC_WRITE, &file), NC_NOERR);
    nc_inq_dimid(file, "time", &dimensions[0]);
    nc_def_dim(file, "ends", 2, &dimensions[1]);
    nc_def_var(file, "time_bnds", NC_DOUBLE, 2, dimensions, &variable);
    cr_assert_eq(nc_put_var_double(file, variable, bounds.at), NC_NOERR);
    nc_close(file);
}

static void assert_falls(const char *settings, double millimetres)
{
    run(0, settings);
    assert_near(1e3 * mean_of("rain"), millimetres, 1e-6 * millimetres);
    assert_near(1e3 * mean_of("final"), millimetres, 1e-4);
    assert_near(mean_of("error"), 0, 1e-7);
}

#define PRECIPITATION "\"precipitation\"", "precipitation = { file = \"r*.nc\"; };"

Test(rain, the_files_integral_falls_whatever_the_step)
{
    write_plot(2000, PRECIPITATION);
    write_rain("r.nc", "pr", "kg m-2 s-1", -1, VALUES(0, 1 / 3600.0, 3 / 3600.0, 0, 0, 8 / 3600.0));
    assert_falls("", 2 + 1.5 + 4);
    assert_falls("--set time.cfl=0.21 --set precipitation.from=1800 --set precipitation.until=12600", 1.25 + 1.5 + 1);
    write_rain("r.nc", "tp", "m", 0, VALUES(9e-3, 4e-3, 2e-3, 1e-3, 3e-3));
    assert_falls("--set netcdf_out.fields=rain_depth", 10);
    const values depths = read_frame("out/fields.nc", "rain_depth", -1);
    assert_near(depths.at[1], 0.02, 1e-8);
    assert_near(depths.at[2], 0.7 * 0.02, 1e-8);
    assert_near(depths.at[4], 0, 0);
    assert_falls("--set 'precipitation.shift=1 h' --set 'grid.cells=[2,2]'", 16);
}

Test(rain, running_totals_are_differenced_across_resets_and_forecasts)
{
    write_plot(0.5, PRECIPITATION);
    write_rain("r.nc", "tp", "mm", 0, VALUES(20, 21, 25, 2, 5));
    assert_holds(run(2, ""), "does not say since when; set kind");
    assert_falls("--set precipitation.kind=cumulative", 10);
    write_rain("r.nc", "tp", "mm", 0, VALUES(20, 1, 2, 6, 7));
    assert_falls("--set precipitation.kind=cumulative --set 'precipitation.reset=2 h'", 9);
    set_bounds("r.nc", VALUES(-1, 0, 0, 1, 0, 2, 2, 3, 2, 4));
    assert_falls("", 9);
    write_rain("r.nc", "tp", "mm", 0, VALUES(0, 1, 3, 50, 90));
    write_rain("r2.nc", "tp", "cm", 2, VALUES(0, 0.4, 0.5));
    assert_falls("--set precipitation.kind=cumulative", 8);
}

Test(rain, mean_rates_hold_over_their_bounds)
{
    write_plot(20, PRECIPITATION);
    write_rain("r.nc", "precip", "mm/hr", 0.5, VALUES(1, 2, 3, 4));
    set_text("r.nc", "precip", "cell_methods", "time: mean");
    assert_holds(run(2, ""), "does not say over which periods");
    set_bounds("r.nc", VALUES(0, 1, 1, 2, 2, 3, 2, 4));
    assert_falls("", 1 + 2 + 2 * 4);
}

Test(rain, doubtful_files_are_refused_with_the_mend)
{
    write_plot(1, PRECIPITATION);
    write_rain("r.nc", "Precipitation", "m", 0, VALUES(4, 3, 2, 1, 1));
    assert_holds(run(2, ""), "far more than has ever been measured");
    assert_falls("--set precipitation.unit=mm", 7);
    assert_holds(run(2, "--set precipitation.unit=K"), "no depth or rate of rain");
    assert_holds(run(2, "--set precipitation.kind=instant"), "needs rates");
    assert_holds(run(2, "--set precipitation.reset=3600"), "no effect");
    assert_holds(run(2, "--set precipitation.unit=mm --set 'time.end=5 h'"), "does not cover the run's");
    write_rain("r.nc", "tp", "mm", -1, VALUES(4, 3, 2));
    write_rain("r2.nc", "tp", "mm", 3, VALUES(1, 1));
    assert_holds(run(2, ""), "no values for 2030-01-01T01:00");
    assert_falls("--set 'precipitation.longest_gap=1 h'", 4);
    write_rain("r3.nc", "tp", "mm", 3, VALUES(2, 2));
    assert_holds(run(2, ""), "leave one out");
    write_rain("r.nc", "wet", "mm", 0, VALUES(1, 1));
    assert_holds(run(2, "--set precipitation.file=r.nc"), "set `variable` to one of these: wet");
}

Test(rain, tiles_without_rain_sleep)
{
    write_plot(1, "\"precipitation\", \"infiltration\"",
               "precipitation = { file = \"r.nc\"; }; infiltration = { rate = \"10 mm/h\"; };");
    write_rain("r.nc", "rain", "mm/h", 0, VALUES(0, 0, 0, 2, 0));
    run(0, "--set 'grid.cells=[100,8]' --set grid.tile=10");
    assert_near(mean_of("infiltrated"), 2e-3, 1e-8);
    assert_near(mean_of("final"), 0, 0);
    assert_near(summary_number("out", "cell_updates") / summary_number("out", "steps"), 0.5 * (0.1 + 0.7) * 800, 8);
}

static const char *soaked(const char *rain, const char *soil)
{
    return format("inflow = { rain = { rate = \"%s\"; }; }; infiltration = { %s };", rain, soil);
}

#define SOAKED "\"inflow\", \"infiltration\""

Test(rain, runoff_follows_the_curve_number)
{
    const double retention = 0.0254 * (1000.0 / 75 - 10);
    write_plot(300, SOAKED, soaked("30 mm/h", "curve_number = 75;"));
    run(0, "--set 'netcdf_out.every=30 min' --set netcdf_out.fields=h");
    for (int k = 1; k <= 8; k++) {
        const double excess = fmax(0.015 * k - 0.2 * retention, 0);
        assert_near(read_frame("out/fields.nc", "h", k).at[0], excess * excess / (excess + retention), 1e-6);
    }
    assert_near(mean_of("rain"), 0.12, 1e-6);
    assert_near(mean_of("rain") - mean_of("infiltrated"), mean_of("final"), 1e-8);
}

/* The time that Green and Ampt's soil takes from one depth to another, if dF/dt = k (1 + m / F). */
static double time_to_soak(double k, double m, double from, double to)
{
    return (to - from - m * log((m + to) / (m + from))) / k;
}

#define LOAM "conductivity = \"10 mm/h\"; suction = 0.11; deficit = 0.3;"

/* On a steep plot the excess runs off, and stands too thin to press. */
Test(rain, ponds_when_green_and_ampt_say)
{
    const double k = 10 * MM_H;
    const double m = 0.11 * 0.3;
    const double at_ponding = m * 10 / (40 - 10);
    const double ponding = at_ponding / (40 * MM_H);
    write_plot(0, SOAKED, soaked("40 mm/h", LOAM));
    run(0, format("--set 'formula.bed=20 - x' --set 'grid.x=[0,10]' --set 'grid.cells=[10,1]' --set time.end=%g "
                  "--set boundary.east=outflow --set 'netcdf_out.fields=[\"h\",\"infiltrated_depth\"]' "
                  "--set netcdf_out.every=%g",
                  3.96 * ponding, 0.99 * ponding));
    assert_near(largest(read_frame("out/fields.nc", "h", 1)), 0, 0);
    for (int frame = 2; frame <= 4; frame++) {
        const double depth = read_frame("out/fields.nc", "infiltrated_depth", frame).at[5];
        assert_near(1 + time_to_soak(k, m, at_ponding, depth) / ponding, 0.99 * frame, 0.005 * frame);
    }
    write_plot(0, SOAKED, soaked("40 mm/h", LOAM));
    run(0, format("--set formula.bed=9 --set time.end=%g", 1.01 * ponding));
    cr_assert_gt(mean_of("final"), 0);
}

/* Under a head that falls as the soil takes the water, k and m become k (1 - deficit) and deficit (suction + H) /
 * (1 - deficit). */
Test(rain, a_flood_soaks_in_under_its_own_head)
{
    write_plot(1500, "\"infiltration\"", "infiltration = { permanent = \"sea\"; " LOAM " };");
    run(0, "--set 'formula.eta=bed + 0.5'");
    assert_near(time_to_soak(0.7 * 10 * MM_H, 0.3 * 0.61 / 0.7, 0, mean_of("infiltrated")), 4 * 3600, 5);
    assert_near(mean_of("error"), 0, 1e-9);
    run(0, "--set 'formula.eta=bed + 0.0625'");
    assert_near(mean_of("final"), 0, 1e-12);
    assert_near(mean_of("infiltrated"), 0.0625, 1e-8);
}

Test(rain, nothing_soaks_in_under_permanent_water)
{
    write_plot(3, SOAKED, soaked("5 mm/h", "rate = \"8 mm/h\";"));
    run(0, "--set 'formula.bed=x < 200 ? -4 : x > 900 ? 1 : 3' --set 'formula.eta=x > 900 ? 2 : 0'");
    assert_near(mean_of("infiltrated"), 0.7 * 0.02, 1e-6);
    assert_near(mean_of("final") - mean_of("initial"), 0.3 * 0.02, 1e-6);
}

/* A step's film is a hundredth of what a level of 0.9 m resolves. */
Test(rain, thin_films_are_not_lost)
{
    write_plot(0.5, "\"infiltration\"", "infiltration = { permanent = \"sea\"; rate = 2e-9; };");
    run(0, "--set formula.eta=0.9 --set time.cfl=0.005 --set time.end=500");
    assert_near(mean_of("infiltrated"), 1e-6, 1e-12);
    assert_near(mean_of("initial") - mean_of("final"), 1e-6, 3e-8);
}

/* Each cell's ground rises by 0.4 m in four steps, the first of them under the sea. */
#define STAIRS                                                                                                         \
    "--set 'groups.solve.[0]=subgrid' --set subgrid.pixels=4 --set 'grid.cells=[1,1]' "                                \
    "--set 'formula.bed=x < 250 ? -0.05 : x < 500 ? 0.1 : x < 750 ? 0.2 : 0.3' "

Test(rain, on_subgrid_rain_soaks_into_all_the_land_and_a_pond_only_into_its_own)
{
    write_plot(0, SOAKED, soaked("3 mm/h", "rate = \"8 mm/h\"; permanent = \"sea\";"));
    run(0, STAIRS);
    assert_near(mean_of("infiltrated"), 0.75 * 0.012, 1e-6);
    assert_near(mean_of("final") - mean_of("initial"), 0.25 * 0.012, 1e-6);
    write_plot(0, "\"infiltration\"", "infiltration = { permanent = \"sea\"; rate = \"8 mm/h\"; };");
    run(0, STAIRS "--set formula.eta=0.19");
    assert_near(mean_of("infiltrated"), 0.25 * 0.032, 1e-7);
    assert_near(mean_of("error"), 0, 2e-8);

    /* The pond falls by half of what the soil under it takes. */
    write_plot(0, "\"infiltration\"", "infiltration = { permanent = \"sea\"; " LOAM " };");
    run(0, STAIRS "--set formula.eta=0.19");
    assert_near(time_to_soak(0.85 * 10 * MM_H, 0.3 * 0.2 / 0.85, 0, 4 * mean_of("infiltrated")), 4 * 3600, 150);
}

Test(rain, soil_comes_from_grids_and_classes)
{
    write_file("soil.asc", "ncols 2\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 400\n2 6\n");
    write_file("soil.csv", "class,name,rate (mm/h)\n2,clay,1\n6,sand,3\n");
    write_plot(3, SOAKED, soaked("5 mm/h", "rate = { file = \"soil.asc\"; outside = \"4 mm/h\"; };"));
    assert_holds(run(2, ""), "does not give the unit");
    run(0, "--set infiltration.rate.table=soil.csv");
    assert_near(mean_of("infiltrated"), 4e-3 * (0.4 * 2 + 0.6 * 4), 1e-6);
    run(0, "--set infiltration.rate.unit=mm/day");
    assert_near(mean_of("infiltrated"), 4e-3 * (0.4 * 4 / 24 + 0.6 * 4), 1e-6);
    assert_holds(run(2, "--set infiltration.suction=0.1"), "one method");
    write_plot(3, "\"infiltration\"", "infiltration = { curve_number = 80; };");
    assert_holds(run(2, ""), "none falls");
}

Test(rain, tiles_sleep_and_stops_change_no_bit)
{
    write_rainy_case();
    cr_assert_null(strstr(shoal(0, "check case.cfg --threads 1 --set time.end=600"), "warning"));
    shoal(0, "run case.cfg --out whole --threads 1 --set grid.sleep=false");
    assert_near(summary_number("whole", "volume.error"), summary_number("whole", "volume.owed_at_rims"),
                1e-5 * summary_number("whole", "volume.rain"));
    shoal(0, "run case.cfg --out parts --threads 2 --set grid.tile=9");
    assert_same_results("whole", "parts");
    shoal(0, "run case.cfg --out twice --threads 1 --set grid.tile=9 --set time.end=1200");
    shoal(0, "resume twice --threads 1 --set time.end=2400");
    assert_same_results("whole", "twice");
}
