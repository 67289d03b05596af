/* Makes cells inactive, as shoal/mask.h tells. area.c finds them, outline.c their edge, and choice.c its open
 * stretches, which impose.c drives. */
#include "mask.h"

#include <math.h>
#include <shoal/driver.h>
#include <shoal/mask.h>
#include <shoal/remainder.h>
#include <stdio.h>
#include <stdlib.h>

enum { RUN_NUMBERS = 3, FACE_NUMBERS = sizeof(root_face) / sizeof(double) };

SHOAL_EXPORT shoal_hook mask_create, mask_open, mask_verify, mask_start, mask_destroy;
SHOAL_EXPORT shoal_record_hook mask_save, mask_restore;
SHOAL_EXPORT shoal_tile_callback mask_apply, mask_apply_again;

static shoal_status check_place(shoal_instance *self, const stretch *one)
{
    const shoal_value *options = one->options;
    const shoal_value *ys = shoal_value_member(options, "y");
    if (!shoal_value_member(shoal_instance_options(self), "raster")) {
        SHOAL_TRY(shoal_refuse_idle(self, shoal_value_member(options, "value"), "the mask has no raster"));
    }
    if (!shoal_value_member(options, "along")) {
        SHOAL_TRY(shoal_refuse_idle(self, shoal_value_member(options, "reach"), "`along` is not set"));
    }
    SHOAL_TRY(shoal_grid_at(self, 0)->dimensions == 1 ? shoal_refuse_idle(self, ys, "the grid is 1D") : SHOAL_OK);
    for (int axis = 0; axis < 2; axis++) {
        const shoal_value *edges = axis ? ys : shoal_value_member(options, "x");
        if (shoal_value_number(shoal_value_item(edges, 0), NULL) >
            shoal_value_number(shoal_value_item(edges, 1), NULL)) {
            return shoal_refuse(self, edges, "the edges do not ascend; give the lower one first");
        }
    }
    return SHOAL_OK;
}

static shoal_status create_stretches(shoal_instance *self, mask *state, const shoal_value *edges)
{
    const shoal_field *manning = shoal_field_find(self, "manning");
    state->stretches = shoal_instance_allocate(self, (size_t)shoal_value_count(edges) + 1, sizeof *state->stretches);
    for (int k = 0; k < shoal_value_count(edges); k++) {
        stretch *one = &state->stretches[state->stretch_count++];
        one->options = shoal_value_item(edges, k);
        SHOAL_TRY(check_place(self, one));
        SHOAL_TRY(stretch_create(self, k, one));
        water_calls(state)->will_pour(state->service.provider);
        if (one->kind == DISCHARGE && manning && manning->kind == SHOAL_FIXED) {
            shoal_field_declare_read(self, manning);
        }
    }
    if (!state->stretch_count) {
        shoal_instance_skip(self, "force", "mask_plan");
        shoal_instance_skip(self, "force", "mask_impose");
        shoal_instance_skip(self, "limit", "mask_limit");
    }
    return SHOAL_OK;
}

shoal_status mask_create(shoal_instance *self)
{
    const shoal_value *options = shoal_instance_options(self);
    const shoal_value *edges = shoal_value_member(options, "edges");
    mask *state = shoal_instance_new_state(self, sizeof *state);
    state->service = shoal_service_find(self, "water");
    state->water = shoal_water_find(self);
    state->active.grid = shoal_grid_at(self, 0);
    if (!shoal_value_member(options, "raster") && !shoal_value_member(options, "polygons") &&
        !shoal_value_member(options, "exclude") && !shoal_value_count(edges)) {
        return shoal_refuse(self, NULL, "nothing is masked; set raster, polygons or exclude");
    }
    shoal_field_mark_inactive(self, state->water->bed, SHOAL_INACTIVE_BED);
    return create_stretches(self, state, edges);
}

static shoal_status check_solver(shoal_instance *self, const mask *state)
{
    const shoal_instance *staggered = shoal_service_find(self, "staggered").provider;
    if (shoal_driver_has_steps(self)) {
        return shoal_refuse(self, NULL, "needs the plain time loop; leave out either it or time.driver");
    }
    if (staggered && state->stretch_count) {
        return shoal_refuse(self, state->stretches->options,
                            "%s cannot open a mask's edge; use fwave, or drive the grid's sides",
                            shoal_instance_name(staggered));
    }
    return SHOAL_OK;
}

