#include "run/case.h"

#include "config/suggest.h"
#include "model.h"

#include <string.h>

shoal_status case_begin(shoal_model *model)
{
    if (!model->typed) {
        SHOAL_TRY(registry_complete(&model->known));
        SHOAL_TRY(registry_read_core_file(&model->known, "defaults", &model->typed));
        model->ever_listed = value_new(&model->ctx.memory, VALUE_GROUP, model->typed->origin);
        model->settings = value_new(&model->ctx.memory, VALUE_GROUP, model->typed->origin);
    }
    return SHOAL_OK;
}

void case_note_listed(shoal_model *model)
{
    arena *memory = &model->ctx.memory;
    VALUE_EACH (members, value_member(model->typed, "groups")) {
        for (int k = 0; k < (members->kind == VALUE_LIST ? members->count : 1); k++) {
            const shoal_value *name = members->kind == VALUE_LIST ? members->items[k] : members;
            if (name->text && !(members->key && strcmp(members->key, "order") == 0)) {
                value_put(memory, model->ever_listed, name->text, value_new(memory, VALUE_FLAG, name->origin));
            }
        }
    }
}

static shoal_status resolve_core_blocks(shoal_model *model, schema *rules)
{
    shoal_value *blocks = NULL;
    SHOAL_TRY(registry_read_core_file(&model->known, "blocks", &blocks));
    rules->grid_unit = shoal_value_is(value_member(model->typed, "grid"), "coordinates", "spherical") ? "degree" : "m";
    VALUE_EACH (declared, blocks) {
        const shoal_value *typed = value_member(model->typed, declared->key);
        shoal_value *resolved = NULL;
        if (!typed) {
            return REFUSE(&model->ctx, model->typed,
                          "the block %s is missing; add it, with the keys that `shoal "
                          "components %s` lists",
                          declared->key, declared->key);
        }
        SHOAL_TRY(schema_resolve(rules, declared, typed, &resolved));
        value_put(&model->ctx.memory, model->settings, declared->key, resolved);
    }
    return SHOAL_OK;
}

static bool is_core_block(const char *name)
{
    return strcmp(name, "grid") == 0 || strcmp(name, "time") == 0 || strcmp(name, "groups") == 0;
}

static bool is_disabled(const shoal_model *model, const char *name)
{
    const shoal_value *enabled = value_member(value_member(model->typed, name), "enabled");
    return enabled && enabled->kind == VALUE_FLAG && enabled->number == 0;
}

/* An instance's component is the one that its block names, or else its namesake. */
static shoal_status find_type(shoal_model *model, const char *name, const shoal_value *where, component **type)
{
    const shoal_value *named = value_member(value_member(model->typed, name), "component");
    if (named && !named->text) {
        return REFUSE(&model->ctx, named, "this is no name; give a component's, in double quotes");
    }
    return registry_lookup(&model->known, named ? named : where, named ? named->text : name, type);
}

static shoal_status enlist(shoal_model *model, const shoal_value *name)
{
    if (!instance_find(model, name->text)) {
        component *type = NULL;
        SHOAL_TRY(find_type(model, name->text, name, &type));
        instance_add(model, name->text, type, name);
    }
    return SHOAL_OK;
}

/* Disabled members leave the resolved group, so that case.cfg says what ran. */
static shoal_status enlist_group(shoal_model *model, shoal_value *members)
{
    for (int k = 0; k < members->count; k++) {
        if (value_find(members, members->items[k]->text) != k) {
            return REFUSE(&model->ctx, members->items[k],
                          "%s is listed twice; for a second instance, add a block with "
                          "a new name and component = \"%s\"",
                          members->items[k]->text, members->items[k]->text);
        }
    }
    for (int k = members->count - 1; k >= 0; k--) {
        if (is_disabled(model, members->items[k]->text)) {
            value_remove(members->items[k]);
        }
    }
    VALUE_EACH (name, members) {
        SHOAL_TRY(enlist(model, name));
    }
    return SHOAL_OK;
}

