/* Fields drawn over one grid in SVG: the frames of an animation, isochrones, and in 1D profiles. */
#ifndef REPORT_MAP_H
#define REPORT_MAP_H

#include "atlas.h"
#include "chart.h"

typedef struct {
    ramp colours;
    scale values;
    bool below, above; /* some lie beyond its ends */
    double band;       /* the width of steps of one colour, or 0 */
} colouring;

enum { MOST_NAMES = 80 };

typedef struct {
    double left, right, y; /* of its baseline */
} name_box;

typedef struct {
    const report *sheet;
    chart plot;
    const thumbnail *bed; /* may have no values */
    colouring shades;
    bool is_level; /* a profile then shows the bed too */
    bool flat;     /* it is 1D */
    name_box names[MOST_NAMES];
    int name_count;
} map;

/* From `low` to `high`, widened to round numbers. */
colouring colouring_of(ramp colours, value_range range, const char *label, double unit);

/* Begins the figure, for pictures of this one's shape. */
void map_begin(map *figure, const shoal_result *file, const thumbnail *picture, value_range range, const char *title);
shoal_status map_draw(const map *figure, const thumbnail *picture);

static inline bool map_is_spherical(const map *figure)
{
    return shoal_result_describe(figure->sheet->maxima)->spherical ||
           shoal_result_describe(figure->sheet->frames)->spherical ||
           shoal_result_describe(figure->sheet->harmonics)->spherical;
}

/* On a sphere, the longitude modulo 360 that follows the map's west. On a plane, x as it is. */
static inline double map_longitude(const map *figure, double x)
{
    return map_is_spherical(figure) ? x - 360 * floor((x - figure->plot.x.low) / 360) : x;
}

/* A picture's contour as the data of a path, by marching squares. Counts the segments, and with no file only that. */
int map_trace(const map *figure, const thumbnail *picture, double level, FILE *out);

/* In names.c. Whether a name there would lie within the figure, and cover no other. */
bool map_has_room(const map *figure, name_box wanted);

/* At a corner of a point on the page, unless it would cover another or leave the figure at all four. */
void map_name(map *figure, double x, double y, const char *name);

/* In tracks.c: the structures, the storms' tracks and the sections; and the sections' names and the tracks' dates. */
void map_draw_lines(const map *figure);
void map_name_lines(map *figure);

/* Adds the coast, the nests, the structures, the storms' tracks, the sections, the stations and the colour bar. */
shoal_status map_end(map *figure);

/* Adds a layer to the map. In 1D it writes a profile instead, unless that has no values. */
shoal_status map_show(const report *sheet, layer shown, const thumbnail *picture, const thumbnail *bed);

/* What is read of the other run or ensemble. */
typedef struct {
    const scene *flood;
    const char *field;
    int64_t level;
    reduction keep;
} counterpart;

/* In comparison.c: shows a layer's picture less the other's, which it leaves in the picture. */
shoal_status map_show_difference(const report *sheet, layer shown, counterpart taken, thumbnail *picture,
                                 const thumbnail *bed);

#endif
