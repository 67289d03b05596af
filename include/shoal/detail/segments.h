/* The sweep on a device. A work-item copies a segment of a line, with the cells around it, and runs the line sweep on
 * its copy. The first sweep of a step writes to the scratch and the second back, so that no item reads what another has
 * written. A cell's bits do not depend on where its tile ends, and so not on where its segment ends either. */
#ifndef SHOAL_DETAIL_SEGMENTS_H
#define SHOAL_DETAIL_SEGMENTS_H

#include <shoal/detail/flux_register.h>

enum { SHOAL_SEGMENT = 16 };

/* The fields of a segment. The sweep changes the first four. */
enum { SHOAL_ETA, SHOAL_HU, SHOAL_HV, SHOAL_LOW, SHOAL_BED, SHOAL_MANNING, SHOAL_SEGMENT_FIELDS };

typedef struct {
    shoal_scheme scheme;
    bool is_first;
} shoal_segments;

#ifdef SHOAL_DEVICE

/* Cell (0, 0) of one of those fields; NULL for a sparse one that is not stored. */
SHOAL_INLINE __global float *shoal_segments_array(const shoal_tile *tile, const shoal_scheme *scheme, int which,
                                                  bool in_scratch)
{
    const ptrdiff_t first = SHOAL_GHOSTS + (tile->grid->dimensions == 2 ? SHOAL_GHOSTS * tile->stride : 0);
    if (which == SHOAL_MANNING) {
        return (__global float *)shoal_scheme_manning(scheme, tile);
    }
    if (which == SHOAL_BED) {
        return (__global float *)shoal_tile_read(tile, scheme->water.bed);
    }
    if (which == SHOAL_LOW && !shoal_tile_stores(tile, scheme->low.field)) {
        return NULL;
    }
    if (in_scratch) {
        return (__global float *)shoal_tile_scratch(tile) + which * tile->level_stride + first;
    }
    const shoal_field *fields[] = {scheme->water.eta, scheme->water.hu, scheme->water.hv, scheme->low.field};
    return (__global float *)shoal_tile_write(tile, fields[which]);
}

/* `index` is the line's in the tile, and `start` the first cell's along it. In 1D, the sweep along y only copies. */
SHOAL_INLINE void shoal_segment_sweep(const shoal_segments *given, const shoal_tile *tile, float dt, int index,
                                      int start, bool along_x)
{
    enum { ROOM = SHOAL_SEGMENT + 2 * SHOAL_GHOSTS };
    const shoal_scheme *scheme = &given->scheme;
    const shoal_sweep_kind kind = {along_x, SHOAL_ORDER};
    const int lines = along_x ? tile->ny : tile->nx;
    const int margin = given->is_first ? SHOAL_ORDER : 0;
    const int length = min((int)SHOAL_SEGMENT, (along_x ? tile->nx : tile->ny) - start);
    const int reach = along_x || tile->grid->dimensions == 2 ? SHOAL_ORDER : 0;
    index -= margin;
    if (length <= 0 || index >= lines + margin) {
        return;
    }
    const ptrdiff_t increment = along_x ? 1 : tile->stride;
    const ptrdiff_t first = start * increment + index * (along_x ? tile->stride : 1);
    float cells[SHOAL_SEGMENT_FIELDS][ROOM];
    float *copies[SHOAL_SEGMENT_FIELDS];
    vreal fluxes[ROOM];
    SHOAL_UNROLL
    for (int f = 0; f < SHOAL_SEGMENT_FIELDS; f++) {
        __global const float *from = shoal_segments_array(tile, scheme, f, !given->is_first);
        copies[f] = from ? cells[f] + SHOAL_GHOSTS : NULL;
        for (int k = -reach; from && k < length + reach; k++) {
            cells[f][SHOAL_GHOSTS + k] = from[first + k * increment];
        }
    }
    const shoal_device_tile part =
        along_x ? shoal_tile_part(tile, start, index, length, 1) : shoal_tile_part(tile, index, start, 1, length);
    __global const float *sills = SHOAL_CRESTS ? shoal_crests_sills(scheme->crests, tile, !along_x) : NULL;
    __global const float *heads = SHOAL_HEADS ? shoal_heads_read(scheme->heads, tile, !along_x) : NULL;
    const shoal_line line = {.eta = cells[SHOAL_ETA] + SHOAL_GHOSTS,
                             .q = cells[along_x ? SHOAL_HU : SHOAL_HV] + SHOAL_GHOSTS,
                             .p = cells[along_x ? SHOAL_HV : SHOAL_HU] + SHOAL_GHOSTS,
                             .bed = cells[SHOAL_BED] + SHOAL_GHOSTS,
                             .low = copies[SHOAL_LOW],
                             .manning = copies[SHOAL_MANNING],
                             .sills = sills ? sills + first : NULL,
                             .heads = heads ? heads + first : NULL,
                             .has_edge_fields = sills || heads,
                             .sill_step = increment,
                             .sill_levels = tile->level_stride,
                             .stride = 1,
                             .length = length,
                             .lanes = 1,
                             .dt = dt,
                             .grid = tile->grid,
                             .first_row = part.shown.j};
    if (reach) {
        const bool has_register = index >= 0 && index < lines && shoal_registers_concern(scheme, &part.shown, along_x);
        shoal_line_sweep(line, kind, shoal_scheme_rules(scheme, &line, along_x, SHOAL_LIMITER),
                         has_register ? fluxes : NULL);
        if (has_register) {
            shoal_registers_add(scheme, &part.shown, &line, kind, fluxes, 0, 0, 0);
        }
    }
    SHOAL_UNROLL
    for (int f = 0; f <= SHOAL_LOW; f++) {
        __global float *to = shoal_segments_array(tile, scheme, f, given->is_first);
        for (int k = 0; to && k < length; k++) {
            to[first + k * increment] = cells[f][SHOAL_GHOSTS + k];
        }
    }
}

SHOAL_DEVICE_KERNEL(shoal_sweep_x, shoal_segments)
{
    shoal_segment_sweep(given, tile, shoal_narrow(step->dt), j, i * SHOAL_SEGMENT, true);
}

SHOAL_DEVICE_KERNEL(shoal_sweep_y, shoal_segments)
{
    shoal_segment_sweep(given, tile, shoal_narrow(step->dt), i, j * SHOAL_SEGMENT, false);
}

#else

static inline int shoal_segments_along(int cells)
{
    return (cells + SHOAL_SEGMENT - 1) / SHOAL_SEGMENT;
}

/* `defines` sets SHOAL_ORDER, SHOAL_LIMITER, SHOAL_CRESTS and SHOAL_HEADS. */
static inline shoal_status shoal_segments_launch(shoal_instance *self, shoal_scheme scheme, const char *defines,
                                                 const shoal_tile *largest, const shoal_step *step)
{
    const bool x_first = largest->grid->dimensions == 2 && step->index % 2;
    const shoal_segments x = {scheme, x_first};
    const shoal_segments y = {scheme, !x_first};
    shoal_launch both[2];
    both[!x_first] = (shoal_launch){
        "shoal_sweep_x", &x, sizeof x, shoal_segments_along(largest->nx), largest->ny + 2 * scheme.order * x_first,
        defines};
    both[x_first] = (shoal_launch){
        "shoal_sweep_y", &y, sizeof y, largest->nx + 2 * scheme.order * !x_first, shoal_segments_along(largest->ny),
        defines};
    return shoal_device_launch(self, both, 2, (SHOAL_LOW + 1) * (size_t)largest->level_stride * sizeof(float));
}

#endif

#endif
