/* For a file that allows native math: the functions are the C library's, CUDA's or the OpenCL driver's. */
#ifndef PITH_KERNEL_MATH_NATIVE_H
#define PITH_KERNEL_MATH_NATIVE_H

#include <pith/kernel/math_list.h>

/* lgamma writes the global signgam, on which threads would race. Strict C11 hides the reentrant form. */
#ifndef PITH_ON_GPU_
double lgamma_r(double x, int *sign);
float lgammaf_r(float x, int *sign);
#define lgamma(x) lgamma_r(x, &(int){0})
#define lgammaf(x) lgammaf_r(x, &(int){0})
#endif

/* clang-format off */
#define PITH_NATIVE_UNARY_(name) PITH_WRAP_(name, name, (double x), (float x), (x))
#define PITH_NATIVE_BINARY_(name) PITH_WRAP_(name, name, (double x, double y), (float x, float y), (x, y))
#define PITH_NATIVE_ANGLE_(name)                                  \
    PITH_WRAP_(name##_near, name, (double x), (float x), (x))     \
    PITH_WRAP_(name##_far, name, (double x), (float x), (x))
#define PITH_NATIVE_QUOTIENT_(name)                                                      \
    PITH_WRAP_(name##_near, name, (double x, double y), (float x, float y), (x, y))      \
    PITH_WRAP_(name##_far, name, (double x, double y), (float x, float y), (x, y))

PITH_UNARY_MATH_(PITH_NATIVE_UNARY_)
PITH_BINARY_MATH_(PITH_NATIVE_BINARY_)
PITH_ANGLE_MATH_(PITH_NATIVE_ANGLE_)
PITH_QUOTIENT_MATH_(PITH_NATIVE_QUOTIENT_)
PITH_WRAP_(ldexp, ldexp, (double x, int n), (float x, int n), (x, n))
/* clang-format on */

#define pith_is_far_angle_(x) 0
#define pith_is_far_anglef_(x) 0
#define pith_is_far_quotient_(x, y) 0
#define pith_is_far_quotientf_(x, y) 0

#endif
