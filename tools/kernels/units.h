/* The generated units. They only describe each kernel; the loops are the headers in include/pith/unit/. */
#ifndef PITH_TOOLS_KERNELS_UNITS_H
#define PITH_TOOLS_KERNELS_UNITS_H

#include "signature.h"

/* The source that is preprocessed for CUDA and for OpenCL. */
char *gpu_unit(const kernel_file *file);

/* The source that defines the launchers, with each kernel's device texts inside it. */
char *host_unit(const kernel_file *file);

#endif
