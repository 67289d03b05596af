/* A grid that was read whole from text, and the layouts that it can come from. */
#ifndef TEXT_RASTER_TEXT_GRID_H
#define TEXT_RASTER_TEXT_GRID_H

#include <shoal/kit/table.h>
#include <shoal/raster.h>

enum { MOST_MEBIBYTES = 2048, MOST_FRAMES = 100000 };

/* The coordinates of a grid's columns or rows. */
typedef struct {
    double *at; /* from malloc, ascending */
    int64_t count;
    double highest; /* of the coordinates that count as the last */
    bool stray;     /* an inner one has only one point, which is more likely mistyped */
} line_list;

typedef struct {
    shoal_raster shown;
    shoal_raster_notes notes;
    float *values;      /* from malloc: by frame, and then by row from the south */
    line_list lines[2]; /* of `values`, along x and y, where they are unevenly spaced; else empty */
} text_grid;

/* The columns or rows of `values`. */
static inline int64_t text_grid_count(const text_grid *grid, int axis)
{
    return grid->lines[axis].at ? grid->lines[axis].count : axis ? grid->shown.y.cells : grid->shown.x.cells;
}

/* Makes room for all frames of `values`, all missing. */
shoal_status text_grid_allocate(shoal_instance *self, text_grid *grid);

/* ---- headed.c: ESRI ASCII, and GeoClaw's types 2 and 3 ---- */

bool headed_recognises(const shoal_raster_request *request);
shoal_status headed_read(shoal_text *file, text_grid *grid);

/* ---- columns.c: a table of points ---- */

shoal_status columns_read(shoal_instance *self, const shoal_raster_request *request, text_grid *grid);

/* ---- points.c and profile.c: from those points to a grid ---- */

typedef struct {
    double x, y, z, time;
} point;

typedef struct {
    point *items;
    size_t count;
    bool timed;
} point_list;

shoal_status points_to_grid(const shoal_text *file, point_list points, text_grid *grid);
shoal_status profile_to_grid(const shoal_text *file, point_list points, text_grid *grid);

/* ---- units.c: in metres, or 0 if none is named ---- */

/* On the lines of a text that hold `key`; NaN if they name several. */
double units_of_lines(shoal_instance *self, const char *text, size_t size, const char *key);

/* In a column's heading, or else above the table; and in the row's field of a column of units. */
shoal_status units_of_table(const shoal_table *from, int column, bool in_degrees, double *metres);
shoal_status units_of_row(const shoal_table *from, int column, double *metres);

/* ---- uneven.c: a grid whose columns or rows are unevenly spaced ---- */

/* The last line at or before a place, or else the first. */
int64_t lines_find(line_list lines, double place);

/* Whether lines differ from an even axis by more than rounding and a lack of some lines explain. */
bool lines_are_uneven(line_list lines, shoal_axis even);

/* An even axis that resolves them. Its cells are 0 if that takes too many. */
shoal_axis lines_resolve(line_list lines);

void uneven_read(const text_grid *grid, int64_t frame, shoal_window window, double *values);

#endif
