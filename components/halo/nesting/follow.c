/* A nest that is not computed follows its parent. Its sea takes the parent's level and velocity, bilinearly from those
 * of the parent's cells that are sea. Its land, and any sea that the parent lacks, keep the water that they have. */
#include "cells.h"
#include "centre.h"
#include "wait.h"

#include <math.h>
#include <shoal/ranks.h>
#include <shoal/storage.h>
#include <stdlib.h>

SHOAL_EXPORT shoal_hook nesting_destroy;
SHOAL_EXPORT shoal_once_callback nesting_gather;
SHOAL_EXPORT shoal_tile_callback nesting_follow;

/* The planes of `under`. They are gathered as the fields BED to HV, and the still depth. They end as these, which are 0
 * where the parent has no sea. */
enum { IS_SEA = BED, HEIGHT = ETA, EASTWARD = HU, NORTHWARD = HV, STILL_DEPTH, PLANES };

/* The far field changes slowly, so a nest that waits takes it only in one of so many steps. */
enum { STEPS_A_LOOK = 8 };

static shoal_status gather(shoal_instance *self, const nesting *state, const shoal_grid *nest, double *under)
{
    const shoal_window cells = shoal_nest_around(nest, SHOAL_NEST_MARGIN);
    const int64_t size = cells.nx * cells.ny;
    for (int f = 0; f < OTHERS; f++) {
        SHOAL_TRY(shoal_ranks_gather(self, nest->parent, state->fields[f], 0, cells, under + f * size));
    }
    if (is_one_way(state, nest)) {
        SHOAL_TRY(shoal_ranks_gather(self, nest->parent, state->walls->field, 0, cells, under + STILL_DEPTH * size));
        centre_cells(state, nest->parent,
                     (staggered_cells){cells, under + ETA * size, under + HU * size, under + HV * size,
                                       under + BED * size, under + STILL_DEPTH * size});
    }
    return SHOAL_OK;
}

/* Returns the greatest height of the sea above or below its level. *loud says whether any water is not quiet. */
static double convert(const nesting *state, double *under, int64_t size, bool *loud)
{
    const shoal_water *water = state->water;
    double greatest = 0;
    for (double *at = under; at < under + size; at++) {
        const double depth = at[ETA * size] - at[BED * size];
        const bool is_sea = at[BED * size] < water->sea_level && depth > water->dry_depth;
        *loud |= exceeds(water, state->quiet_height, at[BED * size], at[ETA * size], at[HU * size], at[HV * size]);
        at[IS_SEA * size] = is_sea;
        at[HEIGHT * size] = is_sea ? at[ETA * size] - water->sea_level : 0;
        at[EASTWARD * size] = is_sea ? at[HU * size] / depth : 0;
        at[NORTHWARD * size] = is_sea ? at[HV * size] / depth : 0;
        greatest = fabs(at[HEIGHT * size]) > greatest ? fabs(at[HEIGHT * size]) : greatest;
    }
    return greatest;
}

static void warn_if_late(shoal_instance *self, const shoal_step *step, double height)
{
    const nesting *state = shoal_instance_state(self);
    const shoal_value *from = shoal_value_member(shoal_nest_settings(step->grid), "from");
    nest_interface *link = &state->interfaces[step->grid->index];
    if (step->end < shoal_value_number(from, NULL) && !link->is_late &&
        height > fmax(2 * state->quiet_height, 10 * state->water->dry_depth)) {
        link->is_late = true;
        shoal_warn(self, from,
                   "at %.6g s the sea already moves by %.2g m there, and the nest shows only its parent's waves, which "
                   "flood nothing; make this earlier if they matter",
                   step->end, height);
    }
}

shoal_status nesting_gather(shoal_instance *self, const shoal_step *step)
{
    const nesting *state = shoal_instance_state(self);
    const shoal_grid *nest = step->grid;
    const shoal_window cells = shoal_nest_around(nest, SHOAL_NEST_MARGIN);
    nest_interface *link = &state->interfaces[nest->index];
    link->under = link->under ? link->under : malloc((size_t)(PLANES * cells.nx * cells.ny) * sizeof *link->under);
    if (!link->under) {
        return shoal_fail(self, "out of memory");
    }
    SHOAL_TRY(gather(self, state, nest, link->under));
    bool loud = false;
    const double height = convert(state, link->under, cells.nx * cells.ny, &loud);
    warn_if_late(self, step, height);
    if (loud && shoal_nest_is_waiting(nest)) {
        shoal_nest_wake(nest);
        shoal_summary_put(self, "nests_woken", nest->name, step->end);
    }
    return height > 0 ? shoal_grid_keep_awake(nest, shoal_grid_cells(nest)) : SHOAL_OK;
}

