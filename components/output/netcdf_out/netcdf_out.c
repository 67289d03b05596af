/* Writes frames of fields to a CF netCDF file: at time 0, at each multiple of `every`, and at the end. */
#include "lib/field_choice.h"
#include "lib/grid_file.h"

#include <math.h>
#include <netcdf.h>

typedef struct {
    grid_file file;
    const char *path;
    field_choice fields, constants;
    double every;
    double frames; /* written on schedule. A frame at the end is not counted, so a longer run replaces it */
    bool resumed;
} writer;

SHOAL_EXPORT shoal_hook netcdf_out_create, netcdf_out_start, netcdf_out_finish, netcdf_out_destroy;
SHOAL_EXPORT shoal_record_hook netcdf_out_save, netcdf_out_restore;
SHOAL_EXPORT shoal_once_callback netcdf_out_write;

shoal_status netcdf_out_create(shoal_instance *self)
{
    const shoal_value *options = shoal_instance_options(self);
    const shoal_value *name = shoal_value_member(options, "file");
    writer *state = shoal_instance_new_state(self, sizeof *state);
    state->file = (grid_file){.self = self, .grid = shoal_grid_at(self, 0)};
    state->every = fmin(shoal_value_number(options, "every"), 1e300);
    if (shoal_value_member(options, "source")) {
        SHOAL_TRY(shoal_service_lookup(self, shoal_value_member(options, "source"), "frames", &state->file.source));
    }
    SHOAL_TRY(field_choice_read(self, "fields", &state->fields));
    SHOAL_TRY(field_choice_read(self, "constants", &state->constants));
    for (int k = 0; k < state->fields.count; k++) {
        shoal_field_declare_read(self, state->fields.items[k]);
    }
    return shoal_output_claim(self, name, shoal_value_text(name, NULL), &state->path);
}

static shoal_status create_file(writer *state)
{
    grid_file *file = &state->file;
    grid_file_create(file, state->path, "Frames of a Shoal run");
    grid_file_define_time(file);
    for (int k = 0; k < state->fields.count; k++) {
        grid_file_define(file, state->fields.items[k], true);
    }
    for (int k = 0; k < state->constants.count; k++) {
        if (!field_choice_has(&state->fields, state->constants.items[k])) {
            grid_file_define(file, state->constants.items[k], false);
            grid_file_write(file, state->constants.items[k], -1);
        }
    }
    return grid_file_publish(file);
}

shoal_status netcdf_out_start(shoal_instance *self)
{
    writer *state = shoal_instance_state(self);
    if (!state->resumed) {
        SHOAL_TRY(create_file(state));
    }
    grid_file_open(&state->file, state->path, true);
    shoal_clock_land_on(self, state->frames * state->every);
    return grid_file_status(&state->file);
}

shoal_status netcdf_out_write(shoal_instance *self, const shoal_step *step)
{
    writer *state = shoal_instance_state(self);
    grid_file *file = &state->file;
    const bool scheduled = shoal_clock_reached(step->end, state->frames * state->every);
    if (!scheduled && !step->final) {
        return SHOAL_OK;
    }
    const size_t frame = (size_t)state->frames;
    int time = 0;
    grid_file_check(file, nc_inq_varid(file->id, "time", &time));
    grid_file_check(file, nc_put_var1_double(file->id, time, &frame, &step->end));
    for (int k = 0; k < state->fields.count; k++) {
        grid_file_write(file, state->fields.items[k], (int64_t)frame);
    }
    grid_file_check(file, nc_sync(file->id));
    state->frames += scheduled;
    shoal_clock_land_on(self, state->frames * state->every);
    return grid_file_status(file);
}

shoal_status netcdf_out_save(shoal_instance *self, shoal_record *record)
{
    const writer *state = shoal_instance_state(self);
    shoal_record_put(record, "frames", &state->frames, 1);
    return shoal_output_sync(self, state->path);
}

/* Frames past the checkpoint stay until the run writes the same values over them. */
shoal_status netcdf_out_restore(shoal_instance *self, shoal_record *record)
{
    writer *state = shoal_instance_state(self);
    grid_file *file = &state->file;
    SHOAL_TRY(shoal_record_get(record, "frames", &state->frames, 1));
    state->resumed = true;
    int time = 0;
    size_t present = 0;
    grid_file_open(file, state->path, false);
    if (file->is_open && grid_file_check(file, nc_inq_dimid(file->id, "time", &time))) {
        grid_file_check(file, nc_inq_dimlen(file->id, time, &present));
    }
    grid_file_close(file);
    if (file->error || (double)present < state->frames) {
        return shoal_refuse(self, NULL,
                            "%s should hold the run's first %.0f frames, but does not (%s); put it back, or start "
                            "over with --fresh",
                            state->path, state->frames, file->error ? nc_strerror(file->error) : "too few");
    }
    return SHOAL_OK;
}

shoal_status netcdf_out_finish(shoal_instance *self)
{
    writer *state = shoal_instance_state(self);
    grid_file_close(&state->file);
    SHOAL_TRY(grid_file_status(&state->file));
    return shoal_output_sync(self, state->path);
}

shoal_status netcdf_out_destroy(shoal_instance *self)
{
    grid_file_close(&((writer *)shoal_instance_state(self))->file);
    return SHOAL_OK;
}
