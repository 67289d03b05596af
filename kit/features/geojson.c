/* GeoJSON: RFC 7946, and the member `crs` of the format of 2008. */
#include "features/features.h"

#include <math.h>
#include <shoal/kit/array.h>
#include <shoal/kit/text.h>
#include <string.h>

typedef struct {
    const char *name;
    shoal_shape shape;
    int depth; /* of the lists around a path */
} geometry_type;

static const geometry_type TYPES[] = {{"Point", SHOAL_POINT, 0},     {"MultiPoint", SHOAL_POINT, 1},
                                      {"LineString", SHOAL_LINE, 0}, {"MultiLineString", SHOAL_LINE, 1},
                                      {"Polygon", SHOAL_POLYGON, 1}, {"MultiPolygon", SHOAL_POLYGON, 2}};

static const char *text_of(const json_t *object, const char *key, const char *otherwise)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : otherwise;
}

static shoal_fact fact_of(shoal_instance *self, const char *key, const json_t *value)
{
    shoal_fact fact = {shoal_instance_format(self, "%s", key), json_number_value(value) + json_is_true(value), NULL};
    if (!json_is_number(value) && !json_is_boolean(value)) {
        char *dumped = json_is_string(value) ? NULL : json_dumps(value, JSON_COMPACT);
        fact.text = shoal_instance_format(self, "%s", dumped ? dumped : json_string_value(value));
        fact.number = shoal_word_number(fact.text, &fact.number) ? fact.number : NAN;
        free(dumped);
    }
    return fact;
}

static bool is_empty(const json_t *value)
{
    return !value || json_is_null(value) || (json_is_string(value) && json_string_length(value) == 0);
}

/* The feature's own `id` comes last among them. */
static const shoal_fact *read_properties(shoal_instance *self, const json_t *feature)
{
    json_t *properties = json_object_get(feature, "properties");
    shoal_fact *facts = shoal_instance_allocate(self, json_object_size(properties) + 2, sizeof *facts);
    shoal_fact *next = facts;
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (properties, key, value) {
        if (!is_empty(value)) {
            *next++ = fact_of(self, key, value);
        }
    }
    if (!is_empty(json_object_get(feature, "id"))) {
        *next = fact_of(self, "id", json_object_get(feature, "id"));
    }
    return facts;
}

const shoal_fact *shoal_feature_property(const shoal_feature *feature, const char *name)
{
    for (const shoal_fact *fact = feature->properties; fact->key; fact++) {
        if (strcasecmp(fact->key, name) == 0) {
            return fact;
        }
    }
    return NULL;
}

static const char *label_of(const feature_file *file, const shoal_feature *feature, size_t index)
{
    const shoal_fact *name = shoal_feature_property(feature, "name");
    const char *base = strrchr(file->path, '/') ? strrchr(file->path, '/') + 1 : file->path;
    return name && name->text
               ? shoal_instance_format(file->self, "feature %zu (\"%s\") of %s", index + 1, name->text, base)
               : shoal_instance_format(file->self, "feature %zu of %s", index + 1, base);
}

static shoal_status read_position(const feature_file *file, const json_t *position, feature_path *path)
{
    const json_t *x = json_array_get(position, 0);
    const json_t *y = json_array_get(position, 1);
    const json_t *z = json_array_get(position, 2);
    if (!json_is_number(x) || !json_is_number(y) || (z && !json_is_number(z) && !json_is_null(z))) {
        return shoal_refuse(file->self, file->option,
                            "vertex %lld of %s is not [x, y] or [x, y, z] in numbers without quotes; correct it, or "
                            "the geometry's type",
                            (long long)path->count + 1, path->label);
    }
    path->x[path->count] = json_number_value(x);
    path->y[path->count] = json_number_value(y);
    path->z[path->count++] = json_is_number(z) ? json_number_value(z) : NAN;
    return SHOAL_OK;
}

