/* The sweep along y on a device. An item runs the line sweep down a segment of a column, and its neighbours down the
 * columns beside it, as the lanes of the host's vectors do. A cell's bits do not depend on where its tile ends, and so
 * not on where its segment ends either. */
#ifndef SHOAL_DETAIL_DEVICE_COLUMNS_H
#define SHOAL_DETAIL_DEVICE_COLUMNS_H

#include <shoal/detail/device_cells.h>

enum { SHOAL_SEGMENT = 32 }; /* cells. The edges at its ends are solved twice */

#ifdef SHOAL_DEVICE

/* Sweeps the rows from `start` up to `stop` of column i. */
SHOAL_INLINE void shoal_segment_sweep(const shoal_scheme *scheme, const shoal_planes *planes, const shoal_tile *tile,
                                      float dt, int i, int start, int stop)
{
    const shoal_sweep_kind kind = {false, SHOAL_ORDER};
    const int stride = (int)tile->stride;
    const shoal_device_tile segment = shoal_tile_part(tile, i, start, 1, stop - start);
    const bool has_register = i >= 0 && i < tile->nx && shoal_registers_concern(scheme, &segment.shown, false);
    shoal_stencil cells = {0};
    shoal_stencil_load(&cells, kind.order - 1, planes, (start - kind.order) * stride + i);
    shoal_stencil_load(&cells, kind.order, planes, (start - kind.order + 1) * stride + i);
    const shoal_line first = shoal_stencil_line(&cells, planes, tile, dt, 0, 0, false);
    shoal_flux_rules rules = shoal_scheme_rules(scheme, &first, false, SHOAL_LIMITER);
    shoal_loop_state carried = {
        .cell = shoal_cell_load(&first, kind.order - 1, rules.dry_depth), .needed = 1, .speed_bound = INFINITY};
    shoal_flux_buffer buffer;
    shoal_buffer_clear(&buffer, kind);
    for (int j = start + 1 - 2 * kind.order; j < stop; j++) {
        const int at = j * stride + i;
        const float before = carried.mass;
        if (j + 1 < stop) {
            shoal_stencil_load(&cells, kind.order + 1, planes, at + (kind.order + 1) * stride);
        }
        shoal_line line = shoal_stencil_line(&cells, planes, tile, dt, at, j, false);
        shoal_stencil_roughen(&cells, kind.order, planes, &rules);
        shoal_line_solve(&line, 0, &buffer, 0, &carried, kind, &rules);
        if (j >= start) {
            shoal_stencil_store(&cells, planes, at);
        }
        if (__builtin_expect(has_register, 0) && j >= start) {
            shoal_registers_add_cell(scheme, tile, &line, i, j, false, (float2){before, carried.mass});
        }
        SHOAL_UNROLL
        for (int slot = 0; slot <= kind.order; slot++) {
            shoal_stencil_move(&cells, slot, slot + 1);
        }
    }
}

/* The western ghost columns come last among the items, so that each warp starts on a sector. In 1D this only copies. */
SHOAL_DEVICE_KERNEL(shoal_sweep_y, shoal_sweep_turn)
{
    const int margin = given->is_first ? SHOAL_ORDER : 0;
    const int column = i < tile->nx + margin ? i : tile->nx + margin - 1 - i;
    const int start = j * SHOAL_SEGMENT;
    if (column < -margin || start >= tile->ny) {
        return;
    }
    const shoal_planes planes = shoal_planes_of(given, tile, false);
    if (tile->grid->dimensions == 2) {
        shoal_segment_sweep(&given->scheme, &planes, tile, shoal_narrow(step->dt), column, start,
                            min(start + SHOAL_SEGMENT, tile->ny));
    } else {
        shoal_stencil cells;
        shoal_stencil_load(&cells, 0, &planes, column);
        shoal_stencil_store(&cells, &planes, column);
    }
}

#else

static inline shoal_launch shoal_columns_launch(const shoal_sweep_turn *turn, const shoal_tile *largest,
                                                const char *defines)
{
    const int columns = largest->nx + 2 * turn->scheme.order * turn->is_first;
    return (shoal_launch){"shoal_sweep_y",
                          turn,
                          sizeof *turn,
                          SHOAL_SECTOR * shoal_parts(columns, SHOAL_SECTOR),
                          shoal_parts(largest->ny, SHOAL_SEGMENT),
                          defines};
}

#endif

#endif
