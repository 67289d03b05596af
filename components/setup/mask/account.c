/* What set-up has made of the mask: refusals, warnings, and its entries among the run's inputs. */
#include "mask.h"

#include <math.h>
#include <shoal/held_sides.h>
#include <shoal/nesting.h>

static const char *const SIDE_NAMES[SHOAL_SIDES] = {"west", "east", "south", "north"};

/* The cells that some borders span, and their count. */
typedef struct {
    shoal_window cells;
    int64_t count;
} extent;

static void extend(extent *all, int64_t i, int64_t j)
{
    const shoal_window cell = {i, j, 1, 1};
    all->cells = all->count++ ? shoal_window_span(all->cells, cell) : cell;
}

static const char *describe(shoal_instance *self, shoal_window cells)
{
    const shoal_grid *grid = shoal_grid_at(self, 0);
    const shoal_axis x = {cells.nx, grid->x.origin + (double)cells.i * grid->x.spacing, grid->x.spacing};
    const shoal_axis y = {cells.ny, grid->y.origin + (double)cells.j * grid->y.spacing, grid->y.spacing};
    return shoal_describe_extent(self, x, y);
}

/* Of the borders that a stretch has, or with CLOSED the walls; and of one class unless that is NaN. */
static extent find_extent(const mask *state, int index, double class)
{
    extent found = {0};
    for (int64_t k = 0; k < state->edge.count; k++) {
        const border *one = &state->edge.items[k];
        if (one->stretch == index && (isnan(class) || one->class == class)) {
            extend(&found, one->i, one->j);
        }
    }
    return found;
}

static shoal_status refuse_unopened(shoal_instance *self, const mask *state, int index)
{
    const stretch *one = &state->stretches[index];
    const char *type = shoal_value_text(one->options, "type");
    const double class = choice_class(self, one);
    const extent rest = find_extent(state, CLOSED, NAN);
    if (!isnan(class) && !find_extent(state, CLOSED, class).count) {
        return shoal_refuse(
            self, one->options,
            "the mask has no open edge for this %s, since no %scell along its edge has the value %g; mark "
            "them so in the raster, or say where with `value`, `x` and `y`, or `along`",
            type, index ? "other " : "", class);
    }
    if (!rest.count) {
        return shoal_refuse(self, one->options, "the mask has no open edge for this %s, since %s; %s", type,
                            index ? "those before it take all" : "it has no edge at all",
                            index ? "list it first, or narrow the others" : "make some cells inactive");
    }
    return shoal_refuse(
        self, one->options,
        "the mask has no open edge for this %s, since none of its edge lies there. That spans %s; choose "
        "a part with `x` and `y`, or `along` and a greater `reach`",
        type, describe(self, rest.cells));
}

static shoal_status check_points(shoal_instance *self, const mask *state, int index)
{
    const shoal_grid *grid = state->active.grid;
    const stretch *one = &state->stretches[index];
    const double size =
        hypot((double)grid->x.cells / grid->per_width[grid->y.cells / 2], (double)grid->y.cells / grid->per_height);
    for (const source *point = one->sources; one->has_points && point < one->sources + one->source_count; point++) {
        double least = INFINITY;
        for (const root_face *at = state->faces; at < state->faces + state->face_count; at++) {
            least = at->stretch == index ? fmin(least, point_distance(grid, point, at)) : least;
        }
        if (!(least <= size)) {
            return shoal_refuse(
                self, one->options,
                "its point at x = %.8g, y = %.8g is further from the stretch than the grid is wide. That "
                "spans %s; give the points in the grid's coordinates",
                point->place[0], point->place[1], describe(self, find_extent(state, index, NAN).cells));
        }
    }
    return SHOAL_OK;
}

/* The water that is poured on a side of the grid must not leave through it. */
static shoal_status check_sides(shoal_instance *self, const mask *state, int index)
{
    const shoal_service sides = shoal_service_find(self, "boundary_levels");
    for (int64_t k = 0; sides.table && k < state->edge.count; k++) {
        const border *one = &state->edge.items[k];
        if (one->stretch == index && one->is_on_side &&
            !((const shoal_held_sides_service *)sides.table)->is_wall(sides.provider, (shoal_side)one->side)) {
            return shoal_refuse(
                self, state->stretches[index].options,
                "this lies on the grid's %s side, which has its own condition; set boundary.%s = \"wall\"",
                SIDE_NAMES[one->side], SIDE_NAMES[one->side]);
        }
    }
    return SHOAL_OK;
}

static int64_t count_sides(const mask *state, const shoal_grid *grid, int index)
{
    const grid_faces *all = &state->grids[grid->index];
    int64_t count = 0;
    for (int64_t k = 0; k < all->openings[index].count; k++) {
        count += all->faces[all->openings[index].first + k].side != NO_SIDE;
    }
    return count;
}

/* Each grid that has a discharge pours all of it. */
static shoal_status check_nests(shoal_instance *self, const mask *state, int index)
{
    for (int g = 1; g < shoal_grid_count(self); g++) {
        const shoal_grid *nest = shoal_grid_at(self, g);
        const int64_t count = count_sides(state, nest, index);
        if (count && count != count_sides(state, nest->parent, index) * (nest->dimensions == 2 ? nest->ratio : 1)) {
            return shoal_refuse(
                self, state->stretches[index].options,
                "this discharge crosses the rim of the nest %s; move the rim, or split the discharge there",
                nest->name);
        }
    }
    return SHOAL_OK;
}

