/* The raster formats that GDAL reads for Shoal. */
#include "library.h"
#include "rotated.h"

#include <cpl_conv.h>
#include <gdal.h>
#include <math.h>
#include <ogr_srs_api.h>
#include <shoal/kit/input.h>
#include <shoal/raster.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { LARGEST_BLOCK = 1 << 28 }; /* cells that the file stores together */

typedef struct {
    shoal_raster shown;
    shoal_raster_notes notes;
    const shoal_value *option;
    shoal_input_watch *watch;
    GDALDatasetH dataset, mask_file;
    GDALRasterBandH band;
    GDALRasterBandH mask; /* 0 where it has no value; or NULL */
    bool reversed[2];     /* the file's x and y descend */
    double scale, offset; /* from stored values to metres */
    double marker;
    rotation turn; /* its `read` is NULL unless the file is rotated */
} reader;

/* Others, such as VRT, can name further files and URLs. */
static const char *const DRIVERS[] = {"GTiff", "GSAG", "GSBG", "GS7BG", NULL};

static bool is_regular(const char *path)
{
    struct stat about;
    return stat(path, &about) == 0 && S_ISREG(about.st_mode);
}

/* GDAL is told of a world file and of NAME.aux.xml. It sees no other neighbour, such as overviews. */
static GDALDatasetH open_dataset(shoal_instance *self, const char *path)
{
    enum { BESIDE = 5 };
    const char *name = strrchr(path, '/') + 1;
    const int stem = (int)((strrchr(name, '.') ? strrchr(name, '.') : strchr(name, 0)) - path);
    const char *beside[BESIDE] = {
        shoal_instance_format(self, "%.*s.tfw", stem, path), shoal_instance_format(self, "%.*s.TFW", stem, path),
        shoal_instance_format(self, "%.*s.wld", stem, path), shoal_instance_format(self, "%sw", path),
        shoal_instance_format(self, "%s.aux.xml", path)};
    const char *siblings[BESIDE + 2] = {name};
    for (int k = 0, count = 1; k < BESIDE; k++) {
        if (is_regular(beside[k])) {
            siblings[count++] = beside[k] + (name - path);
        }
    }
    return strncmp(path, "/vsi", strlen("/vsi")) != 0
               ? GDALOpenEx(path, GDAL_OF_RASTER | GDAL_OF_READONLY, DRIVERS, NULL, siblings)
               : NULL;
}

static void close_datasets(const reader *from)
{
    if (from->mask_file) {
        GDALClose(from->mask_file);
    }
    GDALClose(from->dataset);
}

/* GDAL would open NAME.msk with any driver, so it is opened here. */
static shoal_status find_mask(shoal_instance *self, reader *from)
{
    const char *path = shoal_instance_format(self, "%s.msk", shoal_value_text(from->option, NULL));
    if (!is_regular(path)) {
        from->mask =
            from->mask || GDALGetMaskFlags(from->band) == GMF_ALL_VALID ? from->mask : GDALGetMaskBand(from->band);
        return SHOAL_OK;
    }
    from->mask_file = open_dataset(self, path);
    const int bands = from->mask_file ? GDALGetRasterCount(from->mask_file) : 0;
    const int number = bands == 1 ? 1 : GDALGetBandNumber(from->band);
    if (number > bands || GDALGetRasterXSize(from->mask_file) != GDALGetRasterXSize(from->dataset) ||
        GDALGetRasterYSize(from->mask_file) != GDALGetRasterYSize(from->dataset)) {
        return shoal_refuse(self, from->option, "%s is damaged, or the mask of another grid; fetch it again", path);
    }
    from->mask = GDALGetRasterBand(from->mask_file, number);
    return SHOAL_OK;
}

static shoal_status choose_band(shoal_instance *self, const shoal_raster_request *request, reader *from)
{
    int bands = GDALGetRasterCount(from->dataset);
    if (bands == 2 && GDALGetRasterColorInterpretation(GDALGetRasterBand(from->dataset, 2)) == GCI_AlphaBand) {
        from->mask = GDALGetRasterBand(from->dataset, bands--);
    }
    const long number = request->variable ? strtol(shoal_value_text(request->variable, NULL), NULL, 10) : bands == 1;
    if (number < 1 || number > bands) {
        return shoal_refuse(self, request->variable ? request->variable : request->file,
                            "%s has %d bands; set `variable` to the number of the one to read. A coloured picture "
                            "holds no elevations",
                            shoal_value_text(request->file, NULL), bands);
    }
    from->band = GDALGetRasterBand(from->dataset, (int)number);
    return find_mask(self, from);
}

