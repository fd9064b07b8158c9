/* Stands between the back ends and their drivers, which they reach through dlsym; the program is linked with
 * --wrap=dlsym. Every call that may run out of memory by its specification can be made to. */
#include "shortage.h"

#include <stdint.h>
#include <string.h>

enum { CUDA_FULL = 2, NVRTC_FULL = 1, CL_DEVICE_FULL = -4, CL_HOST_FULL = -6, RETURNED = -1 };

/* X(name, handles gained on success, the error for no memory or 0, the argument that takes the error) */
/* clang-format off */
#define DRIVER_CALLS(X)                                                                                      \
    X(cuDevicePrimaryCtxRetain, 1, CUDA_FULL, RETURNED)  X(cuDevicePrimaryCtxRelease_v2, -1, 0, RETURNED)    \
    X(cuMemAlloc_v2, 1, CUDA_FULL, RETURNED)             X(cuMemFree_v2, -1, 0, RETURNED)                    \
    X(cuMemHostAlloc, 1, CUDA_FULL, RETURNED)            X(cuMemFreeHost, -1, 0, RETURNED)                   \
    X(cuStreamCreate, 1, CUDA_FULL, RETURNED)            X(cuStreamDestroy_v2, -1, 0, RETURNED)              \
    X(cuEventCreate, 1, CUDA_FULL, RETURNED)             X(cuEventDestroy_v2, -1, 0, RETURNED)               \
    X(cuModuleLoadData, 1, CUDA_FULL, RETURNED)          X(cuModuleUnload, -1, 0, RETURNED)                  \
    X(cuModuleGetFunction, 0, CUDA_FULL, RETURNED)       X(cuLaunchKernelEx, 0, CUDA_FULL, RETURNED)         \
    X(nvrtcCreateProgram, 1, NVRTC_FULL, RETURNED)       X(nvrtcDestroyProgram, -1, 0, RETURNED)             \
    X(nvrtcCompileProgram, 0, NVRTC_FULL, RETURNED)                                                          \
    X(clCreateContext, 1, CL_HOST_FULL, 5)               X(clReleaseContext, -1, 0, RETURNED)                \
    X(clCreateCommandQueue, 1, CL_HOST_FULL, 3)          X(clReleaseCommandQueue, -1, 0, RETURNED)           \
    X(clCreateBuffer, 1, CL_DEVICE_FULL, 4)              X(clReleaseMemObject, -1, 0, RETURNED)              \
    X(clEnqueueMapBuffer, 1, CL_DEVICE_FULL, 9)          X(clEnqueueUnmapMemObject, -1, 0, RETURNED)         \
    X(clCreateProgramWithSource, 1, CL_HOST_FULL, 4)     X(clCreateProgramWithBinary, 1, CL_HOST_FULL, 6)    \
    X(clBuildProgram, 0, CL_HOST_FULL, RETURNED)         X(clReleaseProgram, -1, 0, RETURNED)                \
    X(clCreateKernel, 1, CL_HOST_FULL, 2)                X(clReleaseKernel, -1, 0, RETURNED)                 \
    X(clRetainCommandQueue, 1, CL_HOST_FULL, RETURNED)                                                       \
    X(clEnqueueMigrateMemObjects, 0, CL_DEVICE_FULL, RETURNED)                                               \
    X(clEnqueueFillBuffer, 0, CL_DEVICE_FULL, RETURNED)  X(clEnqueueCopyBuffer, 0, CL_DEVICE_FULL, RETURNED) \
    X(clEnqueueReadBuffer, 0, CL_DEVICE_FULL, RETURNED)  X(clEnqueueWriteBuffer, 0, CL_DEVICE_FULL, RETURNED)\
    X(clEnqueueNDRangeKernel, 0, CL_DEVICE_FULL, RETURNED)                                                   \
    X(clEnqueueMarkerWithWaitList, 0, CL_HOST_FULL, RETURNED)                                                \
    X(clEnqueueBarrierWithWaitList, 0, CL_HOST_FULL, RETURNED)
/* clang-format on */

/* Each of them takes up to ten integers and pointers, so the 64-bit calling conventions let one type serve.
 */
typedef intptr_t word;
#define TEN(T) T a, T b, T c, T d, T e, T f, T g, T h, T i, T j
typedef word driver_function(TEN(word));

typedef struct {
    const char *name;
    int gain, error, error_argument;
    driver_function *stand_in, *real;
} driver_call;

static word relay(const driver_call *call, const word *w)
{
    const bool returns_error = call->error_argument == RETURNED;
    if (call->error && shortage_refuses()) {
        if (!returns_error)
            *(int *)w[call->error_argument] = call->error;
        return returns_error ? call->error : 0;
    }
    const word result = call->real(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9]);
    if (returns_error ? (int)result == 0 : result != 0)
        shortage.handles += call->gain;
    return result;
}

#define STAND_IN(name, gain, error, error_argument)                                     \
    static driver_function name##_stand_in;                                             \
    static driver_call name = {#name, gain, error, error_argument, name##_stand_in, 0}; \
    static word name##_stand_in(TEN(word))                                              \
    {                                                                                   \
        return relay(&name, (word[]){a, b, c, d, e, f, g, h, i, j});                    \
    }
DRIVER_CALLS(STAND_IN)

void *real_dlsym(void *library, const char *name) __asm__("__real_dlsym");
void *wrapped_dlsym(void *library, const char *name) __asm__("__wrap_dlsym");

void *wrapped_dlsym(void *library, const char *name)
{
#define ADDRESS(name, ...) &name,
    static driver_call *const calls[] = {DRIVER_CALLS(ADDRESS) NULL};
    void *function = real_dlsym(library, name);
    for (driver_call *const *call = calls; function && *call; ++call) {
        if (strcmp((*call)->name, name) == 0) {
            memcpy(&(*call)->real, &function, sizeof function);
            memcpy(&function, &(*call)->stand_in, sizeof function);
        }
    }
    return function;
}
