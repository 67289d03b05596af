/* Words the errors of OpenCL's calls. */
#include "state.h"

shoal_status opencl_check(const opencl *state, cl_int error, const char *what)
{
    if (error == CL_MEM_OBJECT_ALLOCATION_FAILURE || error == CL_OUT_OF_HOST_MEMORY ||
        error == CL_INVALID_BUFFER_SIZE) {
        return shoal_fail(state->self,
                          "too little device memory: %s could not %s, with %.4g MB in use; close other programs that "
                          "use it, lower opencl.memory, or use larger cells",
                          state->shown.name, what, 1e-6 * (double)state->reserved);
    }
    return error == CL_SUCCESS
               ? SHOAL_OK
               : shoal_fail(state->self, "%s could not %s, with OpenCL's error %d; check its driver, or run without it",
                            state->shown.name, what, error);
}
