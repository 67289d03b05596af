/* What the parts of this component share. */
#ifndef STRUCTURES_H
#define STRUCTURES_H

#include "links.h"

#include <shoal/crests.h>

typedef struct {
    line_set lines;
    shoal_crests crests;
    int64_t first_joint; /* the vertices from this one on close gaps */
    link_set links;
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

/* Adds the lines and the links of the files and of the run file. The caller frees the list. */
shoal_status structures_read(shoal_instance *self, origin_list *origins);

/* ---- gaps.c ---- */

/* The metres within which the end of a line is joined. */
double gaps_snap(const shoal_instance *self, vertex end);

/* Joins the ends of indexed lines to what they nearly meet, and warns of wider gaps. */
shoal_status gaps_close(shoal_instance *self, line_set *lines, const origin_list *origins);

/* ---- outline.c ---- */

/* Adds the lines' length to `levees` in run.json, and their course unless they are too many to draw. */
shoal_status outline_publish(shoal_instance *self, const line_set *lines);

/* ---- crests.c ---- */

void crests_create(shoal_instance *self, structures *state);

/* ---- crossing.c ---- */

/* As `cross` and `hides` of shoal/barriers.h. */
bool crossing_find(const shoal_instance *self, shoal_lattice lattice, shoal_window cells, shoal_crest *west,
                   shoal_crest *south);
bool crossing_hides(const shoal_instance *self, shoal_lattice lattice, double eye_x, double eye_y, int64_t i,
                    int64_t j);

#endif
