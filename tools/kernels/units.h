/* The generated units. They only describe each kernel; the loops are the headers in include/pith/detail/. */
#ifndef PITH_TOOLS_KERNELS_UNITS_H
#define PITH_TOOLS_KERNELS_UNITS_H

#include "signature.h"

/* The source that is preprocessed for CUDA and for OpenCL. */
char *gpu_unit(const kernel_file *file);

/* The source that defines the launchers, from the file as a CPU sees it and the device texts of `gpu`. */
char *host_unit(const kernel_file *file, const kernel_file *gpu);

#endif
