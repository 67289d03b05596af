/* The line sweep: updates one line of cells, in place.
 *
 * A vector moves along the line. Each iteration loads cells, solves the Riemann problems at their edges into the flux
 * buffer, and updates the cells that lie `order` behind, whose fluxes are then complete. Along y the lanes are columns,
 * and the neighbour behind a cell is in the previous vector. Along x the lanes are consecutive cells, and the
 * neighbours are the previous and the present vector, shifted by a lane. Nothing else differs, so one loop serves both.
 */
#ifndef SHOAL_DETAIL_LINE_SWEEP_H
#define SHOAL_DETAIL_LINE_SWEEP_H

#include <shoal/detail/line.h>

/* The loop-carried state: what one iteration of the line sweep leaves for the next. */
typedef struct {
    shoal_cell cell;              /* the cells that were loaded last */
    unsigned needed;              /* a bit for each lane of the next edge whose result will be used */
    int until_calm;               /* iterations left whose updates use an edge that is not calm */
    vreal mass, to_right, across; /* through the last edge that is complete */
    vreal speed_bound;            /* of that edge */
} shoal_loop_state;

/* Whether neighbours lie in adjacent lanes. A vector of one lane sweeps a row as it does a column. */
SHOAL_INLINE bool shoal_sweep_shifts(shoal_sweep_kind kind)
{
    return kind.along_x && VLANES > 1;
}

/* The cells at `at`, one behind those of `now`. The sweep has not updated them yet, so their levels are loaded
 * again, which is cheaper than shifting them or keeping them in registers. */
SHOAL_INLINE shoal_cell shoal_cell_behind(const shoal_line *line, ptrdiff_t at, shoal_cell last, shoal_cell now,
                                          shoal_sweep_kind kind)
{
    const vreal eta = vload(line->eta + at);
    return (shoal_cell){eta, eta - vload(line->bed + at), vload(line->q + at), shoal_behind(last.u, now.u, kind),
                        shoal_behind(last.v, now.v, kind)};
}

/* The final flux through the edge after the cells at `index`, from a slot of the buffer. */
SHOAL_INLINE shoal_flux shoal_line_limit(const shoal_line *line, int index, const shoal_flux_buffer *buffer, int slot,
                                         bool calm, shoal_sweep_kind kind, const shoal_flux_rules *rules)
{
    shoal_flux flux = shoal_buffer_get(buffer, slot, 0, kind);
    if (kind.order == 2) {
        flux = shoal_flux_second_order(shoal_buffer_get(buffer, slot, 2, kind), shoal_buffer_get(buffer, slot, 1, kind),
                                       flux, calm, rules);
    }
    if (calm) {
        flux.bounds = shoal_bounds_none();
    } else {
        flux.mass = vmax(flux.bounds.least, vmin(flux.bounds.most, flux.mass));
    }
    if (!kind.along_x) {
        flux.mass *= line->grid->south_edge[line->first_row + (index < 0 ? 0 : index + 1)];
    }
    return flux;
}

/* Updates the cells at `index` with that flux, and with the one before it, which is carried. */
SHOAL_INLINE void shoal_line_update(shoal_line *line, int index, shoal_flux flux, bool calm, shoal_loop_state *carried,
                                    shoal_sweep_kind kind, const shoal_flux_rules *rules)
{
    const vreal across = flux.mass * flux.v;
    const shoal_loss loss = {flux.mass - shoal_behind(carried->mass, flux.mass, kind),
                             flux.to_left + shoal_behind(carried->to_right, flux.to_right, kind),
                             across - shoal_behind(carried->across, across, kind),
                             {shoal_behind(carried->speed_bound, flux.bounds.speed, kind), flux.bounds.speed}};
    if (index >= 0) {
        shoal_cells_update(line, index, loss, calm, kind, rules);
    }
    carried->mass = flux.mass;
    carried->to_right = flux.to_right;
    carried->across = across;
    carried->speed_bound = flux.bounds.speed;
}

