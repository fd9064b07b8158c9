/* Compiles a file's kernels for a GPU now, rather than at their first launch. */
#ifndef PITH_TOOLS_KERNELS_VERIFY_H
#define PITH_TOOLS_KERNELS_VERIFY_H

#include "signature.h"

/* `target` is "cuda", "cuda:sm_NN", "opencl" or "opencl:N". CUDA needs only NVRTC, and OpenCL any device. */
void verify_kernels(const kernel_file *file, const char *target);

#endif
