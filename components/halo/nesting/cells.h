/* Where a nest's cells lie in its parent, in a tile, and along its sides. */
#ifndef NESTING_CELLS_H
#define NESTING_CELLS_H

#include <shoal/remainder.h>

enum { SEGMENT = 1024 }; /* a nest's cells along a row that are restricted at a time */
_Static_assert(SEGMENT >= (int)SHOAL_LARGEST_RATIO, "a segment holds one of the parent's cells");

/* The nest's cells that cover a window of its parent's. */
static inline shoal_window cells_over(const shoal_grid *nest, shoal_window under)
{
    const int64_t rows = nest->dimensions == 2 ? nest->ratio : 1;
    return (shoal_window){(under.i - nest->within.i) * nest->ratio, (under.j - nest->within.j) * rows,
                          under.nx * nest->ratio, under.ny * rows};
}

/* Of a cell in the nest's row j, in the mean over a cell of the parent's row. */
static inline double weight_of(const shoal_grid *nest, int64_t j, int64_t parents_row)
{
    return nest->area[j] / nest->parent->area[parents_row];
}

static inline ptrdiff_t place_in(const shoal_tile *tile, shoal_window under)
{
    return (under.j - tile->j) * tile->stride + under.i - tile->i;
}

/* Sets a cell of a tile's field, with its remainder if it has one. That of a ghost cell may be left over from the cell
 * inside, whatever its own value was. */
static inline void set_cell(const shoal_tile *tile, const shoal_field *field, void *cells, ptrdiff_t at, double value)
{
    const shoal_remainder remainder = field->remainder;
    shoal_field_set_element(field, cells, at, value);
    if (remainder.field && (!(fabsf((float)value) < remainder.from) || shoal_tile_stores(tile, remainder.field))) {
        ((float *)shoal_tile_write(tile, remainder.field))[at] = shoal_remainder_of(remainder, value);
    }
}

static inline int64_t cells_along(shoal_window cells, int side)
{
    return side < SHOAL_SOUTH ? cells.ny : cells.nx;
}

/* The cell of a window's side that is `k` along it and `out` outward; 0 is the last one inside. */
static inline shoal_window cell_beside(shoal_window cells, int side, int64_t k, int64_t out)
{
    return side < SHOAL_SOUTH
               ? (shoal_window){side % 2 ? cells.i + cells.nx - 1 + out : cells.i - out, cells.j + k, 1, 1}
               : (shoal_window){cells.i + k, side % 2 ? cells.j + cells.ny - 1 + out : cells.j - out, 1, 1};
}

/* All of them along the side. */
static inline shoal_window line_beside(shoal_window cells, int side, int64_t out)
{
    shoal_window line = cell_beside(cells, side, 0, out);
    *(side < SHOAL_SOUTH ? &line.ny : &line.nx) = cells_along(cells, side);
    return line;
}

/* The places along a side, from `first` up to `stop`, whose cells at `out` lie in a window. */
typedef struct {
    int64_t first, stop;
} side_span;

static inline side_span span_within(shoal_window cells, int side, int64_t out, shoal_window part)
{
    const shoal_window line = line_beside(cells, side, out);
    const shoal_window shared = shoal_window_overlap(line, part);
    const int64_t first = side < SHOAL_SOUTH ? shared.j - line.j : shared.i - line.i;
    return (side_span){first, shared.nx > 0 && shared.ny > 0 ? first + cells_along(shared, side) : first};
}

#endif
