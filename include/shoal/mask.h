/* Inactive cells, which are no part of the model.
 *
 * To a solver, such a cell is dry land with the bed SHOAL_INACTIVE_BED, and so a wall. Sources leave it alone, and
 * every view shows NaN there. A tile of nothing else gets no callback, and stores no field. */
#ifndef SHOAL_MASK_H
#define SHOAL_MASK_H

#include <shoal/component.h>

#define SHOAL_INACTIVE_BED 1e6F /* m */

#ifndef SHOAL_DEVICE

/* The service "mask". To use it, require it as optional and late. Its calls are [any, after `open` or `restore`]. */
typedef struct {
    size_t size;
    /* Fills a window of any lattice, row by row, with 1 where a cell's centre is active and 0 elsewhere. */
    void (*sample)(const shoal_instance *provider, shoal_lattice lattice, shoal_window cells, uint8_t *active);
    /* Adds a mark to the cells in row j of a tile at which the sea's level is held. */
    void (*mark_sea)(const shoal_instance *provider, const shoal_tile *tile, int j, uint8_t mark, uint8_t *marks);
    /* The highest level that it will hold, or minus infinity. */
    double (*highest)(const shoal_instance *provider);
} shoal_mask_service;

/* [any, after `open` or `restore`] Whether a window lies wholly in such tiles, so that a search may pass it over. */
SHOAL_EXPORT bool shoal_window_is_inactive(const shoal_grid *mesh, shoal_window window);

/* ---- What the core does for the provider ---- */

/* [create] Says that a cell is inactive where a field of floats has this value, which becomes its value at rest. */
SHOAL_EXPORT void shoal_field_mark_inactive(shoal_instance *self, const shoal_field *field, float value);

/* [open, restore; on every rank] Leaves a tile at rest for good, in set-up too. All its cells must be inactive. */
SHOAL_EXPORT void shoal_tile_deactivate(const shoal_tile *tile);

#endif

#endif
