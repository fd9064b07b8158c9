/* The functions of <math.h> that a kernel may call, by signature. Each has a float twin ending in f. */
#ifndef PITH_KERNEL_MATH_LIST_H
#define PITH_KERNEL_MATH_LIST_H

/* clang-format off */
#define PITH_UNARY_MATH_(X)                                                               \
    X(acos) X(acosh) X(asin) X(asinh) X(atan) X(atanh) X(cbrt) X(ceil) X(cos) X(cosh)     \
    X(erf) X(erfc) X(exp) X(exp2) X(expm1) X(fabs) X(floor) X(lgamma) X(log) X(log10)     \
    X(log1p) X(log2) X(logb) X(rint) X(round) X(sin) X(sinh) X(sqrt) X(tan) X(tanh)       \
    X(tgamma) X(trunc)

#define PITH_BINARY_MATH_(X)                                                              \
    X(atan2) X(copysign) X(fdim) X(fmax) X(fmin) X(fmod) X(hypot) X(nextafter) X(pow)     \
    X(remainder)
/* clang-format on */

#endif
