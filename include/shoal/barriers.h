/* The service "barriers": the crests of levees and walls, on the sides of any cells.
 *
 * A line blocks the side between two cells if it crosses the segment that joins their centres. So no path from cell to
 * cell slips through it, whatever its angle. */
#ifndef SHOAL_BARRIERS_H
#define SHOAL_BARRIERS_H

#include <shoal/component.h>

#define SHOAL_WALL_CREST 1e5F /* m: the level of a wall that nothing overtops */

/* The highest of the lines on a side. */
typedef struct {
    float level; /* of the crest there, before any earthquake */
    /* The crest's length over the side's, so that a staircase of sides has the line's own: the cosine of the angle
     * between the two. It is above 0, or 0 where there is no line. */
    float share;
} shoal_crest;

typedef struct {
    size_t size;
    /* [any, after `open` or `restore`] Sets the crests on the west and the south sides of a window's cells, row by row.
     * The window may reach beyond the lattice. Returns false, and need write nothing, if no line comes near.
     * Either array may be NULL. */
    bool (*cross)(const shoal_instance *provider, shoal_lattice lattice, shoal_window cells, shoal_crest *west,
                  shoal_crest *south);
    /* [the same] Whether a line passes between a place and a cell's centre. It puts the centre where `cross` does. */
    bool (*hides)(const shoal_instance *provider, shoal_lattice lattice, double x, double y, int64_t i, int64_t j);
} shoal_barriers_service;

#endif
