/* Traces images into the polygons and contours of a GeoPackage. */
#include "lib/earth.h"
#include "writers.h"

#include <cpl_string.h>
#include <gdal_alg.h>
#include <ogr_srs_api.h>
#include <unistd.h>

enum { GRID, CELL_SIZE, PIXEL_SIZE, COARSE, FIRST_OWN };
enum { AREA = FIRST_OWN, CLASS_FROM, CLASS_TO };

typedef struct {
    const draft_file *file;
    GDALDatasetH dataset;
    OGRSpatialReferenceH system;   /* or NULL */
    OGRGeomTransformerH date_line; /* NULL on a plane */
    const map_layer *layer;
    OGRLayerH out;
} tracer;

static GDALDatasetH create_database(const char *path)
{
    GDALDriverH driver = GDALGetDriverByName("GPKG");
    return driver ? GDALCreate(driver, path, 0, 0, 0, GDT_Unknown, NULL) : NULL;
}

static void add_field(OGRLayerH layer, const char *name, OGRFieldType type)
{
    OGRFieldDefnH field = OGR_Fld_Create(name, type);
    OGR_L_CreateField(layer, field, false);
    OGR_Fld_Destroy(field);
}

/* Rings follow the cells' edges, along which the sphere's R² sin(latitude) d(longitude) is summed exactly. */
static double ring_area(OGRGeometryH ring, bool spherical)
{
    if (!spherical) {
        return OGR_G_Area(ring);
    }
    double sum = 0;
    for (int k = 1; k < OGR_G_GetPointCount(ring); k++) {
        sum += (OGR_G_GetX(ring, k) - OGR_G_GetX(ring, k - 1)) *
               (sin(OGR_G_GetY(ring, k) * M_PI / 180) - sin(OGR_G_GetY(ring, 0) * M_PI / 180));
    }
    return fabs(sum) * EARTH_RADIUS * EARTH_DEGREE;
}

static double polygon_area(OGRGeometryH polygon, bool spherical)
{
    double area = 0;
    for (int k = 0; k < OGR_G_GetGeometryCount(polygon); k++) {
        area += (k ? -1 : 1) * ring_area(OGR_G_GetGeometryRef(polygon, k), spherical);
    }
    return area;
}

/* Destroys `old` if there is a `better`. */
static OGRGeometryH replace(OGRGeometryH old, OGRGeometryH better)
{
    if (better) {
        OGR_G_DestroyGeometry(old);
    }
    return better ? better : old;
}

/* A cut along the date line may leave lines and points beside the polygons. */
static OGRGeometryH gather(OGRGeometryH shape, bool is_line)
{
    if (wkbFlatten(OGR_G_GetGeometryType(shape)) == wkbGeometryCollection) {
        for (int k = OGR_G_GetGeometryCount(shape) - 1; k >= 0; k--) {
            if (OGR_G_GetDimension(OGR_G_GetGeometryRef(shape, k)) != (is_line ? 1 : 2)) {
                OGR_G_RemoveGeometry(shape, k, true);
            }
        }
    }
    return OGR_G_ForceTo(shape, is_line ? wkbMultiLineString : wkbMultiPolygon, NULL);
}

/* Where cells meet at a corner, GDAL's rings may touch themselves, which the OGC's rules forbid. */
static OGRGeometryH tidy(const tracer *work, OGRGeometryH shape)
{
    const bool is_line = work->layer->shape == MAP_CONTOURS;
    if (!is_line && OGR_G_GetPointCount(OGR_G_GetGeometryRef(shape, 0)) > 5 && !OGR_G_IsValid(shape)) {
        shape = replace(shape, OGR_G_MakeValid(shape));
    }
    OGREnvelope extent;
    OGR_G_GetEnvelope(shape, &extent);
    if (work->date_line) {
        OGR_G_Segmentize(shape, 90); /* a longer edge might be taken to go the other way round */
        shape = replace(shape, OGR_GeomTransformer_Transform(work->date_line, shape));
    }
    shape = gather(shape, is_line);
    const bool rings_globe = work->date_line && !is_line && extent.MaxX - extent.MinX > 360 - 1e-6;
    if (rings_globe && OGR_G_GetGeometryCount(shape) > 1) { /* its parts now meet at the grid's own seam */
        shape = gather(replace(shape, OGR_G_UnionCascaded(shape)), false);
    }
    return shape;
}

