/* The variables that hold the figures of maps and of stations. */
#ifndef PRODUCTS_CATALOGUE_H
#define PRODUCTS_CATALOGUE_H

#include "figures.h"
#include "layout.h"

typedef enum { AS_SHARE, AS_HEIGHT, AS_STATUS, AS_MEMBER } product_form;

typedef struct {
    const char *name, *long_name; /* a share's end in "rate" or "probability" */
    axis_kind quantity;           /* LEVELS or DEPTHS */
    figure_kind kind;
    product_form form;
} product;

/* The `index`th, or NULL after the last. */
const product *catalogue_at(int index);

/* How many values it has at a place. With none it has no variable. */
int catalogue_count(const product *one, const figure_set *set);
bool catalogue_has_axis(const product *one);

/* Defines it over some places, which are the last dimensions of a variable. It gets their attributes. */
dataset_variable catalogue_define(const layout *file, const product *one, const char *prefix, dataset_variable places);

/* [any] Turns figures into a variable's elements, of four bytes each. False if all are the fill value. */
bool catalogue_encode(const product *one, const float *figures, int64_t count, void *elements);

#endif
