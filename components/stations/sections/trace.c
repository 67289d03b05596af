/* From a line to edges. The line becomes a staircase from corner to corner of the cells, always to the corner nearest
 * to it, and so passes between the cells whose centres it parts. No water slips through, whatever its angle.
 *
 * Each grid gets the whole staircase, for the times at which its nests are not computed. A nest's own is joined to its
 * parent's along the rim. */
#include "sections.h"

#include <shoal/kit/array.h>
#include <shoal/kit/crs.h>
#include <shoal/ranks.h>

enum { MOST_ON_SIDES = 2 }; /* edges: one where each end of an oblique line leaves the grid */

typedef struct {
    double at[2];
} point;

typedef struct {
    point from, to;
    bool starts, stops; /* its ends are the line's own, and nothing joins them */
} stretch;

typedef struct {
    term_list *terms;
    int section;
    int64_t on_sides; /* edges that are left out */
    bool is_full, lacks_memory;
} tracer;

static shoal_axis axis_of(const shoal_grid *grid, int axis)
{
    return axis ? grid->y : grid->x;
}

static int64_t ratio_along(const shoal_grid *nest, int axis)
{
    return axis < nest->dimensions ? nest->ratio : 1;
}

static void add_term(tracer *job, const shoal_grid *grid, shoal_meter place, int weight, const shoal_grid *cover)
{
    int32_t *across = place.axis ? &place.j : &place.i;
    const int64_t cells = axis_of(grid, place.axis).cells;
    if (!grid->parent && !grid->periodic[place.axis] && *across % cells == 0) {
        job->on_sides++;
        return;
    }
    *across = grid->periodic[place.axis] ? (int32_t)(*across % cells) : *across;
    job->is_full |= job->terms->count >= MOST_TERMS;
    term *items = job->is_full ? NULL : shoal_array_grow(job->terms->items, job->terms->count, sizeof *items);
    job->lacks_memory |= !items && !job->is_full;
    if (items) {
        job->terms->items = items;
        items[job->terms->count++] =
            (term){grid->index, job->section, place, cover ? cover->index : 0, .weight = weight};
    }
}

/* The nest on whose rim, or in which, an edge lies; or NULL. */
static const shoal_grid *nest_over(const shoal_grid *grid, shoal_meter place)
{
    const shoal_grid *after = shoal_grid_nest_at(grid, place.i, place.j);
    return after ? after : shoal_grid_nest_at(grid, place.i - !place.axis, place.j - place.axis);
}

/* `cover` is a nest that gets a staircase of its own, or NULL. Any other nest takes the edge as it is. */
static void add_edge(tracer *job, const shoal_grid *grid, shoal_meter place, int weight, const shoal_grid *cover)
{
    if (place.axis >= grid->dimensions) {
        return;
    }
    const shoal_grid *nest = cover ? NULL : nest_over(grid, place);
    add_term(job, grid, place, weight, cover ? cover : nest);
    for (int64_t k = 0; nest && k < ratio_along(nest, !place.axis); k++) {
        const int64_t i = (place.i - nest->within.i) * ratio_along(nest, 0) + (place.axis ? k : 0);
        const int64_t j = (place.j - nest->within.j) * ratio_along(nest, 1) + (place.axis ? 0 : k);
        add_edge(job, nest, (shoal_meter){place.axis, (int32_t)j, (int32_t)i}, weight, NULL);
    }
}

/* In cells from the grid's south-west corner. */
static point in_cells(const shoal_grid *grid, point place)
{
    for (int axis = 0; axis < 2; axis++) {
        const shoal_axis along = axis_of(grid, axis);
        place.at[axis] = fmin(fmax((place.at[axis] - along.origin) / along.spacing, 0), (double)along.cells);
    }
    return place;
}

/* Between places in cells. The way back has the same edges. */
static void walk(tracer *job, const shoal_grid *grid, point from, point to, const shoal_grid *cover)
{
    const bool is_back = to.at[0] != from.at[0] ? to.at[0] < from.at[0] : to.at[1] < from.at[1];
    const point a = is_back ? to : from;
    const point b = is_back ? from : to;
    int32_t corner[] = {(int32_t)round(a.at[0]), (int32_t)round(a.at[1])};
    const int32_t last[] = {(int32_t)round(b.at[0]), (int32_t)round(b.at[1])};
    const int north = last[1] > corner[1] ? 1 : -1;
    while (!job->is_full && (corner[0] != last[0] || corner[1] != last[1])) {
        const bool east_first = (corner[0] + 0.5 - a.at[0]) * fabs(b.at[1] - a.at[1]) <=
                                fabs(corner[1] + 0.5 * north - a.at[1]) * (b.at[0] - a.at[0]);
        if (corner[1] == last[1] || (corner[0] != last[0] && east_first)) {
            add_edge(job, grid, (shoal_meter){1, corner[1], corner[0]}, is_back ? -1 : 1, cover);
            corner[0]++;
        } else {
            add_edge(job, grid, (shoal_meter){0, corner[1] - (north < 0), corner[0]}, is_back ? north : -north, cover);
            corner[1] += north;
        }
    }
}

static point point_along(stretch whole, double share)
{
    point place = whole.to;
    for (int axis = 0; share < 1 && axis < 2; axis++) {
        place.at[axis] = whole.from.at[axis] + share * (whole.to.at[axis] - whole.from.at[axis]);
    }
    return place;
}

