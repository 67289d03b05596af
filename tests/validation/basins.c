/* Seeded random closed basins. None may gain energy, lose water, or pass a physical bound on its level or its speed.
 * A seed draws the bed, the scheme, the friction, the wave, the cells, the height above the datum and a nest.
 * Every fifth basin is run again with dispersion, and every third with levees. Half are run with subgrid, on
 * cells of 2 x 2 of its own, and half of those have levees.
 * SHOAL_BASINS asks for that many, and for the worst of each measure in the file SHOAL_BASINS_REPORT. */
#include <shoal/storage.h>

#include "support.h"

#include <stdio.h>
#include <stdlib.h>

TestSuite(basins, .init = enter_scratch, .fini = leave_scratch, .timeout = 3600);

enum { SIDE = 24, CELLS = SIDE * SIDE, LOOKS = 40, STEPS_BETWEEN = 50, QUICK_COUNT = 72 };
enum { ROUGH, CONTRASTS, HALF_DRY, TERRACES, CLIFFS, PITS, TRENCHES, HILLSIDE, KINDS };

static double pick(uint64_t *seed, const double *choices, size_t size)
{
    const size_t count = size / sizeof *choices;
    return choices[(size_t)draw(seed, 0, (double)count)];
}

#define PICK(seed, ...) pick(seed, (const double[]){__VA_ARGS__}, sizeof((const double[]){__VA_ARGS__}))

typedef struct {
    int kind;
    double datum, width, crest; /* the sea's level, a cell's width, and the first hump's height */
    double bed[CELLS];          /* above the sea */
    bool nested, dispersive, subgrid;
    const char *settings;
} basin;

/* Each as a share of what is allowed, but the first two: the share gained, and lost or gained. */
typedef struct {
    double energy, volume, level, speed;
} measures;

static double bed_at(int kind, uint64_t *seed, int i, int j, double deep, const double *shape)
{
    const double wavy = sin(shape[0] * i + shape[1] * j) + sin(shape[2] * i - shape[3] * j);
    switch (kind) {
    case ROUGH:
        return -deep * draw(seed, shape[0] / 2, 1);
    case CONTRASTS:
        return -deep * pow(10, draw(seed, -3 * shape[0], 0));
    case HALF_DRY:
        return draw(seed, -6, 4);
    case TERRACES:
        return 0.2 - 3 * floor(2 + wavy);
    case CLIFFS:
        return wavy > 0.4 ? PICK(seed, -0.4, 0.2, 30) : -deep;
    case PITS:
        return PICK(seed, -deep, 0.3, -3, -3, -3, -3, -3, -3, -3, -3);
    case TRENCHES:
        return i % 5 == 2 || j % 7 == 3 ? -1 - 20 * shape[(i + j) % 4] : shape[0];
    default:
        return 4 * shape[0] * (i + shape[1] * j + 2 * wavy + draw(seed, 0, 2) - 5);
    }
}

static void write_grid(const char *path, const basin *one, const double *cells, double offset)
{
    FILE *file = fopen(path, "w");
    cr_assert_not_null(file);
    fprintf(file, "ncols %d\nnrows %d\nxllcorner 0\nyllcorner 0\ncellsize %.17g\n", SIDE, SIDE, one->width);
    for (int k = 0; k < CELLS; k++) {
        fprintf(file, "%.9g%c", cells[(SIDE - 1 - k / SIDE) * SIDE + k % SIDE] + offset, (k + 1) % SIDE ? ' ' : '\n');
    }
    fclose(file);
}

/* None, one n, or an n that changes tenfold from cell to cell. */
static const char *draw_friction(uint64_t *seed, const basin *one)
{
    const double manning = PICK(seed, 0, 0, 0.025, 0.1, NAN);
    double map[CELLS];
    for (int k = 0; k < CELLS; k++) {
        map[k] = PICK(seed, 0.015, 0.04, 0.15);
    }
    write_grid("n.asc", one, map, 0);
    return manning == 0     ? "enabled = false;"
           : isnan(manning) ? "manning = \"n.asc\";"
                            : format("manning = %g;", manning);
}

/* Bent lines, whose crests run from below the bed to above the waves. */
static const char *draw_levees(uint64_t *seed, const basin *one)
{
    const char *levees = "";
    for (int line = 0; line < 4; line++) {
        double x[3];
        double y[3];
        double crest[3];
        for (int k = 0; k < 3; k++) {
            const double place[] = {draw(seed, 0, SIDE), draw(seed, 0, SIDE)};
            const double ground = one->bed[(int)place[1] * SIDE + (int)place[0]];
            x[k] = place[0] * one->width;
            y[k] = place[1] * one->width;
            crest[k] = one->datum + PICK(seed, 0, 0, ground / 2, ground) + draw(seed, -1, 1) * one->crest;
        }
        levees = format("%s%s{ x = [%f, %f, %f]; y = [%f, %f, %f]; crest = [%f, %f, %f]; }", levees, line ? ", " : "",
                        x[0], x[1], x[2], y[0], y[1], y[2], crest[0], crest[1], crest[2]);
    }
    return format("structures = { levees = (%s); };", levees);
}

