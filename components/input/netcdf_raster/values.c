/* Turns the blocks under a window into its values. */
#include "reader.h"

#include <math.h>

enum { SEGMENT = 1024 };

#define WIDEN(type)                                                                                                    \
    _Pragma("omp simd") for (int k = 0; k < count; k++)                                                                \
    {                                                                                                                  \
        stored[k] = (double)((const type *)first)[k * step];                                                           \
    }                                                                                                                  \
    break

static inline __attribute__((always_inline)) void widen(nc_type type, const void *first, ptrdiff_t step, int count,
                                                        double *stored)
{
    switch (type) {
    case NC_BYTE: /* NOLINT(bugprone-branch-clone): the types differ */
        WIDEN(int8_t);
    case NC_UBYTE:
        WIDEN(uint8_t);
    case NC_SHORT:
        WIDEN(int16_t);
    case NC_USHORT:
        WIDEN(uint16_t);
    case NC_INT:
        WIDEN(int32_t);
    case NC_UINT:
        WIDEN(uint32_t);
    case NC_INT64:
        WIDEN(int64_t);
    case NC_UINT64:
        WIDEN(uint64_t);
    case NC_FLOAT:
        WIDEN(float);
    default:
        WIDEN(double);
    }
}

static void decode(const variable_facts *is, int count, double *values)
{
    const double scale = is->scale;
    const double offset = is->offset;
    const double least = is->valid[0];
    const double most = is->valid[1];
    for (size_t m = 1; m < is->marker_count; m++) {
        for (int k = 0; k < count; k++) {
            values[k] = values[k] == is->markers[m] ? NAN : values[k];
        }
    }
    const double fill = is->markers[0];
#pragma omp simd
    for (int k = 0; k < count; k++) {
        const double value = values[k] * scale + offset;
        const int valid = (values[k] != fill) & (values[k] >= least) & (values[k] <= most) & (fabs(value) < INFINITY);
        values[k] = valid ? value : NAN;
    }
}

/* A window in the file's own directions, at one index of each other dimension. */
typedef struct {
    shoal_window cells;
    block_place fixed;
    bool fills_holes; /* only, since an earlier layer has been read */
    double *values;
    int64_t stride;
} slab;

/* `step` leads from one of the row's values to the next eastward. */
static void take_row(const variable_facts *is, const char *first, ptrdiff_t step, int64_t length, bool fills_holes,
                     double *out)
{
    double spare[SEGMENT];
    for (int64_t done = 0; done < length; done += SEGMENT, out += SEGMENT) {
        const int count = (int)(length - done < SEGMENT ? length - done : SEGMENT);
        const char *from = first + done * step * (ptrdiff_t)is->blocks.element_size;
        double *values = fills_holes ? spare : out;
        if (step == 1) {
            widen(is->type, from, 1, count, values);
        } else {
            widen(is->type, from, step, count, values);
        }
        decode(is, count, values);
        for (int k = 0; fills_holes && k < count; k++) {
            out[k] = isnan(out[k]) ? spare[k] : out[k];
        }
    }
}

static void take_block(const variable_facts *is, const slab *wanted, block_place place, cached_block block)
{
    const block_layout *layout = &is->blocks;
    const block_place lengths = layout_lengths(layout, place, block.state == BLOCK_PADDED);
    const shoal_window all = wanted->cells;
    const shoal_window held = {(int64_t)place.at[is->x_position], (int64_t)place.at[is->y_position],
                               (int64_t)lengths.at[is->x_position], (int64_t)lengths.at[is->y_position]};
    const shoal_window part = shoal_window_overlap(all, held);
    block_place first = wanted->fixed;
    first.at[is->x_position] = (size_t)(is->x.descends ? part.i + part.nx - 1 : part.i);
    first.at[is->y_position] = (size_t)part.j;
    ptrdiff_t steps[MOST_RANK] = {0};
    ptrdiff_t at = 0;
    for (ptrdiff_t k = layout->rank - 1, step = 1; k >= 0; step *= (ptrdiff_t)lengths.at[k--]) {
        steps[k] = step;
        at += step * (ptrdiff_t)(first.at[k] - place.at[k]);
    }
    const int64_t column = is->x.descends ? all.i + all.nx - part.i - part.nx : part.i - all.i;
    for (int64_t j = part.j; j < part.j + part.ny; j++, at += steps[is->y_position]) {
        take_row(is, block.bytes + at * (ptrdiff_t)layout->element_size,
                 is->x.descends ? -steps[is->x_position] : steps[is->x_position], part.nx, wanted->fills_holes,
                 wanted->values + (is->y.descends ? all.j + all.ny - 1 - j : j - all.j) * wanted->stride + column);
    }
}