static void describe_polygon(const tracer *work, map_piece *piece, OGRFeatureH traced, OGRFeatureH feature)
{
    const double area = polygon_area(OGR_F_GetGeometryRef(traced), work->date_line);
    const int class = OGR_F_GetFieldAsInteger(traced, 0);
    piece->area += area;
    OGR_F_SetFieldDouble(feature, AREA, area);
    if (work->layer->shape == MAP_CLASSES) {
        OGR_F_SetFieldDouble(feature, CLASS_FROM, piece->levels[class - 1]);
        if (class < piece->level_count) {
            OGR_F_SetFieldDouble(feature, CLASS_TO, piece->levels[class]);
        }
    }
}

static bool add_feature(const tracer *work, map_piece *piece, OGRFeatureH traced)
{
    OGRFeatureH feature = OGR_F_Create(OGR_L_GetLayerDefn(work->out));
    OGR_F_SetFieldString(feature, GRID, piece->grid);
    OGR_F_SetFieldDouble(feature, CELL_SIZE, piece->cell_size);
    OGR_F_SetFieldDouble(feature, PIXEL_SIZE, piece->pixel_size);
    OGR_F_SetFieldInteger(feature, COARSE, piece->is_coarse);
    if (work->layer->shape == MAP_CONTOURS) {
        OGR_F_SetFieldDouble(feature, FIRST_OWN, OGR_F_GetFieldAsDouble(traced, 0));
    } else {
        describe_polygon(work, piece, traced, feature);
    }
    OGR_F_SetGeometryDirectly(feature, tidy(work, OGR_F_StealGeometry(traced)));
    const bool done = OGR_L_CreateFeature(work->out, feature) == OGRERR_NONE;
    OGR_F_Destroy(feature);
    return done;
}

/* Each value becomes the count of the levels below it. */
static void classify(const void *context, float *values, int64_t count)
{
    const map_piece *piece = context;
    for (int64_t k = 0; k < count; k++) {
        int class = 0;
        while (class < piece->level_count && values[k] > piece->levels[class] && values[k] != MAP_UNKNOWN) {
            class += 1;
        }
        values[k] = (float)class;
    }
}

static bool contour(shoal_instance *self, GDALRasterBandH band, const map_piece *piece, OGRLayerH shapes)
{
    const char *levels = "FIXED_LEVELS=";
    for (int k = 0; k < piece->level_count; k++) {
        levels = shoal_instance_format(self, "%s%s%.15g", levels, k ? "," : "", piece->levels[k]);
    }
    const char *options[] = {levels, shoal_instance_format(self, "NODATA=%g", NO_DATA), "ELEV_FIELD=0", NULL};
    return GDALContourGenerateEx(band, shapes, (char **)options, NULL, NULL) == CE_None;
}

static shoal_status trace_band(const tracer *work, map_piece *piece, GDALRasterBandH band, GDALDatasetH scratch)
{
    const bool is_line = work->layer->shape == MAP_CONTOURS;
    SHOAL_TRY(geotiff_fill(work->file, band, &piece->image, MAP_FIRST, is_line ? NULL : classify, piece));
    OGRLayerH shapes = GDALDatasetCreateLayer(scratch, "shapes", NULL, is_line ? wkbLineString : wkbPolygon,
                                              (char *[]){(char[]){"SPATIAL_INDEX=NO"}, NULL});
    SHOAL_TRY(draft_check(work->file, shapes));
    add_field(shapes, "value", OFTReal);
    GDALDatasetStartTransaction(scratch, false);
    bool done = is_line ? contour(work->file->self, band, piece, shapes)
                        : GDALPolygonize(band, band, shapes, 0, NULL, NULL, NULL) == CE_None;
    done = GDALDatasetCommitTransaction(scratch) == OGRERR_NONE && done;
    SHOAL_TRY(draft_check(work->file, done));
    OGR_L_ResetReading(shapes);
    for (OGRFeatureH traced = NULL; done && (traced = OGR_L_GetNextFeature(shapes));) {
        done = add_feature(work, piece, traced);
        OGR_F_Destroy(traced);
    }
    return draft_check(work->file, done);
}

