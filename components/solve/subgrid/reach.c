/* At which level water reaches each pixel from a cell's anchor: the least, over all paths through the pixels' sides, of
 * the highest ground or crest on the path. Paths stay within a pair of neighbouring cells.
 *
 * Sweeps in turning directions relax the levels until none changes. They take several pairs at once, one in each lane.
 */
#include "patch.h"

#include <shoal/vector.h>
#include <stdlib.h>

enum { BEFORE, AFTER }; /* the cells of a pair */

/* A pixel of the pairs. */
typedef struct {
    vreal reach[2]; /* from either anchor */
    vreal ground;
    vreal crests[2]; /* on its sides before it and beside it */
} node;

/* The pixel (a, b) is `a` along the pairs' axis and `b` across it. Solid nodes surround them. */
typedef struct {
    const patch *block;
    int axis;
    int length, width; /* a cell's pixels */
    ptrdiff_t row;
    node *nodes; /* at (0, 0) */
} pairs;

static ptrdiff_t find_anchor(const patch *block, int i, int j)
{
    ptrdiff_t best = first_pixel(block, i, j);
    float lowest = INFINITY;
    int nearest = 0;
    for (int y = 0; y < block->pixels[1]; y++) {
        const ptrdiff_t first = first_pixel(block, i, j) + y * block->row;
        const int north = 2 * y + 1 - block->pixels[1];
        for (int x = 0; x < block->pixels[0]; x++) {
            const float ground = block->ground[first + x];
            const int east = 2 * x + 1 - block->pixels[0];
            if (ground < lowest || (ground == lowest && east * east + north * north < nearest)) {
                best = first + x;
                lowest = ground;
                nearest = east * east + north * north;
            }
        }
    }
    return best;
}

/* From a pair's pixel to that of the pair in the next lane. Lanes past the last repeat it. */
typedef struct {
    ptrdiff_t of[VLANES];
} lane_offsets;

static vreal gather(const float *pixels, const lane_offsets *offsets)
{
    vreal values;
    SHOAL_UNROLL
    for (int lane = 0; lane < VLANES; lane++) {
        values[lane] = pixels[offsets->of[lane]];
    }
    return values;
}

static vreal gather_crests(const shoal_crest *crests, const lane_offsets *offsets)
{
    vreal levels;
    for (int lane = 0; lane < VLANES; lane++) {
        const shoal_crest crest = crests[offsets->of[lane]];
        levels[lane] = crest.share > 0 ? crest.level : -SOLID;
    }
    return levels;
}

/* The pairs whose second cells are `count` from (i, j) eastward. */
static void load(const pairs *all, int i, int j, int count)
{
    const patch *block = all->block;
    const int axis = all->axis;
    const ptrdiff_t first = first_pixel(block, i - !axis, j - axis);
    lane_offsets offsets;
    for (int lane = 0; lane < VLANES; lane++) {
        offsets.of[lane] = (ptrdiff_t)(lane < count ? lane : count - 1) * block->pixels[0];
    }
    for (int b = 0; b < all->width; b++) {
        for (int a = 0; a < 2 * all->length; a++) {
            const ptrdiff_t at = first + a * pace_along(block, axis) + b * pace_along(block, !axis);
            node *one = all->nodes + b * all->row + a;
            one->reach[BEFORE] = one->reach[AFTER] = vsplat(SOLID);
            one->ground = gather(block->ground + at, &offsets);
            for (int k = 0; block->crests[0] && k < 2; k++) {
                one->crests[k] = gather_crests(block->crests[axis ^ k] + at, &offsets);
            }
        }
    }
    for (int k = 0; k < 2 * count; k++) {
        const int lane = k / 2;
        const int back = k % 2 == BEFORE;
        const ptrdiff_t anchor = block->anchors[cell_index(block, i + lane - back * !axis, j - back * axis)];
        const ptrdiff_t place[] = {(anchor - first - offsets.of[lane]) % block->row, (anchor - first) / block->row};
        all->nodes[place[!axis] * all->row + place[axis]].reach[k % 2][lane] = block->ground[anchor];
    }
}

/* Returns whether a level has fallen. `behind` is the pixel that the sweep has just left. */
SHOAL_INLINE bool sweep(const pairs *all, int along, int across, bool has_crests)
{
    const ptrdiff_t row = all->row;
    vmask fell = vnone();
    for (int b = 0; b < all->width; b++) {
        node *one = all->nodes + (across > 0 ? b : all->width - 1 - b) * row + (along > 0 ? 0 : 2 * all->length - 1);
        vreal behind[] = {vsplat(SOLID), vsplat(SOLID)};
        for (int a = 0; a < 2 * all->length; a++, one += along) {
            SHOAL_UNROLL
            for (int k = 0; k < 2; k++) {
                vreal ways[] = {behind[k], one[along].reach[k], one[-row].reach[k], one[row].reach[k]};
                if (has_crests) {
                    ways[0] = vmax(ways[0], one[along < 0].crests[0]);
                    ways[1] = vmax(ways[1], one[along > 0].crests[0]);
                    ways[2] = vmax(ways[2], one->crests[1]);
                    ways[3] = vmax(ways[3], one[row].crests[1]);
                }
                const vreal others = vmin(vmin(ways[1], one->reach[k]), vmin(ways[2], ways[3]));
                behind[k] = vmax(one->ground, vmin(ways[0], others));
                fell = vor(fell, vless(behind[k], one->reach[k]));
                one->reach[k] = behind[k];
            }
        }
    }
    return vbits(fell);
}

