/* The head pushes the discharges, and is kept for the next guess. */
#ifndef DISPERSION_PUSH_H
#define DISPERSION_PUSH_H

#include "dispersion_rim.h"

/* By column: a row's cells, and its east and north faces. */
typedef struct {
    float averaged[ROW_ROOM], height[ROW_ROOM];
    float east_depth[ROW_ROOM], north_depth[ROW_ROOM];
    float east_pull[ROW_ROOM], north_pull[ROW_ROOM]; /* G phi over the depth, times the spacing */
} push_row;

typedef struct {
    const dispersion_scheme *scheme;
    const shoal_tile *tile;
    water_planes water;
    tile_box joined;
    SHOAL_GLOBAL const float *head, *speed, *acceleration;
    SHOAL_GLOBAL float *hu, *hv;
} push_job;

SHOAL_INLINE void load_water(const push_job *job, int j, bool linear, push_row *row)
{
    const tile_box joined = holds_row(job->joined, j) ? job->joined : (tile_box){{0, 0}, {0, 0}};
    const water_planes water = job->water;
    const int stop = SHOAL_TILE_NX(job->tile) + 2;
    SHOAL_UNROLL_CELLS
    for (int i = -LEAD; i < stop; i += VLANES) {
        const ptrdiff_t at = j * water.north + i;
        fetch_ahead((linear ? water.still_depth : water.bed) + at, water.north);
        fetch_ahead(water.eta + at, water.north);
        fetch_ahead(job->head + at, water.north);
        const water_cells cells = water_at(&water, at, linear);
        vstore(row->averaged + MARGIN + i, within(joined, i, to_average(cells, linear)));
        vstore(row->height + MARGIN + i, cells.height);
    }
}

SHOAL_INLINE vreal pull_over(face one, SHOAL_GLOBAL const float *head, ptrdiff_t step, vreal thrust)
{
    const vreal before = vload(head);
    const vreal after = vload(head + step);
    return vwhere(is_positive(one.depth), vfma(one.steepness, before + after, after - before) - thrust);
}

/* The solver's step has not seen its own uplift, so the push also makes up for the force of half of that. */
SHOAL_INLINE vreal thrust_between(const push_job *job, ptrdiff_t at, ptrdiff_t step, bool linear)
{
    if (linear || !job->acceleration) {
        return vsplat(0);
    }
    return vfma(vsplat(0.5F * job->scheme->elapsed), vload(job->speed + at + step) - vload(job->speed + at),
                bed_thrust(job->acceleration, job->water.bed, at, step, job->scheme->water.gravity));
}

/* From column -1 to nx. */
SHOAL_INLINE void find_pulls(const push_job *job, int j, bool linear, push_row *row, const push_row *above)
{
    SHOAL_GLOBAL const float *head = job->head + j * job->water.north;
    const ptrdiff_t up = job->water.north;
    const int nx = SHOAL_TILE_NX(job->tile);
    SHOAL_UNROLL_CELLS
    for (int i = -VLANES; i <= nx; i += VLANES) {
        const int at = MARGIN + i;
        const vreal own = vload(row->averaged + at);
        const vreal height = vload(row->height + at);
        const face east =
            face_between(own, vload(row->averaged + at + 1), vload(row->height + at + 1) - height, linear);
        const face north = face_between(own, vload(above->averaged + at), vload(above->height + at) - height, linear);
        vstore(row->east_depth + at, east.depth);
        vstore(row->north_depth + at, north.depth);
        vstore(row->east_pull + at, pull_over(east, head + i, 1, thrust_between(job, j * up + i, 1, linear)));
        vstore(row->north_pull + at, pull_over(north, head + i, up, thrust_between(job, j * up + i, up, linear)));
    }
}

/* A face's force, smoothed with the parallel faces on its two sides. Without that, a step is unstable in 2D. */
SHOAL_INLINE vreal smoothed(const float *depth, const float *pull, const float *depth_before, const float *pull_before,
                            const float *depth_after, const float *pull_after)
{
    const vreal shared = vfma(vmin(vload(depth), vload(depth_before)), vload(pull_before) - vload(pull),
                              vmin(vload(depth), vload(depth_after)) * (vload(pull_after) - vload(pull)));
    return vfma(vsplat(0.25F), shared, vload(depth) * vload(pull));
}

