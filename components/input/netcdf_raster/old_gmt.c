#include "old_gmt.h"

#include <math.h>
#include <netcdf.h>

/* 0 unless the variable has one dimension. */
static size_t length_of(int id, const char *name, int *variable)
{
    int rank = 0;
    int dimension = 0;
    size_t length = 0;
    if (nc_inq_varid(id, name, variable) == NC_NOERR && nc_inq_varndims(id, *variable, &rank) == NC_NOERR &&
        rank == 1) {
        nc_inq_vardimid(id, *variable, &dimension);
        nc_inq_dimlen(id, dimension, &length);
    }
    return length;
}

static bool read_pair(int id, const char *name, double pair[2])
{
    int variable = 0;
    return length_of(id, name, &variable) == 2 && nc_get_var_double(id, variable, pair) == NC_NOERR;
}

int old_gmt_find(int id)
{
    int variable = -1;
    double pair[2];
    return read_pair(id, "x_range", pair) && length_of(id, "z", &variable) ? variable : -1;
}

shoal_status old_gmt_read_axes(const open_file *file, int variable, file_axis *x, file_axis *y)
{
    double ranges[2][2];
    double counts[2];
    int pixels = 0; /* the ranges are cells' edges, not nodes */
    size_t length = 0;
    if (nc_inq_attlen(file->id, variable, "node_offset", &length) == NC_NOERR && length == 1) {
        nc_get_att_int(file->id, variable, "node_offset", &pixels);
    }
    if (!read_pair(file->id, "x_range", ranges[0]) || !read_pair(file->id, "y_range", ranges[1]) ||
        !read_pair(file->id, "dimension", counts) || !(counts[0] >= 2 && counts[1] >= 2) ||
        floor(counts[0]) * floor(counts[1]) != (double)length_of(file->id, "z", &variable)) {
        return shoal_refuse(
            file->self, file->option,
            "%s is in GMT's old layout, but its ranges and dimension do not fit its values; fetch it again",
            file->path);
    }
    for (int k = 0; k < 2; k++) {
        const double spacing = (ranges[k][1] - ranges[k][0]) / (counts[k] - !pixels);
        *(k ? y : x) = (file_axis){.cells = {(int64_t)counts[k], ranges[k][0] - (pixels ? 0 : spacing / 2), spacing},
                                   .descends = k == 1};
    }
    return SHOAL_OK;
}
