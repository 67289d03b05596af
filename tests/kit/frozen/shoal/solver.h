/* Makes a whole component of a Riemann solver. Its file includes this header, defines shoal_solve_edge as
 * edge.h describes, and ends with SHOAL_SOLVER(name); it is compiled as kernel.h describes. The module then
 * has the hook NAME_create and the callbacks NAME_step and NAME_limit, and reads the options `order` and
 * `limiter`. */
#ifndef SHOAL_SOLVER_H
#define SHOAL_SOLVER_H

#include <shoal/kernel.h>
#include <shoal/sweep.h>

/* The least time that a signal, at |u| + sqrt(g h), takes across a cell; NaN if a cell is not finite. No edge
 * has a faster one, not even at a wetting front, so the bound holds from the first step. */
static inline double shoal_crossing_time(const shoal_water *water, const shoal_tile *tile)
{
    const float *eta = shoal_tile_read(tile, water->eta);
    const float *hu = shoal_tile_read(tile, water->hu);
    const float *hv = shoal_tile_read(tile, water->hv);
    const float *bed = shoal_tile_read(tile, water->bed);
    const vreal zero = vsplat(0);
    const vreal gravity = vsplat(water->gravity);
    const vreal dry_depth = vsplat(water->dry_depth);
    const vreal per_height = vsplat(tile->grid->dimensions == 2 ? tile->grid->per_height : 0);
    vreal fastest = zero;
    vreal poison = zero; /* 0 times anything that is not finite is NaN */
    for (int j = 0; j < tile->ny; j++) {
        const vreal per_width = vsplat(tile->grid->per_width[tile->j + j]);
        for (int i = 0; i < tile->nx; i += VLANES) {
            const ptrdiff_t at = j * tile->stride + i;
            const vreal h = vload(eta + at) - vload(bed + at);
            const vreal east = vabs(vload(hu + at));
            const vreal north = vabs(vload(hv + at));
            const vreal wave = h * vsqrt(gravity * h);
            vreal rate =
                vselect(vless(dry_depth, h), vmax((east + wave) * per_width, (north + wave) * per_height) / h, zero);
            vreal sum = h + east + north;
            if (tile->nx - i < VLANES) {
                rate = vselect(vfirst(tile->nx - i), rate, zero);
                sum = vselect(vfirst(tile->nx - i), sum, zero);
            }
            fastest = vmax(fastest, rate);
            poison += sum * zero;
        }
    }
    float rate = 0;
    float fault = 0;
    for (int lane = 0; lane < VLANES; lane++) {
        rate = fastest[lane] > rate ? fastest[lane] : rate;
        fault += poison[lane];
    }
    return isnan(fault) ? NAN : rate > 0 ? 1.0 / rate : INFINITY;
}

typedef struct {
    void (*sweep)(const shoal_scheme *scheme, const shoal_tile *tile, const shoal_step *step);
    double (*crossing_time)(const shoal_water *water, const shoal_tile *tile);
} shoal_solver_kernels;

typedef shoal_solver_kernels shoal_solver_build(void);

typedef struct {
    shoal_scheme scheme;
    shoal_solver_kernels kernels;
} shoal_solver;

static inline shoal_status shoal_solver_create(shoal_instance *self, shoal_solver_kernels kernels)
{
    const shoal_value *options = shoal_instance_options(self);
    shoal_solver *solver = shoal_instance_new_state(self, sizeof *solver);
    solver->kernels = kernels;
    solver->scheme = (shoal_scheme){shoal_water_find(self), shoal_service_find(self, "water"),
                                    shoal_value_number(options, "order") == 1 ? 1 : 2,
                                    shoal_value_is(options, "limiter", "minmod")     ? SHOAL_MINMOD
                                    : shoal_value_is(options, "limiter", "superbee") ? SHOAL_SUPERBEE
                                    : shoal_value_is(options, "limiter", "van_leer") ? SHOAL_VAN_LEER
                                                                                     : SHOAL_MC};
    return SHOAL_OK;
}

#ifdef SHOAL_FOR_BASELINE
#define SHOAL_SOLVER_CALLBACKS(name)                                                                                   \
    SHOAL_EXPORT shoal_hook name##_create;                                                                             \
    SHOAL_EXPORT shoal_tile_callback name##_step, name##_limit;                                                        \
    shoal_status name##_create(shoal_instance *self)                                                                   \
    {                                                                                                                  \
        return shoal_solver_create(self, SHOAL_PICK_KERNEL(self, name##_kernels)());                                   \
    }                                                                                                                  \
    shoal_status name##_step(shoal_instance *self, const shoal_tile *tile, const shoal_step *step)                     \
    {                                                                                                                  \
        const shoal_solver *solver = shoal_instance_state(self);                                                       \
        solver->kernels.sweep(&solver->scheme, tile, step);                                                            \
        return SHOAL_OK;                                                                                               \
    }                                                                                                                  \
    shoal_status name##_limit(shoal_instance *self, const shoal_tile *tile, const shoal_step *step)                    \
    {                                                                                                                  \
        (void)step;                                                                                                    \
        const shoal_solver *solver = shoal_instance_state(self);                                                       \
        shoal_tile_limit_step(tile, solver->kernels.crossing_time(solver->scheme.water, tile));                        \
        return SHOAL_OK;                                                                                               \
    }
#else
#define SHOAL_SOLVER_CALLBACKS(name)
#endif

#define SHOAL_SOLVER(name)                                                                                             \
    SHOAL_DECLARE_KERNEL(shoal_solver_build, name##_kernels);                                                          \
    shoal_solver_kernels SHOAL_KERNEL(name##_kernels)(void)                                                            \
    {                                                                                                                  \
        return (shoal_solver_kernels){shoal_sweep_tile, shoal_crossing_time};                                          \
    }                                                                                                                  \
    SHOAL_SOLVER_CALLBACKS(name)

#endif
