/* The weather's variables: their names, and their values in m/s or in Pa above the ambient pressure. */
#ifndef WEATHER_VARIABLES_H
#define WEATHER_VARIABLES_H

#include "forcing/lib/series.h"

typedef enum { WIND_U, WIND_V, PRESSURE, QUANTITIES } quantity_kind;

static inline quantity_kind kind_of(const series *all)
{
    return (quantity_kind)all->subject.index;
}

series_subject variable_describe(const shoal_instance *self, quantity_kind kind);

/* In order of time. Close it even if this fails. */
shoal_status variable_open(shoal_instance *self, const file_list *files, quantity_kind kind, double ambient_pressure,
                           series *all);

#endif
