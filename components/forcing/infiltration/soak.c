/* Takes a step's infiltration from the pending depth.
 *
 * By curve number (USDA Soil Conservation Service), the runoff Q of all the rain P so far is
 *
 *     Q = (P - Ia)^2 / (P - Ia + S),   with the retention S = 0.254 m (100 / CN - 1), and Ia a share of that.
 *
 * By Green and Ampt (1911), soil that has taken the depth F, under water of depth H, can take
 *
 *     dF/dt = K (1 + M / F),   with M = deficit (suction + H).
 *
 * It takes the lesser of that and what there is, so rain ponds as Mein and Larson (1973) have it. A constant rate is
 * the case M = 0.
 *
 * A cell may lie partly under permanent water, partly under a flood, and partly dry. Rain falls on all three.
 */
#include "soak.h"

#include <shoal/mask.h>
#include <shoal/remainder.h>
#include <shoal/storage.h>

/* Shares of the area, and mean depths over all of it. */
typedef struct {
    vreal pervious; /* not under permanent water */
    vreal flooded;  /* the wet part of that */
    vreal standing; /* the water above the permanent level */
    vreal head;     /* its depth on the flooded part */
    vreal rain;     /* of this step */
} cover;

SHOAL_INLINE cover cover_of(shoal_storage storage, ptrdiff_t at, vreal height, vreal permanent)
{
    const float sliver = 1e-5F; /* of a cell: the rounding of its shares */
    const shoal_holding below = shoal_storage_hold(storage, at, permanent);
    const shoal_holding now = shoal_storage_hold(storage, at, height);
    const vreal drowned = vwhere(vless(vsplat(0), permanent), below.wet);
    cover cell = {.pervious = vwhere(vless(drowned, vsplat(1 - sliver)), 1 - drowned),
                  .standing = vmax(now.depth - below.depth, vsplat(0))};
    cell.flooded = vwhere(vless(vsplat(0), cell.standing), vmin(vmax(now.wet - drowned, vsplat(0)), cell.pervious));
    cell.head = height;
    if (storage.table) {
        const vreal on_land = vmax(cell.standing - drowned * (height - permanent), vsplat(0));
        cell.head = vmin(on_land / vmax(cell.flooded, vsplat(sliver)), height - permanent);
    }
    cell.head = vwhere(vless(vsplat(0), cell.flooded), cell.head);
    return cell;
}

/* What is due by now less what has soaked in, so that no error builds up. */
SHOAL_INLINE vreal by_curve_number(const cover *cell, vreal curve, float abstraction, vreal fallen, vreal infiltrated)
{
    const vreal retention = vmax(25.4F / vmax(curve, vsplat(1)) - 0.254F, vsplat(0));
    const vreal initial = abstraction * retention;
    const vreal excess = fallen - initial;
    const vreal due = cell->pervious * (initial + retention * excess / (excess + retention)) - infiltrated;
    const vreal most = cell->pervious * cell->rain;
    return vselect(vless(vsplat(0), excess), vmin(vmax(due, vsplat(0)), most), most);
}

/* The depth x that ponded soil takes in a step solves x - M ln(1 + x / (M + F)) = K dt. With the logarithm as
 * 2 x / (2 (M + F) + x), after Li, Stevens and Simons (1976), that is a quadratic: of second order in the step, and
 * right for dry soil too. */
SHOAL_INLINE vreal capacity(vreal k_dt, vreal m, vreal f)
{
    const vreal b = 2 * f - k_dt;
    const vreal c = 4 * k_dt * (m + f);
    const vreal sum = vsqrt(b * b + 2 * c) + vabs(b);
    return vselect(vless(vsplat(0), b), c / sum, 0.5F * sum);
}

/* What bare soil takes of a step's rain: all until it ponds, at F = K M / (rate - K), and its capacity from then on. */
SHOAL_INLINE vreal intake(vreal k_dt, vreal m, vreal f, vreal rain)
{
    const vmask ponds = vless(k_dt * m, (rain - k_dt) * (f + rain));
    if (!vbits(ponds)) {
        return rain;
    }
    const vreal before = vmax(k_dt * m / (rain - k_dt) - f, vsplat(0));
    return vselect(ponds, before + capacity(k_dt * vmax(1 - before / rain, vsplat(0)), m, f + before), rain);
}

typedef struct {
    SHOAL_GLOBAL const float *soil[SOIL_PROPERTIES];
    SHOAL_GLOBAL double *infiltrated, *under_flood;
} planes;

