/* What a component is made of, and what it may ask of the core.
 *
 * A component is a module, NAME.so, and a manifest, NAME.cfg, that names the module's symbols.
 * An instance lives through these calls, all optional:
 *
 *   create     read options, find fields and services, claim output files
 *   open       read input files. Skipped by `shoal resume`, so keep what matters through `save`
 *   (the callbacks of the group `setup`, then those of `refine`, `survey`, `merge` and `prepare`)
 *   verify     refuse what set-up found wrong. Up to here, write nothing
 *   estimate   only in `shoal check`, which ends here: say what the run would cost
 *   restore    only when a run resumes: take back what `save` stored
 *   start      open output files. In a new run it waits for the first step if the instance claims files, or if the
 *              manifest says `reads_initial_state`; that also repeats `prepare` if the host has written a field by then
 *   (the groups after `solve` once, on the initial state; then every group, step after step)
 *   reserve    now and then, under a wall limit: say how long a stop would take
 *   save       whenever a checkpoint is taken
 *   finish     the run has ended or stopped: complete the output
 *   destroy    always, even if `create` failed after making the state
 */
#ifndef SHOAL_COMPONENT_H
#define SHOAL_COMPONENT_H

#include <shoal/field.h>

/* Every module carries the ABI of the headers that it was compiled with, so that an older Shoal can refuse it. */
SHOAL_EXPORT __attribute__((weak)) const int shoal_module_abi = SHOAL_ABI; /* NOLINT(misc-definitions-in-headers) */

/* Numbers and text that an instance keeps in a checkpoint. */
typedef struct shoal_record shoal_record;

/* Declare each symbol with its type, as in `SHOAL_EXPORT shoal_hook rain_create;`. Tile callbacks run
 * on many threads at once: they may change their own tile, but not the instance's state. */
typedef shoal_status shoal_hook(shoal_instance *self);
typedef shoal_status shoal_record_hook(shoal_instance *self, shoal_record *record);
/* Says whether the inputs call for the components that the manifest `brings`. It is called after `create`, on an
 * instance that is made only for this, on one rank. */
typedef shoal_status shoal_brings_hook(shoal_instance *self, bool *brings);
typedef shoal_status shoal_once_callback(shoal_instance *self, const shoal_step *step);
typedef shoal_status shoal_tile_callback(shoal_instance *self, const shoal_tile *tile, const shoal_step *step);

/* ---- The instance ---- */

/* [create] Gives the instance its state, zeroed. [any] shoal_instance_state returns it. */
SHOAL_EXPORT void *shoal_instance_new_state(shoal_instance *self, size_t size);
SHOAL_EXPORT void *shoal_instance_state(const shoal_instance *self);

/* [any] The instance's name in the run file, and the folder that its component was found in. */
SHOAL_EXPORT const char *shoal_instance_name(const shoal_instance *self);
SHOAL_EXPORT const char *shoal_instance_folder(const shoal_instance *self);

/* [create] Gives a number that the run file leaves unset its default, where that depends on the case. A run that Shoal
 * 1.0.0 began goes on with the `former` one. NaN leaves it unset. */
SHOAL_EXPORT void shoal_instance_default(shoal_instance *self, const char *key, double number, double former);

/* [create] Has the instance's callbacks of the group `refine` run right after a member of groups.setup, so that the
 * later ones see what they have made of its work. */
SHOAL_EXPORT void shoal_instance_refine_after(shoal_instance *self, const shoal_instance *member);

/* [create, open, restore] Drops one of the manifest's callbacks, where the inputs leave it nothing to do. */
SHOAL_EXPORT void shoal_instance_skip(shoal_instance *self, const char *group, const char *symbol);

/* [main] Zeroed memory, and formatted text, that live as long as the model. They are for bookkeeping and
 * never return NULL; take memory that grows with the grid's area from malloc, and check it. */
SHOAL_EXPORT void *shoal_instance_allocate(shoal_instance *self, size_t count, size_t size);
SHOAL_EXPORT char *shoal_instance_format(shoal_instance *self, const char *format, ...) SHOAL_PRINTF(2, 3);

/* ---- Messages, all [any]. Word them as "what is wrong; what to do". ---- */

