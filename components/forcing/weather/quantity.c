#include "quantity.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_POINTS = 100000000 };

/* The file's points that an axis of the grid draws on. Longitudes go on round the globe. */
static shoal_axis points_around(shoal_axis file, shoal_axis grid, bool turns)
{
    const bool whole = turns && (double)file.cells * file.spacing > 360 - file.spacing / 2;
    const double middles = grid.origin + shoal_axis_end(grid) - file.origin - shoal_axis_end(file);
    const double origin = file.origin + (turns ? 360 * round(middles / 720) : 0);
    double first = floor((grid.origin - origin) / file.spacing - 0.5);
    double last = ceil((shoal_axis_end(grid) - origin) / file.spacing - 0.5);
    first = whole ? first : fmin(fmax(first, 0), (double)file.cells - 1);
    last = whole ? last : fmin(fmax(last, first), (double)file.cells - 1);
    return (shoal_axis){(int64_t)(last - first) + 1, origin + first * file.spacing, file.spacing};
}

/* Whether a file of a part of the globe goes out through one side of the grid, and comes in at the other. */
static bool meets_both_ends(shoal_axis file, shoal_axis grid)
{
    const double span = (double)file.cells * file.spacing;
    const double west = file.origin - 360 * floor((file.origin - grid.origin) / 360);
    return span <= 360 - file.spacing / 2 && west < shoal_axis_end(grid) && west + span > grid.origin + 360;
}

shoal_status quantity_prepare(quantity *one)
{
    shoal_instance *self = one->source.self;
    const shoal_raster *raster = shoal_resampler_raster(one->source.first);
    lattice *values = &one->values;
    const shoal_grid *root = shoal_grid_at(self, 0);
    shoal_lattice *points = &values->points;
    *points = shoal_lattice_of(root, 1);
    values->extends = kind_of(&one->source) == PRESSURE;
    values->crosses_seam = root->spherical && meets_both_ends(raster->x, points->x);
    points->x = values->crosses_seam ? raster->x : points_around(raster->x, points->x, root->spherical);
    points->y = points_around(raster->y, points->y, false);
    points->dimensions = 2;
    const int64_t count = points->x.cells * points->y.cells;
    for (int k = 0; k < 2 && count <= MOST_POINTS; k++) {
        values->held[k] = calloc((size_t)count, sizeof(float));
    }
    one->frame = -1;
    one->acts = values->held[0] && values->held[1];
    return one->acts ? SHOAL_OK
                     : shoal_refuse(self, one->source.files->option,
                                    "%s has %lld points over the grid, too many to hold; thin it out",
                                    one->source.files->name, (long long)count);
}

void quantity_close(quantity *one)
{
    series_close(&one->source);
    free(one->values.held[0]);
    free(one->values.held[1]);
    *one = (quantity){0};
}

static shoal_status load(quantity *one, int64_t frame, float *values)
{
    const series_frame *at = &one->source.frames[frame];
    const shoal_window all = {0, 0, one->values.points.x.cells, one->values.points.y.cells};
    const shoal_resampler *source = NULL;
    SHOAL_TRY(series_reach(&one->source, frame, &source));
    shoal_sample *samples = malloc((size_t)(all.nx * all.ny) * sizeof *samples);
    bool touched = false;
    const shoal_status status =
        samples ? shoal_resampler_sample(source, one->values.points, all, at->index, samples, &touched)
                : shoal_fail(one->source.self, "out of memory");
    for (int64_t k = 0; samples && status == SHOAL_OK && k < all.nx * all.ny; k++) {
        const bool valid = touched && samples[k].valid > 0.5;
        values[k] = valid ? (float)(at->part->scale * samples[k].sum / samples[k].valid + at->part->offset) : NAN;
    }
    free(samples);
    return status;
}

shoal_status quantity_advance(quantity *one, double time)
{
    if (!one->acts) {
        return SHOAL_OK;
    }
    const series_frame *frames = one->source.frames;
    int64_t frame = one->frame > 0 && frames[one->frame].time < time ? one->frame : 0;
    while (frame + 2 < one->source.count && frames[frame + 1].time < time) {
        frame++;
    }
    if (frame == one->frame) {
        return SHOAL_OK;
    }
    lattice *values = &one->values;
    const bool next = one->frame >= 0 && frame == one->frame + 1;
    float *spare = values->held[0];
    values->held[0] = values->held[1];
    values->held[1] = spare;
    values->times[0] = frames[frame].time;
    values->times[1] = frames[frame + 1].time;
    one->frame = frame;
    if (!next) {
        SHOAL_TRY(load(one, frame, values->held[0]));
    }
    return load(one, frame + 1, values->held[1]);
}

