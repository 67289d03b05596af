#include "survey.h"

#include "command/lib/complete.h"

typedef struct {
    box edges;
    double spacing;
} footprint;

typedef struct {
    survey *found;
    footprint *prints; /* of all grids, each after its parent */
    int count, surveyed;
} surveyor;

static void mark_stations(const report *grid)
{
    const json_t *stations = json_object_get(grid->run, "stations");
    for (size_t k = 0; k < json_array_size(stations); k++) {
        json_t *station = json_array_get(stations, k);
        if (text_in(station, "grid") && strcmp(text_in(station, "grid"), grid->nest ? grid->nest : "root") == 0) {
            json_object_set_new(station, "is_coarse", json_boolean(is_coarse(grid)));
        }
    }
}

static shoal_status note_grid(const report *grid, void *context)
{
    surveyor *work = context;
    const shoal_result_layout *layout = shoal_result_describe(grid->maxima);
    if (grid->maxima) {
        const box edges = {layout->x.origin, shoal_axis_end(layout->x), layout->y.origin, shoal_axis_end(layout->y)};
        work->prints[work->count++] = (footprint){edges, layout->x.spacing};
    }
    if (grid->maxima || grid->frames) {
        mark_stations(grid);
    }
    return SHOAL_OK;
}

/* `areas` gets those of the places, and may be NULL. */
static shoal_status measure(const report *grid, const char *field, cutout part, reduction keep, extreme *found,
                            double areas[PLACE_COVERED + 1])
{
    const shoal_result *file = grid_finest(part.grid);
    const shoal_result_layout *layout = shoal_result_describe(file);
    thumbnail whole = {0};
    *found = (extreme){.value = NAN};
    if (!grid_holder(part.grid, field)) {
        return SHOAL_OK;
    }
    part.cells = (shoal_window){0, 0, layout->x.cells, layout->y.cells};
    part.across = layout->x.cells;
    part.up = layout->y.cells;
    part.flood = &grid->flood;
    part.floods = report_hills(grid, field);
    const shoal_status status = thumbnail_read(grid->self, file, field, 0, part, keep, &whole);
    if (status == SHOAL_OK) {
        *found = (extreme){*whole.values,
                           shoal_axis_centre(layout->x, whole.kept_i),
                           shoal_axis_centre(layout->y, whole.kept_j),
                           cell_metres(is_coarse(grid) ? grid->maxima : grid_holder(part.grid, field)),
                           is_coarse(grid),
                           grid->nest};
    }
    if (areas) {
        memcpy(areas, whole.areas, sizeof whole.areas);
    }
    free(whole.values);
    return status;
}

static void keep_beyond(extreme *kept, extreme other, reduction keep)
{
    if (isnan(kept->value) || (keep == KEEP_LEAST ? other.value < kept->value : other.value > kept->value)) {
        *kept = other;
    }
}

/* Those of a cell that started partly wet are the sea's, so they are taken on cells. Rain wets all land at once, so
 * that then has no time of arrival. */
static shoal_status survey_times(const report *grid, const grid_maps *cells, flooding *here, survey *found)
{
    const cutout land = {.grid = cells, .only_flooded = true};
    if (grid->flood.film == 0) {
        SHOAL_TRY(measure(grid, grid->flood.arrival, land, KEEP_LEAST, &here->arrival, NULL));
    }
    extreme peak;
    SHOAL_TRY(measure(grid, "time_of_max", land, KEEP_GREATEST, &peak, NULL));
    keep_beyond(&found->last_peak, peak, KEEP_GREATEST);
    keep_beyond(&found->all.arrival, here->arrival, KEEP_LEAST);
    return SHOAL_OK;
}

