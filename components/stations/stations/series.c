#include "series.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum { LONGEST_ROW = 128 };

shoal_status series_claim(shoal_instance *self, const station_place *place, series *file)
{
    const char *name = place->name;
    if (!*name) {
        return shoal_refuse(self, place->option, "a station's name is empty; give it one");
    }
    char *safe = shoal_instance_allocate(self, strlen(name) + 1, 3);
    for (char *out = safe; *name; name++) {
        const unsigned char byte = (unsigned char)*name;
        const bool plain = byte >= ' ' && !strchr("/\\%*?[\x7f", byte) && (byte != '.' || out != safe) &&
                           (byte != ' ' || (out != safe && name[1]));
        out += snprintf(out, 4, plain ? "%c" : "%%%02X", byte);
    }
    return shoal_output_claim(self, place->option, shoal_instance_format(self, "stations/%s.csv", safe), &file->path);
}

shoal_status series_check(shoal_instance *self, const series *file)
{
    struct stat about;
    if (file->bytes > 0 && (stat(file->path, &about) != 0 || (double)about.st_size < file->bytes)) {
        return shoal_refuse(self, NULL,
                            "%s lacks rows from before the checkpoint; put it back, or start over with --fresh",
                            file->path);
    }
    return SHOAL_OK;
}

shoal_status series_flush(shoal_instance *self, series *file)
{
    if (file->pending == 0) {
        return SHOAL_OK;
    }
    SHOAL_TRY(shoal_output_write(self, file->path, (int64_t)file->bytes, file->buffer, file->pending));
    file->bytes += (double)file->pending;
    file->pending = 0;
    return SHOAL_OK;
}

shoal_status series_begin(shoal_instance *self, series *file)
{
    if (file->bytes > 0) {
        return shoal_output_write(self, file->path, (int64_t)file->bytes, NULL, 0);
    }
    file->pending = (size_t)snprintf(file->buffer, LONGEST_ROW, "time,eta,h,hu,hv\n");
    return series_flush(self, file);
}

shoal_status series_add(shoal_instance *self, series *file, double time, const double values[COLUMNS])
{
    char eta[32] = "";
    if (!isnan(values[COLUMN_ETA])) {
        snprintf(eta, sizeof eta, "%.9g", values[COLUMN_ETA]);
    }
    file->pending += (size_t)snprintf(file->buffer + file->pending, LONGEST_ROW, "%.12g,%s,%.9g,%.9g,%.9g\n", time, eta,
                                      values[COLUMN_H], values[COLUMN_HU], values[COLUMN_HV]);
    return file->pending + LONGEST_ROW > SERIES_BUFFER ? series_flush(self, file) : SHOAL_OK;
}
