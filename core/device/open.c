/* Decides what runs on the device, and opens it. */
#include "device/device.h"
#include "plugin/resolve.h"

#include <string.h>

/* The key `device` of an instance's block, or NULL. */
static const shoal_value *placement_of(const shoal_instance *self)
{
    const shoal_model *model = self->model;
    const shoal_value *resolved = value_member(model->config.settings, self->name);
    return value_member(resolved ? resolved : value_member(model->config.typed, self->name), "device");
}

bool device_is_unfit(const shoal_instance *self)
{
    const shoal_value *manifest = self->model->device->lacks_doubles ? self->type->manifest : NULL;
    const shoal_value *doubles = value_member(manifest, "doubles");
    return value_member(manifest, "kernels") && (!doubles || doubles->number != 0);
}

bool device_is_declined(const shoal_instance *self)
{
    return device_is_unfit(self) || (placement_of(self) && placement_of(self)->number == 0);
}

static const shoal_value *first_placed(const shoal_model *model)
{
    for (int k = 0; k < model->plugins.instances.count; k++) {
        const shoal_value *placement = placement_of(model->plugins.instances.items[k]);
        if (placement && placement->kind == VALUE_FLAG && placement->number != 0) {
            return placement;
        }
    }
    return NULL;
}

shoal_status device_resolve(shoal_model *model)
{
    const char *asked = model->device->asked;
    if (asked && !*asked) {
        return REFUSE(&model->ctx, NULL, "the device's name is empty; give a part of one, or opencl for the best");
    }
    component *named = asked ? registry_find(&model->plugins.known, asked) : NULL;
    SHOAL_TRY(named ? registry_read_manifest(&model->plugins.known, named) : SHOAL_OK);
    if (named && component_provision(named, "device")) {
        return resolve_instance(model, named->name, model->config.typed);
    }
    return asked || first_placed(model) ? resolve_provider(model, "device", 1, NULL) : SHOAL_OK;
}

/* Blocks that ask for the device have it to themselves. */
static bool is_wanted(const shoal_instance *self)
{
    return !device_is_declined(self) &&
           (placement_of(self) || (self->model->device->asked && !first_placed(self->model)));
}

static shoal_status place_instance(shoal_instance *self, bool *any)
{
    shoal_model *model = self->model;
    plan *schedule = &model->stepper->schedule;
    const shoal_value *placement = placement_of(self);
    const bool wanted = is_wanted(self);
    bool placed = false;
    for (call *entry = schedule->calls; entry < schedule->calls + schedule->count; entry++) {
        if (entry->owner == self) {
            entry->launch = wanted ? entry->launch : NULL;
            entry->windows = wanted ? entry->windows : NULL;
            entry->offloaded &= wanted;
            *any |= entry->launch || entry->offloaded;
            placed |= entry->launch || entry->offloaded || entry->windows;
        }
    }
    if (placed || !placement || placement->number == 0) {
        return SHOAL_OK;
    }
    return wanted ? REFUSE(&model->ctx, placement,
                           "%s has no callback to place on a device; take this out. Output looks at the fields "
                           "wherever they are",
                           self->name)
                  : REFUSE(&model->ctx, placement,
                           "%s needs double precision, and %s runs without it; take this out, or use another device",
                           self->name, model->device->shown->name);
}

static shoal_status place_instances(shoal_model *model, bool *any)
{
    const device *own = model->device;
    *any = false;
    for (int k = 0; k < model->plugins.instances.count; k++) {
        SHOAL_TRY(place_instance(model->plugins.instances.items[k], any));
    }
    return own->asked && !*any
               ? REFUSE(&model->ctx, NULL, "no component of this run would use the device%s; run without it",
                        own->lacks_doubles ? ", which has no double precision" : "")
               : SHOAL_OK;
}

bool shoal_device_runs(const shoal_instance *self)
{
    return self->model->device->table && is_wanted(self);
}

bool shoal_device_holds_state(const shoal_instance *self)
{
    return self->model->device->holds_state;
}

shoal_status device_open(shoal_model *model)
{
    device *own = model->device;
    const shoal_service service = shoal_service_find(&model->handle, "device");
    bool any = false;
    SHOAL_TRY(place_instances(model, &any));
    if (!any) {
        return SHOAL_OK;
    }
    if (model->domain.fields.count > MOST_DEVICE_FIELDS) {
        return REFUSE(&model->ctx, NULL, "a device takes %d fields and terms, and this run has %d; run without it",
                      MOST_DEVICE_FIELDS, model->domain.fields.count);
    }
    const shoal_device_service *table = service.table;
    if (table->size < sizeof *table) {
        return REFUSE(&model->ctx, NULL, "%s provides the device of Shoal 1.0.0; bring it up to shoal/device.h",
                      service.provider->name);
    }
    const bool by_name = own->asked && strcasecmp(own->asked, service.provider->name) != 0;
    const stopwatch watch = stopwatch_start(model);
    SHOAL_TRY(table->open(service.provider, by_name ? own->asked : NULL,
                          arena_format(&model->ctx.memory, "%s/core/include", model->plugins.known.home), &own->shown));
    stopwatch_charge(watch, service.provider);
    own->lacks_doubles = table->lacks_doubles(service.provider);
    SHOAL_TRY(place_instances(model, &any));
    pthread_mutexattr_t recursive;
    pthread_mutexattr_init(&recursive);
    pthread_mutexattr_settype(&recursive, PTHREAD_MUTEX_RECURSIVE);
    pthread_mutex_init(&own->lock, &recursive);
    own->provider = service.provider;
    own->table = table;
    own->block_size = table->block_size(service.provider);
    model->progress.device = own->shown->name;
    device_attach(model);
    device_order_terms(&model->stepper->schedule);
    device_place_core_calls(model);
    return device_lay_out(model);
}
