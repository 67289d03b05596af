/* Rain of any kind as a sum of showers. Each is one map of rates, which holds for a span of time, or which grows and
 * dies out linearly. */
#ifndef PRECIPITATION_SHOWERS_H
#define PRECIPITATION_SHOWERS_H

#include "meaning.h"

typedef struct {
    double start, end;
    double peak; /* the time at which its rates hold in full, or NaN if they do throughout */
    /* The rates are a frame's values times a weight, less those of an earlier frame, or of none for -1. */
    int64_t frame, earlier;
    double weight, earlier_weight;
    bool may_reset; /* the earlier frame does not count if the total has fallen since */
} shower;

typedef struct {
    shower *items; /* from malloc, in order of time. Those without rain are left out */
    int64_t count;
    double heaviest; /* m/s, or more */
} shower_list;

typedef struct {
    double from, until; /* of the rain; the files must last until then, or to the run's end */
    bool tells;         /* of gaps and of unlikely rain */
} shower_request;

/* It may drop frames. Free the items even if this fails. */
shoal_status showers_find(series *all, rain_kind kind, shower_request request, shower_list *list);

/* The seconds for which a shower's rates would have to hold to give its rain of a span. */
double shower_seconds(const shower *one, double from, double until);

#endif
