/* Perturbed storms against their stated errors, and the generator of their members. */
#include "support.h"

SUITE(storms);

static const double KNOT = 1852.0 / 3600;
static const double DEGREE = 6371000 * M_PI / 180;
#define DEVIATION sqrt(M_PI / 2) /* of a normal variable whose mean absolute value is 1 */

#define ERRORS                                                                                                         \
    "errors = ({ lead = \"48 h\"; across = \"80 km\"; along = \"120 km\"; strength = \"16 knot\"; size = \"20 km\"; "  \
    "});"

/* A forecast of 1 September, after a day of best track: 100 knots, 950 hPa, 20 nautical miles, and gales to 150. It
 * starts at a latitude on the date line, and goes so many tenths of a degree north in 12 hours. */
static void write_deck(int latitude, int north)
{
    const char *deck = "";
    for (int k = -2; k <= 6; k++) {
        const int tenths = 10 * latitude + k * north;
        deck = format("%sWP, 01, %s, , %s, %d, %d%c, 1799E, 100, 950, HU, 34, AAA, 150, 0, 0, 0, 1010, 200, 20\n", deck,
                      k == -2   ? "2030083100"
                      : k == -1 ? "2030083112"
                                : "2030090100",
                      k < 0 ? "BEST" : "OFCL", k < 0 ? 0 : 12 * k, abs(tenths), tenths < 0 ? 'S' : 'N');
    }
    write_file("deck.dat", deck);
}

enum { CELLS = 200 };

/* Around a place, at so many hours after the forecast. */
static shoal_rig *storm_near(double x, double y, double hours, const char *perturb)
{
    shoal_rig *rig = rig_of(
        "storm", format("grid = { coordinates = \"spherical\"; x = [%.9g, %.9g]; y = [%.9g, %.9g]; cells = [%d, %d];"
                        "  radius = 6371000; }; time = { start = \"2030-08-31\"; end = \"4 days\"; };"
                        "storm = { track = \"deck.dat\"; issued = \"2030-09-01\"; ramp = 0; ten_minute = 1;"
                        "  perturb = { %s }; };",
                        x - 3, x + 3, y - 3, y + 3, CELLS, CELLS, perturb));
    shoal_rig_fill(rig, "bed", -1e-2);
    call(rig, "setup", 0);
    call(rig, "solve", 3600 * (24 + hours));
    return rig;
}

typedef struct {
    double x, y;     /* of the eye, from the grid's middle, in m */
    double pressure; /* there */
    double wind;     /* the highest */
    double radius;   /* of that, from the grid's middle */
} storm_seen;

/* The eye is the centroid of the cells near the lowest pressure. */
static storm_seen look(double x, double y, double hours, const char *perturb)
{
    shoal_rig *rig = storm_near(x, y, hours, perturb);
    storm_seen seen = {.pressure = shoal_rig_view(rig, "pressure", 0, 0)};
    double weight = 0;
    for (int j = CELLS / 2 - 30; j < CELLS / 2 + 30; j++) {
        for (int i = CELLS / 2 - 30; i < CELLS / 2 + 30; i++) {
            const double east = (i + 0.5 - CELLS / 2.0) * 6 / CELLS * DEGREE * cos(y * M_PI / 180);
            const double north = (j + 0.5 - CELLS / 2.0) * 6 / CELLS * DEGREE;
            const double pressure = shoal_rig_view(rig, "pressure", i, j);
            const double wind = hypot(shoal_rig_view(rig, "wind_u", i, j), shoal_rig_view(rig, "wind_v", i, j));
            const double low = fmax(96500 - pressure, 0);
            seen = (storm_seen){seen.x + low * east, seen.y + low * north, fmin(seen.pressure, pressure),
                                fmax(seen.wind, wind), wind > seen.wind ? hypot(east, north) : seen.radius};
            weight += low;
        }
    }
    seen.x /= weight;
    seen.y /= weight;
    shoal_rig_close(rig);
    return seen;
}

Test(storms, the_eye_departs_by_the_stated_errors_in_both_hemispheres_and_over_the_date_line)
{
    for (int sign = -1; sign <= 1; sign += 2) {
        write_deck(15 * sign, 20 * sign);
        const double y = sign * (15 + 2 * 2.5 - 75e3 * DEVIATION / DEGREE); /* 30 hours on, 5/8 of the errors */
        const double x = 179.9 + sign * 2 * 50e3 * DEVIATION / DEGREE / cos(y * M_PI / 180);
        const storm_seen seen = look(x, y, 30, "across = 2; along = -1;" ERRORS);
        assert_near(hypot(seen.x, seen.y), 0, 1000);
        assert_near(seen.pressure, 95000, 1);
    }
    write_deck(15, 0); /* one that stands still counts as heading north */
    const storm_seen seen = look(179.9, 15 + 60e3 * DEVIATION / DEGREE, 24, "along = 1;" ERRORS);
    assert_near(hypot(seen.x, seen.y), 0, 1000);
}

Test(storms, the_default_errors_are_nhcs_for_a_storm_of_that_strength)
{
    write_deck(15, 20);
    const storm_seen seen =
        look(179.9 - 25.01 * 1852 * DEVIATION / DEGREE / cos(23 * M_PI / 180), 23, 48, "across = -1;");
    assert_near(hypot(seen.x, seen.y), 0, 1000);
}

