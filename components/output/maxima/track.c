#include "track.h"

#include <shoal/storage.h>
#include <shoal/vector.h>

SHOAL_INLINE SHOAL_GLOBAL float *plane_or_null(const shoal_tile *tile, const shoal_field *field)
{
    return field ? shoal_tile_write(tile, field) : NULL;
}

/* The bed before it moved, if it does so during the run. */
SHOAL_INLINE vreal first_bed_at(SHOAL_GLOBAL const float *bed_initial, ptrdiff_t at, vreal bed)
{
    if (!bed_initial) {
        return bed;
    }
    const vreal first = vload(bed_initial + at);
    return vselect(vless(vabs(first), vsplat(INFINITY)), first, bed); /* NaN where it has not */
}

typedef struct {
    SHOAL_GLOBAL const float *eta, *bed, *hu, *hv, *eta_start;
    SHOAL_GLOBAL const float *bed_initial; /* NULL unless the bed moves */
    SHOAL_GLOBAL float *eta_max, *time_of_max, *speed_max, *arrival_time, *flux_max, *eta_min, *wet_duration;
    SHOAL_GLOBAL float *discharge_max;
    shoal_storage storage;
    SHOAL_GLOBAL const float *flow_depth; /* or NULL */
    vreal now, dt, dry_depth, min_depth, threshold;
} planes;

enum { AHEAD = 384 }; /* cells */

/* The records have left the cache since the last step, and are more streams than the processor follows itself. */
SHOAL_INLINE vreal load_record(SHOAL_GLOBAL const float *cells)
{
#ifndef SHOAL_DEVICE
    __builtin_prefetch(cells + AHEAD);
#endif
    return vload(cells);
}

SHOAL_INLINE vreal discharge_squared(const planes *on, ptrdiff_t at)
{
    const vreal hu = vload(on->hu + at);
    const vreal hv = vload(on->hv + at);
    return hu * hu + hv * hv;
}

/* min_depth is for the cell's wet part, so that the current in a narrow channel counts. */
SHOAL_INLINE void track_flow(const planes *on, ptrdiff_t at, vreal height)
{
    const shoal_holding held = shoal_storage_hold(on->storage, at, height);
    const vreal h = on->flow_depth ? vmax(held.depth, vload(on->flow_depth + at)) : held.depth;
    const vreal square =
        vselect(vless(on->min_depth * held.wet, held.depth), discharge_squared(on, at) / (h * h), vsplat(0));
    if (on->speed_max) {
        vstore(on->speed_max + at, vmax(square, load_record(on->speed_max + at)));
    }
    if (on->flux_max) {
        vstore(on->flux_max + at, vmax(square * vmax(h, vsplat(0)), load_record(on->flux_max + at)));
    }
}

SHOAL_INLINE vreal start_at(const planes *on, ptrdiff_t at, vreal bed)
{
    const vreal start = load_record(on->eta_start + at);
    return on->bed_initial ? start + (bed - first_bed_at(on->bed_initial, at, bed)) : start;
}

SHOAL_INLINE void track_level(const planes *on, ptrdiff_t at, vreal level, vreal bed, vmask wet)
{
    vreal highest = load_record(on->eta_max + at);
    if (on->bed_initial) { /* land that has never been wet keeps its record below it as it sinks */
        const vmask sea = vless(on->dry_depth, start_at(on, at, bed) - bed);
        highest =
            vselect(vor(sea, vless(vsplat(0), vload(on->time_of_max + at))), highest, vmin(highest, vmax(level, bed)));
    }
    const vmask higher = vand(wet, vless(highest, level));
    vstore(on->eta_max + at, vselect(higher, level, highest));

    /* Where no cell is higher, the tile's first times are rewritten instead: they are in the cache, and a branch here
     * would often be mispredicted. */
    SHOAL_GLOBAL float *times = on->time_of_max + (at & -(ptrdiff_t)(vbits(higher) != 0));
    vstore(times, vselect(higher, on->now, vload(times)));
}

