/* A step: the momentum equation on the edges, and then the continuity equation in the cells.
 *
 * Such a scheme conserves an energy that depends on its step, so steps that alternate, as at frames, would feed its
 * short waves. A step that is shorter than those before is therefore a part of a full one: the state goes that share of
 * the way, which can only lose energy. The full step follows the model's slowly. */
#include "subgrid.h"

#include <math.h>

static const double FOLLOWING = 0.1;

SHOAL_EXPORT shoal_once_callback subgrid_accelerate;
SHOAL_EXPORT shoal_tile_callback subgrid_transport, subgrid_launch_transport, subgrid_limit, subgrid_launch_limit;

/* Friction, and the level from which eta has a remainder, may still change after `create`. */
static subgrid_scheme scheme_of(const shoal_instance *self, const shoal_grid *grid)
{
    subgrid_scheme scheme = state_of(self)->schemes[grid->index];
    scheme.full_step = (float)state_of(self)->full_steps[grid->index];
    scheme.parents_step = grid->parent ? (float)state_of(self)->full_steps[grid->parent->index] : 0;
    scheme.ratio = (float)grid->ratio;
    scheme.low = scheme.water.eta->remainder;
    scheme.friction = shoal_friction_find(self);
    return scheme;
}

shoal_status subgrid_accelerate(shoal_instance *self, const shoal_step *step)
{
    double *full = &state_of(self)->full_steps[step->grid->index];
    const double before = fmax(fmin(*full, shoal_clock_stable(step->grid)), step->dt);
    *full = before - FOLLOWING * step->dt / before * (before - step->dt);
    const subgrid_scheme scheme = scheme_of(self, step->grid);
    const shoal_field *const outflows[] = {scheme.available, scheme.next_discharge[0], scheme.next_velocity[0],
                                           scheme.next_discharge[1], scheme.next_velocity[1]};
    SHOAL_TRY(SHOAL_PASS_PICKED(self, accelerate, scheme));
    return shoal_halo_exchange_inner(self, outflows, 1 + 2 * step->grid->dimensions);
}

shoal_status subgrid_transport(shoal_instance *self, const shoal_tile *tile, const shoal_step *step)
{
    const shoal_service balance = state_of(self)->water;
    const shoal_water_service *water = balance.table;
    const subgrid_scheme scheme = scheme_of(self, tile->grid);
    water->note_solve(balance.provider, tile, false);
    SHOAL_PICK_KERNEL(self, transport)(&scheme, tile, step);
    water->note_solve(balance.provider, tile, true);
    return SHOAL_OK;
}

shoal_status subgrid_launch_transport(shoal_instance *self, const shoal_tile *largest, const shoal_step *step)
{
    (void)step;
    SHOAL_TRY(shoal_registers_send(self, &state_of(self)->schemes[largest->grid->index].registers));
    const subgrid_scheme scheme = scheme_of(self, largest->grid);
    return SHOAL_LAUNCH_CELLS(self, transport, scheme);
}

shoal_status subgrid_limit(shoal_instance *self, const shoal_tile *tile, const shoal_step *step)
{
    const subgrid_scheme scheme = scheme_of(self, tile->grid);
    SHOAL_PICK_KERNEL(self, limit_step)(&scheme, tile, step);
    return SHOAL_OK;
}

shoal_status subgrid_launch_limit(shoal_instance *self, const shoal_tile *largest, const shoal_step *step)
{
    (void)step;
    const subgrid_scheme scheme = scheme_of(self, largest->grid);
    return shoal_launch_limit(self, largest, (shoal_launch){"limit_step", &scheme, sizeof scheme, 0, 0, NULL});
}
