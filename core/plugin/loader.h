/* Loads modules. Nothing else knows libltdl. */
#ifndef SHOAL_LOADER_H
#define SHOAL_LOADER_H

#include "plugin/registry.h"

/* Messages are placed at `where`, the setting that asked for the component. */
shoal_status loader_open(context *ctx, component *entry, const shoal_value *where);

/* Stores in *pointer, a pointer to a function or a table, the symbol that a manifest's string names.
 * If `name` is NULL, does nothing. */
shoal_status loader_bind(context *ctx, const component *entry, const shoal_value *name, void *pointer);

void loader_close(component *entry);

/* Where libshoal itself was loaded from, so that an installation can be moved. */
const char *loader_library_folder(arena *memory);

#endif
