/* Fills the ghost cells beyond the grid's sides.
 *
 * An open side takes the Riemann invariant that leaves, u + 2c, from the cell inside, and the one that
 * enters, -2 c0, from still water at the sea level (u points outward, and c = sqrt(g h)). Waves then leave,
 * and the level cannot drift, as it does when ghost cells merely copy. A wave side takes the one that enters from
 * a simple wave running into that still water, -2 (2 c - c0), where c is that of the recorded level. A clamped
 * side takes the one that leaves and the level itself, and so reflects. Where a component supplies a current, the
 * invariant that enters is that sea's own, u0 - 2 c0, and so is the velocity along the side.
 *
 * A level side is clamped, and water enters it straight. See lib/jets.c.
 *
 * A discharge side takes the invariant that leaves and its own discharge. If that would be supercritical, no invariant
 * leaves, and the water comes in at its critical depth, as over a weir. It goes out no faster than that either.
 *
 * An outflow side copies the cell inside. Water that friction holds back would then stand on a level bed, and dam
 * itself, so there the bed and the surface go on falling. Where no water lies beyond it, it is a wall to any that
 * would come in.
 */
#include "sides.h"

#include <math.h>

/* The C library's are calls, which would take half of the time here. */
SHOAL_INLINE double greater(double a, double b)
{
    return a > b ? a : b;
}

SHOAL_INLINE double lesser(double a, double b)
{
    return a < b ? a : b;
}

/* One side's part of the rules. */
typedef struct {
    side_kind kind;
    bool follows_angle, clamped;
    double recorded, highest;
    shoal_array outside, currents, ground;
} own_rules;

/* Only constants index the rules, or a device would copy them all into each item's private memory. */
SHOAL_INLINE own_rules own_rules_at(const side_rules *rules, int side)
{
    return (own_rules){rules->kinds[side],   rules->follows_angle[side], rules->clamped[side],  rules->recorded[side],
                       rules->highest[side], rules->outside[side],       rules->currents[side], rules->ground[side]};
}

SHOAL_INLINE own_rules own_rules_of(const side_rules *rules, int side)
{
    const own_rules west = own_rules_at(rules, SHOAL_WEST);
    const own_rules east = own_rules_at(rules, SHOAL_EAST);
    const own_rules south = own_rules_at(rules, SHOAL_SOUTH);
    const own_rules north = own_rules_at(rules, SHOAL_NORTH);
    return side == SHOAL_WEST ? west : side == SHOAL_EAST ? east : side == SHOAL_SOUTH ? south : north;
}

/* A tile's side. `q` is the discharge across it. */
typedef struct {
    const shoal_tile *tile;
    own_rules own;
    shoal_remainder low;
    SHOAL_GLOBAL float *bed, *eta, *q, *p;
    ptrdiff_t outward, along; /* steps between cells */
    ptrdiff_t corner;         /* the first cell inside */
    int length, depth;        /* the tile's cells along the side, and across it */
    int margin;               /* ghost cells beyond its ends */
    double sign;              /* of an outward discharge */
} tile_side;

SHOAL_INLINE tile_side tile_side_of(const side_rules *rules, const shoal_tile *tile, int side)
{
    const shoal_water *water = &rules->water;
    const bool across_x = side < SHOAL_SOUTH;
    const bool high = side % 2;
    const ptrdiff_t step = across_x ? 1 : tile->stride;
    const int depth = across_x ? tile->nx : tile->ny;
    return (tile_side){.tile = tile,
                       .own = own_rules_of(rules, side),
                       .low = rules->low,
                       .bed = shoal_tile_write(tile, water->bed),
                       .eta = shoal_tile_write(tile, water->eta),
                       .q = shoal_tile_write(tile, across_x ? water->hu : water->hv),
                       .p = shoal_tile_write(tile, across_x ? water->hv : water->hu),
                       .outward = high ? step : -step,
                       .along = across_x ? tile->stride : 1,
                       .corner = high ? (depth - 1) * step : 0,
                       .length = across_x ? tile->ny : tile->nx,
                       .depth = depth,
                       .margin = tile->grid->dimensions == 2 ? SHOAL_GHOSTS : 0,
                       .sign = high ? 1 : -1};
}

SHOAL_INLINE double level_at(const tile_side *side, ptrdiff_t at)
{
    return shoal_remainder_join(side->low, side->tile, at, side->eta[at]);
}

SHOAL_INLINE void set_level(const tile_side *side, ptrdiff_t at, double level)
{
    shoal_remainder_split(side->low, side->tile, at, side->eta + at, level);
}