static void deactivate_tiles(const shoal_instance *self, const mask *state)
{
    for (int g = 0; g < shoal_grid_count(self); g++) {
        const shoal_grid *grid = shoal_grid_at(self, g);
        for (int64_t j = 0; j < grid->y.cells; j += shoal_grid_tile_at(grid, 0, j)->ny) {
            for (int64_t i = 0; i < grid->x.cells; i += shoal_grid_tile_at(grid, i, j)->nx) {
                const shoal_tile *tile = shoal_grid_tile_at(grid, i, j);
                if (!area_meets(&state->active, grid, shoal_tile_cells(tile))) {
                    shoal_tile_deactivate(tile);
                }
            }
        }
    }
}

/* The watch, and a device's room for remainders, allow for the levels that will come. */
static void announce_levels(const mask *state)
{
    for (const stretch *one = state->stretches; one < state->stretches + state->stretch_count; one++) {
        for (const source *own = one->sources; one->kind == LEVEL && own < one->sources + one->source_count; own++) {
            const double lowest = fmin(own->steady, shoal_series_range(own->series).lowest);
            water_calls(state)->expect(state->service.provider, own->highest - state->water->sea_level);
            water_calls(state)->expect(state->service.provider, lowest - state->water->sea_level);
        }
    }
}

static void lay_out(shoal_instance *self, mask *state)
{
    deactivate_tiles(self, state);
    faces_lay(self, state);
    announce_levels(state);
}

shoal_status mask_open(shoal_instance *self)
{
    mask *state = shoal_instance_state(self);
    SHOAL_TRY(check_solver(self, state));
    SHOAL_TRY(classes_open(self, shoal_value_member(shoal_instance_options(self), "raster"), &state->raster));
    SHOAL_TRY(area_find(self, state->raster, &state->active));
    SHOAL_TRY(outline_trace(self, &state->active, state->raster, &state->edge));
    for (int k = 0; k < state->stretch_count; k++) {
        SHOAL_TRY(stretch_open(self, &state->stretches[k]));
    }
    SHOAL_TRY(choice_make(self, state));
    lay_out(self, state);
    return SHOAL_OK;
}

static void clear_cells(mask *state, const shoal_tile *tile, bool checks)
{
    const shoal_water *water = state->water;
    float *bed = shoal_tile_write(tile, water->bed);
    float *bed_initial = shoal_tile_write(tile, water->bed_initial);
    float *eta = shoal_tile_write(tile, water->eta);
    float *hu = shoal_tile_write(tile, water->hu);
    float *hv = shoal_tile_write(tile, water->hv);
    uint8_t active[SHOAL_WIDEST_TILE];
    for (int j = 0; j < tile->ny; j++) {
        area_sample(&state->active, shoal_lattice_of(tile->grid, 1), (shoal_window){tile->i, tile->j + j, tile->nx, 1},
                    active);
        for (int i = 0; i < tile->nx; i++) {
            const ptrdiff_t at = j * tile->stride + i;
            if (!active[i]) {
                bed[at] = SHOAL_INACTIVE_BED;
                bed_initial[at] = (float)water->bed_initial->rest;
                shoal_remainder_split(water->eta->remainder, tile, at, eta + at, water->sea_level);
                hu[at] = hv[at] = 0;
            } else if (checks && bed[at] == SHOAL_INACTIVE_BED && !tile->grid->parent) {
                cell_tally_add(&state->unset, tile->grid, tile->i + i, tile->j + j);
            }
        }
    }
}

shoal_status mask_apply(shoal_instance *self, const shoal_tile *tile, const shoal_step *step)
{
    (void)step;
    clear_cells(shoal_instance_state(self), tile, true);
    return SHOAL_OK;
}

/* Undoes what the rest of set-up has put there. */
shoal_status mask_apply_again(shoal_instance *self, const shoal_tile *tile, const shoal_step *step)
{
    (void)step;
    clear_cells(shoal_instance_state(self), tile, false);
    return SHOAL_OK;
}

static void end_set_up(mask *state)
{
    shoal_resampler_close(state->raster);
    free(state->edge.items);
    state->raster = NULL;
    state->edge = (outline){0};
}

shoal_status mask_verify(shoal_instance *self)
{
    return account_give(self, shoal_instance_state(self));
}

shoal_status mask_start(shoal_instance *self)
{
    end_set_up(shoal_instance_state(self));
    return impose_start(self, shoal_instance_state(self));
}

