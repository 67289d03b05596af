#include "library.h"

#include <cpl_conv.h>
#include <math.h>
#include <ogr_srs_api.h>
#include <string.h>

enum { BATCH = 256 };

struct shoal_projection {
    OGRCoordinateTransformationH transformation;
    shoal_projection *next;
};

/* OSRSetFromUserInput would take a URL too. */
static OGRErr import(shoal_instance *self, OGRSpatialReferenceH system, const char *text)
{
    if (strncasecmp(text, "EPSG:", strlen("EPSG:")) == 0) {
        const char *codes = text + strlen("EPSG:"); /* a second, after a +, is that of the heights */
        return codes[strspn(codes, "0123456789+")] ? OGRERR_CORRUPT_DATA : OSRSetFromUserInput(system, text);
    }
    return *text == '+' ? OSRImportFromProj4(system, text)
                        : OSRImportFromWkt(system, &(char *){shoal_instance_format(self, "%s", text)});
}

/* The caller releases it, even if this fails. */
static shoal_status parse(shoal_instance *self, const shoal_value *option, const char *text,
                          OGRSpatialReferenceH *system)
{
    *system = OSRNewSpatialReference(NULL);
    if (import(self, *system, text) != OGRERR_NONE || !(OSRIsGeographic(*system) || OSRIsProjected(*system))) {
        return shoal_refuse(
            self, option,
            "\"%.60s\" is no coordinate system that GDAL knows; give one such as \"EPSG:32654\", a PROJ "
            "string that starts with +proj, or WKT",
            text);
    }
    OSRSetAxisMappingStrategy(*system, OAMS_TRADITIONAL_GIS_ORDER);
    return SHOAL_OK;
}

shoal_status projection_describe(shoal_instance *self, const shoal_value *option, const char *crs, shoal_crs *found)
{
    OGRSpatialReferenceH system = NULL;
    char *wkt = NULL;
    library_enter(self);
    const shoal_status status = parse(self, option, crs, &system);
    if (status == SHOAL_OK) {
        OSRExportToWkt(system, &wkt);
        *found = (shoal_crs){shoal_instance_format(self, "%s", wkt && *wkt ? wkt : crs), OSRIsGeographic(system),
                             OSRGetLinearUnits(system, NULL), 0};
        OGRAxisOrientation direction = OAO_Up;
        if (OSRIsVertical(system)) {
            OSRGetAxis(system, NULL, 2, &direction);
            found->height = OSRGetTargetLinearUnits(system, "VERT_CS", NULL) * (direction == OAO_Down ? -1 : 1);
        }
    }
    CPLFree(wkt);
    OSRRelease(system);
    library_leave(self);
    return status;
}

shoal_status projection_connect(shoal_instance *self, const shoal_value *option, const char *from, const char *to,
                                shoal_projection **projection)
{
    gdal_state *state = shoal_instance_state(self);
    const char *texts[] = {from, to};
    OGRSpatialReferenceH systems[2] = {NULL, NULL};
    shoal_status status = SHOAL_OK;
    library_enter(self);
    for (int k = 0; k < 2 && status == SHOAL_OK; k++) {
        status = parse(self, option, texts[k], &systems[k]);
    }
    OGRCoordinateTransformationH way =
        status == SHOAL_OK ? OCTNewCoordinateTransformation(systems[0], systems[1]) : NULL;
    if (way) {
        *projection = shoal_instance_allocate(self, 1, sizeof **projection);
        **projection = (shoal_projection){way, state->projections};
        state->projections = *projection;
    } else if (status == SHOAL_OK) {
        status = shoal_refuse(self, option, "GDAL finds no way between its coordinates and the grid's (%s); check both",
                              CPLGetLastErrorMsg());
    }
    for (int k = 0; k < 2 && systems[k]; k++) {
        OSRRelease(systems[k]);
    }
    library_leave(self);
    return status;
}

void projection_apply(shoal_instance *self, shoal_projection *projection, int count, double *x, double *y)
{
    library_enter(self);
    for (int first = 0; first < count; first += BATCH) {
        int sound[BATCH] = {0};
        const int some = count - first < BATCH ? count - first : BATCH;
        OCTTransformEx(projection->transformation, some, x + first, y + first, NULL, sound);
        for (int k = first; k < first + some; k++) {
            if (!sound[k - first] || !isfinite(x[k] + y[k])) {
                x[k] = y[k] = NAN;
            }
        }
    }
    library_leave(self);
}

void projection_free_all(shoal_projection *first)
{
    for (; first; first = first->next) {
        OCTDestroyCoordinateTransformation(first->transformation);
    }
}
