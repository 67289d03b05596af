/* Each file in configs/, against a number. */
#include "support.h"

SUITE(examples);

#define FIELDS "out/fields.nc"

static const char *run_example(const char *name)
{
    return shoal(0, "run '%s/configs/%s.cfg' --out out", SOURCE_DIR, name);
}

Test(examples, none_is_without_a_test)
{
    const char *missing = shell(0,
                                "cd '%s' && for file in configs/*.cfg; do name=$(basename $file .cfg); "
                                "grep -q \"^Test(examples, $name)\" tests/runs/examples.c || echo $name; done",
                                SOURCE_DIR);
    cr_assert_str_eq(missing, "defaults\n");
}

/* The peaks of an independent second-order f-wave model on the same grid, relief and faults. */
Test(examples, tohoku)
{
    static const struct {
        const char *buoy;
        double height, time;
    } peaks[] = {{"21418", 1.761, 1798}, {"21401", 0.471, 3863}, {"21413", 0.781, 4833}, {"21419", 0.422, 5208}};
    const char *printed = run_example("tohoku");
    for (size_t k = 0; k < COUNT(peaks); k++) {
        const values level = read_column(format("out/stations/%s.csv", peaks[k].buoy), 1);
        assert_near(largest(level) / peaks[k].height, 1, 0.05);
        assert_near(15.0 * (double)place_of_largest(level), peaks[k].time, 30);
        assert_holds(printed, format("%s peaked at %.4g m", peaks[k].buoy,
                                     summary_number("out", format("stations.%zu.peak", k))));
    }
    cr_assert_eq(read_variable(FIELDS, "eta").count, (size_t)25 * 195 * 225);
}

/* DART 46404 saw the crest at 32,016 s. With neither dispersion nor loading it comes over 2% early. */
Test(examples, pacific)
{
    if (!exists("/usr/share/ferret-vis/data/etopo5.cdf")) {
        cr_skip_test("its relief is in the package ferret-datasets");
    }
    shoal(0,
          "run '%s/configs/pacific.cfg' --out out --set 'grid.cell_size=20 arcmin' --set 'time.end=9.2 h' "
          "--set 'grid.y=[-20,62]'",
          SOURCE_DIR);
    assert_near(30.0 * (double)place_of_largest(read_column("out/stations/46404.csv", 2)) / 32016, 1, 0.012);
}

static void assert_middle_state(const char *name, flow left, flow right)
{
    run_example(name);
    const flow exact = exact_riemann(left, right, 0);
    assert_near(read_frame(FIELDS, "h", 1).at[230] / exact.h, 1, 1e-3);
    assert_near(read_frame(FIELDS, "hu", 1).at[230], exact.h * exact.u, 0.03);
}

/* Blaser et al. (2010) give 10^2.361 by 10^1.958 km, and 10^21.55 N m then take 4.26 m of slip. */
Test(examples, quake)
{
    assert_holds(run_example("quake"), "Mw 8.30, on 1 fault (230 x 91 km, slipping 4.26 m)");
    assert_near(summary_number("out", "volume.error") / summary_number("out", "volume.inflow"), 0, 1e-3);
}

/* Green's law: on a slope, a wave's height goes with the depth to the power -1/4, and its speed is sqrt(g h). */
Test(examples, harbour)
{
    run_example("harbour");
    const double depth = 18e3 / 65;
    values level = read_column("out/stations/shelf.csv", 1);
    level.count = 850; /* before the coast's echo */
    assert_near(largest(level) / pow(2000 / depth, 0.25), 1, 0.05);
    assert_near(2.0 * (double)place_of_largest(level),
                30e3 / sqrt(G * 2000) + 2 * 65 * (sqrt(2000) - sqrt(depth)) / sqrt(G), 15);
    cr_assert_eq(read_variable("out/close_up_harbour.nc", "time").count, 61);
}

