/* Joins the pieces of all tiles and ranks into bodies. */
#include "lib/body_pieces.h"

#include <shoal/mask.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    int64_t pieces, borders;
} tally;

/* This rank's pieces and borders, and on the lead those of the others after them. */
typedef struct {
    bodies *search;
    int ranks;     /* whose pieces it takes */
    tally *shares; /* of each */
    tally total;
    body *pieces;
    body_border *borders;
    int64_t *sets;
} pool;

static shoal_status list_tiles(bodies *search)
{
    shoal_instance *self = search->self;
    const int grids = search->root_only ? 1 : shoal_grid_count(self);
    size_t count = 0;
    for (int g = 0; g < grids; g++) {
        for (int k = 0; shoal_grid_held(shoal_grid_at(self, g), k); k++) {
            count++;
        }
    }
    search->tiles = calloc(count + 1, sizeof *search->tiles);
    if (!search->tiles) {
        return shoal_fail(self, "out of memory");
    }
    for (int g = 0; g < grids; g++) {
        for (int k = 0; shoal_grid_held(shoal_grid_at(self, g), k); k++) {
            const shoal_tile *tile = shoal_grid_held(shoal_grid_at(self, g), k);
            if (!shoal_window_is_inactive(tile->grid, shoal_tile_cells(tile))) {
                search->tiles[search->tile_count++].tile = tile;
            }
        }
    }
    return SHOAL_OK;
}

static shoal_status find_in_tile(void *job, int64_t index)
{
    const bodies *search = job;
    return pieces_find(search, &search->tiles[index]);
}

static shoal_status count_shares(pool *all)
{
    const bodies *search = all->search;
    for (int64_t k = 0; k < search->tile_count; k++) {
        all->shares->pieces += search->tiles[k].count;
        all->shares->borders += search->tiles[k].border_count;
    }
    for (int rank = 0; rank < all->ranks; rank++) {
        if (rank > 0) {
            SHOAL_TRY(shoal_ranks_receive(search->self, rank, &all->shares[rank], sizeof(tally)));
        }
        all->total.pieces += all->shares[rank].pieces;
        all->total.borders += all->shares[rank].borders;
    }
    return SHOAL_OK;
}

/* Counts a share that has been put at the end, whose borders number their pieces from 0. */
static void append(pool *all, tally *end, tally share)
{
    for (int64_t k = 0; k < share.borders; k++) {
        all->borders[end->borders++].piece += end->pieces;
    }
    end->pieces += share.pieces;
}

static shoal_status gather(pool *all)
{
    const bodies *search = all->search;
    tally end = {0};
    for (const tile_pieces *one = search->tiles; one < search->tiles + search->tile_count; one++) {
        if (one->count) {
            memcpy(all->pieces + end.pieces, one->pieces, (size_t)one->count * sizeof(body));
        }
        if (one->border_count) {
            memcpy(all->borders + end.borders, one->borders, (size_t)one->border_count * sizeof(body_border));
        }
        append(all, &end, (tally){one->count, one->border_count});
    }
    for (int rank = 1; rank < all->ranks; rank++) {
        const tally share = all->shares[rank];
        SHOAL_TRY(
            shoal_ranks_receive(search->self, rank, all->pieces + end.pieces, (size_t)share.pieces * sizeof(body)));
        SHOAL_TRY(shoal_ranks_receive(search->self, rank, all->borders + end.borders,
                                      (size_t)share.borders * sizeof(body_border)));
        append(all, &end, share);
    }
    return SHOAL_OK;
}

static int compare_numbers(double a, double b)
{
    return (a > b) - (a < b);
}

static int compare_lines(const body_border *a, const body_border *b)
{
    const int by_axis = (a->side >= SHOAL_SOUTH) - (b->side >= SHOAL_SOUTH);
    return by_axis ? by_axis : compare_numbers(a->line, b->line);
}

static int compare_borders(const void *one, const void *other)
{
    const body_border *a = one;
    const body_border *b = other;
    return compare_lines(a, b) ? compare_lines(a, b) : compare_numbers(a->from, b->from);
}

/* The last bits of a sum depend on the tiles, and the order must not. */
static int compare_sizes(const void *one, const void *other)
{
    const body *a = one;
    const body *b = other;
    const int by_volume = compare_numbers((float)b->volume, (float)a->volume);
    return by_volume ? by_volume : body_compare_places(a, b);
}

