#include "shapes.h"

#include <shoal/kit/crs.h>
#include <strings.h>

static void prepend(shoal_instance *self, const shoal_feature *feature, const shape_list **shapes)
{
    shape_list *added = shoal_instance_allocate(self, 1, sizeof *added);
    *added = (shape_list){feature, *shapes};
    *shapes = added;
}

static shoal_status read_typed(shoal_instance *self, const shoal_value *item, bool closed, const shape_list **shapes)
{
    const shoal_value *xs = shoal_value_member(item, "x");
    const shoal_value *ys = shoal_value_member(item, "y");
    const int count = shoal_value_count(xs);
    if (count != shoal_value_count(ys) || count < 2 + closed) {
        return shoal_refuse(self, item, "this needs a file, or at least %d vertices; give as many x as y", 2 + closed);
    }
    SHOAL_TRY(shoal_refuse_idle(self, shoal_value_member(item, "layer"), "there is no file"));
    SHOAL_TRY(shoal_refuse_idle(self, shoal_value_member(item, "name"), "there is no file"));
    double *x = shoal_instance_allocate(self, 2 * (size_t)(count + 1), sizeof *x);
    double *y = x + count + 1;
    const double shift =
        shoal_longitude_shift(shoal_grid_at(self, 0), shoal_value_number(shoal_value_item(xs, 0), NULL));
    for (int k = 0; k <= count; k++) {
        x[k] = shoal_value_number(shoal_value_item(xs, k % count), NULL) - shift;
        y[k] = shoal_value_number(shoal_value_item(ys, k % count), NULL);
    }
    shoal_path *path = shoal_instance_allocate(self, 1, sizeof *path);
    shoal_feature *feature = shoal_instance_allocate(self, 1, sizeof *feature);
    *path = (shoal_path){.count = count + closed, .x = x, .y = y};
    *feature = (shoal_feature){closed ? SHOAL_POLYGON : SHOAL_LINE, 1, .paths = path};
    prepend(self, feature, shapes);
    return SHOAL_OK;
}

static bool is_closed(const shoal_feature *feature)
{
    bool closed = feature->shape != SHOAL_POINT;
    for (const shoal_path *path = feature->paths; closed && path < feature->paths + feature->path_count; path++) {
        closed = path->count > 3 && path->x[0] == path->x[path->count - 1] && path->y[0] == path->y[path->count - 1];
    }
    return closed;
}

static bool is_named(const shoal_feature *feature, const char *name)
{
    const shoal_fact *own = shoal_feature_property(feature, "name");
    return own && own->text && strcasecmp(own->text, name) == 0;
}

static shoal_status read_file(shoal_instance *self, const shoal_value *item, bool closed, const shape_list **shapes)
{
    const shoal_value *file = shoal_value_member(item, "file");
    const shoal_value *name = shoal_value_member(item, "name");
    const shape_list *before = *shapes;
    shoal_features features;
    SHOAL_TRY(shoal_refuse_idle(self, shoal_value_member(item, "x"), "the file gives the vertices"));
    SHOAL_TRY(shoal_refuse_idle(self, shoal_value_member(item, "y"), "the file gives the vertices"));
    SHOAL_TRY(shoal_features_read(self, file, shoal_value_member(item, "layer"), &features));
    for (const shoal_feature *one = features.items; one < features.items + features.count; one++) {
        if (name && !is_named(one, shoal_value_text(name, NULL))) {
            continue;
        }
        if (closed && !is_closed(one)) {
            return shoal_refuse(self, file, "%s encloses nothing; make it a polygon, or choose others by `name`",
                                one->label);
        }
        prepend(self, one, shapes);
    }
    if (*shapes == before) {
        return shoal_refuse(self, name, "no feature of %s has this name; correct it, or leave it out to take them all",
                            shoal_value_text(file, NULL));
    }
    return SHOAL_OK;
}

shoal_status shapes_read(shoal_instance *self, const shoal_value *items, bool closed, const shape_list **shapes)
{
    *shapes = NULL;
    for (int k = 0; k < shoal_value_count(items); k++) {
        const shoal_value *item = shoal_value_item(items, k);
        SHOAL_TRY((shoal_value_member(item, "file") ? read_file : read_typed)(self, item, closed, shapes));
    }
    return SHOAL_OK;
}

double path_crossing(const shoal_path *path, int64_t k, double y)
{
    if ((path->y[k - 1] > y) == (path->y[k] > y)) {
        return NAN;
    }
    const int64_t low = path->y[k] > y ? k - 1 : k; /* so that neighbours agree on a border that they share */
    const int64_t high = 2 * k - 1 - low;
    return path->x[low] + (y - path->y[low]) / (path->y[high] - path->y[low]) * (path->x[high] - path->x[low]);
}

void offset_between(const shoal_grid *grid, const double from[2], const double to[2], double metres[2])
{
    const double degree = grid->radius * M_PI / 180;
    metres[0] =
        grid->spherical ? remainder(to[0] - from[0], 360) * degree * cos(from[1] * M_PI / 180) : to[0] - from[0];
    metres[1] = (to[1] - from[1]) * (grid->spherical ? degree : 1);
}

static bool surrounds(const shoal_feature *polygon, double x, double y)
{
    bool inside = false;
    for (const shoal_path *path = polygon->paths; path < polygon->paths + polygon->path_count; path++) {
        for (int64_t k = 1; k < path->count; k++) {
            inside ^= path_crossing(path, k, y) <= x;
        }
    }
    return inside;
}

static bool passes_near(const shoal_path *path, const shoal_grid *grid, const double place[2], double distance)
{
    const double scale[] = {grid->spherical ? cos(place[1] * M_PI / 180) : 1, 1};
    const double reach = distance / (grid->spherical ? grid->radius * M_PI / 180 : 1);
    for (int64_t k = 0; k < path->count; k++) {
        const int64_t before = k ? k - 1 : 0;
        const double to[] = {(path->x[k] - place[0]) * scale[0], (path->y[k] - place[1]) * scale[1]};
        const double run[] = {(path->x[k] - path->x[before]) * scale[0], (path->y[k] - path->y[before]) * scale[1]};
        const double share = (to[0] * run[0] + to[1] * run[1]) / (run[0] * run[0] + run[1] * run[1]);
        const double back = share > 1 ? 1 : share > 0 ? share : 0;
        const double gap[] = {to[0] - back * run[0], to[1] - back * run[1]};
        if (gap[0] * gap[0] + gap[1] * gap[1] <= reach * reach) {
            return true;
        }
    }
    return false;
}

static bool reaches(const shoal_feature *feature, const shoal_grid *grid, const double place[2], double distance)
{
    if (feature->shape == SHOAL_POLYGON) {
        return surrounds(feature, place[0], place[1]);
    }
    bool near = false;
    for (int k = 0; k < feature->path_count && !near; k++) {
        near = passes_near(&feature->paths[k], grid, place, distance);
    }
    return near;
}

bool shapes_reach(const shape_list *shapes, const shoal_grid *grid, const double place[2], double distance)
{
    for (; shapes; shapes = shapes->next) {
        for (int turn = -grid->spherical; turn <= grid->spherical; turn++) {
            if (reaches(shapes->feature, grid, (const double[]){place[0] + 360 * turn, place[1]}, distance)) {
                return true;
            }
        }
    }
    return false;
}
