/* Chooses the sides that each stretch opens, and puts them in order along the edge. */
#include "mask.h"
#include "shapes.h"

#include <shoal/kit/crs.h>
#include <stdlib.h>

static bool says_where(const shoal_value *options)
{
    return shoal_value_member(options, "x") || shoal_value_member(options, "y") || shoal_value_member(options, "along");
}

double choice_class(const shoal_instance *self, const stretch *one)
{
    const bool is_implied = shoal_value_member(shoal_instance_options(self), "raster") && !says_where(one->options) &&
                            !shoal_value_member(one->options, "value") && one->kind != DISCHARGE;
    return !is_implied ? shoal_value_number(one->options, "value") : one->kind == LEVEL ? CLASS_LEVEL : CLASS_OUTFLOW;
}

static bool is_in_box(const shoal_grid *grid, const shoal_value *options, const double place[2])
{
    bool inside = true;
    for (int axis = 0; axis < 2; axis++) {
        const shoal_value *edges = shoal_value_member(options, axis ? "y" : "x");
        const double slack = 1e-6 * (axis ? grid->y : grid->x).spacing;
        const double low = shoal_value_number(shoal_value_item(edges, 0), NULL) - slack;
        const double high = shoal_value_number(shoal_value_item(edges, 1), NULL) + slack;
        const double turned = place[axis] - (!axis && grid->spherical ? 360 * floor((place[0] - low) / 360) : 0);
        inside &= !edges || (turned >= low && turned <= high);
    }
    return inside;
}

/* A cell belongs to one stretch. Its borders stand together. */
static bool is_cell_taken(const outline *edge, int64_t at, int index)
{
    const border *one = &edge->items[at];
    bool taken = false;
    for (int64_t k = at > SHOAL_SIDES ? at - SHOAL_SIDES : 0; k < edge->count && k < at + SHOAL_SIDES; k++) {
        const border *other = &edge->items[k];
        taken |= other->i == one->i && other->j == one->j && other->stretch != CLOSED && other->stretch != index;
    }
    return taken;
}

static shoal_status claim(shoal_instance *self, mask *state, int index)
{
    const shoal_grid *grid = state->active.grid;
    const shoal_value *options = state->stretches[index].options;
    const double class = choice_class(self, &state->stretches[index]);
    const bool takes_sides = says_where(options) || !isnan(class);
    const double reach = shoal_value_number(options, "reach");
    const shape_list *shapes = NULL;
    SHOAL_TRY(shapes_read(self, shoal_value_member(options, "along"), false, &shapes));
    for (int64_t k = 0; k < state->edge.count; k++) {
        border *one = &state->edge.items[k];
        const double width = fmaxf(1 / grid->per_width[one->j], grid->dimensions == 2 ? 1 / grid->per_height : 0);
        double middle[2];
        middle_of_side(grid, one->i, one->j, one->side, middle);
        if ((takes_sides || !one->is_on_side) && (isnan(class) || class == one->class) &&
            !is_cell_taken(&state->edge, k, index) && is_in_box(grid, options, middle) &&
            (!shapes || shapes_reach(shapes, grid, middle, isnan(reach) ? width : reach))) {
            one->stretch = index;
            state->face_count++;
        }
    }
    return SHOAL_OK;
}

/* Where a stretch begins on a loop: after its longest gap. */
static int64_t find_beginning(const outline *edge, int64_t start, int index)
{
    int64_t best = start;
    int64_t longest = 0;
    int64_t gap = 0;
    int64_t at = start;
    do {
        at = edge->items[at].next;
        if (edge->items[at].stretch == index && gap > longest) {
            longest = gap;
            best = at;
        }
        gap = edge->items[at].stretch == index ? 0 : gap + 1;
    } while (at != start);
    return best;
}

static double distance_between(const shoal_grid *grid, const border *one, const border *other)
{
    double middles[2][2];
    double metres[2];
    middle_of_side(grid, one->i, one->j, one->side, middles[0]);
    middle_of_side(grid, other->i, other->j, other->side, middles[1]);
    offset_between(grid, middles[0], middles[1], metres);
    const double longest = fmax(length_of_side(grid, one->j, one->side), length_of_side(grid, other->j, other->side));
    return fmin(hypot(metres[0], metres[1]), longest); /* across a periodic side */
}

/* The faces that have been listed. */
typedef struct {
    root_face *faces;
    milestone *along;
    bool *is_listed; /* by border */
    int64_t count;
} listing;

