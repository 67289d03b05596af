#include "lib/schedule.h"
#include "vortex.h"

#include <stdio.h>

enum { MOST_DRAWN = 400, LONGEST_POINT = 64 };
static const double RADIANS = M_PI / 180;

/* Of half of each column's longitude, and of half of each row's latitude. */
typedef struct {
    double sine, cosine;
} half_angle;

typedef struct {
    half_angle *columns, *rows;
} grid_angles;

typedef struct {
    shoal_service air;
    wind_kernel *blow;
    vortex_rules rules;
    double from, ramp, fade;
    vortex *vortices;
    int count;
    grid_angles *angles; /* by grid, on a sphere */
} storm;

SHOAL_EXPORT shoal_hook storm_create, storm_open;
SHOAL_EXPORT shoal_record_hook storm_save, storm_restore;
SHOAL_EXPORT shoal_tile_callback storm_step;

static half_angle half_of(double degrees)
{
    return (half_angle){sin(degrees * RADIANS / 2), cos(degrees * RADIANS / 2)};
}

static half_angle less(half_angle a, half_angle b)
{
    return (half_angle){a.sine * b.cosine - a.cosine * b.sine, a.cosine * b.cosine + a.sine * b.sine};
}

/* The distance is the chord, which is 0.2% short at 1500 km. */
static void bear_on_sphere(const shoal_grid *grid, grid_angles angles, shoal_window cells, const vortex *now,
                           bearings *found)
{
    const double radius = grid->radius;
    const half_angle longitude = half_of(now->x);
    const half_angle latitude = half_of(fmax(fmin(now->y, 90), -90));
    const double parallel = 1 - 2 * latitude.sine * latitude.sine;
    const half_angle *columns = angles.columns + cells.i;
#pragma omp simd
    for (int i = 0; i < (int)cells.nx; i++) {
        const double sine = columns[i].sine * longitude.cosine - columns[i].cosine * longitude.sine;
        const double cosine = columns[i].cosine * longitude.cosine + columns[i].sine * longitude.sine;
        found->across[i] = (float)(2 * radius * parallel * sine * cosine);
        found->bend[i] = (float)(2 * radius * parallel * sine * sine);
    }
    for (int j = 0; j < cells.ny; j++) {
        const half_angle own = angles.rows[cells.j + j];
        const half_angle north = less(own, latitude);
        found->rows[j].square = (float)(4 * radius * radius * north.sine * north.sine);
        found->rows[j].stretch = (float)(2 * radius * (1 - 2 * own.sine * own.sine));
        found->rows[j].up = (float)(2 * radius * north.sine * north.cosine);
        found->rows[j].lean = (float)(2 * own.sine * own.cosine);
    }
    found->curvature = (float)(1 / (8 * radius * radius));
}

static void bear_on_plane(const shoal_grid *grid, shoal_window cells, const vortex *now, bearings *found)
{
    for (int i = 0; i < cells.nx; i++) {
        found->across[i] = (float)(shoal_axis_centre(grid->x, cells.i + i) - now->x);
        found->bend[i] = found->across[i] * found->across[i];
    }
    for (int j = 0; j < cells.ny; j++) {
        found->rows[j].up = (float)(shoal_axis_centre(grid->y, cells.j + j) - now->y);
        found->rows[j].square = found->rows[j].up * found->rows[j].up;
        found->rows[j].stretch = 1;
    }
}

static bool sample(const shoal_instance *self, const shoal_grid *grid, shoal_window cells, double time,
                   shoal_air_block *block)
{
    const storm *state = shoal_instance_state(self);
    const double strength = !state->count
                                ? 0
                                : ramp_at(time - state->from, state->ramp) *
                                      ramp_at(state->vortices[state->count - 1].time + state->fade - time, state->fade);
    if (strength == 0) {
        return false;
    }
    const vortex now = vortex_at(state->vortices, state->count, time);
    bearings found = {.nx = (int)cells.nx, .ny = (int)cells.ny};
    if (grid->spherical) {
        bear_on_sphere(grid, state->angles[grid->index], cells, &now, &found);
    } else {
        bear_on_plane(grid, cells, &now, &found);
    }
    state->blow(&now, &state->rules, strength, &found, block);
    return true;
}

