/* Finds the reader of a file, and brings what it reads into the grid's coordinates. */
#include "lib/text.h"
#include "warp.h"

#include <math.h>
#include <stdio.h>

typedef struct {
    shoal_raster shown;
    warp source; /* with no projection if the file is in the grid's coordinates */
} opened;

static shoal_status find_format(shoal_instance *self, const shoal_raster_request *asked, warp *source)
{
    shoal_raster_request request = {asked->file, asked->variable, asked->columns, asked->plain, 0, ""};
    const char *path = shoal_value_text(request.file, NULL);
    SHOAL_TRY(file_size_of(self, request.file, path, &request.bytes));
    FILE *file = fopen(path, "rbe");
    if (file) {
        request.head[fread(request.head, 1, sizeof request.head - 1, file)] = 0;
        fclose(file);
    }
    for (int k = 0; !source->raster; k++) {
        SHOAL_TRY(shoal_service_demand(self, "raster_format", k, &source->format));
        if (!source->format.table) {
            shoal_service gis;
            SHOAL_TRY(crs_demand(self, request.file, "read GeoTIFF and Surfer grids", &gis));
            return shoal_refuse(self, request.file,
                                "%s is truncated, compressed, UTF-16, or in no format that Shoal reads; give netCDF, "
                                "GeoTIFF, a Surfer, ESRI or GeoClaw grid, or a table in UTF-8",
                                path);
        }
        SHOAL_TRY(((const shoal_raster_service *)source->format.table)
                      ->open(source->format.provider, &request, &source->raster));
    }
    return SHOAL_OK;
}

static bool fits_degrees(const shoal_raster *raster)
{
    return fabs(shoal_axis_centre(raster->y, 0)) <= 91 && fabs(shoal_axis_centre(raster->y, raster->y.cells - 1)) <= 91;
}

static bool is_sound(shoal_axis axis)
{
    return axis.cells >= 1 && axis.spacing > 1e-12 && fabs(axis.origin) < 1e12 && shoal_axis_end(axis) < 1e12;
}

static shoal_status align(shoal_instance *self, const shoal_value *file, opened *one)
{
    const shoal_grid *grid = shoal_grid_at(self, 0);
    const shoal_raster *raster = one->source.raster;
    const char *path = shoal_value_text(file, NULL);
    if (!is_sound(raster->x) || !is_sound(raster->y)) {
        return shoal_refuse(self, file, "%s gives an absurd place or size for its cells; correct its header", path);
    }
    const bool degrees =
        raster->units ? raster->units == SHOAL_UNITS_DEGREES : (grid->spherical || grid->crs) && fits_degrees(raster);
    const char *crs = raster->crs ? raster->crs : degrees ? CRS_DEGREES : NULL;
    const char *target = NULL;
    SHOAL_TRY(crs_of_grid(self, &target));
    if (degrees == grid->spherical && (degrees ? fits_degrees(raster) : !crs || !target)) {
        return SHOAL_OK;
    }
    if (!crs || !target || (degrees && !fits_degrees(raster))) {
        return shoal_refuse(self, file, "%s has its axes in %s, but the grid is in %s; %s", path,
                            grid->spherical ? "metres" : "degrees", grid->spherical ? "degrees" : "metres",
                            target ? "change grid.coordinates, or use a file that gives its projection"
                                   : "change grid.coordinates, or set grid.crs to have the file projected");
    }
    return warp_plan(self, file, crs, degrees, &one->source, &one->shown);
}

static void close_raster(shoal_instance *self, shoal_raster *raster)
{
    (void)self;
    const warp *source = &((const opened *)raster->reader)->source;
    ((const shoal_raster_service *)source->format.table)->close(source->format.provider, source->raster);
}

static shoal_status open_raster(shoal_instance *self, const shoal_raster_request *request, shoal_raster **raster)
{
    opened *one = shoal_instance_allocate(self, 1, sizeof *one);
    SHOAL_TRY(find_format(self, request, &one->source));
    one->shown = *one->source.raster;
    one->shown.reader = one;
    const shoal_status status = align(self, request->file, one);
    if (status != SHOAL_OK) {
        close_raster(self, &one->shown);
    }
    *raster = status == SHOAL_OK ? &one->shown : NULL;
    return status;
}

static shoal_status read_window(shoal_instance *self, shoal_raster *raster, int64_t frame, shoal_window window,
                                double *values)
{
    const warp *source = &((const opened *)raster->reader)->source;
    return source->to_file.projection ? warp_read(self, source, raster, frame, window, values)
                                      : ((const shoal_raster_service *)source->format.table)
                                            ->read(source->format.provider, source->raster, frame, window, values);
}

SHOAL_EXPORT const shoal_raster_service raster_service = {sizeof raster_service, open_raster, read_window,
                                                          close_raster};
