/* Sources that keep their own part of the volume balance, as a field of depths. */
#ifndef WATER_GAUGES_H
#define WATER_GAUGES_H

#include <shoal/component.h>

typedef struct gauge {
    const shoal_field *depth;
    int sign;
    const char *key;
    double initial, total; /* m3: at the start, and since then as last read */
    struct gauge *next;
} gauge;

void gauges_add(shoal_instance *self, gauge **first, gauge added);

/* All ranks call these together. The last also puts the totals in run.json. */
shoal_status gauges_start(shoal_instance *self, gauge *first);
shoal_status gauges_read(shoal_instance *self, gauge *first);
shoal_status gauges_report(shoal_instance *self, gauge *first);

/* The m3 that they have added in all, as last read. */
double gauges_inflow(const gauge *first);

void gauges_save(const gauge *first, shoal_record *record);
shoal_status gauges_restore(gauge *first, shoal_record *record);

#endif
