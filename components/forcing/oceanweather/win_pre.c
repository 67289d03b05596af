/* The text files WIN and PRE, which ADCIRC knows as fort.221 to fort.224. After a title, each time has a line
 *
 *     iLat=  67iLong=  67DX= 1.250DY=  .833SWLat=  22.500SWlon= -82.500Dt=199506060000
 *
 * and then, row by row from the south-west, the pressure in hPa; or the wind toward the east, and that to the north. */
#include "domains.h"

#include <stdlib.h>
#include <string.h>

static const float MISSING = -999;

static double number_after(const char *line, const char *key)
{
    const char *found = strcasestr(line, key);
    char *end = NULL;
    const double number = found ? strtod(found + strlen(key), &end) : NAN;
    return found && end > found + strlen(key) && (!*end || strchr(" \tiIdDsS", *end)) ? number : NAN;
}

static int64_t count_after(const char *line, const char *key)
{
    const double number = number_after(line, key);
    return number >= 0 && number <= MOST_SNAPSHOT_POINTS && number == floor(number) ? (int64_t)number : 0;
}

static bool read_date(const char *line, double *seconds)
{
    const char *found = strcasestr(line, "DT=");
    const char *digits = found ? found + 3 + strspn(found + 3, " ") : "";
    const size_t count = strspn(digits, "0123456789");
    char date[24];
    if ((count != 10 && count != 12) || digits[count]) {
        return false;
    }
    snprintf(date, sizeof date, "%.4s-%.2s-%.2sT%.2s:%.2sZ", digits, digits + 4, digits + 6, digits + 8,
             count == 12 ? digits + 10 : "00");
    return shoal_date_read(date, seconds);
}

static shoal_status read_heading(line_reader *lines, snapshot *one)
{
    const char *line = lines->text ? lines->text : "";
    *one = (snapshot){.file = lines->file,
                      .place = lines->place,
                      .x = {count_after(line, "iLong="), number_after(line, "SWLon="), number_after(line, "DX=")},
                      .y = {count_after(line, "iLat="), number_after(line, "SWLat="), number_after(line, "DY=")}};
    if (!read_date(line, &one->time)) {
        return lines_refuse(lines, "a time's heading is due here, as in iLat= 101iLong= 141DX=0.2500DY=0.2500SWLat="
                                   "10.00000SWLon=-99.0000DT=200809100000; correct it, or give a file of WIN or PRE");
    }
    one->time -= shoal_clock_origin(lines->self);
    if (domain_check_grid(one)) {
        return lines_refuse(lines, "this grid %s; correct it", domain_check_grid(one));
    }
    lines_next(lines);
    return SHOAL_OK;
}

/* A file of wind is told from one of pressure by having a second plane. */
static shoal_status read_planes(line_reader *lines, domain *own, const snapshot *one, air_point *points)
{
    const line_reader start = *lines;
    const int64_t count = one->x.cells * one->y.cells;
    SHOAL_TRY(lines_read_numbers(lines, count, (float *)points, 4));
    own->has_wind |= !own->has_pressure && lines_have_number(lines);
    own->has_pressure = !own->has_wind;
    if (own->has_wind) {
        SHOAL_TRY(lines_read_numbers(lines, count, (float *)points + 1, 4));
    }
    for (air_point *point = points; point < points + count; point++) {
        const float first = (*point)[0] == MISSING || (*point)[1] == MISSING ? NAN : (*point)[0];
        *point = own->has_wind ? (air_point){first, (*point)[1], 0, 0} : (air_point){0, 0, 100 * first, 0};
    }
    const char *fault = domain_take_values(own, one, points);
    return fault ? lines_refuse(&start, "the values that start here have %s; give %s, and -999 where one is missing",
                                fault,
                                own->has_wind ? "the wind in m/s" : "the pressure in hPa, or both parts of the wind")
                 : SHOAL_OK;
}

static shoal_status load(shoal_instance *self, const reel *from, const snapshot *one, air_point *points)
{
    domain own = *domain_of(from);
    line_reader lines;
    shoal_status status = lines_open(self, one->file, one->place, &lines);
    if (status == SHOAL_OK) {
        lines_next(&lines);
        status = read_planes(&lines, &own, one, points);
    }
    lines_close(&lines);
    return status;
}

static shoal_status survey(line_reader *lines, reel *own)
{
    if (lines->text && !strcasestr(lines->text, "iLat=")) {
        lines_next(lines);
    }
    do {
        const line_reader start = *lines;
        snapshot one;
        SHOAL_TRY(read_heading(lines, &one));
        if (own->count && one.time <= reel_end(own)) {
            return lines_refuse(&start, "this time is not later than the one before; correct it, or remove its values");
        }
        SHOAL_TRY(snapshot_make_room(lines->self, &one, &own->held[0]));
        SHOAL_TRY(read_planes(lines, domain_of(own), &one, own->held[0]));
        SHOAL_TRY(domain_add_snapshot(lines->self, own, one));
    } while (lines->text);
    domain_of(own)->rank = -own->snapshots->x.spacing * own->snapshots->y.spacing;
    return SHOAL_OK;
}

shoal_status win_pre_read(shoal_instance *self, const listed_file *file)
{
    reel *own = NULL;
    SHOAL_TRY(domain_add(self, file, load, (domain){.name = shoal_value_text(file->path, NULL)}, &own));
    line_reader lines;
    shoal_status status = lines_open(self, file, (line_place){0}, &lines);
    status = status == SHOAL_OK ? survey(&lines, own) : status;
    lines_close(&lines);
    return status;
}