SHOAL_INLINE vreal east_force(const push_row *below, const push_row *row, const push_row *above, int at)
{
    return smoothed(row->east_depth + at, row->east_pull + at, below->east_depth + at, below->east_pull + at,
                    above->east_depth + at, above->east_pull + at);
}

SHOAL_INLINE vreal north_force(const push_row *row, int at)
{
    const float *depth = row->north_depth + at;
    const float *pull = row->north_pull + at;
    return smoothed(depth, pull, depth - 1, pull - 1, depth + 1, pull + 1);
}

SHOAL_INLINE void add_push(const push_job *job, int i, int j, vreal east, vreal north)
{
    const shoal_tile *tile = job->tile;
    const float impulse = job->scheme->push * job->scheme->water.gravity;
    SHOAL_GLOBAL float *hu = job->hu + j * tile->stride + i;
    SHOAL_GLOBAL float *hv = job->hv + j * tile->stride + i;
    fetch_ahead(hu, job->water.north);
    fetch_ahead(hv, job->water.north);
    vstore_first(hu, vfma(vsplat(impulse * tile->grid->per_width[tile->j + j]), east, vload(hu)),
                 SHOAL_TILE_NX(tile) - i);
    vstore_first(hv, vfma(vsplat(impulse * tile->grid->per_height), north, vload(hv)), SHOAL_TILE_NX(tile) - i);
}

/* A cell gains the mean of its two faces' forces. `south` has those under the row, and gets those over it. */
SHOAL_INLINE void push_centres(const push_job *job, int j, const push_row *below, const push_row *row,
                               const push_row *above, float *south)
{
    const int nx = SHOAL_TILE_NX(job->tile);
    vreal last = east_force(below, row, above, MARGIN - VLANES);
    SHOAL_UNROLL_CELLS
    for (int i = 0; i < nx; i += VLANES) {
        const vreal east = east_force(below, row, above, MARGIN + i);
        const vreal north = north_force(row, MARGIN + i);
        add_push(job, i, j, 0.5F * (east + vshift(last, east)), 0.5F * (north + vload(south + i)));
        vstore(south + i, north);
        last = east;
    }
}

/* A staggered solver corrects the level for its long step, and is stable only if the head is corrected alike. */
SHOAL_INLINE void correct_heads(const push_job *job, int j, const push_row *below, const push_row *row, float *heads)
{
    const shoal_grid *grid = job->tile->grid;
    const int64_t place = job->tile->j + j;
    const float along_x = job->scheme->time_correction * grid->per_width[place] * grid->per_width[place];
    const float along_y = job->scheme->time_correction * grid->per_area[place] * grid->per_height;
    SHOAL_UNROLL_CELLS
    for (int i = 0; i <= SHOAL_TILE_NX(job->tile); i += VLANES) {
        const int at = MARGIN + i;
        const vreal head = vload(job->head + j * job->water.north + i);
        const vreal east = vload(row->east_depth + at) * vload(row->east_pull + at) -
                           vload(row->east_depth + at - 1) * vload(row->east_pull + at - 1);
        const vreal north = grid->south_edge[place + 1] * vload(row->north_depth + at) * vload(row->north_pull + at) -
                            grid->south_edge[place] * vload(below->north_depth + at) * vload(below->north_pull + at);
        const vmask is_at_rest = vand(vequal(head, vsplat(0)), vequal(vload(row->height + at), vsplat(0)));
        vstore(heads + i, vwhere(vnot(is_at_rest), head + (along_x * east + along_y * north)));
    }
}

