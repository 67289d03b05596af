/* Fetches a frame beside the kernels. Two queues may not use one buffer while either changes it, so the frame's parts
 * are first copied to a buffer of their own. From there they come in chunks, through pinned memory. */
#include "state.h"

#include <string.h>

enum { LARGEST_CHUNK = 64 << 20 };

void frame_release(opencl *state)
{
    staged_frame *frame = &state->frame;
    clFinish(state->side_queue);
    if (frame->reading) {
        clReleaseEvent(frame->reading);
    }
    if (frame->buffer) {
        clReleaseMemObject(frame->buffer);
    }
    pinned_release(state, &frame->chunk);
    *frame = (staged_frame){0};
}

static shoal_status make_room(opencl *state, size_t size)
{
    staged_frame *frame = &state->frame;
    if (size <= frame->capacity || size > state->largest_buffer || state->reserved + size > state->shown.memory) {
        return SHOAL_OK;
    }
    frame_release(state);
    frame->buffer = clCreateBuffer(state->context, CL_MEM_READ_WRITE, size, NULL, NULL);
    /* A driver may put off the allocation, and its failure, until the buffer is used. */
    if (frame->buffer &&
        clEnqueueMigrateMemObjects(state->queue, 1, &frame->buffer, CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED, 0, NULL,
                                   NULL) != CL_SUCCESS) {
        frame_release(state);
    }
    frame->capacity = frame->buffer ? size : 0;
    return frame->buffer ? pinned_take(state, least(size, LARGEST_CHUNK), &frame->chunk) : SHOAL_OK;
}

static size_t chunk_size(const staged_frame *frame)
{
    return least(frame->left, frame->chunk.size);
}

static cl_int read_chunk(opencl *state, const cl_event *after)
{
    staged_frame *frame = &state->frame;
    const cl_int error =
        clEnqueueReadBuffer(state->side_queue, frame->buffer, CL_FALSE, frame->size - frame->left, chunk_size(frame),
                            frame->chunk.bytes, after != NULL, after, &frame->reading);
    clFlush(state->side_queue);
    return error;
}

static void unpack_chunk(staged_frame *frame)
{
    const size_t size = chunk_size(frame);
    for (size_t at = 0; at < size;) {
        const size_t count = least(frame->part->width - frame->filled, size - at);
        memcpy((char *)frame->part->host + frame->filled, frame->chunk.bytes + at, count);
        at += count;
        frame->filled = (frame->filled + count) % frame->part->width;
        frame->part += frame->filled == 0;
    }
    frame->left -= size;
}

shoal_status frame_stage(shoal_instance *self, const shoal_transfer *parts, int count, bool *begun)
{
    opencl *state = shoal_instance_state(self);
    staged_frame *frame = &state->frame;
    size_t size = 0;
    for (int k = 0; k < count; k++) {
        size += parts[k].width;
    }
    SHOAL_TRY(make_room(state, size));
    *begun = size <= frame->capacity;
    if (!*begun) {
        return SHOAL_OK;
    }
    cl_event copied = NULL;
    cl_int error = CL_SUCCESS;
    size_t at = 0;
    for (int k = 0; k < count && error == CL_SUCCESS; at += parts[k++].width) {
        const block_offset from = blocks_find(state, parts[k].place);
        error = clEnqueueCopyBuffer(state->queue, from.block, frame->buffer, from.offset, at, parts[k].width, 0, NULL,
                                    k == count - 1 ? &copied : NULL);
    }
    clFlush(state->queue);
    frame->part = parts;
    frame->size = frame->left = size;
    state->shown.bytes_fetched += (int64_t)size;
    if (copied) {
        error = read_chunk(state, &copied);
        clReleaseEvent(copied);
    }
    return opencl_check(state, error, "set a frame aside");
}

shoal_status frame_arrived(shoal_instance *self, bool wait, bool *all)
{
    opencl *state = shoal_instance_state(self);
    staged_frame *frame = &state->frame;
    cl_int stage = CL_COMPLETE;
    while (frame->reading && stage == CL_COMPLETE) {
        stage = wait ? queue_finish(state, state->side_queue) : CL_SUCCESS;
        stage = stage == CL_SUCCESS ? event_stage(frame->reading) : stage;
        if (stage == CL_COMPLETE) {
            state->shown.transfer_seconds += event_seconds(frame->reading);
            clReleaseEvent(frame->reading);
            frame->reading = NULL;
            unpack_chunk(frame);
            stage = frame->left ? read_chunk(state, NULL) : CL_SUCCESS;
        }
    }
    *all = stage == CL_COMPLETE;
    return opencl_check(state, stage < 0 ? stage : CL_SUCCESS, "fetch a frame");
}
