/* Runs calls. A pass is a run of per-tile calls that share one trip through the tiles. */
#include "model.h"

enum { LONGEST_PASS = 16 };

typedef struct {
    shoal_model *model;
    grid *mesh;
    const call *calls;
    int count;
    tile_list tiles;
    bool skip_sleepers, trim;
    int64_t nanoseconds[LONGEST_PASS]; /* by call, over all threads */
} pass;

/* What reads other tiles cannot share a trip with what changes them. */
static int count_fused(const call *calls, int most)
{
    bool reads_others = false;
    bool writes_cells = false;
    int count = 0;
    for (; count < most && count < LONGEST_PASS; count++) {
        const call *next = &calls[count];
        const bool writes = next->writes.count > 0 && !next->ghosts_only;
        if (next->once || next->serial != calls->serial || (next->neighbours && writes_cells) ||
            (writes && reads_others)) {
            break;
        }
        reads_others |= next->neighbours;
        writes_cells |= writes;
    }
    return count;
}

static shoal_status run_tile(void *job, int64_t index)
{
    pass *trip = job;
    shoal_model *model = trip->model;
    tile *piece = trip->tiles.items[index];
    if (trip->trim && threads_index() == 0 && context_interrupted(&model->ctx)) {
        return SHOAL_STOPPED; /* set-up can be long, and has nothing to save */
    }
    double clock = shoal_clock_wall();
    for (int k = 0; k < trip->count; k++) {
        const call *entry = &trip->calls[k];
        if (trip->skip_sleepers && entry->keeps_rest && !piece->awake) {
            continue;
        }
        for (int f = 0; f < entry->writes.count; f++) {
            SHOAL_TRY(tile_store(piece, entry->writes.items[f]));
            if (!entry->ghosts_only) {
                piece->versions[entry->writes.items[f]->index] = trip->mesh->changes;
            }
        }
        SHOAL_TRY(call_invoke(model, entry, trip->mesh, piece));
        const double before = clock;
        clock = shoal_clock_wall();
        __atomic_fetch_add(&trip->nanoseconds[k], (int64_t)(1e9 * (clock - before)), __ATOMIC_RELAXED);
    }
    for (int k = 0; trip->trim && k < trip->count; k++) {
        for (int f = 0; f < trip->calls[k].writes.count; f++) {
            tile_trim(piece, trip->calls[k].writes.items[f]);
        }
    }
    return SHOAL_OK;
}

/* The pass's wall time is shared out as its threads spent it. */
static shoal_status run_pass(pass *trip)
{
    const double start = shoal_clock_wall();
    trip->mesh->changes++;
    const shoal_status status =
        threads_run(trip->calls->serial ? 1 : trip->model->threads, trip->tiles.count, run_tile, trip);
    const double wall = shoal_clock_wall() - start;
    double total = 1;
    for (int k = 0; k < trip->count; k++) {
        total += (double)trip->nanoseconds[k];
    }
    for (int k = 0; k < trip->count; k++) {
        call_owner(trip->model, &trip->calls[k])->seconds += wall * (double)trip->nanoseconds[k] / total;
    }
    trip->model->charged += wall;
    return status;
}

static shoal_status run_once(shoal_model *model, grid *mesh, const call *entry)
{
    const stopwatch watch = stopwatch_start(model);
    model->group_running = entry->group;
    const shoal_status status = call_invoke(model, entry, mesh, NULL);
    stopwatch_charge(watch, entry->owner);
    return status;
}

/* Without a list of tiles, each pass takes the awake ones, or all if one of its calls needs them. */
static shoal_status run(shoal_model *model, grid *mesh, call_range range, const tile_list *tiles, bool trim)
{
    for (int at = range.first; at < range.stop;) {
        const call *calls = &model->schedule.calls[at];
        if (calls->once) {
            SHOAL_TRY(calls->per_grid || !mesh->shown.parent ? run_once(model, mesh, calls) : SHOAL_OK);
            at++;
            continue;
        }
        pass trip = {model,  mesh, calls, count_fused(calls, range.stop - at), tiles ? *tiles : mesh->awake,
                     !tiles, trim, {0}};
        for (int k = 0; !tiles && k < trip.count; k++) {
            trip.tiles = calls[k].keeps_rest ? trip.tiles : mesh->tiles;
        }
        SHOAL_TRY(trip.tiles.count ? run_pass(&trip) : SHOAL_OK);
        at += trip.count;
    }
    return SHOAL_OK;
}

shoal_status pass_run(shoal_model *model, grid *mesh, call_range range)
{
    return run(model, mesh, range, NULL, false);
}

shoal_status pass_run_on(shoal_model *model, call_range range, tile_list tiles, bool trim)
{
    return tiles.count ? run(model, tiles.items[0]->grid, range, &tiles, trim) : SHOAL_OK;
}