static shoal_status read_encoding(shoal_instance *self, const shoal_raster_request *request, reader *from)
{
    const char *path = shoal_value_text(request->file, NULL);
    const char *unit = GDALGetRasterUnitType(from->band);
    double metres = 1;
    int marked = 0;
    int block[2];
    GDALGetBlockSize(from->band, &block[0], &block[1]);
    if ((double)block[0] * block[1] > LARGEST_BLOCK) {
        return shoal_refuse(self, request->file,
                            "%s stores more than 2^28 cells in one block, the limit; save it in tiles", path);
    }
    if (*unit && !request->plain && !shoal_unit_convert(self, unit, "m", &metres)) {
        return shoal_refuse(self, request->file, "%s gives its values in \"%s\", which is no length; correct its unit",
                            path, unit);
    }
    from->scale = metres * GDALGetRasterScale(from->band, NULL);
    from->offset = metres * GDALGetRasterOffset(from->band, NULL);
    from->marker = GDALGetRasterNoDataValue(from->band, &marked);
    from->marker = marked && isfinite(from->marker) ? from->marker : NAN;
    from->shown.has_unit = *unit;
    from->shown.unit = *unit && request->plain ? shoal_instance_format(self, "%s", unit) : NULL;
    from->shown.format =
        shoal_instance_format(self, "%s%s, band %d%s%s", from->turn.read ? "rotated " : "",
                              GDALGetDriverLongName(GDALGetDatasetDriver(from->dataset)), GDALGetBandNumber(from->band),
                              request->plain ? ""
                              : *unit        ? " in "
                                             : " with no unit",
                              request->plain ? "" : unit);
    return SHOAL_OK;
}

static shoal_status read_stored(shoal_instance *self, const shoal_raster *raster, shoal_window window, double *values);

static shoal_status find_axes(shoal_instance *self, reader *from)
{
    const char *path = shoal_value_text(from->option, NULL);
    const int cells[] = {GDALGetRasterXSize(from->dataset), GDALGetRasterYSize(from->dataset)};
    double affine[6];
    if (GDALGetGeoTransform(from->dataset, affine) != CE_None) {
        return shoal_refuse(self, from->option,
                            "%s does not say where it lies; save it with its coordinates, as gdalwarp does", path);
    }
    if (affine[2] != 0 || affine[4] != 0) {
        from->turn = (rotation){{cells[0], cells[1]}, .read = read_stored};
        return rotation_plan(&from->turn, affine, &from->shown)
                   ? SHOAL_OK
                   : shoal_refuse(self, from->option,
                                  "%s is rotated, and too narrow to turn; save it north up, as gdalwarp does", path);
    }
    for (size_t k = 0; k < 2; k++) {
        const double edge = affine[3 * k];
        const double step = affine[1 + 4 * k];
        from->reversed[k] = step < 0;
        *(k ? &from->shown.y : &from->shown.x) = (shoal_axis){cells[k], fmin(edge, edge + cells[k] * step), fabs(step)};
    }
    return SHOAL_OK;
}

static shoal_status describe(shoal_instance *self, const shoal_raster_request *request, reader *from)
{
    SHOAL_TRY(choose_band(self, request, from));
    SHOAL_TRY(find_axes(self, from));
    OGRSpatialReferenceH system = GDALGetSpatialRef(from->dataset);
    if (system && (OSRIsGeographic(system) || OSRIsProjected(system))) {
        from->shown.crs = shoal_instance_format(self, "%s", GDALGetProjectionRef(from->dataset));
    }
    from->shown.reader = from;
    from->notes = (shoal_raster_notes){sizeof from->notes, .interpolated = from->turn.read != NULL};
    return read_encoding(self, request, from);
}