SHOAL_INLINE void shoal_line_apply(shoal_line *line, int index, const shoal_flux_buffer *buffer, int slot, bool calm,
                                   shoal_loop_state *carried, shoal_sweep_kind kind, const shoal_flux_rules *rules)
{
    shoal_line_update(line, index, shoal_line_limit(line, index, buffer, slot, calm, kind, rules), calm, carried, kind,
                      rules);
}

/* The hardware prefetcher does not follow a sweep down columns, so this prefetches a later strip of columns. Along a
 * row the hardware misses the first cells, so this prefetches a later row. */
SHOAL_INLINE void shoal_line_prefetch(const shoal_line *line, ptrdiff_t at, shoal_sweep_kind kind)
{
#ifndef SHOAL_DEVICE
    enum { SECOND_LEVEL = 2 };
    const ptrdiff_t later = at + 2 * (kind.along_x ? line->stride : SHOAL_ALIGNMENT);
    __builtin_prefetch(line->eta + later, 1, SECOND_LEVEL);
    __builtin_prefetch(line->q + later, 1, SECOND_LEVEL);
    __builtin_prefetch(line->p + later, 1, SECOND_LEVEL);
    __builtin_prefetch(line->bed + later, 0, SECOND_LEVEL);
#endif
}

/* The edges between the cells at two places, as a solver sees them. */
SHOAL_INLINE shoal_edge shoal_edge_between(shoal_cell left, shoal_cell right, vreal rise, bool calm, vreal gravity)
{
    left.eta = vsplat(0);
    right.eta = rise;
    return (shoal_edge){left, right, gravity, shoal_edge_is_slow(left, right, gravity), calm};
}

/* A bit for each lane whose edge before the cell at `at` has a crest. */
SHOAL_INLINE unsigned shoal_line_crested(const shoal_line *line, ptrdiff_t at)
{
    return __builtin_expect(line->sills != NULL, 0) ? vbits(vless(vsplat(0), vabs(shoal_line_weir(line, at).share)))
                                                    : 0;
}

/* The same for a crest or a head. */
SHOAL_INLINE unsigned shoal_line_special(const shoal_line *line, ptrdiff_t at)
{
    if (__builtin_expect(!line->has_edge_fields, 1)) {
        return 0;
    }
    return shoal_line_crested(line, at) | (line->heads ? vbits(vless(vsplat(0), vabs(shoal_line_head(line, at)))) : 0);
}

/* The first-order flux in its general form, for edges that may not be calm. The levels of `left` and `right` do not
 * include their remainders yet. */
SHOAL_INLINE shoal_flux shoal_line_general_flux(const shoal_line *line, ptrdiff_t behind, ptrdiff_t at, shoal_cell left,
                                                shoal_cell right, unsigned needed, const shoal_flux_rules *rules)
{
    vreal rise = right.eta - left.eta;
    if (shoal_line_has_low(line)) {
        const vreal left_low = shoal_line_low(line, behind, left.eta, rules);
        const vreal right_low = shoal_line_low(line, at, right.eta, rules);
        left = shoal_cell_of(line, behind, left.eta, left.h + left_low, rules->dry_depth);
        right = shoal_cell_of(line, at, right.eta, right.h + right_low, rules->dry_depth);
        rise += right_low - left_low;
    }
    if (__builtin_expect(line->heads != NULL, 0)) {
        rise -= shoal_line_head(line, at);
    }
    const shoal_edge edge = shoal_edge_between(left, right, rise, false, rules->gravity);
    const shoal_flux flux = shoal_flux_general(edge, shoal_line_roughness(line, behind, at, rules), needed, rules);
    if (__builtin_expect(shoal_line_crested(line, at) & needed, 0)) {
        return shoal_flux_crested(flux, edge, shoal_line_weir(line, at), rules);
    }
    return flux;
}

/* The foremost edges that the cells at an index need. */
typedef struct {
    ptrdiff_t behind, at;
    shoal_cell left, right;
    shoal_edge edge;  /* in the calm form */
    unsigned general; /* a bit for each needed lane that is not calm, crests and heads aside */
} shoal_front;

