#include "support.h"

/* The change of velocity across the wave that joins a side's depth to the middle one. */
static double velocity_change(double middle, double side)
{
    return middle <= side ? 2 * (sqrt(G * middle) - sqrt(G * side))
                          : (middle - side) * sqrt(0.5 * G * (middle + side) / (middle * side));
}

/* By bisection; it tends to 0 where the sides leave no water between them. */
static double middle_depth(flow left, flow right)
{
    double low = 0;
    double high = left.h > 0 && right.h > 0 ? 1e6 : 0;
    for (int k = 0; k < 80 && high > 0; k++) {
        const double h = 0.5 * (low + high);
        *(velocity_change(h, left.h) + velocity_change(h, right.h) + right.u - left.u > 0 ? &high : &low) = h;
    }
    return low;
}

/* The solution as far as the left wave decides it. */
static flow from_left(flow left, double middle, double speed)
{
    const double c = sqrt(G * left.h);
    const flow behind = {middle, left.u - velocity_change(middle, left.h)};
    if (middle > left.h) {
        return speed < left.u - c * sqrt(0.5 * middle * (middle + left.h)) / left.h ? left : behind;
    }
    const double fan = (left.u + 2 * c - speed) / 3;
    return fan >= c ? left : fan <= sqrt(G * middle) ? behind : (flow){fan * fan / G, speed + fan};
}

flow exact_riemann(flow left, flow right, double speed)
{
    const double middle = middle_depth(left, right);
    if (left.h > 0 && speed < left.u - velocity_change(middle, left.h)) {
        return from_left(left, middle, speed);
    }
    const flow mirrored = from_left((flow){right.h, -right.u}, middle, -speed);
    return (flow){mirrored.h, -mirrored.u};
}
