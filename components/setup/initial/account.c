#include "account.h"

#include <math.h>
#include <shoal/kit/schedule.h>
#include <shoal/ranks.h>
#include <stdlib.h>

enum { BLOCK_SIDE = 512 };
static const double LARGEST = 1e6; /* of any value, in SI units. Beyond it lie the usual marks of missing ones */

typedef struct {
    shoal_instance *self;
    const frame *from;
    int part;
    double covered; /* the points within the file, wet or dry */
    double lowest, highest;
} survey;

/* The points under the root, with no margin. */
static bool is_inner(const shoal_lattice *points, int64_t i, int64_t j)
{
    const bool in_rows = points->dimensions == 1 || (j >= MARGIN && j < points->y.cells - MARGIN);
    return in_rows && i >= MARGIN && i < points->x.cells - MARGIN;
}

/* A nest's file counts under the option that led to it. */
static const shoal_value *option_behind(const shoal_instance *self, const frame *from, int part)
{
    return from->grid->parent ? option(self, "file") : from->layers[part].file;
}

static void survey_row(survey *job, shoal_window row, const shoal_sample *samples)
{
    const frame *from = job->from;
    const int64_t place =
        ((int64_t)job->part << 60) + ((int64_t)from->grid->index << 50) + row.j * from->points.x.cells + row.i;
    shoal_input_fingerprint(option_behind(job->self, from, job->part), place, samples, sizeof *samples, (size_t)row.nx);
    for (int64_t i = 0; i < row.nx; i++) {
        const bool counts = is_inner(&from->points, row.i + i, row.j);
        if (samples[i].valid > 0) {
            const double value = from->scales[job->part] * samples[i].sum / samples[i].valid;
            job->lowest = fmin(job->lowest, value);
            job->highest = fmax(job->highest, value);
        }
        job->covered += counts && samples[i].valid + samples[i].missing > 0;
    }
}

/* The rows of points that a layer reaches, so that a small file in a large sea costs little. */
static shoal_window rows_reached(const frame *from, const layer *one)
{
    const shoal_lattice *points = &from->points;
    const shoal_window all = {0, 0, points->x.cells, points->y.cells};
    if (points->dimensions == 1) {
        return all;
    }
    const double south = floor((one->raster->y.origin - points->y.origin) / points->y.spacing);
    const double north = ceil((shoal_axis_end(one->raster->y) - points->y.origin) / points->y.spacing);
    return shoal_window_overlap(all, (shoal_window){0, (int64_t)south, all.nx, (int64_t)(north - south)});
}

static shoal_status survey_band(void *context, int part, int parts)
{
    survey *job = context;
    const layer *one = &job->from->layers[job->part];
    const shoal_window all = rows_reached(job->from, one);
    const shoal_window band = {0, all.j + all.ny * part / parts, all.nx,
                               all.ny * (part + 1) / parts - all.ny * part / parts};
    shoal_sample *samples = malloc((size_t)BLOCK_SIDE * BLOCK_SIDE * sizeof *samples);
    shoal_status status = samples ? SHOAL_OK : shoal_fail(job->self, "out of memory");
    for (int64_t j = 0; samples && j < band.ny && status == SHOAL_OK; j += BLOCK_SIDE) {
        for (int64_t i = 0; i < band.nx && status == SHOAL_OK; i += BLOCK_SIDE) {
            const shoal_window block = shoal_window_part(band, i, j, BLOCK_SIDE, BLOCK_SIDE);
            status = layer_sample(one, job->from->points, block, samples);
            for (int64_t row = 0; row < block.ny && status == SHOAL_OK; row++) {
                survey_row(job, shoal_window_part(block, 0, row, block.nx, 1), samples + row * block.nx);
            }
        }
    }
    free(samples);
    return status;
}

static const char *describe_extent(shoal_instance *self, const layer *one)
{
    const shoal_raster *raster = one->raster;
    return one->resampler
               ? shoal_describe_extent(self, raster->x, raster->y)
               : shoal_instance_format(self, "x = %.8g to %.8g", raster->x.origin, shoal_axis_end(raster->x));
}

