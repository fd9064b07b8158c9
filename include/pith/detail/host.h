/* What every generated CPU unit begins with.
 *
 * For each kernel, the unit defines these macros and includes host_kernel.h:
 *   PITH_K_(suffix)       NAME, which is the kernel's own and _pith, with a suffix pasted on
 *   PITH_K_PATTERN_       1 range, 2 scan, 3 team
 *   PITH_K_RANK_          of its range
 *   PITH_K_LIGHT_         1 if the body is cheap enough to repeat eight times in a loop
 *   PITH_K_ORDERED_       1 for a scan whose order shows in its results
 *   PITH_K_INDICES_(i, j, k)  those of the three indices that the body takes
 *   PITH_K_PARAMETERS_    the loop's parameters, each after a comma; views are restrict unless ALIASED
 *   PITH_K_UNPACK_        the same, read from pith_work
 *   PITH_K_ARGUMENTS_(r)  the body's arguments, where r(field) is the address of a reducer's value
 *   PITH_K_REDUCERS_(X)   X(mode, type, field) for each reducer; undefined if there are none
 *   PITH_K_FORWARDED_     the loop's parameters as arguments
 * These describe its plan, which tools/kernels/tree/plan.h explains:
 *   PITH_K_GATHERED_(X)   X(type, operation, field, identity) for each gathered view
 *   PITH_K_GATHERS_       1 if there is one
 *   PITH_K_STAGED_(X)     X(word, field, bytes, stored, is_read) for each staged view, on CUDA
 *   PITH_K_INTERIOR_      1 if NAME_interior_step_ exists, and 2 if it has quotients
 *   PITH_K_FIXED_         the argument for whose small values there are versions, if any
 *   PITH_K_SCALAR_        1 if vectors would slow the body down
 *   PITH_K_LOCATES_, PITH_K_MERGES_, PITH_K_FULL_GANG_  1 if that step exists
 *   PITH_K_ANY_GANG_      the same, and on a GPU for the edge gang
 *   PITH_K_ROWS_, PITH_K_LANES_  the most that a gang has; 0 lanes for any number
 * The loops call the kernel's step, NAME_step_ or NAME_checked_step_, which calls its body. The user's -D
 * flags apply here too, which is why every name has Pith's prefix. */
#ifndef PITH_DETAIL_HOST_H
#define PITH_DETAIL_HOST_H

#define PITH_TARGET_HOST_
#include <pith/kernel.h>

#include <pith/detail/abi.h>
#include <pith/detail/checked.h>
#include <pith/detail/host_copies.h>
#include <pith/detail/host_hints.h>
#include <pith/detail/host_lanes.h>
#include <pith/detail/interior.h>
#include <pith/detail/outer.h>

/* An integer that is made from a real, by a cast or by a compound assignment. Under -fno-trapping-math, gcc
 * 12 would turn it back into a real with trunc(), which makes (double)(int)-0.5 a negative zero. */
#if !defined(__clang__) && __GNUC__ == 12
#define PITH_TRUNCATED_(...) __builtin_assoc_barrier(__VA_ARGS__)
#define PITH_TRUNCATING_(T, place, op, value)                        \
    ({                                                               \
        typedef T __attribute__((aligned(1), may_alias)) pith_whole; \
        pith_whole *const pith_at = (pith_whole *)&place;            \
        *pith_at = PITH_TRUNCATED_((T)(*pith_at op value));          \
    })
#else
#define PITH_TRUNCATED_(...) __VA_ARGS__
#define PITH_TRUNCATING_(T, place, op, value) (place op## = value)
#endif

#ifdef __clang__
#define PITH_NEGATIVE_ZERO_            \
    pith_f32_from_bits(({              \
        uint32_t pith_sign = 1U << 31; \
        __asm__("" : "+r"(pith_sign)); \
        pith_sign;                     \
    }))
#else
#define PITH_NEGATIVE_ZERO_ (-0.0F)
#endif

#define PITH_VALUE_ARGUMENT_(T, at) (*(const T *)pith_work->arguments[at].data)
#define PITH_FIXED_ARGUMENT_ PITH_VALUE_ARGUMENT_ /* the one that has versions */
#define PITH_VIEW_ARGUMENT_(T, at) ((T *)(uintptr_t)pith_work->arguments[at].data)
#define PITH_SCRATCH_ARGUMENT_(T, at) ((T *)(void *)(pith_work->scratch + pith_work->arguments[at].offset))

static inline pith_outer_ pith_outer_of_(const pith_policy *pith_range, int pith_rank)
{
    pith_outer_ pith_outer;
    for (int pith_d = 0; pith_d < pith_rank - 2; ++pith_d) {
        const bool pith_is_last = pith_d == pith_rank - 3;
        const uint64_t pith_end =
            (uint64_t)(pith_is_last ? pith_range->end_[0] : pith_range->outer_end_[pith_d]);
        pith_outer.begin_[pith_d] = pith_is_last ? pith_range->begin_[0] : pith_range->outer_begin_[pith_d];
        pith_outer.extent_[pith_d] = (pith_index)(pith_end - (uint64_t)pith_outer.begin_[pith_d]);
    }
    return pith_outer;
}

/* ---- For a pith_launch_check_ ---- */

#define PITH_ARGUMENT_(T, k, offset)                                                               \
    ({                                                                                             \
        T pith_v_;                                                                                 \
        __builtin_memcpy(&pith_v_, (const char *)pith_launch->arguments[k] + (offset), sizeof(T)); \
        pith_v_;                                                                                   \
    })

/* The least or the greatest value of `pith_factor` times an index. */
static inline uint64_t pith_corner_(pith_index pith_factor, pith_index pith_low, pith_index pith_high,
                                    bool pith_greatest)
{
    return (uint64_t)pith_factor * (uint64_t)((pith_factor < 0) == pith_greatest ? pith_low : pith_high);
}

/* A subscript that `may_wrap` is right only modulo 2^32. */
#define PITH_REQUIRE_INSIDE_(k, dimension, subscript, may_wrap, site)                                   \
    {                                                                                                   \
        const pith_span_ pith_held =                                                                    \
            (dimension) < 0 ? (pith_span_){0, pith_launch->bytes[k]} : pith_launch->held[k][dimension]; \
        const uint64_t pith_at = subscript;                                                             \
        if (pith_at - (uint64_t)pith_held.first >= (uint64_t)pith_held.count &&                         \
            (!(may_wrap) ||                                                                             \
             (pith_at + INT32_MAX <= UINT32_MAX && pith_held.first + pith_held.count <= INT32_MAX)))    \
            return pith_refuse_subscript_(pith_launch, k, dimension, (pith_index)pith_at, site);        \
    }

/* ---- For a pith_kernel_ ---- */

#define PITH_REDUCER_TABLE_(name)                                                      \
    .value_size = sizeof(name##_value_), .start = name##_start_, .join = name##_join_, \
    .finish = name##_finish_

#if defined(__x86_64__) && !defined(PITH_BASELINE_ONLY_)
#define PITH_AVX2_FEATURES_ "avx2,fma,bmi,bmi2,lzcnt,popcnt"
#define PITH_AVX512_FEATURES_ PITH_AVX2_FEATURES_ ",avx512f,avx512bw,avx512cd,avx512dq,avx512vl"
#define PITH_LOOP_TABLE_(name)                                          \
    {                                                                   \
        name##_checked_, name##_baseline_, name##_avx2_, name##_avx512_ \
    }
#else
#define PITH_LOOP_TABLE_(name)                                                \
    {                                                                         \
        name##_checked_, name##_baseline_, name##_baseline_, name##_baseline_ \
    }
#endif

#endif
