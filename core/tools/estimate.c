#include "tools/estimate.h"

#include "session/session.h"

#include <math.h>

/* A tile wakes at the first bit that differs, which runs this much faster than the signal. */
static const double PRECURSOR = 1.25;

/* Brings a tile's time forward to what its neighbours allow. */
static bool relax(double *wakes, const grid *mesh, int index)
{
    bool changed = false;
    for (int direction = 0; direction < 9; direction++) {
        const tile *from = mesh->tiles.items[index]->neighbours[direction];
        if (!from || mesh->tiles.items[index]->inactive) {
            continue;
        }
        const double start = wakes[tile_index(from)];
        const double cells = hypot(direction % 3 == 1 ? 0 : from->shown.nx, direction / 3 == 1 ? 0 : from->shown.ny);
        /* Where the disturbance lies in a tile that starts awake is not known. */
        const double arrival = start + (from->awake ? 0.5 : 1) * cells * from->limit / PRECURSOR;
        if (arrival < wakes[index]) {
            wakes[index] = arrival;
            changed = true;
        }
    }
    return changed;
}

/* A nest's rim wakes with the parent's cells around it. */
static double rim_wakes(const grid *mesh, const shoal_tile *piece)
{
    const shoal_grid *nest = &mesh->shown;
    const bool on_rim = piece->i == 0 || piece->i + piece->nx == nest->x.cells ||
                        (nest->dimensions == 2 && (piece->j == 0 || piece->j + piece->ny == nest->y.cells));
    if (!nest->parent || !on_rim || tile_of(piece)->inactive) {
        return INFINITY;
    }
    const grid *parent = grid_of(nest->parent);
    const tile *under =
        grid_tile_at(parent, nest->within.i + piece->i / nest->ratio, nest->within.j + piece->j / nest->ratio);
    return parent->wakes[tile_index(under)];
}

void estimate_wake_times(grid *mesh)
{
    const int count = mesh->tiles.count;
    mesh->wakes = arena_allocate(&mesh->ctx->memory, (size_t)count, sizeof *mesh->wakes);
    for (int k = 0; k < count; k++) {
        mesh->wakes[k] = mesh->tiles.items[k]->awake ? 0 : rim_wakes(mesh, &mesh->tiles.items[k]->shown);
    }
    /* Sweeps from each corner in turn, until nothing changes. */
    bool calm = false;
    for (int sweep = 0; !calm; sweep++) {
        calm = true;
        for (int k = 0; k < count; k++) {
            const int column = sweep & 1 ? mesh->columns - 1 - k % mesh->columns : k % mesh->columns;
            const int row = sweep & 2 ? mesh->rows - 1 - k / mesh->columns : k / mesh->columns;
            calm &= !relax(mesh->wakes, mesh, row * mesh->columns + column);
        }
    }
}

double estimate_cells(const grid *mesh, double time)
{
    double cells = 0;
    for (int k = 0; k < mesh->tiles.count; k++) {
        cells += mesh->wakes[k] <= time ? (double)tile_cell_count(mesh->tiles.items[k]) : 0;
    }
    return cells;
}

double estimate_work(const grid *mesh, double end)
{
    const double until = mesh->shown.parent ? fmin(end, mesh->clock.until) : end;
    double work = 0;
    for (int k = 0; k < mesh->tiles.count; k++) {
        work += fmax(until - fmax(mesh->wakes[k], mesh->clock.from), 0) * (double)tile_cell_count(mesh->tiles.items[k]);
    }
    return work;
}

double estimate_growth(const grid *mesh, double end)
{
    double bytes = 0;
    for (int k = 0; k < mesh->tiles.count; k++) {
        for (int f = 0; f < mesh->fields->count && mesh->wakes[k] <= end; f++) {
            const field *which = mesh->fields->items[f];
            const bool grows = (field_has_ghosts(which) || which->changes) && !which->target &&
                               !grid_lacks(mesh, which) && !mesh->tiles.items[k]->planes[f];
            bytes += grows ? (double)grid_plane_bytes(mesh, which) : 0;
        }
    }
    return bytes;
}

void shoal_cost_add(shoal_instance *self, double disk_bytes, double memory_bytes, double seconds)
{
    extra_cost *ahead = self->model->estimate;
    if (!ahead) {
        return;
    }
    ahead->disk += disk_bytes;
    ahead->memory += memory_bytes;
    ahead->seconds += seconds;
}

double shoal_cost_awake(const shoal_instance *self, const shoal_grid *shown, double time)
{
    (void)self;
    return grid_of(shown)->wakes ? estimate_cells(grid_of(shown), time) / (double)(shown->x.cells * shown->y.cells) : 1;
}
