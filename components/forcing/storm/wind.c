/* The vortex in a block of cells. */
#include "bearings.h"

#include <shoal/stress.h>

/* One loop for it all would be a chain too long for the processor to overlap. So a row goes through short ones. */
typedef struct {
    vreal r, per_r, east, north; /* the distance, and the direction away from the centre */
    vreal log_power;             /* B log2 r */
    vreal x, decay;              /* (R / r)^B, and exp(-x) */
    vreal taper;
} place;

SHOAL_INLINE void locate(profile storm, const bearings *cells, int j, place *row)
{
    for (int i = 0; i < cells->nx; i += VLANES, row++) {
        const vreal bend = vload(cells->bend + i);
        const vreal square = vmax(cells->rows[j].square + cells->rows[j].stretch * bend, vsplat(1));
        row->r = vsqrt(square);
        row->per_r = 1 / row->r;
        const vreal to_unit = vfma(cells->curvature * square, row->per_r, row->per_r);
        row->east = vload(cells->across + i) * to_unit;
        row->north = (cells->rows[j].up - cells->rows[j].lean * bend) * to_unit;
        row->log_power = (0.5F * storm.shape) * vlog2(square);
    }
}

/* Beyond an x of 64, the decay is as good as 0. */
SHOAL_INLINE void find_terms(profile storm, bool by_direction, int count, place *row)
{
    for (place *at = row; at < row + count; at++) {
        const vreal log_radius = by_direction ? storm.mean + storm.by_east * at->east +
                                                    (storm.by_north + storm.by_both * at->east) * at->north
                                              : vsplat(storm.log_power);
        at->x = vexp2(vmax(vmin(log_radius - at->log_power, vsplat(6)), vsplat(-100)));
    }
    for (place *at = row; at < row + count; at++) {
        at->decay = vexp2(-(float)M_LOG2E * at->x);
    }
}

SHOAL_INLINE void put_pressure(profile storm, int nx, int j, place *row, shoal_air_block *block)
{
    for (int i = 0; i < nx; i += VLANES, row++) {
        const vreal inside = vmin(vmax(3 - storm.per_fade * row->r, vsplat(0)), vsplat(1));
        const vreal drop = storm.deficit * (1 - row->decay);
        row->taper = inside * inside * (3 - 2 * inside);
        const vreal slope = (storm.deficit * storm.shape) * row->x * row->decay * row->per_r * row->taper +
                            (6 * storm.per_fade) * drop * inside * (1 - inside);
        vstore(block->pressure[j] + i, -drop * row->taper);
        vstore(block->slope_x[j] + i, slope * row->east);
        vstore(block->slope_y[j] + i, slope * row->north);
    }
}

SHOAL_INLINE void put_wind(profile storm, int nx, const place *row, float *u, float *v)
{
    for (int i = 0; i < nx; i += VLANES, row++) {
        const vreal spin = storm.half_f * row->r;
        const vreal aloft = (vsqrt(vfma(storm.wind_square * row->x, row->decay, spin * spin)) - spin) * row->taper;
        vstore(u + i, aloft * (storm.east - storm.around * row->north - storm.inward * row->east));
        vstore(v + i, aloft * (storm.north + storm.around * row->east - storm.inward * row->north));
    }
}

void SHOAL_KERNEL(blow)(const gale *now, const shoal_tile *on, shoal_window cells, shoal_air_block *block)
{
    const profile storm = now->shape;
    bearings found;
    found.nx = (int)cells.nx;
    found.ny = (int)cells.ny;
    for (int i = found.nx; i % VLANES; i++) {
        found.across[i] = found.bend[i] = 0;
    }
    if (on->grid->spherical) {
        bear_on_sphere(on, cells, now, &found);
    } else {
        bear_on_plane(on->grid, cells, now, &found);
    }
    const bool is_round =
        storm.by_east == 0 && storm.by_north == 0 && storm.by_both == 0 && storm.mean == storm.log_power;
    const int count = (found.nx + VLANES - 1) / VLANES;
    place row[SHOAL_AIR_WIDTH / VLANES];
    for (int j = 0; j < found.ny; j++) {
        locate(storm, &found, j, row);
        find_terms(storm, false, count, row);
        put_pressure(storm, found.nx, j, row, block);
        if (!is_round) {
            find_terms(storm, true, count, row);
        }
        put_wind(storm, found.nx, row, block->u[j], block->v[j]);
    }
}

#ifdef SHOAL_FOR_BASELINE
double wind_speed_at(profile storm, float distance, float east, float north)
{
    const vreal r = vsplat(distance);
    place at = {
        .r = r, .east = vsplat(east), .north = vsplat(north), .log_power = storm.shape * vlog2(r), .taper = vsplat(1)};
    float u[VLANES];
    float v[VLANES];
    find_terms(storm, false, 1, &at);
    put_wind(storm, 1, &at, u, v);
    return hypotf(*u, *v);
}
#endif

#ifdef SHOAL_DEVICE
SHOAL_CELL_KERNEL(push_water, gale)
{
    shoal_air_block block;
    SHOAL_KERNEL(blow)(given, tile, shoal_tile_cells(tile), &block);
    shoal_stress_apply_over(&given->stress, given->detail, tile, shoal_tile_cells(tile), &block, (float)step->dt);
}
#endif
