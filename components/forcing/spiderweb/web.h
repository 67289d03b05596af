/* A spiderweb of Delft3D: the air on rings and spokes around a moving eye. */
#ifndef SPIDERWEB_WEB_H
#define SPIDERWEB_WEB_H

#include "forcing/lib/snapshots.h"
#include "rings.h"

/* A snapshot's origin is the eye. Its rows are the eye and then the rings, and its columns the spokes, clockwise from
 * north. A point holds the wind outward and clockwise, the pressure, and the rain in m/s. */
typedef struct {
    int64_t spokes, rings;
    double radius;             /* of the last ring, in m */
    double merge;              /* the share of that beyond which it gives way to the weather around it */
    double missing;            /* the marker, or NaN */
    double reference;          /* from which the pressure drops, above the ambient one */
    bool in_degrees;           /* the eye */
    int count;                 /* of the quantities */
    int kinds[QUANTITIES];     /* in the file's order */
    double scales[QUANTITIES]; /* by kind, to m/s, radians, Pa and m/s */
    double highest[QUANTITIES];
    int64_t holes; /* in snapshots that are not empty */
} web_form;

typedef struct {
    snapshot_source source; /* first, for its hooks */
    web_form form;
    double fade, earth_radius;
} spiderweb;

/* ---- read.c ---- */

shoal_hook web_read;

/* ---- account.c ---- */

shoal_hook web_tell;

/* ---- header.c ---- */

/* Cuts a line such as "n_cols = 36" in place. Returns the key in small letters, or "" if there is none. */
const char *header_split(char *line, const char **value);

/* Leaves the reader at the first TIME. */
shoal_status header_read(line_reader *lines, double ambient, web_form *form);

/* ---- blocks.c ---- */

/* Checks every time's block, and lists it. */
shoal_status blocks_survey(line_reader *lines, web_form *form, reel *all);

#endif
