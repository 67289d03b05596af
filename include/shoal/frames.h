/* The service "frames": a grid's fields on other cells, such as coarser ones, for a writer's `source`. */
#ifndef SHOAL_FRAMES_H
#define SHOAL_FRAMES_H

#include <shoal/component.h>

typedef struct {
    size_t size;
    /* [any] */
    void (*axes)(const shoal_instance *provider, const shoal_grid *grid, shoal_axis *x, shoal_axis *y);
    /* [main, or in shoal_parallel_for] As shoal_field_view, with a window of those axes' cells. */
    shoal_status (*view)(shoal_instance *provider, const shoal_grid *grid, const shoal_field *field, int level,
                         shoal_window window, double *values);
    /* [main] As shoal_field_version for any field. Optional: without it, every frame is computed anew. */
    uint64_t (*version)(const shoal_instance *provider, const shoal_grid *grid, shoal_window window);
} shoal_frames_service;

#endif
