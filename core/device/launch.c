/* Hands a component's kernels to the device. */
#include "device/device.h"
#include "device/given.h"

shoal_tile launch_largest_tile(const grid *mesh)
{
    const shoal_tile *last = &mesh->tiles.items[mesh->tiles.count - 1]->shown;
    return (shoal_tile){.grid = &mesh->shown,
                        .nx = last->nx > mesh->tile_nx ? last->nx : mesh->tile_nx,
                        .ny = last->ny > mesh->tile_ny ? last->ny : mesh->tile_ny,
                        .stride = mesh->stride,
                        .level_stride = mesh->level_stride};
}

static shoal_status send_table(grid *mesh)
{
    grid_mirror *mirror = mesh->mirror;
    device *own = mesh->model->device;
    for (int k = 0; k < mesh->tiles.count; k++) {
        const tile *piece = mesh->tiles.items[k];
        device_set_entry(piece, 0,
                         (tile_is_held(piece) && !piece->awake && !piece->stopped ? SHOAL_ROW_ASLEEP : 0) |
                             (piece->just_woken ? SHOAL_ROW_JUST_WOKEN : 0) |
                             (tile_is_held(piece) && piece->awake ? SHOAL_ROW_AWAKE : 0));
    }
    const size_t row = mirror->table.size / (size_t)mesh->tiles.count;
    const size_t first = row * (size_t)mirror->changed_from;
    if (mirror->changed_stop) {
        SHOAL_TRY(device_copy(mesh->model, mirror->table.place + (int64_t)first, (char *)mirror->table.host + first,
                              row * (size_t)mirror->changed_stop - first, true));
    }
    const bool waits = own->is_sending || mirror->changed_stop;
    mirror->changed_stop = 0;
    own->is_sending = false;
    return waits ? device_wait(mesh->model) : SHOAL_OK;
}

uint64_t launch_absent_fields(const grid *mesh)
{
    uint64_t absent = 0;
    for (int k = 0; k < mesh->fields->count; k++) {
        absent |= grid_lacks(mesh, mesh->fields->items[k]) ? field_bit(mesh->fields->items[k]) : 0;
    }
    return absent;
}

shoal_status launch_aim(grid *mesh, launch_target *target)
{
    const shoal_tile largest = launch_largest_tile(mesh);
    *target = (launch_target){mesh->mirror->dispatch, NULL, 0, largest.nx, largest.ny};
    target->dispatch.step_index = mesh->step->index;
    target->dispatch.start = mesh->step->start;
    target->dispatch.dt = mesh->step->dt;
    target->dispatch.end = mesh->step->end;
    target->dispatch.absent = launch_absent_fields(mesh);
    return send_table(mesh);
}

/* The kernel is in the source of `author`, and its time is charged to `self`. */
static shoal_status launch_one(shoal_instance *self, const component *author, const shoal_launch *launch,
                               shoal_dispatch dispatch, int tiles)
{
    shoal_model *model = self->model;
    const device *own = model->device;
    const char *source = author ? shoal_value_text(author->manifest, "kernels") : "core/kernels.cl";
    if (!source) {
        return shoal_fail(self, "launches %s, but its manifest names no `kernels`; name their source there",
                          launch->kernel);
    }
    if (launch->size > SHOAL_MOST_GIVEN) {
        return shoal_fail(self, "gives %s %zu bytes, and the limit is %d; put the rest in a shoal_array",
                          launch->kernel, launch->size, SHOAL_MOST_GIVEN);
    }
    dispatch.item_columns = launch->columns > 0 ? launch->columns : own->target->columns;
    dispatch.item_rows = launch->rows > 0 ? launch->rows : own->target->rows;
    const shoal_kernel_call asked = {
        author ? author->folder : model->plugins.known.home, source, launch,        &dispatch, sizeof dispatch,
        (int64_t)dispatch.item_columns * dispatch.item_rows, tiles,  &self->seconds};
    const double compiling = own->shown->compile_seconds;
    const shoal_status status = own->table->launch(own->provider, &asked);
    own->provider->seconds += own->shown->compile_seconds - compiling;
    model->plugins.charged += own->shown->compile_seconds - compiling;
    return status;
}

static shoal_status check_turn(const shoal_instance *self)
{
    return self->model->device->target
               ? SHOAL_OK
               : shoal_fail(self, "launches a kernel out of turn; do so only in what the manifest names as a `launch`");
}

shoal_status launch_core_kernel(shoal_instance *self, const shoal_launch *launch)
{
    const launch_target *target = self->model->device->target;
    return launch_one(self, NULL, launch, target->dispatch, target->tiles);
}

shoal_status launch_ghost_fill(shoal_instance *self, const field *which, bool always, bool extend)
{
    SHOAL_TRY(check_turn(self));
    const launch_target *target = self->model->device->target;
    const ghosts_given given = {&which->shown, which->shown.levels, (int)which->shown.location - 1, always,
                                extend || field_extends_itself(which)};
    const int length = frame_length(target->dispatch.dimensions, target->columns, target->rows, SHOAL_GHOSTS);
    if (target->dispatch.absent & field_bit(which)) {
        return SHOAL_OK;
    }
    return launch_core_kernel(self, &(shoal_launch){"fill_ghosts", &given, sizeof given, length, FRAME_LAYERS, NULL});
}

shoal_status shoal_device_fill_ghosts(shoal_instance *self, const shoal_field *which)
{
    SHOAL_TRY(check_turn(self));
    const grid *mesh = self->model->domain.grids.items[self->model->device->target->dispatch.index];
    const bool is_stale = grid_lacks_ghosts(mesh, field_of(which));
    return launch_ghost_fill(self, field_of(which), is_stale, false);
}

shoal_status shoal_device_launch_jointly(shoal_instance *self, const shoal_instance *const *authors,
                                         const shoal_launch *launches, int count, size_t scratch)
{
    const device *own = self->model->device;
    SHOAL_TRY(check_turn(self));
    const int tiles = own->target->tiles;
    shoal_dispatch dispatch = own->target->dispatch;
    int shares = tiles;
    if (scratch) {
        scratch = (scratch + sizeof(double) - 1) / sizeof(double) * sizeof(double);
        SHOAL_TRY(heap_scratch(self->model, scratch, tiles, &shares));
        dispatch.scratch = own->scratch.place;
        dispatch.scratch_each = (int64_t)scratch;
    }
    for (int first = 0; first < tiles; first += shares, dispatch.list += shares * (int64_t)sizeof(int32_t)) {
        for (int k = 0; k < count; k++) {
            SHOAL_TRY(launch_one(self, (authors ? authors[k] : self)->type, &launches[k], dispatch,
                                 tiles - first < shares ? tiles - first : shares));
        }
    }
    return SHOAL_OK;
}

shoal_status shoal_device_launch(shoal_instance *self, const shoal_launch *launches, int count, size_t scratch)
{
    return shoal_device_launch_jointly(self, NULL, launches, count, scratch);
}
