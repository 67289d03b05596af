/* The National Hurricane Center's formats: ATCF, with a line for each isotach of each time, and HURDAT2. */
#include "catalogue.h"

#include <ctype.h>
#include <shoal/date.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BASIN, NUMBER, DATE, MINUTES, MODEL, LEAD, LATITUDE, LONGITUDE, WIND, PRESSURE };
enum { ISOTACH = 11, SHAPE, EXTENTS, RADIUS = 19, NAME = 27 };
enum { HURDAT_LATITUDE = 4, HURDAT_WIND = 6, HURDAT_EXTENTS = 8, HURDAT_RADIUS = 20 };

static const double LONGEST_LIFE = 100 * 86400.0; /* after which a number is another storm's */

static bool is_code(const char *text, size_t letters, size_t digits)
{
    size_t k = 0;
    while (k < letters && isalpha((unsigned char)text[k])) {
        k++;
    }
    return k == letters && strspn(text + k, "0123456789") == digits && !text[k + digits];
}

bool is_atcf(const table_row *row)
{
    return is_code(row_text(row, BASIN), 2, 0) && is_code(row_text(row, DATE), 0, 10);
}

bool is_hurdat(const table_row *row)
{
    return is_code(row_text(row, 0), 2, 6) || (is_code(row_text(row, 0), 0, 8) && row->count > HURDAT_WIND);
}

/* "172N" in the unit, or "17.2N". `sides` are the letters of the positive one and the negative one. */
static shoal_status read_angle(const text_file *file, const table_row *row, int column, double unit, const char *sides,
                               double *angle)
{
    const char *text = row_text(row, column);
    char *rest = NULL;
    const double size = strtod(text, &rest) * (strchr(text, '.') ? 1 : unit);
    *angle = text_is_among(rest, "W S") ? -size : size;
    return rest != text && text_is_among(rest, sides)
               ? SHOAL_OK
               : text_refuse(file, "\"%.40s\" in column %d is no %s; write it as in %s%c", text, column + 1,
                             *sides == 'N' ? "latitude" : "longitude", unit == 1 ? "29.3" : "293", *sides);
}

static shoal_status read_place(const text_file *file, const table_row *row, int column, double unit, fix *one)
{
    SHOAL_TRY(read_angle(file, row, column, unit, "N S", &one->latitude));
    return read_angle(file, row, column + 1, unit, "E W", &one->longitude);
}

/* `day` starts with YYYYMMDD. */
static shoal_status read_time(const catalogue *all, const text_file *file, const char *day, double hour, double minute,
                              double *time)
{
    char text[16] = "";
    if (strspn(day, "0123456789") >= 8) {
        snprintf(text, sizeof text, "%.4s-%.2s-%.2s", day, day + 4, day + 6);
    }
    if (!shoal_date_read(text, time) || !(hour >= 0 && hour < 24 && minute >= 0 && minute < 60)) {
        return text_refuse(file, "this line has no date and time as the format writes them; correct it, or remove it");
    }
    *time += 3600 * hour + 60 * minute - all->origin;
    return SHOAL_OK;
}

static shoal_status read_extents(const text_file *file, const table_row *row, fix *one)
{
    const bool round = text_is_among(row_text(row, SHAPE), "AAA");
    double knots = 0;
    SHOAL_TRY(row_number(file, row, ISOTACH, &knots));
    for (int k = 0; k < ISOTACHS * QUADRANTS && (round || text_is_among(row_text(row, SHAPE), "NEQ")); k++) {
        if (fabs(knots - ISOTACH_KNOTS[k / QUADRANTS]) <= 1) { /* older files have 35 and 65 */
            SHOAL_TRY(row_number(file, row, EXTENTS + (round ? 0 : k % QUADRANTS),
                                 &one->extents[k / QUADRANTS][k % QUADRANTS]));
        }
    }
    return SHOAL_OK;
}

/* `storm` is that of the line before, and its `last` that line's time. */
static shoal_status read_atcf_line(catalogue *all, const text_file *file, const table_row *row, storm_entry *storm)
{
    const bool best = text_is_among(row_text(row, MODEL), "BEST");
    const char *date = row_text(row, DATE);
    fix one = fix_blank();
    double number = 0;
    double minutes = 0;
    double lead = 0;
    SHOAL_TRY(row_number(file, row, NUMBER, &number));
    SHOAL_TRY(best ? row_number(file, row, MINUTES, &minutes) : row_number(file, row, LEAD, &lead));
    SHOAL_TRY(read_time(all, file, date, strtod(date + 8, NULL), isnan(minutes) ? 0 : minutes, &one.time));
    char id[sizeof storm->id];
    snprintf(id, sizeof id, "%.2s%02.0f%.4s", row_text(row, BASIN), fmin(fabs(number), 99), date);
    if (strncasecmp(id, storm->id, 4) != 0 || fabs(one.time - storm->last) > LONGEST_LIFE) {
        memcpy(storm->id, id, sizeof id);
    }
    snprintf(storm->name, sizeof storm->name, "%s", row_text(row, NAME));
    storm->last = one.time;
    storm->issued = best || storm->history ? NAN : one.time;
    one.time += 3600 * lead;
    SHOAL_TRY(read_place(file, row, LATITUDE, 0.1, &one));
    SHOAL_TRY(row_number(file, row, WIND, &one.wind));
    SHOAL_TRY(row_number(file, row, PRESSURE, &one.pressure));
    SHOAL_TRY(row_number(file, row, RADIUS, &one.radius));
    SHOAL_TRY(read_extents(file, row, &one));
    /* A forecast puts a storm that has died at 0N 0W. */
    return (one.latitude == 0 && one.longitude == 0) || (storm->history && lead > 0)
               ? SHOAL_OK
               : catalogue_add(all, storm, one, file->place.line);
}

