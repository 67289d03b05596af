/* The flood as polygons and contours, traced on each grid's own pixels. */
#include "export.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SCENE_LAYERS = 6, UNKNOWN_LAYER = 2, USUAL_CONTOURS = 12 };

static const double ABOVE_ZERO[] = {0};
static const double LEAST_RANGE = 0.01; /* m or s: anything flatter gets no contours */

typedef struct {
    atlas *maps;
    sheet *grid;
    theme shown;
} source;

typedef struct {
    const job *work;
    atlas *maps;
    map_layer *layers;
    int count;
} album;

static shoal_status read_pixels(void *context, shoal_window window, float *values)
{
    const source *from = context;
    SHOAL_TRY(scene_read(from->maps, from->grid, from->shown, window, values));
    for (int64_t k = 0; from->shown.kind == OF_PLACES && k < window.nx * window.ny; k++) {
        values[k] = values[k] == PLACE_UNKNOWN ? 1.0F : 0.0F;
    }
    return SHOAL_OK;
}

static map_layer *add_layer(album *all, map_layer layer, theme shown, const double *levels, int level_count)
{
    shoal_instance *self = all->work->self;
    const atlas *maps = all->maps;
    source *sources = shoal_instance_allocate(self, (size_t)maps->count, sizeof *sources);
    const scene *flood = shown.flood;
    layer.name = shoal_instance_format(self, "%s%s", layer.name, flood ? flood->tag : "");
    layer.description = shoal_instance_format(self, "%s%s%s%s", flood ? flood->title : "", flood ? ": " : "",
                                              layer.description, all->work->caveats);
    layer.pieces = shoal_instance_allocate(self, (size_t)maps->count, sizeof *layer.pieces);
    layer.piece_count = maps->count;
    for (int k = 0; k < maps->count; k++) {
        sheet *grid = maps->sheets + k;
        sources[k] = (source){all->maps, grid, shown};
        layer.pieces[k] = (map_piece){
            .image = {axis_for_gis(grid->x, maps->spherical), grid->y, maps->crs, "", "", read_pixels, sources + k},
            .grid = grid->name,
            .cell_size = grid->cell_size,
            .pixel_size = grid->pixel_size,
            .is_coarse = is_too_coarse(grid->cell_size, grid->pixel_size),
            .levels = levels,
            .level_count = level_count};
    }
    all->layers[all->count] = layer;
    return all->layers + all->count++;
}

static shoal_status find_range(shoal_instance *self, const shoal_image *image, float *least, float *greatest)
{
    float *values = malloc(sizeof(float[MAP_WINDOW][MAP_WINDOW]));
    shoal_status status = values ? SHOAL_OK : shoal_fail(self, "out of memory");
    const shoal_window whole = {0, 0, image->x.cells, image->y.cells};
    for (int64_t j = 0; values && j < whole.ny; j += MAP_WINDOW) {
        for (int64_t i = 0; status == SHOAL_OK && i < whole.nx; i += MAP_WINDOW) {
            const shoal_window part = shoal_window_part(whole, i, j, MAP_WINDOW, MAP_WINDOW);
            status = image->read(image->context, part, values);
            for (int64_t k = 0; status == SHOAL_OK && k < part.nx * part.ny; k++) {
                *least = map_reduce(MAP_LEAST, *least, values[k]);
                *greatest = map_reduce(MAP_GREATEST, *greatest, values[k]);
            }
        }
    }
    free(values);
    return status;
}

static double round_up_time(double seconds)
{
    static const double minutes[] = {0.5, 1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720};
    for (size_t k = 0; seconds > 10 && k < sizeof minutes / sizeof *minutes; k++) {
        if (seconds <= 60 * minutes[k]) {
            return 60 * minutes[k];
        }
    }
    return seconds > 10 ? 86400 * ceil(seconds / 86400) : measures_round_up(seconds);
}

/* A town's minutes and an ocean's hours need different steps, so each grid has its own. */
static shoal_status choose_levels(shoal_instance *self, map_piece *piece, double (*round_up)(double))
{
    float least = NAN;
    float greatest = NAN;
    SHOAL_TRY(find_range(self, &piece->image, &least, &greatest));
    if (!(greatest - least > LEAST_RANGE)) {
        return SHOAL_OK;
    }
    const double step = round_up((greatest - least) / (double)USUAL_CONTOURS);
    double *levels = shoal_instance_allocate(self, USUAL_CONTOURS + 2, sizeof *levels);
    const double first = floor(least / step) + 1;
    for (int k = 0; k < USUAL_CONTOURS + 2 && (first + k) * step < greatest; k++) {
        levels[piece->level_count++] = (first + k) * step;
    }
    piece->levels = levels;
    return SHOAL_OK;
}

static shoal_status add_contours(album *all, map_layer layer, theme shown, const level_list *asked,
                                 double (*round_up)(double))
{
    const map_layer *added = shown.field ? add_layer(all, layer, shown, asked->values, asked->count) : NULL;
    for (int k = 0; added && !asked->count && k < added->piece_count; k++) {
        SHOAL_TRY(choose_levels(all->work->self, added->pieces + k, round_up));
    }
    return SHOAL_OK;
}

static theme field_of(const scene *flood, const char *field)
{
    return (theme){OF_FIELD, flood, field, flood->index};
}

