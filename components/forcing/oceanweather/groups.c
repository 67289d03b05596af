/* Oceanweather's netCDF, which ADCIRC reads with NWS = 13. Each group is a domain with a `rank`, and has U10, V10 and
 * PSFC by time, row and column. Its lon and lat are by row and column, and by time too if it follows a storm. */
#include "domains.h"
#include "input/lib/netcdf_file.h"

#include <netcdf.h>
#include <shoal/kit/hdf5.h>
#include <shoal/kit/text.h>
#include <stdlib.h>
#include <string.h>

static const double UNEVEN = 0.05; /* of the spacing: how far a point may lie from its place on a regular grid */
static const double FILL = 1e30;

typedef struct {
    open_file nc; /* with the group's id */
    const listed_file *file;
    domain *own;
    size_t shape[3]; /* times, rows and columns */
} group;

static shoal_status refuse(const group *from, const char *variable, const char *fault)
{
    return shoal_refuse(from->nc.self, from->file->path, "%s: %s %s; write it as ADCIRC's NWS = 13 takes it",
                        from->own->name, variable, fault);
}

static const char *text_or(const group *from, int variable, const char *name, const char *usual)
{
    const char *text = attribute_text(&from->nc, variable, name);
    return *text ? text : usual;
}

/* Its dimensions' lengths end with the last of `shape`. Returns their count, or 0 if it has none or more than 3. */
static int find_variable(const group *from, const char *name, int *variable, size_t shape[3])
{
    int rank = 0;
    int dimensions[NC_MAX_VAR_DIMS];
    if (nc_inq_varid(from->nc.id, name, variable) != NC_NOERR ||
        nc_inq_var(from->nc.id, *variable, NULL, NULL, &rank, dimensions, NULL) != NC_NOERR || rank > 3) {
        return 0;
    }
    for (int k = 0; k < rank; k++) {
        nc_inq_dimlen(from->nc.id, dimensions[k], &shape[3 - rank + k]);
    }
    return rank;
}

/* Into one of the points' four values, in a unit unless that is NULL, and with NaN in holes. */
static shoal_status read_plane(const group *from, const char *name, const char *unit, size_t time, air_point *points,
                               int lane)
{
    size_t shape[3] = {from->shape[0]};
    int variable = 0;
    const int rank = find_variable(from, name, &variable, shape);
    if (rank < (unit ? 3 : 2) || memcmp(shape, from->shape, sizeof shape) != 0) {
        return refuse(from, name, "is missing, or lacks the dimensions (time, yi, xi) of U10");
    }
    const char *given = text_or(from, variable, "units", lane == 2 ? "hPa" : "m/s");
    double scale = 1;
    if (unit && !shoal_unit_convert(from->nc.self, shoal_word_is_among(given, "mb") ? "hPa" : given, unit, &scale)) {
        return refuse(from, name, shoal_instance_format(from->nc.self, "has units that are not like %s", unit));
    }
    const size_t count = shape[1] * shape[2];
    float *values = malloc(count * sizeof *values);
    const int error = !values ? NC_ENOMEM
                              : nc_get_vara_float(from->nc.id, variable, (size_t[]){time, 0, 0} + 3 - rank,
                                                  (size_t[]){1, shape[1], shape[2]} + 3 - rank, values);
    const float fill = (float)attribute_number(&from->nc, variable, "_FillValue",
                                               attribute_number(&from->nc, variable, "missing_value", NAN));
    const double factor = attribute_number(&from->nc, variable, "scale_factor", 1);
    const double offset = attribute_number(&from->nc, variable, "add_offset", 0);
    for (size_t k = 0; values && error == NC_NOERR && k < count; k++) {
        points[k][lane] =
            values[k] == fill || fabsf(values[k]) > FILL ? NAN : (float)(scale * (factor * values[k] + offset));
    }
    free(values);
    return error == NC_NOERR
               ? SHOAL_OK
               : refuse(from, name, shoal_instance_format(from->nc.self, "cannot be read (%s)", nc_strerror(error)));
}

static shoal_status read_values(const group *from, const snapshot *one, air_point *points)
{
    const size_t time = (size_t)one->place.offset;
    SHOAL_TRY(read_plane(from, "U10", "m/s", time, points, 0));
    SHOAL_TRY(read_plane(from, "V10", "m/s", time, points, 1));
    SHOAL_TRY(read_plane(from, "PSFC", "Pa", time, points, 2));
    const char *fault = domain_take_values(from->own, one, points);
    return fault ? refuse(from, shoal_describe_time(from->nc.self, one->time),
                          shoal_instance_format(from->nc.self, "has %s", fault))
                 : SHOAL_OK;
}

/* Rows and columns may run either way. The points serve as room. */
static shoal_status read_grid(const group *from, snapshot *one, air_point *points)
{
    const int64_t nx = one->x.cells;
    const int64_t ny = one->y.cells;
    SHOAL_TRY(read_plane(from, "lon", NULL, (size_t)one->place.offset, points, 0));
    SHOAL_TRY(read_plane(from, "lat", NULL, (size_t)one->place.offset, points, 1));
    double width = 0;
    for (int64_t i = 1; i < nx; i++) {
        width += remainder((double)points[i][0] - points[i - 1][0], 360);
    }
    one->x = (shoal_axis){nx, points[0][0], width / (double)(nx - 1)};
    one->y = (shoal_axis){ny, points[0][1], ((double)points[(ny - 1) * nx][1] - points[0][1]) / (double)(ny - 1)};
    if (domain_check_grid(one)) {
        return refuse(from, "the grid of lon and lat", domain_check_grid(one));
    }
    for (int64_t j = 0; j < ny; j++) {
        for (int64_t i = 0; i < nx; i++) {
            const air_point place = points[j * nx + i];
            const double east = remainder(place[0] - one->x.origin - (double)i * one->x.spacing, 360);
            const double north = place[1] - one->y.origin - (double)j * one->y.spacing;
            if (!(fabs(east / one->x.spacing) + fabs(north / one->y.spacing) < UNEVEN)) {
                return shoal_refuse(from->nc.self, from->file->path,
                                    "%s is not evenly spaced along parallels and meridians; put it on such a grid, or "
                                    "give `weather` a file of this group alone",
                                    from->own->name);
            }
        }
    }
    return SHOAL_OK;
}

