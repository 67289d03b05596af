/* The core's side of fields, grids and tiles. Each starts with the part that components see. */
#ifndef CORE_MESH_MESH_H
#define CORE_MESH_MESH_H

#include "config/report.h"
#include "mesh/pool.h"

#include <shoal/nesting.h>
#include <shoal/remainder.h>

enum { MOST_FIELDS = 512, MOST_AXIS_CELLS = 1000000000 };

typedef struct field {
    shoal_field shown;
    int index;
    shoal_instance *owner;
    shoal_view *view;
    shoal_window_view *window_view;
    shoal_tile_callback *launch_view;
    struct field *target; /* of a term */
    bool changes;         /* a callback writes its cells during the steps */
    bool watched;         /* a limit callback reads it, and so reports if it is not finite */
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
    ACCESS_CELLS,
    ACCESS_NO_MEMORY
} access_fault;

/* One call of a callback: what it has declared, and the first thing that it has touched beyond that. */
typedef struct {
    field_list reads, writes;
    const struct tile *home; /* the one tile that it may look at, or NULL for any */
    access_fault fault;
    const field *touched;
} visit;

/* Where a tile's planes are, with a bit for each field. Without a device, all are 0. */
typedef struct {
    uint64_t sent;         /* the device has its values */
    uint64_t owned;        /* in a plane that is this tile's alone */
    uint64_t stale;        /* the host's cells are old */
    uint64_t stale_ghosts; /* or at least its ghost cells */
    int peeks;             /* how often the host has fetched only a part, since then */
} residence;

typedef struct tile {
    shoal_tile shown;
    struct grid *grid;
    char **planes;              /* by field: cell (0, 0), or NULL while the field is at rest */
    uint64_t *versions;         /* by field: the grid's count of changes when its cells were last written */
    struct tile *neighbours[9]; /* at 3 * (dj + 1) + di + 1 */
    visit *visitor;             /* the callback that has the tile now */
    double limit;               /* seconds that the fastest signal takes across a cell */
    unsigned reached;           /* a bit for each sleeping neighbour that the wave has reached */
    bool awake, stopped;        /* never both. All ranks know which tiles have stopped */
    bool inactive;              /* it has stopped from the outset, and is not even set up */
    bool kept_awake;            /* whatever its fields */
    bool just_woken;            /* no ghost cell has been filled yet */

    /* Among ranks. Of a remote tile, only `shown` and the cells of the halo are known. */
    bool on_rank_border; /* a neighbour is another rank's */
    bool mirrored;       /* it is remote, and some of its cells are in this rank's halo */
    bool arrived;        /* those have changed since the last check for waking */
    double spent, cost;  /* seconds in its callbacks: in this step, and smoothed over the steps */
    struct tile_copy *copies;

    residence where;
    struct {
        struct tile *at; /* NULL, unless this only stands for that tile while a part of it is read */
        shoal_window part;
    } proxy;
} tile;

typedef struct {
    tile **items;
    int count;
} tile_list;

enum { MOST_GRIDS = 257, TILE_CENTRE = 4 };

/* The halos: cells that a rank needs of tiles which others hold. */
typedef enum {
    HALO_BORDERS,     /* what fills the ghost cells of its own */
    HALO_TILES,       /* all of their neighbours */
    HALO_AROUND_NEST, /* the parent's around this nest, if it holds some of the nest's rim */
    HALO_OVER_PARENT, /* this nest's, over its own tiles of the parent */
    HALO_KINDS
} halo_kind;

typedef struct halo_plan halo_plan;

/* When a nest is computed, and how far it has come. */
typedef struct {
    double from, until; /* NaN and infinity if they are not set */
    bool always;        /* they do not count */
    bool waiting;       /* for the wave */
    shoal_nest_state state;
    double reached; /* while it is behind */
    int parity;     /* of its last step's index */
} nest_clock;

/* What is awake on all ranks, as of the last step. */
typedef struct {
    int64_t tiles, cells;
} grid_totals;

typedef struct grid {
    shoal_grid shown;
    context *ctx;
    const field_list *fields;
    int tile_nx, tile_ny; /* the last tile of a row or column may differ */
    int columns, rows;
    ptrdiff_t stride, level_stride, first_cell; /* the same in every tile, in elements */
    tile_list tiles;
    tile_list held, running, awake; /* on this rank: all, those that have not stopped, and those that are stepped */
    tile_list arrived;
    tile_list sorted; /* room for the awake ones, with those on a border first */
    grid_totals awake_total;
    struct domain *domain;
    shoal_model *model;           /* opaque here */
    int rank;                     /* this one */
    halo_plan *halos[HALO_KINDS]; /* NULL without a launcher */
    struct grid_mirror *mirror;   /* NULL without a device */
    double device_limit;          /* the least that kernels have reported */
    bool rim_is_elsewhere;        /* this rank holds none of the nest's rim */
    int64_t *has_woken;           /* a nest's tally: not 0 once any tile of it has been awake */
    bool keeps_up;                /* see shoal_nest_keep_up */
    double stable;                /* see shoal_clock_stable */
    char **rest_planes;           /* by field: stands in for every plane that is not stored */
    double *nowhere;              /* a dummy plane for a callback that passes a NULL field, until that is reported */
    pool storage;
    visit *audited;               /* in an audit, which has one thread: the callback that runs now */
    uint64_t reserved;            /* for a device: a bit for each sparse field that is in use */
    uint64_t changes;             /* counts the passes and puts that wrote cells */
    const field_list *refreshing; /* while the ghost cells of only some fields are being refreshed */
    bool ghosts_fresh;            /* no callback has changed the state since the group `halo` */
    bool unsettled;               /* fields were changed from outside the steps */
    const shoal_value *settings;  /* of a nest */
    shoal_value *solve;           /* the members of its group `solve` */
    nest_clock clock;
    const shoal_step *step; /* the one that it is taking */
    double *wakes;          /* in a check, by tile: the time when it should, or infinity */
} grid;