static basin draw_basin(int number, bool dispersive, bool has_levees, bool subgrid)
{
    static const char *const limiters[] = {"mc", "mc", "mc", "minmod", "van_leer", "superbee"};
    uint64_t seed = 7919 * (uint64_t)number + 1;
    basin one = {.kind = number % KINDS, .dispersive = dispersive, .subgrid = subgrid};
    one.datum = PICK(&seed, 0, 0, 0, 0, 15.9, 900, 4200, -400);
    one.width = PICK(&seed, 4, 50, 1000);
    one.crest = PICK(&seed, 0.05, 0.5, 2);
    one.nested = draw(&seed, 0, 1) < 0.2;
    one.nested &= !(dispersive && has_levees); /* which may not meet at a rim */
    const double deep = fmin(pow(10, draw(&seed, 1, 3.5)), dispersive ? 20 * one.width : INFINITY);
    double shape[4];
    for (int k = 0; k < 4; k++) {
        shape[k] = draw(&seed, 0.1, 0.9);
    }
    for (int k = 0; k < CELLS; k++) {
        one.bed[k] = bed_at(one.kind, &seed, k % SIDE, k / SIDE, deep, shape);
    }
    one.bed[0] = dispersive ? fmin(one.bed[0], -1) : one.bed[0]; /* it needs some sea */
    write_grid("bed.asc", &one, one.bed, one.datum);

    const char *riemann = draw(&seed, 0, 1) < 0.6 ? "fwave" : "roe";
    const char *solver = subgrid ? "subgrid" : riemann;
    const char *limiter = limiters[(int)draw(&seed, 0, 6)];
    const double order = PICK(&seed, 1, 2, 2, 2, 2, 2);
    const double cfl = PICK(&seed, 0.5, 0.9, 0.9, 0.99);
    const double east = draw(&seed, 3, SIDE - 3);
    const double north = draw(&seed, 3, SIDE - 3);
    const char *hump =
        format("%g * exp(-((x / %g - %g)^2 + (y / %g - %g)^2) / 20)", one.crest, one.width, east, one.width, north);
    const char *nest = format("nests = { name = \"n\"; ratio = %g; x = [%g, %g]; y = [%g, %g]; };", PICK(&seed, 2, 3),
                              7 * one.width, 16 * one.width, 6 * one.width, 14 * one.width);
    one.settings = format(
        "grid = { x = [0, %g]; y = [0, %g]; cell_size = %g; %s }; time = { end = 1e9; cfl = %g; };"
        "groups = { setup = [\"bathymetry\", \"formula\"%s]; solve = [\"%s\", %s\"friction\"]; checkpoint = []; };"
        "water = { sea_level = %g; }; bathymetry = { files = \"bed.asc\"; }; boundary = { all = \"wall\"; };"
        "formula = { eta = \"%s\"; }; %s = { %s }; friction = { %s };",
        SIDE * one.width, SIDE * one.width, (1 + subgrid) * one.width, one.nested ? nest : "", cfl,
        has_levees ? ", \"structures\"" : "", solver, dispersive ? "\"dispersion\", " : "", one.datum,
        one.kind == HILLSIDE ? format("max(bed, %g) + %s", one.datum, hump)
                             : format("%g + (bed < %g) * %s", one.datum, one.datum, hump),
        solver, subgrid ? "pixels = 2;" : format("limiter = \"%s\"; order = %g;", limiter, order),
        draw_friction(&seed, &one));
    one.settings = format("%s%s", one.settings, has_levees ? draw_levees(&seed, &one) : "");
    return one;
}

/* Potential alone, from the tables of shoal/storage.h: the edges have no one mass. */
static double subgrid_energy(shoal_model *model, const basin *one)
{
    double bed[CELLS / 4];
    double eta[CELLS / 4];
    double table[SHOAL_STORAGE_LEVELS][CELLS / 4];
    cr_assert_eq(shoal_model_read(model, "bed", 0, NULL, bed), SHOAL_OK);
    cr_assert_eq(shoal_model_read(model, "eta", 0, NULL, eta), SHOAL_OK);
    for (int level = 0; level < SHOAL_STORAGE_LEVELS; level++) {
        cr_assert_eq(shoal_model_read(model, "subgrid_storage", level, NULL, table[level]), SHOAL_OK);
    }
    double energy = 0;
    for (int at = 0; at < CELLS / 4; at++) {
        for (int k = 0; k < SHOAL_KNOTS; k++) {
            const double knot = bed[at] - (float)one->datum + (k ? table[SHOAL_KNOTS - 1 + k][at] : 0);
            const double level = fmax(eta[at] - (float)one->datum, knot);
            energy += G * (table[k][at] + !k) * (level * level - pow(fmax(knot, 0), 2));
        }
    }
    return energy;
}

