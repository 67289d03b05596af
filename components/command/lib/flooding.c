#include "command/lib/flooding.h"
#include "command/lib/complete.h"

typedef struct {
    float depth, level, bed;
    bool has_depth, has_level, has_wall, is_incomplete;
} pixel;

scene scene_of_run(const json_t *run)
{
    const json_t *water = json_object_get(run, "water");
    return (scene){.tag = "",
                   .title = "The run's flood",
                   .depth = "flood_depth",
                   .level = "eta_max",
                   .arrival = "arrival_time",
                   .film = json_number_value(json_object_get(water, "film_depth")),
                   .sea_level = json_number_value(json_object_get(water, "sea_level")),
                   .root_has_wall = json_object_get(run, "longwave"),
                   .shore_is_wall = number_in(water, "shore_is_wall") > 0};
}

scene scene_of_ensemble(ensemble_scene kind)
{
    static const scene kinds[ENSEMBLE_SCENES] = {
        {"", "The ensemble's flood", "return_flood_depth", "return_level", .status = "return_level_status"},
        {"", "The ensemble's flood", "percentile_flood_depth", "percentile_level", .status = "percentile_level_status"},
        {"_worst", "The worst of all members", "worst_flood_depth", "worst_level", "earliest_arrival",
         .status = "worst_level_status"}};
    return kinds[kind];
}

static place place_in_run(const scene *flood, pixel at)
{
    if (isnan(at.bed) || at.is_incomplete) {
        return PLACE_UNKNOWN;
    }
    if (at.depth > flood->film) {
        return PLACE_FLOODED;
    }
    const bool is_sea = at.bed < flood->sea_level;
    const bool is_wet = !at.has_level ? is_sea && isnan(at.depth)
                        : at.has_depth
                            ? !isnan(at.level) && isnan(at.depth)
                            : !isnan(at.level) && (is_sea || !(flood->film > 0) || at.level - at.bed > flood->film);
    return is_wet ? PLACE_WATER : at.has_wall ? PLACE_UNKNOWN : PLACE_DRY;
}

static place place_in_ensemble(float depth, float status)
{
    return depth > 0                            ? PLACE_FLOODED
           : depth == 0 || status == STATUS_DRY ? PLACE_DRY
           : status == STATUS_WET               ? PLACE_WATER
                                                : PLACE_UNKNOWN;
}

static shoal_status find_places(shoal_instance *self, const scene *flood, const grid_maps *grid, shoal_window window,
                                float *room, unsigned char *places)
{
    const int64_t count = window.nx * window.ny;
    float *depth = room;
    float *level = room + count;
    float *bed = room + 2 * count;
    float *until = room + 3 * count;
    SHOAL_TRY(grid_read(self, grid, flood->depth, flood->index, window, depth));
    SHOAL_TRY(grid_read(self, grid, flood->status ? flood->status : flood->level, flood->index, window, level));
    if (flood->status) {
        for (int64_t k = 0; k < count; k++) {
            places[k] = (unsigned char)place_in_ensemble(depth[k], level[k]);
        }
        return SHOAL_OK;
    }
    SHOAL_TRY(grid_read(self, grid, "bed", 0, window, bed));
    SHOAL_TRY(grid_read(self, grid, SHOAL_COMPLETE_UNTIL, 0, window, until));
    const float end = complete_time(grid->cells);
    pixel at = {.has_depth = grid_holder(grid, flood->depth),
                .has_level = grid_holder(grid, flood->level),
                .has_wall = scene_omits_land(flood, !shoal_result_describe(grid_finest(grid))->nest)};
    for (int64_t k = 0; k < count; k++) {
        at.depth = depth[k];
        at.level = level[k];
        at.bed = bed[k];
        at.is_incomplete = until[k] < end;
        places[k] = (unsigned char)place_in_run(flood, at);
    }
    return SHOAL_OK;
}

static void mark_covered(const grid_maps *grid, shoal_window window, unsigned char *places)
{
    for (int k = 0; k < grid->covered_count; k++) {
        const shoal_window cover = grid->covered[k];
        const int64_t first = cover.i > window.i ? cover.i - window.i : 0;
        const int64_t end = cover.i + cover.nx < window.i + window.nx ? cover.i + cover.nx - window.i : window.nx;
        for (int64_t j = 0; first < end && j < window.ny; j++) {
            if (window.j + j >= cover.j && window.j + j < cover.j + cover.ny) {
                memset(places + j * window.nx + first, PLACE_COVERED, (size_t)(end - first));
            }
        }
    }
}

shoal_status scene_read_places(shoal_instance *self, const scene *flood, const grid_maps *grid, shoal_window window,
                               unsigned char *places)
{
    const size_t count = (size_t)(window.nx * window.ny);
    shoal_status status = SHOAL_OK;
    memset(places, PLACE_WATER, count);
    if (flood) {
        float *room = malloc(4 * count * sizeof *room);
        status = room ? find_places(self, flood, grid, window, room, places) : shoal_fail(self, "out of memory");
        free(room);
    }
    mark_covered(grid, window, places);
    return status;
}

static bool equals(const char *name, const char *field)
{
    return name && strcmp(name, field) == 0;
}

/* An ensemble's other maps count all its members, and not one flood. */
static bool is_of_flood(const scene *flood, const char *field)
{
    if (flood->status) {
        return equals(flood->depth, field) || equals(flood->level, field) || equals(flood->arrival, field);
    }
    return !equals("bed", field) && !equals("bed_initial", field) && !equals(SHOAL_COMPLETE_UNTIL, field);
}

bool scene_shows(const scene *flood, const char *field, place at)
{
    if (at == PLACE_WATER || at == PLACE_FLOODED || !flood || !is_of_flood(flood, field)) {
        return at != PLACE_COVERED;
    }
    if (at == PLACE_UNKNOWN) {
        return equals(flood->arrival, field); /* which is final once it has happened */
    }
    return at == PLACE_DRY && !flood->level && !equals(flood->depth, field); /* only the levels tell it from water */
}

/* A nest that follows its parent floods nothing. */
const char **flood_caveats(shoal_instance *self, const json_t *run)
{
    const json_t *nests = json_object_get(run, "nests");
    const char **caveats = shoal_instance_allocate(self, json_array_size(nests) + 2, sizeof *caveats);
    const char **next = caveats;
    for (size_t k = 0; k < json_array_size(nests); k++) {
        const json_t *nest = json_array_get(nests, k);
        if (number_in(nest, "until") < number_in(run, "time") && text_in(nest, "name")) {
            *next++ = shoal_instance_format(self, "The nest %s has no flooding after %g s, its `until`",
                                            text_in(nest, "name"), number_in(nest, "until"));
        }
    }
    if (equals(text_in(json_object_get(json_object_get(run, "case"), "settings"), "maxima.fine"), "false")) {
        *next = "With maxima.fine = false, depths are means over subgrid's cells, and flooding is missed in every cell "
                "that started with some water";
    }
    return caveats;
}
