/* The life of a model, as shoal/model.h offers it. */
#include "model.h"

#include "config/override.h"
#include "config/parse.h"
#include "plugin/loader.h"
#include "run/case.h"
#include "run/loop.h"
#include "run/setup.h"
#include "run/snapshot.h"
#include "run/start.h"
#include "run/summary.h"

#include <math.h>
#include <shoal/checkpoint.h>
#include <stdlib.h>
#include <string.h>

static const double SUMMARY_SECONDS = 5; /* between updates of run.json */

const char *shoal_version(void)
{
    return PACKAGE_VERSION;
}

shoal_model *shoal_model_new(const shoal_host *host)
{
    arena memory = {0};
    shoal_model *model = arena_allocate(&memory, 1, sizeof *model);
    model->ctx.memory = memory;
    if (host) {
        memcpy(&model->ctx.host, host, host->size < sizeof *host ? host->size : sizeof *host);
    }
    model->known.ctx = &model->ctx;
    model->known.known_units = &model->known_units;
    model->handle = (shoal_instance){.model = model, .name = "shoal"};
    model->folder.lock = -1;
    model->summary = json_object();
    model->born = shoal_clock_wall();
    return model;
}

shoal_status shoal_model_add_components(shoal_model *model, const char *folder)
{
    return registry_add_folder(&model->known, folder);
}

static shoal_status add_layer(shoal_model *model, const shoal_value *layer)
{
    SHOAL_TRY(case_begin(model));
    value_merge(&model->ctx.memory, model->typed, layer);
    case_note_listed(model);
    return SHOAL_OK;
}

shoal_status shoal_model_add_file(shoal_model *model, const char *path)
{
    shoal_value *layer = NULL;
    SHOAL_TRY(parse_file(&model->ctx, path, &layer));
    return add_layer(model, layer);
}

shoal_status shoal_model_add_text(shoal_model *model, const char *name, const char *text)
{
    shoal_value *layer = NULL;
    SHOAL_TRY(
        parse_text(&model->ctx, (value_origin){arena_format(&model->ctx.memory, "%s", name), NULL, 1}, text, &layer));
    return add_layer(model, layer);
}

shoal_status shoal_model_set(shoal_model *model, const char *assignment)
{
    SHOAL_TRY(case_begin(model));
    SHOAL_TRY(override_set(&model->ctx, model->typed, assignment));
    case_note_listed(model);
    return SHOAL_OK;
}

/* A group that is unset takes its default members again. */
shoal_status shoal_model_unset(shoal_model *model, const char *key)
{
    shoal_value *defaults = NULL;
    SHOAL_TRY(case_begin(model));
    SHOAL_TRY(override_unset(&model->ctx, model->typed, key));
    SHOAL_TRY(registry_read_core_file(&model->known, "defaults", &defaults));
    value_merge(&model->ctx.memory, defaults, model->typed);
    model->typed = defaults;
    return SHOAL_OK;
}

void shoal_model_set_threads(shoal_model *model, int threads)
{
    model->threads = threads;
}

void shoal_model_lend(shoal_model *model, const char *service, const void *table)
{
    arena *memory = &model->ctx.memory;
    ARENA_APPEND(memory, model->loans.items, model->loans.count, ((loan){arena_format(memory, "%s", service), table}));
}

/* `scout` is a model of nothing but the component that can read checkpoints. */
static shoal_status peek(shoal_model *scout, const char *folder, char **snapshot)
{
    SHOAL_TRY(folder_name(scout, folder));
    SHOAL_TRY(case_resolve_service(scout, "checkpoint"));
    SHOAL_TRY(instances_create(scout));
    const shoal_service store = shoal_service_find(&scout->handle, "checkpoint");
    return ((const shoal_checkpoint_service *)store.table)->peek(store.provider, snapshot);
}

shoal_status shoal_model_add_checkpoint(shoal_model *model, const char *folder)
{
    arena *memory = &model->ctx.memory;
    shoal_model *scout = shoal_model_new(&model->ctx.host);
    char *snapshot = NULL;
    for (int k = 0; k < model->known.count; k++) {
        component *copy = arena_allocate(&scout->ctx.memory, 1, sizeof *copy);
        *copy = (component){.name = model->known.items[k]->name, .folder = model->known.items[k]->folder};
        ARENA_APPEND(&scout->ctx.memory, scout->known.items, scout->known.count, copy);
    }
    const shoal_status status = peek(scout, folder, &snapshot);
    const char *settings = snapshot ? snapshot_case(memory, snapshot) : NULL;
    free(snapshot);
    shoal_model_close(scout);
    SHOAL_TRY(status);
    if (!settings) {
        return REFUSE(&model->ctx, NULL,
                      "%s holds no checkpoint; name a run's output folder, or start the run with `shoal run`", folder);
    }
    model->from_checkpoint = true;
    return shoal_model_add_text(model, arena_format(memory, "%s/case.cfg", folder),
                                arena_format(memory, "\n%s", settings));
}

/* Ends the run if that is due, or if it has failed. */
static shoal_status conclude(shoal_model *model, shoal_status status)
{
    if (!model->progress.running) {
        return status;
    }
    if (status == SHOAL_OK && model->step.last) {
        status = instances_call(model, HOOK_FINISH);
    }
    if (status == SHOAL_OK && (model->step.last || shoal_clock_wall() - model->summarised > SUMMARY_SECONDS)) {
        status = summary_write(model, model->step.final ? "finished" : model->step.last ? "stopped" : "running");
    }
    model->progress.running = status == SHOAL_OK && !model->step.last;
    if (status != SHOAL_OK) {
        summary_write(model, "failed");
        return status;
    }
    return model->step.last && !model->step.final ? SHOAL_STOPPED : SHOAL_OK;
}

shoal_status shoal_model_open(shoal_model *model, const char *folder, bool fresh)
{
    SHOAL_TRY(threads_configure(model));
    SHOAL_TRY(folder_name(model, folder));
    SHOAL_TRY(case_resolve(model));
    SHOAL_TRY(instances_create(model));
    SHOAL_TRY(plan_build(model));
    SHOAL_TRY(setup_tiles(model));
    return conclude(model, start_run(model, fresh));
}

shoal_status shoal_model_step(shoal_model *model)
{
    if (!model->progress.running) {
        return FAIL(&model->ctx, "no step is due; step only an open model, while it is running");
    }
    const double start = shoal_clock_wall();
    const int64_t updates = model->cell_updates;
    const shoal_status status = loop_step(model);
    model->progress.loop_seconds += shoal_clock_wall() - start;
    model->progress.cell_updates += model->cell_updates - updates;
    return conclude(model, status);
}

const shoal_progress *shoal_model_progress(shoal_model *model)
{
    model->progress.time = model->step.end;
    model->progress.end = model->end;
    model->progress.steps = model->step.index;
    return &model->progress;
}

double shoal_model_crossing_time(const shoal_model *model)
{
    return model->root.tiles.count ? grid_slowest_tile(&model->root)->limit : NAN;
}

shoal_instance *shoal_model_handle(shoal_model *model)
{
    return &model->handle;
}

void shoal_model_close(shoal_model *model)
{
    if (!model) {
        return;
    }
    instances_destroy(model);
    for (int k = 0; k < model->known.count; k++) {
        loader_close(model->known.items[k]);
    }
    units_free(&model->known_units);
    pool_free(&model->root.storage);
    folder_close(&model->folder);
    json_decref(model->identity);
    json_decref(model->snapshot);
    json_decref(model->summary);
    arena memory = model->ctx.memory;
    arena_free(&memory);
}
