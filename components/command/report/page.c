#include "page.h"

#include <math.h>
#include <string.h>
#include <time.h>

void page_text(FILE *out, const char *text)
{
    for (; text && *text; text++) {
        if (strchr("&<>\"'", *text)) {
            fprintf(out, "&#%d;", *text);
        } else {
            fputc(*text, out);
        }
    }
}

void page_base64(FILE *out, const unsigned char *bytes, size_t size)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < size; at += 3) {
        unsigned group = 0;
        for (size_t k = 0; k < 3; k++) {
            group = group << 8 | (at + k < size ? bytes[at + k] : 0);
        }
        for (size_t k = 0; k < 4; k++) {
            fputc(at + k <= size ? digits[group >> (18 - 6 * k) & 63] : '=', out);
        }
    }
}

int level_digits(double level)
{
    return fabs(level) < 100 ? 4 : 7;
}

time_unit time_unit_for(double span)
{
    return span <= 600 ? (time_unit){"s", 1} : span <= 4 * 3600 ? (time_unit){"min", 60} : (time_unit){"h", 3600};
}

page_label page_date(double date, date_style style)
{
    page_label label = {""};
    struct tm parts;
    if (fabs(date) < 1e12 && gmtime_r(&(time_t){(time_t)round(date)}, &parts)) {
        strftime(label.text, sizeof label.text,
                 style == DATE_DAY      ? "%e %b"
                 : style == DATE_CLOCK  ? "%H:%M"
                 : style == DATE_MOMENT ? "%e %b %H:%M"
                                        : "%e %B %Y",
                 &parts);
    }
    return label;
}
