/* The links' part of a step. Each pair moves the volume V = dt Q, where the discharge Q is that of the levels after the
 * move (backward Euler). So the levels never cross, and any step is stable. Pairs that share a cell are
 * solved in turn, several times (Gauss and Seidel). */
#include "structures.h"

#include <math.h>

enum { MOST_BISECTIONS = 60, MOST_SWEEPS = 6 };

static const double TOLERANCE = 1e-5; /* of a volume */
static const double SETTLED = 2e-3;   /* the change of a volume, over itself, that needs no further sweep */

SHOAL_EXPORT shoal_once_callback structures_exchange;

/* A pair in one step, in the direction of its flow. */
typedef struct {
    const link_state *link;
    const port *from, *to;
    double gravity;
    double seconds;
    double share; /* of a gate that is open, or the metres of a breach */
    double sill, crest, covered;
} passage;

/* The volume that would pass in the step, at the levels that moving `volume` leaves. */
static double volume_at(const passage *way, double volume)
{
    const double upstream = port_level(way->from, -volume);
    const head_pair water = {upstream, port_level(way->to, volume), upstream - way->from->last.bed, way->gravity};
    return way->seconds * way->share *
           (way->link->kind == BREACH ? breach_discharge(way->link, way->sill, way->crest, way->covered, water)
                                      : barrel_discharge(way->link, way->sill, water));
}

/* It errs on the low side. */
static double solve(const passage *way, double available)
{
    double high = fmin(volume_at(way, 0), available);
    double low = high > 0 ? fmin(volume_at(way, high), high) : 0;
    for (int k = 0; k < MOST_BISECTIONS && high - low > TOLERANCE * high; k++) {
        const double middle = (low + high) / 2;
        *(volume_at(way, middle) >= middle ? &low : &high) = middle;
    }
    return low;
}

/* A breach widens from its middle, while its bottom sinks from the crest. */
static void shape_breach(passage *way, const cell_pair *pair, const shoal_grid *grid, double opening)
{
    const link_state *one = way->link;
    const double half = opening * one->width / 2;
    const double uplift = way->sill - one->sill;
    const double unopened = pair->crest < SHOAL_WALL_CREST ? (1 - opening) * fmax(pair->crest - one->sill, 0) : 0;
    way->share = fmax(fmin(pair->to, half) - fmax(pair->from, -half), 0);
    way->crest = pair->crest + uplift;
    way->sill = fmax(way->sill + unopened, fmax(way->from->last.bed, way->to->last.bed));
    const double cells = 2 * half * cells_per_metre(grid, way->from->area, pair->normal);
    way->covered = cells / (cells + 0.5); /* the flow converges from beyond its ends */
}

static double wet_level(const port *one, const shoal_water *water)
{
    const double level = port_level(one, 0);
    return level - one->last.bed > water->dry_depth ? level : -INFINITY;
}

/* The volume that goes from the first cell to the second. */
static double volume_of(const shoal_instance *self, const link_set *links, const link_state *one, const cell_pair *pair)
{
    const shoal_water *water = shoal_water_find(self);
    const port *ends[] = {&links->ports[pair->ports[0]], &links->ports[pair->ports[1]]};
    const int back = one->kind != PUMP && one->one_way == 0 && port_level(ends[1], 0) > port_level(ends[0], 0);
    const port *from = ends[back];
    const port *to = ends[!back];
    if (from->last.taken == 0 || to->last.taken == 0 || isinf(wet_level(from, water)) ||
        (water->shore_is_wall && to->last.level < to->last.bed)) {
        return 0;
    }
    passage way = {one,
                   from,
                   to,
                   water->gravity,
                   one->spell.seconds,
                   one->spell.opening,
                   .sill = one->sill + (from->last.uplift + to->last.uplift) / 2};
    if (one->kind == BREACH) {
        shape_breach(&way, pair, shoal_grid_at(self, (int)from->cell.grid), one->spell.opening);
    }
    const double available = fmax(port_volume(from), 0);
    const double volume =
        one->kind == PUMP ? fmin(one->capacity * way.share * way.seconds, available) : solve(&way, available);
    return back ? -volume : volume;
}

