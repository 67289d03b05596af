#include "config/units.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <udunits2.h>

/* To UDUNITS an angle is a pure number, so it would convert per cent, or degrees to the 18th as in 40°18'. */
static bool have_same_base(const ut_unit *one, const ut_unit *other)
{
    char definitions[2][128] = {"", ""};
    const char *bases[2];
    for (int k = 0; k < 2; k++) {
        ut_format(k ? other : one, definitions[k], sizeof definitions[k] - 1, UT_ASCII | UT_DEFINITION);
        bases[k] = strrchr(definitions[k], ' ') ? strrchr(definitions[k], ' ') + 1 : definitions[k];
    }
    return strcmp(bases[0], bases[1]) == 0;
}

/* Common spellings that UDUNITS lacks, or takes for something else. */
static const char *spell(const char *unit)
{
    static const char *const spellings[][2] = {{"deg", "degree"},
                                               {"mb", "hPa"},
                                               {"hpa", "hPa"},
                                               {"kt", "knot"},
                                               {"kts", "knot"},
                                               {"cfs", "ft3/s"},
                                               {"cms", "m3/s"},
                                               {"kB", "kbyte"},
                                               {"MB", "Mbyte"},
                                               {"GB", "Gbyte"},
                                               {"MiB", "1048576 byte"},
                                               {"GiB", "1073741824 byte"},
                                               {"US survey foot", "US_survey_foot"},
                                               {"ftUS", "US_survey_foot"}};
    for (size_t k = 0; k < sizeof spellings / sizeof *spellings; k++) {
        if (strcmp(unit, spellings[k][0]) == 0) {
            return spellings[k][1];
        }
    }
    return unit;
}

/* Where the zone starts after a date and any clock time: at a sign, at a word, or at the end. */
static const char *find_zone(const char *date)
{
    const char *at = date + strspn(date, " ");
    at += *at == '-' || *at == '+';
    for (int k = 0; k < 3 && isdigit((unsigned char)at[k > 0]) && (k == 0 || *at == '-'); k++) {
        at += (k > 0) + strspn(at + (k > 0), "0123456789");
    }
    at += *at == 'T' ? 1 : strspn(at, " ");
    at += strspn(at, "0123456789:.");
    return at + strspn(at, " ");
}

/* The seconds by which a zone such as UTC, -6, 5:30 or -0030 is ahead; NaN for any other text. */
static double read_zone(const char *zone)
{
    const double sign = *zone == '-' ? -1 : 1;
    const char *digits = zone + (*zone == '-' || *zone == '+');
    char *end = (char *)digits;
    long hours = isdigit((unsigned char)*digits) ? strtol(digits, &end, 10) : -1;
    long minutes = 0;
    if (hours < 0) {
        const size_t length = strcspn(zone, " ");
        const bool named = length == 3 ? strncasecmp(zone, "UTC", 3) == 0 || strncasecmp(zone, "GMT", 3) == 0
                                       : length == 1 && toupper((unsigned char)*zone) == 'Z';
        return named && !zone[length + strspn(zone + length, " ")] ? 0 : NAN;
    }
    if (end - digits > 2) {
        minutes = hours % 100;
        hours /= 100;
    } else if (*end == ':' && isdigit((unsigned char)end[1])) {
        minutes = strtol(end + 1, &end, 10);
    }
    return hours < 24 && minutes < 60 && !end[strspn(end, " ")] ? sign * (double)(3600 * hours + 60 * minutes) : NAN;
}

static ut_unit *parse_until(ut_system *system, const char *text, const char *end)
{
    char *part = strndup(text, (size_t)(end - text));
    if (!part) {
        return NULL;
    }
    ut_trim(part, UT_UTF8);
    ut_unit *unit = ut_parse(system, part, UT_UTF8);
    free(part);
    return unit;
}

/* UDUNITS loses the sign of -00:30 and ignores -05:75. After a date alone it refuses UTC, and takes -05:00 for a clock
 * time. So it is given no zone. */
static ut_unit *parse(ut_system *system, const char *text)
{
    const char *since = strstr(text, " since ");
    const char *zone = since ? find_zone(since + strlen(" since ")) : "";
    if (!*zone) {
        return ut_parse(system, text, UT_UTF8);
    }
    const double ahead = read_zone(zone);
    ut_unit *step = parse_until(system, text, since);
    ut_unit *local = parse_until(system, text, zone);
    ut_unit *epoch = ut_parse(system, "s since 2001-01-01", UT_UTF8); /* from which UDUNITS counts */
    cv_converter *converter = step && local && !isnan(ahead) ? ut_get_converter(local, epoch) : NULL;
    ut_unit *unit = converter ? ut_offset_by_time(step, cv_convert_double(converter, 0) - ahead) : NULL;
    cv_free(converter);
    ut_free(epoch);
    ut_free(local);
    ut_free(step);
    return unit;
}