/* Bad input, placed at the file and line of an option (NULL: the instance's block). */
SHOAL_EXPORT shoal_status shoal_refuse(const shoal_instance *self, const shoal_value *option, const char *format, ...)
    SHOAL_PRINTF(3, 4);
/* Any other failure. */
SHOAL_EXPORT shoal_status shoal_fail(const shoal_instance *self, const char *format, ...) SHOAL_PRINTF(2, 3);
SHOAL_EXPORT void shoal_warn(const shoal_instance *self, const shoal_value *option, const char *format, ...)
    SHOAL_PRINTF(3, 4);
/* A line for the user to read. */
SHOAL_EXPORT void shoal_say(const shoal_instance *self, const char *format, ...) SHOAL_PRINTF(2, 3);

/* [main] Sets section.key in run.json. */
SHOAL_EXPORT void shoal_summary_put(shoal_instance *self, const char *section, const char *key, double value);

/* A number, or a text in UTF-8 if that is not NULL. */
typedef struct {
    const char *key;
    double number;
    const char *text;
} shoal_fact;

/* [main] Adds an entry to a list in run.json, such as "inputs", which checkpoints keep. `shoal check` and the report
 * show its sentence, unless that is NULL. The facts end with a NULL key. */
SHOAL_EXPORT void shoal_summary_add(shoal_instance *self, const char *list, const char *sentence,
                                    const shoal_fact *facts);

/* [main] Sets a number in each of the first `count` entries that the instance has added to a list, in their order. */
SHOAL_EXPORT void shoal_summary_put_each(shoal_instance *self, const char *list, const char *key, const double *values,
                                         int64_t count);

/* [estimate] What the instance would need in all, beyond its fields and its tile callbacks. */
SHOAL_EXPORT void shoal_cost_add(shoal_instance *self, double disk_bytes, double memory_bytes, double seconds);

/* [estimate] The share of a grid's cells that should be awake at a time. */
SHOAL_EXPORT double shoal_cost_awake(const shoal_instance *self, const shoal_grid *grid, double time);

/* ---- Services: tables of functions that another instance provides ---- */

/* Every table starts with its size, and grows only at the end. Pass the provider to its functions. */
typedef struct {
    shoal_instance *provider;
    const void *table;
} shoal_service;

/* [any] A service that the manifest `requires`; asking for another fails the run. Its provider was created first. The
 * table of an optional one may be NULL. */
SHOAL_EXPORT shoal_service shoal_service_find(const shoal_instance *self, const char *name);

/* [any] The same for a service with `several` providers: the `index`th in the run, from 0, in the order listed. Past
 * the last, the table is NULL. Its provider may be created later. */
SHOAL_EXPORT shoal_service shoal_service_at(const shoal_instance *self, const char *name, int index);

/* [create] The service of the instance that an option names. */
SHOAL_EXPORT shoal_status shoal_service_lookup(shoal_instance *self, const shoal_value *option, const char *name,
                                               shoal_service *service);

/* [main] The service of its `index`th provider, from 0, among all components found; past the last, the table is NULL.
 * The provider is loaded only now, with its default options, so it may have no callbacks, fields or requirements. */
SHOAL_EXPORT shoal_status shoal_service_demand(shoal_instance *self, const char *name, int index,
                                               shoal_service *service);

/* ---- The clock ---- */

/* [any] The time that the fields have reached, or will when the step in progress is done. */
SHOAL_EXPORT double shoal_clock_now(const shoal_instance *self);

/* [main] Makes a step end exactly at this time, in place of the instance's earlier wish. This changes
 * the steps and so the results' last bits: it is for frames. */
SHOAL_EXPORT void shoal_clock_land_on(shoal_instance *self, double time);

/* [reserve] The seconds that the instance would need if the run stopped now, as for its last files. */
SHOAL_EXPORT void shoal_clock_reserve(shoal_instance *self, double seconds);

/* [any] time.end. A run may later be continued past it, so let no result depend on it. */
SHOAL_EXPORT double shoal_clock_end(const shoal_instance *self);

/* [any] time.cfl: the share of the longest stable step that is taken. */
SHOAL_EXPORT double shoal_clock_cfl(const shoal_instance *self);

/* [any] The date of time 0, as "2011-03-11 05:46:24" in UTC, or NULL. */
SHOAL_EXPORT const char *shoal_clock_date(const shoal_instance *self);

