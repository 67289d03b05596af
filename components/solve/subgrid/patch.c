/* Reads the pixels of blocks of cells: their relief, crests and roughness. */
#include "patch.h"

#include "subgrid.h"

#include <math.h>
#include <shoal/relief.h>
#include <shoal/roughness.h>
#include <stdlib.h>
#include <string.h>

enum {
    WIDEST_BLOCK = 768, /* pixels, unless cells have very many */
    LEAST_BLOCK = 8,    /* cells */
    STRIP = 1 << 13,    /* pixels that are read at a time */
};

static const float TOLERANCE = 100; /* dry depths */

typedef struct {
    shoal_service relief, barriers, roughness; /* any may have no table */
    float *ground, *manning;                   /* of a strip */
    shoal_crest *crests[2];
} sources;

static size_t pixel_count(const patch *block)
{
    return (size_t)(block->row * block->cells.ny * block->pixels[1]);
}

static void copy_strip(const patch *block, shoal_window strip, size_t size, const void *from, void *to)
{
    for (int64_t j = 0; j < strip.ny; j++) {
        memcpy((char *)to + (size_t)(j * block->row) * size, (const char *)from + (size_t)(j * strip.nx) * size,
               (size_t)strip.nx * size);
    }
}

/* `at` is the place in the patch of the first of some pixels of the lattice. */
static shoal_status read_strip(shoal_instance *self, const sources *from, patch *block, shoal_window strip,
                               ptrdiff_t at)
{
    const shoal_lattice lattice = shoal_lattice_of(block->grid, block->pixels[0]);
    const shoal_barriers_service *barriers = from->barriers.table;
    const shoal_roughness_service *roughness = from->roughness.table;
    const shoal_relief_service *relief = from->relief.table;
    SHOAL_TRY(relief ? relief->sample(from->relief.provider, lattice, strip, from->ground) : SHOAL_OK);
    for (int64_t k = 0; k < strip.nx * strip.ny; k++) {
        from->ground[k] = !relief ? -SOLID : from->ground[k] < SOLID ? from->ground[k] : SOLID;
    }
    copy_strip(block, strip, sizeof(float), from->ground, block->ground + at);
    if (roughness) {
        SHOAL_TRY(roughness->sample(from->roughness.provider, lattice, strip, from->ground, from->manning));
        copy_strip(block, strip, sizeof(float), from->manning, block->manning + at);
    }
    if (!barriers || !barriers->cross(from->barriers.provider, lattice, strip, from->crests[0], from->crests[1])) {
        return SHOAL_OK;
    }
    for (int axis = 0; axis < 2; axis++) {
        block->crests[axis] =
            block->crests[axis] ? block->crests[axis] : calloc(pixel_count(block), sizeof(shoal_crest));
        if (!block->crests[axis]) {
            return shoal_fail(self, "out of memory");
        }
        copy_strip(block, strip, sizeof(shoal_crest), from->crests[axis], block->crests[axis] + at);
    }
    return SHOAL_OK;
}

/* Reads the grid's cells that lie in the patch after a shift, as across a periodic side. */
static shoal_status read_image(shoal_instance *self, const sources *from, patch *block, int64_t east, int64_t north)
{
    const shoal_window moved = {block->cells.i - east, block->cells.j - north, block->cells.nx, block->cells.ny};
    const shoal_window cells = shoal_window_overlap(moved, shoal_grid_cells(block->grid));
    const shoal_window pixels = {cells.i * block->pixels[0], cells.j * block->pixels[1], cells.nx * block->pixels[0],
                                 cells.ny * block->pixels[1]};
    const ptrdiff_t first = first_pixel(block, (int)(cells.i - moved.i), (int)(cells.j - moved.j));
    for (int64_t j = 0; pixels.nx > 0 && j < pixels.ny; j += STRIP / pixels.nx) {
        SHOAL_TRY(read_strip(self, from, block, shoal_window_part(pixels, 0, j, pixels.nx, STRIP / pixels.nx),
                             first + j * block->row));
    }
    return SHOAL_OK;
}

