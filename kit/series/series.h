/* A time series, and the settings by which one is read. */
#ifndef KIT_SERIES_H
#define KIT_SERIES_H

#include <shoal/kit/series.h>

/* A request with its options looked up. */
typedef struct {
    const shoal_value *option; /* the path option that led to the file */
    const char *path;
    const shoal_value *column, *unit, *time_unit, *zone, *missing, *detide; /* or NULL */
    double shift, offset;
    shoal_series_kind kind;
    const shoal_series_quantity *quantity;
    const double *longitude; /* or NULL */
    int place, places;
    bool is_bearing; /* the column is a current's direction, to which `unit` does not apply */
} series_settings;

struct shoal_series {
    shoal_reading *readings; /* from malloc */
    double *integrals;       /* from malloc: up to each reading */
    int64_t count;
    int column; /* of the file that it was read from */

    /* For shoal_series_report. The path is NULL unless the series was read from a file. */
    const shoal_value *option;
    const char *path;
    const shoal_series_quantity *quantity;
    const char *description; /* of how the file was understood */
};

static inline bool series_is_level(shoal_series_kind kind)
{
    return kind == SHOAL_SERIES_LEVEL || kind == SHOAL_SERIES_TIDE;
}

static inline bool series_is_current(shoal_series_kind kind)
{
    return kind == SHOAL_SERIES_SPEED || kind == SHOAL_SERIES_EASTWARD || kind == SHOAL_SERIES_NORTHWARD;
}

/* ---- read.c ---- */

/* The readings and the description of one column. The caller frees the series, even if this fails. */
shoal_status series_read_column(shoal_instance *self, const series_settings *settings, shoal_series **series);

shoal_status series_remove_tide(shoal_instance *self, const series_settings *settings, shoal_series *series);

/* ---- currents.c ---- */

/* As series_read_column, from one column or two. */
shoal_status series_read_current(shoal_instance *self, const shoal_value *options, const series_settings *settings,
                                 shoal_series **series);

/* ---- settings.c ---- */

/* Of any kind but SHOAL_SERIES_OTHER. */
const shoal_series_quantity *series_quantity_of(shoal_series_kind kind);

shoal_status series_settings_of(shoal_instance *self, const shoal_series_request *request, series_settings *settings);

/* ---- series.c ---- */

/* Computes the integrals, once the readings are final. */
shoal_status series_integrate(shoal_instance *self, shoal_series *series);

#endif
