#ifndef PITH_TOOLS_KERNELS_PRINT_EXPLANATION_H
#define PITH_TOOLS_KERNELS_PRINT_EXPLANATION_H

#include "print/printer.h"

/* What --explain prints: for each kernel and each kind of device, what the passes did and what stopped them.
 */
char *explanation(const kernel_file *cpu, const kernel_file *gpu, const print_options *options);

#endif
