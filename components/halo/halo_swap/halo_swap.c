/* Fills a tile's ghost cells, corners included, from the cells of its eight neighbours. */
#include <shoal/component.h>
#include <string.h>

SHOAL_EXPORT shoal_hook halo_swap_create;
SHOAL_EXPORT shoal_tile_callback halo_swap_fill;

shoal_status halo_swap_create(shoal_instance *self)
{
    for (int k = 0; k < shoal_field_count(self); k++) {
        const shoal_field *field = shoal_field_at(self, k);
        if (field->kind == SHOAL_EVOLVING || field->kind == SHOAL_FIXED) {
            shoal_field_declare_write(self, field);
        }
    }
    return SHOAL_OK;
}

/* Where a ghost layer lies in the tile and in its neighbour, along one axis. */
typedef struct {
    int to, from, count;
    int pace; /* through the neighbour's cells: 0 if it has only one, which a periodic side repeats */
} span;

static span span_towards(int direction, int own, int other)
{
    if (direction == 0) {
        return (span){0, 0, own, 1};
    }
    const int pace = other >= SHOAL_GHOSTS;
    return direction > 0 ? (span){own, 0, SHOAL_GHOSTS, pace}
                         : (span){-SHOAL_GHOSTS, pace * (other - SHOAL_GHOSTS), SHOAL_GHOSTS, pace};
}

/* Inlined for each element size, so that the two cells of a side become plain moves. */
static inline __attribute__((always_inline)) void copy_block(char *to, const char *from, span x, span y,
                                                             ptrdiff_t stride, ptrdiff_t size)
{
    to += size * (y.to * stride + x.to);
    from += size * (y.from * stride + x.from);
    for (int row = 0; row < y.count; row++, to += size * stride, from += size * stride * y.pace) {
        if (x.count == SHOAL_GHOSTS) {
            memcpy(to, from, (size_t)size);
            memcpy(to + size, from + size * x.pace, (size_t)size);
        } else {
            memcpy(to, from, (size_t)(size * x.count));
        }
    }
}

static void fill_from(const shoal_tile *tile, const shoal_field *field, int di, int dj)
{
    const shoal_tile *other = shoal_tile_neighbour(tile, di, dj);
    if (!other) {
        return;
    }
    const span x = span_towards(di, tile->nx, other->nx);
    const span y = span_towards(dj, tile->ny, other->ny);
    for (int level = 0; level < field->levels; level++) {
        const ptrdiff_t first = level * tile->level_stride * (ptrdiff_t)field->element_size;
        char *to = (char *)shoal_tile_write(tile, field) + first;
        const char *from = (const char *)shoal_tile_read(other, field) + first;
        if (field->element_size == sizeof(float)) {
            copy_block(to, from, x, y, tile->stride, sizeof(float));
        } else {
            copy_block(to, from, x, y, tile->stride, sizeof(double));
        }
    }
}

shoal_status halo_swap_fill(shoal_instance *self, const shoal_tile *tile, const shoal_step *step)
{
    (void)step;
    const int reach = tile->grid->dimensions - 1;
    for (int k = 0; k < shoal_field_count(self); k++) {
        const shoal_field *field = shoal_field_at(self, k);
        for (int dj = -reach; dj <= reach && shoal_tile_ghosts_stale(tile, field); dj++) {
            for (int di = -1; di <= 1; di++) {
                if (di || dj) {
                    fill_from(tile, field, di, dj);
                }
            }
        }
    }
    return SHOAL_OK;
}
