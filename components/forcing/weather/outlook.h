/* The weather on one grid at one time, as its kernel takes it. */
#ifndef WEATHER_OUTLOOK_H
#define WEATHER_OUTLOOK_H

#ifdef SHOAL_DEVICE /* where all components lie in one folder */
#include "air_task.h"
#else
#include "lib/air_task.h"
#endif

/* A place between two points of an axis of the file. Beyond them, it is at the last. */
typedef struct {
    int32_t low, high;
    float share;
    bool is_calm; /* it is outside, where the values do not hold */
} bracket;

/* The places of a cell that have brackets. Each has a table along its axis, with the ghost cells and one more. */
typedef enum { COLUMN_CENTRE, WEST_EDGE, ROW_CENTRE, SOUTH_EDGE, NORTH_EDGE, BRACKET_TABLES } cell_place;

/* The index of a cell's bracket. The tables follow each other. */
SHOAL_INLINE int64_t bracket_index(const shoal_grid *grid, cell_place place, int64_t cell)
{
    const int64_t wide = grid->x.cells + SHOAL_GHOSTS + SHOAL_GHOSTS + 1;
    const int64_t high = grid->y.cells + SHOAL_GHOSTS + SHOAL_GHOSTS + 1;
    return (place < ROW_CENTRE ? place * wide : ROW_CENTRE * wide + (place - ROW_CENTRE) * high) + SHOAL_GHOSTS + cell;
}

/* One variable on the file's points. */
typedef struct {
    shoal_array values; /* floats at two times, NaN where they are missing; empty if all are 0 */
    shoal_array brackets;
    int32_t width;
    int32_t starts[2]; /* of the earlier and the later time, among the values */
    float later;       /* its weight */
} gridded;

typedef struct {
    air_task task;
    gridded u, v, pressure;
    gridded sine, cosine; /* of the angle from the wind's axes to the grid's */
    float strength, root; /* by the ramp: of the pressure, and of the wind */
} outlook;

/* `on` is any tile of the grid. It covers nothing. */
void outlook_fill(const outlook *now, const shoal_tile *on, shoal_window cells, shoal_air_block *block,
                  const shoal_air_cover *cover);

#endif
