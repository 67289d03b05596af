/* The pixels of a block of cells, and how water reaches them. Heights are the relief's own, before any earthquake. */
#ifndef SUBGRID_PATCH_H
#define SUBGRID_PATCH_H

#include <shoal/barriers.h>

#define SOLID SHOAL_WALL_CREST /* the height of a pixel without relief, or beyond the grid */

enum { FLAT_PIXELS = 9 };        /* of a flat cell: one has its centre */
enum { OWN_CELL = SHOAL_SIDES }; /* an owner that is no neighbour */

typedef struct {
    const shoal_grid *grid;
    shoal_window cells; /* with a margin, which may lie beyond the grid */
    int pixels[2];      /* of a cell, along x and y */
    ptrdiff_t row;      /* the pixels in one */
    float tolerance;    /* a difference of height that counts, in metres */

    /* By pixel, row by row: */
    float *ground;
    shoal_crest *crests[2]; /* on its west and south sides; NULL if there are none */
    float *manning;         /* NULL if it does not vary */
    float *reach;           /* the least level at which it connects to its owner's anchor */
    float *rival;           /* the same for its own cell, if a neighbour owns it */
    uint8_t *owner;         /* the side of its cell beyond which the owner lies, or OWN_CELL */

    /* By cell: */
    ptrdiff_t *anchors; /* its lowest pixel, and the most central of equals */
    float *faces[2];    /* for each pair of pixels across its west and south edges, the level that joins the anchors */
} patch;

/* Cells are counted from the patch's corner. */
static inline ptrdiff_t cell_index(const patch *block, int i, int j)
{
    return j * block->cells.nx + i;
}

static inline ptrdiff_t first_pixel(const patch *block, int i, int j)
{
    return (ptrdiff_t)j * block->pixels[1] * block->row + (ptrdiff_t)i * block->pixels[0];
}

static inline float lowest_of(const patch *block, int i, int j)
{
    return block->ground[block->anchors[cell_index(block, i, j)]];
}

/* In the grid's lattice of pixels. */
static inline shoal_window anchor_pixel(const patch *block, int i, int j)
{
    const ptrdiff_t anchor = block->anchors[cell_index(block, i, j)];
    return (shoal_window){block->cells.i * block->pixels[0] + anchor % block->row,
                          block->cells.j * block->pixels[1] + anchor / block->row, 1, 1};
}

static inline float *face_of(const patch *block, int axis, int i, int j)
{
    return block->faces[axis] + cell_index(block, i, j) * block->pixels[!axis];
}

/* From a pixel to the next along an axis. */
static inline ptrdiff_t pace_along(const patch *block, int axis)
{
    return axis ? block->row : 1;
}

/* From a cell to the one beyond a side, along an axis; 0 for OWN_CELL. */
static inline int step_beyond(int side, int axis)
{
    return side / 2 == axis ? side % 2 * 2 - 1 : 0;
}

static inline bool is_in_grid(const patch *block, int axis, int index)
{
    const int64_t place = (axis ? block->cells.j : block->cells.i) + index;
    return block->grid->periodic[axis] || (place >= 0 && place < (axis ? block->grid->y : block->grid->x).cells);
}

/* ---- patch.c ---- */

typedef shoal_status patch_visitor(void *job, const patch *block, shoal_window cells);

/* [any] Cuts a window into blocks that take little memory, and gives each to the visitor, with a margin of cells. The
 * cells of a grid that another solver has are flat, and have only crests. The owners are right, and the faces are
 * known, in all but the outermost of those. */
shoal_status patches_visit(shoal_instance *self, const shoal_grid *grid, shoal_window cells, int margin,
                           bool with_roughness, patch_visitor *visit, void *job);

/* ---- reach.c ---- */

/* Finds the anchors, the faces and the owners. False if memory is short. */
bool reach_find(const patch *block);

/* ---- crest.c ---- */

/* The length of the crest, at the height of `sill`, between a cell and the one before it, over their edge's. */
float crest_share(const patch *block, int axis, int i, int j, float sill);

#endif
