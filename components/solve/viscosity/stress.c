/* One explicit substep of the depth-weighted eddy viscosity,
 *
 *     d(h U)/dt = div(h nu grad U),     nu = nu0 + C^2 dx dy |S|,     |S|^2 = 2 u_x^2 + 2 v_y^2 + (u_y + v_x)^2
 *
 * (Smagorinsky 1963). Each edge passes h nu times its jump in velocity, and both of its cells find the same bits for
 * that, so momentum is conserved. The edge's depth is at most twice the lesser of the two, and nu is held to what the
 * substep can take. On a plane a new velocity is then a weighted mean of old ones, however thin the water: no speed
 * grows, and nor does the energy. On the sphere, velocities are turned to the edge's meridian and the force is turned
 * back, which keeps the operator symmetric. */
#include "stress.h"

#include <shoal/vector.h>

typedef struct {
    vreal h; /* 0 where it is dry, or beyond the root's sides */
    vreal u, v;
} cell;

typedef struct {
    vreal u, v;
} pair;

typedef struct {
    const shoal_tile *tile;
    SHOAL_GLOBAL const float *eta, *low, *bed, *hu, *hv;
    SHOAL_GLOBAL const float *sills[2];
    vreal dry_depth;
    int first[2], stop[2]; /* along x and y, the cells that take part */
} flow;

/* The metric at a row of cells, or of the edges between two rows. */
typedef struct {
    float per_width, per_height; /* the second is 0 in 1D */
    float turn;                  /* half the angle between neighbouring meridians */
    float mixing_area;           /* C^2 dx dy */
    float most;                  /* the greatest stable viscosity */
} metric;

SHOAL_INLINE flow flow_of(const mixing *given, const shoal_tile *tile)
{
    const shoal_grid *grid = tile->grid;
    const bool ends_x = !grid->periodic[0];
    const bool ends_y = !grid->periodic[1];
    return (flow){
        tile,
        shoal_tile_read(tile, given->water.eta),
        shoal_remainder_read(given->low, tile),
        shoal_tile_read(tile, given->water.bed),
        shoal_tile_read(tile, given->water.hu),
        shoal_tile_read(tile, given->water.hv),
        {shoal_crests_sills(given->crests, tile, 0), shoal_crests_sills(given->crests, tile, 1)},
        vsplat(given->water.dry_depth),
        {given->is_root && ends_x && tile->i == 0 ? 0 : -1,
         grid->dimensions == 1 || (given->is_root && ends_y && tile->j == 0) ? 0 : -1},
        {tile->nx + !(given->is_root && ends_x && tile->i + tile->nx == grid->x.cells),
         tile->ny + !(grid->dimensions == 1 || (given->is_root && ends_y && tile->j + tile->ny == grid->y.cells))}};
}

SHOAL_INLINE cell cell_at(const flow *water, int i, int j)
{
    const vreal zero = vsplat(0);
    if (j < water->first[1] || j >= water->stop[1]) {
        return (cell){zero, zero, zero};
    }
    const ptrdiff_t at = j * water->tile->stride + i;
    const vreal depth = vload(water->eta + at) - vload(water->bed + at);
    const vreal h = water->low ? depth + vload(water->low + at) : depth;
    vmask wet = vless(water->dry_depth, h);
    if (i < water->first[0] || i + VLANES > water->stop[0]) {
        wet = vand(wet, vand(vnot(vfirst(water->first[0] - i)), vfirst(water->stop[0] - i)));
    }
    const vreal per_depth = 1 / vmax(h, water->dry_depth);
    return (cell){vselect(wet, h, zero), vselect(wet, vload(water->hu + at) * per_depth, zero),
                  vselect(wet, vload(water->hv + at) * per_depth, zero)};
}

