#include "lattice.h"

#include <stdlib.h>

static const double FRINGE = 0.501; /* of the points' spacing: how far beyond them a place is still inside */

static bracket bracket_at(double place, int64_t points)
{
    const double last = (double)points - 1;
    const double within = place < 0 ? 0 : place > last ? last : place;
    const int32_t low = (int32_t)within;
    return (bracket){low, low + (within < last), (float)(within - low), fabs(place - within) > FRINGE};
}

/* Modulo a `turn` of points. Past the last, it is on the way round to the first. */
static bracket bracket_round(double place, int64_t points, double turn)
{
    const double last = (double)points - 1;
    place -= turn * floor(place / turn);
    return place < last ? bracket_at(place, points)
                        : (bracket){(int32_t)last, 0, (float)((place - last) / (turn - last)),
                                    fmin(place - last, turn - place) > FRINGE};
}

static bracket bracket_of(const lattice *one, const shoal_grid *grid, cell_place place, int64_t cell)
{
    const shoal_axis x = one->points.x;
    const shoal_axis y = one->points.y;
    const double shift = place == WEST_EDGE || place == SOUTH_EDGE ? -0.5 : place == NORTH_EDGE ? 0.5 : 0;
    if (place >= ROW_CENTRE) {
        const double north = shoal_axis_centre(grid->y, cell) + shift * grid->y.spacing;
        return bracket_at((north - y.origin) / y.spacing - 0.5, y.cells);
    }
    const double pace = grid->x.spacing / x.spacing;
    const double east = (grid->x.origin - x.origin) / x.spacing + (0.5 + shift) * pace - 0.5 + (double)cell * pace;
    return one->crosses_seam ? bracket_round(east, x.cells, 360 / x.spacing) : bracket_at(east, x.cells);
}

static shoal_array tabulate(shoal_instance *self, const lattice *one, const shoal_grid *grid)
{
    const size_t count = (size_t)bracket_index(grid, BRACKET_TABLES, -SHOAL_GHOSTS);
    bracket *all = shoal_instance_allocate(self, count, sizeof *all);
    for (cell_place place = 0; place < BRACKET_TABLES; place++) {
        const int64_t cells = (place < ROW_CENTRE ? grid->x : grid->y).cells;
        for (int64_t cell = -SHOAL_GHOSTS; cell <= cells + SHOAL_GHOSTS; cell++) {
            bracket *own = &all[bracket_index(grid, place, cell)];
            *own = bracket_of(one, grid, place, cell);
            own->is_calm &= !one->extends;
        }
    }
    return (shoal_array){all, count * sizeof *all, 0};
}

static int64_t points_in(const lattice *one)
{
    return one->points.x.cells * one->points.y.cells;
}

bool lattice_prepare(shoal_instance *self, lattice *made)
{
    const size_t size = 2 * (size_t)points_in(made) * sizeof(float);
    made->values.host = calloc(size, 1);
    made->values.size = made->values.host ? size : 0;
    made->times[1] = 1;
    made->brackets = shoal_instance_allocate(self, (size_t)shoal_grid_count(self), sizeof *made->brackets);
    for (int g = 0; g < shoal_grid_count(self); g++) {
        made->brackets[g] = tabulate(self, made, shoal_grid_at(self, g));
    }
    return made->values.host;
}

void lattice_close(lattice *one)
{
    free(one->values.host);
    *one = (lattice){0};
}

float *lattice_plane(lattice *one, int which)
{
    one->is_sent[one->earlier ^ which] = false;
    return (float *)one->values.host + (one->earlier ^ which) * points_in(one);
}

gridded lattice_at(const lattice *one, const shoal_grid *grid, double time)
{
    const int32_t count = (int32_t)points_in(one);
    if (!one->values.size) {
        return (gridded){0};
    }
    return (gridded){one->values,
                     one->brackets[grid->index],
                     (int32_t)one->points.x.cells,
                     {one->earlier * count, !one->earlier * count},
                     (float)fmin(fmax((time - one->times[0]) / (one->times[1] - one->times[0]), 0), 1)};
}

shoal_status lattice_send(shoal_instance *self, lattice *one, const shoal_grid *grid)
{
    const size_t plane = one->values.size / 2;
    if (!plane) {
        return SHOAL_OK;
    }
    if (!one->brackets[grid->index].place) {
        SHOAL_TRY(shoal_device_send(self, &one->brackets[grid->index]));
    }
    if (!one->is_sent[0] && !one->is_sent[1]) {
        SHOAL_TRY(shoal_device_send(self, &one->values));
    } else if (!one->is_sent[0] || !one->is_sent[1]) {
        const size_t first = one->is_sent[0] ? plane : 0;
        SHOAL_TRY(shoal_device_send(
            self, &(shoal_array){(char *)one->values.host + first, plane, one->values.place + (int64_t)first}));
    }
    one->is_sent[0] = one->is_sent[1] = true;
    return SHOAL_OK;
}
