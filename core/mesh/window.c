/* Copies windows of a field in and out, across tiles. */
#include "mesh/mesh.h"

#include <stdlib.h>
#include <string.h>

enum { SMALL_PARTS = 16 }; /* less than this fraction of a tile is fetched from a device on its own */

bool next_overlap(const grid *mesh, shoal_window window, overlap *part)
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
    /* Only the window of a field on edges reaches past the grid's last cell. */
    const int nx = shown->nx + (shown->i + shown->nx == mesh->shown.x.cells);
    const int ny = shown->ny + (shown->j + shown->ny == mesh->shown.y.cells);
    const shoal_window rest = shoal_window_part(window, part->at_i, part->at_j, nx - part->i, ny - part->j);
    part->nx = (int)rest.nx;
    part->ny = (int)rest.ny;
    return true;
}

static ptrdiff_t first_element(const overlap *part, int level, int row)
{
    return tile_offset(part->piece, level, part->i, part->j + row);
}

static void widen(double *to, const float *from, int count)
{
#pragma omp simd
    for (int k = 0; k < count; k++) {
        to[k] = from[k];
    }
}

static void add_remainder(const tile *piece, shoal_remainder remainder, ptrdiff_t first, int count, double *values)
{
    if (remainder.field && shoal_tile_stores(&piece->shown, remainder.field)) {
        tile_fetch(piece, field_of(remainder.field), false);
        const float *left_over = (const float *)tile_plane(piece, field_of(remainder.field)) + first;
        for (int k = 0; k < count; k++) {
            values[k] = left_over[k] == 0 ? values[k] : values[k] + left_over[k]; /* which keeps a zero's sign */
        }
    }
}

static void get_part(const overlap *part, const field *which, int level, window_form form, char *out, ptrdiff_t stride)
{
    shoal_view *view =
        form == FORM_VIEW || (form == FORM_VALUES && which->shown.kind == SHOAL_DERIVED) ? which->view : NULL;
    tile proxy;
    const tile *piece = part->piece;
    if (piece->grid->mirror && (int64_t)part->nx * part->ny <= tile_cell_count(piece) / SMALL_PARTS) {
        proxy = tile_proxy(piece, (shoal_window){part->i, part->j, part->nx, part->ny});
        piece = &proxy;
    }
    if (!view) {
        tile_fetch(piece, which, false);
    }
    const char *plane = tile_plane(piece, which);
    const ptrdiff_t size = (ptrdiff_t)form_size(form, which);
    for (int row = 0; row < part->ny; row++, out += size * stride) {
        const char *from = plane + (ptrdiff_t)which->shown.element_size * first_element(part, level, row);
        if (view) {
            view(which->owner, &piece->shown, part->i, part->j + row, part->nx, (double *)out);
        } else if ((size_t)size == which->shown.element_size) {
            memcpy(out, from, (size_t)(size * part->nx));
        } else {
            widen((double *)out, (const float *)from, part->nx);
            add_remainder(piece, which->shown.remainder, first_element(part, level, row), part->nx, (double *)out);
        }
    }
}

static void get_parts(const grid *mesh, const field *which, int level, window_form form, shoal_window window,
                      void *values, ptrdiff_t stride)
{
    for (overlap part = {0}; next_overlap(mesh, window, &part);) {
        char *out = (char *)values + (ptrdiff_t)form_size(form, which) * (part.at_j * stride + part.at_i);
        if (tile_is_remote(part.piece)) {
            part.piece->grid->domain->remote->get(&part, which, level, form, out, stride);
        } else {
            get_part(&part, which, level, form, out, stride);
        }
    }
}

void window_get(grid *mesh, const field *which, int level, window_form form, shoal_window window, void *values,
                ptrdiff_t stride)
{
    visit *audited = mesh->audited;
    if (audited) {
        visit_check(audited, which, false);
        mesh->audited = NULL; /* a view may read fields that the caller has not declared */
    }
    if (which->window_view && form != FORM_ELEMENTS) {
        which->window_view(which->owner, &mesh->shown, window, values, stride);
    } else {
        get_parts(mesh, which, level, form, window, values, stride);
    }
    if (audited) {
        mesh->audited = audited;
    }
}

