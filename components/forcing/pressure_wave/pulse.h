/* The pulse on one grid at one time, as its kernels take it. */
#ifndef PRESSURE_WAVE_PULSE_H
#define PRESSURE_WAVE_PULSE_H

#include <shoal/air.h>
#include <shoal/kernel.h>

/* Where a cell lies from the source is tabled by column and by row. On a sphere, with the cell's angle a from the
 * source, and the direction (east, north) away from that,
 *
 *     sin^2(a/2) = NEAR + STRETCH BEND,      east  sin a = ACROSS,
 *     cos^2(a/2) = FAR  + STRETCH ARCH,      north sin a = UP - LEAN BEND.
 *
 * On a plane the first is the squared distance, and the distance stands for sin a. */
enum { BEND, ARCH, ACROSS, COLUMN_TERMS };
enum { NEAR, FAR, STRETCH, UP, LEAN, ROW_TERMS };

/* The tables have both: the cells' centres, and their east or north edges. */
enum { CENTRES, EDGES, PLACES };

typedef struct {
    shoal_stress_law stress;
    const shoal_field *detail; /* of the bed */
    shoal_array columns;       /* floats, by place, term and column, with `pitch` for each term */
    shoal_array rows;          /* floats, by row, place and term */
    int64_t pitch;
    float radius;     /* of the sphere; 0 on a plane */
    float spreads;    /* 1, or 0 in 1D */
    float core;       /* its square, m2 */
    float per_length; /* of the crest, 1/m */
    float crest;      /* the pressure is this over (ring^2 + core^2)^(1/4) */
    float trough;
    /* How far from the source the front is on its way out; and on its way back, negated. */
    float outward, inward;
    int is_staggered; /* the slopes are wanted on the edges */
} pulse;

/* `on` is any tile of the grid. */
typedef void pulse_kernel(const pulse *now, const shoal_tile *on, shoal_window cells, shoal_air_block *block);
SHOAL_DECLARE_KERNEL(pulse_kernel, press);

#endif