/* At sea, when the level departs from that just after the earthquake; on land, when it is first wet. */
SHOAL_INLINE void track_arrival(const planes *on, ptrdiff_t at, vreal level, vreal bed, vmask wet)
{
    const vreal before = load_record(on->arrival_time + at);
    const vmask awaited = vless(on->now, before);
    if (!vbits(awaited)) {
        return;
    }
    const vreal start = start_at(on, at, bed);
    const vmask sea = vless(on->dry_depth, start - bed);
    const vmask arrived =
        vand(awaited, vor(vand(sea, vless(on->threshold, vabs(level - start))), vand(vnot(sea), wet)));
    if (vbits(arrived)) {
        vstore(on->arrival_time + at, vselect(arrived, on->now, before));
    }
}

/* Whole vectors are stored: records have no ghost cells, so what lies past a row's end does not matter. */
SHOAL_INLINE void track_cells(const planes *on, ptrdiff_t at)
{
    const vreal level = vload(on->eta + at);
    const vreal bed = vload(on->bed + at);
    const vmask wet = vless(on->dry_depth, level - bed);
    track_level(on, at, level, bed, wet);
    if (on->speed_max || on->flux_max) {
        track_flow(on, at, level - bed);
    }
    if (on->discharge_max) {
        vstore(on->discharge_max + at,
               vmax(vwhere(wet, discharge_squared(on, at)), load_record(on->discharge_max + at)));
    }
    if (on->arrival_time) {
        track_arrival(on, at, level, bed, wet);
    }
    if (on->eta_min) {
        vstore(on->eta_min + at, vmin(level, load_record(on->eta_min + at)));
    }
    if (on->wet_duration) {
        const vmask sea = vless(on->dry_depth, start_at(on, at, bed) - bed);
        const vmask changed = vor(vand(sea, vnot(wet)), vand(vnot(sea), wet));
        if (vbits(changed)) {
            vstore(on->wet_duration + at, vload(on->wet_duration + at) + vselect(changed, on->dt, vsplat(0)));
        }
    }
}

SHOAL_INLINE void track_rows(const planes *on, const shoal_tile *tile)
{
    const ptrdiff_t stride = tile->stride;
    const int nx = tile->nx;
    for (int j = 0; j < tile->ny; j++) {
        for (ptrdiff_t at = j * stride; at < j * stride + nx; at += VLANES) {
            track_cells(on, at);
        }
    }
}

/* Most runs keep none of the rarer records, and get a loop that does not ask for them. */
SHOAL_INLINE void track_tile(const planes *on, const shoal_tile *tile)
{
    if (on->bed_initial || on->flux_max || on->eta_min || on->wet_duration || on->discharge_max || on->storage.table ||
        on->flow_depth) {
        track_rows(on, tile);
        return;
    }
    planes usual = *on;
    usual.bed_initial = NULL;
    usual.flux_max = usual.eta_min = usual.wet_duration = usual.discharge_max = NULL;
    usual.storage.table = usual.flow_depth = NULL;
    track_rows(&usual, tile);
}

/* Until `from`, the records start anew from the water as it is. */
SHOAL_INLINE void restart_cells(const planes *on, ptrdiff_t at)
{
    vstore(on->eta_max + at, vload(on->eta + at));
    if (on->eta_min) {
        vstore(on->eta_min + at, vload(on->eta + at));
    }
}

SHOAL_CELL_KERNEL(track, records)
{
    const records *kept = given;
    const shoal_water *water = &kept->water;
    const float end = shoal_narrow(step->end);
    const planes on = {.eta = shoal_tile_read(tile, water->eta),
                       .bed = shoal_tile_read(tile, water->bed),
                       .hu = shoal_tile_read(tile, water->hu),
                       .hv = shoal_tile_read(tile, water->hv),
                       .eta_start = shoal_tile_read(tile, kept->eta_start),
                       .bed_initial = kept->bed_moves ? shoal_tile_read(tile, water->bed_initial) : NULL,
                       .eta_max = shoal_tile_write(tile, kept->eta_max),
                       .time_of_max = shoal_tile_write(tile, kept->time_of_max),
                       .speed_max = plane_or_null(tile, kept->speed_max),
                       .arrival_time = plane_or_null(tile, kept->arrival_time),
                       .flux_max = plane_or_null(tile, kept->flux_max),
                       .eta_min = plane_or_null(tile, kept->eta_min),
                       .wet_duration = plane_or_null(tile, kept->wet_duration),
                       .discharge_max = plane_or_null(tile, kept->discharge_max),
                       .storage = shoal_storage_of(kept->storage, tile),
                       .flow_depth = kept->flow_depth && shoal_tile_stores(tile, kept->flow_depth)
                                         ? shoal_tile_read(tile, kept->flow_depth)
                                         : NULL,
                       .now = vsplat(end),
                       .dt = vsplat(end - shoal_narrow(step->start)), /* these add up with no rounding */
                       .dry_depth = vsplat(water->dry_depth),
                       .min_depth = vsplat(kept->min_depth),
                       .threshold = vsplat(kept->arrival_threshold)};
    for (int j = 0; kept->restarts && j < tile->ny; j++) {
        for (int i = 0; i < tile->nx; i += VLANES) {
            restart_cells(&on, j * tile->stride + i);
        }
    }
    if (kept->counts) {
        track_tile(&on, tile);
    }
}

