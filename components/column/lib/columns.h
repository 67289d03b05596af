/* What every scheme of microphysics does on the host: its fields, and the callbacks for its manifest. The module links
 * its own kernels, as march.h makes them. */
#ifndef COLUMN_COLUMNS_H
#define COLUMN_COLUMNS_H

#include "scheme.h"
#include "sounding.h"

/* The instance's state. */
typedef struct {
    column_scheme scheme;
    change_columns_kernel *change;
    fill_holes_kernel *mend;
    sounded_level *sounding; /* by level */
    double step;
} columns;

/* With so many of the fields of scheme.h. */
shoal_status columns_create(shoal_instance *self, int fields);

/* As a shoal_view: the kg/m2 of the species from `first` to `last`. */
void columns_sum(const shoal_instance *self, const shoal_tile *tile, int i, int j, int count, double *values, int first,
                 int last);

#endif