SHOAL_INLINE void copy_cell(const tile_side *side, ptrdiff_t to, ptrdiff_t from)
{
    side->bed[to] = side->bed[from];
    side->eta[to] = side->eta[from];
    side->q[to] = side->q[from];
    side->p[to] = side->p[from];
    if (shoal_tile_stores(side->tile, side->low.field)) {
        SHOAL_GLOBAL float *low = shoal_tile_write(side->tile, side->low.field);
        low[to] = low[from];
    }
}

/* The celerity c of the invariant that enters, -2 c. On land, there is no still water for a wave to run into. */
SHOAL_INLINE double incoming(double g, double depth, double wave)
{
    const double c_still = sqrt(g * greater(depth, 0));
    return wave == 0 ? c_still : greater((depth > 0 ? 2 : 1) * sqrt(g * greater(depth + wave, 0)) - c_still, 0);
}

typedef struct {
    double u, c; /* outward velocity, and celerity */
} flow_state;

/* The state with the celerity `c` that shares the invariant which leaves. Neither way can it be faster than critical.
 */
SHOAL_INLINE flow_state clamp_to(flow_state inside, double c)
{
    const double critical = (inside.u + 2 * inside.c) / 3;
    return c < critical ? (flow_state){critical, critical} : (flow_state){greater(3 * critical - 2 * c, -c), c};
}

/* Turns a copy of the cell inside into the state between it and a sea that has a current. Where the water runs in
 * supercritically, as onto a dry cell, no invariant leaves, and the state is the sea's. Returns the speed of its
 * fastest signal. */
SHOAL_INLINE double admit_current(const side_rules *rules, const tile_side *side, ptrdiff_t at, flow_state inside,
                                  flow_state sea, double along)
{
    const double g = rules->water.gravity;
    const double entering = sea.u - 2 * sea.c;
    const double c = greater(0.25 * (inside.u + 2 * inside.c - entering), 0);
    const flow_state between = {entering + 2 * c, c};
    const flow_state ghost = between.u < -between.c || sea.u < -sea.c ? sea : between;
    const double h = ghost.c * ghost.c / g;
    set_level(side, at, side->bed[at] + h);
    side->q[at] = (float)(side->sign * ghost.u * h);
    side->p[at] = (float)(along * h);
    return greater(fabs(ghost.u), fabs(along)) + ghost.c;
}

/* A plane wave that leaves at an angle a has its own part in the invariant that enters: -R tan^2(a / 2), where R is its
 * part in the one that leaves. Its velocity along the side, R tan(a / 2), tells the angle. That is held to 70 degrees,
 * so the side always takes energy out. A faster current is no wave's, and counts ever less. */
SHOAL_INLINE double oblique_part(double leaving, double along)
{
    const double most = 0.5;
    if (along == 0 || leaving == 0) {
        return 0;
    }
    const double square = along * along / (leaving * leaving);
    return -leaving * (square > 1 ? most / square : lesser(square, most));
}

/* Turns a copy of the cell inside into the open side's state. Returns the speed of the fastest signal that the side
 * brings, now or as it rises, if that is clearly above the cell's, which the solver has counted; and otherwise 0. */
SHOAL_INLINE double radiate(const side_rules *rules, const tile_side *side, ptrdiff_t at, outer_sea outside,
                            outer_current current, double sill)
{
    const shoal_water *water = &rules->water;
    const double g = water->gravity;
    const double bed = side->bed[at];
    const double h = level_at(side, at) - bed;
    const bool wet = h > water->dry_depth;
    const flow_state inside = {wet ? side->sign * side->q[at] / h : 0, sqrt(g * greater(h, 0))};
    const double still = water->sea_level + outside.still;
    const double c_still = still + outside.wave > sill ? incoming(g, still - bed, outside.wave) : 0;
    if (water->shore_is_wall && h < 0) {
        return 0;
    }
    const double to_come = side->own.highest > sill ? side->own.highest - bed - greater(h, 0) : 0;
    double speed = to_come > 0 ? sqrt(g * to_come) : 0;
    const bool is_at_rest = inside.u == 0 && inside.c == c_still;
    const bool outruns_waves = inside.u > inside.c; /* it leaves faster than any could enter */
    if (!outruns_waves && c_still > 0 && (current.outward != 0 || current.along != 0)) {
        speed = greater(speed,
                        admit_current(rules, side, at, inside, (flow_state){current.outward, c_still}, current.along));
    } else if (!outruns_waves && !is_at_rest) {
        const bool oblique = side->own.follows_angle && side->margin && wet && c_still > 0;
        const double entering = oblique ? oblique_part(inside.u + 2 * (inside.c - c_still), side->p[at] / h) : 0;
        const double c = greater(0.25 * (inside.u - entering) + 0.5 * (inside.c + c_still), 0);
        const flow_state ghost =
            side->own.clamped ? clamp_to(inside, c_still) : (flow_state){2 * (c - c_still) + entering, c};
        const double h_ghost = ghost.c * ghost.c / g;
        set_level(side, at, bed + h_ghost);
        side->q[at] = (float)(side->sign * ghost.u * h_ghost);
        const bool comes_straight = side->own.kind == LEVEL && ghost.u < 0;
        side->p[at] = (float)(wet && !comes_straight ? side->p[at] * h_ghost / h : 0);
        speed = greater(speed, fabs(ghost.u) + ghost.c);
    }
    return speed > 1.05 * (fabs(inside.u) + inside.c) ? speed : 0;
}

