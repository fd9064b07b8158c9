/* What every generated CPU unit begins with.
 *
 * For each kernel, the unit defines these macros and includes host_kernel.h:
 *   PITH_K_(suffix)       the kernel's name with a suffix pasted on
 *   PITH_K_PATTERN_       1 range, 2 scan, 3 team
 *   PITH_K_RANK_          of its range
 *   PITH_K_LIGHT_         1 if the body is cheap enough to repeat eight times in a loop
 *   PITH_K_INDICES_(i, j, k)  those of the three indices that the body takes
 *   PITH_K_PARAMETERS_    the loop's parameters, each after a comma; views are restrict unless ALIASED
 *   PITH_K_UNPACK_        the same, read from pith_work
 *   PITH_K_ARGUMENTS_(r)  the body's arguments, where r(field) is the address of a reducer's value
 *   PITH_K_REDUCERS_(X)   X(mode, type, field) for each reducer; undefined if there are none
 * Everything here is compiled after the user's macros, which is why every name has Pith's prefix. */
#ifndef PITH_DETAIL_HOST_H
#define PITH_DETAIL_HOST_H

#define PITH_TARGET_HOST_
#include <pith/kernel.h>
#include <pith/detail/abi.h>

#define PITH_BODY_ PITH_K_(_body_)
#define PITH_VALUE_ARGUMENT_(T, at) (*(const T *)pith_work->arguments[at].data)
#define PITH_VIEW_ARGUMENT_(T, at) ((T *)(uintptr_t)pith_work->arguments[at].data)
#define PITH_SCRATCH_ARGUMENT_(T, at) ((T *)(void *)(pith_work->scratch + pith_work->arguments[at].offset))

#define PITH_PARAMETER_(name, role, T, rank, aliased, pace, overwritten, at_index, offset)              \
    {                                                                                                   \
        name, #T, PITH_ROLE_##role##_, PITH_TYPE_OR_(T, 0), sizeof(T), alignof(T), rank, aliased, pace, \
            overwritten, at_index, offset                                                               \
    }

#define PITH_REDUCER_TABLE_(name)                                                      \
    .value_size = sizeof(name##_value_), .start = name##_start_, .join = name##_join_, \
    .finish = name##_finish_

/* With -fveclib, clang calls libmvec's AVX2 routines even from code for older processors, and passes their
 * arguments in the wrong registers. Only not optimising that code prevents it. */
#ifdef PITH_CLANG_VECLIB_
#define PITH_BASELINE_ optnone
#else
#define PITH_BASELINE_
#endif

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