typedef struct {
    char list[400]; /* of the first ones, for a message */
    bool has_best, has_asked;
} model_census;

static shoal_status count_models(text_file *file, table_row *row, const char *asked, model_census *seen)
{
    const text_place start = file->place;
    shoal_status status = SHOAL_OK;
    while (rows_next(file, row, &status)) {
        if (!is_atcf(row) || row->count <= WIND) {
            return text_refuse(file, "this line is cut short before the wind, or is not ATCF; mend it, or remove it");
        }
        const char *model = row->fields[MODEL];
        seen->has_best |= strcasecmp(model, "BEST") == 0;
        seen->has_asked |= strcasecmp(model, asked) == 0;
        if (!text_is_among(model, seen->list) && strlen(seen->list) < sizeof seen->list - 10) {
            snprintf(strchr(seen->list, 0), 10, "%s%.8s", *seen->list ? " " : "", model);
        }
    }
    file->place = start;
    return status;
}

shoal_status atcf_read(catalogue *all, text_file *file, table_row *row)
{
    const shoal_value *options = shoal_instance_options(all->self);
    const shoal_value *asked = shoal_value_member(options, "model");
    const char *model = asked ? shoal_value_text(asked, NULL) : "OFCL";
    model_census seen = {0};
    SHOAL_TRY(count_models(file, row, model, &seen));
    if (!asked && !strchr(seen.list, ' ')) {
        model = seen.list;
    } else if (!asked && seen.has_best && !shoal_value_member(options, "issued")) {
        model = "BEST";
    } else if (!seen.has_asked) {
        return shoal_refuse(all->self, asked ? asked : all->option, "%s has no lines of %s; set `model` to one of %s",
                            all->path, model, seen.list);
    }
    all->format = shoal_instance_format(all->self, "ATCF, %s", model);
    storm_entry storm = {0};
    shoal_status status = SHOAL_OK;
    while (rows_next(file, row, &status)) {
        storm.history = strcasecmp(row->fields[MODEL], model) != 0;
        if (!storm.history || strcasecmp(row->fields[MODEL], seen.has_best ? "BEST" : "CARQ") == 0) {
            status = read_atcf_line(all, file, row, &storm);
        }
    }
    return status;
}

static shoal_status read_hurdat_line(catalogue *all, const text_file *file, const table_row *row,
                                     const storm_entry *storm)
{
    fix one = fix_blank();
    double clock = 0;
    SHOAL_TRY(row_number(file, row, 1, &clock));
    SHOAL_TRY(read_time(all, file, row_text(row, 0), floor(clock / 100), fmod(clock, 100), &one.time));
    SHOAL_TRY(read_place(file, row, HURDAT_LATITUDE, 1, &one));
    SHOAL_TRY(row_number(file, row, HURDAT_WIND, &one.wind));
    SHOAL_TRY(row_number(file, row, HURDAT_WIND + 1, &one.pressure));
    SHOAL_TRY(row_number(file, row, HURDAT_RADIUS, &one.radius));
    for (int k = 0; k < ISOTACHS * QUADRANTS; k++) {
        SHOAL_TRY(row_number(file, row, HURDAT_EXTENTS + k, &one.extents[k / QUADRANTS][k % QUADRANTS]));
    }
    return catalogue_add(all, storm, one, file->place.line);
}

shoal_status hurdat_read(catalogue *all, text_file *file, table_row *row)
{
    storm_entry storm = {.id = "unnamed", .issued = NAN};
    shoal_status status = SHOAL_OK;
    all->format = "HURDAT2";
    while (rows_next(file, row, &status)) {
        if (is_code(row->fields[0], 2, 6)) {
            snprintf(storm.id, sizeof storm.id, "%s", row->fields[0]);
            snprintf(storm.name, sizeof storm.name, "%s", row_text(row, 1));
        } else {
            status = read_hurdat_line(all, file, row, &storm);
        }
    }
    return status;
}
