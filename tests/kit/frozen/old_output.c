/* Writes a field to CSV files, one for each snapshot: at time 0, at each multiple of `every`, and at the end. */
#include <errno.h>
#include <math.h>
#include <shoal/component.h>
#include <stdio.h>
#include <string.h>

/* What an instance keeps. There are no globals: a process may hold many instances. */
typedef struct {
    const shoal_field *field;
    const char *series; /* the files' path, with a * for their number */
    double every;
    double count; /* of snapshots on schedule. One at the end is not counted, so that a longer run replaces it */
} snapshots;

SHOAL_EXPORT shoal_hook old_output_create;
SHOAL_EXPORT shoal_record_hook old_output_save, old_output_restore;
SHOAL_EXPORT shoal_once_callback old_output_write;

shoal_status old_output_create(shoal_instance *self)
{
    const shoal_value *options = shoal_instance_options(self);
    const shoal_value *name = shoal_value_member(options, "field");
    snapshots *state = shoal_instance_new_state(self, sizeof *state);
    state->every = shoal_value_number(options, "every");

    /* The run file chooses the field, so the manifest cannot declare that it is read. */
    SHOAL_TRY(shoal_field_lookup(self, name, shoal_value_text(name, NULL), &state->field));
    shoal_field_declare_read(self, state->field);

    const char *files = shoal_instance_format(self, "%s/snapshot_*.csv", shoal_instance_name(self));
    return shoal_output_claim(self, NULL, files, &state->series);
}

static void print_rows(FILE *file, const shoal_grid *grid, const shoal_field *field, double time)
{
    fprintf(file, "time,x,y,%s\n", field->name);
    for (int64_t j = 0; j < grid->y.cells; j++) {
        for (int64_t i = 0; i < grid->x.cells; i++) {
            double value = 0;
            shoal_field_view(grid, field, 0, (shoal_window){i, j, 1, 1}, &value);
            fprintf(file, "%.12g,%.12g,%.12g,", time, shoal_axis_centre(grid->x, i), shoal_axis_centre(grid->y, j));
            if (!isnan(value)) { /* dry land has no water level */
                fprintf(file, "%.9g", value);
            }
            fputc('\n', file);
        }
    }
}

/* As a draft first, so that a run which is killed leaves no half of a file. */
static shoal_status write_snapshot(shoal_instance *self, const snapshots *state, double time)
{
    const int stem = (int)(strrchr(state->series, '*') - state->series);
    const char *path = shoal_instance_format(self, "%.*s%05.0f.csv", stem, state->series, state->count);
    FILE *file = fopen(shoal_instance_format(self, "%s" SHOAL_DRAFT, path), "w");
    if (file) {
        print_rows(file, shoal_grid_at(self, 0), state->field, time);
        const bool failed = ferror(file);
        if (fclose(file) == 0 && !failed) {
            return shoal_output_publish(self, path);
        }
    }
    return shoal_fail(self, "cannot write %s: %s; check the disk's space", path, strerror(errno));
}

shoal_status old_output_write(shoal_instance *self, const shoal_step *step)
{
    snapshots *state = shoal_instance_state(self);
    const bool due = shoal_clock_reached(step->end, state->count * state->every);
    if (due || step->final) {
        SHOAL_TRY(write_snapshot(self, state, step->end));
        state->count += due;
        shoal_clock_land_on(self, state->count * state->every);
    }
    return SHOAL_OK;
}

/* State that changes, and is not a field, must pass through checkpoints. */
shoal_status old_output_save(shoal_instance *self, shoal_record *record)
{
    const snapshots *state = shoal_instance_state(self);
    shoal_record_put(record, "count", &state->count, 1);
    return SHOAL_OK;
}

shoal_status old_output_restore(shoal_instance *self, shoal_record *record)
{
    snapshots *state = shoal_instance_state(self);
    SHOAL_TRY(shoal_record_get(record, "count", &state->count, 1));
    shoal_clock_land_on(self, state->count * state->every);
    return SHOAL_OK;
}
