/* The Coriolis force, d(hu)/dt = f hv and d(hv)/dt = -f hu with f = 2 Omega sin(latitude).
 * Over a step it is a rotation by f dt, which is applied exactly, and so does no work. */
#include <math.h>
#include <shoal/water.h>

typedef struct {
    const shoal_water *water;
    double rotation, latitude;
} coriolis;

SHOAL_EXPORT shoal_hook coriolis_create;
SHOAL_EXPORT shoal_tile_callback coriolis_step;

shoal_status coriolis_create(shoal_instance *self)
{
    const shoal_value *options = shoal_instance_options(self);
    const shoal_value *latitude = shoal_value_member(options, "latitude");
    coriolis *state = shoal_instance_new_state(self, sizeof *state);
    *state =
        (coriolis){shoal_water_find(self), shoal_value_number(options, "rotation"), shoal_value_number(latitude, NULL)};
    if (shoal_grid_at(self, 0)->spherical) {
        return latitude ? shoal_refuse(self, latitude, "a spherical grid has its own latitudes; remove this")
                        : SHOAL_OK;
    }
    return latitude ? SHOAL_OK : shoal_refuse(self, NULL, "a cartesian grid has no latitude; set coriolis.latitude");
}

shoal_status coriolis_step(shoal_instance *self, const shoal_tile *tile, const shoal_step *step)
{
    const coriolis *state = shoal_instance_state(self);
    const int nx = tile->nx;
    for (int j = 0; j < tile->ny; j++) {
        float *hu = (float *)shoal_tile_write(tile, state->water->hu) + j * tile->stride;
        float *hv = (float *)shoal_tile_write(tile, state->water->hv) + j * tile->stride;
        const double latitude = tile->grid->spherical ? shoal_axis_centre(tile->grid->y, tile->j + j) : state->latitude;
        const double angle = 2 * state->rotation * sin(latitude * M_PI / 180) * step->dt;
        /* The cosine itself would round to a steady gain or loss. */
        const float cosine_less_one = (float)(cos(angle) - 1);
        const float sine = (float)sin(angle);
#pragma omp simd
        for (int i = 0; i < nx; i++) {
            const float east = hu[i];
            const float north = hv[i];
            hu[i] = east + (cosine_less_one * east + sine * north);
            hv[i] = north + (cosine_less_one * north - sine * east);
        }
    }
    return SHOAL_OK;
}
