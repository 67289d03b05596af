#include "dataset.h"

#include <math.h>
#include <shoal/model.h>
#include <string.h>

#define ATTEMPT(file, call)                                                                                            \
    (void)(shoal_draft_check((file)->draft, NC_NOERR) && shoal_draft_check((file)->draft, (call)))

dataset dataset_begin(shoal_instance *self, const char *path, const char *title, dataset_gaps gaps)
{
    dataset file = {.self = self, .gaps = gaps};
    file.draft = shoal_draft_begin(self, path, &file.id);
    dataset_text(&file, NC_GLOBAL, "Conventions", "CF-1.8");
    dataset_text(&file, NC_GLOBAL, "title", title);
    dataset_text(&file, NC_GLOBAL, "source", shoal_instance_format(self, "Shoal %s", shoal_version()));
    return file;
}

void dataset_dimension(const dataset *file, const char *name, size_t length)
{
    ATTEMPT(file, nc_def_dim(file->id, name, length, &(int){0}));
}

bool dataset_has_dimension(const dataset *file, const char *name)
{
    return nc_inq_dimid(file->id, name, &(int){0}) == NC_NOERR;
}

int dataset_rank(const dataset_variable *declared)
{
    int rank = 0;
    while (rank < MOST_DIMENSIONS && declared->dimensions[rank]) {
        rank++;
    }
    return rank;
}

static void define_fill(const dataset *file, int variable, nc_type type)
{
    const bool is_nan = file->gaps == GAPS_ARE_NAN;
    if (type == NC_FLOAT) {
        ATTEMPT(file, nc_def_var_fill(file->id, variable, NC_FILL, &(float){is_nan ? NAN : NC_FILL_FLOAT}));
    } else if (type == NC_DOUBLE) {
        ATTEMPT(file, nc_def_var_fill(file->id, variable, NC_FILL, &(double){is_nan ? NAN : NC_FILL_DOUBLE}));
    } else if (type == NC_INT && !is_nan) {
        ATTEMPT(file, nc_def_var_fill(file->id, variable, NC_FILL, &(int){NC_FILL_INT}));
    }
}

int dataset_add(const dataset *file, dataset_variable declared, const void *values)
{
    const int rank = dataset_rank(&declared);
    int dimensions[MOST_DIMENSIONS] = {0};
    int variable = 0;
    for (int k = 0; k < rank; k++) {
        ATTEMPT(file, nc_inq_dimid(file->id, declared.dimensions[k], &dimensions[k]));
    }
    ATTEMPT(file, nc_def_var(file->id, declared.name, declared.type, rank, dimensions, &variable));
    if (*declared.chunk) {
        ATTEMPT(file, nc_def_var_chunking(file->id, variable, NC_CHUNKED, declared.chunk));
        ATTEMPT(file, nc_def_var_deflate(file->id, variable, NC_SHUFFLE, true, 1));
    }
    if (!dataset_has_dimension(file, declared.name)) {
        define_fill(file, variable, declared.type);
    }
    dataset_text(file, variable, "long_name", declared.long_name);
    dataset_text(file, variable, "units", declared.unit);
    dataset_text(file, variable, "grid_mapping", declared.mapping);
    dataset_text(file, variable, "coordinates", declared.coordinates);
    if (values) {
        ATTEMPT(file, nc_put_var(file->id, variable, values));
    }
    return variable;
}

int dataset_add_slabs(const dataset *file, dataset_variable declared)
{
    declared.chunk[0] = 1;
    for (int k = 1; k < dataset_rank(&declared); k++) {
        int dimension = 0;
        ATTEMPT(file, nc_inq_dimid(file->id, declared.dimensions[k], &dimension));
        ATTEMPT(file, nc_inq_dimlen(file->id, dimension, &declared.chunk[k]));
    }
    return dataset_add(file, declared, NULL);
}

void dataset_put_slab(const dataset *file, const char *variable, size_t index, const void *values, size_t count,
                      size_t size)
{
    shoal_draft_put(file->draft, variable, (uint64_t[MOST_DIMENSIONS]){index}, shoal_chunk_pack(values, count, size));
}

void dataset_text(const dataset *file, int variable, const char *name, const char *text)
{
    if (text) {
        ATTEMPT(file, nc_put_att_text(file->id, variable, name, strlen(text), text));
    }
}

void dataset_number(const dataset *file, int variable, const char *name, double number)
{
    ATTEMPT(file, nc_put_att_double(file->id, variable, name, NC_DOUBLE, 1, &number));
}

const char *dataset_add_time(const dataset *file, int count, double interval, const char *origin)
{
    const char *unit = origin ? shoal_instance_format(file->self, "seconds since %s", origin) : "s";
    double *times = shoal_instance_allocate(file->self, (size_t)count, sizeof *times);
    for (int k = 0; k < count; k++) {
        times[k] = k * interval;
    }
    dataset_dimension(file, "time", (size_t)count);
    const int time =
        dataset_add(file, (dataset_variable){"time", "time", unit, NC_DOUBLE, .dimensions = {"time"}}, times);
    dataset_text(file, time, "standard_name", origin ? "time" : NULL);
    return unit;
}
