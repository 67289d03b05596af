/* The particles of each species, and what the air of a level makes of the cold rates. */
#ifndef COLD_SCHEME_H
#define COLD_SCHEME_H

#include "column/lib/scheme.h"

#define CRYSTAL_MASS 1e-12F /* kg, of a new one */

/* Diameters are distributed as D^shape exp(-D / scale). */
typedef struct {
    float shape;
    float mass_factor, mass_power;   /* a particle weighs a D^d */
    float speed_factor, speed_power; /* and falls at c D^b, in air of no thinness */
    float least, most;               /* of the mean diameter */
    float riming;                    /* the share of the droplets in its way that it collects */
} particle_kind;

/* After CASIM (Field et al. 2023). Rain has its own law of fall. */
SHOAL_INLINE particle_kind kind_of(int species)
{
    switch (species) {
    case ICE_MASS:
        return (particle_kind){2.5F, 104.7F, 3, 6e6F, 2, 1e-6F, 2e-4F, 0};
    case SNOW_MASS:
        return (particle_kind){2, 0.026F, 2, 12, 0.5F, 1e-5F, 5e-3F, 0.5F};
    case GRAUPEL_MASS:
        return (particle_kind){2.5F, 261.8F, 3, 253, 0.734F, 1e-5F, 5e-3F, 1};
    default:
        return (particle_kind){RAIN_SHAPE, DROP_MASS, 3, 0, 0, 1e-5F, 3e-3F, 0};
    }
}

enum { ICE, SNOW, GRAUPEL, FROZEN_SPECIES };

SHOAL_INLINE int species_of(int frozen)
{
    return ICE_MASS + 2 * frozen;
}

/* Means over a frozen species, as factors of powers of its scale s. */
typedef struct {
    float speeds[2];   /* of s^b: the fall speed, by number and by mass */
    float ventilation; /* of s^((b + 3) / 2): what the fall adds to <D f> */
    float riming;      /* of s^(b + 2): the kg of air whose cloud one particle collects in a second */
} frozen_rates;

/* A rate is 0 where its process does not act. */
typedef struct {
    float celsius;
    float saturation;  /* over ice, in kg/kg */
    float sublimation; /* as level_air's evaporation */
    float nuclei;      /* in a kg of air */
    float freezing;    /* the chance that a drop freezes in a second, for each kg of it */
    float splinters;   /* from a kg of rime */
    float stickiness;  /* the share of its collisions in which snow holds on */
    float melting;     /* of one particle, in kg/s for each metre of its ventilated diameter */
    frozen_rates rates[FROZEN_SPECIES];
} cold_air;

#define CLOUD_NUCLEATES (-8) /* below so many degrees Celsius */
#define ALL_FREEZES (-38)

#endif
