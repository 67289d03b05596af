#include "list.h"

#include <errno.h>
#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum { LARGEST_FILE = 16 << 20, MOST_ROWS = 100000000 };

/* The lab's groups each chose their own keys. */
static const json_t *any_of(const json_t *object, const char *const *keys)
{
    const json_t *found = NULL;
    for (; *keys && !found; keys++) {
        found = json_object_get(object, *keys);
    }
    return found;
}

static shoal_status read_entry(shoal_instance *self, const shoal_value *option, const json_t *entry, int index,
                               station_place *place)
{
    const json_t *name = any_of(entry, (const char *[]){"name", "i_name", NULL});
    const json_t *x = any_of(entry, (const char *[]){"x", "i_x", NULL});
    const json_t *y = any_of(entry, (const char *[]){"y", "i_y", NULL});
    const bool needs_y = y || shoal_grid_at(self, 0)->dimensions == 2;
    if (!(json_is_string(name) || json_is_integer(name)) || !json_is_number(x) || (needs_y && !json_is_number(y))) {
        return shoal_refuse(self, option,
                            "%s: station %d lacks a name, or an x or y that is a number without quotes; write it as "
                            "{\"name\": \"A\", \"x\": 1.5, \"y\": 2}",
                            shoal_value_text(option, NULL), index + 1);
    }
    *place =
        (station_place){json_is_string(name) ? shoal_instance_format(self, "%s", json_string_value(name))
                                             : shoal_instance_format(self, "%lld", (long long)json_integer_value(name)),
                        json_number_value(x), json_number_value(y), option};
    const int64_t first = 3 * (int64_t)index;
    shoal_input_fingerprint(option, first, place->name, strlen(place->name), 1);
    shoal_input_fingerprint(option, first + 1, (double[]){place->x, place->y}, sizeof(double), 2);
    return SHOAL_OK;
}

static shoal_status read_document(shoal_instance *self, const shoal_value *option, const json_t *root,
                                  station_list *list)
{
    const char *path = shoal_value_text(option, NULL);
    const json_t *entries = json_is_array(root) ? root : json_object_get(root, "stations");
    /* Whatever its name, this is the seconds between rows. */
    const json_t *period = any_of(root, (const char *[]){"period", "outputFreq", "frequency", NULL});
    if (json_array_size(entries) == 0 || json_array_size(entries) > MOST_STATIONS) {
        return shoal_refuse(self, option, "%s: there is no list \"stations\" of 1 to %d stations; add one", path,
                            MOST_STATIONS);
    }
    if (period && isnan(list->every)) {
        list->every = json_number_value(period);
        shoal_input_fingerprint(option, -1, &list->every, sizeof list->every, 1);
        if (list->every < 1e-6) {
            return shoal_refuse(self, option,
                                "%s: the period is no positive number; give it in seconds, without quotes", path);
        }
    }
    list->count = (int)json_array_size(entries);
    list->places = shoal_instance_allocate(self, (size_t)list->count, sizeof *list->places);
    for (int k = 0; k < list->count; k++) {
        SHOAL_TRY(read_entry(self, option, json_array_get(entries, (size_t)k), k, &list->places[k]));
    }
    return SHOAL_OK;
}

static shoal_status read_file(shoal_instance *self, const shoal_value *option, station_list *list)
{
    const char *path = shoal_value_text(option, NULL);
    struct stat about;
    if (stat(path, &about) == 0 && (!S_ISREG(about.st_mode) || about.st_size > LARGEST_FILE)) {
        return shoal_refuse(self, option, "%s is not a regular file of at most 16 MiB; name a JSON list of stations",
                            path);
    }
    FILE *file = fopen(path, "rb");
    if (!file) {
        return shoal_refuse(self, option, "%s: %s; check the path, which is relative to the file that names it", path,
                            strerror(errno));
    }
    char mark[3] = {0};
    if (fread(mark, 1, sizeof mark, file) != sizeof mark || memcmp(mark, "\xEF\xBB\xBF", sizeof mark) != 0) {
        fseek(file, 0, SEEK_SET);
    }
    json_error_t error;
    json_t *root = json_loadf(file, JSON_REJECT_DUPLICATES, &error);
    fclose(file);
    const shoal_status status = root ? read_document(self, option, root, list)
                                     : shoal_refuse(self, option,
                                                    "%s:%d: %s; save it as plain JSON in UTF-8, with no comments or "
                                                    "trailing commas",
                                                    path, error.line, error.text);
    json_decref(root);
    return status;
}

static shoal_status read_points(shoal_instance *self, const shoal_value *points, station_list *list)
{
    list->count = shoal_value_count(points);
    list->places = shoal_instance_allocate(self, (size_t)list->count, sizeof *list->places);
    for (int k = 0; k < list->count; k++) {
        const shoal_value *point = shoal_value_item(points, k);
        const double y = shoal_value_number(point, "y");
        if (isnan(y) && shoal_grid_at(self, 0)->dimensions == 2) {
            return shoal_refuse(self, point, "y is missing; set it, since the grid is 2D");
        }
        list->places[k] =
            (station_place){shoal_value_text(point, "name"), shoal_value_number(point, "x"), isnan(y) ? 0 : y, point};
    }
    return SHOAL_OK;
}

shoal_status station_list_read(shoal_instance *self, station_list *list)
{
    const shoal_value *options = shoal_instance_options(self);
    const shoal_value *points = shoal_value_member(options, "points");
    const shoal_value *file = shoal_value_member(options, "file");
    if (!points == !file) {
        return shoal_refuse(self, file, "%s; set one of the two",
                            file ? "points is set too" : "neither points nor file is set");
    }
    *list = (station_list){.every = shoal_value_number(options, "every")};
    SHOAL_TRY(file ? read_file(self, file, list) : read_points(self, points, list));
    if (shoal_clock_end(self) / list->every > MOST_ROWS) {
        return shoal_refuse(self, shoal_value_member(options, "every"),
                            "a row each %g s makes more than %d until time.end, which is the limit; lengthen it",
                            list->every, MOST_ROWS);
    }
    return isnan(list->every) ? shoal_refuse(self, NULL, "every is missing; set it to the time between rows")
                              : SHOAL_OK;
}
