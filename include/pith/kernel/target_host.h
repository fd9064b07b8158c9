/* The kernel language on a CPU: both in generated code, which defines PITH_TARGET_HOST_, and in any file that
 * includes a kernel file for its launchers. */
#ifndef PITH_KERNEL_TARGET_HOST_H
#define PITH_KERNEL_TARGET_HOST_H

#include <pith/pith.h>

/* By System V's convention, clang passes a struct's neighbouring floats as one short vector. That outlives
 * inlining, and no loop that holds one is vectorised. Microsoft's makes no such vectors. (Under swiftcall a
 * padded struct stops the vectoriser, and regcall loses bytes of a union.) */
#if defined(PITH_TARGET_HOST_) && defined(__clang__) && defined(__x86_64__)
#define PITH_CONVENTION_ , __ms_abi__
/* A body's structs never change, and by that convention clang 14 would read their fields in every turn. */
#define PITH_BODY_FUNCTION_ static inline __attribute__((always_inline, unused))
#else
#define PITH_CONVENTION_
#define PITH_BODY_FUNCTION_ PITH_FUNCTION
#endif

#ifndef PITH_ON_CPU /* pith-kernels also has the compiler check the other branches */
#define PITH_ON_CPU 1
#endif
#define PITH_FUNCTION static inline __attribute__((always_inline, unused PITH_CONVENTION_))
#define PITH_LARGE_FUNCTION_ static __attribute__((noinline, unused))
#define PITH_CONSTANT static const __attribute__((unused))
#define PITH_GLOBAL
#define PITH_SCRATCH

/* A refused launch does nothing, and its status is the only sign of that. */
#define PITH_MUST_CHECK_ __attribute__((warn_unused_result))

/* C++ may include a kernel file for its launchers. It reads the bodies as CUDA does, and never runs them. */
#ifdef __cplusplus
#define PITH_LAUNCHER_(name, parameters) extern "C" pith_status name parameters PITH_MUST_CHECK_;
#ifndef restrict
#define restrict __restrict__
#endif
#ifndef _Static_assert
#define _Static_assert static_assert
#endif
#elif !defined(PITH_TARGET_HOST_)
#define PITH_LAUNCHER_(name, parameters) pith_status name parameters PITH_MUST_CHECK_;
#endif

#ifdef PITH_TARGET_HOST_
#define PITH_FLOAT_MATH_(name) name##f
#include <pith/kernel/math_basics.h>
#endif

#include <pith/kernel/cpu.h>

#endif
