#include "plugin/registry.h"

#include "config/parse.h"
#include "config/suggest.h"
#include "plugin/loader.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

shoal_status registry_add_folder(registry *known, const char *folder)
{
    arena *memory = &known->ctx->memory;
    struct dirent **files = NULL;
    const int count = scandir(folder, &files, NULL, alphasort);
    if (count < 0) {
        return REFUSE(known->ctx, NULL, "%s: %s; name a folder that holds components", folder, strerror(errno));
    }
    folder = parse_path(memory, NULL, folder);
    for (int k = 0; k < count; k++) {
        const char *file = files[k]->d_name;
        const char *dot = strchr(file, '.');
        if (dot && dot != file && strcmp(dot, ".cfg") == 0) {
            component *entry = arena_allocate(memory, 1, sizeof *entry);
            entry->name = arena_format(memory, "%.*s", (int)(dot - file), file);
            entry->folder = folder;
            ARENA_APPEND(memory, known->items, known->count, entry);
        }
        free(files[k]);
    }
    free(files);
    return SHOAL_OK;
}

shoal_status registry_complete(registry *known)
{
    if (known->home) {
        return SHOAL_OK;
    }
    arena *memory = &known->ctx->memory;
    const char *variable = getenv("SHOAL_COMPONENTS");
    char *folders = arena_format(memory, "%s", variable ? variable : "");
    char *rest = NULL;
    for (const char *folder = strtok_r(folders, ":", &rest); folder; folder = strtok_r(NULL, ":", &rest)) {
        SHOAL_TRY(registry_add_folder(known, folder));
    }
    known->home = arena_format(memory, "%s/shoal-components", loader_library_folder(memory));
    SHOAL_TRY(registry_add_folder(known, known->home));
    shoal_value *rules = NULL;
    SHOAL_TRY(registry_read_core_file(known, "manifest", &rules));
    known->manifest_rules = rules;
    return SHOAL_OK;
}

shoal_status registry_read_core_file(const registry *known, const char *name, shoal_value **root)
{
    return parse_file(known->ctx, arena_format(&known->ctx->memory, "%s/core/%s.cfg", known->home, name), root);
}

component *registry_find(const registry *known, const char *name)
{
    for (int k = 0; k < known->count; k++) {
        if (strcmp(known->items[k]->name, name) == 0) {
            return known->items[k];
        }
    }
    return NULL;
}

shoal_status registry_read_manifest(registry *known, component *entry)
{
    if (entry->manifest) {
        return SHOAL_OK;
    }
    context *ctx = known->ctx;
    shoal_value *typed = NULL;
    SHOAL_TRY(parse_file(ctx, arena_format(&ctx->memory, "%s/%s.cfg", entry->folder, entry->name), &typed));
    /* Before the rest, which a newer manifest may word in ways that this core does not know. */
    if (shoal_value_number(typed, "abi") > SHOAL_ABI) {
        return REFUSE(ctx, value_member(typed, "abi"),
                      "%s needs ABI %g, but this Shoal has ABI %d; upgrade Shoal, "
                      "or rebuild the component against it",
                      entry->name, shoal_value_number(typed, "abi"), SHOAL_ABI);
    }
    schema rules = {
        .ctx = ctx, .known_units = known->known_units, .types = value_member(known->manifest_rules, "types")};
    shoal_value *manifest = NULL;
    const shoal_status status =
        schema_resolve(&rules, value_member(known->manifest_rules, "manifest"), typed, &manifest);
    entry->manifest = status == SHOAL_OK ? manifest : NULL;
    return status;
}

shoal_status registry_lookup(registry *known, const shoal_value *where, const char *name, component **found)
{
    *found = registry_find(known, name);
    if (*found) {
        return registry_read_manifest(known, *found);
    }
    arena *memory = &known->ctx->memory;
    const char **names = arena_allocate(memory, (size_t)known->count, sizeof *names);
    for (int k = 0; k < known->count; k++) {
        names[k] = known->items[k]->name;
    }
    return REFUSE(known->ctx, where, "unknown component \"%s\"; %s", name, suggest(memory, name, names, known->count));
}

const shoal_value *component_provision(const component *entry, const char *service)
{
    VALUE_EACH (provision, value_member(entry->manifest, "provides")) {
        if (shoal_value_is(provision, "service", service)) {
            return provision;
        }
    }
    return NULL;
}

bool group_is_implicit(const char *group)
{
    return strcmp(group, "prepare") == 0 || strcmp(group, "limit") == 0;
}

const char *component_group(const component *entry)
{
    VALUE_EACH (callback, value_member(entry->manifest, "callbacks")) {
        if (!group_is_implicit(shoal_value_text(callback, "group"))) {
            return shoal_value_text(callback, "group");
        }
    }
    return NULL;
}

component *registry_find_provider(registry *known, const char *service)
{
    component *found = NULL;
    known->ctx->quiet = true; /* a broken manifest matters only to a run that names it */
    for (int k = 0; k < known->count && !found; k++) {
        component *entry = registry_find(known, known->items[k]->name);
        if (registry_read_manifest(known, entry) == SHOAL_OK && component_provision(entry, service)) {
            found = entry;
        }
    }
    known->ctx->quiet = false;
    return found;
}
