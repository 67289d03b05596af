/* A grid that was read whole from text, and the layouts that it can come from. */
#ifndef TEXT_RASTER_TEXT_GRID_H
#define TEXT_RASTER_TEXT_GRID_H

#include "lib/table.h"

#include <shoal/raster.h>

enum { MOST_MEBIBYTES = 2048 };

typedef struct {
    shoal_raster shown;
    float *values; /* from malloc: by frame, and then by row from the south */
} text_grid;

/* Makes room for the cells and frames of `shown`, all missing. */
shoal_status text_grid_allocate(shoal_instance *self, text_grid *grid);

/* ---- headed.c: ESRI ASCII, and GeoClaw's types 2 and 3 ---- */

bool headed_recognises(const shoal_raster_request *request);
shoal_status headed_read(text_file *file, text_grid *grid);

/* ---- points.c and profile.c: the rows of a table ---- */

typedef struct {
    double x, y, z;
} point;

typedef struct {
    point *items;
    size_t count;
} point_list;

shoal_status points_to_grid(const text_file *file, point_list points, text_grid *grid);
shoal_status profile_to_grid(const text_file *file, point_list points, text_grid *grid);

#endif