static shoal_status enlist_groups(shoal_model *model)
{
    const shoal_value *groups = value_member(model->settings, "groups");
    const shoal_value *order = value_member(groups, "order");
    for (int k = 0; k < groups->count; k++) {
        shoal_value *members = groups->items[k];
        if (members == order) {
            continue;
        }
        if (members->count && strcmp(members->key, "setup") != 0 && value_find(order, members->key) < 0) {
            return REFUSE(&model->ctx, members,
                          "groups.order does not name this group, so it would never run; add it "
                          "there, empty it, or %s",
                          suggest_from(&model->ctx.memory, members->key, groups));
        }
        SHOAL_TRY(enlist_group(model, members));
    }
    const shoal_value *driver = value_member(value_member(model->settings, "time"), "driver");
    return driver ? enlist(model, driver) : SHOAL_OK;
}

/* A service that no listed instance provides brings its component into the run. */
static shoal_status enlist_provider(shoal_model *model, const char *service, double version, const shoal_instance *user)
{
    const shoal_value *where = user ? user->listed : NULL;
    const char *user_name = user ? user->name : "this command";
    const shoal_instance *provider = instance_find_provider(model, service);
    if (!provider) {
        component *type = registry_find_provider(&model->known, service);
        if (!type) {
            return REFUSE(&model->ctx, where,
                          "%s requires the service \"%s\", which no component provides; name the "
                          "folder of one that does with --components",
                          user_name, service);
        }
        if (is_disabled(model, type->name)) {
            return REFUSE(&model->ctx, value_member(model->typed, type->name),
                          "is disabled, but %s requires it; "
                          "enable it",
                          user_name);
        }
        provider = instance_add(model, type->name, type, where ? where : model->typed);
    }
    if (shoal_value_number(component_provision(provider->type, service), "version") < version) {
        return REFUSE(&model->ctx, where,
                      "%s requires version %g of the service \"%s\", and %s has an older one; "
                      "upgrade %s",
                      user_name, version, service, provider->name, provider->name);
    }
    return SHOAL_OK;
}

static shoal_status enlist_required(shoal_model *model)
{
    for (int k = 0; k < model->instances.count; k++) { /* the list grows meanwhile */
        const shoal_instance *self = model->instances.items[k];
        VALUE_EACH (need, value_member(self->type->manifest, "requires")) {
            SHOAL_TRY(
                enlist_provider(model, shoal_value_text(need, "service"), shoal_value_number(need, "version"), self));
        }
        VALUE_EACH (provision, value_member(self->type->manifest, "provides")) {
            const char *service = shoal_value_text(provision, "service");
            const shoal_instance *first = instance_find_provider(model, service);
            if (first != self && !shoal_value_flag(provision, "several")) {
                return REFUSE(&model->ctx, self->listed,
                              "%s and %s both provide \"%s\", and a run takes one; keep one "
                              "of them",
                              first->name, self->name, service);
            }
        }
    }
    return SHOAL_OK;
}

/* `component` and `enabled` are the core's keys in every block; the manifest declares the rest. */
static shoal_status resolve_block(schema *rules, const component *type, shoal_value *typed, shoal_value **resolved)
{
    shoal_value *named = value_member(typed, "component");
    shoal_value *enabled = value_member(typed, "enabled");
    if (enabled && enabled->kind != VALUE_FLAG) {
        return REFUSE(rules->ctx, enabled, "this is no boolean; give true or false, without quotes");
    }
    if (enabled) {
        value_remove(enabled);
    }
    if (named) {
        value_remove(named);
    }
    SHOAL_TRY(schema_resolve_group(rules, value_member(type->manifest, "options"),
                                   value_member(type->manifest, "other_options"), typed, resolved));
    if (named) {
        value_put(&rules->ctx->memory, *resolved, "component", named);
    }
    (*resolved)->incidental = shoal_value_flag(type->manifest, "incidental");
    return SHOAL_OK;
}

