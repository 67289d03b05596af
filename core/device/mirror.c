/* The tables by which kernels know each grid. */
#include "device/device.h"

#include <string.h>

static shoal_status mirror_grid(shoal_model *model, grid *mesh)
{
    arena *memory = &model->ctx.memory;
    const shoal_grid *shown = &mesh->shown;
    const size_t tiles = (size_t)mesh->tiles.count;
    const size_t rows = (size_t)(shown->y.cells + SHOAL_GHOSTS + SHOAL_GHOSTS + 1);
    const float *const floats[] = {shown->per_width, shown->south_edge, shown->per_area, shown->curvature};
    grid_mirror *mirror = mesh->mirror = arena_allocate(memory, 1, sizeof *mirror);
    shoal_array metric = {NULL, rows * (sizeof(double) + 4 * sizeof(float)), 0};
    shoal_array *arrays[4 + KEPT_LISTS] = {&metric, &mirror->table, &mirror->reports};
    mirror->table.size = tiles * (size_t)(1 + model->domain.fields.count) * sizeof(int64_t);
    mirror->reports.size = (1 + tiles) * sizeof(shoal_report);
    for (int k = 0; k < KEPT_LISTS; k++) {
        arrays[3 + k] = &mirror->lists[k];
        mirror->lists[k].size = tiles * sizeof(int32_t);
    }
    for (shoal_array **array = arrays; *array; array++) {
        (*array)->host = arena_allocate(memory, (*array)->size, 1);
    }
    memcpy(metric.host, shown->area - SHOAL_GHOSTS, rows * sizeof(double));
    for (size_t k = 0; k < 4; k++) {
        memcpy((char *)metric.host + rows * (sizeof(double) + k * sizeof(float)), floats[k] - SHOAL_GHOSTS,
               rows * sizeof(float));
    }
    for (shoal_array **array = arrays; *array; array++) {
        SHOAL_TRY(shoal_device_send(&model->handle, *array));
    }
    mirror->dispatch = (shoal_dispatch){.table = mirror->table.place,
                                        .reports = mirror->reports.place,
                                        .metric = metric.place,
                                        .nowhere = mesh->first_cell * (int64_t)sizeof(double),
                                        .x = shown->x,
                                        .y = shown->y,
                                        .radius = shown->radius,
                                        .stride = mesh->stride,
                                        .level_stride = mesh->level_stride,
                                        .per_height = shown->per_height,
                                        .index = shown->index,
                                        .dimensions = shown->dimensions,
                                        .spherical = shown->spherical,
                                        .periodic = {shown->periodic[0], shown->periodic[1]},
                                        .tile_nx = mesh->tile_nx,
                                        .tile_ny = mesh->tile_ny,
                                        .columns = mesh->columns,
                                        .rows = mesh->rows,
                                        .field_count = model->domain.fields.count,
                                        .first_field = (uintptr_t)model->domain.field_room,
                                        .field_size = sizeof(field)};
    for (int k = 0; k < model->domain.fields.count; k++) {
        mirror->dispatch.doubles |=
            model->domain.fields.items[k]->shown.element_size == sizeof(double) ? (uint64_t)1 << k : 0;
    }
    return SHOAL_OK;
}

/* The memory starts with room for any plane, where a kernel's undeclared writes go. */
shoal_status device_lay_out(shoal_model *model)
{
    size_t nowhere = 0;
    for (int g = 0; g < model->domain.grids.count; g++) {
        for (int k = 0; k < model->domain.fields.count; k++) {
            const size_t size = grid_plane_bytes(model->domain.grids.items[g], model->domain.fields.items[k]);
            nowhere = size > nowhere ? size : nowhere;
        }
    }
    model->device->used = 2 * nowhere;
    for (int g = 0; g < model->domain.grids.count; g++) {
        SHOAL_TRY(mirror_grid(model, model->domain.grids.items[g]));
    }
    return SHOAL_OK;
}
