/* The frames of the water level, or of the fields of a run without water, of which report.js shows one at a time. */
#include "map.h"

#include <stdlib.h>

enum { MOST_FRAMES = 61, MOST_PIXELS = 600, MOST_FIELDS = 4 };
static const double ALL_PIXELS = 6e6; /* at worst 8 MB */
static const double ALL_CELLS = 2e9;  /* to read: about half a minute */

typedef struct {
    const char *field;
    int count;
    int64_t stride; /* frames between those shown */
    sieve floods;
    thumbnail bed, pictures[MOST_FRAMES];
} film;

static shoal_status load(const report *sheet, film *reel)
{
    const shoal_result *file = sheet->frames;
    const shoal_result_layout *layout = shoal_result_describe(file);
    const double cells = (double)layout->x.cells * (double)layout->y.cells;
    const double most = fmax(fmin(MOST_FRAMES * fmin(10 * sheet->share, 1), ALL_CELLS / cells), 2);
    reel->stride = (int64_t)fmax(ceil((double)(layout->frames - 1) / (floor(most) - 1)), 1);
    reel->count = (int)((layout->frames - 1) / reel->stride + 1);
    cutout part = cutout_within((shoal_window){0, 0, layout->x.cells, layout->y.cells},
                                (int)fmin(MOST_PIXELS, sqrt(sheet->share * ALL_PIXELS / reel->count)));
    SHOAL_TRY(shoal_result_has(file, "bed") ? thumbnail_read(sheet->self, file, "bed", 0, part, KEEP_MEAN, &reel->bed)
                                            : SHOAL_OK);
    reel->floods = sieve_of(file, reel->field, sheet->flood.film);
    reel->floods.ceiling = sheet->surge;
    part.floods = reel->floods;
    for (int k = 0; k < reel->count; k++) {
        SHOAL_TRY(
            thumbnail_read(sheet->self, file, reel->field, k * reel->stride, part, KEEP_MEAN, &reel->pictures[k]));
    }
    return SHOAL_OK;
}

/* Waves around the sea level get a scale with that in its middle. */
static colouring choose_colours(value_range range, double sea, const char *label)
{
    const double reach = fmax(range.high - sea, sea - range.low);
    if (range.least > sea + 0.05 * reach || range.greatest < sea - 0.05 * reach) {
        return colouring_of(RAMP_DEPTH, range, label, 1);
    }
    colouring shades =
        colouring_of(RAMP_SIGNED, (value_range){range.least - sea, range.greatest - sea, -reach, reach}, label, 1);
    shades.values.low = sea - shades.values.high;
    shades.values.high += sea;
    return shades;
}

static page_label label_of(const report *sheet, int64_t frame)
{
    const double time = shoal_result_time(sheet->frames, frame);
    const time_unit unit =
        time_unit_for(shoal_result_time(sheet->frames, shoal_result_describe(sheet->frames)->frames - 1));
    page_label label = page_date(sheet->origin + time, DATE_MOMENT);
    if (!*label.text) {
        snprintf(label.text, sizeof label.text, "%.5g %s", time / unit.seconds, unit.name);
    }
    return label;
}

/* The variance of a frame, or of its change from the first, over the pixels that are wet in both. */
static double variance_of(const film *reel, int frame, bool of_change)
{
    double count = 0;
    double mean = 0;
    double squares = 0;
    for (size_t k = 0; k < thumbnail_size(reel->pictures); k++) {
        const double level = reel->pictures[frame].values[k];
        const double change = level - reel->pictures->values[k];
        if (!isnan(change)) {
            const double value = of_change ? change : level;
            const double departure = value - mean;
            mean += departure / ++count;
            squares += departure * (value - mean);
        }
    }
    return squares / fmax(count, 1);
}

/* A wave makes the surface both uneven and unlike the first frame. With none, it is the last frame. */
static int liveliest_frame(const film *reel)
{
    int best = reel->count - 1;
    double most = 0;
    for (int frame = 1; frame < reel->count; frame++) {
        const double variance = fmin(variance_of(reel, frame, false), variance_of(reel, frame, true));
        best = variance > most ? frame : best;
        most = fmax(most, variance);
    }
    return best;
}

static shoal_status draw(const report *sheet, const film *reel)
{
    const shoal_result *file = sheet->frames;
    const shoal_result_layout *layout = shoal_result_describe(file);
    const value_range range = range_of(reel->pictures, reel->count, sheet->flood.sea_level);
    const int shown = liveliest_frame(reel);
    const char *unit = shoal_result_attribute(file, reel->field, "units");
    const char *label = sheet->has_water
                            ? "water level (m)"
                            : shoal_instance_format(sheet->self, "%s (%s)", reel->field, unit ? unit : "1");
    map figure = {.sheet = sheet,
                  .bed = &reel->bed,
                  .shades = choose_colours(range, sheet->flood.sea_level, label),
                  .is_level = sheet->has_water};
    if (isnan(range.least)) {
        fputs("<p>No frame has a wet cell.", sheet->out);
        report_sieve(sheet, reel->floods);
        fputs("</p>\n", sheet->out);
        return SHOAL_OK;
    }
    fputs("<figure class='animation'>", sheet->out);
    map_begin(&figure, file, reel->pictures, range, shoal_instance_format(sheet->self, "The %s over time", label));
    for (int k = 0; k < reel->count; k++) {
        fprintf(sheet->out, "<g data-time='%s' display='%s'>", label_of(sheet, k * reel->stride).text,
                k == shown ? "inline" : "none");
        SHOAL_TRY(map_draw(&figure, &reel->pictures[k]));
        fputs("</g>\n", sheet->out);
    }
    SHOAL_TRY(map_end(&figure));
    fprintf(sheet->out,
            "<div class='controls'><button disabled>Play</button><input type='range' aria-label='time' max='%d' "
            "value='%d' disabled>"
            "<output>%s</output></div><figcaption>Frames shown: %d of %lld.",
            reel->count - 1, shown, label_of(sheet, shown * reel->stride).text, reel->count, (long long)layout->frames);
    report_sieve(sheet, reel->floods);
    fputs("</figcaption></figure>\n", sheet->out);
    return SHOAL_OK;
}

static shoal_status animate(const report *sheet, const char *field)
{
    film reel = {.field = field};
    shoal_status status = load(sheet, &reel);
    status = status == SHOAL_OK ? draw(sheet, &reel) : status;
    free(reel.bed.values);
    for (int k = 0; k < reel.count; k++) {
        free(reel.pictures[k].values);
    }
    return status;
}

static shoal_status animate_fields(report sheet)
{
    const char *field = NULL;
    sheet.share /= MOST_FIELDS;
    for (int k = 0; shoal_result_describe(sheet.frames)->frames && k < MOST_FIELDS &&
                    (field = shoal_result_field(sheet.frames, k));
         k++) {
        report_heading(&sheet, field);
        SHOAL_TRY(animate(&sheet, field));
    }
    return SHOAL_OK;
}

shoal_status report_animation(const report *sheet)
{
    if (!sheet->has_water) {
        return animate_fields(*sheet);
    }
    if (sheet->nest && !shoal_result_describe(sheet->frames)->frames) {
        return SHOAL_OK;
    }
    report_heading(sheet, "The wave");
    if (!shoal_result_has(sheet->frames, "eta")) {
        fputs("<p class='note'>The run wrote no frames of eta on this grid. For an animation, list netcdf_out in "
              "groups.output, and set its every.</p>\n",
              sheet->out);
        return SHOAL_OK;
    }
    return animate(sheet, "eta");
}
