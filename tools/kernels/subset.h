/* Holds a kernel file to the subset of C that means the same on every device. What needs types is left to
 * the compiler; see target_lint.h. */
#ifndef PITH_TOOLS_KERNELS_SUBSET_H
#define PITH_TOOLS_KERNELS_SUBSET_H

#include "signature.h"

/* Looks only at what the kernels use, so a shared header may also hold declarations for the host. */
void check_subset(const kernel_file *file);

#endif
