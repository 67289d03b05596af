#include "archive.h"

#include "seal.h"

#include <netcdf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

archive archive_new(shoal_instance *self)
{
    return (archive){self, shoal_instance_allocate(self, (size_t)shoal_field_count(self), sizeof(chunk_memory)), ""};
}

static grid_file new_file(const archive *store)
{
    return (grid_file){.self = store->self, .grid = shoal_grid_at(store->self, 0), .raw = true, .compression = 1};
}

static bool is_stored(const archive *store, int index)
{
    return shoal_field_at(store->self, index)->kind != SHOAL_DERIVED;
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
    for (int k = 0; k < shoal_field_count(self); k++) {
        if (is_stored(store, k)) {
            grid_file_define(&file, shoal_field_at(self, k), false);
        }
    }
    put_snapshot(&file, time, snapshot);
    for (int k = 0; k < shoal_field_count(self); k++) {
        if (is_stored(store, k)) {
            grid_file_write(&file, shoal_field_at(self, k), -1, &store->memories[k], &earlier);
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
    for (int k = 0; k < shoal_field_count(store->self); k++) {
        seconds += is_stored(store, k) ? grid_file_estimate(&file, shoal_field_at(store->self, k)) : 0;
    }
    return seconds;
}

void archive_forecast(const archive *store)
{
    grid_file file = new_file(store);
    for (int k = 0; k < shoal_field_count(store->self); k++) {
        if (is_stored(store, k)) {
            grid_file_forecast(&file, shoal_field_at(store->self, k), 0);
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
    for (int k = 0; k < shoal_field_count(store->self) && status == SHOAL_OK; k++) {
        status =
            is_stored(store, k) ? grid_file_read(&file, shoal_field_at(store->self, k), &store->memories[k]) : SHOAL_OK;
    }
    grid_file_close(&file);
    snprintf(store->last, sizeof store->last, "%s", path);
    return status == SHOAL_OK && *file.error ? misfit(store, path, file.error) : status;
}
