/* The service "device" on OpenCL 1.2. This file opens and closes the device. */
#include "state.h"

enum { TRANSIT_BYTES = 16 << 20 };

SHOAL_EXPORT shoal_hook opencl_create, opencl_destroy;

shoal_status opencl_create(shoal_instance *self)
{
    ((opencl *)shoal_instance_new_state(self, sizeof(opencl)))->self = self;
    return SHOAL_OK;
}

static shoal_status open_device(shoal_instance *self, const char *wanted, const char *headers,
                                const shoal_device **device)
{
    opencl *state = shoal_instance_state(self);
    cl_int error = CL_SUCCESS;
    SHOAL_TRY(choose_device(state, wanted));
    blocks_plan(state);
    shoal_summary_put(self, "opencl", "work_group", shoal_value_number(shoal_instance_options(self), "work_group"));
    state->headers = headers;
    state->shown.name = device_text(state, state->device, CL_DEVICE_NAME);
    cl_platform_id platform = NULL; /* left to itself, the loader may take another */
    clGetDeviceInfo(state->device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), (void *)&platform, NULL);
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0};
    state->context = clCreateContext(properties, 1, &state->device, NULL, NULL, &error);
    SHOAL_TRY(opencl_check(state, error, "be opened"));
    cl_command_queue *queues[] = {&state->queue, &state->side_queue};
    for (size_t k = 0; k < 2 && error == CL_SUCCESS; k++) {
        *queues[k] = clCreateCommandQueue(state->context, state->device, CL_QUEUE_PROFILING_ENABLE, &error);
    }
    *device = &state->shown;
    SHOAL_TRY(opencl_check(state, error, "make a queue"));
    return pinned_take(state, TRANSIT_BYTES, &state->transit);
}

shoal_status opencl_destroy(shoal_instance *self)
{
    opencl *state = shoal_instance_state(self);
    for (int k = 0; k < state->command_count; k++) {
        state->commands[k].fetch.rows = 0; /* after a failure, whoever asked may be gone */
    }
    if (state->side_queue) {
        queue_wait(self);
        frame_release(state);
        clReleaseCommandQueue(state->side_queue);
    }
    programs_release(state);
    pinned_release(state, &state->transit);
    blocks_release(state);
    if (state->queue) {
        clReleaseCommandQueue(state->queue);
    }
    if (state->context) {
        clReleaseContext(state->context);
    }
    return SHOAL_OK;
}

static bool lacks_doubles(const shoal_instance *self)
{
    return ((const opencl *)shoal_instance_state(self))->lacks_doubles;
}

SHOAL_EXPORT const shoal_device_service opencl_device = {
    sizeof opencl_device, open_device, blocks_reserve, queue_copy,  queue_clear,  queue_launch,
    queue_wait,           frame_stage, frame_arrived,  blocks_size, lacks_doubles};
