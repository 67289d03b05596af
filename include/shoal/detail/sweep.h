/* The sweep: one step of the shallow-water equations on a tile, split by dimension, in place. The first sweep also
 * covers the ghost cells that the second reads, so a step needs one halo exchange. A device has its own, in
 * device_rows.h and device_columns.h. */
#ifndef SHOAL_DETAIL_SWEEP_H
#define SHOAL_DETAIL_SWEEP_H

#include <shoal/detail/flux_register.h>

/* Whether the first lanes of a vector of cells have the very bits of still water at the sea level, or of its land. */
SHOAL_INLINE bool shoal_cells_at_rest(const shoal_line *line, int index, int lanes, bool along_x, vreal sea_level)
{
    const ptrdiff_t at = along_x ? index : index * line->stride;
    vint difference = (vas_int(vload(line->eta + at)) ^ vas_int(sea_level)) | vas_int(vload(line->q + at)) |
                      vas_int(vload(line->p + at));
    if (line->low) {
        difference |= vas_int(vload(line->low + at));
    }
    return !(~vbits(vequal(vto_real(difference), vsplat(0))) & shoal_lanes(0, along_x ? lanes : line->lanes));
}

/* Moves a line's start by so many elements. */
SHOAL_INLINE void shoal_line_move(shoal_line *line, ptrdiff_t by)
{
    line->eta += by;
    line->q += by;
    line->p += by;
    line->bed += by;
    line->low = line->low ? line->low + by : NULL;
    line->manning = line->manning ? line->manning + by : NULL;
    line->sills = line->sills ? line->sills + by : NULL;
    line->heads = line->heads ? line->heads + by : NULL;
    line->first_cell += by;
}

/* Nothing crosses an edge between two cells at rest, unless it has a head. Trims such cells off both ends of a line,
 * but for those that the step can reach, and returns how many were trimmed off its start. */
SHOAL_INLINE int shoal_line_trim(shoal_line *line, bool along_x, vreal sea_level)
{
    const int increment = along_x ? VLANES : 1;
    const int length = line->length;
    int first = 0;
    int last = (length - 1) / increment * increment;
    if (shoal_cells_at_rest(line, -1, 1, along_x, sea_level)) {
        while (first <= last && shoal_cells_at_rest(line, first, length - first, along_x, sea_level)) {
            first += increment;
        }
    }
    if (shoal_cells_at_rest(line, length, 1, along_x, sea_level)) {
        if (first > last) {
            line->length = 0;
            return 0;
        }
        while (last > first && shoal_cells_at_rest(line, last, length - last, along_x, sea_level)) {
            last -= increment;
        }
    }
    const int start = first > 0 ? first - increment : 0;
    shoal_line_move(line, along_x ? start : start * line->stride);
    line->first_row += along_x ? 0 : start;
    line->length = (last + increment < length ? last + increment + 1 : length) - start;
    return start;
}

/* The first row or strip of columns. */
SHOAL_INLINE shoal_line shoal_line_of_tile(const shoal_scheme *scheme, const shoal_tile *tile, float dt, bool along_x)
{
    const shoal_water *water = &scheme->water;
    shoal_line whole = {.eta = shoal_tile_write(tile, water->eta),
                        .q = shoal_tile_write(tile, along_x ? water->hu : water->hv),
                        .p = shoal_tile_write(tile, along_x ? water->hv : water->hu),
                        .bed = shoal_tile_read(tile, water->bed),
                        .manning = shoal_scheme_manning(scheme, tile),
                        .sills = shoal_crests_sills(scheme->crests, tile, !along_x),
                        .heads = shoal_heads_read(scheme->heads, tile, !along_x),
                        .sill_step = 1,
                        .sill_levels = tile->level_stride,
                        .stride = tile->stride,
                        .length = along_x ? tile->nx : tile->ny,
                        .dt = dt,
                        .grid = tile->grid,
                        .tile = tile,
                        .low_field = scheme->low.field};
    whole.has_edge_fields = whole.sills || whole.heads;
    return whole;
}

/* `margin` is the number of ghost lines to sweep as well, on either side. */
SHOAL_INLINE void shoal_sweep_lines(const shoal_scheme *scheme, const shoal_tile *tile, float dt, int margin,
                                    shoal_sweep_kind kind, shoal_limiter limiter, vreal *fluxes)
{
    shoal_line whole = shoal_line_of_tile(scheme, tile, dt, kind.along_x);
    const int lines = kind.along_x ? tile->ny : tile->nx;
    const int increment = kind.along_x ? 1 : VLANES;
    const bool has_register = shoal_registers_concern(scheme, tile, kind.along_x);
    for (int index = -margin; index < lines + margin; index += increment) {
        if (!whole.low && shoal_tile_stores(tile, scheme->low.field)) {
            whole.low = shoal_tile_write(tile, scheme->low.field);
        }
        shoal_line line = whole;
        line.lanes = lines + margin - index;
        line.first_row = kind.along_x ? tile->j + index : tile->j;
        shoal_line_move(&line, kind.along_x ? index * tile->stride : index);
        const int start = line.heads ? 0 : shoal_line_trim(&line, kind.along_x, vsplat(scheme->water.sea_level));
        if (line.length == 0) {
            continue;
        }
        shoal_line_sweep(line, kind, shoal_scheme_rules(scheme, &line, kind.along_x, limiter),
                         has_register ? fluxes : NULL);
        for (int lane = index < 0 ? -index : 0; has_register && lane < increment && index + lane < lines; lane++) {
            shoal_registers_add(scheme, tile, &line, kind, fluxes, lane, index + lane, start);
        }
    }
}

/* The first order and the default limiter are compiled as loops of their own. */
SHOAL_INLINE void shoal_sweep_along(const shoal_scheme *scheme, const shoal_tile *tile, float dt, int margin,
                                    bool along_x)
{
    vreal fluxes[SHOAL_WIDEST_TILE + 2 * SHOAL_GHOSTS];
    if (scheme->order == 1) {
        shoal_sweep_lines(scheme, tile, dt, margin, (shoal_sweep_kind){along_x, 1}, SHOAL_MC, fluxes);
    } else if (scheme->limiter == SHOAL_MC) {
        shoal_sweep_lines(scheme, tile, dt, margin, (shoal_sweep_kind){along_x, 2}, SHOAL_MC, fluxes);
    } else {
        shoal_sweep_lines(scheme, tile, dt, margin, (shoal_sweep_kind){along_x, 2}, scheme->limiter, fluxes);
    }
}

__attribute__((noinline)) static void shoal_sweep_x(const shoal_scheme *scheme, const shoal_tile *tile, float dt,
                                                    int margin)
{
    shoal_sweep_along(scheme, tile, dt, margin, true);
}

__attribute__((noinline)) static void shoal_sweep_y(const shoal_scheme *scheme, const shoal_tile *tile, float dt,
                                                    int margin)
{
    shoal_sweep_along(scheme, tile, dt, margin, false);
}

/* The order of the two sweeps alternates, which keeps the splitting second order. */
static inline void shoal_sweep_tile(const shoal_scheme *scheme, const shoal_tile *tile, const shoal_step *step)
{
    const float dt = (float)step->dt;
    if (tile->grid->dimensions == 1) {
        shoal_sweep_x(scheme, tile, dt, 0);
    } else if (step->index % 2) {
        shoal_sweep_x(scheme, tile, dt, scheme->order);
        shoal_sweep_y(scheme, tile, dt, 0);
    } else {
        shoal_sweep_y(scheme, tile, dt, scheme->order);
        shoal_sweep_x(scheme, tile, dt, 0);
    }
}

#endif
