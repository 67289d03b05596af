/* Views fields where they are, on the device. */
#include "device/device.h"
#include "device/given.h"

static bool can_show(const shoal_instance *self, const field *which)
{
    const device *own = self->model->device;
    return own->table && own->holds_state && !own->has_evicted && !own->is_looking_back && !which->window_view &&
           (which->view ? which->launch_view && !device_is_unfit(which->owner)
                        : which->shown.location == SHOAL_CENTRES) &&
           !self->model->domain.marker && !device_is_declined(self);
}

/* A view there may read its own field, and those that have ghosts. */
static bool may_be_read(const field *which, const field *viewed)
{
    return field_has_ghosts(which) || (which == viewed && which->shown.kind != SHOAL_DERIVED);
}

static shoal_status place_for_view(tile *piece, const field *viewed, bool *done)
{
    const field_list *fields = piece->grid->fields;
    *done &= tile_is_held(piece);
    for (int k = 0; k < fields->count && *done; k++) {
        SHOAL_TRY(may_be_read(fields->items[k], viewed) ? device_place(piece, fields->items[k], false, 0, done)
                                                        : SHOAL_OK);
    }
    return SHOAL_OK;
}

static shoal_status launch_view(grid *mesh, const field *which, int level, launch_target *target)
{
    shoal_model *model = mesh->model;
    const shoal_tile largest = launch_largest_tile(mesh);
    const field_given given = {.field = &which->shown, .level = level};
    for (int k = 0; k < mesh->fields->count; k++) {
        target->dispatch.readable |= may_be_read(mesh->fields->items[k], which) ? field_bit(mesh->fields->items[k]) : 0;
    }
    target->tiles = 1;
    model->device->target = target;
    const shoal_status status = which->view ? which->launch_view(which->owner, &largest, mesh->step)
                                            : SHOAL_LAUNCH_CELLS(&model->handle, view_field, given);
    model->device->target = NULL;
    return status;
}

shoal_status shoal_device_sample(shoal_instance *self, const shoal_grid *shown, const shoal_field *viewed,
                                 shoal_array *cells, shoal_array *values, int64_t first, bool *done)
{
    grid *mesh = grid_of(shown);
    const int64_t *pairs = cells->host;
    const int count = (int)(cells->size / (2 * sizeof *pairs));
    *done = count > 0 && can_show(self, field_of(viewed));
    for (int k = 0; k < count && *done; k++, pairs += 2) {
        SHOAL_TRY(place_for_view(grid_tile_at(mesh, pairs[0], pairs[1]), field_of(viewed), done));
    }
    if (!*done) {
        return SHOAL_OK;
    }
    launch_target target;
    SHOAL_TRY(cells->place ? SHOAL_OK : shoal_device_send(self, cells));
    SHOAL_TRY(heap_place(self->model, values));
    SHOAL_TRY(launch_aim(mesh, &target));
    target.columns = count;
    target.rows = 1;
    target.dispatch.cells = cells->place;
    target.dispatch.values = values->place + first * (int64_t)sizeof(double);
    return launch_view(mesh, field_of(viewed), 0, &target);
}

shoal_status shoal_device_launch_once(shoal_instance *self, const shoal_grid *shown, const shoal_launch *launch)
{
    device *own = self->model->device;
    if (!own->table || !grid_of(shown)->mirror) {
        return shoal_fail(self, "launches %s with no device in use; do so only after a sample that was done",
                          launch->kernel);
    }
    const launch_target *outer = own->target;
    launch_target target;
    if (outer) {
        target = *outer;
    } else {
        SHOAL_TRY(launch_aim(grid_of(shown), &target));
    }
    target.tiles = 1;
    own->target = &target;
    const shoal_status status = shoal_device_launch(self, launch, 1, 0);
    own->target = outer;
    return status;
}

static shoal_status reduce(shoal_instance *self, grid *mesh, const field *which, int level, shoal_window window,
                           const shoal_launch *launch, const shoal_array *results, bool *done)
{
    device *own = self->model->device;
    const size_t viewed = (size_t)(window.nx * window.ny) * sizeof(double);
    bool stale = false;
    for (overlap part = {0}; next_overlap(mesh, window, &part);) {
        stale |= part.piece->where.stale != 0;
    }
    *done = stale;
    for (overlap part = {0}; *done && next_overlap(mesh, window, &part);) {
        SHOAL_TRY(place_for_view(part.piece, which, done));
    }
    if (!*done) {
        return SHOAL_OK;
    }
    launch_target target;
    SHOAL_TRY(heap_scratch(self->model, viewed + results->size, 1, &(int){0}));
    SHOAL_TRY(launch_aim(mesh, &target));
    target.columns = (int)window.nx;
    target.rows = (int)window.ny;
    target.dispatch.window = window;
    target.dispatch.values = target.dispatch.scratch = own->scratch.place;
    SHOAL_TRY(launch_view(mesh, which, level, &target));
    own->target = &target;
    const shoal_status status = shoal_device_launch(self, launch, 1, 0);
    own->target = NULL;
    SHOAL_TRY(status);
    return shoal_device_fetch(self, &(shoal_array){results->host, results->size, own->scratch.place + (int64_t)viewed});
}

shoal_status shoal_device_reduce(shoal_instance *self, const shoal_grid *shown, const shoal_field *viewed, int level,
                                 shoal_window window, const shoal_launch *launch, double *results, bool *done)
{
    device *own = self->model->device;
    shoal_array room = {NULL, (size_t)launch->columns * (size_t)launch->rows * sizeof *results, 0};
    room.host = results;
    *done = can_show(self, field_of(viewed));
    if (!*done) {
        return SHOAL_OK;
    }
    pthread_mutex_lock(&own->lock);
    const shoal_status status = reduce(self, grid_of(shown), field_of(viewed), level, window, launch, &room, done);
    pthread_mutex_unlock(&own->lock);
    return status;
}
