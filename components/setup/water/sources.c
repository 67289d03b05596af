/* How sources change the cells: by moving the bed, and by pouring water. */
#include "state.h"

#include <math.h>
#include <shoal/mask.h>
#include <shoal/storage.h>

static float *writable_row(const shoal_tile *tile, const shoal_field *field, int j)
{
    return (float *)shoal_tile_write(tile, field) + j * tile->stride;
}

typedef struct {
    const shoal_tile *tile;
    shoal_remainder low;
    ptrdiff_t first;
    float *bed, *bed_initial, *eta;
} lifted_row;

static lifted_row row_to_lift(const shoal_instance *self, const shoal_tile *tile, int j)
{
    const water_fields *shared = &state_of(self)->shared;
    return (lifted_row){tile,
                        shared->low,
                        j * tile->stride,
                        writable_row(tile, shared->water.bed, j),
                        writable_row(tile, shared->water.bed_initial, j),
                        writable_row(tile, shared->water.eta, j)};
}

/* `lifted` is the new bed, as rounded. Near the datum the level rises by the true uplift, which a deep bed may not
 * resolve. Far from it the depth is kept, since a film may be no thicker than the bed's rounding. */
static void lift_cell(const lifted_row *row, int i, double uplift, float lifted)
{
    const float bed = row->bed[i];
    const float eta = row->eta[i];
    if (bed == SHOAL_INACTIVE_BED) {
        return;
    }
    const double level = shoal_remainder_join(row->low, row->tile, row->first + i, eta);
    double after = level + (fabsf(eta) < row->low.from ? uplift : (double)lifted - bed);
    if (level <= bed) {
        after = eta < bed && eta < lifted ? eta : lifted - (bed - eta);
    }
    shoal_remainder_split(row->low, row->tile, row->first + i, row->eta + i, after);
    row->bed_initial[i] = isnan(row->bed_initial[i]) ? bed : row->bed_initial[i];
    row->bed[i] = lifted;
}

void water_lift_row(const shoal_instance *self, const shoal_tile *tile, int j, const double *uplift)
{
    const lifted_row row = row_to_lift(self, tile, j);
    for (int i = 0; i < tile->nx; i++) {
        if (uplift[i] != 0) {
            lift_cell(&row, i, uplift[i], (float)(row.bed[i] + uplift[i]));
        }
    }
}

void water_move_row(const shoal_instance *self, const shoal_tile *tile, int j, const float *before, const float *after)
{
    const lifted_row row = row_to_lift(self, tile, j);
    for (int i = 0; i < tile->nx; i++) {
        if (after[i] != before[i]) {
            const float base = isnan(row.bed_initial[i]) ? row.bed[i] : row.bed_initial[i];
            const double rise = (double)(base + after[i]) - (base + before[i]);
            lift_cell(&row, i, (double)after[i] - before[i], (float)(row.bed[i] + rise));
        }
    }
}

/* Water arrives at rest, and leaves with its cell's velocity. */
void water_pour_cells(shoal_instance *self, const shoal_tile *tile, int from, int j, int count, const double *depth)
{
    water_state *state = state_of(self);
    const shoal_water *water = &state->shared.water;
    const shoal_remainder low = state->shared.low;
    const ptrdiff_t first = j * tile->stride + from;
    const float *bed = (const float *)shoal_tile_read(tile, water->bed) + first;
    float *eta = writable_row(tile, water->eta, j) + from;
    float *hu = writable_row(tile, water->hu, j) + from;
    float *hv = writable_row(tile, water->hv, j) + from;
    const shoal_storage storage = shoal_storage_of(water->bed->detail, tile);
    int64_t poured = 0;
    float highest = -INFINITY;
    for (int i = 0; i < count; i++) {
        if (depth[i] == 0 ||
            (eta[i] < bed[i] && (water->shore_is_wall || depth[i] < 0 || bed[i] == SHOAL_INACTIVE_BED))) {
            continue;
        }
        const double before = eta[i] < bed[i] ? bed[i] : shoal_remainder_join(low, tile, first + i, eta[i]);
        const double rise = shoal_storage_rise(storage, first + i, before - bed[i], depth[i]);
        const double wanted = before + rise < bed[i] ? bed[i] : before + rise;
        shoal_remainder_split(low, tile, first + i, eta + i, wanted);
        const double after = (double)eta[i] + shoal_remainder_of(low, wanted);
        const double gain = shoal_storage_gain(storage, first + i, before - bed[i], after - before);
        if (after < before) {
            const float kept = (float)(shoal_storage_depth(storage, first + i, after - bed[i]) /
                                       shoal_storage_depth(storage, first + i, before - bed[i]));
            hu[i] *= kept;
            hv[i] *= kept;
        }
        highest = eta[i] > highest ? eta[i] : highest;
        trace_cell(&state->watching.leaks, tile, from + i, j, -gain);
        if (!shoal_grid_nest_at(tile->grid, tile->i + from + i, tile->j + j)) {
            poured += llrint(gain / SHOAL_DEPTH_UNIT);
        }
    }
    watch_note_poured(&state->watching, highest);
    if (state->volume.begun) { /* what set-up pours is part of the initial volume */
        __atomic_fetch_add(&state->volume.grids[tile->grid->index].poured[tile->j + j], poured, __ATOMIC_RELAXED);
    }
}

void water_pour_row(shoal_instance *self, const shoal_tile *tile, int j, const double *depth)
{
    water_pour_cells(self, tile, 0, j, tile->nx, depth);
}
