#include "thumbnail.h"

#include "command/lib/complete.h"
#include "lib/earth.h"

#include <math.h>
#include <stdlib.h>

enum { BLOCK_ROWS = 256, BLOCK_COLUMNS = 8192, MOST_SAMPLES = 1 << 18 };

static int64_t parts(int64_t cells, int64_t size)
{
    return (cells + size - 1) / size;
}

cutout cutout_within(shoal_window cells, int most_pixels_a_side)
{
    return (cutout){
        .cells = cells, .across = parts(cells.nx, most_pixels_a_side), .up = parts(cells.ny, most_pixels_a_side)};
}

cutout cutout_of(const shoal_result *file, int most_pixels_a_side)
{
    const shoal_result_layout *layout = shoal_result_describe(file);
    return cutout_within((shoal_window){0, 0, layout->x.cells, layout->y.cells}, most_pixels_a_side);
}

sieve sieve_of(const shoal_result *file, const char *level, double film)
{
    const bool sifts = film > 0 && shoal_result_has(file, level) && shoal_result_has(file, "bed");
    return (sieve){sifts ? level : NULL, "bed", sifts ? film : 0, INFINITY};
}

static shoal_status sift(shoal_instance *self, const shoal_result *file, int64_t frame, shoal_window block,
                         sieve floods, float *values)
{
    const size_t count = (size_t)(block.nx * block.ny);
    float *level = calloc(2 * count, sizeof *level);
    if (!level) {
        return shoal_fail(self, "out of memory");
    }
    float *bed = level + count;
    shoal_status status = shoal_result_read(file, floods.level, frame, block, level);
    status = status == SHOAL_OK ? shoal_result_read(file, floods.bed, frame, block, bed) : status;
    for (size_t k = 0; status == SHOAL_OK && k < count; k++) {
        values[k] = level[k] - bed[k] > floods.film && bed[k] < floods.ceiling ? values[k] : NAN;
    }
    free(level);
    return status;
}

typedef struct {
    cutout part;
    reduction keep;
    int64_t width;
    double *kept, *counts; /* by pixel */
    unsigned char *places; /* of a block */
    const shoal_result_layout *layout;
    thumbnail *picture;
} reducer;

static double cell_area(const shoal_result_layout *layout, int64_t row)
{
    static const double radian = M_PI / 180;
    if (!layout->spherical) {
        return layout->x.spacing * layout->y.spacing;
    }
    return EARTH_RADIUS * EARTH_RADIUS * radian * layout->x.spacing * 2 * sin(radian * layout->y.spacing / 2) *
           cos(radian * shoal_axis_centre(layout->y, row));
}

/* Says whether it is the pixel's extreme so far. */
static bool add_value(const reducer *work, int64_t pixel, double value)
{
    double *kept = work->kept + pixel;
    const bool beyond = work->counts[pixel]++ == 0 || (work->keep == KEEP_LEAST) == (value < *kept);
    *kept = work->keep == KEEP_MEAN ? *kept + value : beyond ? value : *kept;
    return beyond;
}

/* The block counts from the cutout's corner. */
static void add_block(const reducer *work, shoal_window block, const float *values)
{
    for (int64_t j = 0; j < block.ny; j++) {
        int64_t pixel = (block.j + j) / work->part.up * work->width + block.i / work->part.across;
        int64_t left = work->part.across - block.i % work->part.across;
        for (int64_t i = 0; i < block.nx; i++) {
            const double value = values[j * block.nx + i];
            if (!isnan(value)) {
                if (add_value(work, pixel, value) && pixel == 0) {
                    work->picture->kept_i = work->part.cells.i + block.i + i;
                    work->picture->kept_j = work->part.cells.j + block.j + j;
                }
            } else if (work->part.marks_unknown && work->places[j * block.nx + i] == PLACE_UNKNOWN) {
                work->picture->values[pixel] = INFINITY;
            }
            pixel += --left == 0;
            left = left ? left : work->part.across;
        }
    }
}

static shoal_status read_shown(shoal_instance *self, const char *field, int64_t frame, const reducer *work,
                               shoal_window block, float *values)
{
    const cutout *part = &work->part;
    SHOAL_TRY(grid_read(self, part->grid, field, frame, block, values));
    SHOAL_TRY(scene_read_places(self, part->flood, part->grid, block, work->places));
    bool shows[PLACE_COVERED + 1];
    for (place at = PLACE_WATER; at <= PLACE_COVERED; at++) {
        shows[at] = part->only_flooded ? at == PLACE_FLOODED : field && scene_shows(part->flood, field, at);
    }
    for (int64_t j = 0, k = 0; j < block.ny; j++) {
        const double area = cell_area(work->layout, block.j + j);
        for (int64_t i = 0; i < block.nx; i++, k++) {
            const place at = work->places[k];
            values[k] = !field ? (float)at : shows[at] ? values[k] : NAN;
            work->picture->areas[at] += area;
        }
    }
    return SHOAL_OK;
}

