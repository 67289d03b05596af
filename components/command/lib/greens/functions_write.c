/* The functions' file, which says all that they are of. */
#include "functions_write.h"
#include "columns.h"

#include <string.h>

typedef struct {
    const void *items;
    size_t size, count;
    bool degrees;
    const char *dimensions[2];
} records;

static const char *unit_along(bool degrees, bool is_y)
{
    return !degrees ? "m" : is_y ? "degrees_north" : "degrees_east";
}

static void add_columns(dataset *file, const stored_column *columns, records from)
{
    double *values = shoal_instance_allocate(file->self, from.count, sizeof *values);
    for (const stored_column *column = columns; column->name; column++) {
        for (size_t k = 0; k < from.count; k++) {
            memcpy(values + k, (const char *)from.items + k * from.size + column->offset, sizeof *values);
        }
        const char *unit = column->unit ? column->unit : unit_along(from.degrees, column->is_y);
        dataset_add(file,
                    (dataset_variable){column->name, column->long_name, unit, NC_DOUBLE,
                                       .dimensions = {from.dimensions[0], from.dimensions[1]}},
                    values);
    }
}

void functions_add_stations(dataset *file, const greens_functions *all)
{
    const size_t count = (size_t)all->station_count;
    const char **names = shoal_instance_allocate(file->self, count, sizeof *names);
    int *flags = shoal_instance_allocate(file->self, count, sizeof *flags);
    for (size_t k = 0; k < count; k++) {
        names[k] = all->stations[k].place.name;
        flags[k] = FLAG_POINT * all->stations[k].is_point + FLAG_CROSSED_LAND * all->stations[k].place.crossed_land;
    }
    dataset_dimension(file, "station", count);
    dataset_add(file,
                (dataset_variable){"station_name", "name of the station", NULL, NC_STRING, .dimensions = {"station"}},
                names);
    add_columns(file, STATION_COLUMNS,
                (records){all->stations, sizeof *all->stations, count, all->map.spherical, {"station"}});
    dataset_add(file,
                (dataset_variable){"station_flags", "1 for a forecast point, plus 2 if it is read across land", NULL,
                                   NC_INT, .dimensions = {"station"}},
                flags);
}

static void add_sources(dataset *file, const greens_functions *all)
{
    const subfault_list *list = &all->sources;
    const size_t count = (size_t)list->count;
    dataset_dimension(file, "source", count);
    if (list->names) {
        dataset_add(
            file,
            (dataset_variable){"source_name", "name of the unit source", NULL, NC_STRING, .dimensions = {"source"}},
            list->names);
    }
    add_columns(file, SOURCE_COLUMNS, (records){list->items, sizeof *list->items, count, list->degrees, {"source"}});
    if (list->corners) {
        dataset_dimension(file, "corner", 3);
        add_columns(file, CORNER_COLUMNS,
                    (records){list->corners, sizeof(fault_corner), 3 * count, list->degrees, {"source", "corner"}});
    }
    dataset_text(file, NC_GLOBAL, "okada_reference", REFERENCES[list->corners ? CENTROID : list->reference]);
    dataset_dimension(file, "direction", (size_t)all->directions);
    dataset_add(file,
                (dataset_variable){"direction", "direction of slip, from the source's rake", "degree", NC_DOUBLE,
                                   .dimensions = {"direction"}},
                (const double[]){0 - all->spread, all->spread});
}

static void add_map_axis(dataset *file, const source_map *map, bool is_y)
{
    const shoal_axis axis = is_y ? map->y : map->x;
    const char *name = is_y ? "map_y" : "map_x";
    const char *unit = unit_along(map->spherical, is_y);
    double *centres = shoal_instance_allocate(file->self, (size_t)axis.cells, sizeof *centres);
    for (int64_t k = 0; k < axis.cells; k++) {
        centres[k] = shoal_axis_centre(axis, k);
    }
    dataset_dimension(file, name, (size_t)axis.cells);
    const int added =
        dataset_add(file, (dataset_variable){name, is_y ? "y" : "x", unit, NC_DOUBLE, .dimensions = {name}}, centres);
    dataset_number(file, added, "origin", axis.origin);
    dataset_number(file, added, "spacing", axis.spacing);
    dataset_add(file,
                (dataset_variable){is_y ? "outline_y" : "outline_x", "corner of a source, as seen from above", unit,
                                   NC_DOUBLE, .dimensions = {"source", "vertex"}},
                is_y ? map->outline_y : map->outline_x);
}

static void add_map(dataset *file, const source_map *map)
{
    dataset_dimension(file, "vertex", OUTLINE);
    add_map_axis(file, map, false);
    add_map_axis(file, map, true);
    dataset_add(file,
                (dataset_variable){"map_height", "bed above the sea level, around the sources", "m", NC_FLOAT,
                                   .dimensions = {"map_y", "map_x"}},
                map->heights);
}

shoal_status functions_write(shoal_instance *self, const greens_functions *all)
{
    dataset file = dataset_begin(self, all->path, FUNCTIONS_TITLE, GAPS_ARE_NAN);
    dataset_text(&file, NC_GLOBAL, "method", all->method);
    dataset_number(&file, NC_GLOBAL, "time_end", all->end);
    dataset_number(&file, NC_GLOBAL, "time_interval", all->interval);
    dataset_number(&file, NC_GLOBAL, "okada_poisson", all->rules.poisson);
    dataset_number(&file, NC_GLOBAL, "okada_horizontal", all->rules.horizontal);
    dataset_number(&file, NC_GLOBAL, "okada_kajiura", all->rules.kajiura);
    dataset_text(&file, NC_GLOBAL, "key", all->key);
    dataset_text(&file, NC_GLOBAL, "case", all->identity);
    add_sources(&file, all);
    functions_add_stations(&file, all);
    dataset_add_time(&file, all->samples, all->interval, NULL);
    add_map(&file, &all->map);
    const int levels =
        dataset_add_slabs(&file, (dataset_variable){"eta", "rise of the water's surface for each metre of slip", "1",
                                                    NC_FLOAT, .dimensions = {"source", "direction", "station", "time"},
                                                    .coordinates = STATION_COORDINATES});
    dataset_text(&file, levels, "comment", "The value at time 0 is the bed's rise. A pressure gauge reads the rest.");
    const size_t each = (size_t)all->directions * (size_t)all->station_count * (size_t)all->samples;
    for (size_t k = 0; k < (size_t)all->sources.count; k++) {
        dataset_put_slab(&file, "eta", k, all->levels + k * each, each, sizeof *all->levels);
    }
    return shoal_draft_finish(file.draft, SHOAL_OK);
}
