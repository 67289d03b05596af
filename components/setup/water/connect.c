/* water.fill = "connected": drains the land below sea level that the sea cannot reach. Each row's wet cells form runs,
 * and runs that share an edge are joined into bodies, so the memory goes with the coast's length and not the area. */
#include "lib/growth.h"

#include <math.h>
#include <shoal/water.h>
#include <stdlib.h>

typedef struct {
    int64_t first, stop, row;
    int64_t body; /* a run of the same body, with an index no higher */
    bool sea;     /* of the body's first run */
} run;

typedef struct {
    shoal_instance *self;
    const shoal_water *water;
    const shoal_grid *grid;
    run *runs;
    int64_t count;
    double *eta, *bed; /* a row of each */
} waters;

SHOAL_EXPORT shoal_once_callback water_connect;

static run *body_of(const waters *all, int64_t index)
{
    while (all->runs[index].body != index) {
        index = all->runs[index].body = all->runs[all->runs[index].body].body;
    }
    return all->runs + index;
}

static void join(const waters *all, int64_t one, int64_t other)
{
    run *a = body_of(all, one);
    run *b = body_of(all, other);
    a->body = b->body = a < b ? a->body : b->body;
}

/* Joins the runs from `lower` up to `lower_stop` with those that they touch from `upper` on. */
static void join_rows(const waters *all, int64_t lower, int64_t lower_stop, int64_t upper)
{
    while (lower < lower_stop && upper < all->count) {
        const run *a = all->runs + lower;
        const run *b = all->runs + upper;
        if (a->first < b->stop && b->first < a->stop) {
            join(all, lower, upper);
        }
        *(a->stop < b->stop ? &lower : &upper) += 1;
    }
}

static shoal_status add_row(waters *all, int64_t j)
{
    const shoal_window row = {0, j, all->grid->x.cells, 1};
    const int64_t before = all->count;
    shoal_field_get(all->grid, all->water->eta, 0, row, all->eta);
    shoal_field_get(all->grid, all->water->bed, 0, row, all->bed);
    for (int64_t i = 0; i < row.nx; i++) {
        const int64_t first = i;
        while (i < row.nx && all->eta[i] > all->bed[i]) {
            i++;
        }
        if (i > first) {
            run *more = with_room(all->runs, (size_t)all->count, sizeof *more);
            if (!more) {
                return shoal_fail(all->self, "out of memory");
            }
            all->runs = more;
            all->runs[all->count] = (run){first, i, j, all->count, false};
            all->count++;
        }
    }
    if (all->grid->periodic[0] && all->count > before && all->runs[before].first == 0 &&
        all->runs[all->count - 1].stop == row.nx) {
        join(all, before, all->count - 1);
    }
    return SHOAL_OK;
}

static shoal_status find_bodies(waters *all)
{
    int64_t first_row_stop = 0;
    int64_t last_row = 0;
    for (int64_t j = 0; j < all->grid->y.cells; j++) {
        const int64_t upper = all->count;
        SHOAL_TRY(add_row(all, j));
        join_rows(all, last_row, upper, upper);
        first_row_stop = j ? first_row_stop : all->count;
        last_row = upper;
    }
    if (all->grid->periodic[1]) {
        join_rows(all, 0, first_row_stop, last_row);
    }
    return SHOAL_OK;
}

static shoal_status mark_place(const waters *all, const shoal_value *place)
{
    const shoal_grid *grid = all->grid;
    const double x = shoal_value_number(place, "x") - grid->x.origin;
    const double i = (grid->spherical ? x - 360 * floor(x / 360) : x) / grid->x.spacing;
    const double j =
        grid->dimensions == 2 ? floor((shoal_value_number(place, "y") - grid->y.origin) / grid->y.spacing) : 0;
    for (int64_t k = 0; k < all->count; k++) {
        if ((double)all->runs[k].row == j && (double)all->runs[k].first <= i && i < (double)all->runs[k].stop) {
            body_of(all, k)->sea = true;
            return SHOAL_OK;
        }
    }
    return shoal_refuse(all->self, place, "this place is on land, or outside the grid; give x and y of a wet cell");
}

