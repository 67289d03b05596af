/* How the sweep loads and updates the cells of a line. */
#ifndef SHOAL_DETAIL_LINE_H
#define SHOAL_DETAIL_LINE_H

#include <shoal/crests.h>
#include <shoal/detail/flux_buffer.h>
#include <shoal/heads.h>

/* A row, or a strip of columns. `q` is the discharge along it, and `p` that across it. */
typedef struct {
    float *eta, *q, *p;
    const float *bed;
    float *low;           /* eta's remainder; NULL while the tile stores none */
    const float *manning; /* NULL where it is at rest */
    /* The sills and the heads on the edges before the cells, or NULL. A device reads them in place, `sill_step` apart.
     */
    SHOAL_GLOBAL const float *sills, *heads;
    bool has_edge_fields; /* either */
    ptrdiff_t sill_step, sill_levels;
    ptrdiff_t stride;
    int length;
    int lanes; /* along y: the columns in the strip */
    float dt;
    const shoal_grid *grid;
    int64_t first_row;
#ifdef SHOAL_DEVICE
    bool has_low; /* in place of NULL: a test of the pointer would keep the cells out of registers */
#else
    /* For allocating the remainder when a cell first needs one. */
    const shoal_tile *tile;
    const shoal_field *low_field;
    ptrdiff_t first_cell;
#endif
} shoal_line;

SHOAL_INLINE bool shoal_line_has_low(const shoal_line *line)
{
#ifdef SHOAL_DEVICE
    return line->has_low;
#else
    return line->low != NULL;
#endif
}

SHOAL_INLINE shoal_cell shoal_cell_of(const shoal_line *line, ptrdiff_t at, vreal eta, vreal h, vreal dry_depth)
{
    const vreal q = vload(line->q + at);
    const vreal per_depth = vselect(vless(dry_depth, h), 1 / h, vsplat(0));
    return (shoal_cell){eta, h, q, q * per_depth, vload(line->p + at) * per_depth};
}

/* Loads cells, and leaves out their level's remainder. */
SHOAL_INLINE shoal_cell shoal_cell_load(const shoal_line *line, ptrdiff_t at, vreal dry_depth)
{
    const vreal eta = vload(line->eta + at);
    return shoal_cell_of(line, at, eta, eta - vload(line->bed + at), dry_depth);
}

/* The remainder of the levels `eta`, which lie at `at`. */
SHOAL_INLINE vreal shoal_line_low(const shoal_line *line, ptrdiff_t at, vreal eta, const shoal_flux_rules *rules)
{
    return shoal_line_has_low(line) ? vselect(vless(vabs(eta), rules->high), vsplat(0), vload(line->low + at))
                                    : vsplat(0);
}

SHOAL_INLINE shoal_roughness shoal_line_roughness(const shoal_line *line, ptrdiff_t left, ptrdiff_t right,
                                                  const shoal_flux_rules *rules)
{
    shoal_roughness rough = rules->roughness;
    if (line->manning) {
        rough.left = vload(line->manning + left) * vload(line->manning + left);
        rough.right = vload(line->manning + right) * vload(line->manning + right);
    }
    return rough;
}

/* The crests on the edges before the cells at `at`. The line must have sills. */
SHOAL_INLINE shoal_weir shoal_line_weir(const shoal_line *line, ptrdiff_t at)
{
    SHOAL_GLOBAL const float *sill = line->sills + at * line->sill_step;
    return (shoal_weir){vload(sill), vload(sill + SHOAL_SHARE * line->sill_levels)};
}

/* The same for heads. */
SHOAL_INLINE vreal shoal_line_head(const shoal_line *line, ptrdiff_t at)
{
    return vload(line->heads + at * line->sill_step);
}

/* The bits of the lanes from `first` up to `stop`. */
SHOAL_INLINE unsigned shoal_lanes(int first, int stop)
{
    return ((1U << (stop < VLANES ? stop : VLANES)) - 1) >> first << first;
}

#ifndef SHOAL_DEVICE
__attribute__((noinline, cold, unused)) static float *
shoal_line_store_remainder(const shoal_tile *tile, const shoal_field *field, ptrdiff_t first)
{
    return (float *)shoal_tile_write(tile, field) + first;
}
#endif

/* A level, and its remainder. */
typedef struct {
    vreal eta, low;
} shoal_level;

