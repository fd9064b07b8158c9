/* The kernels of write_bits.c. */
#include <pith/kernel.h>

#define PITH_GENERIC_FILE "bits_generic.h"
#define PITH_GENERIC_TYPES (PITH_WITH_REALS | PITH_WITH_COMPLEX)
#include <pith/generic.h>

enum { FUNCTIONS = 20 };

/* Fills a row for each function. No argument gives a NaN, whose bits may differ. */
#define MATH(suffix, T, f)                                                        \
    PITH_FOR(functions_##suffix, i, (OUT, T, z, RANK(2)), (IN, T, x), (IN, T, y)) \
    {                                                                             \
        const T a = x[i], b = y[i], size = fabs##f(a) + 1, unit = a / size;       \
        PITH_AT(z, 0, i) = exp##f(a);                                             \
        PITH_AT(z, 1, i) = exp2##f(a);                                            \
        PITH_AT(z, 2, i) = expm1##f(a);                                           \
        PITH_AT(z, 3, i) = log##f(size);                                          \
        PITH_AT(z, 4, i) = log2##f(size);                                         \
        PITH_AT(z, 5, i) = log10##f(size);                                        \
        PITH_AT(z, 6, i) = log1p##f(size);                                        \
        PITH_AT(z, 7, i) = acos##f(unit);                                         \
        PITH_AT(z, 8, i) = asin##f(unit);                                         \
        PITH_AT(z, 9, i) = atan##f(a);                                            \
        PITH_AT(z, 10, i) = atan2##f(a, b);                                       \
        PITH_AT(z, 11, i) = hypot##f(a, b);                                       \
        PITH_AT(z, 12, i) = sinh##f(a);                                           \
        PITH_AT(z, 13, i) = cosh##f(a);                                           \
        PITH_AT(z, 14, i) = tanh##f(a);                                           \
        PITH_AT(z, 15, i) = sqrt##f(size);                                        \
        PITH_AT(z, 16, i) = fma##f(a, b, size);                                   \
        PITH_AT(z, 17, i) = rint##f(9 * a);                                       \
        PITH_AT(z, 18, i) = pith_sinpi##f(a);                                     \
        PITH_AT(z, 19, i) = pith_rsqrt##f(size);                                  \
    }
MATH(f32, float, f)
MATH(f64, double, )

/* Narrowing wraps in the same way on every processor. */
PITH_FOR(narrow, i, (OUT, int32_t, z), (IN, int32_t, x))
{
    z[i] = (int8_t)x[i] / 3;
}
