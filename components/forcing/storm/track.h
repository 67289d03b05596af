/* A storm's track, from the file that holds it to a list of complete fixes. */
#ifndef STORM_TRACK_H
#define STORM_TRACK_H

#include "wind.h"

#include <math.h>

static const double RADIANS = M_PI / 180;
static const double KNOT = 1852.0 / 3600;
static const double NAUTICAL_MILE = 1852;
static const double ISOTACH_KNOTS[ISOTACHS] = {34, 50, 64};

/* As files give it, and with NaN for what they lack. */
typedef struct {
    double time; /* in the run */
    double longitude, latitude;
    double wind;                         /* the greatest of one minute at 10 m, in knots */
    double pressure;                     /* at the centre, in hPa */
    double radius;                       /* of that wind, in nautical miles */
    double extents[ISOTACHS][QUADRANTS]; /* likewise */
    int borrowed;                        /* the minutes of the WMO agency's mean, if the wind comes from that; else 0 */
} fix;

static inline fix fix_blank(void)
{
    fix blank = {NAN, NAN, NAN, NAN, NAN, NAN, {{0}}, 0};
    for (int k = 0; k < ISOTACHS * QUADRANTS; k++) {
        blank.extents[k / QUADRANTS][k % QUADRANTS] = NAN;
    }
    return blank;
}

/* The model owns the fixes. */
typedef struct {
    const char *title; /* "IKE (AL092008)" */
    const char *file;  /* or the first of several, and their count */
    const char *format;
    const char *columns; /* what was read, with its units */
    bool analysed;       /* a forecast, which its cycle's CARQ completes */
    fix *fixes;          /* with times that ascend strictly */
    int count;
    double issued; /* the time of a forecast; else NaN */
} track;

/* The last fix up to a time; but the first before that, and never the last of all. */
static inline int track_fix_before(const track *path, double time)
{
    int before = 0;
    while (before + 2 < path->count && path->fixes[before + 1].time <= time) {
        before++;
    }
    return before;
}

shoal_status track_read(shoal_instance *self, track *chosen);

/* As in service.h. */
shoal_status track_first_time(shoal_instance *self, double *time, const char **tracks);

/* Fills in winds and pressures, and radii that are near known ones. `told` says which, for the user. */
shoal_status track_fill(shoal_instance *self, track *path, double ambient_hpa, const char **told);

#endif
