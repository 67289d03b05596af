#include "command/lib/json_facts.h"
#include "forcing/storm/service.h"
#include "init.h"

#include <shoal/date.h>
#include <shoal/kit/series.h>
#include <shoal/layout.h>
#include <stdlib.h>

enum { SIDE = 64, HOUR = 3600, DAY = 24 * HOUR };

static const double GRAVITY = 9.81;
static const double STORM_RADIUS = 150e3; /* m */

/* The caller closes the model, even if this fails. */
static shoal_status begin(const plan *made, const char *flag, const char *settings, shoal_model **model)
{
    *model = shoal_model_new_like(made->self, NULL);
    shoal_model_set_threads(*model, 1);
    return shoal_model_add_text(*model, flag,
                                shoal_instance_format(made->self, "grid = { %s cells = [%d, %d]; }; %s\n",
                                                      run_file_grid(made), SIDE, SIDE, settings));
}

typedef shoal_status inspection(plan *made, shoal_instance *handle);

/* Takes a case up to a stage, and looks at it. On failure, `error` says why. */
static shoal_status inspect(plan *made, const char *flag, const char *settings, shoal_stage stage, inspection *look,
                            const char **error)
{
    shoal_model *model = NULL;
    shoal_status status = begin(made, flag, settings, &model);
    status = status == SHOAL_OK ? shoal_model_rehearse(model, stage, NULL) : status;
    status = status == SHOAL_OK ? look(made, shoal_model_handle(model)) : status;
    *error = shoal_instance_format(made->self, "%s", shoal_model_error(model));
    shoal_model_close(model);
    return status;
}

static shoal_status relay(const plan *made, shoal_status status, const char *error)
{
    return status == SHOAL_BAD_INPUT ? shoal_refuse(made->self, NULL, "%s", error)
           : status == SHOAL_FAILED  ? shoal_fail(made->self, "%s", error)
                                     : status;
}

/* Settings for a flat sea, with a date unless that is NaN. */
static const char *on_flat_sea(const plan *made, double start, const char *solve, const char *block)
{
    shoal_instance *self = made->self;
    return shoal_instance_format(
        self,
        "time = { %s end = 1; }; formula = { bed = \"-10\"; }; groups = { setup = \"formula\"; solve = [%s]; output = "
        "(); }; %s",
        isnan(start) ? "" : shoal_instance_format(self, "start = \"%s\";", shoal_date_write(start).text), solve, block);
}

static void follow_record(plan *made, const shoal_series *levels, double origin)
{
    const shoal_reading *readings = shoal_series_readings(levels);
    const shoal_reading last = readings[shoal_series_count(levels) - 1];
    const double start = isnan(made->start) && !isnan(origin) ? floor(readings->time) : 0;
    made->start = origin + start;
    made->sea_level = start < readings->time ? readings->value : shoal_series_at(levels, fmin(start, last.time));
    if (isnan(made->duration) && last.time > start) {
        made->duration = ceil(last.time - start);
    }
}

static shoal_status read_record(plan *made, shoal_instance *handle)
{
    shoal_instance *boundary = shoal_service_find(handle, "boundary_levels").provider;
    const shoal_series_request request = {sizeof request, SHOAL_SERIES_ELEVATION,
                                          .options = shoal_value_member(shoal_instance_options(boundary), "west")};
    shoal_series *levels = NULL;
    const shoal_status status = shoal_series_read(boundary, &request, &levels);
    if (status == SHOAL_OK) {
        follow_record(made, levels, shoal_clock_origin(boundary));
    }
    shoal_series_free(levels);
    return status;
}

/* A record of dates can be read only in a run that has one, and any will do. */
shoal_status trial_of_level(plan *made)
{
    const char *side = shoal_instance_format(
        made->self, "boundary = { all = \"wall\"; west = { type = \"level\"; file = %s; }; };", made->level);
    const char *error = NULL;
    shoal_status status =
        inspect(made, "--level", on_flat_sea(made, made->start, "\"fwave\"", side), SHOAL_CREATED, read_record, &error);
    if (status == SHOAL_BAD_INPUT && isnan(made->start)) {
        status = inspect(made, "--level", on_flat_sea(made, 0, "\"fwave\"", side), SHOAL_CREATED, read_record, &error);
    }
    /* The run file's own trial names the line at which to mend a record that needs more keys. */
    return status == SHOAL_BAD_INPUT ? SHOAL_OK : relay(made, status, error);
}

