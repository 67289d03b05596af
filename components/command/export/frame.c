/* Chooses the mosaic's extent and pixels. */
#include "export.h"

#include <stdio.h>

static const double USUAL_PIXELS = 16e6; /* unless the grids have more than half as many themselves */
static const double MOST_PIXELS = 1e9;
static const double MOST_SIDE = 1e6;
static const double SLACK = 1e-3; /* of a pixel */

static box join(box one, box other)
{
    return (box){fmin(one.west, other.west), fmax(one.east, other.east), fmin(one.south, other.south),
                 fmax(one.north, other.north)};
}

/* Around the grids from one on, and all those that hold no finer one. */
static box surround(const atlas *maps, int coarsest)
{
    box around = sheet_box(maps->sheets + maps->count - 1);
    for (int k = 0; k < maps->count; k++) {
        if (k >= coarsest || !maps->sheets[k].covered_count) {
            around = join(around, sheet_box(maps->sheets + k));
        }
    }
    return around;
}

/* Of the grids that reach into a box, or of all, that with the least pixels; or NULL. */
static const sheet *finest_in(const atlas *maps, const box *within)
{
    const sheet *finest = NULL;
    for (const sheet *grid = maps->sheets; grid < maps->sheets + maps->count; grid++) {
        const box own = sheet_box(grid);
        bool meets = !within;
        for (int turn = -maps->spherical; within && turn <= maps->spherical; turn++) {
            meets |= own.west + 360 * turn < within->east && own.east + 360 * turn > within->west &&
                     own.south < within->north && own.north > within->south;
        }
        finest = meets && (!finest || grid->x.spacing <= finest->x.spacing) ? grid : finest;
    }
    return finest;
}

/* The least span that holds another, with edges in step with `anchor`'s. */
static shoal_axis snap(shoal_axis anchor, double spacing, double low, double high)
{
    const double first = floor((low - anchor.origin) / spacing + SLACK);
    const double count = ceil((high - anchor.origin) / spacing - SLACK) - first;
    return (shoal_axis){(int64_t)fmin(fmax(count, 1), 1e15), anchor.origin + first * spacing, spacing};
}

/* With pixels of `size`, or if that is 0, so many times the finest grid's. */
static shoal_lattice lay(const sheet *finest, box edges, double size, int times)
{
    return (shoal_lattice){snap(finest->x, size > 0 ? size : times * finest->x.spacing, edges.west, edges.east),
                           snap(finest->y, size > 0 ? size : times * finest->y.spacing, edges.south, edges.north), 2};
}

static bool fits(shoal_lattice frame, double most)
{
    return (double)frame.x.cells * (double)frame.y.cells <= most && (double)frame.x.cells <= MOST_SIDE &&
           (double)frame.y.cells <= MOST_SIDE;
}

static double budget_of(const atlas *maps)
{
    double own = 0;
    for (int k = 0; k < maps->count; k++) {
        own += (double)maps->sheets[k].x.cells * (double)maps->sheets[k].y.cells;
    }
    return fmin(fmax(USUAL_PIXELS, 2 * own), MOST_PIXELS);
}

static shoal_status read_box(const job *work, const atlas *maps, box *edges)
{
    SHOAL_TRY(measures_box(work->self, work->box, maps->spherical, edges));
    const box all = surround(maps, 0);
    const double turns = round((edges->west + edges->east - all.west - all.east) / 720);
    edges->west -= maps->spherical ? 360 * turns : 0;
    edges->east -= maps->spherical ? 360 * turns : 0;
    if (!finest_in(maps, edges)) {
        return shoal_refuse(work->self, NULL, "--box %s meets no grid; choose one within %.10g,%.10g,%.10g,%.10g",
                            work->box, all.west, all.east, all.south, all.north);
    }
    return SHOAL_OK;
}

static void tell(const job *work, const atlas *maps, const sheet *finest, shoal_lattice frame, bool is_cut)
{
    const shoal_axis x = axis_for_gis(frame.x, maps->spherical);
    const double size = finest->pixel_size * frame.y.spacing / finest->y.spacing;
    printf("mosaic: %lld x %lld pixels of %.4g m, over %.10g,%.10g,%.10g,%.10g%s\n", (long long)x.cells,
           (long long)frame.y.cells, size, x.origin, shoal_axis_end(x), frame.y.origin, shoal_axis_end(frame.y),
           is_cut ? "; for more of the outer grids, give --box" : "");
    if (!work->cell_size && frame.x.spacing > finest->x.spacing) {
        shoal_warn(work->self, NULL,
                   "the mosaic's pixels are %.4g m, and those of the grid %s %.4g m; each shows the worst of those "
                   "within it. For all detail, give a smaller --box",
                   size, finest->name, finest->pixel_size);
    }
}

/* Detail comes before extent: the outer grids are given up first, but no innermost nest is. */
shoal_status frame_choose(const job *work, const atlas *maps, shoal_lattice *frame)
{
    double size = 0;
    box edges = surround(maps, 0);
    if (work->cell_size) {
        SHOAL_TRY(measures_cell_size(work->self, work->cell_size, maps->spherical, &size));
    }
    if (work->box) {
        SHOAL_TRY(read_box(work, maps, &edges));
    }
    if (size > fmax(edges.east - edges.west, edges.north - edges.south)) {
        return shoal_refuse(
            work->self, NULL,
            "--cell-size %s is wider than the map, in %s; give a smaller one, with its unit, as in \"50 m\"",
            work->cell_size, maps->spherical ? "degrees" : "metres");
    }
    const sheet *finest = finest_in(maps, work->box ? &edges : NULL);
    const double budget = budget_of(maps);
    int coarsest = 0;
    *frame = lay(finest, edges, size, 1);
    while (!work->box && coarsest < maps->count && !fits(*frame, budget)) {
        edges = surround(maps, ++coarsest);
        *frame = lay(finest, edges, size, 1);
    }
    for (int times = 2; !work->cell_size && !fits(*frame, budget) && times < MOST_SIDE; times++) {
        *frame = lay(finest, edges, 0, times);
    }
    if (!fits(*frame, MOST_PIXELS)) {
        return shoal_refuse(work->self, NULL,
                            "the mosaic would have %lld x %lld pixels, and may have a billion, or a million a side; "
                            "give a smaller --box, or a larger --cell-size",
                            (long long)frame->x.cells, (long long)frame->y.cells);
    }
    tell(work, maps, finest, *frame, coarsest > 0 && maps->count > 1);
    return SHOAL_OK;
}
