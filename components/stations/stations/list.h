/* The list of stations: typed in the run file, or read from JSON as the Jena tsunami lab's codes write it. */
#ifndef STATIONS_LIST_H
#define STATIONS_LIST_H

#include <shoal/component.h>

typedef struct {
    const char *name;
    double x, y;
    const shoal_value *option; /* where messages about it point */
} station_place;

typedef struct {
    station_place *places;
    int count;
    double every; /* NaN if nothing says */
} station_list;

enum { MOST_STATIONS = 10000 };

shoal_status station_list_read(shoal_instance *self, station_list *list);

#endif
