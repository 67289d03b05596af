/* Makes the plan's entry for one of a manifest's callbacks. */
#include "plugin/loader.h"
#include "step/stepper.h"

#include <string.h>

static shoal_status collect_fields(shoal_instance *self, const shoal_value *names, field_list declared,
                                   field_list *list)
{
    arena *memory = &self->model->ctx.memory;
    VALUE_EACH (name, names) {
        const shoal_field *found = NULL;
        SHOAL_TRY(shoal_field_lookup(self, name, name->text, &found));
        if (found->kind == SHOAL_DERIVED && strcmp(names->key, "writes") == 0) {
            return shoal_refuse(self, name, "%s is derived, so no tile holds it; write those that it comes from",
                                name->text);
        }
        ARENA_APPEND(memory, list->items, list->count, field_of(found));
    }
    for (int k = 0; k < declared.count; k++) {
        ARENA_APPEND(memory, list->items, list->count, declared.items[k]);
    }
    fields_add_remainders(memory, list);
    return SHOAL_OK;
}

/* The core runs these groups on some tiles only, or while it fills ghost cells itself. */
static bool runs_where_core_chooses(const call *entry)
{
    return entry->ghosts_only || strcmp(entry->group, "limit") == 0 || strcmp(entry->group, "about_to_migrate") == 0 ||
           strcmp(entry->group, "just_migrated") == 0;
}

static shoal_status check(const shoal_instance *self, const shoal_value *callback, const call *entry)
{
    context *ctx = &self->model->ctx;
    if (entry->every != 1 && !shoal_value_is(callback, "runs", "once")) {
        return REFUSE(ctx, value_member(callback, "every"),
                      "only a callback that runs once may skip steps; take this out, or set runs = \"once\"");
    }
    if (entry->windows && (entry->once || entry->launch || entry->adds || entry->neighbours || entry->ghosts.count)) {
        return REFUSE(ctx, value_member(callback, "windows"),
                      "only a callback that runs per tile, with no launch, terms, neighbours or ghosts, can keep to "
                      "windows; take this out");
    }
    if (entry->in_passes && !shoal_value_is(self->type->manifest, "ranks", "each")) {
        return REFUSE(ctx, value_member(callback, "runs"), "all ranks take part in passes; add ranks = \"each\";");
    }
    if ((entry->in_passes || entry->ghosts.count) && runs_where_core_chooses(entry)) {
        return REFUSE(ctx, value_member(callback, entry->in_passes ? "runs" : "ghosts"),
                      "a callback that fills ghost cells, limits the step or sees tiles migrate can have neither "
                      "passes nor fresh ghost cells; move that work to another callback");
    }
    for (int k = 0; k < entry->ghosts.count; k++) {
        if (entry->ghosts.items[k]->shown.kind == SHOAL_DERIVED) {
            return REFUSE(ctx, value_member(callback, "ghosts"),
                          "%s is derived, so no tile holds it; name the fields that it comes from",
                          entry->ghosts.items[k]->shown.name);
        }
    }
    return SHOAL_OK;
}

/* A callback reads the fields whose ghost cells it needs, and the details of all that it declares. In passes it may
 * write its instance's scratch. */
static void add_implied_fields(shoal_instance *self, call *entry)
{
    arena *memory = &self->model->ctx.memory;
    const field_list all = self->model->domain.fields;
    for (int k = 0; k < all.count; k++) {
        field *which = all.items[k];
        if (field_list_has(entry->ghosts, which) && !field_list_has(entry->reads, which)) {
            ARENA_APPEND(memory, entry->reads.items, entry->reads.count, which);
        }
        field *detail = field_of(which->shown.detail);
        if (detail && !field_list_has(entry->reads, detail) &&
            (field_list_has(entry->reads, which) || field_list_has(entry->writes, which))) {
            ARENA_APPEND(memory, entry->reads.items, entry->reads.count, detail);
        }
        if (entry->in_passes && which->shown.kind == SHOAL_SCRATCH && which->owner == self) {
            ARENA_APPEND(memory, entry->writes.items, entry->writes.count, which);
        }
    }
}

shoal_status call_read(shoal_instance *self, const shoal_value *callback, call *entry)
{
    const bool in_passes = shoal_value_is(callback, "runs", "in_passes");
    *entry = (call){.owner = self,
                    .symbol = shoal_value_text(callback, "symbol"),
                    .group = shoal_value_text(callback, "group"),
                    .listed_reads = shoal_value_count(value_member(callback, "reads")),
                    .every = (int)shoal_value_number(callback, "every"),
                    .per_grid = in_passes || shoal_value_is(callback, "runs", "per_grid"),
                    .in_passes = in_passes,
                    .offloaded = in_passes && value_member(self->type->manifest, "kernels"),
                    .serial = shoal_value_is(callback, "runs", "per_tile_serially"),
                    .neighbours = shoal_value_flag(callback, "neighbours"),
                    .ghosts_only = shoal_value_flag(callback, "ghosts_only"),
                    .keeps_rest = shoal_value_flag(callback, "keeps_rest"),
                    .lasts = shoal_value_flag(callback, "lasts"),
                    .stays_near = shoal_value_flag(callback, "stays_near"),
                    .adds = shoal_value_flag(callback, "adds")};
    const bool once = entry->per_grid || shoal_value_is(callback, "runs", "once");
    loader_bind(self->type, value_member(callback, "symbol"), once ? (void *)&entry->once : (void *)&entry->per_tile);
    loader_bind(self->type, once ? NULL : value_member(callback, "launch"), &entry->launch);
    loader_bind(self->type, value_member(callback, "windows"), &entry->windows);
    SHOAL_TRY(collect_fields(self, value_member(callback, "reads"), self->reads, &entry->reads));
    SHOAL_TRY(collect_fields(self, value_member(callback, "writes"), self->writes, &entry->writes));
    SHOAL_TRY(collect_fields(self, value_member(callback, "ghosts"), (field_list){0}, &entry->ghosts));
    SHOAL_TRY(check(self, callback, entry));
    add_implied_fields(self, entry);
    return terms_declare(self, entry);
}
