#include "eye.h"

#include <math.h>

static angle angle_of(double degrees)
{
    return (angle){(float)sin(degrees * (M_PI / 180)), (float)cos(degrees * (M_PI / 180))};
}

/* Of so many angles, a `pace` apart, that are `middle` at the index `zero`. */
static shoal_array tabulate(shoal_instance *self, int64_t count, int64_t zero, double middle, double pace)
{
    angle *all = shoal_instance_allocate(self, (size_t)count, sizeof *all);
    for (int64_t k = 0; k < count; k++) {
        all[k] = angle_of(middle + (double)(k - zero) * pace);
    }
    return (shoal_array){all, (size_t)count * sizeof *all, 0};
}

static eye_axis prepare_axis(shoal_instance *self, shoal_axis axis, bool spherical)
{
    eye_axis made = {.spacing = (float)axis.spacing};
    if (spherical) {
        made.turns = tabulate(self, 2 * axis.cells - 1, axis.cells - 1, 0, axis.spacing / 2);
    }
    return made;
}

eye eye_prepare(shoal_instance *self, const shoal_grid *grid)
{
    eye made = {prepare_axis(self, grid->x, grid->spherical), prepare_axis(self, grid->y, grid->spherical),
                .diameter = (float)(2 * grid->radius)};
    if (grid->spherical) {
        made.latitudes = tabulate(self, grid->y.cells, 0, shoal_axis_centre(grid->y, 0), grid->y.spacing);
    }
    return made;
}

static void move_along(eye_axis *along, shoal_axis axis, double place)
{
    along->nearest = (int64_t)fmin(fmax((place - axis.origin) / axis.spacing, 0), (double)axis.cells - 1);
    const double offset = shoal_axis_centre(axis, along->nearest) - place;
    along->offset = (float)offset;
    along->turn = angle_of(offset / 2);
}

void eye_move(eye *centre, const shoal_grid *grid, double x, double y)
{
    if (grid->spherical) {
        x -= 360 * round((x - (grid->x.origin + shoal_axis_end(grid->x)) / 2) / 360);
        y = fmax(fmin(y, 90), -90);
        centre->parallel = centre->diameter * angle_of(y).cosine;
    }
    move_along(&centre->x, grid->x, x);
    move_along(&centre->y, grid->y, y);
}

shoal_status eye_send(shoal_instance *self, eye *centre)
{
    shoal_array *tables[] = {&centre->x.turns, &centre->y.turns, &centre->latitudes, NULL};
    for (shoal_array **table = tables; *table; table++) {
        if (!(*table)->place) {
            SHOAL_TRY(shoal_device_send(self, *table));
        }
    }
    return SHOAL_OK;
}
