/* Picks a device: the best, or the best of those with a name. A machine's ranks take turns among equals. */
#include "state.h"

#include <shoal/ranks.h>
#include <string.h>

enum { MOST_PLATFORMS = 16, MOST_DEVICES = 128 };

const char *device_text(const opencl *state, cl_device_id device, cl_device_info what)
{
    size_t size = 0;
    clGetDeviceInfo(device, what, 0, NULL, &size);
    char *text = shoal_instance_allocate(state->self, size + 1, 1);
    clGetDeviceInfo(device, what, size, text, NULL);
    return text;
}

static cl_uint count_of(cl_device_id device, cl_device_info what)
{
    cl_uint count = 0;
    clGetDeviceInfo(device, what, sizeof count, &count, NULL);
    return count;
}

/* What Shoal's kernels need and it has not, or NULL. */
static const char *lack_of(const opencl *state, cl_device_id device)
{
    const char *extensions = device_text(state, device, CL_DEVICE_EXTENSIONS);
    return !count_of(device, CL_DEVICE_COMPILER_AVAILABLE)        ? "a compiler"
           : count_of(device, CL_DEVICE_ADDRESS_BITS) != 64       ? "64-bit addresses"
           : !strstr(extensions, "cl_khr_int64_extended_atomics") ? "64-bit atomics"
                                                                  : NULL;
}

/* Any GPU or accelerator comes before any CPU, and one with memory of its own before one without. */
static double merit_of(cl_device_id device)
{
    cl_device_type type = 0;
    clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    const double speed =
        (double)count_of(device, CL_DEVICE_MAX_COMPUTE_UNITS) * count_of(device, CL_DEVICE_MAX_CLOCK_FREQUENCY);
    return speed + (type & CL_DEVICE_TYPE_CPU ? 0 : count_of(device, CL_DEVICE_HOST_UNIFIED_MEMORY) ? 1e9 : 2e9);
}

static int list_devices(cl_device_id *devices)
{
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint platform_count = 0;
    cl_uint count = 0;
    if (clGetPlatformIDs(MOST_PLATFORMS, platforms, &platform_count) != CL_SUCCESS || platform_count == 0) {
        return -1;
    }
    for (cl_uint p = 0; p < platform_count && p < MOST_PLATFORMS && count < MOST_DEVICES; p++) {
        cl_uint found = 0;
        if (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MOST_DEVICES - count, devices + count, &found) ==
            CL_SUCCESS) {
            count += found < MOST_DEVICES - count ? found : MOST_DEVICES - count;
        }
    }
    return (int)count;
}

static const char *describe_all(const opencl *state, const cl_device_id *devices, int count)
{
    const char *all = "";
    for (int k = 0; k < count; k++) {
        const char *lack = lack_of(state, devices[k]);
        all = shoal_instance_format(state->self, "%s%s\"%s\"%s%s", all, k ? ", " : "",
                                    device_text(state, devices[k], CL_DEVICE_NAME), lack ? ", which lacks " : "",
                                    lack ? lack : "");
    }
    return all;
}

/* Moves the best of those that will do to the front, and counts them. */
static int keep_best(const opencl *state, const char *wanted, cl_device_id *devices, int count)
{
    double best = -1;
    int equals = 0;
    for (int k = 0; k < count; k++) {
        const char *name = device_text(state, devices[k], CL_DEVICE_NAME);
        const double merit =
            lack_of(state, devices[k]) || (wanted && !strcasestr(name, wanted)) ? -1 : merit_of(devices[k]);
        equals = merit > best ? 0 : equals;
        best = merit > best ? merit : best;
        if (merit == best && merit >= 0) {
            devices[equals++] = devices[k];
        }
    }
    return equals;
}

shoal_status choose_device(opencl *state, const char *wanted)
{
    shoal_instance *self = state->self;
    cl_device_id devices[MOST_DEVICES];
    const int count = list_devices(devices);
    if (count <= 0) {
        return shoal_refuse(self, NULL,
                            "there is no OpenCL %s here; install the GPU's driver, or pocl-opencl-icd to use the CPU "
                            "as a device, or run with neither --device nor device = true",
                            count < 0 ? "platform" : "device");
    }
    const int equals = keep_best(state, wanted, devices, count);
    if (equals == 0) {
        return shoal_refuse(self, NULL, "no device%s%s%s will do; this machine has %s. Give --device %s",
                            wanted ? " called \"" : "", wanted ? wanted : "", wanted ? "\"" : "",
                            describe_all(state, devices, count),
                            wanted ? "a part of one's name, or opencl for the best" : "on another");
    }
    int before = 0;
    for (int rank = 0; rank < shoal_ranks_own(self); rank++) {
        before += shoal_ranks_are_near(self, rank);
    }
    state->device = devices[before % equals];
    state->lacks_doubles = !shoal_value_flag(shoal_instance_options(self), "doubles") ||
                           !strstr(device_text(state, state->device, CL_DEVICE_EXTENSIONS), "cl_khr_fp64");
    return SHOAL_OK;
}
