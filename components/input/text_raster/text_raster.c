/* The raster formats that are text. */
#include "text_grid.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { LONGEST_CRS = 8192 };

/* A GIS keeps the coordinate system of NAME.asc in NAME.prj, whose text is returned. */
static const char *read_system(shoal_instance *self, const char *path, shoal_raster *shown)
{
    const char *suffix = strrchr(strrchr(path, '/'), '.');
    char *text = shoal_instance_allocate(self, LONGEST_CRS, 1);
    for (int k = 0; k < 2; k++) {
        const char *beside =
            shoal_instance_format(self, "%.*s.%s", (int)(suffix ? suffix - path : INT32_MAX), path, k ? "PRJ" : "prj");
        struct stat about;
        FILE *file = stat(beside, &about) == 0 && S_ISREG(about.st_mode) ? fopen(beside, "rbe") : NULL;
        if (file) {
            shown->crs = fread(text, 1, LONGEST_CRS - 1, file) && strstr(text, "DATUM[") ? text : NULL;
            fclose(file);
        }
    }
    return text;
}

/* ESRI's older .prj is no WKT, but may have a line such as "Zunits FEET". */
static void take_old_unit(shoal_instance *self, const char *system, text_grid *grid)
{
    const double metres = grid->shown.has_unit ? 0 : units_of_lines(self, system, strlen(system), "zunits");
    const int64_t count =
        text_grid_count(grid, 0) * text_grid_count(grid, 1) * (grid->shown.frames ? grid->shown.frames : 1);
    for (int64_t k = 0; metres > 0 && k < count; k++) {
        grid->values[k] = (float)(metres * grid->values[k]);
    }
    grid->shown.has_unit |= metres > 0;
}

static void close_raster(shoal_instance *self, shoal_raster *raster)
{
    (void)self;
    const text_grid *grid = raster->reader;
    free(grid->values);
    free(grid->lines[0].at);
    free(grid->lines[1].at);
}

static shoal_status open_raster(shoal_instance *self, const shoal_raster_request *request, shoal_raster **raster)
{
    const bool binary =
        (int64_t)strlen(request->head) < request->bytes && strlen(request->head) + 1 < sizeof request->head;
    if (binary || strncmp(request->head, "DSAA", 4) == 0) {
        return SHOAL_OK;
    }
    const char *path = shoal_value_text(request->file, NULL);
    text_grid *grid = shoal_instance_allocate(self, 1, sizeof *grid);
    shoal_status status = SHOAL_OK;
    if (headed_recognises(request)) {
        shoal_text *file = NULL;
        SHOAL_TRY(shoal_refuse_idle(self, request->variable, "this file holds one grid"));
        SHOAL_TRY(shoal_refuse_idle(self, request->columns, "this file is no table"));
        status = shoal_text_open(self, request->file, path, MOST_MEBIBYTES, &file);
        status = status == SHOAL_OK ? headed_read(file, grid) : status;
        shoal_text_close(file);
    } else {
        status = columns_read(self, request, grid);
    }
    grid->shown.reader = grid;
    if (status != SHOAL_OK) {
        close_raster(self, &grid->shown);
        return status;
    }
    const char *system = read_system(self, path, &grid->shown);
    take_old_unit(self, request->plain ? "" : system, grid);
    grid->notes.size = sizeof grid->notes;
    grid->notes.interpolated |= grid->lines[0].at || grid->lines[1].at;
    *raster = &grid->shown;
    return SHOAL_OK;
}

static shoal_status read_window(shoal_instance *self, shoal_raster *raster, int64_t frame, shoal_window window,
                                double *values)
{
    (void)self;
    const text_grid *grid = raster->reader;
    if (grid->lines[0].at || grid->lines[1].at) {
        uneven_read(grid, frame, window, values);
        return SHOAL_OK;
    }
    const float *cells = grid->values + frame * raster->x.cells * raster->y.cells;
    for (int64_t j = 0; j < window.ny; j++) {
        for (int64_t i = 0; i < window.nx; i++) {
            values[j * window.nx + i] = cells[(window.j + j) * raster->x.cells + window.i + i];
        }
    }
    return SHOAL_OK;
}

static const shoal_raster_notes *notes_of(shoal_instance *self, const shoal_raster *raster)
{
    (void)self;
    return &((const text_grid *)raster->reader)->notes;
}

SHOAL_EXPORT const shoal_raster_full_service text_raster_service = {
    {sizeof text_raster_service, open_raster, read_window, close_raster}, .notes = notes_of};
