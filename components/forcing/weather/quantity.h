/* One of the weather's variables, held at two times on the file's own points around the grid. */
#ifndef WEATHER_QUANTITY_H
#define WEATHER_QUANTITY_H

#include "variables.h"

/* Values at two times, NaN where they are missing. */
typedef struct {
    shoal_lattice points;
    bool crosses_seam; /* they cover a part of the globe that lies at both ends of the grid */
    bool extends;      /* the values at their edge hold beyond it too */
    float *held[2];
    double times[2];
} lattice;

typedef struct {
    series source;
    bool acts;      /* a file has it, and it touches the grid */
    lattice values; /* from malloc */
    int64_t frame;  /* that of the first time, or -1 */
} quantity;

/* Once its series is open. */
shoal_status quantity_prepare(quantity *one);
void quantity_close(quantity *one);

/* Holds the two times around this one. */
shoal_status quantity_advance(quantity *one, double time);

/* At `count` places eastward from the centre of a cell, moved by a part of a cell along x and y. */
typedef struct {
    const shoal_grid *grid;
    int64_t i, j;
    double shift_x, shift_y;
    int count;
} sample_line;

void lattice_sample(const lattice *from, sample_line line, double time, float *values);
void quantity_sample(const quantity *one, sample_line line, double time, float *values);

#endif
