#ifndef PITH_TOOLS_KERNELS_TRANSFORM_TRANSFORM_H
#define PITH_TOOLS_KERNELS_TRANSFORM_TRANSFORM_H

#include "tree/kernel.h"

/* Fills in `of_league` of each shared loop, `lane_bytes` and `has_one_member`. Results depend on it, so every
 * build needs it.
 */
void order_league_terms(kernel_file *file);

/* Fills in each kernel's plan for one kind of device. */
void transform_for_cpu(kernel_file *file);
void transform_for_gpu(kernel_file *file);

#endif