static half_angle *angles_of(shoal_instance *self, shoal_axis axis)
{
    half_angle *all = shoal_instance_allocate(self, (size_t)axis.cells, sizeof *all);
    for (int64_t k = 0; k < axis.cells; k++) {
        all[k] = half_of(shoal_axis_centre(axis, k));
    }
    return all;
}

shoal_status storm_create(shoal_instance *self)
{
    const shoal_value *options = shoal_instance_options(self);
    const double inflow = shoal_value_number(options, "inflow_angle") * RADIANS;
    storm *state = shoal_instance_new_state(self, sizeof *state);
    *state = (storm){shoal_service_find(self, "air"),
                     SHOAL_PICK_KERNEL(self, blow),
                     {shoal_value_number(options, "boundary_layer"), shoal_value_number(options, "ten_minute"),
                      shoal_value_number(options, "reach"), sin(inflow), cos(inflow)},
                     shoal_value_number(options, "from"),
                     shoal_value_number(options, "ramp"),
                     shoal_value_number(options, "fade"),
                     .angles = shoal_instance_allocate(self, (size_t)shoal_grid_count(self), sizeof(grid_angles))};
    if (!shoal_clock_date(self)) {
        return shoal_refuse(self, shoal_value_member(options, "track"),
                            "a track has dates, and the run has none; set time.start, as in \"2008-09-10T12:00Z\"");
    }
    for (int g = 0; g < shoal_grid_count(self) && shoal_grid_at(self, g)->spherical; g++) {
        state->angles[g] =
            (grid_angles){angles_of(self, shoal_grid_at(self, g)->x), angles_of(self, shoal_grid_at(self, g)->y)};
    }
    ((const shoal_air_service *)state->air.table)->join(state->air.provider, self, sample);
    return SHOAL_OK;
}

/* In metres, from the grid's nearest point. */
static double distance_to(const shoal_grid *grid, const vortex *now)
{
    const double width = shoal_axis_end(grid->x) - grid->x.origin;
    const double height = shoal_axis_end(grid->y) - grid->y.origin;
    const double east = now->x - grid->x.origin - width / 2;
    const double x = fmax(fabs(grid->spherical ? remainder(east, 360) : east) - width / 2, 0);
    const double y = fmax(fabs(now->y - grid->y.origin - height / 2) - height / 2, 0);
    return grid->spherical ? grid->radius * RADIANS * hypot(x * cos(now->y * RADIANS), y) : hypot(x, y);
}

static void warn_of_reach(shoal_instance *self, const storm *state, const track *path)
{
    const shoal_value *option = shoal_value_member(shoal_instance_options(self), "track");
    const double last = state->vortices[state->count - 1].time;
    const double until = fmin(shoal_clock_end(self), last);
    double nearest = INFINITY;
    for (int k = 0; k <= 1000; k++) {
        const vortex now = vortex_at(state->vortices, state->count, state->from + (until - state->from) * k / 1000);
        nearest = fmin(nearest, distance_to(shoal_grid_at(self, 0), &now));
    }
    if (state->from >= shoal_clock_end(self)) {
        shoal_warn(self, option, "the run ends before `from`, so the storm never acts; lower that, or raise time.end");
    } else if (nearest > state->rules.reach * 2 / 3) {
        shoal_warn(
            self, option,
            "%s stays %.0f km or more from the grid during the run, so it hardly touches it or never does; check "
            "the grid's longitudes and the dates",
            path->title, nearest / 1000);
    } else if (last < shoal_clock_end(self)) {
        shoal_warn(self, option,
                   "the track ends at %s, before the run does, and the storm then fades; shorten time.end, "
                   "or give a longer track, if it should not",
                   describe_time(self, last));
    }
}

