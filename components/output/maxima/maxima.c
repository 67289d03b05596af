/* The extremes of a run, taken at every step and written at its end or at a stop. */

#include "fine.h"
#include "lib/highest.h"
#include "track.h"
#include <shoal/arrival.h>

#include <math.h>
#include <shoal/driver.h>
#include <shoal/kit/schedule.h>
#include <shoal/kit/writer.h>
#include <shoal/ranks.h>
#include <string.h>

typedef struct {
    records kept; /* first, for the views */
    track_kernel *track;
    track_depth_kernel *track_depth;
    track_wind_kernel *track_wind;
    shoal_writer *writer;
    shoal_service air, air_device;
    bool *tracked; /* by grid */
    bool threshold_lent;
    bool is_opened;
} maxima;

SHOAL_EXPORT shoal_hook maxima_create, maxima_open, maxima_estimate, maxima_reserve, maxima_finish;
SHOAL_EXPORT shoal_record_hook maxima_restore;
SHOAL_EXPORT shoal_tile_callback maxima_prepare, maxima_track, maxima_launch, maxima_track_depth, maxima_launch_depth,
    maxima_track_wind, maxima_track_wind_on_host, maxima_launch_wind;
SHOAL_EXPORT shoal_errand_hook maxima_errand;

/* A record that is not listed costs neither time nor memory. */
static const shoal_field *keep_if_chosen(shoal_instance *self, const shoal_field *const *chosen, const char *name)
{
    const shoal_field *field = shoal_field_find(self, name);
    if (!shoal_fields_include(chosen, field)) {
        return NULL;
    }
    shoal_field_declare_write(self, field);
    return field;
}

/* The file holds the chosen records, and then the two beds. */
static shoal_status make_writer(shoal_instance *self, maxima *state, const shoal_field *const *chosen)
{
    const shoal_field **written = shoal_instance_allocate(self, (size_t)shoal_field_count(self) + 1, sizeof(void *));
    int count = 0;
    for (; chosen[count]; count++) {
        written[count] = chosen[count];
    }
    written[count] = state->kept.water.bed;
    written[count + 1] = state->kept.water.bed_initial;
    const shoal_writer_request request = {
        sizeof request,
        .file = "maxima.nc",
        .title = "Extremes of a Shoal run",
        .options = shoal_instance_options(self),
        .constants = written,
        .nearly_empty = (const shoal_field *const[]){shoal_field_find(self, "flood_depth"), NULL}};
    SHOAL_TRY(shoal_writer_new(self, &request, &state->writer));
    state->tracked = shoal_instance_allocate(self, (size_t)shoal_grid_count(self), sizeof *state->tracked);
    for (int k = 0; k < shoal_grid_count(self); k++) {
        state->tracked[k] = shoal_writer_takes(state->writer, shoal_grid_at(self, k));
    }
    return SHOAL_OK;
}

