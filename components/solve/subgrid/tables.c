/* Builds a tile's tables from its pixels, and lowers each cell's bed to its anchor. The tables are relative to the bed,
 * so they move with it, as in an earthquake. */
#include "knots.h"
#include "patch.h"
#include "rim.h"
#include "subgrid.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_PIXELS = 100 };

/* In units of the patch's tolerance: */
static const float SHALLOW = 0.5F, DEEP = 10;

static const float MOST_SMOOTHNESS = 20; /* a pixel's n counts as at least the mean's over this */

SHOAL_EXPORT shoal_tile_callback subgrid_build;

typedef struct {
    shoal_instance *self;
    const subgrid_scheme *scheme;
    const shoal_tile *tile;
    rim_sills rim;
    float *heights; /* room for the pixels of five cells */
    double *room;   /* likewise */
} build;

/* A cell, by its place in a patch and in the tile. */
typedef struct {
    const patch *block;
    int i, j;
    ptrdiff_t at;
} site;

/* Zeros are left out, so that a tile of flat cells stores no table. */
static void store(const build *job, const shoal_field *field, ptrdiff_t at, const float *levels, int count)
{
    float *table = NULL;
    for (int k = 0; k < count; k++) {
        if (levels[k] != 0) {
            table = table ? table : shoal_tile_write(job->tile, field);
            table[k * job->tile->level_stride + at] = levels[k];
        }
    }
}

/* Appends the heights of the pixels that a cell owns beyond one side, or in itself. */
static int gather_owned(site cell, int side, float lowest, float *heights)
{
    const patch *block = cell.block;
    const int owner = side == OWN_CELL ? OWN_CELL : side ^ 1;
    const ptrdiff_t first = first_pixel(block, cell.i + step_beyond(side, 0), cell.j + step_beyond(side, 1));
    int count = 0;
    for (int y = 0; y < block->pixels[1]; y++) {
        for (ptrdiff_t at = first + y * block->row; at < first + y * block->row + block->pixels[0]; at++) {
            if (block->owner[at] == owner && block->reach[at] < SOLID) {
                heights[count++] = block->reach[at] - lowest;
            }
        }
    }
    return count;
}

static void build_storage(const build *job, site cell)
{
    const patch *block = cell.block;
    const float lowest = lowest_of(block, cell.i, cell.j);
    int count = gather_owned(cell, OWN_CELL, lowest, job->heights);
    for (int side = 0; side < 2 * block->grid->dimensions; side++) {
        count += gather_owned(cell, side, lowest, job->heights + count);
    }
    if (count == 0) {
        return;
    }
    const knots fit =
        knots_fit(job->heights, count, block->pixels[0] * block->pixels[1], SHALLOW * block->tolerance, job->room);
    float levels[SHOAL_STORAGE_LEVELS] = {fit.slopes[0] - 1};
    for (int k = 1; k < fit.count; k++) {
        levels[k] = fmaxf(fit.slopes[k], 0);
        levels[SHOAL_KNOTS - 1 + k] = fit.heights[k];
    }
    store(job, job->scheme->storage, cell.at, levels, SHOAL_STORAGE_LEVELS);
}

static float mean_manning(const patch *block, int i, int j)
{
    double sum = 0;
    for (int y = 0; y < block->pixels[1]; y++) {
        for (int x = 0; x < block->pixels[0]; x++) {
            sum += block->manning[first_pixel(block, i, j) + y * block->row + x];
        }
    }
    return (float)(sum / (block->pixels[0] * block->pixels[1]));
}

/* The cells of an edge: 1 for the one before it, 0 for that after it. At the grid's side both are the one inside. */
static void find_backs(site cell, int axis, int *backs)
{
    const int after = axis ? cell.j : cell.i;
    backs[0] = is_in_grid(cell.block, axis, after - 1);
    backs[1] = !is_in_grid(cell.block, axis, after);
}

/* The solver takes the mean n of the two cells. This gives that over the n of each pair of pixels across the edge. */
static const float *find_smoothness(site cell, int axis, const int *backs, float *smoothness)
{
    const patch *block = cell.block;
    if (!block->manning) {
        return NULL;
    }
    const float mean = mean_manning(block, cell.i - backs[0] * !axis, cell.j - backs[0] * axis) +
                       mean_manning(block, cell.i - backs[1] * !axis, cell.j - backs[1] * axis);
    for (int b = 0; b < block->pixels[!axis]; b++) {
        const float *n = block->manning + first_pixel(block, cell.i, cell.j) + b * pace_along(block, !axis);
        const float pair = n[-backs[0] * pace_along(block, axis)] + n[-backs[1] * pace_along(block, axis)];
        smoothness[b] = mean > 0 ? mean / fmaxf(pair, mean / MOST_SMOOTHNESS) : 1;
    }
    return smoothness;
}

