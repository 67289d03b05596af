/* The device's entries in the stepper's backend. */
#include "device/device.h"

bool call_is_launched(const call *entry)
{
    return entry->launch && !(entry->owner && entry->owner->lead_only);
}

/* On the device, a pass has one list of tiles, and the limits are cleared only at its start. */
static bool separates(const pass *trip, const call *next)
{
    const call *first = trip->calls;
    const bool elsewhere =
        first->windows || next->windows || call_is_launched(next) != call_is_launched(first) ||
        (call_is_launched(first) && (next->keeps_rest != first->keeps_rest || next->per_tile == watch_forget_limit));
    return (trip->in_step && elsewhere) || trip->model->device->host.separates(trip, next);
}

/* A pass over a list of tiles stays on the host. */
static shoal_status run(pass *trip)
{
    shoal_model *model = trip->model;
    if (trip->calls->per_tile == watch_forget_limit) {
        SHOAL_TRY(device_clear_reports(trip->mesh));
    }
    if (trip->in_step && trip->calls->windows && !trip->calls->owner->lead_only) {
        return loan_run(trip);
    }
    if (!trip->in_step || !call_is_launched(trip->calls)) {
        return model->device->host.run(trip);
    }
    /* The host's calls that add terms next get their fields first, or they would wait for these kernels. */
    for (const call *next = trip->calls + trip->count; next[-1].adds && next->adds; next++) {
        SHOAL_TRY(device_prefetch(model, trip->mesh, next));
    }
    return device_pass(model, trip->mesh, trip->calls, trip->count);
}

static shoal_status await(grid *mesh, bool by_tile)
{
    return by_tile ? device_read_tile_reports(mesh) : device_read_report(mesh);
}

static shoal_status fetch_status(const shoal_model *model)
{
    SHOAL_TRY(model->device->host.fetch_status(model));
    return model->device->status;
}

void device_attach(shoal_model *model)
{
    backend *back = &model->stepper->backend;
    model->device->host = *back;
    model->domain.offload = &DEVICE_PLANES;
    back->separates = separates;
    back->run = run;
    back->await = await;
    back->await_tallies = device_collect_tallies;
    back->borrow_rim = loan_borrow_rim;
    back->return_rim = loan_return_rim;
    back->fetch_status = fetch_status;
    back->place = device_place_generated_call;
    back->replan = device_place_core_calls;
}