typedef struct {
    grid **items;
    int count;
} grid_list;

/* A model's grids and fields. */
typedef struct domain {
    field_list fields; /* those that manifests register, and after them the private ones */
    field *field_room; /* for MOST_FIELDS, in a row */
    int private_count;
    grid root;
    grid_list grids;                     /* the root, and then its nests */
    bool has_edges;                      /* a field lies on them */
    bool windows_forbidden;              /* a callback runs in passes, between which no window may be copied... */
    bool window_was_copied;              /* ...and one was */
    bool will_stop, has_stopped;         /* a component stops tiles */
    const field *marker;                 /* cells are inactive where it is at rest; or NULL */
    bool in_pass;                        /* tile callbacks are running */
    const struct remote_tiles *remote;   /* NULL on one process */
    const struct device_planes *offload; /* NULL without a device */
} domain;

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

static inline bool tile_is_held(const tile *piece)
{
    return piece->shown.rank == piece->grid->rank;
}

static inline int tile_index(const tile *piece)
{
    return (int)(piece - piece->grid->tiles.items[0]);
}

static inline int64_t tile_cell_count(const tile *piece)
{
    return (int64_t)piece->shown.nx * piece->shown.ny;
}

/* In elements from cell (0, 0) of level 0. */
static inline ptrdiff_t tile_offset(const tile *piece, int level, int64_t i, int64_t j)
{
    return level * piece->shown.level_stride + j * piece->shown.stride + i;
}

static inline bool field_evolves(const field *which)
{
    return which->shown.kind == SHOAL_EVOLVING || which->shown.kind == SHOAL_REMAINDER;
}

static inline bool field_has_ghosts(const field *which)
{
    return field_evolves(which) || which->shown.kind == SHOAL_FIXED;
}

/* No boundary condition knows of such a field, so its ghost cells beyond the sides repeat the nearest. */
static inline bool field_extends_itself(const field *which)
{
    return which->shown.sparse || which->shown.location != SHOAL_CENTRES;
}

/* Whether a field has an edge beyond the grid's last cell along an axis. */
static inline bool grid_has_last_edge(const grid *mesh, const field *which, int axis)
{
    return which->shown.location == (axis ? SHOAL_Y_EDGES : SHOAL_X_EDGES) && axis < mesh->shown.dimensions &&
           !mesh->shown.periodic[axis];
}

/* Adds to a part of a tile, counted from its cell (0, 0), the grid's last edges beside it. */
static inline shoal_window tile_with_last_edges(const tile *piece, const field *which, shoal_window part)
{
    const shoal_tile *shown = &piece->shown;
    part.nx += grid_has_last_edge(piece->grid, which, 0) && shown->i + part.i + part.nx == shown->grid->x.cells;
    part.ny += grid_has_last_edge(piece->grid, which, 1) && shown->j + part.j + part.ny == shown->grid->y.cells;
    return part;
}

/* All of a field's elements that are the tile's own. */
static inline shoal_window tile_elements(const tile *piece, const field *which)
{
    return tile_with_last_edges(piece, which, (shoal_window){0, 0, piece->shown.nx, piece->shown.ny});
}

/* A run with a device has no more fields than bits. */
static inline uint64_t field_bit(const field *which)
{
    return (uint64_t)1 << which->index % 64;
}

/* A sparse field that is not in use. */
static inline bool grid_lacks(const grid *mesh, const field *which)
{
    return which->shown.sparse && !(mesh->reserved & field_bit(which));
}

