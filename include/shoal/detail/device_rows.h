/* The sweep along x on a device. An item has one cell and the edge after it, and learns the rest from its neighbours,
 * through local memory.
 *
 * The tile's rows are laid end to end, with their ghost cells between them, and cut into chunks. A work-group takes one
 * chunk at a time. It has a sector of items more than a chunk has cells, and they form a ring: the first of the spare
 * items hold the cells after the chunk, and the last hold those before it. So every warp starts on a sector. */
#ifndef SHOAL_DETAIL_DEVICE_ROWS_H
#define SHOAL_DETAIL_DEVICE_ROWS_H

#include <shoal/detail/device_cells.h>

enum { SHOAL_CHUNK = SHOAL_GROUP - SHOAL_SECTOR, SHOAL_CHUNKS_A_GROUP = 16 };

/* From the start of one row to that of the next. */
SHOAL_INLINE int shoal_rows_pitch(const shoal_tile *tile)
{
    return SHOAL_SECTOR * shoal_parts(tile->nx + 2 * SHOAL_GHOSTS, SHOAL_SECTOR);
}

/* `margin` is the number of ghost rows to sweep as well, on either side. */
SHOAL_INLINE int shoal_rows_chunks(const shoal_tile *tile, int margin)
{
    return shoal_parts(shoal_rows_pitch(tile) * (tile->ny + 2 * margin), SHOAL_CHUNK);
}

#ifdef SHOAL_DEVICE

/* What each item tells its neighbours, in three rounds. */
typedef struct {
    float cells[SHOAL_CELL_FIELDS][SHOAL_GROUP];
    float strength[2][SHOAL_GROUP], shear[SHOAL_GROUP];
    float mass[SHOAL_GROUP], to_right[SHOAL_GROUP], across[SHOAL_GROUP], speed_bound[SHOAL_GROUP];
} shoal_ring;

/* An item's cell. */
typedef struct {
    int i, j;
} shoal_seat;

/* The cell so many places on, along the rows. Each begins with its western ghost cells. */
SHOAL_INLINE shoal_seat shoal_seat_after(const shoal_tile *tile, shoal_seat seat, uint places)
{
    const uint pitch = shoal_rows_pitch(tile);
    const int i = seat.i + places % pitch;
    const bool wraps = i + SHOAL_GHOSTS >= (int)pitch;
    return (shoal_seat){wraps ? i - pitch : i, seat.j + places / pitch + wraps};
}

/* How many cells an item lies before those that its group updates, and how many after. */
typedef struct {
    int before, after;
} shoal_gap;

SHOAL_INLINE shoal_gap shoal_seat_gap(const shoal_tile *tile, shoal_seat seat, int offset, int margin)
{
    return (shoal_gap){seat.j < tile->ny + margin ? -min(seat.i, offset) : SHOAL_GROUP,
                       1 + max(seat.i - tile->nx, offset - SHOAL_CHUNK)};
}

/* Starts to load an item's cell, if any update needs it. */
SHOAL_INLINE void shoal_seat_load(const shoal_tile *tile, shoal_seat seat, shoal_gap gap, const shoal_planes *planes,
                                  shoal_stencil *cells)
{
    if (max(gap.before, gap.after) <= SHOAL_ORDER) {
        shoal_stencil_load(cells, SHOAL_AHEAD, planes, seat.j * (int)tile->stride + seat.i);
    }
}

SHOAL_INLINE int shoal_ring_beside(int item, int direction)
{
    return (uint)(item + direction) % SHOAL_GROUP;
}

