/* Fields: the values that components keep for each cell. A manifest registers them by name.
 *
 * A tile stores a field only once it differs from the field's value at rest. Components need not know:
 * reading gives the value at rest, and what a callback declares that it writes is stored before it runs. A sparse field
 * is stored only when shoal_tile_write asks for it, so that a run pays for it only where it is used.
 */
#ifndef SHOAL_FIELD_H
#define SHOAL_FIELD_H

#include <shoal/grid.h>
#include <shoal/value.h>

typedef enum {
    SHOAL_EVOLVING,  /* changes every step, has ghost cells, must stay finite, keeps its tile awake */
    SHOAL_FIXED,     /* has ghost cells and must be finite, but is stored whether its tile sleeps or not */
    SHOAL_RECORD,    /* a component's notes on each cell */
    SHOAL_DERIVED,   /* not stored: it has only a view */
    SHOAL_REMAINDER, /* what rounding leaves over of an evolving field: see remainder.h. It is sparse */
    SHOAL_SCRATCH,   /* an instance's working memory: see shoal_field_scratch */
} shoal_field_kind;

/* Where a field's values lie. On edges, element (i, j) is the west or the south edge of cell (i, j), as on Arakawa's C
 * grid. The edge after a tile's last cell is the next tile's, and so a ghost here; but at the grid's east or north
 * side, unless that is periodic, it is this tile's own, and windows may reach it. A 1D grid has no north side. */
typedef enum { SHOAL_CENTRES, SHOAL_X_EDGES, SHOAL_Y_EDGES } shoal_location;

/* NULL and 0 for a field without one. */
typedef struct {
    const struct shoal_field *field;
    float from; /* it is 0 where the field's magnitude is less than this */
} shoal_remainder;

typedef struct shoal_field {
    const char *name, *unit, *long_name;
    const char *standard_name; /* CF's, or NULL */
    shoal_field_kind kind;
    size_t element_size; /* of float or double */
    int levels;
    double rest;        /* NaN if it has none */
    bool follows_clock; /* its view depends on the time too, or on other cells */
    shoal_axis heights; /* of its levels, in metres; no cells if they are not known */
    bool sparse;
    shoal_remainder remainder;
    shoal_location location;
    const struct shoal_field *detail; /* what it is like within a cell, or NULL */
} shoal_field;

/* How writers see a field: fills `count` values from cell (i, j) of the tile eastward, with NaN where
 * the field has no meaning, as for the water level on dry land. Called on any thread. The values may depend only on
 * those cells' stored fields and on options, since writers do not ask again about cells that have not changed. */
typedef void shoal_view(const shoal_instance *self, const shoal_tile *tile, int i, int j, int count, double *values);

/* A view that needs the cells around its own. It fills a window, with rows `stride` values apart, and reads other
 * fields with the calls below that copy windows. Called on any thread of the rank that asks, and never on a device. */
typedef void shoal_window_view(const shoal_instance *self, const shoal_grid *grid, shoal_window window, double *values,
                               ptrdiff_t stride);

/* [any] Fields in the order registered. A name that no component registered gives NULL. */
SHOAL_EXPORT int shoal_field_count(const shoal_instance *self);
SHOAL_EXPORT const shoal_field *shoal_field_at(const shoal_instance *self, int index);
SHOAL_EXPORT const shoal_field *shoal_field_find(const shoal_instance *self, const char *name);

/* [main] Finds a field that the user named, or refuses the option with the nearest name. */
SHOAL_EXPORT shoal_status shoal_field_lookup(shoal_instance *self, const shoal_value *option, const char *name,
                                             const shoal_field **field);

/* [create] For a field of the instance's own whose value at rest, or levels, depend on options. */
SHOAL_EXPORT void shoal_field_set_rest(const shoal_field *field, double rest);
SHOAL_EXPORT void shoal_field_set_levels(const shoal_field *field, int levels);
SHOAL_EXPORT void shoal_field_set_heights(const shoal_field *field, shoal_axis heights); /* and so its levels */

/* [create] Gives a derived field of the instance's own such a view, in place of any that the manifest names. The field
 * then `follows_clock`. Nothing happens if the field has yielded its name to another component's. */
SHOAL_EXPORT void shoal_field_set_window_view(shoal_instance *self, const char *name, shoal_window_view *view);

/* [create] Gives a float field of the instance's own its remainder. Up to `start`, it may lower `from` so. A callback
 * that declares the field may then touch the remainder too, and the calls that copy windows as doubles give and take
 * their sum. */
SHOAL_EXPORT void shoal_field_set_remainder(const shoal_field *field, shoal_remainder remainder);

/* [create] Gives a field of the instance's own its detail. A callback that declares the field may then read that. */
SHOAL_EXPORT void shoal_field_set_detail(const shoal_field *field, const shoal_field *detail);

/* [create] The instance's source term for a field: the change over a step. Its callback with `adds = true` sets every
 * cell of the term through shoal_tile_write, and changes no field that has ghosts. Such callbacks that follow each
 * other all see the same state, and may run at the same time. The core then adds their terms, in the order listed. */