static shoal_status find_spacing(plan *made, shoal_instance *handle)
{
    const shoal_service detail = shoal_service_find(handle, "relief_detail");
    return ((const shoal_relief_detail_service *)detail.table)->finest(detail.provider, &made->spacing);
}

/* Ground that only the record's low water bares is sea too. */
static double shoreline(const plan *made)
{
    return fmax(made->sea_level, 0);
}

static shoal_status find_sea(plan *made, shoal_instance *handle)
{
    double *bed = shoal_instance_allocate(made->self, (size_t)SIDE * SIDE, sizeof *bed);
    shoal_field_get(shoal_grid_at(handle, 0), shoal_field_find(handle, "bed"), 0, (shoal_window){0, 0, SIDE, SIDE},
                    bed);
    int wet = 0;
    double speeds = 0;
    for (int k = 0; k < SIDE * SIDE; k++) {
        if (bed[k] < shoreline(made)) {
            wet++;
            speeds += sqrt(GRAVITY * (shoreline(made) - bed[k]));
            made->is_sea[WEST] |= k % SIDE == 0;
            made->is_sea[EAST] |= k % SIDE == SIDE - 1;
            made->is_sea[SOUTH] |= k / SIDE == 0;
            made->is_sea[NORTH] |= k / SIDE == SIDE - 1;
        }
    }
    made->wave_speed = wet ? speeds / wet : 0;
    return SHOAL_OK;
}

/* Holes count as land here. The run file's own trial tells of them. */
static shoal_status look_at_relief(plan *made, const char *files, shoal_stage stage, inspection *look,
                                   const char **error)
{
    const char *settings =
        shoal_instance_format(made->self,
                              "time = { end = 1; }; groups = { setup = \"bathymetry\"; output = (); };"
                              "bathymetry = { files = ( %s ); outside = %g; };",
                              files, shoreline(made) + 1);
    return inspect(made, "the relief", settings, stage, look, error);
}

static bool hides_finer_relief(const plan *made)
{
    plan reversed = *made;
    return made->relief_reversed &&
           look_at_relief(&reversed, made->relief_reversed, SHOAL_OPENED, find_spacing, &(const char *){NULL}) ==
               SHOAL_OK &&
           1.5 * reversed.spacing < made->spacing;
}

static shoal_status check_sea(const plan *made)
{
    if (made->wave_speed == 0 && (made->kind != FLOOD || made->level)) {
        return shoal_refuse(
            made->self, NULL,
            "the relief has no sea in the box; check --box, and that the files hold heights, not depths");
    }
    if (made->level && !(made->is_sea[WEST] || made->is_sea[EAST] || made->is_sea[SOUTH] || made->is_sea[NORTH])) {
        return shoal_refuse(made->self, NULL,
                            "the relief has no sea on any side of the box, so --level has no side to hold; keep --box "
                            "within the relief, with a side in the sea");
    }
    return SHOAL_OK;
}

/* The files are closed by the time that the bed is set. */
shoal_status trial_of_relief(plan *made)
{
    const char *error = NULL;
    shoal_status status = look_at_relief(made, made->relief, SHOAL_OPENED, find_spacing, &error);
    SHOAL_TRY(relay(made, status, error));
    if (isnan(made->spacing)) {
        return shoal_refuse(made->self, NULL,
                            "the relief does not reach into the box; check --box, and --crs if it is in metres");
    }
    if (hides_finer_relief(made)) {
        return shoal_refuse(
            made->self, NULL,
            "a coarser file of relief lies on top of a finer one, and hides it; name the coarsest first");
    }
    status = look_at_relief(made, made->relief, SHOAL_VERIFIED, find_sea, &error);
    SHOAL_TRY(relay(made, status, error));
    return check_sea(made);
}

static const char *under_storm(const plan *made, double start)
{
    return on_flat_sea(made, start, "\"fwave\", \"storm\"",
                       shoal_instance_format(made->self, "storm = { track = %s; };", made->track));
}