SHOAL_CELL_KERNEL(track_depth, records)
{
    (void)step;
    const shoal_water *water = &given->water;
    SHOAL_GLOBAL const float *eta = shoal_tile_read(tile, water->eta);
    SHOAL_GLOBAL const float *beds = shoal_tile_read(tile, water->bed);
    SHOAL_GLOBAL const float *bed_initial = given->bed_moves ? shoal_tile_read(tile, water->bed_initial) : NULL;
    SHOAL_GLOBAL const float *eta_start = shoal_tile_read(tile, given->eta_start);
    SHOAL_GLOBAL const float *eta_max = shoal_tile_read(tile, given->eta_max);
    SHOAL_GLOBAL const float *time_of_max = shoal_tile_read(tile, given->time_of_max);
    SHOAL_GLOBAL float *depth_max = shoal_tile_write(tile, given->depth_max);
    const vreal zero = vsplat(0);
    const vreal dry_depth = vsplat(water->dry_depth);
    const bool restarts = given->restarts;
    for (int j = 0; j < tile->ny; j++) {
        for (ptrdiff_t at = j * tile->stride; at < j * tile->stride + tile->nx; at += VLANES) {
            const vreal level = vload(eta + at);
            const vreal bed = vload(beds + at);
            const vreal h = level - bed;

            const vreal highest = vload(eta_max + at);
            const vmask risen = vless(zero, vload(time_of_max + at));
            const vreal at_start = vload(eta_start + at) - first_bed_at(bed_initial, at, bed);
            const vreal implied = vmax(at_start, vselect(risen, vmax(highest - bed, zero), zero));

            const vreal stored = vload(depth_max + at);
            const vmask unset = vless(stored, zero);
            const vreal before = restarts ? vmax(h, zero) : vselect(unset, implied, stored);
            const vreal deepest = vselect(vless(dry_depth, h), vmax(h, before), before);
            const vmask stays_implied = vand(vequal(deepest, implied), vnot(vor(risen, vless(highest, level))));
            vstore(depth_max + at, vselect(vand(unset, stays_implied), stored, deepest));
        }
    }
}

void SHOAL_KERNEL(track_wind)(const records *kept, const shoal_tile *tile, shoal_window cells,
                              const shoal_air_block *air)
{
    SHOAL_GLOBAL const float *eta = shoal_tile_read(tile, kept->water.eta);
    SHOAL_GLOBAL const float *bed = shoal_tile_read(tile, kept->water.bed);
    SHOAL_GLOBAL float *most = shoal_tile_write(tile, kept->wind_max);
    const vreal dry_depth = vsplat(kept->water.dry_depth);
    for (int j = 0; j < cells.ny; j++) {
        for (int i = 0; i < cells.nx; i += VLANES) {
            const ptrdiff_t at = (cells.j - tile->j + j) * tile->stride + cells.i - tile->i + i;
            const vreal u = vload(air->u[j] + i);
            const vreal v = vload(air->v[j] + i);
            const vreal square = vwhere(vless(dry_depth, vload(eta + at) - vload(bed + at)), u * u + v * v);
            vstore_first(most + at, vmax(square, vload(most + at)), (int)cells.nx - i);
        }
    }
}

#ifdef SHOAL_DEVICE
SHOAL_DEVICE_KERNEL(track_wind, records)
{
    if (air_concerns(&given->water, tile, i, j)) {
        shoal_air_block air;
        air_exchange(tile, i, j, AIR_WIND_PLANES, false, &air);
        SHOAL_KERNEL(track_wind)(given, tile, (shoal_window){tile->i + i, tile->j + j, 1, 1}, &air);
    }
}
#endif