static shoal_status read_path(feature_file *file, const json_t *positions, const shoal_feature *feature)
{
    const size_t count = feature->shape == SHOAL_POINT ? 1 : json_array_size(positions);
    double *room = shoal_instance_allocate(file->self, 3 * (count + 1), sizeof *room);
    feature_path path = {0, room, room + count + 1, room + 2 * (count + 1), feature->shape, feature->label, NULL};
    for (size_t k = 0; k < count; k++) {
        SHOAL_TRY(read_position(file, path.shape == SHOAL_POINT ? positions : json_array_get(positions, k), &path));
    }
    if (path.shape == SHOAL_POLYGON && (path.x[0] != path.x[count - 1] || path.y[0] != path.y[count - 1])) {
        SHOAL_TRY(read_position(file, json_array_get(positions, 0), &path));
    }
    if (path.count < (path.shape == SHOAL_POLYGON ? 4 : path.shape == SHOAL_LINE ? 2 : 1)) {
        return shoal_refuse(file->self, file->option, "%s has too few vertices for a %s; complete it, or remove it",
                            path.label, path.shape == SHOAL_LINE ? "line" : "polygon");
    }
    feature_path *paths = shoal_array_grow(file->paths, (size_t)file->path_count, sizeof *paths);
    if (!paths) {
        return shoal_fail(file->self, "out of memory");
    }
    file->paths = paths;
    paths[file->path_count++] = path;
    return SHOAL_OK;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static shoal_status read_paths(feature_file *file, const json_t *list, int depth, const shoal_feature *feature)
{
    if (!json_is_array(list)) {
        return shoal_refuse(file->self, file->option,
                            "the coordinates of %s are missing, or not nested as its type asks; correct them",
                            feature->label);
    }
    if (depth == 0 && json_array_size(list) > 0) {
        return read_path(file, list, feature);
    }
    for (size_t k = 0; k < json_array_size(list); k++) {
        SHOAL_TRY(read_paths(file, json_array_get(list, k), depth - 1, feature));
    }
    return SHOAL_OK;
}

/* Adds it with the paths from `first` on. */
static shoal_status add_feature(feature_file *file, shoal_feature feature, int64_t first)
{
    shoal_path *paths = shoal_instance_allocate(file->self, (size_t)(file->path_count - first), sizeof *paths);
    for (feature_path *path = file->paths + first; path < file->paths + file->path_count; path++) {
        path->shown = &paths[feature.path_count++];
        *path->shown = (shoal_path){path->count, path->x, path->y, path->z, NAN};
    }
    feature.paths = paths;
    shoal_feature *items = shoal_array_grow(file->items, (size_t)file->count, sizeof *items);
    if (!items) {
        return shoal_fail(file->self, "out of memory");
    }
    file->items = items;
    items[file->count++] = feature;
    return SHOAL_OK;
}

/* Each member of a collection becomes a feature. NOLINTNEXTLINE(misc-no-recursion) */
static shoal_status read_geometry(feature_file *file, const json_t *geometry, shoal_feature feature)
{
    const char *name = text_of(geometry, "type", "Point");
    const json_t *members = json_object_get(geometry, "geometries");
    for (size_t k = 0; k < json_array_size(members); k++) {
        SHOAL_TRY(read_geometry(file, json_array_get(members, k), feature));
    }
    if (members || is_empty(geometry)) {
        return SHOAL_OK;
    }
    for (const geometry_type *type = TYPES; type < TYPES + sizeof TYPES / sizeof *TYPES; type++) {
        if (strcasecmp(name, type->name) == 0) {
            const int64_t first = file->path_count;
            feature.shape = type->shape;
            SHOAL_TRY(read_paths(file, json_object_get(geometry, "coordinates"), type->depth, &feature));
            return file->path_count > first ? add_feature(file, feature, first) : SHOAL_OK;
        }
    }
    return shoal_refuse(file->self, file->option, "%s is a \"%.40s\"; make it a Point, a LineString or a Polygon",
                        feature.label, name);
}

/* A name such as "urn:ogc:def:crs:EPSG::32654", "urn:ogc:def:crs,crs:EPSG::2263,crs:EPSG::6360" with heights, or WKT.
 */
static const char *system_named(shoal_instance *self, const char *name)
{
    const char *code = strchr(name, '[') ? NULL : strcasestr(name, "EPSG");
    if (!code) {
        return shoal_instance_format(self, "%s", name);
    }
    const char *end = code + strcspn(code, ",+");
    const char *first = end;
    const char *second = strchr(end, 0);
    for (; first > code && strchr("0123456789", first[-1]); first--) {
    }
    for (; second > end && strchr("0123456789", second[-1]); second--) {
    }
    return shoal_instance_format(self, "EPSG:%.*s%s%s", (int)(end - first), first, *end ? "+" : "", second);
}

static shoal_status read_system(feature_file *file, const json_t *crs)
{
    const json_t *properties = json_object_get(crs, "properties");
    const json_t *code = json_object_get(properties, "code");
    const char *name = json_is_number(code) ? shoal_instance_format(file->self, "EPSG:%.0f", json_number_value(code))
                                            : text_of(properties, "name", json_string_value(crs));
    if (!name) {
        return is_empty(crs) ? SHOAL_OK
                             : shoal_refuse(file->self, file->option,
                                            "the \"crs\" of %s names no system; write it as {\"type\": \"name\", "
                                            "\"properties\": {\"name\": \"EPSG:32654\"}}",
                                            file->path);
    }
    file->crs = system_named(file->self, name);
    file->degrees = (strstr(name, "CRS84") && !strchr(name, '[')) || strcmp(file->crs, "EPSG:4326") == 0;
    return SHOAL_OK;
}

shoal_status geojson_read(feature_file *file, json_t *root)
{
    const json_t *list = json_object_get(root, "features");
    const char *first_empty = NULL;
    size_t empty = 0;
    SHOAL_TRY(read_system(file, json_object_get(root, "crs")));
    for (size_t k = 0; k < (list ? json_array_size(list) : 1); k++) {
        const json_t *entry = list ? json_array_get(list, k) : root;
        const bool is_bare = json_object_get(entry, "coordinates") || json_object_get(entry, "geometries");
        const int64_t before = file->count;
        shoal_feature feature = {.properties = read_properties(file->self, entry)};
        feature.label = label_of(file, &feature, k);
        SHOAL_TRY(read_geometry(file, is_bare ? entry : json_object_get(entry, "geometry"), feature));
        if (file->count == before && empty++ == 0) {
            first_empty = feature.label;
        }
    }
    if (file->count == 0) {
        return shoal_refuse(file->self, file->option,
                            "%s has no point, line or polygon; add some, or name another file", file->path);
    }
    if (empty) {
        shoal_warn(file->self, file->option,
                   "%s has no geometry, so it is left out (%zu in all); draw it, or remove it", first_empty, empty);
    }
    return SHOAL_OK;
}
