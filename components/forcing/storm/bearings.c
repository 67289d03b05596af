/* Where a block's cells lie from the storm's centre. */
#include "vortex.h"

static half_angle half_of(double degrees)
{
    return (half_angle){sin(degrees * RADIANS / 2), cos(degrees * RADIANS / 2)};
}

static half_angle less(half_angle a, half_angle b)
{
    return (half_angle){a.sine * b.cosine - a.cosine * b.sine, a.cosine * b.cosine + a.sine * b.sine};
}

/* The distance is the chord, which is 0.2% short at 1500 km. */
static void bear_on_sphere(const shoal_grid *grid, grid_angles angles, shoal_window cells, const vortex *now,
                           bearings *found)
{
    const double radius = grid->radius;
    const half_angle longitude = half_of(now->x);
    const half_angle latitude = half_of(fmax(fmin(now->y, 90), -90));
    const double parallel = 1 - 2 * latitude.sine * latitude.sine;
    const half_angle *columns = angles.columns + cells.i;
#pragma omp simd
    for (int i = 0; i < (int)cells.nx; i++) {
        const double sine = columns[i].sine * longitude.cosine - columns[i].cosine * longitude.sine;
        const double cosine = columns[i].cosine * longitude.cosine + columns[i].sine * longitude.sine;
        found->across[i] = (float)(2 * radius * parallel * sine * cosine);
        found->bend[i] = (float)(2 * radius * parallel * sine * sine);
    }
    for (int j = 0; j < cells.ny; j++) {
        const half_angle own = angles.rows[cells.j + j];
        const half_angle north = less(own, latitude);
        found->rows[j].square = (float)(4 * radius * radius * north.sine * north.sine);
        found->rows[j].stretch = (float)(2 * radius * (1 - 2 * own.sine * own.sine));
        found->rows[j].up = (float)(2 * radius * north.sine * north.cosine);
        found->rows[j].lean = (float)(2 * own.sine * own.cosine);
    }
    found->curvature = (float)(1 / (8 * radius * radius));
}

static void bear_on_plane(const shoal_grid *grid, shoal_window cells, const vortex *now, bearings *found)
{
    for (int i = 0; i < cells.nx; i++) {
        found->across[i] = (float)(shoal_axis_centre(grid->x, cells.i + i) - now->x);
        found->bend[i] = found->across[i] * found->across[i];
    }
    for (int j = 0; j < cells.ny; j++) {
        found->rows[j].up = (float)(shoal_axis_centre(grid->y, cells.j + j) - now->y);
        found->rows[j].square = found->rows[j].up * found->rows[j].up;
        found->rows[j].stretch = 1;
    }
}

static half_angle *angles_of(shoal_instance *self, shoal_axis axis)
{
    half_angle *all = shoal_instance_allocate(self, (size_t)axis.cells, sizeof *all);
    for (int64_t k = 0; k < axis.cells; k++) {
        all[k] = half_of(shoal_axis_centre(axis, k));
    }
    return all;
}

grid_angles bearings_prepare(shoal_instance *self, const shoal_grid *grid)
{
    return grid->spherical ? (grid_angles){angles_of(self, grid->x), angles_of(self, grid->y)} : (grid_angles){0};
}

void bearings_find(const shoal_grid *grid, grid_angles angles, shoal_window cells, const vortex *now, bearings *found)
{
    *found = (bearings){.nx = (int)cells.nx, .ny = (int)cells.ny};
    if (grid->spherical) {
        bear_on_sphere(grid, angles, cells, now, found);
    } else {
        bear_on_plane(grid, cells, now, found);
    }
}
