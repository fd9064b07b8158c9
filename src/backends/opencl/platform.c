#include "backends/opencl/platform.h"

#include <pthread.h>
#include <stdbool.h>

enum { MAX_PLATFORMS = 16, MAX_DEVICES = 256 };

pith_opencl_api pith_cl;

static pith_outcome outcome;
static cl_device_id devices[MAX_DEVICES];
static cl_uint device_count;

pith_status pith_opencl_check(cl_int result, const char *doing)
{
    if (result == CL_SUCCESS)
        return PITH_OK;
    if (result == CL_MEM_OBJECT_ALLOCATION_FAILURE || result == CL_OUT_OF_HOST_MEMORY)
        return pith_fail(PITH_ERROR_MEMORY, "OpenCL failed %s: out of memory (error %d)", doing, result);
    return pith_fail(PITH_ERROR_DEVICE, "OpenCL failed %s: %serror %d", doing,
                     result == CL_OUT_OF_RESOURCES ? "out of resources, or a bad access; " : "", result);
}

/* A simulator may claim to be of every type. */
static void add_devices(cl_platform_id platform, bool gpus)
{
    cl_device_id found[MAX_DEVICES];
    cl_uint count = 0;
    if (pith_cl.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MAX_DEVICES, found, &count) != CL_SUCCESS)
        return;
    for (cl_uint k = 0; k < count && device_count < MAX_DEVICES; ++k) {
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

static void start_once(void)
{
    pith_keep_outcome(&outcome, find_devices());
}

pith_status pith_opencl_count(int *count)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_once);
    *count = (int)device_count;
    return pith_repeat_outcome(&outcome);
}

cl_device_id pith_opencl_device(int index)
{
    return devices[index];
}
