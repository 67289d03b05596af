/* The displacement of a half space's surface by uniform slip on a buried rectangle (Okada 1985). */
#ifndef OKADA_DISLOCATION_H
#define OKADA_DISLOCATION_H

typedef struct {
    double length, width;
    double depth; /* of the bottom edge */
    double sin_dip, cos_dip;
    double strike_slip, dip_slip;
    double poisson;
} dislocation;

/* In the paper's frame: the bottom edge runs below the x axis from 0 to `length`, along the strike, and the
 * fault rises towards positive y. */
double dislocation_uplift(const dislocation *fault, double x, double y);

/* The displacement along x and y of that frame. */
void dislocation_shift(const dislocation *fault, double x, double y, double shift[2]);

#endif
