/* A tile sleeps while its evolving fields, and the cells that would fill its ghosts, are at rest.
 * A step would leave it exactly so. Tiles do not fall asleep again: no wave leaves exact rest behind.
 * A tile that has been stopped is not awake either, whatever its fields. */
#include "mesh/mesh.h"

static bool is_at_rest(const tile *piece, shoal_window part)
{
    const field_list *fields = piece->grid->fields;
    for (int k = 0; k < fields->count; k++) {
        if (field_evolves(fields->items[k]) && !tile_at_rest(piece, fields->items[k], part)) {
            return false;
        }
    }
    return true;
}

shoal_window tile_border(const tile *piece, int direction)
{
    const int di = direction % 3 - 1;
    const int dj = direction / 3 - 1;
    const int nx = di && piece->shown.nx > SHOAL_GHOSTS ? SHOAL_GHOSTS : piece->shown.nx;
    const int ny = dj && piece->shown.ny > SHOAL_GHOSTS ? SHOAL_GHOSTS : piece->shown.ny;
    return (shoal_window){di > 0 ? piece->shown.nx - nx : 0, dj > 0 ? piece->shown.ny - ny : 0, nx, ny};
}

void tile_check_border(tile *piece)
{
    for (int direction = 0; direction < 9; direction++) {
        const tile *neighbour = piece->neighbours[direction];
        if (neighbour && tile_is_held(neighbour) && !neighbour->awake && !neighbour->stopped &&
            !is_at_rest(piece, tile_border(piece, direction))) {
            piece->reached |= 1U << direction;
        }
    }
}

static void mark_awake(grid *mesh, tile *piece)
{
    if (!piece->awake && !piece->stopped) {
        piece->awake = true;
        piece->just_woken = true;
        mesh->awake.items[mesh->awake.count++] = piece;
    }
}

void tile_note_arrival(tile *piece)
{
    if (piece->mirrored && !piece->arrived) {
        piece->arrived = true;
        piece->grid->arrived.items[piece->grid->arrived.count++] = piece;
    }
}

static void wake_around(grid *mesh, tile *piece)
{
    for (int direction = 0; piece->reached; direction++, piece->reached >>= 1) {
        if (piece->reached & 1) {
            mark_awake(mesh, piece->neighbours[direction]);
        }
    }
}

static void drop_stopped(tile_list *list)
{
    int kept = 0;
    for (int k = 0; k < list->count; k++) {
        list->items[kept] = list->items[k];
        kept += !list->items[k]->stopped;
    }
    list->count = kept;
}

void grid_settle(grid *mesh, bool may_sleep)
{
    drop_stopped(&mesh->running);
    mesh->awake.count = 0;
    mesh->unsettled = false;
    for (int k = 0; k < mesh->tiles.count; k++) {
        tile *piece = mesh->tiles.items[k];
        piece->awake = false;
        if (!tile_is_held(piece)) {
            tile_note_arrival(piece);
        } else if (!may_sleep || piece->kept_awake || !is_at_rest(piece, tile_border(piece, TILE_CENTRE))) {
            mark_awake(mesh, piece);
        }
    }
    for (int k = 0; mesh->running.count < mesh->held.count && k < mesh->held.count; k++) {
        if (mesh->held.items[k]->stopped) { /* no step will look at its border */
            tile_check_border(mesh->held.items[k]);
            wake_around(mesh, mesh->held.items[k]);
        }
    }
}

/* A tile first wakes those that it has reached. Its scratch goes back to 0, as it is after a resume. */
shoal_status grid_stop(grid *mesh, shoal_window window)
{
    const int known = mesh->awake.count;
    for (overlap part = {0}; next_overlap(mesh, window, &part);) {
        if (tile_is_held(part.piece)) {
            wake_around(mesh, part.piece);
        }
        part.piece->stopped = mesh->domain->has_stopped = true;
        part.piece->awake = part.piece->just_woken = false;
        for (int k = 0; k < mesh->fields->count; k++) {
            if (mesh->fields->items[k]->shown.kind == SHOAL_SCRATCH) {
                tile_release_plane(part.piece, mesh->fields->items[k]);
            }
        }
    }
    for (int k = known; k < mesh->awake.count; k++) {
        SHOAL_TRY(tile_wake(mesh->awake.items[k]));
    }
    drop_stopped(&mesh->running);
    drop_stopped(&mesh->awake);
    return SHOAL_OK;
}

void grid_wake_reached(grid *mesh)
{
    for (; mesh->arrived.count > 0; mesh->arrived.count--) {
        tile *piece = mesh->arrived.items[mesh->arrived.count - 1];
        piece->arrived = false;
        piece->reached = 0;
        tile_check_border(piece);
        wake_around(mesh, piece);
    }
    for (int k = 0; k < mesh->awake.count; k++) {
        wake_around(mesh, mesh->awake.items[k]);
    }
}

int64_t grid_cells_awake(const grid *mesh)
{
    int64_t cells = 0;
    for (int k = 0; k < mesh->awake.count; k++) {
        cells += tile_cell_count(mesh->awake.items[k]);
    }
    return cells;
}

shoal_status tile_wake(tile *piece)
{
    const field_list *fields = piece->grid->fields;
    for (int k = 0; k < fields->count; k++) {
        if (field_has_ghosts(fields->items[k]) && !fields->items[k]->shown.sparse) {
            SHOAL_TRY(tile_store(piece, fields->items[k]));
        }
    }
    return SHOAL_OK;
}

shoal_status shoal_grid_keep_awake(const shoal_grid *shown, shoal_window window)
{
    for (overlap part = {0}; next_overlap(grid_of(shown), window, &part);) {
        if (part.piece->stopped) {
            continue;
        }
        if (tile_is_held(part.piece)) {
            part.piece->kept_awake = true;
            mark_awake(grid_of(shown), part.piece);
        }
        SHOAL_TRY(tile_is_held(part.piece) ? tile_wake(part.piece)
                                           : part.piece->grid->domain->remote->keep_awake(&part));
    }
    return SHOAL_OK;
}

bool shoal_grid_at_rest(const shoal_grid *shown, shoal_window window)
{
    for (overlap part = {0}; next_overlap(grid_of(shown), window, &part);) {
        if (!(tile_is_remote(part.piece) ? part.piece->grid->domain->remote->at_rest(&part)
                                         : is_at_rest(part.piece, (shoal_window){part.i, part.j, part.nx, part.ny}))) {
            return false;
        }
    }
    return true;
}
