/* What the kernels of a scheme of microphysics are given. */
#ifndef COLUMN_SCHEME_H
#define COLUMN_SCHEME_H

#include <shoal/kernel.h>

/* The fields. A species goes by the index of its mass, and its number follows that. */
enum {
    VAPOUR,
    CLOUD_MASS,
    CLOUD_NUMBER,
    RAIN_MASS,
    RAIN_NUMBER,
    ICE_MASS,
    ICE_NUMBER,
    SNOW_MASS,
    SNOW_NUMBER,
    GRAUPEL_MASS,
    GRAUPEL_NUMBER,
    COLD_FIELDS,
    WARM_FIELDS = ICE_MASS
};

/* What the fixed air of one level makes of the warm rates. */
typedef struct {
    float density;
    float mass;        /* kg/m2 */
    float saturation;  /* kg/kg */
    float droplets;    /* in a kg of cloudy air */
    float thinness;    /* by which drops fall faster */
    float evaporation; /* of one drop, in kg/s for each metre of its diameter and all of the saturation that lacks */
} level_air;

/* Drops of the diameter D fall at the sum of two terms a D^b exp(-f D). Weighted by D^k over a gamma distribution of
 * slope s, a term's mean is exp2(log_factor + power log2(s) - (power + b) log2(s + f)). */
typedef struct {
    float log_factor, power;
} fall_mean;

enum { BY_NUMBER, BY_MASS };

typedef struct {
    const shoal_field *fields[COLD_FIELDS], *terms[COLD_FIELDS];
    const shoal_field *rainfall;
    shoal_array air, cold_air; /* by level; the second is empty in a warm scheme */
    int levels;
    float spacing;
    float dt;                 /* since the step's is a double, which many devices are slow at */
    float log_autoconversion; /* of all but the cloud's power */
    fall_mean falls[2][2];    /* by number and by mass, and then by term */
} column_scheme;

#define RAIN_SHAPE 2.5F
#define DROP_MASS 523.59878F           /* over D^3: 1000 pi / 6 */
#define FALL_FACTORS 4854.1F, 446.009F /* the second term is taken off */
#define FALL_POWERS 1, 0.782127F
#define FALL_DECAYS 195, 4085.35F
#define AIR_DIFFUSIVITY 2.26e-5F
#define AIR_VISCOSITY 1.44e-5F

/* A particle's ventilation is STILL_VENTILATION + WIND_VENTILATION sqrt(V D / AIR_VISCOSITY). */
#define STILL_VENTILATION 0.78F
#define WIND_VENTILATION (0.31F * 0.86050F) /* with the cube root of AIR_VISCOSITY / AIR_DIFFUSIVITY */

SHOAL_DECLARE_CELL_KERNEL(change_columns, column_scheme);

/* Terms that are each sound can add up to less than nothing. This makes that good from the level's other water. */
SHOAL_DECLARE_CELL_KERNEL(fill_holes, column_scheme);

#endif
