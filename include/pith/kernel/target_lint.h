/* The kernel language for a compile that only checks. It borrows the host compiler's address spaces, so
 * that a pointer into a view without PITH_GLOBAL fails here as it would in OpenCL. */
#ifndef PITH_KERNEL_TARGET_LINT_H
#define PITH_KERNEL_TARGET_LINT_H

#include <pith/kernel/math_list.h>

#if defined(__clang__)
#define PITH_GLOBAL __attribute__((address_space(1)))
#define PITH_SCRATCH __attribute__((address_space(2)))
#elif defined(__SEG_GS)
/* The empty attribute is for gcc, which does not recognise an address space as the next word after an `if`.
 */
#define PITH_GLOBAL __attribute__(()) __seg_gs
#define PITH_SCRATCH __attribute__(()) __seg_fs
#else
#define PITH_GLOBAL
#define PITH_SCRATCH
#endif

#define PITH_ON_CPU 0
#define PITH_FUNCTION static inline
#define PITH_CONSTANT static const PITH_SCRATCH
#define PITH_PLAIN_(pointer) ((__typeof__(+*(pointer)) *)(uint64_t)(pointer))

#define PITH_LAUNCHER_(name, parameters)

/* clang-format off */
#define PITH_DECLARE_UNARY_(name) double name(double); float name##f(float);
#define PITH_DECLARE_BINARY_(name) double name(double, double); float name##f(float, float);
PITH_UNARY_MATH_(PITH_DECLARE_UNARY_)
PITH_BINARY_MATH_(PITH_DECLARE_BINARY_)
double fma(double, double, double), ldexp(double, int);
float fmaf(float, float, float), ldexpf(float, int);
/* clang-format on */

#define isfinite __builtin_isfinite
#define isinf __builtin_isinf
#define isnan __builtin_isnan
#define signbit __builtin_signbit

/* The types that a parameter's mode may ask for. 8 is the class of the reals, above those of the integers. */
#define PITH_IS_INTEGER_(T) (__builtin_classify_type(*(T *)0) < 8)
#define PITH_IS_REAL_(T) (__builtin_classify_type(*(T *)0) <= 8)
#define PITH_IS_NUMBER_(T) _Generic(*(T *)0, pith_cf32 : 1, pith_cf64 : 1, default : PITH_IS_REAL_(T))
#define PITH_IS_LOCATED_(T)                                                                   \
    _Generic(*(T *)0, pith_loc_i32 : 1, pith_loc_u32 : 1, pith_loc_i64 : 1, pith_loc_u64 : 1, \
             pith_loc_f32 : 1, pith_loc_f64 : 1, default : 0)

#include <pith/kernel/cpu.h>

#endif
