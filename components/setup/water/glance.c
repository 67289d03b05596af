#include "glance.h"

#include <float.h>
#include <shoal/remainder.h>
#include <shoal/storage.h>

static const float FILM = 50; /* dry depths: thinner water has no speed to speak of */

/* Roughly, a grid's steps in one of the root's. */
static double steps_of(const shoal_grid *grid)
{
    return grid->parent ? grid->ratio * steps_of(grid->parent) : 1;
}

/* 1 for the cells of a row that count, and 0 for those under a nest or past its end. */
static void mark_counted(const shoal_tile *tile, int j, float *counted)
{
    for (int i = 0; i < tile->nx + VLANES; i++) {
        counted[i] = (float)(i < tile->nx);
    }
    for (int n = 0; n < tile->grid->nest_count; n++) {
        const shoal_window row = {tile->i, tile->j + j, tile->nx, 1};
        const shoal_window covered = shoal_window_overlap(row, tile->grid->nests[n]->within);
        for (int64_t k = 0; covered.ny > 0 && k < covered.nx; k++) {
            counted[covered.i - tile->i + k] = 0;
        }
    }
}

SHOAL_INLINE void raise_to(extreme *most, vreal values, const shoal_tile *tile, int i, int j)
{
    for (int lane = 0; vbits(vless(vsplat((float)most->value), values)) && lane < VLANES; lane++) {
        if (vlane(values, lane) > most->value) {
            *most = (extreme){vlane(values, lane), shoal_axis_centre(tile->grid->x, tile->i + i + lane),
                              shoal_axis_centre(tile->grid->y, tile->j + j)};
        }
    }
}

typedef struct {
    vreal depths, magnitudes, beds;   /* sums */
    vreal rise, pile, upland, lowest; /* extremes; the pile is g times its square */
} lane_totals;

SHOAL_INLINE void add_lanes(lane_totals row, double area, double steps, float gravity, survey *found)
{
    for (int lane = 0; lane < VLANES; lane++) {
        found->volume += area * vlane(row.depths, lane);
        found->rounding += area * FLT_EPSILON * steps * vlane(row.magnitudes, lane);
        found->moved += area * FLT_EPSILON * vlane(row.beds, lane);
        found->rise = vlane(row.rise, lane) > found->rise ? vlane(row.rise, lane) : found->rise;
        found->upland = vlane(row.upland, lane) > found->upland ? vlane(row.upland, lane) : found->upland;
        found->lowest = vlane(row.lowest, lane) < found->lowest ? vlane(row.lowest, lane) : found->lowest;
        if (vlane(row.pile, lane) > gravity * found->pile * found->pile) {
            found->pile = sqrtf(vlane(row.pile, lane) / gravity);
        }
    }
}

void SHOAL_KERNEL(glance)(const shoal_water *water, const shoal_tile *tile, survey *found)
{
    const float *beds = shoal_tile_read(tile, water->bed);
    const float *first_beds = shoal_tile_read(tile, water->bed_initial);
    const float *levels = shoal_tile_read(tile, water->eta);
    const float *hu = shoal_tile_read(tile, water->hu);
    const float *hv = shoal_tile_read(tile, water->hv);
    const float *lows = shoal_remainder_read(water->eta->remainder, tile);
    const shoal_storage storage = shoal_storage_of(water->bed->detail, tile);
    const vreal zero = vsplat(0);
    const vreal sea = vsplat(water->sea_level);
    const vreal dry_depth = vsplat(water->dry_depth);
    const vreal high = vsplat(water->eta->remainder.from);
    float counted[SHOAL_WIDEST_TILE + VLANES];
    for (int j = 0; j < tile->ny; j++) {
        lane_totals row = {.lowest = vsplat(INFINITY)};
        if (j == 0 || tile->grid->nest_count) {
            mark_counted(tile, j, counted);
        }
        for (int i = 0; i < tile->nx; i += VLANES) {
            const ptrdiff_t at = j * tile->stride + i;
            const vmask counts = vless(zero, vload(counted + i));
            const vreal bed = vload(beds + at);
            const vreal eta = vload(levels + at);
            const vreal low = lows ? vload(lows + at) : zero;
            const vreal h = vselect(counts, vmax((eta - bed) + low, zero), zero);
            const vreal noted = vload(first_beds + at);
            const vreal first_bed = vselect(vand(counts, vequal(noted, noted)), noted, bed);
            const vmask sunken = vand(counts, vless(first_bed, sea));
            const vreal surface = vselect(vless(zero, h), (eta - sea) + low, bed - sea);
            vreal gained = vselect(sunken, surface + (first_bed - bed), h);
            if (storage.table) {
                const vreal at_rest = vwhere(sunken, shoal_storage_hold(storage, at, sea - first_bed).depth);
                gained = vwhere(counts, shoal_storage_hold(storage, at, h).depth - at_rest);
                row.beds += 2 * at_rest;
            }
            const vmask moved = vand(counts, vnot(vequal(first_bed, bed)));
            row.depths += gained;
            row.beds += vselect(moved, vabs(first_bed), zero);
            row.rise = vmax(row.rise, vselect(moved, vabs(bed - first_bed), zero));
            /* A high cell rounds only its remainder, and its change. */
            const vreal rounded = vselect(vless(vabs(eta), high), vabs(eta), FLT_EPSILON * vabs(eta));
            row.magnitudes += vselect(vless(zero, h), rounded, zero) + vabs(gained);

            const vmask wet = vless(dry_depth, h);
            const vreal pile = (vload(hu + at) * vload(hu + at) + vload(hv + at) * vload(hv + at)) / h;
            const vreal speed = vselect(vless(FILM * dry_depth, h), vsqrt(pile / h), zero);
            const vreal perched = vmax(vmin(h, eta - sea), zero);
            row.pile = vmax(row.pile, vselect(wet, vmax(pile, water->gravity * perched * perched), zero));
            row.upland = vmax(row.upland, vselect(wet, first_bed - sea, zero));
            row.lowest = vmin(row.lowest, vselect(wet, eta, vselect(sunken, bed, row.lowest)));
            raise_to(&found->highest, vselect(wet, eta, vsplat(-INFINITY)), tile, i, j);
            raise_to(&found->fastest, speed, tile, i, j);
        }
        add_lanes(row, tile->grid->area[tile->j + j], steps_of(tile->grid), water->gravity, found);
    }
}
