/* The options `grids`, `x`, `y`, `from` and `until`, by which a writer takes only part of a run. */
#ifndef SHOAL_LIB_REGION_H
#define SHOAL_LIB_REGION_H

#include "lib/grid_file.h"

typedef struct {
    grid_file file; /* with its grid and window */
    const char *path;
} region_part;

typedef struct {
    region_part *parts; /* one for each grid that it takes anything of */
    int count;
    double from, until;
} region;

/* Each part's file starts as `like`. It claims `name` for the root, and for a nest that with _NEST before the suffix.
 */
shoal_status region_read(shoal_instance *self, grid_file like, const shoal_value *named_at, const char *name,
                         region *taken);

#endif