/* By Newton's method from below, since a device's own root would differ in the last bit. */
SHOAL_INLINE double inverse_cube_root(double x)
{
    int exponent = 0;
    frexp(x, &exponent);
    double root = ldexp(1.0, -(exponent + 3000 + 2) / 3 + 1000);
    for (int k = 0; k < 8; k++) {
        root *= (4 - x * root * root * root) / 3;
    }
    return root;
}

/* The state with an outward discharge q that shares the invariant which leaves: 2 c + g q / c^2 = u + 2 c inside.
 * Newton's method approaches the subcritical root from one side. */
SHOAL_INLINE flow_state carry(flow_state inside, double g, double q)
{
    const int most_steps = 32;
    const double leaving = inside.u + 2 * inside.c;
    const double critical = 1 / inverse_cube_root(g * fabs(q));
    if (q < 0 && leaving <= critical) {
        return (flow_state){-critical, critical};
    }
    if (q > 0 && (inside.u > inside.c || leaving <= 3 * critical)) {
        return inside.u > inside.c ? inside : (flow_state){greater(leaving, 0) / 3, greater(leaving, 0) / 3};
    }
    double c = q < 0 ? greater(critical, leaving / 2) : leaving / 2;
    double change = c;
    for (int k = 0; k < most_steps && fabs(change) > 1e-9 * c; k++) {
        const double u = g * q / (c * c);
        change = (u + 2 * c - leaving) / (2 - 2 * u / c);
        c -= change;
    }
    return (flow_state){g * q / (c * c), c};
}

/* Turns a copy of the cell inside into the state that passes an outward discharge. Water comes in straight. Returns the
 * speed of its fastest signal. */
SHOAL_INLINE double pass_discharge(const side_rules *rules, const tile_side *side, ptrdiff_t at, double q)
{
    const double g = rules->water.gravity;
    const double h = level_at(side, at) - side->bed[at];
    const bool wet = h > rules->water.dry_depth;
    const flow_state ghost = carry((flow_state){wet ? side->sign * side->q[at] / h : 0, sqrt(g * greater(h, 0))}, g, q);
    const double h_ghost = ghost.c * ghost.c / g;
    set_level(side, at, side->bed[at] + h_ghost);
    side->q[at] = (float)(side->sign * ghost.u * h_ghost);
    side->p[at] = (float)(wet && q > 0 ? side->p[at] * h_ghost / h : 0);
    return fabs(ghost.u) + ghost.c;
}

SHOAL_INLINE double manning_at(const side_rules *rules, const tile_side *side, ptrdiff_t at)
{
    return ((SHOAL_GLOBAL const float *)shoal_tile_read(side->tile, rules->manning))[at];
}

/* Friction's head over a cell of the depth h, whose outward discharge is q. */
SHOAL_INLINE double friction_head(const side_rules *rules, const tile_side *side, ptrdiff_t at, double width, double h,
                                  double q)
{
    const double flow = sqrt(q * q + (double)side->p[at] * side->p[at]);
    if (rules->friction.law == SHOAL_MANNINGS_LAW) {
        const double n = manning_at(rules, side, at);
        return width * n * n * q * flow * inverse_cube_root(h) / (h * h * h);
    }
    const double rate = rules->friction.coefficient * (rules->friction.law == SHOAL_LINEAR_LAW ? 1 : flow / (h * h));
    return width * rate * q / (rules->water.gravity * h);
}

/* How far the water falls from the cell inside to the next beyond an outflow side: as the bed does, which gives the
 * normal depth, and on a flat or rising bed by friction's head. Slow water falls little, so that a lake stays. */
