/* The hook and the callbacks that SHOAL_SOLVER gives a module on the host. */
#ifndef SHOAL_DETAIL_SOLVER_MODULE_H
#define SHOAL_DETAIL_SOLVER_MODULE_H

#include <shoal/detail/device_columns.h>
#include <shoal/detail/device_rows.h>
#include <shoal/detail/sweep.h>
#include <shoal/detail/time_step.h>
#include <shoal/kernel.h>
#include <shoal/nesting.h>

typedef struct {
    void (*sweep)(const shoal_scheme *scheme, const shoal_tile *tile, const shoal_step *step);
    double (*crossing_time)(const shoal_scheme *scheme, const shoal_tile *tile);
} shoal_solver_kernels;

typedef shoal_solver_kernels shoal_solver_build(void);

typedef struct {
    shoal_scheme *schemes; /* by grid */
    shoal_solver_kernels kernels;
    const char *defines;
    shoal_service water;
} shoal_solver;

static inline shoal_status shoal_solver_create(shoal_instance *self, shoal_solver_kernels kernels)
{
    const shoal_value *options = shoal_instance_options(self);
    const int order = shoal_value_number(options, "order") == 1 ? 1 : 2;
    const shoal_limiter limiter = shoal_value_is(options, "limiter", "minmod")     ? SHOAL_MINMOD
                                  : shoal_value_is(options, "limiter", "superbee") ? SHOAL_SUPERBEE
                                  : shoal_value_is(options, "limiter", "van_leer") ? SHOAL_VAN_LEER
                                                                                   : SHOAL_MC;
    if (order == 1 && limiter != SHOAL_MC) { /* not refused, so that a study can vary the two apart */
        shoal_warn(self, shoal_value_member(options, "limiter"), "has no effect, since order is 1; leave it out");
    }
    const shoal_service service = shoal_service_find(self, "water");
    const shoal_water *water = shoal_water_find(self);
    const shoal_field *manning = shoal_field_find(self, "manning");
    if (manning && manning->kind == SHOAL_FIXED) {
        shoal_field_declare_read(self, manning);
        ((const shoal_water_service *)service.table)->use_roughness(service.provider, manning);
    } else {
        manning = NULL;
    }
    const shoal_crests crests = shoal_crests_find(self);
    const shoal_heads heads = shoal_heads_find(self);
    shoal_solver *solver = shoal_instance_new_state(self, sizeof *solver);
    *solver = (shoal_solver){
        shoal_instance_allocate(self, (size_t)shoal_grid_count(self), sizeof(shoal_scheme)), kernels,
        shoal_instance_format(
            self, "#define SHOAL_ORDER %d\n#define SHOAL_LIMITER %d\n#define SHOAL_CRESTS %d\n#define SHOAL_HEADS %d\n",
            order, (int)limiter, crests.along[0] != NULL, heads.along[0] != NULL),
        service};
    for (int g = 0; g < shoal_grid_count(self); g++) {
        shoal_meters_of(self, shoal_grid_at(self, g))->are_served |=
            shoal_instance_runs_on(self, shoal_grid_at(self, g));
        solver->schemes[g] = (shoal_scheme){.water = *water,
                                            .manning = manning,
                                            .order = order,
                                            .limiter = limiter,
                                            .registers = shoal_registers_make(self, shoal_grid_at(self, g)),
                                            .crests = crests,
                                            .heads = heads};
    }
    return SHOAL_OK;
}

/* A grid's scheme, completed. Friction, and the level from which eta has a remainder, may still change
 * after the solver's `create`. */
static inline shoal_scheme shoal_solver_scheme(const shoal_solver *solver, const shoal_grid *grid)
{
    const shoal_water_service *water = solver->water.table;
    shoal_scheme scheme = solver->schemes[grid->index];
    scheme.meters = *water->meters(solver->water.provider, grid);
    scheme.friction = *water->friction(solver->water.provider);
    scheme.low = scheme.water.eta->remainder;
    scheme.manning_at_rest = scheme.manning ? (float)scheme.manning->rest : 0;
    return scheme;
}

