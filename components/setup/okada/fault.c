#include "fault.h"

ground_point place_at(double x, double y)
{
    return (ground_point){x, y, sin(RADIANS * x), cos(RADIANS * x), sin(RADIANS * y), cos(RADIANS * y)};
}

fault fault_of(const subfault *given, fault_reference reference, double poisson)
{
    const double dip = RADIANS * given->dip;
    const double rake = RADIANS * given->rake;
    return (fault){.shape = {given->length, given->width,
                             fmax(subfault_top(given, reference), 0) + given->width * sin(dip), sin(dip), cos(dip),
                             given->slip * cos(rake), given->slip * sin(rake), poisson},
                   .origin = place_at(given->x, given->y),
                   .sin_strike = sin(RADIANS * given->strike),
                   .cos_strike = cos(RADIANS * given->strike),
                   .up_dip = given->width * cos(dip) * (reference == CENTROID ? 0.5 : reference == TOP_CENTER),
                   .onset = fmax(given->onset, 0),
                   .rise = given->rise,
                   .fall = given->fall};
}

typedef struct {
    double x, y;
} local;

/* In the dislocation's frame. */
static local localise(const fault *one, const shoal_grid *grid, const ground_point *at)
{
    const ground_point *from = &one->origin;
    double east = at->x - from->x;
    double north = at->y - from->y;
    if (grid->spherical) {
        const double cos_turn = at->cos_x * from->cos_x + at->sin_x * from->sin_x;
        east = at->cos_y * (at->sin_x * from->cos_x - at->cos_x * from->sin_x);
        north = from->cos_y * at->sin_y - from->sin_y * at->cos_y * cos_turn;
        const double chord = sqrt(east * east + north * north) + 1e-300;
        const double distance =
            grid->radius * atan2(chord, from->sin_y * at->sin_y + from->cos_y * at->cos_y * cos_turn);
        east *= distance / chord;
        north *= distance / chord;
    }
    return (local){east * one->sin_strike + north * one->cos_strike + 0.5 * one->shape.length,
                   north * one->sin_strike - east * one->cos_strike + one->up_dip};
}

double fault_motion(const fault *one, const shoal_grid *grid, const ground_point *at, direction along)
{
    const local above = localise(one, grid, at);
    if (along == UP) {
        return dislocation_uplift(&one->shape, above.x, above.y);
    }
    double shift[2];
    dislocation_shift(&one->shape, above.x, above.y, shift);
    return along == EAST ? shift[0] * one->sin_strike - shift[1] * one->cos_strike
                         : shift[0] * one->cos_strike + shift[1] * one->sin_strike;
}

double fault_distance(const fault *one, const shoal_grid *grid, const ground_point *middle, double radius)
{
    const dislocation *shape = &one->shape;
    const local at = localise(one, grid, middle);
    const double along = fmax(fmax(-at.x, at.x - shape->length), 0);
    const double across = fmax(fmax(-at.y, at.y - shape->width * shape->cos_dip), 0);
    const double beside = hypot(fmax(hypot(along, across) - radius, 0), shape->depth - shape->width * shape->sin_dip);
    /* Or from its plane, which is further for the ground above a fault that dips. */
    return fmax(beside, fabs(at.y * shape->sin_dip - shape->depth * shape->cos_dip) - radius * shape->sin_dip);
}

/* The rate is the asymmetric cosine of Ji et al. (2003), which the published inversions use. */
double fault_progress(const fault *one, double time)
{
    const double since = time - one->onset;
    const double whole = one->rise + one->fall;
    if (since >= whole || since <= 0) {
        return since >= whole;
    }
    return since < one->rise ? (since - one->rise / M_PI * sin(M_PI * since / one->rise)) / whole
                             : (since + one->fall / M_PI * sin(M_PI * (since - one->rise) / one->fall)) / whole;
}
