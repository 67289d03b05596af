#include "atlas.h"

#include <libdeflate.h>
#include <shoal/date.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PIXELS = 1400, LEAST_PIXELS = 16, COMPRESSION = 6 };

/* A raster's codes. The others are values, in equal steps. */
enum { CODE_NONE, CODE_UNKNOWN, CODE_FIRST, CODE_LAST = 16383 };

static const double ROOM = 7e6; /* bytes */

atlas atlas_new(void)
{
    return (atlas){json_object(), json_array(), json_object(), 0, 0};
}

void atlas_free(atlas *maps)
{
    json_decref(maps->layers);
    json_decref(maps->grids);
    json_decref(maps->warnings);
}

shoal_status atlas_fit(const report *sheet, shoal_status (*add)(const report *sheet))
{
    atlas *maps = sheet->maps;
    const size_t grids = json_array_size(maps->grids);
    const double before = maps->bytes;
    const double room = fmax(ROOM - before, 0) / (double)sheet->grids_left;
    for (maps->side = MOST_PIXELS;;) {
        SHOAL_TRY(add(sheet));
        if (maps->bytes - before <= room || maps->side <= LEAST_PIXELS) {
            return SHOAL_OK;
        }
        const json_t *last = json_array_get(maps->grids, json_array_size(maps->grids) - 1);
        const double drawn = fmax(number_in(last, "nx"), number_in(last, "ny"));
        maps->side = (int)fmax(fmin(drawn, maps->side) * 0.95 * sqrt(room / (maps->bytes - before)), LEAST_PIXELS);
        while (json_array_size(maps->grids) > grids) {
            json_array_remove(maps->grids, grids);
        }
        maps->bytes = before;
    }
}

/* Deflated, in base64. NULL if memory is short. */
static json_t *pack(const unsigned char *bytes, size_t size)
{
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(COMPRESSION);
    const size_t most = libdeflate_zlib_compress_bound(NULL, size);
    unsigned char *packed = malloc(most);
    char *text = NULL;
    size_t length = 0;
    FILE *stream = compressor && packed ? open_memstream(&text, &length) : NULL;
    if (stream) {
        page_base64(stream, packed, libdeflate_zlib_compress(compressor, bytes, size, packed, most));
    }
    json_t *string = stream && fclose(stream) == 0 ? json_stringn_nocheck(text, length) : NULL;
    libdeflate_free_compressor(compressor);
    free(packed);
    free(text);
    return string;
}

/* Each code less the one before it, modulo 2^16: first the low bytes of all, and then the high ones. */
static shoal_status add_raster(const report *sheet, json_t *object, const char *key, const thumbnail *picture)
{
    const size_t count = thumbnail_size(picture);
    double least = NAN;
    double greatest = NAN;
    for (size_t k = 0; k < count; k++) {
        if (isfinite(picture->values[k])) {
            least = fmin(least, picture->values[k]);
            greatest = fmax(greatest, picture->values[k]);
        }
    }
    const double step = greatest > least ? (greatest - least) / (CODE_LAST - CODE_FIRST) : 0;
    unsigned char *planes = malloc(2 * count + 1);
    unsigned previous = 0;
    for (size_t k = 0; planes && k < count; k++) {
        const double value = picture->values[k];
        const unsigned code = isnan(value)   ? CODE_NONE
                              : isinf(value) ? CODE_UNKNOWN
                                             : CODE_FIRST + (unsigned)(step > 0 ? lround((value - least) / step) : 0);
        planes[k] = (unsigned char)(code - previous);
        planes[count + k] = (unsigned char)((code - previous) >> 8);
        previous = code;
    }
    json_t *codes = planes ? pack(planes, 2 * count) : NULL;
    free(planes);
    sheet->maps->bytes += (double)json_string_length(codes);
    json_t *raster = json_pack("{sfsfso}", "least", isnan(least) ? 0 : least, "step", step, "codes", codes);
    return json_object_set_new(object, key, raster) == 0 ? SHOAL_OK : shoal_fail(sheet->self, "out of memory");
}

shoal_status atlas_read(const report *sheet, const scene *flood, const char *field, int64_t level, reduction keep,
                        thumbnail *picture)
{
    const grid_maps files = report_files(sheet);
    cutout part = cutout_of(grid_finest(&files), sheet->maps->side);
    part.grid = &files;
    part.flood = flood;
    part.floods = report_hills(sheet, field);
    part.only_flooded = flood && field && strcmp(field, flood->depth) == 0;
    part.marks_unknown = true;
    free(picture->values);
    return thumbnail_read(sheet->self, grid_finest(&files), field, level, part, keep, picture);
}

/* 1 on land and 0 on permanent water. The bed tells them apart only where the flood cannot. */
static shoal_status add_land(const report *sheet, json_t *grid, const thumbnail *bed)
{
    const grid_maps files = report_files(sheet);
    const bool tells_floods = grid_holder(&files, sheet->flood.depth);
    thumbnail land = {0};
    shoal_status status = atlas_read(sheet, &sheet->flood, NULL, 0, KEEP_LEAST, &land);
    for (size_t k = 0; status == SHOAL_OK && k < thumbnail_size(&land); k++) {
        const place at = (place)land.values[k];
        const bool is_told = at != PLACE_UNKNOWN && (tells_floods || at != PLACE_WATER);
        land.values[k] = (float)(is_told ? at != PLACE_WATER : bed->values[k] >= sheet->flood.sea_level);
    }
    status = status == SHOAL_OK ? add_raster(sheet, grid, "land", &land) : status;
    free(land.values);
    return status;
}

