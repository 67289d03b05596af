#include "gauge.h"

#include <math.h>

enum { SEARCHED = 32 }; /* cells in each direction, for the nearest wet one */

/* The one or two cells around a place along an axis. */
typedef struct {
    int64_t first, count;
    double share; /* of the second */
    int home;
} bracket;

static bool bracket_place(shoal_axis axis, double place, bracket *out)
{
    const double cells = (double)axis.cells;
    const double from_edge = (place - axis.origin) / axis.spacing;
    if (!(from_edge > -1e-6 && from_edge < cells + 1e-6)) {
        return false;
    }
    const double from_centre = fmin(fmax(from_edge - 0.5, 0), cells - 1);
    const double share = from_centre - floor(from_centre);
    *out = (bracket){(int64_t)from_centre, share > 0 ? 2 : 1, share, share >= 0.5};
    return true;
}

shoal_status gauge_place(shoal_instance *self, const station_place *place, gauge *out)
{
    const shoal_grid *grid = shoal_grid_at(self, 0);
    const double turns = grid->spherical ? floor((place->x - grid->x.origin + 1e-9) / 360) : 0;
    bracket x;
    bracket y;
    if (!bracket_place(grid->x, place->x - 360 * turns, &x) ||
        !bracket_place(grid->y, grid->dimensions == 2 ? place->y : 0, &y)) {
        return shoal_refuse(self, place->option,
                            "the station \"%s\" at x = %.8g, y = %.8g is outside the grid, which spans x = %.8g "
                            "to %.8g, y = %.8g to %.8g; move it, or widen the grid",
                            place->name, place->x, place->y, grid->x.origin, shoal_axis_end(grid->x), grid->y.origin,
                            shoal_axis_end(grid->y));
    }
    *out = (gauge){.grid = grid,
                   .fields = {shoal_field_find(self, "eta"), shoal_field_find(self, "h"), shoal_field_find(self, "hu"),
                              shoal_field_find(self, "hv")},
                   .cells = {x.first, y.first, x.count, y.count},
                   .home = y.home * (int)x.count + x.home};
    for (int j = 0; j < y.count; j++) {
        for (int i = 0; i < x.count; i++) {
            out->weights[j * x.count + i] = (i ? x.share : 1 - x.share) * (j ? y.share : 1 - y.share);
        }
    }
    return SHOAL_OK;
}

void gauge_read(const gauge *at, double values[COLUMNS])
{
    double cells[COLUMNS][4];
    for (int column = 0; column < COLUMNS; column++) {
        shoal_field_view(at->grid, at->fields[column], 0, at->cells, cells[column]);
    }
    for (int column = 0; column < COLUMNS; column++) {
        double sum = 0;
        double weight = 0;
        for (int k = 0; k < at->cells.nx * at->cells.ny; k++) {
            if (!isnan(cells[COLUMN_ETA][k])) {
                sum += at->weights[k] * cells[column][k];
                weight += at->weights[k];
            }
        }
        values[column] = isnan(cells[COLUMN_ETA][at->home]) ? cells[column][at->home] : sum / weight;
    }
}

void gauge_warn_if_dry(shoal_instance *self, const gauge *at, const station_place *place)
{
    double values[COLUMNS];
    gauge_read(at, values);
    if (!isnan(values[COLUMN_ETA])) {
        return;
    }
    const shoal_grid *grid = at->grid;
    const char *remedy = shoal_instance_format(self, "no cell within %d is wet", SEARCHED);
    int64_t nearest = INT64_MAX;
    for (int64_t dj = -SEARCHED; dj <= SEARCHED; dj++) {
        for (int64_t di = -SEARCHED; di <= SEARCHED; di++) {
            const shoal_window cell = {at->cells.i + at->home % at->cells.nx + di,
                                       at->cells.j + at->home / at->cells.nx + dj, 1, 1};
            if (di * di + dj * dj >= nearest || cell.i < 0 || cell.j < 0 || cell.i >= grid->x.cells ||
                cell.j >= grid->y.cells) {
                continue;
            }
            shoal_field_view(grid, at->fields[COLUMN_ETA], 0, cell, values);
            if (!isnan(values[0])) {
                nearest = di * di + dj * dj;
                remedy = shoal_instance_format(self, "the nearest wet cell is at x = %.8g, y = %.8g",
                                               shoal_axis_centre(grid->x, cell.i), shoal_axis_centre(grid->y, cell.j));
            }
        }
    }
    shoal_warn(self, place->option, "the station \"%s\" starts dry, and its eta is empty until it floods; %s",
               place->name, remedy);
}
