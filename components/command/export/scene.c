/* A flood's fields as the exported maps show them. */
#include "atlas.h"
#include "lib/map_writer.h"

#include <stdlib.h>
#include <string.h>

enum { FIELDS_READ = 5 }; /* for a theme and its places, about */

static bool is_among(const char *field, const char *const *names)
{
    while (*names && strcmp(*names, field) != 0) {
        names++;
    }
    return *names;
}

/* What a field becomes in each kind of place; KEEP leaves it as the file has it. */
typedef struct {
    float in[PLACE_COVERED + 1];
} overlay;
#define KEEP INFINITY

static overlay overlay_for(const sheet *grid, theme shown)
{
    static const char *const zero_if_dry[] = {"flood_depth", "h_max", "wet_duration", NULL};
    const float size = (float)grid->cell_size;
    if (shown.kind != OF_FIELD) {
        return shown.kind == OF_PLACES ? (overlay){{PLACE_WATER, PLACE_DRY, PLACE_UNKNOWN, PLACE_FLOODED, NAN}}
                                       : (overlay){{size, size, size, size, NAN}};
    }
    const scene *flood = shown.flood;
    if (flood && (is_among(shown.field, zero_if_dry) || (flood->depth && strcmp(shown.field, flood->depth) == 0))) {
        return (overlay){{KEEP, 0, MAP_UNKNOWN, KEEP, NAN}};
    }
    overlay laid;
    for (place at = PLACE_WATER; at <= PLACE_COVERED; at++) {
        laid.in[at] = scene_shows(flood, shown.field, at) ? KEEP : NAN;
    }
    return laid;
}

/* A cell's h_max is a mean over its pixels, wet and dry. */
static shoal_status read_pixel_depths(shoal_instance *self, const grid_maps *grid, shoal_window window, float *values)
{
    const int64_t count = window.nx * window.ny;
    float *level = malloc(2 * (size_t)count * sizeof *level);
    if (!level) {
        return shoal_fail(self, "out of memory");
    }
    float *bed = level + count;
    shoal_status status = grid_read(self, grid, "flood_depth", 0, window, values);
    if (status == SHOAL_OK) {
        status = grid_read(self, grid, "eta_max", 0, window, level);
    }
    if (status == SHOAL_OK) {
        status = grid_read(self, grid, "bed", 0, window, bed);
    }
    for (int64_t k = 0; status == SHOAL_OK && k < count; k++) {
        values[k] = isnan(values[k]) ? fmaxf(level[k] - bed[k], 0) : values[k];
    }
    free(level);
    return status;
}

shoal_status scene_read(atlas *maps, sheet *grid, theme shown, shoal_window window, float *values)
{
    grid_maps opened;
    SHOAL_TRY(atlas_take(maps, grid, FIELDS_READ * window.nx * window.ny, &opened));
    if (shown.kind == OF_FIELD) {
        SHOAL_TRY(grid->paths[ON_PIXELS] && strcmp(shown.field, "h_max") == 0
                      ? read_pixel_depths(maps->self, &opened, window, values)
                      : grid_read(maps->self, &opened, shown.field, shown.index, window, values));
    }
    unsigned char *places = malloc((size_t)(window.nx * window.ny));
    if (!places) {
        return shoal_fail(maps->self, "out of memory");
    }
    const overlay laid = overlay_for(grid, shown);
    const shoal_status status = scene_read_places(maps->self, shown.flood, &opened, window, places);
    for (int64_t k = 0; status == SHOAL_OK && k < window.nx * window.ny; k++) {
        values[k] = laid.in[places[k]] == KEEP ? values[k] : laid.in[places[k]];
    }
    free(places);
    return status;
}
