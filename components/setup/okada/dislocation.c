/* Okada (1985), "Surface deformation due to shear and tensile faults in a half-space", equations 25, 26
 * and 28 to 30, whose names the variables keep:
 *
 *     strike slip:  uz = -U1 / (2 pi) [ d~ q / (R (R + eta)) + q sin(dip) / (R + eta) + I4 sin(dip) ] ||
 *     dip slip:     uz = -U2 / (2 pi) [ d~ q / (R (R + xi)) + sin(dip) atan(xi eta / (q R))
 *                                       - I5 sin(dip) cos(dip) ] ||
 *
 * and likewise ux and uy, where f || is f(x, p) - f(x, p - W) - f(x - L, p) + f(x - L, p - W).
 */
#include "dislocation.h"

#include <math.h>

/* Below this cosine of the dip, I4 loses more to cancellation than the vertical formula is off. */
static const double VERTICAL = 1e-6;
static const double STEEP = 1e-4; /* the same for I1 and I3, which divide by it twice */

/* R + a, where R^2 = a^2 + rest, without cancellation. */
static double plus_distance(double a, double R, double rest)
{
    return a >= 0 ? R + a : rest / (R - a);
}

/* atan(rise / run), as a complex number. */
typedef struct {
    double run, rise;
} slope;

static slope slope_of(double rise, double run)
{
    return run == 0 ? (slope){1, 0} : (slope){fabs(run), run < 0 ? -rise : rise};
}

static double angle_between(slope one, slope other)
{
    return atan2(one.rise * other.run - other.rise * one.run, one.run * other.run + one.rise * other.rise);
}

/* A corner's terms of uz. Logarithms and angles take most of the time, so they are left for the corners to share. */
typedef struct {
    double plain;
    double R_d, R_eta; /* whose logarithms make I4 */
    slope angle, I5;
} corner;

/* Terms are dropped on the lines where they are singular, as the paper prescribes. */
static corner corner_at(const dislocation *fault, double xi, double eta, double q)
{
    const double sine = fault->sin_dip;
    const double cosine = fault->cos_dip;
    const double R = sqrt(xi * xi + eta * eta + q * q);
    if (R == 0) {
        return (corner){0, 1, 1, {1, 0}, {1, 0}};
    }
    const double X = sqrt(xi * xi + q * q);
    const double d = eta * sine - q * cosine;
    const double R_eta = plus_distance(eta, R, X * X);
    const double R_xi = plus_distance(xi, R, eta * eta + q * q);
    const double vertical_I4 = cosine > VERTICAL ? 0 : -(1 - 2 * fault->poisson) * q / (R + d);
    const double strike = (R_eta > 0 ? (d + sine * R) * q / (R * R_eta) : 0) + vertical_I4 * sine;
    const double dip = R_xi > 0 ? d * q / (R * R_xi) : 0;
    return (corner){fault->strike_slip * strike + fault->dip_slip * dip, R + d, R_eta > 0 ? R_eta : 1 / (R - eta),
                    slope_of(xi * eta, q * R),
                    slope_of(eta * (X + q * cosine) + X * (R + X) * sine, xi * (R + X) * cosine)};
}

double dislocation_uplift(const dislocation *fault, double x, double y)
{
    const double sine = fault->sin_dip;
    const double elastic = 1 - 2 * fault->poisson; /* mu / (lambda + mu) */
    const double p = y * fault->cos_dip + fault->depth * sine;
    const double q = y * sine - fault->depth * fault->cos_dip;
    const corner a = corner_at(fault, x, p, q);
    const corner b = corner_at(fault, x, p - fault->width, q);
    const corner c = corner_at(fault, x - fault->length, p, q);
    const corner d = corner_at(fault, x - fault->length, p - fault->width, q);
    double sum = a.plain - b.plain - c.plain + d.plain +
                 fault->dip_slip * sine * (angle_between(a.angle, b.angle) - angle_between(c.angle, d.angle));
    if (fault->cos_dip > VERTICAL) {
        const double logarithms =
            log(a.R_d * d.R_d / (b.R_d * c.R_d)) - sine * log(a.R_eta * d.R_eta / (b.R_eta * c.R_eta));
        sum += elastic * sine *
               (fault->strike_slip * logarithms / fault->cos_dip -
                2 * fault->dip_slip * (angle_between(a.I5, b.I5) - angle_between(c.I5, d.I5)));
    }
    return -sum / (2 * M_PI);
}

/* Adds `sign` times the corner's ux and uy. */
static void add_corner_shift(const dislocation *fault, double xi, double eta, double q, double sign, double shift[2])
{
    const double sine = fault->sin_dip;
    const double cosine = fault->cos_dip;
    const double elastic = 1 - 2 * fault->poisson;
    const double R = sqrt(xi * xi + eta * eta + q * q);
    const double y = eta * cosine + q * sine;
    const double R_d = R + eta * sine - q * cosine;
    if (R_d <= 0) {
        return;
    }
    const double X = sqrt(xi * xi + q * q);
    const double R_eta = plus_distance(eta, R, X * X);
    const double R_xi = plus_distance(xi, R, eta * eta + q * q);
    const double log_R_eta = R_eta > 0 ? log(R_eta) : -log(R - eta);
    double I1 = -elastic / 2 * xi * q / (R_d * R_d);
    double I3 = elastic / 2 * (eta / R_d + y * q / (R_d * R_d) - log_R_eta);
    if (cosine > STEEP) {
        const double I4 = elastic * (log(R_d) - sine * log_R_eta) / cosine;
        const double I5 = xi == 0 ? 0
                                  : 2 * elastic / cosine *
                                        atan((eta * (X + q * cosine) + X * (R + X) * sine) / (xi * (R + X) * cosine));
        I1 = -(elastic * xi / R_d + sine * I5) / cosine;
        I3 = elastic * (y / (cosine * R_d) - log_R_eta) + sine / cosine * I4;
    }
    const double I2 = -elastic * log_R_eta - I3;
    const double angle = q == 0 ? 0 : atan(xi * eta / (q * R));
    const double q_eta = R_eta > 0 ? q / R_eta : 0;
    const double scale = -sign / (2 * M_PI);
    shift[0] += scale * (fault->strike_slip * (xi * q_eta / R + angle + I1 * sine) +
                         fault->dip_slip * (q / R - I3 * sine * cosine));
    shift[1] += scale * (fault->strike_slip * ((y / R + cosine) * q_eta + I2 * sine) +
                         fault->dip_slip * ((R_xi > 0 ? y * q / (R * R_xi) : 0) + cosine * angle - I1 * sine * cosine));
}

void dislocation_shift(const dislocation *fault, double x, double y, double shift[2])
{
    const double p = y * fault->cos_dip + fault->depth * fault->sin_dip;
    const double q = y * fault->sin_dip - fault->depth * fault->cos_dip;
    shift[0] = shift[1] = 0;
    add_corner_shift(fault, x, p, q, 1, shift);
    add_corner_shift(fault, x, p - fault->width, q, -1, shift);
    add_corner_shift(fault, x - fault->length, p, q, -1, shift);
    add_corner_shift(fault, x - fault->length, p - fault->width, q, 1, shift);
}
