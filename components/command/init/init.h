/* What the parts of `shoal init` share. */
#ifndef INIT_H
#define INIT_H

#include "command/lib/case_words.h"
#include "command/lib/measures.h"
#include "lib/earth.h"

typedef enum { TSUNAMI, SURGE, FLOOD, KINDS } case_kind;
enum { WEST, EAST, SOUTH, NORTH, SIDES };

typedef struct {
    shoal_instance *self;
    case_kind kind;
    box edges;
    bool spherical;

    /* As a run file writes them, in quotes; or NULL. `relief` is a list, parted by commas. */
    const char *crs, *relief, *fault, *track, *rain, *level;
    const char *relief_reversed; /* NULL for fewer than two files */

    double sea_level; /* at the start */

    /* What the relief shows. */
    double spacing;    /* in the grid's units, or NaN */
    double wave_speed; /* m/s: the mean over the sea, or 0 if there is none */
    bool is_sea[SIDES];

    /* These are NaN until they are given or chosen. */
    double cell_size;
    double start, end, duration; /* two dates, and seconds. `end` is only ever given */
    bool on_subgrid;
} plan;

/* In a unit of the grid's, along y. */
static inline double plan_metres(const plan *made)
{
    return made->spherical ? EARTH_DEGREE : 1;
}

/* ---- trials.c: Shoal's own readers look at the files, on a few cells over the box ---- */

/* Takes the sea's level from the record; and the start and the duration, unless they are given. */
shoal_status trial_of_level(plan *made);

shoal_status trial_of_relief(plan *made);

/* Chooses the start and the duration, unless they are given, around the storm's passage. */
shoal_status trial_of_track(plan *made);

/* Sets a run file up, as a run would, and prints its warnings. */
shoal_status trial_of_case(shoal_instance *self, const char *path);

/* ---- choices.c ---- */

/* Sets the cells, the solver and the duration, and trims the box to whole cells. */
shoal_status choose_rest(plan *made);

/* ---- run_file.c ---- */

const char *quoted(shoal_instance *self, const char *text);

/* The grid's settings but for its cells. */
const char *run_file_grid(const plan *made);

void run_file_print(FILE *out, const plan *made);

#endif
