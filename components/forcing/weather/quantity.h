/* One of the weather's variables, held at two times on the file's own points around the grid. */
#ifndef WEATHER_QUANTITY_H
#define WEATHER_QUANTITY_H

#include "lattice.h"
#include "variables.h"

typedef struct {
    series source;
    bool acts; /* a file has it, and it touches the grid */
    lattice values;
    int64_t frame; /* that of the first time, or -1 */
} quantity;

/* Once its series is open. */
shoal_status quantity_prepare(quantity *one);
void quantity_close(quantity *one);

/* Holds the two times around this one. */
shoal_status quantity_advance(quantity *one, double time);

#endif
