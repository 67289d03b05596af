#include "map.h"

#include <stdlib.h>
#include <string.h>

enum { WIDEST = 780, TALLEST = 660, LEAST_SIDE = 160, PROFILE_HEIGHT = 280, BAR_GAP = 14, BAR_WIDTH = 16 };
enum { MOST_SEGMENTS = 30000, MOST_NAMED = 30 };

colouring colouring_of(ramp colours, value_range range, const char *label, double unit)
{
    const double span = fmax(range.high - range.low, fmax(1e-5 * fabs(range.high), 1e-6));
    const double interval = unit * tick_interval(span / unit, 12);
    const double low = interval * floor(range.low / interval + 1e-3);
    const double high = fmax(interval * ceil(range.high / interval - 1e-3), low + interval);
    return (colouring){colours,
                       {low, high, label, .unit = unit},
                       range.least<low - 1e-3 * interval, range.greatest> high + 1e-3 * interval,
                       colours == RAMP_TIME ? interval : 0};
}

/* A deep bed would flatten the waves, so a profile's scale follows the water, and takes in only a near bed. */
static scale profile_scale(const map *figure, value_range range)
{
    const double lowest = figure->is_level ? range_of(figure->bed, 1, NAN).least : NAN;
    const bool near = range.least - lowest < 5 * (range.greatest - range.least);
    return scale_around(near ? lowest : range.least, range.greatest, figure->shades.values.label,
                        figure->shades.values.unit);
}

void map_begin(map *figure, const shoal_result *file, const thumbnail *picture, value_range range, const char *title)
{
    const shoal_result_layout *layout = shoal_result_describe(file);
    chart *plot = &figure->plot;
    figure->flat = layout->dimensions == 1;
    *plot = (chart){figure->sheet->out, scale_of_axis(picture->x, layout->spherical, false),
                    figure->flat ? profile_scale(figure, range) : scale_of_axis(picture->y, layout->spherical, true),
                    WIDEST, PROFILE_HEIGHT};
    if (!figure->flat) {
        const double shrink = layout->spherical ? cos((plot->y.low + plot->y.high) * M_PI / 360) : 1;
        const double shape = (plot->y.high - plot->y.low) / (plot->x.high - plot->x.low) / shrink;
        plot->width = round(fmax(fmin(WIDEST, TALLEST / shape), LEAST_SIDE));
        plot->height = round(fmax(fmin(TALLEST, WIDEST * shape), LEAST_SIDE));
    }
    chart_begin(plot, title, figure->flat);
}

static unsigned char shade_of(const colouring *shades, double value)
{
    const scale *values = &shades->values;
    value = shades->band > 0 ? shades->band * (floor(value / shades->band) + 0.5) : value;
    return (unsigned char)lround((RAMP_COLOURS - 1) *
                                 fmin(fmax((value - values->low) / (values->high - values->low), 0), 1));
}

static shoal_status draw_image(const map *figure, const unsigned char *pixels, int width, int height, double left,
                               double span)
{
    FILE *out = figure->plot.out;
    fprintf(out, "<image x='%.0f' width='%.0f' height='%.0f' preserveAspectRatio='none' href='", left, span,
            figure->plot.height);
    const bool done = pixels && palette_write_image(out, figure->shades.colours, pixels, width, height);
    fputs("'/>\n", out);
    return done ? SHOAL_OK : shoal_fail(figure->sheet->self, "out of memory");
}

static void draw_profile(const map *figure, const thumbnail *picture, const char *style)
{
    pen line = pen_down(&figure->plot, style);
    for (size_t i = 0; i < thumbnail_size(picture); i++) {
        const double value = picture->values[i];
        pen_to(&line, shoal_axis_centre(picture->x, (int64_t)i),
               value >= figure->plot.y.low && value <= figure->plot.y.high ? value : NAN);
    }
    pen_up(&line);
}

shoal_status map_draw(const map *figure, const thumbnail *picture)
{
    if (figure->flat) {
        draw_profile(figure, picture, "model");
        return SHOAL_OK;
    }
    const int width = (int)picture->x.cells;
    const int height = (int)picture->y.cells;
    const double sea = figure->sheet->flood.sea_level;
    double summit = 1e-9;
    for (size_t k = 0; k < thumbnail_size(figure->bed); k++) {
        summit = fmax(summit, figure->bed->values[k] - sea);
    }
    unsigned char *pixels = malloc(thumbnail_size(picture) + 1);
    for (int k = 0; pixels && k < width * height; k++) {
        const double ground = figure->bed->values ? figure->bed->values[k] - sea : 0;
        pixels[(height - 1 - k / width) * width + k % width] =
            !isnan(picture->values[k]) ? shade_of(&figure->shades, picture->values[k])
            : isnan(ground)            ? BLANK_COLOUR
            : ground >= 0              ? (unsigned char)(RAMP_COLOURS + (LAND_COLOURS - 1) * sqrt(ground / summit))
                                       : SEA_COLOUR;
    }
    const shoal_status status = draw_image(figure, pixels, width, height, 0, figure->plot.width);
    free(pixels);
    return status;
}

