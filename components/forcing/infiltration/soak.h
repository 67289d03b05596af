#ifndef INFILTRATION_SOAK_H
#define INFILTRATION_SOAK_H

#include <shoal/kernel.h>
#include <shoal/runoff.h>

enum { CONSTANT, CURVE_NUMBER, GREEN_AMPT };                     /* the methods */
enum { CONDUCTIVITY, SUCTION, DEFICIT, CURVE, SOIL_PROPERTIES }; /* a constant rate is the conductivity */

typedef struct {
    shoal_water water;
    shoal_remainder low;       /* of eta */
    const shoal_field *detail; /* of the bed */
    shoal_rain rain;
    const shoal_field *soil[SOIL_PROPERTIES], *permanent, *infiltrated;
    const shoal_field *under_flood; /* NULL unless it is needed */
    int method;
    float abstraction;
} soil_law;

SHOAL_DECLARE_CELL_KERNEL(soak, soil_law);

#endif
