/* Spreads a breach over the pairs of cells across its stretch of levee. The stretch is cut into pieces much shorter
 * than a cell, whose lengths add up to its width, and each piece joins the nearest cells on its two sides. */
#include "structures.h"

#include <math.h>
#include <string.h>

static const double PIECE = 1. / 8; /* of a cell */
static const double ASIDE = 1e-3;   /* of a cell: how far from the line its sides are looked at */
static const double FLANK = 10;     /* the widest flank of a levee in the relief, over its height */
static const double TOE = 0.1;      /* of its height: ground no higher than this is its toe */

typedef struct {
    shoal_instance *self;
    const shoal_grid *root;
    const structures *state;
    link_set *links;
    const link_state *link;
    const link_origin *origin;
    double ground; /* the highest under any pair */
    double crest;  /* the lowest */
} cutting;

/* A way along the lines: from `at` to the vertex `next`, and on by steps of `pace` vertices. */
typedef struct {
    vertex at;
    const vertex *next;
    int pace;
} course;

typedef struct {
    const cutting *job;
    course arrived, best;
    double distance;
} junction;

/* Whether a line starts at this vertex, going by this step. */
static bool is_end(const line_set *lines, const vertex *end, int pace)
{
    return end - pace < lines->vertices || isnan(end[-pace].x);
}

static void try_ends(void *context, const vertex *segment)
{
    junction *search = context;
    const structures *state = search->job->state;
    for (int pace = 1; pace >= -1 && segment < state->lines.vertices + state->first_joint; pace -= 2) {
        const vertex *end = pace > 0 ? segment : segment + 1;
        const double distance = metres_between(search->job->root, search->arrived.at, *end);
        if (end != search->arrived.next && is_end(&state->lines, end, pace) && distance < search->distance) {
            search->best = (course){*end, end + pace, pace};
            search->distance = distance;
        }
    }
}

/* Passes a vertex. At the end of a line, it goes on along one that starts there. */
static bool turn(const cutting *job, course *way)
{
    if (!is_end(&job->state->lines, way->next, -way->pace)) {
        way->next += way->pace;
        return true;
    }
    junction search = {job, *way, .distance = gaps_snap(job->self, way->at)};
    lines_visit(&job->state->lines, box_around(job->root, way->at, search.distance), try_ends, &search);
    *way = search.best.next ? search.best : *way;
    return search.best.next;
}

/* The nearest cell on one side. If its bed is above the bottom, the relief holds the levee too. It is then a cell down
 * the flank that is deep enough not to throttle the flow, or the one at the toe. */
static shoal_status find_side(cutting *job, vertex middle, int side, cell_pair *piece)
{
    cell_place *cell = &piece->cells[side];
    const metric scale = metric_at(job->root, middle.y);
    const double size = cell_size_at(job->root, middle);
    const double outward = side ? size : -size;
    const double pace[] = {outward * piece->normal[0] / scale.x, outward * piece->normal[1] / scale.y};
    const vertex eye = {middle.x + ASIDE * pace[0], middle.y + ASIDE * pace[1], 0};
    SHOAL_TRY(cell_seen_from(job->self, eye, eye, cell));
    if (cell->grid < 0 || middle.crest >= SHOAL_WALL_CREST) {
        return SHOAL_OK;
    }
    double bed = cell_bed(job->self, *cell);
    const double depth = middle.crest - job->link->sill;
    const double enough = job->link->sill - (bed > job->link->sill ? depth / 2 : 0);
    for (int k = 1; bed > enough && k < 2 + FLANK * depth / size; k++) {
        const vertex target = {eye.x + (k + 0.5) * pace[0], eye.y + (k + 0.5) * pace[1], 0};
        cell_place further = {.grid = -1};
        if (is_within(job->root, target)) {
            SHOAL_TRY(cell_seen_from(job->self, eye, target, &further));
        }
        if (further.grid < 0) {
            break;
        }
        const double lower = cell_bed(job->self, further);
        if ((lower <= job->link->sill && bed > job->link->sill) || bed - lower > TOE * (middle.crest - lower)) {
            *cell = further;
            bed = lower;
        }
    }
    return SHOAL_OK;
}

/* Joins a piece to the pair before it, if that has the same cells. */
static shoal_status add_piece(const cutting *job, cell_pair piece)
{
    link_set *links = job->links;
    cell_pair *last = links->pair_count > job->link->first_pair ? &links->pairs[links->pair_count - 1] : NULL;
    if (!last || memcmp(last->cells, piece.cells, sizeof piece.cells) != 0 ||
        (last->to != piece.from && last->from != piece.to)) {
        return links_add_pair(job->self, links, piece);
    }
    last->from = fmin(last->from, piece.from);
    last->to = fmax(last->to, piece.to);
    last->crest += (piece.crest - last->crest) * (piece.to - piece.from) / (last->to - last->from);
    return SHOAL_OK;
}

