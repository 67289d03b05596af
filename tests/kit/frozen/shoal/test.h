/* A rig tests one component alone: give it a small grid, fill fields, call it, and read what it did.
 *
 *     shoal_rig *rig = shoal_rig_new("friction");
 *     shoal_rig_open(rig, "grid = { x = [0, 8]; cells = [8]; }; friction = { manning = 0.05; };");
 *     shoal_rig_fill(rig, "bed", -2);
 *     shoal_rig_fill(rig, "hu", 4);
 *     shoal_rig_call(rig, "solve", 30);
 *     double slowed = shoal_rig_get(rig, "hu", 0, 0);
 *     shoal_rig_close(rig);
 *
 * Only the component's own callbacks run. The providers of services that it requires, such as `water`, are
 * created beside it for their fields and tables, unless the test lends a stand-in; so is any component that the
 * settings give a block. Link with libshoal-test. It works with any test framework. One thread at a time may
 * use a rig, which owns what it returns until it is closed.
 */
#ifndef SHOAL_TEST_H
#define SHOAL_TEST_H

#include <shoal/model.h>

typedef struct shoal_rig shoal_rig;

/* The component is found as `shoal run` finds it. Returns NULL if memory is short. */
SHOAL_EXPORT shoal_rig *shoal_rig_new(const char *component);

/* Before the rig is opened, for shoal_model_add_components, shoal_model_lend and shoal_model_set_threads.
 * Afterwards, its handle reaches fields with levels. */
SHOAL_EXPORT shoal_model *shoal_rig_model(shoal_rig *rig);

/* Creates the component, with every field at rest. The settings are a run file's `grid` and blocks, formatted
 * as by printf; `time` may be left out. */
SHOAL_EXPORT shoal_status shoal_rig_open(shoal_rig *rig, const char *settings, ...) SHOAL_PRINTF(2, 3);

/* ---- Fields of an open rig. A name or cell that does not exist gives a message, and a failure or NaN. ---- */

/* Sets every cell and level to one value, or to a function of the cell's centre. */
SHOAL_EXPORT shoal_status shoal_rig_fill(shoal_rig *rig, const char *field, double value);
SHOAL_EXPORT shoal_status shoal_rig_shape(shoal_rig *rig, const char *field, double (*shape)(double x, double y));
SHOAL_EXPORT shoal_status shoal_rig_set(shoal_rig *rig, const char *field, int64_t i, int64_t j, double value);

/* A cell of level 0 as it is stored. Indices up to SHOAL_GHOSTS beyond the grid read ghost cells. */
SHOAL_EXPORT double shoal_rig_get(shoal_rig *rig, const char *field, int64_t i, int64_t j);

/* A cell as writers see it, and the sum of those values times the cells' areas. */
SHOAL_EXPORT double shoal_rig_view(shoal_rig *rig, const char *field, int64_t i, int64_t j);
SHOAL_EXPORT double shoal_rig_integral(shoal_rig *rig, const char *field);

/* ---- Calling it ---- */

/* Runs the component's callbacks in one group, as shoal_model_call does. Except for the group "halo", the rig
 * first fills the ghost cells: from the neighbouring tiles, and beyond the grid from the nearest cell. */
SHOAL_EXPORT shoal_status shoal_rig_call(shoal_rig *rig, const char *group, double dt);

/* The seconds that the fastest signal takes across a cell, as the `limit` callbacks say; NaN if they fail. */
SHOAL_EXPORT double shoal_rig_limit(shoal_rig *rig);

/* All messages so far, a line each. */
SHOAL_EXPORT const char *shoal_rig_messages(shoal_rig *rig);

/* The path of a file that the component claimed. The folder is temporary. */
SHOAL_EXPORT const char *shoal_rig_path(shoal_rig *rig, const char *name);

SHOAL_EXPORT void shoal_rig_close(shoal_rig *rig);

#endif
