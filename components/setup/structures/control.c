/* When a link is open, and how far. */
#include "links.h"

#include <math.h>

void control_sense(link_state *one, double level)
{
    one->is_high = level > one->high || (one->is_high && !(level < one->low));
}

/* A breach opens by its time or by its level. A gate or a pump needs both to allow it. */
static bool is_wanted(const link_state *one, int64_t switches)
{
    const bool by_time = (one->starts_on + switches) % 2 == 1;
    const bool by_level = one->is_high == one->on_when_high;
    if (isnan(one->high)) {
        return by_time;
    }
    return one->kind == BREACH ? by_level || switches > 0 : by_level && by_time;
}

/* Adds the seconds in which it is open to `sum`, and the integral of its opening. */
static void move(link_state *one, bool wanted, double from, double until, open_spell *sum)
{
    const double way = (double)wanted - one->opening;
    const double moving = fmin(fabs(way) * one->duration, until - from);
    const double reached =
        moving < fabs(way) * one->duration ? one->opening + copysign(moving / one->duration, way) : wanted;
    const double resting = wanted ? until - from - moving : 0;
    sum->seconds += moving + resting;
    sum->opening += moving * (one->opening + reached) / 2 + resting;
    one->opening = reached;
    one->opened = wanted && isnan(one->opened) ? from : one->opened;
}

open_spell control_advance(link_state *one, const double *times, const shoal_step *step)
{
    open_spell sum = {0, 0};
    int64_t switches = 0;
    for (double from = step->start; from < step->end;) {
        while (switches < one->time_count && times[one->first_time + switches] <= from) {
            switches++;
        }
        const double until =
            switches < one->time_count ? fmin(times[one->first_time + switches], step->end) : step->end;
        if (!one->has_begun && one->kind != BREACH) {
            one->opening = is_wanted(one, 0);
        }
        one->has_begun = true;
        move(one, is_wanted(one, switches), from, until, &sum);
        from = until;
    }
    one->seconds_open += sum.seconds;
    return (open_spell){sum.seconds, sum.seconds > 0 ? sum.opening / sum.seconds : 0};
}
