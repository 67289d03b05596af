/* The volume balance in run.json: what was there, what came in, and what is there now. */
#ifndef WATER_BALANCE_H
#define WATER_BALANCE_H

#include <shoal/component.h>

typedef struct {
    double initial;
    /* By cell along each side. One tile adds to each, so no order of tiles can change the sum. */
    double *inflow[SHOAL_SIDES];
} balance;

shoal_status balance_start(shoal_instance *self, balance *volume);
void balance_save(shoal_instance *self, const balance *volume, shoal_record *record);
shoal_status balance_restore(shoal_instance *self, balance *volume, shoal_record *record);
shoal_status balance_report(shoal_instance *self, const balance *volume);

#endif
