/* Finds the floods that a folder's results hold, and what a reader of their maps must be told. */
#include "command/lib/complete.h"
#include "command/lib/json_facts.h"
#include "command/lib/result_names.h"
#include "export.h"

enum { MOST_SCENES = 2 * MAP_MOST_LEVELS + 1 };

/* Without the fields that a file lacks. */
static scene as_held(scene flood, const shoal_result *file)
{
    const grid_maps grid = {.cells = file};
    flood.depth = grid_holder(&grid, flood.depth) ? flood.depth : NULL;
    flood.level = grid_holder(&grid, flood.level) ? flood.level : NULL;
    flood.arrival = grid_holder(&grid, flood.arrival) ? flood.arrival : NULL;
    return flood;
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
    for (ensemble_scene kind = 0; kind < ENSEMBLE_SCENES; kind++) {
        add_scenes(work, file, as_held(scene_of_ensemble(kind), file));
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

static void survey_run(job *work, const shoal_result *file, const json_t *run)
{
    shoal_instance *self = work->self;
    work->scenes[work->scene_count++] = as_held(scene_of_run(run), file);
    if (strcmp(text_in(run, "status"), "finished") != 0) {
        warn_with_caveat(work, "The run has not finished, so more water may come");
    }
    for (const char **caveat = flood_caveats(self, run); *caveat; caveat++) {
        warn_with_caveat(work, *caveat);
    }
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
