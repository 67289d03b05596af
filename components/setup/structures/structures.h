/* What the parts of this component share. */
#ifndef STRUCTURES_H
#define STRUCTURES_H

#include "lines.h"

typedef struct {
    line_set lines;
} structures;

/* Where a line came from, for messages. */
typedef struct {
    const shoal_value *option;
    const char *label;
    int64_t first, last; /* its vertices */
} line_origin;

typedef struct {
    line_origin *items;
    int64_t count;
} origin_list;

/* ---- read.c ---- */

/* Adds the lines of the files and of the run file. The caller frees the list. */
shoal_status structures_read(shoal_instance *self, origin_list *origins);

/* ---- gaps.c ---- */

/* Joins the ends of lines to what they nearly meet, and warns of wider gaps. The lines must be indexed, and are again.
 */
shoal_status gaps_close(shoal_instance *self, line_set *lines, const origin_list *origins);

/* ---- crossing.c ---- */

/* As `cross` of shoal/barriers.h. */
bool crossing_find(const shoal_instance *self, shoal_lattice lattice, shoal_window cells, shoal_crest *west,
                   shoal_crest *south);

#endif
