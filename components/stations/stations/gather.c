#include "gather.h"

#include <shoal/mask.h>
#include <shoal/remainder.h>
#include <shoal/storage.h>

enum { ETA, HU, HV, BED, STILL, PLANES, H = STILL }; /* of planes, and kinds of columns */
enum { NO_TILE = -1 };
enum { AHEAD = 6, HOT_BYTES = 384 }; /* a later gauge's cells, and so much of its station, are asked into the cache */

/* On a device this fetches whole planes, which pays only for so many gauges, with at most so many cells to each. */
enum { LEAST_ON_DEVICE = 32, CELLS_A_GAUGE = 30000 };

struct gather_tile {
    const shoal_tile *tile;
    const float *planes[PLANES]; /* NULL if it is another rank's */
    const float *low;            /* the level's remainder, or NULL */
    shoal_storage storage;
};

/* A gauge with fewer cells repeats them. */
struct gather_spot {
    int tiles[CELLS], offsets[CELLS];
    int wide; /* the offset of its wide window, if all of that is in the first tile; or else -1 */
    int wide_rows;
};

static int find_tile(gather *all, const shoal_tile *tile)
{
    for (int k = all->tile_count; k-- > 0;) {
        if (all->tiles[k].tile == tile) {
            return k;
        }
    }
    if (all->tile_count == all->tile_room) {
        return NO_TILE;
    }
    all->tiles[all->tile_count].tile = tile;
    return all->tile_count++;
}

static int offset_in(const shoal_tile *tile, shoal_window cells)
{
    const shoal_window inside = shoal_window_overlap(cells, shoal_tile_cells(tile));
    return cells.nx > 0 && inside.nx == cells.nx && inside.ny == cells.ny
               ? (int)((cells.j - tile->j) * tile->stride + cells.i - tile->i)
               : -1;
}

void gather_place(gather *all, int index)
{
    for (int k = CELLS; all->count && k-- > 0;) {
        const gauge *at = all->gauges[index];
        const shoal_window cell = gauge_cell(at, k % at->around.count);
        const shoal_tile *tile = shoal_grid_tile_at(at->grid, cell.i, cell.j);
        all->spots[index].tiles[k] = find_tile(all, tile);
        all->spots[index].offsets[k] = offset_in(tile, cell);
        all->spots[index].wide = offset_in(tile, at->wide.cells);
        all->spots[index].wide_rows = (int)at->wide.cells.ny;
    }
}

static bool find_columns(const shoal_instance *self, const column_set *columns, int found[GATHER_KINDS])
{
    const shoal_water *water = columns->water;
    const shoal_field *known[] = {water->eta, water->hu, water->hv, water->bed, shoal_field_find(self, "h")};
    int count = 0;
    for (int kind = 0; kind < GATHER_KINDS; kind++) {
        found[kind] = NO_COLUMN;
        for (int column = 0; column < columns->sampled; column++) {
            found[kind] = columns->fields[column] == known[kind] ? column : found[kind];
        }
        count += found[kind] != NO_COLUMN && known[kind]->location == SHOAL_CENTRES;
    }
    return count == columns->sampled;
}

void gather_prepare(shoal_instance *self, gather *all, const gauge *const *gauges, int count)
{
    *all = (gather){.gauges = gauges};
    if (count == 0 || !gauges[0]->columns->water || !find_columns(self, gauges[0]->columns, all->columns)) {
        return;
    }
    const int64_t cells = gauges[0]->grid->x.cells * gauges[0]->grid->y.cells;
    if (shoal_device_holds_state(self) && (count < LEAST_ON_DEVICE || cells / count > CELLS_A_GAUGE)) {
        return;
    }
    all->count = count;
    all->tile_room = CELLS * count;
    all->spots = shoal_instance_allocate(self, (size_t)count, sizeof *all->spots);
    all->tiles = shoal_instance_allocate(self, (size_t)all->tile_room, sizeof *all->tiles);
    for (int k = 0; k < count; k++) {
        gather_place(all, k);
    }
}

static void refresh_tile(const gather *all, struct gather_tile *one)
{
    const gauge *any = all->gauges[0];
    const shoal_water *water = any->columns->water;
    const float *eta = shoal_tile_read(one->tile, water->eta);
    for (int plane = 0; plane < PLANES; plane++) {
        one->planes[plane] = eta; /* stands in for those that are not needed */
    }
    one->planes[BED] = shoal_tile_read(one->tile, water->bed);
    for (int kind = HU; kind <= HV; kind++) {
        if (all->columns[kind] != NO_COLUMN) {
            one->planes[kind] = shoal_tile_read(one->tile, any->columns->fields[all->columns[kind]]);
        }
    }
    if (any->walls) {
        one->planes[STILL] = shoal_tile_read(one->tile, any->walls->field);
    }
    one->storage = shoal_storage_of(water->bed->detail, one->tile);
    one->low = water->eta->remainder.field ? shoal_remainder_read(water->eta->remainder, one->tile) : NULL;
}

