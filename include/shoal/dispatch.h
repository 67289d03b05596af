/* What the core tells each kernel. It is read only by prelude.h, is installed with the core, and is no part of the ABI.
 * A place is an offset into the device's memory. */
#ifndef SHOAL_DISPATCH_H
#define SHOAL_DISPATCH_H

#include <shoal/grid.h>

/* A tile's row in the table has these flags, and then the place of each field's cell (0, 0). */
enum { SHOAL_ROW_ASLEEP = 1, SHOAL_ROW_JUST_WOKEN = 2, SHOAL_ROW_AWAKE = 4 };

enum { SHOAL_REPORT_RESERVE = 1 << 9 }; /* among the grid's `reached` */

/* One for the grid, and then one for each tile. All zeros say that there is nothing to tell. */
typedef struct {
    uint32_t undeclared; /* 1 more than the index of a field that a kernel should not have touched */
    uint32_t reached;    /* a bit for each sleeping neighbour that the wave has reached */
    int64_t haste;       /* the bits of infinity, less those of the least crossing time; the greatest for NaN */
} shoal_report;

#define SHOAL_INFINITY_BITS 0x7FF0000000000000

typedef struct {
    int64_t table, reports, metric; /* places. The metric's arrays follow each other, as in shoal_grid */
    int64_t nowhere;                /* cell (0, 0) of a plane for what is not declared */
    shoal_axis x, y;
    double radius;
    int64_t stride, level_stride;
    float per_height;
    int32_t index, dimensions, spherical, periodic[2];
    int32_t tile_nx, tile_ny, columns, rows;

    int32_t field_count;
    uint64_t first_field, field_size;     /* a field's address on the host tells its index */
    uint64_t doubles, readable, writable; /* a bit for each field */
    uint64_t absent;                      /* the sparse ones that no tile stores */

    int64_t step_index;
    double start, dt, end;

    int64_t list; /* the place of the tiles' indices */
    int32_t item_columns, item_rows;
    int64_t scratch, scratch_each;

    /* A view writes `values`: for a window's cells, or for those listed at `cells`. */
    shoal_window window;
    int64_t cells, values;
} shoal_dispatch;

#endif