/* Lowers the level `base` by `depth`, in the first lanes. Cells far from the datum keep the rounding error in their
 * remainder (compensated summation). The others get the level `plain`, which the caller has computed in one float. */
SHOAL_INLINE shoal_level shoal_level_take(shoal_line *line, ptrdiff_t at, int lanes, vreal base, vreal depth,
                                          vreal plain, const shoal_flux_rules *rules)
{
    const vreal zero = vsplat(0);
    const vmask high = vnot(vless(vabs(base), rules->high));
    if (!(vbits(high) & shoal_lanes(0, lanes))) {
        return (shoal_level){plain, zero};
    }
    const vreal bed = vload(line->bed + at);
    const vreal change = shoal_line_low(line, at, vload(line->eta + at), rules) - depth;
    const vreal sum = base + change;
    const vreal left_over = change - (sum - base);
    const vmask drained = vand(vnot(vless(base, bed)), vless((sum - bed) + left_over, zero));
    const vreal eta = vselect(high, vselect(drained, bed, sum), plain);
    const vmask keeps = vand(vand(high, vnot(drained)), vnot(vless(vabs(eta), rules->high)));
    const vreal low = vselect(keeps, left_over, zero);
#ifndef SHOAL_DEVICE
    if (!line->low && ~vbits(vequal(low, zero)) & shoal_lanes(0, lanes)) {
        line->low = shoal_line_store_remainder(line->tile, line->low_field, line->first_cell);
    }
#endif
    if (shoal_line_has_low(line)) {
        vstore_first(line->low + at, vselect(high, low, vload(line->low + at)), lanes);
    }
    return (shoal_level){eta, low};
}

/* What leaves the cells at `index` along the line, per unit of dt/dx. */
typedef struct {
    vreal mass, along, across;
    vreal speed_bounds[2]; /* of the cells' two edges */
} shoal_loss;

SHOAL_INLINE void shoal_cells_update(shoal_line *line, int index, shoal_loss loss, bool calm, shoal_sweep_kind kind,
                                     const shoal_flux_rules *rules)
{
    const ptrdiff_t at = kind.along_x ? index : index * line->stride;
    const int lanes = kind.along_x ? line->length - index : line->lanes;
    const int64_t row = line->first_row + index;
    const vreal per_area = kind.along_x ? rules->ratio : vsplat(line->dt * line->grid->per_area[row]);
    const vreal old = vload(line->eta + at);
    vreal eta = vfma(-per_area, loss.mass, old);
    vreal q = vfma(-rules->ratio, loss.along, vload(line->q + at));
    vreal p = vfma(-per_area, loss.across, vload(line->p + at));
    if (!kind.along_x && line->grid->spherical) {
        /* The terms in tan(latitude) that the fluxes leave over. */
        const vreal h = old - vload(line->bed + at);
        const vreal turn = vselect(vless(rules->dry_depth, h), line->dt * line->grid->curvature[row] / h, vsplat(0));
        const vreal along = vload(line->q + at);
        const vreal across = vload(line->p + at);
        q = vfma(turn, along * along - across * across, q);
        p = vfma(turn, along * across, p);
    }
    if (!calm) {
        const vmask rough = vless(vmin(loss.speed_bounds[0], loss.speed_bounds[1]), vsplat(INFINITY));
        /* Land keeps an eta below its bed until water first reaches it. */
        const vreal bed = vload(line->bed + at);
        const vmask reached = vand(rough, vnot(vequal(loss.mass, vsplat(0))));
        const vreal base = vselect(reached, vmax(bed, old), old);
        eta = vselect(reached, vmax(bed, vfma(-per_area, loss.mass, base)), eta);
        const shoal_level level = shoal_level_take(line, at, lanes, base, per_area * loss.mass, eta, rules);
        const vreal h = (level.eta - bed) + level.low;
        const vmask dry = vand(rough, vnot(vless(rules->dry_depth, h)));
        const vreal most = vmax(loss.speed_bounds[0], loss.speed_bounds[1]) * h;
        eta = level.eta;
        q = vselect(dry, vsplat(0), vmax(-most, vmin(most, q)));
        p = vselect(dry, vsplat(0), vmax(-most, vmin(most, p)));
    }
    vstore_first(line->eta + at, eta, lanes);
    vstore_first(line->q + at, q, lanes);
    vstore_first(line->p + at, p, lanes);
}

#endif