static void list_input(shoal_instance *self, const survey *found)
{
    const frame *from = found->from;
    const layer *one = &from->layers[found->part];
    const char *unit = !is_flow(found->part) ? " m" : from->is_velocity ? " m/s" : " m2/s";
    if (!one->resampler) {
        shoal_summary_add(self, "inputs",
                          shoal_instance_format(self, "%s (frames in 1D, %s): %s, in %lld cells, with %.5g to %.5g%s",
                                                layer_path(one), layer_name(one), describe_extent(self, one),
                                                (long long)one->raster->x.cells, found->lowest, found->highest, unit),
                          (const shoal_fact[]){{"file", 0, layer_path(one)}, {"variable", 0, layer_name(one)}, {0}});
        return;
    }
    const shoal_lattice *points = &from->points;
    const double inner =
        (double)(points->x.cells - 2L * MARGIN) * (double)(points->dimensions == 2 ? points->y.cells - 2L * MARGIN : 1);
    const shoal_raster_use use = {
        sizeof use, .suffix = unit, .files = 1,
        .coverage = {found->covered / inner, 1, isfinite(found->lowest) != 0, found->lowest, found->highest}};
    shoal_resampler_report(one->resampler, &use);
}

static shoal_status survey_layer(shoal_instance *self, const frame *from, int part)
{
    const shoal_grid *root = shoal_grid_at(self, 0);
    const layer *one = &from->layers[part];
    survey found = {self, from, part, 0, INFINITY, -INFINITY};
    SHOAL_TRY(shoal_ranks_share(self, survey_band, &found));
    SHOAL_TRY(shoal_ranks_reduce(self, SHOAL_SUM, &found.covered, 1));
    SHOAL_TRY(shoal_ranks_reduce(self, SHOAL_LEAST, &found.lowest, 1));
    SHOAL_TRY(shoal_ranks_reduce(self, SHOAL_GREATEST, &found.highest, 1));
    if (found.covered == 0 && from->grid->parent) { /* the nest has moved away */
        return SHOAL_OK;
    }
    if (found.covered == 0) {
        return shoal_refuse(self, one->file, "%s covers %s, and none of the grid's %s; check the coordinates",
                            layer_path(one), describe_extent(self, one), shoal_describe_extent(self, root->x, root->y));
    }
    if (fmax(-found.lowest, found.highest) > LARGEST) {
        return shoal_refuse(self, one->file, "%s has values from %g to %g in %s; mark those that are missing as such",
                            layer_path(one), found.lowest, found.highest, layer_name(one));
    }
    list_input(self, &found);
    return SHOAL_OK;
}

static void warn_of_datum(shoal_instance *self, const frame *from)
{
    const layer *level = &from->layers[LEVEL];
    const double own = from->water->sea_level;
    if (option(self, "sea_level")) {
        return;
    }
    if (from->sea_level != own) {
        shoal_warn(self, level->file,
                   "%s is of a run whose sea level was %g m, and this run's is %g m, so all its levels move by %+g m; "
                   "if this is meant, set %s.sea_level = %g, or to leave them where they are, %g",
                   layer_path(level), from->sea_level, own, own - from->sea_level, shoal_instance_name(self),
                   from->sea_level, own);
    } else if (!level->notes.has_sea_level && own != 0) {
        shoal_warn(self, level->file,
                   "%s does not give its sea level, so its levels are taken in the bed's datum, where the still sea is "
                   "at %g m; set %s.sea_level to the level of still water in the file",
                   layer_path(level), own, shoal_instance_name(self));
    }
}

shoal_status account_survey(shoal_instance *self, const frame *from)
{
    const shoal_lattice *points = &from->points;
    const double meaning[] = {points->x.origin,     points->x.spacing,    points->y.origin,
                              points->y.spacing,    from->sea_level,      from->is_velocity,
                              from->scales[FLOW_X], from->scales[FLOW_Y], from->scales[BED]};
    shoal_input_fingerprint(option_behind(self, from, LEVEL), -1 - from->grid->index, meaning, sizeof meaning, 1);
    for (int part = 0; part < LAYERS; part++) {
        if (from->layers[part].raster) {
            SHOAL_TRY(survey_layer(self, from, part));
        }
    }
    if (!from->grid->parent) {
        warn_of_datum(self, from);
    }
    return SHOAL_OK;
}

