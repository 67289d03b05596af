#include "archive.h"

#include "seal.h"

#include <netcdf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A part is one field on one grid. */
static int count_parts(const shoal_instance *self)
{
    return shoal_field_count(self) * shoal_grid_count(self);
}

archive archive_new(shoal_instance *self)
{
    return (archive){self, shoal_instance_allocate(self, (size_t)count_parts(self), sizeof(chunk_memory)), ""};
}

static grid_file new_file(const archive *store)
{
    return (grid_file){.self = store->self, .grid = shoal_grid_at(store->self, 0), .raw = true, .compression = 1};
}

/* Turns the file to a part's grid, and gives its field; or NULL if that is not stored. */
static const shoal_field *turn_to(grid_file *file, int part)
{
    const shoal_field *field = shoal_field_at(file->self, part % shoal_field_count(file->self));
    file->grid = shoal_grid_at(file->self, part / shoal_field_count(file->self));
    return field->kind == SHOAL_DERIVED ? NULL : field;
}

static void put_snapshot(grid_file *file, double time, const char *snapshot)
{
    int dimension = 0;
    int variable = 0;
    if (!*file->error) {
        grid_file_check(file, nc_put_att_double(file->layout, NC_GLOBAL, "time", NC_DOUBLE, 1, &time));
        grid_file_check(file, nc_def_dim(file->layout, "snapshot_length", strlen(snapshot), &dimension));
        grid_file_check(file, nc_def_var(file->layout, "snapshot", NC_CHAR, 1, &dimension, &variable));
        grid_file_check(file, nc_put_var_text(file->layout, variable, snapshot));
    }
}

shoal_status archive_write(archive *store, const char *path, double time, const char *snapshot)
{
    shoal_instance *self = store->self;
    grid_file file = new_file(store);
    grid_file earlier = new_file(store);
    grid_file_open(&earlier, store->last);
    grid_file_create(&file, path, "A checkpoint of a Shoal run");
    for (int g = 1; g < shoal_grid_count(self); g++) {
        file.grid = shoal_grid_at(self, g);
        grid_file_define_axes(&file);
    }
    for (int k = 0; k < count_parts(self); k++) {
        const shoal_field *field = turn_to(&file, k);
        if (field) {
            grid_file_define(&file, field, false);
        }
    }
    put_snapshot(&file, time, snapshot);
    for (int k = 0; k < count_parts(self); k++) {
        const shoal_field *field = turn_to(&file, k);
        if (field) {
            grid_file_write(&file, field, -1, &store->memories[k], &earlier);
        }
    }
    grid_file_close(&earlier);
    grid_file_close(&file);
    SHOAL_TRY(grid_file_status(&file));
    char draft[sizeof store->last + sizeof SHOAL_DRAFT];
    snprintf(draft, sizeof draft, "%s" SHOAL_DRAFT, path);
    snprintf(store->last, sizeof store->last, "%s", path);
    SHOAL_TRY(seal_append(self, draft));
    return grid_file_publish(&file);
}

double archive_estimate(const archive *store)
{
    grid_file file = new_file(store);
    double seconds = 0;
    for (int k = 0; k < count_parts(store->self); k++) {
        const shoal_field *field = turn_to(&file, k);
        seconds += field ? grid_file_estimate(&file, field) : 0;
    }
    return seconds;
}

void archive_forecast(const archive *store)
{
    grid_file file = new_file(store);
    for (int k = 0; k < count_parts(store->self); k++) {
        const shoal_field *field = turn_to(&file, k);
        if (field) {
            grid_file_forecast(&file, field, 0);
        }
    }
    grid_file_forecast_itself(&file);
}

/* The seal holds, so this is no damage, and an older checkpoint would fare no better. */
static shoal_status misfit(const archive *store, const char *path, const char *reason)
{
    return shoal_fail(store->self,
                      "cannot load %s: %s; resume with the components that wrote it, or start over with --fresh", path,
                      reason);
}

shoal_status archive_read_snapshot(const archive *store, const char *path, char **snapshot)
{
    int file = 0;
    int dimension = 0;
    int variable = 0;
    size_t length = 0;
    int error = nc_open(path, NC_NOWRITE, &file);
    if (error) {
        return misfit(store, path, nc_strerror(error));
    }
    error = nc_inq_dimid(file, "snapshot_length", &dimension);
    error = error ? error : nc_inq_dimlen(file, dimension, &length);
    error = error ? error : nc_inq_varid(file, "snapshot", &variable);
    *snapshot = calloc(length + 1, 1);
    error = error ? error : *snapshot ? nc_get_vara_text(file, variable, &(size_t){0}, &length, *snapshot) : NC_ENOMEM;
    nc_close(file);
    return error ? misfit(store, path, nc_strerror(error)) : SHOAL_OK;
}

shoal_status archive_read_fields(archive *store, const char *path)
{
    grid_file file = new_file(store);
    shoal_status status = SHOAL_OK;
    grid_file_open(&file, path);
    for (int k = 0; k < count_parts(store->self) && status == SHOAL_OK; k++) {
        const shoal_field *field = turn_to(&file, k);
        status = field ? grid_file_read(&file, field, &store->memories[k]) : SHOAL_OK;
    }
    grid_file_close(&file);
    snprintf(store->last, sizeof store->last, "%s", path);
    return status == SHOAL_OK && *file.error ? misfit(store, path, file.error) : status;
}