static shoal_status read_time(const group *from, size_t index, double *time)
{
    size_t shape[3] = {0};
    int variable = 0;
    if (find_variable(from, "time", &variable, shape) != 1 || shape[2] != from->shape[0] ||
        nc_get_var1_double(from->nc.id, variable, &index, time) != NC_NOERR) {
        return refuse(from, "time", "is missing, or is not as long as U10");
    }
    const char *unit = attribute_text(&from->nc, variable, "units");
    const char *calendar = text_or(from, variable, "calendar", "standard");
    if (!shoal_word_is_among(calendar, "standard gregorian proleptic_gregorian") ||
        !shoal_unit_convert(from->nc.self, unit, "seconds since 1970-01-01 00:00:00 UTC", time) ||
        !(fabs(*time) < 1e12)) {
        return refuse(from, "time", "is not in the Gregorian calendar, in units such as \"minutes since 1990-01-01\"");
    }
    *time = round(*time * 1000) / 1000 - shoal_clock_origin(from->nc.self);
    return SHOAL_OK;
}

static shoal_status open_listed(shoal_instance *self, const listed_file *file, open_file *whole)
{
    *whole = (open_file){self, file->path, shoal_value_text(file->path, NULL), -1, 0};
    return netcdf_file_open(whole);
}

static shoal_status load(shoal_instance *self, const reel *all, const snapshot *one, air_point *points)
{
    domain own = *domain_of(all);
    open_file whole;
    SHOAL_TRY(open_listed(self, one->file, &whole));
    group from = {whole, one->file, &own, {(size_t)all->count, (size_t)one->y.cells, (size_t)one->x.cells}};
    const shoal_status status = nc_inq_grp_ncid(whole.id, own.group, &from.nc.id) == NC_NOERR
                                    ? read_values(&from, one, points)
                                    : refuse(&from, "the group", "is gone");
    nc_close(whole.id);
    return status;
}

static shoal_status survey_time(const group *from, size_t index, reel *all)
{
    snapshot one = {.file = from->file,
                    .place = {(int64_t)index, 0},
                    .x.cells = (int64_t)from->shape[2],
                    .y.cells = (int64_t)from->shape[1]};
    SHOAL_TRY(read_time(from, index, &one.time));
    if (index && one.time <= reel_end(all)) {
        return refuse(from, "time", "does not ascend");
    }
    SHOAL_TRY(snapshot_make_room(from->nc.self, &one, &all->held[0]));
    if (index && !from->own->moves) {
        one.x = all->snapshots->x;
        one.y = all->snapshots->y;
    } else {
        SHOAL_TRY(read_grid(from, &one, all->held[0]));
    }
    SHOAL_TRY(read_values(from, &one, all->held[0]));
    return domain_add_snapshot(from->nc.self, all, one);
}

static shoal_status survey_group(open_file nc, const listed_file *file, int order)
{
    shoal_instance *self = nc.self;
    char name[NC_MAX_NAME + 1] = "";
    reel *all = NULL;
    nc_inq_grpname(nc.id, name);
    const domain given = {shoal_instance_format(self, "the group %s of %s", name, nc.path), .has_wind = true,
                          .has_pressure = true, .rank = attribute_number(&nc, NC_GLOBAL, "rank", order + 1),
                          .group = shoal_instance_format(self, "%s", name)};
    SHOAL_TRY(domain_add(self, file, load, given, &all));
    group from = {nc, file, domain_of(all), {0}};
    const size_t *shape = from.shape;
    if (find_variable(&from, "U10", &(int){0}, from.shape) != 3 || !shape[0] || shape[1] < 2 || shape[2] < 2 ||
        (double)shape[1] * (double)shape[2] > MOST_SNAPSHOT_POINTS) {
        return refuse(&from, "U10",
                      "is missing, or lacks the dimensions (time, yi, xi) with 2 x 2 to 25 million points");
    }
    from.own->moves = find_variable(&from, "lon", &(int){0}, (size_t[3]){0}) == 3 ||
                      find_variable(&from, "lat", &(int){0}, (size_t[3]){0}) == 3;
    for (size_t index = 0; index < shape[0]; index++) {
        SHOAL_TRY(survey_time(&from, index, all));
    }
    return SHOAL_OK;
}

shoal_status groups_read(shoal_instance *self, const listed_file *file)
{
    open_file whole;
    int count = 0;
    SHOAL_TRY(open_listed(self, file, &whole));
    nc_inq_grps(whole.id, &count, NULL);
    int *groups = shoal_instance_allocate(self, (size_t)count + 1, sizeof *groups);
    shoal_status status =
        count && nc_inq_grps(whole.id, NULL, groups) == NC_NOERR
            ? SHOAL_OK
            : shoal_refuse(self, file->path, "%s has no groups, as Oceanweather's has; give it to `weather`",
                           whole.path);
    for (int k = 0; k < count && status == SHOAL_OK; k++) {
        open_file part = whole;
        part.id = groups[k];
        status = survey_group(part, file, k);
    }
    nc_close(whole.id);
    return status;
}