static void transfer(const link_set *links, const cell_pair *pair, double volume)
{
    links->ports[pair->ports[0]].owed -= volume;
    links->ports[pair->ports[1]].owed += volume;
}

/* Solves a link's pairs; after the first sweep, only those that share a cell. Returns whether they have settled. */
static bool sweep_link(const shoal_instance *self, const link_set *links, const link_state *one, bool is_first)
{
    bool settled = true;
    for (cell_pair *pair = links->pairs + one->first_pair; pair < links->pairs + one->first_pair + one->pair_count;
         pair++) {
        const bool shares = links->ports[pair->ports[0]].uses + links->ports[pair->ports[1]].uses > 2;
        const double before = is_first ? 0 : pair->moved;
        if (is_first || shares) {
            transfer(links, pair, -before);
            pair->moved = volume_of(self, links, one, pair);
            transfer(links, pair, pair->moved);
            settled &= !shares || fabs(pair->moved - before) <= SETTLED * fabs(before);
        }
    }
    return settled;
}

/* A breach watches the highest level beside it, and the others that at their first place. */
static void sense(const shoal_instance *self, const link_set *links, link_state *one)
{
    double level = -INFINITY;
    for (int64_t k = 0; !isnan(one->high) && k < (one->kind == BREACH ? 2 * one->pair_count : 1); k++) {
        const port *end = &links->ports[links->pairs[one->first_pair + k / 2].ports[k % 2]];
        level = fmax(level, wet_level(end, shoal_water_find(self)));
    }
    control_sense(one, level);
}

static void begin_link(const shoal_instance *self, const link_set *links, link_state *one, const shoal_step *step)
{
    if (!one->has_begun) {
        sense(self, links, one);
    }
    one->spell = control_advance(one, links->times, step);
}

static void end_link(const shoal_instance *self, const link_set *links, link_state *one, const shoal_step *step)
{
    const cell_pair *pairs = links->pairs + one->first_pair;
    double moved = 0;
    for (const cell_pair *pair = pairs; one->spell.seconds > 0 && pair < pairs + one->pair_count; pair++) {
        moved += pair->moved;
        for (int k = 0; k < 4 && one->kind == BREACH; k++) {
            links->ports[pair->ports[k / 2]].thrust[k % 2] += pair->moved * pair->normal[k % 2];
        }
    }
    if (moved != 0) {
        one->inward = one->inward != 0 ? one->inward : copysign(1, moved);
        one->volume[moved < 0] += fabs(moved);
        one->peak = fmax(one->peak, fabs(moved) / step->dt);
    }
    if (moved != 0 && one->kind == PUMP) { /* which may lift water higher than any source */
        const shoal_service water = shoal_service_find(self, "water");
        ((const shoal_water_service *)water.table)
            ->note_inflow_level(water.provider, port_level(&links->ports[pairs->ports[1]], 0));
    }
    sense(self, links, one);
}

shoal_status structures_exchange(shoal_instance *self, const shoal_step *step)
{
    link_set *links = &((structures *)shoal_instance_state(self))->links;
    grid_ports *own = &links->grids[step->grid->index];
    if (!own->ports) {
        return SHOAL_OK;
    }
    SHOAL_TRY(ports_sample(self, own));
    for (int k = 0; k < own->link_count; k++) {
        begin_link(self, links, own->links[k], step);
    }
    bool settled = false;
    for (int sweep = 0; sweep < MOST_SWEEPS && !settled; sweep++) {
        settled = true;
        for (int k = 0; k < own->link_count; k++) {
            settled &= own->links[k]->spell.seconds == 0 || sweep_link(self, links, own->links[k], sweep == 0);
        }
    }
    for (int k = 0; k < own->link_count; k++) {
        end_link(self, links, own->links[k], step);
    }
    SHOAL_TRY(ports_settle(self, own, step));
    links_count_transit(links);
    return SHOAL_OK;
}
