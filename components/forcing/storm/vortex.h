/* The vortex of Holland (1980). With x = (R / r)^B at the distance r from the centre,
 *
 *     p = ambient - deficit (1 - exp(-x)),     V = sqrt(W^2 x exp(1 - x) + (r f / 2)^2) - r |f| / 2.
 *
 * W is the track's wind, less its forward speed, taken aloft; and B = density e W^2 / deficit, within 1 to 2.5. V is
 * reduced to 10 m, turned inward, and gains the forward motion times V / W. */
#ifndef STORM_VORTEX_H
#define STORM_VORTEX_H

#include "track.h"

#include <shoal/air.h>
#include <shoal/kernel.h>

/* At one time, in SI units. All members are doubles, and each is interpolated linearly. */
typedef struct {
    double time;
    double x, y;        /* in the grid's units */
    double east, north; /* the forward motion, along x and y */
    double coriolis;
    double wind, shape, deficit; /* W, B */
    double log_radius;           /* of R, to the base 2 */
    double log_radii[QUADRANTS]; /* those that the wind has */
} vortex;

typedef struct {
    double boundary_layer, ten_minute, reach;
    double inflow_sine, inflow_cosine;
} vortex_rules;

/* ---- vortex.c ---- */

/* One for each fix. `estimated` counts those whose radius had to be. */
shoal_status vortices_make(shoal_instance *self, const track *path, const vortex_rules *rules, const shoal_air *air,
                           vortex **all, int *estimated);

/* After the last, it drifts on as it was. */
vortex vortex_at(const vortex *all, int count, double time);

/* ---- account.c ---- */

/* Warns of what looks wrong in a track that has not been filled in yet. */
void track_check(shoal_instance *self, const track *path);

/* Says what was read and filled in, and warns of a storm that does not act as it should. */
void track_tell(shoal_instance *self, const track *path, const vortex *all, const char *filled, int estimated);
void track_warn_of_end(shoal_instance *self, double last);

/* ---- bearings.c ---- */

/* Of half of each column's longitude, and of half of each row's latitude. */
typedef struct {
    double sine, cosine;
} half_angle;

typedef struct {
    half_angle *columns, *rows;
} grid_angles;

/* Where a block's cells lie from the centre. Their squared distance is row.square + row.stretch * bend, and their
 * direction away from it is along (across, row.up - row.lean * bend). */
typedef struct {
    float across[SHOAL_AIR_WIDTH], bend[SHOAL_AIR_WIDTH];
    struct {
        float square, stretch, up, lean;
    } rows[SHOAL_AIR_HEIGHT];
    float curvature; /* 1 / (8 radius^2), or 0 on a plane */
    int nx, ny;
} bearings;

grid_angles bearings_prepare(shoal_instance *self, const shoal_grid *grid);
void bearings_find(const shoal_grid *grid, grid_angles angles, shoal_window cells, const vortex *now, bearings *found);

/* ---- wind.c ---- */

/* `strength` scales the stress and the deficit. */
typedef void wind_kernel(const vortex *now, const vortex_rules *rules, double strength, const bearings *cells,
                         shoal_air_block *block);
SHOAL_DECLARE_KERNEL(wind_kernel, blow);

#endif
