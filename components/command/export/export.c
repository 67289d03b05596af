/* `shoal export DIR`: a GeoTIFF for each field of maxima.nc. */
#include "lib/crs.h"
#include "lib/result_file.h"

#include <errno.h>
#include <shoal/command.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char USAGE[] = "  shoal export DIR   write each field of DIR/maxima.nc as DIR/export/NAME.tif";

typedef struct {
    const result_file *file;
    const char *field;
} source;

static shoal_status read_rows(void *context, shoal_window window, float *values)
{
    const source *from = context;
    return result_read(from->file, from->field, 0, window, values);
}

static shoal_status write_all(shoal_instance *self, const result_file *file, const char *folder)
{
    shoal_service gis;
    if (file->dimensions == 1) {
        return shoal_refuse(self, NULL, "%s is 1D, and so no map; draw it with `shoal report`", file->path);
    }
    SHOAL_TRY(crs_demand(self, NULL, "write GeoTIFF", &gis));
    if (mkdir(folder, 0777) != 0 && errno != EEXIST) {
        return shoal_fail(self, "cannot make %s: %s; check the folder's permissions", folder, strerror(errno));
    }
    if (!file->crs) {
        shoal_warn(self, NULL, "the run had no grid.crs, so a GIS will ask for these files' coordinate system");
    }
    /* GIS programs expect longitudes from -180. */
    shoal_axis x = file->x;
    x.origin -= file->spherical && x.origin >= 180 ? 360 : 0;
    source from = {file, NULL};
    for (int k = 0; (from.field = result_field(file, k)); k++) {
        const char *path = shoal_instance_format(self, "%s/%s.tif", folder, from.field);
        const char *unit = result_attribute(file, from.field, "units");
        const shoal_image image = {
            x, file->y, file->crs, result_attribute(file, from.field, "long_name"), unit ? unit : "", read_rows, &from};
        SHOAL_TRY(((const shoal_gis_service *)gis.table)->write_image(gis.provider, path, &image));
        puts(path);
    }
    return SHOAL_OK;
}

static shoal_status run(shoal_instance *self, int count, char *const *words)
{
    const char *folder = NULL;
    SHOAL_TRY(result_folder(self, USAGE, count, words, &folder));
    if (!folder) {
        return SHOAL_OK;
    }
    const char *path = shoal_instance_format(self, "%s/maxima.nc", folder);
    if (access(path, F_OK) != 0) {
        return shoal_refuse(
            self, NULL,
            "there is no %s yet; a run that lists maxima in groups.output writes it when it ends or is stopped", path);
    }
    result_file file;
    shoal_status status = result_open(self, path, &file);
    status = status == SHOAL_OK ? write_all(self, &file, shoal_instance_format(self, "%s/export", folder)) : status;
    result_close(&file);
    return status;
}

SHOAL_EXPORT const shoal_command_service export_command = {sizeof export_command, run};