static shoal_status mark_sea(const waters *all)
{
    const shoal_value *options = shoal_instance_options(all->self);
    const shoal_value *places = shoal_value_member(options, "sea");
    const shoal_grid *grid = all->grid;
    bool found = places || !all->count;
    for (int k = 0; k < shoal_value_count(places); k++) {
        SHOAL_TRY(mark_place(all, shoal_value_item(places, k)));
    }
    for (int64_t k = 0; !places && k < all->count; k++) {
        const run *one = all->runs + k;
        if ((!grid->periodic[0] && (one->first == 0 || one->stop == grid->x.cells)) ||
            (grid->dimensions == 2 && !grid->periodic[1] && (one->row == 0 || one->row == grid->y.cells - 1))) {
            found = body_of(all, k)->sea = true;
        }
    }
    return found ? SHOAL_OK
                 : shoal_refuse(
                       all->self, shoal_value_member(options, "fill"),
                       "no water reaches the grid's sides; name a place in the sea, as in sea = { x = 1; y = 2; }");
}

static bool parent_is_wet(const waters *all, int64_t i, int64_t j)
{
    const shoal_grid *nest = all->grid;
    const int64_t r = nest->ratio;
    double level = 0;
    shoal_field_view(nest->parent, all->water->eta, 0,
                     (shoal_window){nest->within.i + (i + r) / r - 1, nest->within.j + (j + r) / r - 1, 1, 1}, &level);
    return !isnan(level);
}

/* A nest's sea is the water that meets its parent's, which has been drained already. */
static shoal_status mark_from_parent(const waters *all)
{
    const shoal_grid *nest = all->grid;
    for (int64_t k = 0; k < all->count; k++) {
        const run *one = all->runs + k;
        bool meets = (one->first == 0 && parent_is_wet(all, -1, one->row)) ||
                     (one->stop == nest->x.cells && parent_is_wet(all, one->stop, one->row));
        for (int64_t i = one->first; nest->dimensions == 2 && i < one->stop; i++) {
            meets |= (one->row == 0 && parent_is_wet(all, i, -1)) ||
                     (one->row == nest->y.cells - 1 && parent_is_wet(all, i, one->row + 1));
        }
        body_of(all, k)->sea |= meets;
    }
    return SHOAL_OK;
}

/* Lakes above the sea level were put there on purpose, and stay. */
static shoal_status drain(const waters *all)
{
    int64_t drained = 0;
    for (int64_t k = 0; k < all->count; k++) {
        const shoal_window cells = {all->runs[k].first, all->runs[k].row, all->runs[k].stop - all->runs[k].first, 1};
        if (body_of(all, k)->sea) {
            continue;
        }
        shoal_field_view(all->grid, all->water->bed_initial, 0, cells, all->bed);
        bool sunken = false;
        for (int64_t i = 0; i < cells.nx; i++) {
            sunken |= all->bed[i] < all->water->sea_level;
        }
        shoal_field_get(all->grid, all->water->bed, 0, cells, all->bed);
        SHOAL_TRY(sunken ? shoal_field_put(all->grid, all->water->eta, 0, cells, all->bed) : SHOAL_OK);
        drained += sunken ? cells.nx : 0;
    }
    const char *sentence =
        shoal_instance_format(all->self, "%lld cells%s%s below sea level start dry, since the sea does not reach them",
                              (long long)drained, all->grid->parent ? " of " : "", all->grid->name);
    shoal_say(all->self, "%s", sentence);
    shoal_summary_add(all->self, "inputs", sentence,
                      (const shoal_fact[]){{"cells_drained", (double)drained, NULL}, {0}});
    return SHOAL_OK;
}

shoal_status water_connect(shoal_instance *self, const shoal_step *step)
{
    const shoal_grid *grid = step->grid;
    double *rows = shoal_instance_allocate(self, 2 * (size_t)grid->x.cells, sizeof *rows);
    const shoal_service water = shoal_service_find(self, "water");
    waters all = {
        self, ((const shoal_water_service *)water.table)->describe(self), grid, NULL, 0, rows, rows + grid->x.cells};
    shoal_status status = find_bodies(&all);
    status = status != SHOAL_OK ? status : grid->parent ? mark_from_parent(&all) : mark_sea(&all);
    status = status == SHOAL_OK ? drain(&all) : status;
    free(all.runs);
    return status;
}