static shoal_status open_raster(shoal_instance *self, const shoal_raster_request *request, shoal_raster **raster)
{
    const char *path = shoal_value_text(request->file, NULL);
    reader *from = shoal_instance_allocate(self, 1, sizeof *from);
    shoal_status status = shoal_input_watch_begin(self, request->file, &from->watch);
    library_enter(self);
    CPLSetThreadLocalConfigOption("GTIFF_REPORT_COMPD_CS", "YES"); /* or GeoTIFF 1.0 loses its vertical system */
    from->option = request->file;
    from->dataset = status == SHOAL_OK ? open_dataset(self, path) : NULL;
    if (from->dataset) {
        status = describe(self, request, from);
        *raster = status == SHOAL_OK ? &from->shown : NULL;
    } else if (CPLGetLastErrorType() == CE_Failure) {
        status = shoal_refuse(self, request->file, "%s is truncated or damaged (%s); fetch it again", path,
                              CPLGetLastErrorMsg());
    }
    if (from->dataset && status != SHOAL_OK) {
        close_datasets(from);
    }
    if (!from->dataset || status != SHOAL_OK) {
        shoal_input_watch_end(from->watch);
    }
    CPLSetThreadLocalConfigOption("GTIFF_REPORT_COMPD_CS", NULL);
    library_leave(self);
    return status;
}

/* A marker is often a float, written with other digits. */
static double decode(const reader *from, double stored)
{
    const double value = stored * from->scale + from->offset;
    return fabs(stored - from->marker) <= 1e-7 * fabs(from->marker) || !isfinite(value) ? NAN : value;
}

static shoal_status read_band(shoal_instance *self, const reader *from, GDALRasterBandH band, shoal_window window,
                              double *values)
{
    const shoal_raster *raster = &from->shown;
    const int64_t i = from->reversed[0] ? raster->x.cells - window.i - window.nx : window.i;
    const int64_t j = from->reversed[1] ? raster->y.cells - window.j - window.ny : window.j;
    /* Negative strides turn it round. */
    const GSpacing across = (from->reversed[0] ? -1 : 1) * (GSpacing)sizeof *values;
    const GSpacing up = (from->reversed[1] ? -1 : 1) * window.nx * (GSpacing)sizeof *values;
    double *first = values + from->reversed[0] * (window.nx - 1) + from->reversed[1] * (window.ny - 1) * window.nx;
    library_enter(self);
    const shoal_status status =
        GDALRasterIOEx(band, GF_Read, (int)i, (int)j, (int)window.nx, (int)window.ny, first, (int)window.nx,
                       (int)window.ny, GDT_Float64, across, up, NULL) == CE_None
            ? SHOAL_OK
            : shoal_refuse(self, from->option, "%s is truncated or damaged (%s); fetch it again",
                           shoal_value_text(from->option, NULL), CPLGetLastErrorMsg());
    library_leave(self);
    return status;
}

static shoal_status read_stored(shoal_instance *self, const shoal_raster *raster, shoal_window window, double *values)
{
    const reader *from = raster->reader;
    SHOAL_TRY(shoal_input_watch_check(from->watch));
    double *mask = from->mask ? malloc((size_t)(window.nx * window.ny) * sizeof *mask) : NULL;
    shoal_status status = read_band(self, from, from->band, window, values);
    if (from->mask && status == SHOAL_OK) {
        status = mask ? read_band(self, from, from->mask, window, mask) : shoal_fail(self, "out of memory");
    }
    for (int64_t k = 0; status == SHOAL_OK && k < window.nx * window.ny; k++) {
        values[k] = mask && mask[k] == 0 ? NAN : decode(from, values[k]);
    }
    free(mask);
    SHOAL_TRY(status);
    return shoal_input_watch_check(from->watch);
}

static shoal_status read_window(shoal_instance *self, shoal_raster *raster, int64_t frame, shoal_window window,
                                double *values)
{
    (void)frame;
    const reader *from = raster->reader;
    return from->turn.read ? rotation_read(self, &from->turn, raster, window, values)
                           : read_stored(self, raster, window, values);
}

static void close_raster(shoal_instance *self, shoal_raster *raster)
{
    library_enter(self);
    close_datasets(raster->reader);
    library_leave(self);
    shoal_input_watch_end(((reader *)raster->reader)->watch);
}

static const shoal_raster_notes *notes_of(shoal_instance *self, const shoal_raster *raster)
{
    (void)self;
    return &((const reader *)raster->reader)->notes;
}

static void set_interpolation(shoal_instance *self, shoal_raster *raster, shoal_interpolation how)
{
    (void)self;
    reader *from = raster->reader;
    from->turn.how = how;
    from->notes.interpolated = from->turn.read && how != SHOAL_NEAREST;
}

SHOAL_EXPORT const shoal_raster_full_service gdal_raster_service = {
    {sizeof gdal_raster_service, open_raster, read_window, close_raster},
    .notes = notes_of,
    .interpolate = set_interpolation};
