#ifndef PITH_TOOLS_KERNELS_TRANSFORM_TRANSFORM_H
#define PITH_TOOLS_KERNELS_TRANSFORM_TRANSFORM_H

#include "tree/kernel.h"

/* Fills in each kernel's plan for one kind of device. */
void transform_for_cpu(kernel_file *file);
void transform_for_gpu(kernel_file *file);

#endif
