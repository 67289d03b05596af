/* The service "frames": a grid's fields on other cells, such as coarser ones, for a writer's `source`. */
#ifndef SHOAL_FRAMES_H
#define SHOAL_FRAMES_H

#include <shoal/component.h>

typedef struct {
    size_t size;
    void (*axes)(const shoal_instance *provider, const shoal_grid *grid, shoal_axis *x, shoal_axis *y);
    /* [main] As shoal_field_view, with a window of those axes' cells. */
    shoal_status (*view)(shoal_instance *provider, const shoal_grid *grid, const shoal_field *field, int level,
                         shoal_window window, double *values);
} shoal_frames_service;

#endif
