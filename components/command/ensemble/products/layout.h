/* The dimensions, variables and attributes of an ensemble's netCDF files. */
#ifndef PRODUCTS_LAYOUT_H
#define PRODUCTS_LAYOUT_H

#include "command/lib/dataset.h"
#include "plan.h"

#define PRODUCTS_TITLE "Hazard from a Shoal ensemble"

typedef struct {
    const plan *asked;
    dataset out;
} layout;

/* Begins a draft in the ensemble's folder, with the attributes that all its files have. */
layout layout_begin(const plan *asked, const char *name);

/* The dimension of an axis, which its first use defines. */
const char *layout_axis(const layout *file, axis_kind kind);

/* Defines the dimension `member`, and what the table says of each. */
void layout_members(const layout *file);

/* Copies the coordinates, and what else tells where and when they are, from a member's maxima. `cells` gets their
 * dimensions and mapping. False if that file cannot be read. */
bool layout_copy_grid(const layout *file, const char *maxima, dataset_variable *cells);

#endif
