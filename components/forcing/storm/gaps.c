/* What a track lacks. Wind and pressure follow each other by Atkinson and Holliday's (1977) law,
 *
 *     wind = 6.7 deficit^0.644,     in knots and hPa,
 *
 * which is scaled to meet the nearest fixes that have both. */
#include "track.h"

#include <stddef.h>

static const double DAY = 86400;

static double wind_of(double deficit)
{
    return 6.7 * pow(fmax(deficit, 1), 0.644);
}

/* Linear in time between the nearest values that are no further than `reach`, or else the one that there is, or NaN. */
static double from_neighbours(const track *path, const double *values, int at, double reach)
{
    int before = at;
    int after = at;
    while (before >= 0 && isnan(values[before])) {
        before--;
    }
    while (after < path->count && isnan(values[after])) {
        after++;
    }
    const double since = before < 0 ? INFINITY : path->fixes[at].time - path->fixes[before].time;
    const double until = after == path->count ? INFINITY : path->fixes[after].time - path->fixes[at].time;
    if (since > reach || until > reach || before == after) {
        return since <= reach ? values[before] : until <= reach ? values[after] : NAN;
    }
    return values[before] + (values[after] - values[before]) * since / (since + until);
}

static double *member_of(fix *one, size_t offset)
{
    return (double *)((char *)one + offset);
}

/* Returns how many fixes lacked it. */
static int interpolate(track *path, size_t member, double reach, double *scratch)
{
    int lacking = 0;
    for (int k = 0; k < path->count; k++) {
        scratch[k] = *member_of(&path->fixes[k], member);
        lacking += isnan(scratch[k]) != 0;
    }
    for (int k = 0; k < path->count; k++) {
        *member_of(&path->fixes[k], member) = from_neighbours(path, scratch, k, reach);
    }
    return lacking;
}

static void relate(track *path, double ambient, double *ratios)
{
    for (int k = 0; k < path->count; k++) {
        const fix *one = &path->fixes[k];
        ratios[k] = isnan(one->pressure) ? NAN : one->wind / wind_of(ambient - one->pressure);
    }
    for (int k = 0; k < path->count; k++) {
        fix *one = &path->fixes[k];
        const double found = from_neighbours(path, ratios, k, 1e12);
        const double ratio = isnan(found) ? 1 : fmin(fmax(found, 0.5), 2);
        if (isnan(one->pressure)) {
            one->pressure = ambient - pow(one->wind / ratio / wind_of(1), 1 / 0.644);
            one->pressure = one->pressure < 800 ? 800 : one->pressure;
        } else if (isnan(one->wind)) {
            one->wind = ratio * wind_of(ambient - one->pressure);
        }
    }
}

static const char *tell(shoal_instance *self, const char *told, int count, const char *what)
{
    return count ? shoal_instance_format(self, "%s%s%s at %d fix%s", told, *told ? ", " : "", what, count,
                                         count > 1 ? "es" : "")
                 : told;
}

shoal_status track_fill(shoal_instance *self, track *path, double ambient_hpa, const char **told)
{
    double *scratch = shoal_instance_allocate(self, (size_t)path->count, sizeof *scratch);
    int winds = 0;
    int pressures = 0;
    for (int k = 0; k < path->count; k++) {
        winds += isnan(path->fixes[k].wind) != 0;
        pressures += isnan(path->fixes[k].pressure) != 0;
    }
    if (winds == path->count && pressures == path->count) {
        return shoal_refuse(self, shoal_value_member(shoal_instance_options(self), "track"),
                            "%s has neither winds nor pressures; give a track with one of the two", path->title);
    }
    relate(path, ambient_hpa, scratch);
    interpolate(path, offsetof(fix, wind), 1e12, scratch);
    interpolate(path, offsetof(fix, pressure), 1e12, scratch);
    const int radii = interpolate(path, offsetof(fix, radius), DAY, scratch);
    *told = tell(self, tell(self, tell(self, "", winds, "the wind"), pressures, "the pressure"), radii,
                 "the radius of maximum wind");
    return SHOAL_OK;
}
