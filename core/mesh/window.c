/* Copies windows of a field in and out, across tiles. */
#include "mesh/mesh.h"

#include <string.h>

/* The part of a window that lies in one tile. */
typedef struct {
    tile *piece;
    int i, j, nx, ny;   /* in the tile */
    int64_t at_i, at_j; /* in the window */
} overlap;

/* Moves on to the next overlap, starting from one that is all zero. */
static bool next_overlap(const grid *mesh, shoal_window window, overlap *part)
{
    part->at_i += part->nx;
    if (part->at_i == window.nx) {
        part->at_i = 0;
        part->at_j += part->ny;
    }
    if (part->at_j >= window.ny || window.nx <= 0) {
        return false;
    }
    part->piece = grid_tile_at(mesh, window.i + part->at_i, window.j + part->at_j);
    const shoal_tile *shown = &part->piece->shown;
    part->i = (int)(window.i + part->at_i - shown->i);
    part->j = (int)(window.j + part->at_j - shown->j);
    const shoal_window rest =
        shoal_window_part(window, part->at_i, part->at_j, shown->nx - part->i, shown->ny - part->j);
    part->nx = (int)rest.nx;
    part->ny = (int)rest.ny;
    return true;
}

static ptrdiff_t first_element(const overlap *part, int level, int row)
{
    return level * part->piece->shown.level_stride + (part->j + row) * part->piece->shown.stride + part->i;
}

static void copy_out(grid *mesh, const field *which, shoal_view *view, int level, shoal_window window, double *values)
{
    visit *audited = mesh->audited;
    if (audited) {
        visit_check(audited, which, false);
        mesh->audited = NULL; /* what a view reads is its owner's affair */
    }
    for (overlap part = {0}; next_overlap(mesh, window, &part);) {
        const void *plane = tile_plane(part.piece, which);
        for (int row = 0; row < part.ny; row++) {
            double *out = values + (part.at_j + row) * window.nx + part.at_i;
            if (view) {
                view(which->owner, &part.piece->shown, part.i, part.j + row, part.nx, out);
                continue;
            }
            const ptrdiff_t first = first_element(&part, level, row);
            for (int k = 0; k < part.nx; k++) {
                out[k] = shoal_field_element(&which->shown, plane, first + k);
            }
        }
    }
    if (audited) {
        mesh->audited = audited;
    }
}

void shoal_field_get(const shoal_grid *shown, const shoal_field *which, int level, shoal_window window, double *values)
{
    shoal_view *view = which->kind == SHOAL_DERIVED ? field_of(which)->view : NULL;
    copy_out(grid_of(shown), field_of(which), view, level, window, values);
}

void shoal_field_view(const shoal_grid *shown, const shoal_field *which, int level, shoal_window window, double *values)
{
    copy_out(grid_of(shown), field_of(which), field_of(which)->view, level, window, values);
}

/* Stores a row, unless it is at rest in a tile that stores nothing. */
static shoal_status put_row(const overlap *part, const field *which, ptrdiff_t first, const double *values)
{
    if (!part->piece->planes[which->index]) {
        const double rest = shoal_field_element(&which->shown, tile_plane(part->piece, which), 0);
        const void *rest_bits = &rest;
        int k = 0;
        while (k < part->nx && memcmp((const void *)&values[k], rest_bits, sizeof rest) == 0) {
            k++;
        }
        if (k == part->nx) {
            return SHOAL_OK;
        }
        SHOAL_TRY(tile_store(part->piece, which));
    }
    for (int k = 0; k < part->nx; k++) {
        shoal_field_set_element(&which->shown, part->piece->planes[which->index], first + k, values[k]);
    }
    return SHOAL_OK;
}

shoal_status shoal_field_put(const shoal_grid *shown, const shoal_field *which, int level, shoal_window window,
                             const double *values)
{
    grid *mesh = grid_of(shown);
    if (which->kind == SHOAL_DERIVED) {
        return FAIL(mesh->ctx, "the field %s is derived, and cannot be set; set those that it comes from", which->name);
    }
    visit_check(mesh->audited, field_of(which), true);
    mesh->unsettled |= field_has_ghosts(field_of(which));
    for (overlap part = {0}; next_overlap(mesh, window, &part);) {
        for (int row = 0; row < part.ny; row++) {
            SHOAL_TRY(put_row(&part, field_of(which), first_element(&part, level, row),
                              values + (part.at_j + row) * window.nx + part.at_i));
        }
    }
    return SHOAL_OK;
}