Test(storms, strength_and_size_keep_wind_and_pressure_together)
{
    write_deck(15, 0);
    const storm_seen given = look(179.9, 15, 48, "");
    const storm_seen strong = look(179.9, 15, 48, "strength = 1;" ERRORS);
    const double factor = 1 + 0.16 * DEVIATION;
    assert_near(strong.wind, factor * 100 * KNOT, 0.1);
    assert_near(101300 - strong.pressure, factor * factor * (101300 - given.pressure), 1);
    assert_near(strong.radius, 20 * 1852, 2000);
    const storm_seen wide = look(179.9, 15, 48, "size = 1;" ERRORS);
    assert_near(wide.radius, 20 * 1852 + 20e3 * DEVIATION, 2000);
    assert_near(wide.wind, given.wind, 0.1);
    const storm_seen least = look(179.9, 15, 48, "size = -6; strength = -6;" ERRORS);
    assert_near(least.wind, 20 * KNOT, 0.1);
    assert_near(least.radius, 5 * 1852, 2000);
}

Test(storms, nothing_changes_before_the_forecasts_time)
{
    write_deck(15, 20);
    for (int from = 0; from <= 5; from += 5) {
        const storm_seen given = look(179.9, 15, from - 1, "");
        const storm_seen seen = look(
            179.9, 15, from - 1, format("across = 3; along = 3; strength = 3; size = 3; from = \"%d h\";", 24 + from));
        assert_near(seen.wind, given.wind, from ? 1e-4 : 0);
        assert_near(seen.y, given.y, from ? 1e-2 : 0);
    }
    assert_holds(refusal_of("storm",
                            "grid = { coordinates = \"spherical\"; x = [170, 190]; y = [5, 25]; cell_size = 1; };"
                            "time = { start = \"2030-08-31\"; end = 9; };"
                            "storm = { track = \"deck.dat\"; perturb = { size = 1; }; };"),
                 "is no forecast; set perturb.from");
}

Test(storms, a_hypercube_is_normal_uncorrelated_and_repeated_by_its_seed)
{
    write_file("case.cfg", "storms = { count = 40; };");
    shoal(0, "members case.cfg --out a.csv");
    shoal(0, "members case.cfg --out b.csv");
    shoal(0, "members case.cfg --out c.csv --set storms.seed=2");
    shoal(0, "members case.cfg --out d.csv --set storms.storm=ida");
    assert_holds(read_file("d.csv"), "weight,ida.perturb.across,");
    cr_assert_str_eq(read_file("a.csv"), read_file("b.csv"));
    cr_assert_str_neq(read_file("a.csv"), read_file("c.csv"));
    assert_holds(read_file("a.csv"), "storm.perturb.strength,storm.perturb.size\nstorms_01,0.025,");
    for (int column = 2; column < 6; column++) {
        const values own = read_column("a.csv", column);
        const values next = read_column("a.csv", column == 5 ? 2 : column + 1);
        double sums[3] = {0};
        uint64_t slices = 0;
        for (size_t k = 0; k < own.count; k++) {
            sums[0] += fabs(own.at[k]) / 40;
            sums[1] += own.at[k] * own.at[k] / 40;
            sums[2] += own.at[k] * next.at[k] / 40;
            slices |= 1ULL << (int)(20 * erfc(-own.at[k] * M_SQRT1_2));
        }
        assert_near(sums[0], 1 / DEVIATION, 1e-4);
        assert_near(sums[1], 1, 0.01);
        assert_near(sums[2], 0, 0.05);
        cr_assert_eq(slices, (1ULL << 40) - 1);
    }
    assert_holds(shoal(2, "members case.cfg --out d.csv --set storms.models=AP01"), "chooses the track");
}

Test(storms, a_decks_members_are_its_latest_cycles)
{
    write_file("deck.dat",
               "AL, 01, 2030090100, 03, AP03, 12, 200N, 600W, 50\nAL, 01, 2030090106, 01, CARQ, 0, 200N, 600W, 55\n"
               "AL, 01, 2030090106, 03, AP02, 0, 200N, 600W, 50\nAL, 01, 2030090106, 03, AP02, 24, 210N, 600W, 50\n"
               "AL, 01, 2030090106, 03, AP02, 36, 0N, 0W, 0\nAL, 01, 2030090106, 03, AP01, 0, 200N, 600W, 50\n"
               "AL, 01, 2030090106, 03, AC00, 12, 200N, 600W, 50\nAL, 01, 2030090112, 03, OFCL, 12, 200N, 600W, 50\n");
    write_file("case.cfg", "storms = { deck = \"deck.dat\"; };");
    assert_holds(shoal(0, "members case.cfg --out a.csv"), "left out: AP01");
    cr_assert_str_eq(read_file("a.csv"), "name,weight,storm.track,storm.model,storm.issued,note.hours\n"
                                         "storms_AC00,0.5,a_files/storms_AC00.dat,AC00,2030-09-01T06:00:00Z,12\n"
                                         "storms_AP02,0.5,a_files/storms_AP02.dat,AP02,2030-09-01T06:00:00Z,24\n");
    cr_assert_str_eq(read_file("a_files/storms_AC00.dat"), "AL, 01, 2030090106, 01, CARQ, 0, 200N, 600W, 55\n"
                                                           "AL, 01, 2030090106, 03, AC00, 12, 200N, 600W, 50\n");
    assert_holds(shoal(2, "members case.cfg --out a.csv --set storm.issued=2030-09-01"), "cycle is chosen here");
    shoal(0, "members case.cfg --out a.csv --set storms.issued=2030-09-01");
    assert_holds(read_file("a.csv"), "hours\nstorms_AP03,1,");
    assert_holds(shoal(2, "members case.cfg --out a.csv --set storms.issued=2030-09-02"), "choose one of its cycles");
    assert_holds(shoal(2, "members case.cfg --out a.csv --set 'storms.models=[\"AP*\", \"EE*\"]'"), "no such model at");
}
