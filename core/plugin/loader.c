#include "plugin/loader.h"

#include "config/parse.h"

#include <dlfcn.h>
#include <libgen.h>
#include <ltdl.h>
#include <string.h>

shoal_status loader_open(context *ctx, component *entry, const shoal_value *where)
{
    if (entry->module) {
        return SHOAL_OK;
    }
    const char *path = arena_format(&ctx->memory, "%s/%s.so", entry->folder, entry->name);
    /* libltdl binds lazily, and calls most faults "file not found". This finds them now, with the true
     * reason, and keeps the module resident: one that used OpenMP cannot be unloaded. */
    void *probe = dlopen(path, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    if (!probe) {
        return REFUSE(ctx, where,
                      "the component %s will not load: %s; rebuild it against this Shoal, or install "
                      "what it lacks",
                      entry->name, dlerror());
    }
    dlclose(probe);
    if (lt_dlinit() == 0) {
        entry->module = lt_dlopen(path);
    }
    return entry->module ? SHOAL_OK : FAIL(ctx, "libltdl cannot open %s: %s", path, lt_dlerror());
}

shoal_status loader_bind(context *ctx, const component *entry, const shoal_value *name, void *pointer)
{
    if (!name) {
        return SHOAL_OK;
    }
    void *symbol = lt_dlsym(entry->module, name->text);
    if (!symbol) {
        return REFUSE(ctx, name,
                      "the module of %s has no symbol %s; define it with SHOAL_EXPORT, or correct the "
                      "manifest",
                      entry->name, name->text);
    }
    memcpy(pointer, &symbol, sizeof symbol); /* ISO C has no cast from data to function pointers */
    return SHOAL_OK;
}

void loader_close(component *entry)
{
    if (entry->module) {
        lt_dlclose(entry->module);
        lt_dlexit();
    }
}

const char *loader_library_folder(arena *memory)
{
    static const char anchor = 0;
    Dl_info library = {.dli_fname = "."};
    dladdr(&anchor, &library);
    return parse_path(memory, NULL, dirname(arena_format(memory, "%s", library.dli_fname)));
}