/* "time,x,y time,x,y ...", for the report. */
static const char *describe_path(shoal_instance *self, const storm *state)
{
    char *text = shoal_instance_allocate(self, MOST_DRAWN + 1, LONGEST_POINT);
    char *end = text;
    for (int k = 0; k < state->count; k += (state->count + MOST_DRAWN - 1) / MOST_DRAWN) {
        const vortex *one = &state->vortices[k];
        end += snprintf(end, LONGEST_POINT, "%s%.10g,%.7g,%.7g", k ? " " : "", one->time, one->x, one->y);
    }
    return text;
}

static void tell(shoal_instance *self, const storm *state, const track *path, const char *filled, int estimated)
{
    const char *file = shoal_value_text(shoal_instance_options(self), "track");
    double wind = 0;
    double pressure = INFINITY;
    for (int k = 0; k < path->count; k++) {
        wind = fmax(wind, path->fixes[k].wind);
        pressure = fmin(pressure, path->fixes[k].pressure);
    }
    const char *sentence = shoal_instance_format(
        self, "%s, in %s (%s): %d fixes from %s, with up to %.0f knots%s and down to %.0f hPa%s%s%s", path->title, file,
        path->format, path->count, describe_span(self, path->fixes->time, path->fixes[path->count - 1].time), wind,
        path->ten_minute ? " (the WMO agency's, taken as of ten minutes)" : "", pressure,
        *filled ? "; filled in: " : "", filled,
        estimated ? shoal_instance_format(self, ", of which %d were estimated from the wind", estimated) : "");
    shoal_say(self, "%s", sentence);
    shoal_summary_add(self, "sources", sentence,
                      (const shoal_fact[]){{"file", 0, file},
                                           {"storm", 0, path->title},
                                           {"fixes", path->count, NULL},
                                           {"wind", KNOT * wind, NULL},
                                           {"pressure", 100 * pressure, NULL},
                                           {"track", 0, describe_path(self, state)},
                                           {0}});
}

shoal_status storm_open(shoal_instance *self)
{
    storm *state = shoal_instance_state(self);
    const shoal_air *air = ((const shoal_air_service *)state->air.table)->describe(state->air.provider);
    track path = {0};
    const char *filled = "";
    int estimated = 0;
    SHOAL_TRY(track_read(self, &path));
    SHOAL_TRY(track_fill(self, &path, air->ambient_pressure / 100, &filled));
    SHOAL_TRY(vortices_make(self, &path, &state->rules, air, &state->vortices, &estimated));
    state->count = path.count;
    shoal_input_fingerprint(shoal_value_member(shoal_instance_options(self), "track"), 0, state->vortices,
                            sizeof(vortex), (size_t)state->count);
    tell(self, state, &path, filled, estimated);
    warn_of_reach(self, state, &path);
    return SHOAL_OK;
}

shoal_status storm_step(shoal_instance *self, const shoal_tile *tile, const shoal_step *step)
{
    const shoal_service air = ((const storm *)shoal_instance_state(self))->air;
    ((const shoal_air_service *)air.table)->push(air.provider, self, sample, tile, step);
    return SHOAL_OK;
}

static int64_t numbers_in(const storm *state)
{
    return state->count * (int64_t)(sizeof(vortex) / sizeof(double));
}

shoal_status storm_save(shoal_instance *self, shoal_record *record)
{
    const storm *state = shoal_instance_state(self);
    shoal_record_put(record, "count", &(double){state->count}, 1);
    shoal_record_put(record, "vortices", (const double *)state->vortices, numbers_in(state));
    return SHOAL_OK;
}

shoal_status storm_restore(shoal_instance *self, shoal_record *record)
{
    storm *state = shoal_instance_state(self);
    double count = 0;
    SHOAL_TRY(shoal_record_get(record, "count", &count, 1));
    state->count = (int)count;
    state->vortices = shoal_instance_allocate(self, (size_t)count, sizeof(vortex));
    return shoal_record_get(record, "vortices", (double *)state->vortices, numbers_in(state));
}
