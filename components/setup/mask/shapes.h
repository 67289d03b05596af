/* Lines and polygons, from vector files or typed in the run file. */
#ifndef MASK_SHAPES_H
#define MASK_SHAPES_H

#include <shoal/kit/features.h>

typedef struct shape_list {
    const shoal_feature *feature;
    const struct shape_list *next;
} shape_list;

/* [open] `items` is a list option, or NULL. If they must be `closed`, typed vertices are a polygon's, and otherwise a
 * line's. The model owns the list. */
shoal_status shapes_read(shoal_instance *self, const shoal_value *items, bool closed, const shape_list **shapes);

/* The x at which the segment that ends at vertex k crosses y; or NaN. */
double path_crossing(const shoal_path *path, int64_t k, double y);

/* Whether a place is in one of the polygons, or within so many metres of a line or a point. */
bool shapes_reach(const shape_list *shapes, const shoal_grid *grid, const double place[2], double distance);

/* The metres east and north from one place to another that is near. */
void offset_between(const shoal_grid *grid, const double from[2], const double to[2], double metres[2]);

#endif
