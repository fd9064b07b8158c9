#include "runtime/backends/opencl/platform.h"

#include <pthread.h>

enum { MAX_PLATFORMS = 16, MAX_DEVICES = 256 };

pith_opencl_api pith_cl;

static pith_outcome outcome;
static cl_device_id devices[MAX_DEVICES];
static cl_uint device_count;

static bool is_out_of_memory(cl_int result)
{
    return result == CL_MEM_OBJECT_ALLOCATION_FAILURE || result == CL_OUT_OF_HOST_MEMORY;
}

const char *pith_opencl_cause(cl_int result)
{
    return is_out_of_memory(result)               ? "out of memory"
           : result == CL_OUT_OF_RESOURCES        ? "out of resources, or a bad access"
           : result == CL_DEVICE_NOT_AVAILABLE    ? "the device is not available"
           : result == CL_INVALID_WORK_GROUP_SIZE ? "the kernel needs too much for a work-group of its size"
                                                  : "the driver gave no cause";
}

pith_status pith_opencl_check(cl_int result, const char *doing)
{
    if (result == CL_SUCCESS)
        return PITH_OK;
    return pith_fail(is_out_of_memory(result) ? PITH_ERROR_MEMORY : PITH_ERROR_DEVICE,
                     "OpenCL failed %s: %s (error %d)", doing, pith_opencl_cause(result), result);
}

/* A simulator may claim to be of every type. */
static void add_devices(cl_platform_id platform, bool gpus)
{
    cl_device_id found[MAX_DEVICES];
    cl_uint count = 0;
    if (pith_cl.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MAX_DEVICES, found, &count) != CL_SUCCESS)
        return;
    for (cl_uint k = 0; k < count && k < MAX_DEVICES && device_count < MAX_DEVICES; ++k) {
        cl_device_type type = 0;
        pith_cl.clGetDeviceInfo(found[k], CL_DEVICE_TYPE, sizeof type, &type, NULL);
        if (((type & CL_DEVICE_TYPE_GPU) != 0) == gpus)
            devices[device_count++] = found[k];
    }
}

#define NAME_OF(name) #name,

static pith_status find_devices(void)
{
    static const char *const names[] = {PITH_OPENCL_FUNCTIONS(NAME_OF) NULL};
    if (pith_load_library("libOpenCL.so.1", names, &pith_cl))
        return pith_fail(PITH_ERROR_UNAVAILABLE, "no OpenCL loader (%s)", pith_error_message());
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;
    if (pith_cl.clGetPlatformIDs(MAX_PLATFORMS, platforms, &count) != CL_SUCCESS || count == 0)
        return pith_fail(PITH_ERROR_UNAVAILABLE,
                         "no OpenCL driver is registered in /etc/OpenCL/vendors or OCL_ICD_VENDORS");
    for (int gpus = 1; gpus >= 0; --gpus)
        for (cl_uint k = 0; k < count && k < MAX_PLATFORMS; ++k)
            add_devices(platforms[k], gpus);
    return device_count > 0 ? PITH_OK : pith_fail(PITH_ERROR_UNAVAILABLE, "no OpenCL driver has a device");
}

static void end_in_child(void)
{
    outcome = (pith_outcome)PITH_FORKED_OUTCOME("OpenCL");
}

static void start_once(void)
{
    pith_keep_outcome(&outcome, find_devices());
    if (!outcome.status)
        pthread_atfork(NULL, NULL, end_in_child);
}

pith_status pith_opencl_count(int *count)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_once);
    *count = outcome.status ? 0 : (int)device_count;
    return pith_opencl_started();
}

pith_status pith_opencl_started(void)
{
    return pith_repeat_outcome(&outcome);
}

/* For one who has a device, nothing else spoils the outcome. */
bool pith_opencl_is_forked(void)
{
    return outcome.status != PITH_OK;
}

cl_device_id pith_opencl_device(int index)
{
    return devices[index];
}
