/* Refuses what a loop brings along from serial C, OpenMP or CUDA and a compiler would accept, or would blame
 * on something else. Each test is of a mistake that the text makes certain. */
#ifndef PITH_TOOLS_KERNELS_MISTAKES_H
#define PITH_TOOLS_KERNELS_MISTAKES_H

#include "signature.h"

void check_mistakes(const kernel_file *file);

#endif