/* Between two of an axis's points. Beyond them, it is at the last. */
typedef struct {
    int64_t low, high;
    float share;
    bool outside; /* by more than half their spacing */
} bracket;

static inline bracket bracket_at(double place, int64_t points)
{
    const double last = (double)points - 1;
    const double within = place < 0 ? 0 : place > last ? last : place;
    const int64_t low = (int64_t)within;
    return (bracket){low, low + (within < last), (float)(within - (double)low), fabs(place - within) > 0.501};
}

/* Modulo a `turn` of points. Past the last, it is on the way round to the first. */
static inline bracket bracket_round(double place, int64_t points, double turn)
{
    const double last = (double)points - 1;
    place -= turn * floor(place / turn);
    return place < last ? bracket_at(place, points)
                        : (bracket){points - 1, 0, (float)((place - last) / (turn - last)),
                                    fmin(place - last, turn - place) > 0.501};
}

/* The points that have values share all the weight, so that a hole weakens no wind beside it. Among none, it is calm.
 * The rows are the south and the north one, at each time. */
static float among_holes(const float *const rows[4], bracket column, float north, float later)
{
    float means[2] = {NAN, NAN};
    for (int time = 0; time < 2; time++) {
        float sum = 0;
        float weights = 0;
        for (int k = 0; k < 4; k++) {
            const float value = rows[2 * time + k / 2][k % 2 ? column.high : column.low];
            const float weight = (k % 2 ? column.share : 1 - column.share) * (k / 2 ? north : 1 - north);
            sum += isnan(value) ? 0 : weight * value;
            weights += isnan(value) ? 0 : weight;
        }
        means[time] = weights > 0 ? sum / weights : NAN;
    }
    return isnan(means[0])   ? (isnan(means[1]) ? 0 : means[1])
           : isnan(means[1]) ? means[0]
                             : means[0] + later * (means[1] - means[0]);
}

/* Beyond the file the wind is calm, and the pressure that at its edge. */
void lattice_sample(const lattice *from, sample_line line, double time, float *values)
{
    const shoal_axis x = from->points.x;
    const shoal_axis y = from->points.y;
    const double *times = from->times;
    const float later = (float)fmin(fmax((time - times[0]) / (times[1] - times[0]), 0), 1);
    const double north = shoal_axis_centre(line.grid->y, line.j) + line.shift_y * line.grid->y.spacing;
    const bracket row = bracket_at((north - y.origin) / y.spacing - 0.5, y.cells);
    const float *rows[] = {from->held[0] + row.low * x.cells, from->held[0] + row.high * x.cells,
                           from->held[1] + row.low * x.cells, from->held[1] + row.high * x.cells};
    const double pace = line.grid->x.spacing / x.spacing;
    const double start = (line.grid->x.origin - x.origin) / x.spacing + (0.5 + line.shift_x) * pace - 0.5;
    float ends[2] = {0};
    int64_t known = -1;
    for (int k = 0; k < line.count; k++) {
        const double place = start + (double)(line.i + k) * pace;
        const bracket column =
            from->crosses_seam ? bracket_round(place, x.cells, 360 / x.spacing) : bracket_at(place, x.cells);
        for (int end = 0; column.low != known && end < 2; end++) {
            const int64_t at = end ? column.high : column.low;
            const float before = rows[0][at] + row.share * (rows[1][at] - rows[0][at]);
            ends[end] = before + later * (rows[2][at] + row.share * (rows[3][at] - rows[2][at]) - before);
        }
        known = column.low;
        values[k] =
            (row.outside || column.outside) && !from->extends ? 0 : ends[0] + column.share * (ends[1] - ends[0]);
        if (isnan(values[k])) {
            values[k] = among_holes(rows, column, row.share, later);
        }
    }
}

void quantity_sample(const quantity *one, sample_line line, double time, float *values)
{
    if (one->acts && one->frame >= 0) {
        lattice_sample(&one->values, line, time, values);
    } else {
        memset(values, 0, (size_t)line.count * sizeof *values);
    }
}