/* Between two rows, which may be the same. Each row's bound on the viscosity is for all four edges of its cells. */
SHOAL_INLINE metric metric_of(const mixing *given, const shoal_grid *grid, int64_t south, int64_t north)
{
    const bool is_line = grid->dimensions == 1;
    const float per_width = 0.5F * (grid->per_width[south] + grid->per_width[north]);
    const float narrowest = grid->per_width[grid->per_width[south] > grid->per_width[north] ? south : north];
    const float per_height = is_line ? 0 : grid->per_height;
    const float turn = 0.25F * (grid->curvature[south] + grid->curvature[north]) / per_width;
    const float stiffness = (1 + turn * turn) * narrowest * narrowest + per_height * per_height;
    return (metric){per_width, per_height, turn, given->smagorinsky / (per_width * (is_line ? per_width : per_height)),
                    STABLE_MIXING / (given->dt * stiffness)};
}

/* The jump in velocity from one cell to the next; 0 unless both are wet. */
SHOAL_INLINE pair jump_of(cell from, cell to, float turn)
{
    const vreal zero = vsplat(0);
    const vmask wet = vless(zero, vmin(from.h, to.h));
    return (pair){vselect(wet, (to.u - from.u) - turn * (to.v + from.v), zero),
                  vselect(wet, (to.v - from.v) + turn * (to.u + from.u), zero)};
}

/* A jump across the edge before the cell (i, j), or 0 if that has a crest. */
SHOAL_INLINE pair unless_crested(const flow *water, int axis, int i, int j, pair jump)
{
    if (!water->sills[axis]) {
        return jump;
    }
    const vmask open = vequal(vload(water->sills[axis] + j * water->tile->stride + i), vsplat(0));
    return (pair){vwhere(open, jump.u), vwhere(open, jump.v)};
}

/* Twice the centred difference over three cells in a line. */
SHOAL_INLINE pair slope_of(cell before, cell middle, cell after, float turn)
{
    const pair first = jump_of(before, middle, turn);
    const pair second = jump_of(middle, after, turn);
    return (pair){first.u + second.u, first.v + second.v};
}

/* |S| at an edge, from the jump across it and its two cells' slopes along it. */
SHOAL_INLINE vreal strain_rate(pair jump, pair one, pair other, bool across_x, const metric *at)
{
    const float per_across = across_x ? at->per_width : at->per_height;
    const float per_along = 0.25F * (across_x ? at->per_height : at->per_width);
    const pair across = {per_across * jump.u, per_across * jump.v};
    const pair along = {per_along * (one.u + other.u), per_along * (one.v + other.v)};
    const pair by_x = across_x ? across : along;
    const pair by_y = across_x ? along : across;
    const vreal shear = by_y.u + by_x.v;
    return vsqrt(2 * (by_x.u * by_x.u + by_y.v * by_y.v) + shear * shear);
}

/* h nu times the jump. */
SHOAL_INLINE pair stress_of(cell from, cell to, pair jump, vreal viscosity, const metric *at)
{
    const vreal depth = vmin(0.5F * (from.h + to.h), 2 * vmin(from.h, to.h));
    const vreal weight = depth * vmin(viscosity, vsplat(at->most));
    return (pair){weight * jump.u, weight * jump.v};
}