/* With no tide, the deep sea under the eye rises by the inverse barometer. The wind drives the surge on the right. */
Test(examples, surge)
{
    shoal(0, "run '%s/configs/surge.cfg' --out out --set 'boundary.south.constituents.amplitude=0'", SOURCE_DIR);
    assert_near(largest(read_column("out/stations/deep sea.csv", 1)) * 1025 * G / (101300 - 94500), 1, 0.1);
    cr_assert_gt(largest(read_column("out/stations/bay.csv", 1)), 5 * largest(read_column("out/stations/left.csv", 1)));
}

/* The water below a level in the polder of polder.cfg, which the river's term does not reach. */
static double polder_volume(double level)
{
    double volume = 0;
    for (int i = 255; i < 620; i++) {
        for (int j = 175; j < 340; j++) {
            const double x = 10 * i + 5;
            const double y = 10 * j + 5;
            const double bed = 0.6 + x / 4500 + pow((y - 1900) / 1400, 6) * (1 + 0.5 * sin(x / 450)) * x / (x + 5000) -
                               2.6 * exp(-pow((x - 4400) / 1800, 8) - pow((y - 2500) / 780, 8));
            volume += 100 * fmax(level - bed, 0);
        }
    }
    return volume;
}

/* The breach is a broad-crested weir under the river's level. The polder ends as a level pool of what came in. */
Test(examples, polder)
{
    run_example("polder");
    const double head = summary_number("out", "stations.1.peak") - 1.2;
    assert_near(summary_number("out", "links.0.peak_discharge") / (60 * sqrt(G) * pow(2 * head / 3, 1.5)), 1, 0.05);

    const values level = read_column("out/stations/polder.csv", 1);
    const double rain = 2400 * 1000 * 0.04;
    const double pumped = 4 * summary_number("out", "links.1.seconds_open");
    const double kept = rain + summary_number("out", "links.0.volume") - pumped;
    assert_near(polder_volume(level.at[level.count - 1]) / kept, 1, 0.02);

    const values passed = read_column("out/sections/bridge.csv", 2);
    assert_near((passed.at[30] - passed.at[12]) / 5400, 30, 2); /* the river, from 1 to 2.5 h */

    shoal(0, "report out");
    const char *page = read_file("out/report.html");
    assert_holds(page, "<path class='levee' d='M238.9 0.0L234.0 ");
    assert_holds(page, "<tr><td>Mill Lane</td><td>breach</td>");
}

Test(examples, dam_break)
{
    assert_middle_state("dam_break", (flow){10, 0}, (flow){5, 0});
}

Test(examples, shock_shock)
{
    assert_middle_state("shock_shock", (flow){10, 3}, (flow){10, -3});
}

Test(examples, rare_rare)
{
    assert_middle_state("rare_rare", (flow){10, -3}, (flow){10, 3});
}

Test(examples, subcritical)
{
    run_example("subcritical");
    const values eta = read_frame(FIELDS, "eta", -1);
    const values h = read_frame(FIELDS, "h", -1);
    const values q = read_frame(FIELDS, "hu", -1);
    assert_near(q.at[0], 4.42, 0.05);
    for (size_t i = 0; i < h.count; i++) {
        assert_near(q.at[i], q.at[0], 1e-3);
        assert_near(eta.at[i] + pow(q.at[i] / h.at[i], 2) / (2 * G), eta.at[0] + pow(q.at[0] / h.at[0], 2) / (2 * G),
                    1e-3);
    }
    assert_near(h.at[200], 1.707, 0.02); /* Bernoulli, for the initial discharge and head */
}

Test(examples, hydraulic_jump)
{
    run_example("hydraulic_jump");
    const values h = read_frame(FIELDS, "h", -1);
    const values q = read_frame(FIELDS, "hu", -1);
    assert_near(0.5 * (h.at[199] + h.at[200]) / cbrt(q.at[0] * q.at[0] / G), 1, 0.02); /* critical on the crest */
    size_t jump = 205;
    while (jump < h.count && q.at[jump] * q.at[jump] > G * pow(h.at[jump], 3)) {
        jump++;
    }
    assert_near(0.05 * (double)jump, 11.5, 0.5);
}

