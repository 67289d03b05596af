/* A side of the type "discharge". */
#ifndef BOUNDARY_DISCHARGE_H
#define BOUNDARY_DISCHARGE_H

#include "lib/conveyance.h"

#include <shoal/launch.h>

typedef struct {
    double constant; /* m3/s inward; NaN if a record gives it */
    cross_section section;
    double *shares;
    shoal_array rises; /* by cell: the metres of water that this step still owes it */
    double counted;    /* the m3 in the side's flux register when the step began */
    bool has_run_short;
} discharge_side;

#endif
