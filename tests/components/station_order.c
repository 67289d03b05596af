/* The accuracy of stations: on a staggered root, and in the digits of a row. */
#include "stations/lib/digits.h"
#include "support.h"

#include <stdio.h>

SUITE(station_order);

/* A rig whose run seems to have a staggered solver, or has none. */
static shoal_rig *rig_with(bool staggered, const char *place)
{
    static const size_t table = sizeof table;
    shoal_rig *rig = shoal_rig_new("stations");
    if (staggered) {
        shoal_model_lend(shoal_rig_model(rig), "staggered", &table);
    }
    cr_assert_eq(shoal_rig_open(rig,
                                "grid = { x = [0, 8]; y = [0, 8]; cell_size = 1; tile = 5; }; time = { end = 99; };"
                                "water = {}; stations = { every = 0.125; points = { name = \"a\"; %s }; };",
                                place),
                 SHOAL_OK, "%s", shoal_rig_messages(rig));
    shoal_rig_fill(rig, "bed", -10);
    return rig;
}

static values column_of(shoal_rig *rig, int column)
{
    call(rig, "finish", 0);
    return read_column(shoal_rig_path(rig, "stations/a.csv"), column);
}

static double wave(double time)
{
    return sin(2 * M_PI * time / 7);
}

/* Of the rows after the first four steps. The steps last 1, but for two that a frame cuts short. */
static double error_in_time(bool staggered, double cut)
{
    shoal_rig *rig = rig_with(staggered, "x = 2; y = 2;");
    double time = 0;
    for (int k = 0; k < 24; k++) {
        const double dt = k == 0 ? 0 : k % 9 == 0 ? cut : 1;
        time += dt;
        shoal_rig_fill(rig, "eta", wave(time));
        call(rig, "stations", dt);
    }
    const values eta = column_of(rig, 1);
    double error = 0;
    for (size_t k = 32; k < eta.count; k++) {
        error = fmax(error, fabs(eta.at[k] - wave((double)k / 8)));
    }
    shoal_rig_close(rig);
    return error;
}

/* The remainders of Lagrange's formula on the last interval: w^2 / 8, and 3.63 w^5 / 120 or 1.0 w^4 / 24. */
Test(station_order, a_period_of_seven_steps_keeps_its_shape)
{
    const double w = 2 * M_PI / 7;
    assert_near(error_in_time(false, 1), 1 - cos(w / 2), 0.005);
    cr_assert_lt(error_in_time(true, 1), 3.64 * pow(w, 5) / 120);
    cr_assert_lt(error_in_time(true, 0.3), 3.64 * pow(w, 5) / 120);
    cr_assert_lt(error_in_time(true, 1e-6), pow(w, 4) / 24);
}

static double ripple(double x, double y)
{
    return cos(2 * M_PI * (x - 4) / 8) * cos(2 * M_PI * (y - 3) / 8);
}

static double first_value(bool staggered, int column, int land)
{
    shoal_rig *rig = rig_with(staggered, "x = 4; y = 3;");
    shoal_rig_shape(rig, "eta", ripple);
    shoal_rig_set(rig, "bed", land, 1, 5);
    call(rig, "stations", 0);
    const double value = column_of(rig, column).at[0];
    shoal_rig_close(rig);
    return value;
}

/* Midway between cells, a line keeps cos(k / 2) of a crest, and a cubic (9 cos(k / 2) - cos(3k / 2)) / 8. */
Test(station_order, a_wave_of_eight_cells_keeps_its_crest_in_open_water)
{
    const double linear = pow(cos(M_PI / 8), 2);
    const double cubic = pow((9 * cos(M_PI / 8) - cos(3 * M_PI / 8)) / 8, 2);
    assert_near(first_value(false, 1, 0), linear, 1e-6);
    assert_near(first_value(true, 1, 0), cubic, 1e-6);
    assert_near(first_value(true, 2, 0), 10 + cubic, 1e-6);
    assert_near(first_value(true, 1, 2), linear, 1e-6);
}