SHOAL_INLINE vreal taken(const cover *cell, vreal when_flooded, vreal when_dry)
{
    return vmin(cell->flooded * when_flooded, cell->standing + cell->flooded * cell->rain) +
           (cell->pervious - cell->flooded) * vmin(when_dry, cell->rain);
}

/* A pond in a corner of a cell wets the soil under it more than the cell's mean, but by no more than the cell has. */
SHOAL_INLINE vreal by_green_ampt(const cover *cell, const planes *cells, ptrdiff_t at, vreal k_dt, vmask acts)
{
    const vreal deficit = vload(cells->soil[DEFICIT] + at);
    const vreal suction = vload(cells->soil[SUCTION] + at);
    const vreal infiltrated = shoal_depths_load(cells->infiltrated + at);
    const vmask is_flooded = vand(acts, vless(vsplat(0), cell->flooded));
    const vreal mean = cells->under_flood ? infiltrated / cell->pervious : infiltrated;
    const vreal rain = vwhere(vand(acts, vless(cell->flooded, cell->pervious)), cell->rain);
    const vreal when_dry = intake(k_dt, deficit * suction, mean, rain);
    const vreal m = deficit * (suction + cell->head);
    if (!vbits(is_flooded)) {
        return taken(cell, k_dt, when_dry);
    }
    if (!cells->under_flood) {
        return taken(cell, capacity(k_dt, m, mean), when_dry);
    }
    const vreal kept = shoal_depths_load(cells->under_flood + at);
    const vreal beneath = vmax(vmin(infiltrated / cell->flooded, kept), mean);
    const vreal most = capacity(k_dt, m, beneath);
    shoal_depths_add(cells->under_flood + at,
                     vwhere(is_flooded, (beneath - kept) + vmin(most, cell->head + cell->rain)));
    return taken(cell, most, when_dry);
}

SHOAL_CELL_KERNEL(soak, soil_law)
{
    const soil_law law = *given;
    const shoal_storage storage = shoal_storage_of(law.detail, tile);
    SHOAL_GLOBAL const float *bed = shoal_tile_read(tile, law.water.bed);
    SHOAL_GLOBAL const float *eta = shoal_tile_read(tile, law.water.eta);
    SHOAL_GLOBAL const float *low = shoal_remainder_read(law.low, tile);
    SHOAL_GLOBAL const float *permanent = shoal_tile_read(tile, law.permanent);
    SHOAL_GLOBAL const double *fallen = shoal_tile_read(tile, law.rain.fallen);
    SHOAL_GLOBAL float *pending = shoal_tile_write(tile, law.rain.pending);
    planes cells = {.infiltrated = shoal_tile_write(tile, law.infiltrated),
                    .under_flood =
                        law.under_flood ? (SHOAL_GLOBAL double *)shoal_tile_write(tile, law.under_flood) : NULL};
    for (int k = 0; k < SOIL_PROPERTIES; k++) {
        cells.soil[k] = shoal_tile_read(tile, law.soil[k]);
    }
    const float dt = shoal_narrow(step->dt);
    for (int j = 0; j < tile->ny; j++) {
        for (int i = 0; i < tile->nx; i += VLANES) {
            const ptrdiff_t at = j * tile->stride + i;
            const vreal above = vload(eta + at) - vload(bed + at);
            const vreal height = vmax(low ? above + vload(low + at) : above, vsplat(0));
            const vreal owed = vload(pending + at);
            cover cell = cover_of(storage, at, height, vload(permanent + at));
            cell.rain = vmax(owed, vsplat(0));
            const vreal supply = cell.standing + owed;
            const vmask is_active = vand(vfirst(tile->nx - i), vless(vload(bed + at), vsplat(SHOAL_INACTIVE_BED)));
            const vmask acts = vand(is_active, vless(vsplat(0), vmin(cell.pervious, supply)));
            if (!vbits(acts)) {
                continue;
            }
            const vreal k_dt = dt * vload(cells.soil[CONDUCTIVITY] + at);
            const vreal wanted =
                law.method == CONSTANT ? taken(&cell, k_dt, k_dt)
                : law.method == GREEN_AMPT
                    ? by_green_ampt(&cell, &cells, at, k_dt, acts)
                    : by_curve_number(&cell, vload(cells.soil[CURVE] + at), law.abstraction,
                                      shoal_depths_load(fallen + at), shoal_depths_load(cells.infiltrated + at));
            const vreal loss = vwhere(acts, vmin(wanted, supply));
            shoal_depths_add(cells.infiltrated + at, loss);
            vstore(pending + at, owed - loss);
        }
    }
}
