/* GMT's layout before its version 4, which GEBCO's "1D" files share: the extent in small variables, and the values
 * along one dimension, row by row from the north. */
#ifndef NETCDF_RASTER_OLD_GMT_H
#define NETCDF_RASTER_OLD_GMT_H

#include "axes.h"

/* The variable of values, or -1 if the file has another layout. */
int old_gmt_find(int id);

shoal_status old_gmt_read_axes(const open_file *file, int variable, file_axis *x, file_axis *y);

#endif
