#include "lib/grid_file.h"

#include <limits.h>
#include <math.h>
#include <netcdf.h>
#include <shoal/model.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_CELLS = 1 << 16, CHUNK_SIDE = 256, CHUNKS_A_BAND = 16 };

bool grid_file_check(grid_file *file, int result)
{
    file->error = file->error ? file->error : result;
    return file->error == NC_NOERR;
}

void grid_file_put_text(grid_file *file, int variable, const char *name, const char *text)
{
    if (text && !file->error) {
        grid_file_check(file, nc_put_att_text(file->id, variable, name, strlen(text), text));
    }
}

static void begin(grid_file *file, const char *path)
{
    file->path = path;
    file->error = NC_NOERR;
    file->x = file->grid ? file->grid->x : file->x;
    file->y = file->grid ? file->grid->y : file->y;
    if (file->source.table) {
        ((const shoal_frames_service *)file->source.table)->axes(file->source.provider, file->grid, &file->x, &file->y);
    }
}

static const char *axis_name(const grid_file *file, int axis)
{
    static const char *const names[2][2] = {{"x", "y"}, {"lon", "lat"}};
    return names[file->grid->spherical][axis];
}

static void define_axis(grid_file *file, int axis, shoal_axis cells)
{
    static const char *const standard_names[2][2] = {{"projection_x_coordinate", "projection_y_coordinate"},
                                                     {"longitude", "latitude"}};
    static const char *const units[2][2] = {{"m", "m"}, {"degrees_east", "degrees_north"}};
    int dimension = 0;
    int variable = 0;
    grid_file_check(file, nc_def_dim(file->id, axis_name(file, axis), (size_t)cells.cells, &dimension));
    grid_file_check(file, nc_def_var(file->id, axis_name(file, axis), NC_DOUBLE, 1, &dimension, &variable));
    grid_file_put_text(file, variable, "standard_name", standard_names[file->grid->spherical][axis]);
    grid_file_put_text(file, variable, "units", units[file->grid->spherical][axis]);
    grid_file_put_text(file, variable, "axis", axis ? "Y" : "X");
    double *centres = malloc((size_t)cells.cells * sizeof *centres);
    for (int64_t k = 0; centres && k < cells.cells; k++) {
        centres[k] = shoal_axis_centre(cells, k);
    }
    grid_file_check(file, centres ? nc_put_var_double(file->id, variable, centres) : NC_ENOMEM);
    free(centres);
}

void grid_file_create(grid_file *file, const char *path, const char *title)
{
    char text[PATH_MAX];
    begin(file, path);
    snprintf(text, sizeof text, "%s" SHOAL_DRAFT, path);
    file->is_open = grid_file_check(file, nc_create(text, NC_NETCDF4 | NC_CLOBBER, &file->id));
    if (file->is_open) {
        snprintf(text, sizeof text, "Shoal %s", shoal_version());
        grid_file_put_text(file, NC_GLOBAL, "Conventions", "CF-1.8");
        grid_file_put_text(file, NC_GLOBAL, "title", title);
        grid_file_put_text(file, NC_GLOBAL, "source", text);
        define_axis(file, 0, file->x);
        if (file->grid->dimensions == 2) {
            define_axis(file, 1, file->y);
        }
    }
}

void grid_file_open(grid_file *file, const char *path, bool writable)
{
    begin(file, path);
    file->is_open = grid_file_check(file, nc_open(path, writable ? NC_WRITE : NC_NOWRITE, &file->id));
}

void grid_file_define_time(grid_file *file)
{
    const char *date = shoal_clock_date(file->self);
    int dimension = 0;
    int variable = 0;
    if (!file->error && grid_file_check(file, nc_def_dim(file->id, "time", NC_UNLIMITED, &dimension))) {
        grid_file_check(file, nc_def_var(file->id, "time", NC_DOUBLE, 1, &dimension, &variable));
        grid_file_put_text(file, variable, "long_name", "time");
        grid_file_put_text(file, variable, "units",
                           date ? shoal_instance_format(file->self, "seconds since %s", date) : "s");
        grid_file_put_text(file, variable, "axis", "T");
    }
}

