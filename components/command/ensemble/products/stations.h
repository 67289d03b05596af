/* The products at stations: each member's peak, the figures that maps have too, and hazard curves. */
#ifndef PRODUCTS_STATIONS_H
#define PRODUCTS_STATIONS_H

#include "layout.h"
#include "survey.h"

/* During the layout, after the maps'. It writes CURVES_FILE too. */
shoal_status stations_define(const layout *file, const survey *found);

/* After it. */
shoal_status stations_write(const layout *file, const survey *found);

#endif
