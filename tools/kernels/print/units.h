/* The generated code. It holds each kernel's body, and describes it to the loops in include/pith/detail/. */
#ifndef PITH_TOOLS_KERNELS_PRINT_UNITS_H
#define PITH_TOOLS_KERNELS_PRINT_UNITS_H

#include "print/printer.h"

/* What a GPU compiles for one kernel. */
typedef struct {
    const char *entry; /* how the names of its entry points begin */
    const char *cuda, *opencl;
    LIST(pith_assertion_) assertions;
} device_texts;

/* For CUDA or OPENCL, and still to be preprocessed. It sets the entry and the assertions of each kernel's
 * texts. */
char *gpu_unit(const kernel_file *file, target language, print_options options, device_texts *texts);

/* Defines the launchers. `gpu` is the file as a GPU sees it. */
char *host_unit(const kernel_file *cpu, const kernel_file *gpu, print_options options,
                const device_texts *texts);

#endif
