/* From the cells back to the pixels. */
#include "lib/axis.h"
#include "patch.h"
#include "subgrid.h"

#include <math.h>

typedef struct {
    const shoal_subgrid_map *map;
    shoal_window given; /* the cells of the map's bed and surfaces */
    float dry_depth;
} laying;

/* The index among the given cells of one of the patch's, or -1 if it lies across a periodic side. */
static ptrdiff_t given_index(const laying *job, const patch *block, int i, int j)
{
    const int64_t column = block->cells.i + i - job->given.i;
    const int64_t row = block->cells.j + j - job->given.j;
    return column >= 0 && column < job->given.nx && row >= 0 && row < job->given.ny ? row * job->given.nx + column : -1;
}

static void lay_cell(const laying *job, const patch *block, int i, int j)
{
    const shoal_subgrid_map *map = job->map;
    ptrdiff_t owners[OWN_CELL + 1];
    double lifts[OWN_CELL + 1] = {0}; /* of their beds, above the relief */
    for (int side = OWN_CELL; side >= 0; side--) {
        const int place[] = {i + step_beyond(side, 0), j + step_beyond(side, 1)};
        const ptrdiff_t index = given_index(job, block, place[0], place[1]);
        owners[side] = index < 0 ? given_index(job, block, i, j) : index;
        lifts[side] = index < 0 ? lifts[OWN_CELL] : map->bed[index] - lowest_of(block, place[0], place[1]);
    }
    const ptrdiff_t row = map->cells.nx * block->pixels[0];
    const ptrdiff_t first = (block->cells.j + j - map->cells.j) * block->pixels[1] * row +
                            (block->cells.i + i - map->cells.i) * block->pixels[0];
    for (int y = 0; y < block->pixels[1]; y++) {
        for (int x = 0; x < block->pixels[0]; x++) {
            const ptrdiff_t from = first_pixel(block, i, j) + y * block->row + x;
            const int side = block->owner[from];
            const double ground = block->ground[from] < SOLID ? block->ground[from] + lifts[OWN_CELL] : NAN;
            const double reach = block->reach[from] + lifts[side];
            map->ground[first + y * row + x] = (float)ground;
            for (int k = 0; k < map->count; k++) {
                const double level = map->surfaces[k][owners[side]];
                const bool is_wet = level > reach + job->dry_depth && level > ground;
                map->laid[k][first + y * row + x] = is_wet ? (float)level : NAN;
            }
        }
    }
}

static shoal_status lay_block(void *job, const patch *block, shoal_window cells)
{
    for (int64_t j = cells.j; j < cells.j + cells.ny; j++) {
        for (int64_t i = cells.i; i < cells.i + cells.nx; i++) {
            lay_cell(job, block, (int)(i - block->cells.i), (int)(j - block->cells.j));
        }
    }
    return SHOAL_OK;
}

shoal_status subgrid_lay(shoal_instance *self, const shoal_subgrid_map *map)
{
    laying job = {map, shoal_subgrid_around(map->grid, map->cells), shoal_water_find(self)->dry_depth};
    return patches_visit(self, map->grid, map->cells, 1, false, lay_block, &job);
}

/* A pixel, by its index in the lattice, and the cell that owns it. */
typedef struct {
    int64_t x, y;
    shoal_window *owner;
} search;

static shoal_status find_owner(void *context, const patch *block, shoal_window cells)
{
    const search *job = context;
    const shoal_grid *grid = block->grid;
    const int side = block->owner[(job->y - block->cells.j * block->pixels[1]) * block->row + job->x -
                                  block->cells.i * block->pixels[0]];
    *job->owner = (shoal_window){(cells.i + step_beyond(side, 0) + grid->x.cells) % grid->x.cells,
                                 (cells.j + step_beyond(side, 1) + grid->y.cells) % grid->y.cells, 1, 1};
    return SHOAL_OK;
}

shoal_status subgrid_cell_at(shoal_instance *self, const shoal_grid *grid, double x, double y, shoal_window *cell)
{
    const int pixels = (int)state_of(self)->pixels[grid->index];
    const shoal_lattice lattice = shoal_lattice_of(grid, pixels);
    search job = {axis_cell_at(lattice.x, x), axis_cell_at(lattice.y, y), cell};
    return patches_visit(self, grid, (shoal_window){job.x / pixels, job.y / pixels, 1, 1}, 1, false, find_owner, &job);
}

static shoal_status note_anchor(void *pixel, const patch *block, shoal_window cells)
{
    *(shoal_window *)pixel = anchor_pixel(block, (int)(cells.i - block->cells.i), (int)(cells.j - block->cells.j));
    return SHOAL_OK;
}

shoal_status subgrid_anchor(shoal_instance *self, const shoal_grid *grid, int64_t i, int64_t j, shoal_window *pixel)
{
    return patches_visit(self, grid, (shoal_window){i, j, 1, 1}, 1, false, note_anchor, pixel);
}
