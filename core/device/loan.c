/* Lends the host a few cells of planes that stay on the device. While the loan lasts, the planes pass for fetched. */
#include "device/device.h"

struct lent_part {
    tile *piece;
    shoal_window cells; /* from its cell (0, 0) */
    residence where;    /* before the cell_loan */
};

static shoal_window widened(const grid *mesh, shoal_window cells, int64_t by)
{
    const int64_t up = mesh->shown.dimensions == 2 ? by : 0;
    return (shoal_window){cells.i - by, cells.j - up, cells.nx + 2 * by, cells.ny + 2 * up};
}

/* A window's parts in this rank's tiles, which `margin` widens. */
static void add_window(cell_loan *lent, const grid *mesh, shoal_window window, int64_t margin)
{
    const shoal_window near = shoal_window_overlap(widened(mesh, window, margin), shoal_grid_cells(&mesh->shown));
    for (overlap part = {0}; window.nx > 0 && window.ny > 0 && next_overlap(mesh, near, &part);) {
        const shoal_tile *shown = &part.piece->shown;
        shoal_window cells = shoal_window_overlap(window, widened(mesh, shoal_tile_cells(shown), margin));
        cells.i -= shown->i;
        cells.j -= shown->j;
        if (tile_is_held(part.piece)) {
            ARENA_APPEND(&lent->memory, lent->parts, lent->count,
                         ((struct lent_part){part.piece, cells, part.piece->where}));
        }
    }
}

static void restore_residence(const cell_loan *lent)
{
    for (const struct lent_part *part = lent->parts; part < lent->parts + lent->count; part++) {
        residence *where = &part->piece->where;
        where->sent |= part->where.sent & lent->fields;
        where->stale |= part->where.stale & lent->fields;
        where->stale_ghosts |= part->where.stale_ghosts & lent->fields;
    }
}

static void end_loan(cell_loan *lent)
{
    arena_free(&lent->memory);
    *lent = (cell_loan){0};
}

static shoal_status begin_loan(shoal_model *model, uint64_t fields, bool fetches)
{
    cell_loan *lent = &model->device->lent;
    for (const struct lent_part *part = lent->parts; fetches && part < lent->parts + lent->count; part++) {
        for (int k = 0; k < model->domain.fields.count; k++) {
            const field *which = model->domain.fields.items[k];
            if (fields & field_bit(which)) {
                tile_fetch_part(part->piece, which, tile_with_last_edges(part->piece, which, part->cells));
            }
        }
    }
    for (const struct lent_part *part = lent->parts; part < lent->parts + lent->count; part++) {
        part->piece->where.stale &= ~fields;
        part->piece->where.stale_ghosts &= ~fields;
    }
    lent->fields = fields;
    SHOAL_TRY(parcel_post(model));
    return model->device->status;
}

shoal_status loan_borrow_rim(grid *nest)
{
    shoal_model *model = nest->model;
    const shoal_window all = shoal_nest_around(&nest->shown, SHOAL_NEST_MARGIN);
    const int64_t deep = SHOAL_NEST_MARGIN + 1;
    const shoal_window sides[] = {{all.i, all.j, deep, all.ny},
                                  {all.i + all.nx - deep, all.j, deep, all.ny},
                                  {all.i + deep, all.j, all.nx - 2 * deep, deep},
                                  {all.i + deep, all.j + all.ny - deep, all.nx - 2 * deep, deep}};
    uint64_t fields = 0;
    for (int side = 0; side < 2 * nest->shown.dimensions; side++) {
        add_window(&model->device->lent, grid_of(nest->shown.parent), sides[side], 0);
    }
    for (int k = 0; k < nest->fields->count; k++) {
        fields |= field_has_ghosts(nest->fields->items[k]) ? field_bit(nest->fields->items[k]) : 0;
    }
    const shoal_status status = begin_loan(model, fields, true);
    if (status != SHOAL_OK) {
        loan_return_rim(nest);
    }
    return status;
}

void loan_return_rim(grid *nest)
{
    restore_residence(&nest->model->device->lent);
    end_loan(&nest->model->device->lent);
}

/* Keeps the parts in the tiles that the call runs on, and lists each of those once. */
static tile_list choose_tiles(cell_loan *lent, const grid *mesh, const call *entry)
{
    bool *is_listed = arena_allocate(&lent->memory, (size_t)mesh->tiles.count, sizeof *is_listed);
    tile_list tiles = {0};
    int kept = 0;
    for (int k = 0; k < lent->count; k++) {
        tile *piece = lent->parts[k].piece;
        if (entry->keeps_rest ? !piece->awake : piece->stopped) {
            continue;
        }
        lent->parts[kept++] = lent->parts[k];
        if (!is_listed[tile_index(piece)]) {
            is_listed[tile_index(piece)] = true;
            ARENA_APPEND(&lent->memory, tiles.items, tiles.count, piece);
        }
    }
    lent->count = kept;
    return tiles;
}

static void send_back(const cell_loan *lent, field_list written)
{
    for (const struct lent_part *part = lent->parts; part < lent->parts + lent->count; part++) {
        for (int k = 0; k < written.count; k++) {
            if (part->piece->planes[written.items[k]->index]) {
                tile_send_part(part->piece, written.items[k], part->cells);
            }
        }
    }
}

shoal_status loan_run(pass *trip)
{
    shoal_model *model = trip->model;
    cell_loan *lent = &model->device->lent;
    const call *entry = trip->calls;
    const shoal_window *windows = NULL;
    const int count = entry->windows(entry->owner, trip->mesh->step, &windows);
    for (int k = 0; k < count; k++) {
        add_window(lent, trip->mesh, windows[k], entry->ghosts_only ? SHOAL_GHOSTS : 0);
    }
    trip->tiles = choose_tiles(lent, trip->mesh, entry);
    shoal_status status =
        begin_loan(model, device_mask_of(entry->reads) | device_mask_of(entry->writes), !entry->ghosts_only);
    status = status == SHOAL_OK ? model->device->host.run(trip) : status;
    restore_residence(lent);
    if (status == SHOAL_OK) {
        send_back(lent, entry->writes);
        status = parcel_post(model);
    }
    end_loan(lent);
    return status == SHOAL_OK ? model->device->status : status;
}
