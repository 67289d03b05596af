/* The structures of vector files, and those typed in the run file. */
#include "structures.h"

#include <shoal/kit/array.h>
#include <shoal/kit/crs.h>
#include <shoal/kit/features.h>
#include <shoal/kit/text.h>

typedef struct {
    shoal_instance *self;
    line_set *lines;
    link_set *links;
    origin_list *origins;
    const shoal_value *options; /* of the file or line at hand */
    file_units units;
} reading;

/* By Liang and Barsky's clipping. */
static bool touches(const shoal_grid *grid, vertex from, vertex to)
{
    double enter = 0;
    double leave = 1;
    for (int axis = 0; axis < 2; axis++) {
        const shoal_axis along = axis ? grid->y : grid->x;
        const double start = axis ? from.y : from.x;
        const double run = (axis ? to.y : to.x) - start;
        if (run == 0 && (start < along.origin || start > shoal_axis_end(along))) {
            return false;
        }
        if (run != 0) {
            enter = fmax(enter, ((run > 0 ? along.origin : shoal_axis_end(along)) - start) / run);
            leave = fmin(leave, ((run > 0 ? shoal_axis_end(along) : along.origin) - start) / run);
        }
    }
    return enter <= leave;
}

/* Ends the line that starts at the vertex `first`, or takes it back if it is outside the grid. */
static shoal_status end_line(const reading *job, int64_t first, const char *label)
{
    const vertex *vertices = job->lines->vertices;
    bool inside = false;
    for (int64_t k = first; k + 1 < job->lines->count && !inside; k++) {
        inside = touches(shoal_grid_at(job->self, 0), vertices[k], vertices[k + 1]);
    }
    if (!inside) {
        job->lines->count = first;
        return SHOAL_OK;
    }
    line_origin *items = shoal_array_grow(job->origins->items, (size_t)job->origins->count, sizeof *items);
    if (!items) {
        return shoal_fail(job->self, "out of memory");
    }
    job->origins->items = items;
    items[job->origins->count++] = (line_origin){job->options, label, first, job->lines->count - 1};
    return lines_end(job->self, job->lines);
}

static const char *crest_key(const reading *job)
{
    const char *key = shoal_value_text(job->options, "property");
    return key ? key : "crest";
}

/* NaN if nothing gives it. */
static double crest_at(const reading *job, const shoal_fact *property, double z, bool is_wall)
{
    const double level = property ? property->number * job->units.scale : z * job->units.z_scale;
    const double otherwise = shoal_value_number(job->options, "crest");
    return property || !isnan(level)     ? level + job->units.offset
           : is_wall && isnan(otherwise) ? SHOAL_WALL_CREST
                                         : otherwise;
}

static shoal_status check_crests(const reading *job, const shoal_feature *feature, int64_t first)
{
    for (int64_t k = first; k < job->lines->count - 1; k++) {
        const double crest = job->lines->vertices[k].crest;
        if (isnan(crest)) {
            return shoal_refuse(job->self, job->options,
                                "%s has no crest at its vertex %lld; give it a third coordinate other than 0, or a "
                                "number as the property \"%s\"; or set `property` or `crest` beside the file, or "
                                "`structure = \"wall\"` if nothing overtops it",
                                feature->label, (long long)(k - first) + 1, crest_key(job));
        }
        if (crest != SHOAL_WALL_CREST && is_missing_level(crest)) {
            return shoal_refuse(job->self, job->options,
                                "%s has a crest of %g m at its vertex %lld, which marks a missing value or is in "
                                "another unit; correct it, or set `unit`",
                                feature->label, crest, (long long)(k - first) + 1);
        }
    }
    return SHOAL_OK;
}

static shoal_status read_line(const reading *job, const shoal_feature *feature, bool is_wall)
{
    const shoal_fact *property = shoal_feature_property(feature, crest_key(job));
    for (const shoal_path *path = feature->paths; path < feature->paths + feature->path_count; path++) {
        const int64_t first = job->lines->count;
        const bool raised = has_heights(path);
        for (int64_t k = 0; k < path->count; k++) {
            const double crest = crest_at(job, property, raised ? path->z[k] : NAN, is_wall && !raised);
            SHOAL_TRY(lines_add(job->self, job->lines, (vertex){path->x[k], path->y[k], crest}));
        }
        SHOAL_TRY(end_line(job, first, feature->label));
        SHOAL_TRY(check_crests(job, feature, first));
    }
    return SHOAL_OK;
}

static shoal_status read_feature(const reading *job, const shoal_feature *feature, bool *inside)
{
    const shoal_fact *named = shoal_feature_property(feature, "structure");
    const char *kind = !named ? shoal_value_text(job->options, "structure") : named->text ? named->text : "";
    const int64_t before = job->origins->count;
    if (link_kind_named(kind) != LINK_KINDS) {
        return links_read_feature(job->self, job->links, link_kind_named(kind), feature, &job->units, inside);
    }
    if (!shoal_word_is_among(kind, "levee wall")) {
        return shoal_refuse(job->self, job->options,
                            "%s is the structure \"%s\"; make that levee, wall, breach, culvert, gate or pump",
                            feature->label, kind);
    }
    if (feature->shape == SHOAL_POINT) {
        return shoal_refuse(job->self, job->options,
                            "%s is a point, and so no %s; draw a line, or make its property \"structure\" breach",
                            feature->label, kind);
    }
    SHOAL_TRY(read_line(job, feature, shoal_word_is_among(kind, "wall")));
    *inside = job->origins->count > before;
    return SHOAL_OK;
}