static units_outcome convert(units *known, const char *from, const char *to, double *number)
{
    while (known->lender) {
        known = known->lender;
    }
    if (!known->system) {
        known->system = ut_read_xml(NULL);
    }
    if (!known->system) {
        return UNITS_NO_DATABASE;
    }
    ut_unit *given = parse(known->system, spell(from));
    ut_unit *wanted = parse(known->system, to);
    /* UDUNITS would convert to a reciprocal too, as from Hz to s; the ratio shows whether they agree. */
    ut_unit *ratio = given && wanted ? ut_divide(given, wanted) : NULL;
    const bool dates = given && wanted && strstr(from, " since ") && strstr(to, " since ");
    const bool alike = dates || (ratio && ut_is_dimensionless(ratio) &&
                                 (!ut_is_dimensionless(wanted) || have_same_base(given, wanted)));
    cv_converter *converter = alike ? ut_get_converter(given, wanted) : NULL;
    const units_outcome outcome = converter ? UNITS_CONVERTED : given ? UNITS_OTHER_KIND : UNITS_UNKNOWN;
    if (converter) {
        /* Rounded, so that "0.07 km" is the same case as 70. */
        char digits[32];
        snprintf(digits, sizeof digits, "%.15g", cv_convert_double(converter, *number));
        *number = strtod(digits, NULL);
    }
    cv_free(converter);
    ut_free(ratio);
    ut_free(wanted);
    ut_free(given);
    return outcome;
}

units_outcome units_convert(units *known, const char *from, const char *to, double *number)
{
    if (strcmp(from, to) == 0) {
        return UNITS_CONVERTED; /* without the milliseconds that the database takes */
    }
    const ut_error_message_handler hosts = ut_set_error_message_handler(ut_ignore); /* a process has only one */
    const units_outcome outcome = convert(known, from, to, number);
    ut_set_error_message_handler(hosts);
    return outcome;
}

/* UDUNITS would take a second number as a factor, as in "1 000 m". */
static bool holds_number(const char *unit)
{
    for (const char *at = unit; *at; at++) {
        if ((isdigit((unsigned char)*at) || *at == ',' || *at == '.') && (at == unit || strchr(" .'\"", at[-1]))) {
            return true;
        }
    }
    return false;
}

shoal_status units_read(context *ctx, units *known, const shoal_value *typed, const char *unit, double *number)
{
    /* The number is read here, since UDUNITS refuses "0 m". */
    char *rest = NULL;
    *number = strtod(typed->text, &rest);
    if (rest == typed->text) {
        return REFUSE(ctx, typed, "\"%s\" is no number; give one%s%s", typed->text, unit ? " in " : "",
                      unit ? unit : "");
    }
    if (*rest == '/') {
        *number /= strtod(rest + 1, &rest);
    }
    char *from = arena_format(&ctx->memory, "%s", rest);
    ut_trim(from, UT_UTF8); /* not its result, which points past the start of a string that had leading space */
    if (!*from || (unit && strcmp(from, unit) == 0)) {
        return SHOAL_OK;
    }
    if (holds_number(from)) {
        return REFUSE(ctx, typed,
                      "\"%s\" holds more than one number; write one, with a point for decimals and no "
                      "separators, and then its unit",
                      typed->text);
    }
    if (!unit) {
        return REFUSE(ctx, typed, "\"%s\" has a unit, but this is a pure number; leave the unit out", typed->text);
    }
    double ignored = 0;
    switch (units_convert(known, from, unit, number)) {
    case UNITS_NO_DATABASE:
        return FAIL(ctx, "cannot read the UDUNITS database; install libudunits2-data, or set UDUNITS2_XML_PATH");
    case UNITS_UNKNOWN:
        return REFUSE(ctx, typed,
                      "\"%s\" in \"%s\" is no known unit; give a plain number in %s, or one number "
                      "and a unit, as in \"1.5 km\", \"20 min\" or \"4 arcmin\"",
                      from, typed->text, unit);
    case UNITS_OTHER_KIND:
        return REFUSE(ctx, typed, "\"%s\" cannot be converted to %s; use a unit of that kind, or a plain number%s",
                      typed->text, unit,
                      units_convert(known, from, "degree", &ignored) == UNITS_CONVERTED
                          ? ". A grid in degrees has coordinates = \"spherical\""
                          : "");
    default:
        return SHOAL_OK;
    }
}

void units_free(units *known)
{
    if (known->system) { /* or it would set the status that UDUNITS keeps for the process */
        ut_free_system(known->system);
    }
}
