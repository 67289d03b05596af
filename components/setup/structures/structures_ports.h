/* What passes between the links and their cells, on the host or a device. */
#ifndef STRUCTURES_PORTS_H
#define STRUCTURES_PORTS_H

#include <shoal/pass.h>
#include <shoal/storage.h>
#include <shoal/water.h>

typedef struct {
    int64_t i, j;
} port_cell;

typedef struct {
    double taken; /* 1, or 0 if the cell's tile was not stepped */
    double level, bed, uplift, hu, hv;
    double table[SHOAL_STORAGE_LEVELS];
} port_sample;

typedef struct {
    double level; /* NaN leaves the cell as it is */
    double hu, hv;
} port_update;

typedef struct {
    shoal_water water;
    const shoal_field *storage;
    shoal_remainder low;
    shoal_array cells, samples, updates; /* the cells are sorted by row */
    int count;
} port_job;

#ifndef SHOAL_DEVICE
shoal_pass_kernel structures_sample, structures_update;
#endif

#endif