SHOAL_INLINE shoal_front shoal_line_front(const shoal_line *line, int index, const shoal_loop_state *carried,
                                          shoal_sweep_kind kind, const shoal_flux_rules *rules)
{
    const ptrdiff_t at = kind.along_x ? index + kind.order : (index + kind.order) * line->stride;
    const shoal_cell right = shoal_cell_load(line, at, rules->dry_depth);
    shoal_line_prefetch(line, at, kind);
    const ptrdiff_t behind = at - (kind.along_x ? 1 : line->stride);
    const shoal_cell left = shoal_cell_behind(line, behind, carried->cell, right, kind);
    const shoal_edge edge = shoal_edge_between(left, right, right.eta - left.eta, true, rules->gravity);
    vmask calm = vand(vand(shoal_edge_is_gentle(left, right, rules->dry_depth), edge.slow),
                      vless(vmax(vabs(left.eta), vabs(right.eta)), rules->high));
    if (rules->has_friction) {
        calm = vand(calm, shoal_friction_is_light(left, right, shoal_line_roughness(line, behind, at, rules)));
    }
    return (shoal_front){behind, at, left, right, edge, ~vbits(calm) & carried->needed};
}

SHOAL_INLINE void shoal_line_advance(const shoal_line *line, int index, shoal_cell last, shoal_loop_state *carried,
                                     shoal_sweep_kind kind)
{
    carried->cell = last;
    if (shoal_sweep_shifts(kind)) {
        carried->needed = shoal_lanes(0, line->length - index - VLANES < 0 ? 0 : line->length - index - VLANES);
    }
}

/* Solves the foremost edge that the cells at `index` need into a slot of the buffer, and returns whether the calm
 * form served. With a batch of one, the same branch also updates the cells. */
SHOAL_INLINE bool shoal_line_solve(shoal_line *line, int index, shoal_flux_buffer *buffer, int slot,
                                   shoal_loop_state *carried, shoal_sweep_kind kind, const shoal_flux_rules *rules)
{
    const shoal_front front = shoal_line_front(line, index, carried, kind, rules);
    const unsigned general = front.general | (shoal_line_special(line, front.at) & carried->needed);
    const bool calm = !general && !carried->until_calm;
    if (__builtin_expect(calm, 1)) {
        shoal_buffer_put(buffer, slot, shoal_flux_calm(front.edge, rules), true, kind);
        if (shoal_batch(kind) == 1) {
            shoal_line_apply(line, index, buffer, slot, true, carried, kind, rules);
        }
    } else {
        if (kind.order == 2 && !carried->until_calm) {
            shoal_buffer_end_calm(buffer, slot);
        }
        const shoal_flux flux =
            shoal_line_general_flux(line, front.behind, front.at, front.left, front.right, carried->needed, rules);
        shoal_buffer_put(buffer, slot, flux, false, kind);
        if (shoal_batch(kind) == 1) {
            shoal_line_apply(line, index, buffer, slot, false, carried, kind, rules);
        }
        carried->until_calm = !general ? carried->until_calm - 1 : shoal_sweep_shifts(kind) ? 1 : kind.order;
    }
    shoal_line_advance(line, index, front.right, carried, kind);
    return calm;
}

/* The same for a line with no crests or heads, if the calm form serves; otherwise it does nothing. A loop of these
 * shares no registers with the general form. */
SHOAL_INLINE bool shoal_line_solve_if_calm(const shoal_line *line, int index, shoal_flux_buffer *buffer, int slot,
                                           shoal_loop_state *carried, shoal_sweep_kind kind,
                                           const shoal_flux_rules *rules)
{
    const shoal_front front = shoal_line_front(line, index, carried, kind, rules);
    if (__builtin_expect(front.general, 0)) {
        return false;
    }
    shoal_buffer_put(buffer, slot, shoal_flux_calm(front.edge, rules), true, kind);
    shoal_line_advance(line, index, front.right, carried, kind);
    return true;
}

