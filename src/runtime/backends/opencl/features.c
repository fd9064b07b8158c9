#include "runtime/backends/opencl/features.h"

#include <pith/detail/order.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    NVIDIA_COMPUTE_CAPABILITY_MAJOR = 0x4000, /* a query of cl_nv_device_attribute_query */
    MAX_DIMENSIONS = 64,
};

/* A narrower value fills the low bytes, since the host is little-endian. */
pith_index pith_opencl_number(cl_device_id device, cl_device_info which)
{
    uint64_t value = 0;
    pith_cl.clGetDeviceInfo(device, which, sizeof value, &value, NULL);
    return (pith_index)value;
}

cl_platform_id pith_opencl_platform_of(cl_device_id device)
{
    cl_platform_id platform = NULL;
    pith_cl.clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
    return platform;
}

static cl_int ask(cl_device_id device, cl_uint which, size_t room, char *text, size_t *size)
{
    return which == CL_PLATFORM_NAME
               ? pith_cl.clGetPlatformInfo(pith_opencl_platform_of(device), which, room, text, size)
               : pith_cl.clGetDeviceInfo(device, which, room, text, size);
}

/* OpenCL bounds no text's length, and writes nothing to a buffer that is too short. From malloc; empty if the
 * driver cannot say. */
static char *text_of(cl_device_id device, cl_uint which)
{
    size_t size = 0;
    ask(device, which, 0, NULL, &size);
    char *text = calloc(size + 1, 1);
    if (text)
        ask(device, which, size, text, NULL);
    return text;
}

static bool copy_text(cl_device_id device, cl_uint which, char copy[256])
{
    char *text = text_of(device, which);
    if (!text)
        return false;
    snprintf(copy, 256, "%s", text);
    free(text);
    return true;
}

/* The specification fixes the form: "OpenCL <major>.<minor> ...". */
static bool is_version_1_2(const char *version)
{
    char *rest;
    const long major = strtol(version + strcspn(version, " "), &rest, 10);
    return major > 1 || (major == 1 && *rest == '.' && strtol(rest + 1, NULL, 10) >= 2);
}

static bool has_wide_groups(cl_device_id device)
{
    size_t sizes[MAX_DIMENSIONS] = {0};
    pith_cl.clGetDeviceInfo(device, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof sizes, sizes, NULL);
    return sizes[0] >= PITH_CHUNK_LANES_ &&
           pith_opencl_number(device, CL_DEVICE_MAX_WORK_GROUP_SIZE) >= PITH_CHUNK_LANES_;
}

static const char *find_lack(cl_device_id device, const char *version, const char *profile,
                             const char *extensions)
{
    if (!is_version_1_2(version))
        return "OpenCL 1.2";
    if (!pith_opencl_number(device, CL_DEVICE_COMPILER_AVAILABLE))
        return "a compiler";
    if (!pith_opencl_number(device, CL_DEVICE_ENDIAN_LITTLE))
        return "little-endian memory";
    if (strcmp(profile, "EMBEDDED_PROFILE") == 0 && !strstr(extensions, "cles_khr_int64"))
        return "64-bit integers";
    return has_wide_groups(device) ? NULL : "work-groups of 256";
}

pith_status pith_opencl_inspect(cl_device_id device, const char *name, pith_opencl_features *features)
{
    char profile[256];
    const bool copied = copy_text(device, CL_DEVICE_NAME, features->name) &&
                        copy_text(device, CL_PLATFORM_NAME, features->platform) &&
                        copy_text(device, CL_DEVICE_VERSION, features->version) &&
                        copy_text(device, CL_DRIVER_VERSION, features->driver) &&
                        copy_text(device, CL_DEVICE_PROFILE, profile);
    char *extensions = copied ? text_of(device, CL_DEVICE_EXTENSIONS) : NULL;
    if (!extensions)
        return pith_out_of_memory();
    const char *lack = find_lack(device, features->version, profile, extensions);
    features->doubles = strstr(extensions, "cl_khr_fp64") != NULL;
    features->wide_atomics = strstr(extensions, "cl_khr_int64_base_atomics") &&
                             strstr(extensions, "cl_khr_int64_extended_atomics");
    free(extensions);

    features->exact_division =
        (pith_opencl_number(device, CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
    features->warps = features->wide_atomics && strcmp(features->platform, "NVIDIA CUDA") == 0 &&
                      pith_opencl_number(device, NVIDIA_COMPUTE_CAPABILITY_MAJOR) >= 7;
    features->forgets_flushed = strcmp(features->platform, "rusticl") == 0;
    features->largest_buffer = pith_opencl_number(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    features->argument_bytes = pith_opencl_number(device, CL_DEVICE_MAX_PARAMETER_SIZE);
    return lack ? pith_fail(PITH_ERROR_UNAVAILABLE, "%s (%s) lacks %s, which Pith needs", name,
                            features->name, lack)
                : PITH_OK;
}