static inline ptrdiff_t grid_first_byte(const grid *mesh, const field *which)
{
    return mesh->first_cell * (ptrdiff_t)which->shown.element_size;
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

/* Chooses the tiles' shape, and allocates nothing yet. With no workers, it is for tiles that stop. */
void grid_shape_tiles(grid *mesh, const shoal_value *wanted, int levels, int workers, bool among_ranks);
shoal_status grid_cut(grid *mesh, const field_list *fields, size_t memory_budget);
tile *grid_tile_at(const grid *mesh, int64_t i, int64_t j);
/* Of this rank's, the one that limits the step, or NULL if it holds none; and that limit. */
const tile *grid_slowest_tile(const grid *mesh);
double grid_limit(const grid *mesh);
size_t grid_plane_bytes(const grid *mesh, const field *which);
void grid_clear(grid *mesh);

/* Gives the tile a plane of its own, at rest, unless it has one. Threads may race to do so. */
shoal_status tile_store(tile *piece, const field *which);
/* Where a stored plane begins, padding and ghost cells included. */
char *tile_plane_start(const tile *piece, const field *which);
/* Give back one of its planes, or all. */
void tile_release_plane(tile *piece, const field *which);
void tile_release(tile *piece);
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

/* ---- residence.c: keeps the host's planes true where a device has them too. Safe on any thread. ---- */

typedef struct device_planes {
    void (*fetch)(tile *piece, const field *which);
    void (*release)(tile *piece, const field *which);
} device_planes;

/* Before the host reads a plane. */
static inline void tile_fetch(const tile *piece, const field *which, bool with_ghosts)
{
    if (__atomic_load_n(with_ghosts ? &piece->where.stale_ghosts : &piece->where.stale, __ATOMIC_ACQUIRE) &
        field_bit(which)) {
        piece->grid->domain->offload->fetch((tile *)piece, which);
    }
}

/* Before the host writes one. */
void tile_take_over(tile *piece, const field *which);

/* Stands for a tile, and fetches only a part of what is read through it. */
tile tile_proxy(const tile *piece, shoal_window part);

/* Takes a field out of one of a residence's masks. */
void residence_clear(uint64_t *mask, const field *which);

/* ---- window.c ---- */

/* The part of a window that lies in one tile. */
typedef struct {
    tile *piece;
    int i, j, nx, ny;   /* in the tile */
    int64_t at_i, at_j; /* in the window */
} overlap;

/* Moves on to the next overlap, starting from one that is all zero. */
bool next_overlap(const grid *mesh, shoal_window window, overlap *part);

static inline shoal_window overlap_cells(const overlap *part)
{
    return (shoal_window){part->piece->shown.i + part->i, part->piece->shown.j + part->j, part->nx, part->ny};
}

/* The field's own elements; or doubles, as stored or as viewed. */
typedef enum { FORM_ELEMENTS, FORM_VALUES, FORM_VIEW } window_form;

static inline size_t form_size(window_form form, const field *which)
{
    return form == FORM_ELEMENTS ? which->shown.element_size : sizeof(double);
}

void window_get(grid *mesh, const field *which, int level, window_form form, shoal_window window, void *values,
                ptrdiff_t stride);
shoal_status window_put(grid *mesh, const field *which, int level, window_form form, shoal_window window,
                        const void *values, ptrdiff_t stride);

/* Sets the values of inactive cells to NaN. */
void window_blank_inactive(grid *mesh, shoal_window window, double *values);

/* A number that grows whenever a window of the field, or for NULL of any, may have changed. */
uint64_t window_version(const grid *mesh, const field *which, shoal_window window);

/* The same for a tile whose rank must be asked. */
typedef struct remote_tiles {
    void (*get)(const overlap *part, const field *which, int level, window_form form, void *values, ptrdiff_t stride);
    shoal_status (*put)(const overlap *part, const field *which, int level, window_form form, const void *values,
                        ptrdiff_t stride);
    uint64_t (*version)(const overlap *part, const field *which);
    bool (*at_rest)(const overlap *part);
    shoal_status (*keep_awake)(const overlap *part);
} remote_tiles;

/* Tile callbacks ask no rank: they see the halos. */
static inline bool tile_is_remote(const tile *piece)
{
    return !tile_is_held(piece) && !piece->grid->domain->in_pass;
}

/* ---- access.c ---- */

bool field_list_has(field_list list, const field *which);
bool field_list_changes(field_list list); /* any of them */

/* Whether the field's ghost cells are to be filled now, in all the tiles that are awake. */
static inline bool grid_lacks_ghosts(const grid *mesh, const field *which)
{
    return which->changes && (!mesh->refreshing || field_list_has(*mesh->refreshing, which));
}

/* Notes a fault in the visit, if there is one, unless it has declared this. */
void visit_check(visit *current, const field *which, bool writes);

/* ---- sleep.c ---- */

/* The cells that the neighbour in a direction takes as its ghosts, from the tile's cell (0, 0). */
shoal_window tile_border(const tile *piece, int direction);
void tile_check_border(tile *piece); /* sets `reached` from its border cells */
/* Notes that the border cells of a remote tile have changed. */
void tile_note_arrival(tile *piece);
/* Decides from the fields alone which tiles are awake. */
void grid_settle(grid *mesh, bool may_sleep);
/* Wakes the tiles that a neighbour, local or remote, has marked as reached. They go to the end of the list `awake`. */
void grid_wake_reached(grid *mesh);
shoal_status grid_stop(grid *mesh, shoal_window window);
int64_t grid_cells_awake(const grid *mesh);
/* Stores what an awake tile needs. */
shoal_status tile_wake(tile *piece);

#endif
