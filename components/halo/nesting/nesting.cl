/* What a device compiles: the work over a nest's area. That along its sides stays on the host. */
#include "follow_cells.h"
#include "restrict_water.c"
