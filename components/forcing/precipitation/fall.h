#ifndef PRECIPITATION_FALL_H
#define PRECIPITATION_FALL_H

#include <shoal/kernel.h>
#include <shoal/runoff.h>

/* A column or row of a grid lies in one of a map's, but for a share that is in the next. */
typedef struct {
    int32_t first;
    float share;
} overlap;

/* Items past a table's or a map's last, which a vector may read. */
enum { PADDING = 32 };

/* How a grid lies on a map, whose cells are no smaller than its own. */
typedef struct {
    shoal_array columns, rows; /* of overlaps */
    int64_t stride;            /* between the map's rows */
    bool is_on_cells;          /* it has the grid's own */
} map_layout;

typedef struct {
    shoal_rain rain;
    map_layout layout;
    shoal_array rates; /* the map: floats, in m/s */
    float seconds;     /* for which they hold in this step */
} downpour;

SHOAL_DECLARE_CELL_KERNEL(fall, downpour);

#endif