Test(station_order, no_polynomial_spans_the_drying_of_a_cell)
{
    shoal_rig *rig = rig_with(true, "x = 2; y = 2;");
    for (int k = 0; k < 12; k++) {
        shoal_rig_fill(rig, "eta", 1);
        shoal_rig_set(rig, "eta", 1, 1, k < 6 ? -3 : -10);
        call(rig, "stations", k > 0);
    }
    assert_near(largest(column_of(rig, 1)), 1, 1e-9);
    shoal_rig_close(rig);
}

static void write_basin(void)
{
    write_file("case.cfg",
               "grid = { x = [0, 32000]; cell_size = 1000; }; time = { end = 1000; }; boundary = { all = \"wall\"; };"
               "groups = { setup = \"formula\"; solve = \"longwave\"; stations = \"stations\"; };"
               "formula = { bed = \"-100\"; eta = \"-0.01 * cos(x / 32000 * 4 * 3.14159265359)\"; };"
               "stations = { every = 0.5; points = { name = \"a\"; x = 16000; }; };");
}

/* A standing wave of 16 cells has its crest after half a period, and that falls between two steps. */
Test(station_order, the_peak_is_that_of_the_polynomial)
{
    write_basin();
    shoal(0, "run case.cfg --out out --set time.end=400");
    const values eta = read_column("out/stations/a.csv", 1);
    assert_near(summary_number("out", "stations.0.peak"), 0.01, 1e-4);
    assert_near(summary_number("out", "stations.0.peak"), largest(eta), 1e-6);
    assert_near(summary_number("out", "stations.0.peak_time"), (double)place_of_largest(eta) / 2, 0.26);
}

Test(station_order, the_history_passes_through_a_checkpoint)
{
    write_basin();
    shoal(0, "run case.cfg --out whole");
    for (int steps = 2; steps < 8; steps += 2) {
        shoal_model *model = shoal_model_new(&(shoal_host){.size = sizeof(shoal_host)});
        cr_assert_eq(shoal_model_add_file(model, "case.cfg"), SHOAL_OK);
        cr_assert_eq(shoal_model_set(model, "checkpoint.every=1e-9"), SHOAL_OK);
        cr_assert_eq(shoal_model_open(model, "broken", false), SHOAL_OK);
        for (int k = 0; k < steps; k++) {
            cr_assert_eq(shoal_model_step(model), SHOAL_OK);
        }
        shoal_model_close(model);
    }
    assert_holds(shoal(0, "run case.cfg --out broken --set grid.tile=16"), "resuming from");
    assert_same_results("whole", "broken");
}

Test(station_order, a_sudden_uplift_is_not_overshot)
{
    write_basin();
    write_file("rise.tt3", "2 mx\n2 my\n2 mt\n-1000 xlower\n-500 ylower\n300 t0\n40000 dx\n1000 dy\n1 dt\n"
                           "0 0\n0 0\n1 1\n1 1\n");
    shoal(0, "run case.cfg --out out --set 'groups.setup=[\"formula\",\"displacement\"]' "
             "--set displacement.file=rise.tt3 --set 'formula.eta=\"0\"'");
    assert_near(summary_number("out", "stations.0.peak"), 1, 1e-4);
}

static void assert_as_printf(double value)
{
    char ours[LONGEST_NUMBER];
    char theirs[LONGEST_NUMBER];
    *digits_nine(ours, value) = 0;
    snprintf(theirs, sizeof theirs, "%.9g", value);
    if (strcmp(ours, theirs) != 0) {
        cr_assert_fail("%s, not %s", ours, theirs);
    }
}

Test(station_order, the_digits_are_those_of_printf)
{
    static const double hard[] = {0, 1, 0.5, 1.000000005, 9.999999995, 9.9999999996, 9.99999999, 1.25, INFINITY};
    uint64_t seed = 1;
    for (int power = -70; power < 12; power++) {
        for (size_t k = 0; k < COUNT(hard); k++) {
            assert_as_printf(hard[k] * pow(10, power));
            assert_as_printf(-nextafter(hard[k] * pow(10, power), 0));
            assert_as_printf(-hard[k] * pow(2, power));
        }
        for (int k = 0; k < 2000; k++) {
            assert_as_printf(draw(&seed, -1, 1) * pow(10, power));
        }
    }
}
