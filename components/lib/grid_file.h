/* Fields in CF netCDF-4 files. They pass through in bands, so no array of the whole grid exists.
 *
 * After the first error every call does nothing, so a caller asks once, with grid_file_status.
 */
#ifndef SHOAL_LIB_GRID_FILE_H
#define SHOAL_LIB_GRID_FILE_H

#include <shoal/frames.h>

typedef struct {
    shoal_instance *self;
    const shoal_grid *grid;
    shoal_service source; /* the service "frames", or none for the grid's own cells */
    bool raw;             /* values as stored, with checksums, and with what is at rest left unwritten */
    const char *path;
    shoal_axis x, y;
    int id;
    bool is_open;
    int error; /* netCDF's */
} grid_file;

/* The caller sets self, grid, source and raw. The file is made as a draft of `path`, with its axes. */
void grid_file_create(grid_file *file, const char *path, const char *title);
void grid_file_open(grid_file *file, const char *path, bool writable);

/* Keeps the result of a netCDF call, unless one has failed before. Returns whether all is still well. */
bool grid_file_check(grid_file *file, int result);
void grid_file_put_text(grid_file *file, int variable, const char *name, const char *text);

/* Adds the unlimited dimension `time` and its variable. */
void grid_file_define_time(grid_file *file);
void grid_file_define(grid_file *file, const shoal_field *field, bool in_time);

/* `frame` is -1 for a field that is not in time. */
void grid_file_write(grid_file *file, const shoal_field *field, int64_t frame);
/* Puts a raw field back. */
void grid_file_read(grid_file *file, const shoal_field *field);

void grid_file_close(grid_file *file);

/* Reports a failure to write. */
shoal_status grid_file_status(const grid_file *file);

/* Closes the draft, and publishes it if all went well. */
shoal_status grid_file_publish(grid_file *file);

#endif
