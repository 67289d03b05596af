/* NOAA's SIFT unit sources, which are picked from its table by name, or by zone, row and number. */
#include "subfault.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct {
    shoal_table *table;
    fault_columns *columns;
    int names;
    const shoal_value *options;
    subfault_list *list;
} sift_table;

typedef shoal_status sift_picker(sift_table *from);

typedef struct {
    char zone[3], row[9];
    long number;
} sift_name;

/* NOAA writes one source as kiszb24, ki24b and kisz-24b: the zone, and then its row and number in either order. */
static bool parse_name(const char *name, sift_name *parts)
{
    const char *digits = strpbrk(name, "0123456789");
    if (!digits || digits - name < 2) {
        return false;
    }
    char *rest = NULL;
    parts->number = strtol(digits, &rest, 10);
    snprintf(parts->zone, sizeof parts->zone, "%.2s", name);
    snprintf(parts->row, sizeof parts->row, "%.8s", *rest ? rest : (char[]){digits[-1], 0});
    return true;
}

bool sift_is_same_source(const char *one, const char *other)
{
    sift_name a;
    sift_name b;
    return parse_name(one, &a) && parse_name(other, &b)
               ? a.number == b.number && strcasecmp(a.zone, b.zone) == 0 && strcasecmp(a.row, b.row) == 0
               : strcasecmp(one, other) == 0;
}

static shoal_status add_row(sift_table *from, double slip)
{
    SHOAL_TRY(fault_table_add_row(from->table, from->columns));
    from->list->items[from->list->count - 1].slip = slip;
    return SHOAL_OK;
}

static shoal_status add_named(sift_table *from, const shoal_value *name, double slip)
{
    shoal_text *file = shoal_table_file(from->table);
    const shoal_text_place start = shoal_text_tell(file);
    shoal_status status = SHOAL_OK;
    while (shoal_table_next(from->table, &status)) {
        if (sift_is_same_source(shoal_table_field(from->table, from->names), shoal_value_text(name, NULL))) {
            SHOAL_TRY(add_row(from, slip));
            shoal_text_seek(file, start);
            return SHOAL_OK;
        }
    }
    SHOAL_TRY(status);
    return shoal_refuse(from->list->self, name,
                        "%s has no such unit source; give a name from its first column, such as kiszb24",
                        shoal_text_path(file));
}

static shoal_status pick_sources(sift_table *from)
{
    const shoal_value *sources = shoal_value_member(from->options, "sources");
    for (int k = 0; k < shoal_value_count(sources); k++) {
        const shoal_value *source = shoal_value_item(sources, k);
        SHOAL_TRY(add_named(from, shoal_value_member(source, "name"), shoal_value_number(source, "slip")));
    }
    return SHOAL_OK;
}

static shoal_status pick_names(sift_table *from)
{
    const subfault_list *list = from->list;
    const shoal_value *names = shoal_value_member(from->options, "names");
    static const char *const idle[] = {"zone", "rows", "from", "to"};
    for (size_t k = 0; k < sizeof idle / sizeof *idle; k++) {
        SHOAL_TRY(shoal_refuse_idle(list->self, shoal_value_member(from->options, idle[k]), "names picks the sources"));
    }
    for (int k = 0; k < shoal_value_count(names); k++) {
        SHOAL_TRY(add_named(from, shoal_value_item(names, k), 1));
        for (int other = 0; other < list->count - 1; other++) {
            if (strcmp(list->names[other], list->names[list->count - 1]) == 0) {
                return shoal_refuse(list->self, shoal_value_item(names, k), "%s is named twice; keep one",
                                    list->names[other]);
            }
        }
    }
    return SHOAL_OK;
}

static bool is_in_range(const char *name, const shoal_value *options)
{
    const char *zone = shoal_value_text(options, "zone");
    const char *rows = shoal_value_text(options, "rows");
    sift_name parts;
    return parse_name(name, &parts) && strlen(zone) >= 2 && strncasecmp(name, zone, strlen(zone)) == 0 &&
           strcasestr(rows, parts.row) && !((double)parts.number < shoal_value_number(options, "from")) &&
           !((double)parts.number > shoal_value_number(options, "to"));
}

/* Whether a source that was picked has this row, or this number. */
static bool has_picked(const subfault_list *list, const char *row, double number)
{
    for (int k = 0; k < list->count; k++) {
        sift_name parts;
        if (parse_name(list->names[k], &parts) && (strcasecmp(parts.row, row) == 0 || (double)parts.number == number)) {
            return true;
        }
    }
    return false;
}

static shoal_status check_range(const subfault_list *list, const shoal_value *options)
{
    const char *path = shoal_value_text(options, "file");
    if (list->count == 0) {
        return shoal_refuse(
            list->self, shoal_value_member(options, "zone"),
            "%s has no such unit sources; kiszb24 is of the zone \"kisz\", the row \"b\" and the number "
            "24, so check zone, rows, from and to",
            path);
    }
    for (const char *row = shoal_value_text(options, "rows"); *row; row++) {
        if (!has_picked(list, (char[]){*row, 0}, NAN)) {
            return shoal_refuse(list->self, shoal_value_member(options, "rows"),
                                "%s has none of these sources in one of these rows; give only their letters, as \"ab\"",
                                path);
        }
    }
    for (int k = 0; k < 2; k++) {
        const shoal_value *end = shoal_value_member(options, k ? "to" : "from");
        if (end && !has_picked(list, "", shoal_value_number(end, NULL))) {
            return shoal_refuse(list->self, end,
                                "%s has no source of this number in this zone and these rows; correct it", path);
        }
    }
    return SHOAL_OK;
}

static shoal_status pick_range(sift_table *from)
{
    if (!shoal_value_member(from->options, "zone")) {
        return shoal_refuse(from->list->self, from->options, "no source is picked; set zone, as \"kisz\", or names");
    }
    shoal_status status = SHOAL_OK;
    while (shoal_table_next(from->table, &status)) {
        if (is_in_range(shoal_table_field(from->table, from->names), from->options)) {
            status = add_row(from, 1);
        }
    }
    SHOAL_TRY(status);
    return check_range(from->list, from->options);
}

static shoal_status pick_from(sift_table *from, sift_picker *pick)
{
    const shoal_text *file = shoal_table_file(from->table);
    from->names = shoal_table_find(from->table, NAME_NAMES);
    if (from->names < 0) {
        return shoal_text_refuse(file, "no column is called Name; give NOAA's table of unit sources, info_sz.dat");
    }
    SHOAL_TRY(subfaults_refer(from->list, file, SIFT));
    SHOAL_TRY(fault_table_begin(from->table, from->list, true, &from->columns));
    return pick(from);
}

static shoal_status read_table(const shoal_value *options, subfault_list *list, sift_picker *pick)
{
    const shoal_table_request request = {sizeof request, .option = shoal_value_member(options, "file"),
                                         .most_mebibytes = MOST_MEBIBYTES};
    sift_table from = {.options = options, .list = list};
    list->layout = "SIFT unit sources";
    shoal_status status = shoal_table_open(list->self, &request, &from.table);
    if (status == SHOAL_OK) {
        status = pick_from(&from, pick);
    }
    shoal_table_close(from.table);
    return status;
}

shoal_status sift_read(const shoal_value *options, subfault_list *list)
{
    return read_table(options, list, pick_sources);
}

shoal_status sift_choose(const shoal_value *options, subfault_list *list)
{
    return read_table(options, list, shoal_value_member(options, "names") ? pick_names : pick_range);
}
