/* Compiles each source when its first kernel is wanted. */
#include "state.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* As on the host: exact division and roots, where the device has them, and no denormals. */
static const char *options_of(const opencl *state)
{
    cl_device_fp_config floats = 0;
    clGetDeviceInfo(state->device, CL_DEVICE_SINGLE_FP_CONFIG, sizeof floats, &floats, NULL);
    return shoal_instance_format(
        state->self, "-cl-std=CL1.2 -w -cl-denorms-are-zero%s%s",
        floats & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT ? " -cl-fp32-correctly-rounded-divide-sqrt" : "",
        state->lacks_doubles ? " -cl-single-precision-constant -DSHOAL_NO_DOUBLES" : "");
}

static shoal_status tell_log(const opencl *state, const program_entry *entry)
{
    size_t size = 0;
    clGetProgramBuildInfo(entry->program, state->device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = shoal_instance_allocate(state->self, size + 1, 1);
    clGetProgramBuildInfo(entry->program, state->device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    return shoal_fail(state->self,
                      "%s/%s does not compile for %s; make it OpenCL C too, or set device = false in its component's "
                      "block. The compiler says:\n%s",
                      entry->folder, entry->source, state->shown.name, log);
}

static shoal_status compile(const opencl *state, program_entry *entry, const char *text, const char *key)
{
    cl_int error = CL_SUCCESS;
    entry->program = cache_find(state, key);
    if (entry->program && clBuildProgram(entry->program, 0, NULL, options_of(state), NULL, NULL) == CL_SUCCESS) {
        return SHOAL_OK;
    }
    if (entry->program) {
        clReleaseProgram(entry->program);
    }
    shoal_say(state->self, "compiling %s", entry->source);
    entry->program = clCreateProgramWithSource(state->context, 1, &text, NULL, &error);
    error = error == CL_SUCCESS ? clBuildProgram(entry->program, 0, NULL, options_of(state), NULL, NULL) : error;
    SHOAL_TRY(error == CL_BUILD_PROGRAM_FAILURE ? tell_log(state, entry) : opencl_check(state, error, "compile"));
    cache_keep(state, key, entry->program);
    return SHOAL_OK;
}

static shoal_status build(opencl *state, program_entry *entry)
{
    const double start = shoal_clock_wall();
    char *text = NULL;
    char *key = NULL;
    shoal_status status = source_gather(state, entry, &text);
    if (status == SHOAL_OK) {
        const bool keyed = asprintf(&key, "%s\n%s\n%s\n%s\n%s", state->shown.name,
                                    device_text(state, state->device, CL_DEVICE_VERSION),
                                    device_text(state, state->device, CL_DRIVER_VERSION), options_of(state), text) >= 0;
        status = keyed ? compile(state, entry, text, key) : shoal_fail(state->self, "out of memory");
        free(keyed ? key : NULL);
    }
    free(text);
    state->shown.compile_seconds += shoal_clock_wall() - start;
    return status;
}

static shoal_status find_program(opencl *state, const shoal_kernel_call *call, program_entry **found)
{
    const char *defines = call->launch->defines ? call->launch->defines : "";
    for (*found = state->programs; *found; *found = (*found)->next) {
        if (strcmp((*found)->source, call->source) == 0 && strcmp((*found)->folder, call->folder) == 0 &&
            strcmp((*found)->defines, defines) == 0) {
            return SHOAL_OK;
        }
    }
    *found = shoal_instance_allocate(state->self, 1, sizeof **found);
    **found = (program_entry){call->folder, call->source, shoal_instance_format(state->self, "%s", defines),
                              .next = state->programs};
    state->programs = *found;
    return build(state, *found);
}

/* A kernel whose items work together has a size of its own. */
static size_t group_of(const opencl *state, cl_kernel kernel)
{
    const size_t wanted = (size_t)shoal_value_number(shoal_instance_options(state->self), "work_group");
    size_t own[3] = {0};
    size_t most = 1;
    clGetKernelWorkGroupInfo(kernel, state->device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof own, own, NULL);
    clGetKernelWorkGroupInfo(kernel, state->device, CL_KERNEL_WORK_GROUP_SIZE, sizeof most, &most, NULL);
    return own[0] ? own[0] : wanted < most ? wanted : most;
}

shoal_status kernel_find(opencl *state, const shoal_kernel_call *call, const kernel_entry **found)
{
    const char *name = call->launch->kernel;
    program_entry *entry = NULL;
    SHOAL_TRY(find_program(state, call, &entry));
    for (*found = entry->kernels; *found; *found = (*found)->next) {
        if (strcmp((*found)->name, name) == 0) {
            return SHOAL_OK;
        }
    }
    cl_int error = CL_SUCCESS;
    cl_kernel kernel = clCreateKernel(entry->program, name, &error);
    if (error == CL_INVALID_KERNEL_NAME) {
        return shoal_fail(state->self, "%s/%s has no kernel %s; define it there, or launch another", call->folder,
                          call->source, name);
    }
    SHOAL_TRY(opencl_check(state, error, "make a kernel"));
    kernel_entry *added = shoal_instance_allocate(state->self, 1, sizeof *added);
    *added =
        (kernel_entry){shoal_instance_format(state->self, "%s", name), kernel, group_of(state, kernel), entry->kernels};
    *found = entry->kernels = added;
    return SHOAL_OK;
}

void programs_release(opencl *state)
{
    for (const program_entry *entry = state->programs; entry; entry = entry->next) {
        for (const kernel_entry *one = entry->kernels; one; one = one->next) {
            clReleaseKernel(one->kernel);
        }
        if (entry->program) {
            clReleaseProgram(entry->program);
        }
    }
}
