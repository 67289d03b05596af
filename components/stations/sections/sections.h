/* What the files of the component share. */
#ifndef SECTIONS_SECTIONS_H
#define SECTIONS_SECTIONS_H

#include "stations/lib/series.h"

#include <shoal/meters.h>
#include <shoal/sum.h>

enum { MOST_SECTIONS = 1000, MOST_TERMS = 2000000 };

typedef struct {
    const char *name;
    const shoal_value *option; /* where messages about it point */
    int64_t count;
    double *x, *y; /* its vertices, with NaN after each of its paths */
    series file;
    double volume, discharge; /* at the root's last step */
    double peak, peak_time;
} section;

/* A section's volume is the sum of its terms: a weight times the volume through an edge. */
typedef struct {
    int grid, section;
    shoal_meter place;
    int cover; /* the nest that measures in its place while that is computed, or 0 */
    int weight;
    int meter; /* the place's index in the grid's meters */
} term;

typedef struct {
    term *items; /* from malloc */
    size_t count;
} term_list;

/* A section's terms on one grid. */
typedef struct {
    int section;
    const term *terms;
    size_t count;
    double volume;    /* m3 since the start */
    double recent;    /* m3 since the span that `discharge` is the mean of */
    double discharge; /* m3/s */
} part;

/* Who adds to a grid's meters. */
typedef enum { BY_SOLVER, FROM_EDGES, FROM_CENTRES } meter_source;

typedef struct {
    shoal_meters *meters;
    meter_source source;
    part *parts;
    shoal_sum *sums; /* room for one a part */
    int count;
    double reached;        /* the end of the grid's last step */
    double span, span_end; /* of its parts' discharges */
} grid_parts;

typedef struct {
    section *items;
    int count;
    grid_parts *grids;
    const shoal_field *on_edges[2]; /* subgrid's discharges, or NULL */
    double every;
    double rows; /* that each file has */
    double flushed_at;
    series_stamp stamp;
    double *figures; /* room for one a section */
} sections;

/* ---- lines.c ---- */

/* [open] Fills the items from the options. */
shoal_status lines_read(shoal_instance *self, sections *state);

/* Makes room for so many vertices. */
void line_allocate(shoal_instance *self, section *line, int64_t count);

/* ---- trace.c ---- */

/* Adds the terms of the `index`th section, of which some may cancel. Refuses a line that has none. */
shoal_status trace_section(shoal_instance *self, const section *line, int index, term_list *terms);

/* ---- terms.c ---- */

/* Traces the items, and makes each grid's parts and meters. */
shoal_status terms_make(shoal_instance *self, sections *state);

/* ---- sections.c ---- */

/* [open, restore] All that follows from the items' lines. */
shoal_status sections_place(shoal_instance *self, sections *state);

/* ---- step.c ---- */

/* Brings the files, and run.json, up to date. */
shoal_status sections_flush(shoal_instance *self, sections *state, bool sync);

/* ---- account.c: what the user is told ---- */

/* Its file, in the run's folder. */
const char *account_file(shoal_instance *self, const section *line);

void account_introduce(shoal_instance *self, const sections *state);
void account_publish(shoal_instance *self, const sections *state);
void account_conclude(shoal_instance *self, const sections *state);

#endif
