/* The raster service for netCDF files in the CF and COARDS layout. */
#include "axes.h"
#include "classic.h"

#include <errno.h>
#include <math.h>
#include <netcdf.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_RANK = 8, MOST_MARKERS = 8, CHUNK_CACHE = 256 << 20, CHUNK_SLOTS = 10007 };

typedef struct {
    shoal_raster shown;
    open_file file;
    int variable, rank;
    file_axis x, y;
    int x_position, y_position; /* among the variable's dimensions; the others have length 1 */
    double scale, offset;       /* from stored values to metres */
    double markers[MOST_MARKERS + 1];
    size_t marker_count;
} reader;

SHOAL_EXPORT shoal_hook netcdf_raster_create;

/* The state is a lock, since netCDF takes one thread at a time. */
shoal_status netcdf_raster_create(shoal_instance *self)
{
    pthread_mutex_init(shoal_instance_new_state(self, sizeof(pthread_mutex_t)), NULL);
    return SHOAL_OK;
}

/* Finds the variable's two dimensions that are longer than 1, and whether both have coordinates. */
static bool is_grid(int id, int variable, int positions[2], int coordinates[2])
{
    int rank = 0;
    int dimensions[NC_MAX_VAR_DIMS];
    int found = 0;
    nc_inq_var(id, variable, NULL, NULL, &rank, dimensions, NULL);
    for (int k = 0; k < rank && rank <= MOST_RANK; k++) {
        size_t length = 0;
        nc_inq_dimlen(id, dimensions[k], &length);
        if (length == 1) {
            continue;
        }
        if (found == 2 || (coordinates[found] = axis_find_coordinates(id, dimensions[k])) < 0) {
            return false;
        }
        positions[found++] = k;
    }
    return found == 2;
}

static shoal_status choose_variable(reader *from, const shoal_value *wanted, int positions[2], int coordinates[2])
{
    const open_file *file = &from->file;
    const char *grids = "";
    int variables = 0;
    int matches = 0;
    nc_inq_nvars(file->id, &variables);
    for (int variable = 0; variable < variables; variable++) {
        char name[NC_MAX_NAME + 1];
        nc_inq_varname(file->id, variable, name);
        if (is_grid(file->id, variable, positions, coordinates)) {
            grids = shoal_instance_format(file->self, "%s%s%s", grids, *grids ? ", " : "", name);
            if (!wanted || shoal_value_is(wanted, NULL, name)) {
                from->variable = variable;
                matches++;
            }
        }
    }
    if (!*grids) {
        return shoal_refuse(file->self, file->option,
                            "%s holds no variable on exactly two axes that have coordinate "
                            "variables; save the grid in the CF or COARDS layout",
                            file->path);
    }
    if (matches != 1) {
        return shoal_refuse(file->self, wanted ? wanted : file->option,
                            "%s holds %s; set `variable` to one of these: %s", file->path,
                            wanted ? "no grid of this name" : "several grids", grids);
    }
    is_grid(file->id, from->variable, positions, coordinates);
    return SHOAL_OK;
}

static double number_or(const reader *from, const char *name, double fallback)
{
    size_t length = 0;
    if (nc_inq_attlen(from->file.id, from->variable, name, &length) == NC_NOERR && length == 1) {
        nc_get_att_double(from->file.id, from->variable, name, &fallback);
    }
    return fallback;
}

/* What netCDF itself gives for values that were never written. */
static double default_fill(nc_type type)
{
    return type == NC_SHORT    ? NC_FILL_SHORT
           : type == NC_INT    ? NC_FILL_INT
           : type == NC_USHORT ? NC_FILL_USHORT
                               : NC_FILL_DOUBLE;
}

static shoal_status read_encoding(reader *from)
{
    const open_file *file = &from->file;
    nc_type type = NC_NAT;
    nc_inq_var(file->id, from->variable, NULL, &type, &from->rank, NULL, NULL);
    from->markers[from->marker_count++] = number_or(from, "_FillValue", default_fill(type));
    size_t length = 0;
    if (nc_inq_attlen(file->id, from->variable, "missing_value", &length) == NC_NOERR && length <= MOST_MARKERS &&
        nc_get_att_double(file->id, from->variable, "missing_value", from->markers + 1) == NC_NOERR) {
        from->marker_count += length;
    }
    for (size_t k = 0; type == NC_FLOAT && k < from->marker_count; k++) {
        from->markers[k] = (float)from->markers[k];
    }
    double metres = 1;
    const char *unit = attribute_text(file, from->variable, "units");
    if (*unit && !shoal_unit_convert(file->self, unit, "m", &metres)) {
        return shoal_refuse(file->self, file->option,
                            "%s gives its values in \"%s\", which is no length; name another variable, "
                            "or correct its units attribute",
                            file->path, unit);
    }
    from->scale = metres * number_or(from, "scale_factor", 1);
    from->offset = metres * number_or(from, "add_offset", 0);
    from->shown.positive_down = strcasecmp(attribute_text(file, from->variable, "positive"), "down") == 0;
    return SHOAL_OK;
}

