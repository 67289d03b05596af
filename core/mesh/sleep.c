/* A tile sleeps while its evolving fields, and the cells that would fill its ghosts, are at rest.
 * A step would leave it exactly so. Tiles do not fall asleep again: no wave leaves exact rest behind. */
#include "mesh/mesh.h"

enum { CENTRE = 4 };

static bool is_at_rest(const tile *piece, shoal_window part)
{
    const field_list *fields = piece->grid->fields;
    for (int k = 0; k < fields->count; k++) {
        if (fields->items[k]->shown.kind == SHOAL_EVOLVING && !tile_at_rest(piece, fields->items[k], part)) {
            return false;
        }
    }
    return true;
}

/* The cells that the neighbour in a direction takes as its ghosts. */
static shoal_window rim(const tile *piece, int direction)
{
    const int di = direction % 3 - 1;
    const int dj = direction / 3 - 1;
    const int nx = di && piece->shown.nx > SHOAL_GHOSTS ? SHOAL_GHOSTS : piece->shown.nx;
    const int ny = dj && piece->shown.ny > SHOAL_GHOSTS ? SHOAL_GHOSTS : piece->shown.ny;
    return (shoal_window){di > 0 ? piece->shown.nx - nx : 0, dj > 0 ? piece->shown.ny - ny : 0, nx, ny};
}

void tile_check_rim(tile *piece)
{
    for (int direction = 0; direction < 9; direction++) {
        const tile *neighbour = piece->neighbours[direction];
        if (neighbour && !neighbour->awake && !is_at_rest(piece, rim(piece, direction))) {
            piece->rouses |= 1U << direction;
        }
    }
}

static void mark_awake(grid *mesh, tile *piece)
{
    if (!piece->awake) {
        piece->awake = true;
        piece->just_woken = true;
        mesh->awake.items[mesh->awake.count++] = piece;
    }
}

void grid_settle(grid *mesh, bool may_sleep)
{
    mesh->awake.count = 0;
    mesh->unsettled = false;
    for (int k = 0; k < mesh->tiles.count; k++) {
        tile *piece = mesh->tiles.items[k];
        piece->awake = false;
        if (!may_sleep || piece->kept_awake || !is_at_rest(piece, rim(piece, CENTRE))) {
            mark_awake(mesh, piece);
        }
    }
}

void grid_rouse(grid *mesh)
{
    for (int k = 0; k < mesh->awake.count; k++) {
        tile *piece = mesh->awake.items[k];
        for (int direction = 0; piece->rouses; direction++, piece->rouses >>= 1) {
            if (piece->rouses & 1) {
                mark_awake(mesh, piece->neighbours[direction]);
            }
        }
    }
}

int64_t grid_cells_awake(const grid *mesh)
{
    int64_t cells = 0;
    for (int k = 0; k < mesh->awake.count; k++) {
        cells += (int64_t)mesh->awake.items[k]->shown.nx * mesh->awake.items[k]->shown.ny;
    }
    return cells;
}

shoal_status tile_wake(tile *piece)
{
    const field_list *fields = piece->grid->fields;
    for (int k = 0; k < fields->count; k++) {
        if (field_has_ghosts(fields->items[k])) {
            SHOAL_TRY(tile_store(piece, fields->items[k]));
        }
    }
    return SHOAL_OK;
}

shoal_status shoal_grid_keep_awake(const shoal_grid *shown, shoal_window window)
{
    grid *mesh = grid_of(shown);
    for (int64_t j = window.j; j < window.j + window.ny;) {
        tile *piece = grid_tile_at(mesh, window.i, j);
        for (int64_t i = window.i; i < window.i + window.nx; i = piece->shown.i + piece->shown.nx) {
            piece = grid_tile_at(mesh, i, j);
            piece->kept_awake = true;
            mark_awake(mesh, piece);
            SHOAL_TRY(tile_wake(piece));
        }
        j = piece->shown.j + piece->shown.ny;
    }
    return SHOAL_OK;
}

bool shoal_grid_at_rest(const shoal_grid *shown, shoal_window window)
{
    const grid *mesh = grid_of(shown);
    for (int64_t j = window.j; j < window.j + window.ny;) {
        const tile *piece = grid_tile_at(mesh, window.i, j);
        for (int64_t i = window.i; i < window.i + window.nx; i = piece->shown.i + piece->shown.nx) {
            piece = grid_tile_at(mesh, i, j);
            const shoal_window part = shoal_window_overlap(window, shoal_tile_cells(&piece->shown));
            if (!is_at_rest(piece,
                            (shoal_window){part.i - piece->shown.i, part.j - piece->shown.j, part.nx, part.ny})) {
                return false;
            }
        }
        j = piece->shown.j + piece->shown.ny;
    }
    return true;
}
