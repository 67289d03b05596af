/* The continuity equation: the edges' discharges move the water, and no cell gives more than it has. */
#ifndef SUBGRID_CONTINUITY_H
#define SUBGRID_CONTINUITY_H

#include "subgrid_scheme.h"

/* What the momentum equation has left, with its ghost cells. */
typedef struct {
    const shoal_tile *tile;
    SHOAL_GLOBAL const float *q[2], *available; /* the second is NULL in 1D */
    float dt;
} outflows;

SHOAL_INLINE outflows outflows_of(const subgrid_scheme *scheme, const shoal_tile *tile, float dt)
{
    const outflows all = {tile,
                          {shoal_tile_read(tile, scheme->next_discharge[0]),
                           tile->grid->dimensions == 2 ? shoal_tile_read(tile, scheme->next_discharge[1]) : NULL},
                          shoal_tile_read(tile, scheme->available),
                          dt};
    return all;
}

/* The share of their outflows that the cells from (i, j) on can afford. */
SHOAL_INLINE vreal affordable(const outflows *all, int i, int j)
{
    const vreal zero = vsplat(0);
    const ptrdiff_t at = j * all->tile->stride + i;
    const row_metric metric = metric_of(all->tile->grid, all->tile->j + j);
    vreal out = metric.west * (vmax(vload(all->q[0] + at + 1), zero) - vmin(vload(all->q[0] + at), zero));
    if (all->q[1]) {
        out += metric.north * vmax(vload(all->q[1] + at + all->tile->stride), zero) -
               metric.south * vmin(vload(all->q[1] + at), zero);
    }
    const vreal available = vload(all->available + at);
    const vmask falls_short = vless(available, all->dt * out);
    return vbits(falls_short) ? vselect(falls_short, available / (all->dt * out), vsplat(1)) : vsplat(1);
}

/* The same for a neighbour along an axis, which beyond the grid's sides has all that is asked. */
SHOAL_INLINE vreal affordable_beside(const outflows *all, int axis, int i, int j)
{
    const vmask beyond =
        vor(lanes_at(all->tile, axis, i, j, -1), lanes_at(all->tile, axis, i, j, cells_along(all->tile, axis)));
    return vselect(beyond, vsplat(1), affordable(all, i, j));
}

/* An edge's discharge as far as it can be afforded, and the share of its velocity that it keeps. That is cut to four
 * times what passes: uncut it would grow for ever, and cut in full it would throttle a channel's corners. */
typedef struct {
    vreal q, share;
} limited;

/* The two edges of some cells, across an axis. */
typedef struct {
    limited before, after;
} edge_pair;

SHOAL_INLINE edge_pair limit_discharges(const outflows *all, int axis, int i, int j, vreal own)
{
    const vreal zero = vsplat(0);
    const ptrdiff_t at = j * all->tile->stride + i;
    const vreal before = vload(all->q[axis] + at);
    const vreal after = vload(all->q[axis] + at + (axis ? all->tile->stride : 1));
    const vreal first = vselect(vless(zero, before), affordable_beside(all, axis, i - !axis, j - axis), own);
    const vreal second = vselect(vless(zero, after), own, affordable_beside(all, axis, i + !axis, j + axis));
    return (edge_pair){{before * first + 0, vmin(4 * first, vsplat(1))},
                       {after * second + 0, vmin(4 * second, vsplat(1))}};
}

