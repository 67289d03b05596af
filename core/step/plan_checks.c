/* What a plan must hold to before the first step. */
#include "config/suggest.h"
#include "step/plan.h"
#include "step/stepper.h"

#include <math.h>
#include <string.h>

shoal_status plan_check_follows(const shoal_instance *self, const shoal_value *name)
{
    VALUE_EACH (service, value_member(self->type->manifest, "follows")) {
        for (int k = value_find(name->parent, self->name) + 1; k < name->parent->count; k++) {
            const shoal_instance *later = instance_find(self->model, name->parent->items[k]->text);
            if (component_provision(later->type, service->text)) {
                return shoal_refuse(self, name, "%s must follow %s; list it after that", self->name, later->name);
            }
        }
    }
    return SHOAL_OK;
}

/* A solver with no callback works only through a service, as an equation does for its driver. */
shoal_status plan_check_is_used(shoal_instance *self, const shoal_value *name)
{
    const shoal_model *model = self->model;
    bool used = value_member(self->type->manifest, "callbacks") || self->looked_up;
    for (int k = 0; k < model->plugins.instances.count; k++) {
        VALUE_EACH (need, value_member(model->plugins.instances.items[k]->type->manifest, "requires")) {
            used |= instance_find_provider(model, shoal_value_text(need, "service")) == self;
        }
    }
    return used
               ? SHOAL_OK
               : shoal_refuse(self, name,
                              "%s takes no steps itself, and nothing here uses its service; name a driver that does in "
                              "time.driver",
                              self->name);
}

static shoal_status check_order(shoal_model *model, const shoal_value *order)
{
    const int solve = value_find(order, "solve");
    static const char *const later[] = {"output", "checkpoint", "stations"};
    bool sound = solve >= 0 && value_find(order, "halo") < solve;
    for (size_t k = 0; k < sizeof later / sizeof *later; k++) {
        sound &= value_find(order, later[k]) < 0 || value_find(order, later[k]) > solve;
    }
    if (!sound) {
        return REFUSE(
            &model->ctx, order,
            "must name \"solve\", after \"halo\" and before \"output\", \"checkpoint\" and \"stations\"; reorder it");
    }
    for (int k = 0; k < order->count; k++) {
        const char *group = order->items[k]->text;
        if (value_find(order, group) != k || group_is_implicit(group) || strcmp(group, "setup") == 0 ||
            strcmp(group, "order") == 0 || !model_setting(model, "groups", group)) {
            return REFUSE(&model->ctx, order->items[k],
                          "\"%s\" is repeated, reserved, or not set in `groups`; name each "
                          "group of a step once",
                          group);
        }
    }
    return SHOAL_OK;
}

/* A callback whose group does not list its component would never run, and nothing else would tell. */
static shoal_status check_callback_groups(shoal_instance *self, const shoal_value *order)
{
    context *ctx = &self->model->ctx;
    VALUE_EACH (callback, value_member(self->type->manifest, "callbacks")) {
        const shoal_value *group = value_member(callback, "group");
        const shoal_value *members = model_setting(self->model, "groups", group->text);
        if (!group_is_implicit(group->text) && (!members || members == order)) {
            return REFUSE(ctx, group,
                          "%s has a callback in the unknown group \"%s\"; add that to the run's `groups` and to "
                          "groups.order if it is new, or else %s",
                          self->name, group->text, suggest_from(&ctx->memory, group->text, order));
        }
        const bool is_optional = value_find(value_member(self->type->manifest, "groups"), group->text) >= 0;
        if (members && value_find(members, self->name) < 0 && shoal_value_count(callback->parent) > 1 && !self->grids &&
            !is_optional) {
            shoal_warn(self, self->listed, "the callback %s of %s will not run; list %s in groups.%s as well",
                       shoal_value_text(callback, "symbol"), self->name, self->name, group->text);
        }
    }
    return SHOAL_OK;
}

static const char *required_by(shoal_model *model, const shoal_instance *self)
{
    return self->needed_by && self->needed_by->type
               ? arena_format(&model->ctx.memory, " (%s needs %s)", self->needed_by->name, self->name)
               : "";
}

/* A field with no value at rest must be written before it is read. */
shoal_status plan_check_reads(shoal_model *model)
{
    bool *written = arena_allocate(&model->ctx.memory, (size_t)model->domain.fields.count, sizeof *written);
    for (int k = 0; k < model->stepper->schedule.count; k++) {
        const call *entry = &model->stepper->schedule.calls[k];
        for (int f = 0; f < entry->reads.count; f++) {
            const field *read = entry->reads.items[f];
            const shoal_instance *reader = call_owner(model, entry);
            if (!written[read->index] && isnan(read->shown.rest) && field_has_ghosts(read)) {
                return REFUSE(&model->ctx, model_setting(model, "groups", "setup"),
                              "nothing sets the field %s before %s reads it%s; list a "
                              "component that sets it here, first, and give it the %s",
                              read->shown.name, reader->name, required_by(model, reader), read->shown.name);
            }
        }
        for (int f = 0; f < entry->writes.count && !entry->ghosts_only; f++) {
            written[entry->writes.items[f]->index] = true;
        }
    }
    return SHOAL_OK;
}

/* Neither a driver nor the coupling of nests carries values on edges. Each grid keeps its own of a sparse field. */
static shoal_status check_edges(shoal_model *model, const shoal_value *driver)
{
    for (int k = 0; k < model->domain.fields.count; k++) {
        const field *which = model->domain.fields.items[k];
        const bool nested = field_evolves(which) && !which->shown.sparse && model->domain.grids.count > 1;
        if (which->shown.location != SHOAL_CENTRES && which->shown.kind != SHOAL_SCRATCH && (driver || nested)) {
            return REFUSE(&model->ctx, which->owner->listed, "the field %s of %s is on edges, which %s; leave out one",
                          which->shown.name, which->owner->name,
                          driver ? "time.driver cannot carry" : "cannot evolve across the sides of grid.nests");
        }
    }
    return SHOAL_OK;
}

shoal_status plan_check_groups(shoal_model *model, const shoal_value *order, const shoal_value *driver)
{
    if (!order) {
        return REFUSE(&model->ctx, value_member(model->config.settings, "groups"),
                      "order is not set; leave it at its default");
    }
    SHOAL_TRY(check_order(model, order));
    SHOAL_TRY(check_edges(model, driver));
    for (int k = 0; k < model->plugins.instances.count; k++) {
        SHOAL_TRY(check_callback_groups(model->plugins.instances.items[k], order));
    }
    return SHOAL_OK;
}
