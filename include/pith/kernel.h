/* The kernel language; docs/kernels.md is its manual.
 *
 * An ordinary #include of a kernel file declares its launchers. pith-kernels reads it through survey.h, and
 * prints its kernels for each target, whose header then supplies what they call. */
#ifndef PITH_KERNEL_H
#define PITH_KERNEL_H

#if !defined(PITH_TARGET_CUDA_) && !defined(PITH_TARGET_OPENCL_)
#include <float.h>
#include <limits.h>
#include <math.h>
#include <pith/kernel/math_constants.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#endif

#include <pith/kernel/generic_types.h>
#include <pith/scalars.h>

#define PITH_PI 3.14159265358979323846

/* For reaching memory in words of another width than its elements', which C allows through no plain type. */
typedef uint32_t __attribute__((may_alias)) pith_any_u32_;
typedef uint64_t __attribute__((may_alias)) pith_any_u64_;

#if defined(PITH_TARGET_SURVEY_)
#include <pith/kernel/survey.h>
#elif defined(PITH_TARGET_CUDA_)
#include <pith/kernel/target_cuda.h>
#elif defined(PITH_TARGET_OPENCL_)
#include <pith/kernel/target_opencl.h>
#else
#include <pith/kernel/target_host.h>
#endif

#ifdef __cplusplus
extern "C++" { /* for the overloads, in case the caller has opened an extern "C" */
#endif
#include <pith/kernel/arithmetic.h>
#include <pith/kernel/indexing.h>
#ifndef PITH_TARGET_SURVEY_
#include <pith/kernel/atomics.h>
#include <pith/kernel/bytes.h>
#include <pith/kernel/reducers.h>
#include <pith/kernel/teams.h>
#endif
#ifdef PITH_LAUNCHER_
#include <pith/kernel/fast_math.h>
#include <pith/kernel/patterns.h>
#endif
#ifdef __cplusplus
}
#endif

#endif
