/* Stands in for <math.h> on devices. The functions come with <pith/kernel.h>. */
#ifndef PITH_DIALECT_STD_MATH_H
#define PITH_DIALECT_STD_MATH_H

#define INFINITY (1.0F / 0.0F)
#define HUGE_VALF INFINITY
#define HUGE_VAL ((double)INFINITY)
#define NAN (0.0F / 0.0F)

#endif
