/* Grids, the tiles that they are cut into, and their steps. */
#ifndef SHOAL_GRID_H
#define SHOAL_GRID_H

#include <shoal/value.h>

enum {
    SHOAL_GHOSTS = 2,             /* layers of ghost cells around a tile */
    SHOAL_ALIGNMENT = 16,         /* in elements: cell 0 of every row is aligned to this */
    SHOAL_WIDEST_TILE = 4096 + 1, /* cells along either side */
    SHOAL_NEST_MARGIN = 2,        /* the least of a parent's cells around a nest */
    SHOAL_LARGEST_RATIO = 1000,   /* of a nest */
};

typedef enum { SHOAL_WEST, SHOAL_EAST, SHOAL_SOUTH, SHOAL_NORTH, SHOAL_SIDES } shoal_side;

/* Evenly spaced cells along one axis, in metres or degrees. */
typedef struct {
    int64_t cells;
    double origin; /* the outer edge of cell 0 */
    double spacing;
} shoal_axis;

/* A rectangle of cells, by their indices in a grid. Its values are stored row by row, without gaps. */
typedef struct {
    int64_t i, j, nx, ny;
} shoal_window;

typedef struct shoal_grid {
    const char *name;                /* "root" for the root */
    const struct shoal_grid *parent; /* NULL for the root */
    int dimensions;                  /* a 1D grid has one row, 1 m wide, centred on y = 0 */
    bool spherical;                  /* x is longitude and y latitude, in degrees */
    bool periodic[2];                /* along x and y */
    double radius;                   /* of the sphere, m */
    shoal_axis x, y;

    /* The metric, by row, which `create` cannot read yet. Ghost rows can be indexed too, and mirror the rows inside.
     * An edge between rows is south_edge[j] times as long as it would be on the equator, and per_area[j] is that
     * equatorial length over the cell's area. */
    SHOAL_GLOBAL const double *area;      /* m2 */
    SHOAL_GLOBAL const float *per_width;  /* a cell's west edge over its area, 1/m */
    SHOAL_GLOBAL const float *south_edge; /* 1 on a plane */
    SHOAL_GLOBAL const float *per_area;   /* 1/m */
    SHOAL_GLOBAL const float *curvature;  /* tan(latitude) / radius, 1/m; 0 on a plane */
    float per_height;                     /* 1/m */

    const shoal_value *crs; /* the option grid.crs, or NULL */

    int index;           /* as for shoal_grid_at */
    int ratio;           /* a nest's cells along one of its parent's; 1 for the root */
    shoal_window within; /* the parent's cells that it covers. SHOAL_NEST_MARGIN more lie around them */
    int nest_count;
    const struct shoal_grid *const *nests; /* those directly in it */
} shoal_grid;

/* Cell (i, j) of a field is at [j * stride + i], for 0 <= i < nx and 0 <= j < ny. Ghost cells lie at
 * the SHOAL_GHOSTS indices beyond, along y only in 2D. Reading up to 2 * SHOAL_ALIGNMENT elements past
 * either end of a row is safe. */
typedef struct shoal_tile {
    const shoal_grid *grid;
    int64_t i, j; /* cell (0, 0)'s indices in the grid */
    int nx, ny;
    ptrdiff_t stride;
    ptrdiff_t level_stride;
    bool outer[SHOAL_SIDES]; /* this side lies on the root's rim, and needs a boundary condition */
    int rank;                /* the process that holds it */
} shoal_tile;

/* The step being taken. In groups before `solve`, its length is not yet known: dt is 0. */
typedef struct {
    int64_t index; /* from 1; 0 in set-up and for the initial state */
    double start, dt, end;
    bool final;             /* it reaches time.end */
    bool last;              /* it is final, or the run stops after it */
    const shoal_grid *grid; /* whose step it is: a nest takes shorter ones, and its index only tells odd from even */
} shoal_step;

/* [any] Grid 0 is the root, and a nest comes after its parent. */
SHOAL_EXPORT int shoal_grid_count(const shoal_instance *self);
SHOAL_EXPORT const shoal_grid *shoal_grid_at(const shoal_instance *self, int index);

/* [create] Joins the root's opposite sides along an axis: 0 for x, 1 for y. */
SHOAL_EXPORT void shoal_grid_wrap(shoal_instance *self, int axis);

/* [any] The tile that holds a cell of the grid. Another rank's has no fields here. */
SHOAL_EXPORT const shoal_tile *shoal_grid_tile_at(const shoal_grid *grid, int64_t i, int64_t j);

/* [verify, start, or a callback that runs once after the solver] Wakes the tiles under a window for good. It is for
 * what disturbs tiles at rest from outside, though its callback says that it keeps rest. Fails if memory is short. */
SHOAL_EXPORT shoal_status shoal_grid_keep_awake(const shoal_grid *grid, shoal_window window);

/* [main, or a callback of another grid's tile] Whether the evolving fields are at rest in a window. */
SHOAL_EXPORT bool shoal_grid_at_rest(const shoal_grid *grid, shoal_window window);

