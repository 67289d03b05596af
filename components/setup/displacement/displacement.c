/* Lifts the bed and the water on it by a raster of vertical displacement, which is zero outside its file. */
#include "lib/resample.h"

#include <shoal/water.h>
#include <stdlib.h>

typedef struct {
    raster_source source;
    cell_tally holes;
} displacement;

SHOAL_EXPORT shoal_hook displacement_create, displacement_open, displacement_verify, displacement_destroy;
SHOAL_EXPORT shoal_tile_callback displacement_apply;

shoal_status displacement_create(shoal_instance *self)
{
    shoal_instance_new_state(self, sizeof(displacement));
    return SHOAL_OK;
}

shoal_status displacement_open(shoal_instance *self)
{
    displacement *state = shoal_instance_state(self);
    return raster_source_open(self, shoal_instance_options(self), &state->source);
}

static shoal_status lift(shoal_instance *self, const shoal_tile *tile, raster_sample *samples, double *uplift)
{
    displacement *state = shoal_instance_state(self);
    const shoal_service water = shoal_service_find(self, "water");
    bool touched = false;
    SHOAL_TRY(raster_source_sample(&state->source, tile, samples, &touched));
    for (int j = 0; touched && j < tile->ny; j++) {
        for (int i = 0; i < tile->nx; i++) {
            const raster_sample sample = samples[j * tile->nx + i];
            uplift[i] = state->source.raster->positive_down ? -sample.sum : sample.sum;
            if (sample.missing > 0) {
                cell_tally_add(&state->holes, tile, i, j);
            }
        }
        ((const shoal_water_service *)water.table)->lift_row(water.provider, tile, j, uplift);
    }
    return SHOAL_OK;
}

shoal_status displacement_apply(shoal_instance *self, const shoal_tile *tile, const shoal_step *step)
{
    (void)step;
    raster_sample *samples = malloc((size_t)tile->nx * (size_t)tile->ny * sizeof *samples);
    double *uplift = malloc((size_t)tile->nx * sizeof *uplift);
    const shoal_status status =
        samples && uplift ? lift(self, tile, samples, uplift) : shoal_fail(self, "out of memory");
    free(samples);
    free(uplift);
    return status;
}

shoal_status displacement_verify(shoal_instance *self)
{
    const displacement *state = shoal_instance_state(self);
    const shoal_grid *grid = shoal_grid_at(self, 0);
    const raster_source *source = &state->source;
    if (state->holes.count) {
        return shoal_refuse(self, source->file,
                            "%s has holes (missing values) in %s; "
                            "write 0 where nothing moves",
                            shoal_value_text(source->file, NULL), describe_tally(self, state->holes));
    }
    if (!source->reaches_grid) {
        shoal_warn(self, source->file, "moves nothing: it covers %s, and the grid spans %s; check the coordinates",
                   describe_extent(self, source->raster->x, source->raster->y),
                   describe_extent(self, grid->x, grid->y));
    }
    return displacement_destroy(self);
}

shoal_status displacement_destroy(shoal_instance *self)
{
    raster_source_close(&((displacement *)shoal_instance_state(self))->source);
    return SHOAL_OK;
}
