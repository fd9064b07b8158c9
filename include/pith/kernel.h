/* The kernel language; docs/kernels.md is its manual.
 *
 * A kernel file is read several times. An ordinary #include declares its launchers. The build step reads it
 * again for each target, and says which with one of the PITH_TARGET_ macros. */
#ifndef PITH_KERNEL_H
#define PITH_KERNEL_H

#include <float.h>
#include <limits.h>
#include <math.h>
#include <pith/kernel/generic_types.h>
#include <pith/kernel/math_constants.h>
#include <pith/preprocessor.h>
#include <pith/scalars.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#define PITH_PI 3.14159265358979323846

#if defined(PITH_TARGET_SURVEY_)
/* The build step parses the language's own macros, so they stay unexpanded. It surveys the file once as a
 * GPU sees it, and once as a CPU does. */
#define PITH_ON_CPU PITH_TARGET_SURVEY_
typedef int pith_language_included_;
#else

#if defined(PITH_TARGET_CUDA_)
#include <pith/kernel/target_cuda.h>
#elif defined(PITH_TARGET_OPENCL_)
#include <pith/kernel/target_opencl.h>
#elif defined(PITH_TARGET_LINT_)
#include <pith/kernel/target_lint.h>
#else
#include <pith/kernel/target_host.h>
#endif

#ifdef __cplusplus
extern "C++" { /* for the overloads, in case the caller has opened an extern "C" */
#endif
#include <pith/kernel/arithmetic.h>
#include <pith/kernel/atomics.h>
#include <pith/kernel/bytes.h>
#include <pith/kernel/fast_math.h>
#include <pith/kernel/indexing.h>
#include <pith/kernel/patterns.h>
#include <pith/kernel/reducers.h>
#include <pith/kernel/teams.h>
#ifdef __cplusplus
}
#endif

#endif
#endif
