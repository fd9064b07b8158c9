/* Compiles a file's kernels for a GPU now, rather than at their first launch. */
#ifndef PITH_TOOLS_KERNELS_VERIFY_H
#define PITH_TOOLS_KERNELS_VERIFY_H

#include "print/units.h"

/* `wanted` is "cuda", "cuda:sm_NN", "opencl", "opencl:N" or "exec:COMMAND". CUDA needs only NVRTC, and OpenCL
 * any device. The shell runs COMMAND for each kernel, with the text that an OpenCL device other than NVIDIA's
 * gets on its standard input. */
void verify_kernels(const char *path, const kernel_file *file, const device_texts *texts, const char *wanted);

#endif
