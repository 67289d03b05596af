/* The component: it cuts each step into as many substeps of stress.c as the constant viscosity needs. Smagorinsky's
 * needs none of its own, since the strain over a step is bounded by the Courant number. */
#include "stress.h"

#include <math.h>
#include <shoal/nesting.h>
#include <shoal/subgrid.h>

enum { MOST_SUBSTEPS = 256 };

static const double SMAGORINSKY = 0.2;

/* Cells that are narrower still, near a pole, get less viscosity and not more substeps. */
static const double MOST_NARROWING = 10;

typedef struct {
    mixing given;
    bool has_warned;
} viscosity;

SHOAL_EXPORT shoal_hook viscosity_create;
SHOAL_EXPORT shoal_once_callback viscosity_step;

static shoal_status check_solvers(shoal_instance *self)
{
    const shoal_instance *staggered = shoal_service_find(self, "staggered").provider;
    if (staggered && shoal_instance_runs_on(self, shoal_grid_at(self, 0))) {
        return shoal_refuse(self, NULL,
                            "cannot follow %s, which is linear; use fwave, or list %s in a nest's own `solve`",
                            shoal_instance_name(staggered), shoal_instance_name(self));
    }
    for (int g = 0; g < shoal_grid_count(self); g++) {
        const shoal_grid *grid = shoal_grid_at(self, g);
        const shoal_instance *subgrid = shoal_subgrid_find(self, grid).provider;
        if (subgrid && shoal_instance_runs_on(self, grid)) {
            return shoal_refuse(self, NULL,
                                "cannot follow %s, whose channels and crests within the cells it does not see; leave "
                                "it out on %s, or use fwave there",
                                shoal_instance_name(subgrid), grid->name);
        }
    }
    return SHOAL_OK;
}

shoal_status viscosity_create(shoal_instance *self)
{
    const shoal_value *options = shoal_instance_options(self);
    const double constant = shoal_value_number(options, "constant");
    const double given = shoal_value_number(options, "smagorinsky");
    const double smagorinsky = !isnan(given) ? given : constant > 0 ? 0 : SMAGORINSKY;
    SHOAL_TRY(check_solvers(self));
    if (constant == 0 && smagorinsky == 0) {
        return shoal_refuse(self, shoal_value_member(options, "smagorinsky"),
                            "this and `constant` are both 0, so nothing would be mixed; raise one, or take %s out of "
                            "groups.solve",
                            shoal_instance_name(self));
    }
    viscosity *state = shoal_instance_new_state(self, sizeof *state);
    state->given = (mixing){.water = *shoal_water_find(self),
                            .low = shoal_water_find(self)->eta->remainder,
                            .crests = shoal_crests_find(self),
                            .base = (float)constant,
                            .smagorinsky = (float)(smagorinsky * smagorinsky)};
    for (int axis = 0; axis < 2; axis++) {
        state->given.gains[axis] = shoal_field_scratch(self, sizeof(float), 1, SHOAL_CENTRES);
    }
    return SHOAL_OK;
}

/* 1/dx^2 + 1/dy^2 in the narrowest row, which is the first or the last. */
static double stiffness_of(const shoal_grid *grid)
{
    const double narrowest = fmaxf(grid->per_width[0], grid->per_width[grid->y.cells - 1]);
    const double per_width = fmin(narrowest, MOST_NARROWING * grid->per_width[grid->y.cells / 2]);
    return per_width * per_width + (grid->dimensions == 2 ? (double)grid->per_height * grid->per_height : 0);
}

/* Beside Smagorinsky's part, the constant may take only half of what is stable. */
static int count_substeps(shoal_instance *self, viscosity *state, const shoal_step *step)
{
    const double room = STABLE_MIXING * (state->given.smagorinsky > 0 ? 0.5 : 0.9);
    const double needed = ceil(step->dt * state->given.base * stiffness_of(step->grid) / room);
    if (needed > MOST_SUBSTEPS && !state->has_warned) {
        state->has_warned = true;
        shoal_warn(self, shoal_value_member(shoal_instance_options(self), "constant"),
                   "a step of %.3g s on the grid %s would need over %d substeps, so it mixes as if by %.3g m2/s; lower "
                   "this, or time.cfl",
                   step->dt, step->grid->name, MOST_SUBSTEPS,
                   MOST_SUBSTEPS * STABLE_MIXING / (step->dt * stiffness_of(step->grid)));
    }
    return (int)fmin(fmax(needed, 1), MOST_SUBSTEPS);
}

shoal_status viscosity_step(shoal_instance *self, const shoal_step *step)
{
    viscosity *state = shoal_instance_state(self);
    const int substeps = count_substeps(self, state, step);
    mixing given = state->given;
    given.dt = (float)(step->dt / substeps);
    given.is_root = !step->grid->parent;
    const shoal_field *const fields[] = {given.water.hu, given.water.hv, given.water.eta, given.water.bed};
    int stale = shoal_field_changes(given.water.bed) ? 4 : 3;
    for (int k = 0; k < substeps; k++, stale = 2) {
        SHOAL_TRY((given.is_root ? shoal_halo_exchange_inner : shoal_halo_exchange)(self, fields, stale));
        SHOAL_TRY(SHOAL_PASS_PICKED(self, find_gains, given));
        SHOAL_TRY(SHOAL_PASS_PICKED(self, add_gains, given));
    }
    return SHOAL_OK;
}