static inline shoal_status shoal_solver_step(const shoal_solver *solver, const shoal_tile *tile, const shoal_step *step)
{
    const shoal_scheme scheme = shoal_solver_scheme(solver, tile->grid);
    const shoal_water_service *water = solver->water.table;
    water->note_solve(solver->water.provider, tile, false);
    solver->kernels.sweep(&scheme, tile, step);
    water->note_solve(solver->water.provider, tile, true);
    return SHOAL_OK;
}

static inline shoal_status shoal_solver_limit(const shoal_solver *solver, const shoal_tile *tile)
{
    const shoal_scheme scheme = shoal_solver_scheme(solver, tile->grid);
    shoal_tile_limit_step(tile, solver->kernels.crossing_time(&scheme, tile));
    return SHOAL_OK;
}

static inline shoal_status shoal_solver_launch(shoal_instance *self, const shoal_tile *largest, const shoal_step *step)
{
    const shoal_solver *solver = shoal_instance_state(self);
    SHOAL_TRY(shoal_registers_send(self, &solver->schemes[largest->grid->index].registers));
    SHOAL_TRY(shoal_meters_send(self, shoal_meters_of(self, largest->grid)));
    const bool x_first = largest->grid->dimensions == 2 && step->index % 2;
    const shoal_sweep_turn x = {shoal_solver_scheme(solver, largest->grid), x_first};
    const shoal_sweep_turn y = {x.scheme, !x_first};
    shoal_launch both[2];
    both[!x_first] = shoal_rows_launch(&x, largest, solver->defines);
    both[x_first] = shoal_columns_launch(&y, largest, solver->defines);
    const size_t scratch = (SHOAL_BED * (size_t)largest->level_stride + SHOAL_SECTOR) * sizeof(float);
    return shoal_device_launch(self, both, 2, scratch);
}

static inline shoal_status shoal_solver_launch_limit(shoal_instance *self, const shoal_tile *largest)
{
    const shoal_solver *solver = shoal_instance_state(self);
    const shoal_scheme scheme = shoal_solver_scheme(solver, largest->grid);
    return shoal_launch_limit(self, largest,
                              (shoal_launch){"shoal_limit", &scheme, sizeof scheme, 0, 0, solver->defines});
}

#ifdef SHOAL_FOR_BASELINE
#define SHOAL_SOLVER_CALLBACK(symbol, call)                                                                            \
    SHOAL_EXPORT shoal_tile_callback symbol;                                                                           \
    shoal_status symbol(shoal_instance *self, const shoal_tile *tile, const shoal_step *step)                          \
    {                                                                                                                  \
        (void)step;                                                                                                    \
        return call;                                                                                                   \
    }
#define SHOAL_SOLVER_CALLBACKS(name)                                                                                   \
    SHOAL_EXPORT shoal_hook name##_create;                                                                             \
    shoal_status name##_create(shoal_instance *self)                                                                   \
    {                                                                                                                  \
        return shoal_solver_create(self, SHOAL_PICK_KERNEL(self, name##_kernels)());                                   \
    }                                                                                                                  \
    SHOAL_SOLVER_CALLBACK(name##_step, shoal_solver_step(shoal_instance_state(self), tile, step))                      \
    SHOAL_SOLVER_CALLBACK(name##_limit, shoal_solver_limit(shoal_instance_state(self), tile))                          \
    SHOAL_SOLVER_CALLBACK(name##_launch_step, shoal_solver_launch(self, tile, step))                                   \
    SHOAL_SOLVER_CALLBACK(name##_launch_limit, shoal_solver_launch_limit(self, tile))
#else
#define SHOAL_SOLVER_CALLBACKS(name)
#endif

#endif