static shoal_status check_cover(shoal_instance *self, const frame *from, const cell_tally remarks[REMARKS])
{
    const layer *level = &from->layers[LEVEL];
    const shoal_grid *root = shoal_grid_at(self, 0);
    if (shoal_value_is(option(self, "outside"), NULL, "keep")) {
        return SHOAL_OK;
    }
    if (remarks[UNCOVERED].count) {
        return shoal_refuse(self, level->file,
                            "%s covers %s, and the grid spans %s, so the water in %s has no level; give a larger file "
                            "or a smaller grid, or set %s.outside = \"keep\" to leave that water as it is",
                            layer_path(level), describe_extent(self, level),
                            shoal_describe_extent(self, root->x, root->y), describe_tally(self, remarks[UNCOVERED]),
                            shoal_instance_name(self));
    }
    if (remarks[BLANKED].count) {
        return shoal_refuse(self, level->file,
                            "%s is blank over the water in %s, as after `focus`; take an earlier frame, or set "
                            "%s.outside = \"keep\" to leave that water as it is",
                            layer_path(level), describe_tally(self, remarks[BLANKED]), shoal_instance_name(self));
    }
    return SHOAL_OK;
}

static const char *describe_count(shoal_instance *self, cell_tally cells, const char *what)
{
    return cells.count ? shoal_instance_format(self, "; cells %s: %lld", what, (long long)cells.count) : "";
}

static void tell_of_start(shoal_instance *self, const frame *from, const cell_tally remarks[REMARKS])
{
    const layer *level = &from->layers[LEVEL];
    const char *when =
        isnan(from->time)
            ? ""
            : shoal_instance_format(self, " at %s (frame %lld of %lld)", frame_describe_time(self, from, from->time),
                                    (long long)level->frame + 1, (long long)level->raster->frames);
    const char *flow = !from->layers[FLOW_X].raster ? "no flow" : from->is_velocity ? "its velocity" : "its discharge";
    const char *sentence = shoal_instance_format(
        self, "the water starts from %s%s, with %s%s%s%s%s", layer_path(level), when, flow,
        describe_count(self, remarks[FLOODED], "that it floods"),
        describe_count(self, remarks[DRAINED], "that it leaves dry"),
        describe_count(self, remarks[SLOWED], "too shallow for all its discharge"),
        describe_count(self, (cell_tally){.count = remarks[UNCOVERED].count + remarks[BLANKED].count},
                       "of water that it does not cover"));
    shoal_say(self, "%s", sentence);
    shoal_summary_add(self, "sources", sentence,
                      (const shoal_fact[]){{"file", 0, layer_path(level)},
                                           {"cells_flooded", (double)remarks[FLOODED].count, NULL},
                                           {"cells_drained", (double)remarks[DRAINED].count, NULL},
                                           {"cells_slowed", (double)remarks[SLOWED].count, NULL},
                                           {isnan(from->time) ? NULL : "time", from->time, NULL},
                                           {0}});
}

static void tell_of_nests(shoal_instance *self, const frame *frames)
{
    for (int g = 1; g < shoal_grid_count(self) && frames->layers[LEVEL].notes.has_sea_level; g++) {
        const char *name = shoal_grid_at(self, g)->name;
        const char *sentence =
            frames[g].grid
                ? shoal_instance_format(self, "the nest %s starts from %s", name, layer_path(&frames[g].layers[LEVEL]))
                : shoal_instance_format(
                      self, "the nest %s has no frames of its own beside %s, so it starts from its parent's", name,
                      layer_path(&frames->layers[LEVEL]));
        shoal_say(self, "%s", sentence);
        shoal_summary_add(self, "inputs", sentence, (const shoal_fact[]){{"nest", 0, name}, {0}});
    }
}

shoal_status account_cells(shoal_instance *self, const frame *from, cell_tally remarks[REMARKS])
{
    const layer *level = &from->layers[LEVEL];
    for (int k = 0; k < REMARKS; k++) {
        SHOAL_TRY(cell_tally_pool(self, &remarks[k]));
    }
    SHOAL_TRY(check_cover(self, from, remarks));
    tell_of_start(self, from, remarks);
    tell_of_nests(self, from);
    if (remarks[LANDLOCKED].count) {
        shoal_warn(self, level->file,
                   "%s has only land near the water in %s, which so starts still; if that is open to the sea, give a "
                   "frame on finer cells",
                   layer_path(level), describe_tally(self, remarks[LANDLOCKED]));
    }
    if (remarks[MOVED].count && from->sea_level == from->water->sea_level) {
        shoal_warn(self, level->file,
                   "%s has these cells, but another bed in %s; if an earthquake moved it, list that before %s, with "
                   "rupture = \"instant\"",
                   layer_path(level), describe_tally(self, remarks[MOVED]), shoal_instance_name(self));
    }
    return SHOAL_OK;
}
