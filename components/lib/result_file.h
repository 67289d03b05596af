/* Reads back a netCDF file that a run wrote. */
#ifndef SHOAL_LIB_RESULT_FILE_H
#define SHOAL_LIB_RESULT_FILE_H

#include <shoal/component.h>

typedef struct {
    shoal_instance *self;
    const char *path;
    int id; /* netCDF's, or -1 */
    int dimensions;
    bool spherical;
    shoal_axis x, y;
    int64_t frames;   /* 0 if it has no time */
    const char *crs;  /* or NULL */
    const char *nest; /* its grid's name, or NULL for the root */
} result_file;

/* The one word of a command, which must be a run's folder; `path` is absolute. --help prints the usage, and leaves
 * `path` NULL. */
shoal_status result_folder(shoal_instance *self, const char *usage, int count, char *const *words, const char **path);

/* Close it even if this fails. */
shoal_status result_open(shoal_instance *self, const char *path, result_file *file);
void result_close(result_file *file);

/* The name of the file's `index`th field on the grid, or NULL after the last. */
const char *result_field(const result_file *file, int index);
bool result_has(const result_file *file, const char *field);

/* NULL if there is no such attribute. With no variable, it is one of the file's own. */
const char *result_attribute(const result_file *file, const char *variable, const char *name);

/* With NaN for the fill value. `frame` matters only for a field in time. */
shoal_status result_read(const result_file *file, const char *field, int64_t frame, shoal_window window, float *values);
double result_time(const result_file *file, int64_t frame);

#endif
