/* The service "air_device": the sources' kernels, in the order that makes one air of them. */
#include "sources.h"

static void offer(shoal_instance *self, shoal_instance *source, air_giver *give)
{
    air_sources *all = sources_of(self);
    air_source *one = sources_find(all, source);
    const size_t room = 2 * (size_t)(sources_count(all, BACKGROUND) + sources_count(all, VORTEX)) + 1;
    one->give = give;
    one->giver = source;
    all->batch = (air_batch){shoal_instance_allocate(self, room, sizeof(air_given)),
                             .launches = shoal_instance_allocate(self, room, sizeof(shoal_launch)),
                             .authors = shoal_instance_allocate(self, room, sizeof(void *))};
}

static bool runs_on_device(const air_source *one)
{
    return one->give && shoal_device_runs(one->source);
}

static bool can_push(const shoal_instance *self, const shoal_instance *source)
{
    const air_sources *all = sources_of(self);
    const bool for_all = sources_blend_in(all, source);
    bool can = true;
    for (const air_source *one = all->first; one; one = one->next) {
        can &= runs_on_device(one) || (for_all ? one->role == APART : one->source != source);
    }
    return can;
}

static bool can_sample(const shoal_instance *self)
{
    bool can = true;
    for (const air_source *one = sources_of(self)->first; one; one = one->next) {
        can &= runs_on_device(one) || (one->role == APART && one->lacks_wind);
    }
    return can;
}

static air_query begin(air_batch *batch, int parts, const shoal_tile *largest, const shoal_step *step)
{
    batch->count = 0;
    batch->parts = parts;
    batch->status = SHOAL_OK;
    return (air_query){largest->grid, largest, .time = step->end, .batch = batch};
}

/* The sum goes to a kernel of the caller's, or without one pushes the water. */
static shoal_status launch(air_batch *batch, shoal_instance *caller, const shoal_tile *largest,
                           const shoal_launch *then)
{
    if (batch->status != SHOAL_OK || batch->count == 0) {
        return batch->status;
    }
    const int planes = then ? AIR_WIND_PLANES : batch->count > 1 ? AIR_PLANES : 0;
    for (int k = 0; k < batch->count; k++) {
        batch->given[k].task.planes = planes;
        batch->given[k].task.pushes = !then && k == batch->count - 1;
    }
    if (then) {
        batch->authors[batch->count] = caller;
        batch->launches[batch->count++] = *then;
    }
    return shoal_device_launch_jointly(caller, batch->authors, batch->launches, batch->count,
                                       (size_t)(planes * largest->level_stride) * sizeof(float));
}

static shoal_status push(shoal_instance *self, shoal_instance *source, const shoal_tile *largest,
                         const shoal_step *step)
{
    air_sources *all = sources_of(self);
    const air_query where = begin(&all->batch, AIR_BOTH, largest, step);
    if (!sources_blend_in(all, source)) {
        sources_sample_one(all, sources_find(all, source), where, NULL);
    } else if (!sources_defer(all, source, largest->grid)) {
        sources_sample_blend(all, where, NULL);
    }
    return launch(&all->batch, source, largest, NULL);
}

static shoal_status sample_wind(shoal_instance *self, shoal_instance *caller, const shoal_tile *largest,
                                const shoal_step *step, const shoal_launch *then)
{
    air_sources *all = sources_of(self);
    if (!all->batch.given) {
        return SHOAL_OK;
    }
    sources_sample_all(all, begin(&all->batch, AIR_WIND, largest, step), NULL);
    return launch(&all->batch, caller, largest, then);
}

SHOAL_EXPORT const air_device_service air_device = {sizeof air_device, offer, can_push, push, can_sample, sample_wind};
