/* From a vortex to what its kernels take. */
#include "vortex.h"

static half_angle half_of(double degrees)
{
    return (half_angle){sin(degrees * RADIANS / 2), cos(degrees * RADIANS / 2)};
}

static shoal_array angles_of(shoal_instance *self, shoal_axis axis)
{
    half_angle *all = shoal_instance_allocate(self, (size_t)axis.cells, sizeof *all);
    for (int64_t k = 0; k < axis.cells; k++) {
        all[k] = half_of(shoal_axis_centre(axis, k));
    }
    return (shoal_array){all, (size_t)axis.cells * sizeof *all, 0};
}

gale gale_prepare(shoal_instance *self, const shoal_grid *grid, const shoal_air *air)
{
    return grid->spherical ? (gale){air->stress, angles_of(self, grid->x), .rows = angles_of(self, grid->y),
                                    .detail = air->stress.water.bed->detail}
                           : (gale){.stress = air->stress, .detail = air->stress.water.bed->detail};
}

profile gale_profile(const vortex *now, const vortex_rules *rules, double strength)
{
    const double *logs = now->log_radii;
    const double gain = sqrt(strength) * rules->ten_minute;
    return (profile){.shape = (float)now->shape,
                     .log_power = (float)(now->shape * now->log_radius),
                     .mean = (float)(now->shape * ((logs[0] + logs[1]) + (logs[2] + logs[3])) / 4),
                     .by_east = (float)(now->shape * ((logs[0] + logs[1]) - (logs[2] + logs[3])) * M_SQRT2 / 4),
                     .by_north = (float)(now->shape * ((logs[0] - logs[1]) + (logs[3] - logs[2])) * M_SQRT2 / 4),
                     .by_both = (float)(now->shape * ((logs[0] - logs[1]) + (logs[2] - logs[3])) / 2),
                     .wind_square = (float)(M_E * now->wind * now->wind),
                     .half_f = (float)(fabs(now->coriolis) / 2),
                     .deficit = (float)(strength * now->deficit),
                     .around = (float)(gain * rules->boundary_layer * copysign(rules->inflow_cosine, now->coriolis)),
                     .inward = (float)(gain * rules->boundary_layer * rules->inflow_sine),
                     .east = (float)(gain * now->east / now->wind),
                     .north = (float)(gain * now->north / now->wind),
                     .per_fade = (float)(3 / rules->reach)};
}

void gale_move(gale *storm, const vortex *now, const vortex_rules *rules, double strength)
{
    storm->x = now->x;
    storm->y = now->y;
    storm->longitude = half_of(now->x);
    storm->latitude = half_of(fmax(fmin(now->y, 90), -90));
    storm->shape = gale_profile(now, rules, strength);
}