/* Kinetic, and potential above the sea at rest, which has the least. */
static double energy_of(shoal_model *model, const basin *one)
{
    if (one->subgrid) {
        return subgrid_energy(model, one);
    }
    static const char *const names[] = {"bed", "eta", "hu", "hv"};
    double cells[4][CELLS];
    for (int f = 0; f < 4; f++) {
        cr_assert_eq(shoal_model_read(model, names[f], 0, NULL, cells[f]), SHOAL_OK);
    }
    double energy = 0;
    for (int k = 0; k < CELLS; k++) {
        const double bed = cells[0][k] - (float)one->datum;
        const double level = fmax(cells[1][k] - (float)one->datum, bed);
        energy += G * (level * level - pow(fmax(bed, 0), 2)) +
                  (pow(cells[2][k], 2) + pow(cells[3][k], 2)) / fmax(level - bed, 1e-3);
    }
    return energy;
}

/* The most that it rose above the least before. The root's means hide some of a nest's, and dispersion has some in the
 * vertical flow, so there only the first counts; and not at all if the means of a shore have made it up. */
static double run_for_energy(shoal_model *model, const basin *one)
{
    const double first = energy_of(model, one);
    double least = first;
    double gain = 0;
    for (int look = 0; look < LOOKS; look++) {
        for (int step = 0; step < STEPS_BETWEEN; step++) {
            cr_assert_eq(shoal_model_step(model), SHOAL_OK, "%s\n%s", shoal_model_error(model), one->settings);
        }
        const double energy = energy_of(model, one);
        gain = fmax(gain, (energy - least) / first);
        least = one->nested || one->dispersive || one->subgrid ? first : fmin(least, energy);
    }
    return one->nested && one->kind > CONTRASTS ? 0 : gain;
}

static double greatest(const basin *one, const char *name)
{
    return fmax(largest(read_variable("out/maxima.nc", name)),
                one->nested ? largest(read_variable("out/maxima_n.nc", name)) : -INFINITY);
}

/* A wave may double at a wall, and again in a corner. No water outruns a dam break from the highest surface. */
static measures measure(const basin *one)
{
    shoal_model *model = shoal_model_new(NULL);
    shoal_model_set_threads(model, 1);
    shoal_model_add_text(model, "basin", one->settings);
    cr_assert_eq(shoal_model_open(model, "out", true), SHOAL_OK, "%s", shoal_model_error(model));
    const double gain = run_for_energy(model, one);
    shoal_model_close(model);
    const double hill = one->kind == HILLSIDE ? largest((values){(double *)one->bed, CELLS, SIDE}) : 0;
    const double top = greatest(one, "eta_max") - one->datum;
    const double initial = summary_number("out", "volume.initial");
    const double owed = one->nested ? summary_number("out", "volume.owed_at_rims") : 0; /* by cells that ran dry */
    cr_expect_lt(fabs(owed), 1e-3 * initial, "%s", one->settings);
    return (measures){gain, fabs(summary_number("out", "volume.error") - owed) / initial,
                      (top - hill) / (4 * one->crest),
                      greatest(one, "speed_max") / (2 * sqrt(G * fmax(top, one->crest)) + 2 * sqrt(G * one->crest))};
}

Test(basins, keep_their_water_gain_no_energy_and_pass_no_bound)
{
    const char *asked = getenv("SHOAL_BASINS");
    const int count = asked ? (int)strtol(asked, NULL, 10) : QUICK_COUNT;
    measures worst = {0};
    for (int turn = 0; turn < count + count / 5 + count / 3 + count / 2; turn++) {
        const int levees = turn - count - count / 5;
        const int tabled = levees - count / 3;
        const int number = turn < count ? turn : levees < 0 ? 5 * (turn - count) : tabled < 0 ? 3 * levees : tabled;
        const basin one = tabled < 0 ? draw_basin(number, turn >= count && number % 5 == 0, levees >= 0, false)
                                     : draw_basin(number, false, number / KINDS % 2, true);
        const measures found = measure(&one);
        cr_expect(found.energy < 0.01 && found.volume < 1e-4 && found.level < 1 && found.speed < 1,
                  "basin %d, of kind %d: energy %g, volume %g, level %g, speed %g\n%s", number, one.kind, found.energy,
                  found.volume, found.level, found.speed, one.settings);
        cr_expect_null(strstr(read_file("out/run.json"), "do not trust"), "basin %d: %s", number, one.settings);
        worst = (measures){fmax(worst.energy, found.energy), fmax(worst.volume, found.volume),
                           fmax(worst.level, found.level), fmax(worst.speed, found.speed)};
    }
    if (getenv("SHOAL_BASINS_REPORT")) {
        write_file(getenv("SHOAL_BASINS_REPORT"),
                   format("%g %g %g %g\n", worst.energy, worst.volume, worst.level, worst.speed));
    }
}
