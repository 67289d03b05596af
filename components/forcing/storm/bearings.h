/* Where a block's cells lie from the storm's centre. */
#ifndef STORM_BEARINGS_H
#define STORM_BEARINGS_H

#include "eye.h"

#include <shoal/air.h>
#include <shoal/vector.h>

/* The cells' squared distance is square + stretch * bend, and their direction away from it is along
 * (across, up - lean * bend). On a sphere the distance is the chord, which is 0.2% short at 1500 km. */
typedef struct {
    float across[SHOAL_AIR_WIDTH], bend[SHOAL_AIR_WIDTH];
    float curvature; /* 1 / (8 radius^2), or 0 on a plane */
    int nx;
} column_bearings;

typedef struct {
    float square, stretch, up, lean;
} row_bearing;

/* From the centre to a cell on a plane. */
SHOAL_INLINE float offset_of(const eye_axis *along, int64_t cell)
{
    return (float)(cell - along->nearest) * along->spacing + along->offset;
}

/* The half angles from the nearest cell to those from `first` on. */
SHOAL_INLINE SHOAL_GLOBAL const angle *turns_from(const shoal_tile *on, const eye_axis *along, int64_t first)
{
    const int64_t none = (int64_t)(along->turns.size / sizeof(angle) / 2);
    return (SHOAL_GLOBAL const angle *)shoal_array_at(on, along->turns) + none + first - along->nearest;
}

SHOAL_INLINE float sine_of_sum(angle a, angle b)
{
    return a.sine * b.cosine + a.cosine * b.sine;
}

SHOAL_INLINE float cosine_of_sum(angle a, angle b)
{
    return a.cosine * b.cosine - a.sine * b.sine;
}

SHOAL_INLINE void bear_on_sphere(const shoal_tile *on, int64_t first, const eye *centre, column_bearings *found)
{
    SHOAL_GLOBAL const angle *turns = turns_from(on, &centre->x, first);
    const angle turn = centre->x.turn;
    const float parallel = centre->parallel;
#pragma omp simd
    for (int i = 0; i < found->nx; i++) {
        const float sine = sine_of_sum(turns[i], turn);
        found->across[i] = parallel * sine * cosine_of_sum(turns[i], turn);
        found->bend[i] = parallel * sine * sine;
    }
    found->curvature = 0.5F / (centre->diameter * centre->diameter);
}

/* `on` is any tile of the grid. */
SHOAL_INLINE void bear_columns(const shoal_tile *on, shoal_window cells, const eye *centre, column_bearings *found)
{
    found->nx = (int)cells.nx;
    for (int i = found->nx; i % VLANES; i++) {
        found->across[i] = found->bend[i] = 0;
    }
    if (on->grid->spherical) {
        bear_on_sphere(on, cells.i, centre, found);
        return;
    }
    for (int i = 0; i < found->nx; i++) {
        found->across[i] = offset_of(&centre->x, cells.i + i);
        found->bend[i] = found->across[i] * found->across[i];
    }
    found->curvature = 0;
}

SHOAL_INLINE row_bearing bear_row(const shoal_tile *on, int64_t j, const eye *centre)
{
    if (!on->grid->spherical) {
        const float up = offset_of(&centre->y, j);
        return (row_bearing){up * up, 1, up, 0};
    }
    const angle own = ((SHOAL_GLOBAL const angle *)shoal_array_at(on, centre->latitudes))[j];
    const angle turn = *turns_from(on, &centre->y, j);
    const float chord = centre->diameter * sine_of_sum(turn, centre->y.turn);
    return (row_bearing){chord * chord, centre->diameter * own.cosine, chord * cosine_of_sum(turn, centre->y.turn),
                         own.sine};
}

/* At least 1 m2. */
SHOAL_INLINE vreal squared_distance(const column_bearings *columns, int i, row_bearing row)
{
    return vmax(row.square + row.stretch * vload(columns->bend + i), vsplat(1));
}

#endif
