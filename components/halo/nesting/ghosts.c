/* A nest's outermost ghost cells. They are interpolated in the parent's cells before and after its step, and between
 * those times at each step of the nest.
 *
 * It is the surface that is interpolated, not the depth, so a sea at rest stays so. In open water the slopes are
 * limited as the solvers' waves are. Near a shore a ghost cell is a copy of the parent's, bed and all, so it offers the
 * nest no more water than the parent has. */
#include "nesting.h"

#include <math.h>

enum { DEEP = 3, AROUND = 2 }; /* the parent's cells that a side draws on: across it, and beyond each of its ends */

SHOAL_EXPORT shoal_tile_callback nesting_fill;

/* West and east have the corners. */
static int64_t overhang(const shoal_grid *nest, int side)
{
    return side < SHOAL_SOUTH && nest->dimensions == 2 ? SHOAL_GHOSTS : 0;
}

static int64_t strip_length(const shoal_grid *nest, int side)
{
    return cells_along(shoal_grid_cells(nest), side) + 2 * overhang(nest, side);
}

static shoal_window parents_cells(const shoal_grid *nest, int side)
{
    const int64_t around = nest->dimensions == 2 ? AROUND : 0;
    const int64_t length = cells_along(nest->within, side) + 2 * around;
    const shoal_window corner = cell_beside(nest->within, side, -around, side % 2 ? 0 : DEEP - 1);
    return side < SHOAL_SOUTH ? (shoal_window){corner.i, corner.j, DEEP, length}
                              : (shoal_window){corner.i, corner.j, length, DEEP};
}

void ghosts_allocate(shoal_instance *self, const shoal_grid *nest, int side, nest_side *link)
{
    const size_t fields = (size_t)((const nesting *)shoal_instance_state(self))->field_count;
    const size_t count = fields * SHOAL_GHOSTS * (size_t)strip_length(nest, side);
    const shoal_window source = parents_cells(nest, side);
    link->before.values = shoal_instance_allocate(self, count, sizeof(double));
    link->after.values = shoal_instance_allocate(self, count, sizeof(double));
    link->scratch = shoal_instance_allocate(self, fields * (size_t)(source.nx * source.ny), sizeof(double));
}

/* One of the parent's cells just outside the nest, in the scratch. */
typedef struct {
    const double *at;
    ptrdiff_t field, outward, along; /* steps; `along` is 0 in 1D */
} outer_cell;

static double depth_at(outer_cell cell, ptrdiff_t offset)
{
    return cell.at[ETA * cell.field + offset] - cell.at[BED * cell.field + offset];
}

static bool is_open_water(outer_cell cell, double dry_depth)
{
    const ptrdiff_t offsets[] = {cell.outward, -cell.outward, cell.along, -cell.along};
    const double h = depth_at(cell, 0);
    const double *bed = cell.at + BED * cell.field;
    const double *eta = cell.at + ETA * cell.field;
    bool open = h > dry_depth;
    for (size_t k = 0; open && k < 4; k++) {
        const double other = depth_at(cell, offsets[k]);
        open = other > dry_depth && fabs(bed[offsets[k]] - *bed) + 2 * fabs(eta[offsets[k]] - *eta) < 0.5 * (h + other);
    }
    return open;
}

static double slope_of(const double *at, ptrdiff_t step)
{
    const double a = at[step] - *at;
    const double b = *at - at[-step];
    const double least = fabs(a) < fabs(b) ? a : b;
    return a * b <= 0 ? 0 : fabs(a + b) < 4 * fabs(least) ? (a + b) / 2 : 2 * least;
}

/* Sets the ghost cells that lie in the parent's cell `m` along the side. */
static void interpolate(const nesting *state, const shoal_grid *nest, int side, outer_cell cell, int64_t m,
                        double *values)
{
    const int64_t length = strip_length(nest, side);
    const int64_t parts = nest->dimensions == 2 ? nest->ratio : 1;
    const int64_t first = m * parts + overhang(nest, side);
    const double width = 1.0 / nest->ratio;
    const bool open = is_open_water(cell, state->water->dry_depth);
    for (int f = 0; f < state->field_count; f++) {
        const double *at = cell.at + f * cell.field;
        const double outward = open ? slope_of(at, cell.outward) : 0;
        const double along = open ? slope_of(at, cell.along) : 0;
        for (int layer = 0; layer < SHOAL_GHOSTS; layer++) {
            double *line = values + (f * SHOAL_GHOSTS + layer) * length;
            const double middle = *at + outward * ((layer + 0.5) * width - 0.5);
            for (int64_t k = first < 0 ? 0 : first; k < first + parts && k < length; k++) {
                line[k] = middle + along * (((double)(k - first) + 0.5) * width - 0.5);
            }
        }
    }
}

static double speed_in(outer_cell cell, const shoal_water *water)
{
    const double h = depth_at(cell, 0);
    const double east = fabs(cell.at[HU * cell.field]);
    const double north = fabs(cell.at[HV * cell.field]);
    return h > water->dry_depth ? (east > north ? east : north) / h + sqrt(water->gravity * h) : 0;
}