/* Where a nest's cell lies among the centres of the gathered cells: after `first`, by `share` of the way to the next.
 */
typedef struct {
    int64_t first;
    double share;
} bracket;

static bracket bracket_of(int64_t index, int ratio)
{
    const double place = ((double)index + 0.5) / ratio + SHOAL_NEST_MARGIN - 0.5;
    return (bracket){(int64_t)place, place - floor(place)};
}

/* Sets the cells of a row that lie between two of the parent's centres. Returns the depth that they gain, in units. */
static int64_t follow_run(const nesting *state, const shoal_tile *tile, int j, int *i, double ends[2][OTHERS])
{
    const shoal_water *water = state->water;
    const float *bed = shoal_tile_read(tile, water->bed);
    float *eta = shoal_tile_write(tile, water->eta);
    float *hu = shoal_tile_write(tile, water->hu);
    float *hv = shoal_tile_write(tile, water->hv);
    const int64_t first = bracket_of(tile->i + *i, tile->grid->ratio).first;
    const shoal_storage storage = shoal_storage_of(water->bed->detail, tile);
    int64_t gained = 0;
    for (bracket along; *i < tile->nx && (along = bracket_of(tile->i + *i, tile->grid->ratio)).first == first; ++*i) {
        const ptrdiff_t at = j * tile->stride + *i;
        const double weight = ends[0][IS_SEA] + along.share * (ends[1][IS_SEA] - ends[0][IS_SEA]);
        const double before = shoal_remainder_join(water->eta->remainder, tile, at, eta[at]);
        if (!(weight > 1e-9 && bed[at] < water->sea_level && before > bed[at])) {
            hu[at] = hv[at] = 0;
            continue;
        }
        const double shares[] = {(1 - along.share) / weight, along.share / weight};
        const double level = water->sea_level + shares[0] * ends[0][HEIGHT] + shares[1] * ends[1][HEIGHT];
        const double least = fmin(bed[at] + 2.0 * water->dry_depth, water->sea_level);
        const double depth = shoal_storage_depth(storage, at, (level > least ? level : least) - bed[at]);
        shoal_remainder_split(water->eta->remainder, tile, at, eta + at, level > least ? level : least);
        hu[at] = (float)(depth * (shares[0] * ends[0][EASTWARD] + shares[1] * ends[1][EASTWARD]));
        hv[at] = (float)(depth * (shares[0] * ends[0][NORTHWARD] + shares[1] * ends[1][NORTHWARD]));
        if (!tile->grid->nest_count || !shoal_grid_nest_at(tile->grid, tile->i + *i, tile->j + j)) {
            const double rise = shoal_remainder_join(water->eta->remainder, tile, at, eta[at]) - before;
            const double after = before + shoal_storage_gain(storage, at, before - bed[at], rise);
            gained += (int64_t)(after / SHOAL_DEPTH_UNIT) - (int64_t)(before / SHOAL_DEPTH_UNIT);
        }
    }
    return gained;
}

shoal_status nesting_follow(shoal_instance *self, const shoal_tile *tile, const shoal_step *step)
{
    const nesting *state = shoal_instance_state(self);
    const shoal_grid *nest = tile->grid;
    if (shoal_nest_is_waiting(nest) && step->index % STEPS_A_LOOK != 0) {
        return SHOAL_OK;
    }
    const shoal_window cells = shoal_nest_around(nest, SHOAL_NEST_MARGIN);
    const double *under = state->interfaces[nest->index].under;
    int64_t *gains = ((const shoal_water_service *)state->balance.table)->interpolated(state->balance.provider, nest);
    const ptrdiff_t north = nest->dimensions == 2 ? cells.nx : 0;
    for (int j = 0; j < tile->ny; j++) {
        const bracket up = north ? bracket_of(tile->j + j, nest->ratio) : (bracket){0, 0};
        int64_t gained = 0;
        for (int i = 0; i < tile->nx;) {
            const double *corner = under + up.first * cells.nx + bracket_of(tile->i + i, nest->ratio).first;
            double ends[2][OTHERS];
            for (int k = 0; k < 2 * OTHERS; k++) {
                const double *south = corner + k / OTHERS + k % OTHERS * cells.nx * cells.ny;
                ends[k / OTHERS][k % OTHERS] = *south + up.share * (south[north] - *south);
            }
            gained += follow_run(state, tile, j, &i, ends);
        }
        __atomic_fetch_add(gains + tile->j + j, gained, __ATOMIC_RELAXED);
    }
    return SHOAL_OK;
}

shoal_status nesting_destroy(shoal_instance *self)
{
    const nesting *state = shoal_instance_state(self);
    for (int g = 1; state->interfaces && g < shoal_grid_count(self); g++) {
        free(state->interfaces[g].under);
    }
    return SHOAL_OK;
}
