/* Finds the floods that a folder's results hold, and what a reader of their maps must be told. */
#include "command/lib/complete.h"
#include "command/lib/json_facts.h"
#include "command/lib/result_names.h"
#include "export.h"

enum { MOST_SCENES = 2 * MAP_MOST_LEVELS + 1 };

static const char *if_held(const shoal_result *file, const char *field)
{
    return field && (shoal_result_has(file, field) || shoal_result_levels(file, field)) ? field : NULL;
}

static void add_caveat(job *work, const char *sentence)
{
    work->caveats = shoal_instance_format(work->self, "%s. %s", work->caveats, sentence);
}

static void warn_with_caveat(job *work, const char *sentence)
{
    shoal_warn(work->self, NULL, "%s", sentence);
    add_caveat(work, sentence);
}

static void add_scenes(job *work, const shoal_result *file, scene kind)
{
    shoal_instance *self = work->self;
    kind.depth = if_held(file, kind.depth);
    kind.level = if_held(file, kind.level);
    kind.arrival = if_held(file, kind.arrival);
    int count = 0;
    const char *field = kind.depth ? kind.depth : kind.level;
    const picture *pictures = field ? pictures_of(self, file, field, &count) : NULL;
    for (int k = 0; k < count && work->scene_count < MOST_SCENES; k++) {
        scene *flood = work->scenes + work->scene_count++;
        *flood = kind;
        flood->index = k;
        flood->tag = shoal_instance_format(self, "%s%s", kind.tag, pictures[k].tag);
        flood->title = shoal_instance_format(self, "%s%s", kind.title, pictures[k].words);
    }
}

static void survey_ensemble(job *work, const shoal_result *file)
{
    static const scene kinds[] = {
        {"", "The ensemble's flood", "return_flood_depth", "return_level", .status = "return_level_status"},
        {"", "The ensemble's flood", "percentile_flood_depth", "percentile_level", .status = "percentile_level_status"},
        {"_worst", "The worst of all members", "worst_flood_depth", "worst_level", "earliest_arrival",
         .status = "worst_level_status"}};
    for (size_t k = 0; k < sizeof kinds / sizeof *kinds; k++) {
        add_scenes(work, file, kinds[k]);
    }
    const char *failures = shoal_result_attribute(file, NULL, "failures");
    if (failures) {
        shoal_warn(work->self, NULL, "%s; mend these, and run the ensemble again: %s", failures,
                   shoal_result_attribute(file, NULL, "failed_members"));
        add_caveat(work, failures);
    }
    const char *cut_short = shoal_result_attribute(file, NULL, "cut_short");
    if (cut_short) {
        warn_with_caveat(work, cut_short);
    }
}

/* A nest that follows its parent floods nothing. */
static void warn_of_idle_nests(job *work, const json_t *run)
{
    size_t index = 0;
    const json_t *nest = NULL;
    json_array_foreach(json_object_get(run, "nests"), index, nest)
    {
        if (number_in(nest, "until") < number_in(run, "time") && text_in(nest, "name")) {
            warn_with_caveat(work,
                             shoal_instance_format(work->self, "The nest %s has no flooding after %g s, its `until`",
                                                   text_in(nest, "name"), number_in(nest, "until")));
        }
    }
}

static void warn_of_whole_cells(job *work, const json_t *run)
{
    const char *fine = text_in(json_object_get(json_object_get(run, "case"), "settings"), "maxima.fine");
    if (fine && strcmp(fine, "false") == 0) {
        warn_with_caveat(work,
                         "With maxima.fine = false, depths are means over subgrid's cells, and flooding is missed "
                         "in every cell that started with some water");
    }
}

static void survey_run(job *work, const shoal_result *file, const json_t *run)
{
    shoal_instance *self = work->self;
    const json_t *water = json_object_get(run, "water");
    const double film = json_number_value(json_object_get(water, "film_depth"));
    work->scenes[work->scene_count++] = (scene){.tag = "",
                                                .title = "The run's flood",
                                                .depth = if_held(file, "flood_depth"),
                                                .level = if_held(file, "eta_max"),
                                                .arrival = if_held(file, "arrival_time"),
                                                .film = film,
                                                .sea_level = json_number_value(json_object_get(water, "sea_level")),
                                                .root_has_wall = json_object_get(run, "longwave"),
                                                .shore_is_wall = number_in(water, "shore_is_wall") > 0,
                                                .complete_at = complete_time(file)};
    if (strcmp(text_in(run, "status"), "finished") != 0) {
        warn_with_caveat(work, "The run has not finished, so more water may come");
    }
    warn_of_idle_nests(work, run);
    warn_of_whole_cells(work, run);
    const char *span = shoal_result_attribute(file, NULL, "span");
    if (span) {
        warn_with_caveat(work, shoal_instance_format(self, "The maxima cover only the time from %s", span));
    }
    if (!isnan(complete_time(file))) {
        shoal_warn(self, NULL,
                   "the run had a focus, so these files have no data where its results are incomplete, though water "
                   "may come there; see complete_until.tif, or run without focus");
    }
}

static shoal_status survey_file(job *work, const shoal_result *file)
{
    shoal_instance *self = work->self;
    const shoal_result_layout *layout = shoal_result_describe(file);
    if (layout->dimensions == 1) {
        return shoal_refuse(self, NULL, "%s is 1D, and so no map; draw it with `shoal report`", layout->path);
    }
    if (!layout->crs) {
        shoal_warn(self, NULL,
                   "the run had no grid.crs, so a GIS will ask for these files' coordinate system, and there is no "
                   "GeoJSON or KMZ");
    }
    if (shoal_result_has(file, TRAVEL_TIME)) {
        return SHOAL_OK;
    }
    if (work->is_ensemble) {
        survey_ensemble(work, file);
        return SHOAL_OK;
    }
    const char *path = shoal_instance_format(self, "%s/run.json", work->results);
    json_t *run = json_read_file(path);
    const bool is_sound = text_in(run, "status");
    if (is_sound) {
        survey_run(work, file, run);
    }
    json_decref(run);
    return is_sound ? SHOAL_OK : shoal_refuse(self, NULL, "%s is not as a run writes it; run the case again", path);
}

shoal_status survey_results(job *work, const char *stem, bool *has_maps)
{
    shoal_instance *self = work->self;
    work->scenes = shoal_instance_allocate(self, MOST_SCENES, sizeof *work->scenes);
    for (const char **name = result_files(self, work->results, stem); *name && !*has_maps; name++) {
        shoal_result *file = NULL;
        shoal_status status =
            shoal_result_open(self, NULL, shoal_instance_format(self, "%s/%s", work->results, *name), &file);
        *has_maps = status == SHOAL_OK && shoal_result_describe(file)->dimensions > 0;
        if (*has_maps) {
            status = survey_file(work, file);
        }
        shoal_result_close(file);
        SHOAL_TRY(status);
    }
    return SHOAL_OK;
}
