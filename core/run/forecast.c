#include "run/forecast.h"

#include "model.h"

#include <math.h>

/* A tile wakes at the first bit that differs, which runs this much faster than the signal. */
static const double PRECURSOR = 1.25;

static double cells_of(const tile *piece)
{
    return (double)piece->shown.nx * piece->shown.ny;
}

/* Brings a tile's time forward to what its neighbours allow. */
static bool relax(double *wakes, const grid *mesh, int index)
{
    bool changed = false;
    for (int direction = 0; direction < 9; direction++) {
        const tile *from = mesh->tiles.items[index]->neighbours[direction];
        if (!from) {
            continue;
        }
        const double start = wakes[from - mesh->tiles.items[0]];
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

void forecast_make(forecast *ahead, const grid *mesh)
{
    const int count = mesh->tiles.count;
    ahead->wakes = arena_allocate(&mesh->ctx->memory, (size_t)count, sizeof *ahead->wakes);
    for (int k = 0; k < count; k++) {
        ahead->wakes[k] = mesh->tiles.items[k]->awake ? 0 : INFINITY;
    }
    /* Sweeps from each corner in turn, until nothing changes. */
    bool calm = false;
    for (int sweep = 0; !calm; sweep++) {
        calm = true;
        for (int k = 0; k < count; k++) {
            const int column = sweep & 1 ? mesh->columns - 1 - k % mesh->columns : k % mesh->columns;
            const int row = sweep & 2 ? mesh->rows - 1 - k / mesh->columns : k / mesh->columns;
            calm &= !relax(ahead->wakes, mesh, row * mesh->columns + column);
        }
    }
}

double forecast_cells(const forecast *ahead, const grid *mesh, double time)
{
    double cells = 0;
    for (int k = 0; k < mesh->tiles.count; k++) {
        cells += ahead->wakes[k] <= time ? cells_of(mesh->tiles.items[k]) : 0;
    }
    return cells;
}

double forecast_work(const forecast *ahead, const grid *mesh, double end)
{
    double work = 0;
    for (int k = 0; k < mesh->tiles.count; k++) {
        work += fmax(end - ahead->wakes[k], 0) * cells_of(mesh->tiles.items[k]);
    }
    return work;
}

double forecast_growth(const forecast *ahead, const grid *mesh, double end)
{
    double bytes = 0;
    for (int k = 0; k < mesh->tiles.count; k++) {
        for (int f = 0; f < mesh->fields->count && ahead->wakes[k] <= end; f++) {
            const field *which = mesh->fields->items[f];
            const bool grows = (field_has_ghosts(which) || which->changes) && !mesh->tiles.items[k]->planes[f];
            bytes += grows ? (double)grid_plane_bytes(mesh, which) : 0;
        }
    }
    return bytes;
}

void shoal_cost_add(shoal_instance *self, double disk_bytes, double memory_bytes, double seconds)
{
    forecast *ahead = &self->model->ahead;
    ahead->disk += disk_bytes;
    ahead->memory += memory_bytes;
    ahead->seconds += seconds;
}

double shoal_cost_awake(const shoal_instance *self, double time)
{
    const shoal_model *model = self->model;
    return model->ahead.wakes ? forecast_cells(&model->ahead, &model->root, time) / (double)model->progress.cells : 1;
}