/* As shoal_storage_rise. The gap of the piece that holds the height is exactly 0, so that rounding is of the gain. */
SHOAL_INLINE vreal rise_for(shoal_storage storage, ptrdiff_t at, vreal height, vreal gain)
{
    if (!storage.table) {
        return gain;
    }
    const vreal zero = vsplat(0);
    vreal share[SHOAL_KNOTS];
    vreal over[SHOAL_KNOTS];
    vreal higher[SHOAL_KNOTS]; /* the depth that the knots after each add */
    higher[SHOAL_KNOTS - 1] = zero;
    SHOAL_UNROLL
    for (int k = SHOAL_KNOTS - 1; k > 0; k--) {
        share[k] = vload(storage.table + k * storage.level_stride + at);
        over[k] = share[k] * (height - vload(storage.table + (SHOAL_KNOTS - 1 + k) * storage.level_stride + at));
        higher[k - 1] = higher[k] + vmax(over[k], zero);
    }
    vreal wet = 1 + vload(storage.table + at);
    vreal lower = zero;
    vreal least[] = {higher[0] + gain, wet}; /* a fraction */
    SHOAL_UNROLL
    for (int k = 1; k < SHOAL_KNOTS; k++) {
        wet += share[k];
        lower -= vmin(over[k], zero);
        const vreal filled = (higher[k] + lower) + gain;
        const vmask is_less = vless(filled * least[1], least[0] * wet);
        least[0] = vselect(is_less, filled, least[0]);
        least[1] = vselect(is_less, wet, least[1]);
    }
    return least[0] / least[1];
}

/* Adds a mean depth to so many cells. Far from the datum the remainder keeps what the level rounds away. */
SHOAL_INLINE void add_depth(const subgrid_scheme *scheme, const shoal_tile *tile, water_planes *water,
                            SHOAL_GLOBAL float *eta, ptrdiff_t at, vreal gain, int count)
{
    const vreal zero = vsplat(0);
    const vmask changes = vand(vfirst(count), vnot(vequal(gain, zero)));
    if (!vbits(changes)) {
        return;
    }
    const water_column cell = column_at(water, at);
    const vreal change = cell.low + rise_for(water->storage, at, cell.height, gain);
    const vreal sum = cell.surface + change;
    const vreal left_over = change - (sum - cell.surface);
    const vmask drained = vless((sum - cell.bed) + left_over, zero);
    vstore_first(eta + at, vselect(changes, vselect(drained, cell.bed, sum), vload(eta + at)), count);
    const vmask is_high = vnot(vor(drained, vless(vmin(vabs(sum), vabs(cell.surface)), vsplat(water->high))));
    if (water->low || (SHOAL_STORES_ON_DEMAND && vbits(vand(changes, is_high)))) {
        SHOAL_GLOBAL float *low = shoal_tile_write(tile, scheme->low.field);
        vstore_first(low + at, vselect(changes, vwhere(is_high, left_over), vload(low + at)), count);
        water->low = low;
    }
}

/* Where one axis's results go. */
typedef struct {
    SHOAL_GLOBAL float *u, *q, *centred;
    SHOAL_GLOBAL const float *next_u;
    ptrdiff_t after, level;
    int edges;
} kept_planes;

SHOAL_INLINE kept_planes kept_planes_of(const subgrid_scheme *scheme, const shoal_tile *tile, int axis)
{
    const kept_planes planes = {shoal_tile_write(tile, scheme->velocity[axis]),
                                shoal_tile_write(tile, scheme->discharge[axis]),
                                shoal_tile_write(tile, axis ? scheme->water.hv : scheme->water.hu),
                                shoal_tile_read(tile, scheme->next_velocity[axis]),
                                axis ? tile->stride : 1,
                                tile->level_stride,
                                shoal_tile_edges(tile, axis)};
    return planes;
}

SHOAL_INLINE void keep_edge(const kept_planes *to, ptrdiff_t at, limited edge, int count)
{
    vstore_first(to->q + at, edge.q, count);
    SHOAL_UNROLL
    for (int k = 0; k < VELOCITY_LEVELS; k++) {
        vstore_first(to->u + k * to->level + at, edge.share * vload(to->next_u + k * to->level + at) + 0, count);
    }
}

/* `has_last` says that the edges after the cells are the tile's too, and that no later vector has them. */
SHOAL_INLINE void keep_edges(const kept_planes *to, ptrdiff_t at, edge_pair q, int count, bool has_last)
{
    if (has_last) {
        keep_edge(to, at + to->after, q.after, count);
    }
    keep_edge(to, at, q.before, count);
    vstore_first(to->centred + at, 0.5F * (q.before.q + q.after.q), count);
}

