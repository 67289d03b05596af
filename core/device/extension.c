/* What a device does at each stage of a run. Every model has this extension, since any block may ask for a device. */
#include "device/device.h"

#include <stdlib.h>

void shoal_model_set_device(shoal_model *model, const char *name)
{
    model->device->asked = name ? arena_format(&model->ctx.memory, "%s", name) : NULL;
}

static shoal_status introduce(shoal_model *model)
{
    device_introduce(model);
    return SHOAL_OK;
}

static shoal_status write_what_has_arrived(shoal_model *model)
{
    return device_run_postponed(model, false);
}

static shoal_status flush(shoal_model *model)
{
    return device_run_postponed(model, true);
}

static shoal_status collect_tallies(shoal_model *model)
{
    return device_collect_tallies(model, NULL);
}

static shoal_status summarise(shoal_model *model)
{
    if (model->device->table) {
        json_object_set_new(model->session->summary_draft, "device_use", device_summary(model));
    }
    return SHOAL_OK;
}

static shoal_status release(shoal_model *model)
{
    model->device->table = NULL;
    arena_free(&model->device->outgoing.memory);
    free(model->device->spare.items);
    model->device->spare.items = NULL;
    return SHOAL_OK;
}

const session_extension DEVICE_EXTENSION = {{
    [STAGE_LISTED] = device_resolve,
    [STAGE_TILED] = device_open,
    [STAGE_BEGUN] = introduce,
    [STAGE_RETURNING] = write_what_has_arrived,
    [STAGE_FLUSH] = flush,
    [STAGE_SAVING] = collect_tallies,
    [STAGE_SUMMARISING] = summarise,
    [STAGE_RELEASED] = release,
}};
