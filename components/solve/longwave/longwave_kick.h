/* The kick: the surface's slope speeds up the discharges. */
#ifndef LONGWAVE_KICK_H
#define LONGWAVE_KICK_H

#include "longwave_scheme.h"

typedef struct {
    SHOAL_GLOBAL const float *eta, *low;
    SHOAL_GLOBAL const float *hu, *hv; /* only to fetch */
    vreal sea;
} surface;

SHOAL_INLINE vreal height_at(const surface *top, ptrdiff_t at, bool high)
{
    const vreal height = vload(top->eta + at) - top->sea;
    return high ? height + vload(top->low + at) : height;
}

/* What a row hands to the next, by column. */
typedef struct {
    float head[ROW_ROOM];                              /* P */
    float east_depth[ROW_ROOM], north_depth[ROW_ROOM]; /* of the edges */
    float north_pull[ROW_ROOM];                        /* d delta eta there, times the edge's length */
} kick_row;

SHOAL_INLINE void begin_heads(const longwave_scheme *scheme, const shoal_tile *tile, const tile_frame *frame,
                              const surface *top, bool high, kick_row *row)
{
    const vreal wall = wall_north_of(scheme, frame, -1);
    SHOAL_UNROLL_CELLS
    for (int i = 0; i <= frame->nx; i += VLANES) {
        const vreal depth = edge_depth(vload(frame->depth + i - frame->north), vload(frame->depth + i), wall);
        const vreal rise = height_at(top, i, high) - height_at(top, i - frame->north, high);
        vstore(row->north_pull + i, tile->grid->south_edge[tile->j] * depth * rise);
    }
}

/* Fills `row` for the row j, and one column past it. */
SHOAL_INLINE void find_heads(const longwave_scheme *scheme, const shoal_tile *tile, const tile_frame *frame,
                             const surface *top, bool high, int j, const kick_row *below, kick_row *row)
{
    const shoal_grid *grid = tile->grid;
    const float weight = scheme->time_correction;
    const vreal along_x = vsplat(weight * grid->per_width[tile->j + j] * grid->per_width[tile->j + j]);
    const vreal along_y = vsplat(weight * grid->per_area[tile->j + j] * grid->per_height);
    const vreal length = vsplat(grid->south_edge[tile->j + j + 1]);
    const vreal wall = vsplat(scheme->wall);
    const vreal north_wall = wall_north_of(scheme, frame, j);
    vreal last_pull = vsplat(0);
    SHOAL_UNROLL_CELLS
    for (int i = -VLANES; i <= frame->nx; i += VLANES) {
        const ptrdiff_t at = j * frame->north + i;
        fetch_ahead(frame->depth + at, frame, 3);
        fetch_ahead(top->eta + at, frame, 3);
        fetch_ahead(top->hu + at, frame, 1);
        fetch_ahead(top->hv + at, frame, 1);
        const vreal depth = vload(frame->depth + at);
        const vreal height = height_at(top, at, high);
        const vreal east_depth =
            within_columns(edge_depth(depth, vload(frame->depth + at + 1), wall), i, frame->first[0], frame->stop[0]);
        const vreal pull = east_depth * (height_at(top, at + 1, high) - height);
        if (i >= 0) {
            const vreal north_depth = edge_depth(depth, vload(frame->depth + at + frame->north), north_wall);
            const vreal north_pull = length * north_depth * (height_at(top, at + frame->north, high) - height);
            vstore(row->head + i, vfma(along_y, north_pull - vload(below->north_pull + i),
                                       vfma(along_x, pull - vshift(last_pull, pull), height)));
            vstore(row->east_depth + i, east_depth);
            vstore(row->north_depth + i, north_depth);
            vstore(row->north_pull + i, north_pull);
        }
        last_pull = pull;
    }
}

/* Closed edges lose whatever other components have given them. */
SHOAL_INLINE void push_row(SHOAL_GLOBAL float *discharges, int count, const float *depths, const float *heads,
                           const float *next_heads, float push)
{
    SHOAL_UNROLL_CELLS
    for (int i = 0; i < count; i += VLANES) {
        const vreal depth = vload(depths + i);
        const vreal pushed = vfma(push * depth, vload(next_heads + i) - vload(heads + i), vload(discharges + i));
        vstore_first(discharges + i, vselect(vless(vsplat(0), depth), pushed, vsplat(0)), count - i);
    }
}

SHOAL_INLINE void kick_tile(const longwave_scheme *scheme, const shoal_tile *tile, bool high)
{
    const shoal_grid *grid = tile->grid;
    const tile_frame frame = frame_of(scheme, tile);
    SHOAL_GLOBAL float *hu = shoal_tile_write(tile, scheme->water.hu);
    SHOAL_GLOBAL float *hv = shoal_tile_write(tile, scheme->water.hv);
    const surface top = {shoal_tile_read(tile, scheme->water.eta),
                         high ? shoal_tile_read(tile, scheme->low.field) : NULL, hu, hv,
                         vsplat(scheme->water.sea_level)};
    const float push = -scheme->water.gravity * scheme->kick;
    __attribute__((aligned(64))) kick_row rows[2];
    begin_heads(scheme, tile, &frame, &top, high, &rows[1]);
    SHOAL_UNROLL_CELLS
    for (int j = 0; j <= tile->ny; j++) {
        kick_row *row = &rows[j % 2];
        const kick_row *below = &rows[1 - j % 2];
        find_heads(scheme, tile, &frame, &top, high, j, below, row);
        if (j > 0) {
            push_row(hu + (j - 1) * frame.north, frame.nx, below->east_depth, below->head, below->head + 1,
                     push * grid->per_width[tile->j + j - 1]);
            push_row(hv + (j - 1) * frame.north, frame.nx, below->north_depth, below->head,
                     frame.north ? row->head : below->head, push * grid->per_height);
        }
    }
}

#endif
