#include "gale.h"
#include "perturb.h"
#include "service.h"

#include <shoal/handover.h>

typedef struct {
    shoal_service air, device;
    wind_kernel *blow;
    vortex_rules rules;
    shoal_onset onset;
    double fade;
    vortex *vortices;
    wind_radii *radii; /* NULL unless the vortex follows the isotachs */
    int count;
    eye *centres; /* by grid */
} storm;

SHOAL_EXPORT shoal_hook storm_create, storm_open;
SHOAL_EXPORT shoal_record_hook storm_save, storm_restore;
SHOAL_EXPORT shoal_tile_callback storm_step, storm_launch, storm_step_on_host;

static double strength_at(const storm *state, double time)
{
    return !state->count ? 0
                         : shoal_onset_strength(&state->onset, time) *
                               shoal_ramp(state->vortices[state->count - 1].time + state->fade - time, state->fade);
}

static gale gale_at(const storm *state, const shoal_grid *grid, double time, double strength, bool is_inset)
{
    const vortex now = vortex_at(state->vortices, state->count, time);
    wind_radii radii;
    if (state->radii) {
        moment_interpolate(moment_at(state->vortices, state->count, time), state->radii, sizeof radii, &radii);
    }
    gale found = {.centre = state->centres[grid->index]};
    eye_move(&found.centre, grid, now.x, now.y);
    found.shape = gale_profile(&now, state->radii ? &radii : NULL, &state->rules, is_inset ? 1 : strength);
    found.shape.cover = (float)strength;
    return found;
}

static bool inset(const shoal_instance *self, const shoal_grid *grid, shoal_window cells, double time,
                  shoal_air_block *block, shoal_air_cover *cover)
{
    const storm *state = shoal_instance_state(self);
    const double strength = strength_at(state, time);
    if (strength > 0) {
        const gale now = gale_at(state, grid, time, strength, cover);
        state->blow(&now, shoal_grid_tile_at(grid, 0, 0), cells, block, cover);
    }
    return strength > 0;
}

static bool sample(const shoal_instance *self, const shoal_grid *grid, shoal_window cells, double time,
                   shoal_air_block *block)
{
    return inset(self, grid, cells, time, block, NULL);
}

static shoal_status give(shoal_instance *self, const shoal_grid *grid, double time, bool is_inset, air_given *given)
{
    const storm *state = shoal_instance_state(self);
    const double strength = strength_at(state, time);
    SHOAL_TRY(eye_send(self, &state->centres[grid->index]));
    if (strength > 0) {
        const gale now = gale_at(state, grid, time, strength, is_inset);
        AIR_GIVE(given, now);
    }
    return SHOAL_OK;
}

shoal_status storm_create(shoal_instance *self)
{
    const shoal_value *options = shoal_instance_options(self);
    const double inflow = shoal_value_number(options, "inflow_angle") * RADIANS;
    storm *state = shoal_instance_new_state(self, sizeof *state);
    *state = (storm){shoal_service_find(self, "air"),
                     shoal_service_find(self, "air_device"),
                     SHOAL_PICK_KERNEL(self, blow),
                     {shoal_value_number(options, "boundary_layer"), shoal_value_number(options, "ten_minute"),
                      shoal_value_number(options, "reach"), sin(inflow), cos(inflow)},
                     {shoal_value_number(options, "from"), INFINITY, shoal_value_number(options, "ramp"), 0},
                     shoal_value_number(options, "fade"),
                     .centres = shoal_instance_allocate(self, (size_t)shoal_grid_count(self), sizeof(eye))};
    if (!shoal_clock_date(self)) {
        return shoal_refuse(self, shoal_value_member(options, "track"),
                            "a track has dates, and the run has none; set time.start, as in \"2008-09-10T12:00Z\"");
    }
    const shoal_air_service *air = state->air.table;
    for (int g = 0; g < shoal_grid_count(self); g++) {
        state->centres[g] = eye_prepare(self, shoal_grid_at(self, g));
    }
    shoal_handover_onset(self, "", &state->onset);
    air->join_blend(state->air.provider, self, sample, inset);
    ((const air_device_service *)state->device.table)->offer(state->device.provider, self, give);
    return shoal_schedule_check(self, shoal_value_member(options, "from"), NULL);
}

static void choose_callback(shoal_instance *self)
{
    const shoal_service device = ((const storm *)shoal_instance_state(self))->device;
    const bool can_push = ((const air_device_service *)device.table)->can_push(device.provider, self);
    shoal_instance_skip(self, "solve", can_push ? "storm_step_on_host" : "storm_step");
}

/* Gives a course that has its path the rest. */
static shoal_status make_course(shoal_instance *self, storm_course *course, int *estimated, radii_census *census)
{
    const storm *state = shoal_instance_state(self);
    const shoal_air *air = ((const shoal_air_service *)state->air.table)->describe(state->air.provider);
    SHOAL_TRY(vortices_make(self, &course->path, &state->rules, air, &course->vortices, estimated));
    if (shoal_value_is(shoal_instance_options(self), "vortex", "isotachs")) {
        course->radii = isotachs_fit(self, &course->path, course->vortices, &state->rules, census);
    }
    return SHOAL_OK;
}