/* Returns the layer of the flooded area. */
static const map_layer *add_flood(album *all, const scene *flood, map_folder *folder)
{
    const level_list *depths = &all->work->depths; /* they start with 0 */
    const theme depth = field_of(flood, flood->depth);
    const map_layer *area =
        add_layer(all, (map_layer){"flooded_area", "flooded land", .shape = MAP_AREA}, depth, ABOVE_ZERO, 1);
    const map_layer *classes =
        add_layer(all, (map_layer){"depth_classes", "flooded land by its depth in m", MAP_CLASSES, .quantity = "depth"},
                  depth, depths->values, depths->count);
    const map_layer *unknown =
        add_layer(all, (map_layer){"not_computed", "where flooding is not known", .shape = MAP_AREA},
                  (theme){OF_PLACES, .flood = flood}, ABOVE_ZERO, 1);
    add_layer(all, (map_layer){"depth_contours", "flood depth in m", MAP_CONTOURS, .quantity = "depth"}, depth,
              depths->values + 1, depths->count - 1);
    *folder = (map_folder){flood->title, classes->name, unknown->name};
    return area;
}

static shoal_status add_lines(album *all, const scene *flood)
{
    const job *work = all->work;
    SHOAL_TRY(add_contours(all,
                           (map_layer){"level_contours", "highest water level in m", MAP_CONTOURS, .quantity = "level"},
                           field_of(flood, flood->level), &work->levels, measures_round_up));
    return add_contours(
        all, (map_layer){"arrival_contours", "arrival in s since the start", MAP_CONTOURS, .quantity = "arrival"},
        field_of(flood, flood->film > 0 ? NULL : flood->arrival), &work->arrivals, round_up_time);
}

/* Of the layers that add_flood has made. */
static void tell_area(shoal_instance *self, const map_layer *layer)
{
    double areas[2] = {0};
    double unknown = 0;
    for (int k = 0; k < layer->piece_count; k++) {
        areas[layer->pieces[k].is_coarse] += layer->pieces[k].area;
        unknown += layer[UNKNOWN_LAYER].pieces[k].area;
    }
    printf("%s: %.6g km2%s%s\n", layer->name, areas[0] / 1e6,
           areas[1] > 0 ? shoal_instance_format(self, ", and %.6g km2 on cells over %g m wide, which cannot resolve it",
                                                areas[1] / 1e6, (double)COARSE_PIXEL)
                        : "",
           unknown > 0 ? shoal_instance_format(self, "; %.6g km2 more were not computed, and may flood", unknown / 1e6)
                       : "");
}

static shoal_status write_in_degrees(const album *all, const map_globe *globe)
{
    const job *work = all->work;
    shoal_instance *self = work->self;
    for (int k = 0; k < all->count; k++) {
        const char *name = all->layers[k].name;
        const char *path = shoal_instance_format(self, "%s/" GEOJSON "/%s.geojson", work->out, name);
        SHOAL_TRY(file_claim_map(self, path));
        SHOAL_TRY(writer_of(work)->write_geojson(work->writer.provider, path, file_mark(self, path), globe->geopackage,
                                                 name));
        puts(path);
    }
    if (globe->folder_count) {
        const char *path = shoal_instance_format(self, "%s/flood.kmz", work->out);
        SHOAL_TRY(file_claim_map(self, path));
        SHOAL_TRY(writer_of(work)->write_kmz(work->writer.provider, path, globe));
        puts(path);
    }
    return SHOAL_OK;
}

shoal_status shapes_write(const job *work, atlas *maps)
{
    shoal_instance *self = work->self;
    const size_t scenes = (size_t)work->scene_count;
    album all = {work, maps, shoal_instance_allocate(self, SCENE_LAYERS * scenes + 1, sizeof *all.layers), 0};
    map_folder *folders = shoal_instance_allocate(self, scenes, sizeof *folders);
    int *areas = shoal_instance_allocate(self, scenes, sizeof *areas);
    map_globe globe = {.geopackage = shoal_instance_format(self, "%s/flood.gpkg", work->out),
                       .title = basename(work->results),
                       .notes = shoal_instance_format(self, "The greatest depth on flooded land%s.", work->caveats),
                       .depths = work->depths.values,
                       .depth_count = work->depths.count,
                       .coarse_size = COARSE_PIXEL,
                       .folders = folders};
    for (const scene *flood = work->scenes; flood < work->scenes + scenes; flood++) {
        if (flood->depth) {
            areas[globe.folder_count] = (int)(add_flood(&all, flood, folders + globe.folder_count) - all.layers);
            globe.folder_count++;
        }
        SHOAL_TRY(add_lines(&all, flood));
    }
    globe.outlines =
        add_layer(&all, (map_layer){"grids", "the part of each grid that the maps take", .shape = MAP_AREA},
                  (theme){.kind = OF_CELL_SIZE}, ABOVE_ZERO, 1)
            ->name;
    SHOAL_TRY(file_claim_map(self, globe.geopackage));
    SHOAL_TRY(writer_of(work)->write_geopackage(work->writer.provider, globe.geopackage,
                                                file_mark(self, globe.geopackage), all.layers, all.count));
    puts(globe.geopackage);
    if (maps->crs) {
        SHOAL_TRY(write_in_degrees(&all, &globe));
    }
    for (int k = 0; k < globe.folder_count; k++) {
        tell_area(self, all.layers + areas[k]);
    }
    return SHOAL_OK;
}
