/* Polylines with a crest, and a tree of bounding boxes that finds their segments. */
#ifndef STRUCTURES_LINES_H
#define STRUCTURES_LINES_H

#include "geometry.h"

#include <shoal/barriers.h>

typedef struct {
    vertex *vertices; /* one of NaN follows each line */
    int64_t count;
    /* The tree. Node k has the children 2k and 2k + 1, and the leaves are the nodes from `leaves` on. */
    int64_t *segments; /* each leaf's first vertex */
    box *boxes;
    int64_t leaves;
} line_set;

/* The point of a segment that is nearest to a place. */
typedef struct {
    const vertex *segment; /* its first vertex; NULL if none was found */
    double along;          /* from 0 to 1 */
    double distance;       /* m */
    vertex at;
} foot;

shoal_status lines_add(const shoal_instance *self, line_set *lines, vertex next);
shoal_status lines_end(const shoal_instance *self, line_set *lines);

/* Builds the tree anew. */
shoal_status lines_index(const shoal_instance *self, line_set *lines);

/* Visits the segments whose boxes meet a region. Each runs from segment[0] to segment[1]. */
typedef void segment_visitor(void *context, const vertex *segment);
void lines_visit(const line_set *lines, box region, segment_visitor *visit, void *context);

/* Within `reach` metres, and leaving out the segments that start at the vertices from `first` up to before `stop`. */
foot lines_nearest(const line_set *lines, const shoal_grid *grid, vertex place, double reach, const vertex *first,
                   const vertex *stop);

void lines_save(const line_set *lines, shoal_record *record);
shoal_status lines_restore(const shoal_instance *self, line_set *lines, shoal_record *record);
void lines_free(line_set *lines);

#endif
