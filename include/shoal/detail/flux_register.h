/* The sweep's entries in the flux registers and the meters. */
#ifndef SHOAL_DETAIL_FLUX_REGISTER_H
#define SHOAL_DETAIL_FLUX_REGISTER_H

#include <shoal/detail/scheme.h>
#include <shoal/doubles.h>
#include <shoal/flux_register.h>

/* The index of the first register from `k` on that this tile adds to in this direction, or -1. */
SHOAL_INLINE int shoal_register_next(const shoal_scheme *scheme, const shoal_tile *tile, bool along_x, int k)
{
    SHOAL_GLOBAL const shoal_flux_register *registers = shoal_array_at(tile, scheme->registers);
    for (; k < (int)(scheme->registers.size / sizeof *registers); k++) {
        const int64_t owner = registers[k].owner - (along_x ? tile->i : tile->j);
        if (registers[k].along_x == along_x && owner >= 0 && owner < (along_x ? tile->nx : tile->ny)) {
            return k;
        }
    }
    return -1;
}

/* Whether the tile has a register or a meter in this direction. */
SHOAL_INLINE bool shoal_registers_concern(const shoal_scheme *scheme, const shoal_tile *tile, bool along_x)
{
    return shoal_register_next(scheme, tile, along_x, 0) >= 0 ||
           (scheme->meters.places.size &&
            shoal_meter_next(&scheme->meters, tile, !along_x, shoal_meter_window(tile, !along_x), -1) >= 0);
}

SHOAL_INLINE void shoal_meters_add(const shoal_meters *meters, const shoal_tile *tile, shoal_window edges,
                                   shoal_sweep_kind kind, const vreal *fluxes, int lane, double scale)
{
    const int axis = !kind.along_x;
    SHOAL_GLOBAL const shoal_meter *places = shoal_array_at(tile, meters->places);
    SHOAL_GLOBAL double *volumes = shoal_array_at(tile, meters->volumes);
    const shoal_window own = shoal_window_overlap(edges, shoal_meter_window(tile, axis));
    for (int k = -1; (k = shoal_meter_next(meters, tile, axis, own, k)) >= 0;) {
        const int cell = (int)(axis ? places[k].j - edges.j : places[k].i - edges.i);
        volumes[k] = shoal_plus(volumes[k], shoal_scaled(scale, shoal_line_flux_before(fluxes, kind, lane, cell)));
    }
}

/* Adds the volumes that a line sweep has passed to both. `lane` of the `fluxes` holds the tile's line `index`,
 * which was swept from its cell `start` on. */
SHOAL_INLINE void shoal_registers_add(const shoal_scheme *scheme, const shoal_tile *tile, const shoal_line *line,
                                      shoal_sweep_kind kind, const vreal *fluxes, int lane, int index, int start)
{
    SHOAL_GLOBAL const shoal_flux_register *registers = shoal_array_at(tile, scheme->registers);
    const shoal_grid *grid = tile->grid;
    /* Along y every row gives the same length but for rounding. Row 0 is used, so that all tiles get the same bits. */
    const int64_t row = kind.along_x ? line->first_row : 0;
    const double length = shoal_scaled(grid->area[row], kind.along_x ? grid->per_width[row] : grid->per_area[row]);
    const double scale = shoal_scaled(length, line->dt);
    for (int k = -1; (k = shoal_register_next(scheme, tile, kind.along_x, k + 1)) >= 0;) {
        SHOAL_GLOBAL double *sums = shoal_array_at(tile, registers[k].sums);
        const int64_t place = (kind.along_x ? tile->j : tile->i) + index - registers[k].first;
        const int cell = (int)(registers[k].edge - (kind.along_x ? tile->i : tile->j)) - start;
        if (cell >= 0 && cell <= line->length && place >= 0 &&
            place < (int64_t)(registers[k].sums.size / sizeof *sums)) {
            const float inward = shoal_narrow(registers[k].sign) * shoal_line_flux_before(fluxes, kind, lane, cell);
            sums[place] = shoal_plus(sums[place], shoal_scaled(scale, inward));
        }
    }
    if (scheme->meters.places.size) {
        const shoal_window edges = {tile->i + start, tile->j + index, line->length + 1, 1};
        const shoal_window column = {tile->i + index, tile->j + start, 1, line->length + 1};
        shoal_meters_add(&scheme->meters, tile, kind.along_x ? edges : column, kind, fluxes, lane, scale);
    }
}

#endif
