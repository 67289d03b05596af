/* Moves planes between the host and the device, and knows which has each. */
#include "device/device.h"

enum { MOST_PEEKS = 32 }; /* at parts of a tile, before it is fetched whole */

static int64_t *table_row(const tile *piece)
{
    return (int64_t *)piece->grid->mirror->table.host + (ptrdiff_t)tile_index(piece) * (1 + piece->grid->fields->count);
}

void device_set_entry(const tile *piece, int column, int64_t value)
{
    grid_mirror *mirror = piece->grid->mirror;
    const int index = tile_index(piece);
    if (table_row(piece)[column] != value) {
        table_row(piece)[column] = value;
        mirror->changed_from = mirror->changed_stop && mirror->changed_from < index ? mirror->changed_from : index;
        mirror->changed_stop = mirror->changed_stop > index ? mirror->changed_stop : index + 1;
    }
}

int64_t device_plane_start(const tile *piece, const field *which)
{
    return table_row(piece)[1 + which->index] - grid_first_byte(piece->grid, which);
}

static shoal_status copy_plane(const tile *piece, const field *which, bool to_device)
{
    return device_copy(piece->grid->model, device_plane_start(piece, which),
                       (char *)tile_plane(piece, which) - grid_first_byte(piece->grid, which),
                       grid_plane_bytes(piece->grid, which), to_device);
}

/* Tiles that store nothing share one plane, as on the host. */
shoal_status device_place(tile *piece, const field *which, bool writes, size_t headroom, bool *fits)
{
    grid *mesh = piece->grid;
    residence *where = &piece->where;
    const uint64_t bit = field_bit(which);
    const bool has_own = where->owned & bit;
    if (where->sent & bit && (has_own || !writes)) {
        return SHOAL_OK;
    }
    SHOAL_TRY(writes && !which->target ? tile_store(piece, which) : SHOAL_OK);
    const bool rests = !has_own && !writes && !piece->planes[which->index];
    int64_t place = has_own ? device_plane_start(piece, which) : rests ? mesh->mirror->rests[which->index] : 0;
    const bool is_there = place && rests;
    SHOAL_TRY(place ? SHOAL_OK : heap_take(mesh->model, grid_plane_bytes(mesh, which), headroom, &place));
    if (!place) {
        *fits = false;
        return SHOAL_OK;
    }
    mesh->mirror->rests[which->index] = rests ? place : mesh->mirror->rests[which->index];
    device_set_entry(piece, 1 + which->index, place + grid_first_byte(mesh, which));
    where->owned |= rests ? 0 : bit;
    where->sent |= bit;
    mesh->model->device->is_sending |= !is_there && !(writes && which->target);
    return is_there || (writes && which->target) ? SHOAL_OK : copy_plane(piece, which, true);
}

static void tile_leave_device(tile *piece, const field *which)
{
    device *own = piece->grid->model->device;
    pthread_mutex_lock(&own->lock);
    if (piece->where.owned & field_bit(which)) {
        heap_give(piece->grid->model, device_plane_start(piece, which), grid_plane_bytes(piece->grid, which));
    }
    residence_clear(&piece->where.owned, which);
    residence_clear(&piece->where.sent, which);
    residence_clear(&piece->where.stale, which);
    residence_clear(&piece->where.stale_ghosts, which);
    pthread_mutex_unlock(&own->lock);
}

/* After a failed download the caller goes on with old values, so it must write nothing. */
static void conclude(shoal_model *model, shoal_status status)
{
    model->device->status = status == SHOAL_OK ? model->device->status : status;
    pthread_mutex_unlock(&model->device->lock);
}

shoal_status device_begin_fetch(tile *piece, const field *which)
{
    SHOAL_TRY(tile_store(piece, which));
    return copy_plane(piece, which, false);
}

void device_end_fetch(tile *piece, const field *which)
{
    residence_clear(&piece->where.stale, which);
    residence_clear(&piece->where.stale_ghosts, which);
    piece->where.peeks = 0;
}

static shoal_status copy_part(const tile *piece, const field *which, shoal_window part, bool to_device)
{
    const ptrdiff_t size = (ptrdiff_t)which->shown.element_size;
    for (int level = 0; level < which->shown.levels; level++) {
        const ptrdiff_t first = size * tile_offset(piece, level, part.i, part.j);
        const shoal_transfer rows = {table_row(piece)[1 + which->index] + first, piece->planes[which->index] + first,
                                     (size_t)(size * part.nx), (size_t)part.ny, (size_t)(size * piece->shown.stride)};
        SHOAL_TRY(parcel_add(piece->grid->model, rows, to_device));
    }
    return SHOAL_OK;
}

/* A proxy stands for a tile of which only a part is wanted. */
static void tile_fetch_now(tile *piece, const field *which)
{
    shoal_model *model = piece->grid->model;
    tile *whole = piece->proxy.at ? piece->proxy.at : piece;
    shoal_status status = SHOAL_OK;
    pthread_mutex_lock(&model->device->lock);
    if (whole->where.stale_ghosts & field_bit(which)) {
        const bool peeks = piece != whole && which->shown.levels == 1 && ++whole->where.peeks <= MOST_PEEKS;
        status = peeks ? copy_part(whole, which, piece->proxy.part, false) : device_begin_fetch(whole, which);
        status = status == SHOAL_OK ? device_wait(model) : status;
        if (!peeks) {
            device_end_fetch(whole, which);
        }
    }
    if (piece != whole) {
        device_end_fetch(piece, which);
    }
    conclude(model, status);
}

const device_planes DEVICE_PLANES = {tile_fetch_now, tile_leave_device};

void tile_fetch_part(const tile *piece, const field *which, shoal_window part)
{
    if (piece->where.stale & field_bit(which)) {
        pthread_mutex_lock(&piece->grid->model->device->lock);
        conclude(piece->grid->model, copy_part(piece, which, part, false));
    }
}

void tile_send_part(tile *piece, const field *which, shoal_window part)
{
    if (piece->where.owned & piece->where.sent & field_bit(which)) {
        pthread_mutex_lock(&piece->grid->model->device->lock);
        conclude(piece->grid->model, copy_part(piece, which, part, true));
    } else {
        residence_clear(&piece->where.sent, which);
    }
}

shoal_status device_evict(shoal_model *model)
{
    for (int g = 0; g < model->domain.grids.count; g++) {
        const tile_list tiles = model->domain.grids.items[g]->tiles;
        for (int k = 0; k < tiles.count * model->domain.fields.count; k++) {
            tile_fetch(tiles.items[k / model->domain.fields.count],
                       model->domain.fields.items[k % model->domain.fields.count], true);
            tile_leave_device(tiles.items[k / model->domain.fields.count],
                              model->domain.fields.items[k % model->domain.fields.count]);
        }
    }
    return model->device->status;
}