SHOAL_EXPORT const shoal_field *shoal_field_term(shoal_instance *self, const shoal_field *field);

/* [create] A field that only this instance knows, of floats or doubles, which is 0 until it is written. It is never
 * listed, saved, nested or shown, so write it before reading it in each step. Its ghost cells are filled only on
 * request. Callbacks that run in passes may touch it; declare it for the others. */
SHOAL_EXPORT const shoal_field *shoal_field_scratch(shoal_instance *self, size_t element_size, int levels,
                                                    shoal_location location);

/* [create] Adds to what each of the instance's callbacks reads or writes, where options decide that. */
SHOAL_EXPORT void shoal_field_declare_read(shoal_instance *self, const shoal_field *field);
SHOAL_EXPORT void shoal_field_declare_write(shoal_instance *self, const shoal_field *field);

/* [any, after every `create`] Whether a callback declares that it writes the field during the steps. */
SHOAL_EXPORT bool shoal_field_changes(const shoal_field *field);

/* [the tile's callback, or a view] Cell (0, 0) of level 0, valid until the callback returns. The
 * callback must have declared the access; a field that it writes, it may also read. No tile holds a derived field. */
SHOAL_EXPORT const void *shoal_tile_read(const shoal_tile *tile, const shoal_field *field);
SHOAL_EXPORT void *shoal_tile_write(const shoal_tile *tile, const shoal_field *field);

/* [the tile's callback, or a view] False only if a sparse field is at rest in all the tile, ghost cells included. */
SHOAL_EXPORT bool shoal_tile_stores(const shoal_tile *tile, const shoal_field *field);

/* [any] A kernel on a device cannot find room for a sparse field. So there all tiles of a grid store it once it is in
 * use: when one has stored it on the host, or it has been reserved. A kernel does that with shoal_tile_reserve. */
SHOAL_EXPORT bool shoal_field_in_use(const shoal_grid *grid, const shoal_field *field);
SHOAL_EXPORT void shoal_field_reserve(const shoal_grid *grid, const shoal_field *field);

/* [the tile's callback, in the halo group] Whether this step needs the field's ghost cells filled. */
SHOAL_EXPORT bool shoal_tile_ghosts_stale(const shoal_tile *tile, const shoal_field *field);

/* [the tile's callback, if it says `neighbours` and `ghosts_only`] Copies the neighbouring tiles' cells into a field's
 * ghost cells. Those beyond the grid's sides repeat the nearest cell if `extend` says so, or if the field is sparse or
 * on edges; otherwise they are left for a boundary condition. */
SHOAL_EXPORT void shoal_tile_fill_ghosts(const shoal_tile *tile, const shoal_field *field, bool extend);

/* [main, or in shoal_parallel_for] Copies a window of one level across tiles: as it is stored, or as the field's view
 * shows it. Without a view of its own, a field on edges shows the mean of a cell's two. The window must lie within the
 * grid, and a callback must declare the field. */
SHOAL_EXPORT void shoal_field_get(const shoal_grid *grid, const shoal_field *field, int level, shoal_window window,
                                  double *values);
SHOAL_EXPORT void shoal_field_view(const shoal_grid *grid, const shoal_field *field, int level, shoal_window window,
                                   double *values);

/* [main, or in shoal_parallel_for on windows that do not overlap] Stores a window of one level, waking its tiles before
 * the next step. Fails if memory is short. */
SHOAL_EXPORT shoal_status shoal_field_put(const shoal_grid *grid, const shoal_field *field, int level,
                                          shoal_window window, const double *values);

/* As shoal_field_get and shoal_field_put, in the stored field's own elements, with rows `stride` of them apart. */
SHOAL_EXPORT void shoal_field_get_elements(const shoal_grid *grid, const shoal_field *field, int level,
                                           shoal_window window, void *elements, ptrdiff_t stride);
SHOAL_EXPORT shoal_status shoal_field_put_elements(const shoal_grid *grid, const shoal_field *field, int level,
                                                   shoal_window window, const void *elements, ptrdiff_t stride);

/* [main, or in shoal_parallel_for] A number that grows whenever a window of the field may have changed. For NULL, that
 * is any field, and so any view. */
SHOAL_EXPORT uint64_t shoal_field_version(const shoal_grid *grid, const shoal_field *field, shoal_window window);

/* An element of a tile's field, whether that holds floats or doubles. */
static inline double shoal_field_element(const shoal_field *field, const void *cells, ptrdiff_t index)
{
    return field->element_size == sizeof(float) ? ((const float *)cells)[index] : ((const double *)cells)[index];
}

static inline void shoal_field_set_element(const shoal_field *field, void *cells, ptrdiff_t index, double value)
{
    if (field->element_size == sizeof(float)) {
        ((float *)cells)[index] = (float)value;
    } else {
        ((double *)cells)[index] = value;
    }
}

#endif
