/* Stations in a table: a name, x and y, by its header or in that order. */
#include "lib/table.h"
#include "list.h"

typedef struct {
    station_list *list;
    int name, x, y, observed; /* columns, or -1 */
    double scales[2];
} layout;

static shoal_status find_columns(const table *from, layout *found)
{
    const int dimensions = shoal_grid_at(from->file.self, 0)->dimensions;
    found->name = table_find(from, "name stationname");
    found->name = found->name < 0 ? table_find(from, "station id stationid gauge site label") : found->name;
    found->x = table_find(from, "x easting");
    found->y = table_find(from, "y northing");
    found->observed = table_find(from, "observed record");
    if (table_find(from, "lon long lng longitude") >= 0 &&
        (found->x < 0 || shoal_grid_at(from->file.self, 0)->spherical)) {
        found->x = table_find(from, "lon long lng longitude");
        found->y = table_find(from, "lat latitude");
        found->list->degrees = true;
    }
    if (found->x < 0 && !from->named && from->count == 1 + dimensions) {
        *found = (layout){found->list, 0, 1, dimensions == 2 ? 2 : -1, -1, {1, 1}};
    }
    if (found->name < 0 || found->x < 0 || (found->y < 0 && dimensions == 2)) {
        return shoal_refuse(from->file.self, from->file.option,
                            "%s has the columns %s; give it a header that names name, x and y, or name, lon and lat",
                            from->file.path, table_list(from));
    }
    const char *unit = shoal_grid_at(from->file.self, 0)->spherical ? NULL : "m";
    for (int k = 0; unit && !found->list->degrees && k < 1 + (found->y >= 0); k++) {
        SHOAL_TRY(table_scale(from, k ? found->y : found->x, NULL, unit, &found->scales[k]));
    }
    return SHOAL_OK;
}

static shoal_status read_row(table *from, const layout *found)
{
    double x = 0;
    double y = 0;
    SHOAL_TRY(table_need(from, found->x, &x));
    SHOAL_TRY(found->y < 0 ? SHOAL_OK : table_need(from, found->y, &y));
    if (!*table_text(from, found->name)) {
        return text_refuse(&from->file, "this station has no name; give it one");
    }
    return station_list_add(found->list, &from->file, table_text(from, found->name), x * found->scales[0],
                            y * found->scales[1], table_text(from, found->observed));
}

static shoal_status read_rows(table *from, void *context)
{
    shoal_status status = find_columns(from, context);
    while (table_next(from, &status)) {
        status = read_row(from, context);
    }
    return status;
}

shoal_status stations_from_table(shoal_instance *self, const shoal_value *file, station_list *list)
{
    const table_request request = {file, shoal_value_text(file, NULL), MOST_MEBIBYTES,
                                   shoal_grid_at(self, 0)->dimensions};
    return table_read(self, request, read_rows, &(layout){.list = list, .scales = {1, 1}});
}
