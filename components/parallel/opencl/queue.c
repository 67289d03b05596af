/* The device's commands, and the time that they take. */
#include "state.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CACHE_LINE = 64 };

double event_seconds(cl_event event)
{
    cl_ulong start = 0;
    cl_ulong end = 0;
    clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL);
    clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
    return end > start ? 1e-9 * (double)(end - start) : 0;
}

cl_int event_stage(cl_event event)
{
    cl_int stage = CL_COMPLETE;
    clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof stage, &stage, NULL);
    return stage;
}

cl_int queue_finish(opencl *state, cl_command_queue queue)
{
    const double start = shoal_clock_wall();
    const cl_int error = clFinish(queue);
    state->shown.waiting_seconds += shoal_clock_wall() - start;
    return error;
}

shoal_status queue_wait(shoal_instance *self)
{
    opencl *state = shoal_instance_state(self);
    cl_int error = queue_finish(state, state->queue);
    for (const pending *one = state->commands; one < state->commands + state->command_count; one++) {
        const double seconds = event_seconds(one->event);
        error = error == CL_SUCCESS ? event_stage(one->event) : error;
        for (size_t row = 0; row < one->fetch.rows && error == CL_SUCCESS; row++) {
            memcpy((char *)one->fetch.host + row * one->fetch.stride, one->packed + row * one->fetch.width,
                   one->fetch.width);
        }
        *one->total += seconds;
        if (one->share) {
            *one->share += seconds;
        }
        clReleaseEvent(one->event);
    }
    state->command_count = 0;
    state->transit_used = 0;
    return opencl_check(state, error, "finish its work");
}

static shoal_status note(opencl *state, cl_int error, const char *what, pending command)
{
    SHOAL_TRY(opencl_check(state, error, what));
    state->commands[state->command_count++] = command;
    return state->command_count == MOST_PENDING ? queue_wait(state->self) : SHOAL_OK;
}

static cl_int enqueue_copy(const opencl *state, shoal_transfer part, char *packed, bool to_device, cl_event *event)
{
    const block_offset at = blocks_find(state, part.place);
    if (part.rows == 1) {
        return to_device ? clEnqueueWriteBuffer(state->queue, at.block, CL_FALSE, at.offset, part.width, packed, 0,
                                                NULL, event)
                         : clEnqueueReadBuffer(state->queue, at.block, CL_FALSE, at.offset, part.width, packed, 0, NULL,
                                               event);
    }
    const size_t origin[] = {at.offset % part.stride, at.offset / part.stride, 0};
    const size_t zero[] = {0, 0, 0};
    const size_t region[] = {part.width, part.rows, 1};
    return to_device ? clEnqueueWriteBufferRect(state->queue, at.block, CL_FALSE, origin, zero, region, part.stride, 0,
                                                part.width, 0, packed, 0, NULL, event)
                     : clEnqueueReadBufferRect(state->queue, at.block, CL_FALSE, origin, zero, region, part.stride, 0,
                                               part.width, 0, packed, 0, NULL, event);
}