static void list_loop(const mask *state, int64_t start, listing *list)
{
    const shoal_grid *grid = state->active.grid;
    const int index = state->edge.items[start].stretch;
    const int64_t first = list->count;
    bool has_gap = false;
    bool follows_gap = true;
    double arc = 0;
    int64_t at = start;
    do {
        const border *one = &state->edge.items[at];
        const border *next = &state->edge.items[one->next];
        if (one->stretch == index) {
            list->is_listed[at] = true;
            list->along[list->count] = (milestone){start, arc, length_of_side(grid, one->j, one->side), INFINITY};
            list->faces[list->count++] = (root_face){
                (double)one->i,         (double)one->j, one->side, index, one->turns_in && next->stretch == index,
                .is_first = follows_gap};
        }
        follows_gap = one->stretch != index;
        has_gap |= follows_gap;
        arc += distance_between(grid, one, next);
        at = one->next;
    } while (at != start);
    for (int64_t k = first; k < list->count && !has_gap && arc > 0; k++) {
        list->along[k].period = arc;
    }
}

/* A piece that is fairly straight faces one way, so its steps and the walls at its ends add nothing to its width. */
static void orient_piece(root_face *faces, const milestone *along, int64_t count)
{
    double normal[2] = {0};
    double length = 0;
    for (int64_t k = 0; k < count; k++) {
        normal[(int)faces[k].side / 2] += step_out((int)faces[k].side, (int)faces[k].side / 2) * along[k].length;
        length += along[k].length;
    }
    const double width = hypot(normal[0], normal[1]);
    for (int64_t k = 0; k < count; k++) {
        const int side = (int)faces[k].side;
        faces[k].facing = width > length / 4 ? fmax(step_out(side, side / 2) * normal[side / 2] / width, 0) : 1;
    }
}

/* Over a few faces each way, less the walls that a piece may have taken at its ends. */
static void smooth_normals(root_face *faces, const milestone *along, int64_t count)
{
    const int64_t reach = 3;
    for (int64_t k = 0; k < count; k++) {
        double *inward = faces[k].inward;
        for (int64_t n = k > reach ? k - reach : 0; n <= k + reach && n < count; n++) {
            const int side = (int)faces[n].side;
            const bool is_wall = (n == 0 || n + 1 == count) && faces[n].facing < 0.1;
            inward[side / 2] -= is_wall ? 0 : step_out(side, side / 2) * along[n].length;
        }
        const double length = hypot(inward[0], inward[1]);
        for (int axis = 0; axis < 2; axis++) {
            inward[axis] = length > 0 ? inward[axis] / length : -step_out((int)faces[k].side, axis);
        }
    }
}

static shoal_status list_stretch(shoal_instance *self, const mask *state, int index, listing *list)
{
    const int64_t first = list->count;
    for (int64_t k = 0; k < state->edge.count; k++) {
        if (state->edge.items[k].stretch == index && !list->is_listed[k]) {
            list_loop(state, find_beginning(&state->edge, k, index), list);
        }
    }
    for (int64_t start = first, stop = first + 1; start < list->count; stop++) {
        if (stop == list->count || list->faces[stop].is_first != 0) {
            orient_piece(list->faces + start, list->along + start, stop - start);
            smooth_normals(list->faces + start, list->along + start, stop - start);
            start = stop;
        }
    }
    return state->stretches[index].has_points && list->count > first
               ? points_weigh(self, &state->stretches[index], list->along + first, list->faces + first,
                              list->count - first)
               : SHOAL_OK;
}

shoal_status choice_make(shoal_instance *self, mask *state)
{
    for (int k = 0; k < state->stretch_count; k++) {
        SHOAL_TRY(claim(self, state, k));
    }
    state->faces = calloc((size_t)state->face_count + 1, sizeof *state->faces);
    listing list = {state->faces, calloc((size_t)state->face_count + 1, sizeof *list.along),
                    calloc((size_t)state->edge.count + 1, sizeof(bool)), 0};
    const bool has_room = list.faces && list.along && list.is_listed;
    shoal_status status = has_room ? SHOAL_OK : shoal_fail(self, "out of memory");
    for (int k = 0; has_room && k < state->stretch_count && status == SHOAL_OK; k++) {
        status = list_stretch(self, state, k, &list);
    }
    free(list.along);
    free(list.is_listed);
    return status;
}