SHOAL_INLINE void shoal_ring_pass_cells(__local shoal_ring *ring, int item, const shoal_planes *planes,
                                        shoal_stencil *cells)
{
    SHOAL_UNROLL
    for (int f = 0; f < SHOAL_CELL_FIELDS; f++) {
        if (shoal_planes_have(planes, f)) {
            ring->cells[f][item] = cells->of[f][0];
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    SHOAL_UNROLL
    for (int f = 0; f < SHOAL_CELL_FIELDS; f++) {
        cells->of[f][1] = shoal_planes_have(planes, f) ? ring->cells[f][shoal_ring_beside(item, 1)] : 0;
    }
}

/* Fills a buffer as the line sweep would have, with all that the second order reads of the edges on either side. */
SHOAL_INLINE shoal_flux_buffer shoal_ring_pass_waves(__local shoal_ring *ring, int item, shoal_flux flux)
{
    shoal_flux_buffer buffer = {{flux, flux, flux}};
#if SHOAL_ORDER == 2
    ring->strength[0][item] = flux.strength[0];
    ring->strength[1][item] = flux.strength[1];
    ring->shear[item] = flux.shear;
    barrier(CLK_LOCAL_MEM_FENCE);
    SHOAL_UNROLL
    for (int back = 0; back <= 2; back += 2) {
        const int other = shoal_ring_beside(item, 1 - back);
        buffer.back[back] =
            (shoal_flux){.strength = {ring->strength[0][other], ring->strength[1][other]}, .shear = ring->shear[other]};
    }
#endif
    return buffer;
}

/* Returns what the line sweep would have carried from the edge before. */
SHOAL_INLINE shoal_loop_state shoal_ring_pass_flux(__local shoal_ring *ring, int item, shoal_flux flux)
{
    const int other = shoal_ring_beside(item, -1);
    ring->mass[item] = flux.mass;
    ring->to_right[item] = flux.to_right;
    ring->across[item] = flux.mass * flux.v;
    ring->speed_bound[item] = flux.bounds.speed;
    barrier(CLK_LOCAL_MEM_FENCE);
    return (shoal_loop_state){.mass = ring->mass[other],
                              .to_right = ring->to_right[other],
                              .across = ring->across[other],
                              .speed_bound = ring->speed_bound[other]};
}

/* The first-order flux through the edge after a line's first cell. */
SHOAL_INLINE shoal_flux shoal_row_solve(const shoal_line *line, const shoal_flux_rules *rules, bool *calm)
{
    const shoal_loop_state carried = {.cell = shoal_cell_load(line, 0, rules->dry_depth), .needed = 1};
    const shoal_front front = shoal_line_front(line, 0, &carried, (shoal_sweep_kind){true, 1}, rules);
    *calm = !(front.general | shoal_line_special(line, front.at));
    return *calm ? shoal_flux_calm(front.edge, rules)
                 : shoal_line_general_flux(line, front.behind, front.at, front.left, front.right, 1, rules);
}

/* Updates a line's first cell, and returns the flux of water through its two edges. All the group's items call it. */
SHOAL_INLINE float2 shoal_row_sweep(__local shoal_ring *ring, int item, shoal_gap gap, shoal_line *line,
                                    const shoal_flux_rules *rules)
{
    const shoal_sweep_kind kind = {true, SHOAL_ORDER};
    bool calm = true;
    shoal_flux flux = {0};
    if (max(gap.before, gap.after + 1) <= kind.order) {
        flux = shoal_row_solve(line, rules, &calm);
    }
    const shoal_flux_buffer buffer = shoal_ring_pass_waves(ring, item, flux);
    flux = calm ? shoal_line_limit(line, 0, &buffer, 0, true, kind, rules)
                : shoal_line_limit(line, 0, &buffer, 0, false, kind, rules);
    shoal_loop_state carried = shoal_ring_pass_flux(ring, item, flux);
    const float2 passed = {carried.mass, flux.mass};
    if (calm && carried.speed_bound == INFINITY) {
        shoal_line_update(line, 0, flux, true, &carried, kind, rules);
    } else {
        shoal_line_update(line, 0, flux, false, &carried, kind, rules);
    }
    return passed;
}

SHOAL_GROUP_KERNEL(shoal_sweep_x, shoal_sweep_turn, shoal_ring)
{
    const shoal_scheme *scheme = &given->scheme;
    const shoal_planes planes = shoal_planes_of(given, tile, true);
    const bool has_register = shoal_registers_concern(scheme, tile, true);
    const float dt = shoal_narrow(step->dt);
    const int margin = given->is_first ? SHOAL_ORDER : 0;
    const int first = group * SHOAL_CHUNKS_A_GROUP;
    const int chunks = min((int)SHOAL_CHUNKS_A_GROUP, shoal_rows_chunks(tile, margin) - first);
    const int offset = item < SHOAL_GROUP - SHOAL_GHOSTS ? item : item - SHOAL_GROUP;
    shoal_seat seat =
        shoal_seat_after(tile, (shoal_seat){-SHOAL_GHOSTS, -margin}, first * SHOAL_CHUNK + offset + SHOAL_GHOSTS);
    shoal_gap gap = shoal_seat_gap(tile, seat, offset, margin);
    shoal_stencil cells = {0};
    shoal_seat_load(tile, seat, gap, &planes, &cells);
    for (int left = chunks; left > 0; left--) {
        const shoal_seat next = shoal_seat_after(tile, seat, SHOAL_CHUNK);
        const shoal_gap next_gap = shoal_seat_gap(tile, next, left > 1 ? offset : SHOAL_GROUP, margin);
        const int at = seat.j * (int)tile->stride + seat.i;
        shoal_stencil_move(&cells, 0, SHOAL_AHEAD);
        shoal_seat_load(tile, next, next_gap, &planes, &cells);
        shoal_line line = shoal_stencil_line(&cells, &planes, tile, dt, at, min(seat.j, tile->ny + margin - 1), true);
        shoal_flux_rules rules = shoal_scheme_rules(scheme, &line, true, SHOAL_LIMITER);
        shoal_ring_pass_cells(shared, item, &planes, &cells);
        shoal_stencil_roughen(&cells, 1, &planes, &rules);
        const float2 passed = shoal_row_sweep(shared, item, gap, &line, &rules);
        if (max(gap.before, gap.after) <= 0) {
            shoal_stencil_store(&cells, &planes, at);
            if (__builtin_expect(has_register, 0) && seat.j >= 0 && seat.j < tile->ny) {
                shoal_registers_add_cell(scheme, tile, &line, seat.i, seat.j, true, passed);
            }
        }
        seat = next;
        gap = next_gap;
    }
}

#else

static inline shoal_launch shoal_rows_launch(const shoal_sweep_turn *turn, const shoal_tile *largest,
                                             const char *defines)
{
    const int chunks = shoal_rows_chunks(largest, turn->scheme.order * turn->is_first);
    return (shoal_launch){"shoal_sweep_x", turn, sizeof *turn, SHOAL_GROUP, shoal_parts(chunks, SHOAL_CHUNKS_A_GROUP),
                          defines};
}

#endif

#endif
