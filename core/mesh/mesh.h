/* The core's side of fields, grids and tiles. Each starts with the part that components see. */
#ifndef SHOAL_MESH_H
#define SHOAL_MESH_H

#include "context.h"
#include "mesh/pool.h"

typedef struct {
    shoal_field shown;
    int index;
    shoal_instance *owner;
    shoal_view *view;
    bool changes; /* a callback writes its cells during the steps */
    bool watched; /* a limit callback reads it, and so reports if it is not finite */
} field;

typedef struct {
    field **items;
    int count;
} field_list;

typedef enum {
    ACCESS_SOUND,
    ACCESS_READ,
    ACCESS_WRITE,
    ACCESS_DERIVED,
    ACCESS_NO_FIELD,
    ACCESS_OTHER_TILE,
    ACCESS_CELLS
} access_fault;

/* One call of a callback: what it has declared, and the first thing that it has touched beyond that. */
typedef struct {
    field_list reads, writes;
    const struct tile *home; /* the one tile that it may look at, or NULL for any */
    access_fault fault;
    const field *touched;
} visit;

typedef struct tile {
    shoal_tile shown;
    struct grid *grid;
    char **planes;              /* by field: cell (0, 0), or NULL while the field is at rest */
    uint64_t *versions;         /* by field: the grid's count of changes when its cells were last written */
    struct tile *neighbours[9]; /* at 3 * (dj + 1) + di + 1 */
    visit *visitor;             /* the callback that has the tile now */
    double limit;               /* seconds that the fastest signal takes across a cell */
    unsigned rouses;            /* a bit for each sleeping neighbour that the wave has reached */
    bool awake;
    bool kept_awake; /* whatever its fields */
    bool just_woken; /* no ghost cell has been filled yet */
} tile;

typedef struct {
    tile **items;
    int count;
} tile_list;

typedef struct grid {
    shoal_grid shown;
    context *ctx;
    const field_list *fields;
    int tile_nx, tile_ny; /* the last tile of a row or column may differ */
    int columns, rows;
    ptrdiff_t stride, level_stride, first_cell; /* the same in every tile, in elements */
    tile_list tiles, awake;
    char **rest_planes; /* by field: stands in for every plane that is not stored */
    double *nowhere;    /* a plane for a callback that asks for no field, until its fault is reported */
    pool storage;
    visit *audited;         /* in an audit, which has one thread: the callback that runs now */
    uint64_t changes;       /* counts the passes and puts that wrote cells */
    bool unsettled;         /* fields were changed from outside the steps */
    const shoal_step *step; /* the one that it is taking */
    double *wakes;          /* in a check, by tile: the time when it should, or infinity */
} grid;

typedef struct {
    grid **items;
    int count;
} grid_list;

static inline field *field_of(const shoal_field *shown)
{
    return (field *)shown;
}

static inline tile *tile_of(const shoal_tile *shown)
{
    return (tile *)shown;
}

static inline grid *grid_of(const shoal_grid *shown)
{
    return (grid *)shown;
}

static inline bool field_has_ghosts(const field *which)
{
    return which->shown.kind == SHOAL_EVOLVING || which->shown.kind == SHOAL_FIXED;
}

/* ---- geometry.c ---- */

/* The axes, from the resolved block `grid`. */
shoal_status grid_define(context *ctx, const shoal_value *block, grid *mesh);
void grid_measure(grid *mesh);
/* "x = 12.5, y = 3" */
const char *grid_place(arena *memory, const shoal_grid *shown, int64_t i, int64_t j);

/* ---- nests.c ---- */

/* Adds the nests that the block `grid` lists to the root, which is the list's first, each after its parent. */
shoal_status nests_define(context *ctx, const shoal_value *block, grid_list *grids);

/* ---- tiles.c ---- */

/* Chooses the tiles' shape, and allocates nothing yet. */
void grid_shape_tiles(grid *mesh, const shoal_value *wanted, int threads);
shoal_status grid_cut(grid *mesh, const field_list *fields, size_t memory_budget);
tile *grid_tile_at(const grid *mesh, int64_t i, int64_t j);
/* The one that limits the step. */
const tile *grid_slowest_tile(const grid *mesh);
size_t grid_plane_bytes(const grid *mesh, const field *which);
void grid_clear(grid *mesh);

/* Gives the tile a plane of its own, at rest, unless it has one. Threads may race to do so. */
shoal_status tile_store(tile *piece, const field *which);
/* Gives the plane back if every cell is at rest. */
void tile_trim(tile *piece, const field *which);
/* The window counts from the tile's cell (0, 0). */
bool tile_at_rest(const tile *piece, const field *which, shoal_window part);
/* Finds a cell that is not finite. */
bool tile_find_fault(const tile *piece, const field *which, int *i, int *j);

/* The tile's own plane, or the one that stands in for it. */
static inline const void *tile_plane(const tile *piece, const field *which)
{
    return piece->planes[which->index] ? piece->planes[which->index] : piece->grid->rest_planes[which->index];
}

static inline void tile_note_change(tile *piece, const field *which)
{
    __atomic_store_n(&piece->versions[which->index], __atomic_add_fetch(&piece->grid->changes, 1, __ATOMIC_RELAXED),
                     __ATOMIC_RELAXED);
}

/* ---- access.c ---- */

bool field_list_has(field_list list, const field *which);

/* Notes a fault in the visit, if there is one, unless it has declared this. */
void visit_check(visit *current, const field *which, bool writes);

/* ---- sleep.c ---- */

/* Sets `rouses` from the rim of the tile. */
void tile_check_rim(tile *piece);
/* Decides from the fields alone which tiles are awake. */
void grid_settle(grid *mesh, bool may_sleep);
/* Wakes the tiles that were roused, at the end of the list `awake`. */
void grid_rouse(grid *mesh);
int64_t grid_cells_awake(const grid *mesh);
/* Stores what an awake tile needs. */
shoal_status tile_wake(tile *piece);

#endif
