/* Algorithms that visit the tiles several times in a step, such as an iterative solve. docs/passes.md has an example.
 *
 * A callback whose manifest says `runs = "in_passes"` is called with each step of every grid, on the main thread of
 * every rank. It makes the calls below as often as it likes, but all ranks must make the same ones, in the same order.
 * So let it decide only from options, the step, and the results of these calls.
 *
 * The calls work on the step's grid: on all of its tiles, or on those that are awake if the callback `keeps_rest`.
 * They may touch what the callback declares, and the instance's scratch fields. Between passes the callback may not
 * copy windows with the calls of field.h, since another rank may already be in the next pass; shoal_ranks_gather works.
 *
 * If the manifest names `kernels`, the passes go to the run's device. */
#ifndef SHOAL_PASS_H
#define SHOAL_PASS_H

#include <shoal/kernel.h>

/* Defines a kernel as SHOAL_CELL_KERNEL does, for SHOAL_PASS to run. It may read the cells around its own, ghost cells
 * too, in the fields that it does not write. A file that only runs it declares it with SHOAL_DECLARE_PASS_KERNEL. */
#ifdef SHOAL_DEVICE
#define SHOAL_PASS_KERNEL SHOAL_CELL_KERNEL
#else
#define SHOAL_DECLARE_PASS_KERNEL(name) SHOAL_DECLARE_KERNEL(shoal_pass_kernel, name##_pass)
#define SHOAL_PASS_KERNEL(name, type)                                                                                  \
    SHOAL_DECLARE_CELL_KERNEL(name, type);                                                                             \
    SHOAL_DECLARE_PASS_KERNEL(name);                                                                                   \
    void SHOAL_KERNEL(name##_pass)(const void *given, const shoal_tile *tile, const shoal_step *step)                  \
    {                                                                                                                  \
        SHOAL_KERNEL(name)(given, tile, step);                                                                         \
    }                                                                                                                  \
    SHOAL_CELL_SIGNATURE(SHOAL_KERNEL(name), type)

/* Runs such a kernel. The second picks among the instruction sets, for a file that is compiled for each. */
#define SHOAL_PASS(self, name, given) SHOAL_PASS_WITH(self, SHOAL_KERNEL(name##_pass), name, given)
#define SHOAL_PASS_PICKED(self, name, given) SHOAL_PASS_WITH(self, SHOAL_PICK_KERNEL(self, name##_pass), name, given)
#define SHOAL_PASS_WITH(self, function, name, given)                                                                   \
    shoal_pass_run(self, function, &(shoal_launch){#name, &(given), sizeof(given), 0, 0, NULL})

/* It runs on many threads at once, and may do what a tile callback may. */
typedef void shoal_pass_kernel(const void *given, const shoal_tile *tile, const shoal_step *step);

/* [in passes] Calls the function for each tile, with what the launch is given. On a device, launches that kernel in its
 * place, unless the launch names none. */
SHOAL_EXPORT shoal_status shoal_pass_run(shoal_instance *self, shoal_pass_kernel *on_host, const shoal_launch *launch);

/* [create] Has the root reach each frame in steps of one length, as a nest reaches its parent's time, and not in full
 * steps and a short one. It is for a staggered scheme, which gains energy when its step changes. */
SHOAL_EXPORT void shoal_clock_keep_even(shoal_instance *self);

/* [in passes] The longest that the grid's present step could have been, by the limits of its tiles and time.cfl. */
SHOAL_EXPORT double shoal_clock_stable(const shoal_grid *grid);

/* [in passes] Whether they run on a device, which must then be sent the arrays that kernels are given. */
SHOAL_EXPORT bool shoal_pass_is_on_device(const shoal_instance *self);

/* [in passes] Makes the ghost cells of some fields fresh, corners included, as a callback's key `ghosts` does. Inside
 * the grid, and across a periodic side, they copy the neighbouring tile. Beyond the other sides they repeat the nearest
 * cell, which is a zero gradient; but up to the end of `solve`, a field that has a boundary condition gets that. A
 * callback that `keeps_rest` may exchange only evolving and fixed fields, since no others wake a tile,
 * unless it `stays_near`. */
SHOAL_EXPORT shoal_status shoal_halo_exchange(shoal_instance *self, const shoal_field *const *fields, int count);

/* [in passes] The same, for a kernel that reads nothing beyond the grid's sides: the ghost cells there may be stale.
 * It is cheaper for evolving fields, since it applies no boundary condition. */
SHOAL_EXPORT shoal_status shoal_halo_exchange_inner(shoal_instance *self, const shoal_field *const *fields, int count);

/* [in passes] The sum of a * b over all the grid's cells or edges, and levels, asleep or not, and on all ranks. With
 * NULL for b, that of a. Each product is rounded to a double, and their sum is exact: see sum.h. Cells under a nest
 * count. */
SHOAL_EXPORT shoal_status shoal_field_dot(shoal_instance *self, const shoal_field *a, const shoal_field *b,
                                          double *sum);
#endif

#endif