static shoal_status perturb(shoal_instance *self, double ambient_hpa, storm_course *course)
{
    perturbation how;
    SHOAL_TRY(perturbation_read(self, &course->path, &how));
    if (!how.acts) {
        return SHOAL_OK;
    }
    storm_course changed = {perturb_path(self, &how, &course->path), NULL, NULL};
    SHOAL_TRY(make_course(self, &changed, &(int){0}, &(radii_census){0}));
    perturb_vortices(&how, ambient_hpa, &changed);
    *course = perturb_splice(self, how.from, course, &changed);
    perturbation_tell(self, &how, &course->path);
    return SHOAL_OK;
}

shoal_status storm_open(shoal_instance *self)
{
    storm *state = shoal_instance_state(self);
    const shoal_value *option = shoal_value_member(shoal_instance_options(self), "track");
    const shoal_air *air = ((const shoal_air_service *)state->air.table)->describe(state->air.provider);
    storm_course course = {0};
    radii_census census = {0};
    const char *filled = "";
    int estimated = 0;
    SHOAL_TRY(track_read(self, &course.path));
    track_check(self, &course.path);
    SHOAL_TRY(track_fill(self, &course.path, air->ambient_pressure / 100, &filled));
    SHOAL_TRY(make_course(self, &course, &estimated, &census));
    SHOAL_TRY(perturb(self, air->ambient_pressure / 100, &course));
    state->vortices = course.vortices;
    state->radii = course.radii;
    state->count = course.path.count;
    shoal_input_fingerprint(option, 0, state->vortices, sizeof(vortex), (size_t)state->count);
    track_tell(self, &course.path, state->vortices, filled, estimated);
    if (state->radii) {
        shoal_input_fingerprint(option, state->count, state->radii, sizeof(wind_radii), (size_t)state->count);
        isotachs_tell(self, &course.path, &census);
    }
    choose_callback(self);
    return SHOAL_OK;
}

shoal_status storm_step(shoal_instance *self, const shoal_tile *tile, const shoal_step *step)
{
    const shoal_service air = ((const storm *)shoal_instance_state(self))->air;
    ((const shoal_air_service *)air.table)->push(air.provider, self, sample, tile, step);
    return SHOAL_OK;
}

shoal_status storm_step_on_host(shoal_instance *self, const shoal_tile *tile, const shoal_step *step)
{
    return storm_step(self, tile, step);
}

shoal_status storm_launch(shoal_instance *self, const shoal_tile *largest, const shoal_step *step)
{
    const shoal_service device = ((const storm *)shoal_instance_state(self))->device;
    return ((const air_device_service *)device.table)->push(device.provider, self, largest, step);
}

static int64_t numbers_in(const storm *state, size_t size)
{
    return state->count * (int64_t)(size / sizeof(double));
}

shoal_status storm_save(shoal_instance *self, shoal_record *record)
{
    const storm *state = shoal_instance_state(self);
    shoal_record_put(record, "count", &(double){state->count}, 1);
    shoal_record_put(record, "vortices", (const double *)state->vortices, numbers_in(state, sizeof(vortex)));
    if (state->radii) {
        shoal_record_put(record, "radii", (const double *)state->radii, numbers_in(state, sizeof(wind_radii)));
    }
    return SHOAL_OK;
}

shoal_status storm_restore(shoal_instance *self, shoal_record *record)
{
    storm *state = shoal_instance_state(self);
    double count = 0;
    SHOAL_TRY(shoal_record_get(record, "count", &count, 1));
    const bool opened = state->count;
    state->count = (int)count;
    state->vortices = shoal_instance_allocate(self, (size_t)count, sizeof(vortex));
    SHOAL_TRY(shoal_record_get(record, "vortices", (double *)state->vortices, numbers_in(state, sizeof(vortex))));
    if (shoal_record_has(record, "radii")) {
        state->radii = shoal_instance_allocate(self, (size_t)count, sizeof(wind_radii));
        SHOAL_TRY(shoal_record_get(record, "radii", (double *)state->radii, numbers_in(state, sizeof(wind_radii))));
    }
    choose_callback(self);
    if (!opened && state->count) {
        track_warn_of_end(self, state->vortices[state->count - 1].time);
    }
    return SHOAL_OK;
}

static storm_fix locate(const shoal_instance *self, double time)
{
    const storm *state = shoal_instance_state(self);
    const double strength = strength_at(state, time);
    if (strength == 0) {
        return (storm_fix){0};
    }
    const vortex now = vortex_at(state->vortices, state->count, time);
    return (storm_fix){strength, now.x, now.y, state->rules.boundary_layer * now.wind + hypot(now.east, now.north)};
}

SHOAL_EXPORT const storm_track_service storm_track = {sizeof storm_track, locate, track_first_time};
