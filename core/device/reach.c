/* Opens one grid's cells to the kernels of another. */
#include "device/device.h"

static bool launches(const shoal_instance *self)
{
    const plan *schedule = &self->model->stepper->schedule;
    bool found = false;
    for (const call *entry = schedule->calls; entry < schedule->calls + schedule->count; entry++) {
        found |= entry->owner == self && call_is_launched(entry);
    }
    return found;
}

static shoal_status place_declared(const shoal_instance *self, tile *piece, bool *fits)
{
    const plan *schedule = &self->model->stepper->schedule;
    for (const call *entry = schedule->calls; entry < schedule->calls + schedule->count; entry++) {
        if (entry->owner == self && entry->launch) {
            SHOAL_TRY(device_place_all(piece, entry->reads, false, 0, fits));
            SHOAL_TRY(device_place_all(piece, entry->writes, false, 0, fits));
        }
    }
    return SHOAL_OK;
}

shoal_status shoal_device_reach(shoal_instance *self, const shoal_grid *shown, shoal_window window,
                                shoal_other_grid *other, bool *done)
{
    const device *own = self->model->device;
    grid *mesh = grid_of(shown);
    bool fits = true;
    *done = own->target || (own->table && own->holds_state && !self->model->domain.remote && launches(self));
    if (!*done) {
        return SHOAL_OK;
    }
    for (overlap part = {0}; next_overlap(mesh, window, &part);) {
        SHOAL_TRY(place_declared(self, part.piece, &fits));
    }
    *other = (shoal_other_grid){mesh->mirror->table.place,
                                mesh->stride,
                                launch_absent_fields(mesh),
                                mesh->tile_nx,
                                mesh->tile_ny,
                                mesh->columns,
                                mesh->rows};
    return fits ? launch_aim(mesh, &(launch_target){0}) : heap_lacks(self->model);
}