/* [any] The tile east by di and north by dj (each -1, 0 or 1), or NULL beyond a side that is not periodic.
 * Only a callback whose manifest says `neighbours = true` may read its fields. */
SHOAL_EXPORT const shoal_tile *shoal_tile_neighbour(const shoal_tile *tile, int di, int dj);

/* [the tile's callback] Keeps the next step's Courant number on this tile below time.cfl: `seconds` is
 * the time that the fastest signal takes to cross a cell. NaN says that a field is not finite. */
SHOAL_EXPORT void shoal_tile_limit_step(const shoal_tile *tile, double seconds);
#ifndef SHOAL_NO_DOUBLES
static inline double shoal_axis_centre(shoal_axis axis, int64_t index)
{
    return axis.origin + ((double)index + 0.5) * axis.spacing;
}

static inline double shoal_axis_end(shoal_axis axis)
{
    return axis.origin + (double)axis.cells * axis.spacing;
}

/* Any regular cells in the grid's coordinates. In one dimension they are the section along y = 0. */
typedef struct {
    shoal_axis x, y;
    int dimensions;
} shoal_lattice;

/* A grid's cells, each split into so many pixels along a side. Cell i holds the pixels from i * pixels on. */
static inline shoal_lattice shoal_lattice_of(const shoal_grid *grid, int pixels)
{
    const int rows = grid->dimensions == 2 ? pixels : 1;
    const shoal_lattice lattice = {{grid->x.cells * pixels, grid->x.origin, grid->x.spacing / pixels},
                                   {grid->y.cells * rows, grid->y.origin, grid->y.spacing / rows},
                                   grid->dimensions};
    return lattice;
}
#endif
static inline shoal_window shoal_grid_cells(const shoal_grid *grid)
{
    const shoal_window all = {0, 0, grid->x.cells, grid->y.cells};
    return all;
}

static inline shoal_window shoal_tile_cells(const shoal_tile *tile)
{
    const shoal_window cells = {tile->i, tile->j, tile->nx, tile->ny};
    return cells;
}

/* How many edges across an axis, 0 for x and 1 for y, are a tile's own in a field on those edges. It works in a kernel
 * too. */
static inline int shoal_tile_edges(const shoal_tile *tile, int axis)
{
    const shoal_grid *grid = tile->grid;
    const bool is_last = axis ? tile->j + tile->ny == grid->y.cells : tile->i + tile->nx == grid->x.cells;
    return (axis ? tile->ny : tile->nx) + (is_last && axis < grid->dimensions && !grid->periodic[axis]);
}

/* The cells that two windows share. If there are none, nx or ny is not above 0. */
static inline shoal_window shoal_window_overlap(shoal_window a, shoal_window b)
{
    const int64_t i = a.i > b.i ? a.i : b.i;
    const int64_t j = a.j > b.j ? a.j : b.j;
    const shoal_window both = {i, j, (a.i + a.nx < b.i + b.nx ? a.i + a.nx : b.i + b.nx) - i,
                               (a.j + a.ny < b.j + b.ny ? a.j + a.ny : b.j + b.ny) - j};
    return both;
}

/* The least window that holds two. */
static inline shoal_window shoal_window_span(shoal_window a, shoal_window b)
{
    const int64_t i = a.i < b.i ? a.i : b.i;
    const int64_t j = a.j < b.j ? a.j : b.j;
    const shoal_window both = {i, j, (a.i + a.nx > b.i + b.nx ? a.i + a.nx : b.i + b.nx) - i,
                               (a.j + a.ny > b.j + b.ny ? a.j + a.ny : b.j + b.ny) - j};
    return both;
}

/* The parent's cells under a nest, and so many around them. */
static inline shoal_window shoal_nest_around(const shoal_grid *nest, int64_t margin)
{
    const int64_t up = nest->dimensions == 2 ? margin : 0;
    const shoal_window cells = {nest->within.i - margin, nest->within.j - up, nest->within.nx + 2 * margin,
                                nest->within.ny + 2 * up};
    return cells;
}

/* The nest that covers a cell, or NULL. A sum over all grids leaves such cells out. */
static inline const shoal_grid *shoal_grid_nest_at(const shoal_grid *grid, int64_t i, int64_t j)
{
    for (int k = 0; k < grid->nest_count; k++) {
        const shoal_window under = grid->nests[k]->within;
        if (i >= under.i && i < under.i + under.nx && j >= under.j && j < under.j + under.ny) {
            return grid->nests[k];
        }
    }
    return NULL;
}

/* The part of a window that starts at cell (i, j) of it and spans at most nx by ny cells. */
static inline shoal_window shoal_window_part(shoal_window whole, int64_t i, int64_t j, int64_t nx, int64_t ny)
{
    const shoal_window part = {whole.i + i, whole.j + j, whole.nx - i < nx ? whole.nx - i : nx,
                               whole.ny - j < ny ? whole.ny - j : ny};
    return part;
}

#endif
