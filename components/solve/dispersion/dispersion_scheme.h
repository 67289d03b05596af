/* After each of the solver's steps, the non-hydrostatic pressure pushes the discharge:
 *
 *     q += dt g G phi,      G phi = h grad phi + phi grad eta.
 *
 * The head phi solves one symmetric equation on five points. With G' the transpose of G, and b the bed:
 *
 *     3 phi / (w h) + alpha G' (G phi / h) = G' grad eta - (2 h / g) (ux^2 + vy^2 + ux vy + uy vx)
 *                                          - (3 gamma / g) (b_tt + 2 u . grad b_t).
 *
 * A bed that moves also presses along its slope: to grad eta in this equation, and to -grad phi in the push, it adds
 * gamma b_tt grad b / g. The air's pressure adds its head to eta in this equation.
 *
 * On a flat bed with alpha = 1, those are the Serre-Green-Naghdi equations. The switch w fades them out in the
 * shallows, and where waves break. A face's depth is the harmonic mean of its cells'. The linear form, for a staggered
 * solver, has the still depth, its plain mean, and no term with a product of the waves.
 *
 * A few sweeps correct a guess, which is extrapolated from the head and its change in a full step. A shorter step keeps
 * only its share of the correction. So the pushes that the sweeps leave undone add up to nothing, whatever the steps.
 *
 * A cell whose neighbours and itself are at rest keeps phi = 0, and a push reaches one cell further. So nothing changes
 * more than two cells from moving water, and those cells' tiles are awake. */
#ifndef DISPERSION_SCHEME_H
#define DISPERSION_SCHEME_H

#include <shoal/crests.h>
#include <shoal/detail/tile_size.h>
#include <shoal/pass.h>
#include <shoal/remainder.h>
#include <shoal/vector.h>
#include <shoal/water.h>

/* It gives Airy's speed within 1% up to kh = 3. */
#define ALPHA 1.156F

/* The equations have 1/2, with which a short bump in the bed would leave a dent of 30% in the surface. This keeps the
 * surface's response within 0.06 of Kajiura's 1 / cosh(kh), up to kh = 6. */
#define GAMMA 0.43F

/* Of the still depth: a higher wave breaks. */
#define BREAKING 0.8F

/* Cells of a grid, from `first` up to `stop`, along x and y. */
typedef struct {
    int64_t first[2], stop[2];
} cell_box;

typedef struct {
    shoal_water water;
    shoal_remainder low; /* of eta */
    shoal_crests crests;
    const shoal_field *head, *change;
    const shoal_field *air;     /* its pressure as a head, or NULL if the run has none */
    const shoal_field *outflow; /* of the last step; see dispersion_rim.h */
    const shoal_field *trail, *followed, *speed, *acceleration; /* of the bed; see dispersion_bed.h */
    const shoal_field *still_depth;                             /* of a staggered solver, or NULL */
    const shoal_field *residual, *from, *to; /* scratch: a pass reads one iterate, and writes the other */

    cell_box joined; /* the cells whose faces can be open */
    cell_box solved; /* those whose head is solved for */
    float wall;      /* a staggered solver's cells are walls down to this depth */
    float min_depth;

    float share;         /* of a full step, that this one is */
    float relaxation[2]; /* of a pass's two sweeps */
    bool is_last;        /* the pass writes the head itself, and not its correction */
    bool bed_moves;

    float elapsed, push, full_step; /* seconds: since the last push, of this one, and of a step that is not cut short */
    float time_correction;          /* a staggered solver's g dt^2 / 12 */
    bool is_first;                  /* the head has no past to extrapolate */
} dispersion_scheme;

/* Rows are worked on from column -LEAD, and kept from -MARGIN. */
enum { LEAD = VLANES < 2 ? 2 : VLANES };

#ifdef SHOAL_DEVICE
enum { MARGIN = 3, ROW_ROOM = 8 };
#else
enum { MARGIN = 2 * SHOAL_ALIGNMENT, ROW_ROOM = SHOAL_WIDEST_TILE - 1 + 5 * SHOAL_ALIGNMENT };

SHOAL_DECLARE_PASS_KERNEL(follow_bed);
SHOAL_DECLARE_PASS_KERNEL(sweep_first);
SHOAL_DECLARE_PASS_KERNEL(sweep_again);
SHOAL_DECLARE_PASS_KERNEL(push);

/* As a shoal_view, of the pressure on the bed. */
void dispersion_show_pressure(const dispersion_scheme *scheme, const shoal_tile *tile, int i, int j, int count,
                              double *values);
#endif

/* A box in a tile's own indices. */
typedef struct {
    int first[2], stop[2];
} tile_box;

SHOAL_INLINE int near_tile(int64_t index)
{
    const int far = 1 << 20;
    return index < -far ? -far : index > far ? far : (int)index;
}

SHOAL_INLINE tile_box box_in(const shoal_tile *tile, cell_box box)
{
    return (tile_box){{near_tile(box.first[0] - tile->i), near_tile(box.first[1] - tile->j)},
                      {near_tile(box.stop[0] - tile->i), near_tile(box.stop[1] - tile->j)}};
}

SHOAL_INLINE bool holds_row(tile_box box, int j)
{
    return j >= box.first[1] && j < box.stop[1];
}

