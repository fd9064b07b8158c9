/* NVIDIA's run-time compiler. It needs neither a GPU nor its driver. */
#ifndef PITH_BACKENDS_CUDA_NVRTC_H
#define PITH_BACKENDS_CUDA_NVRTC_H

#include "runtime/backends/gpu/variant.h"
#include "runtime/core/cache.h"

/* After the device's constants: C++'s spelling of typeof, and of a compound literal's type. */
#define PITH_NVRTC_PROLOGUE                       \
    "#define pith_k_warp_ 32\n"                   \
    "#define pith_k_nvidia_ 1\n"                  \
    "#define __typeof__ decltype\n"               \
    "template <class T> using pith_named_ = T;\n" \
    "#define pith_k_literal_(T) pith_named_<T>\n"

/* A version is major * 1000 + minor * 10, and an architecture is 90 for sm_90. CUDA 12.0 brought C++20. */
enum { PITH_OLDEST_CUDA = 12000 };

/* The arguments for "%d.%d". */
#define PITH_CUDA_RELEASE(version) (version) / 1000, (version) % 1000 / 10

/* Loads it, the first time: the newest that suits the driver, and the architecture if one does. A driver's
 * version is 0 where there is none. */
pith_status pith_nvrtc_start(int driver_version, int architecture);

/* These two follow a start that succeeded. The second refuses a GPU that could not run what NVRTC makes. */
int pith_nvrtc_version(void);
pith_status pith_nvrtc_check(int driver_version, int architecture);

/* The result is machine code, or PTX if this NVRTC is older than the GPU. */
pith_status pith_nvrtc_compile(const pith_source *source, int architecture, pith_binary *binary);

#endif
