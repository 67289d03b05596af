/* The raster service for netCDF files. */
#include "axes.h"
#include "classic.h"
#include "lib/text.h"
#include "old_gmt.h"

#include <ctype.h>
#include <math.h>
#include <netcdf.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_RANK = 8, MOST_MARKERS = 8, CHUNK_CACHE = 256 << 20, FRAME_CACHE = 32 << 20, CHUNK_SLOTS = 10007 };

typedef struct {
    shoal_raster shown;
    open_file file;
    int variable, rank; /* of rank 1 in GMT's old layout */
    file_axis x, y;
    int x_position, y_position;        /* among the variable's dimensions; the others have length 1 */
    int time_position, layer_position; /* or -1 */
    layer_range layers;
    const char *names;    /* as in the request */
    double scale, offset; /* from stored values to metres */
    double markers[MOST_MARKERS + 1];
    size_t marker_count;
    double valid[2]; /* the range of stored values */
} reader;

SHOAL_EXPORT shoal_hook netcdf_raster_create;

/* The state is a lock, since netCDF takes one thread at a time. */
shoal_status netcdf_raster_create(shoal_instance *self)
{
    pthread_mutex_init(shoal_instance_new_state(self, sizeof(pthread_mutex_t)), NULL);
    return SHOAL_OK;
}

/* Finds the variable's two dimensions that are longer than 1, and whether both have coordinates. Where times are asked
 * for, there may also be those, and a dimension of layers. */
