#include "maps.h"

#include <stdlib.h>
#include <string.h>

enum { BAND = 16 }; /* chunks: about a million cells */

static const product EARLIEST = {"earliest_arrival", "earliest arrival of any member's wave", LEVELS, WORST, AS_HEIGHT};

static member_path path_of_model(const grid_maps *maps)
{
    return survey_path(maps->file->asked->asked, maps->model, maps->maxima);
}

static shoal_status find_model(grid_maps *maps)
{
    const plan *asked = maps->file->asked;
    for (int k = 0; k < asked->members && maps->model < 0; k++) {
        if (asked->asked->failures[k]) {
            continue;
        }
        maxima_file opened;
        const bool is_whole = maxima_open(survey_path(asked->asked, k, maps->maxima).text, &opened);
        maps->model = opened.fields[ETA_MAX] >= 0 ? k : -1;
        maps->shape = opened.shape;
        maps->quantities = opened.fields[FLOOD_DEPTH] >= 0 ? QUANTITIES : 1;
        maps->has_arrivals = opened.fields[ARRIVAL_TIME] >= 0;
        maxima_close(&opened);
        if (!is_whole) {
            return survey_refuse(asked, k, maps->maxima);
        }
    }
    return SHOAL_OK;
}

static void define_products(grid_maps *maps, int quantity, dataset_variable cells)
{
    const plan *asked = maps->file->asked;
    const figure_set *set = &maps->sets[quantity];
    const product *one = NULL;
    maps->sets[quantity] = figures_for(asked, (axis_kind)quantity);
    maps->planes[quantity] = shoal_instance_allocate(asked->self, 2 * (size_t)MOST_FIGURES, sizeof(map_plane));
    for (int k = 0; (one = catalogue_at(k)); k++) {
        const int count = (int)one->quantity == quantity ? catalogue_count(one, set) : 0;
        const char *name = count ? catalogue_define(maps->file, one, "", cells).name : NULL;
        for (int index = 0; index < count; index++) {
            maps->planes[quantity][maps->plane_count[quantity]++] = (map_plane){one, name, .index = index};
        }
    }
}

static void define_single(const layout *file, dataset_variable cells, const char *name, const char *unit,
                          const char *long_name)
{
    cells.name = name;
    cells.unit = unit;
    cells.long_name = long_name;
    dataset_add(&file->out, cells, NULL);
}

shoal_status maps_define(const layout *file, const survey *found, const char *maxima, grid_maps *maps)
{
    const plan *asked = file->asked;
    *maps = (grid_maps){.file = file, .found = found, .maxima = maxima, .model = -1};
    SHOAL_TRY(find_model(maps));
    if (maps->model < 0) {
        return SHOAL_OK;
    }
    dataset_variable cells = {.type = NC_FLOAT};
    if (!layout_copy_grid(file, path_of_model(maps).text, &cells) || dataset_rank(&cells) != maps->shape.dimensions) {
        return survey_refuse(asked, maps->model, maxima);
    }
    for (int k = 0; k < maps->shape.dimensions; k++) {
        cells.chunk[k] = (size_t)maps->shape.chunk[2 - maps->shape.dimensions + k];
    }
    for (int quantity = 0; quantity < maps->quantities; quantity++) {
        define_products(maps, quantity, cells);
    }
    const bool has_pixels = nc_inq_attid(file->out.id, NC_GLOBAL, "pixels", &(int){0}) == NC_NOERR;
    define_single(file, cells, "bed", "m",
                  shoal_instance_format(asked->self, "ground at the %s of the member %s", has_pixels ? "end" : "start",
                                        asked->asked->table.rows[maps->model].name));
    if (maps->has_arrivals) {
        define_single(file, cells, EARLIEST.name, "s", EARLIEST.long_name);
    }
    return SHOAL_OK;
}

/* One quantity in one chunk. */
typedef struct {
    const figure_set *set;
    map_plane *planes;
    int64_t cells;
    float *figures; /* a plane for each */
    shoal_chunk packed[2 * MOST_FIGURES];
    bool is_empty[2 * MOST_FIGURES];
} chunk_work;

static void find_figures(void *job, int64_t cell, const float *values, uint64_t *work)
{
    const chunk_work *chunk = job;
    float figures[MOST_FIGURES];
    figures_find(chunk->set, values, work, figures);
    for (int k = 0; k < chunk->set->first[FIGURE_KINDS]; k++) {
        chunk->figures[k * chunk->cells + cell] = figures[k];
    }
}

/* False if the chunk need not be stored. */
static bool pack(const product *one, const float *figures, int64_t cells, shoal_chunk *packed)
{
    void *elements = malloc((size_t)cells * sizeof *figures);
    const bool has_any = !elements || catalogue_encode(one, figures, cells, elements);
    *packed = elements && has_any ? shoal_chunk_pack(elements, (size_t)cells, sizeof *figures) : (shoal_chunk){NULL, 0};
    free(elements);
    return has_any;
}