/* The places where a level crosses the sides of the square of pixels whose corner is (i, j). */
static int find_crossings(const map *figure, const thumbnail *picture, double level, int64_t i, int64_t j,
                          double places[4][2])
{
    static const int corners[5][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}};
    int count = 0;
    for (int side = 0; side < 4; side++) {
        const int *a = corners[side];
        const int *b = corners[side + 1];
        const double from = picture->values[(j + a[1]) * picture->x.cells + i + a[0]] - level;
        const double to = picture->values[(j + b[1]) * picture->x.cells + i + b[0]] - level;
        if ((from < 0) != (to < 0) && !isnan(from + to)) {
            const double share = from / (from - to);
            places[count][0] = chart_x(&figure->plot, shoal_axis_centre(picture->x, i) +
                                                          (a[0] + share * (b[0] - a[0])) * picture->x.spacing);
            places[count++][1] = chart_y(&figure->plot, shoal_axis_centre(picture->y, j) +
                                                            (a[1] + share * (b[1] - a[1])) * picture->y.spacing);
        }
    }
    return count;
}

int map_trace(const map *figure, const thumbnail *picture, double level, FILE *out)
{
    int segments = 0;
    for (int64_t j = 0; j + 1 < picture->y.cells; j++) {
        for (int64_t i = 0; i + 1 < picture->x.cells; i++) {
            double at[4][2];
            const int count = find_crossings(figure, picture, level, i, j, at);
            for (int k = 0; out && k + 1 < count; k += 2) {
                fprintf(out, "M%.1f %.1fl%.1f %.1f", at[k][0], at[k][1], at[k + 1][0] - at[k][0],
                        at[k + 1][1] - at[k][1]);
            }
            segments += count / 2;
        }
    }
    return segments;
}

/* Those directly in the grid, as far as the figure shows them. */
static void outline_nests(map *figure)
{
    const chart *plot = &figure->plot;
    const json_t *nests = json_object_get(figure->sheet->run, "nests");
    for (size_t k = 0; k < json_array_size(nests); k++) {
        const json_t *nest = json_array_get(nests, k);
        const char *parent = text_in(nest, "parent");
        const double left = fmax(chart_x(plot, number_in(nest, "west")), 0);
        const double right = fmin(chart_x(plot, number_in(nest, "east")), plot->width);
        const double top = figure->flat ? 0 : fmax(chart_y(plot, number_in(nest, "north")), 0);
        const double bottom = figure->flat ? plot->height : fmin(chart_y(plot, number_in(nest, "south")), plot->height);
        if (!parent || strcmp(parent, figure->sheet->nest ? figure->sheet->nest : "root") != 0 || left >= right ||
            top >= bottom) {
            continue;
        }
        fprintf(plot->out, "<rect class='nest' x='%.1f' y='%.1f' width='%.1f' height='%.1f'/>", left, top, right - left,
                bottom - top);
        map_name(figure, left, top, text_in(nest, "name"));
    }
}

static void draw_stations(map *figure)
{
    const chart *plot = &figure->plot;
    const json_t *stations = json_object_get(figure->sheet->run, "stations");
    for (size_t k = 0; k < json_array_size(stations) && k < MOST_LISTED; k++) {
        const json_t *station = json_array_get(stations, k);
        const double x = chart_x(plot, map_longitude(figure, number_in(station, "x")));
        const double y = figure->flat ? plot->height : chart_y(plot, number_in(station, "y"));
        if (!(x >= 0 && x <= plot->width && y >= 0 && y <= plot->height)) {
            continue;
        }
        fprintf(plot->out, "<circle class='station' cx='%.1f' cy='%.1f' r='3.5'/>", x, y);
        if (json_array_size(stations) <= MOST_NAMED) {
            map_name(figure, x, y, text_in(station, "name"));
        }
    }
}

