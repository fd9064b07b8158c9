/* Every back end. */
#include "runtime/core/backend.h"

extern const pith_backend pith_serial_backend, pith_openmp_backend, pith_cuda_backend, pith_opencl_backend,
    pith_check_backend;

const pith_backend *const pith_backends[] = {&pith_serial_backend, &pith_openmp_backend, &pith_cuda_backend,
                                             &pith_opencl_backend, &pith_check_backend,  NULL};

const pith_backend *const pith_default_backends[] = {&pith_cuda_backend, &pith_opencl_backend,
                                                     &pith_openmp_backend, NULL};
