/* Writes frames of fields to a CF netCDF file: at time 0, at each multiple of `every`, and at the end.
 *
 * A kill while appending to a netCDF-4 file can destroy its earlier frames, and a reader's lock would stop the run. So
 * the published file is never written to. Frames go to a draft that starts as a copy of it, and replaces it before each
 * checkpoint, at the end, and in between as often as costs little.
 */
#include "lib/crs.h"
#include "lib/field_choice.h"
#include "lib/grid_file.h"

#include <math.h>

static const double LEAST_WAIT = 2; /* seconds between publications that nothing forces */
static const double PATIENCE = 50;  /* they get at most one part in this many of the run's time */

typedef struct {
    grid_file file;
    const char *path;
    field_choice fields, constants;
    chunk_memory *memories; /* by field */
    double every;
    double frames;    /* written on schedule */
    double end_frame; /* the time of one after those, at the end, or NaN. A longer run replaces it */
    double sum;       /* the file's checksum, without that frame */
    bool resumed;
    double copy_seconds; /* what the draft took to begin */
    double publish_at;   /* on the wall clock */
} writer;

SHOAL_EXPORT shoal_hook netcdf_out_create, netcdf_out_estimate, netcdf_out_start, netcdf_out_reserve, netcdf_out_finish,
    netcdf_out_destroy;
SHOAL_EXPORT shoal_record_hook netcdf_out_save, netcdf_out_restore;
SHOAL_EXPORT shoal_once_callback netcdf_out_write;

shoal_status netcdf_out_create(shoal_instance *self)
{
    const shoal_value *options = shoal_instance_options(self);
    const shoal_value *name = shoal_value_member(options, "file");
    writer *state = shoal_instance_new_state(self, sizeof *state);
    state->file = (grid_file){.self = self,
                              .grid = shoal_grid_at(self, 0),
                              .compression = (int)shoal_value_number(options, "compression"),
                              .digits = (int)fmax(shoal_value_number(options, "significant_digits"), 0)};
    state->every = fmin(shoal_value_number(options, "every"), 1e300);
    state->end_frame = NAN;
    SHOAL_TRY(crs_of_grid(self, &state->file.crs));
    if (shoal_value_member(options, "source")) {
        SHOAL_TRY(shoal_service_lookup(self, shoal_value_member(options, "source"), "frames", &state->file.source));
    }
    SHOAL_TRY(field_choice_read(self, "fields", &state->fields));
    SHOAL_TRY(field_choice_read(self, "constants", &state->constants));
    state->memories = shoal_instance_allocate(self, (size_t)state->fields.count, sizeof *state->memories);
    for (int k = 0; k < state->fields.count; k++) {
        shoal_field_declare_read(self, state->fields.items[k]);
    }
    return shoal_output_claim(self, name, shoal_value_text(name, NULL), &state->path);
}

/* NULL for one that is among the fields too. */
static const shoal_field *constant_at(const writer *state, int index)
{
    return field_choice_has(&state->fields, state->constants.items[index]) ? NULL : state->constants.items[index];
}

shoal_status netcdf_out_estimate(shoal_instance *self)
{
    writer *state = shoal_instance_state(self);
    for (int k = 0; k < state->fields.count; k++) {
        grid_file_forecast(&state->file, state->fields.items[k], 1 + ceil(shoal_clock_end(self) / state->every));
    }
    for (int k = 0; k < state->constants.count; k++) {
        if (constant_at(state, k)) {
            grid_file_forecast(&state->file, constant_at(state, k), 0);
        }
    }
    grid_file_forecast_itself(&state->file);
    return SHOAL_OK;
}

static void create_draft(writer *state)
{
    grid_file *file = &state->file;
    grid_file_create(file, state->path, "Frames of a Shoal run");
    grid_file_define_time(file);
    for (int k = 0; k < state->fields.count; k++) {
        grid_file_define(file, state->fields.items[k], true);
    }
    for (int k = 0; k < state->constants.count; k++) {
        if (constant_at(state, k)) {
            grid_file_define(file, constant_at(state, k), false);
        }
    }
    grid_file_begin_data(file);
    for (int k = 0; k < state->constants.count; k++) {
        if (constant_at(state, k)) {
            grid_file_write(file, constant_at(state, k), -1, NULL, NULL);
        }
    }
}

/* Begins a draft if there is none, and gives it this many frames. */
static void resize_draft(writer *state, int64_t frames)
{
    if (state->file.stage == GRID_FILE_CLOSED && !*state->file.error) {
        const double start = shoal_clock_wall();
        grid_file_redraft(&state->file, state->path);
        state->copy_seconds = shoal_clock_wall() - start;
    }
    grid_file_resize(&state->file, "time", frames);
    for (int k = 0; k < state->fields.count; k++) {
        grid_file_resize(&state->file, state->fields.items[k]->name, frames);
    }
}

