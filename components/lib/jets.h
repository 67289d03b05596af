/* Keeps jets from growing where a level is held. */
#ifndef SHOAL_LIB_JETS_H
#define SHOAL_LIB_JETS_H

#include <shoal/water.h>

/* Sums over the cells along a side, which start as zeros. */
typedef struct {
    double inflow, conveyance;
} jet_gauge;

/* Adds a cell, with its depth and its discharge inward. */
void jets_count(const shoal_water *water, jet_gauge *gauge, double h, double q);

/* Once all are added: by how much to lower the level outside a cell. */
double jets_drawdown(const shoal_water *water, jet_gauge gauge, double h, double q);

#endif
