/* Every math function that takes and gives reals, with its largest error in units in the last place. */
#ifndef TESTS_MATH_FUNCTIONS_H
#define TESTS_MATH_FUNCTIONS_H

/* clang-format off */
#define FUNCTIONS(X)                                                                                         \
    X(exp, UNARY, 1) X(exp2, UNARY, 1) X(expm1, UNARY, 1) X(pow, BINARY, 1)                                  \
    X(log, UNARY, 1) X(log2, UNARY, 1) X(log10, UNARY, 1) X(log1p, UNARY, 1)                                 \
    X(sin, UNARY, 1) X(cos, UNARY, 1) X(tan, UNARY, 1) X(cbrt, UNARY, 1)                                     \
    X(asin, UNARY, 2) X(acos, UNARY, 2) X(atan, UNARY, 2) X(atan2, BINARY, 2) X(hypot, BINARY, 2)            \
    X(sinh, UNARY, 2) X(cosh, UNARY, 2) X(tanh, UNARY, 2)                                                    \
    X(asinh, UNARY, 2) X(acosh, UNARY, 2) X(atanh, UNARY, 2)                                                 \
    X(erf, UNARY, 2) X(erfc, UNARY, 2) X(tgamma, UNARY, 2) X(lgamma, UNARY, 2)                               \
    X(sqrt, UNARY, 0.5) X(fdim, BINARY, 0.5) X(ldexp, SCALING, 0.5)                                          \
    X(ceil, UNARY, 0) X(floor, UNARY, 0) X(trunc, UNARY, 0) X(rint, UNARY, 0) X(round, UNARY, 0)             \
    X(fabs, UNARY, 0) X(copysign, BINARY, 0) X(fmin, BINARY, 0) X(fmax, BINARY, 0)                           \
    X(fmod, BINARY, 0) X(remainder, BINARY, 0) X(logb, UNARY, 0) X(nextafter, BINARY, 0)
/* clang-format on */

/* How each takes two reals. The second of ldexp is a whole number that fits an int. */
#define UNARY(f, x, y) f(x)
#define BINARY(f, x, y) f(x, y)
#define SCALING(f, x, y) f(x, (int)(y))

#define NUMBER_FUNCTION(name, ...) name##_place,
enum { FUNCTIONS(NUMBER_FUNCTION) FUNCTION_COUNT };

#endif