static void write_frame(writer *state, double time)
{
    const int64_t frame = (int64_t)state->frames;
    resize_draft(state, frame + 1);
    grid_file_put_time(&state->file, frame, time);
    for (int k = 0; k < state->fields.count; k++) {
        grid_file_write(&state->file, state->fields.items[k], frame, &state->memories[k], NULL);
    }
}

static shoal_status publish(writer *state)
{
    if (state->file.stage == GRID_FILE_CLOSED) {
        return SHOAL_OK;
    }
    const double start = shoal_clock_wall();
    SHOAL_TRY(grid_file_publish(&state->file));
    const double now = shoal_clock_wall();
    state->publish_at = now + fmax(LEAST_WAIT, PATIENCE * (now - start + state->copy_seconds));
    return SHOAL_OK;
}

/* A run that resumes drops the frames past its checkpoint. If that was at the end, it has the last one's fields. */
shoal_status netcdf_out_start(shoal_instance *self)
{
    writer *state = shoal_instance_state(self);
    if (state->resumed) {
        resize_draft(state, (int64_t)state->frames);
    } else {
        create_draft(state);
    }
    if (state->end_frame >= shoal_clock_end(self)) {
        write_frame(state, state->end_frame);
    } else {
        state->end_frame = NAN;
    }
    shoal_clock_land_on(self, state->frames * state->every);
    return grid_file_status(&state->file);
}

shoal_status netcdf_out_write(shoal_instance *self, const shoal_step *step)
{
    writer *state = shoal_instance_state(self);
    const bool scheduled = shoal_clock_reached(step->end, state->frames * state->every);
    if (scheduled || step->final) {
        write_frame(state, step->end);
        SHOAL_TRY(grid_file_status(&state->file));
        state->frames += scheduled;
        state->sum = scheduled ? state->file.sum : state->sum;
        state->end_frame = scheduled ? NAN : step->end;
        shoal_clock_land_on(self, state->frames * state->every);
    }
    return shoal_clock_wall() >= state->publish_at ? publish(state) : SHOAL_OK;
}

/* At worst a frame is due, and the whole file must be copied and synced. */
shoal_status netcdf_out_reserve(shoal_instance *self)
{
    writer *state = shoal_instance_state(self);
    for (int k = 0; k < state->fields.count; k++) {
        shoal_clock_reserve(self, grid_file_estimate(&state->file, state->fields.items[k]));
    }
    shoal_clock_reserve(self, (double)grid_file_size(&state->file) / GRID_FILE_SLOW_DISK);
    return SHOAL_OK;
}

shoal_status netcdf_out_save(shoal_instance *self, shoal_record *record)
{
    writer *state = shoal_instance_state(self);
    shoal_record_put(record, "frames", &state->frames, 1);
    shoal_record_put(record, "checksum", &state->sum, 1);
    shoal_record_put(record, "end_frame", &state->end_frame, 1);
    return publish(state);
}

shoal_status netcdf_out_restore(shoal_instance *self, shoal_record *record)
{
    writer *state = shoal_instance_state(self);
    grid_file *file = &state->file;
    SHOAL_TRY(shoal_record_get(record, "frames", &state->frames, 1));
    SHOAL_TRY(shoal_record_get(record, "end_frame", &state->end_frame, 1));
    SHOAL_TRY(shoal_record_get(record, "checksum", &state->sum, 1));
    state->resumed = true;
    grid_file_open(file, state->path);
    const int64_t present = grid_file_count_frames(file, "time");
    for (int k = 0; k < state->fields.count; k++) {
        grid_file_add_up(file, state->fields.items[k], (int64_t)state->frames);
    }
    for (int k = 0; k < state->constants.count; k++) {
        if (constant_at(state, k)) {
            grid_file_add_up(file, constant_at(state, k), -1);
        }
    }
    grid_file_close(file);
    if ((double)present < state->frames || file->sum != state->sum) {
        return shoal_refuse(
            self, NULL, "%s should hold the run's first %.0f frames, but %s; put it back, or start over with --fresh",
            state->path, state->frames,
            *file->error                      ? "is missing, damaged, or open for writing"
            : (double)present < state->frames ? "has fewer"
                                              : "has been rewritten or damaged, or is another run's");
    }
    return SHOAL_OK;
}

shoal_status netcdf_out_finish(shoal_instance *self)
{
    return publish(shoal_instance_state(self));
}

/* After a failure elsewhere, the frames up to it are what shows its cause. */
shoal_status netcdf_out_destroy(shoal_instance *self)
{
    return publish(shoal_instance_state(self));
}