static shoal_status draw_bar(const map *figure)
{
    const colouring *shades = &figure->shades;
    const scale *values = &shades->values;
    const chart bar = {.y = *values, .height = figure->plot.height};
    const double left = figure->plot.width + BAR_GAP;
    FILE *out = figure->plot.out;
    unsigned char pixels[2 * RAMP_COLOURS];
    for (size_t k = 0; k < sizeof pixels; k++) {
        pixels[k] = shade_of(shades, values->high - (values->high - values->low) * ((double)k + 0.5) / sizeof pixels);
    }
    const double interval = values->unit * scale_interval(values, bar.height / 45);
    for (int k = 0; k < 40; k++) {
        const double tick = (ceil(values->low / interval - 1e-6) + k) * interval + 0.0;
        if (tick <= values->high + 1e-6 * interval) {
            fprintf(out, "<path d='M%.0f %.1fh4'/><text x='%.0f' y='%.1f'>%.7g</text>", left + BAR_WIDTH,
                    chart_y(&bar, tick), left + BAR_WIDTH + 7, chart_y(&bar, tick) + 4,
                    scale_reading(values, tick / values->unit));
        }
    }
    for (int top = 0; top < 2; top++) { /* a point says that values lie beyond */
        if (top ? shades->above : shades->below) {
            fprintf(out, "<path d='M%.0f %.0fl%d %dl%d %d'/>", left, top ? 0 : bar.height, BAR_WIDTH / 2,
                    top ? -12 : 12, BAR_WIDTH / 2, top ? 12 : -12);
        }
    }
    fprintf(out, "<text transform='translate(%.0f %.0f) rotate(-90)' text-anchor='middle'>", left + 88, bar.height / 2);
    page_text(out, values->label);
    fputs("</text>", out);
    SHOAL_TRY(draw_image(figure, pixels, 1, sizeof pixels, left, BAR_WIDTH));
    fprintf(out, "<rect class='frame' x='%.0f' width='%d' height='%.0f'/>", left, BAR_WIDTH, bar.height);
    return SHOAL_OK;
}

shoal_status map_end(map *figure)
{
    if (figure->flat && figure->is_level && range_of(figure->bed, 1, NAN).greatest >= figure->plot.y.low) {
        draw_profile(figure, figure->bed, "bed");
        chart_key(&figure->plot, 0, "model", "water");
        chart_key(&figure->plot, 1, "bed", "bed");
    }
    if (!figure->flat && figure->bed->values &&
        map_trace(figure, figure->bed, figure->sheet->flood.sea_level, NULL) <= MOST_SEGMENTS * figure->sheet->share) {
        fputs("<path class='coast' d='", figure->plot.out);
        map_trace(figure, figure->bed, figure->sheet->flood.sea_level, figure->plot.out);
        fputs("'/>\n", figure->plot.out);
    }
    if (!figure->flat) {
        map_draw_lines(figure);
    }
    draw_stations(figure);
    outline_nests(figure);
    if (!figure->flat) {
        map_name_lines(figure);
    }
    SHOAL_TRY(figure->flat ? SHOAL_OK : draw_bar(figure));
    chart_end(&figure->plot);
    return SHOAL_OK;
}

static shoal_status put_profile(const report *sheet, layer shown, thumbnail *picture, const thumbnail *bed)
{
    bool has_values = false;
    bool has_unknown = false;
    for (size_t k = 0; k < thumbnail_size(picture); k++) {
        const float value = picture->values[k];
        has_values |= isfinite(value);
        has_unknown |= isinf(value);
        /* Dry land is 0 deep, since a lone flooded cell would make no line. */
        picture->values[k] = isinf(value) ? NAN : shown.kind == LAYER_FLOOD ? fmaxf(value, 0) : value;
    }
    if (!has_values || (shown.is_on_land && is_coarse(sheet))) {
        return SHOAL_OK;
    }
    const value_range range = range_of(picture, 1, NAN);
    const bool is_time = shown.kind == LAYER_MOMENT || shown.kind == LAYER_DURATION;
    const time_unit unit = is_time ? time_unit_for(range.greatest) : (time_unit){shown.unit, 1};
    const char *label =
        shown.kind == LAYER_LOGARITHM ? shoal_instance_format(sheet->self, "log₁₀ of %s", unit.name) : unit.name;
    map figure = {.sheet = sheet,
                  .bed = bed,
                  .shades = colouring_of(shown.colours, range, label, unit.seconds),
                  .is_level = shown.kind == LAYER_LEVEL};
    const bool is_folded = !shown.button || sheet->nest;
    fprintf(sheet->out, "<details%s><summary>%s%s", is_folded ? "" : " open", shown.title, sheet->nest ? ", in " : "");
    page_text(sheet->out, sheet->nest);
    fputs("</summary><figure class='profile'>", sheet->out);
    map_begin(&figure, sheet->maxima, picture, range, shown.title);
    SHOAL_TRY(map_draw(&figure, picture));
    SHOAL_TRY(map_end(&figure));
    fprintf(sheet->out, "<figcaption>%s%s</figcaption></figure></details>\n", shown.note,
            has_unknown ? " Some of what is blank is unknown, not dry or calm." : "");
    return SHOAL_OK;
}

shoal_status map_show(const report *sheet, layer shown, const thumbnail *picture, const thumbnail *bed)
{
    if (shoal_result_describe(sheet->maxima)->dimensions == 2) {
        return atlas_add(sheet, shown, picture);
    }
    thumbnail copy = *picture;
    copy.values = shoal_instance_allocate(sheet->self, thumbnail_size(picture) + 1, sizeof *copy.values);
    memcpy(copy.values, picture->values, thumbnail_size(picture) * sizeof *copy.values);
    return put_profile(sheet, shown, &copy, bed);
}
