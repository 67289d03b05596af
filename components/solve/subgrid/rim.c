#include "rim.h"

#include "patch.h"
#include "subgrid.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    int side;
    int64_t first; /* the parent's cell along the side at which `sills` start */
    int64_t count;
    float *sills; /* the beds follow them */
} side_survey;

static void raise_to(const side_survey *job, int64_t pixel, float level)
{
    if (pixel >= 0 && pixel < job->count) {
        job->sills[pixel] = fmaxf(job->sills[pixel], level);
    }
}

/* The two grids' pixels differ, so a crest that parts cells also counts for the pixels beside its own. */
static shoal_status survey_block(void *context, const patch *block, shoal_window cells)
{
    const side_survey *job = context;
    const int axis = job->side / 2;
    const int length = block->pixels[!axis];
    const ptrdiff_t inward = job->side % 2 ? 0 : pace_along(block, axis);
    const ptrdiff_t corner = first_pixel(block, (int)(cells.i - block->cells.i), (int)(cells.j - block->cells.j)) +
                             (block->pixels[axis] - 1) * inward;
    for (int64_t k = 0; k < cells.nx * cells.ny * length; k++) {
        const ptrdiff_t at = corner + k * pace_along(block, !axis);
        const int64_t pixel = ((axis ? cells.i : cells.j) - job->first) * length + k;
        const shoal_crest line = block->crests[axis] ? block->crests[axis][at + inward] : (shoal_crest){0, 0};
        const float parting =
            fmaxf(block->owner[at] == OWN_CELL ? -SOLID : block->rival[at], line.share > 0 ? line.level : -SOLID);
        for (int64_t near = pixel - 1; near <= pixel + 1; near++) {
            raise_to(job, near, parting);
        }
        raise_to(job, pixel, block->reach[at]);
        job->sills[job->count + pixel] =
            lowest_of(block, (int)(at % block->row) / block->pixels[0], (int)(at / block->row) / block->pixels[1]);
    }
    return SHOAL_OK;
}

/* The survey reaches a cell further than the tile, so that the sills do not depend on where that ends. */
static shoal_status survey_side(shoal_instance *self, const shoal_tile *tile, int side, rim_sills *rim)
{
    const shoal_grid *nest = tile->grid;
    const shoal_window ring = shoal_nest_around(nest, 1);
    const int axis = side / 2;
    const int64_t extra = nest->dimensions - 1;
    const int64_t first = (axis ? tile->i : tile->j) / nest->ratio - extra;
    const int64_t count = ((axis ? tile->i + tile->nx : tile->j + tile->ny) - 1) / nest->ratio + 1 + extra - first;
    const shoal_window cells =
        axis ? (shoal_window){nest->within.i + first, ring.j + side % 2 * (ring.ny - 1), count, 1}
             : (shoal_window){ring.i + side % 2 * (ring.nx - 1), nest->within.j + first, 1, count};
    side_survey job = {side, axis ? cells.i : cells.j, count * rim->pixels,
                       malloc((size_t)(2 * count * rim->pixels) * sizeof(float))};
    rim->first[side] = first;
    rim->sills[side] = job.sills;
    rim->beds[side] = job.sills ? job.sills + job.count : NULL;
    if (!job.sills) {
        return shoal_fail(self, "out of memory");
    }
    for (int64_t k = 0; k < job.count; k++) {
        job.sills[k] = -SOLID;
    }
    return patches_visit(self, nest->parent, cells, 1, false, survey_block, &job);
}

shoal_status rim_survey(shoal_instance *self, const shoal_tile *tile, rim_sills *rim)
{
    const shoal_grid *nest = tile->grid;
    *rim = (rim_sills){.nest = nest};
    if (!nest->parent) {
        return SHOAL_OK;
    }
    const int pixels = (int)state_of(self)->pixels[nest->parent->index];
    const bool touches[] = {tile->i == 0, tile->i + tile->nx == nest->x.cells, tile->j == 0,
                            tile->j + tile->ny == nest->y.cells};
    rim->pixels = nest->dimensions == 1 ? 1 : pixels ? pixels : FLAT_PIXELS;
    for (int side = 0; side < 2 * nest->dimensions; side++) {
        SHOAL_TRY(touches[side] ? survey_side(self, tile, side, rim) : SHOAL_OK);
    }
    return SHOAL_OK;
}

void rim_free(const rim_sills *rim)
{
    for (int side = 0; side < SHOAL_SIDES; side++) {
        free(rim->sills[side]);
    }
}

void rim_raise(const rim_sills *rim, int side, int64_t cell, int pixels, float *face, float *base)
{
    for (int b = 0; rim->sills[side] && b < pixels; b++) {
        const double place = ((double)cell + (b + 0.5) / pixels) / rim->nest->ratio - (double)rim->first[side];
        face[b] = fmaxf(face[b], rim->sills[side][(int64_t)(place * rim->pixels)]);
        *base = fmaxf(*base, rim->beds[side][(int64_t)(place * rim->pixels)]);
    }
}
