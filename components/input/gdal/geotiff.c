#include "library.h"

#include <gdal.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

enum { BLOCK = 256 };
static const float NO_DATA = -99999;

static shoal_status write_rows(shoal_instance *self, GDALRasterBandH band, const shoal_image *image)
{
    const int64_t nx = image->x.cells;
    float *values = malloc((size_t)nx * BLOCK * sizeof *values);
    shoal_status status = values ? SHOAL_OK : shoal_fail(self, "out of memory");
    for (int64_t line = 0; values && line < image->y.cells && status == SHOAL_OK && CPLGetLastErrorType() < CE_Failure;
         line += BLOCK) {
        const int64_t rows = image->y.cells - line < BLOCK ? image->y.cells - line : BLOCK;
        status = image->read(image->context, (shoal_window){0, image->y.cells - line - rows, nx, rows}, values);
        for (int64_t k = 0; status == SHOAL_OK && k < nx * rows; k++) {
            values[k] = isnan(values[k]) ? NO_DATA : values[k];
        }
        if (status == SHOAL_OK &&
            GDALRasterIOEx(band, GF_Write, 0, (int)line, (int)nx, (int)rows, values + (rows - 1) * nx, (int)nx,
                           (int)rows, GDT_Float32, 0, -nx * (GSpacing)sizeof *values, NULL) == CE_None) {
            GDALFlushRasterCache(band);
        }
    }
    free(values);
    return status;
}

shoal_status geotiff_write(shoal_instance *self, const char *path, const shoal_image *image)
{
    static const char *const options[] = {"COMPRESS=DEFLATE", "PREDICTOR=3", "TILED=YES", "BIGTIFF=IF_SAFER", NULL};
    const char *draft = shoal_instance_format(self, "%s" SHOAL_DRAFT, path);
    shoal_status status = SHOAL_OK;
    unlink(draft);
    library_enter(self);
    GDALDatasetH dataset = GDALCreate(GDALGetDriverByName("GTiff"), draft, (int)image->x.cells, (int)image->y.cells, 1,
                                      GDT_Float32, (char **)options);
    if (dataset) {
        GDALRasterBandH band = GDALGetRasterBand(dataset, 1);
        GDALSetGeoTransform(
            dataset, (double[]){image->x.origin, image->x.spacing, 0, shoal_axis_end(image->y), 0, -image->y.spacing});
        GDALSetProjection(dataset, image->crs ? image->crs : "");
        GDALSetDescription(band, image->name);
        GDALSetRasterUnitType(band, image->unit);
        GDALSetRasterNoDataValue(band, NO_DATA);
        status = write_rows(self, band, image);
        GDALClose(dataset);
    }
    if (status == SHOAL_OK && (!dataset || CPLGetLastErrorType() >= CE_Failure)) {
        status = shoal_fail(self, "cannot write %s: %s; check the disk's space and the folder's permissions", path,
                            CPLGetLastErrorMsg());
    }
    library_leave(self);
    if (status != SHOAL_OK) {
        unlink(draft);
    }
    return status == SHOAL_OK ? shoal_output_publish(self, path) : status;
}
