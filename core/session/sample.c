#include "session/sample.h"

#include "plugin/resolve.h"
#include "session/case.h"
#include "session/session.h"
#include "session/setup.h"

#include <string.h>

static shoal_value *copy_block(shoal_model *probe, const shoal_value *blocks, const char *name)
{
    arena *memory = &probe->ctx.memory;
    const shoal_value *block = value_member(blocks, name);
    return value_put(memory, probe->config.typed, name,
                     block ? value_copy(memory, block) : value_new(memory, VALUE_GROUP, blocks->origin));
}

static void drop(const shoal_value *block, const char *key)
{
    if (value_member(block, key)) {
        value_remove(value_member(block, key));
    }
}

static shoal_status set_cells(shoal_model *probe, const shoal_model *model, const shoal_layout_sample *sample)
{
    static const char *const dropped[] = {"nests", "targets", "cell_size", "tile"};
    arena *memory = &probe->ctx.memory;
    const shoal_value *block = copy_block(probe, model->config.settings, "grid");
    const bool plane = value_member(block, "y");
    for (size_t k = 0; k < sizeof dropped / sizeof *dropped; k++) {
        drop(block, dropped[k]);
    }
    for (int k = 0; k < 1 + plane; k++) {
        const shoal_axis axis = k ? sample->y : sample->x;
        const shoal_value *edges = value_member(block, k ? "y" : "x");
        edges->items[0]->number = axis.origin;
        edges->items[1]->number = shoal_axis_end(axis);
    }
    const long long columns = sample->x.cells;
    return shoal_model_set(probe,
                           plane ? arena_format(memory, "grid.cells=[%lld, %lld]", columns, (long long)sample->y.cells)
                                 : arena_format(memory, "grid.cells=%lld", columns));
}

static bool declares(const component *type, const char *access, const char *name)
{
    bool found = false;
    VALUE_EACH (callback, value_member(type->manifest, "callbacks")) {
        found |= value_find(value_member(callback, access), name) >= 0;
    }
    return found;
}

/* One with no callback in `setup` only builds on what the others make, and may refuse a part of the run's grid. */
static bool takes_part(const component *type, const char *const *unless)
{
    bool found = false;
    VALUE_EACH (callback, value_member(type->manifest, "callbacks")) {
        found |= strcmp(value_member(callback, "group")->text, "setup") == 0;
    }
    for (; *unless; unless++) {
        found &= !declares(type, "writes", *unless);
    }
    return found;
}

/* Leaves every group empty, but for the members of `setup` that take part. */
static shoal_status set_groups(shoal_model *probe, shoal_model *model, const char *const *unless)
{
    arena *memory = &probe->ctx.memory;
    shoal_value *groups = copy_block(probe, model->config.settings, "groups");
    for (int k = 0; k < groups->count; k++) {
        if (groups->items[k] != value_member(groups, "order")) {
            value_replace(groups->items[k], value_new(memory, VALUE_LIST, groups->origin));
        }
    }
    VALUE_EACH (name, model_setting(model, "groups", "setup")) {
        component *type = NULL;
        SHOAL_TRY(resolve_is_disabled(model, name->text) ? SHOAL_OK : resolve_type(model, name->text, name, &type));
        if (type && takes_part(type, unless)) {
            value_put(memory, value_member(groups, "setup"), NULL, value_copy(memory, name));
            copy_block(probe, model->config.typed, name->text);
        }
    }
    return SHOAL_OK;
}

/* Whether a member of the probe's `setup` has the field as a key, as a formula does, or declares it. */
static bool is_used(shoal_model *probe, const char *name)
{
    bool used = false;
    VALUE_EACH (member, value_member(value_member(probe->config.typed, "groups"), "setup")) {
        component *type = NULL;
        used |= value_member(value_member(probe->config.typed, member->text), name) ||
                (resolve_type(probe, member->text, member, &type) == SHOAL_OK &&
                 (declares(type, "reads", name) || declares(type, "writes", name)));
    }
    return used;
}

static shoal_status add_if_used(shoal_model *probe, shoal_model *model, const shoal_value *name)
{
    component *type = NULL;
    SHOAL_TRY(resolve_is_disabled(model, name->text) ? SHOAL_OK : resolve_type(model, name->text, name, &type));
    VALUE_EACH (declared, type ? value_member(type->manifest, "fields") : NULL) {
        if (is_used(probe, declared->key)) {
            copy_block(probe, model->config.typed, name->text);
        }
    }
    return SHOAL_OK;
}

/* A member of another group takes part if set-up needs one of its fields. */
static shoal_status add_field_owners(shoal_model *probe, shoal_model *model)
{
    VALUE_EACH (group, value_member(model->config.settings, "groups")) {
        VALUE_EACH (name, group) {
            SHOAL_TRY(strcmp(group->key, "order") == 0 ? SHOAL_OK : add_if_used(probe, model, name));
        }
    }
    return SHOAL_OK;
}

/* The one that the run file gives a block, or else the first. */
static const char *name_provider(shoal_model *model, const char *service)
{
    const component *chosen = NULL;
    for (component *next = NULL; (next = registry_find_provider(&model->plugins.known, service, next));) {
        const bool typed = value_member(model->config.typed, next->name) && !resolve_is_disabled(model, next->name);
        chosen = typed || !chosen ? next : chosen;
    }
    return chosen ? chosen->name : service;
}

shoal_status sample_set_up(shoal_model *probe, shoal_model *model, const shoal_layout_sample *sample)
{
    const char *provider = name_provider(model, sample->service);
    shoal_model_set_threads(probe, model->workers.count);
    SHOAL_TRY(case_begin(probe));
    SHOAL_TRY(set_cells(probe, model, sample));
    SHOAL_TRY(set_groups(probe, model, sample->unless));
    SHOAL_TRY(add_field_owners(probe, model));
    drop(copy_block(probe, model->config.settings, "time"), "driver");
    copy_block(probe, model->config.typed, provider);
    SHOAL_TRY(model_begin_open(probe, "."));
    SHOAL_TRY(case_resolve_alone(probe, provider));
    SHOAL_TRY(instances_create(probe));
    SHOAL_TRY(plan_build(probe));
    SHOAL_TRY(setup_tiles(probe));
    SHOAL_TRY(hook_call_all(probe, HOOK_OPEN));
    const plan *schedule = &probe->stepper->schedule;
    grid *root = &probe->domain.root;
    return pass_run_on(probe, root, (call_range){schedule->setup.first, schedule->survey.first}, root->held, true);
}
