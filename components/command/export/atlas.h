/* The maps of all grids, of which each place belongs to the finest that has it. */
#ifndef EXPORT_ATLAS_H
#define EXPORT_ATLAS_H

#include "command/lib/flooding.h"

/* One grid. Its pixels are those of its relief if subgrid wrote them, and else its cells. */
typedef struct {
    const char *name;
    const char *paths[2]; /* by ON_CELLS and ON_PIXELS; the second may be NULL */
    shoal_result *files[2];
    shoal_axis x, y;
    double width;                 /* of a cell, in the grid's units */
    double cell_size, pixel_size; /* m, of the longer side */
    shoal_window *covered;        /* the pixels that finer grids take, wholly or in part */
    int covered_count;
} sheet;

enum { ON_CELLS, ON_PIXELS };

typedef struct {
    shoal_instance *self;
    sheet *sheets; /* the coarsest first */
    int count;
    bool spherical;
    const char *crs;
    int64_t values_read; /* since the files were last closed */
} atlas;

/* Of the files in a folder whose names have a stem, such as "maxima". Close it even if this fails. */
shoal_status atlas_open(shoal_instance *self, const char *folder, const char *stem, atlas *maps);

/* Closes its files. They are opened again when needed. */
void atlas_close(atlas *maps);

/* The file of a grid that holds a field, on pixels if it can; or NULL. It lasts until the next scene_read. */
shoal_status atlas_find(atlas *maps, sheet *grid, const char *field, const shoal_result **file);

/* A grid's files, from which so many values are about to be read. They last until the next call for any. */
shoal_status atlas_take(atlas *maps, sheet *grid, int64_t values, grid_maps *opened);

static inline box sheet_box(const sheet *grid)
{
    return (box){grid->x.origin, shoal_axis_end(grid->x), grid->y.origin, shoal_axis_end(grid->y)};
}

/* ---- scene.c ---- */

typedef struct {
    enum { OF_FIELD, OF_PLACES, OF_CELL_SIZE } kind;
    const scene *flood; /* or NULL */
    const char *field;
    int64_t index;
} theme;

/* A window of a grid's pixels as a map shows them: NaN where covered, and with no water on ground that is dry. */
shoal_status scene_read(atlas *maps, sheet *grid, theme shown, shoal_window window, float *values);

#endif