static shoal_status copy_through_pinned(opencl *state, shoal_transfer part, bool to_device)
{
    const size_t size = part.width * part.rows;
    if (state->transit_used + size > state->transit.size) {
        SHOAL_TRY(queue_wait(state->self));
    }
    char *packed = state->transit.bytes + state->transit_used;
    pending command = {.total = &state->shown.transfer_seconds, .fetch = part, .packed = packed};
    for (size_t row = 0; to_device && row < part.rows; row++) {
        memcpy(packed + row * part.width, (const char *)part.host + row * part.stride, part.width);
    }
    command.fetch.rows = to_device ? 0 : part.rows;
    state->transit_used += (size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    *(to_device ? &state->shown.bytes_sent : &state->shown.bytes_fetched) += (int64_t)size;
    const cl_int error = enqueue_copy(state, part, packed, to_device, &command.event);
    return note(state, error, "copy", command);
}

/* It goes in pieces that fit the pinned memory. No piece wraps around the block's rows, since not every driver need
 * take that. */
shoal_status queue_copy(shoal_instance *self, shoal_transfer part, bool to_device)
{
    opencl *state = shoal_instance_state(self);
    for (size_t column = 0, width = 0; column < part.width; column += width) {
        const size_t offset = blocks_find(state, part.place + (int64_t)column).offset;
        width = least(part.width - column, part.rows > 1 ? part.stride - offset % part.stride : state->transit.size);
        for (size_t row = 0, rows = 0; row < part.rows; row += rows) {
            const size_t first = row * part.stride + column;
            rows = least(part.rows - row, state->transit.size / width);
            const shoal_transfer piece = {part.place + (int64_t)first, (char *)part.host + first, width, rows,
                                          part.stride};
            SHOAL_TRY(copy_through_pinned(state, piece, to_device));
        }
    }
    return SHOAL_OK;
}

shoal_status queue_clear(shoal_instance *self, int64_t place, size_t bytes)
{
    opencl *state = shoal_instance_state(self);
    const block_offset at = blocks_find(state, place);
    pending command = {.total = &state->shown.kernel_seconds};
    const cl_int error = clEnqueueFillBuffer(state->queue, at.block, &(cl_uint){0}, sizeof(cl_uint), at.offset, bytes,
                                             0, NULL, &command.event);
    return note(state, error, "clear memory", command);
}

/* Kernels that can reach several blocks are compiled apart, so that a run with one does not pay for the choice. */
static shoal_status find_kernel_for_blocks(opencl *state, shoal_kernel_call call, const kernel_entry **found)
{
    shoal_launch launch = *call.launch;
    char *defines = NULL;
    if (asprintf(&defines, "#define SHOAL_BLOCK_SIZE %zuUL\n%s", state->block_size,
                 launch.defines ? launch.defines : "") < 0) {
        shoal_fail(state->self, "out of memory");
        return SHOAL_FAILED;
    }
    launch.defines = defines;
    call.launch = &launch;
    const shoal_status status = kernel_find(state, &call, found);
    free(defines);
    return status;
}

/* The blocks after the first come last. Those that are not there yet are null. */
static cl_int set_arguments(const opencl *state, const shoal_kernel_call *call, cl_kernel kernel)
{
    char given[SHOAL_MOST_GIVEN] = {0};
    if (call->launch->size) {
        memcpy(given, call->launch->given, call->launch->size);
    }
    cl_int error = clSetKernelArg(kernel, 0, sizeof(cl_mem), (const void *)state->blocks);
    error = error == CL_SUCCESS ? clSetKernelArg(kernel, 1, call->dispatch_size, call->dispatch) : error;
    error = error == CL_SUCCESS ? clSetKernelArg(kernel, 2, sizeof given, given) : error;
    for (cl_uint k = 1; state->blocks[1] && k < MOST_BLOCKS && error == CL_SUCCESS; k++) {
        error = clSetKernelArg(kernel, 2 + k, sizeof(cl_mem), (const void *)&state->blocks[k]);
    }
    return error;
}

shoal_status queue_launch(shoal_instance *self, const shoal_kernel_call *call)
{
    opencl *state = shoal_instance_state(self);
    const kernel_entry *entry = NULL;
    SHOAL_TRY(state->blocks[1] ? find_kernel_for_blocks(state, *call, &entry) : kernel_find(state, call, &entry));
    const size_t items = ((size_t)call->items + entry->group - 1) / entry->group * entry->group * (size_t)call->tiles;
    pending command = {.total = &state->shown.kernel_seconds, .share = call->seconds};
    cl_int error = set_arguments(state, call, entry->kernel);
    error = error == CL_SUCCESS ? clEnqueueNDRangeKernel(state->queue, entry->kernel, 1, NULL, &items, &entry->group, 0,
                                                         NULL, &command.event)
                                : error;
    clFlush(state->queue);
    state->shown.launches++;
    return note(state, error, "launch a kernel", command);
}
