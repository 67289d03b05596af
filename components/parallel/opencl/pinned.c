/* Host memory that the device can reach without the processor. OpenCL has no call for it, but drivers pin a buffer that
 * they allocate on the host. It stays mapped, and commands take only the mapped pointer, never the buffer. */
#include "state.h"

shoal_status pinned_take(const opencl *state, size_t size, pinned_memory *memory)
{
    cl_int error = CL_SUCCESS;
    memory->buffer = clCreateBuffer(state->context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, size, NULL, &error);
    if (error == CL_SUCCESS) {
        memory->bytes = clEnqueueMapBuffer(state->queue, memory->buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, size,
                                           0, NULL, NULL, &error);
    }
    memory->size = error == CL_SUCCESS ? size : 0;
    return opencl_check(state, error, "pin memory on the host");
}

void pinned_release(const opencl *state, pinned_memory *memory)
{
    if (memory->bytes) {
        clEnqueueUnmapMemObject(state->queue, memory->buffer, memory->bytes, 0, NULL, NULL);
        clFinish(state->queue);
    }
    if (memory->buffer) {
        clReleaseMemObject(memory->buffer);
    }
    *memory = (pinned_memory){0};
}
