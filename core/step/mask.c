/* The calls of mask.h. */
#include "plugin/model.h"

#include <shoal/mask.h>

void shoal_field_mark_inactive(shoal_instance *self, const shoal_field *marker, float value)
{
    shoal_field_set_rest(marker, value);
    self->model->domain.marker = field_of(marker);
}

void shoal_tile_deactivate(const shoal_tile *shown)
{
    tile *piece = tile_of(shown);
    piece->inactive = piece->stopped = true;
    piece->awake = false;
}

bool shoal_window_is_inactive(const shoal_grid *mesh, shoal_window window)
{
    bool inactive = grid_of(mesh)->domain->marker;
    for (overlap part = {0}; inactive && next_overlap(grid_of(mesh), window, &part);) {
        inactive = part.piece->inactive;
    }
    return inactive;
}
