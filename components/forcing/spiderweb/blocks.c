/* A spiderweb's block for each time: the time, the eye's place and pressure drop, and then each quantity, with a line
 * for each ring. */
#include "web.h"

#include <shoal/kit/text.h>
#include <stdlib.h>
#include <string.h>

static const char *const NOUNS[QUANTITIES] = {"wind", "direction", "pressure drop", "rain"};
static const double LEAST[QUANTITIES] = {0, -4 * M_PI, -2e4, 0};
static const double MOST[QUANTITIES] = {150, 4 * M_PI, 2e4, 1.0 / 3600};

/* As in "TIME = 360 minutes since 2008-09-10 00:00:00 +00:00". */
static shoal_status read_time(line_reader *lines, double *time)
{
    const char *value = "";
    const char *key = lines->text ? header_split(lines->text, &value) : "";
    char *unit = NULL;
    double seconds = strtod(value, &unit);
    char *since = strcasestr(unit, " since ");
    double origin = 0;
    if (since) {
        *since = 0;
    }
    if (strcmp(key, "time") != 0 || unit == value || !since ||
        !shoal_unit_convert(lines->self, unit + strspn(unit, " \t"), "s", &seconds) || !(fabs(seconds) < 1e12) ||
        !shoal_date_read(since + 6 + strspn(since + 6, " "), &origin)) {
        return lines_refuse(lines, "a time is due here, as in TIME = 360 minutes since 2008-09-10 00:00:00 +00:00; "
                                   "correct it, or the header's n_rows and n_quantity");
    }
    *time = seconds + (origin - shoal_clock_origin(lines->self));
    lines_next(lines);
    return SHOAL_OK;
}

/* The marker gives NaN. */
static shoal_status read_eye(line_reader *lines, const web_form *form, const char *keys, double most, double *number)
{
    const char *value = "";
    const char *key = lines->text ? header_split(lines->text, &value) : "";
    if (!*key || !shoal_word_is_among(key, keys) || !shoal_word_number(value, number) ||
        (*number != form->missing && fabs(*number) > most)) {
        return lines_refuse(lines, "%.*s is due here, with a number within %g of 0; correct it, or the header's units",
                            (int)strcspn(keys, " "), keys, most);
    }
    *number = *number == form->missing ? NAN : *number;
    lines_next(lines);
    return SHOAL_OK;
}

/* In SI units, with NaN for the marker. */
static shoal_status read_quantity(line_reader *lines, const web_form *form, int kind, air_point *rings)
{
    const line_reader start = *lines;
    const int64_t count = form->rings * form->spokes;
    SHOAL_TRY(lines_read_numbers(lines, count, (float *)rings + kind, 4));
    for (air_point *one = rings; one < rings + count; one++) {
        const float given = (*one)[kind];
        const double value = given == (float)form->missing ? NAN : form->scales[kind] * given;
        if (value < LEAST[kind] || value > MOST[kind]) {
            return lines_refuse(&start,
                                "the %s that starts here has %g, which none at sea has; correct it, its unit, or the "
                                "header's NODATA_value",
                                NOUNS[kind], given);
        }
        (*one)[kind] = (float)value;
    }
    return SHOAL_OK;
}

/* Turns the file's values into those of web.h. A hole is calm. Returns how many there are. */
static int64_t resolve(web_form *form, air_point *rings)
{
    int64_t holes = 0;
    for (int64_t k = 0; k < form->rings * form->spokes; k++) {
        const air_point given = rings[k];
        const double off_spoke = given[DIRECTION] - 2 * M_PI * (double)(k % form->spokes) / (double)form->spokes;
        const bool has_wind = !isnan(given[SPEED] + given[DIRECTION]);
        holes += !has_wind || isnan(given[DROP]);
        rings[k] = (air_point){has_wind ? (float)(-given[SPEED] * cos(off_spoke)) : 0,
                               has_wind ? (float)(-given[SPEED] * sin(off_spoke)) : 0,
                               isnan(given[DROP]) ? 0 : (float)(form->reference - given[DROP]),
                               isnan(given[RAIN]) ? 0 : given[RAIN]};
        for (int kind = 0; kind < QUANTITIES; kind++) {
            form->highest[kind] = fmax(form->highest[kind], given[kind]);
        }
    }
    return holes;
}

/* The eye is calm, and has the first ring's rain. Some programs write 0 for its drop, which they do not read. */
static void fill_eye(const web_form *form, double drop, air_point *points)
{
    air_point mean = {0};
    for (int64_t k = 0; k < form->spokes; k++) {
        mean += points[form->spokes + k] / (float)form->spokes;
    }
    for (int64_t k = 0; k < form->spokes; k++) {
        points[k] =
            (air_point){0, 0, isnan(drop) || drop == 0 ? mean[DROP] : (float)(form->reference - drop), mean[RAIN]};
    }
}

static shoal_status read_block(line_reader *lines, web_form *form, snapshot *one, air_point *points)
{
    double drop = 0;
    SHOAL_TRY(read_time(lines, &one->time));
    SHOAL_TRY(read_eye(lines, form, "x_spw_eye", form->in_degrees ? 720 : 1e8, &one->x.origin));
    SHOAL_TRY(read_eye(lines, form, "y_spw_eye", form->in_degrees ? 90 : 1e8, &one->y.origin));
    SHOAL_TRY(read_eye(lines, form, "p_drop_spw_eye pdrop_spw_eye", MOST[DROP] / form->scales[DROP], &drop));
    for (int k = 0; k < form->count; k++) {
        SHOAL_TRY(read_quantity(lines, form, form->kinds[k], points + form->spokes));
    }
    const int64_t holes = resolve(form, points + form->spokes);
    one->is_empty = holes == form->rings * form->spokes || isnan(one->x.origin + one->y.origin);
    form->holes += one->is_empty ? 0 : holes;
    fill_eye(form, drop * form->scales[DROP], points);
    return SHOAL_OK;
}

static shoal_status load(shoal_instance *self, const reel *from, const snapshot *one, air_point *points)
{
    web_form form = *(const web_form *)from->format;
    snapshot again = *one;
    line_reader lines;
    shoal_status status = lines_open(self, one->file, one->place, &lines);
    status = status == SHOAL_OK ? read_block(&lines, &form, &again, points) : status;
    lines_close(&lines);
    return status;
}

static shoal_status survey_block(line_reader *lines, web_form *form, reel *all)
{
    const line_reader start = *lines;
    snapshot one = {.file = lines->file, .place = lines->place, .x.cells = form->spokes, .y.cells = form->rings + 1};
    SHOAL_TRY(snapshot_make_room(lines->self, &one, &all->held[0]));
    SHOAL_TRY(read_block(lines, form, &one, all->held[0]));
    if (all->count && one.time <= reel_end(all)) {
        return lines_refuse(&start, "this time is not later than the one before; correct it, or remove its block");
    }
    snapshot_fingerprint(&one, all->count, all->held[0]);
    return reel_add(lines->self, all, one);
}

shoal_status blocks_survey(line_reader *lines, web_form *form, reel *all)
{
    *all = (reel){load, .format = form};
    while (lines->text) {
        SHOAL_TRY(survey_block(lines, form, all));
    }
    return all->count > 1 ? SHOAL_OK : lines_refuse(lines, "the file ends here with fewer than two times; give more");
}
