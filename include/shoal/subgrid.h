/* The service "subgrid": a solver that knows the relief within its cells, as pixels. See also storage.h.
 *
 * Each pixel belongs to the cell whose water reaches it: its own, or behind a crest one of the four beside that. No
 * pixel is kept, so these calls read the relief again. Require the service as optional and late. */
#ifndef SHOAL_SUBGRID_H
#define SHOAL_SUBGRID_H

#include <shoal/component.h>

/* Surfaces of water, to be laid on the pixels of a window of cells. */
typedef struct {
    size_t size;
    const shoal_grid *grid;
    shoal_window cells;
    int count; /* of the surfaces */
    /* Given for the cells of shoal_subgrid_around, row by row: the bed, and each surface, with NaN where it is dry. */
    const double *bed;
    const double *const *surfaces;
    /* Filled for the pixels, row by row: the ground, and each surface where it stands on the pixel. The rest is NaN. */
    float *ground;
    float *const *laid;
} shoal_subgrid_map;

typedef struct {
    size_t size;
    /* [any] Whether it solves a grid. It then applies friction itself. */
    bool (*solves)(const shoal_instance *provider, const shoal_grid *grid);
    /* [from `refine` on, or after `restore`] The pixels along a cell's side, as for shoal_lattice_of. */
    int (*pixels)(const shoal_instance *provider, const shoal_grid *grid);
    /* [any] The discharge in m2/s through the x edges (0) or the y edges (1), in the last step. Declare the field. */
    const shoal_field *(*discharge)(const shoal_instance *provider, int axis);

    /* [open] The calls below work in set-up and `survey`. This has them work for the whole run, and in one that
     * resumes. */
    void (*keep_relief)(shoal_instance *provider);
    /* [any] */
    shoal_status (*lay)(shoal_instance *provider, const shoal_subgrid_map *map);
    /* [any] The cell whose water stands at a place in the grid. */
    shoal_status (*cell_at)(shoal_instance *provider, const shoal_grid *grid, double x, double y, shoal_window *cell);
    /* [any] A cell's lowest pixel, whose water the cell holds. */
    shoal_status (*anchor)(shoal_instance *provider, const shoal_grid *grid, int64_t i, int64_t j, shoal_window *pixel);
} shoal_subgrid_service;

/* A window, and one more cell all around it as far as the grid goes. */
static inline shoal_window shoal_subgrid_around(const shoal_grid *grid, shoal_window cells)
{
    const shoal_window wider = {cells.i - 1, cells.j - 1, cells.nx + 2, cells.ny + 2};
    return shoal_window_overlap(wider, shoal_grid_cells(grid));
}

/* [any] The service if it solves this grid, and otherwise one without a table. */
static inline shoal_service shoal_subgrid_find(const shoal_instance *self, const shoal_grid *grid)
{
    const shoal_service found = shoal_service_find(self, "subgrid");
    const shoal_service none = {NULL, NULL};
    return found.table && ((const shoal_subgrid_service *)found.table)->solves(found.provider, grid) ? found : none;
}

#endif
