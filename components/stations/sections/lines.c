/* The sections' lines: typed in the run file, or read from a vector file. */
#include "sections.h"

#include <math.h>
#include <shoal/kit/features.h>
#include <string.h>

enum { MOST_VERTICES = 1000000 };

void line_allocate(shoal_instance *self, section *line, int64_t count)
{
    line->count = count;
    line->x = shoal_instance_allocate(self, 2 * (size_t)count, sizeof *line->x);
    line->y = line->x + count;
    for (int64_t k = 0; k < 2 * count; k++) {
        line->x[k] = NAN;
    }
}

/* In 1D a section runs southward over the grid's one row. */
static shoal_status take_typed(shoal_instance *self, const shoal_value *typed, section *line)
{
    const shoal_value *x = shoal_value_member(typed, "x");
    const shoal_value *y = shoal_value_member(typed, "y");
    const bool is_flat = shoal_grid_at(self, 0)->dimensions == 1;
    if (is_flat && (y || shoal_value_count(x) > 1)) {
        return shoal_refuse(self, typed, "on a 1D grid a section is a place; give one x, and no y");
    }
    if (!is_flat && shoal_value_count(x) != shoal_value_count(y)) {
        return shoal_refuse(self, typed, "x has %d numbers and y has %d; give both for each of two or more vertices",
                            shoal_value_count(x), shoal_value_count(y));
    }
    *line = (section){shoal_value_text(typed, "name"), .option = typed};
    if (!*line->name) {
        return shoal_refuse(self, typed, "a section's name is empty; give it one");
    }
    line_allocate(self, line, 1 + (is_flat ? 2 : shoal_value_count(x)));
    for (int k = 0; k + 1 < line->count; k++) {
        line->x[k] = shoal_value_number(shoal_value_item(x, is_flat ? 0 : k), NULL);
        line->y[k] = is_flat ? 1 - 2 * k : shoal_value_number(shoal_value_item(y, k), NULL);
    }
    return SHOAL_OK;
}

static shoal_status name_feature(shoal_instance *self, const shoal_feature *feature, int index, section *line)
{
    const shoal_value *key = shoal_value_member(shoal_instance_options(self), "property");
    const shoal_fact *name = shoal_feature_property(feature, key ? shoal_value_text(key, NULL) : "name");
    if (key && !name) {
        return shoal_refuse(self, key, "%s lacks this property; name one that all the lines have", feature->label);
    }
    line->name =
        name && name->text ? name->text : shoal_instance_format(self, "%.15g", name ? name->number : index + 1);
    return SHOAL_OK;
}

static shoal_status take_feature(shoal_instance *self, const shoal_feature *feature, int64_t *vertices, section *line)
{
    if (feature->shape != SHOAL_LINE) {
        return shoal_refuse(self, line->option, "%s is a %s; keep only lines in the file. A line may close on itself",
                            feature->label, feature->shape == SHOAL_POINT ? "point" : "polygon");
    }
    int64_t count = 0;
    for (int k = 0; k < feature->path_count; k++) {
        count += feature->paths[k].count + 1;
    }
    *vertices += count;
    if (*vertices > MOST_VERTICES) {
        return shoal_refuse(self, line->option, "the lines have over %d vertices, which is the limit; simplify them",
                            MOST_VERTICES);
    }
    line_allocate(self, line, count);
    int64_t at = 0;
    for (const shoal_path *path = feature->paths; path < feature->paths + feature->path_count; path++) {
        memcpy(line->x + at, path->x, (size_t)path->count * sizeof *path->x);
        memcpy(line->y + at, path->y, (size_t)path->count * sizeof *path->y);
        at += path->count + 1;
    }
    return SHOAL_OK;
}

static shoal_status read_file(shoal_instance *self, const shoal_value *file, sections *state)
{
    shoal_features features;
    if (shoal_grid_at(self, 0)->dimensions == 1) {
        return shoal_refuse(self, file, "on a 1D grid a section is a place; list those in `lines`");
    }
    SHOAL_TRY(shoal_features_read(self, file, shoal_value_member(shoal_instance_options(self), "layer"), &features));
    if (features.count > MOST_SECTIONS) {
        return shoal_refuse(self, file, "it has %lld features, and the limit is %d sections; keep fewer",
                            (long long)features.count, MOST_SECTIONS);
    }
    state->count = (int)features.count;
    state->items = shoal_instance_allocate(self, (size_t)state->count, sizeof *state->items);
    int64_t vertices = 0;
    for (int k = 0; k < state->count; k++) {
        state->items[k].option = file;
        SHOAL_TRY(name_feature(self, &features.items[k], k, &state->items[k]));
        SHOAL_TRY(take_feature(self, &features.items[k], &vertices, &state->items[k]));
    }
    return SHOAL_OK;
}

static shoal_status read_typed(shoal_instance *self, const shoal_value *lines, sections *state)
{
    const shoal_value *options = shoal_instance_options(self);
    SHOAL_TRY(shoal_refuse_idle(self, shoal_value_member(options, "layer"), "there is no file"));
    SHOAL_TRY(shoal_refuse_idle(self, shoal_value_member(options, "property"), "there is no file"));
    state->count = shoal_value_count(lines);
    state->items = shoal_instance_allocate(self, (size_t)state->count, sizeof *state->items);
    for (int k = 0; k < state->count; k++) {
        SHOAL_TRY(take_typed(self, shoal_value_item(lines, k), &state->items[k]));
    }
    return SHOAL_OK;
}

shoal_status lines_read(shoal_instance *self, sections *state)
{
    const shoal_value *lines = shoal_value_member(shoal_instance_options(self), "lines");
    const shoal_value *file = shoal_value_member(shoal_instance_options(self), "file");
    if (!lines == !file) {
        return shoal_refuse(self, file, "%s; set one of the two",
                            file ? "lines is set too" : "neither lines nor file is set");
    }
    SHOAL_TRY(file ? read_file(self, file, state) : read_typed(self, lines, state));
    for (const section *line = state->items; line < state->items + state->count; line++) {
        for (const section *other = state->items; other < line; other++) {
            if (strcmp(line->name, other->name) == 0) {
                return shoal_refuse(self, line->option, "two sections are called \"%s\"; give each its own name",
                                    line->name);
            }
        }
    }
    return SHOAL_OK;
}