static void build_section(const build *job, site cell, int axis)
{
    const patch *block = cell.block;
    const int pairs = block->pixels[!axis];
    float *face = face_of(block, axis, cell.i, cell.j);
    int backs[2];
    find_backs(cell, axis, backs);
    float base = fmaxf(lowest_of(block, cell.i - backs[0] * !axis, cell.j - backs[0] * axis),
                       lowest_of(block, cell.i - backs[1] * !axis, cell.j - backs[1] * axis));
    if (backs[0] == backs[1]) {
        rim_raise(&job->rim, 2 * axis + backs[0], axis ? block->cells.i + cell.i : block->cells.j + cell.j, pairs, face,
                  &base);
    }
    float heights[MOST_PIXELS];
    float smoothness[MOST_PIXELS];
    float levels[SECTION_LEVELS] = {[KNOT] = SOLID};
    float sill = SOLID;
    int count = 0;
    for (int b = 0; b < pairs; b++) {
        heights[b] = face[b] < SOLID ? face[b] - base : SOLID;
        job->heights[count] = heights[b];
        count += face[b] < SOLID;
        sill = fminf(sill, face[b]);
    }
    if (count > 0) {
        const knots area = knots_fit(job->heights, count, pairs, SHALLOW * block->tolerance, job->room);
        const pixel_section pixels = {pairs, heights, find_smoothness(cell, axis, backs, smoothness),
                                      shoal_conveyance_power(shoal_friction_find(job->self).law)};
        const knots conveying = knots_fit_conveyance(area, pixels, DEEP * block->tolerance);
        for (int k = 0; k < area.count; k++) {
            levels[KNOT + k] = area.heights[k];
            levels[AREA + k] = area.slopes[k] - (float)(k == 0);
            levels[CONVEYING + k] = conveying.slopes[k] - (float)(k == 0);
        }
        levels[WEIR] = levels[KNOT] > block->tolerance ? crest_share(block, axis, cell.i, cell.j, sill) : 0;
    }
    store(job, job->scheme->section[axis], cell.at, levels, SECTION_LEVELS);
}

/* A level that has been put on the bed says that there is no water, and so goes down with it. */
static void lower_bed(const build *job, site cell)
{
    const shoal_water *water = &job->scheme->water;
    const float lowest = lowest_of(cell.block, cell.i, cell.j);
    float *bed = (float *)shoal_tile_write(job->tile, water->bed) + cell.at;
    float *eta = (float *)shoal_tile_write(job->tile, water->eta) + cell.at;
    if (lowest < SOLID && *eta == *bed && *eta != water->sea_level) {
        shoal_remainder_split(water->eta->remainder, job->tile, cell.at, eta, lowest);
    }
    *bed = lowest < SOLID ? lowest : *bed;
}

static bool is_parted(site cell)
{
    const patch *block = cell.block;
    bool parted = false;
    for (int k = 0; k < block->pixels[0] * block->pixels[1]; k++) {
        const ptrdiff_t at =
            first_pixel(block, cell.i, cell.j) + k / block->pixels[0] * block->row + k % block->pixels[0];
        parted |= block->owner[at] != OWN_CELL || block->reach[at] > block->ground[at] + block->tolerance;
    }
    return parted;
}

/* The mean of a nest's levels on both sides of a crest is that of neither. So such a cell under a nest takes the level
 * of the water at its anchor. */
static shoal_status find_proxy(const build *job, site cell)
{
    const patch *block = cell.block;
    const int64_t place[] = {block->cells.i + cell.i, block->cells.j + cell.j};
    const shoal_grid *nest = shoal_grid_nest_at(block->grid, place[0], place[1]);
    if (!nest || !is_parted(cell)) {
        return SHOAL_OK;
    }
    const shoal_lattice pixels = shoal_lattice_of(block->grid, block->pixels[0]);
    const shoal_window anchor = anchor_pixel(block, cell.i, cell.j);
    shoal_window found;
    SHOAL_TRY(subgrid_cell_at(job->self, nest, shoal_axis_centre(pixels.x, anchor.i),
                              shoal_axis_centre(pixels.y, anchor.j), &found));
    const double column = fmin(fmax((double)(found.i - (place[0] - nest->within.i) * nest->ratio), 0), nest->ratio - 1);
    const double row = fmin(fmax((double)(found.j - (place[1] - nest->within.j) * nest->ratio), 0), nest->ratio - 1);
    store(job, shoal_field_find(job->self, "subgrid_proxy"), cell.at,
          (const float[]){(float)(1 + column + row * nest->ratio)}, 1);
    return SHOAL_OK;
}

static shoal_status build_block(void *context, const patch *block, shoal_window cells)
{
    const build *job = context;
    const shoal_tile *tile = job->tile;
    for (int64_t k = 0; k < cells.nx * cells.ny; k++) {
        const int place[] = {(int)(cells.i + k % cells.nx - tile->i), (int)(cells.j + k / cells.nx - tile->j)};
        const site cell = {block, (int)(tile->i + place[0] - block->cells.i),
                           (int)(tile->j + place[1] - block->cells.j), place[1] * tile->stride + place[0]};
        lower_bed(job, cell);
        build_storage(job, cell);
        SHOAL_TRY(find_proxy(job, cell));
        for (int axis = 0; axis < (tile->grid->dimensions == 2 ? 2 : 1); axis++) {
            build_section(job, cell, axis);
            if (place[axis] + 1 == (axis ? tile->ny : tile->nx) &&
                !is_in_grid(block, axis, (axis ? cell.j : cell.i) + 1)) {
                build_section(job, (site){block, cell.i + !axis, cell.j + axis, cell.at + (axis ? tile->stride : 1)},
                              axis);
            }
        }
    }
    return SHOAL_OK;
}

shoal_status subgrid_build(shoal_instance *self, const shoal_tile *tile, const shoal_step *step)
{
    (void)step;
    const size_t pixels = (size_t)state_of(self)->pixels[tile->grid->index];
    const size_t owned = (SHOAL_SIDES + 1) * pixels * pixels;
    build job = {self, state_of(self)->schemes, tile, .heights = calloc(owned, sizeof(float)),
                 calloc(owned, sizeof(double))};
    shoal_status status =
        job.heights && job.room ? rim_survey(self, tile, &job.rim) : shoal_fail(self, "out of memory");
    if (status == SHOAL_OK) {
        status = patches_visit(self, tile->grid, shoal_tile_cells(tile), 2, true, build_block, &job);
    }
    rim_free(&job.rim);
    free(job.heights);
    free(job.room);
    return status;
}
