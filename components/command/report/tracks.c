/* The storms' tracks on a map, with a mark at each midnight; the levees and their links; and the cross-sections. */
#include "map.h"

#include <stdlib.h>

enum { MOST_TRACKS = 10, MOST_SECTIONS = 40, MOST_LINKS = 100, MOST_POINTS = 2000 };

typedef struct {
    double time, x, y; /* in the run, and on the page */
} point;

/* From "time,x,y time,x,y ...", or with a part's number for the time. Longitudes move as a whole to lie nearest the
 * map. */
static int read_points(const map *figure, const char *text, point *points)
{
    const chart *plot = &figure->plot;
    const bool spherical = map_is_spherical(figure);
    double east = 0;
    int count = 0;
    for (char *rest = NULL; *text && count < MOST_POINTS; text = rest, count++) {
        points[count].time = strtod(text, &rest);
        points[count].x = *rest == ',' ? strtod(rest + 1, &rest) : NAN;
        points[count].y = *rest == ',' ? strtod(rest + 1, &rest) : NAN;
        if (!isfinite(points[count].time + points[count].x + points[count].y)) {
            break;
        }
        east += points[count].x - (plot->x.low + plot->x.high) / 2;
    }
    for (int k = 0; k < count; k++) {
        points[k].x = chart_x(plot, points[k].x - (spherical ? 360 * round(east / count / 360) : 0));
        points[k].y = chart_y(plot, points[k].y);
    }
    return count;
}

static int read_entry(const map *figure, const json_t *entry, const char *key, point *points)
{
    return text_in(entry, key) ? read_points(figure, text_in(entry, key), points) : 0;
}

static bool is_midnight(const map *figure, const point *at)
{
    return fmod(figure->sheet->origin + at->time, 86400) == 0;
}

static bool is_shown(const chart *plot, double x, double y)
{
    return x >= 0 && x <= plot->width && y >= 0 && y <= plot->height;
}

static void draw_track(const map *figure, const point *points, int count)
{
    FILE *out = figure->plot.out;
    fprintf(out, "<svg width='%.0f' height='%.0f'><path class='track' d='", figure->plot.width, figure->plot.height);
    for (int k = 0; k < count; k++) {
        fprintf(out, "%c%.1f %.1f", k ? 'L' : 'M', points[k].x, points[k].y);
    }
    fputs("'/>", out);
    for (const point *at = points; at < points + count; at++) {
        if (is_midnight(figure, at)) {
            fprintf(out, "<circle cx='%.1f' cy='%.1f' r='3'/>", at->x, at->y);
        }
    }
    fputs("</svg>\n", out);
}

static void draw_parts(const map *figure, const char *style, const point *points, int count)
{
    FILE *out = figure->plot.out;
    fprintf(out, "<svg width='%.0f' height='%.0f'><path class='%s' d='", figure->plot.width, figure->plot.height,
            style);
    for (int k = 0; k < count; k++) {
        fprintf(out, "%c%.1f %.1f", k && points[k].time == points[k - 1].time ? 'L' : 'M', points[k].x, points[k].y);
    }
    fputs("'/></svg>\n", out);
}

static void draw_link(const map *figure, const json_t *link)
{
    const chart *plot = &figure->plot;
    const double x = chart_x(plot, map_longitude(figure, number_in(link, "x")));
    const double y = chart_y(plot, number_in(link, "y"));
    if (is_shown(plot, x, y)) {
        fprintf(plot->out, "<path class='link' d='M%.1f %.1fl5 5l-5 5l-5-5z'><title>", x, y - 5);
        page_text(plot->out, text_in(link, "name"));
        fputs("</title></path>\n", plot->out);
    }
}

static const json_t *entry_of(const map *figure, const char *list, size_t index)
{
    return json_array_get(json_object_get(figure->sheet->run, list), index);
}

void map_draw_lines(const map *figure)
{
    point points[MOST_POINTS];
    int count = read_entry(figure, entry_of(figure, "levees", 0), "line", points);
    if (count && count <= MOST_POINTS * figure->sheet->share) {
        draw_parts(figure, "levee", points, count);
    }
    for (size_t k = 0; k < MOST_LINKS; k++) {
        draw_link(figure, entry_of(figure, "links", k));
    }
    for (size_t k = 0; k < MOST_TRACKS; k++) {
        count = read_entry(figure, entry_of(figure, "sources", k), "track", points);
        if (count) {
            draw_track(figure, points, count);
        }
    }
    for (size_t k = 0; k < MOST_SECTIONS; k++) {
        count = read_entry(figure, entry_of(figure, "sections", k), "line", points);
        if (count) {
            draw_parts(figure, "section", points, count);
        }
    }
}

/* A section is named at its first vertex in the figure. */
void map_name_lines(map *figure)
{
    point points[MOST_POINTS];
    for (size_t k = 0; k < MOST_SECTIONS; k++) {
        const json_t *section = entry_of(figure, "sections", k);
        const point *end = points + read_entry(figure, section, "line", points);
        const point *at = points;
        while (at < end && !is_shown(&figure->plot, at->x, at->y)) {
            at++;
        }
        if (at < end) {
            map_name(figure, at->x, at->y, text_in(section, "name"));
        }
    }
    for (size_t k = 0; k < MOST_TRACKS; k++) {
        const point *end = points + read_entry(figure, entry_of(figure, "sources", k), "track", points);
        for (const point *at = points; at < end; at++) {
            if (is_midnight(figure, at) && is_shown(&figure->plot, at->x, at->y)) {
                map_name(figure, at->x, at->y, page_date(figure->sheet->origin + at->time, DATE_DAY).text);
            }
        }
    }
}
