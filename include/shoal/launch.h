/* A component's work on a device, such as a GPU.
 *
 * The manifest's `kernels` names a source file beside it, which the device compiles with prelude.h in place of
 * component.h. A callback's `launch` names a shoal_tile_callback that stands in for it there. That gets a tile with
 * only the shape of the largest, and launches kernels, which run on all the tiles that the callback would have. It may
 * be called several times in a step, for batches of tiles. The core moves the fields that the callback declares.
 *
 * What a kernel is given is copied as bytes. It may hold numbers, fields and shoal_arrays, but no other pointer. */
#ifndef SHOAL_LAUNCH_H
#define SHOAL_LAUNCH_H

#include <shoal/component.h>

enum { SHOAL_MOST_GIVEN = 512 }; /* bytes */

/* Memory of the component's, and its copy on the device. */
typedef struct {
    SHOAL_GLOBAL void *host;
    size_t size;
    int64_t place; /* 0 until it has one there */
} shoal_array;

/* Another grid than the kernel's own: see shoal_device_reach. Only prelude.h reads the members. */
typedef struct {
    int64_t table, stride;
    uint64_t absent;
    int32_t tile_nx, tile_ny, columns, rows;
} shoal_other_grid;

#ifdef SHOAL_DEVICE
#define shoal_array_at(tile, array) ((array).place ? shoal_tile_memory(tile, (array).place) : 0)
#else
#define shoal_array_at(tile, array) ((void)(tile), (array).host)

typedef struct {
    const char *kernel;
    const void *given;
    size_t size;
    int columns, rows;   /* of work-items for each tile; or 0, for one a cell */
    const char *defines; /* lines that go before the source, or NULL */
} shoal_launch;

/* A callback's `windows`, for work on so few cells that it is best left on the host, as along a line or at points. On
 * the main thread it names the cells of the step's grid that the callback will touch, and returns how many windows
 * those are. Only they are fetched from a device and sent back, and tiles without any are passed over. If the callback
 * is `ghosts_only`, they are ghost cells, and it sets them all in each field that it writes. Without a device, this is
 * not called. */
typedef int shoal_windows_callback(shoal_instance *self, const shoal_step *step, const shoal_window **windows);

/* [any, after every `create`] Whether the evolving fields stay on a device from step to step. */
SHOAL_EXPORT bool shoal_device_holds_state(const shoal_instance *self);

/* [any, after every `create`] Whether the instance's launches are used: there is a device, and it may run there. */
SHOAL_EXPORT bool shoal_device_runs(const shoal_instance *self);

/* [launch] Runs kernels in turn, and does not wait for them. They share so many bytes of scratch for each tile; if
 * memory is short, the tiles take turns. */
SHOAL_EXPORT shoal_status shoal_device_launch(shoal_instance *self, const shoal_launch *launches, int count,
                                              size_t scratch);

/* [launch] The same, where each kernel is in the source of its own instance. */
SHOAL_EXPORT shoal_status shoal_device_launch_jointly(shoal_instance *self, const shoal_instance *const *authors,
                                                      const shoal_launch *launches, int count, size_t scratch);

#define SHOAL_LAUNCH_CELLS(self, kernel, given)                                                                        \
    shoal_device_launch(self, &(shoal_launch){#kernel, &(given), sizeof(given), 0, 0, NULL}, 1, 0)

/* [launch] As shoal_tile_fill_ghosts, on each tile for which shoal_tile_ghosts_stale holds. */
SHOAL_EXPORT shoal_status shoal_device_fill_ghosts(shoal_instance *self, const shoal_field *field);

/* [launch, or main once the device is in use] Copy an array to the device, and back. An empty one is left alone. */
SHOAL_EXPORT shoal_status shoal_device_send(shoal_instance *self, shoal_array *array);
SHOAL_EXPORT shoal_status shoal_device_fetch(shoal_instance *self, const shoal_array *array);

/* [launch] Gives a tally of doubles a place on the device. What kernels add there joins it whenever it is pooled. */
SHOAL_EXPORT shoal_status shoal_device_tally(shoal_instance *self, shoal_array *array);

/* [launch] The same for a tally of int64_t. */
SHOAL_EXPORT shoal_status shoal_device_counter(shoal_instance *self, shoal_array *array);

/* [launch, or main] Lets kernels on any grid read a window of this one, through shoal_other_cell: the stored fields
 * that the instance's launches declare. Outside a launch, it sets *done only if the instance launches
 * kernels, the device holds the state, and the run is not on ranks. */
SHOAL_EXPORT shoal_status shoal_device_reach(shoal_instance *self, const shoal_grid *grid, shoal_window window,
                                             shoal_other_grid *other, bool *done);

/* ---- Looking at fields without fetching them. These calls set *done only if the device holds the cells and can show
 * them: a field with a view needs its manifest's `launch_view`, which launches a SHOAL_VIEW_KERNEL. ---- */

/* [main] Views level 0 of some cells, given as pairs of int64_t, into doubles from the index `first` of an array that
 * stays on the device. */
SHOAL_EXPORT shoal_status shoal_device_sample(shoal_instance *self, const shoal_grid *grid, const shoal_field *field,
                                              shoal_array *cells, shoal_array *values, int64_t first, bool *done);

/* [main, after a sample or a reach of the grid that was done] Runs a kernel once for each of its items, and does not
 * wait for it. It works on arrays, such as that sample, and may touch no field of its tile.
 * [launch of a callback that keeps rest] The same on that grid, but it may find cells with shoal_awake_cell. */
SHOAL_EXPORT shoal_status shoal_device_launch_once(shoal_instance *self, const shoal_grid *grid,
                                                   const shoal_launch *launch);

/* [main, or in shoal_parallel_for] Views a window into the scratch, as doubles. Runs a kernel once, which leaves a
 * double for each of its items after those, and fetches these results. */
SHOAL_EXPORT shoal_status shoal_device_reduce(shoal_instance *self, const shoal_grid *grid, const shoal_field *field,
                                              int level, shoal_window window, const shoal_launch *launch,
                                              double *results, bool *done);

/* [a callback that runs once] Calls a function that reads the fields, and sees them and the clock as they are now. With
 * a device that may be some steps later, once they have arrived; but before the instance's next such call, `save` or
 * `finish`. If `create` has declared a field that follows the clock, it is at once. */
SHOAL_EXPORT shoal_status shoal_device_postpone(shoal_instance *self, shoal_hook *read);
#endif

#endif
