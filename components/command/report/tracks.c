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

static void draw_track(const map *figure, const point *points, int count)
{
    FILE *out = figure->plot.out;
    fprintf(out, "<svg width='%.0f' height='%.0f'><path class='track' d='", figure->plot.width, figure->plot.height);
    for (int k = 0; k < count; k++) {
        fprintf(out, "%c%.1f %.1f", k ? 'L' : 'M', points[k].x, points[k].y);
    }
    fputs("'/>", out);
    for (const point *at = points; at < points + count; at++) {
        const double date = figure->sheet->origin + at->time;
        if (fmod(date, 86400) == 0) {
            fprintf(out, "<circle cx='%.1f' cy='%.1f' r='3'/><text class='name' x='%.1f' y='%.1f'>%s</text>", at->x,
                    at->y, at->x + 6, at->y - 5, page_date(date, DATE_DAY).text);
        }
    }
    fputs("</svg>\n", out);
}

/* Leaves the picture open. */
static void draw_parts(const map *figure, const char *style, const point *points, int count)
{
    FILE *out = figure->plot.out;
    fprintf(out, "<svg width='%.0f' height='%.0f'><path class='%s' d='", figure->plot.width, figure->plot.height,
            style);
    for (int k = 0; k < count; k++) {
        fprintf(out, "%c%.1f %.1f", k && points[k].time == points[k - 1].time ? 'L' : 'M', points[k].x, points[k].y);
    }
    fputs("'/>", out);
}

static void draw_section(const map *figure, const char *name, const point *points, int count)
{
    FILE *out = figure->plot.out;
    draw_parts(figure, "section", points, count);
    fprintf(out, "<text class='name' x='%.1f' y='%.1f'>", points->x + 4,
            points->y < 0 ? points->y - 4 : fmax(points->y - 4, 12));
    page_text(out, name);
    fputs("</text></svg>\n", out);
}

void map_draw_sections(const map *figure)
{
    const json_t *sections = json_object_get(figure->sheet->run, "sections");
    point points[MOST_POINTS];
    for (size_t k = 0; k < json_array_size(sections) && k < MOST_SECTIONS; k++) {
        const char *text = text_in(json_array_get(sections, k), "line");
        const int count = text ? read_points(figure, text, points) : 0;
        if (count) {
            draw_section(figure, text_in(json_array_get(sections, k), "name"), points, count);
        }
    }
}

static void draw_link(const map *figure, const json_t *link)
{
    const chart *plot = &figure->plot;
    const double x = chart_x(plot, map_longitude(figure, number_in(link, "x")));
    const double y = chart_y(plot, number_in(link, "y"));
    if (x >= 0 && x <= plot->width && y >= 0 && y <= plot->height) {
        fprintf(plot->out, "<path class='link' d='M%.1f %.1fl5 5l-5 5l-5-5z'><title>", x, y - 5);
        page_text(plot->out, text_in(link, "name"));
        fputs("</title></path>\n", plot->out);
    }
}

void map_draw_structures(const map *figure)
{
    const json_t *levees = json_array_get(json_object_get(figure->sheet->run, "levees"), 0);
    const json_t *links = json_object_get(figure->sheet->run, "links");
    point points[MOST_POINTS];
    const int count = text_in(levees, "line") ? read_points(figure, text_in(levees, "line"), points) : 0;
    if (count && count <= MOST_POINTS * figure->sheet->share) {
        draw_parts(figure, "levee", points, count);
        fputs("</svg>\n", figure->plot.out);
    }
    for (size_t k = 0; k < json_array_size(links) && k < MOST_LINKS; k++) {
        draw_link(figure, json_array_get(links, k));
    }
}

void map_draw_tracks(const map *figure)
{
    const json_t *sources = json_object_get(figure->sheet->run, "sources");
    point points[MOST_POINTS];
    for (size_t k = 0; k < json_array_size(sources) && k < MOST_TRACKS; k++) {
        const char *text = text_in(json_array_get(sources, k), "track");
        if (text) {
            draw_track(figure, points, read_points(figure, text, points));
        }
    }
}
