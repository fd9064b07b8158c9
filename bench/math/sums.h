/* The kernels NAMED(f32) and NAMED(f64). Each index sums one function over `turns` nearby arguments, so that
 * arithmetic and not memory takes the time. */
#include "functions.h"

#define SUM_OF(name, call)                                  \
    if (place == name##_place)                              \
        for (int turn = 0; turn < turns; turn++, a += step) \
            sum += call;
#define UNARY_F32(name) SUM_OF(name, name##f(a))
#define BINARY_F32(name) SUM_OF(name, name##f(a, b))
#define UNARY_F64(name) SUM_OF(name, name(a))
#define BINARY_F64(name) SUM_OF(name, name(a, b))

#define SUMS(type, T, unary, binary)                                                                        \
    PITH_FOR(NAMED(type), i, (FIXED, int, place), (VALUE, int, turns), (IN, T, x), (IN, T, y), (OUT, T, z)) \
    {                                                                                                       \
        const T step = (T)0x1p-12, b = y[i];                                                                \
        T a = x[i], sum = 0;                                                                                \
        TIMED_FUNCTIONS(unary, binary)                                                                      \
        z[i] = sum;                                                                                         \
    }

SUMS(f32, float, UNARY_F32, BINARY_F32)
SUMS(f64, double, UNARY_F64, BINARY_F64)

#undef NAMED