static bool is_grid(reader *from, int variable, int positions[2], int coordinates[2])
{
    const int id = from->file.id;
    from->time_position = from->layer_position = -1;
    int rank = 0;
    int dimensions[NC_MAX_VAR_DIMS];
    int found = 0;
    nc_inq_var(id, variable, NULL, NULL, &rank, dimensions, NULL);
    for (int k = 0; k < rank && rank <= MOST_RANK; k++) {
        size_t length = 0;
        nc_inq_dimlen(id, dimensions[k], &length);
        if (from->names && (length > 1 || from->time_position < 0) && axis_is_time(&from->file, dimensions[k])) {
            from->time_position = k;
            continue;
        }
        if (length == 1) {
            continue;
        }
        if (found == 2 && (!from->names || from->layer_position >= 0)) {
            return false;
        }
        if (found == 2) {
            from->layer_position = positions[0];
            positions[0] = positions[--found];
        }
        positions[found++] = k;
    }
    for (int k = 0; k < found; k++) {
        coordinates[k] = axis_find_coordinates(id, dimensions[positions[k]]);
    }
    return found == 2 && coordinates[0] >= 0 && coordinates[1] >= 0;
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
        if (is_grid(from, variable, positions, coordinates)) {
            grids = shoal_instance_format(file->self, "%s%s%s", grids, *grids ? ", " : "", name);
            const bool named =
                !from->names ||
                (!matches && (text_is_among(name, from->names) ||
                              text_is_among(attribute_text(file, variable, "standard_name"), from->names)));
            if (wanted ? shoal_value_is(wanted, NULL, name) : named) {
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
    if (!matches && !wanted) {
        from->shown = (shoal_raster){.reader = from, .lacking = true, .variables = grids};
        return SHOAL_OK;
    }
    if (matches != 1) {
        return shoal_refuse(file->self, wanted ? wanted : file->option, "%s holds %s; set `%s` to one of these: %s",
                            file->path, wanted ? "no grid of this name" : "several grids",
                            wanted ? shoal_value_key(wanted) : "variable", grids);
    }
    is_grid(from, from->variable, positions, coordinates);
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

/* Units come as "meters above MSL" too, and GMT once wrote a placeholder. */
static bool convert_unit(const open_file *file, const char *unit, double *metres)
{
    char *word = shoal_instance_format(file->self, "%.*s", (int)strcspn(unit, " ,"), unit);
    for (char *at = word; *at; at++) {
        *at = (char)tolower((unsigned char)*at);
    }
    const bool compound = strpbrk(unit, "/^-") || strstr(unit, " s");
    return !*unit || strcmp(unit, "user_z_unit") == 0 || shoal_unit_convert(file->self, unit, "m", metres) ||
           ((!compound || strstr(unit, "sea")) && shoal_unit_convert(file->self, word, "m", metres));
}

static const char *system_of(const reader *from)
{
    int mapping = 0;
    if (nc_inq_varid(from->file.id, attribute_text(&from->file, from->variable, "grid_mapping"), &mapping) !=
        NC_NOERR) {
        return NULL;
    }
    const char *wkt = attribute_text(&from->file, mapping, "crs_wkt");
    wkt = *wkt ? wkt : attribute_text(&from->file, mapping, "spatial_ref");
    if (!*wkt && from->x.units != SHOAL_UNITS_DEGREES && shoal_grid_at(from->file.self, 0)->crs) {
        shoal_warn(from->file.self, from->file.option,
                   "%s gives its projection without WKT, so it is taken to be in grid.crs; if it is not, save it again "
                   "with gdal_translate",
                   from->file.path);
    }
    return *wkt ? wkt : NULL;
}

static shoal_status read_encoding(reader *from, bool plain)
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
    if (!plain && !convert_unit(file, unit, &metres)) {
        return shoal_refuse(file->self, file->option,
                            "%s gives its values in \"%s\", which is no length; name another variable, "
                            "or correct its units attribute",
                            file->path, unit);
    }
    from->scale = metres * number_or(from, "scale_factor", 1);
    from->offset = metres * number_or(from, "add_offset", 0);
    from->shown.positive_down = strcasecmp(attribute_text(file, from->variable, "positive"), "down") == 0 ||
                                (!*attribute_text(file, from->variable, "positive") &&
                                 strstr(attribute_text(file, from->variable, "standard_name"), "sea_floor_depth"));
    from->shown.has_unit = *unit;
    from->shown.unit = *unit ? unit : NULL;
    from->valid[0] = number_or(from, "valid_min", -INFINITY);
    from->valid[1] = number_or(from, "valid_max", INFINITY);
    if (nc_inq_attlen(file->id, from->variable, "valid_range", &length) == NC_NOERR && length == 2) {
        nc_get_att_double(file->id, from->variable, "valid_range", from->valid);
    }
    return SHOAL_OK;
}

static shoal_status read_axes(reader *from, const shoal_value *variable)
{
    int positions[2] = {0};
    int coordinates[2] = {0};
    file_axis axes[2];
    SHOAL_TRY(choose_variable(from, variable, positions, coordinates));
    if (from->shown.lacking) {
        return SHOAL_OK;
    }
    SHOAL_TRY(axis_read(&from->file, coordinates[0], &axes[0]));
    SHOAL_TRY(axis_read(&from->file, coordinates[1], &axes[1]));
    /* Where nothing tells the axes apart, x varies fastest, as COARDS asks. */
    const int x = axes[0].role == AXIS_X || axes[1].role == AXIS_Y ? 0 : 1;
    from->x = axes[x];
    from->y = axes[1 - x];
    from->x_position = positions[x];
    from->y_position = positions[1 - x];
    return SHOAL_OK;
}

static shoal_status describe(reader *from, const shoal_raster_request *request)
{
    SHOAL_TRY(classic_check_length(&from->file));
    from->variable = old_gmt_find(from->file.id);
    SHOAL_TRY(from->variable >= 0 ? old_gmt_read_axes(&from->file, from->variable, &from->x, &from->y)
                                  : read_axes(from, request->variable));
    if (from->shown.lacking) {
        return SHOAL_OK;
    }
    from->shown = (shoal_raster){.x = from->x.cells,
                                 .y = from->y.cells,
                                 .units = from->x.units ? from->x.units : from->y.units,
                                 .reader = from,
                                 .format = "netCDF",
                                 .crs = system_of(from)};
    int dimensions[NC_MAX_VAR_DIMS];
    nc_inq_vardimid(from->file.id, from->variable, dimensions);
    if (from->time_position >= 0) {
        SHOAL_TRY(
            axis_read_times(&from->file, dimensions[from->time_position], &from->shown.times, &from->shown.frames));
    }
    if (from->layer_position >= 0) {
        SHOAL_TRY(axis_choose_layers(&from->file, dimensions[from->layer_position], request->height, &from->layers));
    }
    /* A row of tiles reads the same chunks again and again. Frames are read once each. */
    nc_set_var_chunk_cache(from->file.id, from->variable, from->shown.frames ? FRAME_CACHE : CHUNK_CACHE, CHUNK_SLOTS,
                           0);
    return read_encoding(from, request->plain);
}

static void close_raster(shoal_instance *self, shoal_raster *raster)
{
    (void)self;
    nc_close(((reader *)raster->reader)->file.id);
}

static shoal_status open_raster(shoal_instance *self, const shoal_raster_request *request, shoal_raster **raster)
{
    const shoal_value *option = request->file;
    const char *path = shoal_value_text(option, NULL);
    if ((strncmp(request->head, "CDF", 3) != 0 || request->head[3] > 5) && strncmp(request->head, "\211HDF", 4) != 0) {
        return SHOAL_OK;
    }
    reader *from = shoal_instance_allocate(self, 1, sizeof *from);
    from->file = (open_file){self, option, path, 0, request->bytes};
    from->names = request->names;
    from->time_position = from->layer_position = -1;
    from->layers.count = 1;
    const int error = nc_open(path, NC_NOWRITE, &from->file.id);
    if (error != NC_NOERR) {
        return shoal_refuse(self, option,
                            "%s is truncated, damaged or not netCDF (%s); fetch it again, or convert it to netCDF",
                            path, nc_strerror(error));
    }
    const shoal_status status = describe(from, request);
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
    const double value = stored * from->scale + from->offset;
    return isfinite(value) && stored >= from->valid[0] && stored <= from->valid[1] ? value : NAN;
}

/* The window is in the file's own directions. */
static int get_stored(const reader *from, int64_t frame, size_t layer, shoal_window window, double *stored)
{
    size_t start[MOST_RANK] = {0};
    size_t count[MOST_RANK] = {1, 1, 1, 1, 1, 1, 1, 1};
    int error = NC_NOERR;
    if (from->rank == 1) {
        for (int64_t j = 0; j < window.ny && error == NC_NOERR; j++) {
            *start = (size_t)((window.j + j) * from->x.cells.cells + window.i);
            *count = (size_t)window.nx;
            error = nc_get_vara_double(from->file.id, from->variable, start, count, stored + j * window.nx);
        }
        return error;
    }
    if (from->time_position >= 0) {
        start[from->time_position] = (size_t)frame;
    }
    if (from->layer_position >= 0) {
        start[from->layer_position] = from->layers.first + layer;
    }
    start[from->x_position] = (size_t)window.i;
    start[from->y_position] = (size_t)window.j;
    count[from->x_position] = (size_t)window.nx;
    count[from->y_position] = (size_t)window.ny;
    return nc_get_vara_double(from->file.id, from->variable, start, count, stored);
}

static void unpack(const reader *from, size_t layer, shoal_window window, const double *stored, double *values)
{
    const bool x_fastest = from->x_position >= from->y_position;
    for (int64_t j = 0; j < window.ny; j++) {
        const int64_t row = from->y.descends ? window.ny - 1 - j : j;
        for (int64_t i = 0; i < window.nx; i++) {
            const int64_t column = from->x.descends ? window.nx - 1 - i : i;
            if (!layer || isnan(values[j * window.nx + i])) {
                values[j * window.nx + i] =
                    decode(from, stored[x_fastest ? row * window.nx + column : column * window.ny + row]);
            }
        }
    }
}

static shoal_status read_window(shoal_instance *self, shoal_raster *raster, int64_t frame, shoal_window window,
                                double *values)
{
    const reader *from = raster->reader;
    const shoal_window in_file = {from->x.descends ? raster->x.cells - window.i - window.nx : window.i,
                                  from->y.descends ? raster->y.cells - window.j - window.ny : window.j, window.nx,
                                  window.ny};
    double *stored = malloc((size_t)(window.nx * window.ny) * sizeof *stored);
    int error = stored ? NC_NOERR : NC_ENOMEM;
    for (size_t layer = 0; layer < from->layers.count && error == NC_NOERR; layer++) {
        pthread_mutex_lock(shoal_instance_state(self));
        error = get_stored(from, frame, layer, in_file, stored);
        pthread_mutex_unlock(shoal_instance_state(self));
        if (error == NC_NOERR) {
            unpack(from, layer, window, stored, values);
        }
    }
    free(stored);
    return error == NC_NOERR ? SHOAL_OK
                             : shoal_refuse(self, from->file.option, "%s is damaged (%s); fetch it again",
                                            from->file.path, nc_strerror(error));
}

SHOAL_EXPORT const shoal_raster_service netcdf_raster_service = {sizeof netcdf_raster_service, open_raster, read_window,
                                                                 close_raster};
