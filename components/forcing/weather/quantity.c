#include "quantity.h"

#include <math.h>
#include <stdlib.h>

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
    one->frame = -1;
    one->acts = count <= MOST_POINTS && lattice_prepare(self, values);
    return one->acts ? SHOAL_OK
                     : shoal_refuse(self, one->source.files->option,
                                    "%s has %lld points over the grid, too many to hold; thin it out",
                                    one->source.files->name, (long long)count);
}

void quantity_close(quantity *one)
{
    series_close(&one->source);
    lattice_close(&one->values);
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
    values->earlier = !values->earlier;
    values->times[0] = frames[frame].time;
    values->times[1] = frames[frame + 1].time;
    one->frame = frame;
    if (!next) {
        SHOAL_TRY(load(one, frame, lattice_plane(values, 0)));
    }
    return load(one, frame + 1, lattice_plane(values, 1));
}