/* The first loop over a batch, whose first cells are at `start`. It notes which slots are calm. */
SHOAL_INLINE void shoal_line_solve_batch(shoal_line *line, int start, shoal_flux_buffer *buffer, int slots, bool *calm,
                                         shoal_loop_state *carried, shoal_sweep_kind kind,
                                         const shoal_flux_rules *rules)
{
    const int increment = kind.along_x ? VLANES : 1;
    for (int slot = 0; slot < slots; slot++) {
        if (shoal_batch(kind) > 1 && !line->has_edge_fields && !carried->until_calm) {
            while (slot < slots &&
                   shoal_line_solve_if_calm(line, start + slot * increment, buffer, slot, carried, kind, rules)) {
                calm[slot++] = true;
            }
        }
        if (slot < slots) {
            calm[slot] = shoal_line_solve(line, start + slot * increment, buffer, slot, carried, kind, rules);
        }
    }
}

/* Updates the cells at `index` in the second loop over a batch, with the form that the first loop chose. */
SHOAL_INLINE void shoal_line_apply_buffered(shoal_line *line, int index, const shoal_flux_buffer *buffer, int slot,
                                            bool calm, shoal_loop_state *carried, shoal_sweep_kind kind,
                                            const shoal_flux_rules *rules)
{
    if (__builtin_expect(calm, 1)) {
        shoal_line_apply(line, index, buffer, slot, true, carried, kind, rules);
    } else {
#ifndef SHOAL_DEVICE
        __asm__ volatile("" ::: "memory"); /* or gcc hoists what the branches share, and runs out of registers */
#endif
        shoal_line_apply(line, index, buffer, slot, false, carried, kind, rules);
    }
}

/* Sweeps one line. Unless `fluxes` is NULL, each iteration stores its final mass flux there, for the flux registers. */
SHOAL_INLINE void shoal_line_sweep(shoal_line line, shoal_sweep_kind kind, shoal_flux_rules rules, vreal *fluxes)
{
    const int increment = kind.along_x ? VLANES : 1;
    const int batch = shoal_batch(kind);
    const bool shifts = shoal_sweep_shifts(kind);
    shoal_flux_buffer buffer;
    shoal_buffer_clear(&buffer, kind);
    shoal_loop_state carried = {.needed = shifts ? shoal_lanes(VLANES + 1 - 2 * kind.order, VLANES)
                                                 : shoal_lanes(0, line.lanes),
                                .speed_bound = vsplat(INFINITY)};
    if (!shifts) {
        carried.cell = shoal_cell_load(&line, -kind.order * line.stride, rules.dry_depth);
    }
    for (int start = shifts ? -VLANES : 1 - 2 * kind.order; start < line.length; start += batch * increment) {
        const int remaining = (line.length - start + increment - 1) / increment;
        const int slots = batch == 1 || remaining > batch ? batch : remaining;
        bool calm[SHOAL_BATCH];
        shoal_line_solve_batch(&line, start, &buffer, slots, calm, &carried, kind, &rules);
        for (int slot = 0; slot < slots; slot++) {
            if (batch > 1) {
                shoal_line_apply_buffered(&line, start + slot * increment, &buffer, slot, calm[slot], &carried, kind,
                                          &rules);
            }
            if (__builtin_expect(fluxes != NULL, 0)) {
                *fluxes++ = carried.mass;
            }
        }
        if (remaining > batch) {
            shoal_buffer_rewind(&buffer, kind);
        }
    }
}

/* The mass flux through the edge before a cell, from the `fluxes` that shoal_line_sweep has stored. */
SHOAL_INLINE float shoal_line_flux_before(const vreal *fluxes, shoal_sweep_kind kind, int lane, int cell)
{
#ifdef SHOAL_DEVICE
    return cell ? fluxes[1] : fluxes[0]; /* of one cell, and in registers */
#else
    return shoal_sweep_shifts(kind) ? vlane(fluxes[(cell + VLANES - 1) / VLANES], (cell + VLANES - 1) % VLANES)
                                    : vlane(fluxes[cell + 2 * (kind.order - 1)], lane);
#endif
}

#endif
