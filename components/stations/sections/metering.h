/* Fills the meters of a grid whose solver does not, from its discharges after the step. */
#ifndef SECTIONS_METERING_H
#define SECTIONS_METERING_H

#include <shoal/kernel.h>
#include <shoal/meters.h>

typedef struct {
    shoal_meters meters;
    const shoal_field *discharges[2];
    bool are_on_edges; /* or else an edge takes the mean of its two cells */
} metering;

SHOAL_DECLARE_CELL_KERNEL(fill_meters, metering);

#endif
