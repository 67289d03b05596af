/* A rate in time, steady or from a record, and its integral. */
#ifndef INFLOW_SUPPLY_H
#define INFLOW_SUPPLY_H

#include "lib/record.h"

typedef struct {
    double from, until;
    double steady; /* NaN with a record */
    level_record record;
    double *totals; /* up to each of its readings */
    double peak;
} supply;

/* `key` names the steady rate among the options. */
shoal_status supply_create(shoal_instance *self, const shoal_value *options, const char *key, supply *one);

/* After the record has been read or restored. */
void supply_prepare(shoal_instance *self, supply *one);

/* Since time 0. */
double supply_total(const supply *one, double time);

#endif
