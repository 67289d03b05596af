/* A field, reduced to as many cells as a picture has. */
#ifndef REPORT_THUMBNAIL_H
#define REPORT_THUMBNAIL_H

#include "command/lib/flooding.h"

typedef enum { KEEP_MEAN, KEEP_GREATEST, KEEP_LEAST } reduction;

/* Leaves out the cells whose water is no deeper than `film`, or whose bed is not below `ceiling`. */
typedef struct {
    const char *level, *bed; /* fields. With no level, none is left out */
    double film, ceiling;
} sieve;

/* Which cells, and how many of them along x and y make a pixel. */
typedef struct {
    shoal_window cells;
    int64_t across, up;
    sieve floods;
    const grid_maps
        *grid; /* or NULL. With one, the cells are its pixels, and those that a map would not show are left out */
    const scene *flood; /* on that grid, or NULL */
    bool only_flooded;  /* leaves out all other places */
    bool marks_unknown; /* a pixel without a value is then infinite if any of its cells is unknown */
} cutout;

typedef struct {
    shoal_axis x, y;
    float *values;                   /* from malloc; NaN where no cell has one */
    double areas[PLACE_COVERED + 1]; /* of a grid's places, in m2; m in 1D */
    int64_t kept_i, kept_j;          /* the cell whose value the first pixel has, unless that is a mean */
} thumbnail;

cutout cutout_within(shoal_window cells, int most_pixels_a_side);
cutout cutout_of(const shoal_result *file, int most_pixels_a_side);

/* One that leaves out nothing if there is no film, or if the file cannot tell depths. */
sieve sieve_of(const shoal_result *file, const char *level, double film);

/* With a grid and no field, the values are its places. */
shoal_status thumbnail_read(shoal_instance *self, const shoal_result *file, const char *field, int64_t frame,
                            cutout part, reduction keep, thumbnail *picture);

static inline size_t thumbnail_size(const thumbnail *picture)
{
    return picture->values ? (size_t)(picture->x.cells * picture->y.cells) : 0;
}

/* Of the values in some pictures. All are NaN if there are none. */
typedef struct {
    double least, greatest;
    double low, high; /* without the outermost hundredth on either side */
} value_range;

/* Values equal to `usual` count for the ends, but not among the hundredths. */
value_range range_of(const thumbnail *pictures, int count, double usual);

#endif