/* Borders that face the same way never overlap, so only the last that faces the other way can meet the next. */
static void join_borders(pool *all)
{
    const body_border *last[SHOAL_SIDES] = {0};
    for (int64_t k = 0; k < all->total.pieces; k++) {
        all->sets[k] = k;
    }
    qsort(all->borders, (size_t)all->total.borders, sizeof *all->borders, compare_borders);
    for (const body_border *one = all->borders; one < all->borders + all->total.borders; one++) {
        const body_border *facing = last[one->side ^ 1];
        if (facing && facing->line == one->line && facing->to > one->from) {
            sets_join(all->sets, facing->piece, one->piece);
        }
        last[one->side] = one;
    }
}

/* Lists the bodies, and puts the whole of each in place of its pieces. */
static shoal_status join_on_lead(pool *all)
{
    bodies *search = all->search;
    join_borders(all);
    search->overall.count = sets_number(all->sets, all->total.pieces);
    search->all = calloc((size_t)search->overall.count + 1, sizeof *search->all);
    if (!search->all) {
        return shoal_fail(search->self, "out of memory");
    }
    for (int64_t k = 0; k < all->total.pieces; k++) {
        body_absorb(&search->all[all->sets[k]], &all->pieces[k]);
        search->overall.marks |= all->pieces[k].marks;
    }
    for (int64_t k = 0; k < all->total.pieces; k++) {
        all->pieces[k] = search->all[all->sets[k]];
    }
    qsort(search->all, (size_t)search->overall.count, sizeof *search->all, compare_sizes);
    search->overall.largest = search->all[0];
    const body *next = all->pieces + all->shares[0].pieces;
    for (int rank = 1; rank < all->ranks; rank++) {
        SHOAL_TRY(shoal_ranks_send(search->self, rank, next, (size_t)all->shares[rank].pieces * sizeof *next));
        next += all->shares[rank].pieces;
    }
    return SHOAL_OK;
}

static shoal_status ask_lead(pool *all)
{
    shoal_instance *self = all->search->self;
    SHOAL_TRY(shoal_ranks_send(self, 0, &all->total, sizeof all->total));
    SHOAL_TRY(shoal_ranks_send(self, 0, all->pieces, (size_t)all->total.pieces * sizeof(body)));
    SHOAL_TRY(shoal_ranks_send(self, 0, all->borders, (size_t)all->total.borders * sizeof(body_border)));
    return shoal_ranks_receive(self, 0, all->pieces, (size_t)all->total.pieces * sizeof(body));
}

static shoal_status join(pool *all)
{
    bodies *search = all->search;
    SHOAL_TRY(count_shares(all));
    all->pieces = calloc((size_t)all->total.pieces + 1, sizeof *all->pieces);
    all->borders = calloc((size_t)all->total.borders + 1, sizeof *all->borders);
    all->sets = calloc((size_t)all->total.pieces + 1, sizeof *all->sets);
    if (!all->pieces || !all->borders || !all->sets) {
        return shoal_fail(search->self, "out of memory");
    }
    SHOAL_TRY(gather(all));
    if (shoal_ranks_own(search->self) == 0) {
        SHOAL_TRY(join_on_lead(all));
    } else {
        SHOAL_TRY(ask_lead(all));
    }
    const body *next = all->pieces;
    for (tile_pieces *one = search->tiles; one < search->tiles + search->tile_count; one++) {
        memcpy(one->pieces, next, (size_t)one->count * sizeof *next);
        next += one->count;
    }
    return shoal_ranks_broadcast(search->self, &search->overall, sizeof search->overall);
}

shoal_status bodies_find(bodies *search)
{
    shoal_instance *self = search->self;
    SHOAL_TRY(list_tiles(search));
    SHOAL_TRY(shoal_parallel_for(self, search->tile_count, find_in_tile, search));
    pool all = {.search = search, .ranks = shoal_ranks_own(self) == 0 ? shoal_ranks_count(self) : 1};
    all.shares = shoal_instance_allocate(self, (size_t)all.ranks, sizeof *all.shares);
    const shoal_status status = join(&all);
    free(all.pieces);
    free(all.borders);
    free(all.sets);
    return status;
}

typedef struct {
    const bodies *search;
    body_visitor *visit;
} tour;

static shoal_status visit_tile(void *job, int64_t index)
{
    const tour *round = job;
    return pieces_visit(round->search, &round->search->tiles[index], round->visit);
}

shoal_status bodies_visit(bodies *search, body_visitor *visit)
{
    return shoal_parallel_for(search->self, search->tile_count, visit_tile, &(tour){search, visit});
}

void bodies_free(bodies *search)
{
    for (int64_t k = 0; k < search->tile_count; k++) {
        free(search->tiles[k].pieces);
        free(search->tiles[k].borders);
    }
    free(search->tiles);
    free(search->all);
}