/* `is_strained` is a constant, which compiles a short form for a viscosity without Smagorinsky's part. */
SHOAL_INLINE void find_row(const mixing *given, const flow *water, int j, bool is_strained)
{
    const shoal_tile *tile = water->tile;
    const shoal_grid *grid = tile->grid;
    const int64_t row = tile->j + j;
    const int up = grid->dimensions - 1;
    const metric here = metric_of(given, grid, row, row);
    const metric rows[] = {metric_of(given, grid, row - up, row), metric_of(given, grid, row, row + up)};
    const float turns[] = {metric_of(given, grid, row - up, row - up).turn,
                           metric_of(given, grid, row + up, row + up).turn};
    const float along_x = given->dt * here.per_width * here.per_width;
    const float along_y = given->dt * here.per_height * grid->per_area[row];
    const float lengths[] = {grid->south_edge[row], grid->south_edge[row + up]};
    SHOAL_GLOBAL float *gain_u = (SHOAL_GLOBAL float *)shoal_tile_write(tile, given->gains[0]) + j * tile->stride;
    SHOAL_GLOBAL float *gain_v = (SHOAL_GLOBAL float *)shoal_tile_write(tile, given->gains[1]) + j * tile->stride;
    for (int i = 0; i < tile->nx; i += VLANES) {
        const cell centre = cell_at(water, i, j);
        const cell west = cell_at(water, i - 1, j);
        const cell east = cell_at(water, i + 1, j);
        const cell south = cell_at(water, i, j - 1);
        const cell north = cell_at(water, i, j + 1);
        const pair jumps[] = {unless_crested(water, 0, i, j, jump_of(west, centre, here.turn)),
                              unless_crested(water, 0, i + 1, j, jump_of(centre, east, here.turn)),
                              unless_crested(water, 1, i, j, jump_of(south, centre, 0)),
                              unless_crested(water, 1, i, j + up, jump_of(centre, north, 0))};
        const vreal base = vsplat(given->base);
        vreal nu[] = {base, base, base, base};
        if (is_strained) {
            const cell south_west = cell_at(water, i - 1, j - 1);
            const cell south_east = cell_at(water, i + 1, j - 1);
            const cell north_west = cell_at(water, i - 1, j + 1);
            const cell north_east = cell_at(water, i + 1, j + 1);
            const pair by_y = slope_of(south, centre, north, 0);
            const pair by_x = slope_of(west, centre, east, here.turn);
            const pair beside[] = {slope_of(south_west, west, north_west, 0), slope_of(south_east, east, north_east, 0),
                                   slope_of(south_west, south, south_east, turns[0]),
                                   slope_of(north_west, north, north_east, turns[1])};
            SHOAL_UNROLL
            for (int k = 0; k < 2; k++) {
                nu[k] += here.mixing_area * strain_rate(jumps[k], by_y, beside[k], true, &here);
                nu[2 + k] += rows[k].mixing_area * strain_rate(jumps[2 + k], by_x, beside[2 + k], false, &rows[k]);
            }
        }
        const pair w = stress_of(west, centre, jumps[SHOAL_WEST], nu[SHOAL_WEST], &here);
        const pair e = stress_of(centre, east, jumps[SHOAL_EAST], nu[SHOAL_EAST], &here);
        const pair s = stress_of(south, centre, jumps[SHOAL_SOUTH], nu[SHOAL_SOUTH], &rows[0]);
        const pair n = stress_of(centre, north, jumps[SHOAL_NORTH], nu[SHOAL_NORTH], &rows[1]);
        const pair zonal = {(e.u - w.u) - here.turn * (e.v + w.v), (e.v - w.v) + here.turn * (e.u + w.u)};
        vstore_first(gain_u + i, along_x * zonal.u + along_y * (lengths[1] * n.u - lengths[0] * s.u), tile->nx - i);
        vstore_first(gain_v + i, along_x * zonal.v + along_y * (lengths[1] * n.v - lengths[0] * s.v), tile->nx - i);
    }
}

SHOAL_PASS_KERNEL(find_gains, mixing)
{
    (void)step;
    const flow water = flow_of(given, tile);
    for (int j = 0; j < tile->ny; j++) {
        if (given->smagorinsky > 0) {
            find_row(given, &water, j, true);
        } else {
            find_row(given, &water, j, false);
        }
    }
}

SHOAL_PASS_KERNEL(add_gains, mixing)
{
    (void)step;
    for (int axis = 0; axis < 2; axis++) {
        SHOAL_GLOBAL const float *gain = shoal_tile_read(tile, given->gains[axis]);
        SHOAL_GLOBAL float *q = shoal_tile_write(tile, axis ? given->water.hv : given->water.hu);
        for (int j = 0; j < tile->ny; j++) {
            for (int i = 0; i < tile->nx; i += VLANES) {
                const ptrdiff_t at = j * tile->stride + i;
                vstore_first(q + at, vload(q + at) + vload(gain + at), tile->nx - i);
            }
        }
    }
}
