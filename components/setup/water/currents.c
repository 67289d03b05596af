/* The views of the current that need a cell's neighbours: the vorticity,
 *
 *     dv/dx - du/dy + u tan(latitude) / radius,
 *
 * and the velocity where the root's solver is staggered. Its discharges lie on the edges and lag the level, so each is
 * first brought up to date by the surface's slope, and a cell takes the mean of two. */
#include "state.h"

#include <shoal/held_sides.h>
#include <shoal/staggered.h>
#include <shoal/walls.h>
#include <string.h>

enum { WIDTH = 60, HEIGHT = 12, MARGIN = 2, PITCH = WIDTH + 2 * MARGIN, ROOM = PITCH * (HEIGHT + 2 * MARGIN) };

typedef enum { U, V, SPEED, VORTICITY } quantity;

/* Some cells, and a margin around them in which what lies beyond the grid is NaN. */
typedef struct {
    const shoal_instance *self;
    const shoal_grid *grid;
    shoal_window cells;
    double velocity[2][ROOM];
} block;

static ptrdiff_t index_of(int64_t i, int64_t j)
{
    return (j + MARGIN) * PITCH + i + MARGIN;
}

/* The block's cells and so many around them, counted from its first. */
static shoal_window with_margin(const block *part, int64_t margin)
{
    const int64_t up = part->grid->dimensions == 2 ? margin : 0;
    return (shoal_window){-margin, -up, part->cells.nx + 2 * margin, part->cells.ny + 2 * up};
}

/* Neighbouring cells along an axis: all in the grid, from `first` on, or all beyond it. */
typedef struct {
    int64_t first, count;
    bool inside;
} run;

static run run_at(const shoal_grid *grid, int axis, int64_t index, int64_t most)
{
    const int64_t cells = (axis ? grid->y : grid->x).cells;
    const int64_t first = grid->periodic[axis] ? (index + MARGIN * cells) % cells : index;
    const int64_t count = first < 0 ? -first : first < cells ? cells - first : most;
    return (run){first, count < most ? count : most, first >= 0 && first < cells};
}

static void fetch(const block *part, const shoal_field *field, shoal_window wanted, double to[ROOM])
{
    double values[ROOM];
    run rows = {0};
    run columns = {0};
    for (int64_t j = wanted.j; j < wanted.j + wanted.ny; j += rows.count) {
        rows = run_at(part->grid, 1, part->cells.j + j, wanted.j + wanted.ny - j);
        for (int64_t i = wanted.i; i < wanted.i + wanted.nx; i += columns.count) {
            columns = run_at(part->grid, 0, part->cells.i + i, wanted.i + wanted.nx - i);
            const shoal_window piece = {columns.first, rows.first, columns.count, rows.count};
            if (rows.inside && columns.inside) {
                (field->kind == SHOAL_DERIVED ? shoal_field_view : shoal_field_get)(part->grid, field, 0, piece,
                                                                                    values);
            } else {
                for (int64_t k = 0; k < piece.nx * piece.ny; k++) {
                    values[k] = NAN;
                }
            }
            for (int64_t row = 0; row < piece.ny; row++) {
                memcpy(to + index_of(i, j + row), values + row * piece.nx, (size_t)piece.nx * sizeof *to);
            }
        }
    }
}

/* The seconds by which the grid's discharges lag, or NaN if they lie at the centres. */
static double lag_of(const block *part)
{
    const shoal_service staggered = shoal_service_find(part->self, "staggered");
    return staggered.table && !part->grid->parent
               ? ((const shoal_staggered_service *)staggered.table)->lag(staggered.provider)
               : NAN;
}

static bool is_wall(const shoal_instance *self, int side)
{
    const shoal_service sides = shoal_service_find(self, "boundary_levels");
    shoal_held_sides_service calls;
    shoal_table_read(&calls, sizeof calls, sides.table);
    return calls.is_wall && calls.is_wall(sides.provider, (shoal_side)side);
}

/* A staggered solver's state, around a block. */
typedef struct {
    double lag;
    const double *eta;
    double depth[ROOM]; /* of still water */
    double wall;        /* cells with no more than this are left out */
} edge_state;

/* The present discharge through the edge after a cell. NaN if that lies on a side of the grid. */
static double on_edge(const edge_state *edges, const double *q, ptrdiff_t at, ptrdiff_t next, double pull)
{
    const double before = edges->depth[at];
    const double after = edges->depth[at + next];
    if (before <= edges->wall || after <= edges->wall) {
        return 0;
    }
    return q[at] - pull * 0.5 * (before + after) * (edges->eta[at + next] - edges->eta[at]);
}