/* Chunks divide the grid evenly, since a part-filled one is stored whole. */
static shoal_window chunk_of(const grid_file *file)
{
    const int64_t widest = file->grid->dimensions == 2 ? CHUNK_SIDE : CHUNK_CELLS;
    const int64_t columns = (file->x.cells + widest - 1) / widest;
    const int64_t rows = (file->y.cells + CHUNK_SIDE - 1) / CHUNK_SIDE;
    return (shoal_window){0, 0, (file->x.cells + columns - 1) / columns, (file->y.cells + rows - 1) / rows};
}

/* A window of one level and frame, in the dimensions that the variable has. */
typedef struct {
    int rank;
    size_t start[4], count[4];
} slab;

static slab slab_of(const grid_file *file, const shoal_field *field, int64_t frame, int level, shoal_window window)
{
    const bool present[] = {frame >= 0, field->levels > 1, file->grid->dimensions == 2, true};
    const int64_t start[] = {frame, level, window.j, window.i};
    const int64_t count[] = {1, 1, window.ny, window.nx};
    slab part = {0};
    for (int k = 0; k < 4; k++) {
        if (present[k]) {
            part.start[part.rank] = (size_t)start[k];
            part.count[part.rank++] = (size_t)count[k];
        }
    }
    return part;
}

static double fill_of(const grid_file *file, const shoal_field *field)
{
    const double fill = file->raw ? field->rest : NC_FILL_DOUBLE;
    return field->element_size == sizeof(float) ? (float)fill : fill;
}

void grid_file_define(grid_file *file, const shoal_field *field, bool in_time)
{
    if (file->error) {
        return;
    }
    int dimensions[4];
    int rank = 0;
    if (in_time) {
        grid_file_check(file, nc_inq_dimid(file->id, "time", &dimensions[rank++]));
    }
    if (field->levels > 1) {
        char name[NC_MAX_NAME];
        snprintf(name, sizeof name, "%s_level", field->name);
        grid_file_check(file, nc_def_dim(file->id, name, (size_t)field->levels, &dimensions[rank++]));
    }
    for (int axis = file->grid->dimensions - 1; axis >= 0; axis--) {
        grid_file_check(file, nc_inq_dimid(file->id, axis_name(file, axis), &dimensions[rank++]));
    }
    const nc_type type = field->element_size == sizeof(float) ? NC_FLOAT : NC_DOUBLE;
    const double fill = fill_of(file, field);
    const float short_fill = (float)fill;
    int variable = 0;
    if (!file->error && grid_file_check(file, nc_def_var(file->id, field->name, type, rank, dimensions, &variable))) {
        const slab chunk = slab_of(file, field, in_time ? 0 : -1, 0, chunk_of(file));
        grid_file_check(file, nc_def_var_chunking(file->id, variable, NC_CHUNKED, chunk.count));
        grid_file_check(
            file, nc_def_var_fill(file->id, variable, NC_FILL, type == NC_FLOAT ? (const void *)&short_fill : &fill));
        grid_file_check(file, nc_def_var_fletcher32(file->id, variable, file->raw));
        grid_file_put_text(file, variable, "long_name", field->long_name);
        grid_file_put_text(file, variable, "standard_name", field->standard_name);
        grid_file_put_text(file, variable, "units", field->unit);
    }
}

/* One field on its way in or out. */
typedef struct {
    grid_file *file;
    const shoal_field *field;
    int variable;
    int64_t frame;
    int level;
    shoal_window band;
    double *values; /* the band's */
} transfer;

static shoal_status fetch_row(void *job, int64_t row)
{
    const transfer *move = job;
    const shoal_window line = shoal_window_part(move->band, 0, row, move->band.nx, 1);
    (move->file->raw ? shoal_field_get : shoal_field_view)(move->file->grid, move->field, move->level, line,
                                                           move->values + row * line.nx);
    return SHOAL_OK;
}

static bool is_all(const double *values, int64_t count, const void *bits)
{
    return memcmp((const void *)values, bits, sizeof *values) == 0 &&
           memcmp((const void *)values, (const void *)(values + 1), (size_t)(count - 1) * sizeof *values) == 0;
}