SHOAL_INLINE void push_edges(const push_job *job, int j, const push_row *row, const float *heads, const float *above)
{
    const float gravity = job->scheme->water.gravity;
    SHOAL_UNROLL_CELLS
    for (int i = 0; i < SHOAL_TILE_NX(job->tile); i += VLANES) {
        const ptrdiff_t at = j * job->water.north + i;
        const vreal east =
            vload(heads + i + 1) - vload(heads + i) - bed_thrust(job->acceleration, job->water.bed, at, 1, gravity);
        const vreal north = vload(above + i) - vload(heads + i) -
                            bed_thrust(job->acceleration, job->water.bed, at, job->water.north, gravity);
        add_push(job, i, j, vload(row->east_depth + MARGIN + i) * east, vload(row->north_depth + MARGIN + i) * north);
    }
}

/* A head of 0 keeps no change, so that the guess in a sleeping tile is 0. */
SHOAL_INLINE void keep_head(const push_job *job, int j)
{
    const shoal_tile *tile = job->tile;
    const ptrdiff_t first = j * tile->stride;
    SHOAL_GLOBAL float *head = (SHOAL_GLOBAL float *)shoal_tile_write(tile, job->scheme->head) + first;
    SHOAL_GLOBAL float *change = (SHOAL_GLOBAL float *)shoal_tile_write(tile, job->scheme->change) + first;
    const vreal share = vsplat(job->scheme->share);
    const vreal gain = vsplat(job->scheme->is_first ? 0 : job->scheme->share);
    const int nx = SHOAL_TILE_NX(tile);
    SHOAL_UNROLL_CELLS
    for (int i = 0; i < nx; i += VLANES) {
        const vreal found = vload(job->head + first + i);
        fetch_ahead(head + i, job->water.north);
        fetch_ahead(change + i, job->water.north);
        const vreal correction = found - vfma(share, vload(change + i), vload(head + i));
        const vreal kept = vwhere(vnot(vequal(found, vsplat(0))), vfma(share - 1, correction, found));
        vstore_first(change + i, vwhere(vnot(vequal(kept, vsplat(0))), vfma(gain, correction, vload(change + i))),
                     nx - i);
        vstore_first(head + i, kept, nx - i);
    }
}

SHOAL_INLINE void push_tile(const dispersion_scheme *scheme, const shoal_tile *tile, bool linear)
{
    const push_job job = {scheme,
                          tile,
                          planes_of(scheme, tile, linear),
                          box_in(tile, scheme->joined),
                          shoal_tile_read(tile, scheme->from),
                          shoal_tile_read(tile, scheme->speed),
                          acceleration_of(scheme, tile),
                          shoal_tile_write(tile, scheme->water.hu),
                          shoal_tile_write(tile, scheme->water.hv)};
    __attribute__((aligned(64))) push_row rows[3]; /* the row j is at (j + 1) % 3 */
    __attribute__((aligned(64))) float lines[2][ROW_ROOM];
    load_water(&job, -1, linear, &rows[0]);
    SHOAL_UNROLL_CELLS
    for (int j = -1; j <= SHOAL_TILE_NY(tile); j++) {
        const push_row *below = &rows[(j + 3) % 3];
        push_row *row = &rows[(j + 1) % 3];
        push_row *next = &rows[(j + 2) % 3]; /* its faces are still those of the row j - 2 */
        load_water(&job, j + 1, linear, next);
        find_pulls(&job, j, linear, row, next);
        if (linear && j >= 0) {
            correct_heads(&job, j, below, row, lines[j % 2]);
        }
        SHOAL_UNROLL_CELLS
        for (int i = 0; !linear && j < 0 && i < SHOAL_TILE_NX(tile); i += VLANES) {
            vstore(lines[0] + i, north_force(row, MARGIN + i));
        }
        if (j <= 0) {
            continue;
        }
        if (linear) {
            push_edges(&job, j - 1, below, lines[1 - j % 2], lines[j % 2]);
        } else {
            push_centres(&job, j - 1, &rows[(j + 2) % 3], &rows[j % 3], &rows[(j + 1) % 3], lines[0]);
            push_rim(scheme, tile, j - 1);
        }
        keep_head(&job, j - 1);
    }
}

#endif