/* The same collapse as a function of the radius, by Rusanov's scheme on rings of 1 cm. */
static const double *radial_depths(double end)
{
    enum { RINGS = 5000 };
    const double width = 0.01;
    const int steps = (int)(end * 15 / width);
    double *h = test_memory(sizeof(double) * 2 * RINGS);
    double *q = h + RINGS;
    for (int i = 0; i < RINGS; i++) {
        h[i] = (i + 0.5) * width < 10 ? 10 : 5;
    }
    for (int step = 0; step < steps; step++) {
        double mass_in = 0;
        double momentum_in = 0;
        double pressure_in = 0.5 * G * h[0] * h[0];
        for (int i = 0; i + 1 < RINGS; i++) {
            const double speed =
                fmax(fabs(q[i] / h[i]) + sqrt(G * h[i]), fabs(q[i + 1] / h[i + 1]) + sqrt(G * h[i + 1]));
            const double mass = 0.5 * (i + 1) * (q[i] + q[i + 1] - speed * (h[i + 1] - h[i]));
            const double momentum =
                0.5 * (i + 1) * (q[i] * q[i] / h[i] + q[i + 1] * q[i + 1] / h[i + 1] - speed * (q[i + 1] - q[i]));
            const double pressure = 0.25 * G * (h[i] * h[i] + h[i + 1] * h[i + 1]);
            h[i] -= end / steps / width * (mass - mass_in) / (i + 0.5);
            q[i] -= end / steps / width * ((momentum - momentum_in) / (i + 0.5) + pressure - pressure_in);
            mass_in = mass;
            momentum_in = momentum;
            pressure_in = pressure;
        }
    }
    return h;
}

Test(examples, circular_dam_break)
{
    run_example("circular_dam_break");
    const double *radial = radial_depths(3);
    const values h = read_frame(FIELDS, "h", -1);
    const values x = read_variable(FIELDS, "x");
    double error = 0;
    double wave = 0;
    for (size_t k = 0; k < h.count; k++) {
        const double expected = radial[(int)fmin(100 * hypot(x.at[k % h.nx], x.at[k / h.nx]), 4999)];
        error += fabs(h.at[k] - expected);
        wave += fabs(expected - 5);
    }
    assert_near(error / wave, 0, 0.03);
}

/* Summed along y, a linear wave is d'Alembert's: half of the initial 5 m * 2000 m / 3 goes each way, at sqrt(g h). */
Test(examples, artificial_tsunami)
{
    run_example("artificial_tsunami");
    const values eta = read_frame(FIELDS, "eta", 1);
    const values sums = {test_memory(eta.nx * sizeof(double)), eta.nx / 2, eta.nx / 2};
    for (size_t k = 0; k < eta.count; k++) {
        sums.at[k % eta.nx] += 20 * eta.at[k];
    }
    assert_near(largest(sums) / (5000.0 / 3), 1, 0.02);
    assert_near(read_variable(FIELDS, "x").at[place_of_largest(sums)], -250 - 20 * sqrt(G * 100), 40);
}

/* With Thompson's, Morrison's and CASIM's schemes, KiD has peaks of 1.51 to 1.54 kg/m2, and 0.58 to 0.75 mm of rain. */
Test(examples, warm_rain)
{
    run_example("warm_rain");
    assert_near(largest(read_variable(FIELDS, "liquid_water_path")), 1.52, 0.04);
    assert_near(read_frame(FIELDS, "rainfall", -1).at[15], 0.7, 0.15);
    cr_assert_eq(read_variable(FIELDS, "cloud_mass").count, (size_t)121 * 120 * 16);
}

