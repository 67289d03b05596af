/* How far waves get. A cell's *exposure* is the least depth on the deepest way to it from the open sea, below the sea
 * level. It falls to 0 at the shore, and stays so on land and in all water behind that. Behind a bar it is the bar's
 * depth. A way must be as wide as an entrance, and keep a cell away from land. These maps are of whole grids. */
#ifndef WAVE_SETUP_EXPOSURE_H
#define WAVE_SETUP_EXPOSURE_H

#include <shoal/component.h>

enum { BEARINGS = 8 }; /* east, north-east and so on, in cells */
static const int BEARING[BEARINGS][2] = {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};

/* Each map has a value for every cell, row by row. */
typedef struct coast {
    const shoal_grid *grid;
    const struct coast *parent;
    float *depth;    /* of still water, at most the deepest that matters; 0 on land, and NaN in inactive cells */
    float *exposure; /* NaN in inactive cells */
    float *work, *spare;
} coast;

/* Allocates and fills the maps, after the parent's. Call coast_free whatever this returns. */
shoal_status coast_survey(shoal_instance *self, coast *map, float deepest);
void coast_free(coast *map);

/* Makes a nest and its parent agree, so that water which is at rest on one is so on the other. */
void coast_join(const shoal_instance *self, const coast *nest);

/* For a grid whose outside has no set-up: the cells that face that have none, and so hold it inside. */
void coast_enclose(const shoal_instance *self, const coast *map, float deepest);

/* Fills `work` with the metres of open water toward a bearing, up to `longest`, after the parent's. */
void coast_measure_fetch(const coast *map, int bearing, float longest);

/* The index of a cell, across a periodic side too; -1 beyond the others. */
int64_t coast_index(const shoal_grid *grid, int64_t i, int64_t j);

/* Of the parent's cell that holds a nest's, which may lie beyond the rim. */
int64_t coast_parents_index(const shoal_grid *nest, int64_t i, int64_t j);

/* Replaces each value of `work` by the least, or for a sign of -1 the greatest, within so many cells along x and y.
 * NaN does not count. */
void coast_filter(const coast *map, int64_t along_x, int64_t along_y, float sign);

#endif