/* How the root's water at a stretch starts. */
static void judge_water(shoal_instance *self, const mask *state, int index)
{
    const stretch *one = &state->stretches[index];
    const opening *part = &state->grids->openings[index];
    int64_t wet = 0;
    int64_t near = 0;
    int64_t reached = 0;
    double level = NAN;
    stretch_move_to(one, state->water->sea_level, 0);
    for (int64_t k = part->first; k < part->first + part->count && one->kind != DISCHARGE; k++) {
        const face *at = &state->grids->faces[k];
        const water_column *found = &state->grids->soundings[k].own;
        level = one->kind == LEVEL ? face_level(one, at) : state->water->sea_level;
        wet += found->depth > state->water->dry_depth;
        near += found->depth > state->water->dry_depth && fabs(found->level - level) <= 0.1 * found->depth;
        reached += one->kind == LEVEL && one->sources[(int)at->whole->from].highest > found->bed;
    }
    if (one->kind == OUTFLOW && near) {
        shoal_warn(self, one->options, "this outflow lies in the sea, and will drain it; hold a level there instead");
    } else if (one->kind == LEVEL && wet && !near) {
        shoal_warn(
            self, one->options,
            "this starts by holding %g m, far from the water there, so that will drain or fill at once; its levels "
            "are in the bed's datum, so set `offset`, `ramp` or water.sea_level",
            level);
    } else if (one->kind == LEVEL && !reached && !wet) {
        shoal_warn(
            self, one->options,
            "this level never rises above the ground there, so it brings no water; check its datum, and where it lies");
    }
}

static shoal_status account_for_stretch(shoal_instance *self, const mask *state, int index)
{
    const stretch *one = &state->stretches[index];
    const extent found = find_extent(state, index, NAN);
    if (!found.count) {
        return refuse_unopened(self, state, index);
    }
    SHOAL_TRY(check_points(self, state, index));
    SHOAL_TRY(check_sides(self, state, index));
    SHOAL_TRY(one->kind == DISCHARGE ? check_nests(self, state, index) : SHOAL_OK);
    judge_water(self, state, index);
    const char *type = shoal_value_text(one->options, "type");
    const char *points = one->has_points ? shoal_instance_format(self, ", from %d points", one->source_count) : "";
    shoal_summary_add(self, "inputs",
                      shoal_instance_format(self, "the mask's %s opens %lld sides of cells within %s%s", type,
                                            (long long)found.count, describe(self, found.cells), points),
                      (const shoal_fact[]){{"edge", 0, type}, {"sides", (double)found.count, NULL}, {0}});
    return SHOAL_OK;
}

/* A cell that one stretch has may have other sides of the same class. */
static void warn_of_unused(shoal_instance *self, const mask *state, int class, const char *type)
{
    const extent unused = find_extent(state, CLOSED, class);
    bool is_taken = false;
    for (int k = 0; k < state->stretch_count; k++) {
        is_taken |= find_extent(state, k, class).count > 0;
    }
    if (unused.count && !is_taken) {
        shoal_warn(
            self, shoal_value_member(shoal_instance_options(self), "raster"),
            "its edge has the value %d within %s, but is a wall there; to open it, add { type = \"%s\"; } to `edges`",
            class, describe(self, unused.cells), type);
    }
}

static void tell_of_area(shoal_instance *self, const mask *state)
{
    const shoal_grid *grid = state->active.grid;
    int64_t cells = 0;
    int64_t on_sides = 0;
    for (const run *one = state->active.runs; one < state->active.runs + state->active.count; one++) {
        cells += one->stop - one->first;
    }
    for (int64_t k = 0; k < state->edge.count; k++) {
        on_sides += state->edge.items[k].is_on_side && state->edge.items[k].stretch == CLOSED;
    }
    const char *sides =
        on_sides ? shoal_instance_format(self, "; along %lld of them, the grid's sides are as `boundary` says",
                                         (long long)on_sides)
                 : "";
    shoal_summary_add(self, "inputs",
                      shoal_instance_format(self, "the mask leaves %lld of %lld cells active%s", (long long)cells,
                                            (long long)grid->x.cells * grid->y.cells, sides),
                      (const shoal_fact[]){{"cells_active", (double)cells, NULL}, {0}});
}

shoal_status account_give(shoal_instance *self, mask *state)
{
    const shoal_grid *grid = state->active.grid;
    if (!state->active.count) {
        return shoal_refuse(
            self, NULL,
            "no cell is active. The grid spans %s; check the mask's coordinates, and that its cells are "
            "not all 0 or excluded",
            describe(self, shoal_grid_cells(grid)));
    }
    for (int g = 1; g < shoal_grid_count(self); g++) {
        const shoal_grid *nest = shoal_grid_at(self, g);
        if (!area_meets(&state->active, nest, shoal_grid_cells(nest))) {
            return shoal_refuse(self, shoal_nest_settings(nest),
                                "the nest %s has no active cell; move it, or widen the mask", nest->name);
        }
    }
    SHOAL_TRY(cell_tally_pool(self, &state->unset));
    if (state->unset.count) {
        return shoal_refuse(self, NULL, "nothing has set the bed in %s; list what sets it before %s in groups.setup",
                            describe_tally(self, state->unset), shoal_instance_name(self));
    }
    tell_of_area(self, state);
    SHOAL_TRY(faces_sound(self, grid));
    for (int k = 0; k < state->stretch_count; k++) {
        SHOAL_TRY(account_for_stretch(self, state, k));
    }
    warn_of_unused(self, state, CLASS_LEVEL, "level");
    warn_of_unused(self, state, CLASS_OUTFLOW, "outflow");
    return SHOAL_OK;
}