/* [any] Seconds on a monotonic wall clock. */
SHOAL_EXPORT double shoal_clock_wall(void);

/* Whether `now` is at or past `time`, forgiving the rounding of a multiple such as 3 * 0.1. */
static inline bool shoal_clock_reached(double now, double time)
{
    return now >= time * (1 - 1e-12);
}

/* ---- Threads ---- */

typedef shoal_status shoal_task(void *job, int64_t index);

/* [main] Runs the tasks 0 to count - 1 on the model's threads, and charges their time to the instance. */
SHOAL_EXPORT shoal_status shoal_parallel_for(shoal_instance *self, int64_t count, shoal_task *task, void *job);

typedef enum { SHOAL_BASELINE, SHOAL_AVX2, SHOAL_AVX512 } shoal_isa;

/* [any] The instruction set whose kernels this model runs. */
SHOAL_EXPORT shoal_isa shoal_instance_isa(const shoal_instance *self);

/* ---- Inputs and outputs ---- */

/* [any] Adds what was read through a path option to the case's fingerprint: `count` items of `size` bytes,
 * numbered from `place`, which may be a cell's index. Neither the calls' order nor their grouping matters. If every
 * fingerprint is complete after `open`, a run that resumes skips set-up. Of a file that gets none, the core takes a
 * checksum; so a path that is written to must be `incidental`. */
SHOAL_EXPORT void shoal_input_fingerprint(const shoal_value *path, int64_t place, const void *items, size_t size,
                                          size_t count);

/* [main] The fingerprint so far, in a number that a record can keep: for a file that a resumed run must read again. */
SHOAL_EXPORT double shoal_input_digest(const shoal_value *path);

/* [main] A path option as if it named another file, such as one that its pattern matches. Messages still point to the
 * option. Fingerprint what is read through the option itself. */
SHOAL_EXPORT const shoal_value *shoal_input_variant(shoal_instance *self, const shoal_value *path, const char *file);

/* [create, open, restore] Claims a file in the output folder, by a name such as "stations/a.csv", and gives
 * its path. The core makes its folder before `start`, and `--fresh` removes it. `option` is where the user
 * chose the name; without one, a `*` in it stands for any number. A second claim of a name is refused. */
SHOAL_EXPORT shoal_status shoal_output_claim(shoal_instance *self, const shoal_value *option, const char *name,
                                             const char **path);

/* [main] Converts a value between units as UDUNITS writes them, "hours since 1900-01-01" too. False if either is
 * unknown, or of another kind. */
SHOAL_EXPORT bool shoal_unit_convert(shoal_instance *self, const char *from, const char *to, double *value);

/* A file is replaced whole by writing it to its path plus this suffix, and then publishing it. */
#define SHOAL_DRAFT ".part"

/* [main] Syncs the draft of `path`, renames it to `path`, and syncs the folder. */
SHOAL_EXPORT shoal_status shoal_output_publish(shoal_instance *self, const char *path);

/* [main] Writes bytes at an offset of a file, which it makes if need be. The file then ends there. */
SHOAL_EXPORT shoal_status shoal_output_write(shoal_instance *self, const char *path, int64_t offset, const void *bytes,
                                             size_t size);

/* [main] Waits until what was written to a file, or the names in a folder, are on the disk. */
SHOAL_EXPORT shoal_status shoal_output_sync(shoal_instance *self, const char *path);

/* ---- Records, in `save` and `restore`. A record copies what is put in it. ---- */

/* Numbers come back with the same bits, except that all which are not finite come back as NaN. */
SHOAL_EXPORT void shoal_record_put(shoal_record *record, const char *key, const double *values, int64_t count);
SHOAL_EXPORT shoal_status shoal_record_get(shoal_record *record, const char *key, double *values, int64_t count);

/* Whether there is such an entry. A checkpoint of a component's earlier version may lack it. */
SHOAL_EXPORT bool shoal_record_has(const shoal_record *record, const char *key);

/* Text must be UTF-8. The model owns the text that comes back. */
SHOAL_EXPORT void shoal_record_put_text(shoal_record *record, const char *key, const char *text);
SHOAL_EXPORT shoal_status shoal_record_get_text(shoal_record *record, const char *key, const char **text);

#endif