static shoal_status resolve_instances(shoal_model *model, schema *rules)
{
    arena *memory = &model->ctx.memory;
    for (int k = 0; k < model->instances.count; k++) {
        shoal_instance *self = model->instances.items[k];
        shoal_value *typed = value_member(model->typed, self->name);
        shoal_value *resolved = NULL;
        if (!typed) {
            typed = value_put(memory, model->typed, self->name, value_new(memory, VALUE_GROUP, self->listed->origin));
        }
        SHOAL_TRY(resolve_block(rules, self->type, typed, &resolved));
        self->options = value_put(memory, model->settings, self->name, resolved);
    }
    return SHOAL_OK;
}

/* A misspelt block would otherwise be reported as a missing one. */
static shoal_status check_block_names(shoal_model *model)
{
    arena *memory = &model->ctx.memory;
    VALUE_EACH (block, model->typed) {
        if (is_core_block(block->key) || value_member(block, "component") || registry_find(&model->known, block->key)) {
            continue;
        }
        const char **names = arena_allocate(memory, (size_t)model->known.count + 3, sizeof *names);
        int count = 0;
        names[count++] = "grid";
        names[count++] = "time";
        names[count++] = "groups";
        for (int k = 0; k < model->known.count; k++) {
            names[count++] = model->known.items[k]->name;
        }
        return REFUSE(&model->ctx, block,
                      "unknown block: no component has this name, and the block sets no "
                      "`component`; %s",
                      suggest(memory, block->key, names, count));
    }
    return SHOAL_OK;
}

static shoal_status check_idle_blocks(shoal_model *model, schema *rules)
{
    for (int k = 0; k < model->typed->count; k++) {
        shoal_value *block = model->typed->items[k];
        if (is_core_block(block->key) || instance_find(model, block->key)) {
            continue;
        }
        component *type = NULL;
        shoal_value *unused = NULL;
        SHOAL_TRY(find_type(model, block->key, block, &type));
        if (!is_disabled(model, block->key) && !value_member(model->ever_listed, block->key)) {
            const char *group =
                shoal_value_text(shoal_value_item(value_member(type->manifest, "callbacks"), 0), "group");
            group = group ? group : shoal_value_text(shoal_value_item(value_member(type->manifest, "groups"), 0), NULL);
            return REFUSE(&model->ctx, block,
                          "no group lists %s, so it would not run; add it to groups%s%s, or set "
                          "enabled = false",
                          block->key, group ? "." : "", group ? group : "");
        }
        rules->partial = true;
        SHOAL_TRY(resolve_block(rules, type, block, &unused));
        rules->partial = false;
    }
    return SHOAL_OK;
}

static shoal_status resolve(shoal_model *model, schema *rules)
{
    SHOAL_TRY(case_begin(model));
    SHOAL_TRY(check_block_names(model));
    SHOAL_TRY(resolve_core_blocks(model, rules));
    SHOAL_TRY(grid_define(&model->ctx, value_member(model->settings, "grid"), &model->root));
    SHOAL_TRY(enlist_groups(model));
    SHOAL_TRY(enlist_required(model));
    SHOAL_TRY(check_idle_blocks(model, rules));
    return resolve_instances(model, rules);
}

shoal_status case_resolve(shoal_model *model)
{
    schema rules = {.ctx = &model->ctx};
    const shoal_status status = resolve(model, &rules);
    units_free(&rules.known_units);
    return status;
}

shoal_status case_resolve_service(shoal_model *model, const char *service)
{
    schema rules = {.ctx = &model->ctx};
    SHOAL_TRY(case_begin(model));
    SHOAL_TRY(enlist_provider(model, service, 1, NULL));
    SHOAL_TRY(enlist_required(model));
    const shoal_status status = resolve_instances(model, &rules);
    units_free(&rules.known_units);
    return status;
}