static shoal_status reduce(shoal_instance *self, const shoal_result *file, const char *field, int64_t frame,
                           const reducer *work, float *values)
{
    const shoal_window cells = work->part.cells;
    for (int64_t j = 0; j < cells.ny; j += BLOCK_ROWS) {
        for (int64_t i = 0; i < cells.nx; i += BLOCK_COLUMNS) {
            const shoal_window block = shoal_window_part(cells, i, j, BLOCK_COLUMNS, BLOCK_ROWS);
            SHOAL_TRY(work->part.grid ? read_shown(self, field, frame, work, block, values)
                                      : read_complete(self, file, field, frame, block, values));
            if (work->part.floods.level) {
                SHOAL_TRY(sift(self, file, frame, block, work->part.floods, values));
            }
            add_block(work, (shoal_window){i, j, block.nx, block.ny}, values);
        }
    }
    return SHOAL_OK;
}

static shoal_axis reduced(shoal_axis axis, int64_t first, int64_t cells, int64_t factor)
{
    const int64_t pixels = parts(cells, factor);
    return (shoal_axis){pixels, axis.origin + (double)first * axis.spacing,
                        axis.spacing * (double)cells / (double)pixels};
}

shoal_status thumbnail_read(shoal_instance *self, const shoal_result *file, const char *field, int64_t frame,
                            cutout part, reduction keep, thumbnail *picture)
{
    const shoal_result_layout *layout = shoal_result_describe(file);
    *picture = (thumbnail){.x = reduced(layout->x, part.cells.i, part.cells.nx, part.across),
                           .y = reduced(layout->y, part.cells.j, part.cells.ny, part.up)};
    const size_t pixels = (size_t)(picture->x.cells * picture->y.cells);
    double *sums = calloc(2 * pixels, sizeof *sums);
    float *values = malloc(sizeof *values * BLOCK_ROWS * BLOCK_COLUMNS);
    unsigned char *places = calloc(BLOCK_ROWS, BLOCK_COLUMNS);
    picture->values = calloc(pixels, sizeof *picture->values);
    const bool room = sums && values && places && picture->values;
    const reducer work = {part, keep, picture->x.cells, sums, room ? sums + pixels : NULL, places, layout, picture};
    const shoal_status status =
        room ? reduce(self, file, field, frame, &work, values) : shoal_fail(self, "out of memory");
    for (size_t k = 0; room && k < pixels; k++) {
        const double count = sums[pixels + k];
        const float blank = isinf(picture->values[k]) ? INFINITY : NAN;
        picture->values[k] = count == 0 ? blank : (float)(keep == KEEP_MEAN ? sums[k] / count : sums[k]);
    }
    free(sums);
    free(places);
    free(values);
    return status;
}

static int ascending(const void *first, const void *second)
{
    return (*(const float *)first > *(const float *)second) - (*(const float *)first < *(const float *)second);
}

value_range range_of(const thumbnail *pictures, int count, double usual)
{
    value_range range = {NAN, NAN, NAN, NAN};
    const size_t stride = (thumbnail_size(pictures) * (size_t)count / MOST_SAMPLES + 1) | 1;
    float *samples = malloc(MOST_SAMPLES * sizeof *samples);
    size_t taken = 0;
    size_t seen = 0;
    for (const thumbnail *picture = pictures; picture < pictures + count; picture++) {
        for (size_t k = 0; k < thumbnail_size(picture); k++) {
            const float value = picture->values[k];
            range.least = fmin(range.least, value);
            range.greatest = fmax(range.greatest, value);
            if (samples && !isnan(value) && value != usual && seen++ % stride == 0 && taken < MOST_SAMPLES) {
                samples[taken++] = value;
            }
        }
    }
    if (taken) {
        qsort(samples, taken, sizeof *samples, ascending);
    }
    range.low = taken ? samples[taken / 100] : range.least;
    range.high = taken ? samples[taken - 1 - taken / 100] : range.greatest;
    free(samples);
    return range;
}