void window_blank_inactive(grid *mesh, shoal_window window, double *values)
{
    const field *marker = mesh->domain->marker;
    float *marks = arena_insist(malloc((size_t)(window.nx * window.ny + 1) * sizeof *marks));
    get_parts(mesh, marker, 0, FORM_ELEMENTS, window, marks, window.nx);
    for (int64_t k = 0; k < window.nx * window.ny; k++) {
        values[k] = marks[k] == marker->shown.rest ? NAN : values[k];
    }
    free(marks);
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

static shoal_status put_remainder(const overlap *part, shoal_remainder remainder, ptrdiff_t first, const double *values)
{
    const field *which = field_of(remainder.field);
    float left_over[SHOAL_WIDEST_TILE + 1];
    bool large = false;
    for (int k = 0; k < part->nx; k++) {
        left_over[k] = shoal_remainder_of(remainder, values[k]);
        large |= fabs(values[k]) >= remainder.from;
    }
    if (!large && !shoal_tile_stores(&part->piece->shown, remainder.field)) {
        return SHOAL_OK;
    }
    SHOAL_TRY(tile_store(part->piece, which));
    tile_note_change(part->piece, which);
    tile_take_over(part->piece, which);
    return put_row(part, which, first, left_over);
}

static shoal_status put_part(const overlap *part, const field *which, int level, window_form form, const char *from,
                             ptrdiff_t stride)
{
    const size_t size = form_size(form, which);
    float narrowed[SHOAL_WIDEST_TILE + 1];
    tile_note_change(part->piece, which);
    tile_take_over(part->piece, which);
    for (int row = 0; row < part->ny; row++, from += (ptrdiff_t)size * stride) {
        for (int k = 0; size != which->shown.element_size && k < part->nx; k++) {
            narrowed[k] = (float)((const double *)from)[k];
        }
        SHOAL_TRY(put_row(part, which, first_element(part, level, row),
                          size == which->shown.element_size ? (const void *)from : narrowed));
        if (form != FORM_ELEMENTS && which->shown.remainder.field) {
            SHOAL_TRY(
                put_remainder(part, which->shown.remainder, first_element(part, level, row), (const double *)from));
        }
    }
    return SHOAL_OK;
}

shoal_status window_put(grid *mesh, const field *which, int level, window_form form, shoal_window window,
                        const void *values, ptrdiff_t stride)
{
    if (which->shown.kind == SHOAL_DERIVED) {
        return FAIL(mesh->ctx, "the field %s is derived, and cannot be set; set those that it comes from",
                    which->shown.name);
    }
    visit_check(mesh->audited, which, true);
    if (field_has_ghosts(which)) {
        __atomic_store_n(&mesh->unsettled, true, __ATOMIC_RELAXED);
    }
    for (overlap part = {0}; next_overlap(mesh, window, &part);) {
        const char *from = (const char *)values + (ptrdiff_t)form_size(form, which) * (part.at_j * stride + part.at_i);
        SHOAL_TRY(tile_is_held(part.piece)
                      ? put_part(&part, which, level, form, from, stride)
                      : part.piece->grid->domain->remote->put(&part, which, level, form, from, stride));
    }
    return SHOAL_OK;
}

/* A sum, since each rank counts changes on its own. */
uint64_t window_version(const grid *mesh, const field *which, shoal_window window)
{
    const int first = which ? which->index : 0;
    const int stop = which ? first + 1 : mesh->fields->count;
    uint64_t sum = 0;
    for (overlap part = {0}; next_overlap(mesh, window, &part);) {
        sum += tile_is_held(part.piece) ? 0 : mesh->domain->remote->version(&part, which);
        for (int k = first; k < stop && tile_is_held(part.piece); k++) {
            sum += mesh->fields->items[k]->shown.kind == SHOAL_SCRATCH ? 0 : part.piece->versions[k];
        }
    }
    return sum;
}
