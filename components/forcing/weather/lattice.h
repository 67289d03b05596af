/* Values at two times on a file's points, and where the grids' cells lie among those. */
#ifndef WEATHER_LATTICE_H
#define WEATHER_LATTICE_H

#include "outlook.h"

typedef struct {
    shoal_lattice points;
    bool crosses_seam;     /* they cover a part of the globe that lies at both ends of the grid */
    bool extends;          /* the values at their edge hold beyond it too */
    shoal_array values;    /* from calloc: two planes of floats, NaN where they are missing */
    shoal_array *brackets; /* by grid */
    int earlier;           /* which plane */
    double times[2];       /* of the earlier one, and the later */
    bool is_sent[2];       /* by plane */
} lattice;

/* Once its points are set. False if memory is short. */
bool lattice_prepare(shoal_instance *self, lattice *made);
void lattice_close(lattice *one);

/* The plane of the earlier time for 0, and of the later for 1, which the caller may change. */
float *lattice_plane(lattice *one, int which);

/* [any] */
gridded lattice_at(const lattice *one, const shoal_grid *grid, double time);

/* [launch] Gives the device what it lacks. */
shoal_status lattice_send(shoal_instance *self, lattice *one, const shoal_grid *grid);

#endif
