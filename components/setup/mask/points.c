/* Each point stands where the stretch is nearest to it, and the level is linear along the edge from one to the next.
 * Beyond the outermost it is theirs. A loop with no point takes the nearest. */
#include "mask.h"
#include "shapes.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    int64_t loop;
    double arc;
    int source;
} knot;

static void offset_from(const shoal_grid *grid, const root_face *at, const source *point, double metres[2])
{
    double middle[2];
    middle_of_side(grid, (int64_t)at->i, (int64_t)at->j, (int)at->side, middle);
    offset_between(grid, middle, point->place, metres);
}

double point_distance(const shoal_grid *grid, const source *point, const root_face *at)
{
    double metres[2];
    offset_from(grid, at, point, metres);
    return hypot(metres[0], metres[1]);
}

static knot place_point(const shoal_grid *grid, const source *point, const milestone *along, const root_face *faces,
                        int64_t count)
{
    int64_t nearest = 0;
    double least = INFINITY;
    for (int64_t k = 0; k < count; k++) {
        const double distance = point_distance(grid, point, &faces[k]);
        nearest = distance < least ? k : nearest;
        least = fmin(least, distance);
    }
    const int ahead = side_ahead((int)faces[nearest].side);
    const double half = along[nearest].length / 2;
    double metres[2];
    offset_from(grid, &faces[nearest], point, metres);
    const double past = metres[0] * step_out(ahead, 0) + metres[1] * step_out(ahead, 1);
    return (knot){along[nearest].loop, along[nearest].arc + fmin(fmax(past, -half), half), 0};
}

static int nearest_point(const shoal_grid *grid, const stretch *one, const root_face *at)
{
    int nearest = 0;
    for (int k = 1; k < one->source_count; k++) {
        if (point_distance(grid, &one->sources[k], at) < point_distance(grid, &one->sources[nearest], at)) {
            nearest = k;
        }
    }
    return nearest;
}

static void weigh_face(const shoal_grid *grid, const stretch *one, const knot *knots, milestone place, root_face *at)
{
    double behind = INFINITY;
    double ahead = INFINITY;
    for (const knot *each = knots; each < knots + one->source_count; each++) {
        const double apart = each->arc - place.arc;
        const double back = apart <= 0 ? -apart : place.period - apart;
        const double on = apart > 0 ? apart : place.period + apart;
        if (each->loop == place.loop && back < behind) {
            behind = back;
            at->from = each->source;
        }
        if (each->loop == place.loop && on < ahead) {
            ahead = on;
            at->to = each->source;
        }
    }
    if (isfinite(behind + ahead)) {
        at->share = behind / (behind + ahead);
        at->slope = place.length / (behind + ahead);
    } else {
        at->from = at->to = isfinite(behind) ? at->from : isfinite(ahead) ? at->to : nearest_point(grid, one, at);
    }
}

shoal_status points_weigh(shoal_instance *self, const stretch *one, const milestone *along, root_face *faces,
                          int64_t count)
{
    const shoal_grid *grid = shoal_grid_at(self, 0);
    knot *knots = calloc((size_t)one->source_count, sizeof *knots);
    if (!knots) {
        return shoal_fail(self, "out of memory");
    }
    for (int k = 0; k < one->source_count; k++) {
        knots[k] = place_point(grid, &one->sources[k], along, faces, count);
        knots[k].source = k;
    }
    for (int64_t k = 0; k < count; k++) {
        weigh_face(grid, one, knots, along[k], &faces[k]);
    }
    free(knots);
    return SHOAL_OK;
}