/* `sense` is 1 along the direction of the breach's line, and -1 against it. The first cell is on its left. */
static shoal_status cut_piece(cutting *job, vertex start, vertex end, const double gone[2], int sense)
{
    const vertex middle = vertex_between(start, end, 0.5);
    const metric scale = metric_at(job->root, middle.y);
    const double length = sense * metres_between(job->root, start, end);
    const double right[] = {(end.y - start.y) * scale.y / length, (start.x - end.x) * scale.x / length};
    cell_pair piece = {.from = fmin(sense * gone[0], sense * gone[1]),
                       .to = fmax(sense * gone[0], sense * gone[1]),
                       .crest = middle.crest,
                       .normal = {right[0], right[1]}};
    if (!is_within(job->root, vertex_between(start, end, 1 - ASIDE))) {
        return shoal_refuse(job->self, job->origin->option, "%s reaches beyond the grid; move it, or narrow it",
                            job->origin->label);
    }
    SHOAL_TRY(find_side(job, middle, 0, &piece));
    SHOAL_TRY(find_side(job, middle, 1, &piece));
    if (piece.cells[0].grid < 0 || piece.cells[1].grid < 0) {
        return shoal_refuse(
            job->self, job->origin->option,
            "%s has no cell on one side at (%.10g, %.10g), where another line or the grid's side is too "
            "near; move it, or use smaller cells",
            job->origin->label, middle.x, middle.y);
    }
    job->ground = fmax(job->ground, fmax(cell_bed(job->self, piece.cells[0]), cell_bed(job->self, piece.cells[1])));
    if (job->ground >= SHOAL_WALL_CREST) {
        return shoal_refuse(job->self, job->origin->option,
                            "%s has inactive cells beside it at (%.10g, %.10g); move it, or widen the mask",
                            job->origin->label, middle.x, middle.y);
    }
    job->crest = fmin(job->crest, middle.crest);
    const bool is_void = memcmp(&piece.cells[0], &piece.cells[1], sizeof piece.cells[0]) == 0;
    return is_void ? SHOAL_OK : add_piece(job, piece);
}

static shoal_status cut_half(cutting *job, course way, int sense)
{
    const double half = job->link->width / 2;
    int64_t idle_turns = 0;
    for (double gone = 0; half - gone > 1e-9 * half;) {
        const double cell = cell_size_at(job->root, way.at);
        const double left = metres_between(job->root, way.at, *way.next);
        const double length = fmin(fmin(PIECE * cell, half - gone), left);
        if (left > 1e-6 * fmin(cell, half)) {
            const vertex end = vertex_between(way.at, *way.next, length / left);
            SHOAL_TRY(cut_piece(job, way.at, end, (const double[]){gone, gone + length}, sense));
            way.at = end;
            gone += length;
            idle_turns = 0;
        } else if (idle_turns++ > job->state->lines.count || !turn(job, &way)) {
            return half - gone < 1e-5 * half
                       ? SHOAL_OK
                       : shoal_refuse(
                             job->self, job->origin->option,
                             "%s is %g m wide, but its levee ends %.4g m from its middle; move it, or narrow it",
                             job->origin->label, job->link->width, gone);
        }
    }
    return SHOAL_OK;
}

shoal_status breach_place(shoal_instance *self, link_set *links, const link_state *one, const link_origin *origin)
{
    const structures *state = shoal_instance_state(self);
    cutting job = {self, shoal_grid_at(self, 0), state, links, one, origin, -INFINITY, INFINITY};
    const double reach = fmax(2 * cell_size_at(job.root, origin->places[0]), one->width);
    const vertex *vertices = state->lines.vertices;
    const foot middle = lines_nearest(&state->lines, job.root, origin->places[0], reach, vertices + state->first_joint,
                                      vertices + state->lines.count);
    if (!middle.segment) {
        return shoal_refuse(self, origin->option, "%s has no levee within %.4g m; put it on a line, or draw the levee",
                            origin->label, reach);
    }
    SHOAL_TRY(cut_half(&job, (course){middle.at, middle.segment, -1}, -1));
    SHOAL_TRY(cut_half(&job, (course){middle.at, middle.segment + 1, 1}, 1));
    if (links->pair_count == one->first_pair) {
        return shoal_refuse(self, origin->option, "%s is in a levee that parts no cells there; use smaller cells",
                            origin->label);
    }
    if (one->sill >= middle.at.crest) {
        return shoal_refuse(self, origin->option, "%s has its bottom at %g m, and the crest there is %g m; lower it",
                            origin->label, one->sill, middle.at.crest);
    }
    if (job.ground - one->sill > TOE * fmin(job.crest - one->sill, FLANK)) {
        shoal_warn(
            self, origin->option,
            "%s has its bottom at %g m, but the ground beside it rises to %.6g m, and water must pass over that; "
            "raise the bottom, or check the relief",
            origin->label, one->sill, job.ground);
    }
    return SHOAL_OK;
}