static shoal_status survey_floods(const report *grid, const grid_maps *pixels, const grid_maps *cells, survey *found)
{
    flooding here = {.arrival.value = NAN};
    double areas[PLACE_COVERED + 1] = {0};
    if (!grid_holder(pixels, grid->flood.depth)) {
        return SHOAL_OK;
    }
    SHOAL_TRY(measure(grid, grid->flood.depth, (cutout){.grid = pixels, .only_flooded = true}, KEEP_GREATEST,
                      &here.depth, areas));
    here.area = areas[PLACE_FLOODED];
    found->finest = fmin(found->finest, here.depth.cell);
    if (is_coarse(grid)) {
        found->has_coarse_land |= areas[PLACE_DRY] + areas[PLACE_UNKNOWN] + here.area > 0;
        found->coarse_cell = fmin(found->coarse_cell, here.area > 0 ? here.depth.cell : NAN);
        return SHOAL_OK;
    }
    found->has_floods = true;
    found->dry_area += areas[PLACE_DRY];
    found->unknown_area += areas[PLACE_UNKNOWN];
    if (here.area > 0) {
        SHOAL_TRY(survey_times(grid, cells, &here, found));
        found->grids[found->flooded_grids++] = here;
        found->all.area += here.area;
        keep_beyond(&found->all.depth, here.depth, KEEP_GREATEST);
    }
    return SHOAL_OK;
}

/* Of grids with equal cells, the later counts. */
static grid_maps under_finer(const report *grid, const surveyor *work, const shoal_result *pixels)
{
    shoal_window *covered = shoal_instance_allocate(grid->self, MOST_COVERS * (size_t)work->count, sizeof *covered);
    grid_maps files = {grid->maxima, pixels, covered, 0};
    const shoal_result_layout *layout = shoal_result_describe(grid_finest(&files));
    for (int k = 0; k < work->count; k++) {
        if (work->prints[k].spacing < (k > work->surveyed ? 1.01 : 0.99) * work->prints[work->surveyed].spacing) {
            files.covered_count += grid_cover((shoal_lattice){layout->x, layout->y, layout->dimensions},
                                              layout->spherical, work->prints[k].edges, covered + files.covered_count);
        }
    }
    return files;
}

static shoal_status survey_grid(const report *grid, void *context)
{
    surveyor *work = context;
    survey *found = work->found;
    if (!grid->maxima) {
        return SHOAL_OK;
    }
    const grid_maps pixels = under_finer(grid, work, grid->fine);
    const grid_maps cells = under_finer(grid, work, NULL);
    work->surveyed++;
    found->has_maxima = true;
    found->has_levels |= grid_holder(&pixels, grid->flood.level) != NULL;
    found->has_speeds |= shoal_result_has(grid->maxima, "speed_max");
    found->spherical = shoal_result_describe(grid->maxima)->spherical;
    found->is_line = shoal_result_describe(grid->maxima)->dimensions == 1;
    found->has_pixels |= grid->fine != NULL;
    extreme here;
    double areas[PLACE_COVERED + 1] = {0};
    SHOAL_TRY(measure(grid, grid->flood.level, (cutout){.grid = &pixels}, KEEP_GREATEST, &here, areas));
    keep_beyond(&found->height, here, KEEP_GREATEST);
    found->is_incomplete |= grid->is_ensemble ? areas[PLACE_UNKNOWN] > 0 : !isnan(complete_time(grid->maxima));
    SHOAL_TRY(measure(grid, "speed_max", (cutout){.grid = &pixels}, KEEP_GREATEST, &here, NULL));
    keep_beyond(&found->speed, here, KEEP_GREATEST);
    return survey_floods(grid, &pixels, &cells, found);
}

shoal_status survey_take(const report *sheet, survey *found)
{
    const size_t grids = json_array_size(json_object_get(sheet->run, "nests")) + 1;
    const extreme none = {.value = NAN};
    *found = (survey){.finest = NAN,
                      .coarse_cell = NAN,
                      .height = none,
                      .speed = none,
                      .last_peak = none,
                      .all = {0, none, none},
                      .grids = shoal_instance_allocate(sheet->self, grids, sizeof(flooding))};
    surveyor work = {found, shoal_instance_allocate(sheet->self, grids, sizeof(footprint)), 0, 0};
    SHOAL_TRY(report_each_grid(sheet, grids, note_grid, &work));
    return report_each_grid(sheet, grids, survey_grid, &work);
}
