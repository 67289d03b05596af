/* Breaches, culverts, gates and pumps: links that move water between pairs of cells, after the solver.
 *
 * Every rank holds all of this, and computes it alike. The structs that checkpoints keep have only int64_t and then
 * doubles, and NaN for what is not set. */
#ifndef STRUCTURES_LINKS_H
#define STRUCTURES_LINKS_H

#include "lines.h"
#include "structures_ports.h"

#include <shoal/kit/features.h>

typedef enum { BREACH, CULVERT, GATE, PUMP, LINK_KINDS } link_kind;

/* For how long a link is open within a step, and how far on average. */
typedef struct {
    double seconds, opening;
} open_spell;

typedef struct {
    int64_t kind;
    int64_t first_pair, pair_count;
    int64_t first_time, time_count; /* at which it is switched */
    int64_t starts_on;              /* before the first of those */
    int64_t on_when_high;           /* or when low */
    int64_t grid;                   /* with whose steps it works */
    int64_t is_high, has_begun;     /* these change in the run */

    double sill; /* the invert, or a breach's bottom */
    double width, height, diameter, barrels, loss, one_way, capacity;
    double duration;  /* of opening, or of closing */
    double high, low; /* the levels at which `is_high` is set, and cleared */

    double opening;   /* from 0 to 1 */
    open_spell spell; /* in the present step */
    double opened, seconds_open;
    double volume[2]; /* from the first cell of each pair to the second, and back */
    double peak;      /* m3/s */
    double inward;    /* the sign of the first flow */
} link_state;

typedef struct {
    int64_t grid, j, i;
} cell_place;

typedef struct {
    cell_place cells[2];
    int64_t ports[2];
    double moved; /* m3 from the first to the second, in the present step */
    /* The part of a breach that it stands for: */
    double from, to; /* m along the levee from the breach's middle */
    double crest;
    double normal[2]; /* from the first cell's side to the second's */
} cell_pair;

/* A cell that links draw on. */
typedef struct {
    cell_place cell;
    int64_t uses; /* by pairs */
    port_sample last;
    /* The m3 that the cell has still to gain: what its level could not resolve, or what a link has moved in another
     * grid's step. */
    double owed;
    double area;
    double thrust[2]; /* the m3 through breaches in this step, times their direction */
} port;

/* The links that work with one grid's steps; and its ports, with their copies for the kernels. */
typedef struct {
    link_state **links;
    int link_count;
    port *ports;
    port_job job;
} grid_ports;

/* What a link is until it has its cells. */
typedef struct {
    const shoal_value *option;
    const char *name, *label;
    vertex places[2]; /* a breach has only the first */
} link_origin;

typedef struct {
    link_state *items;
    link_origin *origins; /* NULL in a resumed run */
    cell_pair *pairs;
    double *times;
    port *ports; /* sorted by their cells */
    int64_t count, pair_count, time_count, port_count;
    grid_ports *grids;
    double *in_transit; /* what the ports are owed, for the volume balance of a run with nests */
} link_set;

/* ---- link_options.c ---- */

/* The kind of this name, or LINK_KINDS. */
link_kind link_kind_named(const char *name);
const char *link_kind_name(int64_t kind);

/* A level among a file's properties is `scale` times its number, plus `offset`. */
typedef struct {
    const shoal_value *option;
    double scale, z_scale, offset;
} file_units;

shoal_status links_read_typed(shoal_instance *self, link_set *links);
shoal_status links_read_feature(shoal_instance *self, link_set *links, link_kind kind, const shoal_feature *feature,
                                const file_units *units, bool *inside);

/* ---- link_cells.c ---- */

/* [survey] The cell nearest to `target` whose water no line parts from `eye`. Its grid is -1 if there is none. */
shoal_status cell_seen_from(shoal_instance *self, vertex eye, vertex target, cell_place *cell);

/* [survey] */
double cell_bed(const shoal_instance *self, cell_place cell);

shoal_status links_add_pair(const shoal_instance *self, link_set *links, cell_pair pair);

/* ---- breach.c ---- */

/* [survey] Adds the pairs across a breach. */
shoal_status breach_place(shoal_instance *self, link_set *links, const link_state *one, const link_origin *origin);

/* ---- link_placing.c ---- */

/* [survey] Gives each link its pairs. */
shoal_status links_place(shoal_instance *self, link_set *links);

/* ---- hydraulics.c ---- */

/* The water at the two ends of a pair. */
typedef struct {
    double upstream, downstream; /* levels */
    double depth;                /* upstream */
    double gravity;
} head_pair;

/* m3/s through a culvert or a gate that is wide open, with its invert at `sill`. */
double barrel_discharge(const link_state *one, double sill, head_pair water);

/* m2/s that a breach adds to what passes over the crest. It spans the share `covered` of the upstream cell. */
double breach_discharge(const link_state *one, double sill, double crest, double covered, head_pair water);

/* ---- control.c ---- */

open_spell control_advance(link_state *one, const double *times, const shoal_step *step);

/* Tells a link of the level that it watches. */
void control_sense(link_state *one, double level);

/* ---- ports.c ---- */

/* Lists the ports, unless they have been restored, and makes their copies. */
shoal_status ports_prepare(shoal_instance *self, link_set *links);

/* [in passes] Takes the samples of a grid's ports; and gives them what they are owed. */
shoal_status ports_sample(shoal_instance *self, grid_ports *own);
shoal_status ports_settle(shoal_instance *self, grid_ports *own, const shoal_step *step);

/* With what a port is owed: the m3 that it holds, and its level if it gains some more. */
double port_volume(const port *one);
double port_level(const port *one, double gain);

/* ---- links.c ---- */

void links_create(shoal_instance *self, link_set *links);

/* After `open` or `restore`. */
shoal_status links_announce(shoal_instance *self, const link_set *links);

/* Keeps the ports' tiles awake, and their nests computed. */
shoal_status links_wake(shoal_instance *self, const link_set *links);
void links_warn_of_spans(shoal_instance *self, const link_set *links);

void links_count_transit(const link_set *links);
shoal_status links_save(shoal_instance *self, link_set *links, shoal_record *record);
shoal_status links_restore(shoal_instance *self, link_set *links, shoal_record *record);
void links_report(shoal_instance *self, const link_set *links);
void links_free(link_set *links);

#endif
