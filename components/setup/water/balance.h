/* The volume balance in run.json: what was there, what came in, and what is there now. */
#ifndef WATER_BALANCE_H
#define WATER_BALANCE_H

#include "gauges.h"

#include <shoal/water.h>

typedef struct {
    /* The flux registers, by cell along each side. One tile adds to each entry, so no order of tiles can change the
     * sum. A nest's are emptied when it is refluxed. */
    shoal_rim_flows sides[SHOAL_SIDES];
    /* By row: depths, in whole units so that they add up alike in any order. */
    int64_t *poured, *interpolated;
    double *rows; /* room for a number a row */
    struct shoal_meters *meters;
} ledger;

/* Tallies of the flux mismatch at the interfaces of nests: m3 that refluxing has yet to take back. */
typedef struct mismatch_list {
    const double *tally;
    int64_t count;
    const struct mismatch_list *next;
} mismatch_list;

/* Each place counts on the finest grid that has it. */
typedef struct {
    double initial;
    ledger *grids;
    const mismatch_list *mismatches;
    gauge *gauges;
    bool begun; /* set-up is over */
} balance;

void balance_create(shoal_instance *self, balance *volume);
shoal_status balance_start(shoal_instance *self, balance *volume);
void balance_save(shoal_instance *self, const balance *volume, shoal_record *record);
shoal_status balance_restore(shoal_instance *self, balance *volume, shoal_record *record);
shoal_status balance_report(shoal_instance *self, const balance *volume, bool *ever_wet);
void balance_add_mismatch(shoal_instance *self, balance *volume, const double *tally, int64_t count);

/* In m3: what is there, what has come in, and the flux mismatch. The last two need the tallies pooled, and the
 * gauges read. */
shoal_status balance_measure(shoal_instance *self, const balance *volume, double *total);
double balance_inflow(const shoal_instance *self, const balance *volume);
double balance_mismatch(const shoal_instance *self, const balance *volume);

/* In m3: how finely the interpolated volume is counted, or 0 if there is none. */
double balance_resolution(const shoal_instance *self, const balance *volume);

#endif
