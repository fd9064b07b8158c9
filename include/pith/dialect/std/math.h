/* Stands in for <math.h> on devices. The functions come with <pith/kernel.h>. */
#ifndef PITH_DIALECT_STD_MATH_H
#define PITH_DIALECT_STD_MATH_H

/* NVRTC folds this, but would leave 1.0F / 0.0F as a division on its slow path at every use. */
#define INFINITY ((float)1e300)
#define HUGE_VALF INFINITY
#define HUGE_VAL ((double)INFINITY)
#define NAN (0.0F / 0.0F)

#endif
