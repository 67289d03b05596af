/* Reduces tallies over the ranks. The changes to their bits are summed as integers, which gives a counter its total,
 * and a number that only one rank has set its exact value. */
#include "device/device.h"
#include "distributed/parallel.h"

#include <shoal/ranks.h>
#include <string.h>

static size_t count_taken(const tally *one, const shoal_grid *parent)
{
    return tally_is_within(one, parent) ? one->count : 0;
}

shoal_status tallies_reduce(shoal_model *model, const shoal_grid *parent, comm_channel channel)
{
    communicator *comm = model->parallel->comm;
    const tally_list tallies = model->stepper->tallies;
    size_t total = 0;
    for (int t = 0; t < tallies.count; t++) {
        total += count_taken(&tallies.items[t], parent);
    }
    if (total == 0 || !comm) {
        return SHOAL_OK;
    }
    arena scratch = {0};
    uint64_t *changes = arena_allocate(&scratch, total, sizeof *changes);
    uint64_t *at = changes;
    for (const tally *one = tallies.items; one < tallies.items + tallies.count; one++) {
        for (size_t k = 0; k < count_taken(one, parent); k++) {
            *at++ = one->entries[k] - one->pooled[k];
        }
    }
    const shoal_status status = comm_allreduce(comm, channel, changes, total * sizeof *changes, combine_words);
    at = changes;
    for (const tally *one = tallies.items; one < tallies.items + tallies.count; one++) {
        for (size_t k = 0; k < count_taken(one, parent); k++) {
            one->entries[k] = one->pooled[k] += *at++;
        }
    }
    arena_free(&scratch);
    return status;
}

shoal_status tallies_pool(shoal_model *model, comm_channel channel)
{
    SHOAL_TRY(device_collect_tallies(model, NULL));
    return tallies_reduce(model, NULL, channel);
}

/* The lead may still be saving a snapshot, which pools too. Changes that were already under way would count twice. */
shoal_status shoal_tally_pool(shoal_instance *self)
{
    if (self->model->parallel->being_read) {
        SHOAL_TRY(parallel_barrier(self->model));
    }
    return tallies_pool(self->model, CHANNEL_MAIN);
}

shoal_status tallies_pool_from_lead(shoal_model *model)
{
    communicator *comm = model->parallel->comm;
    const int64_t tag = comm_request_all(comm, comm->active, REQUEST_TALLIES, &(message_buffer){0});
    SHOAL_TRY(tallies_pool(model, CHANNEL_SIDE));
    return comm_wait_all(comm, comm->active, tag);
}

void tallies_rebase(shoal_model *model)
{
    for (int t = 0; t < model->stepper->tallies.count; t++) {
        const tally *one = &model->stepper->tallies.items[t];
        memcpy(one->pooled, one->entries, one->count * sizeof *one->pooled);
    }
}
