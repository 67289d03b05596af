#ifndef GREENS_FUNCTIONS_WRITE_H
#define GREENS_FUNCTIONS_WRITE_H

#include "command/lib/dataset.h"
#include "functions.h"

#define STATION_COORDINATES "station_name station_x station_y"

/* The dimension `station`, with the stations' names and places. */
void functions_add_stations(dataset *file, const greens_functions *all);

#endif
