/* Steady discharges through an opening, from Bernoulli's equation:
 *
 *     Q = A(d) sqrt(2 g (H - d) / K)
 *
 * H is the head over the sill, K the loss coefficient, and A(d) the area up to the depth d. That is the tailwater's
 * depth, or at least the critical 2 H / 3, which gives the broad-crested weir's 1.705 W H^1.5 for K = 1. In a barrel
 * that runs full, A is its whole area. The pressure at its free outlet then falls from the soffit's to that at half its
 * height, as for an orifice. */
#include "links.h"

#include <math.h>

enum { APPROACH_ITERATIONS = 6 };

static double wet_area(const link_state *one, double depth)
{
    if (isnan(one->diameter)) {
        return one->width * fmin(depth, one->height);
    }
    const double angle = 2 * acos(1 - 2 * fmin(depth / one->diameter, 1));
    return one->diameter * one->diameter / 8 * (angle - sin(angle));
}

double barrel_discharge(const link_state *one, double sill, head_pair water)
{
    const double head = water.upstream - sill;
    const double tail = water.downstream - sill;
    const double rise = isnan(one->diameter) ? one->height : one->diameter;
    if (head <= 0 || head <= tail) {
        return 0;
    }
    const double outlet = head > 1.5 * rise ? fmax(2.5 * rise - head, rise / 2) : 2 * head / 3;
    return one->barrels * wet_area(one, fmax(2 * head / 3, tail)) *
           sqrt(2 * water.gravity * (head - fmax(outlet, tail)) / one->loss);
}

static double weir_discharge(double head, double tail, double gravity)
{
    const double depth = fmax(2 * head / 3, tail);
    return head > 0 ? depth * sqrt(2 * gravity * (head - depth)) : 0;
}

/* The head includes that of the velocity of approach, up to the critical one. */
double breach_discharge(const link_state *one, double sill, double crest, double covered, head_pair water)
{
    if (water.upstream <= sill || water.upstream <= water.downstream || sill >= crest) {
        return 0;
    }
    const double gravity = water.gravity / one->loss;
    double energy = water.upstream;
    for (int k = 0; k < APPROACH_ITERATIONS; k++) {
        const double speed = covered * weir_discharge(energy - sill, water.downstream - sill, gravity) / water.depth;
        energy = water.upstream + fmin(speed * speed / (2 * water.gravity), (water.upstream - sill) / 2);
    }
    return fmax(weir_discharge(energy - sill, water.downstream - sill, gravity) -
                    weir_discharge(energy - crest, water.downstream - crest, gravity),
                0);
}