/* Nothing passes a side that is a wall. Any other passes what the cell's inner edge does. */
static void centre_discharges(block *part, const edge_state *edges, int axis, int margin)
{
    const shoal_grid *grid = part->grid;
    const shoal_window cells = with_margin(part, margin);
    const ptrdiff_t next = axis ? PITCH : 1;
    const double through_low = is_wall(part->self, 2 * axis) ? 0 : 1;
    const double through_high = is_wall(part->self, 2 * axis + 1) ? 0 : 1;
    const double impulse = edges->lag * state_of(part->self)->shared.water.gravity;
    double q[ROOM];
    memcpy(q, part->velocity[axis], sizeof q);
    for (int64_t j = cells.j; j < cells.j + cells.ny; j++) {
        const double pull = impulse * (axis ? grid->per_height : grid->per_width[part->cells.j + j]);
        for (ptrdiff_t at = index_of(cells.i, j); at < index_of(cells.i + cells.nx, j); at++) {
            const double low = on_edge(edges, q, at - next, next, pull);
            const double high = on_edge(edges, q, at, next, pull);
            const double sum = isnan(low)    ? (1 + through_low) * high
                               : isnan(high) ? (1 + through_high) * low
                                             : low + high;
            part->velocity[axis][at] = isnan(sum) ? 0 : sum / 2;
        }
    }
}

static void find_velocities(block *part, int margin)
{
    const shoal_water *water = &state_of(part->self)->shared.water;
    const shoal_walls *walls = shoal_walls_find(part->self);
    const double lag = lag_of(part);
    const bool is_staggered = walls && !isnan(lag);
    const shoal_window cells = with_margin(part, margin);
    const shoal_window read = with_margin(part, margin + is_staggered);
    double eta[ROOM];
    double depth[ROOM];
    fetch(part, water->eta, read, eta);
    fetch(part, shoal_field_find(part->self, "h"), cells, depth);
    fetch(part, water->hu, read, part->velocity[U]);
    fetch(part, water->hv, read, part->velocity[V]);
    if (is_staggered) {
        edge_state edges = {.lag = lag, .eta = eta, .wall = walls->depth};
        fetch(part, walls->field, read, edges.depth);
        for (int axis = 0; axis < part->grid->dimensions; axis++) {
            centre_discharges(part, &edges, axis, margin);
        }
    }
    for (int64_t j = cells.j; j < cells.j + cells.ny; j++) {
        for (ptrdiff_t at = index_of(cells.i, j); at < index_of(cells.i + cells.nx, j); at++) {
            const double per_depth = water_per_depth(depth[at], water->dry_depth);
            part->velocity[U][at] *= per_depth;
            part->velocity[V][at] *= per_depth;
        }
    }
}

/* Per cell: centred, or one-sided beside land and the grid's sides, which so make no shear of their own. */
static double difference(const double *at, ptrdiff_t next)
{
    if (isnan(at[-next])) {
        return isnan(at[next]) ? 0 : at[next] - *at;
    }
    return isnan(at[next]) ? *at - at[-next] : (at[next] - at[-next]) / 2;
}

static double value_at(const block *part, quantity wanted, int64_t i, int64_t j)
{
    const shoal_grid *grid = part->grid;
    const int64_t row = part->cells.j + j;
    const double *u = part->velocity[U] + index_of(i, j);
    const double *v = part->velocity[V] + index_of(i, j);
    if (wanted != VORTICITY || isnan(*u)) {
        return wanted == U ? *u : wanted == V ? *v : water_speed(*u, *v);
    }
    const double across = grid->dimensions == 2 ? difference(u, PITCH) * grid->per_height : 0;
    return difference(v, 1) * grid->per_width[row] - across + *u * grid->curvature[row];
}

static void show(const shoal_instance *self, const shoal_grid *grid, quantity wanted, shoal_window window,
                 double *values, ptrdiff_t stride)
{
    block part = {.self = self, .grid = grid};
    for (int64_t south = 0; south < window.ny; south += HEIGHT) {
        for (int64_t west = 0; west < window.nx; west += WIDTH) {
            part.cells = shoal_window_part(window, west, south, WIDTH, HEIGHT);
            find_velocities(&part, wanted == VORTICITY);
            for (int64_t j = 0; j < part.cells.ny; j++) {
                for (int64_t i = 0; i < part.cells.nx; i++) {
                    values[(south + j) * stride + west + i] = value_at(&part, wanted, i, j);
                }
            }
        }
    }
}

#define CURRENT_VIEW(name, wanted)                                                                                     \
    static void name(const shoal_instance *self, const shoal_grid *grid, shoal_window window, double *values,          \
                     ptrdiff_t stride)                                                                                 \
    {                                                                                                                  \
        show(self, grid, wanted, window, values, stride);                                                              \
    }

CURRENT_VIEW(show_u, U)
CURRENT_VIEW(show_v, V)
CURRENT_VIEW(show_speed, SPEED)
CURRENT_VIEW(show_vorticity, VORTICITY)

void currents_create(shoal_instance *self)
{
    shoal_field_set_window_view(self, "vorticity", show_vorticity);
    if (shoal_service_find(self, "staggered").provider) {
        shoal_field_set_window_view(self, "u", show_u);
        shoal_field_set_window_view(self, "v", show_v);
        shoal_field_set_window_view(self, "speed", show_speed);
    }
}