/* The lanes from column `i` on keep their values within the box's columns, and get 0 beyond. */
SHOAL_INLINE vreal within(tile_box box, int i, vreal values)
{
    if (__builtin_expect(i >= box.first[0] && i + VLANES <= box.stop[0], 1)) {
        return values;
    }
    return vselect(vand(vnot(vfirst(box.first[0] - i)), vfirst(box.stop[0] - i)), values, vsplat(0));
}

SHOAL_INLINE vmask is_positive(vreal values)
{
    return vless(vsplat(0), values);
}

/* A tile's water. In 1D the one row stands for the ghost rows too, which no box holds. */
typedef struct {
    SHOAL_GLOBAL const float *eta, *low, *bed, *still_depth;
    SHOAL_GLOBAL const float *sills[2];
    ptrdiff_t north;
    float sea_level, least_depth;
} water_planes;

SHOAL_INLINE water_planes planes_of(const dispersion_scheme *scheme, const shoal_tile *tile, bool linear)
{
    return (water_planes){shoal_tile_read(tile, scheme->water.eta),
                          shoal_remainder_read(scheme->low, tile),
                          shoal_tile_read(tile, scheme->water.bed),
                          linear ? shoal_tile_read(tile, scheme->still_depth) : NULL,
                          {shoal_crests_sills(scheme->crests, tile, 0), shoal_crests_sills(scheme->crests, tile, 1)},
                          tile->grid->dimensions == 2 ? tile->stride : 0,
                          scheme->water.sea_level,
                          linear ? scheme->wall : scheme->water.dry_depth};
}

typedef struct {
    vreal height; /* above the sea level */
    vreal still, depth;
    vmask is_wet;
} water_cells;

/* A cell with a crest on its west or south edge counts as dry, so that no pressure reaches across. */
SHOAL_INLINE water_cells water_at(const water_planes *planes, ptrdiff_t at, bool linear)
{
    vreal height = vload(planes->eta + at) - planes->sea_level;
    if (planes->low) {
        height += vload(planes->low + at);
    }
    const vreal still = linear ? vload(planes->still_depth + at) : planes->sea_level - vload(planes->bed + at);
    const vreal depth = linear ? still : still + height;
    vmask is_wet = vless(vsplat(planes->least_depth), depth);
    SHOAL_UNROLL
    for (int axis = 0; axis < 2 && !linear; axis++) {
        if (planes->sills[axis]) {
            is_wet = vand(is_wet, vequal(vload(planes->sills[axis] + at), vsplat(0)));
        }
    }
    return (water_cells){height, still, depth, is_wet};
}

/* What a face's depth is the mean of, or 0 for a dry cell. */
SHOAL_INLINE vreal to_average(water_cells cells, bool linear)
{
    return vwhere(cells.is_wet, linear ? cells.depth : 1 / cells.depth);
}

/* NULL if it is 0 all over the tile and its ghost cells. */
SHOAL_INLINE SHOAL_GLOBAL const float *air_of(const dispersion_scheme *scheme, const shoal_tile *tile)
{
    return scheme->air && shoal_tile_stores(tile, scheme->air) ? shoal_tile_read(tile, scheme->air) : NULL;
}

/* NULL if the bed is still all over the tile and its ghost cells. */
SHOAL_INLINE SHOAL_GLOBAL const float *acceleration_of(const dispersion_scheme *scheme, const shoal_tile *tile)
{
    const bool moves =
        scheme->bed_moves && (shoal_tile_stores(tile, scheme->acceleration) || shoal_tile_stores(tile, scheme->speed));
    return moves ? shoal_tile_read(tile, scheme->acceleration) : NULL;
}

/* The jump in the level that would push as the bed does along its slope, from a cell to the next. */
SHOAL_INLINE vreal bed_thrust(SHOAL_GLOBAL const float *acceleration, SHOAL_GLOBAL const float *bed, ptrdiff_t at,
                              ptrdiff_t step, float gravity)
{
    return acceleration ? (0.5F * GAMMA / gravity) * (vload(acceleration + at) + vload(acceleration + at + step)) *
                              (vload(bed + at + step) - vload(bed + at))
                        : vsplat(0);
}

/* All are 0 if it is closed: beside a dry cell, or where the surface jumps by its depth. */
typedef struct {
    vreal depth, jump;
    vreal steepness; /* half of the jump over the depth; 0 in the linear form */
} face;

SHOAL_INLINE face face_between(vreal before, vreal after, vreal jump, bool linear)
{
    const vreal sum = before + after;
    const vreal steepness = linear ? vsplat(0) : 0.25F * jump * sum;
    const vmask is_open = vand(is_positive(vmin(before, after)), vless(vabs(steepness), vsplat(0.5F)));
    return (face){vwhere(is_open, linear ? 0.5F * sum : 2 / sum), vwhere(is_open, jump), vwhere(is_open, steepness)};
}

/* Each loop runs along few planes, for a short way. Memory would wait for it, so it asks for the rows to come. */
SHOAL_INLINE void fetch_ahead(SHOAL_GLOBAL const float *cells, ptrdiff_t north)
{
#ifndef SHOAL_DEVICE
    enum { SECOND_LEVEL = 2 };
    __builtin_prefetch(cells + 2 * north, 0, SECOND_LEVEL);
#endif
}

#endif
