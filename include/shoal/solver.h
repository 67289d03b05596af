/* Makes a whole component of a Riemann solver. Its file includes this header, defines shoal_solve_edge as
 * edge.h describes, and ends with SHOAL_SOLVER(name); it is compiled as kernel.h describes. The module then
 * has the hook NAME_create and the callbacks NAME_step and NAME_limit, with NAME_launch_step and NAME_launch_limit
 * for a device. It reads the options `order` and `limiter`. */
#ifndef SHOAL_SOLVER_H
#define SHOAL_SOLVER_H

#include <shoal/edge.h>
#include <shoal/kernel.h>

#ifdef SHOAL_DEVICE

#include <shoal/detail/device_columns.h>
#include <shoal/detail/device_rows.h>
#include <shoal/detail/time_step.h>

#define SHOAL_SOLVER(name)

#else

#include <shoal/detail/solver_module.h>

#define SHOAL_SOLVER(name)                                                                                             \
    SHOAL_DECLARE_KERNEL(shoal_solver_build, name##_kernels);                                                          \
    shoal_solver_kernels SHOAL_KERNEL(name##_kernels)(void)                                                            \
    {                                                                                                                  \
        return (shoal_solver_kernels){shoal_sweep_tile, shoal_crossing_time};                                          \
    }                                                                                                                  \
    SHOAL_SOLVER_CALLBACKS(name)

#endif

#endif