/* Without the fields by height, which take longer to write than to compute. */
static void run_cold_example(const char *name)
{
    shoal(0,
          "run '%s/configs/%s.cfg' --out out --set 'netcdf_out.fields=[\"liquid_water_path\", "
          "\"frozen_water_path\", \"graupel_path\", \"rainfall\"]'",
          SOURCE_DIR, name);
}

static double mean_of(const char *field)
{
    const values all = read_variable(FIELDS, field);
    double sum = 0;
    for (size_t k = 0; k < all.count; k++) {
        sum += all.at[k];
    }
    return sum / (double)all.count;
}

#define assert_between(found, low, high) assert_near(found, ((low) + (high)) / 2, ((high) - (low)) / 2)

/* In this and the next, the ranges are around the results of another program with the same scheme. */
Test(examples, mixed1)
{
    run_cold_example("mixed1");
    assert_between(mean_of("liquid_water_path"), 0.0065, 0.0077);
    assert_between(mean_of("frozen_water_path"), 0.0026, 0.0030);
    assert_between(read_frame(FIELDS, "rainfall", -1).at[0], 0.056, 0.065);
}

Test(examples, deep2)
{
    run_cold_example("deep2");
    assert_between(largest(read_variable(FIELDS, "graupel_path")), 25.5, 29.5);
    assert_between(mean_of("frozen_water_path"), 4.6, 5.1);
    assert_between(read_frame(FIELDS, "rainfall", -1).at[0], 100.0, 108.0);
}

/* Each member counts with its stratum's rate by Gutenberg and Richter. The rate is that of 1 m off Kesennuma. */
Test(examples, hazard)
{
    const char *study = "'" SOURCE_DIR "/configs/hazard.cfg' --set 'grid.cell_size=6 arcmin' --set 'time.end=45 min'";
    if (!exists(BUILD_DIR "/.libs/shoal-components/earthquakes.so")) {
        assert_holds(shoal(2, "members %s --out t.csv", study), "liblapacke-dev");
        return;
    }
    assert_holds(shoal(0, "members %s --out t.csv --set earthquakes.count=6 --set earthquakes.strata=2", study),
                 "slips it by 74.7 mm a year");
    shoal(0, "ensemble %s --members t.csv --out out", study);
    shoal(0, "report out");
    const values peaks = read_variable("out/ensemble.nc", "peak");
    const double upper = 0.07 * (pow(10, -0.75) - pow(10, -1.5)) / (1 - pow(10, -1.5));
    double rate = 0;
    for (size_t k = 0; k < 6; k++) {
        rate += peaks.at[6 * k + 2] > 1 ? (k < 3 ? 0.07 - upper : upper) / 3 : 0;
    }
    cr_assert(rate > 0 && rate < 0.07);
    assert_near(read_variable("out/ensemble.nc", "station_exceedance_rate").at[6 + 2] / rate, 1, 1e-6);
}

/* The second difference alone is 6.0e-6 off. */
Test(examples, heat)
{
    if (!exists(BUILD_DIR "/.libs/shoal-components/heat.so")) {
        assert_holds(shoal(2, "run '%s/configs/heat.cfg'", SOURCE_DIR), "libhypre-dev");
        return;
    }
    shell(0, "ASAN_OPTIONS=$ASAN_OPTIONS:detect_leaks=0 '%s/shoal' run '%s/configs/heat.cfg' --out out", BUILD_DIR,
          SOURCE_DIR);
    const values u = read_frame(FIELDS, "u", -1);
    const values x = read_variable(FIELDS, "x");
    for (size_t k = 0; k < u.count; k++) {
        assert_near(u.at[k], exp(-2) * sin(x.at[k % u.nx]) * sin(x.at[k / u.nx]), 1e-5);
    }
    assert_near(read_column("out/stations/centre.csv", 1).at[8], exp(-1), 1e-4);
}