shoal_status maxima_create(shoal_instance *self)
{
    const shoal_value *options = shoal_instance_options(self);
    const shoal_water *water = shoal_water_find(self);
    const shoal_field *wind_max = shoal_field_find(self, "wind_max");
    const double min_depth = shoal_value_number(options, "min_depth");
    maxima *state = shoal_instance_new_state(self, sizeof *state);
    const shoal_field *const *chosen = NULL;
    SHOAL_TRY(shoal_fields_listed(self, shoal_value_member(options, "fields"), &chosen));
    state->track = SHOAL_PICK_KERNEL(self, track);
    state->track_depth = SHOAL_PICK_KERNEL(self, track_depth);
    state->track_wind = SHOAL_PICK_KERNEL(self, track_wind);
    state->kept =
        (records){.water = *water,
                  .eta_max = shoal_field_find(self, "eta_max"),
                  .time_of_max = shoal_field_find(self, "time_of_max"),
                  .speed_max = keep_if_chosen(self, chosen, "speed_max"),
                  .arrival_time = keep_if_chosen(self, chosen, "arrival_time"),
                  .flux_max = keep_if_chosen(self, chosen, "momentum_flux_max"),
                  .eta_min = keep_if_chosen(self, chosen, "eta_min"),
                  .discharge_max = keep_if_chosen(self, chosen, "depth_speed_max"),
                  .flow_depth = shoal_field_find(self, "subgrid_flow_depth"),
                  .storage = water->bed->detail,
                  .wet_duration = keep_if_chosen(self, chosen, "wet_duration"),
                  .wind_max = shoal_fields_include(chosen, wind_max) ? wind_max : NULL,
                  .eta_start = shoal_field_find(self, "eta_start"),
                  .depth_max = shoal_field_find(self, "maxima_depth"),
                  .arrival_threshold = (float)shoal_value_number(options, "arrival_threshold"),
                  .min_depth = isnan(min_depth) ? 50 * water->dry_depth : fmaxf((float)min_depth, water->dry_depth)};
    if (state->kept.flow_depth) {
        shoal_field_declare_read(self, state->kept.flow_depth);
    }
    state->air = shoal_service_find(self, "air");
    state->air_device = shoal_service_find(self, "air_device");
    if (state->kept.wind_max && !state->air.table) {
        return shoal_refuse(self, shoal_value_member(options, "fields"),
                            "wind_max needs a wind; list storm or weather in groups.solve, or leave it out");
    }
    if (!state->kept.speed_max && !state->kept.flux_max) {
        SHOAL_TRY(shoal_refuse_idle(self, shoal_value_member(options, "min_depth"),
                                    "`fields` lists neither speed_max nor momentum_flux_max"));
    }
    if (!state->kept.wind_max) {
        shoal_instance_skip(self, "output", "maxima_track_wind");
        shoal_instance_skip(self, "output", "maxima_track_wind_on_host");
    } else {
        shoal_field_declare_read(self, shoal_field_find(self, "upwind_roughness"));
    }
    if (shoal_driver_has_steps(self)) {
        shoal_warn(self, NULL,
                   "sees only the ends of the driver's steps, and misses the peaks between them; shorten those");
    }
    shoal_field_set_rest(state->kept.eta_max, water->sea_level);
    shoal_field_set_rest(state->kept.eta_start, water->sea_level);
    shoal_field_set_rest(shoal_field_find(self, "arrival_time"), INFINITY);
    shoal_field_set_rest(shoal_field_find(self, "eta_min"), water->sea_level);
    state->kept.from = shoal_value_number(options, "from");
    state->kept.until = fmin(shoal_value_number(options, "until"), INFINITY);
    return make_writer(self, state, chosen);
}

static double arrival_threshold(const shoal_instance *self)
{
    maxima *state = shoal_instance_state(self);
    state->threshold_lent = true;
    return state->kept.arrival_threshold;
}

SHOAL_EXPORT const shoal_arrival_service maxima_arrival = {sizeof maxima_arrival, arrival_threshold};

static bool tracks(const shoal_instance *self, const shoal_grid *grid)
{
    return ((const maxima *)shoal_instance_state(self))->tracked[grid->index];
}

SHOAL_EXPORT const highest_service maxima_highest = {sizeof maxima_highest, tracks, fine_view};

/* Whether the bed moves is known once the sources have read their inputs. */
static void drop_needless_callbacks(shoal_instance *self)
{
    const maxima *state = shoal_instance_state(self);
    const records *kept = &state->kept;
    const air_device_service *air = state->air_device.table;
    if (kept->wind_max) {
        const bool can_sample = air && air->can_sample(state->air_device.provider);
        shoal_instance_skip(self, "output", can_sample ? "maxima_track_wind_on_host" : "maxima_track_wind");
    }
    if (shoal_field_changes(kept->depth_max) && !shoal_field_changes(kept->water.bed)) {
        shoal_instance_skip(self, "output", "maxima_track_depth");
    }
}

/* Stations ask for the threshold as they are created, on the lead. */
shoal_status maxima_open(shoal_instance *self)
{
    maxima *state = shoal_instance_state(self);
    drop_needless_callbacks(self);
    state->is_opened = true;
    SHOAL_TRY(fine_add(self, state->writer));
    SHOAL_TRY(fine_open(self, state->writer));
    return state->kept.arrival_time || state->threshold_lent || shoal_ranks_own(self) != 0
               ? SHOAL_OK
               : shoal_refuse_idle(self, shoal_value_member(shoal_instance_options(self), "arrival_threshold"),
                                   "`fields` does not list arrival_time, and no stations take it");
}

shoal_status maxima_restore(shoal_instance *self, shoal_record *record)
{
    (void)record;
    const maxima *state = shoal_instance_state(self);
    drop_needless_callbacks(self);
    return state->is_opened ? SHOAL_OK : fine_add(self, state->writer);
}

/* Starts the records from the water as it is. */
shoal_status maxima_prepare(shoal_instance *self, const shoal_tile *tile, const shoal_step *step)
{
    (void)step;
    const records *kept = shoal_instance_state(self);
    const shoal_field *levels[] = {kept->eta_max, kept->eta_start, kept->eta_min, NULL};
    const bool moves = shoal_field_changes(kept->water.bed);
    for (int j = 0; j < tile->ny; j++) {
        const ptrdiff_t first = j * tile->stride;
        const float *eta = (const float *)shoal_tile_read(tile, kept->water.eta) + first;
        for (const shoal_field **level = levels; *level; level++) {
            memcpy((float *)shoal_tile_write(tile, *level) + first, eta, (size_t)tile->nx * sizeof *eta);
        }
        float *start = (float *)shoal_tile_write(tile, kept->eta_start) + first;
        for (int i = 0; moves && i < tile->nx; i++) {
            start[i] -= records_rise(kept, tile, first + i);
        }
    }
    return SHOAL_OK;
}