static shoal_status find_scales(reading *job, const shoal_features *features)
{
    const shoal_value *unit = shoal_value_member(job->options, "unit");
    const double own = features->vertical_unit != 0 ? features->vertical_unit : 1;
    job->units = (file_units){job->options, unit ? 1 : own, 1, shoal_value_number(job->options, "offset")};
    if (unit && !shoal_unit_convert(job->self, shoal_value_text(unit, NULL), "m", &job->units.scale)) {
        return shoal_refuse(job->self, unit, "this is no unit of length; give one such as \"m\" or \"ft\"");
    }
    job->units.z_scale = unit ? job->units.scale / fabs(own) : 1;
    if (!unit && features->vertical_unit == 0 && features->horizontal_unit != 0 && features->horizontal_unit != 1) {
        return shoal_refuse(job->self, job->options,
                            "%s is not in metres, and does not say what its levels are in; set `unit` beside the file, "
                            "as in { file = \"...\"; unit = \"ft\"; }",
                            shoal_value_text(job->options, "file"));
    }
    return SHOAL_OK;
}

static shoal_status check_property(const reading *job, const shoal_features *features)
{
    const shoal_value *property = shoal_value_member(job->options, "property");
    bool found = !property;
    for (int64_t k = 0; k < features->count && !found; k++) {
        found = shoal_feature_property(&features->items[k], crest_key(job));
    }
    const char *keys = "";
    for (const shoal_fact *fact = features->items[0].properties; !found && fact->key; fact++) {
        keys = shoal_instance_format(job->self, "%s%s%s", keys, *keys ? ", " : "", fact->key);
    }
    return found ? SHOAL_OK
                 : shoal_refuse(job->self, property, "no feature has this property, and %s has %s; name the crest's",
                                features->items[0].label, *keys ? keys : "none");
}

static shoal_status read_file(reading *job)
{
    shoal_features features;
    SHOAL_TRY(shoal_features_read(job->self, shoal_value_member(job->options, "file"),
                                  shoal_value_member(job->options, "layer"), &features));
    SHOAL_TRY(find_scales(job, &features));
    SHOAL_TRY(check_property(job, &features));
    const char *fault = NULL;
    int64_t strays = 0;
    for (const shoal_feature *one = features.items; one < features.items + features.count; one++) {
        bool inside = false;
        SHOAL_TRY(read_feature(job, one, &inside));
        if (!inside && strays++ == 0) {
            const vertex start = vertex_of(one->paths, 0);
            fault = describe_outside(
                job->self, one->label,
                is_within(shoal_grid_at(job->self, 0), start) ? vertex_of(one->paths, one->paths->count - 1) : start);
        }
    }
    if (strays == features.count) {
        return shoal_refuse(job->self, job->options, "%s; move it, or correct the file's coordinate system or grid.crs",
                            fault);
    }
    if (strays) {
        shoal_warn(job->self, job->options, "%s, so it is left out (%lld of %lld); move it, or clip the file", fault,
                   (long long)strays, (long long)features.count);
    }
    return SHOAL_OK;
}

static double item(const shoal_value *list, int index)
{
    return shoal_value_number(shoal_value_item(list, shoal_value_count(list) == 1 ? 0 : index), NULL);
}

/* In one dimension it is a point, which stands for a line across the grid. */
static shoal_status read_typed(const reading *job)
{
    const shoal_grid *grid = shoal_grid_at(job->self, 0);
    const shoal_value *x = shoal_value_member(job->options, "x");
    const shoal_value *y = shoal_value_member(job->options, "y");
    const shoal_value *crest = shoal_value_member(job->options, "crest");
    const int count = shoal_value_count(x);
    if (grid->dimensions == 1 ? count != 1 || y : count != shoal_value_count(y)) {
        return shoal_refuse(job->self, job->options,
                            "these are not the vertices of a line; give as many y as x, or in 1D one x and no y");
    }
    if (shoal_value_count(crest) != 1 && shoal_value_count(crest) != count) {
        return shoal_refuse(job->self, crest, "there are %d vertices; give one crest, or one for each", count);
    }
    const int64_t first = job->lines->count;
    for (int k = 0; k < (y ? count : 2); k++) {
        const vertex next = {item(x, k) - shoal_longitude_shift(grid, item(x, 0)), y ? item(y, k) : 2 * k - 1,
                             item(crest, k)};
        SHOAL_TRY(lines_add(job->self, job->lines, next));
    }
    SHOAL_TRY(end_line(job, first, "this line"));
    return job->lines->count > first
               ? SHOAL_OK
               : shoal_refuse(job->self, job->options, "%s; move it",
                              describe_outside(job->self, "this line", (vertex){item(x, 0), y ? item(y, 0) : 0, 0}));
}

shoal_status structures_read(shoal_instance *self, origin_list *origins)
{
    structures *state = shoal_instance_state(self);
    const shoal_value *files = shoal_value_member(shoal_instance_options(self), "file");
    const shoal_value *typed = shoal_value_member(shoal_instance_options(self), "levees");
    reading job = {.self = self, .lines = &state->lines, .links = &state->links, .origins = origins};
    for (int k = 0; k < shoal_value_count(files); k++) {
        job.options = shoal_value_item(files, k);
        SHOAL_TRY(read_file(&job));
    }
    for (int k = 0; k < shoal_value_count(typed); k++) {
        job.options = shoal_value_item(typed, k);
        SHOAL_TRY(read_typed(&job));
    }
    return links_read_typed(self, &state->links);
}