/* Finds the part of a stretch that lies in a grid, if there is one. A periodic side belongs to the west or south. */
static bool clip(stretch whole, const shoal_grid *grid, stretch *inside)
{
    double enter = 0;
    double leave = 1;
    for (int axis = 0; axis < 2; axis++) {
        const double low = axis_of(grid, axis).origin - whole.from.at[axis];
        const double high = shoal_axis_end(axis_of(grid, axis)) - whole.from.at[axis];
        const double run = whole.to.at[axis] - whole.from.at[axis];
        if (run != 0) {
            enter = fmax(enter, fmin(low / run, high / run));
            leave = fmin(leave, fmax(low / run, high / run));
        } else if (low > 0 || high < 0 || (high == 0 && grid->periodic[axis])) {
            return false;
        }
    }
    if (enter < leave) {
        *inside = (stretch){point_along(whole, enter), point_along(whole, leave), whole.starts && enter == 0,
                            whole.stops && leave == 1};
    }
    return enter < leave;
}

/* The parent's corner that is nearest to a place, in the nest's cells. */
static point parents_corner(const shoal_grid *nest, point place)
{
    const point coarse = in_cells(nest->parent, place);
    return (point){{(round(coarse.at[0]) - (double)nest->within.i) * (double)ratio_along(nest, 0),
                    (round(coarse.at[1]) - (double)nest->within.j) * (double)ratio_along(nest, 1)}};
}

/* The stretch lies in the grid, and outside its nests before the `first`. Where two stretches meet within a nest, their
 * joins cancel. */
static void trace(tracer *job, const shoal_grid *grid, int first, stretch whole)
{
    if (whole.from.at[0] == whole.to.at[0] && whole.from.at[1] == whole.to.at[1]) {
        return;
    }
    stretch inside = whole;
    while (first < grid->nest_count && !clip(whole, grid->nests[first], &inside)) {
        first++;
    }
    if (first == grid->nest_count) {
        walk(job, grid, in_cells(grid, whole.from), in_cells(grid, whole.to), NULL);
        return;
    }
    const shoal_grid *nest = grid->nests[first];
    trace(job, grid, first + 1, (stretch){whole.from, inside.from, whole.starts, false});
    trace(job, grid, first + 1, (stretch){inside.to, whole.to, false, whole.stops});
    walk(job, grid, in_cells(grid, inside.from), in_cells(grid, inside.to), nest);
    trace(job, nest, 0, inside);
    if (!inside.starts) {
        walk(job, nest, parents_corner(nest, inside.from), in_cells(nest, inside.from), NULL);
    }
    if (!inside.stops) {
        walk(job, nest, in_cells(nest, inside.to), parents_corner(nest, inside.to), NULL);
    }
}

/* On the sphere it goes the shorter way round, and may meet the grid at either end. */
static void trace_segment(tracer *job, const shoal_grid *root, stretch segment)
{
    const int turns = root->spherical;
    const double shift = shoal_longitude_shift(root, segment.from.at[0]);
    const double apart = segment.to.at[0] - segment.from.at[0];
    const double jump = root->spherical && fabs(apart) > 180 ? 360 * round(apart / 360) : 0;
    for (int turn = -turns; turn <= turns; turn++) {
        stretch moved = segment;
        stretch inside;
        moved.from.at[0] -= shift + 360 * turn;
        moved.to.at[0] -= shift + 360 * turn + jump;
        if (clip(moved, root, &inside)) {
            trace(job, root, 0, inside);
        }
    }
}

static bool is_same(const section *line, int64_t one, int64_t other)
{
    return line->x[one] == line->x[other] && line->y[one] == line->y[other];
}

static void trace_path(tracer *job, const shoal_grid *root, const section *line, int64_t first, int64_t last)
{
    const bool has_ends = !is_same(line, first, last);
    for (int64_t k = first; k < last; k++) {
        trace_segment(job, root,
                      (stretch){{{line->x[k], line->y[k]}},
                                {{line->x[k + 1], line->y[k + 1]}},
                                has_ends && is_same(line, k, first),
                                has_ends && is_same(line, k + 1, last)});
    }
}

static shoal_status refuse_empty(shoal_instance *self, const section *line, bool is_on_side)
{
    const shoal_grid *root = shoal_grid_at(self, 0);
    if (is_on_side) {
        return shoal_refuse(
            self, line->option,
            "the section \"%s\" lies along a side of the grid, between no two cells; move it a cell inward",
            line->name);
    }
    return shoal_refuse(self, line->option,
                        "the section \"%s\", from x = %.8g, y = %.8g, passes between no two cells of the grid, which "
                        "spans x = %.8g to %.8g, y = %.8g to %.8g; move it, or make it longer than a cell",
                        line->name, line->x[0], root->dimensions == 2 ? line->y[0] : 0, root->x.origin,
                        shoal_axis_end(root->x), root->y.origin, shoal_axis_end(root->y));
}

shoal_status trace_section(shoal_instance *self, const section *line, int index, term_list *terms)
{
    tracer job = {terms, .section = index};
    const size_t before = terms->count;
    for (int64_t first = 0, stop = 0; stop < line->count; stop++) {
        if (isnan(line->x[stop]) && stop > first) {
            trace_path(&job, shoal_grid_at(self, 0), line, first, stop - 1);
        }
        first = isnan(line->x[stop]) ? stop + 1 : first;
    }
    if (job.lacks_memory) {
        return shoal_fail(self, "out of memory");
    }
    if (job.is_full) {
        return shoal_refuse(self, line->option,
                            "the sections pass over %d edges of cells, which is the limit; keep fewer, or shorter ones",
                            MOST_TERMS);
    }
    if (terms->count == before) {
        return refuse_empty(self, line, job.on_sides > 0);
    }
    if (job.on_sides > MOST_ON_SIDES && shoal_ranks_own(self) == 0) {
        shoal_warn(self, line->option,
                   "the section \"%s\" runs along a side of the grid for %lld cells, and what passes the side is not "
                   "counted; unless that is a wall, move the line a cell inward",
                   line->name, (long long)job.on_sides);
    }
    return SHOAL_OK;
}
