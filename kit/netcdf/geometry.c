/* Which cells a file holds, how they are cut into chunks, and what its variables are called. */
#include "netcdf/file.h"

#include <netcdf.h>
#include <stdio.h>

enum { CHUNK_CELLS = 1 << 16, CHUNK_SIDE = 256 };

shoal_axis grid_file_axis(const grid_file *file, int axis)
{
    const shoal_lattice lattice = shoal_lattice_of(file->grid, file->pixels ? file->pixels : 1);
    shoal_axis axes[] = {lattice.x, lattice.y};
    if (file->source.table) {
        ((const shoal_frames_service *)file->source.table)->axes(file->source.provider, file->grid, &axes[0], &axes[1]);
    }
    return axes[axis];
}

shoal_window grid_file_pixels_of(const grid_file *file, shoal_window cells)
{
    const int64_t across = file->pixels ? file->pixels : 1;
    const int64_t up = file->grid->dimensions == 2 ? across : 1;
    return (shoal_window){cells.i * across, cells.j * up, cells.nx * across, cells.ny * up};
}

shoal_window grid_file_cells(const grid_file *file)
{
    return file->window.nx ? grid_file_pixels_of(file, file->window)
                           : (shoal_window){0, 0, grid_file_axis(file, 0).cells, grid_file_axis(file, 1).cells};
}

variable_name grid_file_name(const grid_file *file, const char *name)
{
    variable_name full;
    if (file->raw && file->grid->parent) {
        snprintf(full.text, sizeof full.text, "nest%d.%s", file->grid->index, name);
    } else {
        snprintf(full.text, sizeof full.text, "%s", name);
    }
    return full;
}

static int64_t even_part(int64_t length, int64_t most, int64_t unit)
{
    const int64_t parts = (length + most - 1) / most;
    return ((length + parts - 1) / parts + unit - 1) / unit * unit;
}

/* Chunks divide the grid evenly, since a part-filled one is stored whole. A run that resumes finds them by this rule,
 * so it is part of the checkpoint's format. Those of pixels hold whole cells. */
shoal_window grid_file_chunk(const grid_file *file)
{
    const shoal_window all = grid_file_cells(file);
    const int64_t widest = file->grid->dimensions == 2 ? CHUNK_SIDE : CHUNK_CELLS;
    const shoal_window cell = grid_file_pixels_of(file, (shoal_window){0, 0, 1, 1});
    return (shoal_window){0, 0, even_part(all.nx, widest, cell.nx), even_part(all.ny, CHUNK_SIDE, cell.ny)};
}

double grid_file_fill(const grid_file *file, const shoal_field *field)
{
    const double fill = file->raw ? field->rest : NC_FILL_DOUBLE;
    return field->element_size == sizeof(float) ? (float)fill : fill;
}
