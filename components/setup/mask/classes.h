/* The mask's raster. Its values are classes, so each place takes that of the pixel which it lies in. */
#ifndef MASK_CLASSES_H
#define MASK_CLASSES_H

#include <shoal/kit/resampler.h>

/* SFINCS's classes of the cells along an open edge. */
enum { CLASS_LEVEL = 2, CLASS_OUTFLOW = 3 };

/* [open] `options` may be NULL, and *raster is then too. Close it even if this fails. */
shoal_status classes_open(shoal_instance *self, const shoal_value *options, shoal_resampler **raster);

/* Clears the cells of the root's row j at whose centres the raster is 0, or has no value. */
shoal_status classes_clear_row(shoal_instance *self, const shoal_resampler *raster, int64_t j, uint8_t *active);

/* The class of the last active pixel on the way from a cell's centre to its neighbour's. */
shoal_status classes_at_side(const shoal_resampler *raster, const shoal_grid *grid, shoal_window cell, int side,
                             double *class);

#endif
