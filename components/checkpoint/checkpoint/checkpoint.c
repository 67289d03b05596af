/* Saves the run on a wall-clock schedule, at a stop and at the end, and loads it again.
 *
 * A checkpoint is a netCDF-4 file with every stored field on the whole grid, so it does not depend on the
 * tiles, and the core's snapshot in the variable `snapshot`. It names no component's data.
 */
#include "lib/grid_file.h"

#include <dirent.h>
#include <fnmatch.h>
#include <netcdf.h>
#include <shoal/checkpoint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FORMAT = 1, LONGEST_SNAPSHOT = 1 << 30, PATH_SIZE = 4352 };
#define SERIES "checkpoint_*.nc"

typedef struct {
    const char *folder;
    double every;
    int keep;
    double written_at;
} checkpoint;

/* The checkpoints that exist. Their names hold the step, so they sort from the oldest. */
typedef struct {
    struct dirent **files;
    int count;
} listing;

SHOAL_EXPORT shoal_hook checkpoint_create, checkpoint_start;
SHOAL_EXPORT shoal_once_callback checkpoint_write;

shoal_status checkpoint_create(shoal_instance *self)
{
    const shoal_value *options = shoal_instance_options(self);
    checkpoint *state = shoal_instance_new_state(self, sizeof *state);
    for (int k = 0; k < shoal_field_count(self); k++) {
        shoal_field_declare_read(self, shoal_field_at(self, k));
    }
    const char *series = NULL;
    SHOAL_TRY(shoal_output_claim(self, NULL, "checkpoints/" SERIES, &series));
    *state = (checkpoint){shoal_instance_format(self, "%.*s", (int)(strrchr(series, '/') - series), series),
                          shoal_value_number(options, "every"), (int)shoal_value_number(options, "keep"), 0};
    return SHOAL_OK;
}

shoal_status checkpoint_start(shoal_instance *self)
{
    ((checkpoint *)shoal_instance_state(self))->written_at = shoal_clock_wall();
    return SHOAL_OK;
}

static int is_checkpoint(const struct dirent *entry)
{
    return fnmatch(SERIES, entry->d_name, 0) == 0;
}

static listing list(const checkpoint *state)
{
    listing found = {0};
    found.count = scandir(state->folder, &found.files, is_checkpoint, alphasort);
    return found;
}

static void release(listing found)
{
    for (int k = 0; k < found.count; k++) {
        free(found.files[k]);
    }
    free((void *)found.files);
}

/* Any that sort after the newest could not be loaded, or the run would have started from them. */
static void prune(const checkpoint *state, const char *newest)
{
    const listing found = list(state);
    int kept = 0;
    for (int k = found.count - 1; k >= 0; k--) {
        char path[PATH_SIZE];
        snprintf(path, sizeof path, "%s/%s", state->folder, found.files[k]->d_name);
        if (strcmp(path, newest) <= 0 && ++kept > state->keep) {
            unlink(path);
        }
    }
    release(found);
}

static void put_snapshot(grid_file *file, const shoal_step *step, const char *snapshot)
{
    const int format = FORMAT;
    const size_t length = strlen(snapshot);
    int dimension = 0;
    int variable = 0;
    if (!file->error) {
        grid_file_check(file, nc_put_att_int(file->id, NC_GLOBAL, "checkpoint_format", NC_INT, 1, &format));
        grid_file_check(file, nc_put_att_double(file->id, NC_GLOBAL, "time", NC_DOUBLE, 1, &step->end));
        grid_file_check(file, nc_def_dim(file->id, "snapshot_length", length, &dimension));
        grid_file_check(file, nc_def_var(file->id, "snapshot", NC_CHAR, 1, &dimension, &variable));
        grid_file_check(file, nc_def_var_chunking(file->id, variable, NC_CHUNKED, &length));
        grid_file_check(file, nc_def_var_fletcher32(file->id, variable, NC_FLETCHER32));
        grid_file_check(file, nc_put_var_text(file->id, variable, snapshot));
    }
}