SHOAL_INLINE double outfall(const side_rules *rules, const tile_side *side, ptrdiff_t at, double width,
                            outer_ground ground)
{
    const double most_heads = 16;
    const double least_slope = 5e-6;
    const double level = level_at(side, at);
    const double h = level - side->bed[at];
    const double q = side->sign * side->q[at];
    if (!rules->manning || side->depth < 2 || !(h > rules->water.dry_depth && q > 0)) {
        return 0;
    }
    const double head = friction_head(rules, side, at, width, h, q);
    const double surface = level_at(side, at - side->outward) - level;
    const double bed = greater((double)side->bed[at - side->outward] - side->bed[at], ground.fall);
    const double by_friction = lesser(head, 2 * surface);
    const double by_bed = lesser(bed, most_heads * head);
    if (bed < least_slope * width) {
        return greater(by_friction, 0);
    }
    return greater(lesser(by_bed, greater(level - ground.floor, by_friction)), 0);
}

/* The lowest of the three cells inward of one: a channel may meet the side at an angle. */
SHOAL_INLINE ptrdiff_t feeder_of(const tile_side *side, int k)
{
    const shoal_grid *grid = side->tile->grid;
    const int64_t place = (side->along == 1 ? side->tile->i : side->tile->j) + k;
    const int64_t cells = side->along == 1 ? grid->x.cells : grid->y.cells;
    const ptrdiff_t inner = side->corner + k * side->along - side->outward;
    const ptrdiff_t left = place > 0 && side->bed[inner - side->along] < side->bed[inner] ? inner - side->along : inner;
    return place + 1 < cells && side->bed[inner + side->along] < side->bed[left] ? inner + side->along : left;
}

/* The same for `subgrid`, which a fall that waited for the flow would dam. So the water falls as the bed does, and over
 * a flat or rising one faster than it does inside, as towards a brink. */
SHOAL_INLINE double staggered_outfall(const side_rules *rules, const tile_side *side, int k)
{
    const ptrdiff_t at = side->corner + k * side->along;
    const double level = level_at(side, at);
    if (side->depth < 2 || k < 0 || k >= side->length || !(level - side->bed[at] > rules->water.dry_depth) ||
        !rules->manning || (rules->friction.coefficient == 0 && manning_at(rules, side, at) == 0)) {
        return 0;
    }
    const ptrdiff_t feeder = feeder_of(side, k);
    const double bed = (double)side->bed[feeder] - side->bed[at];
    const double surface = level_at(side, feeder) > side->bed[feeder] ? level_at(side, feeder) - level : 0;
    return bed > 0 && 4 * bed > surface ? bed : greater(1.5 * surface, 0);
}

SHOAL_INLINE void lower_cell(const tile_side *side, ptrdiff_t at, double fall)
{
    side->bed[at] = (float)(side->bed[at] - fall);
    set_level(side, at, level_at(side, at) - fall);
}

SHOAL_INLINE bool is_subgrids_outflow(const side_rules *rules, const tile_side *side, outer_ground ground)
{
    return side->own.kind == OUTFLOW && rules->is_subgrid && ground.closed == 0;
}

/* Turns a copy of the cell inside into an outflow side's state. Returns a speed as `radiate` does. */
SHOAL_INLINE double let_out_of_subgrid(const side_rules *rules, const tile_side *side, int k, outer_ground ground)
{
    const ptrdiff_t near = side->corner + k * side->along + side->outward;
    if (ground.floor > -ANY_LEVEL) { /* a copy would reflect a lake's waves */
        const outer_sea lake = {ground.floor - rules->water.sea_level, 0};
        return radiate(rules, side, near, lake, (outer_current){0, 0}, -ANY_LEVEL);
    }
    /* That solver takes no water from a lower cell, however slight the step. */
    const double least = ground.sill > 0 ? 0x1p-22 * (1 + fabsf(side->bed[near])) : 0;
    lower_cell(side, near, greater(staggered_outfall(rules, side, k), least));
    return 0;
}

SHOAL_INLINE bool wraps_along(const shoal_grid *grid, int side)
{
    return side < SHOAL_SOUTH ? grid->periodic[1] : grid->periodic[0];
}

/* The index of a place along a side. One beyond the side's ends wraps round, or takes the end's. */
SHOAL_INLINE int64_t cell_along(const shoal_grid *grid, int side, int64_t place, int64_t cells)
{
    return wraps_along(grid, side) ? (place + SHOAL_GHOSTS * cells) % cells
           : place < 0             ? 0
           : place < cells         ? place
                                   : cells - 1;
}