static void relax(const pairs *all)
{
    bool fell = true;
    for (int turn = 0; fell; turn++) {
        const int along = turn % 2 ? -1 : 1;
        const int across = (turn + 1) / 2 % 2 ? -1 : 1;
        fell = all->block->crests[0] ? sweep(all, along, across, true) : sweep(all, along, across, false);
    }
}

/* A pixel may reach its anchor through any of the cell's neighbours, as a creek does the river that clips its cell. At
 * a side of the grid, the way from the anchor inside is all that counts. */
static void find_face(const patch *block, int axis, int i, int j)
{
    const int after = axis ? j : i;
    float *face = face_of(block, axis, i, j);
    for (int b = 0; b < block->pixels[!axis]; b++) {
        const ptrdiff_t at = first_pixel(block, i, j) + b * pace_along(block, !axis);
        const float from_before =
            is_in_grid(block, axis, after - 1) ? block->reach[at - pace_along(block, axis)] : -SOLID;
        const float from_after = is_in_grid(block, axis, after) ? block->reach[at] : -SOLID;
        const float way = from_before > from_after ? from_before : from_after;
        const shoal_crest crest = block->crests[axis] ? block->crests[axis][at] : (shoal_crest){0, 0};
        face[b] = crest.share > 0 && crest.level > way ? crest.level : way;
    }
}

static void store_reach(const pairs *all, int i, int j, int count, int cell)
{
    const patch block = *all->block;
    const int axis = all->axis;
    const int back = cell == BEFORE;
    const uint8_t side = (uint8_t)(2 * axis + back);
    for (int b = 0; b < all->width; b++) {
        const node *one = all->nodes + b * all->row + (ptrdiff_t)cell * all->length;
        ptrdiff_t first = first_pixel(&block, i - back * !axis, j - back * axis) + b * pace_along(&block, !axis);
        for (int a = all->length; a > 0; a--, one++, first += pace_along(&block, axis)) {
            const vreal own = one->reach[cell];
            const vreal other = one->reach[!cell];
            SHOAL_UNROLL
            for (int lane = 0; lane < VLANES; lane++) {
                const ptrdiff_t at = first + (ptrdiff_t)(lane < count ? lane : count - 1) * block.pixels[0];
                const float reach = block.reach[at];
                block.reach[at] = own[lane] < reach ? own[lane] : reach;
                if (other[lane] < own[lane] - block.tolerance && other[lane] < block.rival[at]) {
                    block.rival[at] = other[lane];
                    block.owner[at] = side;
                }
            }
        }
    }
}

static void flood_pairs(const patch *block, int axis, node *room)
{
    const ptrdiff_t row = 2 * block->pixels[axis] + 2;
    const pairs all = {block, axis, block->pixels[axis], block->pixels[!axis], row, room + row + 1};
    for (ptrdiff_t k = 0; k < row * (all.width + 2); k++) {
        room[k] = (node){.reach = {vsplat(SOLID), vsplat(SOLID)}};
    }
    /* Pairs that lie wholly in the outermost cells are of no use. */
    const int rim[] = {axis, !axis && block->grid->dimensions == 2};
    for (int j = axis + rim[1]; j < block->cells.ny - rim[1]; j++) {
        for (int i = 1; i < block->cells.nx - rim[0]; i += VLANES) {
            const int count = block->cells.nx - rim[0] - i < VLANES ? (int)block->cells.nx - rim[0] - i : VLANES;
            load(&all, i, j, count);
            relax(&all);
            store_reach(&all, i, j, count, BEFORE);
            store_reach(&all, i, j, count, AFTER);
        }
    }
}

bool reach_find(const patch *block)
{
    const size_t pixels = (size_t)block->pixels[0];
    const ptrdiff_t count = first_pixel(block, 0, (int)block->cells.ny);
    node *room = aligned_alloc(sizeof(vreal), (2 * pixels + 2) * (pixels + 2) * sizeof *room);
    if (!room) {
        return false;
    }
    for (int k = 0; k < block->cells.nx * block->cells.ny; k++) {
        block->anchors[k] = find_anchor(block, k % (int)block->cells.nx, k / (int)block->cells.nx);
    }
    memset(block->owner, OWN_CELL, (size_t)count);
    for (int axis = 0; axis < block->grid->dimensions; axis++) {
        flood_pairs(block, axis, room);
    }
    for (int k = 0; k < block->cells.nx * block->cells.ny; k++) {
        const int place[] = {k % (int)block->cells.nx, k / (int)block->cells.nx};
        for (int axis = 0; axis < block->grid->dimensions; axis++) {
            if (place[axis] > 0) {
                find_face(block, axis, place[0], place[1]);
            }
        }
    }
    for (ptrdiff_t at = 0; at < count; at++) {
        const float own = block->reach[at];
        if (block->rival[at] < own - block->tolerance) {
            block->reach[at] = block->rival[at];
            block->rival[at] = own;
        } else {
            block->owner[at] = OWN_CELL;
        }
    }
    free(room);
    return true;
}