shoal_status checkpoint_write(shoal_instance *self, const shoal_step *step)
{
    checkpoint *state = shoal_instance_state(self);
    if (!step->last && shoal_clock_wall() - state->written_at < state->every) {
        return SHOAL_OK;
    }
    char *snapshot = NULL;
    SHOAL_TRY(shoal_snapshot_take(self, &snapshot));
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "%s/checkpoint_%012lld.nc", state->folder, (long long)step->index);
    grid_file file = {.self = self, .grid = shoal_grid_at(self, 0), .raw = true};
    grid_file_create(&file, path, "A checkpoint of a Shoal run");
    put_snapshot(&file, step, snapshot);
    free(snapshot);
    for (int k = 0; k < shoal_field_count(self); k++) {
        if (shoal_field_at(self, k)->kind != SHOAL_DERIVED) {
            grid_file_define(&file, shoal_field_at(self, k), false);
            grid_file_write(&file, shoal_field_at(self, k), -1);
        }
    }
    SHOAL_TRY(grid_file_publish(&file));
    prune(state, path);
    state->written_at = shoal_clock_wall();
    return SHOAL_OK;
}

/* Damage shows as file->error, and anything else that is wrong as the status. */
static shoal_status get_snapshot(grid_file *file, char **snapshot)
{
    int format = 0;
    int dimension = 0;
    int variable = 0;
    size_t length = 0;
    if (file->error || !grid_file_check(file, nc_inq_attlen(file->id, NC_GLOBAL, "checkpoint_format", &length)) ||
        !grid_file_check(file,
                         length == 1 ? nc_get_att_int(file->id, NC_GLOBAL, "checkpoint_format", &format) : NC_EINVAL)) {
        return SHOAL_OK;
    }
    if (format > FORMAT) {
        shoal_fail(file->self, "%s has checkpoint format %d, and this Shoal reads up to %d; resume with a newer Shoal",
                   file->path, format, FORMAT);
        return SHOAL_BAD_INPUT;
    }
    if (grid_file_check(file, nc_inq_dimid(file->id, "snapshot_length", &dimension)) &&
        grid_file_check(file, nc_inq_dimlen(file->id, dimension, &length)) &&
        grid_file_check(file, nc_inq_varid(file->id, "snapshot", &variable))) {
        *snapshot = length < LONGEST_SNAPSHOT ? calloc(length + 1, 1) : NULL;
        grid_file_check(file,
                        *snapshot ? nc_get_vara_text(file->id, variable, &(size_t){0}, &length, *snapshot) : NC_ENOMEM);
    }
    return SHOAL_OK;
}

static shoal_status get_fields(grid_file *file, const char *snapshot)
{
    SHOAL_TRY(shoal_snapshot_load(file->self, snapshot));
    for (int k = 0; k < shoal_field_count(file->self); k++) {
        if (shoal_field_at(file->self, k)->kind != SHOAL_DERIVED) {
            grid_file_read(file, shoal_field_at(file->self, k));
        }
    }
    return file->error == NC_ENOMEM ? shoal_fail(file->self, "out of memory") : SHOAL_OK;
}

/* Tries the checkpoints from the newest, until one is sound. */
static shoal_status read_newest(shoal_instance *self, bool with_fields, char **snapshot)
{
    const checkpoint *state = shoal_instance_state(self);
    const listing found = list(state);
    shoal_status status = SHOAL_OK;
    *snapshot = NULL;
    for (int k = found.count - 1; k >= 0 && !*snapshot && status == SHOAL_OK; k--) {
        grid_file file = {.self = self, .grid = shoal_grid_at(self, 0), .raw = true};
        grid_file_open(&file, shoal_instance_format(self, "%s/%s", state->folder, found.files[k]->d_name), false);
        status = get_snapshot(&file, snapshot);
        if (with_fields && status == SHOAL_OK && !file.error) {
            status = get_fields(&file, *snapshot);
        }
        grid_file_close(&file);
        if (file.error && status == SHOAL_OK) {
            free(*snapshot);
            *snapshot = NULL;
            if (with_fields || k == 0) {
                shoal_warn(self, NULL, "%s is damaged (%s), and is passed over", file.path, nc_strerror(file.error));
            }
        }
    }
    if (status == SHOAL_OK && found.count > 0 && !*snapshot) {
        status = shoal_refuse(self, NULL,
                              "no checkpoint in %s is sound; put one back from a copy, or start over with --fresh",
                              state->folder);
    }
    release(found);
    return status;
}

static shoal_status peek(shoal_instance *self, char **snapshot)
{
    return read_newest(self, false, snapshot);
}

static shoal_status load(shoal_instance *self)
{
    char *snapshot = NULL;
    const shoal_status status = read_newest(self, true, &snapshot);
    free(snapshot);
    return status;
}

SHOAL_EXPORT const shoal_checkpoint_service checkpoint_service = {sizeof checkpoint_service, peek, load};