/* The same for a mirror image beyond the ends, which a wall there needs so as to pass nothing. */
SHOAL_INLINE int64_t image_along(const shoal_grid *grid, int side, int64_t place, int64_t cells)
{
    const int64_t image = place < 0 ? -1 - place : place < cells ? place : 2 * cells - 1 - place;
    return cell_along(grid, side, wraps_along(grid, side) ? place : image, cells);
}

/* The ghost cells beside the cell `k` along a side. */
SHOAL_INLINE void fill_beside(const side_rules *rules, const shoal_tile *tile, const tile_side *side, int which, int k)
{
    const shoal_grid *grid = tile->grid;
    const int64_t first = which < SHOAL_SOUTH ? tile->j : tile->i;
    const int64_t cells = which < SHOAL_SOUTH ? grid->y.cells : grid->x.cells;
    const bool has_discharge = side->own.kind == DISCHARGE;
    const int64_t cell =
        has_discharge ? image_along(grid, which, first + k, cells) : cell_along(grid, which, first + k, cells);
    const float per_width = which < SHOAL_SOUTH ? grid->per_width[tile->j + k] : grid->per_height;
    const ptrdiff_t inside = side->corner + k * side->along;
    const ptrdiff_t near = inside + side->outward;
    const ptrdiff_t far = near + side->outward;
    SHOAL_GLOBAL const outer_sea *seas = shoal_array_at(tile, side->own.outside);
    SHOAL_GLOBAL const outer_ground *grounds = shoal_array_at(tile, side->own.ground);
    SHOAL_GLOBAL const outer_current *currents = shoal_array_at(tile, side->own.currents);
    outer_sea outside = {0, 0};
    outer_current current = {0, 0};
    outer_ground ground = {-ANY_LEVEL, -ANY_LEVEL, 0, 0};
    if (seas) {
        outside = seas[cell];
    }
    if (grounds) {
        ground = grounds[cell];
    }
    if (currents) {
        current = currents[cell];
    }
    if (side->own.kind == LEVEL) {
        outside.still += side->own.recorded;
    } else {
        outside.wave += side->own.recorded;
    }
    copy_cell(side, near, inside);
    const bool draws_on_nothing = side->own.kind == OUTFLOW && ground.sill > 0 && side->sign * side->q[inside] < 0;
    /* The step allows for the critical flow of the greatest discharge, so that a dry grid does not step past it. */
    double speed =
        has_discharge ? 2 * sqrt(rules->water.gravity * greater(side->own.highest - side->bed[inside], 0)) : 0;
    if (is_subgrids_outflow(rules, side, ground)) {
        speed = let_out_of_subgrid(rules, side, k, ground);
        copy_cell(side, far, near);
    } else if (side->own.kind == WALL || ground.closed != 0 || draws_on_nothing ||
               (has_discharge && current.outward == 0)) {
        copy_cell(side, far, side->depth > 1 ? inside - side->outward : inside);
        side->q[near] = -side->q[near];
        side->q[far] = -side->q[far];
    } else if (side->own.kind == OUTFLOW) {
        const double fall = outfall(rules, side, inside, 1 / per_width, ground);
        copy_cell(side, far, near);
        if (fall > 0) {
            lower_cell(side, near, fall);
            lower_cell(side, far, 2 * fall);
        }
    } else {
        speed = has_discharge ? greater(speed, pass_discharge(rules, side, near, current.outward))
                              : radiate(rules, side, near, outside, current, ground.sill);
        copy_cell(side, far, near);
    }
    if (speed > 0 && k >= 0 && k < side->length) {
        shoal_tile_limit_step(tile, 1 / (speed * per_width));
    }
}

#ifdef SHOAL_DEVICE

SHOAL_DEVICE_KERNEL(fill_sides, side_rules)
{
    const int which = given->first + j;
    if (shoal_tile_is_outer(tile, which)) {
        const tile_side side = tile_side_of(given, tile, which);
        if (side.own.kind != PERIODIC && i < side.length + 2 * side.margin) {
            fill_beside(given, tile, &side, which, i - side.margin);
        }
    }
}

#else

void sides_fill(const side_rules *rules, const shoal_tile *tile)
{
    for (int which = 0; which < 2 * tile->grid->dimensions; which++) {
        if (tile->outer[which] && rules->kinds[which] != PERIODIC) {
            const tile_side side = tile_side_of(rules, tile, which);
            for (int k = -side.margin; k < side.length + side.margin; k++) {
                fill_beside(rules, tile, &side, which, k);
            }
        }
    }
}

#endif
