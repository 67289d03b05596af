/* Runs calls on the device: on all their tiles at once or, if those do not fit, in batches. */
#include "device/device.h"

shoal_status device_place_all(tile *piece, field_list fields, bool writes, size_t headroom, bool *fits)
{
    for (int k = 0; k < fields.count && *fits; k++) {
        if (fields.items[k]->shown.kind != SHOAL_DERIVED) {
            SHOAL_TRY(device_place(piece, fields.items[k], writes && !grid_lacks(piece->grid, fields.items[k]),
                                   headroom, fits));
        }
    }
    return SHOAL_OK;
}

static shoal_status place_tile(tile *piece, const call *calls, int count, size_t headroom, bool *fits)
{
    for (const call *entry = calls; entry < calls + count; entry++) {
        if (!call_runs_on(entry, piece->grid)) {
            continue;
        }
        SHOAL_TRY(device_place_all(piece, entry->writes, true, headroom, fits));
        SHOAL_TRY(device_place_all(piece, entry->reads, false, headroom, fits));
        for (int k = 0; entry->neighbours && k < 9; k++) {
            if (piece->neighbours[k]) {
                SHOAL_TRY(device_place_all(piece->neighbours[k], entry->reads, false, headroom, fits));
                SHOAL_TRY(device_place_all(piece->neighbours[k], entry->writes, false, headroom, fits));
            }
        }
    }
    return SHOAL_OK;
}

uint64_t device_mask_of(field_list fields)
{
    uint64_t mask = 0;
    for (int k = 0; k < fields.count; k++) {
        mask |= fields.items[k]->shown.kind == SHOAL_DERIVED ? 0 : field_bit(fields.items[k]);
    }
    return mask;
}

/* The place of the tiles' indices. The same few lists come back step after step. */
static shoal_status list_tiles(grid *mesh, tile_list tiles, int64_t *place)
{
    grid_mirror *mirror = mesh->mirror;
    for (const shoal_array *list = mirror->lists; list < mirror->lists + KEPT_LISTS; list++) {
        int same = 0;
        while (same < tiles.count && ((const int32_t *)list->host)[same] == tile_index(tiles.items[same])) {
            same++;
        }
        if (same == tiles.count) {
            *place = list->place;
            return SHOAL_OK;
        }
    }
    shoal_array fresh = mirror->lists[mirror->oldest_list];
    mirror->oldest_list = (mirror->oldest_list + 1) % KEPT_LISTS;
    for (int k = 0; k < tiles.count; k++) {
        ((int32_t *)fresh.host)[k] = tile_index(tiles.items[k]);
    }
    fresh.size = (size_t)tiles.count * sizeof(int32_t);
    *place = fresh.place;
    return shoal_device_send(&mesh->model->handle, &fresh);
}

/* The host never needs a term once it has been added. */
static void note_writes(const call *entry, uint64_t written, tile *piece)
{
    const uint64_t spent = entry->per_tile == terms_add ? device_mask_of(entry->reads) : 0;
    piece->where.stale_ghosts = (piece->where.stale_ghosts | written) & ~spent;
    piece->where.stale = (piece->where.stale | (entry->ghosts_only ? 0 : written)) & ~spent;
    piece->where.peeks = 0;
    for (int k = 0; k < entry->writes.count && !entry->ghosts_only; k++) {
        if (written & field_bit(entry->writes.items[k])) {
            piece->versions[entry->writes.items[k]->index] = piece->grid->changes;
        }
    }
}

static shoal_status run_batch(shoal_model *model, grid *mesh, const call *calls, int count, tile_list tiles)
{
    const shoal_tile largest = launch_largest_tile(mesh);
    launch_target target;
    SHOAL_TRY(launch_aim(mesh, &target));
    SHOAL_TRY(list_tiles(mesh, tiles, &target.dispatch.list));
    target.tiles = tiles.count;
    for (const call *entry = calls; entry < calls + count; entry++) {
        if (!call_runs_on(entry, mesh)) {
            continue;
        }
        shoal_instance *owner = call_owner(model, entry);
        const stopwatch watch = stopwatch_start(model);
        target.entry = entry;
        target.dispatch.writable = device_mask_of(entry->writes) & ~target.dispatch.absent;
        target.dispatch.readable = device_mask_of(entry->reads) | device_mask_of(entry->writes);
        model->device->target = &target;
        const shoal_status status = entry->launch(owner, &largest, mesh->step);
        model->device->target = NULL;
        stopwatch_charge(watch, owner);
        SHOAL_TRY(instance_checked(owner, entry->symbol, status));
        for (int k = 0; k < tiles.count; k++) {
            note_writes(entry, target.dispatch.writable, tiles.items[k]);
        }
    }
    mesh->mirror->has_news = true;
    return SHOAL_OK;
}

static shoal_status make_room(shoal_model *model, bool in_vain)
{
    device *own = model->device;
    if (in_vain || !own->may_evict) {
        return heap_lacks(model);
    }
    if (!own->has_evicted) {
        context_report(&model->ctx, SHOAL_WARNING, NULL,
                       "the fields do not fit the %.4g MB of %s, so they pass through it in batches, which is slower; "
                       "use fewer cells, or more ranks with a device each",
                       1e-6 * (double)own->shown->memory, own->shown->name);
    }
    own->has_evicted = true;
    return device_evict(model);
}

shoal_status device_pass(shoal_model *model, grid *mesh, const call *calls, int count)
{
    const tile_list tiles = calls->keeps_rest ? mesh->awake : mesh->running;
    const size_t headroom = model->device->shown->memory / HEADROOM_PARTS;
    bool emptied = false;
    mesh->changes++;
    for (int first = 0, stop = 0; first < tiles.count; first = stop) {
        bool fits = true;
        while (stop < tiles.count && fits) {
            SHOAL_TRY(place_tile(tiles.items[stop], calls, count, emptied && stop == first ? 0 : headroom, &fits));
            stop += fits;
        }
        if (stop > first && (fits || model->device->may_evict)) {
            SHOAL_TRY(run_batch(model, mesh, calls, count, (tile_list){tiles.items + first, stop - first}));
        }
        SHOAL_TRY(fits ? SHOAL_OK : make_room(model, emptied && stop == first));
        emptied = true;
    }
    return SHOAL_OK;
}

shoal_status device_prefetch(shoal_model *model, grid *mesh, const call *entry)
{
    const tile_list tiles = entry->keeps_rest ? mesh->awake : mesh->running;
    for (int round = 0; round < 2; round++) {
        for (int k = 0; k < tiles.count * entry->reads.count; k++) {
            tile *piece = tiles.items[k / entry->reads.count];
            const field *which = entry->reads.items[k % entry->reads.count];
            if (piece->where.stale_ghosts & field_bit(which) && round == 0) {
                SHOAL_TRY(device_begin_fetch(piece, which));
            } else if (round == 1) {
                device_end_fetch(piece, which);
            }
        }
        SHOAL_TRY(round == 0 ? device_wait(model) : SHOAL_OK);
    }
    return SHOAL_OK;
}
