#ifndef COLUMN_ADVECTION_LIFT_H
#define COLUMN_ADVECTION_LIFT_H

#include <shoal/kernel.h>

/* Of the updraught's shape over a step. */
typedef struct {
    float seconds;    /* its integral */
    float half_shear; /* half of that's change from level to level */
} level_lift;

typedef struct {
    const shoal_field *field, *term, *updraught;
    shoal_array shape; /* of level_lift, which multiplies the reach; empty if all heights are alike */
    int levels;
    bool is_held;
    float reach; /* the levels that air crosses in this step, for each m/s of `updraught` */
} lifting;

SHOAL_DECLARE_CELL_KERNEL(lift, lifting);

#endif