/* Gives the eye's course as "time,x,y time,x,y", from the start. */
static shoal_status read_course(const plan *made, double start, const char **course)
{
    shoal_instance *self = made->self;
    shoal_model *model = NULL;
    const char *findings = NULL;
    shoal_status status = begin(made, "--track", under_storm(made, start), &model);
    if (status == SHOAL_OK) {
        status = shoal_model_check(model, &findings);
    }
    json_t *root = status == SHOAL_OK ? json_loads(findings, 0, NULL) : NULL;
    const char *text = text_in(json_array_get(json_object_get(root, "sources"), 0), "track");
    *course = shoal_instance_format(self, "%s", status != SHOAL_OK ? shoal_model_error(model) : text ? text : "");
    json_decref(root);
    shoal_model_close(model);
    return status;
}

static shoal_status start_with_track(plan *made, shoal_instance *handle)
{
    const shoal_service storm = shoal_service_find(handle, "storm_track");
    const char *tracks = NULL;
    SHOAL_TRY(((const storm_track_service *)storm.table)->first_time(storm.provider, &made->start, &tracks));
    made->start += shoal_clock_origin(handle);
    if (isnan(made->start)) {
        return shoal_refuse(storm.provider, NULL,
                            "the track's file has several storms or forecasts; give --start within one of %s", tracks);
    }
    return SHOAL_OK;
}

static shoal_status find_first_fix(const plan *made, double *date)
{
    plan whole = *made;
    const char *error = NULL;
    const shoal_status status =
        inspect(&whole, "--track", under_storm(made, 0), SHOAL_CREATED, start_with_track, &error);
    *date = whole.start;
    return relay(made, status, error);
}

typedef struct {
    double time, distance; /* m from the box */
} fix;

static bool next_fix(const plan *made, const char **course, fix *next)
{
    double numbers[3];
    for (int k = 0; k < 3; k++) {
        char *rest = NULL;
        numbers[k] = strtod(*course, &rest);
        if (rest == *course) {
            return false;
        }
        *course = rest + (*rest == ',');
    }
    const box edges = made->edges;
    const double across = numbers[1] - (edges.west + edges.east) / 2;
    const double dx = fmax(fabs(made->spherical ? remainder(across, 360) : across) - (edges.east - edges.west) / 2, 0);
    const double dy = fmax(fmax(edges.south - numbers[2], numbers[2] - edges.north), 0);
    *next = (fix){numbers[0], plan_metres(made) * hypot(dx * (made->spherical ? cos(numbers[2] * M_PI / 180) : 1), dy)};
    return true;
}

/* From a day before the storm nears the box, and three before it leaves, to half a day after. */
shoal_status trial_of_track(plan *made)
{
    double origin = made->start;
    if (isnan(origin)) {
        SHOAL_TRY(find_first_fix(made, &origin));
    }
    const char *course = NULL;
    if (read_course(made, origin, &course) != SHOAL_OK) {
        return shoal_refuse(made->self, NULL, "%s", course);
    }
    fix one = {0};
    double nearest = INFINITY;
    for (const char *rest = course; next_fix(made, &rest, &one);) {
        nearest = fmin(nearest, one.distance);
    }
    double arrives = INFINITY;
    double leaves = 0;
    for (const char *rest = course; next_fix(made, &rest, &one);) {
        arrives = one.distance <= nearest + STORM_RADIUS ? fmin(arrives, one.time) : arrives;
        leaves = one.distance <= nearest + STORM_RADIUS ? one.time : leaves;
    }
    if (isnan(made->start)) {
        made->start = origin + fmax(fmin(arrives - DAY, leaves - 3 * DAY), 0);
    }
    if (isnan(made->duration)) {
        made->duration = fmax(origin + fmin(leaves + 12 * HOUR, one.time) - made->start, DAY);
    }
    return SHOAL_OK;
}

static void print_warning(void *context, shoal_severity severity, const char *text)
{
    (void)context;
    if (severity == SHOAL_WARNING) {
        fprintf(stderr, "%s\n", text);
    }
}

shoal_status trial_of_case(shoal_instance *self, const char *path)
{
    shoal_model *model = shoal_model_new_like(self, &(shoal_host){sizeof(shoal_host), .message = print_warning});
    shoal_status status = shoal_model_add_file(model, path);
    if (status == SHOAL_OK) {
        status = shoal_model_rehearse(model, SHOAL_VERIFIED, NULL);
    }
    if (status == SHOAL_BAD_INPUT) {
        shoal_refuse(self, NULL, "%s\n%s is written, but will not run until that is mended", shoal_model_error(model),
                     path);
    } else {
        case_words_relay(self, model, status);
    }
    shoal_model_close(model);
    return status;
}
