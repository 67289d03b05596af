/* An earthquake moves the sea by millimetres over half the globe, long before its wave comes. So a nest that has no
 * `from` follows its parent until that shows more than this far field. */
#include "state.h"

#include <shoal/ranks.h>
#include <stdlib.h>

SHOAL_EXPORT shoal_hook nesting_start, nesting_finish;

/* What a nest holds at the start. The last three are counts. */
typedef struct {
    double *dry_land; /* by the parent's cells: the sum of the dry cells' heights above the sea, in whole units */
    double loud, lake, crested;
} contents;

/* A row of a tile, with up to two more cells to its east. */
typedef struct {
    double of[OTHERS][SHOAL_WIDEST_TILE + 2];
    double first_bed[SHOAL_WIDEST_TILE + 2]; /* before any earthquake */
    int64_t count;
} nest_row;

static bool is_wet(const shoal_water *water, const nest_row *row, int i)
{
    return row->of[ETA][i] - row->of[BED][i] > water->dry_depth;
}

/* Whether a dry cell has level water to its east, which before any earthquake stood at another level than the sea. */
static bool is_lake_shore(const shoal_water *water, const nest_row *row, int i)
{
    if (i + 2 >= row->count || is_wet(water, row, i) || !is_wet(water, row, i + 1) || !is_wet(water, row, i + 2)) {
        return false;
    }
    double heights[2];
    for (int k = 0; k < 2; k++) {
        heights[k] = row->of[ETA][i + 1 + k] - row->of[BED][i + 1 + k] + row->first_bed[i + 1 + k] - water->sea_level;
    }
    return fabs(heights[0]) > 10 * water->dry_depth && fabs(heights[1] - heights[0]) < 1e-4 * fabs(heights[0]);
}

static void survey_tile(const nesting *state, const shoal_tile *tile, contents *found)
{
    const shoal_water *water = state->water;
    const shoal_grid *nest = tile->grid;
    nest_row row;
    found->crested += shoal_crests_sills(state->crests, tile, 0) || shoal_crests_sills(state->crests, tile, 1);
    for (int j = 0; j < tile->ny; j++) {
        const shoal_window cells = shoal_window_part(shoal_grid_cells(nest), tile->i, tile->j + j, tile->nx + 2, 1);
        double *dry_land = found->dry_land + cells.j / nest->ratio * nest->within.nx;
        row.count = cells.nx;
        shoal_field_view(nest, water->bed_initial, 0, cells, row.first_bed);
        for (int f = 0; f < OTHERS; f++) {
            shoal_field_get(nest, state->fields[f], 0, cells, row.of[f]);
        }
        for (int i = 0; i < tile->nx; i++) {
            const coarse_cell cell = {coarse_float(water, BED, row.of[BED][i]),
                                      coarse_float(water, ETA, row.of[ETA][i]), (float)row.of[HU][i],
                                      (float)row.of[HV][i]};
            found->loud += exceeds(cell, water->gravity, (float)state->quiet_height);
            found->lake +=
                is_lake_shore(water, &row, i) || (is_wet(water, &row, i) && row.first_bed[i] > water->sea_level);
            if (!is_wet(water, &row, i)) {
                dry_land[(cells.i + i) / nest->ratio] +=
                    trunc((row.first_bed[i] - water->sea_level) / water->dry_depth);
            }
        }
    }
}

/* A parent has neither the dike of a polder nor the dam of a lake, so on its own it would flood the one and drain the
 * other. *obstacle names what there is. */
static shoal_status survey_nest(shoal_instance *self, const shoal_grid *nest, bool *quiet, const char **obstacle)
{
    const int64_t count = nest->within.nx * nest->within.ny;
    contents found = {.dry_land = calloc((size_t)count + 3, sizeof(double))};
    if (!found.dry_land) {
        shoal_fail(self, "out of memory");
        return SHOAL_FAILED;
    }
    const shoal_tile *tile = NULL;
    for (int k = 0; (tile = shoal_grid_held(nest, k)); k++) {
        survey_tile(shoal_instance_state(self), tile, &found);
    }
    found.dry_land[count] = found.loud;
    found.dry_land[count + 1] = found.lake;
    found.dry_land[count + 2] = found.crested;
    const shoal_status status = shoal_ranks_reduce(self, SHOAL_SUM, found.dry_land, count + 3);
    *quiet = found.dry_land[count] == 0;
    *obstacle = found.dry_land[count + 1] > 0 ? "water at another level than the sea's" : NULL;
    *obstacle = found.dry_land[count + 2] > 0 && !*quiet ? "water beside a crest" : *obstacle;
    for (int64_t k = 0; k < count; k++) {
        *obstacle = found.dry_land[k] < 0 ? "dry land below the sea level" : *obstacle;
    }
    free(found.dry_land);
    return status;
}

/* Its own `from` or `until`, or one that it inherits; or NULL. */
static const shoal_value *span_of(const shoal_grid *nest)
{
    if (!nest->parent) {
        return NULL;
    }
    const shoal_value *from = shoal_value_member(shoal_nest_settings(nest), "from");
    const shoal_value *until = shoal_value_member(shoal_nest_settings(nest), "until");
    return shoal_value_number(from, NULL) > 0 ? from : until ? until : span_of(nest->parent);
}

shoal_status nesting_start(shoal_instance *self)
{
    nesting *state = shoal_instance_state(self);
    if (state->has_begun) {
        return SHOAL_OK;
    }
    const shoal_water_service *water = state->balance.table;
    state->has_begun = true;
    state->quiet_height = shoal_service_find(self, "air").table ? 0 : water->quiet_height(state->balance.provider);
    for (int g = 1; g < shoal_grid_count(self); g++) {
        const shoal_grid *nest = shoal_grid_at(self, g);
        const char *obstacle = NULL;
        bool quiet = false;
        if (state->quiet_height > 0 || span_of(nest)) {
            SHOAL_TRY(survey_nest(self, nest, &quiet, &obstacle));
        }
        if (obstacle && span_of(nest)) {
            shoal_nest_compute_always(nest);
            shoal_warn(self, span_of(nest),
                       "the nest %s is computed throughout, since it holds %s, which its parent could not keep apart "
                       "from the sea; leave this out, or move the nest",
                       nest->name, obstacle);
        } else if (!obstacle && quiet && state->quiet_height > 0) {
            SHOAL_TRY(shoal_nest_wait(nest));
        }
    }
    return SHOAL_OK;
}

shoal_status nesting_finish(shoal_instance *self)
{
    const nesting *state = shoal_instance_state(self);
    for (int g = 1; g < shoal_grid_count(self) && shoal_ranks_own(self) == 0; g++) {
        if (shoal_nest_is_waiting(shoal_grid_at(self, g))) {
            shoal_say(self, "no wave of over %.2g m has come to the nest %s, which so far shows its parent's",
                      state->quiet_height, shoal_grid_at(self, g)->name);
        }
    }
    return SHOAL_OK;
}
