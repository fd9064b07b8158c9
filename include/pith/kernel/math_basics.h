/* The functions of <math.h> that are instructions, with the same bits on every device. They get C's
 * signatures over a device's overloaded built-ins, so that sqrt of a float is a double. The target says with
 * PITH_FLOAT_MATH_ how its single-precision functions are spelt. */
#ifndef PITH_KERNEL_MATH_BASICS_H
#define PITH_KERNEL_MATH_BASICS_H

#include <pith/kernel/math_list.h>

/* clang-format off */
#define PITH_WRAP_(own, name, doubles, floats, arguments)                                    \
    PITH_FUNCTION double pith_##own##_ doubles { return name arguments; }                    \
    PITH_FUNCTION float pith_##own##f_ floats { return PITH_FLOAT_MATH_(name) arguments; }
#define PITH_WRAP_BASIC_(name) PITH_WRAP_(name, name, (double x), (float x), (x))

PITH_BASIC_MATH_(PITH_WRAP_BASIC_)
PITH_WRAP_(copysign, copysign, (double x, double y), (float x, float y), (x, y))
PITH_WRAP_(fma, fma, (double x, double y, double z), (float x, float y, float z), (x, y, z))
/* clang-format on */

#endif
