/* Lines that stop just short of each other or of the grid's side. */
#include "structures.h"

#include <math.h>

/* Of the root's cell: how far a joint reaches past what it meets. It is more than crossing.c rounds a vertex by. */
static const double OVERSHOOT = 1e-4;

typedef struct {
    shoal_instance *self;
    const shoal_grid *root;
    const line_set *lines;
    line_set joints;
    int64_t closed, open;
    struct {
        const line_origin *origin;
        vertex end;
        double width;
        bool at_side;
    } narrowest; /* of the open gaps */
} mending;

static shoal_status add_joint(mending *job, vertex from, vertex to)
{
    SHOAL_TRY(lines_add(job->self, &job->joints, from));
    SHOAL_TRY(lines_add(job->self, &job->joints, to));
    return lines_end(job->self, &job->joints);
}

/* A joint ends on a vertex, or else forks to both sides of the segment. It has the lower crest of the two. */
static shoal_status join(mending *job, vertex end, foot near)
{
    end.crest = near.at.crest = fmin(end.crest, near.at.crest);
    const double reach = OVERSHOOT * fmax(job->root->x.spacing, job->root->dimensions == 2 ? job->root->y.spacing : 0);
    const double dx = near.segment[1].x - near.segment[0].x;
    const double dy = near.segment[1].y - near.segment[0].y;
    const double share = reach / hypot(dx, dy);
    if (near.along <= share || near.along >= 1 - share) {
        const vertex corner = near.segment[near.along > 0.5];
        const bool meets = corner.x == end.x && corner.y == end.y;
        return meets ? SHOAL_OK : add_joint(job, end, (vertex){corner.x, corner.y, end.crest});
    }
    SHOAL_TRY(add_joint(job, end, (vertex){near.at.x - share * dy, near.at.y + share * dx, end.crest}));
    return add_joint(job, end, (vertex){near.at.x + share * dy, near.at.y - share * dx, end.crest});
}

/* The segments of a line that come within a distance of its end: those that start at `first`, up to before `stop`. */
typedef struct {
    const vertex *first, *stop;
    bool is_crossed;
} tail;

static tail find_tail(const mending *job, const line_origin *origin, int64_t end, double reach)
{
    const vertex *vertices = job->lines->vertices;
    const int64_t inward = end == origin->first ? 1 : -1;
    int64_t far = end + inward;
    while (far > origin->first && far < origin->last &&
           metres_between(job->root, vertices[end], vertices[far]) < reach) {
        far += inward;
    }
    return (tail){vertices + (inward > 0 ? end : far), vertices + (inward > 0 ? far : end), false};
}

/* Whether the ends of one segment lie on different sides of another. */
static bool straddles(const vertex *one, const vertex *other)
{
    const double dx = other[1].x - other[0].x;
    const double dy = other[1].y - other[0].y;
    return (dx * (one[0].y - other->y) - dy * (one[0].x - other->x)) *
               (dx * (one[1].y - other->y) - dy * (one[1].x - other->x)) <
           0;
}

static void try_crossing(void *context, const vertex *segment)
{
    tail *own = context;
    for (const vertex *part = own->first; part < own->stop; part++) {
        own->is_crossed |= straddles(part, segment) && straddles(segment, part);
    }
}

/* The nearest point of the grid's rim. The distance is negative outside the grid. */
static foot find_side(const shoal_grid *root, vertex end)
{
    const metric scale = metric_at(root, end.y);
    foot best = {.distance = INFINITY};
    for (int side = 0; side < SHOAL_SIDES; side++) {
        const shoal_axis along = side < SHOAL_SOUTH ? root->x : root->y;
        const double rim = side % 2 ? shoal_axis_end(along) : along.origin;
        const double offset = side < SHOAL_SOUTH ? (end.x - rim) * scale.x : (end.y - rim) * scale.y;
        const double distance = side % 2 ? -offset : offset;
        if (distance < best.distance) {
            best = (foot){.distance = distance, .at = end};
            *(side < SHOAL_SOUTH ? &best.at.x : &best.at.y) = rim;
        }
    }
    return best;
}

