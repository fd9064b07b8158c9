/* The kernels of write_bits.c. */
#include <pith/kernel.h>

#define PITH_GENERIC_FILE "bits_generic.h"
#define PITH_GENERIC_TYPES (PITH_WITH_REALS | PITH_WITH_COMPLEX)
#include <pith/generic.h>

#define MATH(suffix, T, f)                                                                               \
    PITH_FOR(functions_##suffix, i, (OUT, T, z), (IN, T, x), (IN, T, y))                                 \
    {                                                                                                    \
        const T a = x[i], b = y[i], size = fabs##f(a) + 1;                                               \
        z[i] = exp##f(a) + log##f(size) + tanh##f(b) + atan2##f(a, b) + hypot##f(a, b) + sqrt##f(size) + \
               fma##f(a, b, size) + rint##f(9 * a) + pith_sinpi##f(b) + pith_rsqrt##f(size);             \
    }
MATH(f32, float, f)
MATH(f64, double, )

/* Plain char is unsigned in Arm's C, and signed in a kernel. */
PITH_FOR(narrow, i, (OUT, int32_t, z), (IN, int32_t, x))
{
    z[i] = (char)x[i] / 3;
}
