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

static void widen(double *to, const float *from, int count)
{
#pragma omp simd
    for (int k = 0; k < count; k++) {
        to[k] = from[k];
    }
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
            if (which->shown.element_size == sizeof *out) {
                memcpy(out, (const double *)plane + first, (size_t)part.nx * sizeof *out);
            } else {
                widen(out, (const float *)plane + first, part.nx);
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

void shoal_field_get_elements(const shoal_grid *shown, const shoal_field *which, int level, shoal_window window,
                              void *elements, ptrdiff_t stride)
{
    const ptrdiff_t size = (ptrdiff_t)which->element_size;
    visit_check(grid_of(shown)->audited, field_of(which), false);
    for (overlap part = {0}; next_overlap(grid_of(shown), window, &part);) {
        const char *plane = tile_plane(part.piece, field_of(which));
        for (int row = 0; row < part.ny; row++) {
            memcpy((char *)elements + size * ((part.at_j + row) * stride + part.at_i),
                   plane + size * first_element(&part, level, row), (size_t)(size * part.nx));
        }
    }
}

/* Stores a row, unless it is at rest in a tile that stores nothing. */
static shoal_status put_row(const overlap *part, const field *which, ptrdiff_t first, const void *elements)
{
    char **plane = &part->piece->planes[which->index];
    const size_t size = which->shown.element_size;
    if (__atomic_load_n(plane, __ATOMIC_ACQUIRE) ||
        memcmp(elements, part->piece->grid->rest_planes[which->index], size * (size_t)part->nx) != 0) {
        SHOAL_TRY(tile_store(part->piece, which));
        memcpy(*plane + (ptrdiff_t)size * first, elements, size * (size_t)part->nx);
    }
    return SHOAL_OK;
}

/* `size` is that of the values given: the field's own, or a double's. */
static shoal_status copy_in(grid *mesh, const field *which, int level, shoal_window window, const char *values,
                            ptrdiff_t stride, size_t size)
{
    if (which->shown.kind == SHOAL_DERIVED) {
        return FAIL(mesh->ctx, "the field %s is derived, and cannot be set; set those that it comes from",
                    which->shown.name);
    }
    visit_check(mesh->audited, which, true);
    if (field_has_ghosts(which)) {
        __atomic_store_n(&mesh->unsettled, true, __ATOMIC_RELAXED);
    }
    float narrowed[SHOAL_WIDEST_TILE];
    for (overlap part = {0}; next_overlap(mesh, window, &part);) {
        tile_note_change(part.piece, which);
        for (int row = 0; row < part.ny; row++) {
            const void *from = values + (ptrdiff_t)size * ((part.at_j + row) * stride + part.at_i);
            for (int k = 0; size != which->shown.element_size && k < part.nx; k++) {
                narrowed[k] = (float)((const double *)from)[k];
            }
            SHOAL_TRY(put_row(&part, which, first_element(&part, level, row),
                              size == which->shown.element_size ? from : narrowed));
        }
    }
    return SHOAL_OK;
}

shoal_status shoal_field_put(const shoal_grid *shown, const shoal_field *which, int level, shoal_window window,
                             const double *values)
{
    return copy_in(grid_of(shown), field_of(which), level, window, (const char *)values, window.nx, sizeof *values);
}

shoal_status shoal_field_put_elements(const shoal_grid *shown, const shoal_field *which, int level, shoal_window window,
                                      const void *elements, ptrdiff_t stride)
{
    return copy_in(grid_of(shown), field_of(which), level, window, elements, stride, which->element_size);
}

uint64_t shoal_field_version(const shoal_grid *shown, const shoal_field *which, shoal_window window)
{
    const grid *mesh = grid_of(shown);
    const int first = which ? field_of(which)->index : 0;
    const int stop = which ? first + 1 : mesh->fields->count;
    uint64_t newest = 0;
    for (overlap part = {0}; next_overlap(mesh, window, &part);) {
        for (int k = first; k < stop; k++) {
            newest = part.piece->versions[k] > newest ? part.piece->versions[k] : newest;
        }
    }
    return newest;
}
