#ifndef PITH_TOOLS_KERNELS_ANALYSE_ANALYSE_H
#define PITH_TOOLS_KERNELS_ANALYSE_ANALYSE_H

#include "tree/kernel.h"

/* Runs every pass on every kernel. */
void analyse(kernel_file *file);

/* Rejects a file whose kernels or parameters differ between a CPU and a GPU. Then gives each field of a
 * struct of views the role that serves both. */
void reconcile(kernel_file *cpu, kernel_file *gpu);

#endif
