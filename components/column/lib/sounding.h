/* The air of each level, from the options `sounding`, `top` and `surface_pressure`. */
#ifndef COLUMN_SOUNDING_H
#define COLUMN_SOUNDING_H

#include <shoal/component.h>

#define FREEZING_POINT 273.15   /* K */
#define AIR_CONDUCTIVITY 0.0243 /* W/m/K */

typedef struct {
    double height, temperature, pressure, density;
    double vapour;            /* at the start */
    const shoal_value *entry; /* of the sounding, to blame if this is the lowest level that is wrong */
} sounded_level;

typedef enum { OVER_WATER, OVER_ICE } water_surface;

/* Fills the array, by level. */
shoal_status sounding_read(shoal_instance *self, shoal_axis heights, sounded_level *levels);

/* In kg/kg. */
double sounding_saturation(const sounded_level *air, water_surface surface);

/* What a particle loses to dry air, in kg/s for each metre of its ventilated diameter. */
double sounding_evaporation(const sounded_level *air, water_surface surface);

#endif
