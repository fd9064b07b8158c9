/* The functions of <math.h>, as pith_NAME_ and pith_NAMEf_. One text serves both precisions and every device.
 * It uses only operations that IEEE 754 defines to the bit, so every device gives the same bits.
 * docs/reproducibility.md has the errors.
 *
 * No function has a table or a loop, so a CPU vectorises its callers. Those that cannot do without for huge
 * arguments come in parts, which c_library_generic.h puts together: NAME_near, NAME_far, and a test.
 *
 * Only generated code includes this, and only if it calls one of them. */
#ifndef PITH_KERNEL_MATH_H
#define PITH_KERNEL_MATH_H

#ifdef PITH_NATIVE_MATH_
#include <pith/kernel/math/native.h>
#else
#include <pith/kernel/math/coefficients.h>

#define PITH_GENERIC_FILE "pith/kernel/math/functions_generic.h"
#define PITH_GENERIC_TYPES PITH_WITH_REALS
#include <pith/generic.h>
#endif

#include <pith/kernel/fast_math.h>

#endif
