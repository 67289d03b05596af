#include "ground_classes.h"

#include <math.h>
#include <shoal/kit/array.h>
#include <shoal/kit/table.h>
#include <stdio.h>
#include <string.h>

enum { MOST_CLASSES = 100000, MOST_NAMED = 12 };

static const char CODE_HEADINGS[] = "class classes code gridcode nlcd nlcdvalue esaworldcover worldcover landuse "
                                    "landcover lulc id";

/* The place of the first class whose code is not less. */
static size_t place_of(const cover_class *classes, size_t count, double code)
{
    size_t low = 0;
    while (low < count) {
        const size_t middle = (low + count) / 2;
        if (classes[middle].code < code) {
            low = middle + 1;
        } else {
            count = middle;
        }
    }
    return low;
}

static const cover_class *find(const ground_map *map, double code)
{
    const size_t at = place_of(map->classes, map->count, code);
    return at < map->count && map->classes[at].code == code ? &map->classes[at] : NULL;
}

static shoal_status put(ground_map *map, cover_class one)
{
    const size_t at = place_of(map->classes, map->count, one.code);
    if (!find(map, one.code)) {
        cover_class *more = shoal_array_grow(map->classes, map->count, sizeof *more);
        if (!more) {
            return shoal_fail(map->self, "out of memory");
        }
        memmove(more + at + 1, more + at, (map->count++ - at) * sizeof *more);
        map->classes = more;
    }
    map->classes[at] = one;
    return SHOAL_OK;
}

static shoal_status put_all(ground_map *map, const cover_class *classes, size_t count)
{
    for (size_t k = 0; k < count; k++) {
        SHOAL_TRY(put(map, classes[k]));
    }
    return SHOAL_OK;
}

shoal_status ground_scale(const ground_map *map, const shoal_value *file, const char *unit, double *scale)
{
    const ground_property *property = map->property;
    *scale = 1;
    if (!property->unit) {
        return SHOAL_OK;
    }
    const shoal_value *stated = shoal_value_member(map->options, "unit");
    unit = stated ? shoal_value_text(stated, NULL) : unit;
    if (!unit || !*unit) {
        return shoal_refuse(map->self, file, "%s does not give the unit of %s; set `unit` beside it",
                            shoal_value_text(file, NULL), property->name);
    }
    if (!shoal_unit_convert(map->self, unit, property->unit, scale)) {
        return shoal_refuse(map->self, stated ? stated : file, "\"%s\" is no unit of %s; set `unit` to one like %s",
                            unit, property->name, property->unit);
    }
    return SHOAL_OK;
}

typedef struct {
    int code, value;
    double scale;
} table_columns;

static shoal_status find_columns(const ground_map *map, const shoal_table *table, table_columns *columns)
{
    const shoal_value *chosen = shoal_value_member(map->options, "column");
    const int code = shoal_table_find(table, CODE_HEADINGS);
    columns->code = code < 0 ? 0 : code;
    columns->value = shoal_table_find(table, map->property->headings);
    if (chosen) {
        SHOAL_TRY(shoal_table_choose(table, chosen, &columns->value));
    } else if (columns->value < 0 && shoal_table_width(table) == 2) {
        columns->value = 1 - columns->code;
    }
    if (columns->value < 0 || columns->value == columns->code) {
        return shoal_text_refuse_file(shoal_table_file(table),
                                      ": it is not clear which columns hold the class and %s, among %s; head the first "
                                      "\"class\", and set `column` to the second",
                                      map->property->name, shoal_table_list(table));
    }
    return ground_scale(map, shoal_value_member(map->options, "table"), shoal_table_unit(table, columns->value),
                        &columns->scale);
}

static shoal_status read_row(shoal_table *table, table_columns columns, ground_map *rows)
{
    const ground_property *property = rows->property;
    const shoal_text *file = shoal_table_file(table);
    cover_class one;
    SHOAL_TRY(shoal_table_need(table, columns.code, &one.code));
    SHOAL_TRY(shoal_table_number(table, columns.value, &one.value));
    if (one.code != round(one.code)) {
        return shoal_text_refuse(file, "the class %g is no whole number; head the column of classes \"class\"",
                                 one.code);
    }
    if (find(rows, one.code)) {
        return shoal_text_refuse(file, "class %.0f is listed twice; remove one row", one.code);
    }
    if (rows->count == MOST_CLASSES) {
        return shoal_text_refuse(file, "a table has at most %d classes; merge some", MOST_CLASSES);
    }
    if (one.value * columns.scale < property->least || one.value * columns.scale > property->most) {
        return shoal_text_refuse(file,
                                 "%s lies from %g to %g, but class %.0f has %g; correct it, or leave it empty if the "
                                 "class marks a hole",
                                 property->name, property->least / columns.scale, property->most / columns.scale,
                                 one.code, one.value);
    }
    if (isnan(one.value)) {
        shoal_say(rows->self, "%s gives class %.0f no value, so it marks a hole", shoal_text_path(file), one.code);
    }
    one.value *= columns.scale;
    return put(rows, one);
}

