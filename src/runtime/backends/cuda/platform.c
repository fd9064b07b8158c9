#include "runtime/backends/cuda/platform.h"

#include "runtime/backends/cuda/nvrtc.h"

#include <limits.h>
#include <pthread.h>
#include <stdbool.h>

/* Volta brought match.sync, and lanes of a warp that may wait for each other. */
enum { OLDEST_ARCHITECTURE = 70 };

pith_cuda_api pith_cu;
__typeof__(pith_cuda_add_edges) pith_cuda_add_edges;

static pith_outcome outcome;
static int driver_version, device_count;

/* The driver answers every later call with the same one. The numbers are of errors that CUDA 12.0 lacks. */
static bool is_sticky(CUresult result)
{
    enum { CONTAINED = 226, TENSOR_MEMORY_LEAK = 721 };
    return result == CUDA_ERROR_ILLEGAL_ADDRESS || result == CUDA_ERROR_LAUNCH_TIMEOUT ||
           result == CUDA_ERROR_ASSERT ||
           (result >= CUDA_ERROR_HARDWARE_STACK_ERROR && result <= CUDA_ERROR_LAUNCH_FAILED) ||
           result == CUDA_ERROR_MPS_CLIENT_TERMINATED || result == CUDA_ERROR_EXTERNAL_DEVICE ||
           result == CONTAINED || result == TENSOR_MEMORY_LEAK;
}

pith_status pith_cuda_failure(CUresult result, const char *doing)
{
    if (outcome.status)
        return pith_repeat_outcome(&outcome);
    const char *cause = NULL;
    if (pith_cu.cuGetErrorString(result, &cause) != CUDA_SUCCESS)
        cause = result == CUDA_ERROR_STUB_LIBRARY ? "libcuda.so.1 is the toolkit's stub" : "unknown cause";
    if (is_sticky(result))
        return pith_fail(PITH_ERROR_DEVICE,
                         "a kernel failed on the GPU: %s (error %u); CUDA cannot go on in this process",
                         cause, result);
    return pith_fail(result == CUDA_ERROR_OUT_OF_MEMORY ? PITH_ERROR_MEMORY : PITH_ERROR_DEVICE,
                     "CUDA failed %s: %s (error %u)", doing, cause, result);
}

int pith_cuda_attribute(CUdevice gpu, CUdevice_attribute which)
{
    int value = 0;
    pith_cu.cuDeviceGetAttribute(&value, which, gpu);
    return value;
}

int pith_cuda_architecture(CUdevice gpu)
{
    return 10 * pith_cuda_attribute(gpu, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
           pith_cuda_attribute(gpu, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
}

pith_status pith_cuda_check_architecture(int architecture)
{
    if (architecture < OLDEST_ARCHITECTURE)
        return pith_fail(PITH_ERROR_UNAVAILABLE, "the GPU is sm_%d, and Pith needs sm_%d (Volta) or later",
                         architecture, OLDEST_ARCHITECTURE);
    return pith_nvrtc_check(driver_version, architecture);
}

/* Asks for the version alone first, because an old driver lacks some of the rest. */
static pith_status load_driver(void)
{
    static const char file[] = "libcuda.so.1";
    static const char *const names[] = {PITH_CUDA_FUNCTIONS(PITH_FUNCTION_NAME) NULL};
    if (pith_load_library(file, (const char *[]){"cuDriverGetVersion", NULL}, &pith_cu.cuDriverGetVersion))
        return pith_fail(PITH_ERROR_UNAVAILABLE, "no NVIDIA driver (%s)", pith_error_message());
    if (pith_cu.cuDriverGetVersion(&driver_version) == CUDA_SUCCESS && driver_version < PITH_OLDEST_CUDA)
        return pith_fail(PITH_ERROR_UNAVAILABLE,
                         "the NVIDIA driver is for CUDA %d.%d, and Pith needs %d.%d or later",
                         PITH_CUDA_RELEASE(driver_version), PITH_CUDA_RELEASE(PITH_OLDEST_CUDA));
    if (driver_version >= 12030)
        PITH_TRY(pith_load_library(file, (const char *[]){"cuGraphAddDependencies_v2", NULL},
                                   &pith_cuda_add_edges));
    return pith_load_library(file, names, &pith_cu);
}

/* The back end is present if its newest GPU is of use. Opening one of the others may still be refused. */
static pith_status start(void)
{
    if (load_driver() || pith_cuda_check(pith_cu.cuInit(0), "to start") ||
        pith_cuda_check(pith_cu.cuDeviceGetCount(&device_count), "to count devices"))
        return PITH_ERROR_UNAVAILABLE;
    if (device_count == 0)
        return pith_fail(PITH_ERROR_UNAVAILABLE, "the NVIDIA driver sees no GPU");

    int oldest = INT_MAX, newest = 0;
    for (int k = 0; k < device_count; ++k) {
        CUdevice gpu;
        const int architecture = pith_cu.cuDeviceGet(&gpu, k) ? 0 : pith_cuda_architecture(gpu);
        oldest = architecture >= OLDEST_ARCHITECTURE && architecture < oldest ? architecture : oldest;
        newest = architecture > newest ? architecture : newest;
    }
    if (newest >= OLDEST_ARCHITECTURE && pith_nvrtc_start(driver_version, oldest))
        return pith_fail(PITH_ERROR_UNAVAILABLE, "a GPU is present, but %s", pith_error_message());
    return pith_cuda_check_architecture(newest);
}

static CUresult refuse_call(void)
{
    return CUDA_ERROR_NOT_INITIALIZED;
}

/* The driver does not guard itself: a child's launch succeeds, through its parent's queue. Replacing every
 * function costs the parent nothing, and all of them return a CUresult. */
static void end_in_child(void)
{
    outcome = (pith_outcome)PITH_FORKED_OUTCOME("CUDA");
#define REPLACE(result, name, parameters) pith_cu.name = (result(*) parameters)(void (*)(void))refuse_call;
    PITH_CUDA_FUNCTIONS(REPLACE)
}

static void start_once(void)
{
    pith_keep_outcome(&outcome, start());
    if (!outcome.status)
        pthread_atfork(NULL, NULL, end_in_child);
}

pith_status pith_cuda_count(int *count)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_once);
    *count = outcome.status ? 0 : device_count;
    return pith_repeat_outcome(&outcome);
}