static void gather(const nesting *state, const shoal_grid *nest, int side, ghost_strip *strip)
{
    const shoal_window source = parents_cells(nest, side);
    const bool rested = strip->resting && !shoal_field_changes(state->water->bed);
    strip->resting = shoal_grid_at_rest(nest->parent, source);
    if (rested && strip->resting) {
        return;
    }
    double *scratch = state->links[nest->index].sides[side].scratch;
    const ptrdiff_t size = source.nx * source.ny;
    for (int f = 0; f < state->field_count; f++) {
        shoal_field_get(nest->parent, state->fields[f], 0, source, scratch + f * size);
    }
    const ptrdiff_t across = side < SHOAL_SOUTH ? 1 : source.nx;
    const ptrdiff_t along = nest->dimensions == 1 ? 0 : side < SHOAL_SOUTH ? DEEP : 1;
    const int64_t corners = overhang(nest, side) > 0;
    double fastest = 0;
    for (int64_t m = -corners; m < cells_along(nest->within, side) + corners; m++) {
        const outer_cell cell = {scratch + across + (m + AROUND) * along, size, side % 2 ? across : -across, along};
        const double speed = speed_in(cell, state->water);
        interpolate(state, nest, side, cell, m, strip->values);
        fastest = speed > fastest ? speed : fastest;
    }
    const float per_width = fmaxf(nest->per_width[0], nest->per_width[nest->y.cells - 1]);
    strip->crossing = 1 / (fastest * (side < SHOAL_SOUTH ? per_width : nest->per_height));
}

shoal_status ghosts_depart(shoal_instance *self, const shoal_grid *nest, const shoal_step *step)
{
    const nesting *state = shoal_instance_state(self);
    nest_link *link = &state->links[nest->index];
    link->start = step->start;
    for (int side = 0; side < 2 * nest->dimensions; side++) {
        gather(state, nest, side, &link->sides[side].before);
    }
    return SHOAL_OK;
}

shoal_status ghosts_arrive(shoal_instance *self, const shoal_grid *nest, const shoal_step *step, double *crossing)
{
    const nesting *state = shoal_instance_state(self);
    const shoal_window all = shoal_grid_cells(nest);
    nest_link *link = &state->links[nest->index];
    link->end = step->end;
    for (int side = 0; side < 2 * nest->dimensions; side++) {
        nest_side *strips = &link->sides[side];
        shoal_window rim = cell_beside(all, side, 0, 0);
        *(side < SHOAL_SOUTH ? &rim.ny : &rim.nx) = cells_along(all, side);
        gather(state, nest, side, &strips->after);
        *crossing = fmin(*crossing, fmin(strips->before.crossing, strips->after.crossing));
        SHOAL_TRY(strips->before.resting && strips->after.resting ? SHOAL_OK : shoal_grid_keep_awake(nest, rim));
    }
    return SHOAL_OK;
}

/* A line of ghost cells: where it is in the strips, and in the tile. */
typedef struct {
    const double *before, *after;
    ptrdiff_t field; /* the step between fields in the strips */
    ptrdiff_t first, step;
    int64_t count;
    double share; /* of `after` */
} ghost_line;

static void fill_line(const nesting *state, const shoal_tile *tile, ghost_line line)
{
    for (int f = 0; f < state->field_count; f++) {
        const double *before = line.before + f * line.field;
        const double *after = line.after + f * line.field;
        void *cells = shoal_tile_write(tile, state->fields[f]);
        for (int64_t k = 0; k < line.count; k++) {
            double from = before[k];
            double to = after[k];
            /* Land that has never been wet has its eta anywhere below its bed. */
            if (f == ETA && (from < line.before[k]) != (to < line.after[k])) {
                from = fmax(from, line.before[k]);
                to = fmax(to, line.after[k]);
            }
            shoal_field_set_element(state->fields[f], cells, line.first + k * line.step,
                                    from + line.share * (to - from));
        }
    }
}

shoal_status nesting_fill(shoal_instance *self, const shoal_tile *tile, const shoal_step *step)
{
    const nesting *state = shoal_instance_state(self);
    const shoal_grid *nest = tile->grid;
    const nest_link *link = &state->links[nest->index];
    const int64_t up = nest->dimensions == 2 ? SHOAL_GHOSTS : 0;
    const shoal_window held = {tile->i - SHOAL_GHOSTS, tile->j - up, tile->nx + 2 * SHOAL_GHOSTS, tile->ny + 2 * up};
    for (int k = 0; nest->parent && k < 2 * nest->dimensions * SHOAL_GHOSTS; k++) {
        const int side = k / SHOAL_GHOSTS;
        const int layer = k % SHOAL_GHOSTS;
        const int64_t length = strip_length(nest, side);
        const shoal_window lined = {0, -overhang(nest, side), nest->x.cells, nest->y.cells + 2 * overhang(nest, side)};
        const side_span span = span_within(lined, side, layer + 1, held);
        const shoal_window cell = cell_beside(lined, side, span.first, layer + 1);
        if (span.first < span.stop) {
            const ptrdiff_t at = layer * length + span.first;
            fill_line(state, tile,
                      (ghost_line){link->sides[side].before.values + at, link->sides[side].after.values + at,
                                   SHOAL_GHOSTS * length, (cell.j - tile->j) * tile->stride + cell.i - tile->i,
                                   side < SHOAL_SOUTH ? tile->stride : 1, span.stop - span.first,
                                   (step->start - link->start) / (link->end - link->start)});
        }
    }
    return SHOAL_OK;
}