static int write_band(transfer *move)
{
    const grid_file *file = move->file;
    const shoal_frames_service *source = file->source.table;
    const shoal_status fetched =
        source ? source->view(file->source.provider, file->grid, move->field, move->level, move->band, move->values)
               : shoal_parallel_for(file->self, move->band.ny, fetch_row, move);
    const double fill = fill_of(file, move->field);
    const int64_t count = move->band.nx * move->band.ny;
    if (fetched != SHOAL_OK || (file->raw && is_all(move->values, count, &fill))) {
        return fetched == SHOAL_OK ? NC_NOERR : NC_EINVAL;
    }
    /* Narrowed here, in place: netCDF's own conversion is slower, and refuses infinities. */
    for (int64_t k = 0; k < count; k++) {
        const double value = file->raw || !isnan(move->values[k]) ? move->values[k] : fill;
        const float narrow = (float)value;
        if (move->field->element_size == sizeof narrow) {
            memcpy((char *)move->values + k * (int64_t)sizeof narrow, &narrow, sizeof narrow);
        } else {
            move->values[k] = value;
        }
    }
    const slab part = slab_of(file, move->field, move->frame, move->level, move->band);
    return nc_put_vara(file->id, move->variable, part.start, part.count, move->values);
}

static int read_band(transfer *move)
{
    const slab part = slab_of(move->file, move->field, -1, move->level, move->band);
    const int result = nc_get_vara_double(move->file->id, move->variable, part.start, part.count, move->values);
    if (result != NC_NOERR) {
        return result;
    }
    return shoal_field_put(move->file->grid, move->field, move->level, move->band, move->values) == SHOAL_OK
               ? NC_NOERR
               : NC_ENOMEM;
}

static void each_band(grid_file *file, const shoal_field *field, int64_t frame, int (*act)(transfer *move))
{
    transfer move = {.file = file, .field = field, .frame = frame};
    if (file->error || !grid_file_check(file, nc_inq_varid(file->id, field->name, &move.variable))) {
        return;
    }
    /* Whole chunks pass, so a cache would only hold memory. */
    if (frame <= 0) {
        grid_file_check(file, nc_set_var_chunk_cache(file->id, move.variable, 1, 1, 1));
    }
    const shoal_window whole = {0, 0, file->x.cells, file->y.cells};
    const shoal_window chunk = chunk_of(file);
    const shoal_window largest = shoal_window_part(whole, 0, 0, chunk.nx * CHUNKS_A_BAND, chunk.ny);
    move.values = malloc((size_t)(largest.nx * largest.ny) * sizeof *move.values);
    grid_file_check(file, move.values ? NC_NOERR : NC_ENOMEM);
    for (move.level = 0; move.level < field->levels; move.level++) {
        for (int64_t j = 0; j < whole.ny; j += largest.ny) {
            for (int64_t i = 0; i < whole.nx && !file->error; i += largest.nx) {
                move.band = shoal_window_part(whole, i, j, largest.nx, largest.ny);
                grid_file_check(file, act(&move));
            }
        }
    }
    free(move.values);
}

void grid_file_write(grid_file *file, const shoal_field *field, int64_t frame)
{
    each_band(file, field, frame, write_band);
}

void grid_file_read(grid_file *file, const shoal_field *field)
{
    each_band(file, field, -1, read_band);
}

void grid_file_close(grid_file *file)
{
    if (file->is_open) {
        file->is_open = false;
        grid_file_check(file, nc_close(file->id));
    }
}

shoal_status grid_file_status(const grid_file *file)
{
    return file->error ? shoal_fail(file->self,
                                    "cannot write %s (%s); check the disk's space, close programs that have the "
                                    "file open, and run the same command again",
                                    file->path, nc_strerror(file->error))
                       : SHOAL_OK;
}

shoal_status grid_file_publish(grid_file *file)
{
    grid_file_close(file);
    SHOAL_TRY(grid_file_status(file));
    return shoal_output_publish(file->self, file->path);
}
