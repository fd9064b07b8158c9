/* Stands in for <math.h> on devices. The functions come with <pith/kernel.h>. */
#ifndef PITH_DIALECT_STD_MATH_H
#define PITH_DIALECT_STD_MATH_H

#define INFINITY __builtin_huge_valf()
#define HUGE_VALF INFINITY
#define HUGE_VAL __builtin_huge_val()
#define NAN __builtin_nanf("")

#endif
