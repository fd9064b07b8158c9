/* The kernels NAMED(f32) and NAMED(f64), which apply the function at a place of functions.h. */
#include "functions.h"

#include <pith/kernel.h>

#define APPLY_F32(name, arity, bound) \
    if (place == name##_place)        \
        z[i] = arity(name##f, x[i], y[i]);
#define APPLY_F64(name, arity, bound) \
    if (place == name##_place)        \
        z[i] = arity(name, x[i], y[i]);

PITH_FOR(NAMED(f32), i, (VALUE, int, place), (IN, float, x), (IN, float, y),
         (OUT, float, z)){FUNCTIONS(APPLY_F32)}

PITH_FOR(NAMED(f64), i, (VALUE, int, place), (IN, double, x), (IN, double, y), (OUT, double, z))
{
    FUNCTIONS(APPLY_F64)
}

#undef NAMED
