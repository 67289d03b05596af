/* Stands in for the service "raster", with a few rasters that are formulas. The file's name picks one. */
#ifndef TESTS_RASTERS_H
#define TESTS_RASTERS_H

#include "support.h"

#include <shoal/raster.h>

typedef struct {
    const char *name;
    shoal_raster shape;
    double (*value)(double x, double y);
} made_raster;

static double plane(double x, double y)
{
    return -100 + 2 * x + y;
}

static double stripes(double x, double y)
{
    (void)y;
    return (int)x % 2 ? -10 : -30;
}

static double holed(double x, double y)
{
    return x > 4 && x < 6 && y > 2 && y < 4 ? NAN : -7;
}

static double waves(double x, double y)
{
    (void)y;
    return -1000 + 100 * sin(x * M_PI / 180);
}

static const made_raster RASTERS[] = {
    {"plane", {.x = {10, 0, 2}, .y = {5, 0, 2}}, plane},
    {"stripes", {.x = {20, 0, 1}, .y = {10, 0, 1}}, stripes},
    {"holed", {.x = {4, 0, 2}, .y = {5, 0, 2}}, holed},
    {"depths", {.x = {10, 0, 2}, .y = {5, 0, 2}, .positive_down = true}, plane},
    {"globe", {.x = {360, -180, 1}, .y = {180, -90, 1}, .units = SHOAL_UNITS_DEGREES}, waves},
};

static shoal_status open_made(shoal_instance *host, const shoal_raster_request *request, shoal_raster **raster)
{
    const shoal_value *file = request->file;
    for (size_t k = 0; k < COUNT(RASTERS); k++) {
        if (strcmp(strrchr(shoal_value_text(file, NULL), '/') + 1, RASTERS[k].name) == 0) {
            *raster = shoal_instance_allocate(host, 1, sizeof **raster);
            **raster = RASTERS[k].shape;
            (*raster)->format = "made up";
            (*raster)->reader = (void *)&RASTERS[k];
            return SHOAL_OK;
        }
    }
    return shoal_refuse(host, file, "no such raster");
}

static shoal_status read_made(shoal_instance *host, shoal_raster *raster, int64_t frame, shoal_window window,
                              double *out)
{
    (void)frame;
    (void)host;
    cr_assert(window.i >= 0 && window.i + window.nx <= raster->x.cells);
    cr_assert(window.j >= 0 && window.j + window.ny <= raster->y.cells);
    const made_raster *made = raster->reader;
    for (int64_t k = 0; k < window.nx * window.ny; k++) {
        out[k] = made->value(shoal_axis_centre(raster->x, window.i + k % window.nx),
                             shoal_axis_centre(raster->y, window.j + k / window.nx));
    }
    return SHOAL_OK;
}

static void close_made(shoal_instance *host, shoal_raster *raster)
{
    (void)host;
    (void)raster;
}

static shoal_rig *rig_with_rasters(const char *component, const char *settings)
{
    static const shoal_raster_service table = {sizeof table, open_made, read_made, close_made};
    shoal_rig *rig = shoal_rig_new(component);
    shoal_model_lend(shoal_rig_model(rig), "raster", &table);
    cr_assert_eq(shoal_rig_open(rig, "%s", settings), SHOAL_OK, "%s", shoal_rig_messages(rig));
    return rig;
}

#endif