/* The image and its shapes pass through the disk, so that neither need fit in memory. */
static shoal_status trace(const tracer *work, map_piece *piece)
{
    const draft_file *file = work->file;
    GDALDatasetH image =
        geotiff_create(file->scratch_image, &piece->image, work->layer->shape == MAP_CONTOURS ? GDT_Float32 : GDT_Byte);
    GDALDatasetH scratch = image ? create_database(file->scratch_shapes) : NULL;
    shoal_status status = draft_check(file, scratch);
    if (scratch) {
        status = trace_band(work, piece, GDALGetRasterBand(image, 1), scratch);
        GDALClose(scratch);
    }
    if (image) {
        GDALClose(image);
    }
    unlink(file->scratch_image);
    unlink(file->scratch_shapes);
    return status;
}

static shoal_status add_layer(tracer work, const map_layer *layer)
{
    shoal_instance *self = work.file->self;
    char *options[] = {shoal_instance_format(self, "DESCRIPTION=%s", layer->description), NULL};
    work.layer = layer;
    work.out = GDALDatasetCreateLayer(work.dataset, layer->name, work.system,
                                      layer->shape == MAP_CONTOURS ? wkbMultiLineString : wkbMultiPolygon, options);
    SHOAL_TRY(draft_check(work.file, work.out));
    add_field(work.out, "grid", OFTString);
    add_field(work.out, "cell_size", OFTReal);
    add_field(work.out, "pixel_size", OFTReal);
    add_field(work.out, "coarse", OFTInteger);
    add_field(work.out, layer->shape == MAP_CONTOURS ? layer->quantity : "area", OFTReal);
    if (layer->shape == MAP_CLASSES) {
        add_field(work.out, shoal_instance_format(self, "%s_from", layer->quantity), OFTReal);
        add_field(work.out, shoal_instance_format(self, "%s_to", layer->quantity), OFTReal);
    }
    GDALDatasetStartTransaction(work.dataset, false);
    for (int k = 0; k < layer->piece_count; k++) {
        if (layer->pieces[k].level_count > 0) {
            SHOAL_TRY(trace(&work, layer->pieces + k));
        }
    }
    return draft_check(work.file, GDALDatasetCommitTransaction(work.dataset) == OGRERR_NONE);
}

/* Without a system GDAL would claim an undefined geographic one, so a plane gets the standard's undefined Cartesian. */
static OGRSpatialReferenceH system_of(const char *crs)
{
    OGRSpatialReferenceH system =
        OSRNewSpatialReference(crs ? crs : "LOCAL_CS[\"Undefined Cartesian SRS\",UNIT[\"metre\",1]]");
    if (system) {
        OSRSetAxisMappingStrategy(system, OAMS_TRADITIONAL_GIS_ORDER);
    }
    return system;
}

shoal_status geopackage_write(shoal_instance *self, const char *path, const char *mark, const map_layer *layers,
                              int count)
{
    const draft_file file = draft_begin(self, path);
    tracer work = {&file, create_database(file.draft), .system = system_of(layers->pieces->image.crs)};
    shoal_status status = draft_check(&file, work.dataset && work.system);
    if (status == SHOAL_OK && OSRIsGeographic(work.system)) {
        work.date_line = OGR_GeomTransformer_Create(NULL, (char *[]){(char[]){"WRAPDATELINE=YES"}, NULL});
    }
    if (status == SHOAL_OK) {
        GDALSetMetadataItem(work.dataset, "ORIGIN", mark, NULL);
        GDALFlushCache(work.dataset); /* so that the mark lies near the file's start */
    }
    for (int k = 0; k < count && status == SHOAL_OK; k++) {
        status = add_layer(work, layers + k);
    }
    if (work.dataset) {
        GDALClose(work.dataset);
    }
    OGR_GeomTransformer_Destroy(work.date_line);
    if (work.system) {
        OSRRelease(work.system);
    }
    return draft_end(&file, status);
}
