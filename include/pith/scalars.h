/* The value types that host code and kernels share. They have one size and layout on every device.
 *
 * A MINLOC or MAXLOC reduction gives a struct of a `value` and the `index` at which it was found:
 * pith_loc_i32, pith_loc_u32, pith_loc_i64, pith_loc_u64, pith_loc_f32 or pith_loc_f64. */
#ifndef PITH_SCALARS_H
#define PITH_SCALARS_H

#if defined(PITH_TARGET_CUDA_) || defined(PITH_TARGET_OPENCL_)
#include <pith/kernel/gpu_basics.h>
#else
#include <stdalign.h>
#include <stdint.h>
#endif

/* Every size, extent and index. */
typedef int64_t pith_index;
#define PITH_INDEX_MAX INT64_MAX

/* Complex numbers, laid out as C's own and aligned so that a GPU moves one in a single access. */
typedef struct pith_cf32 {
    alignas(8) float re;
    float im;
} pith_cf32;

typedef struct pith_cf64 {
    alignas(16) double re;
    double im;
} pith_cf64;

#define PITH_LOCATED_(name, type) \
    typedef struct name {         \
        type value;               \
        pith_index index;         \
    } name

PITH_LOCATED_(pith_loc_i32, int32_t);
PITH_LOCATED_(pith_loc_u32, uint32_t);
PITH_LOCATED_(pith_loc_i64, int64_t);
PITH_LOCATED_(pith_loc_u64, uint64_t);
PITH_LOCATED_(pith_loc_f32, float);
PITH_LOCATED_(pith_loc_f64, double);

#endif
