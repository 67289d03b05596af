/* A storm's centre on one grid, as kernels take it. */
#ifndef STORM_EYE_H
#define STORM_EYE_H

#include <shoal/kernel.h>

typedef struct {
    float sine, cosine;
} angle;

/* A float would not tell fine cells apart far from the origin. So places count from the cell nearest to the centre. */
typedef struct {
    shoal_array turns; /* on a sphere: half the angle of each whole number of cells, from 1 - cells to cells - 1 */
    int64_t nearest;
    float spacing, offset; /* of that cell from the centre, in the grid's units */
    angle turn;            /* on a sphere: half that offset */
} eye_axis;

typedef struct {
    eye_axis x, y;
    shoal_array latitudes;    /* on a sphere: the angle of each row */
    float diameter, parallel; /* of the sphere, and of the circle of latitude through the centre */
} eye;

#ifndef SHOAL_DEVICE

eye eye_prepare(shoal_instance *self, const shoal_grid *grid);
void eye_move(eye *centre, const shoal_grid *grid, double x, double y);

/* [launch] Gives the device its tables, unless it has them. */
shoal_status eye_send(shoal_instance *self, eye *centre);

#endif

#endif