shoal_status atlas_add_grid(const report *sheet, const char *ground, thumbnail *bed)
{
    const shoal_result *file = sheet->fine ? sheet->fine : sheet->maxima;
    const shoal_result_layout *layout = shoal_result_describe(file);
    SHOAL_TRY(atlas_read(sheet, NULL, ground, 0, KEEP_MEAN, bed));
    if (layout->dimensions == 1) {
        return SHOAL_OK;
    }
    const cutout part = cutout_of(file, sheet->maps->side);
    json_t *grid =
        json_pack("{ss? sb sb sfsf sfsfsfsf sfsf sIsI sI s{}}", "nest", sheet->nest, "spherical", layout->spherical,
                  "coarse", is_coarse(sheet), "pixel", cell_metres(file), "cell", cell_metres(sheet->maxima), "west",
                  layout->x.origin, "east", shoal_axis_end(layout->x), "south", layout->y.origin, "north",
                  shoal_axis_end(layout->y), "dx", layout->x.spacing * (double)part.across, "dy",
                  layout->y.spacing * (double)part.up, "nx", (json_int_t)bed->x.cells, "ny", (json_int_t)bed->y.cells,
                  "pooled", (json_int_t)part.across * part.up, "rasters");
    if (json_array_append_new(sheet->maps->grids, grid) != 0) {
        return shoal_refuse(sheet->self, NULL, "%s is damaged; run the case again", layout->path);
    }
    SHOAL_TRY(add_raster(sheet, grid, "bed", bed));
    return add_land(sheet, grid, bed);
}

shoal_status atlas_add(const report *sheet, layer shown, const thumbnail *picture)
{
    static const char *const kinds[] = {"level", "flood", "amount", "moment", "duration", "logarithm", "difference"};
    json_t *grid = json_array_get(sheet->maps->grids, json_array_size(sheet->maps->grids) - 1);
    const bool is_apart = shown.is_on_land && json_is_true(json_object_get(grid, "coarse"));
    if (is_apart) {
        shown.title = shoal_instance_format(sheet->self, "%s, on coarse cells", shown.title);
        shown.note = "These cells are too wide to show what floods. Use this only to choose where to put a nest.";
        shown.button = NULL;
    }
    if (!json_object_get(sheet->maps->layers, shown.title)) {
        json_object_set_new(sheet->maps->layers, shown.title,
                            json_pack("{ss ss ss si ss? sb sb}", "unit", shown.unit, "note", shown.note, "kind",
                                      kinds[shown.kind], "ramp", (int)shown.colours, "button", shown.button, "onLand",
                                      shown.is_on_land, "apart", is_apart));
    }
    return add_raster(sheet, json_object_get(grid, "rasters"), shown.title, picture);
}

void atlas_warn(const report *sheet, const char *sentence)
{
    json_object_set_new_nocheck(sheet->maps->warnings, sentence, json_null());
}

void atlas_put_warnings(const report *sheet)
{
    const char *sentence = NULL;
    json_t *unused = NULL;
    json_object_foreach (sheet->maps->warnings, sentence, unused) {
        fputs("<p class='warning'>", sheet->out);
        page_text(sheet->out, sentence);
        fputs("</p>\n", sheet->out);
    }
}

/* A row of pixels for each ramp, which is the legend's bar; and the same colours as numbers. */
static shoal_status put_ramps(const report *sheet, json_t *ramps)
{
    unsigned char pixels[RAMP_COLOURS];
    for (ramp colours = RAMP_HEIGHT; colours <= RAMP_SIGNED; colours++) {
        json_t *numbers = json_array();
        for (int k = 0; k < RAMP_COLOURS; k++) {
            pixels[k] = (unsigned char)k;
            json_array_append_new(numbers, json_integer(palette_colour(colours, k / (RAMP_COLOURS - 1.0))));
        }
        json_array_append_new(ramps, numbers);
        fputs("<img alt='' hidden src='", sheet->out);
        if (!palette_write_image(sheet->out, colours, pixels, RAMP_COLOURS, 1)) {
            return shoal_fail(sheet->self, "out of memory");
        }
        fputs("'>", sheet->out);
    }
    return SHOAL_OK;
}

/* With no "<", no text can end the element. */
static int put_json(const char *text, size_t size, void *out)
{
    for (size_t k = 0; k < size; k++) {
        if (text[k] == '<') {
            fputs("\\u003c", out);
        } else {
            putc_unlocked(text[k], out);
        }
    }
    return 0;
}

shoal_status atlas_put(const report *sheet)
{
    if (json_array_size(sheet->maps->grids) == 0) {
        return SHOAL_OK;
    }
    const double start = report_start(sheet);
    json_t *data = json_pack("{sOsO s[] so sf so}", "layers", sheet->maps->layers, "grids", sheet->maps->grids, "ramps",
                             "outlines", atlas_outlines(sheet), "seaLevel", sheet->flood.sea_level, "start",
                             isnan(start) ? json_null() : json_real(start));
    fputs("<section id='atlas'><div id='layers'></div><div id='map' role='application' aria-label='Map'>"
          "<noscript>The map needs JavaScript.</noscript></div>\n<p id='readout'></p><div id='legend'><b></b>",
          sheet->out);
    const shoal_status status =
        data ? put_ramps(sheet, json_object_get(data, "ramps")) : shoal_fail(sheet->self, "out of memory");
    fputs("<div class='ticks'></div><p id='hatched' hidden>Unknown, not dry: not computed, or on cells too wide to "
          "tell</p></div>"
          "<p id='about' class='note'></p></section>\n"
          "<script type='application/json' id='atlas-data'>",
          sheet->out);
    json_dump_callback(data, put_json, sheet->out, JSON_COMPACT | JSON_REAL_PRECISION(12));
    fputs("</script>\n", sheet->out);
    json_decref(data);
    return status;
}
