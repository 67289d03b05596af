/* A side that holds its level gives the water that enters whatever speed it has inside, and so its kinetic energy, for
 * nothing. An eddy that touches the side then grows into a jet, which returns through the same side, and never stops:
 * the backflow instability. So water may enter freely only as fast as the side's net inflow
 * explains. Any that is faster pays for the excess with its velocity head, as if it came from a reservoir. */
#include "lib/jets.h"

#include <math.h>

/* Of the speed that the net inflow would have if it were spread by conveyance. */
static const double FREE_SHARE = 1.5;

void jets_count(const shoal_water *water, jet_gauge *gauge, double h, double q)
{
    if (h > water->dry_depth) {
        gauge->inflow += q;
        gauge->conveyance += h * cbrt(h * h);
    }
}

double jets_drawdown(const shoal_water *water, jet_gauge gauge, double h, double q)
{
    if (!(h > water->dry_depth && q > 0)) {
        return 0;
    }
    const double u = q / h;
    const double free = FREE_SHARE * fmax(gauge.inflow, 0) * cbrt(h * h) / gauge.conveyance;
    return fmin(fmax(u * u - free * free, 0) / (2 * water->gravity), h / 2);
}
