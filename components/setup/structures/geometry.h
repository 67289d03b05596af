/* Places and lengths, on the plane and the sphere. */
#ifndef STRUCTURES_GEOMETRY_H
#define STRUCTURES_GEOMETRY_H

#include <shoal/kit/features.h>

typedef struct {
    double x, y, crest;
} vertex;

typedef struct {
    double west, east, south, north;
} box;

/* The metres in a unit of x and of y, near a place. */
typedef struct {
    double x, y;
} metric;

metric metric_at(const shoal_grid *grid, double y);
double metres_between(const shoal_grid *grid, vertex one, vertex other);
vertex vertex_between(vertex from, vertex to, double along);

/* The shorter side, in metres, of the finest cell at a place. */
double cell_size_at(const shoal_grid *root, vertex place);

/* How many cells of this area lie along a metre of line with this normal. */
double cells_per_metre(const shoal_grid *grid, double area, const double normal[2]);

/* So many metres around a place. */
box box_around(const shoal_grid *grid, vertex place, double reach);

bool is_within(const shoal_grid *grid, vertex place);

/* For a message on something that has this place. */
const char *describe_outside(shoal_instance *self, const char *label, vertex place);

/* With the third coordinate as its crest. */
vertex vertex_of(const shoal_path *path, int64_t index);

/* Programs write 0 as the third coordinate of a line that was drawn flat. */
bool has_heights(const shoal_path *path);

/* Whether a level is beyond any on Earth, or a usual mark of a missing value. */
bool is_missing_level(double level);

#endif