/* Saves or restores an entry. */
static shoal_status keep(shoal_record *record, bool saving, const char *name, int index, double *values, int64_t count)
{
    char key[32];
    snprintf(key, sizeof key, "%s_%d", name, index);
    if (!saving) {
        return shoal_record_get(record, key, values, count);
    }
    shoal_record_put(record, key, values, count);
    return SHOAL_OK;
}

/* What the stretches remember on each grid. */
static shoal_status keep_openings(shoal_instance *self, const mask *state, shoal_record *record, bool saving)
{
    for (int g = 0; g < shoal_grid_count(self); g++) {
        const grid_faces *all = &state->grids[g];
        SHOAL_TRY(keep(record, saving, "lagged", g, all->lagged, all->count));
        for (int s = 0; s < state->stretch_count; s++) {
            SHOAL_TRY(keep(record, saving, "critical", g * state->stretch_count + s, &all->openings[s].critical, 1));
            SHOAL_TRY(keep(record, saving, "owed", g * state->stretch_count + s, &all->openings[s].owed, 1));
        }
    }
    return SHOAL_OK;
}

shoal_status mask_save(shoal_instance *self, shoal_record *record)
{
    const mask *state = shoal_instance_state(self);
    double *numbers = malloc((size_t)(state->active.count + 1) * RUN_NUMBERS * sizeof *numbers);
    if (!numbers) {
        return shoal_fail(self, "out of memory");
    }
    for (int64_t k = 0; k < state->active.count; k++) {
        const run *one = &state->active.runs[k];
        numbers[RUN_NUMBERS * k] = (double)one->j;
        numbers[RUN_NUMBERS * k + 1] = (double)one->first;
        numbers[RUN_NUMBERS * k + 2] = (double)one->stop;
    }
    shoal_record_put(record, "counts", (const double[]){(double)state->active.count, (double)state->face_count}, 2);
    shoal_record_put(record, "runs", numbers, state->active.count * RUN_NUMBERS);
    shoal_record_put(record, "faces", (const double *)state->faces, state->face_count * FACE_NUMBERS);
    free(numbers);
    for (int k = 0; k < state->stretch_count; k++) {
        stretch_save(&state->stretches[k], k, record);
    }
    return keep_openings(self, state, record, true);
}

static shoal_status restore_runs(shoal_record *record, double *numbers, area *active)
{
    SHOAL_TRY(shoal_record_get(record, "runs", numbers, active->count * RUN_NUMBERS));
    for (int64_t k = 0; k < active->count; k++, numbers += RUN_NUMBERS) {
        active->runs[k] = (run){(int64_t)numbers[0], (int64_t)numbers[1], (int64_t)numbers[2]};
    }
    return SHOAL_OK;
}

static shoal_status restore_geometry(shoal_instance *self, mask *state, shoal_record *record)
{
    double counts[2];
    SHOAL_TRY(shoal_record_get(record, "counts", counts, 2));
    free(state->active.runs);
    free(state->faces);
    state->active.count = (int64_t)counts[0];
    state->face_count = (int64_t)counts[1];
    state->active.runs = calloc((size_t)state->active.count + 1, sizeof(run));
    state->faces = calloc((size_t)state->face_count + 1, sizeof(root_face));
    double *numbers = calloc((size_t)state->active.count + 1, RUN_NUMBERS * sizeof *numbers);
    const shoal_status status = numbers && state->active.runs && state->faces
                                    ? restore_runs(record, numbers, &state->active)
                                    : shoal_fail(self, "out of memory");
    free(numbers);
    SHOAL_TRY(status);
    return shoal_record_get(record, "faces", (double *)state->faces, state->face_count * FACE_NUMBERS);
}

shoal_status mask_restore(shoal_instance *self, shoal_record *record)
{
    mask *state = shoal_instance_state(self);
    SHOAL_TRY(restore_geometry(self, state, record));
    for (int k = 0; k < state->stretch_count; k++) {
        SHOAL_TRY(stretch_restore(self, &state->stretches[k], k, record));
    }
    lay_out(self, state);
    state->has_begun = true;
    return keep_openings(self, state, record, false);
}

shoal_status mask_destroy(shoal_instance *self)
{
    mask *state = shoal_instance_state(self);
    end_set_up(state);
    for (int s = 0; s < state->stretch_count; s++) {
        for (int k = 0; k < state->stretches[s].source_count; k++) {
            shoal_series_free(state->stretches[s].sources[k].series);
        }
    }
    free(state->active.runs);
    free(state->faces);
    return SHOAL_OK;
}