/* Adds to two sums over a cell's edges, whose ratio is the depth of the flow through them. */
SHOAL_INLINE void add_passing(const kept_planes *planes, ptrdiff_t at, edge_pair q, vreal *sums)
{
    sums[0] += 0.5F * vabs(q.before.q + q.after.q) * (vabs(q.before.q) + vabs(q.after.q));
    sums[1] += vabs(q.before.q * q.before.share * vload(planes->next_u + at)) +
               vabs(q.after.q * q.after.share * vload(planes->next_u + at + planes->after));
}

SHOAL_INLINE void move_water(const subgrid_scheme *scheme, const outflows *all)
{
    const shoal_tile *tile = all->tile;
    SHOAL_GLOBAL float *eta = shoal_tile_write(tile, scheme->water.eta);
    SHOAL_GLOBAL float *flow_depth = shoal_tile_write(tile, scheme->flow_depth);
    water_planes water = water_planes_of(scheme, tile);
    const kept_planes along_x = kept_planes_of(scheme, tile, 0);
    const kept_planes along_y = all->q[1] ? kept_planes_of(scheme, tile, 1) : along_x;
    const int nx = tile->nx;
    for (int j = 0; j < tile->ny; j++) {
        const row_metric metric = metric_of(tile->grid, tile->j + j);
        for (int i = 0; i < nx; i += VLANES) {
            const ptrdiff_t at = j * tile->stride + i;
            const vreal own = affordable(all, i, j);
            const edge_pair x = limit_discharges(all, 0, i, j, own);
            vreal inflow = metric.west * (x.before.q - x.after.q);
            vreal passing[] = {vsplat(0), vsplat(TINY * TINY)};
            add_passing(&along_x, at, x, passing);
            keep_edges(&along_x, at, x, nx - i, along_x.edges > nx && i + VLANES >= nx);
            if (all->q[1]) {
                const edge_pair y = limit_discharges(all, 1, i, j, own);
                inflow += metric.south * y.before.q - metric.north * y.after.q;
                add_passing(&along_y, at, y, passing);
                keep_edges(&along_y, at, y, nx - i, along_y.edges > tile->ny && j + 1 == tile->ny);
            }
            vstore_first(flow_depth + at, passing[0] / passing[1], nx - i);
            add_depth(scheme, tile, &water, eta, at, all->dt * inflow, nx - i);
        }
    }
}

/* Adds the volumes that the tile's cells have passed to one flux register. `axis` is a constant, which keeps
 * what it indexes in a device's registers. */
SHOAL_INLINE void add_to_register(const outflows *all, SHOAL_GLOBAL const shoal_flux_register *entry, int axis)
{
    const shoal_tile *tile = all->tile;
    const shoal_grid *grid = tile->grid;
    const int64_t owner = entry->owner - (axis ? tile->j : tile->i);
    const int64_t offset = (axis ? tile->i : tile->j) - entry->first;
    const bool is_before = entry->edge == entry->owner;
    SHOAL_GLOBAL double *sums = shoal_array_at(tile, entry->sums);
    for (int k = 0;
         all->q[axis] && owner >= 0 && owner < (axis ? tile->ny : tile->nx) && k < (axis ? tile->nx : tile->ny); k++) {
        const int i = axis ? k : (int)owner;
        const int j = axis ? (int)owner : k;
        if (offset + k < 0 || offset + k >= (int64_t)(entry->sums.size / sizeof *sums) ||
            all->q[axis][(j + (axis && !is_before)) * tile->stride + i + (!axis && !is_before)] == 0) {
            continue;
        }
        const edge_pair q = limit_discharges(all, axis, i, j, affordable(all, i, j));
        const row_metric metric = metric_of(grid, tile->j + j);
        const double length = shoal_scaled(grid->area[tile->j + j], !axis       ? metric.west
                                                                    : is_before ? metric.south
                                                                                : metric.north);
        const double scale = shoal_scaled(length, shoal_narrow(entry->sign) * all->dt);
        sums[offset + k] =
            shoal_plus(sums[offset + k], shoal_scaled(scale, vlane(is_before ? q.before.q : q.after.q, 0)));
    }
}

#endif
