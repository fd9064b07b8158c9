/* NVIDIA's run-time compiler. It needs neither a GPU nor its driver. */
#ifndef PITH_BACKENDS_CUDA_NVRTC_H
#define PITH_BACKENDS_CUDA_NVRTC_H

#include "backends/gpu/variant.h"
#include "core/cache.h"

/* After the device's constants: C++'s spelling of typeof, of a compound literal's type, and of INFINITY and
 * NAN. */
#define PITH_NVRTC_PROLOGUE                                          \
    "#define pith_k_warp_ 32\n"                                      \
    "#define pith_k_nvidia_ 1\n"                                     \
    "#define __typeof__ decltype\n"                                  \
    "template <class T> using pith_named_ = T;\n"                    \
    "#define pith_k_literal_(T) pith_named_<T>\n"                    \
    "#define pith_k_special_(quotient, bits) __int_as_float(bits)\n" \
    "#define pith_k_special_in_table_(quotient, bits) (quotient)\n"

/* Loads it, the first time, and gives its version as major * 1000 + minor * 10. A driver cannot run what a
 * later major version compiles, so none above `driver_version`, in the same form, is tried. */
pith_status pith_nvrtc_start(int driver_version, int *version);

/* `architecture` is 90 for sm_90. The result is machine code, or PTX if this NVRTC is older than the GPU. */
pith_status pith_nvrtc_compile(const pith_source *source, int architecture, pith_binary *binary);

#endif
