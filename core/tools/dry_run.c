#include "tools/dry_run.h"

#include "device/device.h"
#include "session/session.h"
#include "session/start.h"
#include "step/loop.h"

#include <math.h>
#include <string.h>

static const double DRY_RUN_SECONDS = 0.2;
enum { LEAST_STEPS = 3, TILES_A_THREAD = 16, CELLS_A_THREAD = 1 << 19, THREADS_A_DEVICE = 32 };
enum { DEVICE_WARMING_STEPS = 10 }; /* a nest may wait for 8, and a driver may compile at a kernel's first launch */

static shoal_status idle_once(shoal_instance *self, const shoal_step *step)
{
    (void)self;
    (void)step;
    return SHOAL_OK;
}

static shoal_status idle_tile(shoal_instance *self, const shoal_tile *shown, const shoal_step *step)
{
    (void)shown;
    return idle_once(self, step);
}

/* A writer is left out if it has a `start` hook, or works outside the tiles. So is forcing that is brief, which would
 * be counted for the whole run. */
shoal_status dry_run_prepare(shoal_model *model)
{
    for (int k = model->stepper->schedule.setup.stop; k < model->stepper->schedule.count; k++) {
        call *entry = &model->stepper->schedule.calls[k];
        const shoal_instance *owner = entry->owner;
        if (owner && ((strcmp(entry->group, "force") == 0 && !entry->lasts) ||
                      (owner->claims_files && (owner->hooks[HOOK_START] || entry->once || entry->serial)))) {
            entry->once = entry->once ? idle_once : NULL;
            entry->per_tile = entry->once ? NULL : idle_tile;
            entry->launch = NULL;
        }
    }
    for (int k = 0; k < model->plugins.created.count; k++) {
        shoal_instance *self = model->plugins.created.items[k];
        SHOAL_TRY(self->claims_files ? SHOAL_OK : instance_call(self, HOOK_START));
    }
    return start_steps(model, (call_range){0, 0});
}

/* Enough of the tiles that the run will wake to keep the threads, or the device, as busy as it will. */
static shoal_status keep_busy(const shoal_model *model, const grid *mesh)
{
    const int threads = model->device->table ? THREADS_A_DEVICE : model->workers.count;
    const double wanted = threads * fmax(TILES_A_THREAD, (double)CELLS_A_THREAD / mesh->tile_nx / mesh->tile_ny);
    for (int k = 0; k < mesh->tiles.count && mesh->awake.count < wanted; k++) {
        if (mesh->wakes[k] < model->stepper->end / 2) {
            SHOAL_TRY(shoal_grid_keep_awake(&mesh->shown, shoal_tile_cells(&mesh->tiles.items[k]->shown)));
        }
    }
    return SHOAL_OK;
}

static update_cost spent_so_far(const shoal_model *model)
{
    const shoal_device used = model->device->table ? *model->device->shown : (shoal_device){0};
    return (update_cost){shoal_clock_wall() - used.compile_seconds, (double)(used.bytes_sent + used.bytes_fetched),
                         used.transfer_seconds};
}

shoal_status dry_run_time(shoal_model *model, double longest, update_cost *cost)
{
    for (int g = 0; g < model->domain.grids.count; g++) {
        SHOAL_TRY(keep_busy(model, model->domain.grids.items[g]));
    }
    update_cost before = spent_so_far(model);
    int64_t updates = 0;
    model->stepper->wall.limit = INFINITY;
    const int warming = model->device->table ? DEVICE_WARMING_STEPS : 1;
    for (int step = 1; !model->stepper->step.last &&
                       (step < warming + LEAST_STEPS || spent_so_far(model).seconds - before.seconds < DRY_RUN_SECONDS);
         step++) {
        model->handle.landing = model->stepper->step.end + longest;
        SHOAL_TRY(model_step(model));
        if (step <= warming &&
            !model->stepper->step.last) { /* it touched memory, or ran a kernel, for the first time */
            SHOAL_TRY(model->device->table ? device_wait(model) : SHOAL_OK);
            before = spent_so_far(model);
            updates = model->stepper->cell_updates;
        }
    }
    SHOAL_TRY(model->device->table ? device_wait(model) : SHOAL_OK);
    const update_cost after = spent_so_far(model);
    const double count = fmax((double)(model->stepper->cell_updates - updates), 1);
    *cost = (update_cost){(after.seconds - before.seconds) / count, (after.bytes - before.bytes) / count,
                          (after.transfer_seconds - before.transfer_seconds) / count};
    return SHOAL_OK;
}
