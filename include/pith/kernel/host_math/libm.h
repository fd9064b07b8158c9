/* The functions left to the compiler and the C library. On x86-64, glibc's libmvec has vector forms of
 * several, within 4 ulp, and -lm links it.
 *
 * clang reaches sin, cos and pow there through -fveclib=libmvec, and from version 19 also tan. Code compiled
 * with that flag must not be vectorised for a target without AVX2: in a loop over floats that calls the
 * double sin, clang picks the AVX2 form regardless, passes its argument in the wrong registers, and gets
 * wrong answers. */
#ifndef PITH_KERNEL_HOST_MATH_LIBM_H_
#define PITH_KERNEL_HOST_MATH_LIBM_H_

#include <math.h>

/* gcc needs the vector forms declared. They go on the standard names, because it vectorises a call under a
 * condition only if the function is one of its builtins. */
#if defined(__x86_64__) && defined(__LP64__) && defined(__GLIBC__) && !defined(__clang__)
#define PITH_IN_LIBMVEC_(name)                                  \
    __attribute__((simd("notinbranch"))) __typeof__(name) name; \
    __attribute__((simd("notinbranch"))) __typeof__(name##f) name##f;
#if __GLIBC_PREREQ(2, 22)
PITH_IN_LIBMVEC_(cos)
PITH_IN_LIBMVEC_(pow)
PITH_IN_LIBMVEC_(sin)
#endif
#if __GLIBC_PREREQ(2, 35)
PITH_IN_LIBMVEC_(acosh)
PITH_IN_LIBMVEC_(asinh)
PITH_IN_LIBMVEC_(atanh)
PITH_IN_LIBMVEC_(cbrt)
PITH_IN_LIBMVEC_(erf)
PITH_IN_LIBMVEC_(erfc)
PITH_IN_LIBMVEC_(tan)
#endif
#endif

/* Defines pith_NAME_ and pith_NAMEf_ as calls of NAME and NAMEf. */
#define PITH_FROM_LIBM_(name, double_parameters, float_parameters, arguments) \
    PITH_FUNCTION double pith_##name##_ double_parameters                     \
    {                                                                         \
        return name arguments;                                                \
    }                                                                         \
    PITH_FUNCTION float pith_##name##f_ float_parameters                      \
    {                                                                         \
        return name##f arguments;                                             \
    }
#define PITH_UNARY_FROM_LIBM_(name) PITH_FROM_LIBM_(name, (double x), (float x), (x))
#define PITH_BINARY_FROM_LIBM_(name) PITH_FROM_LIBM_(name, (double x, double y), (float x, float y), (x, y))

PITH_UNARY_FROM_LIBM_(acosh)
PITH_UNARY_FROM_LIBM_(asinh)
PITH_UNARY_FROM_LIBM_(atanh)
PITH_UNARY_FROM_LIBM_(cbrt)
PITH_UNARY_FROM_LIBM_(ceil)
PITH_UNARY_FROM_LIBM_(erf)
PITH_UNARY_FROM_LIBM_(erfc)
PITH_UNARY_FROM_LIBM_(fabs)
PITH_UNARY_FROM_LIBM_(floor)
PITH_UNARY_FROM_LIBM_(logb)
PITH_UNARY_FROM_LIBM_(rint)
PITH_UNARY_FROM_LIBM_(sin)
PITH_UNARY_FROM_LIBM_(sqrt)
PITH_UNARY_FROM_LIBM_(tgamma)
PITH_UNARY_FROM_LIBM_(trunc)
PITH_BINARY_FROM_LIBM_(copysign)
PITH_BINARY_FROM_LIBM_(fmod)
PITH_BINARY_FROM_LIBM_(nextafter)
PITH_BINARY_FROM_LIBM_(remainder)
PITH_FROM_LIBM_(fma, (double x, double y, double z), (float x, float y, float z), (x, y, z))
PITH_FROM_LIBM_(ldexp, (double x, int exponent), (float x, int exponent), (x, exponent))

/* powf is in power.h. */
PITH_FUNCTION double pith_pow_(double x, double y)
{
    return pow(x, y);
}

/* From version 19, clang would call a vector form that an older glibc lacks. It vectorises nothing volatile.
 */
#if defined(__clang__) && defined(__GLIBC__) && __GLIBC_MINOR__ < 35
PITH_FUNCTION double pith_tan_(double x)
{
    const volatile double y = tan(x);
    return y;
}

PITH_FUNCTION float pith_tanf_(float x)
{
    const volatile float y = tanf(x);
    return y;
}
#else
PITH_UNARY_FROM_LIBM_(tan)
#endif

/* gcc merges the sine and cosine of one argument into sincos, which it cannot vectorise. Adding zero makes
 * this argument a different one: it turns -0 into +0, so it cannot be optimised away. */
PITH_FUNCTION double pith_cos_(double x)
{
    return cos(x + 0.0);
}

PITH_FUNCTION float pith_cosf_(float x)
{
    return cosf(x + 0.0F);
}

/* lgamma writes the global signgam, on which threads would race. Strict C11 hides glibc's reentrant form. */
#ifdef __GLIBC__
double pith_lgamma_r_(double x, int *sign) __asm__("lgamma_r");
float pith_lgammaf_r_(float x, int *sign) __asm__("lgammaf_r");

PITH_FUNCTION double pith_lgamma_(double x)
{
    int sign;
    return pith_lgamma_r_(x, &sign);
}

PITH_FUNCTION float pith_lgammaf_(float x)
{
    int sign;
    return pith_lgammaf_r_(x, &sign);
}
#else
PITH_UNARY_FROM_LIBM_(lgamma)
#endif

#endif
