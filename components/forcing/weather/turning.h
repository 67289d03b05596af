/* The angles from the axes that the file has its wind along to the grid's. */
#ifndef WEATHER_TURNING_H
#define WEATHER_TURNING_H

#include "quantity.h"

typedef struct {
    shoal_vector_axes along; /* unstated if it makes no difference */
    lattice sines, cosines;  /* empty if the axes are the same */
} turning;

/* Close it even if this fails. */
shoal_status turning_find(const series *wind, turning *turn);
void turning_close(turning *turn);

#endif