static shoal_status describe(reader *from, const shoal_value *variable)
{
    int positions[2] = {0};
    int coordinates[2] = {0};
    file_axis axes[2];
    SHOAL_TRY(classic_check_length(&from->file));
    SHOAL_TRY(choose_variable(from, variable, positions, coordinates));
    SHOAL_TRY(axis_read(&from->file, coordinates[0], &axes[0]));
    SHOAL_TRY(axis_read(&from->file, coordinates[1], &axes[1]));
    /* Where nothing tells the axes apart, x varies fastest, as COARDS asks. */
    const int x = axes[0].role == AXIS_X || axes[1].role == AXIS_Y ? 0 : 1;
    from->x = axes[x];
    from->y = axes[1 - x];
    from->x_position = positions[x];
    from->y_position = positions[1 - x];
    from->shown =
        (shoal_raster){from->x.cells, from->y.cells, from->x.units ? from->x.units : from->y.units, false, from};
    /* A row of tiles reads the same chunks again and again. */
    nc_set_var_chunk_cache(from->file.id, from->variable, CHUNK_CACHE, CHUNK_SLOTS, 0);
    return read_encoding(from);
}

static void close_raster(shoal_instance *self, shoal_raster *raster)
{
    (void)self;
    nc_close(((reader *)raster->reader)->file.id);
}

static shoal_status open_raster(shoal_instance *self, const shoal_value *option, const shoal_value *variable,
                                shoal_raster **raster)
{
    const char *path = shoal_value_text(option, NULL);
    struct stat about;
    const int fault = stat(path, &about) == 0 ? 0 : errno;
    if (fault || !S_ISREG(about.st_mode)) {
        return shoal_refuse(self, option, "%s: %s; check the path, which is relative to the file that names it", path,
                            fault ? strerror(fault) : "not a regular file");
    }
    reader *from = shoal_instance_allocate(self, 1, sizeof *from);
    from->file = (open_file){self, option, path, 0, about.st_size};
    const int error = nc_open(path, NC_NOWRITE, &from->file.id);
    if (error != NC_NOERR) {
        return shoal_refuse(self, option,
                            "%s is truncated, damaged or not netCDF (%s); fetch it again, or convert it to netCDF",
                            path, nc_strerror(error));
    }
    const shoal_status status = describe(from, variable);
    if (status != SHOAL_OK) {
        nc_close(from->file.id);
        return status;
    }
    *raster = &from->shown;
    return SHOAL_OK;
}

static double decode(const reader *from, double stored)
{
    for (size_t k = 0; k < from->marker_count; k++) {
        if (stored == from->markers[k]) {
            return NAN;
        }
    }
    return stored * from->scale + from->offset;
}

static shoal_status read_window(shoal_instance *self, shoal_raster *raster, shoal_window window, double *values)
{
    const reader *from = raster->reader;
    size_t start[MOST_RANK] = {0};
    size_t count[MOST_RANK] = {1, 1, 1, 1, 1, 1, 1, 1};
    start[from->x_position] = (size_t)(from->x.descends ? raster->x.cells - window.i - window.nx : window.i);
    start[from->y_position] = (size_t)(from->y.descends ? raster->y.cells - window.j - window.ny : window.j);
    count[from->x_position] = (size_t)window.nx;
    count[from->y_position] = (size_t)window.ny;
    double *stored = malloc((size_t)(window.nx * window.ny) * sizeof *stored);
    pthread_mutex_lock(shoal_instance_state(self));
    const int error = stored ? nc_get_vara_double(from->file.id, from->variable, start, count, stored) : NC_ENOMEM;
    pthread_mutex_unlock(shoal_instance_state(self));
    const bool x_fastest = from->x_position > from->y_position;
    for (int64_t j = 0; j < window.ny && error == NC_NOERR; j++) {
        const int64_t row = from->y.descends ? window.ny - 1 - j : j;
        for (int64_t i = 0; i < window.nx; i++) {
            const int64_t column = from->x.descends ? window.nx - 1 - i : i;
            values[j * window.nx + i] =
                decode(from, stored[x_fastest ? row * window.nx + column : column * window.ny + row]);
        }
    }
    free(stored);
    return error == NC_NOERR ? SHOAL_OK
                             : shoal_refuse(self, from->file.option, "%s is damaged (%s); fetch it again",
                                            from->file.path, nc_strerror(error));
}

SHOAL_EXPORT const shoal_raster_service netcdf_raster_service = {sizeof netcdf_raster_service, open_raster, read_window,
                                                                 close_raster};
