/* The functions of <math.h> that a kernel may call, apart from copysign, fma and ldexp. Each has a float twin
 * ending in f. */
#ifndef PITH_KERNEL_MATH_LIST_H
#define PITH_KERNEL_MATH_LIST_H

/* clang-format off */
/* Those that are instructions. */
#define PITH_BASIC_MATH_(X) X(ceil) X(fabs) X(floor) X(rint) X(sqrt) X(trunc)

#define PITH_UNARY_MATH_(X)                                                               \
    X(acos) X(acosh) X(asin) X(asinh) X(atan) X(atanh) X(cbrt) X(cosh) X(erf) X(erfc)     \
    X(exp) X(exp2) X(expm1) X(lgamma) X(log) X(log10) X(log1p) X(log2) X(logb) X(round)   \
    X(sinh) X(tanh) X(tgamma)

#define PITH_BINARY_MATH_(X) X(atan2) X(fdim) X(fmax) X(fmin) X(hypot) X(nextafter) X(pow)

/* Those that take a slow path for a huge angle, or a huge quotient of their two arguments. */
#define PITH_ANGLE_MATH_(X) X(cos) X(sin) X(tan)
#define PITH_QUOTIENT_MATH_(X) X(fmod) X(remainder)
/* clang-format on */

#endif
