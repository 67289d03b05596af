/* Packs many small transfers into one, since each command to a device costs as much as tens of kilobytes. A kernel
 * gathers the parts there, or scatters them. */
#include "device/device.h"
#include "device/given.h"

#include <string.h>

enum { LARGEST_PART = 64 << 10, MOST_PARTS = 1024, WORD = sizeof(uint32_t) };

shoal_status parcel_add(shoal_model *model, shoal_transfer part, bool to_device)
{
    device *own = model->device;
    parcel *box = &own->outgoing;
    if (box->to_device != to_device || box->count == MOST_PARTS) {
        SHOAL_TRY(parcel_post(model));
    }
    box->to_device = to_device;
    if (part.width * part.rows > LARGEST_PART) {
        box->has_loose_parts = true;
        return own->table->copy(own->provider, part, to_device);
    }
    ARENA_APPEND(&box->memory, box->parts, box->count, part);
    return SHOAL_OK;
}

static void copy_parts(const parcel *box, char *packed)
{
    for (const shoal_transfer *part = box->parts; part < box->parts + box->count; part++) {
        for (size_t row = 0; row < part->rows; row++, packed += part->width) {
            char *cells = (char *)part->host + row * part->stride;
            memcpy(box->to_device ? packed : cells, box->to_device ? cells : packed, part->width);
        }
    }
}

static shoal_status launch_move(shoal_model *model, parcel_given given, int count)
{
    device *own = model->device;
    const launch_target *outer = own->target;
    own->target = &(launch_target){.dispatch = model->domain.root.mirror->dispatch, .tiles = 1};
    const shoal_status status = launch_core_kernel(
        own->provider, &(shoal_launch){"move_parts", &given, sizeof given, ITEMS_A_PART, count, NULL});
    own->target = outer;
    return status;
}

/* The labels and then the words lie in the scratch. */
static shoal_status move(shoal_model *model, parcel *box)
{
    device *own = model->device;
    const size_t head = (size_t)box->count * sizeof(parcel_label);
    size_t size = 0;
    for (int k = 0; k < box->count; k++) {
        size += box->parts[k].width * box->parts[k].rows;
    }
    parcel_label *labels = arena_allocate(&box->memory, head + size, 1);
    char *packed = (char *)labels + head;
    for (uint32_t k = 0, first = 0; k < (uint32_t)box->count; first += labels[k].width * labels[k].rows, k++) {
        const shoal_transfer part = box->parts[k];
        labels[k] = (parcel_label){part.place, first, (uint32_t)(part.width / WORD), (uint32_t)part.rows,
                                   (uint32_t)(part.stride / WORD)};
    }
    SHOAL_TRY(heap_scratch(model, head + size, 1, &(int){0}));
    const parcel_given given = {
        {.place = own->scratch.place}, {.place = own->scratch.place + (int64_t)head}, box->to_device};
    if (box->to_device) {
        copy_parts(box, packed);
    }
    SHOAL_TRY(device_copy(model, given.labels.place, labels, head + (box->to_device ? size : 0), true));
    SHOAL_TRY(launch_move(model, given, box->count));
    if (!box->to_device) {
        SHOAL_TRY(device_copy(model, given.words.place, packed, size, false));
        SHOAL_TRY(own->table->wait(own->provider));
        copy_parts(box, packed);
    }
    return SHOAL_OK;
}

shoal_status parcel_post(shoal_model *model)
{
    device *own = model->device;
    parcel *box = &own->outgoing;
    const bool is_single = box->count == 1 && !box->to_device; /* which needs no kernel */
    shoal_status status = is_single    ? own->table->copy(own->provider, *box->parts, false)
                          : box->count ? move(model, box)
                                       : SHOAL_OK;
    status = status == SHOAL_OK && (is_single || box->has_loose_parts) ? own->table->wait(own->provider) : status;
    *box = (parcel){.memory = box->memory};
    return status;
}
