/* The calls of field.h that copy windows. */
#include "mesh/mesh.h"

#include <stdlib.h>

static grid *unsealed(const shoal_grid *shown)
{
    domain *all = grid_of(shown)->domain;
    if (all->windows_forbidden && !all->in_pass) {
        __atomic_store_n(&all->window_was_copied, true, __ATOMIC_RELAXED);
    }
    return grid_of(shown);
}

void shoal_field_get(const shoal_grid *shown, const shoal_field *which, int level, shoal_window window, double *values)
{
    window_get(unsealed(shown), field_of(which), level, FORM_VALUES, window, values, window.nx);
}

/* The column, or the row, of edges that closes a window's last cells. */
static shoal_window closing_edges(const shoal_grid *shown, shoal_window window, int axis)
{
    const int64_t cells = (axis ? shown->y : shown->x).cells;
    const int64_t end = axis ? window.j + window.ny : window.i + window.nx;
    const int64_t edge = end < cells ? end : shown->periodic[axis] || axis >= shown->dimensions ? 0 : cells;
    return axis ? (shoal_window){window.i, edge, window.nx, 1} : (shoal_window){edge, window.j, 1, window.ny};
}

static void view_edges(grid *mesh, const field *which, int level, shoal_window window, double *values)
{
    const int axis = which->shown.location == SHOAL_Y_EDGES;
    const shoal_window closing = closing_edges(&mesh->shown, window, axis);
    double *last = arena_insist(calloc((size_t)(closing.nx * closing.ny + 1), sizeof *last));
    window_get(mesh, which, level, FORM_VALUES, window, values, window.nx);
    window_get(mesh, which, level, FORM_VALUES, closing, last, closing.nx);
    for (int64_t j = 0; j < window.ny; j++) {
        for (int64_t i = 0; i < window.nx; i++) {
            double *at = values + j * window.nx + i;
            const double next =
                axis ? (j + 1 < window.ny ? at[window.nx] : last[i]) : (i + 1 < window.nx ? at[1] : last[j]);
            *at = (*at + next) / 2;
        }
    }
    free(last);
}

void shoal_field_view(const shoal_grid *shown, const shoal_field *which, int level, shoal_window window, double *values)
{
    if (which->location != SHOAL_CENTRES && !field_of(which)->view) {
        view_edges(unsealed(shown), field_of(which), level, window, values);
    } else {
        window_get(unsealed(shown), field_of(which), level, FORM_VIEW, window, values, window.nx);
    }
    if (grid_of(shown)->domain->marker) {
        window_blank_inactive(grid_of(shown), window, values);
    }
}

void shoal_field_get_elements(const shoal_grid *shown, const shoal_field *which, int level, shoal_window window,
                              void *elements, ptrdiff_t stride)
{
    window_get(unsealed(shown), field_of(which), level, FORM_ELEMENTS, window, elements, stride);
}

shoal_status shoal_field_put(const shoal_grid *shown, const shoal_field *which, int level, shoal_window window,
                             const double *values)
{
    return window_put(unsealed(shown), field_of(which), level, FORM_VALUES, window, values, window.nx);
}

shoal_status shoal_field_put_elements(const shoal_grid *shown, const shoal_field *which, int level, shoal_window window,
                                      const void *elements, ptrdiff_t stride)
{
    return window_put(unsealed(shown), field_of(which), level, FORM_ELEMENTS, window, elements, stride);
}

uint64_t shoal_field_version(const shoal_grid *shown, const shoal_field *which, shoal_window window)
{
    const grid *mesh = grid_of(shown);
    uint64_t sum = window_version(mesh, field_of(which), window);
    for (int axis = 0; axis < 2 && (which ? which->location != SHOAL_CENTRES : mesh->domain->has_edges); axis++) {
        sum += window_version(mesh, field_of(which), closing_edges(shown, window, axis));
    }
    return sum;
}