static void note_open(mending *job, const line_origin *origin, vertex end, double width, bool at_side)
{
    if (job->open++ == 0 || width < job->narrowest.width) {
        job->narrowest.origin = origin;
        job->narrowest.end = end;
        job->narrowest.width = width;
        job->narrowest.at_side = at_side;
    }
}

double gaps_snap(const shoal_instance *self, vertex end)
{
    const double cell = cell_size_at(shoal_grid_at(self, 0), end);
    const double given = shoal_value_number(shoal_instance_options(self), "snap");
    return fmax(isnan(given) ? fmin(1, cell / 10) : given, OVERSHOOT * cell);
}

static shoal_status mend_end(mending *job, const line_origin *origin, int64_t index)
{
    const vertex end = job->lines->vertices[index];
    const foot side = find_side(job->root, end);
    if (side.distance <= 0) {
        return SHOAL_OK;
    }
    const double cell = cell_size_at(job->root, end);
    const double snap = gaps_snap(job->self, end);
    const double reach = fmax(cell, snap * (1 + OVERSHOOT));
    tail own = find_tail(job, origin, index, reach);
    const foot near = lines_nearest(job->lines, job->root, end, reach, own.first, own.stop);
    const bool joins = near.segment && near.distance <= snap;
    if (joins) {
        SHOAL_TRY(join(job, end, near));
    }
    if (side.distance <= snap) {
        SHOAL_TRY(add_joint(job, end, side.at));
    }
    if (joins || side.distance <= snap) {
        job->closed += fmin(near.distance, side.distance) > OVERSHOOT * cell;
        return SHOAL_OK;
    }
    if (near.segment) { /* an end that overshoots a line leaves no gap */
        lines_visit(job->lines, box_around(job->root, end, reach), try_crossing, &own);
    }
    if ((near.segment && !own.is_crossed) || side.distance < cell) {
        note_open(job, origin, end, fmin(near.distance, side.distance), side.distance < near.distance);
    }
    return SHOAL_OK;
}

static void tell(const mending *job)
{
    if (job->closed) {
        shoal_summary_add(job->self, "inputs",
                          shoal_instance_format(job->self, "%s: %lld end%s of lines joined to what lay within `snap`",
                                                shoal_instance_name(job->self), (long long)job->closed,
                                                job->closed == 1 ? "" : "s"),
                          (const shoal_fact[]){{"joined_ends", (double)job->closed, NULL}, {0}});
    }
    if (job->open) {
        shoal_warn(
            job->self, job->narrowest.origin->option,
            "%s ends %.3g m short of %s, at (%.10g, %.10g), and water may or may not pass a gap that is narrower "
            "than a cell (%lld such end%s); raise `snap` to close it, and give a true opening as a breach",
            job->narrowest.origin->label, job->narrowest.width, job->narrowest.at_side ? "the grid's side" : "a line",
            job->narrowest.end.x, job->narrowest.end.y, (long long)job->open, job->open == 1 ? "" : "s");
    }
}

static shoal_status mend_all(mending *job, line_set *lines, const origin_list *origins)
{
    for (const line_origin *origin = origins->items; origin < origins->items + origins->count; origin++) {
        SHOAL_TRY(mend_end(job, origin, origin->first));
        SHOAL_TRY(mend_end(job, origin, origin->last));
    }
    tell(job);
    for (int64_t k = 0; k < job->joints.count; k++) {
        SHOAL_TRY(lines_add(job->self, lines, job->joints.vertices[k]));
    }
    return job->joints.count ? lines_index(job->self, lines) : SHOAL_OK;
}

shoal_status gaps_close(shoal_instance *self, line_set *lines, const origin_list *origins)
{
    mending job = {.self = self, .root = shoal_grid_at(self, 0), .lines = lines};
    const shoal_status status = mend_all(&job, lines, origins);
    lines_free(&job.joints);
    return status;
}