static shoal_status read_patch(shoal_instance *self, const sources *from, patch *block)
{
    const shoal_grid *grid = block->grid;
    const size_t count = pixel_count(block);
    const size_t cells = (size_t)(block->cells.nx * block->cells.ny);
    block->ground = malloc(4 * count * sizeof(float));
    block->owner = malloc(count);
    block->anchors = malloc(cells * sizeof(ptrdiff_t));
    block->faces[0] = malloc(2 * cells * (size_t)block->pixels[0] * sizeof(float));
    if (!block->ground || !block->owner || !block->anchors || !block->faces[0]) {
        return shoal_fail(self, "out of memory");
    }
    block->reach = block->ground + count;
    block->rival = block->ground + 2 * count;
    block->manning = from->roughness.table ? memset(block->ground + 3 * count, 0, count * sizeof(float)) : NULL;
    block->faces[1] = block->faces[0] + cells * (size_t)block->pixels[0];
    for (size_t k = 0; k < 3 * count; k++) {
        block->ground[k] = SOLID;
    }
    const int turns[] = {grid->periodic[0] ? SHOAL_GHOSTS : 0, grid->periodic[1] ? SHOAL_GHOSTS : 0};
    for (int north = -turns[1]; north <= turns[1]; north++) {
        for (int east = -turns[0]; east <= turns[0]; east++) {
            SHOAL_TRY(read_image(self, from, block, east * grid->x.cells, north * grid->y.cells));
        }
    }
    return reach_find(block) ? SHOAL_OK : shoal_fail(self, "out of memory");
}

static shoal_status visit_block(shoal_instance *self, const sources *from, patch block, shoal_window cells,
                                patch_visitor *visit, void *job)
{
    shoal_status status = read_patch(self, from, &block);
    status = status == SHOAL_OK ? visit(job, &block, cells) : status;
    free(block.ground);
    free(block.crests[0]);
    free(block.crests[1]);
    free(block.owner);
    free(block.anchors);
    free(block.faces[0]);
    return status;
}

static shoal_service varying_roughness(const shoal_instance *self)
{
    const shoal_service found = shoal_service_find(self, "roughness");
    return found.table && ((const shoal_roughness_service *)found.table)->varies(found.provider) ? found
                                                                                                 : (shoal_service){0};
}

/* Of the fewest equal parts that are not too long. */
static int64_t part_length(int64_t cells, int pixels)
{
    const int64_t most = WIDEST_BLOCK / pixels > LEAST_BLOCK ? WIDEST_BLOCK / pixels : LEAST_BLOCK;
    const int64_t parts = (cells + most - 1) / most;
    return (cells + parts - 1) / parts;
}

shoal_status patches_visit(shoal_instance *self, const shoal_grid *grid, shoal_window cells, int margin,
                           bool with_roughness, patch_visitor *visit, void *job)
{
    const bool is_flat = state_of(self)->pixels[grid->index] == 0;
    const int pixels = is_flat ? FLAT_PIXELS : (int)state_of(self)->pixels[grid->index];
    const int64_t up = grid->dimensions == 2 ? margin : 0;
    float *floats = malloc((size_t)2 * STRIP * sizeof *floats);
    shoal_crest *crests = calloc((size_t)2 * STRIP, sizeof *crests);
    shoal_status status = SHOAL_OK;
    if (!floats || !crests) {
        status = shoal_fail(self, "out of memory");
        cells.ny = 0;
    }
    const int64_t nx = part_length(cells.nx, pixels);
    for (int64_t j = 0; j < cells.ny && status == SHOAL_OK; j += part_length(cells.ny, pixels)) {
        const sources from = {is_flat ? (shoal_service){0} : shoal_relief_find(self),
                              shoal_service_find(self, "barriers"),
                              with_roughness ? varying_roughness(self) : (shoal_service){0},
                              floats,
                              floats + STRIP,
                              {crests, crests + STRIP}};
        for (int64_t i = 0; i < cells.nx && status == SHOAL_OK; i += nx) {
            const shoal_window part = shoal_window_part(cells, i, j, nx, part_length(cells.ny, pixels));
            const patch block = {.grid = grid,
                                 .cells = {part.i - margin, part.j - up, part.nx + 2L * margin, part.ny + 2 * up},
                                 .pixels = {pixels, up ? pixels : 1},
                                 .row = (part.nx + 2L * margin) * pixels,
                                 .tolerance = TOLERANCE * shoal_water_find(self)->dry_depth};
            status = visit_block(self, &from, block, part, visit, job);
        }
    }
    free(floats);
    free(crests);
    return status;
}
