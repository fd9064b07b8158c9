/* The OpenCL loader, and the devices that it finds. */
#ifndef PITH_BACKENDS_OPENCL_PLATFORM_H
#define PITH_BACKENDS_OPENCL_PLATFORM_H

#include "runtime/core/library.h"

#include <stdbool.h>

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

/* clang-format off */
#define PITH_OPENCL_FUNCTIONS(X)                                                                         \
    X(clGetPlatformIDs) X(clGetPlatformInfo) X(clGetDeviceIDs) X(clGetDeviceInfo)                        \
    X(clCreateContext) X(clReleaseContext) X(clCreateCommandQueue) X(clReleaseCommandQueue)              \
    X(clFlush) X(clFinish) X(clEnqueueMarkerWithWaitList) X(clEnqueueBarrierWithWaitList)                \
    X(clReleaseEvent) X(clCreateBuffer) X(clReleaseMemObject) X(clEnqueueMapBuffer)                      \
    X(clEnqueueUnmapMemObject) X(clEnqueueMigrateMemObjects) X(clEnqueueFillBuffer)                      \
    X(clEnqueueReadBuffer) X(clEnqueueWriteBuffer) X(clEnqueueCopyBuffer)                                \
    X(clCreateProgramWithSource) X(clCreateProgramWithBinary) X(clBuildProgram) X(clGetProgramInfo)      \
    X(clGetProgramBuildInfo) X(clReleaseProgram) X(clCreateKernel) X(clReleaseKernel) X(clSetKernelArg)  \
    X(clEnqueueNDRangeKernel) X(clWaitForEvents) X(clGetEventInfo) X(clGetEventProfilingInfo)      \
    X(clRetainCommandQueue)
#define PITH_OPENCL_FIELD(name) __typeof__(name) *name;
/* clang-format on */

typedef struct pith_opencl_api {
    PITH_OPENCL_FUNCTIONS(PITH_OPENCL_FIELD)
} pith_opencl_api;

/* Filled in once pith_opencl_count has succeeded. */
extern pith_opencl_api pith_cl;

pith_status pith_opencl_count(int *count);

/* How pith_opencl_count went. In a child that was forked since, it is a failure. */
pith_status pith_opencl_started(void);
bool pith_opencl_is_forked(void);

/* GPUs come first. */
cl_device_id pith_opencl_device(int index);

const char *pith_opencl_cause(cl_int result);
pith_status pith_opencl_check(cl_int result, const char *doing);

#endif