static bool is_tracked(const maxima *state, const shoal_step *step)
{
    return state->tracked[step->grid->index] && step->end <= state->kept.until;
}

static records for_kernel(const maxima *state, const shoal_step *step)
{
    records given = state->kept;
    given.bed_moves = shoal_field_changes(given.water.bed);
    given.restarts = step->start < given.from;
    given.counts = step->end >= given.from;
    return given;
}

shoal_status maxima_track(shoal_instance *self, const shoal_tile *tile, const shoal_step *step)
{
    const maxima *state = shoal_instance_state(self);
    const records given = for_kernel(state, step);
    if (is_tracked(state, step)) {
        state->track(&given, tile, step);
    }
    return SHOAL_OK;
}

shoal_status maxima_launch(shoal_instance *self, const shoal_tile *largest, const shoal_step *step)
{
    (void)largest;
    const maxima *state = shoal_instance_state(self);
    const records given = for_kernel(state, step);
    return is_tracked(state, step) ? SHOAL_LAUNCH_CELLS(self, track, given) : SHOAL_OK;
}

shoal_status maxima_track_depth(shoal_instance *self, const shoal_tile *tile, const shoal_step *step)
{
    const maxima *state = shoal_instance_state(self);
    const records given = for_kernel(state, step);
    if (is_tracked(state, step)) {
        state->track_depth(&given, tile, step);
    }
    return SHOAL_OK;
}

shoal_status maxima_launch_depth(shoal_instance *self, const shoal_tile *largest, const shoal_step *step)
{
    (void)largest;
    const maxima *state = shoal_instance_state(self);
    const records given = for_kernel(state, step);
    return is_tracked(state, step) ? SHOAL_LAUNCH_CELLS(self, track_depth, given) : SHOAL_OK;
}

shoal_status maxima_track_wind(shoal_instance *self, const shoal_tile *tile, const shoal_step *step)
{
    const maxima *state = shoal_instance_state(self);
    const bool counts = is_tracked(state, step) && step->end >= state->kept.from;
    _Alignas(64) shoal_air_block air;
    for (int j = 0; counts && j < tile->ny; j += SHOAL_AIR_HEIGHT) {
        for (int i = 0; i < tile->nx; i += SHOAL_AIR_WIDTH) {
            const shoal_window cells =
                shoal_window_part(shoal_tile_cells(tile), i, j, SHOAL_AIR_WIDTH, SHOAL_AIR_HEIGHT);
            ((const shoal_air_service *)state->air.table)
                ->sample_tile(state->air.provider, tile, cells, step->end, &air);
            state->track_wind(&state->kept, tile, cells, &air);
        }
    }
    return SHOAL_OK;
}

shoal_status maxima_track_wind_on_host(shoal_instance *self, const shoal_tile *tile, const shoal_step *step)
{
    return maxima_track_wind(self, tile, step);
}

shoal_status maxima_launch_wind(shoal_instance *self, const shoal_tile *largest, const shoal_step *step)
{
    const maxima *state = shoal_instance_state(self);
    const shoal_launch launch = {"track_wind", &state->kept, sizeof state->kept, 0, 0, NULL};
    if (!is_tracked(state, step) || step->end < state->kept.from) {
        return SHOAL_OK;
    }
    return ((const air_device_service *)state->air_device.table)
        ->sample_wind(state->air_device.provider, self, largest, step, &launch);
}

shoal_status maxima_errand(shoal_instance *self, shoal_errand *errand)
{
    return shoal_writer_errand(((const maxima *)shoal_instance_state(self))->writer, errand);
}

shoal_status maxima_estimate(shoal_instance *self)
{
    return shoal_writer_estimate(((const maxima *)shoal_instance_state(self))->writer);
}

shoal_status maxima_reserve(shoal_instance *self)
{
    return shoal_writer_reserve(((const maxima *)shoal_instance_state(self))->writer);
}

shoal_status maxima_finish(shoal_instance *self)
{
    const maxima *state = shoal_instance_state(self);
    const double now = shoal_clock_now(self);
    if (state->kept.from > 0 || state->kept.until < now) {
        shoal_writer_set_attribute(state->writer, "span",
                                   shoal_describe_span(self, state->kept.from, fmin(state->kept.until, now)));
    }
    return shoal_writer_finish(state->writer);
}
