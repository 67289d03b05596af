/* The service "barriers": where lines cross the rows and columns of a lattice's centres.
 *
 * The arithmetic is exact, so no line leaks and any window gives the same bits. Centres lie at multiples of CELL, and
 * vertices are rounded to odd numbers, so that none is on a row or a column. A centre that a line still meets counts as
 * a little east of it, and far less north (simulation of simplicity; Edelsbrunner and Muecke 1990). */
#include "structures.h"

#include <math.h>
#include <string.h>

enum { CELL = 1 << 21 };

static const float LEAST_SHARE = 1e-3F;

__extension__ typedef __int128 wide;

typedef struct {
    const shoal_grid *root;
    int dimensions;
    shoal_axis axes[2];
    int64_t first[2], count[2]; /* the window */
    int64_t shift[2];           /* of the lines, by whole periods of the grid */
    shoal_crest *sides[2];
    bool found;
} crossing;

static int64_t odd_coordinate(shoal_axis axis, double place)
{
    const double halves = ((place - axis.origin) / axis.spacing - 0.5) * CELL / 2;
    return 2 * llround(fmax(fmin(halves, 0x1p58), -0x1p58)) + 1;
}

/* The divisor is positive. */
static int64_t floor_quotient(wide dividend, wide divisor)
{
    return (int64_t)((dividend < 0 ? dividend - divisor + 1 : dividend) / divisor);
}

static void keep_highest(shoal_crest *side, shoal_crest crest)
{
    if (side->share == 0 || crest.level > side->level || (crest.level == side->level && crest.share > side->share)) {
        *side = crest;
    }
}

/* The sides across `axis`, where a segment crosses the lines of centres along that axis. */
static void cross_along(const crossing *job, int axis, const vertex *segment, int64_t ends[2][2], float share)
{
    const int other = 1 - axis;
    const int low = ends[1][other] < ends[0][other];
    const int64_t *from = ends[low];
    const int64_t run = ends[!low][axis] - from[axis];
    const int64_t rise = ends[!low][other] - from[other];
    const int64_t start = floor_quotient(from[other], CELL) + 1;
    const int64_t stop = job->first[other] + job->count[other];
    const int tie = axis == 0 || run < 0; /* a centre on the segment lies beyond it */
    for (int64_t line = start > job->first[other] ? start : job->first[other];
         line < stop && line * CELL < from[other] + rise; line++) {
        const int64_t gone = line * CELL - from[other];
        const wide place = (wide)from[axis] * rise + (wide)gone * run;
        const int64_t beyond = floor_quotient(place - tie, (wide)rise * CELL) + 1 - job->first[axis];
        if (beyond >= 0 && beyond < job->count[axis]) {
            const int64_t across = line - job->first[other];
            const double level = vertex_between(segment[low], segment[!low], (double)gone / (double)rise).crest;
            keep_highest(&job->sides[axis][axis ? beyond * job->count[0] + across : across * job->count[0] + beyond],
                         (shoal_crest){(float)level, share});
        }
    }
}

static void cross_segment(void *context, const vertex *segment)
{
    crossing *job = context;
    for (int axis = 0; axis < 2 && !job->found; axis++) {
        if (job->sides[axis]) {
            memset(job->sides[axis], 0, (size_t)(job->count[0] * job->count[1]) * sizeof(shoal_crest));
        }
    }
    job->found = true;
    int64_t ends[2][2];
    for (int end = 0; end < 2; end++) {
        ends[end][0] = odd_coordinate(job->axes[0], segment[end].x) + job->shift[0];
        ends[end][1] = odd_coordinate(job->axes[1], segment[end].y) + job->shift[1];
    }
    const metric scale = metric_at(job->root, (segment[0].y + segment[1].y) / 2);
    const double extent[] = {fabs(segment[1].x - segment[0].x) * scale.x, fabs(segment[1].y - segment[0].y) * scale.y};
    for (int axis = 0; axis < 2 && axis < job->dimensions && job->sides[axis]; axis++) {
        const double cosine = job->dimensions == 1 ? 1 : extent[1 - axis] / hypot(extent[0], extent[1]);
        cross_along(job, axis, segment, ends, fmaxf((float)cosine, LEAST_SHARE));
    }
}