static shoal_status read_table(ground_map *map, const shoal_value *option)
{
    const shoal_table_request request = {sizeof request, .option = option, .layout = SHOAL_TABLE_OF_PLACES};
    ground_map rows = {.self = map->self, .property = map->property};
    table_columns columns = {0};
    shoal_table *table = NULL;
    shoal_status status = shoal_table_open(map->self, &request, &table);
    status = status == SHOAL_OK ? find_columns(map, table, &columns) : status;
    while (shoal_table_next(table, &status)) {
        status = read_row(table, columns, &rows);
    }
    status = status == SHOAL_OK ? put_all(map, rows.classes, rows.count) : status;
    shoal_table_close(table);
    free(rows.classes);
    return status;
}

static shoal_status read_list(ground_map *map, const shoal_value *list)
{
    for (int k = 0; k < shoal_value_count(list); k++) {
        const shoal_value *item = shoal_value_item(list, k);
        const cover_class one = {shoal_value_number(item, "class"), shoal_value_number(item, "value")};
        for (int other = 0; other < k; other++) {
            if (shoal_value_number(shoal_value_item(list, other), "class") == one.code) {
                return shoal_refuse(map->self, item, "class %.0f is listed twice; remove one", one.code);
            }
        }
        SHOAL_TRY(put(map, one));
    }
    return SHOAL_OK;
}

shoal_status ground_classes_read(ground_map *map)
{
    for (const cover_legend *legend = map->property->legends; legend && legend->name; legend++) {
        if (shoal_value_is(map->options, "legend", legend->name)) {
            SHOAL_TRY(put_all(map, legend->classes, legend->count));
        }
    }
    const shoal_value *table = shoal_value_member(map->options, "table");
    if (table) {
        SHOAL_TRY(read_table(map, table));
    } else {
        SHOAL_TRY(shoal_refuse_idle(map->self, shoal_value_member(map->options, "column"), "no table is given"));
    }
    return read_list(map, shoal_value_member(map->options, "classes"));
}

/* The first of the values is no class of the table. */
static shoal_status refuse_lacking(const ground_map *map, const double *values, int64_t count)
{
    const shoal_value *file = shoal_value_member(map->options, "file");
    const char *path = shoal_value_text(file, NULL);
    if (*values != round(*values)) {
        return shoal_refuse(map->self, file,
                            "%s holds %g, which is no class; resample classes by the nearest neighbour, or give no "
                            "table if it holds %s itself",
                            path, *values, map->property->name);
    }
    double lacking[MOST_NAMED];
    char list[MOST_NAMED * 16] = "";
    int named = 0;
    for (int64_t k = 0; k < count && named < MOST_NAMED; k++) {
        bool known = !isfinite(values[k]) || find(map, values[k]);
        for (int other = 0; other < named; other++) {
            known |= lacking[other] == values[k];
        }
        if (!known) {
            snprintf(strchr(list, 0), sizeof list - strlen(list), "%s%.8g", named ? ", " : "", values[k]);
            lacking[named++] = values[k];
        }
    }
    return shoal_refuse(map->self, file,
                        "%s holds the class%s %s, which the table lacks; give %s as in `classes = ( { class = %.8g; "
                        "value = ...; } )`, with no value for a class that marks a hole%s",
                        path, named > 1 ? "es" : "", list, map->property->name, *values,
                        map->property->legends ? ", or check `legend`" : "");
}

shoal_status ground_classes_look_up(const void *context, double *values, int64_t count)
{
    const ground_map *map = context;
    const cover_class *last = map->classes;
    for (int64_t k = 0; k < count; k++) {
        if (!isfinite(values[k])) {
            continue;
        }
        last = last->code == values[k] ? last : find(map, values[k]);
        if (!last) {
            return refuse_lacking(map, values + k, count - k);
        }
        values[k] = last->value;
    }
    return SHOAL_OK;
}
