/* A window of a parent's cells, in floats that count from the sea level; and how those of a staggered root are shown as
 * any other parent's. */
#ifndef NESTING_COARSE_CELLS_H
#define NESTING_COARSE_CELLS_H

#include <math.h>
#include <shoal/water.h>

enum { BED, ETA, HU, HV, OTHERS }; /* the order of the fields */
enum { STILL_DEPTH = OTHERS, COARSE_PLANES };

/* How a staggered root's discharges lag, and where its walls are. */
typedef struct {
    bool is_staggered;
    float push; /* g times the lag; NaN if the discharges are centred yet */
    float wall; /* a still depth */
} staggering;

typedef struct {
    SHOAL_GLOBAL const float *planes; /* without gaps */
    const shoal_grid *grid;
    shoal_window cells;
    staggering stagger;
} coarse_cells;

typedef struct {
    float bed, eta, hu, hv;
} coarse_cell;

/* Whether a cell's level or current is more than a wave of this height would have. */
SHOAL_INLINE bool exceeds(coarse_cell cell, float gravity, float height)
{
    return cell.eta > cell.bed && (fabsf(cell.eta) > height || cell.hu * cell.hu + cell.hv * cell.hv >
                                                                   height * height * gravity * (cell.eta - cell.bed));
}

SHOAL_INLINE float coarse_value(const coarse_cells *window, int plane, ptrdiff_t at)
{
    return window->planes[plane * window->cells.nx * window->cells.ny + at];
}

/* One line of the window's cells along an axis. */
typedef struct {
    int plane; /* of the discharge */
    ptrdiff_t first, pace;
    int64_t count;
    float push; /* over the spacing */
} coarse_line;

/* Through the edge after the cell k, at eta's time. The last edge takes the slope of the one before. */
SHOAL_INLINE float discharge_after(const coarse_cells *window, coarse_line line, int64_t k)
{
    const ptrdiff_t at = line.first + (k + 1 < line.count ? k : k - 1) * line.pace;
    const float one = coarse_value(window, STILL_DEPTH, at);
    const float other = coarse_value(window, STILL_DEPTH, at + line.pace);
    const bool is_open = one > window->stagger.wall && other > window->stagger.wall;
    const float rise = is_open ? coarse_value(window, ETA, at + line.pace) - coarse_value(window, ETA, at) : 0;
    return coarse_value(window, line.plane, line.first + k * line.pace) - line.push * 0.5F * (one + other) * rise;
}

SHOAL_INLINE float centred_discharge(const coarse_cells *window, coarse_line line, int64_t k)
{
    const float after = discharge_after(window, line, k);
    const float before = k ? discharge_after(window, line, k - 1) : 2 * after - discharge_after(window, line, 1);
    return coarse_value(window, STILL_DEPTH, line.first + k * line.pace) > window->stagger.wall
               ? 0.5F * (before + after)
               : 0;
}

/* The mean of the open cells beside one, or the sea level. */
SHOAL_INLINE float level_beside(const coarse_cells *window, int64_t i, int64_t j)
{
    float sum = 0;
    int open = 0;
    for (int side = 0; side < SHOAL_SIDES; side++) {
        const int64_t column = i + (side == SHOAL_EAST) - (side == SHOAL_WEST);
        const int64_t row = j + (side == SHOAL_NORTH) - (side == SHOAL_SOUTH);
        const ptrdiff_t at = row * window->cells.nx + column;
        if (column >= 0 && column < window->cells.nx && row >= 0 && row < window->cells.ny &&
            coarse_value(window, STILL_DEPTH, at) > window->stagger.wall) {
            sum += coarse_value(window, ETA, at);
            open++;
        }
    }
    return open ? sum / (float)open : 0;
}

/* A staggered root's discharges move to the centre and to eta's time. A wall's level stands still, and would drive a
 * steady current in the nest, so it takes that of the water beside it. */
SHOAL_INLINE coarse_cell coarse_cell_at(const coarse_cells *window, int64_t i, int64_t j)
{
    const shoal_window cells = window->cells;
    const staggering stagger = window->stagger;
    const ptrdiff_t at = j * cells.nx + i;
    coarse_cell cell = {coarse_value(window, BED, at), coarse_value(window, ETA, at), coarse_value(window, HU, at),
                        coarse_value(window, HV, at)};
    if (!stagger.is_staggered) {
        return cell;
    }
    if (!isnan(stagger.push)) {
        const coarse_line row = {HU, j * cells.nx, 1, cells.nx, stagger.push * window->grid->per_width[cells.j + j]};
        const coarse_line column = {HV, i, cells.nx, cells.ny, stagger.push * window->grid->per_height};
        cell.hu = centred_discharge(window, row, i);
        cell.hv = window->grid->dimensions == 2 ? centred_discharge(window, column, j) : cell.hv;
    }
    if (coarse_value(window, STILL_DEPTH, at) <= stagger.wall && cell.bed < 0 && cell.eta > cell.bed) {
        const float level = level_beside(window, i, j);
        cell.eta = level > cell.bed ? level : cell.bed;
    }
    return cell;
}

#ifndef SHOAL_DEVICE
/* A plane's value, from the field's. It rounds as a kernel does, which has eta and its remainder apart. */
static inline float coarse_float(const shoal_water *water, int plane, double value)
{
    const float nearest = (float)value;
    return plane == BED || plane == ETA ? (nearest - water->sea_level) + (float)(value - nearest) : nearest;
}
#endif

#endif
