#include "lib/record_time.h"

#include <math.h>
#include <shoal/date.h>
#include <stdio.h>
#include <string.h>

/* By the first row. A date wins over seconds, which count from another run's start. */
static shoal_status find_dates(table *from, time_column *times)
{
    const text_place start = from->file.place;
    shoal_status status = SHOAL_OK;
    for (int k = table_next(from, &status) ? from->row.count - 1 : -1; k >= 0; k--) {
        const char *text = table_text(from, k);
        if (text_is_calendar(text)) {
            *(text[strspn(text, "0123456789")] == ':' ? &times->clock : &times->column) = k;
        }
    }
    from->file.place = start;
    return status;
}

/* As in "Time (LST/LDT)", "time (EDT)" or "Date (UTC+9)". */
static bool is_local(const table_column *column)
{
    const size_t length = strlen(column->unit);
    const bool named =
        length >= 3 && length <= 4 && column->unit[length - 1] == 't' && strcmp(column->unit, "gmt") != 0;
    const bool offset = length > 4 && strchr("+-", column->unit[3]) && strpbrk(column->unit + 4, "123456789");
    return named || offset || strcasestr(column->typed, "LST") || strcasestr(column->typed, "LDT") ||
           strcasestr(column->typed, "local");
}

/* The zones in which the USGS gives its times. */
static shoal_status read_zone(const table *from, int column, double *offset)
{
    static const char *const behind[] = {"UTC GMT Z", "",        "",         "ADT",  "AST EDT", "EST CDT",
                                         "CST MDT",   "MST PDT", "PST AKDT", "AKST", "HST"};
    for (size_t hours = 0; hours < sizeof behind / sizeof *behind; hours++) {
        if (text_is_among(table_text(from, column), behind[hours])) {
            *offset = 3600.0 * (double)hours;
            return SHOAL_OK;
        }
    }
    return text_refuse(
        &from->file,
        "\"%.20s\" is no American time zone; remove that column, and set `shift` to what takes the times to UTC",
        table_text(from, column));
}

static shoal_status check_dates(const table *from, bool shifted, const time_column *times)
{
    const table_column *column = &from->columns[times->clock < 0 ? times->column : times->clock];
    if (isnan(times->origin)) {
        return shoal_refuse(from->file.self, from->file.option,
                            "%s gives dates; set time.start to the date of time 0, as in \"2012-10-28T00:00Z\"",
                            from->file.path);
    }
    if (!shifted && is_local(column)) {
        return shoal_refuse(from->file.self, from->file.option,
                            "%s has its column \"%s\" in local time; download it in GMT, or set `shift` to what takes "
                            "it there, as in \"5 h\"",
                            from->file.path, column->typed);
    }
    return SHOAL_OK;
}

shoal_status time_column_find(table *from, bool shifted, time_column *times)
{
    *times = (time_column){-1, -1, shoal_clock_origin(from->file.self), 1, table_find(from, "tzcd tz timezone")};
    SHOAL_TRY(find_dates(from, times));
    const int named = table_find(from, "time t seconds minutes hours elapsed");
    if (times->column >= 0 && (!isnan(times->origin) || named < 0 || named == times->column || named == times->clock)) {
        return check_dates(from, shifted, times);
    }
    *times = (time_column){named, -1, NAN, 1, -1};
    for (int k = 0; times->column < 0 && from->named && k < from->count; k++) {
        times->column = strstr(from->columns[k].name, "time") ? k : -1;
    }
    if (times->column < 0 && from->named && !*from->columns->typed) {
        return shoal_refuse(from->file.self, from->file.option,
                            "%s has the columns %s; name the one of the times \"time\"", from->file.path,
                            table_list(from));
    }
    times->column = times->column < 0 ? 0 : times->column;
    return table_scale(from, times->column, NULL, "s", &times->seconds);
}

shoal_status time_column_read(table *from, const time_column *times, double *time)
{
    if (isnan(times->origin)) {
        SHOAL_TRY(table_need(from, times->column, time));
        *time *= times->seconds;
        return SHOAL_OK;
    }
    char date[80];
    snprintf(date, sizeof date, "%.40s%s%.20s", table_text(from, times->column), times->clock < 0 ? "" : " ",
             table_text(from, times->clock));
    if (!shoal_date_read(date, time) || (times->clock >= 0 && !*table_text(from, times->clock))) {
        return text_refuse(&from->file, "\"%s\" is no date and time; write the year first, as in 2012-10-29 13:00",
                           date);
    }
    double offset = 0;
    SHOAL_TRY(times->zone >= 0 ? read_zone(from, times->zone, &offset) : SHOAL_OK);
    *time += offset - times->origin;
    return SHOAL_OK;
}
