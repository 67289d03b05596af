/* netCDF opens a truncated file of the classic formats, and reads what is missing as zeros: a flat sea bed. */
#ifndef NETCDF_RASTER_CLASSIC_H
#define NETCDF_RASTER_CLASSIC_H

#include "axes.h"

/* Refuses a file that is shorter than its header and data must be. */
shoal_status classic_check_length(const open_file *file);

#endif
