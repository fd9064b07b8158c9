/* C's math signatures over a device's overloaded built-ins, so that sqrt of a float is a double. The target
 * says with PITH_FLOAT_MATH_ how its single-precision functions are spelt. */
#ifndef PITH_KERNEL_MATH_WRAPPERS_H
#define PITH_KERNEL_MATH_WRAPPERS_H

#include <pith/kernel/math_list.h>

/* clang-format off */
#define PITH_WRAP_(name, doubles, floats, arguments)                                          \
    PITH_FUNCTION double pith_##name##_ doubles { return name arguments; }                    \
    PITH_FUNCTION float pith_##name##f_ floats { return PITH_FLOAT_MATH_(name) arguments; }
#define PITH_WRAP_UNARY_(name) PITH_WRAP_(name, (double x), (float x), (x))
#define PITH_WRAP_BINARY_(name) PITH_WRAP_(name, (double x, double y), (float x, float y), (x, y))

PITH_UNARY_MATH_(PITH_WRAP_UNARY_)
PITH_BINARY_MATH_(PITH_WRAP_BINARY_)
PITH_WRAP_(fma, (double x, double y, double z), (float x, float y, float z), (x, y, z))
PITH_WRAP_(ldexp, (double x, int n), (float x, int n), (x, n))
/* clang-format on */

#endif
