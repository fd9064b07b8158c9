/* The kernels of a file, read from their PITH_FOR(...) lines and the like. */
#ifndef PITH_TOOLS_KERNELS_SIGNATURE_H
#define PITH_TOOLS_KERNELS_SIGNATURE_H

#include "declarations.h"

#include <pith/detail/abi.h>

typedef struct {
    const char *name, *mode, *type;
    span type_tokens;
    pith_role_ role;
    int rank;
    bool aliased;
    int pace; /* this and the next two as in pith_parameter_ */
    bool overwritten, at_index;
} parameter;

typedef struct {
    const char *name;
    const declaration *source;
    pith_pattern_ pattern;
    int rank;
    bool reduces;
    bool light, has_atomics; /* as in pith_kernel_ */
    bool calls_libmvec; /* it may reach a function that the C library has in a vector and a scalar form */
    long private_bytes;
    parameter parameters[PITH_MAX_PARAMETERS_];
    int parameter_count;

    /* Filled in once the device texts exist. */
    const char *cuda, *opencl;
    pith_assertion_ *assertions;
    size_t assertion_count;
} kernel;

typedef struct {
    const char *path; /* absolute */
    declarations survey;
    kernel *kernels;
    size_t kernel_count;
    bool contract;
    bool calls_libmvec; /* one of its kernels does */
} kernel_file;

/* `survey` is the file with the user's macros expanded and Pith's left alone. */
kernel_file read_kernels(const char *path, declarations survey);

/* Rejects a file whose kernels are not the same, with the same parameters, on a CPU and on a GPU. Then leaves
 * a parameter's `at_index` set only if it holds on both. */
void reconcile(kernel_file *cpu, kernel_file *gpu);

bool is_view(const parameter *of);

#endif