static shoal_status take_blocks(reader *from, const slab *wanted, const block_place *places, int count)
{
    cached_block blocks[MOST_BLOCKS];
    shoal_status status = blocks_fetch(from, places, count, blocks);
    for (int k = 0; k < count; k++) {
        if (status == SHOAL_OK) {
            take_block(&from->is, wanted, places[k], blocks[k]);
            status = shoal_errands_attend(from->file.self);
        }
        cache_release(blocks[k]);
    }
    return status;
}

/* A batch takes a small part of the cache, since other threads and ranks hold theirs meanwhile. */
static shoal_status take_slab(reader *from, const slab *wanted)
{
    const variable_facts *is = &from->is;
    const size_t *shape = is->blocks.shape;
    const shoal_window cells = wanted->cells;
    block_place place = wanted->fixed;
    block_place places[MOST_BLOCKS];
    int count = 0;
    for (int k = 0; k < is->blocks.rank; k++) {
        place.at[k] -= place.at[k] % shape[k];
    }
    size_t *x = &place.at[is->x_position];
    size_t *y = &place.at[is->y_position];
    for (*y = (size_t)cells.j - (size_t)cells.j % shape[is->y_position]; *y < (size_t)(cells.j + cells.ny);
         *y += shape[is->y_position]) {
        for (*x = (size_t)cells.i - (size_t)cells.i % shape[is->x_position]; *x < (size_t)(cells.i + cells.nx);
             *x += shape[is->x_position]) {
            places[count++] = place;
            if (count == MOST_BLOCKS || (size_t)count * is->blocks.bytes > from->cache.size / 16) {
                SHOAL_TRY(take_blocks(from, wanted, places, count));
                count = 0;
            }
        }
    }
    return take_blocks(from, wanted, places, count);
}

static shoal_status take_window(reader *from, int64_t frame, shoal_window window, int64_t stride, double *values)
{
    const variable_facts *is = &from->is;
    const int64_t nx = (int64_t)is->blocks.extent[is->x_position];
    const int64_t ny = (int64_t)is->blocks.extent[is->y_position];
    slab wanted = {.cells = {is->x.descends ? nx - window.i - window.nx : window.i,
                             is->y.descends ? ny - window.j - window.ny : window.j, window.nx, window.ny}};
    wanted.values = values;
    wanted.stride = stride;
    if (is->time_position >= 0) {
        wanted.fixed.at[is->time_position] = (size_t)frame;
    }
    for (size_t layer = 0; layer < is->layers.count && window.nx > 0 && window.ny > 0; layer++) {
        if (is->layer_position >= 0) {
            wanted.fixed.at[is->layer_position] = is->layers.first + layer;
        }
        wanted.fills_holes = layer > 0;
        SHOAL_TRY(take_slab(from, &wanted));
    }
    return SHOAL_OK;
}

shoal_status values_read(reader *from, int64_t frame, shoal_window window, double *values)
{
    const file_axis *x = &from->is.x;
    const int64_t to_seam = (int64_t)from->is.blocks.extent[from->is.x_position] - x->first - window.i;
    const int64_t west = to_seam < 0 ? 0 : to_seam < window.nx ? to_seam : window.nx;
    const shoal_window before = {x->first + window.i, window.j, west, window.ny};
    const shoal_window beyond = {x->after_seam + west - to_seam, window.j, window.nx - west, window.ny};
    SHOAL_TRY(take_window(from, frame, before, window.nx, values));
    return take_window(from, frame, beyond, window.nx, values + west);
}
