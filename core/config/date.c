#include <ctype.h>
#include <math.h>
#include <shoal/date.h>
#include <string.h>
#include <time.h>

/* What may follow the time of day: nothing, a name of UTC, or an offset such as -05:00. */
static bool read_zone(const char *rest, long *offset)
{
    struct tm zone = {0};
    rest += strspn(rest, " ");
    const char *end = *rest == '+' || *rest == '-' ? strptime(rest, "%z", &zone) : NULL;
    *offset = zone.tm_gmtoff;
    return end ? !*end : !*rest || strcmp(rest, "Z") == 0 || strcmp(rest, "UTC") == 0 || strcmp(rest, "GMT") == 0;
}

bool shoal_date_read(const char *text, double *seconds)
{
    static const char *const times[] = {"%H:%M:%S", "%H:%M", "%HZ"};
    struct tm date = {0};
    long offset = 0;
    const char *rest = strspn(text, "0123456789") != 4 ? NULL
                       : text[4] == '/'                ? strptime(text, "%Y/%m/%d", &date)
                                                       : strptime(text, "%Y-%m-%d", &date);
    const int day = date.tm_mday;
    if (rest && (*rest == 'T' || *rest == ' ') && isdigit((unsigned char)rest[1])) {
        const char *clock = rest + 1;
        rest = NULL;
        for (size_t k = 0; !rest && k < sizeof times / sizeof *times; k++) {
            rest = strptime(clock, times[k], &date);
        }
        if (rest && *rest == '.') {
            rest += 1 + strspn(rest + 1, "0");
        }
    }
    if (!rest || !read_zone(rest, &offset)) {
        return false;
    }
    *seconds = (double)(timegm(&date) - offset);
    return date.tm_mday == day;
}

shoal_date shoal_date_write(double seconds)
{
    shoal_date written = {""};
    struct tm date;
    if (seconds > -3e10 && seconds < 2.5e11 && gmtime_r(&(time_t){(time_t)floor(seconds + 0.5)}, &date)) {
        strftime(written.text, sizeof written.text, "%Y-%m-%dT%H:%M:%SZ", &date);
    }
    return written;
}