/* Most chunks of rates and statuses have one value, and need not be packed again. */
static bool pack_uniform(map_plane *plane, const float *figures, int64_t cells, shoal_chunk *packed)
{
    if (!isfinite(*figures) && plane->of->form != AS_STATUS) {
        return false;
    }
    if (!plane->kept.bytes || !spool_are_same(figures, &plane->uniform, 1)) {
        free(plane->kept.bytes);
        plane->uniform = *figures;
        pack(plane->of, figures, cells, &plane->kept);
    }
    *packed = (shoal_chunk){plane->kept.bytes ? malloc(plane->kept.size) : NULL, plane->kept.size};
    if (packed->bytes) {
        memcpy(packed->bytes, plane->kept.bytes, packed->size);
    }
    return true;
}

static shoal_status pack_plane(void *job, int64_t index)
{
    chunk_work *chunk = job;
    map_plane *plane = &chunk->planes[index];
    shoal_chunk *packed = &chunk->packed[index];
    const float *figures = chunk->figures + (chunk->set->first[plane->of->kind] + plane->index) * chunk->cells;
    chunk->is_empty[index] = spool_are_same(figures, figures + 1, chunk->cells - 1)
                                 ? !pack_uniform(plane, figures, chunk->cells, packed)
                                 : !pack(plane->of, figures, chunk->cells, packed);
    return SHOAL_OK;
}

static void put_plane(const grid_maps *maps, map_plane plane, int64_t chunk, shoal_chunk packed)
{
    uint64_t corner[3] = {(uint64_t)plane.index};
    maxima_chunk_corner(&maps->shape, chunk, corner + catalogue_has_axis(plane.of));
    shoal_draft_put(maps->file->out.draft, plane.variable, corner, packed);
}

static shoal_status write_quantity(const band *part, int64_t place, int quantity)
{
    const grid_maps *maps = part->maps;
    shoal_instance *self = maps->file->asked->self;
    chunk_work chunk = {.set = &maps->sets[quantity], .planes = maps->planes[quantity], .cells = part->store.places};
    chunk.figures = malloc((size_t)(chunk.set->first[FIGURE_KINDS] * chunk.cells) * sizeof *chunk.figures);
    shoal_status status = chunk.figures ? spool_visit(&part->store, band_sheet(place, quantity), find_figures, &chunk)
                                        : shoal_fail(self, "out of memory");
    status = status == SHOAL_OK ? shoal_parallel_for(self, maps->plane_count[quantity], pack_plane, &chunk) : status;
    for (int k = 0; k < maps->plane_count[quantity] && status == SHOAL_OK; k++) {
        if (!chunk.is_empty[k]) {
            put_plane(maps, chunk.planes[k], part->first + place, chunk.packed[k]);
        }
    }
    free(chunk.figures);
    return status;
}

static shoal_status write_band(const band *part)
{
    const grid_maps *maps = part->maps;
    const int64_t cells = part->store.places;
    SHOAL_TRY(band_read(part));
    for (int64_t place = 0; place < part->count; place++) {
        for (int quantity = 0; quantity < maps->quantities; quantity++) {
            SHOAL_TRY(write_quantity(part, place, quantity));
        }
        shoal_chunk packed;
        if (maps->has_arrivals && pack(&EARLIEST, part->earliest + place * cells, cells, &packed)) {
            put_plane(maps, (map_plane){&EARLIEST, EARLIEST.name, .index = 0}, part->first + place, packed);
        }
    }
    return SHOAL_OK;
}

/* Its chunks are copied as they are stored. */
static shoal_status write_ground(const grid_maps *maps)
{
    maxima_file opened;
    bool is_whole = maxima_open(path_of_model(maps).text, &opened) && opened.fields[ETA_MAX] >= 0;
    for (int64_t chunk = 0; is_whole && chunk < maxima_count_chunks(&maps->shape); chunk++) {
        shoal_chunk stored;
        uint64_t corner[2];
        is_whole = maxima_fetch_ground(&opened, chunk, &stored);
        maxima_chunk_corner(&maps->shape, chunk, corner);
        if (stored.bytes) {
            shoal_draft_put(maps->file->out.draft, "bed", corner, stored);
        }
    }
    maxima_close(&opened);
    return is_whole ? SHOAL_OK : survey_refuse(maps->file->asked, maps->model, maps->maxima);
}

shoal_status maps_write(const grid_maps *maps)
{
    if (maps->model < 0) {
        return SHOAL_OK;
    }
    SHOAL_TRY(write_ground(maps));
    const plan *asked = maps->file->asked;
    const int64_t chunks = maxima_count_chunks(&maps->shape);
    const int64_t cells = maxima_chunk_cells(&maps->shape);
    band part = {.maps = maps, .earliest = malloc(BAND * (size_t)cells * (sizeof(float) + sizeof(uint8_t)))};
    if (!part.earliest) {
        return shoal_fail(asked->self, "out of memory");
    }
    part.starts = (uint8_t *)(part.earliest + BAND * cells);
    shoal_status status =
        spool_open(asked, band_sheet(chunks < BAND ? chunks : BAND, 0), cells, maps->model, &part.store);
    for (; status == SHOAL_OK && part.first < chunks && shoal_draft_check(maps->file->out.draft, NC_NOERR);
         part.first += BAND) {
        part.count = chunks - part.first < BAND ? chunks - part.first : BAND;
        status = write_band(&part);
    }
    spool_close(&part.store);
    free(part.earliest);
    for (int quantity = 0; quantity < QUANTITIES; quantity++) {
        for (int k = 0; k < maps->plane_count[quantity]; k++) {
            free(maps->planes[quantity][k].kept.bytes);
        }
    }
    return status;
}
