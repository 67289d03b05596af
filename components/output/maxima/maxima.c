/* The extremes of a run, taken at every step and written at its end or at a stop. */
#include "lib/field_choice.h"
#include "lib/grid_file.h"
#include "track.h"

#include <math.h>
#include <string.h>

typedef struct {
    records kept;
    track_kernel *track;
    field_choice chosen;
    const char *path;
} maxima;

SHOAL_EXPORT shoal_hook maxima_create, maxima_open, maxima_reserve, maxima_finish;
SHOAL_EXPORT shoal_tile_callback maxima_prepare, maxima_track;
SHOAL_EXPORT shoal_view maxima_view_eta, maxima_view_h, maxima_view_speed, maxima_view_time, maxima_view_arrival;

/* A record that is not listed costs neither time nor memory. */
static const shoal_field *keep_if_chosen(shoal_instance *self, const field_choice *chosen, const char *name)
{
    const shoal_field *field = shoal_field_find(self, name);
    if (!field_choice_has(chosen, field)) {
        return NULL;
    }
    shoal_field_declare_write(self, field);
    return field;
}

shoal_status maxima_create(shoal_instance *self)
{
    const shoal_value *options = shoal_instance_options(self);
    const shoal_water *water = shoal_water_find(self);
    const double min_depth = shoal_value_number(options, "min_depth");
    maxima *state = shoal_instance_new_state(self, sizeof *state);
    SHOAL_TRY(field_choice_read(self, "fields", &state->chosen));
    state->track = SHOAL_PICK_KERNEL(self, track);
    state->kept =
        (records){.water = water,
                  .eta_max = shoal_field_find(self, "eta_max"),
                  .time_of_max = shoal_field_find(self, "time_of_max"),
                  .speed_max = keep_if_chosen(self, &state->chosen, "speed_max"),
                  .arrival_time = keep_if_chosen(self, &state->chosen, "arrival_time"),
                  .eta_start = shoal_field_find(self, "eta_start"),
                  .arrival_threshold = (float)shoal_value_number(options, "arrival_threshold"),
                  .min_depth = isnan(min_depth) ? 50 * water->dry_depth : fmaxf((float)min_depth, water->dry_depth)};
    shoal_field_set_rest(state->kept.eta_max, water->sea_level);
    shoal_field_set_rest(state->kept.eta_start, water->sea_level);
    shoal_field_set_rest(shoal_field_find(self, "arrival_time"), INFINITY);
    return shoal_output_claim(self, NULL, "maxima.nc", &state->path);
}

shoal_status maxima_open(shoal_instance *self)
{
    const maxima *state = shoal_instance_state(self);
    if (shoal_field_changes(state->kept.water->bed) &&
        field_choice_has(&state->chosen, shoal_field_find(self, "h_max"))) {
        shoal_warn(self, NULL,
                   "a component moves the bed during this run, and h_max is eta_max above the final bed; for "
                   "depths at other times, write frames of h");
    }
    return SHOAL_OK;
}

shoal_status maxima_prepare(shoal_instance *self, const shoal_tile *tile, const shoal_step *step)
{
    (void)step;
    const records *kept = &((const maxima *)shoal_instance_state(self))->kept;
    for (int j = 0; j < tile->ny; j++) {
        const ptrdiff_t first = j * tile->stride;
        const float *eta = (const float *)shoal_tile_read(tile, kept->water->eta) + first;
        memcpy((float *)shoal_tile_write(tile, kept->eta_max) + first, eta, (size_t)tile->nx * sizeof *eta);
        memcpy((float *)shoal_tile_write(tile, kept->eta_start) + first, eta, (size_t)tile->nx * sizeof *eta);
    }
    return SHOAL_OK;
}

shoal_status maxima_track(shoal_instance *self, const shoal_tile *tile, const shoal_step *step)
{
    const maxima *state = shoal_instance_state(self);
    state->track(&state->kept, tile, (float)step->end);
    return SHOAL_OK;
}

/* The file's fields in turn, and then NULL. */
static const shoal_field *written(const maxima *state, int index)
{
    const shoal_field *beds[] = {state->kept.water->bed, state->kept.water->bed_initial, NULL};
    return index < state->chosen.count ? state->chosen.items[index] : beds[index - state->chosen.count];
}

static grid_file new_file(shoal_instance *self)
{
    return (grid_file){.self = self, .grid = shoal_grid_at(self, 0), .compression = 1};
}

shoal_status maxima_reserve(shoal_instance *self)
{
    const maxima *state = shoal_instance_state(self);
    grid_file file = new_file(self);
    for (int k = 0; written(state, k); k++) {
        shoal_clock_reserve(self, grid_file_estimate(&file, written(state, k)));
    }
    return SHOAL_OK;
}

shoal_status maxima_finish(shoal_instance *self)
{
    const maxima *state = shoal_instance_state(self);
    grid_file file = new_file(self);
    grid_file_create(&file, state->path, "Extremes of a Shoal run");
    for (int k = 0; written(state, k); k++) {
        grid_file_define(&file, written(state, k), false);
    }
    for (int k = 0; written(state, k); k++) {
        grid_file_write(&file, written(state, k), -1, NULL, NULL);
    }
    return grid_file_publish(&file);
}

/* A row of a record, or NaN where the cell has never been wet. */
static void view_where_wet(const records *kept, const shoal_field *field, const shoal_tile *tile, ptrdiff_t first,
                           int count, double *values)
{
    const float *eta_max = (const float *)shoal_tile_read(tile, kept->eta_max) + first;
    const float *bed = (const float *)shoal_tile_read(tile, kept->water->bed) + first;
    const float *stored = field ? (const float *)shoal_tile_read(tile, field) + first : NULL;
    for (int k = 0; k < count; k++) {
        values[k] = stored && eta_max[k] - bed[k] > kept->water->dry_depth ? stored[k] : NAN;
    }
}

static const records *records_of(const shoal_instance *self)
{
    return &((const maxima *)shoal_instance_state(self))->kept;
}

void maxima_view_eta(const shoal_instance *self, const shoal_tile *tile, int i, int j, int count, double *values)
{
    view_where_wet(records_of(self), records_of(self)->eta_max, tile, j * tile->stride + i, count, values);
}

void maxima_view_time(const shoal_instance *self, const shoal_tile *tile, int i, int j, int count, double *values)
{
    view_where_wet(records_of(self), records_of(self)->time_of_max, tile, j * tile->stride + i, count, values);
}

void maxima_view_h(const shoal_instance *self, const shoal_tile *tile, int i, int j, int count, double *values)
{
    const records *kept = records_of(self);
    const float *eta_max = (const float *)shoal_tile_read(tile, kept->eta_max) + j * tile->stride + i;
    const float *bed = (const float *)shoal_tile_read(tile, kept->water->bed) + j * tile->stride + i;
    for (int k = 0; k < count; k++) {
        values[k] = fmax((double)eta_max[k] - bed[k], 0);
    }
}

void maxima_view_speed(const shoal_instance *self, const shoal_tile *tile, int i, int j, int count, double *values)
{
    view_where_wet(records_of(self), records_of(self)->speed_max, tile, j * tile->stride + i, count, values);
    for (int k = 0; k < count; k++) {
        values[k] = sqrt(values[k]);
    }
}

void maxima_view_arrival(const shoal_instance *self, const shoal_tile *tile, int i, int j, int count, double *values)
{
    view_where_wet(records_of(self), records_of(self)->arrival_time, tile, j * tile->stride + i, count, values);
    for (int k = 0; k < count; k++) {
        values[k] = isinf(values[k]) ? NAN : values[k];
    }
}