/* With the lines moved by so many of the root's periods along x and y. */
static void cross_image(crossing *job, const line_set *lines, const int periods[2])
{
    double low[2];
    double high[2];
    for (int axis = 0; axis < 2; axis++) {
        const shoal_axis whole = axis ? job->root->y : job->root->x;
        const double shift = periods[axis] * (double)whole.cells * whole.spacing;
        job->shift[axis] = 2 * llround(shift / job->axes[axis].spacing * CELL / 2);
        low[axis] = shoal_axis_centre(job->axes[axis], job->first[axis] - 1) - job->axes[axis].spacing / 16 - shift;
        high[axis] = low[axis] + ((double)job->count[axis] + 0.125) * job->axes[axis].spacing;
    }
    lines_visit(lines, (box){low[0], high[0], low[1], high[1]}, cross_segment, job);
}

bool crossing_find(const shoal_instance *self, shoal_lattice lattice, shoal_window cells, shoal_crest *west,
                   shoal_crest *south)
{
    const structures *state = shoal_instance_state(self);
    crossing job = {.root = shoal_grid_at(self, 0),
                    .dimensions = lattice.dimensions,
                    .axes = {lattice.x, lattice.y},
                    .first = {cells.i, cells.j},
                    .count = {cells.nx, cells.ny},
                    .sides = {west, south}};
    const int images[] = {job.root->periodic[0], job.root->periodic[1] && lattice.dimensions == 2};
    for (int j = -images[1]; j <= images[1]; j++) {
        for (int i = -images[0]; i <= images[0]; i++) {
            cross_image(&job, &state->lines, (const int[]){i, j});
        }
    }
    return job.found;
}

typedef struct {
    shoal_lattice lattice;
    int64_t eye[2], centre[2];
    bool hidden;
} sight;

/* Whether a point lies to the left of the way between two others, if it is a little east and far less north. */
static bool is_left(const int64_t from[2], const int64_t to[2], const int64_t point[2])
{
    const wide area = (wide)(to[0] - from[0]) * (point[1] - from[1]) - (wide)(to[1] - from[1]) * (point[0] - from[0]);
    return area != 0 ? area > 0 : to[1] != from[1] ? to[1] < from[1] : to[0] > from[0];
}

static void try_hiding(void *context, const vertex *segment)
{
    sight *job = context;
    const int64_t from[] = {odd_coordinate(job->lattice.x, segment[0].x), odd_coordinate(job->lattice.y, segment[0].y)};
    const int64_t to[] = {odd_coordinate(job->lattice.x, segment[1].x), odd_coordinate(job->lattice.y, segment[1].y)};
    job->hidden |= is_left(from, to, job->eye) != is_left(from, to, job->centre) &&
                   is_left(job->eye, job->centre, from) != is_left(job->eye, job->centre, to);
}

bool crossing_hides(const shoal_instance *self, shoal_lattice lattice, double eye_x, double eye_y, int64_t i, int64_t j)
{
    const structures *state = shoal_instance_state(self);
    const double x = shoal_axis_centre(lattice.x, i);
    const double y = shoal_axis_centre(lattice.y, j);
    const box region = {fmin(x, eye_x) - lattice.x.spacing, fmax(x, eye_x) + lattice.x.spacing,
                        fmin(y, eye_y) - lattice.y.spacing, fmax(y, eye_y) + lattice.y.spacing};
    sight job = {
        lattice, {odd_coordinate(lattice.x, eye_x), odd_coordinate(lattice.y, eye_y)}, {i * CELL, j * CELL}, false};
    lines_visit(&state->lines, region, try_hiding, &job);
    return job.hidden;
}

SHOAL_EXPORT const shoal_barriers_service structures_barriers = {sizeof structures_barriers, crossing_find,
                                                                 crossing_hides};