void gather_refresh(const shoal_instance *self, gather *all)
{
    for (struct gather_tile *one = all->tiles; all->count && one < all->tiles + all->tile_count; one++) {
        one->planes[ETA] = NULL;
        if (one->tile->rank == shoal_ranks_own(self)) {
            refresh_tile(all, one);
        }
    }
}

static inline double level_at(const struct gather_tile *from, ptrdiff_t at)
{
    const double level = from->planes[ETA][at];
    return from->low && from->low[at] != 0 ? level + from->low[at] : level;
}

static double bend_of(const gauge *gauged, const struct gather_tile *from, ptrdiff_t first)
{
    const float dry_depth = gauged->columns->water->dry_depth;
    double levels[WIDE * WIDE];
    for (ptrdiff_t j = 0, k = 0; j < gauged->wide.cells.ny; j++) {
        for (ptrdiff_t i = 0, at = first + j * from->tile->stride; i < gauged->wide.cells.nx; i++, at++, k++) {
            levels[k] = level_at(from, at);
            if (!((float)(levels[k] - from->planes[BED][at]) > dry_depth) ||
                (gauged->walls && from->planes[STILL][at] <= gauged->walls->depth)) {
                return NAN;
            }
        }
    }
    return gauge_bend_of(&gauged->wide, levels);
}

static inline const struct gather_tile *held_tile(const gather *all, const struct gather_spot *spot, int cell)
{
    const int index = spot->tiles[cell];
    return index != NO_TILE && all->tiles[index].planes[ETA] ? &all->tiles[index] : NULL;
}

/* GCC would drop a call of it, as having no effect. */
__attribute__((always_inline)) static inline void prefetch(const gather *all, const struct gather_spot *spot, int cell)
{
    const struct gather_tile *from = held_tile(all, spot, cell);
    if (from) {
        __builtin_prefetch(from->planes[ETA] + spot->offsets[cell]);
        __builtin_prefetch(from->planes[HU] + spot->offsets[cell]);
        __builtin_prefetch(from->planes[HV] + spot->offsets[cell]);
        __builtin_prefetch(from->planes[BED] + spot->offsets[cell]);
    }
}

__attribute__((always_inline)) static inline void prefetch_wide(const gather *all, const struct gather_spot *spot)
{
    const struct gather_tile *from = held_tile(all, spot, 0);
    for (ptrdiff_t j = 0; from && spot->wide >= 0 && j < spot->wide_rows; j++) {
        const ptrdiff_t at = spot->wide + j * from->tile->stride;
        __builtin_prefetch(from->planes[ETA] + at);
        __builtin_prefetch(from->planes[BED] + at);
        __builtin_prefetch(from->planes[STILL] + at);
    }
}

static inline double *views_of(const gather *all, int kind, gauge_sample *sample, double *unused)
{
    return all->columns[kind] == NO_COLUMN ? unused : sample->views + (ptrdiff_t)all->columns[kind] * CELLS;
}

bool gather_read(const gather *all, int index, gauge_sample *sample)
{
    if (!all->count) {
        return false;
    }
    const struct gather_spot *spot = &all->spots[index];
    const gauge *gauged = all->gauges[index];
    if (index + AHEAD < all->count) {
        prefetch(all, spot + AHEAD, 0);
        prefetch(all, spot + AHEAD, CELLS - 1);
        prefetch_wide(all, spot + AHEAD);
        for (size_t at = 0; at < HOT_BYTES; at += 64) {
            __builtin_prefetch((const char *)all->gauges[index + AHEAD] + at);
        }
    }
    const float dry_depth = gauged->columns->water->dry_depth;
    double unused[CELLS];
    double still[CELLS];
    double *const views[] = {views_of(all, ETA, sample, unused), views_of(all, HU, sample, unused),
                             views_of(all, HV, sample, unused), views_of(all, BED, sample, unused),
                             views_of(all, H, sample, unused)};
#pragma GCC unroll 4
    for (int k = 0; k < CELLS; k++) {
        const struct gather_tile *from = held_tile(all, spot, k);
        if (!from) {
            return false;
        }
        const int at = spot->offsets[k];
        const double level = level_at(from, at);
        const double depth = level - from->planes[BED][at];
        views[ETA][k] = (float)depth > dry_depth ? level : NAN;
        views[H][k] = shoal_storage_depth(from->storage, at, depth > 0 ? depth : 0);
        views[HU][k] = from->planes[HU][at];
        views[HV][k] = from->planes[HV][at];
        views[BED][k] = from->planes[BED][at];
        still[k] = from->planes[STILL][at];
        if (from->planes[BED][at] == SHOAL_INACTIVE_BED) {
            views[H][k] = views[HU][k] = views[HV][k] = views[BED][k] = still[k] = NAN;
        }
    }
    sample->bend = NAN;
    if (gauged->walls) {
        gauge_mask_walls(gauged, still, sample);
    }
    if (gauged->is_high_order) {
        sample->bend = spot->wide < 0 ? gauge_bend(gauged) : bend_of(gauged, held_tile(all, spot, 0), spot->wide);
    }
    return true;
}
